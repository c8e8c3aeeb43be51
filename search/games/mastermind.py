"""Mastermind. A secret is a code: a row of pegs, each of some color."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.games import guessing
from carole.search.games.game import Dense, Game, Indexes, require_memory
from carole.search.games.guessing import MAX_LENGTH, MAX_SECRETS
from carole.support.errors import InputError
from carole.support.wording import plural

MAX_COLORS = 64  # The checker accepts no more.


class Pegs(NamedTuple):
    """A reply in Mastermind: right colors in the right place, and in a wrong one."""

    black: int
    white: int

    def __str__(self) -> str:
        return f"{self.black}B {self.white}W"


def build(problem: dict[str, Any], memory: int) -> Game:
    """The game that a problem states."""
    return mastermind_game(int(problem["pegs"]), int(problem["colors"]), memory)


def mastermind_game(pegs: int, colors: int, memory: int) -> Game:
    """Guess a code, and hear how many black and white pegs the guess earns."""
    if pegs > MAX_LENGTH or colors > MAX_COLORS or colors**pegs > MAX_SECRETS:
        raise InputError(
            f"The limits for Mastermind are {MAX_LENGTH} pegs, {MAX_COLORS} colors "
            f"and {MAX_SECRETS:,} codes (colors^pegs)."
        )
    require_memory(2 * colors ** (2 * pegs), memory)
    secrets = guessing.all_words(pegs, colors)
    symmetries = guessing.relabellings(pegs, colors, alike=True)
    table = guessing.agreements(pegs, colors)
    replies = add_white_pegs(table, secrets, colors)
    gap = " " if colors > 9 else ""
    return guessing.guessing_game(
        [gap.join(map(str, secret)) for secret in (secrets + 1).tolist()],
        replies,
        win=len(replies) - 1,
        summary={"game": "mastermind", "pegs": str(pegs), "colors": str(colors)},
        codes=table,
        dense=Dense(np.arange(len(secrets)), mirrored=True, symmetries=symmetries),
        words=f"Mastermind with {plural(pegs, 'peg')} and {plural(colors, 'color')}",
        stop="name",
    )


def add_white_pegs(table: NDArray[np.uint8], secrets: Indexes, colors: int) -> list[Pegs]:
    """Turn a table of black pegs, in place, into one of replies. Return the replies in order."""
    pegs = secrets.shape[1]
    pairs = product(range(pegs + 1), repeat=2)
    replies = [Pegs(b, w) for b, w in pairs if b + w <= pegs and (b, w) != (pegs - 1, 1)]
    numbers = np.zeros((pegs + 1, pegs + 1), np.uint8)  # [black, black + white]
    for number, (black, white) in enumerate(replies):
        numbers[black, black + white] = number
    # Black + white depends only on each code's mix: how often it has each color.
    counts = (secrets[:, :, None] == np.arange(colors)).sum(axis=1)
    mixes, mix_of = np.unique(counts, axis=0, return_inverse=True)
    for i, mix in enumerate(mixes):
        common = np.minimum(mix, mixes).sum(axis=1)[mix_of]
        table[mix_of == i] = numbers[table[mix_of == i], common]
    return replies
