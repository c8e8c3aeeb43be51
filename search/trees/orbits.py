"""Trying one question from each orbit of the symmetries that keep a set, in any family of kernels.

The group comes as a stabiliser chain: see `chain`. A set is first *anchored*: moved so that it
holds the base of every level where it can. The symmetries that keep the anchored set, its
*keepers*, are then found by backtracking down the chain. A path is followed only if it keeps the
set's *shade*: a hash of how many members it has in each orbit of the later levels. The search is
cut short where it is slow. That may miss a keeper, which costs only time.

A symmetry is held as a *word*: its length, and then the generators to apply in turn.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from carole.search.kernels import count
from carole.search.kernels.stack import record
from carole.search.kernels.text import (
    CLOSE,
    COMMA,
    NULL,
    OPEN,
    Text,
    put,
    put_all,
    put_number,
    put_set,
)
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints, Records, lowest_bit, widen

Points: TypeAlias = NDArray[np.int32]

LEVEL = record(
    "base start end "  # its orbit lies between these places of `Orbits.points`
    "first depth bits "  # its first generator; the most hops; the bits that cite one hop
    "shade held "  # the anchored set's shade here; 1 if it holds the base
    "cursor length"  # while backtracking: the next candidate, and the word's length so far
)
RUN = record("secrets found fuel")  # the size of the set in hand, its keepers, and the work done
AT_BASE, OUTSIDE = -1, -2  # in place of a hop
DEAD_ENDS = 16  # after which a candidate is given up
LOOKUPS_PER_FUEL = 2

# Looking costs time even where it finds nothing. So each size of set has a balance, in lookups, and
# a set is examined only if that is not negative.
SIZES = 64  # Sets share a balance if their sizes have as many bits.
OPENING_BALANCE = 2**20
ALLOWANCE = 4  # that every set adds, for each of its moves
REWARD = 8  # Looking pays for itself if it drops one move in so many.


class Orbits(NamedTuple):
    """A chain as some kernels number the secrets and questions, and one thread's scratch."""

    levels: Records  # [level]: a LEVEL; none if no symmetry is in use
    images: Points  # [generator, secret]
    preimages: Points  # [generator, secret]
    questions: Points  # [generator, question]: its image
    hops: Points  # [level, secret]: a generator, AT_BASE or OUTSIDE
    shades: Ints  # [level, secret]: a hash of its orbit under the later levels
    points: Points  # the orbits of the bases
    run: Records  # one RUN
    balances: Ints  # [bits in the size of a set]
    sets: Points  # [level]: the set, as far as it has been moved on coming there
    words: Points  # [keeper]: its word; and last, the word that anchors the set
    needed: Ints  # [keeper]: 1 if it joined two orbits of questions
    work: Ints  # [row, secret or question]: scratch; the row MARKS is 0 between uses


MARKS, LISTED, PARENTS = range(3)  # the rows of `Orbits.work`


def no_orbits() -> Orbits:
    """Orbits that drop no question."""
    flat, square = np.zeros(0, np.int32), np.zeros((0, 0), np.int32)
    numbers, table = np.zeros(0, np.int64), np.zeros((0, 0), np.int64)
    levels, run = np.zeros(0, LEVEL), np.zeros(1, RUN)
    chain = levels, square, square, square, square, table, flat
    return Orbits(*chain, run, numbers, square, square, numbers, table)


@step
def moved(images: Points, word: Points, point: int) -> int:
    """Where a word takes a secret or a question."""
    for i in range(1, 1 + word[0]):
        point = widen(images[word[i], point])
    return point


@step
def follow(orbits: Orbits, level: int, point: int, word: Points) -> int:
    """Move the level's set along a point's path, into the next level. Return its shade there.

    The path is appended to the word.
    """
    size = orbits.run[0].secrets
    source, target = orbits.sets[level], orbits.sets[level + 1]
    for i in range(size):
        target[i] = source[i]
    while orbits.hops[level, point] >= 0:
        generator = orbits.hops[level, point]
        images = orbits.images[generator]
        for i in range(size):
            target[i] = images[target[i]]
        point = widen(images[point])
        word[0] += 1
        word[word[0]] = generator
        orbits.run[0].fuel += size
    shades = orbits.shades[level]
    shade = 0
    for i in range(size):
        shade += shades[target[i]]
    orbits.run[0].fuel += size
    return shade


@step
def anchor(orbits: Orbits) -> None:
    """Move the first set so that it holds every base that it can, and note its shades."""
    word = orbits.words[len(orbits.needed)]
    word[0] = 0
    size = orbits.run[0].secrets
    for i in range(len(orbits.levels)):
        level = orbits.levels[i]
        at = 0
        while at < size and orbits.hops[i, orbits.sets[i, at]] == OUTSIDE:
            at += 1
        level.held = int(at < size)
        level.shade = follow(
            orbits, i, widen(orbits.sets[i, at]) if level.held else level.base, word
        )


