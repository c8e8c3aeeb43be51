"""The liar game with one lie, when every question is "Is it at most m?" (OEIS A325908).

The kernels come first, then `ThresholdSearch`, which runs them, and then the solver. The values
are exact, but they come with no certificate.

In increasing order, a position has `left` candidates that have been lied about once, `clean` ones
that have not, and `right` once-lied ones again. `left` and `right` are its *flanks*. A
question that cuts after i clean candidates leaves

    (left, i, clean - i) if the reply is yes, and (i, clean - i, right) if it is no.

As i grows, the first gets harder and the second easier, so a winning cut is found by bisection.

A cut among the left candidates is needed only if `left + clean` is more than the other questions
can bisect, since the cut at i = 0 is otherwise as good. Then no other cut can win, and the best one
takes off as many as it may: the question is *forced*. The same holds on the right.
"""

from typing import NamedTuple

import numpy as np

from carole.exact.liar import pelc, volume_bound
from carole.search.kernels import DONE, MEMO_FULL, PAUSED
from carole.search.kernels.memo import MULTIPLIER
from carole.search.kernels.memory import FIRST_SIZE, GREATEST_SIZE, GROWTH, next_size
from carole.search.kernels.sharing import HALF
from carole.search.kernels.stack import record
from carole.search.liar.solver import Target
from carole.search.solver import Solver
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record, Records

MOST_QUESTIONS = 60  # so that every volume fits in a machine word
SLICE = 2**18  # fuel between two looks at the clock: a few hundredths of a second
ENTRIES_PER_TICK = 2**19  # the same, while entries are moved to a new memo
LEAST_SIZE = 2  # of a memo: the unused entry 0, and one more
SAMPLE = 2**12  # about so many entries are read to estimate their median number of questions
LOST, WON, UNKNOWN = 0, 1, 2
LEEWAY = 6  # a cut may miss the middle of its range by 2^-LEEWAY of the range

ENTRY = record(
    "questions "  # 0 if the entry has been superseded
    "left clean right "  # mirrored so that left >= right
    "verdict "
    "next"  # in its chain, or 0
)
FRAME = record(
    "questions left clean right "
    "low high "  # no cut outside this range wins
    "cut "  # how many clean candidates the question in hand has on its lower side
    "heard"  # how many of its two replies have been judged
)
RUN = record("top verdict")  # the current frame; the root's result


class Memo(NamedTuple):
    """Positions that have been searched. Those with equal `questions` and `clean` share a chain."""

    entries: Records  # [entry]; entry 0 stays unused
    chains: Ints  # [hash]: the first entry, or 0; at most 2^31 of them
    used: Ints  # one number: the entries that are taken, with entry 0


class Stack(NamedTuple):
    run: Records  # one RUN
    frames: Records  # [frame]; each has fewer questions than the one before


@step
def chain_of(memo: Memo, questions: int, clean: int) -> int:
    """Hash the two numbers to 32 bits, and scale that to the number of chains."""
    mixed = (clean * MULTIPLIER + questions) * MULTIPLIER
    mixed = (mixed ^ (mixed >> 32 & HALF)) * MULTIPLIER
    return (mixed >> 32 & HALF) * len(memo.chains) >> 32


@step
def implies(verdict: int, left: int, right: int, other_left: int, other_right: int) -> bool:
    """Whether a verdict carries over to other flanks: fewer candidates never hurt."""
    if verdict == WON:
        return other_left <= left and other_right <= right
    return other_left >= left and other_right >= right


@step
def recall(memo: Memo, questions: int, left: int, clean: int, right: int) -> tuple[int, int]:
    """What the memo implies about a position with left >= right, and how many entries were read."""
    at = memo.chains[chain_of(memo, questions, clean)]
    read = 0
    while at:
        entry = memo.entries[at]
        read += 1
        alike = entry.clean == clean and entry.questions == questions
        if alike and implies(entry.verdict, entry.left, entry.right, left, right):
            return entry.verdict, read
        at = entry.next
    return UNKNOWN, read


@step
def add(memo: Memo, questions: int, left: int, clean: int, right: int, verdict: int) -> int:
    """Put an entry at the head of its chain, and return its number. There must be a vacancy."""
    at = int(memo.used[0])
    chain = chain_of(memo, questions, clean)
    entry = memo.entries[at]
    entry.questions = questions
    entry.left, entry.clean, entry.right = left, clean, right
    entry.verdict = verdict
    entry.next = memo.chains[chain]
    memo.chains[chain] = at
    memo.used[0] = at + 1
    return at


@step
def learn(memo: Memo, frame: Record, verdict: int) -> None:
    """Add a verdict, and take those that it implies out of its chain."""
    left, right = max(frame.left, frame.right), min(frame.left, frame.right)
    kept = add(memo, frame.questions, left, frame.clean, right, verdict)
    while memo.entries[kept].next:
        entry = memo.entries[memo.entries[kept].next]
        alike = entry.clean == frame.clean and entry.questions == frame.questions
        if alike and implies(verdict, left, right, entry.left, entry.right):
            memo.entries[kept].next = entry.next
            entry.questions = 0
        else:
            kept = memo.entries[kept].next


@kernel
def carry_over(entries: Records, cheap: int, memo: Memo) -> None:
    """Add the entries with more than `cheap` questions to a memo.

    They may lie in the memo's own array, beyond the part that is in use.
    """
    for at in range(len(entries)):
        entry = entries[at]
        if entry.questions > cheap:
            add(memo, entry.questions, entry.left, entry.clean, entry.right, entry.verdict)


