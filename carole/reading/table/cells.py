"""What the cells of a column mean: the replies that they allow, or weights and costs."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from carole.reading.source import Source
from carole.reading.table import Cell
from carole.reading.text import fold, listing, reply_key, tidy
from carole.support.errors import InputError
from carole.support.numbers import parse_number
from carole.support.wording import shown

ANY_REPLY = {"?", "unknown", "variable"}
SEMICOLON = re.compile(r"&#?\w{1,8};|(;)")  # but not the end of an HTML entity
SLASH = re.compile(  # but not that of n/a, a date, a fraction, an address or a tag
    r"\bn ?/ ?[ad]\b|[0-9]/[a-z]{3,9}(?=/[0-9])/|(?<=[0-9]) ?/ ?(?=[0-9])|://\S*|</|/>|(/)",
    re.IGNORECASE,
)
COMPOUND = re.compile(  # an identifier, "with", or a unit after its number
    r"_|(?<=[ -])w/|^w/o?(?: |$)|\band/or\b|[0-9] ?[^\W\d]{1,4}/[^\W\d]", re.IGNORECASE
)
SPREADSHEET_ERROR = re.compile(r"#(N/A|DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!)")
WHOLE = re.compile(r"(-?[0-9]+)\.0+")


Meanings = dict[str, list[str] | None]  # by a cell's text: the replies that it allows; None for any
Value = TypeVar("Value")


@dataclass(frozen=True)
class Dialect:
    """What a file's format and the user's options say about all its cells."""

    unknown: frozenset[str] = frozenset()  # more codes for any reply, as keys; "" is a blank
    splits: tuple[str, ...] = ()  # more separators of replies
    separator: str | None = None  # of the cells in a text file
    declared: bool = False  # the file lists its states, so each is one reply whatever it holds

    def is_any(self, text: str) -> bool:
        """Does it stand for any reply?"""
        return is_any(text) or (bool(self.unknown) and reply_key(text) in self.unknown)

    def parted(self, text: str) -> list[str]:
        """The pieces between the user's separators. One that is a word must stand as a word."""
        if not self.splits or self.declared or self.is_any(text):
            return [text]
        marks = (rf"\b{mark}\b" if mark.isalpha() else re.escape(mark) for mark in self.splits)
        pieces = re.split("|".join(marks), text, flags=re.IGNORECASE)
        return [piece.strip() for piece in pieces if piece.strip()] or [text]


@dataclass(frozen=True)
class Cells:
    """A column as it is written."""

    source: Source
    heading: str
    cells: Sequence[str]  # [row]
    numbers: Sequence[int]  # [row]: where the file has it
    dialect: Dialect

    @cached_property
    def tidied(self) -> dict[str, str]:
        """The text of each different cell."""
        return {cell: tidy(cell) for cell in dict.fromkeys(self.cells)}

    @cached_property
    def rows(self) -> dict[str, int]:
        """The different texts in order, each with the first row that has it."""
        first = dict(zip(reversed(self.cells), reversed(self.numbers), strict=True))
        rows: dict[str, int] = {}
        for cell, text in self.tidied.items():
            rows.setdefault(text, first[cell])
        return rows

    def by_row(self, meaning: Callable[[str], Value]) -> tuple[Value, ...]:
        """[row]: the meaning of its text."""
        by_cell = {cell: meaning(text) for cell, text in self.tidied.items()}
        return tuple(map(by_cell.__getitem__, self.cells))

    def error(self, text: str, complaint: str) -> InputError:
        """The error to raise about a cell."""
        return self.source.error(f"{shown(text)} {complaint}", self.rows[text], self.heading)

    def warn(self, message: str) -> None:
        """Warn about the whole column."""
        self.source.warn(message, None, self.heading)

    def warn_of(self, doubts: Mapping[str, str]) -> None:
        """Warn about some cells, each by its text."""
        found = [(self.rows[text], f"{shown(text)} {doubt}") for text, doubt in doubts.items()]
        self.source.warn_of(found, self.heading)

    def allows_several(self, text: str) -> str:
        """The sentence which says so of a cell."""
        what = shown(text) if text else "the blank"
        return f"{self.source.place(self.rows[text], self.heading)}: {what} allows several replies."


