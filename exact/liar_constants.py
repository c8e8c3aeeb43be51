"""The constants with which Spencer's test is proved exact for all large q, with `k` lies.

Paul halves every cell from M questions down to R, and then has a position that B dominates. Down
to L he has pennies enough because the position is rich, and after that because he stays near
perfect play. The test is exact from Q on. docs/certificates/spencer.md has the conditions (a)-(d).
"""

from collections.abc import Iterator
from itertools import count
from math import comb
from typing import NamedTuple

from carole.exact.liar import ball


class Constants(NamedTuple):
    """Numbers that meet the four conditions. They prove the theorem if Paul wins B in R."""

    R: int
    L: int
    M: int
    Q: int
    B: tuple[int, ...]  # as running sums


def first_spacious(k: int, squares: int) -> int:
    """The least m >= 4k at which so many squares of the ball fit in 2^m."""
    return next(m for m in count(4 * k) if squares * ball(m, k) ** 2 <= 1 << m)


def keeps_pennies(k: int, r: int, start: int) -> bool:
    """Condition (b): halving from `start` questions leaves a ball of pennies at r."""
    drift = k + sum(i * comb(r, k + 1 - i) for i in range(1, k + 1))
    needed = ball(r - 1, k) + drift
    return all(needed * ball(start, a) <= 2**r * comb(start - r, a) for a in range(k + 1))


def base(k: int, end: int, start: int) -> tuple[int, ...]:
    """The running sums of the least B that meets condition (c)."""
    sums = []
    for cell in range(k):
        left = k - cell
        shares = (
            (2**end * ball(start - end, a - left), ball(start, a)) for a in range(left, k + 1)
        )
        sums.append(cell + max(-(-chips // weight) for chips, weight in shares))
    return (*sums, sums[-1] if sums else 0)


def candidates(k: int) -> Iterator[Constants]:
    """All constants with the least L, by rising M and then rising R. They never end.

    >>> next(candidates(2)).L
    17
    """
    late = first_spacious(k, 2 ** (k + 1)) - 1
    opening = max(k + 1, first_spacious(k, 2**k * (2**k + 8)))
    for start in count(late):
        least = late
        while least and keeps_pennies(k, least, start):
            least -= 1
        for end in range(least, late + 1):
            yield Constants(end, late, start, max(start + k, opening), base(k, end, start))
