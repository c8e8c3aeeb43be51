"""Bounding and ranking every question on one set. docs/general-certificates.md has the proofs."""

from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.kernels import INFINITY
from carole.search.trees.counting import Counting, best_yield, merge_leaves, totals_row
from carole.search.trees.general import NO_CAP, OVER, PACE
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints, lowest_bit, popcount

TINY = 1e-9


class Layout(NamedTuple):
    """A slot is one reply to one question. A winning reply has an empty slot."""

    masks: Ints  # [slot, word]: the secrets that may give this reply
    starts: Ints  # [question]: its first slot; and at the end, the number of slots
    winning: Ints  # [question]: 1 if it names some secret
    costs: Ints  # [question]
    by_cost: Ints  # the questions, cheapest first
    weights: Ints  # [secret]
    owners: Ints  # [secret]: its object
    tangled: Ints  # the set of secrets that are close to another: of one object, or inseparable
    circles: Ints  # [tangled secret]: its row of `close`
    close: Ints  # [circle, word]
    dearest: int  # of the costs
    free: int  # play is over when at most this many objects are left
    worst: bool
    overlaps: bool


class Scratch(NamedTuple):
    sizes: Ints  # [slot]: the candidates in it
    places: Ints  # [question]: its place among the useful ones by cost, or -1
    sums: Ints  # [i]: the cost of the i cheapest useful questions
    needs: Ints  # [objects]: the questions that they need, by counting
    part: Ints
    left: Ints
    ranks: NDArray[np.float64]  # [question]: the lower, the sooner it is tried
    counting: Counting


@step
def narrow(layout: Layout, candidates: Ints, slot: int, part: Ints) -> int:
    """Fill `part` with the candidates that may give a reply, and count them."""
    size = 0
    for word in range(len(part) - 1):
        part[word] = candidates[word] & layout.masks[slot, word]
        size += popcount(part[word])
    return size


@step
def cap_below(layout: Layout, cap: int, cost: int, size: int) -> int:
    """Every useful question removes a candidate, so a high enough cap is none."""
    binds = cost <= cap and cap - cost < (size - layout.free) * layout.dearest
    return cap - cost if binds else NO_CAP


@routine
def is_stuck(layout: Layout, part: Ints) -> bool:
    """Are the candidates of one object, or is no question sure to remove one?"""
    owner, several = -1, False
    for word in range(len(part) - 1):
        bits = part[word]
        while bits and not several:
            previous, owner = owner, layout.owners[64 * word + lowest_bit(bits)]
            bits, several = bits & (bits - 1), 0 <= previous != owner
    for question in range(len(layout.costs) * several):
        useful = True
        for slot in range(layout.starts[question], layout.starts[question + 1]):
            removed = 0
            for word in range(len(part) - 1):
                removed |= part[word] & ~layout.masks[slot, word]
            useful &= removed != 0
        if useful:
            return False
    return True


@routine
def measure(layout: Layout, scratch: Scratch, part: Ints, size: int) -> tuple[int, int]:
    """Pick secrets that no leaf can share. Return their number, and the weight of the set.

    For a total they stand for the objects, whose weights go into the queue for `huffman`.
    """
    left, leaves, objects, weight = scratch.left, scratch.counting.leaves, 0, 0
    for word in range(len(left)):
        left[word], bits = part[word] & layout.tangled[word], part[word] & ~layout.tangled[word]
        if layout.worst:
            objects += popcount(bits)
        while bits and not layout.worst:
            leaves[objects] = layout.weights[64 * word + lowest_bit(bits)]
            objects, weight, bits = objects + 1, weight + leaves[objects], bits & (bits - 1)
    for first in range(len(left)):
        while left[first]:
            circle, gathered = layout.circles[64 * first + lowest_bit(left[first])], 0
            for word in range(first, len(left)):
                bits = left[word] & layout.close[circle, word]
                left[word] ^= bits
                while bits and not layout.worst:
                    gathered += layout.weights[64 * word + lowest_bit(bits)]
                    bits &= bits - 1
            leaves[objects], objects, weight = gathered, objects + 1, weight + gathered
    if layout.overlaps and objects == layout.free and size > 2 and not is_stuck(layout, part):
        objects += 1
    return objects, 1 if layout.worst else weight


