"""The card game by brute force, on sorted tuples of cards. It shares no code with carole."""

from fractions import Fraction
from functools import cache
from itertools import product
from math import ceil, floor
from statistics import median as middle
from statistics import multimode


def median(pool):
    centre = middle(map(Fraction, pool))
    return [floor(centre), ceil(centre)]


def near_mode(pool):
    centre, modes = middle(map(Fraction, pool)), multimode(pool)
    return [m for m in modes if abs(m - centre) == min(abs(other - centre) for other in modes)]


METHODS = {
    "1": (median, median),
    "2a": (median, multimode),
    "2b": (median, near_mode),
    "3a": (multimode, multimode),
    "3b": (near_mode, near_mode),
    "4": (tuple, tuple),
}


def errors(left, card, opening, closing):
    """Each error that the turn may have, with its chance."""
    firsts = opening(left)
    for first in firsts:
        side = tuple(c for c in left if (c - first) * (card - first) > 0)
        seconds = closing(side) if side else [first]
        for second in seconds:
            yield abs(second - card), Fraction(1, len(firsts) * len(seconds))


def by_turn(ranks, suits, worth):
    """The mean of worth(cards left) on each turn, by dealing every card that may come."""
    chances, means = {tuple(sorted([*range(1, ranks + 1)] * suits)): Fraction(1)}, []
    for size in range(ranks * suits, 0, -1):
        means.append(
            [sum(p * worth(left)[i] for left, p in chances.items()) / size for i in (0, 1)]
        )
        later = {}
        for (left, chance), place in product(chances.items(), range(size)):
            rest = left[:place] + left[place + 1 :]
            later[rest] = later.get(rest, 0) + chance / size
        chances = later
    return tuple(map(list, zip(*means, strict=True)))


def method(name, ranks, suits):
    rules = [*map(cache, METHODS[name])]

    @cache
    def worth(left):
        found = [(e, p * left.count(c)) for c in set(left) for e, p in errors(left, c, *rules)]
        return sum(p for e, p in found if e == 0), sum(e * p for e, p in found)

    return by_turn(ranks, suits, worth)


def score(left, first, lower, higher):
    misses = [abs(c - (lower if c < first else higher if c > first else c)) for c in left]
    return misses.count(0), sum(misses)


def scores(left, ranks):
    """The hits and error of every play, even a second guess against the hint."""
    return {score(left, *play) for play in product(range(1, ranks + 1), repeat=3)}


def optima(ranks, suits):
    """By turn: the most hits; and the least error, with the most hits that go with it."""
    found = cache(lambda left: scores(left, ranks))
    most = by_turn(ranks, suits, lambda left: max(found(left)))[0]
    return most, by_turn(ranks, suits, lambda left: min(found(left), key=lambda s: (s[1], -s[0])))
