"""The formats of a table of results."""

import csv
import io
import json
import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from textwrap import wrap

from carole.support.clock import log
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.numbers import Values
from carole.support.parameters import choice
from carole.support.wording import plural, printable
from carole.tabulating.cells import Cell
from carole.tabulating.latex import bare_latex, latex
from carole.tabulating.question import label
from carole.tabulating.sheet import MARKS, STAR, Rows, Sheet, entry

WIDTH = 100
SUFFIXES = {".txt": "text", ".csv": "csv", ".md": "markdown", ".tex": "latex", ".json": "json"}


def aligned(rows: Rows) -> Rows:
    """Set to the right, with the stars hanging out."""
    columns = []
    for column in zip(*rows, strict=True):
        room = " " if any(text.endswith(STAR) for text in column) else ""
        texts = [text if text.endswith(STAR) else text + room for text in column]
        width = max(map(len, texts))
        columns.append([text.rjust(width) for text in texts])
    return [*map(list, zip(*columns, strict=True))]


def plain_text(sheet: Sheet) -> str:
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
    """For a notebook."""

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
    """CSV. Statuses have columns of their own, so that numbers stay numbers."""

    def value(cell: Cell) -> str:
        return "" if cell.status in MARKS else entry(cell)

    if sheet.is_grid:
        rows = [[*sheet.down, *sheet.headings, *(f"status {name}" for name in sheet.headings)]]
        for row in sheet.grid:
            start = (printable(str(row[0].parameters.get(name, ""))) for name in sheet.down)
            rows.append([*start, *map(value, row), *(cell.status for cell in row)])
    else:
        rows = [[*sheet.parameters, "value", "status", "lower", "upper", *sheet.extras]]
        for cell in sheet.cells:
            ends = (cell._record[key] or "" for key in ("lower", "upper"))
            rows.append(sheet.listed(cell, value(cell), cell.status, *ends))
    # A spreadsheet would run a field that starts like a formula.
    inert = ([re.sub(r"^(?=\s*[=+@-])", "'", words) for words in row] for row in rows)
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(inert)
    return out.getvalue()


def require_sequence(ranges: dict[str, Values]) -> str:
    """The parameter that numbers the terms of a b-file."""
    varied = [name for name, values in ranges.items() if len(values) > 1] or [*ranges][-1:]
    values = ranges[varied[0]] if len(varied) == 1 else ()
    if not values or values[-1] - values[0] != len(values) - 1:
        raise InputError("A b-file lists one sequence, so it needs one range, with steps of 1.")
    return varied[0]


LONGEST_B_LINE = 1000  # characters
ONE_KEY = "{} is for one figure, so --show cannot be repeated with it."


def b_file(sheet: Sheet) -> str:
    """As the OEIS takes it: a line "n a(n)" for each term, and nothing else."""
    index = require_sequence(sheet.ranges)
    lines = []
    if len(sheet.keys) > 1:
        raise InputError(ONE_KEY.format("A b-file"))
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
    if long := [line for line in lines if len(line.rstrip()) > LONGEST_B_LINE]:
        log.warning(
            "The OEIS advises lines of at most %s characters. The b-file has %s, first at %s = %s.",
            f"{LONGEST_B_LINE:,}",
            plural(len(long), "longer line"),
            index,
            long[0].split()[0],
        )
    return "".join(lines)


def as_json(sheet: Sheet) -> str:
    return json.dumps([cell.as_dict() for cell in sheet.cells]) + "\n"


WRITERS: dict[str, Callable[[Sheet], str]] = {
    "text": plain_text,
    "csv": separated,
    "markdown": markdown,
    "latex": latex,
    "json": as_json,
    "b-file": b_file,
}


def writer(name: str, bare: bool = False) -> Callable[[Sheet], str]:
    """The function that writes the format of this name."""
    write = WRITERS[choice(name, "--format", *WRITERS)]
    if bare and name != "latex":
        raise InputError(f"--bare is for a table in latex, and not in {name}.")
    return bare_latex if bare else write


def format_of(path: PathLike) -> str:
    """The format that a file's name stands for. The OEIS names a b-file like b000045.txt."""
    name = Path(path).name.lower()
    if re.fullmatch(r"b[0-9]{6}\.txt", name):
        return "b-file"
    if Path(name).suffix not in SUFFIXES:
        raise InputError(
            f"{path}: the suffix must be one of {', '.join(SUFFIXES)}; or name a --format."
        )
    return SUFFIXES[Path(name).suffix]
