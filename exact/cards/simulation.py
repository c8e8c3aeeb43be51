"""Seeded games, and the statistics of their scores. These are estimates, and so may be floats."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

import numpy as np

from carole.exact.cards import dealing
from carole.exact.cards.deck import Deck, Tick
from carole.support.jit.machine import Ints
from carole.support.numbers import Exact

Player = Callable[[Ints, dealing.Draws, Ints], None]  # decks and draws in, errors out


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
    games: int
    seed: int
    correct: Estimate
    error: Estimate


class Tally:
    def __init__(self, cards: int) -> None:
        self.scores: Counter[int] = Counter()
        self.turns = np.zeros(cards, np.int64)

    def add(self, by_game_and_turn: Ints) -> None:
        scores, games = np.unique(by_game_and_turn.sum(axis=1), return_counts=True)
        self.scores.update(dict(zip(scores.tolist(), games.tolist(), strict=True)))
        self.turns += by_game_and_turn.sum(axis=0)

    def estimate(self, unit: Exact) -> Estimate:
        found = {score * unit: games for score, games in sorted(self.scores.items())}
        games = self.scores.total()
        mean = Fraction(sum(score * count for score, count in found.items()), games)
        variance = sum((score - mean) ** 2 * count for score, count in found.items()) / (games - 1)
        by_turn = (self.turns / games).tolist()
        return Estimate(float(mean), sqrt(variance / games), sqrt(variance), found, by_turn)


def named_player(codes: tuple[int, int], deck: Deck) -> Player:
    left = dealing.room_for(*deck)
    return lambda decks, draws, errors: dealing.play(*codes, decks, draws, left, errors)


class Simulator:
    """The deals depend on the seed and the deck alone, so all strategies meet the same ones."""

    def __init__(self, deck: Deck, player: Player, seed: int, turns_at_once: int = 2**15) -> None:
        self.deck, self.player, self.seed = deck, player, seed
        self.games, self.at_once = 0, max(1, turns_at_once // deck.cards)
        self.source = np.random.PCG64(seed)  # its raw stream is the same in every numpy
        self.correct, self.error = Tally(deck.cards), Tally(deck.cards)

    def run(self, games: int, tick: Tick) -> None:
        while self.games < games:
            tick()
            shape = min(self.at_once, games - self.games), self.deck.cards
            words = self.source.random_raw((*shape, dealing.DRAWS_PER_TURN // 2))
            draws = words.astype("<u8", copy=False).view("<u4").astype(np.uint32, copy=False)
            decks, errors = np.zeros((2, *shape), np.int64)
            dealing.shuffle(draws, self.deck.suits, decks)
            self.player(decks, draws, errors)
            self.correct.add(errors == 0)
            self.error.add(errors)
            self.games += len(decks)

    def summary(self) -> Simulation | None:
        if self.games < 2:
            return None
        error = self.error.estimate(Fraction(1, self.deck.cards))
        return Simulation(self.games, self.seed, self.correct.estimate(1), error)