@routine
def huffman(counting: Counting, objects: int, k: int) -> int:
    """The least weighted total of any tree with at most k branches at a node. Sorts the leaves."""
    leaves, gap = counting.leaves, 1
    while 9 * gap < objects:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, objects):
            weight, j = leaves[i], i
            while j >= gap and leaves[j - gap] > weight:
                leaves[j], j = leaves[j - gap], j - gap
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
    """For the set just measured: count questions, then spread them evenly over its weight."""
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
def find_shape(
    layout: Layout, scratch: Scratch, candidates: Ints, size: int
) -> tuple[int, int, int]:
    """Fill in the sizes, places and sums. Return k, b and the number of useful questions."""
    k, b, useful = 2, 1, 0
    for i in range(len(layout.costs)):
        question = layout.by_cost[i]
        replies, going_on, widest = layout.winning[question], 0, 0
        for slot in range(layout.starts[question], layout.starts[question + 1]):
            held = 0
            for word in range(len(candidates) - 1):
                held += popcount(candidates[word] & layout.masks[slot, word])
            scratch.sizes[slot], widest = held, max(widest, held)
            replies, going_on = replies + (held > 0), going_on + (held > layout.free)
        scratch.places[question] = useful if widest < size else -1
        if widest < size:
            scratch.sums[useful + 1] = scratch.sums[useful] + layout.costs[question]
            k, b, useful = max(k, replies), max(b, going_on), useful + 1
    return k, b, useful


@step
def fill_needs(needs: Ints, k: int, b: int, free: int, size: int) -> None:
    depth, room = 0, free
    for objects in range(size + 1):
        while room < objects:
            depth, room = depth + 1, best_yield(k, b, room, 1)
        needs[objects] = depth


@step
def doubt(layout: Layout, objects: int, size: int, share: float) -> float:
    """A guess at the work that is left in a set, which has this share of the weight."""
    if layout.worst:
        return float((objects - layout.free) * size)
    return (share + TINY * size) * log(objects + 1 - layout.free)


@step
def rank(layout: Layout, question: int, before: float, after: float, most: float) -> float:
    """The cost of a question for what it gains, by the doubt in all its parts and in the worst."""
    gain = 1 - after / before
    if layout.worst:
        gain = log(before / (most + 0.5)) / (1 + 0.1 * after / before)
    return float(layout.costs[question] / max(layout.dearest, 1) + TINY) / max(gain, TINY)


@routine
def survey(
    layout: Layout, scratch: Scratch, candidates: Ints, limit: int, bounds: Ints, parts: Ints
) -> tuple[int, int, int]:
    """Bound each question, no further than `limit`; and each of its parts, from both sides.

    Return the candidates' weight (1 for the worst case), their own bound, and the fuel used.
    """
    size, cap, part, sums = 0, candidates[len(candidates) - 1], scratch.part, scratch.sums
    for word in range(len(candidates) - 1):
        size += popcount(candidates[word])
    k, b, useful = find_shape(layout, scratch, candidates, size)
    fill_needs(scratch.needs, k, b, layout.free, size)
    row = 0 if layout.worst else totals_row(scratch.counting, k, b, layout.free, size)
    objects, whole = measure(layout, scratch, candidates, size)
    own = cheapest(sums, useful, useful, scratch.needs[objects])
    if not layout.worst:
        own = least_total(scratch, row, objects, whole, useful, useful)
    before, fuel = doubt(layout, objects, size, 1.0), len(parts) * len(part)
    for question in range(len(bounds)):
        asked, cost = scratch.places[question], layout.costs[question]
        bound, after, most = whole * cost, 0.0, 0.0
        if asked < 0 or 0 <= cap < cost:
            bound = INFINITY
        for slot in range(layout.starts[question], layout.starts[question + 1]):
            parts[slot, 0], size = OVER, scratch.sizes[slot]
            if bound >= limit or size <= layout.free:
                continue
            narrow(layout, candidates, slot, part)
            objects, weight = measure(layout, scratch, part, size)
            fuel += 20 + size * (len(part) if layout.worst else 20)
            if objects <= layout.free:
                continue
            low = cheapest(sums, useful, asked, scratch.needs[objects])
            if layout.worst:
                bound = max(bound, cost + low)
            elif 0 <= cap < cost + low:
                bound = INFINITY
            else:
                low = least_total(scratch, row, objects, weight, useful, asked)
                bound += low
            slowest = (size - layout.free) * layout.dearest * weight
            parts[slot, 0] = low
            parts[slot, 1] = slowest if cap_below(layout, cap, cost, size) == NO_CAP else INFINITY
            left = doubt(layout, objects, size, weight / max(whole, 1))
            after, most = after + left, max(most, left)
        bounds[question], scratch.ranks[question] = (
            bound,
            rank(layout, question, before, after, most),
        )
        if not layout.worst and whole and sums[useful] == useful * layout.dearest and bound < limit:
            # Where all cost the same, the bound is the best guess.
            scratch.ranks[question] = (
                bound / (whole * max(layout.dearest, 1)) + after / before / 1e3
            )
    return whole, own, fuel * PACE
