"""Branch and bound for the least total, or for a strategy within a given number of questions."""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH, DONE, MEMO_FULL, PAUSED, STACK_FULL
from carole.search.kernels.sharing import is_posted, is_shared, keep_allowed, post
from carole.search.kernels.stack import RUN, record
from carole.search.trees.counting import Counting, totals_row
from carole.search.trees.dense import ENDLESS, NONE
from carole.search.trees.dense.board import (
    Division,
    Grid,
    Members,
    depth_below,
    divide,
    is_settled,
    mix,
    serves_for,
)
from carole.search.trees.dense.memo import GLANCED, Store, bounds_at, find, has_room, hash_of, learn
from carole.search.trees.dense.survey import (
    BOUND_SHIFT,
    QUESTION,
    Survey,
    heapify,
    least_from,
    pop,
    push,
    rate,
    shortlist,
    take_survey,
)
from carole.search.trees.dense.symmetry import Group, Labels, relabel, skip_images
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record, Records

FRAME = record(
    "start secrets "  # where its candidates are
    "depth "  # the questions that are left, or ANY_DEPTH
    "limit "  # only costs below this are of interest; for the worst case a cost is 0 or ENDLESS
    "floor "  # a lower bound
    "k b serial hashed "  # `serial` tells it from other frames, and `hashed` its set from others
    "taken moves "  # how many were taken up, and how many are left; -1 on entry
    "current cost "  # the question in hand, and its lower bound
    "part parts "  # how many of its open parts are done, of how many
    "best "  # the least lower bound among the questions tried
    "question"  # the best question that came below the limit
)
PART = record("start secrets reply depth low entry")  # `entry`: in the memo, when it was listed
TRIED = 1 << 14
PUT_OFF = 1 << 62  # in a move, which then comes after all others


class Tools(NamedTuple):
    """A game, and the scratch that all its kernels share."""

    grid: Grid
    group: Group
    labels: Labels
    survey: Survey
    counting: Counting
    division: Division
    glancing: Records  # one FRAME
    shortlisted: Ints  # [question]
    tried: (
        Ints  # [hash of a division]: a frame's serial and a question; at the end, the last serial
    )


class Stack(NamedTuple):
    run: Records  # one RUN
    frames: Records  # [frame]
    sets: Members  # [frame]: its candidates, among the other parts of the question above
    moves: Ints  # [frame]: a heap
    parts: Records  # [frame]: the open parts of its question, smallest first
    allowed: Ints  # [question]: 1 if it may be asked first


def new_stack(grid: Grid, height: int) -> Stack:
    secrets, questions = grid.codes.shape
    return Stack(
        np.zeros(1, RUN),
        np.zeros(height, FRAME),
        np.empty((height + 1, secrets), np.int32),
        np.empty((height, questions + 1), np.int64),
        np.empty((height, grid.replies), PART),
        np.ones(questions, np.int64),
    )


@step
def is_repeat(tools: Tools, members: Members, frame: Record, count: int) -> bool:
    """Has the frame tried a question with these `count` parts already, and no worse a win?"""
    division, column, hashed = tools.division, tools.grid.columns[frame.current], frame.serial
    for i in range(count):
        division.numbers[division.replies[i]] = i
    for i in range(len(members)):
        hashed = hashed * 131 + division.numbers[column[members[i]]]
    at = mix(hashed) >> 32 & (TRIED - 1)
    serial, question = tools.tried[at, 0], tools.tried[at, 1]
    if serial == frame.serial and serves_for(
        tools.grid, division, members, question, frame.current
    ):
        return True
    tools.tried[at, 0], tools.tried[at, 1] = frame.serial, frame.current
    return False


