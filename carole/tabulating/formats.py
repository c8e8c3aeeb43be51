"""The formats of a table of results, and the rows and notes that all of them show."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from textwrap import wrap

from carole.support.clock import log
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.numbers import Values
from carole.support.parameters import choice
from carole.support.wording import plural, printable
from carole.tabulating.cells import ENDS, Cell
from carole.tabulating.question import label

NUMBER = re.compile(r"[0-9]+(/[0-9]+)?")
STAR = "*"  # after a number that the checker has not accepted
MARKS = {"refused": "-", "unknown": "?"}
MEANINGS = {
    "proved": "the checker accepted both bounds",
    "computed": "exact, but no certificate was checked",
    "bounds": "stopped early",
    "refused": "see below",
    "unknown": "no answer came",
}
Rows = list[list[str]]


def figures(cell: Cell) -> dict[str, str | bool]:
    """The result's other numbers and verdicts."""
    return {
        key: value
        for key, value in cell._record.items()
        if key not in (*ENDS, "reason")
        and (type(value) is bool or (type(value) is str and NUMBER.fullmatch(value)))
    }


def spelt(figure: str | bool) -> str:
    if isinstance(figure, bool):
        return "yes" if figure else "no"
    return figure


def entry(cell: Cell) -> str:
    """A cell's value, its bounds, or the mark for having neither."""
    if cell.status != "bounds":
        return MARKS.get(cell.status) or str(cell._record["value"])
    return f"[{cell.lower}, inf)" if cell.upper is None else f"[{cell.lower}, {cell.upper}]"


def marked(cell: Cell) -> str:
    """A cell's entry, with a star unless it is checked."""
    return entry(cell) if cell.status in MARKS or cell._checked else entry(cell) + STAR


@dataclass(frozen=True)
class Sheet:
    """A table laid out: as a grid if it has two ranges, and otherwise as a list of cells."""

    title: str
    ranges: dict[str, Values]
    cells: list[Cell]

    @cached_property
    def parameters(self) -> list[str]:
        return [*dict.fromkeys(name for cell in self.cells for name in cell.parameters)]

    @property
    def is_grid(self) -> bool:
        return len(self.parameters) == len(self.ranges) == 2

    def grid(self) -> tuple[list[str], list[tuple[str, list[Cell]]]]:
        """The headings, and each row's name and cells. The longer range runs downwards."""
        down, across = sorted(self.ranges, key=lambda name: -len(self.ranges[name]))
        at = {(cell.parameters[down], cell.parameters[across]): cell for cell in self.cells}
        rows = [(str(y), [at[y, x] for x in self.ranges[across]]) for y in self.ranges[down]]
        return [down, *(f"{across}={x}" for x in self.ranges[across])], rows

    @cached_property
    def extras(self) -> list[str]:
        """The other figures, but for those that only repeat a column."""
        found = [(cell, figures(cell)) for cell in self.cells]
        return [
            key
            for key in dict.fromkeys(key for _, numbers in found for key in numbers)
            if key not in self.parameters
            and any(numbers.get(key) not in (None, c._record["value"]) for c, numbers in found)
        ]

    def listed(self, cell: Cell, *middle: str) -> list[str]:
        """A cell's row in a list: its parameters, the `middle`, and its other figures."""
        numbers = figures(cell)
        start = [printable(str(cell.parameters.get(name, ""))) for name in self.parameters]
        return [*start, *middle, *(spelt(numbers.get(key, "")) for key in self.extras)]

    @cached_property
    def rows(self) -> Rows:
        """For people to read, with the headings first."""
        if self.is_grid:
            headings, rows = self.grid()
            return [headings, *([name, *map(marked, cells)] for name, cells in rows)]
        return [
            [*self.parameters, "value", "status", *self.extras],
            *(self.listed(cell, marked(cell), cell.status) for cell in self.cells),
        ]

    def parts(self, width: int, gap: int = 2) -> list[Rows]:
        """The rows, with as many columns at a time as fit. Each part repeats the parameters."""
        named = 1 if self.is_grid else len(self.parameters)
        widths = []
        for column in zip(*self.rows, strict=True):
            star = len(STAR) if STAR in "".join(column) else 0
            widths.append(gap + max(len(text.removesuffix(STAR)) for text in column) + star)
        starts = [named]
        for i in range(named + 1, len(widths)):
            if sum(widths[:named]) + sum(widths[starts[-1] : i + 1]) > width + gap:
                starts.append(i)
        return [
            [row[:named] + row[start:stop] for row in self.rows]
            for start, stop in zip(starts, [*starts[1:], len(widths)], strict=True)
        ]

    def legend(self) -> str:
        """How many cells have each status, and how it is marked."""
        counts = Counter(cell.status for cell in self.cells)
        signs = {"proved": "unmarked", "computed": STAR, "bounds": "[lower, upper]", **MARKS}
        if any(cell.status == "bounds" and not cell._checked for cell in self.cells):
            signs["bounds"] += f", with {STAR} if not checked"
        parts = (f"{counts[s]} {s} ({signs[s]}: {m})" for s, m in MEANINGS.items() if counts[s])
        return f"Status: {', '.join(parts)}."

    def gaps(self) -> list[str]:
        """Why cells have no answer: the first of each kind."""
        lines = []
        for status in MARKS:
            if cells := [cell for cell in self.cells if cell.status == status]:
                first, *others = cells
                where = label(first.parameters)
                if others:
                    where += f" and {plural(len(others), 'other cell')}"
                lines.append(f"{status.title()} at {where}: {first._headline}")
        return [*map(printable, lines)]

    def notes(self) -> list[str]:
        """The lines below the table."""
        lines = [self.legend(), *self.gaps()]
        if self.extras and not self.is_grid:
            found = (
                ", for the strategy that was found" if "worst" in figures(self.cells[-1]) else ""
            )
            lines.append(f"The status is the value's. Later columns are computed{found}.")
        if answered := [cell for cell in self.cells if cell.lower is not None]:
            last = answered[-1]
            words = f"{last._headline} Rules: {last._record['rules']}".strip()
            lines.append(f"At {label(last.parameters)}: {words}" if last.parameters else words)
        return [*map(printable, lines)]


# The formats of a table of results.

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


def require_sequence(ranges: dict[str, Values]) -> str:
    """The parameter that numbers the terms of a b-file."""
    varied = [name for name, values in ranges.items() if len(values) > 1] or [*ranges][-1:]
    values = ranges[varied[0]] if len(varied) == 1 else ()
    if not values or values[-1] - values[0] != len(values) - 1:
        raise InputError("A b-file lists one sequence, so it needs one range, with steps of 1.")
    return varied[0]


LONGEST_B_LINE = 1000  # characters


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