@dataclass(frozen=True)
class Column:
    """A question's replies, and those that each row allows."""

    replies: tuple[str, ...]
    cells: tuple[Cell, ...]
    overlap: str | None = None  # a sentence that names a cell with several replies
    unknown: tuple[bool, ...] = ()  # [row], if any row's cell is unknown


def written(replies: Iterable[str]) -> str:
    """The cell that allows just these replies, whatever marks they hold.

    >>> written(["red"]), written(["km/h"]), written(["a", "b"]), written([])
    ('red', '["km/h"]', '["a", "b"]', '')
    """
    replies = list(replies)
    if len(replies) == 1 and not re.search(r"[\[;/]", replies[0]) and not is_any(replies[0]):
        return replies[0]
    return json.dumps(replies, ensure_ascii=False) if replies else ""


def is_any(text: str) -> bool:
    return fold(text) in ANY_REPLY


def cut(text: str, marks: re.Pattern[str]) -> list[str]:
    """The pieces between the matches of a pattern's group."""
    ends = [-1, *(match.start() for match in marks.finditer(text) if match[1]), len(text)]
    return [text[a + 1 : b].strip() for a, b in pairwise(ends)]


def quoted(text: str) -> list[str] | None:
    """The replies in a list of quoted ones, which are taken at their word."""
    if re.match(r'\[ ?"', text):
        with suppress(ValueError, RecursionError):
            items = json.loads(text)
            if all(isinstance(item, str) for item in items):
                return [*map(tidy, items)]
    return None


def bracketed(text: str) -> list[str] | None:
    """The items of a list such as `[x, f]`, if the text is one."""
    if not re.fullmatch(r"\[[^\[\]]*\]", text):
        return None
    items = (item.strip() for item in re.split("[,;]", text[1:-1]))
    return [re.sub(r"^'(.+)'$", r"\1", item) for item in items if item] or [""]


def listed(text: str, lists: bool) -> list[str]:
    """The items in brackets or between semicolons. `[x]` is a list only in a column of `lists`.

    >>> listed("[x, f]", True), listed("[x]", False), listed("Cocci; Rods", False)
    (['x', 'f'], ['[x]'], ['Cocci', 'Rods'])
    """
    if lists and (items := bracketed(text)):
        return items
    items = [item for item in cut(text, SEMICOLON) if item] if ";" in text else []
    return items if len(items) > 1 else [text]


def slashed(text: str, alone: set[str]) -> list[str]:
    """The alternatives between slashes. In doubt, they must be replies that also stand `alone`.

    >>> [slashed(text, set()) for text in ("red/blue", "1/2", "n/a", "5 km/h", "+/-")]
    [['red', 'blue'], ['1/2'], ['n/a'], ['5 km/h'], ['+/-']]
    >>> slashed("+/-", {"+", "-"})
    ['+', '-']
    """
    if "/" not in text or SPREADSHEET_ERROR.fullmatch(text):
        return [text]
    items = cut(text, SLASH)
    if not all(items):
        return [text]
    known = [fold(item) in alone or is_any(item) for item in items]
    words = all(seen or re.search(r"\w", item) for item, seen in zip(items, known, strict=True))
    return items if words and (any(known) or not COMPOUND.search(text)) else [text]


def meanings(cells: Cells) -> Meanings:
    """The replies that each of a column's texts allows, as it spells them."""
    dialect = cells.dialect
    exact = {text: quoted(text) for text in cells.rows}
    sizes = [len(bracketed(text) or ()) for text in exact if text and not dialect.is_any(text)]
    lists = all(sizes) or max(sizes) > 1
    items = {
        text: found or [part for item in listed(text, lists) for part in dialect.parted(item)]
        for text, found in exact.items()
    }
    alone = {fold(item) for found in items.values() for item in found if "/" not in item}
    result: Meanings = {}
    for text, found in items.items():
        if exact[text]:
            unknown = any(reply_key(item) in dialect.unknown for item in found if item)
        else:
            whole = [text, *found]
            found = [reply for item in found for reply in slashed(item, alone)]
            unknown = any(dialect.is_any(item) for item in whole + found if item)
        result[text] = None if unknown or (found == [""] and dialect.is_any("")) else found
    return result


def read_literally(cells: Sequence[str]) -> Column:
    """A column in which each cell is one reply, exactly as written."""
    single = {cell: (cell,) for cell in dict.fromkeys(cells)}
    return Column(tuple(single), tuple(map(single.__getitem__, cells)))


