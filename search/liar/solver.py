"""The fewest questions for a position, or the most numbers for so many questions.

A *value* is a candidate answer: a number of questions in the first case, and of numbers in the
second. Each value stands for one game, and the optimum is the hardest that Paul wins.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from carole.exact.liar import volume_bound
from carole.search.liar.evidence import Plan, Refutation, TooLong
from carole.search.liar.kernels import LOST, OPEN, WON
from carole.search.liar.oracle import ENDLESS, FIRST_EFFORT, WORD, Oracle, OutOfFuel, rehearse
from carole.search.liar.positions import Sums, quick_loss, sums_of
from carole.search.solver import Evidence, Solver, compact
from carole.support.clock import Clock, Stop, log

# The values of a Plan's `caution` to try. The lower merges more positions, so its plan is shorter.
CAUTIONS = (4, 12)
FUEL = 2**13  # what an attempt gets for each unit of effort
LEVEL_FUEL = 2**12  # what it gets besides, for each cell and each question beyond WORD
SIDE_EFFORT = 16  # Easier values get this many times less effort, so as not to delay the optimum.
CODE_SHARE = 0.5  # of the time after a stop, for finding a code. The check needs the rest.
SPARES = (2, 16, 128, 1024)  # questions to add to a lost game, when any win will do


@dataclass(frozen=True)
class Target:
    """The fewest questions for `position` or, given `questions`, the most numbers that they find.

    In the second case only the length of `position` counts: it is one more than the lies.
    """

    position: tuple[int, ...]
    questions: int | None = None

    def game(self, value: int) -> tuple[Sums, int]:
        """The sums and the number of questions that a value stands for."""
        if self.questions is None:
            return sums_of(self.position), value
        return (value,) * len(self.position), self.questions


class LiarSolver(Solver):
    """Paul wins at the value `won` and loses at `lost`. Once they are adjacent, `won` is best."""

    def __init__(self, problem: Target, theorems: bool, memory: int, clock: Clock) -> None:
        self.problem = problem
        self.clock = clock
        k = len(problem.position) - 1
        self.oracle = Oracle(k, theorems, memory, clock)
        repeats = 2 * k + 1  # Paul can always ask for each bit so often, and trust the majority.
        # The first `won` comes from that argument alone, so it has no plan and cannot be certified.
        if problem.questions is None:
            self.easier = 1  # what to add to a value to make its game easier
            self.lost = -1
            self.won = repeats * (sum(problem.position) - 1).bit_length()
        else:
            self.easier = -1
            self.lost = 2**problem.questions + 1
            self.won = 2 ** (problem.questions // repeats)
        self.won_by_code = self.won  # with fixed questions. It has no plan either.
        self.memory = memory
        self.plans: dict[int, Plan] = {}  # for each value that an attempt has won, easiest first
        self.side_effort = 0  # the effort with which easier values were last attempted

    @property
    def best_possible(self) -> int:
        """The hardest value that is not known to be lost."""
        return self.lost + self.easier

    def bounds(self, won: int | None = None) -> tuple[int, int]:
        """The bounds on the optimum, or those that a win at the value `won` gives."""
        if won is None:
            won = min(self.won, self.won_by_code, key=lambda value: value * self.easier)
        ends = self.best_possible, won
        return min(ends), max(ends)

    def run(self) -> None:
        """Attempt the best possible value, with ever more effort, until it is won."""
        self.rule_out()
        rehearse(self.clock)
        effort = FIRST_EFFORT
        while self.best_possible not in self.plans:
            if self.attempt(self.best_possible, effort) == OPEN:
                self.win_easier(max(FIRST_EFFORT, effort // SIDE_EFFORT))
                effort *= 2

    def conclude(self) -> None:
        """Paul may also fix all his questions beforehand, by a code that corrects the lies."""
        from carole.search.codes.packings import Packing, Shortest  # Only a stopped run needs it.

        distance = 2 * len(self.problem.position) - 1
        questions = self.problem.questions
        with self.clock.share(CODE_SHARE):
            if questions is None:
                shortest = Shortest(sum(self.problem.position), distance, self.memory, self.clock)
                with suppress(Stop):
                    shortest.descend(Packing.construct)
                self.won_by_code = shortest.code.length
            else:
                packing = Packing(questions, distance, 2, self.memory, self.clock)
                with suppress(Stop):
                    packing.construct()
                self.won_by_code = packing.best.size

    def rule_out(self) -> None:
        """Move `lost` as far as arithmetic alone goes: by a jump, and then a value at a time."""
        k = len(self.problem.position) - 1
        q = self.problem.questions
        if q is None:
            self.lost = (sum(self.problem.position) - 1).bit_length() - 1  # even with no lie
        else:
            most = volume_bound(q, k)
            if self.oracle.theorems:
                for i in range(1, k + 1):
                    translated = volume_bound(q - 3 * i, k - i) if q >= 3 * i else 0
                    most = min(most, max(2, translated))  # Translation needs three chips.
            self.lost = most + 1
        while quick_loss(*self.problem.game(self.best_possible), self.oracle.theorems):
            self.clock.tick()
            self.lost = self.best_possible

    def attempt(self, value: int, effort: int, hope_only: bool = False) -> int:
        """Try to settle a value with limited fuel. Record the verdict, and return it.

        `settle` explains `hope_only`.
        """
        sums, q = self.problem.game(value)
        self.oracle.meter.left = FUEL * effort + LEVEL_FUEL * len(sums) * max(0, q - WORD)
        try:
            verdict, plan = self.settle(sums, q, effort, hope_only)
        except OutOfFuel:
            return OPEN
        finally:
            self.oracle.meter.left = ENDLESS
        if verdict == WON:
            self.won = value
            self.plans[value] = plan
        elif verdict == LOST:
            self.lost = value
        return verdict

    def settle(self, sums: Sums, q: int, effort: int, hope_only: bool) -> tuple[int, Plan]:
        """The verdict on a game, and a plan that is of use if it is WON.

        A game of over WORD questions is slow to search, so hopeful plans are tried first, as far
        as the compiled search. With `hope_only` they go on to the end, and nothing is searched.
        """
        horizon = -1 if hope_only else WORD
        if q > horizon:
            for caution in CAUTIONS:
                plan = Plan(self.oracle, sums, q, horizon, caution)
                if plan.reach_horizon(effort):
                    return WON, plan
        verdict = OPEN if hope_only else self.oracle.decide(sums, q, effort)
        # This plan hopes for nothing. It holds only its start until `strategy` has it written.
        return verdict, Plan(self.oracle, sums, q, horizon=q, caution=0)

    def win_easier(self, effort: int) -> None:
        """While the best value is undecided, win easier ones, so as to have a bound to report."""
        if effort <= self.side_effort:
            return
        for hope_only in (True, False):  # Hope is quick where there is much weight to spare.
            while (gap := abs(self.won - self.lost)) > 2:
                value = self.lost + self.easier * (2 + gap // 4)  # a quarter of the way to `won`
                if self.attempt(value, effort, hope_only) != WON:
                    break
        self.side_effort = effort

    def certificates(self) -> Iterator[Evidence]:
        """Evidence for the optimum or, if that is not reached, for each win, the easiest first."""
        if not self.plans:
            return
        try:
            adversary = compact(self.adversary())
        except TooLong:
            log.warning("The search refuted a position whose refutation is too long to write.")
            return
        values = [self.won] if self.won == self.best_possible else self.plans
        for value in values:
            yield Evidence(*self.bounds(value), self.strategy(value), adversary)

    def strategy(self, value: int) -> list[Any]:
        """How Paul wins at a value that has a plan, as a certificate has it."""
        return self.plans[value].write()

    def adversary(self) -> dict[str, Any] | None:
        """Why Paul loses at `lost`, as a certificate has it. None if he needs no question."""
        if self.lost < 0:
            return None
        return Refutation(self.oracle).write(*self.problem.game(self.lost))


class VerdictSolver(LiarSolver):
    """Who wins with `allowed` questions: it narrows the fewest only until that is known."""

    def __init__(
        self, problem: Target, allowed: int, theorems: bool, memory: int, clock: Clock
    ) -> None:
        super().__init__(problem, theorems, memory, clock)
        self.allowed = allowed

    def run(self) -> None:
        """Decide the game, and win some game too, since every certificate holds a strategy."""
        self.rule_out()
        rehearse(self.clock)
        # The least effort mostly finds the optimum, whose proof serves for any number of questions.
        while self.attempt(self.best_possible, FIRST_EFFORT) == LOST:
            pass
        effort = FIRST_EFFORT
        while self.lost < self.allowed and not (self.plans and self.won <= self.allowed):
            self.attempt(min(self.allowed, self.won), effort)
            effort *= 2
        for hope_only, spare in product((True, False), SPARES):
            if not self.plans:
                self.attempt(min(self.best_possible + spare, self.won), FIRST_EFFORT, hope_only)
        if not self.plans:
            log.warning("A certificate needs a strategy with more questions, and none was found.")

    def certificates(self) -> Iterator[Evidence]:
        """As for the optimum. If that gives no proof of a win, the strategy alone is enough."""
        evidence = None
        for evidence in super().certificates():
            yield evidence
        if evidence is None and self.won in self.plans and self.won <= self.allowed:
            yield Evidence(0, self.won, self.strategy(self.won), compact(None))
