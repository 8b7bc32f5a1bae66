"""Counts and lists, as a sentence has them."""

from collections.abc import Sequence


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[str], total: int = 0) -> str:
    """Such as "a, b and c", or "a, b and 7 more" if `items` are the first of a larger `total`."""
    if total > len(items):
        items = [*items, f"{total - len(items):,} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"