@step
def list_parts(
    tools: Tools, frame: Record, count: int, sets: Members, parts: Records, worst: bool
) -> None:
    """List those of the `count` parts in `sets` on which counting may fall short."""
    grid, division, counting = tools.grid, tools.division, tools.counting
    totals = counting.totals[totals_row(counting, frame.k, frame.b, grid.free, frame.secrets)]
    frame.part = frame.parts = 0
    for i in range(count):
        reply = division.replies[i]
        size, end = division.sizes[reply], division.ends[reply]
        depth = depth_below(grid, frame.depth, size)
        if (worst and depth == ANY_DEPTH) or is_settled(grid, division, sets[end - size : end]):
            continue
        at = frame.parts
        while at and parts[at - 1].secrets > size:
            parts[at], at = parts[at - 1], at - 1
        part, frame.parts = parts[at], frame.parts + 1
        part.start, part.secrets, part.reply, part.depth = end - size, size, reply, depth
        part.low, part.entry = 0 if worst else totals[size], 0


@step
def glance(tools: Tools, memo: Store, members: Members, depth: int) -> tuple[int, int]:
    """Bound a set's total by one survey. Return its entry, and the fuel used."""
    grid, survey, frame = tools.grid, tools.survey, tools.glancing[0]
    frame.depth = depth
    least, fuel = take_survey(grid, survey, tools.counting, members, frame, False)
    high, question = ENDLESS, NONE
    if len(members) <= 2 * frame.k:  # Counting is exact on parts of two.
        for i in range(shortlist(grid, survey, members, least + 1, tools.shortlisted)):
            if survey.widest[tools.shortlisted[i]] <= 2:
                high, question = least, tools.shortlisted[i]
                break
    at = learn(memo, members, depth, least, high, question)
    memo.cells[at + GLANCED] = least
    return at, fuel


@step
def bound_parts(tools: Tools, memo: Store, frame: Record, sets: Members, parts: Records) -> int:
    """Look up the open parts, and then glance at the new ones, while there is hope. Return fuel."""
    fuel = 0
    for turn in range(2 * frame.parts):
        part = parts[frame.parts - 1 - turn % frame.parts]
        members = sets[part.start : part.start + part.secrets]
        if frame.cost >= frame.limit:
            break
        if turn < frame.parts:
            relabel(tools.group, tools.labels, members)
            fuel += part.secrets * (1 + 2 * tools.group.points.shape[1]) + 50
        if not part.entry:
            part.entry = find(memo, members, part.depth)
        if not part.entry and turn >= frame.parts:
            part.entry, used = glance(tools, memo, members, part.depth)
            fuel += used
        low = max(bounds_at(memo, part.entry)[0], part.low)
        frame.cost, part.low = min(frame.cost + low - part.low, ENDLESS), low
    return fuel


@step
def open_frame(tools: Tools, stack: Stack, top: int, members: Members, worst: bool) -> int:
    """List the questions that counting and symmetry leave to try. Return the fuel used."""
    grid, survey, frame, moves = tools.grid, tools.survey, stack.frames[top], stack.moves[top]
    least, fuel = take_survey(grid, survey, tools.counting, members, frame, worst)
    listed = shortlist(grid, survey, members, frame.limit, moves)
    frame.moves = skip_images(tools.group, tools.labels, members, moves[:listed])[0]
    if top == 0:
        frame.moves = keep_allowed(stack.allowed, moves, frame.moves)
    rate(grid, survey, members, moves[: frame.moves])
    heapify(moves[: frame.moves])
    tools.tried[TRIED, 0] += 1
    frame.serial, frame.floor = tools.tried[TRIED, 0], max(frame.floor, least)
    frame.best = least_from(grid, survey, members, frame.limit)
    frame.taken, frame.cost, frame.question = 0, ENDLESS, NONE
    frame.hashed = hash_of(members, frame.depth) << 20
    return fuel + 20 * listed


