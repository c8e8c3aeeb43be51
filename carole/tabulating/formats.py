"""The formats of a table of results."""

import csv
import io
import json
import logging
import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from textwrap import wrap

from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.parameters import choice
from carole.support.wording import printable
from carole.tabulating.cells import Cell
from carole.tabulating.latex import latex
from carole.tabulating.layout import MARKS, STAR, Rows, Sheet, entry
from carole.tabulating.question import label

WIDTH = 100
DIGITS = {"no": "0", "yes": "1"}
SUFFIXES = {".txt": "text", ".csv": "csv", ".md": "markdown", ".tex": "latex", ".json": "json"}
log = logging.getLogger("carole")


def aligned(rows: Rows) -> Rows:
    """Set to the right, with the stars hanging out."""
    columns = []
    for column in zip(*rows, strict=True):
        starred = any(text.endswith(STAR) for text in column)
        texts = [text + " " * (starred and not text.endswith(STAR)) for text in column]
        width = max(map(len, texts))
        columns.append([text.rjust(width) for text in texts])
    return [*map(list, zip(*columns, strict=True))]


def text(sheet: Sheet) -> str:
    lines = [printable(sheet.title), ""]
    for part in sheet.parts(WIDTH):
        lines += [*("  ".join(row).rstrip() for row in aligned(part)), ""]
    for note in sheet.notes():
        lines += wrap(
            note, WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
    return "\n".join([*lines, ""])


def markdown(sheet: Sheet) -> str:
    def literal(words: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", printable(words))

    headings, *rows = aligned([[*map(literal, row)] for row in sheet.rows])
    rule = [":".rjust(max(2, len(heading)), "-") for heading in headings]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))
    return "\n\n".join([literal(sheet.title), table, *map(literal, sheet.notes())]) + "\n"


def html(sheet: Sheet) -> str:
    def line(tag: str, row: list[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(words)}</{tag}>' for words in row)}</tr>"

    headings, *rows = sheet.rows
    # A notebook would take text between dollar signs for mathematics.
    return "\n".join(
        [
            '<div class="tex2jax_ignore mathjax_ignore"><table style="text-align:right">',
            f"<caption>{escape(printable(sheet.title))}</caption>",
            f"<thead>{line('th', headings)}</thead><tbody>",
            *(line("td", row) for row in rows),
            "</tbody></table>",
            *(f"<p>{escape(note)}</p>" for note in sheet.notes()),
            "</div>",
        ]
    )


def separated(sheet: Sheet) -> str:
    """Statuses have columns of their own, so that numbers stay numbers."""

    def value(cell: Cell) -> str:
        return "" if cell.status in MARKS else entry(cell)

    if sheet.is_grid:
        headings, grid = sheet.grid()
        rows = [[*headings, *(f"status {heading}" for heading in headings[1:])]]
        rows += ([name, *map(value, row), *(c.status for c in row)] for name, row in grid)
    else:
        rows = [[*sheet.parameters, "value", "status", "lower", "upper", *sheet.extras]]
        for cell in sheet.cells:
            ends = (cell._record[key] or "" for key in ("lower", "upper"))
            rows.append(sheet.listed(cell, value(cell), cell.status, *ends))
    inert = ([re.sub(r"^(?=\s*[=+@-])", "'", words) for words in row] for row in rows)
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows(inert)
    return out.getvalue()


def require_sequence(ranges: dict[str, range]) -> str:
    """The parameter that numbers the terms of a b-file."""
    varied = [name for name, values in ranges.items() if len(values) > 1] or [*ranges][-1:]
    if len(varied) != 1 or ranges[varied[0]].step != 1:
        raise InputError("A b-file lists one sequence, so it needs one range, with steps of 1.")
    return varied[0]


def b_file(sheet: Sheet) -> str:
    """As the OEIS takes it: a line "n a(n)" for each term, and nothing else."""
    index, lines = require_sequence(sheet.ranges), []
    if len(sheet.parameters) > len(sheet.ranges):
        raise InputError("A b-file lists one sequence. Choose one with --strategy.")
    for cell in sheet.cells:
        if not isinstance(cell.value, int):
            why = f"its status is {cell.status}"
            if cell.value is not None:
                why = f"{cell.value} is not a whole number"
            log.warning("The b-file stops before %s: %s.", label(cell.parameters), why)
            break
        lines.append(f"{cell.parameters[index]} {cell.value}\n")
    return "".join(lines)


def as_json(sheet: Sheet) -> str:
    return json.dumps([cell.as_dict() for cell in sheet.cells]) + "\n"


WRITERS: dict[str, Callable[[Sheet], str]] = {
    "text": text,
    "csv": separated,
    "markdown": markdown,
    "latex": latex,
    "json": as_json,
    "b-file": b_file,
}


def writer(name: str) -> Callable[[Sheet], str]:
    return WRITERS[choice(name, "--format", *WRITERS)]


def format_of(path: PathLike) -> str:
    name = Path(path).name.lower()
    if re.fullmatch(r"b[0-9]{6}\.txt", name):
        return "b-file"
    if Path(name).suffix not in SUFFIXES:
        raise InputError(
            f"{path}: the suffix must be one of {', '.join(SUFFIXES)}; or name a --format."
        )
    return SUFFIXES[Path(name).suffix]
