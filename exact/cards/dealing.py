"""Kernels that shuffle and play. Chance comes in as `draws`: random numbers of 32 bits.

Loops run over all ranks or all cards, not over the pool, so that their lengths can be predicted.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba import types
from numpy.typing import NDArray

from carole.support.jit import kernel, step
from carole.support.jit.machine import (
    LANES,
    Ints,
    exceeds,
    instruction,
    larger,
    largest,
    load,
    repeat,
    save,
    widen,
)

Draws: TypeAlias = NDArray[np.uint32]  # by game, turn and use

MEDIAN, MODE, NEAR_MODE, CARD, MOST_CORRECT, LEAST_ERROR = range(6)
DRAWS_PER_TURN = 4  # one to shuffle, and up to three to guess
SHIFT = 12
UNIT = 1 << SHIFT  # over any number of cards, and twice any rank


class Left(NamedTuple):
    """The cards that are left. Each array has room to read and write whole lanes past its end."""

    ranks: int
    numbers: Ints  # 0, 1, 2, ...
    counts: Ints  # by rank
    below: Ints  # by rank, and one more: how many cards are lower
    cards: Ints  # their ranks, in order
    sums: Ints  # of the lowest 0, 1, ... of them
    keys: Ints  # scratch, by rank
    tied: Ints  # scratch


def room_for(ranks: int, suits: int) -> Left:
    size = ranks * suits + 2 * LANES
    return Left(ranks, np.arange(size, dtype=np.int64), *np.zeros((6, size), np.int64))


@instruction(types.int64)
def at(builder: Any, array: Any, index: Any) -> Any:
    """array[index], without the test for a negative index, which would double the work."""
    return builder.load(builder.gep(array, [index]))


@step
def pick(draw: int, choices: int) -> int:
    return int(widen(draw) * choices >> 32)


@kernel
def shuffle(draws: Draws, suits: int, decks: Ints) -> None:
    """Fill each row of `decks` with a shuffled deck."""
    for game in range(len(decks)):
        deck = decks[game]
        for card in range(len(deck)):
            place = pick(draws[game, card, 0], card + 1)
            deck[card] = deck[place]
            deck[place] = card // suits + 1


@step
def refill(left: Left, suits: int) -> None:
    for rank in range(1, left.ranks + 1):
        left.counts[rank], left.below[rank + 1] = suits, rank * suits
        for place in range((rank - 1) * suits, rank * suits):
            left.cards[place], left.sums[place + 1] = rank, left.sums[place] + rank


@step
def remove(left: Left, card: int, with_sums: bool) -> None:
    place, size = left.below[card], left.below[left.ranks + 1]
    for i in range(0, size, LANES):
        moved, here = exceeds(load(left.numbers, i), place - 1), load(left.cards, i)
        save(left.cards, i, here + (load(left.cards, i + 1) - here & moved))
        if with_sums:
            here = load(left.sums, i)
            save(left.sums, i, here + (load(left.sums, i + 1) - here - card & moved))
    for i in range(0, left.ranks + 2, LANES):
        rank = load(left.numbers, i)
        higher = exceeds(rank, card)
        save(left.below, i, load(left.below, i) + higher)
        save(left.counts, i, load(left.counts, i) + exceeds(rank, card - 1) - higher)


@step
def rate(left: Left, low: int, high: int, twice: int, near: bool) -> int:
    """Key the ranks by their cards, then by being near the median. Return the largest key."""
    best = repeat(0)
    for i in range(0, left.ranks + 1, LANES):
        rank = load(left.numbers, i)
        offset = rank + rank - twice
        distance = larger(offset, repeat(0) - offset) & (-1 if near else 0)
        key = (load(left.counts, i) + 1) * UNIT - distance
        key = key | exceeds(repeat(low), rank) | exceeds(rank, high)
        save(left.keys, i, key)
        best = larger(best, key)
    return int(largest(best))


@step
def random_best(left: Left, best: int, draw: int) -> int:
    ties = 0
    for rank in range(1, left.ranks + 1):
        left.tied[np.uint64(ties)] = rank
        ties += at(left.keys, rank) == best
    return int(at(left.tied, pick(draw, ties)))


@step
def by_rule(rule: int, left: Left, low: int, high: int, draw: int) -> int:
    start, stop = at(left.below, low), at(left.below, high + 1)
    if rule == CARD:
        return int(at(left.cards, start + pick(draw, stop - start)))
    twice = at(left.cards, start + stop - 1 >> 1) + at(left.cards, start + stop >> 1)
    if rule == MEDIAN:
        return int(twice + pick(draw, 2) >> 1)
    return random_best(left, rate(left, low, high, twice, rule == NEAR_MODE), draw)


@step
def by_three_largest(left: Left, card: int, draws: Draws) -> int:
    """The last guess."""
    if left.ranks < 3:
        return card
    most = second = third = ties = sure = 0
    for rank in range(1, left.ranks + 1):
        count = at(left.counts, rank)
        third, second = max(third, min(second, count)), max(second, min(most, count))
        most = max(most, count)
    for rank in range(1, left.ranks + 1):
        left.tied[np.uint64(ties)] = left.keys[np.uint64(sure)] = rank
        ties += at(left.counts, rank) == third
        sure += at(left.counts, rank) > third
    low, high, total = left.ranks, 1, 0
    for use in range(3):
        # The places that sure ranks do not fill go to tied ranks, drawn without replacement.
        place = pick(draws[use + 1], ties)
        rank = at(left.keys, use) if use < sure else at(left.tied, place)
        if use >= sure:
            ties -= 1
            left.tied[place] = left.tied[ties]
        low, high, total = min(low, rank), max(high, rank), total + rank
    first = total - low - high
    return first + (card < first) * (low - first) + (card > first) * (high - first)


@step
def median_cost(left: Left, start: int, stop: int) -> int:
    """For a run of the cards in order: the error of its better median times UNIT, less the hits."""
    under, over = start + stop + 1 >> 1, start + stop >> 1
    error = at(left.sums, stop) - at(left.sums, under) - at(left.sums, over) + at(left.sums, start)
    if start == stop:
        return 0
    low, high = at(left.cards, under - 1), at(left.cards, over)
    return int(error * UNIT - max(at(left.counts, low), at(left.counts, high)))


@step
def by_least_error(left: Left, card: int) -> int:
    """The last guess."""
    size, best = left.below[left.ranks + 1], 1 << 62
    for first in range(1, left.ranks + 1):
        start, stop = at(left.below, first), at(left.below, first + 1)
        cost = median_cost(left, 0, start) + median_cost(left, stop, size) + start - stop
        best = min(best, (cost * UNIT + start - stop) * UNIT + first)
    first = best & UNIT - 1
    if card == first:
        return card
    ends = left.below[first] if card < first else left.below[first + 1] + size
    low, high = left.cards[ends - 1 >> 1], left.cards[ends >> 1]
    return int(high if left.counts[high] > left.counts[low] else low)


@kernel
def play(opening: int, closing: int, decks: Ints, draws: Draws, left: Left, errors: Ints) -> None:
    """Fill `errors`, by game and turn."""
    ranks, cards = left.ranks, decks.shape[1]
    for game in range(len(decks)):
        refill(left, cards // ranks)
        for turn in range(cards):
            card = decks[game, turn]
            if opening == MOST_CORRECT:
                guess = by_three_largest(left, card, draws[game, turn])
            elif opening == LEAST_ERROR:
                guess = by_least_error(left, card)
            else:
                guess = by_rule(opening, left, 1, ranks, draws[game, turn, 1])
                if guess != card:
                    low = 1 + (card > guess) * guess
                    high = ranks - (card < guess) * (ranks + 1 - guess)
                    guess = by_rule(closing, left, low, high, draws[game, turn, 2])
            errors[game, turn] = abs(guess - card)
            remove(left, card, opening == LEAST_ERROR)
