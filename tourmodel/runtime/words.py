"""Counts and lists, as a sentence has them."""

from collections.abc import Sequence


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def listed(items: Sequence[str], total: int = 0) -> str:
    """Such as "a, b and c", or "a, b and 7 more" if `items` are the first of a larger `total`."""
    if total > len(items):
        items = [*items, f"{total - len(items):,} more"]
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)