@step
def candidate(orbits: Orbits, i: int, cursor: int) -> int:
    """One of the points that a keeper may take to level i's base, or -1 past the last."""
    level = orbits.levels[i]
    if level.held:
        return int(widen(orbits.sets[i, cursor])) if cursor < orbits.run[0].secrets else -1
    at = level.start + cursor
    return int(widen(orbits.points[at])) if at < level.end else -1


@step
def complete(orbits: Orbits, top: int, point: int, word: Points) -> bool:
    """Look for a word that takes a point to the base of level `top`, and keeps every shade."""
    levels = orbits.levels
    i = top
    levels[i].length = dead_ends = 0
    while dead_ends < DEAD_ENDS:
        word[0] = levels[i].length
        if orbits.hops[i, point] != OUTSIDE and follow(orbits, i, point, word) == levels[i].shade:
            i += 1
            if i == len(levels):
                return True
            levels[i].cursor = 0
            levels[i].length = word[0]
        while i > top and candidate(orbits, i, levels[i].cursor) < 0:
            i -= 1
            dead_ends += 1
        if i == top:
            break
        point = candidate(orbits, i, levels[i].cursor)
        levels[i].cursor += 1
    return False


@step
def is_kept(orbits: Orbits, level: int) -> bool:
    """Is the last set the same as that of a level? Equal shades make that only very likely."""
    marks, size = orbits.work[PARENTS], orbits.run[0].secrets
    first, last = orbits.sets[level], orbits.sets[len(orbits.levels)]
    for i in range(size):
        marks[last[i]] = 0
    for i in range(size):
        marks[first[i]] = 1
    same = 0
    for i in range(size):
        same += marks[last[i]]
    return bool(same == size)


@step
def spread(orbits: Orbits, reached: int) -> int:
    """Add to the first so many LISTED secrets all their images under the keepers. Count them."""
    marks, listed, run = orbits.work[MARKS], orbits.work[LISTED], orbits.run[0]
    at = 0
    while at < reached:
        for keeper in range(run.found):
            image = moved(orbits.images, orbits.words[keeper], listed[at])
            run.fuel += orbits.words[keeper, 0]
            if not marks[image]:
                marks[image] = 1
                listed[reached] = image
                reached += 1
        at += 1
    return reached


@step
def find_keepers(orbits: Orbits) -> None:
    """Anchor the first set, and find generators of its keepers, from the last level up."""
    marks, listed, run = orbits.work[MARKS], orbits.work[LISTED], orbits.run[0]
    anchor(orbits)
    run.found = 0
    last = len(orbits.levels)
    for level in range(last):
        for i in range(run.secrets):
            orbits.sets[level, i] = orbits.sets[last, i]
    for level in range(last - 1, -1, -1):
        listed[0] = orbits.levels[level].base
        marks[listed[0]] = reached = 1
        for cursor in range(len(marks)):
            point = candidate(orbits, level, cursor)
            if point < 0 or run.found == len(orbits.needed):
                break
            word = orbits.words[run.found]
            if not marks[point] and complete(orbits, level, point, word) and is_kept(orbits, level):
                run.found += 1
                reached = spread(orbits, reached)
        for i in range(reached):
            marks[listed[i]] = 0


@step
def root_of(parents: Ints, i: int) -> int:
    """The first of a class in a union-find."""
    while parents[i] != i:
        parents[i] = parents[parents[i]]
        i = parents[i]
    return i


@step
def one_of_each(orbits: Orbits, moves: Ints) -> int:
    """Keep the first of the moves in each orbit of the keepers. Return how many are kept."""
    places, anchored, parents = orbits.work[MARKS], orbits.work[LISTED], orbits.work[PARENTS]
    run = orbits.run[0]
    for i in range(len(moves)):
        anchored[i] = moved(orbits.questions, orbits.words[len(orbits.needed)], moves[i])
        places[anchored[i]] = 1 + i
        parents[i] = i
    # The last keepers move the most, so with them first a proof needs to cite few.
    for keeper in range(run.found - 1, -1, -1):
        word = orbits.words[keeper]
        run.fuel += len(moves) * word[0]
        orbits.needed[keeper] = 0
        for i in range(len(moves)):
            place = places[moved(orbits.questions, word, anchored[i])]
            a = root_of(parents, i)
            b = root_of(parents, place - 1) if place else a
            if a != b:
                parents[max(a, b)] = min(a, b)
                orbits.needed[keeper] = 1
    kept = 0
    for i in range(len(moves)):
        places[anchored[i]] = 0
        if parents[i] == i:
            moves[kept] = moves[i]
            kept += 1
    return kept


