"""A counting bound for every question on one set of candidates."""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH
from carole.search.trees.counting import Counting, room, totals_row
from carole.search.trees.dense import ENDLESS, NONE
from carole.search.trees.dense.board import Bytes, Grid, Members
from carole.search.trees.dense.tally import (
    BYTE,
    FEW_CANDIDATES,
    GROUP,
    Shorts,
    overflow,
    rows_needed,
    spread,
    summarise,
    tally,
)
from carole.search.trees.dense.vectors import (
    WIDTH,
    exceeds,
    lanes_below,
    larger,
    largest,
    load,
    save,
    smaller,
    smallest,
    zeros,
)
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints, Record, lowest_bit, widen

# A move is a number that sorts by its bound, then by how even its parts are, then by question.
BOUND_SHIFT, EVENNESS_SHIFT = 41, 19
QUESTION = (1 << EVENNESS_SHIFT) - 1


class Survey(NamedTuple):
    """The latest survey."""

    given: Bytes  # scratch for the tally
    rows: Shorts  # the tally of each block of WIDTH questions
    going_on: Shorts  # [question]: its parts on which play goes on
    widest: Shorts  # [question]: the size of its largest part
    bounds: Members  # [question]
    bends: Ints  # [i]: a size at which the counting bound gets steeper, and by how much


def new_survey(grid: Grid) -> Survey:
    secrets, questions = grid.codes.shape
    rows = max(grid.replies, min(2 * grid.replies, FEW_CANDIDATES))
    return Survey(
        np.zeros((BYTE + 4) * WIDTH, grid.codes.dtype),
        np.zeros(rows * questions + GROUP * WIDTH, np.uint16),
        np.zeros(questions, np.uint16),
        np.zeros(questions, np.uint16),
        np.zeros(questions, np.int32),
        np.zeros((secrets + 1, 2), np.int64),
    )


@step
def layout(grid: Grid, members: Members) -> tuple[int, int, bool, int]:
    """The questions to try, the parity, and the layout of the tally."""
    parity = grid.parity * (len(members) < len(grid.winners))
    by_candidate, count = rows_needed(grid, len(members), parity)
    return widen(grid.reach[members[-1]]), parity, by_candidate, count


@step
def take_shape(grid: Grid, survey: Survey, members: Members, frame: Record) -> int:
    """Tally the questions, and give the frame its k and b. Return the largest part of any."""
    reach, parity, by_candidate, count = layout(grid, members)
    k = b = widest = zeros(survey.rows)
    for first in range(0, reach, WIDTH):
        tally(grid, members, first, parity, survey.given, survey.rows, first * count)
        parts, pairs, wide = summarise(survey.rows, first * count, count, by_candidate)
        save(survey.going_on, first, pairs if grid.free else parts)
        save(survey.widest, first, wide)
        k, widest = larger(k, parts), larger(widest, wide)
    # A question out of reach may have the parts of one that wins, and not win itself.
    if not grid.free and reach == len(grid.columns):
        for i in range(len(members)):
            survey.going_on[grid.winners[members[i]]] -= 1
    for first in range(0, reach, WIDTH):
        b = larger(b, load(survey.going_on, first))
    frame.k, frame.b = max(largest(k), 2), max(largest(b), 1)
    return int(largest(widest))


@step
def list_bends(totals: Ints, most: int, bends: Ints) -> int:
    """Write totals[n], for n up to `most`, as a sum of terms change * max(0, n - size)."""
    listed = slope = 0
    for size in range(most):
        bends[listed, 0], bends[listed, 1] = size, totals[size + 1] - totals[size] - slope
        slope += bends[listed, 1]
        listed += bends[listed, 1] != 0
    return listed


