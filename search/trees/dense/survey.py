"""A survey: a counting bound for every question on one set of candidates.

Questions are taken in blocks of WIDTH, with a lane of a vector for each. A block's parts are first
counted into rows, its *tally*, which has one of two layouts. By reply, a row holds the size of a
part. By candidate, which is shorter for a small set, a row holds how many candidates up to that one
give its reply. The tallies give the k and b of `counting`, and then the bounds. The questions that
are worth trying become *moves*, which wait in a heap.

A question's *place* in a survey is its own number, unless the play so far rules some out. Then the
others are listed, and only those get places.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH
from carole.search.trees.counting import Counting, room, totals_row
from carole.search.trees.dense import ENDLESS, NONE
from carole.search.trees.dense.allowed import list_allowed
from carole.search.trees.dense.board import UNRESTRICTED, Board, Bytes, Members, Shorts
from carole.search.trees.dense.vectors import (
    WIDTH,
    Vector,
    equal,
    exceeds,
    excess,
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

BATCH = 255  # so many candidates can be counted in a byte, before it is added to a row
GROUP = 8  # replies that are counted in one pass
FEW_REPLIES = 32  # with more, a pass for each group is slower than counting one by one
FEW_CANDIDATES = 120  # and with more of these, so is comparing them in pairs

# A move is a number that sorts by its bound, then by how uneven its parts are, then by question.
BOUND_SHIFT = 41
UNEVENNESS_SHIFT = 19
QUESTION_MASK = (1 << UNEVENNESS_SHIFT) - 1

REACH, IS_LISTED = range(2)


class Scores(NamedTuple):
    """What the latest survey found."""

    given: Bytes  # [candidate of a batch, lane], flat: its reply
    rows: Shorts  # [block, row, lane], flat: the tallies
    going_on: Shorts  # [place]: its parts on which play goes on
    widest: Shorts  # [place]: the size of its largest part
    bounds: Members  # [place]: its counting bound
    bends: Ints  # [i]: a size at which the counting bound gets steeper, and by how much
    extent: Ints  # [REACH]: how many places there are; [IS_LISTED]: 1 if the questions are listed
    listing: Members  # [0, place]: its question, if so; [1, question]: its place
    bits: Ints  # scratch for a set of questions


def new_scores(board: Board) -> Scores:
    """Room for any survey, and for the rows that the unrolled loops touch past the end."""
    secrets, questions = board.codes.shape
    rows = max(board.replies, min(2 * board.replies, FEW_CANDIDATES))
    return Scores(
        given=np.zeros((BATCH + 4) * WIDTH, board.codes.dtype),
        rows=np.zeros(rows * questions + GROUP * WIDTH, np.uint16),
        going_on=np.zeros(questions + WIDTH, np.uint16),
        widest=np.zeros(questions, np.uint16),
        bounds=np.zeros(questions + WIDTH, np.int32),
        bends=np.zeros((secrets + 1, 2), np.int64),
        extent=np.zeros(2, np.int64),
        listing=np.zeros((2, questions + WIDTH), np.int32),
        bits=np.zeros(board.having.shape[1], np.int64),
    )


@step
def give_places(board: Board, scores: Scores, members: Members, clues: int) -> int:
    """Give a place to each question that need be tried on a state. Return how many there are."""
    listing = scores.listing
    count = 0
    if board.restriction != UNRESTRICTED:
        count = list_allowed(board, members, clues, scores.bits, listing[0])
    scores.extent[IS_LISTED] = int(count > 0)
    scores.extent[REACH] = count if count else widen(board.reach[members[-1]])
    if count:
        for place in range(count):
            listing[1, listing[0, place]] = place
        save(listing, count, widen(listing[0, count - 1]))  # to fill the last block
    return int(scores.extent[REACH])


@step
def place_of(scores: Scores, question: int) -> int:
    """The place of a question that is allowed."""
    return int(widen(scores.listing[1, question])) if scores.extent[IS_LISTED] else question


# The tally of one block. A comparison gives -1 where it holds, so subtracting it counts.


@step
def parity_of(board: Board, members: Members) -> int:
    """1 if each question's replies are all odd or all even, so that two can share a row."""
    return board.parity if len(members) < len(board.winners) else 0


