"""Warnings about a table that is read as it stands, but may be meant otherwise."""

import re
from collections import Counter
from collections.abc import Sequence

from carole.reading.formats.grid import Sheet
from carole.reading.table.cells import SPREADSHEET_ERROR, Cells, Column, Meanings
from carole.reading.table.measurements import BECAME_DATE, DATE, MONTH, valued
from carole.reading.table.phrases import phrases_in
from carole.reading.text import NUMBER, fold, gist, reply_key, tidy
from carole.support.wording import shown

IDENTIFIER = re.compile(r"(.*[ _.])?(id|name)|no\.?|nr\.?|#|index")
TELLTALE_ROWS = 8  # with fewer, a question may well tell all by chance
OTHER_JOINTS = re.compile(r"[,|/&+]|\b(?:or|and)\b")
LIST_JOINT = re.compile(r"(?<![0-9]),|,(?![0-9])|\||\bor\b")
TIME_OF_YEAR = rf"(?:(?:early|mid|late)[- ])?(?:{MONTH}\.?|spring|summer|autumn|fall|winter|[ivx]+)"
SEASON = re.compile(rf"{TIME_OF_YEAR} ?(?:-| to | until ) ?{TIME_OF_YEAR}")
REMARKS = re.compile(
    r"(.*[ _])?(remark|comment|reference|citation)s?|(.*[ _])?notes"
    r"|note|sources?|refs?\.?|description|url|link|image|photo"
)
PROSE_WORDS = 3  # in a cell that reads as a remark
CHARACTERS = re.compile(
    r"(characteristic|trait|feature|test|question|attribute)s?|characters|property"
)


def warn_of_replies(cells: Cells, meant: Meanings, column: Column) -> None:
    """Warn of replies that may be meant as another, as several, or as a range."""
    first: dict[str, int] = {}
    for text, spellings in meant.items():
        for spelling in spellings or ():
            first.setdefault(spelling, cells.rows[text])
    rows = {reply: first[reply] for reply in column.replies if reply in first}
    doubts = lookalikes(rows)
    if not cells.dialect.declared:
        doubts = worded_ranges(rows) | joined_replies(rows) | doubts
    found = [
        (row, f"{shown(reply)} {doubts[reply]}") for reply, row in rows.items() if reply in doubts
    ]
    cells.source.warn_of(found, cells.heading)
    if dates := [text for text in cells.rows if DATE.fullmatch(text)]:
        others = {*valued(cells)} - {*dates}
        if others and all(map(phrases_in, others)):
            cells.warn_of(dict.fromkeys(dates, f"{BECAME_DATE}. Here it is taken for a reply."))


def lookalikes(replies: dict[str, int]) -> dict[str, str]:
    """The doubt about each reply that is nearly another, or is a spreadsheet's error."""
    found = {}
    gists: dict[str, str] = {}
    for reply in replies:
        if (like := gists.setdefault(gist(reply), reply)) != reply:
            found[reply] = f"and {shown(like)} are taken for different replies."
        elif SPREADSHEET_ERROR.fullmatch(reply):
            found[reply] = "looks like an error, but is taken for a reply."
    return found


def joined_replies(replies: dict[str, int]) -> dict[str, str]:
    """The doubt about each reply whose parts also stand alone, or are parts of others."""
    joined = [reply for reply in replies if OTHER_JOINTS.search(reply)]
    if not joined:
        return {}
    known = {*map(fold, replies)} - {""}
    parts = {reply: {*map(fold, LIST_JOINT.split(reply))} for reply in joined}
    uses = Counter(part for found in parts.values() for part in found if part)
    found = {}
    for reply in joined:
        pieces = [*map(tidy, OTHER_JOINTS.split(reply.strip("{}()")))]
        recognised = len(known & {*map(fold, pieces)})
        joint = LIST_JOINT.search(reply)
        shared = joint and any(uses[part] > 1 for part in parts[reply])
        if all(pieces) and (shared or 1 < len(pieces) <= 2 * recognised):
            hint = f"For any of several, write {shown('; '.join(pieces))}"
            option = f", or give --split {shown(joint[0])}" if joint else ""
            found[reply] = f"is taken for one reply. {hint}{option}."
    return found


def worded_ranges(replies: dict[str, int]) -> dict[str, str]:
    """The doubt about each range that is not of numbers, as `May-July` or `pink to red`."""
    keys = {reply: reply_key(reply) for reply in replies if not NUMBER.fullmatch(reply)}
    ends = {reply: key.split(" to ") for reply, key in keys.items() if " to " in key}
    starts = {*keys.values(), *(found[0] for found in ends.values())}
    stops = {*keys.values(), *(found[-1] for found in ends.values())}
    linked = {reply for reply, found in ends.items() if found[0] in stops or found[-1] in starts}
    doubt = (
        "looks like a range, but is taken for one reply, which no other cell allows. "
        "Write out all that it allows, with semicolons between."
    )
    ranges = (r for r, key in keys.items() if SEASON.fullmatch(key) or r in linked)
    return {reply: doubt for reply in ranges if not phrases_in(reply)} if len(replies) > 1 else {}


def warn_of_purpose(cells: Cells, column: Column) -> None:
    """Warn of remarks, an id or a measurement: no specimen answers them, or they tell all."""
    rows = len(column.cells)
    replies = len(column.replies)
    labelled = IDENTIFIER.fullmatch(cells.heading.casefold()) and replies == rows > 2
    if not cells.dialect.declared and (REMARKS.fullmatch(fold(cells.heading)) or is_prose(cells)):
        cells.warn("this looks like remarks, but is taken for a question. --ignore leaves it out.")
    elif labelled or (rows >= TELLTALE_ROWS and 5 * replies > 4 * rows and not column.overlap):
        doubt = "every row has its own reply, so this question alone tells all."
        if replies < rows:
            doubt = f"{rows:,} rows have {replies:,} replies, so this question tells nearly all."
        hint = "If it is an id, a measurement or the names, see --ignore, --measure and --names."
        cells.warn(f"{doubt} {hint}")


def is_prose(cells: Cells) -> bool:
    """Is the column mostly blank, with several words in each other cell, and none repeated?"""
    texts = [text for text in cells.rows if text]
    if "" not in cells.rows or not texts or any(len(t.split()) < PROSE_WORDS for t in texts):
        return False
    filled = sum(cells.by_row(bool))
    return filled == len(texts) and 2 * filled < len(cells.cells)


def warn_if_turned(sheet: Sheet, named: int, asked: Sequence[int]) -> None:
    """Warn if the names are headed as characters are, or replies repeat only along the rows."""
    columns = [sheet.columns[c] for c in asked]
    height = len(sheet.row_numbers)
    turned = bool(CHARACTERS.fullmatch(fold(sheet.headings[named])))
    if min(height, len(columns)) > 2 and all(len({*column}) == height for column in columns):
        rows = [{*row} for row in zip(*columns, strict=True)]
        repeating = sum(len(row) < len(columns) for row in rows)
        turned |= 2 * repeating > height
    if turned:
        sheet.source.warn(
            "the rows look like characters, but are taken for the objects. "
            "If the objects are in columns, give --transpose."
        )
