"""What a graded strategy and a fixed set of questions add to a `Result`."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Any, TypeVar

import numpy as np

from carole.core.result import Result
from carole.drawing import join_names
from carole.reading.strategies import Given
from carole.search.covers.fixed_set import FixedSet
from carole.search.games.game import Game
from carole.search.trees.given import Function, Listing
from carole.search.trees.solver import Goal
from carole.search.trees.strategy import Player, Strategy
from carole.subjects.trees.wording import (
    describe_problem,
    describe_rules,
    describe_strategy,
    figures,
)
from carole.support.clock import Clock, Stop
from carole.support.numbers import Exact, exact
from carole.support.wording import printable

MOST_ROWS = 1024  # of a table of replies that is printed
Kind = TypeVar("Kind", bound=Result)


def as_kind(kind: type[Kind], result: Result, **more: Any) -> Kind:
    return kind(**{field.name: getattr(result, field.name) for field in fields(result)} | more)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Graded(Result):
    """`histogram` counts the secrets by the questions that they take. It is None after a stop."""

    histogram: dict[int, int] | None = None

    def as_dict(self) -> dict[str, Any]:
        record = super().as_dict()
        if "strategy" in self.problem:
            for key in ("worst", "mean", "total"):
                record[key] = None if (figure := getattr(self, key)) is None else str(figure)
            counts = self.histogram
            record["histogram"] = counts and {str(d): str(count) for d, count in counts.items()}
        return record


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Fixed(Graded):
    """The result for questions that are all chosen beforehand."""

    decoded: list[Any] | None = None
    _set: FixedSet

    @cached_property
    def replies(self) -> list[tuple[Any, list[Any]]]:
        """Each secret, with its replies in order for as long as it is in doubt."""
        secrets, stars = self._set.game.secrets, self._set.stars(Clock()).tolist()
        rows = self._set.replies(np.arange(len(secrets)))
        return [(s, row[:star]) for s, row, star in zip(secrets, rows, stars, strict=True)]

    def decode(self, replies: Iterable[Any]) -> list[Any]:
        """The secrets that give these replies to the questions, or to the first of them."""
        return self._set.decode(list(replies))

    @property
    def _tabulates(self) -> bool:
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
        if (names := self.decoded) is not None and len(names) == 1:
            lines += ["", f"The secret is {join_names(names)}."]
        elif names is not None:
            listed = join_names(names[:16]) + ", ..." * (len(names) > 16)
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
    names = [asked.game.questions[question] for question in asked.questions]
    return as_kind(Fixed, result, questions=names, _set=asked, _graph=asked.graph)


# Playing a strategy against every secret, to see exactly what it costs.


def grade(
    game: Game, goal: Goal, strategy: str | Given, players: Mapping[str, Player], clock: Clock
) -> Graded:
    """If the clock stops the play, only the bounds that hold for any such strategy are known."""
    name = strategy if isinstance(strategy, str) else strategy.name
    # A built-in rule removes a candidate with every question.
    slowest = exact((len(game.secrets) - game.free) * game.dearest, game.unit)
    most = slowest if isinstance(strategy, str) else None

    def result(lower: Exact, upper: Exact | None) -> Graded:
        return Graded(
            problem=describe_problem(game, goal) | {"strategy": name},
            rules=describe_rules(game, goal),
            status="computed" if lower == upper else "bounds",
            lower=lower,
            upper=upper,
            seconds=dict(clock.seconds),
            inseparable=game.inseparable(),
            _headline=describe_strategy(name, goal, lower, upper, bool(game.costs)),
        )

    # Ctrl-C must be able to break into a user's function.
    watch = nullcontext() if isinstance(strategy, Function) else clock.running()
    try:
        with watch, clock.phase("search", lambda: f"playing the strategy {name}"):
            if isinstance(strategy, Listing):
                asked = FixedSet(game, strategy.find(game))
                counts = np.bincount(stars := asked.stars(clock, strategy.title)).tolist()
                histogram = {depth: count for depth, count in enumerate(counts) if count}
            else:
                player = players[strategy] if isinstance(strategy, str) else strategy
                played = player(game, clock)
                histogram = played.histogram
    except (Stop, KeyboardInterrupt) as stop:
        clock.interrupted |= isinstance(stop, KeyboardInterrupt)
        return result(int(not (isinstance(strategy, Listing) or game.costs)), most)
    worst, total = max(histogram), sum(depth * count for depth, count in histogram.items())
    if isinstance(strategy, Listing):
        spent = [0, *accumulate(map(game.cost, asked.questions))]
        if game.is_general(worst=False):
            weights = game.weights.counts if game.weights else [1] * len(stars)
            worst, total = spent[worst], sum(map(mul, weights, (spent[star] for star in stars)))
        value = exact(spent[-1], game.unit)
        graded: Graded = with_set(result(value, value), asked)
    else:
        if isinstance(played, Strategy) and game.is_general(worst=False):
            worst, total = played.worst, played.total
        value = figures(game, worst, total)[goal.minimize]
        graded = replace(result(value, value), _graph=played.graph)
        if isinstance(played, Strategy) and game.overlaps:
            graded = replace(graded, inseparable=played.mixed_leaves())
    listed = ", ".join(f"{count} after {depth}" for depth, count in histogram.items())
    details = [f"Secrets found{', at the latest' * bool(game.overlaps)}: {listed}."]
    return replace(graded, **figures(game, worst, total), histogram=histogram, _details=details)
