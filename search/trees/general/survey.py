"""Bounding and ranking every question on one set. docs/certificates/general.md has the proofs.

A question is *useful* if every reply removes a candidate. As in `counting`, none has more than k
replies on the candidates, nor more than b after which play goes on.
"""

from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.kernels import INFINITY
from carole.search.trees.counting import Counting, best_yield, merge_leaves, totals_row
from carole.search.trees.general import NO_CAP, OVER, PACE
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints, lowest_bit, popcount

TINY = 1e-9  # keeps ranks apart, and finite, where a cost, a weight or a gain is 0
PART_FUEL = 20  # a rough price for measuring a part; for a total, also for each of its candidates
LOW, HIGH = 0, 1  # the two bounds on a slot's part


class Board(NamedTuple):
    """The game, as the kernels read it. A winning reply has an empty slot."""

    masks: Ints  # [slot, word]: the secrets that may give this reply
    starts: Ints  # [question]: its first slot; and at the end, the number of slots
    winning: Ints  # [question]: 1 if it names some secret
    costs: Ints  # [question]
    by_cost: Ints  # the questions, cheapest first
    weights: Ints  # [secret]
    owners: Ints  # [secret]: its object
    tangled: Ints  # the set of secrets that are close to another: of one object, or inseparable
    circles: Ints  # [tangled secret]: its row of `close`
    close: Ints  # [circle, word]: a tangled secret, and those that are close to it
    dearest: int  # of the costs
    free: int  # play is over when at most this many objects are left
    worst: bool  # the objective is the worst case, and not the total
    overlaps: bool  # some cell allows several replies


class Scratch(NamedTuple):
    """What one thread's latest survey found."""

    sizes: Ints  # [slot]: the candidates in it
    places: Ints  # [question]: its place among the useful ones by cost, or -1
    sums: Ints  # [i]: the cost of the i cheapest useful questions
    needs: Ints  # [objects]: the questions that they need, by counting
    part: Ints  # the set that is being measured
    left: Ints  # its tangled secrets that are not yet counted
    ranks: NDArray[np.float64]  # [question]: the lower, the sooner it is tried
    counting: Counting


class Shape(NamedTuple):
    """What the bounds on all questions share."""

    cap: int
    useful: int  # how many questions are
    row: int  # of `Counting.totals`
    weight: int  # of the candidates; 1 for the worst case
    doubt: float


@step
def narrow(board: Board, candidates: Ints, slot: int, part: Ints) -> int:
    """Fill `part` with the candidates that may give a reply, and count them."""
    size = 0
    for word in range(len(part) - 1):
        part[word] = candidates[word] & board.masks[slot, word]
        size += popcount(part[word])
    return size


@step
def cap_below(board: Board, cap: int, cost: int, size: int) -> int:
    """A part's cap. Every useful question removes a candidate, so a high enough cap is none."""
    binds = cost <= cap and cap - cost < (size - board.free) * board.dearest
    return cap - cost if binds else NO_CAP


@step
def is_one_object(board: Board, part: Ints) -> bool:
    previous = -1
    for word in range(len(part) - 1):
        bits = part[word]
        while bits:
            owner = board.owners[64 * word + lowest_bit(bits)]
            if previous >= 0 and owner != previous:
                return False
            previous = owner
            bits &= bits - 1
    return True


@routine
def is_stuck(board: Board, part: Ints) -> bool:
    """Are the candidates of one object, or is no question sure to remove one?"""
    if is_one_object(board, part):
        return True
    for question in range(len(board.costs)):
        useful = True
        for slot in range(board.starts[question], board.starts[question + 1]):
            removed = 0
            for word in range(len(part) - 1):
                removed |= part[word] & ~board.masks[slot, word]
            useful &= removed != 0
        if useful:
            return False
    return True


@step
def take_circle(board: Board, left: Ints, first: int) -> int:
    """Remove the lowest secret, in word `first`, and those close to it. For a total, weigh them."""
    circle = board.circles[64 * first + lowest_bit(left[first])]
    weight = 0
    for word in range(first, len(left)):
        bits = left[word] & board.close[circle, word]
        left[word] ^= bits
        while bits and not board.worst:
            weight += board.weights[64 * word + lowest_bit(bits)]
            bits &= bits - 1
    return weight


