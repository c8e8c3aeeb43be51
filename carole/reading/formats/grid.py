"""Cells in rows, as every format gives them; and finding the table among its margins."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from carole.reading.settings import Settings
from carole.reading.source import Source
from carole.reading.text import NUMBER, fold, tidy
from carole.support.wording import plural, shown

Row = tuple[int, list[str]]  # its number in the file, and its cells
COMMENT = re.compile(r"(#|//)( |$)")
FOOTNOTE = re.compile(r"[#*†]|\(?[0-9]+ (rows?|records?)\b|.*: |(end of|generated|exported) ")
RULE = re.compile(r":?[-=+]{3,}:?|:-+:?|-+:|")  # a line under the headings, as in Markdown
FAULT = "\0"  # starts a cell that could not be read, and the reason follows
SAMPLE = 200  # rows that show the table's shape


@dataclass(frozen=True)
class Grid:
    source: Source
    rows: list[Row]  # those that are not empty
    framed: bool = False  # the first row is the headings, and there are no margins
    separator: str | None = None  # of a text file
    workbook: bool = False
    names: int = 0  # the column that has them, unless the user says otherwise
    first: int = 1  # the number of its first column


@dataclass(frozen=True)
class Sheet:
    """A rectangle with a row for each object."""

    source: Source
    headings: list[str]
    columns: list[tuple[str, ...]]  # [column][row]
    row_numbers: list[int]  # where the file has each
    column_numbers: list[int]
    top: int | None  # where it has the headings


def is_filled(cells: list[str]) -> bool:
    return any(map(tidy, filter(None, cells)))


def filled(cells: list[str]) -> list[int]:
    return [i for i, cell in enumerate(cells) if cell and tidy(cell)]


def lay_out(grid: Grid, settings: Settings) -> Sheet:
    source, rows = grid.source, grid.rows
    if not grid.framed:
        rows = without_margins(source, rows, settings)
    elif settings.header is not None:
        raise source.error("--header is for CSV and workbooks. This format has its own headings.")
    (top, header), *body = rows
    check_lengths(source, header, body)
    width = len(header)
    lines = (cells if len(cells) == width else (cells + [""] * width)[:width] for _, cells in rows)
    columns = dict(enumerate(zip(*lines, strict=True), grid.first))
    if not grid.framed:
        columns = {n: cells for n, cells in columns.items() if any(map(tidy, filter(None, cells)))}
    numbers = [number for number, _ in rows]
    if settings.transpose:
        source = replace(source, axes=("column", "row"))
        turned = zip(*columns.values(), strict=True)
        places = list(range(1, len(rows) + 1)) if grid.framed else numbers
        numbers, columns = list(columns), dict(zip(places, turned, strict=True))
        top = numbers[0]
    if settings.header == 0:
        headings = [f"{source.axes[1]} {number}" for number in columns]
        return Sheet(source, headings, list(columns.values()), numbers, list(columns), None)
    headings, places = [tidy(cells[0]) for cells in columns.values()], list(columns)
    cells = [columns.pop(number)[1:] for number in places]
    return Sheet(source, headings, cells, numbers[1:], places, None if grid.framed else top)


def without_margins(source: Source, rows: list[Row], settings: Settings) -> list[Row]:
    """From the headings to the last object."""
    if settings.header:
        start = given(source, rows, settings)
    else:
        start = find_header(source, rows)
        source.warn_of(
            [(n, f"{summary(c)} is taken for a title, and left out.") for n, c in rows[:start]]
        )
    header, *body = rows[start:]
    if body and all(RULE.fullmatch(tidy(cell)) for cell in body[0][1]):
        del body[0]
    if (
        body
        and settings.header is None
        and not settings.transpose
        and (joined := two_rows(header, body))
    ):
        source.warn("this row and the one above it are taken for the headings.", body[0][0])
        header, body = joined, body[1:]
    stop = find_footer(header, body)
    notes = {n for n, _ in body[stop:]} | {n for n, cells in body if is_comment(cells)}
    source.warn_of(
        [(n, f"{summary(c)} is taken for a note, and left out.") for n, c in body if n in notes]
    )
    repeats = {n for n, cells in body if is_repeat(cells, header[1]) and settings.header != 0}
    source.warn_of([(n, "the headings are repeated here, and left out.") for n in sorted(repeats)])
    return [header, *(row for row in body if row[0] not in notes and row[0] not in repeats)]


def summary(cells: list[str]) -> str:
    return shown(tidy(" ".join(cells)))


def given(source: Source, rows: list[Row], settings: Settings) -> int:
    for start, (number, _) in enumerate(rows):
        if number == settings.header:
            return start
    raise source.error("--header names a row that is empty.", settings.header)


def find_header(source: Source, rows: list[Row]) -> int:
    """The first row that is neither a lone cell nor in a narrow block above an empty row."""
    shapes = [filled(cells) for _, cells in rows[:SAMPLE]]
    if not (wide := [shape for shape in shapes if len(shape) > 1] or shapes[1:]):
        wide = [[0]]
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
        alone = len(shape) == 1 and not (shape[0] > left and max(map(len, wide)) == 2)
        if not alone and not is_preamble(rows[i][1], shape, max(map(len, wide))):
            return i
    raise source.error(
        "there are no questions. A table has a column of names, then one for each question, "
        "with commas, tabs or semicolons between them."
    )


def is_preamble(cells: list[str], shape: list[int], width: int) -> bool:
    """A comment that holds the separator, or a label and its value such as `Date:,1 May`."""
    first = tidy(cells[shape[0]])
    return (bool(COMMENT.match(first)) and len(first) > 2 and len(shape) != width) or (
        first.endswith(":") and len(shape) == 2 < width
    )


def two_rows(header: Row, body: list[Row]) -> Row | None:
    """Headings in groups (`Leaf` over two columns, `shape` and `edge` below it), or with units."""
    upper, lower = [*map(tidy, header[1])], [*map(tidy, body[0][1])]
    if len(upper) != len(lower) or len(body) < 3:
        return None
    first, *rest = sorted({*filled(upper), *filled(lower)})
    spanned = sum(bool(lower[c]) and upper[c] in ("", upper[c - 1]) for c in rest)
    unnamed = lower[first] in ("", upper[first]) or (spanned and not upper[first])
    if not (spanned if unnamed and lower[first] else unnamed or 2 * spanned > max(len(rest), 2)):
        return None
    below = [c for c in rest if lower[c]]
    if any(NUMBER.fullmatch(lower[c]) for c in below) or any(
        fold(cells[c]) == fold(lower[c])
        for _, cells in body[1:SAMPLE]
        for c in below
        if c < len(cells)
    ):
        return None
    joined, group = list(upper), ""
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
    """A row with more or fewer cells than the rest has probably slipped."""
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
