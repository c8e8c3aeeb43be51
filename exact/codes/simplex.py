"""Linear programs in exact arithmetic, with their duals."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import fmpz_mat


class Solution(NamedTuple):
    value: Fraction
    primal: list[Fraction]  # [variable]
    dual: list[Fraction]  # [row]


def maximize(
    gains: Sequence[int],
    rows: Sequence[Sequence[int]],
    limits: Sequence[int],
    tick: Callable[[], None] = lambda: None,
) -> Solution:
    """The most of gains . x, where x >= 0 and rows . x <= limits. No limit may be negative.

    >>> best = maximize([1, 1], [[2, 1], [1, 3]], [4, 6])
    >>> str(best.value), [*map(str, best.primal)], [*map(str, best.dual)]
    ('14/5', ['6/5', '8/5'], ['2/5', '1/5'])
    """
    m, n = len(rows), len(gains)
    lines = [[*row, limit] for row, limit in zip(rows, limits, strict=True)]
    # The tableau is kept whole, as `scale` times its true entries.
    table, scale = fmpz_mat([*lines, [*(-gain for gain in gains), 0]]), 1
    free, basic, stalled = list(range(n)), list(range(n, n + m)), False
    while entering := [j for j in range(n) if table[m, j] < 0]:
        tick()
        # Bland's rule, which cannot cycle, takes over while the value stands still.
        j = min(entering, key=lambda j: free[j] if stalled else table[m, j])
        column = [table[i, j] for i in range(m + 1)]
        rising = (i for i in range(m) if column[i] > 0)
        i = next(rising)
        for other in rising:
            gap = table[other, n] * column[i] - table[i, n] * column[other]
            if (gap, basic[other]) < (0, basic[i]):
                i = other
        row, pivot = [table[i, k] for k in range(n + 1)], column[i]
        stalled, column[i], row[j] = row[n] == 0, pivot - scale, pivot + scale
        table = (table * pivot - fmpz_mat(m + 1, 1, column) * fmpz_mat([row])) / scale
        scale, free[j], basic[i] = pivot, basic[i], free[j]
    values = {name: table[i, n] for i, name in enumerate(basic)}
    prices = {name: table[m, j] for j, name in enumerate(free)}
    return Solution(
        Fraction(int(table[m, n]), int(scale)),
        [Fraction(int(values.get(j, 0)), int(scale)) for j in range(n)],
        [Fraction(int(prices.get(n + i, 0)), int(scale)) for i in range(m)],
    )
