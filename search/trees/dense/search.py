"""Branch and bound for the least total, or for a strategy within a given number of questions.

A frame holds one set. It surveys the set, takes up its moves best first, and makes a frame for each
*open* part of a move: one on which counting may fall short. The worst case is searched in the same
way, with a cost of 0 for a set that can be finished within the frame's depth, and ENDLESS if not.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH, DONE, MEMO_FULL, PAUSED, STACK_FULL
from carole.search.kernels.sharing import is_posted, is_shared, keep_allowed, post
from carole.search.kernels.stack import RUN, record
from carole.search.trees.counting import Counting, new_counting, totals_row
from carole.search.trees.dense import ENDLESS, NONE
from carole.search.trees.dense.allowed import clues_after, key_of
from carole.search.trees.dense.board import (
    UNRESTRICTED,
    Board,
    Division,
    Members,
    depth_below,
    divide,
    is_settled,
    mix,
    serves_for,
)
from carole.search.trees.dense.memo import GLANCED, Memo, bounds_at, find, has_room, hash_of, learn
from carole.search.trees.dense.survey import (
    BOUND_SHIFT,
    QUESTION_MASK,
    Scores,
    heapify,
    least_from,
    new_scores,
    place_of,
    pop,
    push,
    rate,
    shortlist,
    survey,
)
from carole.search.trees.dense.symmetry import Group, Labels, new_labels, relabel, skip_images
from carole.search.trees.orbits import Orbits, fuel_used, no_orbits, thin_for_list
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record, Records, widen

FRAME = record(
    "start secrets "  # where its candidates start, and how many there are
    "depth "  # the questions that are left, or ANY_DEPTH
    "clues "  # as in `allowed`
    "limit "  # only costs below this are of interest
    "floor "  # a lower bound
    "k b "  # as in `counting`
    "serial hashed "  # `serial` tells it from other frames, and `hashed` its set from others
    "taken moves "  # how many moves were taken up, and how many are left; -1 on entry
    "current cost "  # the question in hand, and its lower bound
    "part parts "  # how many of its open parts are done, of how many
    "best "  # the least lower bound among the questions tried
    "question"  # the best question that came below the limit
)
PART = record(
    "start secrets reply depth clues "
    "low "  # the lower bound that the frame's cost counts for it
    "entry"  # in the memo, when it was listed
)
TRIED = 1 << 14  # places for divisions that were tried; a collision only hides a repeat
PUT_OFF = 1 << 62  # set in a move, which then comes after all others

# Fuel stands for time, and decides when the search pauses. These are rough prices.
SKIP_FUEL = 10  # for a move that is not tried
LIST_FUEL = 20  # for each question that is listed
LOOK_UP_FUEL = 50  # for a part, besides its candidates
RECALL_FUEL = 20  # for each candidate of a new frame
REPEAT_FUEL = 3  # for each candidate that is divided in vain
DIVIDE_FUEL = 4  # for each candidate that is divided, if the parts are then listed


class Tools(NamedTuple):
    """A game, and one thread's scratch for all its kernels."""

    board: Board
    group: Group
    labels: Labels
    orbits: Orbits  # for the symmetries that were found in a table, where `group` has none
    scores: Scores
    counting: Counting
    division: Division
    glancing: Records  # one FRAME, for a survey outside the stack
    shortlisted: Ints  # the questions that such a survey lists
    tried: Ints  # [hash of a division]: a frame's serial and a question; [TRIED]: the last serial


def new_tools(board: Board, group: Group) -> Tools:
    """The tools for one more thread."""
    secrets, questions = board.codes.shape
    return Tools(
        board,
        group,
        new_labels(group),
        no_orbits(),
        new_scores(board),
        new_counting(secrets),
        Division(*np.zeros((4, board.replies), np.int64)),
        glancing=np.zeros(1, FRAME),
        shortlisted=np.empty(questions + 1, np.int64),
        tried=np.zeros((TRIED + 1, 2), np.int64),
    )


