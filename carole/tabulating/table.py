"""`ResultTable`: the answers to one question over ranges of its parameters."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Context
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING, Any

from carole.drawing import require_heading
from carole.support.errors import InputError
from carole.support.files import PathLike, write_file
from carole.support.numbers import Exact, Values
from carole.support.wording import plural, printable, shown
from carole.tabulating import formats
from carole.tabulating.cells import ENDS, EXACT, Cell, unanswered
from carole.tabulating.latex import notation_of
from carole.tabulating.question import Question, label, with_letters
from carole.tabulating.sheet import SHOW, Sheet, figures

if TYPE_CHECKING:
    from carole.support.formula import Formula

APPROXIMATE = Context(prec=12)  # for showing a formula's value that is not rational


@dataclass(frozen=True, repr=False, eq=False)
class ResultTable:
    """What `tabulate` found. docs/guide/ranges.md describes each attribute."""

    _title: str
    ranges: dict[str, Values]
    cells: list[Cell]
    _constants: dict[str, Exact] = field(default_factory=dict)
    _notation: str | None = None
    _keys: tuple[str, ...] = ("value",)  # the figures that its cells hold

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

    def show(self, key: str, *more: str) -> "ResultTable":
        """The table of another figure of the results. It is proved where the checker had it too.

        Several figures have a column each, and a cell names its own in the parameter `show`.
        """
        keys = tuple(dict.fromkeys([key, *more]))
        if len(keys) == 1:
            return self._figure(key)
        if SHOW in self.cells[0].parameters:
            raise InputError(f"--show: this table has a parameter named {SHOW} already.")
        cells = [
            replace(cell, parameters=cell.parameters | {SHOW: name})
            for row in zip(*map(self._figure, keys), strict=True)
            for name, cell in zip(keys, row, strict=True)
        ]
        return replace(self, cells=cells, _keys=keys)

    def _figure(self, key: str) -> "ResultTable":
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
            figure = figures(cell).get(key)
            if figure is None:
                return unanswered(cell.parameters, "refused", f"This result has no {key}.")
            ends = dict.fromkeys(ENDS, str(int(figure)) if isinstance(figure, bool) else figure)
            record = {"problem": cell._record["problem"], "status": "computed", **ends}
            if cell.status == "proved" and key in cell._record.get("checked_figures", ()):
                checked = {end: ends[end] for end in ("lower", "upper")}
                record |= {"status": "proved", "checked": checked}
            record |= {k: cell._record[k] for k in ("rules", "follows_rule") if k in cell._record}
            return replace(cell, _record=record, _headline="")

        cells = [*map(shown_by, self.cells)]
        return replace(self, _title=f"{key} of {self._title}", cells=cells, _keys=(key,))

    def compare(self, formula: str) -> "Comparison":
        """Hold the values against a formula in the parameters."""
        if len(self._keys) > 1:
            raise InputError(formats.ONE_KEY.format("--compare"))
        parsed = read_formula(formula, self._constants, self.ranges)
        name = printable(formula.strip())
        agreed = 0
        undecided: list[str] = []
        for cell in self.cells:
            if cell.status == "refused":
                continue
            where = label(cell.parameters)
            values = self._constants | {key: cell.parameters[key] for key in self.ranges}
            low, high = parsed.enclose(with_letters(values), where)
            agrees = verdict(cell, parsed.relation, low, high)
            if agrees is None:
                undecided.append(where)
            elif agrees:
                agreed += 1
            else:
                words = describe_disagreement(name, cell, low, high)
                if undecided:
                    words += f" Before it, {plural(len(undecided), 'cell')} could not be decided."
                return Comparison(False, agreed, cell, words)
        every = "all " if agreed == len(self) > 1 else ""
        words = f"{name} agrees with {every}{plural(agreed, 'cell')}."
        if undecided:
            first = f", the first at {undecided[0]}" if undecided[0] else ""
            words += f" {plural(len(undecided), 'cell')} could not be decided{first}."
        return Comparison(None if undecided else True, agreed, None, words)

    def format(self, name: str = "text", *, title: str | None = None, bare: bool = False) -> str:
        """As text, csv, markdown, latex, json or b-file. `bare` LaTeX is only the tabular."""
        require_heading(title, bare)
        return formats.writer(name, bare)(self._sheet(title))

    def save(
        self,
        path: PathLike,
        format: str | None = None,
        *,
        title: str | None = None,
        bare: bool = False,
    ) -> None:
        """The suffix picks the format, unless one is named."""
        text = self.format(format or formats.format_of(path), title=title, bare=bare)
        write_file(path, text.encode())

    def as_list(self) -> list[dict[str, Any]]:
        """What `--json` prints."""
        return [cell.as_dict() for cell in self.cells]

    def __str__(self) -> str:
        return self.format().rstrip("\n")

    def __repr__(self) -> str:
        return f"<ResultTable of {plural(len(self), 'cell')}, {self._title}>"

    def _repr_html_(self) -> str:
        return formats.html(self._sheet())

    def _sheet(self, title: str | None = None) -> Sheet:
        title = self._title if title is None else title
        return Sheet(title, self.ranges, self.cells, self._keys, self._notation, self._constants)


def table_of(question: Question, cells: list[Cell]) -> ResultTable:
    """The table of a question's answers."""
    constants = question.constants()
    return ResultTable(question.title, question.ranges, cells, constants, notation_of(question))


# Holding a table against a formula.


@dataclass(frozen=True, repr=False)
class Comparison:
    """`holds` is None if no cell disagrees, but some could not be decided."""

    holds: bool | None
    cases: int  # the cells that agree
    counterexample: Cell | None
    _words: str

    def __bool__(self) -> bool:
        return self.holds is True

    def __str__(self) -> str:
        return self._words

    def __repr__(self) -> str:
        return f"<Comparison: {self._words}>"


def read_formula(text: str, constants: Mapping[str, Exact], ranges: Collection[str]) -> "Formula":
    """A formula, which may use the names and the letters of a table's parameters."""
    from carole.support.formula import Formula

    return Formula(text, with_letters({**constants, **dict.fromkeys(ranges, 0)}))


def verdict(cell: Cell, relation: str, low: Fraction, high: Fraction) -> bool | None:
    """Whether every value within the cell's bounds is so related to the formula's, or none is."""
    from carole.support.reals import RELATIONS

    if (lower := cell.lower) is None:
        return None
    upper = inf if cell.upper is None else cell.upper
    possible = {-1: lower < high, 0: lower <= high and low <= upper, 1: upper > low}
    verdicts = {sign in RELATIONS[relation] for sign in possible if possible[sign]}
    return verdicts.pop() if len(verdicts) == 1 else None


def describe_disagreement(name: str, cell: Cell, low: Fraction, high: Fraction) -> str:
    """The cell's value beside the formula's, which lies between `low` and `high`."""
    value = str(cell.value)
    if cell.value is None:
        value = f"at least {cell.lower}" if low < (cell.lower or 0) else f"at most {cell.upper}"
    gives = low if low == high else f"about {APPROXIMATE.divide(low.numerator, low.denominator)}"
    where = f", at {label(cell.parameters)}" if cell.parameters else ""
    return (
        f"First disagreement with {name}{where}: the value is {value} ({cell.status}), "
        f"and the formula gives {gives}."
    )
