"""How many words a packing can have, and how little a covering can cost; each with its reason.

Words have length `n` over `q` digits, and `d` is a least distance. The reasons are the adversaries
of docs/certificates/codes.md, which proves them.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import ceil, comb, floor
from typing import Any, NamedTuple

from flint import fmpz_mat

from carole.exact.codes.counting import ball, krawtchouk_values

PROGRAM_ROWS = 40  # The time for a linear program grows as the fifth power of its rows.
FEW_WORDS = 10**4  # Among more, the one word that parity may exclude is not worth another program.
SHORTENINGS = 4  # A shorter length may give a better bound, but each one tried takes a program.
PRICE_PARTS = 2**20  # Prices are rounded down to this denominator, which keeps them short.
Tick = Callable[[], None]


class Bound(NamedTuple):
    """A bound, with its reason as a certificate holds it."""

    value: int
    reason: Any


def johnson(n: int, d: int, w: int) -> int:
    """Johnson's bound on binary words of weight w at an even distance d."""
    w = min(w, n - w)
    return 1 if 2 * w < d else n * johnson(n - 1, d, w - 1) // w


def delsarte(n: int, d: int, q: int, tick: Tick, degree: int | None = None) -> Bound:
    """Delsarte's program, with Johnson's caps and the sharper form for an odd number of words.

    With a `degree`, only so many polynomials are used, and no caps.

    >>> delsarte(8, 3, 2, lambda: None).value
    20
    """
    binary = q == 2
    if binary:
        n, d = n + d % 2, d + d % 2  # A parity digit makes every distance even.
    distances = range(d, n + 1, 2 if binary else 1)
    # On even distances, the binary K_k and K_{n-k} are the same.
    top = degree or (n // 2 if binary else n)
    if top == 1:
        distances = distances[:1]  # K_1 falls, so the least distance decides
    columns = [krawtchouk_values(n, i, q)[1 : top + 1] for i in distances]
    caps = {j: johnson(n, d, j) for j in distances if binary and degree is None}
    # A word of weight i that is too near to every word of weight j uses up the whole cap on j.
    capped = [
        [cap if i > j and 2 * n - i - j < d else int(i == j) for i in distances]
        for j, cap in caps.items()
    ]
    rows = [*([-column[k] for column in columns] for k in range(top)), *capped]

    def solve(share: Fraction) -> tuple[Fraction, Any]:
        limits = [share.numerator * value for value in krawtchouk_values(n, 0, q)[1 : top + 1]]
        limits += [share.denominator * cap for cap in caps.values()]
        best = maximize([1] * len(distances), rows, limits, tick)
        dual = [*map(str, best.dual)]
        return 1 + best.value / share.denominator, {"krawtchouk": dual[:top], "johnson": dual[top:]}

    most, dual = solve(Fraction(1))
    size = floor(most)
    while binary and 2 < size <= FEW_WORDS:
        odd = size if size % 2 else size - 1
        most, sharper = solve(1 - Fraction(1, odd))
        if most >= odd:
            break
        size, dual = odd - 1, sharper
    return Bound(size, dual)


def shortened(n: int, q: int, length: int, size: int, rule: Any) -> Bound:
    """A bound for length n, from one for a shorter length."""
    return Bound(size * q ** (n - length), {"shorten": n - length, "rule": rule})


def packing_bound(n: int, d: int, q: int) -> Bound:
    """The best of Singleton's, the sphere and Plotkin's upper bounds on A_q(n, d)."""
    bounds = [shortened(n, q, min(n, d - 1), 1, "length")]
    if n >= d > 2:
        punctured = n - 1 if q == 2 and d % 2 == 0 else n
        sphere = q**punctured // ball(punctured, (d - 1) // 2, q)
        bounds.append(shortened(n, q, n, sphere, "sphere"))
        # Plotkin's is the program with one polynomial, at a length where the distance is large.
        parity = d % 2 if q == 2 else 0
        longest = min(n, (q * (d + parity) - 1) // (q - 1) - parity)
        for length in range(max(d, longest - 1), longest + 1):
            bounds.append(shortened(n, q, length, *delsarte(length, d, q, lambda: None, degree=1)))
    return min(bounds, key=lambda bound: bound.value)


def program_bounds(n: int, d: int, q: int, tick: Tick) -> Iterator[Bound]:
    """Upper bounds on A_q(n, d) from Delsarte's program, for n and for lengths a little below."""
    longest = min(n, PROGRAM_ROWS * (2 if q == 2 else 1))
    if n < longest + d:
        tries = SHORTENINGS if n <= PROGRAM_ROWS else 1
        for length in range(longest, d - 1, -1)[:tries]:
            yield shortened(n, q, length, *delsarte(length, d, q, tick))


def covering_bound(n: int, radius: int, q: int) -> Bound:
    """The better of the sphere bound and van Wee's, on K_q(n, radius).

    >>> covering_bound(8, 1, 2)
    Bound(value=32, reason='van Wee')
    """
    sphere = -(-(q**n) // ball(n, radius, q))
    if q == 2 and 0 < radius < n:
        excess = -(n + 1) % (radius + 1)
        rest = n - radius
        each = rest * ball(n, radius, 2) + excess * ball(n, radius - 1, 2)
        van_wee = -(-(rest + excess) * 2**n // each)
        if van_wee > sphere:
            return Bound(van_wee, "van Wee")
    return Bound(sphere, "sphere")


def biased_bound(costs: list[int], tick: Tick) -> Bound:
    """A lower bound on the cost of a binary covering of radius 1, from a price for each weight."""
    n = len(costs) - 1
    if not all(costs):
        return Bound(0, None)
    around = [{w - 1: w, w: 1, w + 1: n - w} for w in range(n + 1)]  # a ball's words, by weight
    if n <= PROGRAM_ROWS:
        rows = [[ball.get(w, 0) for w in range(n + 1)] for ball in around]
        prices = maximize([comb(n, w) for w in range(n + 1)], rows, costs, tick).primal
    else:
        # Each word's own cost, divided by the most that this overloads a ball which holds it.
        loads = [
            Fraction(sum(count * costs[w] for w, count in ball.items() if count), cost)
            for ball, cost in zip(around, costs, strict=True)
        ]
        prices = [
            Fraction(cost * PRICE_PARTS // max(loads[max(w - 1, 0) : w + 2]), PRICE_PARTS)
            for w, cost in enumerate(costs)
        ]
    least = ceil(sum(comb(n, w) * price for w, price in enumerate(prices)))
    return Bound(least, [*map(str, prices)])


class Solution(NamedTuple):
    """The optimum of a linear program and of its dual, in exact arithmetic."""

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
    table = fmpz_mat([*lines, [*(-gain for gain in gains), 0]])
    scale = 1
    free = list(range(n))  # [column]: its variable
    basic = list(range(n, n + m))  # [row]: its variable; those from n up are the slacks
    stalled = False
    while entering := [j for j in range(n) if table[m, j] < 0]:
        tick()
        # Bland's rule, which cannot cycle, takes over while the value stands still.
        j = min(entering, key=lambda j: free[j] if stalled else table[m, j])
        column = [table[i, j] for i in range(m + 1)]
        # The row that limits the entering variable first leaves the basis.
        rising = (i for i in range(m) if column[i] > 0)
        i = next(rising)
        for other in rising:
            gap = table[other, n] * column[i] - table[i, n] * column[other]
            if (gap, basic[other]) < (0, basic[i]):
                i = other
        row = [table[i, k] for k in range(n + 1)]
        pivot = column[i]
        stalled = row[n] == 0
        # With these two entries changed, one outer product also updates the pivot's row and column.
        column[i] = pivot - scale
        row[j] = pivot + scale
        table = (table * pivot - fmpz_mat(m + 1, 1, column) * fmpz_mat([row])) / scale
        scale = pivot
        free[j], basic[i] = basic[i], free[j]
    values = {name: table[i, n] for i, name in enumerate(basic)}
    prices = {name: table[m, j] for j, name in enumerate(free)}
    return Solution(
        Fraction(int(table[m, n]), int(scale)),
        [Fraction(int(values.get(j, 0)), int(scale)) for j in range(n)],
        [Fraction(int(prices.get(n + i, 0)), int(scale)) for i in range(m)],
    )