@step
def after_forced(questions: int, left: int, clean: int, right: int) -> tuple[int, int, int, int]:
    """Ask the forced questions. Return what counting says, and the questions and flanks that stay.

    The larger flank comes first.
    """
    while True:
        left, right = max(left, right), min(left, right)
        if left + clean * (questions + 1) + right > 1 << questions:
            return LOST, questions, left, right
        if clean == 0 or left + clean + right == 1:
            return WON, questions, left, right
        half = 1 << (questions - 1)
        if left + clean <= half:
            return UNKNOWN, questions, left, right
        questions -= 1
        left -= half - clean


@step
def roundest(low: int, high: int) -> int:
    """The number from `low` to `high` that ends in the most binary zeros."""
    while high > low and high & (high - 1) >= low:
        high &= high - 1
    return high


@step
def choose_cut(frame: Record) -> None:
    """Take a round cut near the middle: such cuts lead to positions that the memo has seen."""
    middle = (frame.low + frame.high) >> 1
    leeway = (frame.high - frame.low) >> LEEWAY
    frame.cut = roundest(middle - leeway, middle + leeway)
    frame.heard = 0


@step
def enter(frame: Record, questions: int, left: int, clean: int, right: int) -> None:
    """Start with the cuts after which both replies pass the volume bound."""
    frame.questions = questions
    frame.left, frame.clean, frame.right = left, clean, right
    room = (1 << (questions - 1)) - clean
    frame.low = max(0, clean - (room - right) // (questions - 1))
    frame.high = min(clean, (room - left) // (questions - 1))
    choose_cut(frame)


@step
def next_reply(frame: Record) -> tuple[int, int, int]:
    """The position after yes or, once that has been judged, after no."""
    if frame.heard == 0:
        return frame.left, frame.cut, frame.clean - frame.cut
    return frame.cut, frame.clean - frame.cut, frame.right


@step
def hear(frame: Record, verdict: int) -> None:
    """Narrow the range of cuts by the verdict on a reply.

    The second reply is judged even if the first is lost. If both are, so is every cut, and the
    search is spared closing in on the edge between won and lost, where positions are dearest.
    """
    if verdict == LOST and frame.heard == 0:
        frame.high = frame.cut - 1
    elif verdict == LOST:
        frame.low = frame.cut + 1
    frame.heard += 1
    if frame.heard == 2 and not frame.low <= frame.cut <= frame.high:
        choose_cut(frame)


@step
def verdict_of(frame: Record) -> int:
    """LOST if no cut is left, WON if both replies to the cut are won, and else UNKNOWN."""
    if frame.low > frame.high:
        return LOST
    return WON if frame.heard == 2 else UNKNOWN


@step
def descend(memo: Memo, stack: Stack) -> int:
    """Judge the current frame's next reply, or else open a frame for it. Return the fuel used."""
    run = stack.run[0]
    frame = stack.frames[run.top]
    read = 0
    left, clean, right = next_reply(frame)
    verdict, questions, left, right = after_forced(frame.questions - 1, left, clean, right)
    if verdict == UNKNOWN:
        verdict, read = recall(memo, questions, left, clean, right)
    if verdict == UNKNOWN:
        run.top += 1
        enter(stack.frames[run.top], questions, left, clean, right)
    else:
        hear(frame, verdict)
    return 1 + read


@kernel
def begin(stack: Stack, questions: int, left: int, clean: int, right: int) -> None:
    """Set the root: within the volume bound, not forced, with a clean candidate and another."""
    stack.run[0].top = 0
    stack.run[0].verdict = UNKNOWN
    enter(stack.frames[0], questions, left, clean, right)


@kernel
def advance(memo: Memo, stack: Stack, fuel: int) -> int:
    """Search on. When it is DONE and the root is won, the root's frame holds a winning cut."""
    run = stack.run[0]
    while fuel > 0:
        frame = stack.frames[run.top]
        verdict = verdict_of(frame)
        if verdict == UNKNOWN:
            fuel -= descend(memo, stack)
        elif run.top == 0:
            run.verdict = verdict
            return DONE
        elif memo.used[0] == len(memo.entries):
            return MEMO_FULL
        else:
            learn(memo, frame, verdict)
            run.top -= 1
            hear(stack.frames[run.top], verdict)
    return PAUSED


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
        self.clock = clock
        self.most_entries = most_entries(memory)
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
        """A cut that wins a position of two candidates or more, or None if it is lost."""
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
        """Run the kernel until the root has its verdict."""
        code = PAUSED
        while code != DONE:
            self.clock.tick()
            code = advance(self.memo, self.stack, SLICE)
            if code == MEMO_FULL:
                self.make_room()

    def make_room(self) -> None:
        """Grow the memo, or else forget the half of it that has the fewest questions.

        If time runs out on the way, the memo misses entries, but it has no wrong one.
        """
        size = len(self.memo.entries)
        cheap = 0
        entries: Records = self.memo.entries[1:]
        if size < self.most_entries:
            self.memo = new_memo(next_size(size, self.most_entries))
        else:
            sample = np.sort(entries["questions"][:: max(1, size // SAMPLE)])
            cheap = int(sample[len(sample) // 2])
            self.memo.chains.fill(0)
            self.memo.used[0] = 1
        for start in range(0, len(entries), ENTRIES_PER_TICK):
            carry_over(entries[start : start + ENTRIES_PER_TICK], cheap, self.memo)
            self.clock.tick()


class ThresholdSolver(Solver):
    """One lie, and only the questions "Is it at most m?"."""

    def __init__(self, problem: Target, memory: int, clock: Clock) -> None:
        self.problem = problem
        self.search = ThresholdSearch(memory, clock)
        n = problem.position[0]
        q = problem.questions
        # Paul does no better than with any subsets, and no worse than by asking each question of
        # a bisection three times.
        if q is None:
            self.lower, self.upper = pelc(n), 3 * (n - 1).bit_length()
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
