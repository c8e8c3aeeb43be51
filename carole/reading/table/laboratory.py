"""Tables of laboratory tests: the codes among + and -, and percentages of positive strains."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from carole.reading.table.cells import Cells, Meanings
from carole.reading.table.measurements import parse, scale_of, valued
from carole.reading.table.units import unit_named
from carole.reading.text import NUMBER, listing, reply_key

SIGNS = (("+", "-"), ("positive", "negative"), ("pos", "neg"), ("yes", "no"))
EITHER_SIGN = {"v", "var", "d", "±", "∓", "+/-", "-/+", "+-", "+ or -", "nd", "n.d.", "n/d", "nt"}
OTHER_RESULT = re.compile(r"|[(\[][-+wvd][)\]]|\+{2,4}|\+?w\+?|weak|delayed|n/?a|nr|ng")
PERCENT = re.compile(r"%|\bper ?cent|\bpct\b", re.IGNORECASE)
HIGH = 90  # percent; a table without the sign is known by values so near to both ends


def result_keys(cells: Cells) -> dict[str, str]:
    """The cells that are not unknown, by their keys. Spaces around a slash make no difference."""
    known = (text for text in cells.rows if not cells.dialect.is_any(text))
    return {text: reply_key(text).replace(" / ", "/") for text in known}


def signs_of(cells: Cells) -> tuple[str, str] | None:
    """The column's words for positive and negative, if it holds only the results of a test."""
    if len(cells.rows) > len(EITHER_SIGN):
        return None
    keys = set(result_keys(cells).values())
    for signs in SIGNS:
        others = keys - {*signs, "/".join(signs), "; ".join(signs)} - EITHER_SIGN
        if keys & {*signs, "±", "+/-"} and all(map(OTHER_RESULT.fullmatch, others)):
            return signs if signs == SIGNS[0] or keys & {*signs} else None
    return None


def coded_meanings(cells: Cells, usual: tuple[str, str] | None) -> Meanings:
    """The codes in a column that allow both results. Other columns have the `usual` signs."""
    keys = result_keys(cells) if len(cells.rows) <= len(EITHER_SIGN) else {}
    codes = [text for text, key in keys.items() if key in EITHER_SIGN]
    if not codes:
        return {}
    signs = signs_of(cells) or (usual if {*keys.values()} <= EITHER_SIGN | {""} else None)
    if signs is None:
        return {}
    spelt = {key: text for text, key in reversed(keys.items())}
    both = [spelt.get(sign, sign) for sign in signs]
    # A weak or late reaction is one of the results that such a strain may give.
    both += [text for text, key in keys.items() if key and OTHER_RESULT.fullmatch(key)]
    cells.warn_of(
        {code: f"is read as any of {listing(both)}." for code in codes if "/" not in code}
    )
    return dict.fromkeys(codes, both)


def percentages(cells: Cells) -> list[float] | None:
    """The numbers in a column, roughly, if they lie within 0..100 and any others are signs."""
    values = []
    for text in valued(cells):
        number = text.removesuffix("%").strip()
        if NUMBER.fullmatch(number) and 0 <= (value := float(number.replace(",", "."))) <= 100:
            values.append(value)
        elif reply_key(text) not in {*SIGNS[0], *EITHER_SIGN}:
            return None
    return values or None


def is_marked(cells: Cells) -> bool:
    """Does the column say that it holds percentages?"""
    return bool(PERCENT.search(cells.heading)) or any(text.endswith("%") for text in cells.rows)


def percent_columns(columns: Sequence[Cells]) -> list[Cells]:
    """The columns that --percent is about: those with the sign, or else all that might have it."""
    marked = [c for c in columns if is_marked(c) and any(re.search("[0-9]", t) for t in c.rows)]
    return marked or [cells for cells in columns if percentages(cells)]


def look_like_percentages(columns: Sequence[Cells]) -> list[Cells]:
    """The columns for which to suggest --percent."""
    if marked := [cells for cells in columns if is_marked(cells) and percentages(cells)]:
        return marked
    spread = 0
    for cells in columns:
        if not (values := percentages(cells)):
            return []
        spread += min(values) <= 100 - HIGH and max(values) >= HIGH
    return list(columns) if 2 * spread > len(columns) > 1 else []


def are_shares(columns: Iterable[Cells]) -> bool:
    """Do they run from 0 to 1, as a workbook stores what it shows as percentages?"""
    values = []
    for cells in columns:
        if any(text.endswith("%") for text in cells.rows) or not (found := percentages(cells)):
            return False
        values += found
    return max(values, default=0) <= 1 and any(0 < value < 1 for value in values)


def percent_meanings(cells: Cells, least: Fraction, whole: int) -> Meanings:
    """Each cell as + from `least` percent on, as - up to 100 less that, and otherwise as both."""
    meant: Meanings = {text: list(SIGNS[0]) for text in cells.rows}
    meant |= {text: [reply_key(text)] for text in cells.rows if reply_key(text) in SIGNS[0]}
    texts = [text for text in valued(cells) if reply_key(text) not in {*SIGNS[0], *EITHER_SIGN}]
    scale = scale_of(cells, parse(cells, texts))
    scale.unit = scale.stated = unit_named("%")
    for text in texts:
        ends = [end * 100 / whole for found in scale.intervals(text) for end, _ in found]
        if any(isinstance(end, Fraction) and not 0 <= end <= 100 for end in ends):
            raise cells.error(text, "is not a percentage from 0 to 100.")
        if min(ends) >= least:
            meant[text] = ["+"]
        elif max(ends) <= 100 - least:
            meant[text] = ["-"]
    return meant
