"""The lemmas for a total. Each claims just the most that larger ones demand of it.

A lemma rests on smaller sets only, so they are taken largest first, and every demand on a lemma is
known before its turn. The demands are the lower bounds in a memo of their own, which forgets none.
The lemma in hand is the first frame of a stack.
"""

from typing import NamedTuple

from carole.search.kernels import DONE, FORGOTTEN, INFINITY, MEMO_FULL, PAUSED, copy
from carole.search.kernels.memo import NO_QUESTION, VACANCIES, Memo
from carole.search.kernels.stack import add_part, record
from carole.search.kernels.text import (
    CLOSE,
    COMMA,
    NULL,
    OPEN,
    Text,
    is_full,
    put,
    put_all,
    put_exact,
    put_number,
)
from carole.search.trees.general import NO_CAP, OVER, PACE
from carole.search.trees.general.search import MOVE_FUEL, Stack, fill_part, look_up, note
from carole.search.trees.general.survey import LOW, Board, Scratch, survey
from carole.search.trees.orbits import Orbits, fuel_used, put_keepers, thin_for_bits
from carole.support.jit import kernel, routine, step
from carole.support.jit.machine import Ints, Records

ROOT = 1  # the lemma on all the secrets; 0 stands for none
PARENT, QUESTION, REPLY = range(3)  # a lemma's set is this part of the set of a written lemma
NEXT = 3  # the next waiting lemma with as many candidates, or 0
TALLY = record(
    "made written "  # the last lemma to be made; how many are written
    "current secrets "  # the lemma in hand, or 0; and the size of its set
    "searched"  # 1 if the run's `value` is the result of a search of the frame's current part
)


class Waiting(NamedTuple):
    """The lemmas of which something is demanded."""

    tally: Records  # one TALLY
    sets: Ints  # [lemma]: its candidates and their cap
    links: Ints  # [lemma]: PARENT, QUESTION, REPLY and NEXT
    by_size: Ints  # [number of candidates]: the first such lemma that waits, or 0


@step
def take_lemma(waiting: Waiting) -> int:
    """Take in hand one of the largest lemmas that wait, and return it; or 0 if none is left."""
    tally = waiting.tally[0]
    while tally.secrets and not waiting.by_size[tally.secrets]:
        tally.secrets -= 1
    tally.current = waiting.by_size[tally.secrets]
    waiting.by_size[tally.secrets] = waiting.links[tally.current, NEXT]
    return int(tally.current)


@routine
def demand(board: Board, demands: Memo, stack: Stack, waiting: Waiting, i: int, known: int) -> None:
    """Have a lemma show of the frame's part i what its question lacks, up to a `known` bound."""
    frame, part, key = stack.frames[0], stack.parts[0, i], stack.sets[1]
    bound = min(known, part.low + frame.limit - frame.cost)
    if bound <= part.low:
        return
    fill_part(board, stack.sets[0], frame.question, part.reply, key)
    if not look_up(demands, key)[0]:
        tally = waiting.tally[0]
        tally.made += 1
        copy(key, waiting.sets[tally.made])
        links = waiting.links[tally.made]
        links[PARENT] = tally.written
        links[QUESTION] = frame.question
        links[REPLY] = part.reply - board.starts[frame.question]
        links[NEXT] = waiting.by_size[part.secrets]
        waiting.by_size[part.secrets] = tally.made
    note(demands, key, bound, INFINITY, NO_QUESTION)
    frame.cost += bound - part.low
    part.low = bound


@step
def take_move(board: Board, memo: Memo, demands: Memo, stack: Stack, waiting: Waiting) -> None:
    """Start on a question, and demand what the memo knows of its parts until that is enough.

    The smallest parts come first, since their lemmas are cheap and shared.
    """
    frame, parts, key = stack.frames[0], stack.parts[0], stack.sets[1]
    question = frame.question
    frame.cost = stack.bounds[0, question]
    frame.part = frame.parts = 0
    for slot in range(board.starts[question], board.starts[question + 1]):
        counted = stack.ranges[0, slot, LOW]
        if frame.cost < frame.limit and counted != OVER:
            size = fill_part(board, stack.sets[0], question, slot, key)
            shown = max(counted, look_up(demands, key)[0])
            frame.cost += shown - counted
            frame.parts = add_part(parts, frame.parts, slot, size, 0, shown)
    for i in range(frame.parts):
        if frame.cost < frame.limit:
            fill_part(board, stack.sets[0], question, parts[i].reply, key)
            demand(board, demands, stack, waiting, i, look_up(memo, key)[0])