@step
def layout_of(board: Board, members: Members) -> tuple[bool, int]:
    """Whether a tally is by candidate, and its height: how many rows it has."""
    parity = parity_of(board, members)
    replies = (board.replies + parity) >> parity
    by_candidate = len(members) <= min(2 * replies, FEW_CANDIDATES)
    return by_candidate, len(members) if by_candidate else replies


@routine
def gather_listed(
    codes: Bytes, members: Members, asked: Members, parity: int, given: Bytes
) -> None:
    """As `gather`, for the first WIDTH of some questions."""
    for i in range(len(members)):
        replies, lanes = codes[members[i]], given[i * WIDTH :]
        for lane in range(WIDTH):
            lanes[lane] = replies[asked[lane] & QUESTION_MASK] | parity  # The mask shows no sign.


@step
def gather(board: Board, members: Members, first: int, parity: int, scores: Scores) -> None:
    """Copy the candidates' replies at the places from `first` on, made odd if `parity`."""
    given = scores.given
    if scores.extent[IS_LISTED]:
        gather_listed(board.codes, members, scores.listing[0, first:], parity, given)
        return
    for i in range(len(members)):
        replies = load(board.codes, members[i] * board.codes.shape[1] + first)
        save(given, i * WIDTH, replies | parity)


@step
def count_in_pairs(given: Bytes, size: int, rows: Shorts, at: int) -> None:
    """Tally by candidate, four at a time, so that each earlier one is loaded once for them all."""
    for i in range(0, size, 4):
        a = load(given, i * WIDTH)
        b = load(given, (i + 1) * WIDTH)
        c = load(given, (i + 2) * WIDTH)
        d = load(given, (i + 3) * WIDTH)
        like_a = zeros(given) + 1
        like_b = like_a - equal(b, a)
        like_c = like_a - equal(c, a) - equal(c, b)
        like_d = like_a - equal(d, a) - equal(d, b) - equal(d, c)
        for j in range(i):
            earlier = load(given, j * WIDTH)
            like_a -= equal(a, earlier)
            like_b -= equal(b, earlier)
            like_c -= equal(c, earlier)
            like_d -= equal(d, earlier)
        for j, count in enumerate((like_a, like_b, like_c, like_d)):
            save(rows, at + (i + j) * WIDTH, count)


@step
def count_group(given: Bytes, size: int, reply: int, gap: int, rows: Shorts, at: int) -> None:
    """Add to GROUP rows how often `reply`, `reply + gap` and so on are given."""
    a = b = c = d = e = f = g = h = zeros(given)  # named one by one, to stay in registers
    for i in range(size):
        lower = load(given, i * WIDTH) - reply
        upper = lower - 4 * gap
        a -= equal(lower, 0)
        b -= equal(lower, gap)
        c -= equal(lower, 2 * gap)
        d -= equal(lower, 3 * gap)
        e -= equal(upper, 0)
        f -= equal(upper, gap)
        g -= equal(upper, 2 * gap)
        h -= equal(upper, 3 * gap)
    for j, count in enumerate((a, b, c, d, e, f, g, h)):
        save(rows, at + j * WIDTH, load(rows, at + j * WIDTH) + count)


@step
def tally(board: Board, members: Members, first: int, scores: Scores) -> None:
    """Fill the rows of the block that starts at place `first`. Up to GROUP more are spoilt."""
    given, rows = scores.given, scores.rows
    by_candidate, height = layout_of(board, members)
    at = first * height
    if by_candidate:
        gather(board, members, first, 0, scores)
        count_in_pairs(given, len(members), rows, at)
        return
    parity = parity_of(board, members)
    for row in range(height):
        save(rows, at + row * WIDTH, 0)
    for start in range(0, len(members), BATCH):
        size = min(BATCH, len(members) - start)
        gather(board, members[start : start + size], first, parity, scores)
        if height <= FEW_REPLIES:
            for row in range(0, height, GROUP):
                reply = row << parity | parity
                count_group(given, size, reply, 1 + parity, rows, at + row * WIDTH)
        else:
            block = rows[at:]
            for i in range(size):
                replies = given[i * WIDTH :]
                for lane in range(WIDTH):
                    block[(widen(replies[lane]) >> parity) * WIDTH + lane] += 1


