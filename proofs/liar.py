"""Certificates for the liar game, and its variant with comparison questions, which has none."""

from collections.abc import Iterator

from carole.exact.liar import pelc, volume_bound
from carole.proofs.certify import Evidence, compact
from carole.search.liar.refutation import TooLong
from carole.search.liar.solver import LiarSolver, Problem
from carole.search.liar.threshold import ThresholdSearch
from carole.support.clock import Clock, log


class LiarProver(LiarSolver):
    def conclude(self) -> None:
        """The bounds are always up to date."""

    def certificates(self) -> Iterator[Evidence]:
        try:
            adversary = compact(self.adversary()) if self.plans else b""
        except TooLong:
            log.warning("The search refuted a position whose refutation is too long to write.")
            return
        settled = self.lost + self.easier == self.won
        for value in list(self.plans)[-1:] if settled else self.plans:
            yield Evidence(*self.bounds(value), self.strategy(value), adversary)


class ThresholdProver:
    """One lie, and only the questions "Is it at most m?"."""

    def __init__(self, problem: Problem, memory: int, clock: Clock) -> None:
        self.problem, self.clock, self.search = problem, clock, ThresholdSearch(memory, clock)
        # Any subsets would do no worse; and Paul can ask each question of a bisection thrice.
        if (q := problem.questions) is None:
            self.lower, self.upper = pelc(n := problem.position[0]), 3 * (n - 1).bit_length()
        else:
            self.lower, self.upper = 2 ** (q // 3), max(1, volume_bound(q, 1))

    def run(self) -> None:
        if self.problem.questions is not None:
            self.lower = self.upper = self.search.largest(self.problem.questions)
        while self.lower < self.upper:
            if self.search.wins(self.problem.position[0], self.lower):
                self.upper = self.lower
            else:
                self.lower += 1

    def conclude(self) -> None:
        if self.problem.questions is not None:
            self.lower = max(self.lower, self.search.lower)
            self.upper = min(self.upper, self.search.upper)

    def bounds(self) -> tuple[int, int]:
        return self.lower, self.upper

    def certificates(self) -> Iterator[Evidence]:
        return iter(())
