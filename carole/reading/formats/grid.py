"""Cells in rows, as every format gives them; and finding the table among its margins."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from carole.reading.settings import Settings
from carole.reading.source import Source
from carole.reading.text import NUMBER, fold, tidy
from carole.support.budget import paced
from carole.support.wording import plural, shown

Row = tuple[int, list[str]]  # its number in the file, and its cells
COMMENT = re.compile(r"(#|//)( |$)")
FOOTNOTE = re.compile(r"[#*†]|\(?[0-9]+ (rows?|records?)\b|.*: |(end of|generated|exported) ")
RULE = re.compile(r":?[-=+]{3,}:?|:-+:?|-+:|")  # a line under the headings, as in Markdown
FAULT = "\0"  # starts a cell that could not be read, and the reason follows
SAMPLE = 200  # rows that show the table's shape


@dataclass(frozen=True)
class Grid:
    """The cells of a file as text, before the table is found among them."""

    source: Source
    rows: list[Row]  # those that are not empty
    framed: bool = False  # the first row is the headings, and there are no margins
    separator: str | None = None  # of a text file
    workbook: bool = False
    names: int = 0  # the column that has the names, unless the user says otherwise
    first: int = 1  # the number of its first column
    # If the file declares its states: those of each column in their order, by its number.
    states: Mapping[int, list[str]] = field(default_factory=dict)
    excluded: frozenset[int] = frozenset()  # the columns that the file says not to use


@dataclass(frozen=True)
class Sheet:
    """A rectangle with a row for each object."""

    source: Source
    headings: list[str]
    columns: list[tuple[str, ...]]  # [column][row]
    row_numbers: list[int]  # where the file has each
    column_numbers: list[int]
    top: int | None  # where it has the headings


def is_filled(cells: Iterable[str]) -> bool:
    """Does any cell hold more than spaces?"""
    return any(map(tidy, filter(None, cells)))


def filled(cells: list[str]) -> list[int]:
    """The places of the cells that hold more than spaces."""
    return [i for i, cell in enumerate(cells) if cell and tidy(cell)]


def lay_out(grid: Grid, settings: Settings) -> Sheet:
    """The table in a grid: without margins, transposed if need be, and divided into columns."""
    source = grid.source
    rows = grid.rows
    if not grid.framed:
        rows = without_margins(source, rows, settings)
    elif settings.header is not None:
        raise source.error("--header is for CSV and workbooks. This format has its own headings.")
    (top, header), *body = rows
    check_lengths(source, header, body)
    width = len(header)
    lines = (cells if len(cells) == width else (cells + [""] * width)[:width] for _, cells in rows)
    columns = dict(enumerate(paced(zip(*lines, strict=True)), grid.first))
    if not grid.framed:
        columns = {n: cells for n, cells in columns.items() if is_filled(cells)}
    numbers = [number for number, _ in rows]
    if settings.transpose:
        source = replace(source, axes=("column", "row"))
        turned = zip(*columns.values(), strict=True)
        places = list(range(1, len(rows) + 1)) if grid.framed else numbers
        numbers = list(columns)
        columns = dict(zip(places, turned, strict=True))
        top = numbers[0]
    if settings.header == 0:
        headings = [f"{source.axes[1]} {number}" for number in columns]
        return Sheet(source, headings, list(columns.values()), numbers, list(columns), None)
    headings = [tidy(cells[0]) for cells in columns.values()]
    places = list(columns)
    cells = [columns.pop(number)[1:] for number in places]
    return Sheet(source, headings, cells, numbers[1:], places, None if grid.framed else top)


def without_margins(source: Source, rows: list[Row], settings: Settings) -> list[Row]:
    """The rows from the headings to the last object, without titles, notes and repeats."""
    if settings.header:
        start = given_header(source, rows, settings)
    else:
        start = find_header(source, rows)
        source.warn_of(
            [(n, f"{summary(c)} is taken for a title, and left out.") for n, c in rows[:start]]
        )
    header, *body = rows[start:]
    if body and all(RULE.fullmatch(tidy(cell)) for cell in body[0][1]):
        del body[0]
    may_join = body and settings.header is None and not settings.transpose
    if may_join and (joined := joined_headings(header, body)):
        source.warn("this row and the one above it are taken for the headings.", body[0][0])
        header = joined
        del body[0]
    stop = find_footer(header, body)
    notes = {n for n, _ in body[stop:]} | {n for n, cells in body if is_comment(cells)}
    source.warn_of(
        [(n, f"{summary(c)} is taken for a note, and left out.") for n, c in body if n in notes]
    )
    repeats = {n for n, cells in body if is_repeat(cells, header[1]) and settings.header != 0}
    source.warn_of([(n, "the headings are repeated here, and left out.") for n in sorted(repeats)])
    return [header, *(row for row in body if row[0] not in notes and row[0] not in repeats)]


def summary(cells: list[str]) -> str:
    """A row as a message quotes it."""
    return shown(tidy(" ".join(cells)))


def given_header(source: Source, rows: list[Row], settings: Settings) -> int:
    """The place among the rows of the one that --header names."""
    for start, (number, _) in enumerate(rows):
        if number == settings.header:
            return start
    raise source.error("--header names a row that is empty.", settings.header)


def find_header(source: Source, rows: list[Row]) -> int:
    """The first row that is neither a lone cell nor in a narrow block above an empty row."""
    shapes = [filled(cells) for _, cells in rows[:SAMPLE]]
    wide = [shape for shape in shapes if len(shape) > 1] or shapes[1:] or [[0]]
    width = max(map(len, wide))
    left = Counter(shape[0] for shape in wide).most_common(1)[0][0]
    start = 0
    for i, ((above, _), (below, _)) in enumerate(pairwise(rows[:SAMPLE]), 1):
        if below > above + 1 and i + 1 < len(shapes):
            reach = max(shape[-1] for shape in shapes[:i])
            if reach < shapes[i][-1] and max(map(len, shapes[:i])) < len(shapes[i]):
                start = i
                break
    for i, shape in enumerate(shapes[start:], start):
        # The heading over the names may be blank, so a lone cell may head the only question.
        alone = len(shape) == 1 and not (shape[0] > left and width == 2)
        if not alone and not is_preamble(rows[i][1], shape, width):
            return i
    raise source.error(
        "there are no questions. A table has a column of names, then one for each question, "
        "with commas, tabs or semicolons between them."
    )


def is_preamble(cells: list[str], shape: list[int], width: int) -> bool:
    """A comment that holds the separator, or a label and its value such as `Date:,1 May`."""
    first = tidy(cells[shape[0]])
    if COMMENT.match(first) and len(first) > 2 and len(shape) != width:
        return True
    return first.endswith(":") and len(shape) == 2 < width


def joined_headings(header: Row, body: list[Row]) -> Row | None:
    """The headings joined with the row below them, if that row continues them.

    Headings may come in groups (`Leaf` over `shape` and `edge`), or have their units below them.
    """
    upper, lower = [*map(tidy, header[1])], [*map(tidy, body[0][1])]
    if len(upper) != len(lower) or len(body) < 3:
        return None
    first, *rest = sorted({*filled(upper), *filled(lower)})
    spanned = sum(bool(lower[c]) and upper[c] in ("", upper[c - 1]) for c in rest)
    unnamed = lower[first] in ("", upper[first]) or (spanned and not upper[first])
    if unnamed and lower[first]:
        continues = spanned > 0
    else:
        continues = bool(unnamed) or 2 * spanned > max(len(rest), 2)
    below = [c for c in rest if lower[c]]
    if not continues or any(NUMBER.fullmatch(lower[c]) for c in below):
        return None
    # A cell that comes again further down its column is a reply, and no heading.
    for _, cells in body[1:SAMPLE]:
        if any(c < len(cells) and fold(cells[c]) == fold(lower[c]) for c in below):
            return None
    joined = list(upper)
    group = ""
    joined[first] = lower[first] or upper[first]
    for c in rest:
        group = upper[c] or group
        joined[c] = group if lower[c] in (group, "-") else tidy(f"{group} {lower[c]}")
    return body[0][0], joined


def find_footer(header: Row, body: list[Row]) -> int:
    """Where the notes start: lone cells at the end, after an empty row or worded as notes."""
    stop = len(body)
    spaced = sum(b[0] > a[0] + 1 for a, b in pairwise(body)) > max(1, len(body) // 2)
    for i in range(len(body) - 1, 0, -1):
        number, cells = body[i]
        shape = filled(cells)
        worded = bool(FOOTNOTE.match(fold(cells[shape[0]])))
        if len(shape) > 1 and not (worded and len(cells) < filled(header[1])[-1] + 1):
            break
        if worded or (number > body[i - 1][0] + 1 and not spaced):
            stop = i
    return stop


def is_comment(cells: list[str]) -> bool:
    return bool(COMMENT.match(cells[0])) and not is_filled(cells[1:])


def is_repeat(cells: list[str], header: list[str]) -> bool:
    return len(cells) == len(header) and all(map(str.__eq__, map(fold, cells), map(fold, header)))


def check_lengths(source: Source, header: list[str], body: list[Row]) -> None:
    """Refuse a row with more or fewer cells than the rest, since it has probably slipped."""
    if not body:
        return
    least, most = max(filled(header), default=0) + 1, max(len(header), len(body[0][1]))
    for number, cells in body:
        if not least <= len(cells) <= most or is_filled(cells[len(header) :]):
            hint = "Quote a cell that holds the separator, and keep a place for each blank one"
            if number == body[0][0]:
                hint += ". If the headings are in another row, --header says which"
            found = plural(len(cells), "cell")
            raise source.error(
                f"it has {found}, but the headings have {len(header)}. {hint}.", number
            )
