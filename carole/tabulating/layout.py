"""What every format shows of a table: its rows, and the notes below them."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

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
    ranges: dict[str, range]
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
