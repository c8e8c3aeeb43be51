"""Counting words of length n in base q by weight and by distance.

Balls, Krawtchouk's numbers and the MacWilliams transform are formulas. All other counts come from
`tally`, which compares two lists of words.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.field import Digits, Field
from carole.support.budget import tick
from carole.support.errors import InputError

Packed = NDArray[np.int64]  # [word][limb of 64 positions][plane: one bit of each digit]

KERNEL_FROM = 2**19  # Less work than this takes numpy less time than loading a kernel.
SLICE = 2**24  # So many comparisons are made between two looks at the clock.
CACHED = 2**11  # So many words stay in the processor's cache while others are compared with them.
LISTED = 2**19  # A list of words is made in pieces of so many digits, to bound its memory.


def dimension_for(size: int, q: int) -> int:
    """The least k with q^k >= size."""
    k = (size - 1).bit_length() // (q - 1).bit_length()
    power = q**k
    while power < size:
        power *= q
        k += 1
    return k


def krawtchouk_values(n: int, x: int, q: int = 2) -> list[int]:
    """K_0(x), ..., K_n(x): the coefficients of (1 + (q-1) z)^(n-x) (1 - z)^x.

    >>> krawtchouk_values(4, 1)
    [1, 2, 0, -2, -1]
    """
    values = [1]
    before = 0
    for j in range(n):
        following = ((q - 1) * (n - j) + j - q * x) * values[j] - (q - 1) * (n - j + 1) * before
        before = values[j]
        values.append(following // (j + 1))
    return values


def ball(n: int, radius: int, q: int = 2) -> int:
    """How many words lie within `radius` of one.

    >>> ball(23, 3), ball(11, 2, q=3)
    (2048, 243)
    """
    total = 0
    shell = 1
    for i in range(min(radius, n) + 1):
        total += shell
        shell = shell * (n - i) * (q - 1) // (i + 1)
    return total


def dual_weights(weights: Sequence[int], q: int = 2) -> list[int]:
    """The counts by weight of a linear code's dual, from its own (MacWilliams).

    >>> dual_weights([1, 0, 0, 1])
    [1, 0, 3, 0]
    """
    n = len(weights) - 1
    size = sum(weights)
    sums = [0] * (n + 1)
    for x, count in enumerate(weights):
        if count:
            sums = [s + count * k for s, k in zip(sums, krawtchouk_values(n, x, q), strict=True)]
            tick()
    if any(s % size or s < 0 for s in sums):
        raise InputError("These are not the weights of a linear code.")
    return [s // size for s in sums]


def packed(words: Digits, q: int) -> Packed:
    """The words as bits, so that 64 positions can be compared at once."""
    count, n = words.shape
    planes = (q - 1).bit_length()
    limbs = max(1, (n + 63) // 64)
    bits = np.zeros((planes, count, 8 * limbs), np.uint8)
    for plane in range(planes):
        bits[plane, :, : (n + 7) // 8] = np.packbits(words & 1 << plane != 0, axis=1)
    return np.ascontiguousarray(bits.view(np.int64).transpose(1, 2, 0))


def distances(left: Packed, right: Packed) -> NDArray[np.int64]:
    """[i][j]: the distance from left[i] to right[j]."""
    differ = np.bitwise_or.reduce(left[:, None] ^ right[None], axis=3)
    return np.asarray(np.bitwise_count(differ.view(np.uint64)).sum(axis=2, dtype=np.int64))


def tally(left: Packed, right: Packed) -> NDArray[np.int64]:
    """[d]: how many pairs of a word from each list are at distance d."""
    if len(left) > len(right):
        left, right = right, left
    _, limbs, planes = left.shape
    counts = np.zeros(64 * limbs + 1, np.int64)
    if left.size * len(right) < KERNEL_FROM:
        tick()
        return counts + np.bincount(distances(left, right).ravel(), minlength=len(counts))
    from carole.exact.codes.kernels import tally_long, tally_short

    pairs = np.zeros((65, 128), np.int64)  # [one distance, another], as `tally_short` counts them
    rows = max(1, SLICE // (CACHED * limbs * planes))
    for i, j in product(range(0, len(left), rows), range(0, len(right), CACHED)):
        ours, theirs = left[i : i + rows], right[j : j + CACHED]
        if limbs == planes == 1:
            most = len(theirs) // 4 * 4
            tally_short(ours.ravel(), theirs[:most].ravel(), pairs.ravel())
            counts += np.bincount(distances(ours, theirs[most:]).ravel(), minlength=len(counts))
        else:
            tally_long(ours, theirs, counts)
        tick()
    counts[:65] += pairs.sum(axis=1) + pairs.sum(axis=0)[:65]
    return counts


def closest(left: Packed, right: Packed, below: int) -> tuple[int, int, int] | None:
    """(distance, i, j) of a closest pair, if that distance is under `below`."""
    least = int(np.flatnonzero(tally(left, right))[0])
    if least >= below:
        return None
    start, stop = 0, len(left)
    while stop - start > 1:
        middle = (start + stop) // 2
        if tally(left[start:middle], right)[least]:
            stop = middle
        else:
            start = middle
    return least, start, int(distances(left[start:stop], right).argmin())


def pieces(field: Field, start: Digits, rows: Digits) -> Iterator[Digits]:
    """`start` plus each combination of the rows, in order, a list of modest size at a time."""
    inner = len(rows)
    while inner and field.order**inner * len(start) > LISTED:
        inner -= 1
    outer = len(rows) - inner
    words = field.span(rows[outer:])
    for factors in product(range(field.order), repeat=outer):
        offset = field.add(start, field.combine(np.array(factors, np.uint16), rows[:outer]))
        yield field.add(offset, words)


def span_weights(field: Field, rows: Digits) -> list[int]:
    """The counts by weight of all combinations of rows in reduced echelon form."""
    k, n = rows.shape
    q = field.order
    if q == 2 and k > 1 and (rows.sum(axis=0) % 2).all():
        # The word of all ones is in the code, so half of the words mirror the rest.
        half = span_weights(field, rows[1:])
        return [a + b for a, b in zip(half, half[::-1], strict=True)]
    counts = np.zeros(n + 1, np.int64)
    for first in range(k):  # Multiples weigh the same: take those whose first factor is 1.
        # The weights of the differences of two short lists are the distances between those lists.
        rest = rows[first + 1 :]
        inner = (k - first) // 2
        while inner and q**inner * n > 8 * LISTED:
            inner -= 1
        right = packed(field.span(rest[:inner]), q)
        for left in pieces(field, rows[first], rest[inner:]):
            counts += tally(packed(left, q), right)[: n + 1]
    return [1, *((q - 1) * count for count in counts[1:].tolist())]
