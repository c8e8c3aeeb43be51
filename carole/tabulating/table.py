"""`ResultTable`: the answers to one question over ranges of its parameters."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from carole.support.errors import InputError
from carole.support.files import PathLike, write_file
from carole.support.numbers import Exact
from carole.support.wording import plural, shown
from carole.tabulating import formats
from carole.tabulating.cells import EXACT, Cell, unanswered
from carole.tabulating.comparing import Comparison, compare
from carole.tabulating.layout import Sheet, figures


@dataclass(frozen=True, repr=False, eq=False)
class ResultTable:
    """What `tabulate` found. docs/ranges.md describes each attribute."""

    _title: str
    ranges: dict[str, range]
    cells: list[Cell]
    _constants: dict[str, Exact] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells)

    def __len__(self) -> int:
        return len(self.cells)

    def cell(self, **parameters: object) -> Cell:
        """The one with these parameters."""
        for cell in self.cells:
            if cell.parameters == parameters:
                return cell
        example = ", ".join(f"{key}={v!r}" for key, v in self.cells[0].parameters.items())
        raise InputError(f"No cell has {shown(parameters)}. The first is cell({example}).")

    def show(self, key: str) -> "ResultTable":
        """The table of another figure of the results. No certificate covers it."""
        if key == "value":
            return self
        known = [*dict.fromkeys(name for cell in self.cells for name in figures(cell))]
        if key not in known and any(cell.status in EXACT for cell in self.cells):
            raise InputError(f"--show: {shown(key)} is not one of {', '.join(['value', *known])}.")

        def shown_by(cell: Cell) -> Cell:
            if cell.status == "bounds":
                return unanswered(cell.parameters, "unknown", "The search stopped early.")
            if cell.status not in EXACT:
                return cell
            if (figure := figures(cell).get(key)) is None:
                return unanswered(cell.parameters, "refused", f"This result has no {key}.")
            ends = dict.fromkeys(("value", "lower", "upper"), formats.DIGITS.get(figure, figure))
            record = {"problem": cell._record["problem"], "status": "computed", **ends}
            return replace(cell, _record=record | {"rules": cell._record["rules"]}, _headline="")

        return replace(self, _title=f"{key} of {self._title}", cells=[*map(shown_by, self.cells)])

    def compare(self, formula: str) -> Comparison:
        """Hold the values against a formula in the parameters."""
        return compare(self.cells, formula, self._constants, self.ranges)

    def format(self, name: str = "text") -> str:
        """As text, csv, markdown, latex, json or b-file."""
        return formats.writer(name)(self._sheet())

    def save(self, path: PathLike, format: str | None = None) -> None:
        """The suffix picks the format, unless one is named."""
        write_file(path, self.format(format or formats.format_of(path)).encode())

    def as_list(self) -> list[dict[str, Any]]:
        """What `--json` prints."""
        return [cell.as_dict() for cell in self.cells]

    def __str__(self) -> str:
        return self.format().rstrip("\n")

    def __repr__(self) -> str:
        return f"<ResultTable of {plural(len(self), 'cell')}, {self._title}>"

    def _repr_html_(self) -> str:
        return formats.html(self._sheet())

    def _sheet(self) -> Sheet:
        return Sheet(self._title, self.ranges, self.cells)
