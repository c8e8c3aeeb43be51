"""Nim, and the arithmetic of Grundy values. The player who cannot move loses."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import count
from operator import xor
from typing import TypeVar

Position = TypeVar("Position", bound=Hashable)


def mex(values: Iterable[int]) -> int:
    """The least whole number that is not among the values."""
    present = set(values)
    return next(value for value in count() if value not in present)


def nim_sum(values: Iterable[int]) -> int:
    """Binary addition with no carry: the Grundy value of several games played together."""
    return reduce(xor, values, 0)


@cache
def nim_product(a: int, b: int) -> int:
    """The product under which the numbers below each 2^(2^i) are a field.

    >>> nim_product(2, 2), nim_product(8, 8)
    (3, 13)
    """
    if min(a, b) < 2:
        return a * b
    # With F = 2^half, F times anything smaller is the usual product, and F times F is 3F/2.
    half = 1 << (max(a, b).bit_length() - 1).bit_length() - 1
    a1, a0 = divmod(a, 1 << half)
    b1, b0 = divmod(b, 1 << half)
    low, high = nim_product(a0, b0), nim_product(a1, b1)
    upper = nim_product(a0 ^ a1, b0 ^ b1) ^ low
    return (upper << half) ^ low ^ nim_product(high, 1 << (half - 1))


def grundy_values(
    start: Position, options: Callable[[Position], Iterable[Position]]
) -> dict[Position, int]:
    """The value of every position that a finite game can reach, by backward induction.

    >>> grundy_values((1, 2, 3), nim_options)[1, 2, 3]
    0
    """
    values: dict[Position, int] = {}
    stack = [start]
    while stack:
        if stack[-1] in values:
            stack.pop()
            continue
        following = list(options(stack[-1]))
        if unknown := [option for option in following if option not in values]:
            stack += unknown
        else:
            values[stack.pop()] = mex(values[option] for option in following)
    return values


def nim_options(heaps: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The positions after one move. Their heaps are sorted, and empty ones are dropped."""
    for i, heap in enumerate(heaps):
        for left in range(heap):
            yield tuple(sorted(h for h in (*heaps[:i], left, *heaps[i + 1 :]) if h))


def winning_moves(heaps: Sequence[int]) -> list[tuple[int, int]]:
    """Each move to a P-position: the index of a heap, and what to leave of it.

    >>> winning_moves([3, 4, 5])
    [(0, 1)]
    """
    total = nim_sum(heaps)
    return [(i, heap ^ total) for i, heap in enumerate(heaps) if heap ^ total < heap]
