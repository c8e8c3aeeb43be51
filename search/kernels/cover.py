"""Set cover: can `picks` of the sets cover all the elements but `spare` of them?

The search branches on the element that the fewest sets hold. With `writing`, it writes each of its
steps as docs/certificates.md specifies, so that a failed search is a refutation.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import DONE, PAUSED
from carole.search.kernels.board import copy, count
from carole.search.kernels.stack import record
from carole.search.kernels.text import COMMA, NULL, Text, is_full, put, put_all, put_number, put_set
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Records, lowest_bit, popcount

CASE = record(
    "picks spare "
    "element "  # the element to branch on; -1 on entry
    "option options"  # how many of the sets that hold it have been tried, of how many
)
RUN = record("top work found words")  # `words`: how many a set of elements takes
LAYERS = 3
PACKED = 128  # commoner elements hardly ever fit beside the rare ones


class Cover(NamedTuple):
    run: Records  # one RUN
    sets: Ints  # [set]: its elements
    holders: Ints  # [element]: its sets
    cases: Records  # [case]: the stack
    left: Ints  # [case]: the elements to cover
    allowed: Ints  # [case]: the sets that may be picked
    options: Ints  # [case]: the allowed sets that hold its element, largest first
    sizes: Ints  # [set]: how many of the elements left it holds
    degrees: Ints  # [element]: how many allowed sets hold it
    rarest: Ints  # the elements left, by degree
    tallies: Ints  # for sorting by counting
    hard: Ints  # a set of elements that few sets cover together
    layers: Ints  # [i]: the sets that hold more than i of those


def new_cover(sets: int, elements: int) -> Cover:
    def ints(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    across, down, height = -(-elements // 64), -(-sets // 64), elements + 2
    return Cover(
        np.zeros(1, RUN),
        ints(sets, across),
        ints(elements, down),
        np.zeros(height, CASE),
        ints(height, across),
        ints(height, down),
        ints(height, sets),
        ints(sets),
        ints(elements),
        ints(elements),
        ints(max(sets, elements) + 2),
        ints(across),
        ints(LAYERS, down),
    )


@step
def fill(bits: Ints, size: int) -> None:
    for word in range(len(bits)):
        rest = size - 64 * word
        bits[word] = -1 if rest >= 64 else (1 << max(rest, 0)) - 1


@step
def begin(cover: Cover, elements: int, picks: int, spare: int) -> None:
    run, case = cover.run[0], cover.cases[0]
    run.top, run.found, run.words = 0, 0, (elements + 63) >> 6
    case.picks, case.spare, case.element = picks, spare, -1
    fill(cover.left[0], elements)
    fill(cover.allowed[0], len(cover.sets))


@step
def most_covered(cover: Cover, left: Ints, allowed: Ints, elements: int, picks: int) -> int:
    """Fill in the sizes, and return the sum of the `picks` largest."""
    tallies, widest = cover.tallies, 0
    for size in range(elements + 1):
        tallies[size] = 0
    for word in range(len(allowed)):
        bits = allowed[word]
        while bits:
            chosen, size = 64 * word + lowest_bit(bits), 0
            bits &= bits - 1
            for i in range(len(left)):
                size += popcount(cover.sets[chosen, i] & left[i])
            cover.sizes[chosen], widest = size, max(widest, size)
            tallies[size] += 1
    covered = 0
    for size in range(widest, 0, -1):
        taken = min(picks, tallies[size])
        covered, picks = covered + taken * size, picks - taken
    return covered


@step
def sort_elements(cover: Cover, left: Ints, allowed: Ints) -> None:
    """Fill in the degrees, and list the elements that are left by them."""
    tallies, highest = cover.tallies, count(allowed)
    for degree in range(highest + 2):
        tallies[degree] = 0
    for word in range(len(left)):
        bits = left[word]
        while bits:
            element, degree = 64 * word + lowest_bit(bits), 0
            bits &= bits - 1
            for i in range(len(allowed)):
                degree += popcount(cover.holders[element, i] & allowed[i])
            cover.degrees[element] = degree
            tallies[degree + 1] += 1
    for degree in range(highest):
        tallies[degree + 1] += tallies[degree]
    for word in range(len(left)):
        bits = left[word]
        while bits:
            element = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            cover.rarest[tallies[cover.degrees[element]]] = element
            tallies[cover.degrees[element]] += 1


@step
def pack(cover: Cover, allowed: Ints, elements: int, most: int, picks: int) -> int:
    """Choose hard elements, at most `most` in any set. Return how many `picks` sets must miss."""
    layers, packed = cover.layers, 0
    fill(cover.hard, 0)
    for layer in range(most):
        fill(layers[layer], 0)
    for i in range(min(elements, PACKED + 4 * picks)):
        element, clash = cover.rarest[i], 0
        for word in range(len(allowed)):
            clash |= cover.holders[element, word] & layers[most - 1, word]
        if not clash:
            cover.hard[element >> 6] |= 1 << (element & 63)
            packed += 1
            for word in range(len(allowed)):
                holders = cover.holders[element, word] & allowed[word]
                for layer in range(most - 1, 0, -1):
                    layers[layer, word] |= layers[layer - 1, word] & holders
                layers[0, word] |= holders
    for layer in range(most):
        packed -= min(picks, count(layers[layer]))
    return packed


@step
def comes_before(cover: Cover, a: int, b: int, left: Ints) -> bool:
    """The order of a branch's cases: by size, then as unsigned numbers, both falling."""
    if cover.sizes[a] != cover.sizes[b]:
        return bool(cover.sizes[a] > cover.sizes[b])
    for word in range(len(left) - 1, -1, -1):
        x, y = cover.sets[a, word] & left[word], cover.sets[b, word] & left[word]
        if x != y:
            return bool(np.uint64(x) > np.uint64(y))
    return False


