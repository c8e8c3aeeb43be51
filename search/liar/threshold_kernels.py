"""The liar game with one lie, when every question is "Is it at most m?".

In increasing order, a position has `left` candidates that have been lied about once, `clean` ones
that have not, and `right` once-lied ones again. A question that cuts after i clean ones leaves

    (left, i, clean - i) if the reply is yes, and (i, clean - i, right) if it is no.

As i grows, the first gets harder and the second easier, so a winning cut is found by bisection.

A cut among the left candidates is needed only if `left + clean` is more than the other questions
can bisect, since the cut at i = 0 is otherwise as good. Then no other cut can win, and the best one
takes off as many as it may: the question is *forced*. The same holds on the right.
"""

from typing import NamedTuple

from carole.search.kernels import DONE, MEMO_FULL, PAUSED
from carole.search.kernels.memo import MULTIPLIER
from carole.search.kernels.sharing import HALF
from carole.search.kernels.stack import record
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record, Records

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
    at, read = memo.chains[chain_of(memo, questions, clean)], 0
    while at:
        entry, read = memo.entries[at], read + 1
        alike = entry.clean == clean and entry.questions == questions
        if alike and implies(entry.verdict, entry.left, entry.right, left, right):
            return entry.verdict, read
        at = entry.next
    return UNKNOWN, read


@step
def add(memo: Memo, questions: int, left: int, clean: int, right: int, verdict: int) -> int:
    """Put an entry at the head of its chain, and return its number. There must be a vacancy."""
    at, chain = int(memo.used[0]), chain_of(memo, questions, clean)
    entry = memo.entries[at]
    entry.questions, entry.left, entry.clean, entry.right = questions, left, clean, right
    entry.verdict, entry.next = verdict, memo.chains[chain]
    memo.chains[chain], memo.used[0] = at, at + 1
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
            memo.entries[kept].next, entry.questions = entry.next, 0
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
        questions, left = questions - 1, left - (half - clean)


@step
def roundest(low: int, high: int) -> int:
    """The number from `low` to `high` that ends in the most binary zeros."""
    while high > low and high & (high - 1) >= low:
        high &= high - 1
    return high


@step
def choose_cut(frame: Record) -> None:
    """Round cuts lead to the same few positions, which exact halving would scatter."""
    middle, leeway = (frame.low + frame.high) >> 1, (frame.high - frame.low) >> LEEWAY
    frame.cut, frame.heard = roundest(middle - leeway, middle + leeway), 0


@step
def enter(frame: Record, questions: int, left: int, clean: int, right: int) -> None:
    """Start with the cuts after which both replies pass the volume bound."""
    frame.questions, frame.left, frame.clean, frame.right = questions, left, clean, right
    room = (1 << (questions - 1)) - clean
    frame.low = max(0, clean - (room - right) // (questions - 1))
    frame.high = min(clean, (room - left) // (questions - 1))
    choose_cut(frame)


@step
def next_reply(frame: Record) -> tuple[int, int, int]:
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
    if frame.low > frame.high:
        return LOST
    return WON if frame.heard == 2 else UNKNOWN


@step
def descend(memo: Memo, stack: Stack) -> int:
    """Judge the current frame's next reply, or else open a frame for it. Return the fuel used."""
    run = stack.run[0]
    frame, read = stack.frames[run.top], 0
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
    stack.run[0].top, stack.run[0].verdict = 0, UNKNOWN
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
