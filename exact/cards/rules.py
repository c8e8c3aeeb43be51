"""What each strategy does with the cards that are left, and playing it on every such state.

`counts[r]` is the number of cards of rank r, and `counts[0]` is 0. A rule is told that the card is
in low..high, and returns equally likely guesses.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate, combinations, product
from math import comb, lcm, prod
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from carole.exact.cards.deck import Deck, Tick, Totals, fraction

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


# Exact means and variances of any strategy, by playing it on every vector of counts.


class Variances(NamedTuple):
    """Of a game's number of correct turns, and of its mean error."""

    correct: Fraction
    error: Fraction


def outcomes(plans: list[Plan], counts: Counts) -> dict[int, tuple[Any, Any, Any]]:
    """For each rank on top: the chance of a hit, the mean error, and the mean of its square."""
    scale = lcm(*(len(guesses) for plan in plans for guesses in plan[1:] if guesses))
    whole = scale * len(plans)
    found = {}
    for rank, count in enumerate(counts):
        if count:
            hits = error = square = 0
            for first, lower, higher in plans:
                guesses = lower if rank < first else higher if rank > first else (first,)
                share = scale // len(guesses)
                for guess in guesses:
                    if distance := abs(guess - rank):
                        error += share * distance
                        square += share * distance * distance
                    else:
                        hits += share
            found[rank] = fmpq(hits, whole), fmpq(error, whole), fmpq(square, whole)
    return found


def play_all(deck: Deck, planner: Planner, tick: Tick) -> tuple[Totals, Variances]:
    """The exact totals and variances of any strategy, by playing it on every vector of counts."""
    n, k = deck
    ways = [comb(k, count) for count in range(k + 1)]
    strides = [(k + 1) ** (n - rank) for rank in range(n + 1)]
    hits, errors = [fmpq()] * (deck.cards + 1), [fmpq()] * (deck.cards + 1)
    # For the rest of the game from each vector so far: E(hits), E(hits^2), E(error), E(error^2).
    moments = [(fmpq(),) * 4]
    vectors = product([0], *[range(k + 1)] * n)
    next(vectors)
    for counts in vectors:
        tick()
        hit_now = error_now = fmpq()
        h1 = h2 = e1 = e2 = fmpq()  # the four moments, each times the number of cards
        for rank, (hit, error, square) in outcomes(planner(counts), counts).items():
            count = counts[rank]
            later = moments[-strides[rank]]  # for the vector without that card
            hit_now += count * hit
            error_now += count * error
            h1 += count * later[0]
            h2 += count * (2 * hit * later[0] + later[1])
            e1 += count * later[2]
            e2 += count * (square + 2 * error * later[2] + later[3])
        size = sum(counts)
        weight = prod(ways[count] for count in counts)
        hits[size] += weight * hit_now
        errors[size] += weight * error_now
        h1 += hit_now
        h2 += hit_now
        e1 += error_now
        moments.append((h1 / size, h2 / size, e1 / size, e2 / size))
    h1, h2, e1, e2 = moments[-1]
    variances = Variances(fraction(h2 - h1**2), fraction(e2 - e1**2) / deck.cards**2)
    return Totals(fmpq_poly(hits), fmpq_poly(errors)), variances
