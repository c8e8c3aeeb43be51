"""Balls, Krawtchouk's numbers and the MacWilliams transform, in integers. The base is q."""

from collections.abc import Sequence

from carole.support.budget import tick
from carole.support.errors import InputError


def krawtchouk_values(n: int, x: int, q: int = 2) -> list[int]:
    """K_0(x), ..., K_n(x): the coefficients of (1 + (q-1) z)^(n-x) (1 - z)^x.

    >>> krawtchouk_values(4, 1)
    [1, 2, 0, -2, -1]
    """
    values, before = [1], 0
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
    total, shell = 0, 1
    for i in range(min(radius, n) + 1):
        total += shell
        shell = shell * (n - i) * (q - 1) // (i + 1)
    return total


def dual_weights(weights: Sequence[int], q: int = 2) -> list[int]:
    """The counts by weight of a linear code's dual, from its own (MacWilliams).

    >>> dual_weights([1, 0, 0, 1])
    [1, 0, 3, 0]
    """
    n, size = len(weights) - 1, sum(weights)
    sums = [0] * (n + 1)
    for x, count in enumerate(weights):
        if count:
            sums = [s + count * k for s, k in zip(sums, krawtchouk_values(n, x, q), strict=True)]
            tick()
    if any(s % size or s < 0 for s in sums):
        raise InputError("These are not the weights of a linear code.")
    return [s // size for s in sums]
