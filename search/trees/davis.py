"""The strategies of Tom Davis's "A Binary Guessing Game" (2016), for a secret of n bits."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from math import log, prod
from typing import TYPE_CHECKING, Any

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.kernels import DONE
from carole.search.solver import SLICE
from carole.search.trees.davis_kernels import (
    CLOSE,
    Words,
    list_splits,
    new_round,
    play_round,
    score_guesses,
)
from carole.search.trees.strategy import Player, Strategy, listed, play_out
from carole.support.clock import Clock

if TYPE_CHECKING:
    import networkx

Split = tuple[int, ...]  # the sizes of the parts, in order of reply


def length(game: Game) -> int:
    return len(game.secrets).bit_length() - 1


@dataclass(frozen=True)
class Tally:
    """A strategy too large to keep as nodes."""

    game: Game
    guesses: Words
    histogram: dict[int, int]

    def graph(self) -> "networkx.DiGraph[int]":
        return play_out(self.game, Kinds.of(self.game), listed(self.guesses.tolist())).graph()


def by_script(game: Game, clock: Clock, script: list[int]) -> Tally:
    play = new_round(length(game), not game.free, script)
    clock.tick()
    while play_round(play, SLICE) != DONE:
        clock.tick()
    histogram = {depth: count for depth, count in enumerate(play.histogram.tolist()) if count}
    return Tally(game, play.guesses[: play.run["written"][0]], histogram)


def find_ones(game: Game, clock: Clock) -> Tally:
    """Guess all 1s, and then turn them to 0s from the left."""
    return by_script(game, clock, [(1 << ones) - 1 for ones in range(length(game), 0, -1)])


def try_possible(game: Game, clock: Clock) -> Tally:
    """Guess the least candidate."""
    return by_script(game, clock, [])


@lru_cache(2**12)
def exactly(split: Split) -> int:
    """The greater the entropy, the less this is."""
    return prod(size**size for size in split)


def rounded(split: Split) -> float:
    """Minus the entropy, with just the roundings that give Davis's table."""
    whole, result = sum(split), 0.0
    for size in split:  # not sum(), which compensates for rounding
        result += size / whole * log(size / whole)
    return result


def subsets(mask: int) -> Words:
    """The guesses that have 1s only where the mask has, rising."""
    found = np.zeros(1 << mask.bit_count(), np.int32)
    for i, place in enumerate(p for p in range(mask.bit_length()) if mask >> p & 1):
        found[1 << i : 2 << i] = found[: 1 << i] | 1 << place
    return found


def minimizing(
    game: Game, clock: Clock, measure: Callable[[Split], Any], only_candidates: bool = False
) -> Strategy:
    """Guess the first word whose reply has the greatest entropy."""
    n = length(game)
    sizes, counts = np.arange(1 + (1 << n), dtype=np.float64), np.zeros(n + 1, np.int64)
    terms = sizes * np.log(np.maximum(sizes, 1))
    subsets_of = cache(subsets) if n <= 15 else subsets

    def choose(secrets: Indexes, depth: int) -> int:
        if depth == 0 or len(secrets) == 1:  # all first guesses are alike
            return int(secrets[0])
        guesses = candidates = secrets.astype(np.int32)
        if not only_candidates:
            # A place where all candidates agree only shifts the replies: the first has a 0 there.
            guesses = subsets_of(int(np.bitwise_or.reduce(candidates ^ candidates[0])))
        # The second half of the subsets complement the first, which reverses the replies.
        scores = np.empty(len(guesses) if only_candidates else len(guesses) // 2)
        stride = 1 + SLICE // (len(candidates) + n)
        for first in range(0, len(scores), stride):
            clock.tick()
            some = guesses[first : min(first + stride, len(scores))]
            if (perfect := score_guesses(candidates, some, terms, counts, scores[first:])) >= 0:
                return int(some[perfect])
        if not only_candidates:
            scores = np.concatenate([scores, scores[::-1]])
        close = guesses[scores <= scores.min() * CLOSE]  # floats only rule out the hopeless
        firsts: dict[bytes, int] = {}
        for first in range(0, len(close), stride):
            clock.tick()
            some = close[first : first + stride]
            splits = np.zeros((len(some), n + 2), np.int64)
            list_splits(candidates, some, counts, splits)
            rows = splits.view(f"V{splits[0].nbytes}").ravel().tolist()
            firsts = dict(zip(rows[::-1], some[::-1].tolist(), strict=True)) | firsts
        ranked = (
            (measure(tuple(filter(None, memoryview(row).cast("q")))), guess)
            for row, guess in firsts.items()
        )
        return min(ranked)[1]

    return play_out(game, Kinds.of(game), choose)


STRATEGIES: dict[str, Player] = {
    "find-ones": find_ones,
    "try-possible": try_possible,
    "minimizing": partial(minimizing, measure=exactly),
    "minimizing-candidates": partial(minimizing, measure=exactly, only_candidates=True),
    "minimizing-as-printed": partial(minimizing, measure=rounded),
}


def equivalent(word: Hashable, order: Sequence[int], mask: int) -> str:
    """A guess or a secret with its places reordered, and then the mask's bits turned over.

    >>> equivalent("11000000", [7, 6, 5, 4, 3, 2, 1, 0], 0b11010110)
    '11010101'
    """
    text = str(word)
    return f"{int(''.join(text[place] for place in order), 2) ^ mask:0{len(text)}b}"


def extension(guesses: list[str]) -> list[str]:
    """From fixed guesses for n bits, one more for n + 1. It differs from the first in the new bit.

    >>> extension(["00", "01"])
    ['000', '001', '100']
    """
    return [*(f"0{guess}" for guess in guesses), f"1{guesses[0]}"]
