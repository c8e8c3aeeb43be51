"""Holding a table against a formula."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING

from carole.support.numbers import Exact
from carole.support.wording import plural, printable
from carole.tabulating.cells import Cell
from carole.tabulating.question import label, with_letters

if TYPE_CHECKING:
    from carole.support.formula import Formula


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


def compare(
    cells: list[Cell], text: str, constants: Mapping[str, Exact], ranges: Collection[str]
) -> Comparison:
    formula = read_formula(text, constants, ranges)
    name, agreed = printable(text.strip()), 0
    undecided: list[str] = []
    for cell in cells:
        if cell.status == "refused":
            continue
        where = label(cell.parameters)
        values = {**constants, **{key: cell.parameters[key] for key in ranges}}
        low, high = formula.enclose(with_letters(values), where)
        if (found := verdict(cell, formula.relation, low, high)) is False:
            about = Context(prec=12).divide(low.numerator, low.denominator)
            gives = low if low == high else f"about {about}"
            value = f"{cell.value}"
            if cell.value is None:
                value = (
                    f"at least {cell.lower}" if low < (cell.lower or 0) else f"at most {cell.upper}"
                )
            words = (
                f"First disagreement with {name}{where and f', at {where}'}: the value is {value} "
                f"({cell.status}), and the formula gives {gives}."
            )
            if undecided:
                words += f" Before it, {plural(len(undecided), 'cell')} could not be decided."
            return Comparison(False, agreed, cell, words)
        agreed += found is True
        undecided += [where] * (found is None)
    words = f"{name} agrees with {'all ' * (agreed == len(cells) > 1)}{plural(agreed, 'cell')}."
    if undecided:
        first = f", the first at {undecided[0]}" * bool(undecided[0])
        words += f" {plural(len(undecided), 'cell')} could not be decided{first}."
    return Comparison(None if undecided else True, agreed, None, words)
