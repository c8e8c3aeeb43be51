"""Exact means and variances of any strategy, by playing it on every vector of counts."""

from fractions import Fraction
from itertools import product
from math import comb, lcm, prod
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from carole.exact.cards.deck import Deck, Tick, Totals, fraction
from carole.exact.cards.rules import Counts, Plan, Planner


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
