"""Branch and bound: the least total if it is below a limit, or any worst case that is.

A frame holds one set. It surveys the set, tries its questions by rank, and makes a frame for each
*open* part: one whose lower and upper bounds differ.
"""

from typing import NamedTuple

from carole.search.kernels import (
    ANY_DEPTH,
    DONE,
    INFINITY,
    MEMO_FULL,
    PAUSED,
    STACK_FULL,
    sort_by_rank,
)
from carole.search.kernels.memo import (
    NO_COVER,
    NO_QUESTION,
    VACANCIES,
    Memo,
    bounds_at,
    find,
    learn,
    question_at,
)
from carole.search.kernels.stack import add_part, take_turn
from carole.search.trees.general import NO_CAP, OVER, PACE
from carole.search.trees.general.survey import HIGH, LOW, Board, Scratch, cap_below, narrow, survey
from carole.search.trees.orbits import Orbits, fuel_used, thin_for_bits
from carole.support.jit import kernel, routine, step
from carole.support.jit.machine import Ints, Records

MOVE_FUEL = 50  # a rough price for starting on a question


class Stack(NamedTuple):
    """The path of a search: the stack of the bitset kernels, and two more arrays."""

    run: Records  # one RUN
    frames: Records  # [frame]
    sets: Ints  # [frame]: its candidates and their cap
    bounds: Ints  # [frame, question]: from counting
    moves: Ints  # [frame]: the questions worth trying, in order
    parts: Records  # [frame]: the open parts of its question; a part's `reply` is its slot
    allowed: Ints  # [question]: 1 if it may be asked first
    ranges: Ints  # [frame, slot]: a lower bound on its part, or OVER; and an upper bound
    failed: Ints  # [frame]: for the worst case, the slots on which questions have failed


@routine
def look_up(memo: Memo, key: Ints) -> tuple[int, int, int]:
    """The known bounds on a set, and the question that reaches the upper one."""
    at = find(memo, key, ANY_DEPTH)
    low, high = bounds_at(memo, at)
    return max(low - 1, 0), high - 1 if high < INFINITY else high, question_at(memo, at)


@step
def note(memo: Memo, key: Ints, low: int, high: int, question: int) -> None:
    """Store bounds on a set. The memo takes 0 for an unused entry, so it is told of 1 more."""
    learn(memo, key, ANY_DEPTH, low + 1, min(high + 1, INFINITY), question, NO_COVER)


@step
def fill_part(board: Board, candidates: Ints, question: int, slot: int, part: Ints) -> int:
    """Fill `part` with a slot's candidates and their cap. Return their number."""
    size = narrow(board, candidates, slot, part)
    last = len(part) - 1
    part[last] = cap_below(board, candidates[last], board.costs[question], size)
    return size


@step
def open_frame(board: Board, scratch: Scratch, orbits: Orbits, stack: Stack, top: int) -> int:
    """List the questions that may come below the limit, by rank. Return the fuel used."""
    frame, bounds, moves = stack.frames[top], stack.bounds[top], stack.moves[top]
    fuel = survey(board, scratch, stack.sets[top], frame.limit, bounds, stack.ranges[top])[1]
    listed = 0
    best = INFINITY
    for question in range(len(bounds)):
        if bounds[question] >= frame.limit:
            best = min(best, bounds[question])
        elif top or stack.allowed[question]:
            moves[listed] = question
            listed += 1
    listed = thin_for_bits(orbits, stack.sets[top, :-1], moves[:listed], False)
    fuel += fuel_used(orbits)
    sort_by_rank(scratch.ranks, moves, listed)
    frame.moves = listed
    frame.best = best
    frame.question = NO_QUESTION
    frame.cost = INFINITY
    frame.move = frame.parts = frame.failures = 0
    return fuel


@step
def failure_within(board: Board, stack: Stack, top: int, part: Ints, wanted: int) -> int:
    """A bound of at least `wanted` on a failed part that lies within this one, or else 0."""
    candidates = stack.sets[top]
    for i in range(stack.frames[top].failures):
        slot = stack.failed[top, i]
        outside = 0
        for word in range(len(part) - 1):
            outside |= candidates[word] & board.masks[slot, word] & ~part[word]
        if not outside and stack.ranges[top, slot, LOW] >= wanted:
            return int(stack.ranges[top, slot, LOW])
    return 0


@step
def account(board: Board, stack: Stack, top: int, slot: int, before: int, value: int) -> None:
    """Add the value of a part to the cost of the frame's question, which counted it as `before`.

    A worst case is the most that the settled parts take, until one of them fails.
    """
    frame = stack.frames[top]
    if not board.worst:
        frame.cost = min(frame.cost + value - before, INFINITY)
        return
    frame.cost = max(frame.cost, board.costs[stack.moves[top, frame.move - 1]] + value)
    if frame.cost >= frame.limit:
        stack.ranges[top, slot, LOW] = value
        stack.failed[top, frame.failures] = slot
        frame.failures += 1


