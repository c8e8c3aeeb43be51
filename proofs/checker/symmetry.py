"""Symmetries. Each generator is tried on every reply of the game, and the rest are products."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from .game import Game
from .games import WordGame
from .reading import HEX, Rejected, Tick, index, items
from .table import Table, transposed

BLOCK = 128  # columns that are read together, so that they stay in the processor's cache

Moves = dict[int, tuple[int, ...]]  # from questions to some of their images


class Symmetry(NamedTuple):
    """Permutations to apply in turn: of the secrets, and of the questions."""

    secrets: list[list[int]]
    questions: list[list[int]]


def images(points: Iterable[int], permutations: list[list[int]]) -> list[int]:
    """Where some permutations, applied in turn, take each of some secrets or questions."""
    moved = (*points, 0)  # With only one index, itemgetter would give no tuple.
    if len(moved) > 1:
        for permutation in permutations:
            moved = itemgetter(*moved)(permutation)
    return list(moved[:-1])


def moves_of(questions: Sequence[int], symmetries: list[Symmetry]) -> Moves:
    """For each of some questions, its image under each of the symmetries."""
    columns = [images(questions, symmetry.questions) for symmetry in symmetries]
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


def read_permutation(value: Any, where: str, count: int) -> list[int]:
    """A list of all the indexes below `count`, in any order."""
    permutation = [index(image, where, count) for image in items(value, where, count)]
    if len(set(permutation)) < count:
        raise Rejected(f"{where}: it is not a permutation")
    return permutation


def word_generator(game: WordGame, value: Any, where: str, tick: Tick) -> Symmetry:
    """A permutation of the words, once it is seen to keep every reply to every guess."""
    count = len(game.replies)
    permutation = read_permutation(value, where, count)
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
    return Symmetry([permutation], [permutation])


def alike(game: Table, columns: Iterable[str], tick: Tick) -> dict[object, list[int]]:
    """The questions, were these their columns, grouped by cost, parts and winning part."""
    groups: dict[object, list[int]] = {}
    for question, column in enumerate(columns):
        tick()
        # Two columns have the same parts if they are equal once their replies are renumbered.
        firsts = sorted([column.find(chr(reply)) for reply in range(len(game.replies[question]))])
        parts = column.translate({ord(column[row]): reply for reply, row in enumerate(firsts)})
        winner = -1 if (win := game.winning[question]) is None else column.find(chr(win))
        groups.setdefault((game.costs[question], parts, winner), []).append(question)
    return groups


def table_generator(game: Table, value: Any, where: str, tick: Tick) -> Symmetry:
    """What a permutation of the rows does, once it is seen to keep the whole game."""
    rows = read_permutation(value, where, len(game.firsts))
    if [game.weights[image] for image in rows] != game.weights:
        raise Rejected(f"{where}: it changes the weight of a row")
    owners = [game.secrets[first][0] for first in game.firsts]
    renamed = {owners[row]: owners[image] for row, image in enumerate(rows)}
    # Every object has a row, so this map of the objects is onto, and therefore one to one.
    if any(renamed[owners[row]] != owners[image] for row, image in enumerate(rows)):
        raise Rejected(f"{where}: it separates the rows of an object")

    # Let each row take the cells of its image. Then the image of a question has the parts that the
    # question had before. So under each question's key, `targets` lists its possible images.
    targets = alike(game, transposed([game.rows[image] for image in rows]), tick)
    questions = [0] * len(game.columns)
    for key, group in alike(game, game.columns, tick).items():
        if len(targets.get(key, ())) != len(group):
            raise Rejected(f"{where}: it takes question {group[0]} to no question of the game")
        for question, image in zip(group, targets[key], strict=True):
            questions[question] = image
    questions += [game.guesses[renamed[owner]] for owner in game.guesses]
    return Symmetry([[game.firsts[image] for image in rows]], [questions])


def read_generator(game: Game, value: Any, where: str, tick: Tick) -> Symmetry:
    """A generator, once it has been tested: one permutation of each kind."""
    if isinstance(game, WordGame):
        return word_generator(game, value, where, tick)
    if isinstance(game, Table):
        return table_generator(game, value, where, tick)
    raise Rejected(
        f"{where}: only bits, Mastermind and tables that do not overlap may have symmetries"
    )


def compose(factors: Sequence[Symmetry]) -> Symmetry:
    """The symmetry that applies each of these in turn."""
    return Symmetry(
        [permutation for factor in factors for permutation in factor.secrets],
        [permutation for factor in factors for permutation in factor.questions],
    )


def multiplied(permutations: list[list[int]]) -> list[list[int]]:
    """The same permutations, made into at most one."""
    if len(permutations) < 2:
        return permutations
    return [images(permutations[0], permutations[1:])]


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
            tick()
            factors = [checked[index(letter, where, len(checked))] for letter in items(word, where)]
            chain[-1].append(Symmetry(*map(multiplied, compose(factors))))

    def cited(text: str, where: str) -> Symmetry:
        if not HEX.fullmatch(text):
            raise Rejected(f"{where}: expected the number of a symmetry, in hex")
        number = int(text, 16)
        elements = []
        for level in chain:
            number, digit = divmod(number, 1 << (len(level) - 1).bit_length())
            elements.append(level[index(digit, f"{where}, symmetry", len(level))])
        if number:
            raise Rejected(f"{where}: the number of its symmetry is too large")
        return compose(elements)

    return cited
