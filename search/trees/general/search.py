"""Branch and bound: the least total if it is below a limit, or any worst case that is."""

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
from carole.search.trees.general.survey import Layout, Scratch, cap_below, narrow, survey
from carole.support.jit import kernel, routine, step
from carole.support.jit.machine import Ints, Records


class Path(NamedTuple):
    """A `Stack`, with more for each frame. A part's `reply` is its slot."""

    run: Records
    frames: Records
    sets: Ints
    bounds: Ints
    moves: Ints
    parts: Records
    allowed: Ints
    ranges: Ints  # [frame, slot]: a lower bound on its part, or OVER; and an upper bound
    failed: Ints  # [frame]: for the worst case, the slots on which questions have failed


@routine
def look_up(memo: Memo, key: Ints) -> tuple[int, int, int]:
    """The known bounds, and the question that reaches the upper one."""
    at = find(memo, key, ANY_DEPTH)
    low, high = bounds_at(memo, at)
    return max(low - 1, 0), high - (high < INFINITY), question_at(memo, at)


@step
def note(memo: Memo, key: Ints, low: int, high: int, question: int) -> None:
    """The memo takes 0 for an unused entry, so it is told of 1 more."""
    learn(memo, key, ANY_DEPTH, low + 1, min(high + 1, INFINITY), question, NO_COVER)


@step
def enter(layout: Layout, candidates: Ints, question: int, slot: int, part: Ints) -> int:
    """Fill `part` with a slot's candidates and their cap. Return their number."""
    size, last = narrow(layout, candidates, slot, part), len(part) - 1
    part[last] = cap_below(layout, candidates[last], layout.costs[question], size)
    return size


@step
def list_moves(scratch: Scratch, path: Path, top: int) -> None:
    """List the questions that may come below the limit, by rank."""
    frame, bounds, moves = path.frames[top], path.bounds[top], path.moves[top]
    listed, best = 0, INFINITY
    for question in range(len(bounds)):
        if bounds[question] >= frame.limit:
            best = min(best, bounds[question])
        elif top or path.allowed[question]:
            moves[listed], listed = question, listed + 1
    sort_by_rank(scratch.ranks, moves, listed)
    frame.moves, frame.best, frame.question = listed, best, NO_QUESTION
    frame.move, frame.parts, frame.failures, frame.cost = 0, 0, 0, INFINITY


@step
def failure_within(layout: Layout, path: Path, top: int, part: Ints, wanted: int) -> int:
    """A bound of at least `wanted` on a failed part that lies within this one, or else 0."""
    candidates = path.sets[top]
    for i in range(path.frames[top].failures):
        slot, outside = path.failed[top, i], 0
        for word in range(len(part) - 1):
            outside |= candidates[word] & layout.masks[slot, word] & ~part[word]
        if not outside and path.ranges[top, slot, 0] >= wanted:
            return int(path.ranges[top, slot, 0])
    return 0


@step
def account(layout: Layout, path: Path, top: int, slot: int, before: int, value: int) -> None:
    """Add the value of a part to the cost of the frame's question.

    A worst case is the most that the settled parts take, until one of them fails.
    """
    frame = path.frames[top]
    if not layout.worst:
        frame.cost = min(frame.cost + value - before, INFINITY)
        return
    frame.cost = max(frame.cost, layout.costs[path.moves[top, frame.move - 1]] + value)
    if frame.cost >= frame.limit:
        path.ranges[top, slot, 0], path.failed[top, frame.failures] = value, slot
        frame.failures += 1


