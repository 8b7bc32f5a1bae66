"""The text of a table of edges or a matrix: its fields, its numbers and its names."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from tourmodel.board.readers.files import line_of
from tourmodel.board.readers.graphs.arcs import WEIGHT
from tourmodel.errors import InputError, shown

COMMENT = re.compile(r"^\s*(?:#(?!N/A)|%|//).*|(?<=\s)(?:#(?![0-9]|N/A)|%|//).*")
RULE = re.compile(r"[-+=_|: \u2500-\u257f]*(?:--|==|[\u2500-\u257f]{2})[-+=_|: \u2500-\u257f]*")
ERROR_CELL = re.compile(r"#(?:DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!)")
OPEN_QUOTE = re.compile(r'(?:^|[,;\t])"(?:[^"]|"")*+$')
QUOTED = re.compile(r'"[^"]*"')
CURRENCY = "$€£¥ "
# A number whose decimal mark is the key. Any other mark may set off its thousands.
NUMBERS = {
    ".": re.compile(rf"{WEIGHT}|-?[1-9][0-9]{{0,2}}(?:[, '’][0-9]{{3}})+(?:\.[0-9]+)?"),
    ",": re.compile(r"[-+]?(?:[0-9]+|[1-9][0-9]{0,2}(?:[. '’][0-9]{3})+)(?:,[0-9]+)?(?:[eE][-+]?[0-9]+)?"),
}


class Row(NamedTuple):
    line: int
    fields: list[str]

    @property
    def filled(self) -> list[str]:
        return [field for field in self.fields if field]


def without_comments(text: str) -> tuple[list[str], list[int]]:
    """The lines in one Unicode form, with rules made blank, and the numbers of those with a comment."""
    lines, skipped = [], []
    if error := ERROR_CELL.search(text):
        raise InputError(f"{line_of(text, error.start())}: {shown(error[0])} is a spreadsheet's error")
    for number, whole in enumerate(_records(unicodedata.normalize("NFC", text)), 1):
        line = COMMENT.sub("", whole)
        if line != whole:
            skipped.append(number)
        lines.append("" if RULE.fullmatch(line) else line)
    return lines, skipped


def _records(text: str) -> Iterator[str]:
    """The lines. Those of a quoted cell are joined, and blank ones follow to keep the numbering."""
    parts: list[str] = []
    lines = text.split("\n")
    for line in lines:
        has_odd_quotes = line.count('"') % 2
        if parts:
            parts.append(line)
            if has_odd_quotes:
                yield " ".join(parts)
                yield from [""] * (len(parts) - 1)
                parts = []
        elif has_odd_quotes and OPEN_QUOTE.search(COMMENT.sub("", line)):
            parts = [line]
        else:
            yield line
    if parts:
        raise InputError(f"line {len(lines) - len(parts) + 1}: a quote opens and is never closed")


def separator_of(lines: Iterable[str]) -> str:
    """The tab, semicolon, comma or bar that most lines have between their fields, or else a space."""
    sample = [QUOTED.sub("q", line).strip(" \t;,|") for line in lines]
    sample = [line for line in sample[:500] if re.search(r"[\s;,|]", line)]
    for separator in "\t;,|":
        having = [line for line in sample if separator in line]
        if having and 2 * len(having) >= len(sample) and not all(map(_is_spaced, having)):
            return separator
    return " "


def _is_spaced(line: str) -> bool:
    """Whether spaces divide the fields, and any comma is inside a number or any bar just sets off a name."""
    return len(line.split()) > 2 + line.count("|") and not re.search(r"[\t;]|\D,|,\D|\|.*\|", line)


def fields_of(line: str, separator: str) -> list[str]:
    """Without a frame of bars, and without quotes."""
    if separator == " ":
        line = line.replace("|", " ").replace("\t", " ").strip(" ,;")
    elif separator == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    elif separator != ";":
        line = line.rstrip(" ;")
    try:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{shown(line)}: {error}") from None
    return [" ".join(field.split()).strip("'") for field in fields]


def is_number(field: str) -> bool:
    return any(number.fullmatch(field.strip(CURRENCY)) for number in NUMBERS.values())


def read_numbers(lines: Mapping[str, int]) -> dict[str, float]:
    """The value of each number, given with its line. One file has one decimal mark, which it must show."""
    bare = {field: field.strip(CURRENCY) for field in lines}
    misfits = {
        mark: next((field for field in lines if not number.fullmatch(bare[field])), None)
        for mark, number in NUMBERS.items()
    }
    if misfits["."] and misfits[","]:
        odd = misfits["."]
        raise InputError(
            f"line {lines[odd]}: {shown(odd)} has another decimal mark than {shown(misfits[','])}"
        )
    if not misfits["."] and not misfits[","]:
        _refuse_doubt(lines)
    mark = "," if misfits["."] else "."
    plainly = str.maketrans({**dict.fromkeys(" '’.,", ""), mark: "."})
    return {field: float(text.translate(plainly)) for field, text in bare.items()}


def _refuse_doubt(lines: Mapping[str, int]) -> None:
    """Where every number has a point and three digits, they are decimals."""
    marked = [field for field in lines if "," in field or "." in field]
    if marked and not all("." in field for field in lines):
        odd = marked[0]
        raise InputError(
            f"line {lines[odd]}: is {shown(odd)} {re.sub('[.,]', '', odd)}, or a number with three decimals? "
            "Save the numbers without a mark for thousands, or with another number of decimals"
        )


def refuse_two_spellings(lines: Mapping[str, int]) -> None:
    """`lines` has each name with its first line."""
    seen: dict[str, str] = {}
    for name, line in lines.items():
        if (other := seen.setdefault(name.casefold().rstrip("."), name)) != name:
            how = "in case" if other.casefold() == name.casefold() else "by a full stop"
            raise InputError(
                f"line {line}: {shown(name)} differs only {how} from {shown(other)} on line "
                f"{lines[other]}. Spell them alike, or give two nodes two names"
            )
