"""Certificates for a game whose secrets are listed."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf

from carole.proofs.certify import Evidence
from carole.search.trees.solver import Solver
from carole.support.numbers import Exact


def exact(numerator: int, denominator: int) -> Exact:
    value = Fraction(numerator, denominator)
    return value.numerator if value.denominator == 1 else value


class TreeProver:
    def __init__(self, solver: Solver) -> None:
        self.solver, self.clock = solver, solver.clock
        self.general = solver.game.is_general(solver.goal.minimize != "mean")

    def run(self) -> None:
        self.solver.run()

    def conclude(self) -> None:
        clock, deadline = self.clock, self.clock.deadline
        if self.general:  # Its tree is slow to read, and the check must have time too.
            clock.deadline = (clock.now() + deadline) / 2
        try:
            self.solver.conclude()
        finally:
            clock.deadline = -inf if clock.deadline == -inf else deadline

    def in_questions(self, cost: int) -> Exact:
        """For the mean, a total is divided by the weight of all the secrets."""
        game, mean = self.solver.game, self.solver.goal.minimize == "mean"
        return exact(cost, game.unit * (game.mass if mean else 1))

    def bounds(self) -> tuple[Exact, Exact | None]:
        solver = self.solver
        unknown = solver.strategy is None and solver.goal.depth is not None
        return self.in_questions(solver.lower), None if unknown else self.in_questions(solver.upper)

    def ladder(self) -> list[int]:
        """The lower bounds to certify, in turn. Each took thrice the work of the one before."""
        solver = self.solver
        if solver.lower == solver.upper:
            # A proof may take many times as long as its search, so a limit may cut it short.
            if self.clock.deadline < inf and solver.counted < solver.lower:
                return [solver.counted, solver.lower]
            return [solver.lower]
        rungs: list[int] = []
        ceiling = inf
        for bound, work in reversed(solver.milestones):
            if work < ceiling:
                rungs, ceiling = [bound, *rungs], work / 3
        return [solver.counted, *rungs]

    def certificates(self) -> Iterator[Evidence]:
        solver = self.solver
        if solver.strategy is None:
            return
        for lower in self.ladder():
            low, high = self.in_questions(lower), self.in_questions(solver.upper)
            yield Evidence(low, high, solver.strategy, solver.adversary(lower))
