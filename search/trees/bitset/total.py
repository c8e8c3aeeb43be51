"""Branch and bound for the least total, perhaps within a limit on depth."""

from carole.search.kernels import ANY_DEPTH, DONE, INFINITY, MEMO_FULL, PAUSED, STACK_FULL, count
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
from carole.search.trees.bitset.board import Board, depth_below, huffman, measure, narrow, slot_of
from carole.search.trees.bitset.prefetch import fetch_parts, is_large
from carole.search.trees.bitset.survey import (
    Survey,
    bound_totals,
    shortlist,
    sort_moves,
    take_survey,
)
from carole.search.trees.counting import Counting, room, totals_row
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record


@step
def bound_questions(
    board: Board, survey: Survey, counting: Counting, candidates: Ints, frame: Record, bounds: Ints
) -> int:
    """Measure the frame's candidates, and bound the total after each question. Return the fuel."""
    objects, weight = measure(board, candidates, count(candidates))
    k, b, fuel = take_survey(board, survey, candidates, weight)
    frame.objects, frame.weight, frame.k, frame.b = objects, weight, k, b
    depth = frame.depth if frame.depth == ANY_DEPTH else frame.depth - 1
    most = room(k, b, board.free, depth, objects)
    totals = counting.totals[totals_row(counting, k, b, board.free, objects)]
    bound_totals(board, survey, totals, weight, most, bounds)
    return fuel


@step
def is_forced(board: Board, size: int, weight: int, low: int, depth: int) -> bool:
    """Is a lower bound so high that removing one candidate at a time reaches it?"""
    slowest = weight if size == board.free + 1 else size * (size + 1) // 2 - board.free
    return depth == ANY_DEPTH and low >= slowest and (size == weight or size == board.free + 1)


@step
def split(board: Board, counting: Counting, memo: Memo, stack: Stack, top: int) -> None:
    """Start on the frame's next question: list its open parts, with the best bounds at hand."""
    frame, part = stack.frames[top], stack.sets[top + 1]
    question = stack.moves[top, frame.move]
    totals = counting.totals[totals_row(counting, frame.k, frame.b, board.free, frame.objects)]
    cost, listed = stack.bounds[top, question], 0
    for reply in range(board.widths[question]):
        if cost >= frame.limit:
            break
        size = narrow(board, stack.sets[top], slot_of(board, question, reply), part)
        if size <= board.free + 1:
            continue
        objects, weight = measure(board, part, size)
        counted, depth = totals[objects] + weight - objects, depth_below(board, frame.depth, size)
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
    frame.move, frame.part, frame.parts, frame.cost = frame.move + 1, 0, listed, cost


@step
def close_question(frame: Record, question: int) -> None:
    frame.best = min(frame.best, frame.cost)
    if frame.cost < frame.limit:
        frame.limit, frame.question = frame.cost, question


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
    """Find the root's least total if it is below the limit, else a bound that is not."""
    run = stack.run[0]
    top, fuel = run.top, fuel + run.work
    while True:
        frame, candidates, moves = stack.frames[top], stack.sets[top], stack.moves[top]
        run.top = top
        if run.work > fuel:
            return PAUSED
        if memo.stock[VACANCIES] <= 0:
            return MEMO_FULL
        if frame.moves < 0:
            bounds = stack.bounds[top]
            run.work += bound_questions(board, survey, counting, candidates, frame, bounds)
            frame.moves, frame.best = shortlist(bounds, frame.limit, moves)
            if top == 0:
                frame.moves = keep_allowed(stack.allowed, moves, frame.moves)
            if is_large(memo):
                listed, part = moves[: frame.moves], stack.sets[top + 1]
                fetch_parts(board, survey, memo, candidates, frame.depth, listed, part)
            sort_moves(survey, bounds, frame.weight, moves, frame.moves)
            frame.move, frame.parts, frame.cost, frame.question = 0, 0, INFINITY, NO_QUESTION
        while frame.cost >= frame.limit or frame.part == frame.parts:
            if frame.move:
                close_question(frame, moves[frame.move - 1])
            if frame.move == frame.moves or frame.limit <= frame.floor:
                break
            take_turn(stack, posts, top)
            split(board, counting, memo, stack, top)
            run.work += 20 + board.widths[moves[frame.move - 1]] * len(candidates)
        else:
            if top + 1 == len(stack.frames):
                return STACK_FULL
            chosen, child = stack.parts[top, frame.part], stack.frames[top + 1]
            slot = slot_of(board, moves[frame.move - 1], chosen.reply)
            size = narrow(board, candidates, slot, stack.sets[top + 1])
            child.depth, child.floor, child.moves = (
                depth_below(board, frame.depth, size),
                chosen.low,
                -1,
            )
            child.limit = frame.limit - frame.cost + chosen.low
            top += 1
            continue
        high = INFINITY if frame.question == NO_QUESTION else frame.best
        if top or not run.partial:
            learn(memo, candidates, frame.depth, frame.best, high, frame.question, NO_COVER)
        if top == 0:
            run.value = frame.best
            return DONE
        top -= 1
        parent = stack.frames[top]
        parent.cost = min(parent.cost + frame.best - frame.floor, INFINITY)
        parent.part += 1
