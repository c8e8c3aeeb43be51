"""The distances between two lists of words: the one loop behind weights and minimum distances."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.field import Digits, Field
from carole.support.budget import tick

Packed = NDArray[np.int64]  # [word][64 positions][bit of the digit]

KERNEL_FROM = 2**19  # less work than this takes numpy less time than loading a kernel
SLICE, CACHED, LISTED = 2**24, 2**11, 2**19


def packed(words: Digits, q: int) -> Packed:
    count, n = words.shape
    planes, limbs = (q - 1).bit_length(), n // 64 + (n % 64 > 0 or n == 0)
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

    pairs, rows = np.zeros((65, 128), np.int64), max(1, SLICE // (CACHED * limbs * planes))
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
        start, stop = (start, middle) if tally(left[start:middle], right)[least] else (middle, stop)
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
    (k, n), q = rows.shape, field.order
    if q == 2 and k > 1 and (rows.sum(axis=0) % 2).all():
        # The word of all ones is in the code, so half of the words mirror the rest.
        half = span_weights(field, rows[1:])
        return [a + b for a, b in zip(half, half[::-1], strict=True)]
    counts = np.zeros(n + 1, np.int64)
    for first in range(k):  # Multiples weigh the same: take those whose first factor is 1.
        rest, inner = rows[first + 1 :], (k - first) // 2
        while inner and q**inner * n > 8 * LISTED:
            inner -= 1
        right = packed(field.span(rest[:inner]), q)
        for left in pieces(field, rows[first], rest[inner:]):
            counts += tally(packed(left, q), right)[: n + 1]
    return [1, *((q - 1) * count for count in counts[1:].tolist())]