@step
def take_move(board: Board, memo: Memo, stack: Stack, top: int) -> None:
    """Start on the frame's next question: list its open parts, with the best bounds at hand."""
    frame = stack.frames[top]
    part = stack.sets[top + 1]
    question = stack.moves[top, frame.move]
    cost = board.costs[question]
    frame.move += 1
    frame.cost = cost if board.worst else stack.bounds[top, question]
    listed = 0
    for slot in range(board.starts[question], board.starts[question + 1]):
        counted = stack.ranges[top, slot, LOW]
        if frame.cost >= frame.limit or counted == OVER:
            continue
        low, high = counted, stack.ranges[top, slot, HIGH]
        size = 0
        if low < high:
            size = fill_part(board, stack.sets[top], question, slot, part)
            known_low, known_high, _ = look_up(memo, part)
            low, high = max(low, known_low), min(high, known_high)
        if board.worst:
            failing = frame.limit - cost  # A part that costs this much rules the question out.
            if high < failing:
                low = high  # Any strategy below the limit will do, so the part is settled.
            elif low < failing:
                low = max(low, failure_within(board, stack, top, part, failing))
        account(board, stack, top, slot, counted, low)
        if low < high:
            order = -size if board.worst else size  # The largest part is the likeliest to fail.
            listed = add_part(stack.parts[top], listed, slot, order, 0, low)
    frame.part = 0
    frame.parts = listed


@step
def find_open_part(board: Board, memo: Memo, stack: Stack, posts: Ints, top: int) -> bool:
    """Go through the frame's questions until a part needs a search. If none does, it is done."""
    frame = stack.frames[top]
    while frame.cost >= frame.limit or frame.part == frame.parts:
        if frame.move:
            frame.best = min(frame.best, frame.cost)
            if frame.cost < frame.limit:
                frame.limit = frame.cost
                frame.question = stack.moves[top, frame.move - 1]
        enough = board.worst and frame.question != NO_QUESTION
        if enough or frame.move == frame.moves or frame.limit <= frame.floor:
            return False
        take_turn(stack, posts, top)  # type: ignore[arg-type]
        take_move(board, memo, stack, top)
        stack.run[0].work += MOVE_FUEL * PACE
    return True


@step
def descend(board: Board, stack: Stack, top: int) -> None:
    """Make a frame for the next open part."""
    frame, child = stack.frames[top], stack.frames[top + 1]
    part = stack.parts[top, frame.part]
    question = stack.moves[top, frame.move - 1]
    spent = board.costs[question] if board.worst else frame.cost - part.low
    child.objects = fill_part(board, stack.sets[top], question, part.reply, stack.sets[top + 1])
    child.limit = frame.limit - spent
    child.floor = part.low
    child.moves = -1


@step
def ascend(board: Board, stack: Stack, top: int) -> None:
    """Add the value of a finished frame to the cost of the question above it."""
    frame, parent = stack.frames[top], stack.frames[top - 1]
    account(board, stack, top - 1, stack.parts[top - 1, parent.part].reply, frame.floor, frame.best)
    parent.part += 1


@step
def remember(board: Board, memo: Memo, stack: Stack, top: int) -> None:
    """Store what a finished frame has shown. A worst case that was found need not be the least."""
    frame = stack.frames[top]
    high = INFINITY if frame.question == NO_QUESTION else frame.best
    low = frame.floor if board.worst and high < INFINITY else frame.best
    note(memo, stack.sets[top], low, high, frame.question)


@kernel
def search(
    board: Board, scratch: Scratch, memo: Memo, orbits: Orbits, stack: Stack, posts: Ints, fuel: int
) -> int:
    """Find a cost below the root's limit, for a total the least; or else a lower bound.

    `posts` is [thread, level]: the question that each thread is on.
    """
    run = stack.run[0]
    stop = run.work + fuel
    while run.work <= stop:
        if memo.stock[VACANCIES] <= 0:
            return MEMO_FULL
        top = run.top
        if stack.frames[top].moves < 0:
            run.work += open_frame(board, scratch, orbits, stack, top)
        if find_open_part(board, memo, stack, posts, top):
            if top + 1 == len(stack.frames):
                return STACK_FULL
            descend(board, stack, top)
            run.top += 1
            continue
        if top or not run.partial:
            remember(board, memo, stack, top)
        if top == 0:
            run.value = stack.frames[0].best
            return DONE
        ascend(board, stack, top)
        run.top -= 1
    return PAUSED


@kernel
def appraise(
    board: Board, scratch: Scratch, memo: Memo, stack: Stack, limit: int, choosing: bool
) -> tuple[int, int]:
    """Survey the first set of a stack. Return its counting bound, and the question to ask of it.

    When `choosing`, a question in the memo spares the survey.
    """
    candidates = stack.sets[0]
    bounds, ranges = stack.bounds[0], stack.ranges[0]
    if choosing:
        known = look_up(memo, candidates)[2]
        if known != NO_QUESTION:
            return 0, known
        candidates[len(candidates) - 1] = NO_CAP
    own = survey(board, scratch, candidates, limit, bounds, ranges)[0]
    best = NO_QUESTION
    for question in range(len(bounds)):
        if bounds[question] >= limit:
            continue
        if best == NO_QUESTION or scratch.ranks[question] < scratch.ranks[best]:
            best = question
    return own, best
