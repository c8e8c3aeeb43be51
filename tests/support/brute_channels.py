"""The liar game over a channel, by plain minimax. It shares nothing with the search."""

from functools import cache
from itertools import product
from math import comb, gcd

# The keywords of carole.liar for each variant.
TERNARY = {"replies": 3}
HALF = {"half_lies": True}
PATHOLOGICAL = {"pathological": True}
VARIANTS = {
    "three replies": TERNARY,
    "four replies": {"replies": 4},
    "half-lies": HALF,
    "pathological": PATHOLOGICAL,
    "pathological with three replies": TERNARY | PATHOLOGICAL,
    "pathological with half-lies": HALF | PATHOLOGICAL,
}


@cache
def shares(count, replies):
    """Every way to share some chips among the replies."""
    return [way for way in product(range(count + 1), repeat=replies) if sum(way) == count]


@cache
def wins(position, q, replies=2, half_lies=False, pathological=False):
    """Whether Paul wins a position, which counts chips by lies told, in q questions."""
    if q == 0:
        return sum(position) >= 1 if pathological else sum(position) <= 1

    def after(move, reply):
        true = [cell[reply] for cell in move]
        if half_lies and reply == 0:
            return tuple(true)
        false = [count - kept for count, kept in zip(position, true, strict=True)]
        return tuple(a + b for a, b in zip(true, [0, *false], strict=False))

    return any(
        all(wins(after(move, r), q - 1, replies, half_lies, pathological) for r in range(replies))
        for move in product(*(shares(count, replies) for count in position))
    )


def best_questions(position, **variant):
    """The fewest questions to find the number, or the most for which one stays alive."""
    q = 0
    if variant.get("pathological"):
        while wins(position, q + 1, **variant):
            q += 1
    else:
        while not wins(position, q, **variant):
            q += 1
    return q


def best_numbers(q, lies, **variant):
    """The most numbers that q questions tell apart, or the fewest of which one stays alive."""
    surviving = variant.get("pathological", False)
    n = 1
    while wins((n, *[0] * lies), q, **variant) != surviving:
        n += 1
    return n if surviving else n - 1


def fewest_passing(q, k):
    """The least n that passes the pathological game's test, as the manual defines it for q >= k."""

    def ball(m):
        return sum(comb(m, j) for j in range(k + 1))

    def passes(n):
        v = n * ball(q)
        for i in range(1, k + 1):
            modulus = gcd(*(comb(q - i, k - j) for j in range(i)))
            residue = n * ball(q - i)
            v = v // 2 - (v // 2 - residue) % modulus if modulus else residue
        return v >= 2 ** (q - k)

    n = 2**q // ball(q)
    while not passes(n):
        n += 1
    return n


def positions(lies, most):
    """Every position with 1 to `most` chips."""
    return [x for x in product(range(most + 1), repeat=lies + 1) if 1 <= sum(x) <= most]
