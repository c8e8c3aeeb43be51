"""The two depth-first searches. Start reading at `search_total` or `search_worst`.

Each turn of either loop looks at the top frame of the stack. If the frame is new, its questions are
surveyed. It then goes through its moves until one has an open part, which is pushed as a new frame.
When the frame is decided, its result goes into the memo and to its parent, and it is popped.
"""

from carole.search.kernels import ANY_DEPTH, DONE, INFINITY, MEMO_FULL, PAUSED, STACK_FULL
from carole.search.kernels.memo import (
    NO_COVER,
    NO_QUESTION,
    VACANCIES,
    Memo,
    bounds_at,
    find,
    learn,
)
from carole.search.kernels.sharing import keep_allowed
from carole.search.kernels.stack import Stack, add_part, take_turn
from carole.search.kernels.text import Text
from carole.search.trees.bitset.board import Board, depth_below, huffman, measure, narrow, slot_of
from carole.search.trees.bitset.stubborn import (
    FIRST_WANTS,
    Stubborn,
    note_refutation,
    try_covers,
    try_peeling,
)
from carole.search.trees.bitset.survey import (
    MOVE_FUEL,
    Survey,
    fetch_parts,
    is_large,
    shortlist,
    sort_moves,
    survey_total,
    survey_worst,
)
from carole.search.trees.counting import Counting, totals_row
from carole.search.trees.orbits import fuel_used, thin_for_bits
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints


@step
def order_moves(
    board: Board, survey: Survey, memo: Memo, stack: Stack, top: int, depth: int, bounds: Ints
) -> None:
    """Make a frame that has just been surveyed ready for its first move."""
    frame = stack.frames[top]
    moves = stack.moves[top]
    if top == 0:
        frame.moves = keep_allowed(stack.allowed, moves, frame.moves)
    frame.moves = thin_for_bits(survey.orbits, stack.sets[top], moves[: frame.moves], False)
    stack.run[0].work += fuel_used(survey.orbits)
    if is_large(memo):
        candidates, part = stack.sets[top], stack.sets[top + 1]
        fetch_parts(board, survey, memo, candidates, depth, moves[: frame.moves], part)
    sort_moves(survey, bounds, frame.weight, moves, frame.moves)
    frame.move = 0
    frame.cost = INFINITY  # as after a move that failed, so that the next is taken


# The least total, perhaps within a limit on depth: branch and bound.


@step
def open_total(
    board: Board, survey: Survey, counting: Counting, memo: Memo, stack: Stack, top: int
) -> None:
    """Survey a new frame. Its moves are the questions whose counting bound is below its limit."""
    frame = stack.frames[top]
    bounds = stack.bounds[top]
    stack.run[0].work += survey_total(board, survey, counting, stack.sets[top], frame, bounds)
    frame.moves, frame.best = shortlist(bounds, frame.limit, stack.moves[top])
    order_moves(board, survey, memo, stack, top, frame.depth, bounds)
    frame.parts = 0
    frame.question = NO_QUESTION


@step
def is_forced(board: Board, size: int, weight: int, low: int, depth: int) -> bool:
    """Is a lower bound so high that removing one candidate at a time reaches it?"""
    slowest = weight if size == board.free + 1 else size * (size + 1) // 2 - board.free
    return depth == ANY_DEPTH and low >= slowest and (size == weight or size == board.free + 1)


@step
def split_total(board: Board, counting: Counting, memo: Memo, stack: Stack, top: int) -> None:
    """Begin the frame's next move: list its open parts, and bound its cost by all that is known."""
    frame = stack.frames[top]
    part = stack.sets[top + 1]
    question = stack.moves[top, frame.move]
    totals = counting.totals[totals_row(counting, frame.k, frame.b, board.free, frame.objects)]
    cost = stack.bounds[top, question]
    listed = 0
    for reply in range(board.widths[question]):
        if cost >= frame.limit:
            break
        size = narrow(board, stack.sets[top], slot_of(board, question, reply), part)
        if size <= board.free + 1:
            continue
        objects, weight = measure(board, part, size)
        counted = totals[objects] + weight - objects  # what `cost` already holds for this part
        depth = depth_below(board, frame.depth, size)
        if objects <= board.free or is_forced(board, size, weight, counted, depth):
            continue
        at = find(memo, part, depth)
        low, high = bounds_at(memo, at)
        if low == 0 and weight > objects:
            low = huffman(board, counting, part, objects, frame.k)
        low = max(low, counted)
        cost += low - counted
        if low < high:
            listed = add_part(stack.parts[top], listed, reply, size, at, low)
    frame.move += 1
    frame.part = 0
    frame.parts = listed
    frame.cost = cost


