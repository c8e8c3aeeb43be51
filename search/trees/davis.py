"""The strategies of Tom Davis's "A Binary Guessing Game" (2016), for a secret of n bits.

They need no table of replies: a reply is n less the number of bits in guess ^ secret.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from math import log, prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.kernels import DONE, PAUSED
from carole.search.solver import SLICE
from carole.search.trees.strategy import Player, Strategy, listed, play_out
from carole.support.clock import Clock
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Records, popcount

if TYPE_CHECKING:
    import networkx

Split = tuple[int, ...]  # the sizes of the parts, in order of reply
Words = NDArray[np.int32]  # secrets or guesses
Floats = NDArray[np.float64]

RUN = np.dtype([(name, np.int64) for name in ("n", "naming", "top", "written")])
CLOSE = 1 + 1e-9  # far above the rounding of a sum of 25 terms
MOST_CACHED_BITS = 15  # The subsets of all masks take 4 * 3^n bytes, which is 57 MB at this n.


def length(game: Game) -> int:
    """How many bits a secret has."""
    return len(game.secrets).bit_length() - 1


# Strategies that follow a script, played wholly in a kernel.


class Round(NamedTuple):
    """A strategy being played against all secrets at once."""

    run: Records  # `naming`: the secret must be guessed; `top`: the height of `waiting`
    script: Ints  # [depth]: the guess; past its end, the least candidate is guessed
    secrets: Words  # [depth % 2]: every set of candidates is a rising run of these
    waiting: Ints  # a stack of sets: start, end and depth
    places: Ints  # [reply]: scratch
    guesses: Words  # those made, depth first
    histogram: Ints  # [depth]: the secrets found there


def new_round(n: int, naming: bool, script: list[int]) -> Round:
    """A round in which all secrets are waiting for the first guess."""
    deepest = len(script) + n + 2
    play = Round(
        run=np.array([(n, naming, 1, 0)], RUN),
        script=np.array(script, np.int64),
        secrets=np.empty((2, 1 << n), np.int32),
        waiting=np.zeros((deepest * (n + 1), 3), np.int64),
        places=np.zeros(n + 1, np.int64),
        guesses=np.empty(2 << n, np.int32),
        histogram=np.zeros(deepest, np.int64),
    )
    play.secrets[0] = np.arange(1 << n, dtype=np.int32)
    play.waiting[0] = (0, 1 << n, 0)
    return play


@step
def count_replies(candidates: Words, guess: int, counts: Ints) -> None:
    """Fill counts[reply] with the number of candidates that give it."""
    n = len(counts) - 1
    for reply in range(n + 1):
        counts[reply] = 0
    for i in range(len(candidates)):
        counts[n - popcount(candidates[i] ^ guess)] += 1


@kernel
def play_round(play: Round, fuel: int) -> int:
    """Guess at each waiting set, and sort it into parts. A script must tell all secrets apart."""
    run = play.run[0]
    places = play.places
    waiting = play.waiting
    while run.top and fuel > 0:
        run.top -= 1
        start, end = waiting[run.top, 0], waiting[run.top, 1]
        depth = waiting[run.top, 2]
        candidates = play.secrets[depth & 1, start:end]
        parts = play.secrets[~depth & 1]
        scripted = depth < len(play.script) and len(candidates) > 1
        guess = play.script[depth] if scripted else candidates[0]
        play.guesses[run.written] = guess
        run.written += 1
        count_replies(candidates, guess, places)
        # Each reply's count becomes the place where its part starts.
        for reply in range(run.n, -1, -1):
            size = places[reply]
            if size > 1 or (size and run.naming and reply < run.n):
                waiting[run.top, 0], waiting[run.top, 1] = end - size, end
                waiting[run.top, 2] = depth + 1
                run.top += 1
            else:
                play.histogram[depth + 1] += size
            end -= size
            places[reply] = end
        for i in range(len(candidates)):
            reply = run.n - popcount(candidates[i] ^ guess)
            parts[places[reply]] = candidates[i]
            places[reply] += 1
        fuel -= len(candidates) + run.n
    return PAUSED if run.top else DONE


@dataclass(frozen=True)
class Guesses:
    """A strategy too large to keep as nodes: just its guesses, depth first."""

    game: Game
    guesses: Words
    histogram: dict[int, int]

    @property
    def questions(self) -> list[int]:
        """The guesses, as a certificate lists them."""
        return [*self.guesses.tolist()]

    def graph(self) -> "networkx.DiGraph[int]":
        """The tree, played out again from the guesses."""
        return play_out(self.game, Kinds.of(self.game), listed(self.questions)).graph()


def by_script(game: Game, clock: Clock, script: list[int]) -> Guesses:
    """Make the script's guesses while the secret is in doubt, and else the least candidate."""
    play = new_round(length(game), not game.free, script)
    clock.tick()
    while play_round(play, SLICE) != DONE:
        clock.tick()
    histogram = {depth: count for depth, count in enumerate(play.histogram.tolist()) if count}
    return Guesses(game, play.guesses[: play.run["written"][0]], histogram)