@step
def next_question(
    tools: Tools, memo: Store, stack: Stack, posts: Ints, top: int, worst: bool
) -> int:
    """Take up the frame's best move, unless it is hopeless or another thread's. Return the fuel."""
    frame, sets, parts = stack.frames[top], stack.sets[top + 1], stack.parts[top]
    members = stack.sets[top, frame.start : frame.start + frame.secrets]
    move, frame.moves = pop(stack.moves[top], frame.moves), frame.moves - 1
    # The first is for all threads, since the others are quicker once it has set a limit.
    firm, frame.taken = not frame.taken or move >= PUT_OFF, frame.taken + 1
    frame.current, frame.cost = move & QUESTION, (move & ~PUT_OFF) >> BOUND_SHIFT
    if frame.cost >= frame.limit:
        return 10
    if is_shared(posts, top, frame.secrets):
        post(posts, stack.run[0].thread, top, 0)
        if not firm and is_posted(posts, frame.hashed + frame.current):
            push(stack.moves[top], frame.moves, move | PUT_OFF)
            frame.moves, frame.cost = frame.moves + 1, ENDLESS
            return 10
        post(posts, stack.run[0].thread, top, frame.hashed + frame.current)
    count = divide(tools.grid, tools.division, members, frame.current, sets)
    if is_repeat(tools, members, frame, count):
        frame.cost = ENDLESS
        return 3 * len(members)
    list_parts(tools, frame, count, sets, parts, worst)
    return 4 * len(members) + (0 if worst else bound_parts(tools, memo, frame, sets, parts))


@step
def recalled(memo: Store, members: Members, frame: Record, worst: bool) -> int:
    """The frame's cost, if the memo knows enough; or NONE."""
    low, high = bounds_at(memo, find(memo, members, ANY_DEPTH if worst else frame.depth))
    if worst:
        return ENDLESS if low > frame.depth else 0 if high <= frame.depth else NONE
    return low if low >= min(frame.limit, high) else NONE


@step
def descend(tools: Tools, stack: Stack, top: int, worst: bool) -> None:
    """Make a frame for the next part: the smallest, or for the worst case the likeliest to fail."""
    frame, child = stack.frames[top], stack.frames[top + 1]
    part = stack.parts[top, frame.parts - 1 - frame.part if worst else frame.part]
    child.start, child.secrets, child.depth, child.moves = part.start, part.secrets, part.depth, -1
    child.floor, child.limit = part.low, frame.limit - frame.cost + part.low
    if worst:
        members = stack.sets[top + 1, part.start : part.start + part.secrets]
        relabel(tools.group, tools.labels, members)


@step
def remember(memo: Store, members: Members, frame: Record, worst: bool) -> None:
    found = frame.question != NONE
    if worst:
        low, high = (1, frame.depth) if found else (frame.depth + 1, ENDLESS)
        learn(memo, members, ANY_DEPTH, low, high, frame.question)
    else:
        high = frame.best if found else ENDLESS
        learn(memo, members, frame.depth, frame.best, high, frame.question)


@kernel
def search(tools: Tools, memo: Store, stack: Stack, posts: Ints, worst: bool, fuel: int) -> int:
    """Find the root's cost if it is below the limit, else a bound that is not."""
    run = stack.run[0]
    fuel += run.work
    while run.work <= fuel:
        top, value = run.top, NONE
        frame = stack.frames[top]
        members = stack.sets[top, frame.start : frame.start + frame.secrets]
        if not has_room(memo, len(posts) * tools.grid.replies, len(posts) * stack.sets.shape[1]):
            return MEMO_FULL
        if frame.moves < 0:
            value = recalled(memo, members, frame, worst)
            run.work += 20 * len(members)
            if value == NONE:
                run.work += open_frame(tools, stack, top, members, worst)
        elif frame.cost < frame.limit and frame.part < frame.parts:
            if top + 1 == len(stack.frames):
                return STACK_FULL
            descend(tools, stack, top, worst)
            run.top += 1
        else:
            frame.best = min(frame.best, frame.cost)
            if frame.cost < frame.limit:
                frame.limit, frame.question = frame.cost, frame.current
            if frame.moves and (frame.question == NONE or frame.limit > frame.floor):
                run.work += next_question(tools, memo, stack, posts, top, worst)
            else:
                value = frame.best
                if top or not run.partial:
                    remember(memo, members, frame, worst)
        if value != NONE and top == 0:
            run.value = frame.depth + (value > 0) if worst else value
            return DONE
        if value != NONE:
            run.top, parent = top - 1, stack.frames[top - 1]
            gain = value if worst else value - stack.parts[top - 1, parent.part].low
            cost = ENDLESS if value == ENDLESS else min(parent.cost + gain, ENDLESS)
            parent.cost, parent.part = cost, parent.part + 1
    return PAUSED
