"""Are there n independent columns of q bits? docs/subjects/fixed-guesses.md explains the terms.

A node at depth k has k chosen columns, and the live ones that may still join them. Every column
that leaves the live ones is a step of the certificate, unless it depends on the chosen ones.

A symmetry turns over the guesses in a mask, and reorders the guesses. A *tie* is a symmetry in the
making, which takes some columns to the first chosen ones, in order. Its *cells* are the sets of
guesses on which those columns agree, so that the order within a cell is still free.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.kernels import DONE, PAUSED
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Records, lowest_bit, popcount

DEAD, LIVE, PAIRED = 0, 1, 2  # PAIRED: live, and its row of `fits` is exact
NO_MASK = -1  # in a step that uses no symmetry
GUESS_BITS = 4  # for each guess in the order of a step
RANK_BITS = 20  # for a degree or a column, where `most_urgent` packs them into one number
SYMMETRY_FUEL = 1000  # what one call of `mirrored` is charged

# A key is a vector written with a digit for each guess, and then scrambled by an odd multiplier.
DIGIT_BITS = 5  # enough for any sum of columns
MIXER = 0x9E3779B97F4A7C15
# The high bits of a key are the best mixed, so they choose its bit in the sieve, and its slot.
SIEVE_BITS = 18
SLOT_SHIFT = 44

RUN = np.dtype([(name, np.int64) for name in ("n", "q", "base", "depth", "steps", "found")])
# A row of `ties`: the mask, the columns used and their number, the number of cells, and the cells.
MASK, USED, DEPTH, CELLS, FIRST_CELL = range(5)


class Orderly(NamedTuple):
    """The whole state of a search, so that it can pause."""

    run: Records  # `base`: the last depth that uses symmetry, and whose sums are hashed
    keys: Ints  # [column]: its vector as one number, so that sums of vectors are sums of keys
    chosen: Ints  # [depth]
    columns: Ints  # [depth, i]: those that were live when the node was entered
    sizes: Ints  # [depth]: how many they were
    left: Ints  # [depth]: how many still are
    state: NDArray[np.uint8]  # [depth, column]
    fits: NDArray[np.uint8]  # [depth, column, column]: 0 if the two cannot both join
    degrees: Ints  # [depth, column]: the live columns that fit it
    powers: Ints  # of 3
    sums: Ints  # with signs, of the columns up to the base; the newest column's come last
    extra: Ints  # the same for the columns past the base
    slots: Ints  # a hash table of `sums`, where 0 is empty
    sieve: Ints  # a bit for the top of each of `sums`
    ties: Ints  # a stack, whose row 0 is the tie being looked at
    steps: Ints  # [step]: the column, the mask or NO_MASK, and the order of the guesses


def new_orderly(n: int, q: int, most_steps: int) -> Orderly:
    """A search at its root, with room for `most_steps` steps of a refutation."""
    base = min(q - 1, n)
    count = 1 << (q - 1)  # of columns, since a column and its complement are alike
    bits = (np.arange(count)[:, None] | count) >> np.arange(q) & 1
    keys = (bits << DIGIT_BITS * np.arange(q)).sum(axis=1).astype(np.uint64) * np.uint64(MIXER)

    def zeros(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    search = Orderly(
        run=np.array([(n, q, base, 0, 0, 0)], RUN),
        keys=keys.view(np.int64),
        chosen=zeros(n + 1),
        columns=zeros(n + 1, count),
        sizes=zeros(n + 1),
        left=zeros(n + 1),
        state=np.zeros((n + 1, count), np.uint8),
        fits=np.zeros((n + 1, count, count), np.uint8),
        degrees=zeros(n + 1, count),
        powers=3 ** np.arange(n + 1),
        sums=zeros(3**base),
        extra=zeros(3 ** max(min(n - 1, count) - base, 0)),
        slots=zeros(2 << (3**base).bit_length()),
        sieve=zeros(2**SIEVE_BITS // 64),
        ties=zeros(2 * (base + 2) ** 2, FIRST_CELL + q),
        steps=zeros(most_steps + 1, 3),
    )
    search.columns[0] = np.arange(count)
    search.sizes[0] = search.left[0] = count
    search.state[0] = PAIRED
    search.degrees[0] = count - 1
    search.fits[0] = 1 - np.eye(count)
    return search


@step
def record(s: Orderly, column: int, mask: int, order: int) -> None:
    """Write down a step. Past the room for them, steps are only counted."""
    at = min(s.run[0].steps, len(s.steps) - 1)
    s.steps[at, 0] = column
    s.steps[at, 1] = mask
    s.steps[at, 2] = order
    s.run[0].steps += 1


# Symmetry.


@step
def least_images(ties: Ints, at: int, column: int) -> tuple[int, int]:
    """The least image of a column, and of its complement, if guesses move only within cells."""
    ones = zeros = place = 0
    for t in range(ties[at, CELLS]):
        cell = ties[at, FIRST_CELL + t]
        size = popcount(cell)
        inside = popcount(cell & column)
        ones |= ((1 << inside) - 1) << place
        zeros |= ((1 << (size - inside)) - 1) << place
        place += size
    return ones, zeros


@step
def refine(ties: Ints, source: int, target: int, column: int) -> None:
    """Split each cell into the guesses where the column has a 1, and then the others."""
    count = 0
    for t in range(ties[source, CELLS]):
        cell = ties[source, FIRST_CELL + t]
        for part in (cell & column, cell & ~column):
            if part:
                ties[target, FIRST_CELL + count] = part
                count += 1
    ties[target, CELLS] = count


@step
def copy_row(ties: Ints, source: int, target: int) -> None:
    for t in range(FIRST_CELL + ties[source, CELLS]):
        ties[target, t] = ties[source, t]


@step
def order_of(ties: Ints, at: int) -> int:
    """The guesses of a tie, cell by cell, as the digits of one number."""
    order = place = 0
    for t in range(ties[at, CELLS]):
        cell = ties[at, FIRST_CELL + t]
        while cell:
            order |= lowest_bit(cell) << place
            cell &= cell - 1
            place += GUESS_BITS
    return order


@step
def mirrored(s: Orderly, k: int, column: int) -> bool:
    """Record a symmetry, if one takes the chosen columns and this one into a refuted case.

    A tie succeeds if it can take one more column to one that is dead at the tie's depth.
    """
    ties = s.ties
    chosen = s.chosen
    chosen[k] = column
    top = 0
    for first in range(k + 1):  # Any of the columns may be the one that becomes 0.
        top += 1
        ties[top, MASK] = chosen[first]
        ties[top, USED] = 1 << first
        ties[top, DEPTH] = 1
        ties[top, CELLS] = 1
        ties[top, FIRST_CELL] = (1 << s.run[0].q) - 1
    if k == 0:
        if s.state[0, 0] == DEAD:
            record(s, column, column, order_of(ties, 1))
        return bool(s.state[0, 0] == DEAD)
    while top:
        copy_row(ties, top, 0)
        top -= 1
        mask = ties[0, MASK]
        used = ties[0, USED]
        depth = ties[0, DEPTH]
        unused = ~used & ((2 << k) - 1)
        while unused:
            j = lowest_bit(unused)
            unused &= unused - 1
            image = chosen[j] ^ mask
            ones, zeros = least_images(ties, 0, image)
            least = min(ones, zeros)
            if s.state[depth, least] == DEAD:
                refine(ties, 0, 1, image if ones == least else ~image)
                record(s, column, mask, order_of(ties, 1))
                return True
            if depth < k and least == chosen[depth]:
                for value, signed in ((ones, image), (zeros, ~image)):
                    if value == least:
                        top += 1
                        refine(ties, 0, top, signed)
                        ties[top, MASK] = mask
                        ties[top, USED] = used | 1 << j
                        ties[top, DEPTH] = depth + 1
    return False


@step
def least_alike(s: Orderly, k: int, column: int) -> int:
    """The least image of a column under the symmetries that fix the chosen ones, unless it is dead.

    `mirrored` compares least images, so only such a column, once chosen, lets a tie go deeper.
    """
    ties = s.ties
    ties[0, CELLS] = 1
    ties[0, FIRST_CELL] = (1 << s.run[0].q) - 1
    for i in range(1, k):
        refine(ties, 0, 1, s.chosen[i])
        copy_row(ties, 1, 0)
    least = min(least_images(ties, 0, column))
    return column if s.state[k, least] == DEAD else least


# Signed sums of the chosen columns.


@step
def add_sums(sums: Ints, count: int, key: int) -> None:
    """After the first `count` sums, put each of them plus the key, and then each less the key."""
    for i in range(count):
        old = sums[i]
        sums[count + i] = old + key
        sums[2 * count + i] = old - key


@step
def sieve_bit(key: int) -> int:
    return (key >> (64 - SIEVE_BITS)) & ((1 << SIEVE_BITS) - 1)


@step
def slot_of(slots: Ints, key: int) -> int:
    """Where a key is in the hash table, or else the empty slot where it belongs."""
    last = len(slots) - 1
    at = (key >> SLOT_SHIFT) & last
    while slots[at] != 0 and slots[at] != key:
        at = (at + 1) & last
    return at


@step
def hash_sums(s: Orderly, count: int) -> None:
    """Fill the hash table and the sieve afresh, from the first `count` sums."""
    slots = s.slots
    sieve = s.sieve
    slots[:] = 0
    sieve[:] = 0
    for i in range(1, count):
        key = s.sums[i]
        bit = sieve_bit(key)
        sieve[bit >> 6] |= 1 << (bit & 63)
        slots[slot_of(slots, key)] = key
    sieve[0] |= 1  # for the empty sum, which any empty slot matches


@step
def is_sum(s: Orderly, key: int) -> bool:
    """Is this a signed sum of the columns up to the base? The sieve rules out most keys."""
    bit = sieve_bit(key)
    if not (s.sieve[bit >> 6] >> (bit & 63)) & 1:
        return False
    return bool(s.slots[slot_of(s.slots, key)] == key)


# The search.


@step
def pair_up(s: Orderly, k: int, a: int, needed: int) -> int:
    """Find which columns fit `a`, for as long as enough may. Return the work done."""
    past = k - s.run[0].base
    # The parent has tried the sums that leave out the newest column.
    first, end = (s.powers[past - 1], s.powers[past]) if past > 0 else (0, 1)
    fits = s.fits[k]
    degrees = s.degrees[k]
    state = s.state[k]
    work = 0
    state[a] = PAIRED
    for j in range(s.sizes[k]):
        b = s.columns[k, j]
        if fits[a, b] & (state[b] == LIVE):
            plus = s.keys[a] + s.keys[b]
            minus = s.keys[a] - s.keys[b]
            work += end - first
            for i in range(first, end):
                if is_sum(s, s.extra[i] + plus) or is_sum(s, s.extra[i] + minus):
                    fits[a, b] = fits[b, a] = 0
                    degrees[a] -= 1
                    degrees[b] -= 1
                    break
            if degrees[a] < needed:
                break
    return work


@step
def drop(s: Orderly, k: int, column: int) -> None:
    """Take a column out of the live ones at depth k."""
    s.state[k, column] = DEAD
    s.left[k] -= 1
    fits = s.fits[k, column]
    degrees = s.degrees[k]
    for i in range(s.sizes[k]):
        degrees[s.columns[k, i]] -= fits[s.columns[k, i]]


@step
def inherit_columns(s: Orderly, k: int) -> int:
    """List at depth k the parent's live columns that fit the newest one. Return their number."""
    newest = s.chosen[k - 1]
    columns = s.columns[k]
    size = 0
    if k <= s.run[0].base:
        s.state[k] = DEAD  # `mirrored` asks about any column
    for i in range(s.sizes[k - 1]):
        column = s.columns[k - 1, i]
        if s.fits[k - 1, newest, column] & (s.state[k - 1, column] != DEAD):
            columns[size] = column
            s.state[k, column] = LIVE
            size += 1
    return size