@step
def complement(orbits: Orbits) -> None:
    """Replace the first set by the other secrets."""
    marks, members, run = orbits.work[MARKS], orbits.sets[0], orbits.run[0]
    for i in range(run.secrets):
        marks[members[i]] = 1
    run.secrets = 0
    for secret in range(len(members)):
        if not marks[secret]:
            members[run.secrets] = secret
            run.secrets += 1
        marks[secret] = 0


@step
def balance_for(size: int) -> int:
    """The balance that serves sets of this size."""
    bits = 0
    while size >> bits:
        bits += 1
    return bits


@routine
def drop_images(orbits: Orbits, size: int, moves: Ints) -> int:
    """Drop the moves that are images of earlier ones, on the first set. Return how many stay."""
    run = orbits.run[0]
    run.secrets = size
    run.fuel = 0
    if 2 * size > orbits.sets.shape[1]:  # It has the same keepers, which are quicker to find.
        complement(orbits)
    find_keepers(orbits)
    kept = one_of_each(orbits, moves) if run.found else len(moves)
    reward = REWARD * run.fuel * (len(moves) - kept) // len(moves)
    orbits.balances[balance_for(size)] += reward - run.fuel
    return kept


@step
def is_worth_looking(orbits: Orbits, size: int, moves: int, proving: bool) -> bool:
    """Should a set be examined? A proof must drop every move that the search may have dropped."""
    orbits.run[0].found = orbits.run[0].fuel = 0
    if not len(orbits.levels) or moves < 2:
        return False
    balance = balance_for(size)
    orbits.balances[balance] += ALLOWANCE * moves
    return bool(proving or orbits.balances[balance] >= 0)


@step
def thin_for_list(orbits: Orbits, members: Points, moves: Ints, proving: bool) -> int:
    """Keep one move from each orbit, for a list of candidates. Return how many are kept."""
    if not is_worth_looking(orbits, len(members), len(moves), proving):
        return len(moves)
    for i in range(len(members)):
        orbits.sets[0, i] = members[i]
    return drop_images(orbits, len(members), moves)


@step
def thin_for_bits(orbits: Orbits, words: Ints, moves: Ints, proving: bool) -> int:
    """The same, for a set of bits."""
    if not len(orbits.levels):  # This spares the count.
        return len(moves)
    size = count(words)
    if not is_worth_looking(orbits, size, len(moves), proving):
        return len(moves)
    at = 0
    for word in range(len(words)):
        bits = words[word]
        while bits:
            orbits.sets[0, at] = 64 * word + lowest_bit(bits)
            at += 1
            bits &= bits - 1
    return drop_images(orbits, size, moves)


@step
def fuel_used(orbits: Orbits) -> int:
    """The fuel that the latest thinning took."""
    return int(orbits.run[0].fuel) // LOOKUPS_PER_FUEL


# A certificate cites a symmetry by its hops, with a level of its own for each.


@step
def cite(orbits: Orbits, keeper: int, number: Ints) -> None:
    """Number the inverse of a keeper, as it acts on the set before that was anchored."""
    anchoring, hops = orbits.words[len(orbits.needed)], orbits.work[LISTED]
    for i in range(len(number)):
        number[i] = 0
    place = taken = 0
    for i in range(len(orbits.levels)):
        level = orbits.levels[i]
        point = moved(orbits.images, anchoring, level.base)
        point = moved(orbits.images, orbits.words[keeper], point)
        for j in range(anchoring[0], 0, -1):
            point = widen(orbits.preimages[anchoring[j], point])
        for j in range(taken):
            point = widen(orbits.images[hops[j], point])
        for _ in range(level.depth):
            digit = 0
            if orbits.hops[i, point] >= 0:
                hops[taken] = orbits.hops[i, point]
                digit = 1 + hops[taken] - level.first
                point = widen(orbits.images[hops[taken], point])
                taken += 1
            for bit in range(level.bits):
                number[place >> 6] |= (digit >> bit & 1) << (place & 63)
                place += 1


@step
def put_keepers(orbits: Orbits, text: Text, lemma: int) -> int:
    """Write a mapping of a lemma for each keeper that the latest thinning needed. Count them."""
    return put_needed(orbits, text, lemma) if orbits.run[0].found else 0


@routine
def put_needed(orbits: Orbits, text: Text, lemma: int) -> int:
    """The same, where there are keepers."""
    bits = written = 0
    for i in range(len(orbits.levels)):
        bits += orbits.levels[i].depth * orbits.levels[i].bits
    for keeper in range(orbits.run[0].found):
        if orbits.needed[keeper]:
            number = orbits.work[PARENTS, : bits // 64 + 1]
            cite(orbits, keeper, number)
            put(text, COMMA)
            put(text, OPEN)
            put_number(text, lemma)
            for _ in range(2):
                put(text, COMMA)
                put_all(text, NULL)
            put(text, COMMA)
            put_set(text, number)
            put(text, CLOSE)
            written += 1
    return written
