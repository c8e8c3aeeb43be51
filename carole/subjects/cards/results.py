"""The results of the card game, and how they read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from carole.core.result import Result, for_json
from carole.drawing import card_plots
from carole.exact.cards.deck import Deck, Turns
from carole.exact.cards.rules import Advice, Variances
from carole.exact.cards.simulation import Estimate, Simulation
from carole.exact.cards.strategies import LEAST_ERROR
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.numbers import Exact
from carole.support.wording import plural

AIMS = {"correct": "Correct turns", "error": "Mean error"}


class Gap(NamedTuple):
    """How far a strategy is from each optimum. None where either figure is not known."""

    correct: Fraction | None
    error: Fraction | None


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CardsResult(Result):
    """One strategy. docs/subjects/cards.md describes each attribute."""

    correct: Fraction | None = None
    error: Fraction | None = None
    turns: Turns | None = None
    variance: Variances | None = None
    simulation: Simulation | None = None
    gap: Gap | None = None
    advice: Advice | None = None

    def plot(self, path: PathLike) -> None:
        """Save the curves by turn and, if games were simulated, box plots of their scores."""
        series = {
            result.problem["strategy"]: card_plots.Series(result.turns, result.simulation)
            for result in self._plotted()
            if result.turns or result.simulation
        }
        if not series:
            raise InputError(f"{path}: this result has no whole game to plot.")
        card_plots.save(series, "{ranks} x {suits} cards".format(**self.problem), path)

    def as_dict(self) -> dict[str, Any]:
        record = super().as_dict() | self._json("correct", "error")
        for key in ("turns", "variance", "gap", "advice"):
            parts = getattr(self, key)
            record[key] = parts and for_json(parts._asdict())
        return record | {"simulation": self.simulation and simulation_record(self.simulation)}

    def _plotted(self) -> Sequence["CardsResult"]:
        return [self]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CardsComparison(CardsResult):
    """Several strategies, by name. `correct` and `error` are the two optima."""

    results: dict[str, CardsResult] = field(default_factory=dict)

    def as_dict(self) -> list[dict[str, Any]]:  # type: ignore[override]
        """A comparison is a table of results, so its JSON is a list."""
        return [result.as_dict() for result in self.results.values()]

    def _plotted(self) -> Sequence[CardsResult]:
        return [*self.results.values()]


def common(deck: Deck, name: str | None, seconds: float = 0.0, **more: object) -> dict[str, Any]:
    """The attributes that every result of this game has, as keywords for making one."""
    problem = {"game": "cards", "ranks": str(deck.ranks), "suits": str(deck.suits)}
    rules = (
        f"Ranks 1..{deck.ranks} in {plural(deck.suits, 'suit')} are dealt one by one, and the "
        "player knows which cards are left. She guesses a rank; if it is wrong she hears higher or "
        "lower, and guesses again. The error is the last guess's distance from the card, and the "
        "turn is correct if that is 0."
    )
    return {
        "problem": problem | ({"strategy": name} if name else {}) | more,
        "rules": rules,
        "seconds": {"search": seconds, "proof": 0.0, "check": 0.0},
    }


def exactly(name: str, correct: Fraction, error: Fraction) -> dict[str, Any]:
    """The attributes of a strategy's exact figures. Its value is the one that it aims at."""
    value = error if name == LEAST_ERROR else correct
    return {
        "status": "computed",
        "lower": value,
        "upper": value,
        "correct": correct,
        "error": error,
    }


def simulation_record(simulation: Simulation) -> dict[str, Any]:
    def record(estimate: Estimate) -> dict[str, Any]:
        games = {str(score): str(count) for score, count in estimate.distribution.items()}
        return vars(estimate) | {"distribution": games}

    counts = {"games": str(simulation.games), "seed": str(simulation.seed)}
    return counts | {aim: record(getattr(simulation, aim)) for aim in AIMS}


def decimals(number: Exact | float | None) -> str:
    """A figure as it is printed, or ? if it is not known."""
    return "?" if number is None else f"{float(number):.6f}"


def columns(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column is set left, and the others right."""
    first, *others = (max(map(len, column)) for column in zip(headings, *rows, strict=True))
    return [
        "  ".join([name.ljust(first), *map(str.rjust, cells, others)])
        for name, *cells in (headings, *rows)
    ]


def fraction_lines(result: CardsResult) -> list[str]:
    """One strategy's figures as exact fractions."""
    if result.correct is None:
        return []
    lines = [f"{words}: {getattr(result, aim)}" for aim, words in AIMS.items()]
    for words, variance in zip(AIMS.values(), result.variance or (), strict=False):
        lines.append(f"Variance of {words.lower()}: {variance}")
    return ["", *lines]


def comparison_lines(results: dict[str, CardsResult]) -> list[str]:
    """A table with a row of exact figures for each strategy."""
    headings = ["Strategy", "Correct turns", "Gap", "Mean error", "Gap", "Correct/error"]
    spreads = any(result.variance for result in results.values())
    if spreads:
        headings += ["Var correct", "Var error"]
    rows = []
    for name, result in results.items():
        gap = result.gap or Gap(None, None)
        cells = [result.correct, gap.correct, result.error, gap.error]
        ratio = "-"
        if result.correct and result.error:
            ratio = f"{float(result.correct / result.error):.3f}"
        variances = (result.variance or (None, None)) if spreads else ()
        rows.append([name, *map(decimals, cells), ratio, *map(decimals, variances)])
    return ["", *columns(headings, rows)]


def simulation_lines(results: dict[str, CardsResult]) -> list[str]:
    """A table with a row for each strategy whose games were simulated."""

    def cells(estimate: Estimate) -> list[str]:
        return [*map(decimals, (estimate.mean, estimate.standard_error, estimate.deviation))]

    found = {name: result.simulation for name, result in results.items() if result.simulation}
    if not found:
        return []
    rows = [[name, f"{s.games:,}", *cells(s.correct), *cells(s.error)] for name, s in found.items()]
    seed = next(iter(found.values())).seed
    return [
        "",
        f"Simulated with seed {seed}. SE is the mean's standard error, SD a game's deviation.",
        *columns(
            ["Strategy", "Games", "Correct turns", "SE", "SD", "Mean error", "SE", "SD"], rows
        ),
    ]


def turn_lines(results: dict[str, CardsResult]) -> list[str]:
    """Two tables with a row for each turn and a column for each strategy."""
    found = {name: result.turns for name, result in results.items() if result.turns}
    if not found:
        return []
    titles = "The chance that each turn is correct:", "The expected error of each turn:"
    lines = []
    for title, *curves in zip(titles, *found.values(), strict=True):
        by_turn = enumerate(zip(*curves, strict=True), 1)
        rows = [[str(turn), *map(decimals, values)] for turn, values in by_turn]
        lines += ["", title, *columns(["Turn", *found], rows)]
    return lines