@step
def drop_mirrored(s: Orderly, k: int, size: int) -> int:
    """Unlist the columns that symmetry refutes, while enough are left. Return how many stay."""
    columns = s.columns[k]
    kept = 0
    for i in range(size):
        if k + kept + size - i >= s.run[0].n and mirrored(s, k, columns[i]):
            s.state[k, columns[i]] = DEAD
        else:
            columns[kept] = columns[i]
            kept += 1
    return kept


@step
def inherit_fits(s: Orderly, k: int, size: int) -> None:
    """Copy from the parent which of the listed columns fit, and count their degrees."""
    columns = s.columns[k]
    for i in range(size):
        above = s.fits[k - 1, columns[i]]
        here = s.fits[k, columns[i]]
        degree = 0
        for j in range(size):
            here[columns[j]] = above[columns[j]]
            degree += above[columns[j]]
        s.degrees[k, columns[i]] = degree


@step
def enter(s: Orderly, k: int) -> int:
    """Set up the node at depth k from its parent. Return the work done."""
    run = s.run[0]
    size = inherit_columns(s, k)
    work = size * size
    if k <= run.base:
        work += SYMMETRY_FUEL * size + len(s.slots)
        size = drop_mirrored(s, k, size)
    s.sizes[k] = s.left[k] = size
    if k + size < run.n:
        return work
    newest = s.keys[s.chosen[k - 1]]
    if k <= run.base:
        add_sums(s.sums, s.powers[k - 1], newest)
        hash_sums(s, s.powers[k])
    else:
        add_sums(s.extra, s.powers[k - 1 - run.base], newest)
    inherit_fits(s, k, size)
    return work


