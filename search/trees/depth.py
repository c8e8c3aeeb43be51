"""Proving that no strategy finishes within a depth, which is a lower bound on the worst case."""

from math import floor

from carole.search.games.game import Game
from carole.search.trees.engine import Engine
from carole.search.trees.explorer import Explorer
from carole.search.trees.solver import Goal
from carole.support.clock import Clock
from carole.support.numbers import Exact


class Refuter(Engine):
    """It stops once the worst case is known to exceed the depth, however far its value lies."""

    def __init__(self, game: Game, depth: Exact, memory: int, clock: Clock) -> None:
        super().__init__(game, Goal("worst"), memory, clock)
        self.needed = floor(depth * game.unit) + 1  # the least lower bound that is enough

    def close_in(self, explorer: Explorer, team: object, farm: object) -> None:
        if self.lower < self.needed:
            probe = explorer.probe(explorer.everyone, self.depth, self.needed)
            self.conclude_probe(explorer, probe, explorer.finish(probe))

    def ladder(self) -> list[int]:
        return [max(self.counted, self.needed)] if self.lower >= self.needed else []
