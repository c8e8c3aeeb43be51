"""Counting the parts of WIDTH questions at once, into rows with a lane for each question.

There are two layouts. By reply, a row holds the size of a part. By candidate, which is shorter for
a small set, a row holds how many candidates up to that one give its reply.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from carole.search.trees.dense.board import Bytes, Grid, Members
from carole.search.trees.dense.vectors import (
    WIDTH,
    Vector,
    equal,
    exceeds,
    excess,
    larger,
    load,
    save,
    zeros,
)
from carole.support.jit import step
from carole.support.jit.machine import widen

Shorts: TypeAlias = NDArray[np.uint16]
BYTE = 255  # counted in a byte before it is added to a row
GROUP = 8  # replies that are counted in one pass
FEW_REPLIES = 32  # with more, a pass for each group is slower than counting one by one
FEW_CANDIDATES = 120  # and with more of these, so is comparing them in pairs


@step
def rows_needed(grid: Grid, size: int, parity: int) -> tuple[bool, int]:
    """Whether the layout is by candidate, and its rows."""
    replies = (grid.replies + parity) >> parity
    by_candidate = size <= min(2 * replies, FEW_CANDIDATES)
    return by_candidate, size if by_candidate else replies


@step
def gather(grid: Grid, members: Members, first: int, parity: int, given: Bytes) -> None:
    """Copy the candidates' replies to the questions from `first` on, made odd if `parity`."""
    for i in range(len(members)):
        save(given, i * WIDTH, load(grid.codes, members[i] * grid.codes.shape[1] + first) | parity)


@step
def count_in_pairs(given: Bytes, size: int, rows: Shorts, at: int) -> None:
    """Four candidates at a time, so that each earlier one is loaded once for them all."""
    for i in range(0, size, 4):
        a, b = load(given, i * WIDTH), load(given, (i + 1) * WIDTH)
        c, d = load(given, (i + 2) * WIDTH), load(given, (i + 3) * WIDTH)
        na = zeros(given) + 1
        nb = na - equal(b, a)
        nc = na - equal(c, a) - equal(c, b)
        nd = na - equal(d, a) - equal(d, b) - equal(d, c)
        for j in range(i):
            other = load(given, j * WIDTH)
            na, nb = na - equal(a, other), nb - equal(b, other)
            nc, nd = nc - equal(c, other), nd - equal(d, other)
        for j, count in enumerate((na, nb, nc, nd)):
            save(rows, at + (i + j) * WIDTH, count)


@step
def count_group(given: Bytes, size: int, reply: int, gap: int, rows: Shorts, at: int) -> None:
    """Add to GROUP rows how often their replies are given."""
    a = b = c = d = e = f = g = h = zeros(given)
    for i in range(size):
        one = load(given, i * WIDTH) - reply
        two = one - 4 * gap
        a, b = a - equal(one, 0), b - equal(one, gap)
        c, d = c - equal(one, 2 * gap), d - equal(one, 3 * gap)
        e, f = e - equal(two, 0), f - equal(two, gap)
        g, h = g - equal(two, 2 * gap), h - equal(two, 3 * gap)
    for j, count in enumerate((a, b, c, d, e, f, g, h)):
        save(rows, at + j * WIDTH, load(rows, at + j * WIDTH) + count)


@step
def tally(
    grid: Grid, members: Members, first: int, parity: int, given: Bytes, rows: Shorts, at: int
) -> None:
    """Fill the rows from `at` on, and perhaps spoil up to GROUP more."""
    by_candidate, count = rows_needed(grid, len(members), parity)
    if by_candidate:
        gather(grid, members, first, 0, given)
        count_in_pairs(given, len(members), rows, at)
        return
    for row in range(count):
        save(rows, at + row * WIDTH, 0)
    for start in range(0, len(members), BYTE):
        size = min(BYTE, len(members) - start)
        gather(grid, members[start : start + size], first, parity, given)
        if count <= FEW_REPLIES:
            for row in range(0, count, GROUP):
                reply = row << parity | parity
                count_group(given, size, reply, 1 + parity, rows, at + row * WIDTH)
        else:
            block = rows[at:]
            for i in range(size):
                replies = given[i * WIDTH :]
                for lane in range(WIDTH):
                    block[(widen(replies[lane]) >> parity) * WIDTH + lane] += 1


@step
def summarise(rows: Shorts, at: int, count: int, by_candidate: bool) -> tuple[Vector, ...]:
    """The parts, those with two candidates or more, and the largest."""
    parts = pairs = widest = zeros(rows)
    for row in range(count):
        sizes = load(rows, at + row * WIDTH)
        if by_candidate:
            parts, pairs = parts - equal(sizes, 1), pairs - equal(sizes, 2)
        else:
            parts, pairs = parts - exceeds(sizes, 0), pairs - exceeds(sizes, 1)
        widest = larger(widest, sizes)
    return parts, pairs, widest


@step
def overflow(rows: Shorts, at: int, count: int, by_candidate: bool, most: int) -> Vector:
    """The candidates that are left if `most` are taken from every part."""
    left = zeros(rows)
    for row in range(count):
        sizes = load(rows, at + row * WIDTH)
        left = left - exceeds(sizes, most) if by_candidate else left + excess(sizes, most)
    return left


@step
def spread(rows: Shorts, at: int, count: int, by_candidate: bool) -> int:
    """In one lane, the sum of the squared sizes of the parts."""
    total = 0
    for row in range(count):
        size = widen(rows[at + row * WIDTH])
        total += 2 * size - 1 if by_candidate else size * size
    return total