class Stack(NamedTuple):
    """The path of a search, held in arrays so that it can pause."""

    run: Records  # one RUN
    frames: Records  # [frame]
    sets: Members  # [frame]: its candidates, among the other parts of the question above
    moves: Ints  # [frame]: a heap
    parts: Records  # [frame]: the open parts of its question, smallest first
    allowed: Ints  # [question]: 1 if it may be asked first


def new_stack(board: Board, height: int) -> Stack:
    """An empty stack with room for so many frames."""
    secrets, questions = board.codes.shape
    return Stack(
        run=np.zeros(1, RUN),
        frames=np.zeros(height, FRAME),
        sets=np.empty((height + 1, secrets), np.int32),
        moves=np.empty((height, questions + 1), np.int64),
        parts=np.empty((height, board.replies), PART),
        allowed=np.ones(questions, np.int64),
    )


@step
def key_at(place: Record, worst: bool) -> int:
    """What a memo has beside the set of a frame or a part."""
    return key_of(ANY_DEPTH if worst else place.depth, place.clues)


@step
def recalled(memo: Memo, members: Members, frame: Record, worst: bool) -> int:
    """The frame's cost, if the memo knows enough; or NONE."""
    low, high = bounds_at(memo, find(memo, members, key_at(frame, worst)))
    if not worst:
        return low if low >= min(frame.limit, high) else NONE
    if low > frame.depth:
        return ENDLESS
    return 0 if high <= frame.depth else NONE


@step
def open_frame(tools: Tools, stack: Stack, top: int, members: Members, worst: bool) -> int:
    """List the questions that counting and symmetry leave to try. Return the fuel used."""
    board, scores = tools.board, tools.scores
    frame, moves = stack.frames[top], stack.moves[top]
    least, fuel = survey(board, scores, tools.counting, members, frame, worst)
    listed = shortlist(scores, frame.limit, moves)
    flips = widen(board.flips[members[-1]])
    kept, _ = skip_images(tools.group, tools.labels, members, moves[:listed], flips, board.free)
    frame.moves = kept
    if top == 0:
        frame.moves = keep_allowed(stack.allowed, moves, frame.moves)
    frame.moves = thin_for_list(tools.orbits, members, moves[: frame.moves], False)
    fuel += fuel_used(tools.orbits)
    rate(board, scores, members, moves[: frame.moves])
    heapify(moves[: frame.moves])
    tools.tried[TRIED, 0] += 1
    frame.serial = tools.tried[TRIED, 0]
    frame.floor = max(frame.floor, least)
    frame.best = least_from(scores, frame.limit)
    frame.taken = 0
    frame.cost = ENDLESS
    frame.question = NONE
    key = key_of(frame.depth, frame.clues)
    frame.hashed = hash_of(members, key) << 20  # A post adds a question to this.
    return fuel + LIST_FUEL * listed


@step
def is_repeat(tools: Tools, members: Members, frame: Record, count: int) -> bool:
    """Has the frame already tried a question with these `count` parts, and as good a win?"""
    board, division = tools.board, tools.division
    if board.restriction != UNRESTRICTED:  # Then smaller parts, or even equal ones, may be harder.
        return False
    column = board.columns[frame.current]
    for i in range(count):
        division.marks[division.replies[i]] = i
    hashed = frame.serial
    for i in range(len(members)):
        hashed = hashed * 131 + division.marks[column[members[i]]]
    at = mix(hashed) >> 32 & (TRIED - 1)
    serial, question = tools.tried[at, 0], tools.tried[at, 1]
    if serial == frame.serial and serves_for(board, division, members, question, frame.current):
        return True
    tools.tried[at, 0] = frame.serial
    tools.tried[at, 1] = frame.current
    return False


