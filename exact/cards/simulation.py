"""Seeded games, and the statistics of their scores. These are estimates, and so may be floats."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from carole.exact.cards.deck import Deck, Tick
from carole.support.jit import instruction, kernel, step
from carole.support.jit.machine import (
    LANES,
    Ints,
    emitters,
    exceeds,
    larger,
    largest,
    load,
    repeat,
    save,
    widen,
)
from carole.support.numbers import Exact

Draws: TypeAlias = NDArray[np.uint32]  # random numbers of 32 bits, by game, turn and use
Player = Callable[[Ints, Draws, Ints], None]  # It reads decks and draws, and fills in errors.

MEDIAN, MODE, NEAR_MODE, CARD, MOST_CORRECT, LEAST_ERROR = range(6)
DRAWS_PER_TURN = 4  # One is to shuffle, and up to three are to guess.
UNIT = 1 << 12  # Keys pack numbers in this base, which is over any count and twice any rank.


@dataclass(frozen=True)
class Estimate:
    """A game's score, as simulated. `deviation` is the sample's standard deviation."""

    mean: float
    standard_error: float
    deviation: float
    distribution: dict[Exact, int]  # how many games had each score
    turns: list[float]  # the mean of each turn


@dataclass(frozen=True)
class Simulation:
    """The estimates of both scores, and what is needed to repeat them."""

    games: int
    seed: int
    correct: Estimate
    error: Estimate


class Tally:
    """One score, counted by game and summed by turn."""

    def __init__(self, cards: int) -> None:
        self.scores: Counter[int] = Counter()
        self.turns = np.zeros(cards, np.int64)

    def add(self, by_game_and_turn: Ints) -> None:
        scores, games = np.unique(by_game_and_turn.sum(axis=1), return_counts=True)
        self.scores.update(dict(zip(scores.tolist(), games.tolist(), strict=True)))
        self.turns += by_game_and_turn.sum(axis=0)

    def estimate(self, unit: Exact) -> Estimate:
        """The statistics of the games so far, where each point scored is worth `unit`."""
        found = {score * unit: games for score, games in sorted(self.scores.items())}
        games = self.scores.total()
        mean = Fraction(sum(score * count for score, count in found.items()), games)
        variance = sum((score - mean) ** 2 * count for score, count in found.items()) / (games - 1)
        by_turn = (self.turns / games).tolist()
        return Estimate(float(mean), sqrt(variance / games), sqrt(variance), found, by_turn)


def named_player(codes: tuple[int, int], deck: Deck) -> Player:
    """The compiled player that follows these two rules, for its first guess and its second."""
    size = deck.cards + 2 * LANES
    left = Left(deck.ranks, np.arange(size, dtype=np.int64), *np.zeros((6, size), np.int64))
    return lambda decks, draws, errors: play(*codes, decks, draws, left, errors)


class Simulator:
    """The deals depend on the seed and the deck alone, so all strategies meet the same ones."""

    def __init__(self, deck: Deck, player: Player, seed: int, turns_at_once: int = 2**15) -> None:
        self.deck = deck
        self.player = player
        self.seed = seed
        self.games = 0
        self.at_once = max(1, turns_at_once // deck.cards)
        self.source = np.random.PCG64(seed)  # its raw stream is the same in every numpy
        self.correct, self.error = Tally(deck.cards), Tally(deck.cards)

    def run(self, games: int, tick: Tick) -> None:
        """Play on until so many games have been played in all."""
        while self.games < games:
            tick()
            shape = min(self.at_once, games - self.games), self.deck.cards
            words = self.source.random_raw((*shape, DRAWS_PER_TURN // 2))
            draws = words.astype("<u8", copy=False).view("<u4").astype(np.uint32, copy=False)
            decks, errors = np.zeros((2, *shape), np.int64)
            shuffle(draws, self.deck.suits, decks)
            self.player(decks, draws, errors)
            self.correct.add(errors == 0)
            self.error.add(errors)
            self.games += len(decks)

    def summary(self) -> Simulation | None:
        """The estimates so far; or None, since a deviation needs two games."""
        if self.games < 2:
            return None
        error = self.error.estimate(Fraction(1, self.deck.cards))
        return Simulation(self.games, self.seed, self.correct.estimate(1), error)


# The kernels below shuffle and play. Their loops run over all ranks or all cards, not over the
# pool, and they compute where they could branch, since a processor cannot predict a random deal.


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


@instruction(emitters)
def at(array: Ints, index: int) -> Any:
    """array[index], without the test for a negative index, which would double the work."""
    return array[index]


@step
def pick(draw: int, choices: int) -> int:
    """One of 0..choices-1, from a draw."""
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
    """Put all the cards back."""
    for rank in range(1, left.ranks + 1):
        left.counts[rank] = suits
        left.below[rank + 1] = rank * suits
        for place in range((rank - 1) * suits, rank * suits):
            left.cards[place] = rank
            left.sums[place + 1] = left.sums[place] + rank


@step
def remove(left: Left, card: int, with_sums: bool) -> None:
    """Take out one card of a rank. `exceeds` gives -1 or 0, which serves as a mask or a step."""
    place = left.below[card]
    size = left.below[left.ranks + 1]
    for i in range(0, size, LANES):
        moved = exceeds(load(left.numbers, i), place - 1)
        here = load(left.cards, i)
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
    """Key the ranks by their cards, then if `near` by nearness to twice / 2. Return the best."""
    best = repeat(0)
    for i in range(0, left.ranks + 1, LANES):
        rank = load(left.numbers, i)
        offset = rank + rank - twice
        distance = larger(offset, repeat(0) - offset) & (-1 if near else 0)
        key = (load(left.counts, i) + 1) * UNIT - distance
        key = key | exceeds(repeat(low), rank) | exceeds(rank, high)  # -1 outside the pool
        save(left.keys, i, key)
        best = larger(best, key)
    return int(largest(best))


@step
def random_best(left: Left, best: int, draw: int) -> int:
    """A random one of the ranks whose key is `best`."""
    ties = 0
    for rank in range(1, left.ranks + 1):
        left.tied[np.uint64(ties)] = rank
        ties += at(left.keys, rank) == best
    return int(at(left.tied, pick(draw, ties)))


@step
def by_rule(rule: int, left: Left, low: int, high: int, draw: int) -> int:
    """A rule's guess at a card that is known to be in low..high."""
    start, stop = at(left.below, low), at(left.below, high + 1)
    if rule == CARD:
        return int(at(left.cards, start + pick(draw, stop - start)))
    twice = at(left.cards, start + stop - 1 >> 1) + at(left.cards, start + stop >> 1)
    if rule == MEDIAN:
        return int(twice + pick(draw, 2) >> 1)
    return random_best(left, rate(left, low, high, twice, rule == NEAR_MODE), draw)


