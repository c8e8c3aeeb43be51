"""Guesses that depend on the play so far: only candidates, or Wordle's hard mode.

A word's *clues* are what a reply can reveal of it: that it has a letter in a place, and that it has
at least so many of a letter. The greens and yellows of a reply reveal just the clues that the guess
and the secret share. So hard mode allows the guesses that have every clue revealed so far.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.int64]

WORDS = {
    "candidates": "where each guess must still be a candidate",
    "hard": "in hard mode (each guess keeps the greens in place and uses the yellows)",
}


@dataclass(frozen=True)
class Restriction:
    """Which guesses are allowed, after the guesses `asked` have left some candidates."""

    winners: Indexes  # [secret]: the guess that names it
    clues: Indexes | None = None  # [guess]: its clues; None if only candidates are allowed

    def revealed(self, asked: Sequence[int], candidates: Indexes) -> NDArray[np.bool_]:
        """For each clue of the first candidate, whether it is revealed."""
        if self.clues is None:
            return np.zeros(0, bool)
        return np.isin(self.clues[self.winners[candidates[0]]], self.clues[list(asked)])

    def allows(
        self, asked: Sequence[int], candidates: Indexes, guesses: Indexes
    ) -> NDArray[np.bool_]:
        """For each of some guesses, whether it is allowed."""
        if self.clues is None:
            return np.isin(guesses, self.winners[candidates])
        needed = self.clues[self.winners[candidates[0]]][self.revealed(asked, candidates)]
        # No word has a clue twice.
        return np.asarray(np.isin(self.clues[guesses], needed).sum(axis=1) == len(needed))

    def objection(self, asked: Sequence[int], candidates: Indexes, guess: int) -> str | None:
        """What is wrong with a guess, if anything, as the end of a sentence about it."""
        if self.allows(asked, candidates, np.array([guess]))[0]:
            return None
        if self.clues is None:
            return "is not a candidate, as each guess must be"
        return "does not keep the greens in place and use the yellows, as hard mode requires"


def clues_of(letters: NDArray[np.unsignedinteger]) -> Indexes:
    """From [place, word]: its letter, to [word]: its clues, two for each place.

    >>> clues_of(np.array([[0, 1], [0, 0]], np.uint8)).tolist()  # aa and ba
    [[0, 1, 2, 3], [4, 1, 6, 2]]
    """
    length = len(letters)
    words = letters.T.astype(np.int64)
    earlier_copies = np.tril(words[:, :, None] == words[:, None, :], -1).sum(axis=2)
    base = 2 * length * words
    return np.hstack([base + np.arange(length), base + length + earlier_copies])
