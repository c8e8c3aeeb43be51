"""Grading a strategy, and what that or a fixed set of questions adds to a `Result`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Any, TypeVar

import numpy as np

from carole.core.result import Result
from carole.core.run import Outcome
from carole.drawing import join_names
from carole.proofs.certify import InternalError
from carole.proofs.checker.graded import GIVEN
from carole.reading.strategies import Given
from carole.search.covers.fixed_set import FixedSet
from carole.search.games.game import Game
from carole.search.solver import Evidence, Solver, compact
from carole.search.trees import hasty
from carole.search.trees.davis import BY_FLOATS
from carole.search.trees.given import Function, Listing
from carole.search.trees.solver import Goal
from carole.search.trees.strategy import Played, Player, Strategy
from carole.subjects.trees import keys, wording
from carole.support.clock import Clock
from carole.support.numbers import Exact, exact
from carole.support.wording import printable

MOST_ROWS = 1024  # of a table of replies that is printed
MOST_DECODED = 16  # secrets that are named when several give the same replies

Answer = TypeVar("Answer", bound=Result)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Graded(Result):
    """`histogram` counts the secrets by the questions that they take. It is None after a stop.

    `follows_rule` is the status of the claim that the tree is the one that a rule or a function
    makes. It is None where the tree or the set itself was given.
    """

    histogram: dict[int, int] | None = None
    follows_rule: str | None = None

    def as_dict(self) -> dict[str, Any]:
        record = super().as_dict()
        if "strategy" in self.problem:
            for key in ("worst", "mean", "total"):
                figure = getattr(self, key)
                record[key] = None if figure is None else str(figure)
            counts = self.histogram
            record["histogram"] = counts and {str(d): str(count) for d, count in counts.items()}
            record["follows_rule"] = self.follows_rule
        return record


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Fixed(Graded):
    """The result for questions that are all chosen beforehand."""

    decoded: list[Any] | None = None
    _set: FixedSet

    @cached_property
    def replies(self) -> list[tuple[Any, list[Any]]]:
        """Each secret, with its replies in order for as long as it is in doubt."""
        secrets = self._set.game.secrets
        stars = self._set.stars(Clock()).tolist()
        rows = self._set.replies(np.arange(len(secrets)))
        return [(s, row[:star]) for s, row, star in zip(secrets, rows, stars, strict=True)]

    def decode(self, replies: Iterable[Any]) -> list[Any]:
        """The secrets that give these replies to the questions, or to the first of them."""
        return self._set.decode(list(replies))

    @property
    def _tabulates(self) -> bool:
        """Whether the table of replies is shown."""
        small = len(self._set.game.secrets) <= MOST_ROWS
        return small and self.histogram is not None and self.decoded is None

    def as_dict(self) -> dict[str, Any]:
        record = super().as_dict()
        if self._tabulates:
            record["replies"] = [[str(secret), [*map(str, row)]] for secret, row in self.replies]
        if self.decoded is not None:
            record["decoded"] = [str(secret) for secret in self.decoded]
        return record

    def __str__(self) -> str:
        lines = [super().__str__()]
        if self._tabulates and self.questions:
            lines += ["", "Replies, with a star where the secret is known:", *self._table()]
        names = self.decoded
        if names is not None and len(names) == 1:
            lines += ["", f"The secret is {join_names(names)}."]
        elif names is not None:
            listed = join_names(names[:MOST_DECODED])
            if len(names) > MOST_DECODED:
                listed += ", ..."
            lines += ["", f"{len(names):,} secrets give these replies: {listed}"]
        return "\n".join(lines)

    def _table(self) -> list[str]:
        rows = [["", *map(str, self.questions or [])]]
        for secret, replies in self.replies:
            rows.append([str(secret), *map(str, replies)])
            rows[-1][-1] += "*"
        rows = [[printable(cell) for cell in row] for row in rows]
        widths = [max(len(row[i]) for row in rows if i < len(row)) for i in range(len(rows[0]))]
        return ["  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows]


def with_set(result: Result, asked: FixedSet) -> Fixed:
    """The result with a fixed set of questions as its strategy."""
    names = [asked.game.questions[question] for question in asked.questions]
    return result._as(Fixed, questions=names, _set=asked, _graph=asked.graph)


class Grader(Solver):
    """It plays a strategy against every secret, to see exactly what that costs."""

    def __init__(
        self,
        game: Game,
        goal: Goal,
        strategy: str | Given,
        players: Mapping[str, Player],
        clock: Clock,
    ) -> None:
        self.game = game
        self.goal = goal
        self.strategy = strategy
        self.players = players
        self.clock = clock
        self.name = strategy if isinstance(strategy, str) else strategy.name
        self.calls_user = isinstance(strategy, Function)
        self.value: Exact | None = None
        self.asked: Played | FixedSet | None = None  # what was played, once play has ended
        # Once play has ended, this adds what was found to a result.
        self.completed: Callable[[Graded], Graded] = lambda result: result

    def progress(self) -> str:
        return f"playing the strategy {self.name}"

    def run(self) -> None:
        if isinstance(self.strategy, Listing):
            self.play_set(self.strategy)
        elif isinstance(self.strategy, str):
            self.play_tree(self.players[self.strategy])
        else:
            self.play_tree(self.strategy)

    def play_set(self, listing: Listing) -> None:
        """Ask a fixed set of questions in order, until each secret is known."""
        game = self.game
        asked = FixedSet(game, listing.find(game))
        stars = asked.stars(self.clock, listing.title)  # [secret]: the questions until it is known
        counts = np.bincount(stars).tolist()
        histogram = {depth: count for depth, count in enumerate(counts) if count}
        spent = [0, *accumulate(map(game.cost, asked.questions))]
        worst, total = worst_and_total(histogram)
        if game.is_general(worst=False):
            weights = game.weights.counts if game.weights else [1] * len(stars)
            worst = spent[worst]
            total = sum(map(mul, weights, (spent[star] for star in stars)))
        self.value = exact(spent[-1], game.unit)
        found = self.findings(histogram, worst, total)
        self.completed = lambda result: replace(with_set(result, asked), **found)
        self.asked = asked

    def play_tree(self, player: Player) -> None:
        """Follow an adaptive strategy to each of its leaves."""
        game = self.game
        played = player(game, self.clock)
        worst, total = worst_and_total(played.histogram)
        if isinstance(played, Strategy) and game.is_general(worst=False):
            worst, total = played.worst, played.total
        found = self.findings(played.histogram, worst, total)
        if isinstance(played, Strategy) and game.overlaps:
            found["inseparable"] = played.mixed_leaves()
        self.value = found[self.goal.minimize]
        found["_graph"] = played.graph
        if isinstance(played, Strategy):
            found |= keys.shown_with(game, lambda: played)
        self.completed = lambda result: replace(result, **found)
        self.asked = played

    def certificates(self) -> Iterator[Evidence]:
        if self.asked is not None and self.value is not None:
            yield Evidence(self.value, self.value, [*map(int, self.asked.questions)], compact(None))

    def findings(self, histogram: dict[int, int], worst: int, total: int) -> dict[str, Any]:
        """The attributes of a result that say how a strategy fared."""
        listed = ", ".join(f"{count} after {depth}" for depth, count in histogram.items())
        heading = "Secrets found, at the latest" if self.game.overlaps else "Secrets found"
        details = [f"{heading}: {listed}."]
        return wording.figures(self.game, worst, total) | {
            "histogram": histogram,
            "_details": details,
        }

    def bounds(self) -> tuple[Exact, Exact | None]:
        """Until the play has ended, the bounds that hold for any such strategy."""
        if self.value is not None:
            return self.value, self.value
        game = self.game
        least = self.least
        if not isinstance(self.strategy, str):
            return least, None
        # A built-in rule removes a candidate with every question, and so asks none twice.
        asked = min(len(game.secrets) - game.free, len(game.questions))
        most = exact(asked * game.dearest, game.unit)
        return min(least, most), most

    @cached_property
    def least(self) -> Exact:
        """What any strategy must cost, by counting."""
        game = self.game
        is_mean = self.goal.minimize == "mean"
        counted = hasty.by_counting(game, None, worst=not is_mean)
        trivial = 0 if isinstance(self.strategy, Listing) or game.costs else 1
        return max(trivial, exact(counted, game.mass if is_mean else 1))

    def evidence(self, outcome: Outcome, obstacle: str | None) -> dict[str, Any]:
        """The attributes of a result that say what was checked."""
        claim = outcome.checked
        has_rule = isinstance(self.strategy, str | Function)
        follows_rule = "computed" if has_rule and not outcome.stopped else None
        why = None
        if claim is None:
            if obstacle and not outcome.stopped:
                why = f"exact; {obstacle}"
        elif not has_rule:
            why = "the checker replayed the strategy"
        elif claim.problem["strategy"] != GIVEN:
            follows_rule = "proved"
            why = "the checker replayed the tree, and confirmed that it follows the rule"
        else:
            rule = "a rule that rests on floats" if self.strategy == BY_FLOATS else "the rule"
            why = f"the checker replayed the tree; that it follows {rule} is computed"
        return {
            "certificate": None,
            "strategy_certificate": outcome.certificate,
            "follows_rule": follows_rule,
            "_why": why,
        }

    def result(self, outcome: Outcome, obstacle: str | None) -> Graded:
        """What the strategy costs, as far as that is known. `obstacle` is why it has no proof."""
        game = self.game
        goal = self.goal
        takes = wording.describe_range(goal, outcome.lower, outcome.upper, bool(game.costs))
        result = self.completed(
            Graded(
                **outcome.attributes() | self.evidence(outcome, obstacle),
                problem=wording.describe_problem(game, goal) | {"strategy": self.name},
                rules=wording.describe_rules(game, goal),
                inseparable=game.inseparable(),
                _headline=f"The strategy {self.name} takes {takes}.",
            )
        )
        return with_checked_figures(result, outcome)


def with_checked_figures(result: Answer, outcome: Outcome) -> Answer:
    """The result with the figures that the checker accepted, which must be its own."""
    figures = outcome.checked.figures if outcome.checked else {}
    for key, figure in figures.items():
        if str(getattr(result, key)) != figure:
            raise InternalError(f"the checker's {key} is {figure}, and the search has another.")
    return replace(result, _figures=figures)


def worst_and_total(histogram: dict[int, int]) -> tuple[int, int]:
    """From the number of secrets that take each number of questions."""
    return max(histogram), sum(depth * count for depth, count in histogram.items())
