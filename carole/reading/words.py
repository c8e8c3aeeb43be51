"""The words of a code, or the rows of its generator matrix: one a line."""

import re
import string
from collections.abc import Iterable, Sequence
from numbers import Integral

from carole.reading.source import Source, read_source
from carole.support.files import PathLike
from carole.support.wording import plural, shown

PART = re.compile(r"""[^\s,;|\[\](){}"']+""")
SEVERAL_ROWS = re.compile(r"[\])}][\s,;]*[\[({]")
GAP = re.compile(r"(?:^|[,;])\s*[,;]")
FAILED_FORMULA = re.compile(r"N/A\b|NAME\?|[A-Z]+(?:/0)?!")
DIGITS = {c: i for i, c in enumerate(string.digits + string.ascii_lowercase)}


def read_words(
    given: PathLike | Iterable[str | Sequence[int]], base: int, encoding: str | None = None
) -> tuple[Source, list[list[int]], list[int]]:
    """The source, its rows of digits, all of one length, and their numbers."""
    lines: Iterable[object]
    if isinstance(given, Iterable) and not isinstance(given, str):
        source = Source("The list", "")
        lines = given
    else:
        source = read_source(given, encoding)
        lines = source.text.split("\n")
    rows: list[list[int]] = []
    numbers: list[int] = []
    reader = DigitReader(source, base)
    for number, line in enumerate(lines, 1):
        if isinstance(line, str):
            if not (row := reader.digits(line, number)):
                continue
        elif isinstance(line, Iterable) and (cells := list(line)):
            row = [reader.checked(cell, cell, number) for cell in cells]
        else:
            raise source.error(f"{shown(line)} is not a word. Give its digits.", number)
        if rows and len(row) != len(rows[0]):
            lengths = f"{plural(len(row), 'digit')}, and row {numbers[0]} has {len(rows[0])}"
            raise source.error(f"this row has {lengths}. All must be of one length.", number)
        rows.append(row)
        numbers.append(number)
    if not rows:
        raise source.error("there are no words.")
    return source, rows, numbers


class DigitReader:
    """Reads the digits of a line: as single letters, or as numbers between separators."""

    def __init__(self, source: Source, base: int) -> None:
        self.source = source
        self.base = base
        self.warned = False

    def digits(self, line: str, number: int) -> list[int]:
        """The digits in a line of text; none if it is blank or a comment."""
        line, _, comment = line.partition("#")
        if failed := FAILED_FORMULA.match(comment):
            raise self.source.error(f"#{failed[0]} is a spreadsheet's error, not a digit.", number)
        if SEVERAL_ROWS.search(line):
            raise self.source.error("this holds several rows. Write one a line.", number)
        parts = PART.findall(line)
        if GAP.search(line.rstrip(",; \t")):
            raise self.source.error("a digit is missing before a separator.", number)
        if self.base <= 10 or (len(parts) == 1 and self.base <= len(DIGITS)):
            letters = list("".join(parts))
            if 1 < len(parts) < len(letters) and not self.warned:
                self.source.warn("the groups of digits on a line are read as one word.", number)
                self.warned = True
            parts = letters
        return [self.checked(value_of(part), part, number) for part in parts]

    def checked(self, value: object, written: object, number: int) -> int:
        """The value as a digit of the base. An error shows it as it was `written`."""
        if isinstance(value, int | Integral) and 0 <= int(value) < self.base:
            return int(value)
        advice = f"Digits are 0 to {self.base - 1}; --base gives another alphabet."
        raise self.source.error(
            f"{shown(written)} is not a digit in base {self.base}. {advice}", number
        )


def value_of(part: str) -> int | None:
    """The number that a numeral or a letter stands for, if any."""
    if not part.isascii():
        return None
    return int(part) if part.isdigit() and len(part) < 9 else DIGITS.get(part.lower())
