"""Set cover: can `picks` of the sets cover all the elements but `spare` of them?

A case is one such question, about the elements that are left and the sets that are still allowed.
Unless counting refutes it, the search branches on the element that the fewest sets hold. With
`writing`, it writes each step as a certificate gives it, so that a failed search is a refutation.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import DONE, PAUSED, copy, count, fill
from carole.search.kernels.stack import record
from carole.search.kernels.text import COMMA, NULL, Text, is_full, put, put_all, put_number, put_set
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record, Records, lowest_bit, popcount

CASE = record(
    "picks spare "
    "element "  # the element to branch on; -1 until the case is opened
    "option options"  # how many of the sets that hold it have been tried, of how many
)
RUN = record(
    "top work "  # the current case, and all the fuel used so far
    "found "  # 1 if there is a cover
    "words"  # how many words a set of elements takes
)
LAYERS = 3  # `pack` is tried with up to so many hard elements in a set; each try takes time
# `pack` looks only at the rarest elements, since commoner ones hardly ever fit beside them.
PACKED, PACKED_PER_PICK = 128, 4
CASE_FUEL = 20  # for opening a case, besides the fuel that grows with its size


class Cover(NamedTuple):
    """A problem (`sets` and `holders`, which the caller fills in), a stack, and scratch."""

    run: Records  # one RUN
    sets: Ints  # [set]: its elements
    holders: Ints  # [element]: its sets
    cases: Records  # [case]: a CASE; this is the stack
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
    """Room for a problem with so many sets, and at most so many elements."""
    element_words = (elements + 63) // 64
    set_words = (sets + 63) // 64
    height = elements + 2
    return Cover(
        run=np.zeros(1, RUN),
        sets=np.zeros((sets, element_words), np.int64),
        holders=np.zeros((elements, set_words), np.int64),
        cases=np.zeros(height, CASE),
        left=np.zeros((height, element_words), np.int64),
        allowed=np.zeros((height, set_words), np.int64),
        options=np.zeros((height, sets), np.int64),
        sizes=np.zeros(sets, np.int64),
        degrees=np.zeros(elements, np.int64),
        rarest=np.zeros(elements, np.int64),
        tallies=np.zeros(max(sets, elements) + 2, np.int64),
        hard=np.zeros(element_words, np.int64),
        layers=np.zeros((LAYERS, set_words), np.int64),
    )


@step
def pose(case: Record, picks: int, spare: int) -> None:
    case.picks = picks
    case.spare = spare
    case.element = -1


@step
def begin(cover: Cover, elements: int, picks: int, spare: int) -> None:
    """Put the first case on the stack: the first so many elements, and all the sets."""
    run = cover.run[0]
    run.top = run.found = 0
    run.words = (elements + 63) >> 6
    pose(cover.cases[0], picks, spare)
    fill(cover.left[0], elements)
    fill(cover.allowed[0], len(cover.sets))


@step
def most_covered(cover: Cover, left: Ints, allowed: Ints, elements: int, picks: int) -> int:
    """Fill in the sizes, and return the sum of the `picks` largest."""
    tallies = cover.tallies
    widest = 0
    for size in range(elements + 1):
        tallies[size] = 0
    for word in range(len(allowed)):
        bits = allowed[word]
        while bits:
            chosen = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            size = 0
            for i in range(len(left)):
                size += popcount(cover.sets[chosen, i] & left[i])
            cover.sizes[chosen] = size
            widest = max(widest, size)
            tallies[size] += 1
    covered = 0
    for size in range(widest, 0, -1):
        taken = min(picks, tallies[size])
        covered += taken * size
        picks -= taken
    return covered


@step
def sort_elements(cover: Cover, left: Ints, allowed: Ints) -> None:
    """Fill in the degrees, and list the elements that are left, the rarest first."""
    tallies = cover.tallies
    highest = count(allowed)
    for degree in range(highest + 2):
        tallies[degree] = 0
    for word in range(len(left)):
        bits = left[word]
        while bits:
            element = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            degree = 0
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
    layers = cover.layers
    packed = 0
    fill(cover.hard, 0)
    for layer in range(most):
        fill(layers[layer], 0)
    for i in range(min(elements, PACKED + PACKED_PER_PICK * picks)):
        element = cover.rarest[i]
        clash = 0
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
    """The order of options that the checker expects: by size, then as numbers, both falling."""
    if cover.sizes[a] != cover.sizes[b]:
        return bool(cover.sizes[a] > cover.sizes[b])
    for word in range(len(left) - 1, -1, -1):
        x, y = cover.sets[a, word] & left[word], cover.sets[b, word] & left[word]
        if x != y:
            return bool(np.uint64(x) > np.uint64(y))
    return False


@step
def list_options(cover: Cover, element: int, left: Ints, allowed: Ints, options: Ints) -> int:
    """List in order the allowed sets that hold an element, and count them."""
    listed = 0
    for word in range(len(allowed)):
        bits = cover.holders[element, word] & allowed[word]
        while bits:
            option = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            i = listed
            while i and comes_before(cover, option, options[i - 1], left):
                options[i] = options[i - 1]
                i -= 1
            options[i] = option
            listed += 1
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
    """Choose an element to branch on. Return False instead if counting refutes the case."""
    case = cover.cases[top]
    allowed = cover.allowed[top]
    elements = count(left)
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
    case.element = cover.rarest[0]
    case.option = 0
    case.options = list_options(cover, case.element, left, allowed, cover.options[top])
    if writing:
        put_number(text, case.element)
    return True


@step
def next_case(cover: Cover, top: int, left: Ints) -> bool:
    """Put the top case's next branch above it on the stack. Return False if none is left."""
    case, child = cover.cases[top], cover.cases[top + 1]
    allowed = cover.allowed[top]
    pose(child, case.picks - 1, case.spare)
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
    # The last branch leaves the element uncovered.
    pose(child, case.picks, case.spare - 1)
    case.spare = 0
    copy(left, cover.left[top + 1, : len(left)])
    cover.left[top + 1, case.element >> 6] ^= 1 << (case.element & 63)
    copy(allowed, cover.allowed[top + 1])
    return True


@step
def advance(cover: Cover, text: Text, writing: bool, fuel: int) -> int:
    """Search on. When DONE, `found` says if there is a cover, and the stack holds its sets."""
    run = cover.run[0]
    until = run.work + fuel
    while run.top >= 0:
        if run.work > until or (writing and is_full(text)):
            return PAUSED
        top = run.top
        left = cover.left[top, : run.words]
        if cover.cases[top].element < 0:
            elements = count(left)
            if elements <= cover.cases[top].spare:
                run.found = 1
                break
            run.work += CASE_FUEL + len(cover.sets) * len(left)
            run.work += (1 + LAYERS) * elements * cover.holders.shape[1]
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