@routine
def take_survey(
    grid: Grid, survey: Survey, counting: Counting, members: Members, frame: Record, worst: bool
) -> tuple[int, int]:
    """Bound the total after each question; for the worst case, by 0. Return the least, and fuel.

    The bound is ENDLESS if the question changes nothing, or leaves too much for the frame's depth.
    """
    size, rows, bends = len(members), survey.rows, survey.bends
    reach, _, by_candidate, count = layout(grid, members)
    widest = take_shape(grid, survey, members, frame)
    depth = frame.depth if frame.depth == ANY_DEPTH else frame.depth - 1
    most = min(room(frame.k, frame.b, grid.free, depth, size), max(size - 1, 1), widest)
    most, listed = most * (frame.depth > 0), 0
    if not worst:
        totals = counting.totals[totals_row(counting, frame.k, frame.b, grid.free, size)]
        listed = list_bends(totals, most, bends)
    least = zeros(survey.bounds) + ENDLESS
    for first in range(0, reach, WIDTH):
        bound, wide = zeros(survey.bounds) + (0 if worst else size), load(survey.widest, first)
        top = largest(wide)
        for i in range(listed):
            if bends[i, 0] >= top:
                break
            left = zeros(survey.bounds) + size
            if bends[i, 0]:
                left = zeros(left) + overflow(rows, first * count, count, by_candidate, bends[i, 0])
            bound += left * bends[i, 1]
        bound = smaller(larger(bound, exceeds(zeros(bound) + wide, most) & ENDLESS), ENDLESS)
        save(survey.bounds, first, bound)
        least = smaller(least, bound)
    lowest = smallest(least)
    if not grid.free and not worst:
        for i in range(size):
            question = grid.winners[members[i]]
            survey.bounds[question] -= survey.bounds[question] < ENDLESS
            lowest = min(lowest, widen(survey.bounds[question]))
    if grid.first != NONE and size == len(grid.winners):
        lowest = widen(survey.bounds[grid.first])
        for question in range(len(survey.bounds)):
            survey.bounds[question] = lowest if question == grid.first else ENDLESS
    return lowest, (reach // 32 + 1) * (size + 8) * (2 + min(size, grid.replies) // 8)


@step
def shortlist(grid: Grid, survey: Survey, members: Members, limit: int, moves: Ints) -> int:
    """List the questions bounded below `limit`, in order. Return how many there are."""
    reach, listed = layout(grid, members)[0], 0
    for first in range(0, reach, WIDTH):
        bits = lanes_below(load(survey.bounds, first), min(limit, ENDLESS))
        while bits:
            moves[listed] = first + lowest_bit(bits)
            listed, bits = listed + (moves[listed] < reach), bits & (bits - 1)
    return listed


@step
def least_from(grid: Grid, survey: Survey, members: Members, limit: int) -> int:
    """The least bound that is not below `limit`."""
    least = zeros(survey.bounds) + ENDLESS
    for first in range(0, layout(grid, members)[0], WIDTH):
        bound = load(survey.bounds, first)
        below = exceeds(zeros(bound) + min(limit, ENDLESS), bound)
        least = smaller(least, bound | (below & ENDLESS))
    return int(smallest(least))


@step
def rate(grid: Grid, survey: Survey, members: Members, moves: Ints) -> None:
    """Make the listed questions into moves."""
    _, _, by_candidate, count = layout(grid, members)
    scale = (1 << 52) // (len(members) * len(members))
    for i in range(len(moves)):
        question = moves[i]
        at = (question & -WIDTH) * count + (question & (WIDTH - 1))
        evenness = spread(survey.rows, at, count, by_candidate) * scale >> 31
        moves[i] |= widen(survey.bounds[question]) << BOUND_SHIFT | evenness << EVENNESS_SHIFT


@step
def sink(heap: Ints, at: int, size: int) -> None:
    move = heap[at]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += child + 1 < size and heap[child + 1] < heap[child]
        if move <= heap[child]:
            break
        heap[at], at = heap[child], child
    heap[at] = move


@routine
def heapify(heap: Ints) -> None:
    for at in range(len(heap) // 2 - 1, -1, -1):
        sink(heap, at, len(heap))


@step
def push(heap: Ints, size: int, move: int) -> None:
    while size and heap[(size - 1) // 2] > move:
        heap[size], size = heap[(size - 1) // 2], (size - 1) // 2
    heap[size] = move


@step
def pop(heap: Ints, size: int) -> int:
    first, heap[0] = heap[0], heap[size - 1]
    sink(heap, 0, size - 1)
    return int(first)
