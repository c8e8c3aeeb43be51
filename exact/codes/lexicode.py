"""Lexicodes: take each word in turn that is at distance d or more from all those taken.

There are two independent routes. `greedy` follows that definition in any base. `columns` builds a
check matrix, in the bases where lexicodes are linear (Conway and Sloane): 2, 4, 16 and 256.
"""

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.code import Code
from carole.exact.codes.cosets import CosetTable, reserve_table, to_digits
from carole.exact.codes.counting import ball, dimension_for
from carole.exact.codes.field import NIM_BASES, nimbers
from carole.exact.codes.linear import LinearCode
from carole.exact.codes.listed import ListedCode
from carole.support.budget import reserve, tick

SPARSE = 16  # If at most one column in so many is struck out, an index is quicker than a mask.


def lexicode(n: int, d: int, base: int = 2) -> Code:
    """The lexicode of length n and distance d, held by a matrix if it is linear.

    >>> lexicode(5, 3).numbers(), lexicode(24, 8).size
    ([0, 7, 25, 30], 4096)
    """
    return linear_lexicode(n, d, base) if base in NIM_BASES else greedy(n, d, base).simplified()


def linear_lexicode(n: int, d: int, base: int = 2) -> LinearCode:
    """The lexicode in one of the `NIM_BASES`, from its check matrix."""
    values = columns(n, d, base)[::-1]
    checks = dimension_for(max(values) + 1, base)
    reserve(16 * n * checks, f"A matrix of {checks} x {n} digits")
    matrix = np.array([to_digits(value, base, checks) for value in values], np.uint16)
    return LinearCode.checked_by(nimbers(base), matrix.T)


def columns(n: int, d: int, base: int = 2) -> list[int]:
    """The check matrix, from the right: each column is the least that no d - 2 others combine to.

    In base 2 these are the Grundy values of single coins, where a move turns up to d - 1.

    >>> columns(8, 4)
    [1, 2, 4, 7, 8, 11, 13, 14]
    """
    q = base
    if d <= 2:
        return [d - 1] * n
    if q == 2 and d % 2 == 0:  # An even distance adds a parity bit to the odd one below.
        return [2 * c + 1 - c.bit_count() % 2 for c in [0, *columns(n - 1, d - 1)]]
    reserve_table(q, certain_checks(n, d, q))
    table = CosetTable(nimbers(q))
    found: list[int] = []
    dimension = 0
    shortest = d  # No shorter code has one more dimension.
    while shortest <= n:
        if found:
            table.add(found[-1])
        # The next column has the heaviest syndrome, and ones in new check digits to make up d - 1.
        radius, syndrome = table.deepest()
        units = [q ** (table.checks + i) for i in range(d - 1 - radius)]
        if len(found) + len(units) >= n:
            break
        found += [*units, syndrome + sum(units)]
        dimension += 1
        shortest = max(len(found) + 1, griesmer(dimension + 1, d, q))
    return found + [q**i for i in range(len(found) - dimension, n - dimension)]


def griesmer(k: int, d: int, q: int) -> int:
    """No linear code of dimension k and distance d is shorter."""
    steps = min(k, d.bit_length())
    return int(sum(-(-d // q**i) for i in range(steps))) + k - steps


def certain_checks(n: int, d: int, q: int) -> int:
    """A number of check digits that `columns` is sure to need a table for."""
    if griesmer(2, d, q) > n:
        return 0
    # A greedy code covers at radius d - 1, so it has at least this dimension (Gilbert).
    k = dimension_for(-(-(q**n) // ball(n, d - 1, q)), q)
    k = max(1, k - 1)  # The last row needs no table.
    checks = griesmer(k, d, q) - k
    while q**checks < ball(k + checks, (d - 1) // 2, q):
        checks += 1
    return checks


def greedy(n: int, d: int, base: int = 2) -> ListedCode:
    """The lexicode by its definition: each word taken strikes out those too close to it.

    >>> greedy(11, 5, base=3).size
    185
    """
    q = base
    low = n // 2
    if d > n:
        return ListedCode([[0] * n], q)
    reserve(2 * q**n, f"A table of {q}^{n} words")
    struck = bytearray(q**n)
    grid = np.frombuffer(struck, np.uint8).reshape(-1, q**low)
    taken = []
    word = 0
    while word >= 0:
        taken.append(word)
        reserve(q**n + len(taken) * (40 + 16 * n), "The list of the lexicode's words")
        # A word is a row and a column of the grid, and its distance is the sum of theirs.
        row, column = divmod(word, q**low)
        down = distances_from(row, q, n - low)[row:]
        across = distances_from(column, q, low)
        for used in range(min(d, n - low + 1)):
            near = row + np.flatnonzero(down == used)
            wide = np.flatnonzero(across < d - used)
            if len(wide) * SPARSE > len(across):
                grid[near] |= across < d - used
            else:
                grid[near[:, None], wide] = 1
            tick()
        word = struck.find(0, word)
    return ListedCode(np.array(taken)[:, None] // q ** np.arange(n)[::-1] % q, q)


def distances_from(word: int, q: int, n: int) -> NDArray[np.uint8]:
    """[other]: its distance from `word`, for all words of n digits read as numbers."""
    table = np.zeros(1, np.uint8)
    for digit in to_digits(word, q, n)[::-1]:
        table = ((np.arange(q) != digit)[:, None] + table).ravel()
    return table
