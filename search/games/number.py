"""Higher or lower."""

from typing import Any

import numpy as np

from carole.search.games.game import Game
from carole.search.games.guessing import MAX_SECRETS, guessing_game
from carole.support.errors import InputError

REPLIES = ("lower", "correct", "higher")


def build(problem: dict[str, Any], memory: int) -> Game:
    """The game that a problem states. It takes next to no memory."""
    return higher_or_lower(int(problem["n"]))


def higher_or_lower(n: int) -> Game:
    """Guess a number in 1..n, and hear whether the secret is lower, higher or that."""
    if not 1 <= n <= MAX_SECRETS:
        raise InputError(f"N must be from 1 to {MAX_SECRETS:,}, the limit for higher or lower.")
    # A reply depends on secret - guess alone, so every row is a view of one line.
    line = np.repeat(np.arange(3, dtype=np.uint8), [n - 1, 1, n - 1])
    return guessing_game(
        range(1, n + 1),
        REPLIES,
        win=REPLIES.index("correct"),
        summary={"game": "number", "n": str(n)},
        codes=np.lib.stride_tricks.sliding_window_view(line, n)[::-1],
        words=f"higher or lower on 1..{n}",
        stop="name",
    )