@step
def summarise(rows: Shorts, at: int, height: int, by_candidate: bool) -> tuple[Vector, ...]:
    """How many parts there are, how many have two candidates or more, and the largest size."""
    parts = pairs = widest = zeros(rows)
    for row in range(height):
        sizes = load(rows, at + row * WIDTH)
        if by_candidate:
            parts -= equal(sizes, 1)
            pairs -= equal(sizes, 2)
        else:
            parts -= exceeds(sizes, 0)
            pairs -= exceeds(sizes, 1)
        widest = larger(widest, sizes)
    return parts, pairs, widest


@step
def overflow(rows: Shorts, at: int, height: int, by_candidate: bool, most: int) -> Vector:
    """The candidates that are left if `most` are taken from every part."""
    left = zeros(rows)
    for row in range(height):
        sizes = load(rows, at + row * WIDTH)
        left = left - exceeds(sizes, most) if by_candidate else left + excess(sizes, most)
    return left


@step
def sum_of_squares(rows: Shorts, at: int, height: int, by_candidate: bool) -> int:
    """In one lane, the sum of the squared sizes of the parts. Note that n^2 = 1 + 3 + 5 + ..."""
    total = 0
    for row in range(height):
        size = widen(rows[at + row * WIDTH])
        total += 2 * size - 1 if by_candidate else size * size
    return total


# From tallies to bounds.


@step
def take_shape(board: Board, scores: Scores, members: Members, frame: Record) -> int:
    """Tally the questions, and give the frame its k and b. Return the largest part of any."""
    reach = give_places(board, scores, members, frame.clues)
    by_candidate, height = layout_of(board, members)
    k = b = widest = zeros(scores.rows)
    for first in range(0, reach, WIDTH):
        tally(board, members, first, scores)
        parts, pairs, wide = summarise(scores.rows, first * height, height, by_candidate)
        save(scores.going_on, first, pairs if board.free else parts)
        save(scores.widest, first, wide)
        k = larger(k, parts)
        widest = larger(widest, wide)
    # A question out of reach may have the parts of one that wins, and not win itself.
    if not board.free and (reach == len(board.columns) or scores.extent[IS_LISTED]):
        for i in range(len(members)):
            scores.going_on[place_of(scores, widen(board.winners[members[i]]))] -= 1
    if scores.extent[IS_LISTED]:
        save(scores.going_on, reach, 0)
    for first in range(0, reach, WIDTH):
        b = larger(b, load(scores.going_on, first))
    frame.k = max(largest(k), 2)
    frame.b = max(largest(b), 1)
    return int(largest(widest))


@step
def list_bends(totals: Ints, most: int, bends: Ints) -> int:
    """Write totals[n], for n up to `most`, as a sum of terms change * max(0, n - size).

    Each term can be summed over the parts in all lanes at once. Return the number of terms.
    """
    listed = slope = 0
    for size in range(most):
        change = totals[size + 1] - totals[size] - slope
        if change:
            bends[listed, 0] = size
            bends[listed, 1] = change
            slope += change
            listed += 1
    return listed


@step
def fill_bounds(
    board: Board, scores: Scores, members: Members, asking: int, bends: int, most: int
) -> int:
    """Bound each question by the cost of `asking` it and the terms of `bends`. Return the least.

    A question with a part of over `most` candidates gets ENDLESS.
    """
    by_candidate, height = layout_of(board, members)
    rows = scores.rows
    zero = zeros(scores.bounds)  # Adding to it widens the lanes of a tally to those of a bound.
    least = zero + ENDLESS
    for first in range(0, scores.extent[REACH], WIDTH):
        bound = zero + asking
        wide = load(scores.widest, first)
        widest = largest(wide)
        for i in range(bends):
            size = scores.bends[i, 0]
            if size >= widest:
                break
            left = zero + len(members)
            if size:
                left = zero + overflow(rows, first * height, height, by_candidate, size)
            bound += left * scores.bends[i, 1]
        too_wide = exceeds(zero + wide, most)
        bound = smaller(larger(bound, too_wide & ENDLESS), ENDLESS)
        save(scores.bounds, first, bound)
        least = smaller(least, bound)
    return int(smallest(least))