@step
def most_urgent(s: Orderly, k: int, needed: int) -> int:
    """A column that too few fit; or else the one that fewest fit, an unpaired one if possible."""
    best = 1 << 62
    for i in range(s.sizes[k]):
        column = s.columns[k, i]
        state = s.state[k, column]
        degree = s.degrees[k, column]
        rank = PAIRED + 1 if state == DEAD else 0 if degree < needed else state
        best = min(best, (rank << RANK_BITS | degree) << RANK_BITS | column)
    return best & ((1 << RANK_BITS) - 1)


@kernel
def search_columns(s: Orderly, fuel: int) -> int:
    """When DONE, `chosen` holds n independent columns if `found`; or else `steps` refute them."""
    run = s.run[0]
    k = run.depth
    while fuel > 0:
        needed = run.n - k - 1  # beside the next column
        if s.left[k] <= needed:
            if k == 0:
                return DONE
            k -= 1
            drop(s, k, s.chosen[k])
            continue
        column = most_urgent(s, k, needed)
        fuel -= s.sizes[k]
        if s.degrees[k, column] < needed:
            record(s, column, NO_MASK, 0)
            drop(s, k, column)
            continue
        if s.state[k, column] == LIVE:
            fuel -= pair_up(s, k, column, needed)
            continue
        if k <= run.base:
            column = least_alike(s, k, column)
            if mirrored(s, k, column):
                drop(s, k, column)
                continue
        s.chosen[k] = column
        if needed == 0:
            run.found = 1
            return DONE
        record(s, column, NO_MASK, 0)
        k += 1
        fuel -= enter(s, k)
    run.depth = k
    return PAUSED