@step
def by_three_largest(left: Left, card: int, draws: Draws) -> int:
    """The last guess at `card`, when the guesses are three ranks with the most cards."""
    if left.ranks < 3:
        return card
    most = second = third = ties = sure = 0
    for rank in range(1, left.ranks + 1):
        count = at(left.counts, rank)
        third = max(third, min(second, count))
        second = max(second, min(most, count))
        most = max(most, count)
    for rank in range(1, left.ranks + 1):
        left.tied[np.uint64(ties)] = left.keys[np.uint64(sure)] = rank
        ties += at(left.counts, rank) == third
        sure += at(left.counts, rank) > third
    low, high = left.ranks, 1
    total = 0
    for use in range(3):
        # The places that sure ranks do not fill go to tied ranks, drawn without replacement.
        place = pick(draws[use + 1], ties)
        rank = at(left.keys, use) if use < sure else at(left.tied, place)
        if use >= sure:
            ties -= 1
            left.tied[place] = left.tied[ties]
        low, high = min(low, rank), max(high, rank)
        total += rank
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
    """The last guess at `card`, when the opening is the one that leaves the least error."""
    size = left.below[left.ranks + 1]
    best = 1 << 62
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
    """Play each of the `decks` by two rules, and fill in `errors` by game and turn."""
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
