"""Are there n independent columns of q bits? docs/fixed-guesses.md explains the terms.

A node at depth k has k chosen columns, and the live ones that may still join them. Every column
that leaves the live ones is a step of the certificate, unless it depends on the chosen ones.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.kernels import DONE, PAUSED
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Records, lowest_bit, popcount

DEAD, LIVE, PAIRED = 0, 1, 2  # PAIRED: live, and its row of `fits` is exact
NO_MASK = -1
SIEVE_BITS = 18
DIGIT, MIXER = 5, 0x9E3779B97F4A7C15  # a digit holds any sum of columns; the mixer is odd
RUN = np.dtype([(name, np.int64) for name in ("n", "q", "base", "depth", "steps", "found")])
START, USED, DEPTH, CELLS, FIRST_CELL = range(5)  # a row of `ties`


class Orderly(NamedTuple):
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
    ties: Ints  # a stack of symmetries in the making
    steps: Ints  # [step]: the column, the mask or NO_MASK, and the order in digits of 4 bits


def new_orderly(n: int, q: int, most_steps: int) -> Orderly:
    base, count = min(q - 1, n), 1 << (q - 1)
    bits = (np.arange(count)[:, None] | count) >> np.arange(q) & 1
    keys = (bits << DIGIT * np.arange(q)).sum(axis=1).astype(np.uint64) * np.uint64(MIXER)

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
        sieve=zeros(1 << SIEVE_BITS - 6),
        ties=zeros(2 * (base + 2) ** 2, FIRST_CELL + q),
        steps=zeros(most_steps + 1, 3),
    )
    search.columns[0], search.sizes[0], search.left[0] = np.arange(count), count, count
    search.state[0], search.degrees[0], search.fits[0] = PAIRED, count - 1, 1 - np.eye(count)
    return search


@step
def record(s: Orderly, column: int, mask: int, order: int) -> None:
    """Past the room for them, steps are only counted."""
    at = min(s.run[0].steps, len(s.steps) - 1)
    s.steps[at, 0], s.steps[at, 1], s.steps[at, 2] = column, mask, order
    s.run[0].steps += 1


@step
def packed(ties: Ints, at: int, column: int) -> tuple[int, int]:
    """The least image of a column, and of its complement, if guesses move only within cells."""
    ones = zeros = place = 0
    for t in range(ties[at, CELLS]):
        cell = ties[at, FIRST_CELL + t]
        size, inside = popcount(cell), popcount(cell & column)
        ones |= ((1 << inside) - 1) << place
        zeros |= ((1 << size - inside) - 1) << place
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
    order = place = 0
    for t in range(ties[at, CELLS]):
        cell = ties[at, FIRST_CELL + t]
        while cell:
            order |= lowest_bit(cell) << place
            cell, place = cell & cell - 1, place + 4
    return order


@step
def mirrored(s: Orderly, k: int, column: int) -> bool:
    """Record a symmetry, if one takes the chosen columns and this one into a refuted case.

    A tie takes some of them to the first chosen columns, in order. It succeeds if it can take one
    more to a column that is dead at that depth. Row 0 of `ties` holds the tie being looked at.
    """
    ties, chosen, top = s.ties, s.chosen, 0
    chosen[k] = column
    for z in range(k + 1):
        top += 1
        ties[top, START], ties[top, USED], ties[top, DEPTH] = chosen[z], 1 << z, 1
        ties[top, CELLS], ties[top, FIRST_CELL] = 1, (1 << s.run[0].q) - 1
    if k == 0:
        if s.state[0, 0] == DEAD:
            record(s, column, column, order_of(ties, 1))
        return bool(s.state[0, 0] == DEAD)
    while top:
        copy_row(ties, top, 0)
        top -= 1
        mask, used, depth = ties[0, START], ties[0, USED], ties[0, DEPTH]
        rest = ~used & (2 << k) - 1
        while rest:
            j, rest = lowest_bit(rest), rest & rest - 1
            image = chosen[j] ^ mask
            ones, zeros = packed(ties, 0, image)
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
                        ties[top, START], ties[top, USED] = mask, used | 1 << j
                        ties[top, DEPTH] = depth + 1
    return False


@step
def least_alike(s: Orderly, k: int, column: int) -> int:
    """The least column that is like this one to the chosen ones: only that one makes ties."""
    ties = s.ties
    ties[0, CELLS], ties[0, FIRST_CELL] = 1, (1 << s.run[0].q) - 1
    for i in range(1, k):
        refine(ties, 0, 1, s.chosen[i])
        copy_row(ties, 1, 0)
    least = min(packed(ties, 0, column))
    return column if s.state[k, least] == DEAD else least


@step
def add_sums(sums: Ints, count: int, key: int) -> None:
    for i in range(count):
        sums[count + i], sums[2 * count + i] = sums[i] + key, sums[i] - key


@step
def hash_sums(s: Orderly, count: int) -> None:
    slots, sieve, last = s.slots, s.sieve, len(s.slots) - 1
    slots[:], sieve[:] = 0, 0
    for i in range(1, count):
        x = s.sums[i]
        top = x >> 64 - SIEVE_BITS & (1 << SIEVE_BITS) - 1
        sieve[top >> 6] |= 1 << (top & 63)
        at = x >> 44 & last
        while slots[at] != 0 and slots[at] != x:
            at = at + 1 & last
        slots[at] = x
    sieve[0] |= 1


@step
def is_sum(s: Orderly, x: int) -> bool:
    top = x >> 64 - SIEVE_BITS & (1 << SIEVE_BITS) - 1
    if not s.sieve[top >> 6] >> (top & 63) & 1:
        return False
    last = len(s.slots) - 1
    at = x >> 44 & last
    while s.slots[at] != 0 and s.slots[at] != x:
        at = at + 1 & last
    return bool(s.slots[at] == x)


@step
def pair_up(s: Orderly, k: int, a: int, needed: int) -> int:
    """Find which columns fit `a`, for as long as enough may. Return the work done."""
    past = k - s.run[0].base
    # The parent has tried the sums that leave out the newest column.
    first, end = (s.powers[past - 1], s.powers[past]) if past > 0 else (0, 1)
    fits, degrees, state, work = s.fits[k], s.degrees[k], s.state[k], 0
    state[a] = PAIRED
    for j in range(s.sizes[k]):
        b = s.columns[k, j]
        if fits[a, b] & (state[b] == LIVE):
            plus, minus = s.keys[a] + s.keys[b], s.keys[a] - s.keys[b]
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
    s.state[k, column] = DEAD
    s.left[k] -= 1
    fits, degrees = s.fits[k, column], s.degrees[k]
    for i in range(s.sizes[k]):
        degrees[s.columns[k, i]] -= fits[s.columns[k, i]]


@step
def enter(s: Orderly, k: int) -> int:
    """Set up the node at depth k from its parent. Return the work done."""
    run, newest, columns, size = s.run[0], s.chosen[k - 1], s.columns[k], 0
    if k <= run.base:
        s.state[k] = DEAD  # `mirrored` asks about any column
    for i in range(s.sizes[k - 1]):
        column = s.columns[k - 1, i]
        if s.fits[k - 1, newest, column] & (s.state[k - 1, column] != DEAD):
            columns[size], s.state[k, column] = column, LIVE
            size += 1
    work = size * size
    if k <= run.base:
        kept, work = 0, work + 1000 * size + len(s.slots)
        for i in range(size):
            if k + kept + size - i >= run.n and mirrored(s, k, columns[i]):
                s.state[k, columns[i]] = DEAD
            else:
                columns[kept] = columns[i]
                kept += 1
        size = kept
    s.sizes[k] = s.left[k] = size
    if k + size < run.n:
        return work
    if k <= run.base:
        add_sums(s.sums, s.powers[k - 1], s.keys[newest])
        hash_sums(s, s.powers[k])
    else:
        add_sums(s.extra, s.powers[k - 1 - run.base], s.keys[newest])
    for i in range(size):
        above, here, degree = s.fits[k - 1, columns[i]], s.fits[k, columns[i]], 0
        for j in range(size):
            here[columns[j]] = above[columns[j]]
            degree += above[columns[j]]
        s.degrees[k, columns[i]] = degree
    return work


@step
def most_urgent(s: Orderly, k: int, needed: int) -> int:
    """A column that too few fit; or else the one that fewest fit, an unpaired one if possible."""
    best = 1 << 62
    for i in range(s.sizes[k]):
        column = s.columns[k, i]
        state, degree = s.state[k, column], s.degrees[k, column]
        rank = 3 if state == DEAD else 0 if degree < needed else state
        best = min(best, (rank << 20 | degree) << 20 | column)
    return best & (1 << 20) - 1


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
