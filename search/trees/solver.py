"""What is asked about a game whose secrets are listed, and what its solvers have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from math import floor, inf
from typing import Any

import numpy as np

from carole.search.games.game import Game, Kinds
from carole.search.solver import Evidence, Solver
from carole.support.clock import Clock
from carole.support.numbers import Exact, exact

RUNG_RATIO = 3  # each lower bound that is certified took so many times the work of the one before


@dataclass(frozen=True)
class Goal:
    """What is to be made least."""

    minimize: str  # worst, mean or fixed
    depth: Exact | None = None  # a limit on the worst case


class GameSolver(Solver):
    """A solver for a game whose secrets are listed.

    `lower` and `upper` bound the worst case, the total, or the cost of a fixed set. They are whole
    numbers, in the units of the game's costs and weights.
    """

    def __init__(self, game: Game, goal: Goal, memory: int, clock: Clock) -> None:
        self.game = game
        self.goal = goal
        self.memory = memory
        self.clock = clock
        self.kinds = Kinds.of(game)
        # Is play over before any question is asked?
        self.over = bool(game.free) and game.is_known(self.kinds, np.arange(len(game.secrets)))
        # The limit on depth, in the units of the costs.
        self.cap = None if goal.depth is None else floor(goal.depth * game.unit)
        self.strategy: list[int] | None = [] if self.over else None  # it reaches `upper`
        self.worst = self.total = 0  # of that strategy, if it is adaptive
        # Until the search knows better: one question is needed, each removes a candidate, and none
        # is asked twice.
        scale = game.mass if goal.minimize == "mean" else 1
        cheapest = min(game.costs.counts, default=0) if game.costs else 1
        self.lower = 0 if self.over else scale * cheapest
        most = min(len(self.kinds.rows) - game.free, len(game.questions))
        self.upper = 0 if self.over else scale * game.dearest * most
        self.counted = self.lower  # the lower bound that needs no adversary
        self.milestones: list[tuple[int, int]] = []  # better ones, and the fuel used until then

    def problem(self) -> dict[str, Any]:
        """What this solver works on, for a checkpoint or a worker. It is in no certificate."""
        problem = self.game.problem() | {"minimize": self.goal.minimize, "stop": self.game.stop}
        if self.game.stop == "know":
            problem.pop("win", None)
        if not self.game.symmetry:
            problem["symmetry"] = False
        return problem if self.goal.depth is None else problem | {"depth": str(self.goal.depth)}

    def in_questions(self, cost: int) -> Exact:
        """A cost as it is shown. For the mean, it is divided by the weight of all the secrets."""
        mass = self.game.mass if self.goal.minimize == "mean" else 1
        return exact(cost, self.game.unit * mass)

    def bounds(self) -> tuple[Exact, Exact | None]:
        unknown = self.strategy is None and self.goal.depth is not None
        return self.in_questions(self.lower), None if unknown else self.in_questions(self.upper)

    def conclude(self) -> None:
        clock = self.clock
        deadline = clock.deadline
        if self.game.is_general(worst=self.goal.minimize != "mean"):
            # Such a game's tree is slow to read, and the check must have time too.
            clock.deadline = (clock.now() + deadline) / 2
        try:
            self.improve()
        finally:
            if clock.deadline != -inf:  # Or else Ctrl-C was pressed meanwhile.
                clock.deadline = deadline

    def ladder(self) -> list[int]:
        """The lower bounds to certify, weakest first, so that a time limit leaves some proved."""
        if self.lower == self.upper:
            # A proof may take many times as long as its search, so a limit may cut it short.
            if self.clock.deadline < inf and self.counted < self.lower:
                return [self.counted, self.lower]
            return [self.lower]
        rungs: list[int] = []
        ceiling = inf
        for bound, work in reversed(self.milestones):
            if work < ceiling:
                rungs.insert(0, bound)
                ceiling = work / RUNG_RATIO
        return [self.counted, *rungs]

    def certificates(self) -> Iterator[Evidence]:
        if self.strategy is None:
            return
        upper = self.in_questions(self.upper)
        for lower in self.ladder():
            yield Evidence(self.in_questions(lower), upper, self.strategy, self.adversary(lower))

    @abstractmethod
    def improve(self) -> None:
        """Make what has been learnt so far into a better strategy, if possible."""

    @abstractmethod
    def adversary(self, bound: int) -> bytes:
        """The JSON that proves a lower bound of at most `lower`."""
