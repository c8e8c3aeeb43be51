"""Ulam's game with one lie, when the only questions are "Is it at most m?" (OEIS A325908).

`n` is the number of secrets. The values are exact, but they come with no certificate.
"""

import numpy as np

from carole.exact.liar import pelc, volume_bound
from carole.search.kernels import DONE, MEMO_FULL
from carole.search.kernels.memory import FIRST_SIZE, GREATEST_SIZE, GROWTH, next_size
from carole.search.liar.solver import Problem
from carole.search.liar.threshold_kernels import (
    ENTRY,
    FRAME,
    RUN,
    WON,
    Memo,
    Stack,
    advance,
    begin,
    carry_over,
)
from carole.search.solver import Solver
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.jit.machine import Records

MOST_QUESTIONS = 60  # so that every volume fits in a machine word
SLICE = 2**18  # fuel between two looks at the clock: a few hundredths of a second
ENTRIES_PER_TICK = 2**19
LEAST_SIZE = 2


def check_questions(questions: int) -> None:
    if not 0 <= questions <= MOST_QUESTIONS:
        raise InputError(
            f"The search for comparisons takes from 0 to {MOST_QUESTIONS} questions,"
            f" not {questions}."
        )


def most_entries(memory: int) -> int:
    """How many fit, with their chains and with the memo that they grow from."""
    fitting = memory * GROWTH // (GROWTH + 1) // (ENTRY.itemsize + 8)
    return min(GREATEST_SIZE, max(LEAST_SIZE, fitting))


def new_memo(size: int) -> Memo:
    return Memo(np.zeros(size, ENTRY), np.zeros(size, np.int64), np.ones(1, np.int64))


class ThresholdSearch:
    """Decides positions, with one memo of at most `memory` bytes for all its calls.

    Any call may be ended by the clock's `Stop`, and the object can still be used afterwards.

    >>> search = ThresholdSearch(2**20, Clock())
    >>> search.largest(7), search.wins(13, 7), search.cut(0, 12, 0, 7)
    (12, False, 6)
    """

    def __init__(self, memory: int, clock: Clock) -> None:
        self.clock, self.most_entries = clock, most_entries(memory)
        self.memo = new_memo(next_size(FIRST_SIZE // 2, self.most_entries))
        self.stack = Stack(np.zeros(1, RUN), np.zeros(MOST_QUESTIONS, FRAME))
        self.lower, self.upper = 1, 1 << MOST_QUESTIONS  # on the latest call of `largest`

    def wins(self, n: int, questions: int) -> bool:
        """Whether the questions suffice for `n` secrets."""
        check_questions(questions)
        return n <= 1 or self.winning_cut(0, n, 0, questions) is not None

    def largest(self, questions: int) -> int:
        """The most secrets for which the questions suffice. It is from `lower` to `upper`."""
        check_questions(questions)
        self.lower, self.upper = 1, (1 << questions) // (questions + 1)
        while self.lower < self.upper:
            n = (self.lower + self.upper + 1) // 2
            if self.wins(n, questions):
                self.lower = n
            else:
                self.upper = n - 1
        return self.lower

    def cut(self, left: int, clean: int, right: int, questions: int) -> int:
        """How many candidates, from the lowest, the next question puts on its "at most" side.

        In increasing order, `left` candidates have been lied about once, `clean` have not, and
        `right` have. The position must be won. The cut leaves a candidate on either side.
        """
        check_questions(questions)
        candidates = left + clean + right
        if min(left, clean, right) < 0 or candidates < 2:
            raise ValueError(f"need two candidates or more, got {left=}, {clean=}, {right=}")
        cut = self.winning_cut(left, clean, right, questions)
        if cut is None:
            raise ValueError(f"need a won position, got {left=}, {clean=}, {right=}, {questions=}")
        # If a cut with an empty side wins, there is a question to spare, and every cut wins.
        return min(max(cut, 1), candidates - 1)

    def winning_cut(self, left: int, clean: int, right: int, questions: int) -> int | None:
        """For two candidates or more. None if the position is lost."""
        if left + clean * (questions + 1) + right > 1 << questions:
            return None
        if clean == 0:
            return (left + right) // 2
        # The most of a flank that a question can take off: one reply adds the clean ones to them.
        most = (1 << (questions - 1)) - clean
        if left > most:
            won = self.winning_cut(left - most, clean, right, questions - 1) is not None
            return most if won else None
        if right > most:
            won = self.winning_cut(left, clean, right - most, questions - 1) is not None
            return left + clean + right - most if won else None
        begin(self.stack, questions, left, clean, right)
        self.finish()
        won = self.stack.run[0]["verdict"] == WON
        return left + int(self.stack.frames[0]["cut"]) if won else None

    def finish(self) -> None:
        while True:
            self.clock.tick()
            code = advance(self.memo, self.stack, SLICE)
            if code == DONE:
                return
            if code == MEMO_FULL:
                self.make_room()

    def make_room(self) -> None:
        """Grow the memo, or else forget the half of it that has the fewest questions.

        If time runs out on the way, the memo misses entries, but it has no wrong one.
        """
        size, cheap = len(self.memo.entries), 0
        entries: Records = self.memo.entries[1:]
        if size < self.most_entries:
            self.memo = new_memo(next_size(size, self.most_entries))
        else:
            sample = np.sort(entries["questions"][:: max(1, size >> 12)])
            cheap = int(sample[len(sample) // 2])
            self.memo.chains.fill(0)
            self.memo.used[0] = 1
        for start in range(0, len(entries), ENTRIES_PER_TICK):
            carry_over(entries[start : start + ENTRIES_PER_TICK], cheap, self.memo)
            self.clock.tick()


class ThresholdSolver(Solver):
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