@step
def list_parts(
    tools: Tools, frame: Record, first: int, count: int, sets: Members, parts: Records, worst: bool
) -> None:
    """List the open ones among the `count` parts in `sets`, smallest first.

    `first` is the frame's first candidate.
    """
    board, division, counting = tools.board, tools.division, tools.counting
    totals = counting.totals[totals_row(counting, frame.k, frame.b, board.free, frame.secrets)]
    frame.part = frame.parts = 0
    for i in range(count):
        reply = division.replies[i]
        size, end = division.sizes[reply], division.ends[reply]
        depth = depth_below(board, frame.depth, size)
        if (worst and depth == ANY_DEPTH) or is_settled(board, division, sets[end - size : end]):
            continue
        at = frame.parts
        while at and parts[at - 1].secrets > size:
            parts[at] = parts[at - 1]
            at -= 1
        frame.parts += 1
        part = parts[at]
        part.start, part.secrets = end - size, size
        part.reply = reply
        part.depth = depth
        part.clues = clues_after(board, frame.clues, first, frame.current, widen(sets[end - size]))
        part.low = 0 if worst else totals[size]
        part.entry = 0


@step
def glance(tools: Tools, memo: Memo, members: Members, part: Record) -> tuple[int, int]:
    """Bound a part's total by one survey. Return its entry, and the fuel used."""
    board, scores = tools.board, tools.scores
    frame = tools.glancing[0]
    frame.depth = part.depth
    frame.clues = part.clues
    least, fuel = survey(board, scores, tools.counting, members, frame, False)
    high, question = ENDLESS, NONE
    if len(members) <= 2 * frame.k:  # Counting is exact on parts of two.
        for i in range(shortlist(scores, least + 1, tools.shortlisted)):
            if scores.widest[place_of(scores, tools.shortlisted[i])] <= 2:
                high, question = least, tools.shortlisted[i]
                break
    at = learn(memo, members, key_at(part, False), least, high, question)
    memo.cells[at + GLANCED] = least
    return at, fuel


@step
def bound_parts(tools: Tools, memo: Memo, frame: Record, sets: Members, parts: Records) -> int:
    """Raise the frame's cost without a search, until it reaches the limit. Return the fuel used.

    One pass looks up the open parts, largest first. A second glances at those that were not found.
    """
    fuel = 0
    for turn in range(2 * frame.parts):
        if frame.cost >= frame.limit:
            break
        first_pass = turn < frame.parts
        part = parts[frame.parts - 1 - turn % frame.parts]
        members = sets[part.start : part.start + part.secrets]
        if first_pass:
            relabel(tools.group, tools.labels, members)
            fuel += part.secrets * (1 + 2 * tools.group.points.shape[1]) + LOOK_UP_FUEL
        if not part.entry:
            part.entry = find(memo, members, key_at(part, False))
        if not part.entry and not first_pass:
            part.entry, used = glance(tools, memo, members, part)
            fuel += used
        low = max(bounds_at(memo, part.entry)[0], part.low)
        frame.cost = min(frame.cost + low - part.low, ENDLESS)
        part.low = low
    return fuel


@step
def take_move(tools: Tools, memo: Memo, stack: Stack, posts: Ints, top: int, worst: bool) -> int:
    """Take up the frame's best move, unless it is hopeless or another thread's. Return the fuel."""
    frame = stack.frames[top]
    members = stack.sets[top, frame.start : frame.start + frame.secrets]
    move = pop(stack.moves[top], frame)
    # Every thread tries the first move, since the others are quicker once it has set a limit.
    is_confined = top == 0 and stack.run[0].partial != 0  # It was given its limit.
    may_wait = (frame.taken > 0 or is_confined) and move < PUT_OFF
    frame.taken += 1
    frame.current = move & QUESTION_MASK
    frame.cost = (move & ~PUT_OFF) >> BOUND_SHIFT
    if frame.cost >= frame.limit:
        return SKIP_FUEL
    if is_shared(posts, top, frame.secrets):
        post(posts, stack.run[0].thread, top, 0)
        if may_wait and is_posted(posts, frame.hashed + frame.current):
            push(stack.moves[top], frame, move | PUT_OFF)
            frame.cost = ENDLESS
            return SKIP_FUEL
        post(posts, stack.run[0].thread, top, frame.hashed + frame.current)
    sets, parts = stack.sets[top + 1], stack.parts[top]
    count = divide(tools.board, tools.division, members, frame.current, sets)
    if is_repeat(tools, members, frame, count):
        frame.cost = ENDLESS
        return REPEAT_FUEL * len(members)
    list_parts(tools, frame, widen(members[0]), count, sets, parts, worst)
    fuel = DIVIDE_FUEL * len(members)
    return fuel if worst else fuel + bound_parts(tools, memo, frame, sets, parts)


