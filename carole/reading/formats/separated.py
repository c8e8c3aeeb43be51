"""CSV, TSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from carole.reading.formats.grid import SAMPLE, Grid, Row, is_filled
from carole.reading.source import Source
from carole.support.wording import shown

SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars"}
DECLARATION = re.compile(r'"?sep=([^"\n])"?[,;]*(?=\n)', re.IGNORECASE)
SAMPLE_LETTERS = 100_000  # enough to show the separator; a longer line is measured before parsing


def read(source: Source, literal: bool) -> Grid:
    """The grid in a text whose separator is declared in its first line, or else guessed."""
    if declared := DECLARATION.match(source.text):
        source = replace(source, text=source.text[declared.end() :])
    separator = declared[1] if declared else find_separator(source)
    skip_spaces = not literal and separator != " "
    if len(source.text) > source.limits.of("cells"):
        # Count before keeping anything, so that too many cells are refused in little memory.
        for _ in parse(source, separator, skip_spaces):
            pass
    spellings: dict[str, str] = {}  # one copy of each
    rows = [
        (number, [*map(spellings.setdefault, cells, cells)])
        for number, cells in parse(source, separator, skip_spaces)
    ]
    if any("\n" in cell for cell in spellings):
        # Two stray quotation marks, such as dittos, make one cell of all that is between them.
        doubt = "a quoted cell runs over several lines, and may hold other rows"
        doubts = [
            (number, f"{doubt}: {shown(cell)}.")
            for number, cells in rows
            for cell in cells
            if "\n" in cell and cell.count(separator) >= len(cells) - 1 > 0
        ]
        source.warn_of(doubts)
    expected = "\t" if ".tsv" in source.name.lower() else ","
    if not declared and separator != expected and any(len(cells) > 1 for _, cells in rows):
        source.warn(f"the cells are taken to be separated by {SEPARATORS[separator]}.")
    return Grid(replace(source, text=""), rows, separator=separator)


def find_separator(source: Source) -> str:
    """The separator that gives the most rows of equal length, and then the longest rows."""
    sample = source.text[:SAMPLE_LETTERS].split("\n")

    def fit(separator: str) -> tuple[int, int]:
        rows = islice(csv.reader(sample, delimiter=separator, skipinitialspace=True), SAMPLE)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(((rows, width) for width, rows in widths.items()), default=(0, 0))

    return max(SEPARATORS, key=fit)


def parse(source: Source, separator: str, skip_spaces: bool) -> Iterator[Row]:
    """The rows that are not empty."""
    mark = re.escape(separator)
    padded = re.compile(rf'((?:^|{mark}) *+"(?:[^"]|"")*+") +(?={mark}|$)')

    def lines() -> Iterator[str]:
        for line in source.lines():
            if len(line) > SAMPLE_LETTERS:
                source.require_grid(1, line.count(separator))
            yield padded.sub(r"\1", line) if skip_spaces and '" ' in line else line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=skip_spaces, strict=True)
    height = width = 0
    while True:
        number = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error) and reader.line_num == number:
                limit = f"{csv.field_size_limit():,} letters"
                raise source.error(f"a cell has over {limit}, the limit.", number) from None
            hint = "Close each quoted cell, and double any quotation mark inside one."
            raise source.error(f"this is not valid CSV ({error}). {hint}", number) from None
        if is_filled(cells):
            height = height + 1
            width = max(width, len(cells))
            source.require_grid(height, width)
            yield number, cells
