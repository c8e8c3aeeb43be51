"""Symmetries. Each generator is tried on every reply of the game, and the rest are products."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any

from .game import Game
from .games import WordGame
from .reading import HEX, Rejected, Tick, index, items

BLOCK = 128  # columns that are read together, so that they stay in the processor's cache

Symmetry = list[list[int]]  # permutations of the secrets and of their guesses, to apply in turn
Moves = dict[int, tuple[int, ...]]  # from questions to some of their images


def images(secrets: Iterable[int], symmetry: Symmetry) -> list[int]:
    """Where a symmetry takes each of some secrets."""
    moved = (*secrets, 0, 0)  # With under two indexes, itemgetter would give no tuple.
    for permutation in symmetry:
        moved = itemgetter(*moved)(permutation)
    return list(moved[:-2])


def moves_of(questions: Sequence[int], symmetries: list[Symmetry]) -> Moves:
    """For each of some questions, its image under each of the symmetries."""
    columns = [images(questions, symmetry) for symmetry in symmetries]
    return dict(zip(questions, zip(*columns, strict=True), strict=False))


def orbit(question: int, moves: Moves) -> set[int]:
    """The questions to which a series of moves takes this one."""
    found = {question}
    waiting = [question]
    while waiting:
        for image in moves.get(waiting.pop(), ()):
            if image not in found:
                found.add(image)
                waiting.append(image)
    return found


def read_generator(game: Game, value: Any, where: str, tick: Tick) -> list[int]:
    """A permutation, once it is seen to keep the reply of every secret to every question."""
    if not isinstance(game, WordGame):
        raise Rejected(f"{where}: only a game whose questions are its secrets may have symmetries")
    count = len(game.replies)
    permutation = [index(image, where, count) for image in items(value, where, count)]
    if len(set(permutation)) < count:
        raise Rejected(f"{where}: it is not a permutation")
    # Guess and secret may change places. So once the rows are permuted, the column of a question's
    # image has the replies of the secrets' images to it, and must be the question's own row.
    rows = [game.row(image) for image in permutation]
    preimages = sorted(range(count), key=permutation.__getitem__)
    for start in range(0, count, BLOCK):
        questions = preimages[start : start + BLOCK]
        block = b"".join([row[start : start + BLOCK] for row in rows])
        for column, question in enumerate(questions):
            tick()
            if block[column :: len(questions)] != game.row(question):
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
