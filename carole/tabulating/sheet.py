"""A table of results laid out: the rows and notes that every format shows."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from carole.support.numbers import Exact, Listed, Values
from carole.support.wording import plural, printable
from carole.tabulating.cells import ENDS, Cell
from carole.tabulating.question import label

SHOW = "show"  # the parameter that names a cell's figure, where several are shown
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
GAP = 2  # between columns of text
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


def is_starred(cell: Cell) -> bool:
    """Whether it has an answer that is not checked."""
    return cell.status not in MARKS and not cell._checked


def marked(cell: Cell) -> str:
    """A cell's entry, with a star unless it is checked."""
    return entry(cell) + STAR if is_starred(cell) else entry(cell)


def column_runs(widths: Sequence[float], named: int, room: float) -> list[slice]:
    """The columns after the `named` ones, in runs that each fit the room beside those."""
    starts = [named]
    for i in range(named + 1, len(widths)):
        if sum(widths[:named]) + sum(widths[starts[-1] : i + 1]) > room:
            starts.append(i)
    return [*map(slice, starts, [*starts[1:], len(widths)])]


@dataclass(frozen=True)
class Sheet:
    """A grid if the table has two ranges or shows several figures, and else a list of cells."""

    title: str
    ranges: dict[str, Values]
    cells: list[Cell]
    keys: tuple[str, ...]  # the figures that it shows
    notation: str | None  # for the value, as latex.py has it
    constants: Mapping[str, Exact]

    @cached_property
    def parameters(self) -> list[str]:
        return [*dict.fromkeys(name for cell in self.cells for name in cell.parameters)]

    @cached_property
    def across(self) -> str | None:
        """The parameter that has a column for each value. The longer range runs downwards."""
        if len(self.keys) > 1:
            return SHOW
        if len(self.parameters) == len(self.ranges) == 2:
            return min(reversed(self.ranges), key=lambda name: len(self.ranges[name]))
        return None

    @property
    def is_grid(self) -> bool:
        return self.across is not None

    @cached_property
    def down(self) -> list[str]:
        """The parameters that name a row."""
        return [name for name in self.parameters if name != self.across]

    @cached_property
    def grid(self) -> list[list[Cell]]:
        """The cells of each row."""
        rows: dict[tuple[object, ...], list[Cell]] = {}
        for cell in self.cells:
            rows.setdefault(tuple(map(cell.parameters.get, self.down)), []).append(cell)
        return [*rows.values()]

    @property
    def headings(self) -> list[str]:
        """Of a grid's columns of cells."""
        if self.across is None or len(self.keys) > 1:
            return [*self.keys]
        return [f"{self.across}={self.stated(cell, self.across)}" for cell in self.grid[0]]

    def stated(self, cell: Cell, name: str) -> str:
        """The value of one of a cell's parameters; as a power, if it was asked for as one."""
        value = cell.parameters.get(name, "")
        values = self.ranges.get(name)
        if isinstance(values, Listed) and value in values.powers:
            return values.powers[value]
        return printable(str(value))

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

    def others(self, cell: Cell) -> list[str]:
        """A cell's other figures, one for each of the `extras`."""
        numbers = figures(cell)
        return [spelt(numbers.get(key, "")) for key in self.extras]

    def listed(self, cell: Cell, *middle: str) -> list[str]:
        """A cell's row as data: its parameters, the `middle`, and its other figures."""
        start = [printable(str(cell.parameters.get(name, ""))) for name in self.parameters]
        return [*start, *middle, *self.others(cell)]

    @cached_property
    def rows(self) -> Rows:
        """For people to read, with the headings first."""
        rows = [[*self.down, *(self.headings if self.is_grid else ["value", "status"])]]
        if not self.is_grid:
            rows[0] += self.extras
        for cells in self.grid:
            first = cells[0]
            row = [*(self.stated(first, name) for name in self.down), *map(marked, cells)]
            rows.append(row if self.is_grid else [*row, first.status, *self.others(first)])
        return rows

    def parts(self, width: int) -> list[Rows]:
        """The rows, with as many columns at a time as fit. Each part repeats the parameters."""
        named = len(self.down)
        widths = []
        for column in zip(*self.rows, strict=True):
            star = len(STAR) if STAR in "".join(column) else 0
            widths.append(GAP + max(len(text.removesuffix(STAR)) for text in column) + star)
        runs = column_runs(widths, named, width + GAP)
        return [[row[:named] + row[run] for row in self.rows] for run in runs]

    def legend(self, stars: bool = True) -> str:
        """How many cells have each status, and how it is marked, with or without `stars`."""
        counts = Counter(cell.status for cell in self.cells)
        signs = {"bounds": "[lower, upper]", **MARKS}
        if stars:
            signs |= {"proved": "unmarked", "computed": STAR}
        if any(cell.status == "bounds" and not cell._checked for cell in self.cells):
            signs["bounds"] += f", with {STAR} if not checked" if stars else ", not checked"
        parts = []
        for status, meaning in MEANINGS.items():
            sign = f"{signs[status]}: " if status in signs else ""
            if counts[status]:
                parts.append(f"{counts[status]} {status} ({sign}{meaning})")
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

    def status_of_extras(self, proved: list[dict[str, Any]]) -> str:
        """How sure the other figures are, given the records of the cells that are proved."""
        checked = [record.get("checked_figures", {}) for record in proved]
        alike = [key for key in self.extras if checked and all(key in each for each in checked)]
        if alike == self.extras:
            return "The status is also that of the later columns."
        found = ", for the strategy that was found" if "worst" in figures(self.cells[-1]) else ""
        if alike:
            return f"The status is also that of {', '.join(alike)}. The others are computed{found}."
        return f"The status is the value's. Later columns are computed{found}."

    def notes(self, stars: bool = True) -> list[str]:
        """The lines below the table."""
        lines = [self.legend(stars), *self.gaps()]
        proved = [cell._record for cell in self.cells if cell.status == "proved"]
        if any(record.get("follows_rule") == "computed" for record in proved):
            lines.append("The checker replayed each tree. That it follows the rule is computed.")
        if self.extras and not self.is_grid:
            lines.append(self.status_of_extras(proved))
        if answered := [cell for cell in self.cells if cell.lower is not None]:
            last = answered[-1]
            place = {name: value for name, value in last.parameters.items() if name != SHOW}
            words = f"{last._headline} Rules: {last._record['rules']}".strip()
            lines.append(f"At {label(place)}: {words}" if place else words)
        return [*map(printable, lines)]
