"""What each strategy does with the cards that are left.

`counts[r]` is the number of cards of rank r, and `counts[0]` is 0. A rule is told that the card is
in low..high, and returns equally likely guesses.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

Counts = Sequence[int]
Rule = Callable[[Counts, int, int], Sequence[int]]


class Plan(NamedTuple):
    """A first guess, and equally likely second guesses after each hint that can be given."""

    first: int
    lower: Sequence[int]
    higher: Sequence[int]


Planner = Callable[[Counts], list[Plan]]  # equally likely plans


class Advice(NamedTuple):
    """What to guess first, and after each hint; None for a hint that cannot be given."""

    first: int
    lower: int | None
    higher: int | None


def card(counts: Counts, low: int, high: int) -> list[int]:
    """The rank of each card in the pool, ascending."""
    return [rank for rank in range(low, high + 1) for _ in range(counts[rank])]


def twice_median(counts: Counts, low: int, high: int) -> int:
    """The sum of the pool's two middle cards, which may be the same card."""
    pool = card(counts, low, high)
    return pool[(len(pool) - 1) // 2] + pool[len(pool) // 2]


def median(counts: Counts, low: int, high: int) -> list[int]:
    """The median of the pool, or the two ranks around it."""
    twice = twice_median(counts, low, high)
    return [*range(twice // 2, (twice + 1) // 2 + 1)]


def mode(counts: Counts, low: int, high: int) -> list[int]:
    """The ranks of the pool that have the most cards."""
    most = max(counts[low : high + 1])
    return [rank for rank in range(low, high + 1) if counts[rank] == most]


def near_mode(counts: Counts, low: int, high: int) -> list[int]:
    """The modes that are nearest to the median."""
    twice = twice_median(counts, low, high)
    distances = {rank: abs(2 * rank - twice) for rank in mode(counts, low, high)}
    least = min(distances.values())
    return [rank for rank, distance in distances.items() if distance == least]


def by_rules(opening: Rule, closing: Rule) -> Planner:
    """The planner that follows one rule for its first guess, and another for its second."""

    def plans(counts: Counts) -> list[Plan]:
        def after(low: int, high: int) -> Sequence[int]:
            return closing(counts, low, high) if any(counts[low : high + 1]) else ()

        top = len(counts) - 1
        firsts = opening(counts, 1, top)
        found = {g: Plan(g, after(1, g - 1), after(g + 1, top)) for g in dict.fromkeys(firsts)}
        return [found[first] for first in firsts]

    return plans


def most_correct(counts: Counts) -> list[Plan]:
    """Take three ranks with the most cards, ties at random, and open with the middle one."""
    ranks = range(1, len(counts))
    third = sorted(counts)[-3] if len(ranks) >= 3 else 0
    if not third:
        return least_error(counts)  # With under three ranks left, it never misses either.
    sure = [rank for rank in ranks if counts[rank] > third]
    tied = combinations((rank for rank in ranks if counts[rank] == third), 3 - len(sure))
    return [Plan(b, [a], [c]) for a, b, c in (sorted([*sure, *others]) for others in tied)]


def least_error(counts: Counts) -> list[Plan]:
    """The one plan that leaves the least error, and among those has the most hits."""
    first, *seconds = advise(counts, error_first=True)[0]
    lower, higher = ([] if guess is None else [guess] for guess in seconds)
    return [Plan(first, lower, higher)]


def advise(counts: Counts, error_first: bool) -> tuple[Advice, int, int]:
    """The best play for one aim, then for the other; with its hits and error over all the cards.

    Further ties go to the first guess with more cards, and then to lower ranks.

    >>> advise([0, 2, 0, 1, 1, 0, 3], error_first=False)
    (Advice(first=3, lower=1, higher=6), 6, 2)
    """
    ranks = range(1, len(counts))
    below = [0, *accumulate(counts)]
    sums = [0, *accumulate(rank * count for rank, count in enumerate(counts))]

    def order(hits: int, error: int) -> tuple[int, int]:
        return (error, -hits) if error_first else (-hits, error)

    def closing(low: int, high: int) -> tuple[int | None, int, int]:
        cards, total = below[low] + below[high + 1], sums[low] + sums[high + 1]
        guesses = (
            (guess, counts[guess], guess * (2 * below[guess] - cards) + total - 2 * sums[guess])
            for guess in range(low, high + 1)
            if counts[guess]
        )
        return min(guesses, key=lambda found: order(*found[1:]), default=(None, 0, 0))

    def opening(first: int) -> tuple[Advice, int, int]:
        under, over = closing(1, first - 1), closing(first + 1, ranks[-1])
        hits = counts[first] + under[1] + over[1]
        return Advice(first, under[0], over[0]), hits, under[2] + over[2]

    return min(map(opening, ranks), key=lambda found: (order(*found[1:]), -counts[found[0].first]))
