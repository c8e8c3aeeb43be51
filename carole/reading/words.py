"""Lists of words: those of a code or of its generator matrix, and those of Wordle."""

import os
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Integral

from carole.reading.source import Source, read_source
from carole.support.errors import InputError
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


# A list of words for Wordle, from a file or from Python.

Words = PathLike | Iterable[str]

# Words may be quoted and separated in any usual way, so a JSON list or a CSV column will do.
WORD = re.compile(r"""[^\s,;"\[\]]+""")


def folded(word: str) -> str:
    """A word in lower case, with each accented letter in one form."""
    return unicodedata.normalize("NFC", word.lower())


def read_wordle_lists(
    answers: Words, guesses: Words | None, encoding: str | None = None
) -> tuple[list[str], list[str]]:
    """The answers, and all that may be guessed: the listed guesses and the answers too."""
    secrets = read_word_list(answers, "answers", encoding=encoding)
    listed = (
        [] if guesses is None else read_word_list(guesses, "guesses", len(secrets[0]), encoding)
    )
    return secrets, list(dict.fromkeys(listed + secrets))


def read_word_list(
    given: Words, what: str, length: int = 0, encoding: str | None = None
) -> list[str]:
    """Distinct words in lower case, all of `length` letters, or else of one length."""
    if isinstance(given, str | os.PathLike):
        source = read_source(given, encoding)
        lines = (line.partition("#")[0] for line in source.lines())
        found = [(row, w) for row, line in enumerate(lines, 1) for w in WORD.findall(line)]
        found = [(row, word[1:-1] if word[0] == word[-1] == "'" else word) for row, word in found]
    elif isinstance(given, Iterable):
        source = Source(what, axes=("word", ""))
        found = list(enumerate(given, 1))
    else:
        raise InputError(f"{what}: {shown(given)} is neither a file nor a list of words.")
    if not found:
        raise source.error("there are no words.")
    for row, word in found:
        if not isinstance(word, str) or not folded(word).isalnum():
            raise source.error(f"{shown(word)} is not a word of letters or digits.", row)
    length = length or Counter(len(folded(word)) for _, word in found).most_common(1)[0][0]
    words: dict[str, int] = {}
    repeats = []
    for row, word in found:
        if (size := len(folded(word))) != length:
            raise source.error(
                f"{shown(word)} has {plural(size, 'letter')}, and the other words {length}.", row
            )
        if folded(word) in words:
            repeats.append((row, f"{shown(word)} is listed before, and counts once."))
        words[folded(word)] = row
    source.warn_of(repeats)
    return list(words)
