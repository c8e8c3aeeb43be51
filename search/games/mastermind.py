"""Mastermind. A secret is a code: a row of pegs, each of some color."""

from dataclasses import replace
from itertools import permutations, product
from math import perm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.games import guessing
from carole.search.games.game import Dense, Game, Indexes, Symmetries, require_memory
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
    game = mastermind_game(
        int(problem["pegs"]),
        int(problem["colors"]),
        memory,
        distinct=problem.get("codes") == "distinct",
        black_only=problem.get("replies") == "black",
    )
    return guessing.restricted(game, problem)


def mastermind_game(
    pegs: int, colors: int, memory: int, distinct: bool = False, black_only: bool = False
) -> Game:
    """Guess a code, and hear how many black and white pegs it earns, or the black only.

    If `distinct`, no secret or guess repeats a color.
    """
    require_size(pegs, colors, distinct, memory)
    summary = {"game": "mastermind", "pegs": str(pegs), "colors": str(colors)}
    words = f"Mastermind with {plural(pegs, 'peg')} and {plural(colors, 'color')}"
    symmetries = guessing.relabellings(pegs, colors, alike=True)
    if distinct:
        summary["codes"] = "distinct"
        words += ", where no secret or guess repeats a color"
        secrets = np.array(list(permutations(range(colors), pegs)))
        symmetries = restricted(symmetries, secrets, colors)
    else:
        secrets = guessing.all_words(pegs, colors)
    if black_only:
        summary["replies"] = "black"
        words += f", {'and' if distinct else 'where'} a reply is only the number of black pegs"
    replies = range(pegs + 1) if black_only else all_replies(pegs)

    def table() -> NDArray[np.uint8]:
        black = black_pegs(secrets) if distinct else guessing.agreements(pegs, colors)
        return black if black_only else add_white_pegs(black, secrets, colors)

    def reply(guesses: Indexes, hidden: Indexes) -> NDArray[Any]:
        black: Indexes = (secrets[guesses] == secrets[hidden]).sum(axis=1)
        if black_only:
            return black
        mixes = mixes_of(secrets, colors)
        common = np.minimum(mixes[guesses], mixes[hidden]).sum(axis=1)
        return np.asarray(reply_numbers(pegs)[black, common])

    gap = " " if colors > 9 else ""
    return guessing.guessing_game(
        [gap.join(map(str, secret)) for secret in (secrets + 1).tolist()],
        replies,
        win=len(replies) - 1,
        summary=summary,
        table=table,
        reply=reply,
        dense=Dense(np.arange(len(secrets)), mirrored=True, symmetries=symmetries),
        words=words,
        stop="name",
    )


def require_size(pegs: int, colors: int, distinct: bool, memory: int) -> None:
    """Refuse a game that has no codes, or too many."""
    if distinct and colors < pegs:
        raise InputError("--distinct needs at least as many colors as pegs.")
    count = perm if distinct else pow
    if pegs > MAX_LENGTH or colors > MAX_COLORS or count(colors, pegs) > MAX_SECRETS:
        which = "with no color repeated" if distinct else "(colors^pegs)"
        raise InputError(
            f"The limits for Mastermind are {MAX_LENGTH} pegs, {MAX_COLORS} colors "
            f"and {MAX_SECRETS:,} codes {which}."
        )
    require_memory(2 * count(colors, pegs) ** 2, memory)


def restricted(symmetries: Symmetries, secrets: Indexes, colors: int) -> Symmetries:
    """The symmetries of all codes, acting on these secrets alone, which are numbered afresh."""
    points = secrets + colors * np.arange(secrets.shape[1])
    numbers = np.full(len(symmetries.points), -1)
    numbers[symmetries.values[points].sum(axis=1)] = np.arange(len(secrets))
    return replace(symmetries, points=points, numbers=numbers)


def black_pegs(secrets: Indexes) -> NDArray[np.uint8]:
    """[guess, secret]: the number of places where they agree, among any list of codes."""
    table = np.zeros((len(secrets), len(secrets)), np.uint8)
    places = secrets.T.astype(np.uint8)
    for rows in guessing.in_blocks(len(secrets), len(secrets)):
        for place in places:
            table[rows] += place[rows, None] == place
    return table


def all_replies(pegs: int) -> list[Pegs]:
    """The replies, in order."""
    pairs = product(range(pegs + 1), repeat=2)
    return [Pegs(b, w) for b, w in pairs if b + w <= pegs and (b, w) != (pegs - 1, 1)]


def reply_numbers(pegs: int) -> NDArray[np.uint8]:
    """[black, black + white]: the number of that reply."""
    numbers = np.zeros((pegs + 1, pegs + 1), np.uint8)
    for number, (black, white) in enumerate(all_replies(pegs)):
        numbers[black, black + white] = number
    return numbers


def mixes_of(secrets: Indexes, colors: int) -> NDArray[np.uint8]:
    """[code, color]: how often it has that color. Black + white depends only on these mixes."""
    mixes = np.zeros((len(secrets), colors), np.uint8)
    for place in secrets.T:
        mixes[np.arange(len(secrets)), place] += 1
    return mixes


def add_white_pegs(table: NDArray[np.uint8], secrets: Indexes, colors: int) -> NDArray[np.uint8]:
    """Turn a table of black pegs, in place, into one of replies."""
    numbers = reply_numbers(secrets.shape[1])
    mixes, mix_of = np.unique(mixes_of(secrets, colors), axis=0, return_inverse=True)
    by_mix = np.argsort(mix_of)
    for rows in guessing.in_blocks(len(secrets), len(secrets)):
        codes = by_mix[rows]
        for mix in np.unique(mix_of[codes]):
            common = np.minimum(mixes[mix], mixes).sum(axis=1)[mix_of]
            alike = codes[mix_of[codes] == mix]
            table[alike] = numbers[table[alike], common]
    return table
