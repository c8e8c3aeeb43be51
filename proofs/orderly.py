"""Certificates for fixed guesses at n bits."""

from collections.abc import Iterator
from math import inf

from carole.proofs.certify import Evidence, compact
from carole.search.covers.orderly import OrderlySolver


class OrderlyProver:
    def __init__(self, solver: OrderlySolver) -> None:
        self.solver, self.clock = solver, solver.clock

    def run(self) -> None:
        self.solver.run()

    def conclude(self) -> None:
        """The search keeps each bound as it is reached."""

    def bounds(self) -> tuple[int, int]:
        return self.solver.lower, len(self.solver.guesses)

    def certificates(self) -> Iterator[Evidence]:
        """The best bound whose steps were kept. Under a limit, the weaker ones come first."""
        solver, upper = self.solver, self.bounds()[1]
        bounds = [1, *solver.refutations]
        for bound in bounds if self.clock.deadline < inf else bounds[-1:]:
            yield Evidence(bound, upper, solver.guesses, compact(solver.adversary(bound)))
