"""The best value of a variant: a number of questions for a position, or of numbers for questions.

Each value stands for one game, and the optimum is the hardest that Paul wins.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from carole.search.channels.evidence import Refutation, Strategy, TooLong
from carole.search.channels.halves import PolygonOracle, TableOracle
from carole.search.channels.oracle import Oracle
from carole.search.channels.rules import Rules
from carole.search.channels.waste import WasteOracle
from carole.search.liar.positions import Sums, sums_of
from carole.search.solver import Evidence, Solver, compact
from carole.support.clock import Clock, log

# The searches recurse through Python functions alone, which takes no room on the machine's stack.
RECURSION_LIMIT = 10**5
CLIMB_SHARE = 16  # A table is tried at values that grow by at most one part in this many.


@dataclass(frozen=True)
class Variant:
    """The best number of questions for `position` or, given `questions`, the best count of numbers.

    In the second case only the length of `position` counts: it is one more than the lies.
    """

    rules: Rules
    position: tuple[int, ...]
    questions: int | None = None

    @property
    def lies(self) -> int:
        """How many replies may be false."""
        return len(self.position) - 1

    @property
    def greatest(self) -> bool:
        """Whether the best value is the greatest that Paul wins, rather than the least."""
        return self.rules.finding == (self.questions is not None)

    def game(self, value: int) -> tuple[Sums, int]:
        """The sums and the number of questions that a value stands for."""
        if self.questions is None:
            return sums_of(self.position), value
        return (value,) * len(self.position), self.questions

    def first_values(self) -> tuple[int, int]:
        """A value that Paul wins and one that he loses, by crude arguments.

        The symmetric channel keeps the most chips alive, so its volume bound serves for both.
        """
        t = self.rules.replies
        repeats = 2 * self.lies + 1  # He can ask for each digit so often, and trust the majority.
        if self.questions is not None:
            leaves = t**self.questions
            if self.rules.finding:
                return t ** (self.questions // repeats), leaves + 1
            return leaves, (leaves - 1) // self.rules.weight(*self.game(1))
        digits = 0
        while t**digits < sum(self.position):
            digits += 1
        if self.rules.finding:
            return repeats * digits, digits - 1
        lost = max(digits, 1)
        while self.rules.excess(*self.game(lost)) >= 0:
            lost += 1
        return max(digits - 1, 0), lost


def oracle_for(variant: Variant, memory: int, clock: Clock) -> Oracle:
    """The search that suits the channel, the goal and the lies."""
    rules = variant.rules
    if rules.symmetric:
        return WasteOracle(rules, memory, clock)
    if rules.finding and variant.lies == 1:
        return PolygonOracle(rules, memory, clock)
    return TableOracle(rules, memory, clock)


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Allow the few frames that a search needs for each question."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


class VariantSolver(Solver):
    """Paul wins at the value `won` and loses at `lost`. Once they are adjacent, `won` is best."""

    def __init__(self, variant: Variant, memory: int, clock: Clock) -> None:
        self.variant = variant
        self.oracle = oracle_for(variant, memory, clock)
        self.easier = -1 if variant.greatest else 1  # what to add to a value to ease its game
        self.won, self.lost = variant.first_values()
        self.has_strategy = False  # whether the oracle itself has won at `won`
        self.quickly_lost: int | None = None  # the easiest value that is lost with no search

    def bounds(self, lost: int | None = None) -> tuple[int, int]:
        """The bounds on the optimum, or those that a loss at the value `lost` gives."""
        ends = self.won, (self.lost if lost is None else lost) + self.easier
        return min(ends), max(ends)

    def run(self) -> None:
        """Narrow the values until the best is won."""
        with deep_recursion():
            if isinstance(self.oracle, TableOracle):
                self.climb()
            else:
                self.rule_out()
                self.descend()

    def attempt(self, value: int, width: int) -> bool | None:
        """Try to settle a value. Record the verdict, and return it."""
        verdict = self.oracle.verdict(*self.variant.game(value), width)
        if verdict:
            self.won = value
            self.has_strategy = True
        elif verdict is not None:
            self.lost = value
        return verdict

    def rule_out(self) -> None:
        """Move `lost` as far as the losses that take no search go."""
        other = self.won
        while abs(other - self.lost) > 1:
            self.oracle.clock.tick()
            # The polygons for many questions are dear, so the questions rise one at a time.
            by_steps = self.variant.questions is None and not self.variant.rules.symmetric
            value = self.lost + self.easier if by_steps else (other + self.lost) // 2
            if self.oracle.quick_loss(*self.variant.game(value)):
                self.lost = value
            else:
                other = value
        self.quickly_lost = self.lost

    def descend(self) -> None:
        """Attempt the best possible value, ever more widely, until it is won."""
        width = 1
        while not (self.has_strategy and self.won == self.lost + self.easier):
            if self.attempt(self.lost + self.easier, width) is None:
                self.win_easier(max(width // 2, 1))
                width *= 2

    def win_easier(self, width: int) -> None:
        """Win the hardest that a narrow search can, of the values 2, 4, 8, ... from `lost`."""
        distance = 2
        while distance < abs(self.won - self.lost):
            self.attempt(self.lost + self.easier * distance, width)
            distance *= 2

    def climb(self) -> None:
        """Work upwards from the small values, since a table's cost grows fast with the value."""
        if self.variant.rules.finding:
            self.quickly_lost = self.lost  # There are more chips than leaves.
        elif self.variant.questions is not None:
            self.quickly_lost = 0  # There is no chip.
        while abs(self.won - self.lost) > 1:
            low, high = sorted((self.won, self.lost))
            self.attempt(min(low + 1 + low // CLIMB_SHARE, (low + high) // 2), width=1)
        self.attempt(self.won, width=1)

    def certificates(self) -> Iterator[Evidence]:
        """The strategy with a bound that took no search, and then with the bound that was found."""
        if not self.has_strategy:
            return
        strategy = self.strategy()
        for lost in dict.fromkeys([self.quickly_lost, self.lost]):
            if lost is None:
                continue
            try:
                with deep_recursion():
                    game = self.variant.game(lost)
                    adversary = Refutation(self.oracle).write(*game) if lost >= 0 else None
            except TooLong:
                log.warning("The search refuted a position whose refutation is too long to write.")
                return
            yield Evidence(*self.bounds(lost), strategy, compact(adversary))

    def strategy(self) -> list[Any]:
        """How Paul wins at `won`, as a certificate has it."""
        with deep_recursion():
            return Strategy(self.oracle).write(*self.variant.game(self.won))
