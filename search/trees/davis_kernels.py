"""Playing the bit-guessing game with no table: a reply is n less the bits of guess ^ secret."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.kernels import DONE, PAUSED
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Records, popcount

Words = NDArray[np.int32]  # secrets or guesses
Floats = NDArray[np.float64]
RUN = np.dtype([(name, np.int64) for name in ("n", "naming", "top", "written")])
CLOSE = 1 + 1e-9  # far above the rounding of a sum of 25 terms


class Round(NamedTuple):
    """A strategy being played against all secrets at once."""

    run: Records
    script: Ints  # [depth]: the guess; past its end, the least candidate is guessed
    secrets: Words  # [depth % 2]: every set of candidates is a rising run of these
    waiting: Ints  # a stack of sets: start, end and depth
    places: Ints  # [reply]: scratch
    guesses: Words  # those made, depth first
    histogram: Ints  # [depth]: the secrets found there


def new_round(n: int, naming: bool, script: list[int]) -> Round:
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
    play.secrets[0], play.waiting[0, 1] = np.arange(1 << n, dtype=np.int32), 1 << n
    return play


@step
def count_replies(candidates: Words, guess: int, counts: Ints) -> None:
    n = len(counts) - 1
    for reply in range(n + 1):
        counts[reply] = 0
    for i in range(len(candidates)):
        counts[n - popcount(candidates[i] ^ guess)] += 1


@kernel
def play_round(play: Round, fuel: int) -> int:
    """The script must end with guesses that tell all apart, or be empty."""
    run, places, waiting = play.run[0], play.places, play.waiting
    while run.top and fuel > 0:
        run.top -= 1
        start, end, depth = waiting[run.top, 0], waiting[run.top, 1], waiting[run.top, 2]
        candidates, parts = play.secrets[depth & 1, start:end], play.secrets[~depth & 1]
        scripted = depth < len(play.script) and len(candidates) > 1
        guess = play.script[depth] if scripted else candidates[0]
        play.guesses[run.written] = guess
        run.written += 1
        count_replies(candidates, guess, places)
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
            at += counts[reply] > 0
    return DONE
