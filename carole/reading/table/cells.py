"""What the cells of a column mean: the replies that they allow, or weights and costs."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from carole.reading.source import Source
from carole.reading.table import Cell
from carole.reading.text import fold, gist, listing, tidy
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
OTHER_JOINTS = re.compile(r"[,|/&+]|\b(?:or|and)\b")
SPREADSHEET_ERROR = re.compile(r"#(N/A|DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!)")
WHOLE = re.compile(r"(-?[0-9]+)\.0+")


@dataclass(frozen=True)
class Column:
    """A question's replies, and those that each row allows."""

    replies: tuple[str, ...]
    cells: tuple[Cell, ...]
    overlap: str | None = None  # a sentence that names a cell with several replies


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


def meanings(texts: Iterable[str], blank_is_any: bool) -> dict[str, list[str] | None]:
    """The replies that each of a column's tidy cells allows, as it spells them; None for any."""
    exact = {text: quoted(text) for text in texts}
    sizes = [len(bracketed(text) or ()) for text in exact if text and not is_any(text)]
    lists = all(sizes) or max(sizes) > 1
    items = {text: found or listed(text, lists) for text, found in exact.items()}
    alone = {fold(item) for found in items.values() for item in found if "/" not in item}
    result: dict[str, list[str] | None] = {}
    for text, found in items.items():
        if not exact[text]:
            found = [reply for item in found for reply in slashed(item, alone)]
        unknown = (not exact[text] and any(map(is_any, found))) or (blank_is_any and found == [""])
        result[text] = None if unknown else found
    return result


def read_literally(cells: Sequence[str]) -> Column:
    """A column in which each cell is one reply, exactly as written."""
    single = {cell: (cell,) for cell in dict.fromkeys(cells)}
    return Column(tuple(single), tuple(map(single.__getitem__, cells)))


def without_zeros(reply: str) -> str:
    """The key of a reply in a workbook, where 4 and 4.0 are one even if stored as text."""
    return whole[1] if (whole := WHOLE.fullmatch(reply)) else fold(reply)


def read_column(
    source: Source,
    heading: str,
    cells: Sequence[str],
    numbers: Sequence[int],
    blank_is_any: bool,
    key: Callable[[str], str],
) -> Column:
    """A column's meaning. Replies with the same `key` are one, under their first spelling."""
    tidied = {cell: tidy(cell) for cell in dict.fromkeys(cells)}
    first_rows = dict(zip(reversed(cells), reversed(numbers), strict=True))
    rows = {text: first_rows[cell] for cell, text in reversed(tidied.items())}
    meant = meanings(tidied.values(), blank_is_any)
    places: dict[str, int] = {}  # of the replies, by key
    replies: list[str] = []
    respelt: dict[str, tuple[int, str]] = {}
    reply_rows: dict[str, int] = {}
    for text, spellings in meant.items():
        for spelling in spellings or ():
            place = places.setdefault(key(spelling), len(replies))
            if place == len(replies):
                replies.append(spelling)
                reply_rows[spelling] = rows[text]
            elif replies[place] != spelling and spelling not in respelt:
                note = f"{shown(spelling)} is read as {shown(replies[place])}."
                respelt[spelling] = rows[text], note
    everything = tuple(replies) or ("?",)

    def allowed(spellings: list[str] | None) -> Cell:
        if spellings is None:
            return everything
        return tuple(replies[place] for place in sorted({places[key(s)] for s in spellings}))

    cell_of = {text: allowed(spellings) for text, spellings in meant.items()}
    source.warn_of(list(respelt.values()), heading)
    source.warn_of(doubts(reply_rows), heading)
    # Of a column's cells with several replies, a slash is the one that may be meant otherwise.
    source.warn_of(
        [
            (rows[text], f"{shown(text)} is read as any of {listing(cell)}.")
            for text, cell in cell_of.items()
            if len(cell) > 1 and meant[text] and "/" in text and not quoted(text)
        ],
        heading,
    )
    overlap = None
    several = next((text for text, cell in cell_of.items() if len(cell) > 1), None)
    if several is not None:
        what = shown(several) if several else "the blank"
        overlap = f"{source.place(rows[several], heading)}: {what} allows several replies."
    by_cell = {cell: cell_of[text] for cell, text in tidied.items()}
    return Column(everything, tuple(map(by_cell.__getitem__, cells)), overlap)


def doubts(rows: dict[str, int]) -> list[tuple[int, str]]:
    """Warnings about replies that may be meant as another, or as several. `rows` places them."""
    found = []
    gists = dict[str, str]()
    known = {*map(fold, rows)} - {""}
    for reply, row in rows.items():
        pieces = [*map(tidy, OTHER_JOINTS.split(reply.strip("{}()")))]
        like = gists.setdefault(gist(reply), reply)
        recognised = len(known & {*map(fold, pieces)})
        if like != reply:
            doubt = f"{shown(reply)} and {shown(like)} are taken for different replies."
            found.append((row, doubt))
        elif SPREADSHEET_ERROR.fullmatch(reply):
            found.append((row, f"{shown(reply)} looks like an error, but is taken for a reply."))
        elif all(pieces) and 1 < len(pieces) <= 2 * recognised:
            hint = f"For any of several, write {shown('; '.join(pieces))}."
            found.append((row, f"{shown(reply)} is taken for one reply. {hint}"))
    return found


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