@step
def seek_part(
    board: Board, counting: Counting, memo: Memo, stack: Stack, posts: Ints, top: int
) -> bool:
    """Go through the frame's moves until one has a part to search. Return False if none has."""
    frame = stack.frames[top]
    moves = stack.moves[top]
    while frame.cost >= frame.limit or frame.part == frame.parts:
        if frame.move:
            # The current move has reached the limit, or else its cost is now exact.
            frame.best = min(frame.best, frame.cost)
            if frame.cost < frame.limit:
                frame.limit = frame.cost
                frame.question = moves[frame.move - 1]
        if frame.move == frame.moves or frame.limit <= frame.floor:
            return False
        take_turn(stack, posts, top)
        split_total(board, counting, memo, stack, top)
        stack.run[0].work += MOVE_FUEL + board.widths[moves[frame.move - 1]] * stack.sets.shape[1]
    return True


@step
def push_smallest(board: Board, stack: Stack, top: int) -> None:
    """Push the smallest open part, so that the largest comes last and gets the tightest limit."""
    frame, child = stack.frames[top], stack.frames[top + 1]
    part = stack.parts[top, frame.part]
    slot = slot_of(board, stack.moves[top, frame.move - 1], part.reply)
    size = narrow(board, stack.sets[top], slot, stack.sets[top + 1])
    child.depth = depth_below(board, frame.depth, size)
    child.floor = part.low
    child.limit = frame.limit - frame.cost + part.low
    child.moves = -1


@kernel
def search_total(
    board: Board,
    survey: Survey,
    counting: Counting,
    memo: Memo,
    stack: Stack,
    posts: Ints,
    fuel: int,
) -> int:
    """Find the root's least total if that is below its limit, or else a bound that is not below.

    When the code is DONE, that number is the run's `value`.
    """
    run = stack.run[0]
    until = run.work + fuel
    while run.work <= until:
        if memo.stock[VACANCIES] <= 0:
            return MEMO_FULL
        top = run.top
        frame = stack.frames[top]
        if frame.moves < 0:
            open_total(board, survey, counting, memo, stack, top)
        if seek_part(board, counting, memo, stack, posts, top):
            if top + 1 == len(stack.frames):
                return STACK_FULL
            push_smallest(board, stack, top)
            run.top += 1
            continue
        if top or not run.partial:
            high = INFINITY if frame.question == NO_QUESTION else frame.best
            learn(memo, stack.sets[top], frame.depth, frame.best, high, frame.question, NO_COVER)
        if top == 0:
            run.value = frame.best
            return DONE
        parent = stack.frames[top - 1]
        parent.cost = min(parent.cost + frame.best - frame.floor, INFINITY)
        parent.part += 1
        run.top -= 1
    return PAUSED


# The worst case: do `depth` questions suffice? A frame's cost is 0 until its current move fails.
# This search has no use for the stack's `bounds`, and keeps there the slots of parts that failed.


@step
def open_worst(board: Board, survey: Survey, memo: Memo, stack: Stack, top: int) -> None:
    """Survey a new frame. Its moves are the questions whose parts all have room, by counting."""
    run = stack.run[0]
    frame = stack.frames[top]
    frame.opened = run.work
    run.work += survey_worst(board, survey, stack.sets[top], frame, stack.moves[top])
    order_moves(board, survey, memo, stack, top, ANY_DEPTH, survey.widest)
    frame.searched = frame.failures = frame.plan = frame.floor = 0
    frame.wants = FIRST_WANTS * frame.objects * len(board.widths)


@step
def holds_any(board: Board, part: Ints, candidates: Ints, slots: Ints) -> bool:
    """Does a part hold all the candidates that are in one of the slots?"""
    for i in range(len(slots)):
        word = 0
        while word < len(part) and not candidates[word] & board.masks[word, slots[i]] & ~part[word]:
            word += 1
        if word == len(part):
            return True
    return False


