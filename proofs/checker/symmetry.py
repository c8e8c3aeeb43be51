"""Symmetries. Each generator is tried on every reply of the game, and the rest are products."""

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any

from .game import Game
from .games import WordGame
from .reading import HEX, Rejected, Tick, index, items

Symmetry = list[list[int]]  # permutations of the secrets and of their guesses, to apply in turn


def images(secrets: Iterable[int], symmetry: Symmetry) -> list[int]:
    """Where a symmetry takes each of some secrets."""
    for permutation in symmetry:
        secrets = [*map(permutation.__getitem__, secrets)]
    return list(secrets)


def orbit(question: int, symmetries: list[Symmetry]) -> set[int]:
    """The questions to which products of the symmetries take this one."""
    found = fresh = {question}
    while fresh and symmetries:
        fresh = {image for s in symmetries for image in images(fresh, s)} - found
        found |= fresh
    return found


def read_generator(game: Game, value: Any, where: str, tick: Tick) -> list[int]:
    """A permutation, once it is seen to keep the reply of every secret to every question."""
    if not isinstance(game, WordGame):
        raise Rejected(f"{where}: only a game whose questions are its secrets may have symmetries")
    count = len(game.replies)
    permutation = [index(image, where, count) for image in items(value, where, count)]
    if len(set(permutation)) < count:
        raise Rejected(f"{where}: it is not a permutation")
    rearranged = itemgetter(*permutation, 0)  # with one index it would give no tuple
    for question, image in enumerate(permutation):
        tick()
        if bytes(rearranged(game.row(image)))[:count] != game.row(question):
            raise Rejected(f"{where}: it changes a reply to question {question}")
    return permutation


def read_symmetries(
    game: Game, generators: Any, levels: Any, tick: Tick
) -> Callable[[Any, str], Symmetry]:
    """Check the generators, and return a function from a symmetry's number to the symmetry.

    A level lists products of generators. The digits of a number pick one product from each level.
    """
    checked = [
        read_generator(game, value, f"generator {i}", tick)
        for i, value in enumerate(items(generators, "adversary, generators"))
    ]
    chain: list[list[Symmetry]] = []
    for i, level in enumerate(items(levels, "adversary, levels")):
        where = f"level {i}"
        chain.append([])
        for word in items(level, where):
            product: Symmetry = []
            for letter in items(word, where):
                tick()
                factor = checked[index(letter, where, len(checked))]
                product = [images(product[0], [factor]) if product else factor]
            chain[-1].append(product)

    def cited(text: str, where: str) -> Symmetry:
        if not HEX.fullmatch(text):
            raise Rejected(f"{where}: expected the number of a symmetry, in hex")
        number = int(text, 16)
        symmetry = []
        for level in chain:
            number, digit = divmod(number, 1 << (len(level) - 1).bit_length())
            symmetry += level[index(digit, f"{where}, symmetry", len(level))]
        if number:
            raise Rejected(f"{where}: the number of its symmetry is too large")
        return symmetry

    return cited
