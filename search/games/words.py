"""The games whose secrets and guesses are all the words of one length: bits, and Mastermind."""

from collections.abc import Hashable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Dense, Game, Indexes, Symmetries, require_memory
from carole.support.errors import InputError
from carole.support.wording import plural

MAX_LENGTH = 15
MAX_WORDS = 2**MAX_LENGTH
MAX_COLORS = 64


class Pegs(NamedTuple):
    """A reply in Mastermind: right colors in the right place, and in a wrong one."""

    black: int
    white: int

    def __str__(self) -> str:
        return f"{self.black}B {self.white}W"


def all_words(length: int, letters: int) -> Indexes:
    """[word, place]: its letter there. Words are numbered in dictionary order."""
    return np.arange(letters**length)[:, None] // letters ** np.arange(length)[::-1] % letters


def agreements(length: int, letters: int) -> NDArray[np.uint8]:
    """[word, word]: the places where they agree."""
    table, same = np.zeros((1, 1), np.uint8), np.eye(letters, dtype=np.uint8)
    for _ in range(length):
        table = (same[:, None, :, None] + table[:, None, :]).reshape(letters * len(table), -1)
    return table


def relabellings(length: int, letters: int, alike: bool) -> Symmetries:
    """Permute the places, and the letters: `alike` at all places, or at each in its own way."""
    points = np.arange(length * letters).reshape(length, letters)
    generators, places = [], slice(0 if alike else length - 1, length)
    for i in range(length - 1):
        generators.append(points.copy())
        generators[-1][[i, i + 1]] = points[[i + 1, i]]
    for i in range(letters - 1):
        generators.append(points.copy())
        generators[-1][places, [i, i + 1]] = points[places, [i + 1, i]]
    values = letters ** np.arange(length)[::-1, None] * np.arange(letters)
    return Symmetries(
        all_words(length, letters) + points[:, 0],
        values.ravel(),
        [g.ravel() for g in generators],
        np.array(np.divmod(points.ravel(), letters))[: 2 * alike],
    )


def word_game(
    names: list[str],
    replies: Sequence[Hashable],
    codes: NDArray[np.uint8],
    dense: Dense,
    summary: dict[str, str],
    words: str,
    stop: str,
) -> Game:
    """Any word may be guessed, and the last reply says that it is the secret."""
    return Game.of(
        secrets=names,
        questions=names,
        replies=[replies] * len(names),
        codes=codes,
        owners=np.arange(len(names)),
        twins=np.arange(len(names)),
        wins=np.full(len(names), len(replies) - 1),
        problem=summary.copy,
        summary=summary,
        words=words,
        prompt="guess ",
        stop=stop,
        dense=dense,
    )


def bit_game(n: int, memory: int) -> Game:
    """Guess n bits, and hear how many are right."""
    if not 1 <= n <= MAX_LENGTH:
        raise InputError(
            f"N must be from 1 to {MAX_LENGTH}, the limit for a search: N bits have 4^N replies."
        )
    require_memory(4**n, memory)
    # A place where no candidate has a 1 tells nothing, nor does a guess differ from its complement.
    spans = np.array([1 << secret.bit_length() for secret in range(2**n)])
    reach = {"name": spans, "know": np.maximum(spans // 2, 1)}
    return word_game(
        [f"{secret:0{n}b}" for secret in range(2**n)],
        range(n + 1),
        agreements(n, 2),
        Dense(np.arange(2**n), True, relabellings(n, 2, alike=False), reach, parity=True),
        {"game": "bits", "n": str(n)},
        f"guessing {plural(n, 'bit')}, where a reply is the number of bits that are right",
        "know",
    )


def mastermind_game(pegs: int, colors: int, memory: int) -> Game:
    if pegs > MAX_LENGTH or colors > MAX_COLORS or colors**pegs > MAX_WORDS:
        raise InputError(
            f"The limits for Mastermind are {MAX_LENGTH} pegs, {MAX_COLORS} colors "
            f"and {MAX_WORDS:,} codes (colors^pegs)."
        )
    require_memory(2 * colors ** (2 * pegs), memory)
    words = all_words(pegs, colors)
    pairs = product(range(pegs + 1), repeat=2)
    replies = [Pegs(b, w) for b, w in pairs if b + w <= pegs and (b, w) != (pegs - 1, 1)]
    numbers = np.zeros((pegs + 1, pegs + 1), np.uint8)  # [black, black + white]
    for number, (black, white) in enumerate(replies):
        numbers[black, black + white] = number
    counts = (words[:, :, None] == np.arange(colors)).sum(axis=1)
    mixes, mix = np.unique(counts, axis=0, return_inverse=True)
    codes = agreements(pegs, colors)
    for i, counted in enumerate(mixes):
        common = np.minimum(counted, mixes).sum(axis=1)[mix]
        codes[mix == i] = numbers[codes[mix == i], common]
    return word_game(
        [(" " * (colors > 9)).join(map(str, word)) for word in (words + 1).tolist()],
        replies,
        codes,
        Dense(np.arange(len(words)), True, relabellings(pegs, colors, alike=True)),
        {"game": "mastermind", "pegs": str(pegs), "colors": str(colors)},
        f"Mastermind with {plural(pegs, 'peg')} and {plural(colors, 'color')}",
        "name",
    )
