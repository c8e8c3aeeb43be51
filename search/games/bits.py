"""Guessing n bits, where a reply is the number of bits that are right."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Dense, Game, Indexes, require_memory
from carole.search.games.guessing import (
    MAX_LENGTH,
    agreements,
    guessing_game,
    relabellings,
    restricted,
)
from carole.support.errors import InputError
from carole.support.wording import plural

MOST_BITS = 24  # for playing a strategy, which needs no table of replies


def build(problem: dict[str, Any], memory: int) -> Game:
    """The game that a problem states."""
    return restricted(bit_game(int(problem["n"]), memory), problem)


def bit_game(n: int, memory: int) -> Game:
    """The game with its table of replies, for a search."""
    if not 1 <= n <= MAX_LENGTH:
        raise InputError(
            f"N must be from 1 to {MAX_LENGTH}, the limit for a search: N bits have 4^N replies."
        )
    require_memory(4**n, memory)
    # A place where no candidate has a 1 tells nothing, nor does a guess differ from its complement.
    spans = np.array([1 << secret.bit_length() for secret in range(2**n)])
    dense = Dense(
        winners=np.arange(2**n),
        mirrored=True,
        symmetries=relabellings(n, 2, alike=False),
        reach={"name": spans, "know": np.maximum(spans // 2, 1)},
        flips=spans - 1,
        parity=True,
    )
    return with_rules(
        n,
        list(Numerals(n)),
        table=lambda: agreements(n, 2),
        reply=lambda guesses, secrets: n - np.bitwise_count(guesses ^ secrets),
        dense=dense,
    )


def unlisted_bits(n: int, bytes_each: int, memory: int) -> Game:
    """The game with no table, for playing a strategy that keeps `bytes_each` for each secret."""
    if n > MOST_BITS:
        raise InputError(f"N must be from 1 to {MOST_BITS}, the limit for playing a strategy.")
    require_memory((16 + bytes_each) << n, memory)
    return with_rules(n, Numerals(n), codes=Agreements(n), kind=Unlisted)


def with_rules(n: int, secrets: Sequence[str], **attributes: Any) -> Game:
    """What the game has, with a table or without."""
    summary = {"game": "bits", "n": str(n)}
    words = f"guessing {plural(n, 'bit')}, where a reply is the number of bits that are right"
    return guessing_game(secrets, range(n + 1), win=n, summary=summary, words=words, **attributes)


class Numerals(Sequence[str]):
    """The strings of n bits, rising."""

    def __init__(self, n: int) -> None:
        self.n = n

    def __len__(self) -> int:
        return 1 << self.n

    def __getitem__(self, i: Any) -> Any:
        return f"{range(len(self))[i]:0{self.n}b}"

    def find(self, text: str) -> list[int]:
        """The number that a text stands for, in a list that is empty if there is none."""
        return [int(text, 2)] if len(text) == self.n and not text.strip("01") else []


class Agreements:
    """It is indexed as a table of replies is, by a guess and some secrets, but holds none."""

    def __init__(self, n: int) -> None:
        self.n = n

    def __getitem__(self, at: tuple[int, Indexes]) -> NDArray[np.uint8]:
        guess, secrets = at
        return np.asarray(self.n - np.bitwise_count(guess ^ secrets))


class Unlisted(Game):
    """The game when its names and replies are worked out on demand."""

    def inseparable(self) -> list[list[Hashable]]:
        return []
