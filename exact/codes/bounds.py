"""How many words a packing can have, and how little a covering can cost; each with its reason.

Words have length `n` over `q` digits, and `d` is a least distance. The reasons are the adversaries
of docs/code-certificates.md, which proves them.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil, comb, floor
from typing import Any, NamedTuple

from carole.exact.codes.counting import ball, krawtchouk_values
from carole.exact.codes.simplex import maximize

PROGRAM_ROWS = 40  # the most for a linear program, whose time grows as their fifth power
FEW = 10**4  # words; among more, the one that parity may exclude is not worth a second program
Tick = Callable[[], None]


class Bound(NamedTuple):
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
        n, d = n + d % 2, d + d % 2
    distances = range(d, n + 1, 1 + binary)
    # On even distances, the binary K_k and K_{n-k} are the same.
    top = degree or (n // 2 if binary else n)
    if top == 1:
        distances = distances[:1]  # K_1 falls, so the least distance decides
    columns = [krawtchouk_values(n, i, q)[1 : top + 1] for i in distances]
    caps = [(j, johnson(n, d, j)) for j in distances if binary and degree is None]
    capped = [
        [(i == j) + cap * (i > j and 2 * n - i - j < d) for i in distances] for j, cap in caps
    ]
    rows = [*([-column[k] for column in columns] for k in range(top)), *capped]

    def solve(share: Fraction) -> tuple[Fraction, Any]:
        limits = [share.numerator * value for value in krawtchouk_values(n, 0, q)[1 : top + 1]]
        limits += [share.denominator * cap for _, cap in caps]
        best = maximize([1] * len(distances), rows, limits, tick)
        dual = [*map(str, best.dual)]
        return 1 + best.value / share.denominator, {"krawtchouk": dual[:top], "johnson": dual[top:]}

    most, dual = solve(Fraction(1))
    size = floor(most)
    while binary and 1 < (odd := size - 1 + size % 2) < FEW:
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
        m, parity = n - (q == 2 and d % 2 == 0), q == 2 and d % 2
        bounds.append(shortened(n, q, n, q**m // ball(m, (d - 1) // 2, q), "sphere"))
        # Plotkin's is the program with one polynomial, at a length where the distance is large.
        longest = min(n, (q * (d + parity) - 1) // (q - 1) - parity)
        for length in range(max(d, longest - 1), longest + 1):
            bounds.append(shortened(n, q, length, *delsarte(length, d, q, lambda: None, degree=1)))
    return min(bounds, key=lambda bound: bound.value)


def program_bounds(n: int, d: int, q: int, tick: Tick) -> Iterator[Bound]:
    """Upper bounds on A_q(n, d) from Delsarte's program, for n and for lengths a little below."""
    longest = min(n, PROGRAM_ROWS * (2 if q == 2 else 1))
    if n < longest + d:
        for length in range(longest, d - 1, -1)[: 4 if n <= PROGRAM_ROWS else 1]:
            yield shortened(n, q, length, *delsarte(length, d, q, tick))


def covering_bound(n: int, radius: int, q: int) -> Bound:
    """The better of the sphere bound and van Wee's, on K_q(n, radius).

    >>> covering_bound(8, 1, 2)
    Bound(value=32, reason='van Wee')
    """
    sphere = -(-(q**n) // ball(n, radius, q))
    if q == 2 and 0 < radius < n:
        excess, rest = -(n + 1) % (radius + 1), n - radius
        each = rest * ball(n, radius, 2) + excess * ball(n, radius - 1, 2)
        if (van_wee := -(-(rest + excess) * 2**n // each)) > sphere:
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
            Fraction(cost * 2**20 // max(loads[max(w - 1, 0) : w + 2]), 2**20)
            for w, cost in enumerate(costs)
        ]
    least = ceil(sum(comb(n, w) * price for w, price in enumerate(prices)))
    return Bound(least, [*map(str, prices)])
