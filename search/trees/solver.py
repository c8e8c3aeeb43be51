"""What is asked of a solver, and what it has to show at any moment."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import floor
from typing import Any

import numpy as np

from carole.search.games.game import Game, Kinds
from carole.support.clock import Clock
from carole.support.numbers import Exact

SLICE = 2**23  # fuel between two looks at the clock: a few hundredths of a second


@dataclass(frozen=True)
class Goal:
    minimize: str  # worst, mean or fixed
    depth: Exact | None = None  # a limit on the worst case


class Solver(ABC):
    """`lower` and `upper` bound the worst case, the total, or the cost of a fixed set.

    They are whole numbers, in the units of the game's costs and weights.
    """

    def __init__(self, game: Game, goal: Goal, memory: int, clock: Clock) -> None:
        self.game, self.goal, self.memory, self.clock = game, goal, memory, clock
        self.kinds = Kinds.of(game)
        self.over = bool(game.free) and game.is_known(self.kinds, np.arange(len(game.secrets)))
        self.cap = None if goal.depth is None else floor(goal.depth * game.unit)
        self.strategy: list[int] | None = [] if self.over else None  # it reaches `upper`
        self.worst = self.total = 0  # of that strategy, if it is adaptive
        # Until the search knows better: one question is needed, and each removes a candidate.
        scale = game.mass if goal.minimize == "mean" else 1
        cheapest = min(game.costs.counts, default=0) if game.costs else 1
        self.lower = 0 if self.over else scale * cheapest
        self.upper = 0 if self.over else scale * game.dearest * (len(self.kinds.rows) - game.free)
        self.counted = self.lower  # the lower bound that needs no adversary
        self.milestones: list[tuple[int, int]] = []  # better ones, and the fuel used until then

    def problem(self) -> dict[str, Any]:
        """What this solver works on, for a checkpoint or a worker. It is in no certificate."""
        problem = self.game.problem() | {"minimize": self.goal.minimize, "stop": self.game.stop}
        if self.game.stop == "know":
            problem.pop("win", None)
        return problem if self.goal.depth is None else problem | {"depth": str(self.goal.depth)}

    @abstractmethod
    def run(self) -> None:
        """Search until the bounds meet, or the clock raises Stop."""

    @abstractmethod
    def conclude(self) -> None:
        """After a Stop, make what was learnt into a better strategy if possible."""

    @abstractmethod
    def adversary(self, bound: int) -> bytes:
        """The JSON that proves a lower bound of at most `lower`."""