@step
def fail_move(stack: Stack, top: int, slot: int) -> None:
    """Give up the frame's current move, and remember the part that made it fail."""
    frame = stack.frames[top]
    stack.bounds[top, frame.failures] = slot
    frame.failures += 1
    frame.cost = INFINITY


@step
def split_worst(board: Board, memo: Memo, stack: Stack, top: int) -> None:
    """Begin the frame's next move: list its open parts, unless one is known to fail."""
    frame = stack.frames[top]
    part = stack.sets[top + 1]
    question = stack.moves[top, frame.move]
    depth = frame.depth - 1
    frame.move += 1
    frame.part = frame.cost = listed = 0
    for reply in range(board.widths[question]):
        slot = slot_of(board, question, reply)
        size = narrow(board, stack.sets[top], slot, part)
        if size - board.free <= depth or measure(board, part, size)[0] <= board.free:
            continue
        at = find(memo, part, ANY_DEPTH)
        low, high = bounds_at(memo, at)
        if low > depth:
            fail_move(stack, top, slot)
            break
        if high > depth:
            # A set is at least as hard as any of its subsets.
            if holds_any(board, part, stack.sets[top], stack.bounds[top, : frame.failures]):
                frame.cost = INFINITY
                break
            listed = add_part(stack.parts[top], listed, reply, size, at, low)
    frame.parts = listed


@step
def seek_move(board: Board, memo: Memo, stack: Stack, posts: Ints, top: int) -> bool:
    """Go through the frame's moves until one is not known to fail. Return False if all are."""
    frame = stack.frames[top]
    moves = stack.moves[top]
    while frame.cost and frame.move < frame.moves:
        take_turn(stack, posts, top)
        split_worst(board, memo, stack, top)
        stack.run[0].work += MOVE_FUEL + board.widths[moves[frame.move - 1]] * stack.sets.shape[1]
    return not frame.cost


@step
def push_largest(board: Board, stack: Stack, top: int) -> None:
    """Push the largest open part, which is the likeliest to fail."""
    frame, child = stack.frames[top], stack.frames[top + 1]
    part = stack.parts[top, frame.parts - 1 - frame.part]
    frame.slot = slot_of(board, stack.moves[top, frame.move - 1], part.reply)
    frame.searched = 1
    narrow(board, stack.sets[top], frame.slot, stack.sets[top + 1])
    child.depth = frame.depth - 1
    child.moves = -1


@kernel
def search_worst(
    board: Board,
    survey: Survey,
    stubborn: Stubborn,
    text: Text,
    memo: Memo,
    stack: Stack,
    posts: Ints,
    fuel: int,
) -> int:
    """Decide whether the root's depth suffices. The set covers need a `text`, but write nothing.

    When the code is DONE, the run's `value` is that depth if it suffices, or else a lower bound.
    """
    run, covering = stack.run[0], stubborn.cover.run[0]
    until = run.work + covering.work + fuel
    while run.work + covering.work <= until:
        if memo.stock[VACANCIES] <= 0:
            return MEMO_FULL
        top = run.top
        frame = stack.frames[top]
        candidates = stack.sets[top]
        if frame.moves < 0:
            open_worst(board, survey, memo, stack, top)
        failed = not seek_move(board, memo, stack, posts, top)
        cover = NO_COVER
        if not failed and frame.part < frame.parts:
            if frame.part == 0:
                cover = try_covers(board, stubborn, text, candidates, frame, run)
            if cover == NO_COVER:
                if top + 1 == len(stack.frames):
                    return STACK_FULL
                push_largest(board, stack, top)
                run.top += 1
                continue
            failed = True
        elif failed and frame.searched:
            note_refutation(frame, run.work - frame.opened)
        elif failed and top == 0:
            # The root has failed with no search, and a cover may show that it fails by far.
            cover = try_peeling(board, stubborn, text, candidates, frame, run)
        low = max(frame.depth + 1, frame.floor)
        if not failed:
            question = stack.moves[top, frame.move - 1]
            learn(memo, candidates, ANY_DEPTH, 1, frame.depth, question, NO_COVER)
        elif top or not run.partial:
            learn(memo, candidates, ANY_DEPTH, low, INFINITY, NO_QUESTION, cover)
        if top == 0:
            run.value = low if failed else frame.depth
            return DONE
        parent = stack.frames[top - 1]
        parent.part += 1
        if failed:
            fail_move(stack, top - 1, parent.slot)
        run.top -= 1
    return PAUSED
