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
from carole.support.parameters import choice
from carole.support.wording import printable
from carole.tabulating.cells import Cell
from carole.tabulating.layout import MARKS, STAR, Rows, Sheet, entry
from carole.tabulating.question import label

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
        headings, grid = sheet.grid()
        rows = [[*headings, *(f"status {heading}" for heading in headings[1:])]]
        rows += ([name, *map(value, row), *(c.status for c in row)] for name, row in grid)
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


def require_sequence(ranges: dict[str, range]) -> str:
    """The parameter that numbers the terms of a b-file."""
    varied = [name for name, values in ranges.items() if len(values) > 1] or [*ranges][-1:]
    if len(varied) != 1 or ranges[varied[0]].step != 1:
        raise InputError("A b-file lists one sequence, so it needs one range, with steps of 1.")
    return varied[0]


def b_file(sheet: Sheet) -> str:
    """As the OEIS takes it: a line "n a(n)" for each term, and nothing else."""
    index = require_sequence(sheet.ranges)
    lines = []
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


# LaTeX, with booktabs. The file compiles alone, and may be input too.

PAGE_WIDTH = 66  # in digits
GAP = 3  # digits between columns
PAGE_HEIGHT = 40  # rows
LONG = 40  # digits, past which a number may be broken
SPECIAL = {c: f"\\{c}" for c in "&%#_{}"} | {
    "$": r"\char36{}",
    "\\": r"\ensuremath{\backslash}",
    "^": r"\^{}",
    "~": r"\~{}",
    "<": r"\ensuremath{<}",
    ">": r"\ensuremath{>}",
    "|": r"\ensuremath{|}",
    "*": r"\ensuremath{*}",
    "[": "{[}",
    "`": r"\`{}",
    "-": "-{}",
    '"': "''",
}
START = r"""% Compile this file as it is, or \input it after \usepackage{booktabs}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \let\caroleend\relax
\else
  \documentclass{article}
  \usepackage{booktabs}
  \def\caroleend{\end{document}}
  \begin{document}
\fi"""


def latex_text(text: str) -> str:
    """pdfLaTeX stops at a letter that it has no font for, so those are written as escapes."""
    text = printable(text).encode("ascii", "backslashreplace").decode()
    text = "".join(SPECIAL.get(c, c) for c in re.sub(r'"([^"]*)"', '\0\\1"', text))
    breakable = re.sub(rf"[0-9]{{{LONG},}}", lambda m: r"\allowbreak ".join(m[0]), text)
    return breakable.replace("\0", "``")


def latex_entry(text: str) -> str:
    star = r"\rlap{$^*$}" if text.endswith(STAR) else ""
    words = latex_text(text.removesuffix(STAR))
    return (words.replace("inf)", r"$\infty$)") if text.startswith("[") else words) + star


def tabular(rows: Rows) -> list[str]:
    """One table. Columns of long numbers are paragraphs, which share the room that is left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    wide = [width > LONG for width in widths]
    room = max(LONG, PAGE_WIDTH - sum(GAP + width for width in widths if width <= LONG))
    kinds = "".join(f"p{{{room // (2 * sum(wide)) - 2}em}}" if long else "r" for long in wide)
    starts = [r"\raggedleft " if long else "" for long in wide]

    def line(row: list[str]) -> str:
        cells = (start + latex_entry(words) for start, words in zip(starts, row, strict=True))
        return " & ".join(cells) + (r" \tabularnewline" if any(wide) else r" \\")

    head = [rf"\begin{{tabular}}{{{kinds}}}", r"\toprule", line(rows[0]), r"\midrule"]
    return [*head, *map(line, rows[1:]), r"\bottomrule", r"\end{tabular}\par\medskip"]


def latex(sheet: Sheet) -> str:
    """Tables that each fit a page: unlike a longtable, they need one run and may float."""
    lines = [START, r"\begin{center}", rf"{latex_text(sheet.title)}\par\nopagebreak\medskip"]
    for headings, *rows in sheet.parts(PAGE_WIDTH, GAP):
        longest = max(len(text) for row in rows for text in row)
        row_height = 1 if longest <= LONG else 1 + longest // (LONG // 2)
        count = max(1, PAGE_HEIGHT // row_height)
        for start in range(0, len(rows), count):
            lines += tabular([headings, *rows[start : start + count]])
    lines += [r"\end{center}", r"{\small\raggedright"]
    lines += [rf"{latex_text(note)}\par" for note in sheet.notes()]
    return "\n".join([*lines, "}", r"\caroleend", ""])


WRITERS: dict[str, Callable[[Sheet], str]] = {
    "text": plain_text,
    "csv": separated,
    "markdown": markdown,
    "latex": latex,
    "json": as_json,
    "b-file": b_file,
}


def writer(name: str) -> Callable[[Sheet], str]:
    """The function that writes the format of this name."""
    return WRITERS[choice(name, "--format", *WRITERS)]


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