@routine
def measure(board: Board, scratch: Scratch, part: Ints, size: int) -> tuple[int, int]:
    """Pick secrets that no leaf can share. Return their number, and the weight of the set.

    For a total they stand for the objects, whose weights go into the queue for `huffman`.
    """
    left, leaves = scratch.left, scratch.counting.leaves
    objects = weight = 0
    for word in range(len(left)):
        left[word] = part[word] & board.tangled[word]
        bits = part[word] & ~board.tangled[word]
        if board.worst:
            objects += popcount(bits)
            continue
        while bits:
            leaves[objects] = board.weights[64 * word + lowest_bit(bits)]
            weight += leaves[objects]
            objects += 1
            bits &= bits - 1
    for word in range(len(left)):
        while left[word]:
            leaves[objects] = take_circle(board, left, word)
            weight += leaves[objects]
            objects += 1
    # One circle may hold them all, and yet play may have to go on.
    if board.overlaps and objects == board.free and size > 2 and not is_stuck(board, part):
        objects += 1
    return objects, 1 if board.worst else weight


@routine
def huffman(counting: Counting, objects: int, k: int) -> int:
    """The least weighted total of any tree with at most k branches at a node."""
    leaves = counting.leaves
    gap = 1  # A Shell sort, with Knuth's gaps, puts the lightest first.
    while 9 * gap < objects:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, objects):
            weight = leaves[i]
            j = i
            while j >= gap and leaves[j - gap] > weight:
                leaves[j] = leaves[j - gap]
                j -= gap
            leaves[j] = weight
        gap //= 3
    return merge_leaves(counting, objects, k)


@step
def cheapest(sums: Ints, useful: int, asked: int, count: int) -> int:
    """The cost of so many useful questions, the cheapest but for the one at place `asked`."""
    if count <= asked:
        return int(sums[count])
    return int(sums[min(count + 1, useful)] - sums[min(asked + 1, useful)] + sums[asked])


@routine
def least_total(
    scratch: Scratch, row: int, objects: int, weight: int, useful: int, asked: int
) -> int:
    """Bound the total of the set just measured: count questions, and spread them evenly over it."""
    if not weight:
        return 0
    counting = scratch.counting
    total = huffman(counting, objects, counting.filled[row, 0])
    deeper = max(0, counting.totals[row, objects] - objects)
    total = max(total, weight + counting.leaves[0] * deeper)
    each, rest = total // weight, total % weight
    fewer = cheapest(scratch.sums, useful, asked, each)
    return (weight - rest) * fewer + rest * cheapest(scratch.sums, useful, asked, each + 1)


@step
def find_useful(
    board: Board, scratch: Scratch, candidates: Ints, size: int
) -> tuple[int, int, int]:
    """Fill in the sizes, places and sums. Return k, b and the number of useful questions."""
    k, b = 2, 1
    useful = 0
    for i in range(len(board.costs)):
        question = board.by_cost[i]
        replies = board.winning[question]
        going_on = widest = 0
        for slot in range(board.starts[question], board.starts[question + 1]):
            held = 0
            for word in range(len(candidates) - 1):
                held += popcount(candidates[word] & board.masks[slot, word])
            scratch.sizes[slot] = held
            widest = max(widest, held)
            if held > 0:
                replies += 1
            if held > board.free:
                going_on += 1
        scratch.places[question] = useful if widest < size else -1
        if widest < size:
            scratch.sums[useful + 1] = scratch.sums[useful] + board.costs[question]
            useful += 1
            k = max(k, replies)
            b = max(b, going_on)
    return k, b, useful


@step
def fill_needs(needs: Ints, k: int, b: int, free: int, size: int) -> None:
    depth = 0
    room = free
    for objects in range(size + 1):
        while room < objects:
            depth += 1
            room = best_yield(k, b, room, 1)
        needs[objects] = depth


