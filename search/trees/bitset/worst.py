"""Depth-first search for a strategy within a given number of questions."""

from carole.search.kernels import ANY_DEPTH, DONE, INFINITY, MEMO_FULL, PAUSED, STACK_FULL, count
from carole.search.kernels.cover import advance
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
from carole.search.trees.bitset.board import Board, measure, narrow, slot_of
from carole.search.trees.bitset.prefetch import fetch_parts, is_large
from carole.search.trees.bitset.repeats import drop_repeats
from carole.search.trees.bitset.stubborn import PLANS, Stubborn, begin_cover, pose_cover
from carole.search.trees.bitset.survey import Survey, shortlist, sort_moves, take_survey
from carole.search.trees.counting import room
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record

FIRST_COVER, LONGEST_COVER = 1 << 16, 1 << 24  # fuel for one attempt, which cannot pause
SHARE = 16
MANY_MOVES = 1024  # so many are worth sifting for repeats
SHALLOW = 4  # with so few questions left, trying them is quicker and makes a shorter proof


@step
def list_questions(
    board: Board, survey: Survey, candidates: Ints, frame: Record, moves: Ints
) -> int:
    """List the questions after which counting leaves hope for the frame. Return the fuel used."""
    objects, weight = measure(board, candidates, count(candidates))
    k, b, fuel = take_survey(board, survey, candidates, weight)
    frame.objects, frame.weight, frame.k, frame.b = objects, weight, k, b
    most = room(k, b, board.free, frame.depth - 1, objects)
    frame.moves = shortlist(survey.widest, most + 1, moves)[0]
    if frame.moves > MANY_MOVES:
        fuel += 20 * frame.moves
        frame.moves = drop_repeats(board, candidates, moves, frame.moves, survey.hints)
    return fuel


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
def fail_question(stack: Stack, top: int, slot: int) -> None:
    """Note the part that failed. The stack's bounds, which only totals need, hold these slots."""
    frame = stack.frames[top]
    stack.bounds[top, frame.failures] = slot
    frame.failures, frame.cost = frame.failures + 1, INFINITY


@step
def split(board: Board, memo: Memo, stack: Stack, top: int) -> None:
    """Start on the frame's next question: list its open parts, unless one is known to fail."""
    frame, part = stack.frames[top], stack.sets[top + 1]
    question, depth, listed = stack.moves[top, frame.move], frame.depth - 1, 0
    frame.move, frame.part, frame.cost = frame.move + 1, 0, 0
    for reply in range(board.widths[question]):
        slot = slot_of(board, question, reply)
        size = narrow(board, stack.sets[top], slot, part)
        if size - board.free <= depth or measure(board, part, size)[0] <= board.free:
            continue
        at = find(memo, part, ANY_DEPTH)
        low, high = bounds_at(memo, at)
        if low > depth:
            fail_question(stack, top, slot)
            break
        if high > depth:
            if holds_any(board, part, stack.sets[top], stack.bounds[top, : frame.failures]):
                frame.cost = INFINITY
                break
            listed = add_part(stack.parts[top], listed, reply, size, at, low)
    frame.parts = listed


@step
def try_covers(
    board: Board, stubborn: Stubborn, text: Text, candidates: Ints, frame: Record, run: Record
) -> int:
    """Return the plan of a set cover that refutes the frame, or NO_COVER.

    Covers are everything to a lopsided game and nothing to others. So each level of the stack
    keeps an account: it earns a share of all work, and gains or loses by what its covers come to.
    A cover is worth at most half of what the level usually spends on a refutation without one.
    """
    fuel = min(FIRST_COVER + run.work // SHARE + frame.account, LONGEST_COVER)
    if frame.usual:
        fuel = min(fuel, frame.usual // 2)
    if frame.depth <= SHALLOW or fuel < frame.wants:
        return NO_COVER
    covering, cover = stubborn.cover.run[0], NO_COVER
    before = covering.work
    elements, frame.wants = 0, INFINITY
    while cover == NO_COVER and frame.plan < min(PLANS, frame.depth):
        if not elements or frame.plan == 1:
            elements = pose_cover(board, stubborn, candidates, frame.plan)
        begin_cover(board, stubborn, elements, frame, frame.plan)
        if advance(stubborn.cover, text, False, before + fuel - covering.work) == PAUSED:
            frame.wants = min(3 * fuel, LONGEST_COVER)
            frame.plan += fuel == LONGEST_COVER
            break
        if not covering.found:
            cover = frame.plan
        frame.plan += 1
    used = covering.work - before
    if cover == NO_COVER:
        frame.account -= used
    else:
        frame.account, run.work = frame.account + 2 * used, run.work + used
    return cover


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
    """Decide if the root's depth is enough: the value is that depth if so, else one more.

    A frame's cost is 0 until its current question fails.
    """
    run, covering = stack.run[0], stubborn.cover.run[0]
    top, fuel = run.top, fuel + run.work + covering.work
    while True:
        frame, candidates, moves = stack.frames[top], stack.sets[top], stack.moves[top]
        run.top, cover = top, NO_COVER
        if run.work + covering.work > fuel:
            return PAUSED
        if memo.stock[VACANCIES] <= 0:
            return MEMO_FULL
        if frame.moves < 0:
            frame.opened, frame.searched = run.work, 0
            run.work += list_questions(board, survey, candidates, frame, moves)
            if top == 0:
                frame.moves = keep_allowed(stack.allowed, moves, frame.moves)
            if is_large(memo):
                listed = moves[: frame.moves]
                fetch_parts(board, survey, memo, candidates, ANY_DEPTH, listed, stack.sets[top + 1])
            sort_moves(survey, survey.widest, frame.weight, moves, frame.moves)
            frame.move, frame.failures, frame.cost = 0, 0, INFINITY
            frame.plan, frame.wants = 0, 4 * frame.objects * len(moves)
        while frame.cost and frame.move < frame.moves:
            take_turn(stack, posts, top)
            split(board, memo, stack, top)
            run.work += 20 + board.widths[moves[frame.move - 1]] * len(candidates)
        if not frame.cost and frame.part < frame.parts:
            if not frame.part:
                cover = try_covers(board, stubborn, text, candidates, frame, run)
            if cover == NO_COVER:
                if top + 1 == len(stack.frames):
                    return STACK_FULL
                part = stack.parts[top, frame.parts - 1 - frame.part]  # the largest fails soonest
                frame.slot = slot_of(board, moves[frame.move - 1], part.reply)
                narrow(board, candidates, frame.slot, stack.sets[top + 1])
                frame.searched, top = 1, top + 1
                stack.frames[top].depth, stack.frames[top].moves = frame.depth - 1, -1
                continue
        failed = cover != NO_COVER or frame.cost != 0
        if failed and cover == NO_COVER and frame.searched:
            used = run.work - frame.opened
            frame.usual += (used - frame.usual) // 8 if frame.usual else used
        if failed and (top or not run.partial):
            learn(memo, candidates, ANY_DEPTH, frame.depth + 1, INFINITY, NO_QUESTION, cover)
        elif not failed:
            learn(memo, candidates, ANY_DEPTH, 1, frame.depth, moves[frame.move - 1], NO_COVER)
        if top == 0:
            run.value = frame.depth + failed
            return DONE
        top -= 1
        stack.frames[top].part += 1
        if failed:
            fail_question(stack, top, stack.frames[top].slot)