def find_ones(game: Game, clock: Clock) -> Guesses:
    """Guess all 1s, and then turn them to 0s from the left."""
    return by_script(game, clock, [(1 << ones) - 1 for ones in range(length(game), 0, -1)])


def try_possible(game: Game, clock: Clock) -> Guesses:
    """Guess the least candidate."""
    return by_script(game, clock, [])


# Strategies that choose by entropy.


@kernel
def score_guesses(
    candidates: Words, guesses: Words, terms: Floats, counts: Ints, scores: Floats
) -> int:
    """Sum terms[size] over each guess's parts. Stop at one that scores 0, and return its index."""
    for g in range(len(guesses)):
        count_replies(candidates, guesses[g], counts)
        score = 0.0
        for reply in range(len(counts)):
            score += terms[counts[reply]]
        if score == 0:
            return g
        scores[g] = score
    return -1


@kernel
def list_splits(candidates: Words, guesses: Words, counts: Ints, splits: Ints) -> int:
    """Fill a row with each guess's sizes of parts, in order of reply and with the zeros last."""
    for g in range(len(guesses)):
        count_replies(candidates, guesses[g], counts)
        at = 0
        for reply in range(len(counts)):
            splits[g, at] = counts[reply]
            at += counts[reply] > 0  # A branch here would often be mispredicted.
    return DONE


@lru_cache(2**12)
def exactly(split: Split) -> int:
    """A whole number that falls as the entropy of a split rises."""
    return prod(size**size for size in split)


def rounded(split: Split) -> float:
    """Minus the entropy, with just the roundings that give Davis's table."""
    whole = sum(split)
    result = 0.0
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
    sizes = np.arange(1 + (1 << n), dtype=np.float64)
    terms = sizes * np.log(np.maximum(sizes, 1))
    counts = np.zeros(n + 1, np.int64)
    subsets_of = cache(subsets) if n <= MOST_CACHED_BITS else subsets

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
            perfect = score_guesses(candidates, some, terms, counts, scores[first:])
            if perfect >= 0:
                return int(some[perfect])
        if not only_candidates:
            scores = np.concatenate([scores, scores[::-1]])
        close = guesses[scores <= scores.min() * CLOSE]  # floats only rule out the hopeless
        return best_by_measure(candidates, close, stride)

    def best_by_measure(candidates: Words, guesses: Words, stride: int) -> int:
        # Many guesses split the candidates alike, so only the first with each split is measured.
        firsts: dict[bytes, int] = {}
        for first in range(0, len(guesses), stride):
            clock.tick()
            some = guesses[first : first + stride]
            splits = np.zeros((len(some), n + 2), np.int64)
            list_splits(candidates, some, counts, splits)
            rows = splits.view(f"V{splits[0].nbytes}").ravel().tolist()
            firsts = dict(zip(rows[::-1], some[::-1].tolist(), strict=True)) | firsts
        ranked = []
        for row, guess in firsts.items():
            split = tuple(filter(None, memoryview(row).cast("q")))
            ranked.append((measure(split), guess))
        return min(ranked)[1]

    return play_out(game, Kinds.of(game), choose)


BY_FLOATS = "minimizing-as-printed"
STRATEGIES: dict[str, Player] = {
    "find-ones": find_ones,
    "try-possible": try_possible,
    "minimizing": partial(minimizing, measure=exactly),
    "minimizing-candidates": partial(minimizing, measure=exactly, only_candidates=True),
    BY_FLOATS: partial(minimizing, measure=rounded),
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