@step
def descend(tools: Tools, stack: Stack, top: int, worst: bool) -> None:
    """Make a frame for the next part: the smallest, or for the worst case the likeliest to fail."""
    frame, child = stack.frames[top], stack.frames[top + 1]
    part = stack.parts[top, frame.parts - 1 - frame.part if worst else frame.part]
    child.start, child.secrets = part.start, part.secrets
    child.depth = part.depth
    child.clues = part.clues
    child.moves = -1
    child.floor = part.low
    child.limit = frame.limit - frame.cost + part.low
    if worst:  # For a total, `bound_parts` has done this.
        relabel(
            tools.group, tools.labels, stack.sets[top + 1, part.start : part.start + part.secrets]
        )


@step
def ascend(stack: Stack, top: int, value: int, worst: bool) -> None:
    """Add the value of a finished frame to the cost of the question above it."""
    parent = stack.frames[top - 1]
    gain = value if worst else value - stack.parts[top - 1, parent.part].low
    parent.cost = ENDLESS if value == ENDLESS else min(parent.cost + gain, ENDLESS)
    parent.part += 1


@step
def remember(memo: Memo, members: Members, frame: Record, worst: bool) -> None:
    """Store what a finished frame has shown. For the worst case the bounds are on the depth."""
    found = frame.question != NONE
    if worst:
        low, high = (1, frame.depth) if found else (frame.depth + 1, ENDLESS)
    else:
        low, high = frame.best, frame.best if found else ENDLESS
    learn(memo, members, key_at(frame, worst), low, high, frame.question)


@kernel
def search(tools: Tools, memo: Memo, stack: Stack, posts: Ints, worst: bool, fuel: int) -> int:
    """Find the root's cost if it is below the limit, or else a lower bound that is not.

    `posts` is [thread, level]: the question that each thread is on.
    """
    run = stack.run[0]
    threads = len(posts)
    stop = run.work + fuel
    while run.work <= stop:
        if not has_room(memo, threads * tools.board.replies, threads * stack.sets.shape[1]):
            return MEMO_FULL
        top = run.top
        frame = stack.frames[top]
        members = stack.sets[top, frame.start : frame.start + frame.secrets]
        value = NONE
        if frame.moves < 0:  # The frame is new.
            value = recalled(memo, members, frame, worst)
            run.work += RECALL_FUEL * len(members)
            if value == NONE:
                run.work += open_frame(tools, stack, top, members, worst)
        elif frame.cost < frame.limit and frame.part < frame.parts:  # A part needs a search.
            if top + 1 == len(stack.frames):
                return STACK_FULL
            descend(tools, stack, top, worst)
            run.top += 1
        else:  # The question in hand is finished, or hopeless.
            frame.best = min(frame.best, frame.cost)
            if frame.cost < frame.limit:
                frame.limit = frame.cost
                frame.question = frame.current
            if frame.moves and (frame.question == NONE or frame.limit > frame.floor):
                run.work += take_move(tools, memo, stack, posts, top, worst)
            else:
                value = frame.best
                if top or not run.partial:
                    remember(memo, members, frame, worst)
        if value == NONE:
            continue
        if top == 0:
            if worst:
                value = frame.depth + 1 if value else frame.depth
            run.value = value
            return DONE
        ascend(stack, top, value, worst)
        run.top -= 1
    return PAUSED