def without_zeros(reply: str) -> str:
    """A reply in a workbook, where 4 and 4.0 are one even if stored as text."""
    return whole[1] if (whole := WHOLE.fullmatch(reply)) else reply


def read_column(cells: Cells, meant: Meanings, key: Callable[[str], str]) -> Column:
    """A column's replies. Those with the same `key` are one, under their first spelling."""
    places: dict[str, int] = {}  # of the replies, by key
    replies: list[str] = []
    respelt: dict[str, tuple[int, str]] = {}
    for text, spellings in meant.items():
        for spelling in spellings or ():
            place = places.setdefault(key(spelling), len(replies))
            if place == len(replies):
                replies.append(spelling)
            elif replies[place] != spelling and spelling not in respelt:
                note = f"{shown(spelling)} is read as {shown(replies[place])}."
                respelt[spelling] = cells.rows[text], note
    everything = tuple(replies) or ("?",)

    def allowed(spellings: list[str] | None) -> Cell:
        if spellings is None:
            return everything
        return tuple(replies[place] for place in sorted({places[key(s)] for s in spellings}))

    cell_of = {text: allowed(spellings) for text, spellings in meant.items()}
    cells.source.warn_of(list(respelt.values()), cells.heading)
    # Of a column's cells with several replies, a slash is the one that may be meant otherwise.
    several = [text for text, cell in cell_of.items() if len(cell) > 1]
    slashes = [text for text in several if meant[text] and "/" in text and not quoted(text)]
    hint = "--states keeps it whole."
    cells.warn_of({t: f"is read as any of {listing(cell_of[t])}. {hint}" for t in slashes})
    overlap = cells.allows_several(several[0]) if several else None
    unknown = cells.by_row(lambda text: meant[text] is None) if None in meant.values() else ()
    return Column(everything, cells.by_row(cell_of.__getitem__), overlap, unknown)


# Weights and costs: exact numbers, as a spreadsheet writes them.

EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")  # decimals, or thousands
DECIMAL_COMMA = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+),[0-9]+(?:[eE][-+]?[0-9]+)?")
SPACED = re.compile(r"[1-9][0-9]{0,2}(?:[ '][0-9]{3})+(?:[.,][0-9]+)?")
UNIT = re.compile(r"([$€£¥]?) ?(.*?) ?([$€£¥%]?)")


def read_amounts(
    cells: Sequence[str], places: Sequence[str], noun: str, separator: str | None
) -> tuple[Fraction, ...]:
    """The exact numbers in cells. Whether a comma marks decimals is settled for all at once.

    >>> [str(x) for x in read_amounts(["0,5", "1,250", "10 %"], "abc", "weight", ";")]
    ['1/2', '5/4', '1/10']
    """
    parts = [UNIT.fullmatch(tidy(cell)) or ("",) * 4 for cell in cells]
    texts = [re.sub("[ ']", "", p[2]) if SPACED.fullmatch(p[2]) else p[2] for p in parts]
    clear = [text for text in texts if not EITHER.fullmatch(text)]
    commas = any(map(DECIMAL_COMMA.fullmatch, clear))
    # `unsure` has the marks that may mean either decimals or thousands.
    # Countries with a decimal comma write semicolons between cells; tabs tell nothing.
    unsure = {",": "", ";": ",."}.get(separator or "", ",")
    if commas or any("." in text or "," in text for text in clear):
        unsure = "." if commas else ""
    currencies = [p[1] + p[3].strip("%") for p in parts]
    currency = next(filter(None, currencies), "")
    amounts = []
    for cell, text, part, sign, place in zip(cells, texts, parts, currencies, places, strict=True):
        if sign not in ("", currency):
            raise InputError(f"{place}: {shown(cell)} is not in {currency}, as an earlier one is.")
        if commas and DECIMAL_COMMA.fullmatch(text):
            text = text.replace(".", "").replace(",", ".")
        elif EITHER.fullmatch(text) and text[-4] in unsure:
            raise InputError(
                f"{place}: {shown(cell)} is ambiguous, since {shown(text[-4])} may mark decimals "
                f"or thousands. Write {text[:-4]}{text[-3:]} or {text[:-4]}{text[-3:]}/1000."
            )
        hint = f"is not a {noun}. Write a whole number or a fraction."
        amounts.append(parse_number(text, place, hint) / (100 if part[3] == "%" else 1))
    return tuple(amounts)