@step
def list_options(cover: Cover, element: int, left: Ints, allowed: Ints, options: Ints) -> int:
    listed = 0
    for word in range(len(allowed)):
        bits = cover.holders[element, word] & allowed[word]
        while bits:
            option, i = 64 * word + lowest_bit(bits), listed
            bits &= bits - 1
            while i and comes_before(cover, option, options[i - 1], left):
                options[i], i = options[i - 1], i - 1
            options[i], listed = option, listed + 1
    return listed


@step
def is_dominated(cover: Cover, options: Ints, i: int, left: Ints) -> bool:
    """Does an earlier option cover all that this one would?"""
    for j in range(i):
        more = 0
        for word in range(len(left)):
            more |= cover.sets[options[i], word] & ~cover.sets[options[j], word] & left[word]
        if not more:
            return True
    return False


@step
def open_case(cover: Cover, top: int, left: Ints, text: Text, writing: bool) -> bool:
    """Choose an element to branch on, unless counting refutes the case. Return whether it did."""
    case, allowed, elements = cover.cases[top], cover.allowed[top], count(left)
    if writing and top:
        put(text, COMMA)
    if most_covered(cover, left, allowed, elements, case.picks) + case.spare < elements:
        if writing:
            put_all(text, NULL)
        return False
    sort_elements(cover, left, allowed)
    for most in range(1, LAYERS + 1):
        if pack(cover, allowed, elements, most, case.picks) > case.spare:
            if writing:
                put_set(text, cover.hard[: len(left)])
            return False
    case.element, case.option = cover.rarest[0], 0
    case.options = list_options(cover, case.element, left, allowed, cover.options[top])
    if writing:
        put_number(text, case.element)
    return True


@step
def next_case(cover: Cover, top: int, left: Ints) -> bool:
    """Set up the next case of a branch above it on the stack, if there is one."""
    case, child, allowed = cover.cases[top], cover.cases[top + 1], cover.allowed[top]
    child.picks, child.spare, child.element = case.picks - 1, case.spare, -1
    while case.option < case.options:
        option = cover.options[top, case.option]
        allowed[option >> 6] &= ~(1 << (option & 63))
        case.option += 1
        if not is_dominated(cover, cover.options[top], case.option - 1, left):
            for word in range(len(left)):
                cover.left[top + 1, word] = left[word] & ~cover.sets[option, word]
            copy(allowed, cover.allowed[top + 1])
            return True
    if not case.spare:
        return False
    child.picks, child.spare, case.spare = case.picks, case.spare - 1, 0
    copy(left, cover.left[top + 1, : len(left)])
    cover.left[top + 1, case.element >> 6] ^= 1 << (case.element & 63)
    copy(allowed, cover.allowed[top + 1])
    return True


@step
def advance(cover: Cover, text: Text, writing: bool, fuel: int) -> int:
    """Search on. When DONE, `found` says if there is a cover, and the stack holds its sets."""
    run = cover.run[0]
    fuel += run.work
    while run.top >= 0:
        if run.work > fuel or (writing and is_full(text)):
            return PAUSED
        top, left = run.top, cover.left[run.top, : run.words]
        if cover.cases[top].element < 0:
            elements = count(left)
            if elements <= cover.cases[top].spare:
                run.found = 1
                break
            run.work += 20 + len(cover.sets) * len(left) + 4 * elements * cover.holders.shape[1]
            if not open_case(cover, top, left, text, writing):
                run.top -= 1
                continue
        run.top += 1 if next_case(cover, top, left) else -1
    return DONE


@kernel
def search_cover(
    cover: Cover, picks: int, text: Text, writing: bool, fresh: bool, fuel: int
) -> int:
    """Start or go on with the search for a cover of all the elements."""
    if fresh:
        begin(cover, len(cover.holders), picks, 0)
    return advance(cover, text, writing, fuel)