@step
def split(layout: Layout, memo: Memo, path: Path, top: int) -> None:
    """Start on the frame's next question: list its open parts, with the best bounds at hand."""
    frame, part, question = (
        path.frames[top],
        path.sets[top + 1],
        path.moves[top, path.frames[top].move],
    )
    cost, listed = layout.costs[question], 0
    frame.move, frame.cost = frame.move + 1, cost if layout.worst else path.bounds[top, question]
    for slot in range(layout.starts[question], layout.starts[question + 1]):
        counted, slowest = path.ranges[top, slot, 0], path.ranges[top, slot, 1]
        if frame.cost >= frame.limit or counted == OVER:
            continue
        low, high, size = counted, slowest, 0
        if counted < slowest:
            size = enter(layout, path.sets[top], question, slot, part)
            low, high, _ = look_up(memo, part)
            low, high = max(low, counted), min(high, slowest)
        if layout.worst and low < frame.limit - cost <= high:
            low = max(low, failure_within(layout, path, top, part, frame.limit - cost))
        if layout.worst and high < frame.limit - cost:
            low = high
        account(layout, path, top, slot, counted, low)
        if low < high:
            listed = add_part(
                path.parts[top], listed, slot, -size if layout.worst else size, 0, low
            )
    frame.part, frame.parts = 0, listed


@kernel
def search_general(
    layout: Layout, scratch: Scratch, memo: Memo, path: Path, posts: Ints, fuel: int
) -> int:
    """The value is a cost below the root's limit, for a total the least; or else a lower bound."""
    run = path.run[0]
    top, fuel = run.top, fuel + run.work
    while True:
        frame, candidates, moves = path.frames[top], path.sets[top], path.moves[top]
        run.top = top
        if run.work > fuel:
            return PAUSED
        if memo.stock[VACANCIES] <= 0:
            return MEMO_FULL
        if frame.moves < 0:
            bounds, ranges = path.bounds[top], path.ranges[top]
            run.work += survey(layout, scratch, candidates, frame.limit, bounds, ranges)[2]
            list_moves(scratch, path, top)
        while frame.cost >= frame.limit or frame.part == frame.parts:
            if frame.move:
                frame.best = min(frame.best, frame.cost)
                if frame.cost < frame.limit:
                    frame.limit, frame.question = frame.cost, moves[frame.move - 1]
            enough = layout.worst and frame.question != NO_QUESTION
            if enough or frame.move == frame.moves or frame.limit <= frame.floor:
                break
            take_turn(path, posts, top)  # type: ignore[arg-type]
            split(layout, memo, path, top)
            run.work += 50 * PACE
        else:
            if top + 1 == len(path.frames):
                return STACK_FULL
            chosen, child = path.parts[top, frame.part], path.frames[top + 1]
            question = moves[frame.move - 1]
            child.objects = enter(layout, candidates, question, chosen.reply, path.sets[top + 1])
            spent = layout.costs[question] if layout.worst else frame.cost - chosen.low
            child.limit, child.floor, child.moves = frame.limit - spent, chosen.low, -1
            top += 1
            continue
        high = INFINITY if frame.question == NO_QUESTION else frame.best
        low = frame.floor if layout.worst and high < INFINITY else frame.best
        if top or not run.partial:
            note(memo, candidates, low, high, frame.question)
        if top == 0:
            run.value = frame.best
            return DONE
        top -= 1
        parent = path.frames[top]
        account(layout, path, top, path.parts[top, parent.part].reply, frame.floor, frame.best)
        parent.part += 1


@kernel
def appraise(
    layout: Layout, scratch: Scratch, memo: Memo, path: Path, limit: int, choosing: bool
) -> tuple[int, int]:
    """Survey the first set of a path. Return its counting bound, and the question to ask of it.

    Unless `choosing`, the memo's lower bounds on the parts take the place of their upper bounds.
    """
    candidates, bounds, ranges, part = path.sets[0], path.bounds[0], path.ranges[0], path.sets[1]
    best = look_up(memo, candidates)[2]
    if choosing:
        if best != NO_QUESTION:
            return 0, best
        candidates[len(candidates) - 1] = NO_CAP
    own, best = survey(layout, scratch, candidates, limit, bounds, ranges)[1], NO_QUESTION
    for question in range(len(bounds)):
        if bounds[question] < limit:
            if best == NO_QUESTION or scratch.ranks[question] < scratch.ranks[best]:
                best = question
            for slot in range(layout.starts[question], layout.starts[question + 1]):
                if not choosing and ranges[slot, 0] != OVER:
                    enter(layout, candidates, question, slot, part)
                    ranges[slot, 1] = look_up(memo, part)[0]
    return own, best
