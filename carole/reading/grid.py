"""A table in separated values: a row of headings, then a row for each object, its name first."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from carole.exact.words import plural, shown
from carole.reading.cells import fold, tidy
from carole.reading.source import Sheet, Source
from carole.search.matrix import numbered

SEPARATORS = ",\t;|"
SUMMARY = re.compile(r"((grand |sub)?totals?|sum|average|mean):?")
MAX_COLUMNS = 16_384
Row = tuple[int, list[str]]  # its number in the file, and its cells


def parse(source: Source, separator: str, skip_spaces: bool) -> Iterator[Row]:
    """The rows that are not empty."""
    stream = io.StringIO(source.text)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=skip_spaces, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            hint = "Close each quoted cell, and double any quotation mark inside one."
            raise source.error(f"this is not valid CSV ({error}). {hint}", number) from None
        if any(map(tidy, cells)):
            yield number, cells


def find_separator(source: Source) -> str:
    """The one that gives the most rows one same number of cells, and then the most cells."""

    def fit(separator: str) -> tuple[int, int]:
        sample = io.StringIO(source.text[:100_000])
        rows = islice(csv.reader(sample, delimiter=separator, skipinitialspace=True), 200)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(((rows, width) for width, rows in widths.items()), default=(0, 0))

    return max(SEPARATORS, key=fit)


def read(source: Source, literal: bool) -> Sheet:
    if re.match(
        r'\s*(#NEXUS|<\?xml|<html|<!doctype|\{\s*"|\[\s*[\[{])', source.text, re.IGNORECASE
    ):
        raise source.error("this is neither CSV nor a list of questions. Save the table as CSV.")
    if declared := re.match(r'"?sep=([^"\n])"?[,;]*(?=\n)', source.text):
        source = Source(source.name, source.text[declared.end() :])
    separator = declared[1] if declared else find_separator(source)
    rows = list(parse(source, separator, not literal and separator != " "))
    start = next((i for i, (_, cells) in enumerate(rows) if is_header(cells, rows[-1][1])), None)
    if start is None:
        raise source.error(
            "there are no questions. A table has a column of names, then one a question."
        )
    for number, cells in rows[:start]:
        source.warn(f"{shown(tidy(''.join(cells)))} is taken for a title, and left out.", number)
    (top, header), *body = rows[start:]
    if not body:
        raise source.error("there are headings, but no object below them.")
    columns = used_columns(source, header, body)
    headings = [tidy(header[c]) for c in columns]
    sheet = Sheet(
        headings[1:], [[cells[c] for c in columns] for _, cells in body], [n for n, _ in body]
    )
    check_rows(source, sheet, headings)
    return Sheet(name_questions(source, sheet, top, columns), sheet.rows, sheet.numbers)


def is_header(cells: list[str], last: list[str]) -> bool:
    """A title is a lone cell, no further right than the names."""
    filled = [i for i, cell in enumerate(cells) if tidy(cell)]
    return len(filled) > 1 or filled[0] > next(i for i, cell in enumerate(last) if tidy(cell))


def used_columns(source: Source, header: list[str], body: list[Row]) -> list[int]:
    """The columns that are not empty, once every row is seen to have them and no more."""
    width = max(i for i, cell in enumerate(header) if tidy(cell)) + 1
    lengths = {len(header), len(body[0][1])}
    for number, cells in body:
        overflows = any(map(tidy, cells[len(header) :])) or len(cells) > max(lengths)
        if len(cells) < width or overflows:
            found = plural(len(cells), "cell")
            raise source.error(f"it has {found}, but the headings have {len(header)}.", number)
    columns = [
        c
        for c, heading in enumerate(header)
        if tidy(heading) or any(tidy(cell) for _, cells in body for cell in cells[c : c + 1])
    ]
    if len(columns) > MAX_COLUMNS:
        raise source.error(f"there are over {MAX_COLUMNS:,} columns, which is the limit.")
    if columns[-1] >= width:
        raise source.error(f"column {next(c for c in columns if c >= width) + 1} has no heading.")
    return columns


def name_questions(source: Source, sheet: Sheet, top: int, columns: list[int]) -> list[str]:
    """The headings, with repeated ones numbered."""
    if "" in sheet.questions:
        raise source.error(
            f"column {columns[1 + sheet.questions.index('')] + 1} has no heading.", top
        )
    names = numbered(sheet.questions)
    if names and all(
        any(row[q] == text for row in sheet.rows) for q, text in enumerate(sheet.questions, 1)
    ):
        doubt = "every heading is also a reply below it. Is the row of headings missing?"
        if names != sheet.questions:
            raise source.error(doubt, top)
        source.warn(doubt, top)
    for column, text, name in zip(columns[1:], sheet.questions, names, strict=True):
        if name != text:
            source.warn(f"column {column + 1} repeats a heading, so it is called {name!r}.", top)
    return names


def check_rows(source: Source, sheet: Sheet, headings: list[str]) -> None:
    for number, row in zip(sheet.numbers, sheet.rows, strict=True):
        if not tidy(row[0]):
            raise source.error("the object has no name.", number)
        if all(fold(cell) == fold(heading) for cell, heading in zip(row, headings, strict=True)):
            raise source.error("the headings are repeated here. Remove this row.", number)
        blank = len(row) > 2 and not any(map(tidy, row[1:]))
        if blank or SUMMARY.fullmatch(fold(row[0])):
            doubt = "has only blanks" if blank else "looks like a summary"
            source.warn(f"{shown(row[0])} {doubt}, but is taken for an object.", number)