@routine
def survey(
    board: Board, scores: Scores, counting: Counting, members: Members, frame: Record, worst: bool
) -> tuple[int, int]:
    """Bound the total after each question; for the worst case, by 0. Return the least, and fuel.

    The bound is ENDLESS if the question changes nothing, or leaves too much for the frame's depth.
    """
    size = len(members)
    widest = take_shape(board, scores, members, frame)
    depth = frame.depth if frame.depth == ANY_DEPTH else frame.depth - 1
    most = min(room(frame.k, frame.b, board.free, depth, size), max(size - 1, 1), widest)
    if frame.depth <= 0:
        most = 0
    bends = 0
    if not worst:
        totals = counting.totals[totals_row(counting, frame.k, frame.b, board.free, size)]
        bends = list_bends(totals, most, scores.bends)
    least = fill_bounds(board, scores, members, 0 if worst else size, bends, most)
    if not board.free and not worst:
        # A candidate that the question names was counted as needing one more.
        for i in range(size):
            place = place_of(scores, widen(board.winners[members[i]]))
            if scores.bounds[place] < ENDLESS:
                scores.bounds[place] -= 1
            least = min(least, widen(scores.bounds[place]))
    if scores.extent[IS_LISTED]:
        save(scores.bounds, scores.extent[REACH], ENDLESS)
    if board.first != NONE and size == len(board.winners):
        prescribed = place_of(scores, board.first)
        least = widen(scores.bounds[prescribed])
        for place in range(len(scores.bounds)):
            scores.bounds[place] = least if place == prescribed else ENDLESS
    # Fuel goes by blocks, candidates and passes. It ignores WIDTH, to be the same on any machine.
    blocks = scores.extent[REACH] // 32 + 1
    return least, blocks * (size + 8) * (2 + min(size, board.replies) // GROUP)


# From bounds to a heap of moves.


@step
def shortlist(scores: Scores, limit: int, moves: Ints) -> int:
    """List the questions bounded below `limit`, in order. Return how many there are."""
    reach = scores.extent[REACH]
    listed = 0
    for first in range(0, reach, WIDTH):
        lanes = lanes_below(load(scores.bounds, first), min(limit, ENDLESS))
        while lanes:
            moves[listed] = first + lowest_bit(lanes)
            if moves[listed] < reach:
                listed += 1
            lanes &= lanes - 1
    if scores.extent[IS_LISTED]:
        for i in range(listed):
            moves[i] = scores.listing[0, moves[i]]
    return listed


@step
def least_from(scores: Scores, limit: int) -> int:
    """The least bound that is not below `limit`."""
    least = zeros(scores.bounds) + ENDLESS
    for first in range(0, scores.extent[REACH], WIDTH):
        bound = load(scores.bounds, first)
        below = exceeds(zeros(bound) + min(limit, ENDLESS), bound)
        least = smaller(least, bound | (below & ENDLESS))
    return int(smallest(least))


@step
def rate(board: Board, scores: Scores, members: Members, moves: Ints) -> None:
    """Make the listed questions into moves."""
    by_candidate, height = layout_of(board, members)
    scale = (1 << 52) // (len(members) * len(members))  # Unevenness runs up to 2^(52 - 31).
    for i in range(len(moves)):
        place = place_of(scores, moves[i])
        at = (place & -WIDTH) * height + (place & (WIDTH - 1))
        unevenness = sum_of_squares(scores.rows, at, height, by_candidate) * scale >> 31
        moves[i] |= widen(scores.bounds[place]) << BOUND_SHIFT | unevenness << UNEVENNESS_SHIFT


@step
def sink(heap: Ints, at: int, size: int) -> None:
    """Let a move sink below all smaller ones."""
    move = heap[at]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size:
            child += heap[child + 1] < heap[child]  # A branch here could not be predicted.
        if move <= heap[child]:
            break
        heap[at] = heap[child]
        at = child
    heap[at] = move


@routine
def heapify(heap: Ints) -> None:
    """Arrange moves as a binary heap, the least on top."""
    for at in range(len(heap) // 2 - 1, -1, -1):
        sink(heap, at, len(heap))


@step
def push(heap: Ints, frame: Record, move: int) -> None:
    """Add to a frame's moves."""
    at = frame.moves
    while at and heap[(at - 1) // 2] > move:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = move
    frame.moves += 1


@step
def pop(heap: Ints, frame: Record) -> int:
    """Take the least of a frame's moves."""
    least = heap[0]
    frame.moves -= 1
    heap[0] = heap[frame.moves]
    sink(heap, 0, frame.moves)
    return int(least)