@step
def doubt(board: Board, objects: int, size: int, share: float) -> float:
    """A guess at the work that is left in a set, which has this share of the weight."""
    if board.worst:
        return float((objects - board.free) * size)
    return (share + TINY * size) * log(objects + 1 - board.free)


@step
def rank(board: Board, question: int, before: float, after: float, most: float) -> float:
    """The cost of a question for what it gains, by the doubt in all its parts and in the worst."""
    gain = 1 - after / before
    if board.worst:  # The worst part matters most. It may have no doubt, so 0.5 is added.
        gain = log(before / (most + 0.5)) / (1 + 0.1 * after / before)
    return float(board.costs[question] / max(board.dearest, 1) + TINY) / max(gain, TINY)


@step
def bound_question(
    board: Board,
    scratch: Scratch,
    candidates: Ints,
    shape: Shape,
    question: int,
    limit: int,
    ranges: Ints,
) -> tuple[int, int]:
    """Rank a question, and fill in the `ranges` of its slots. Return its bound, and the fuel."""
    part, sums = scratch.part, scratch.sums
    asked = scratch.places[question]
    cost = board.costs[question]
    bound = INFINITY if asked < 0 or 0 <= shape.cap < cost else shape.weight * cost
    after = most = 0.0
    fuel = 0
    for slot in range(board.starts[question], board.starts[question + 1]):
        ranges[slot, LOW] = OVER
        size = scratch.sizes[slot]
        if bound >= limit or size <= board.free:
            continue
        narrow(board, candidates, slot, part)
        objects, weight = measure(board, scratch, part, size)
        fuel += PART_FUEL + size * (len(part) if board.worst else PART_FUEL)
        if objects <= board.free:
            continue
        low = cheapest(sums, shape.useful, asked, scratch.needs[objects])
        if board.worst:
            bound = max(bound, cost + low)
        elif 0 <= shape.cap < cost + low:
            bound = INFINITY
        else:
            low = least_total(scratch, shape.row, objects, weight, shape.useful, asked)
            bound += low
        ranges[slot, LOW] = low
        ranges[slot, HIGH] = INFINITY
        if cap_below(board, shape.cap, cost, size) == NO_CAP:
            ranges[slot, HIGH] = (size - board.free) * board.dearest * weight
        left = doubt(board, objects, size, weight / max(shape.weight, 1))
        after += left
        most = max(most, left)
    same_costs = sums[shape.useful] == shape.useful * board.dearest
    if same_costs and not board.worst and shape.weight and bound < limit:
        # The bound is then the best guess, and doubt only breaks ties.
        mean = bound / (shape.weight * max(board.dearest, 1))
        scratch.ranks[question] = mean + after / shape.doubt / 1e3
    else:
        scratch.ranks[question] = rank(board, question, shape.doubt, after, most)
    return bound, fuel


@routine
def survey(
    board: Board, scratch: Scratch, candidates: Ints, limit: int, bounds: Ints, ranges: Ints
) -> tuple[int, int]:
    """Fill in `bounds` for each question, no further than `limit`, and `ranges` for each slot.

    Return the candidates' own counting bound, and the fuel used.
    """
    size = 0
    for word in range(len(candidates) - 1):
        size += popcount(candidates[word])
    k, b, useful = find_useful(board, scratch, candidates, size)
    fill_needs(scratch.needs, k, b, board.free, size)
    objects, weight = measure(board, scratch, candidates, size)
    if board.worst:
        row = 0
        own = cheapest(scratch.sums, useful, useful, scratch.needs[objects])
    else:
        row = totals_row(scratch.counting, k, b, board.free, size)
        own = least_total(scratch, row, objects, weight, useful, useful)
    cap = candidates[len(candidates) - 1]
    shape = Shape(cap, useful, row, weight, doubt(board, objects, size, 1.0))
    fuel = len(ranges) * len(candidates)
    for question in range(len(bounds)):
        bound, used = bound_question(board, scratch, candidates, shape, question, limit, ranges)
        bounds[question] = bound
        fuel += used
    return own, fuel * PACE