@step
def needs_search(board: Board, memo: Memo, demands: Memo, stack: Stack, waiting: Waiting) -> bool:
    """If the question still lacks something, pose a search of the next part that may supply it."""
    frame, tally, run = stack.frames[0], waiting.tally[0], stack.run[0]
    if tally.searched:
        tally.searched = 0
        demand(board, demands, stack, waiting, frame.part, run.value)
        frame.part += 1
    while frame.cost < frame.limit:
        if frame.part == frame.parts:
            raise AssertionError("a lower bound in the memo is wrong")
        part = stack.parts[0, frame.part]
        fill_part(board, stack.sets[0], frame.question, part.reply, stack.sets[1])
        if look_up(memo, stack.sets[1])[1] > part.low:
            run.value = part.low + frame.limit - frame.cost
            tally.searched = 1
            return True
        frame.part += 1
    return False


@step
def list_moves(board: Board, scratch: Scratch, orbits: Orbits, stack: Stack) -> int:
    """List the questions that counting and symmetry leave to the lemma in hand. Return the fuel."""
    frame, bounds, moves = stack.frames[0], stack.bounds[0], stack.moves[0]
    fuel = survey(board, scratch, stack.sets[0], frame.limit, bounds, stack.ranges[0])[1]
    frame.move = listed = 0
    for question in range(len(bounds)):
        if bounds[question] < frame.limit:
            moves[listed] = question
            listed += 1
    frame.moves = thin_for_bits(orbits, stack.sets[0, :-1], moves[:listed], True)
    return fuel + fuel_used(orbits)


@step
def put_lemma(text: Text, orbits: Orbits, waiting: Waiting, bound: int) -> None:
    """Write the lemma in hand and the symmetries that it cites, and let go of it."""
    tally = waiting.tally[0]
    if tally.written:
        put(text, COMMA)
    put(text, OPEN)
    put_exact(text, bound)
    for field in (PARENT, QUESTION, REPLY):
        put(text, COMMA)
        if tally.current == ROOT:
            put_all(text, NULL)
        else:
            put_number(text, waiting.links[tally.current, field])
    cap = waiting.sets[tally.current, -1]
    if cap != NO_CAP:
        put(text, COMMA)
        put_exact(text, cap)
    put(text, CLOSE)
    tally.written += 1 + put_keepers(orbits, text, tally.written)
    tally.current = 0


@kernel
def write_lemmas(
    board: Board,
    scratch: Scratch,
    memo: Memo,
    orbits: Orbits,
    demands: Memo,
    stack: Stack,
    waiting: Waiting,
    text: Text,
    fuel: int,
) -> int:
    """Write lemmas until none waits. At first the root waits, and the frame has its limit.

    MEMO_FULL asks for room for more lemmas. FORGOTTEN asks for a search of the stack's second set,
    up to the run's `value`; the result belongs in that same place.
    """
    run, frame, tally = stack.run[0], stack.frames[0], waiting.tally[0]
    replies = stack.parts.shape[1]
    stop = run.work + fuel
    while run.work <= stop and not is_full(text):
        if min(demands.stock[VACANCIES], len(waiting.sets) - tally.made) <= replies:
            return MEMO_FULL
        if not tally.current:
            if not take_lemma(waiting):
                return DONE
            copy(waiting.sets[tally.current], stack.sets[0])
            if tally.current != ROOT:
                frame.limit = look_up(demands, stack.sets[0])[0]
            run.work += list_moves(board, scratch, orbits, stack)
        elif needs_search(board, memo, demands, stack, waiting):
            return FORGOTTEN
        if frame.move == frame.moves:
            put_lemma(text, orbits, waiting, frame.limit)
        else:
            frame.question = stack.moves[0, frame.move]
            frame.move += 1
            take_move(board, memo, demands, stack, waiting)
            run.work += MOVE_FUEL * PACE
    return PAUSED
