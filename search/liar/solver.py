"""The fewest questions for a position, or the most numbers for so many questions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from carole.exact.liar import volume_bound
from carole.search.liar.kernels import LOST, OPEN, WON
from carole.search.liar.oracle import ENDLESS, FIRST_EFFORT, WORD, Oracle, Tired, rehearse
from carole.search.liar.plan import Plan
from carole.search.liar.positions import Sums, counts_of, quick_loss, sums_of
from carole.search.liar.refutation import Refutation, TooLong
from carole.search.solver import Evidence, Solver, compact
from carole.support.clock import Clock, log

CAUTIONS = (4, 12)
FUEL = 2**13  # of an attempt, for each unit of effort
LEVEL_FUEL = 2**12  # and for each cell of each level that it hopes its way through


@dataclass(frozen=True)
class Problem:
    """With `questions`, the position is one number, and the most numbers are sought."""

    position: tuple[int, ...]
    questions: int | None = None

    def game(self, value: int) -> tuple[Sums, int]:
        """The position and the questions that a value stands for."""
        if self.questions is None:
            return sums_of(self.position), value
        return (value,) * len(self.position), self.questions


class LiarSolver(Solver):
    """Paul wins at the value `won` and loses at `lost`; the optimum is `won` once they are next."""

    def __init__(self, problem: Problem, theorems: bool, memory: int, clock: Clock) -> None:
        self.problem, self.clock = problem, clock
        self.oracle = Oracle(len(problem.position) - 1, theorems, memory, clock)
        self.easier = 1 if problem.questions is None else -1
        # Paul can always ask for each bit until it has had one reply more than there are lies.
        repeats = 2 * len(problem.position) - 1
        if problem.questions is None:
            self.lost, self.won = -1, repeats * (sum(problem.position) - 1).bit_length()
        else:
            self.lost, self.won = 2**problem.questions + 1, 2 ** (problem.questions // repeats)
        self.plans: dict[int, Plan] = {}  # for each value that a search has won, easiest first
        self.tired = 0  # the effort with which easier cases are no longer won

    def bounds(self, won: int | None = None) -> tuple[int, int]:
        ends = self.lost + self.easier, self.won if won is None else won
        return min(ends), max(ends)

    def run(self) -> None:
        self.rule_out()
        rehearse(self.clock)
        effort = FIRST_EFFORT
        while self.lost + self.easier != self.won or self.won not in self.plans:
            if self.attempt(self.lost + self.easier, effort) == OPEN:
                self.settle_for_less(max(FIRST_EFFORT, effort // 16))
                effort *= 2

    def settle_for_less(self, effort: int) -> None:
        """While the best case is open, win easier ones, to have a bound to show."""
        for daring in (True, False) if effort > self.tired else ():
            while (gap := abs(self.won - self.lost)) > 2:
                if self.attempt(self.lost + self.easier * (2 + gap // 4), effort, daring) != WON:
                    break
        self.tired = effort

    def rule_out(self) -> None:
        """Move `lost` as far as the theorems alone go."""
        problem, theorems = self.problem, self.oracle.theorems
        k, q = len(problem.position) - 1, problem.questions
        if q is None:
            self.lost = (sum(problem.position) - 1).bit_length() - 1
        else:
            games = range(1, k + 1) if theorems else ()
            translated = (volume_bound(q - 3 * i, k - i) if q >= 3 * i else 0 for i in games)
            self.lost = min([volume_bound(q, k), *(max(2, n) for n in translated)]) + 1
        while quick_loss(*problem.game(self.lost + self.easier), theorems):
            self.clock.tick()
            self.lost += self.easier

    def attempt(self, value: int, effort: int, daring: bool = False) -> int:
        """If `daring`, by hope alone, which is quick when there is much room to spare."""
        sums, q = self.problem.game(value)
        self.oracle.meter.left = FUEL * effort + LEVEL_FUEL * len(sums) * max(0, q - WORD)
        try:
            verdict, plan = self.settle(sums, q, effort, -1 if daring else WORD)
        except Tired:
            return OPEN
        finally:
            self.oracle.meter.left = ENDLESS
        if verdict == WON:
            self.won, self.plans[value] = value, plan
        elif verdict == LOST:
            self.lost = value
        return verdict

    def settle(self, sums: Sums, q: int, effort: int, horizon: int) -> tuple[int, Plan]:
        for caution in CAUTIONS if q > horizon else ():
            plan = Plan(self.oracle, sums, q, horizon, caution)
            if plan.reach_horizon(effort):
                return WON, plan
        verdict = self.oracle.decide(sums, q, effort) if horizon >= 0 else OPEN
        return verdict, Plan(self.oracle, sums, q, q, 0)

    def certificates(self) -> Iterator[Evidence]:
        try:
            adversary = compact(self.adversary()) if self.plans else b""
        except TooLong:
            log.warning("The search refuted a position whose refutation is too long to write.")
            return
        settled = self.lost + self.easier == self.won
        for value in list(self.plans)[-1:] if settled else self.plans:
            yield Evidence(*self.bounds(value), self.strategy(value), adversary)

    def strategy(self, value: int) -> list[Any]:
        """The steps that win at a value which has a plan, as a certificate has them."""
        steps = self.plans[value].finish()
        places = {id(step): i for i, step in enumerate(steps)}
        return [
            [
                str(step.questions),
                [str(chips) for chips in counts_of(step.sums)],
                [str(a - b) for a, b in zip(step.yes, (0, *step.sums), strict=False)],
                *(after and places[id(after)] for after in step.then),
            ]
            for step in steps
        ]

    def adversary(self) -> dict[str, Any] | None:
        """Why Paul loses at `lost`."""
        return (
            None if self.lost < 0 else Refutation(self.oracle).write(*self.problem.game(self.lost))
        )
