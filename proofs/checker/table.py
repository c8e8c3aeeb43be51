"""The rules of a table. Secret i is row i; later rows that play just like it add to its weight."""

import sys
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache, reduce
from math import lcm
from operator import or_
from typing import Any

from . import lanes
from .game import Game, as_set, members
from .reading import TOO_LARGE, Record, Rejected, Tick, choice, fraction, items, short_digest, texts

Cell = str | tuple[str, ...]
DATA = ("questions", "rows", "weights", "costs")  # the keys that the digest in a claim covers
NO = 1  # the reply to "Is it X?" after which play goes on
BLOCK = 128  # columns that are read together, so that they stay in the processor's cache


def transposed(lines: Sequence[str]) -> Iterator[str]:
    """The columns of some strings of one length."""
    length = len(lines[0]) if lines else 0
    for start in range(0, length, BLOCK):
        block = "".join([line[start : start + BLOCK] for line in lines])
        width = min(BLOCK, length - start)
        for column in range(width):
            yield block[column::width]


def places_by_code(line: str, places: int) -> dict[int, int]:
    """For each code of a character, the set of those of the places where it stands in a line."""
    if line.isascii():
        return dict(lanes.by_value(lanes.from_bytes(line.encode(), 7), places))
    return dict(lanes.by_value(lanes.from_numbers([*map(ord, line)]), places))


class Table(Game):
    """A table in which each cell holds one reply, with what a test of a symmetry needs."""

    columns: list[str]  # [stated question][row]: the character whose code is its reply
    winning: list[int | None]  # [stated question]: its winning reply, if any
    guesses: dict[object, int]  # for each object, its added "Is it X?", if those are added
    firsts: list[int]  # [row]: its secret, which is the first of its twins
    weights: list[int]  # [row]

    @cached_property
    def rows(self) -> list[str]:
        """The same characters as in `columns`, by row and then by question."""
        return [*transposed(self.columns)] or [""] * len(self.firsts)

    @cached_property
    def namers(self) -> dict[int, int]:
        """For each secret, the set of the questions that name it."""
        namers = dict.fromkeys(self.secrets, 0)
        for question, won in enumerate(self.wins):
            for secret in members(won):
                namers[secret] |= 1 << question
        return namers

    @cached_property
    def given_by(self) -> Callable[[int], list[int]]:
        """For a secret, and for each reply: the questions to which it gives that, and plays on."""
        stated = (1 << len(self.columns)) - 1
        added = (1 << len(self.replies)) - 1 - stated

        @cache
        def given(secret: int) -> list[int]:
            going_on = ~self.namers[secret]
            by_reply = places_by_code(self.rows[secret], stated & going_on)
            by_reply[NO] = by_reply.get(NO, 0) | (added & going_on)
            return [by_reply.get(reply, 0) for reply in range(self.most_replies)]

        return given

    def naming(self, candidates: int) -> int:
        """The set of the questions that name one of the candidates."""
        return reduce(or_, map(self.namers.__getitem__, members(candidates)), 0)


class Overlapping(Game):
    """Some secret may give several replies to a question."""

    overlapping = True

    def order(self, looseness: dict[int, int]) -> None:
        """Count, in place of objects, secrets of which no two can end at one leaf.

        They are chosen greedily, starting with the secrets that allow the fewest replies.
        """
        layers: dict[int, list[int]] = {}
        for secret in self.secrets:
            layers.setdefault(looseness[secret], []).append(secret)
        self.layers = [as_set(layers[level]) for level in sorted(layers)]
        self.apart = cache(lambda secret: self.told_from(secret, range(len(self.replies))))
        self.objects = lru_cache(2**16)(self.count_apart)

    def count_apart(self, candidates: int) -> int:
        """A lower bound on the leaves needed, which is at most `free` just if play is over."""
        count = 0
        left = candidates
        for layer in self.layers:
            while chosen := left & layer:
                count += 1
                lowest = (chosen & -chosen).bit_length() - 1
                left &= self.apart(lowest)
        if count == self.free == 1 and candidates & ~self.kin(candidates.bit_length() - 1):
            # Several objects are left, so play goes on if a question is sure to remove a candidate.
            goes_on = any(all(candidates & ~r for r in replies) for replies in self.replies)
            return 2 if goes_on else 1
        return count


def read_cells(row: Any, where: str, width: int) -> tuple[str, tuple[Cell, ...]]:
    """A row's name, and its cells."""
    name, *cells = items(row, where, 1 + width)
    if set(map(type, row)) == {str}:
        return name, tuple(cells)
    for cell in cells:
        if type(cell) is not str and not 2 <= len(set(texts(cell, where))) == len(cell):
            raise Rejected(f"{where}: a list of replies must have two or more, all different")
    return texts([name], where)[0], tuple([c if type(c) is str else tuple(c) for c in cells])


def read_units(problem: Record, key: str, length: int) -> tuple[list[int], int]:
    """The numbers under a key, all 1 by default, as multiples of 1/scale; and that scale."""
    if key not in problem:
        return [1] * length, 1
    where = f"problem, {key}"
    scale = 1
    values: list[Fraction] = [fraction(text, where) for text in items(problem[key], where, length)]
    for value in values:
        scale = lcm(scale, value.denominator)
        if scale >= TOO_LARGE:
            raise Rejected(f"{where}: their common denominator has over 4000 digits")
    return [int(value * scale) for value in values], scale


def describe(problem: Record, objects: int) -> str:
    """Which table this is. Cells are always compared as written, whatever `objects` says.

    With "names" the reader is meant to have merged the spellings of a reply. With "rows" it is not.
    """
    size = f"{len(problem['rows'])} rows, {objects} objects"
    data = short_digest({key: problem[key] for key in DATA if key in problem})
    reading = "rows with one name are one object"
    if problem["objects"] == "rows":
        reading = "taken literally: each row is an object, and each spelling a different reply"
    return f"A table of {size} and {len(problem['questions'])} questions (digest {data}; {reading})"


def merge_twins(
    rows: list[tuple[Cell, ...]], owners: list[object], weights: list[int], naming: bool
) -> tuple[dict[int, tuple[object, int]], list[int]]:
    """The object and weight of each secret, and the secret of each row.

    Rows that nothing tells apart are one secret.
    """
    twins: dict[object, list[int]] = {}
    firsts = []
    for i, cells in enumerate(rows):
        group = twins.setdefault((cells, owners[i] if naming else None), [])
        group.append(i)
        firsts.append(group[0])
    secrets: dict[int, tuple[object, int]] = {}
    for group in twins.values():
        # Several objects that nothing tells apart count as a new object of their own.
        mixed = len({owners[i] for i in group}) > 1
        weight = sum([weights[i] for i in group])
        secrets[group[0]] = (tuple(group) if mixed else owners[group[0]], weight)
    return secrets, firsts


def read_column(cells: Sequence[object], everyone: int) -> tuple[str, dict[object, int]]:
    """A character for each row's cell, and the secrets that allow each reply.

    Cells and replies are in order of first appearance. A tuple allows each of its items.
    """
    distinct = dict.fromkeys(cells)
    if len(distinct) > sys.maxunicode:
        raise Rejected(f"problem: a column has over {sys.maxunicode} different cells")
    characters = {cell: chr(code) for code, cell in enumerate(distinct)}
    line = "".join(map(characters.__getitem__, cells))
    having = places_by_code(line, everyone)
    replies: dict[object, int] = {}
    for code, cell in enumerate(characters):
        for reply in cell if type(cell) is tuple else [cell]:
            replies[reply] = replies.get(reply, 0) | having[code]
    return line, replies


def table(problem: Record, naming: bool, tick: Tick) -> Game:
    """The game of a table. To name the secret with no winning reply, "Is it X?" is added."""
    width = len(texts(problem["questions"], "problem, questions"))
    by_name = choice(problem["objects"], "problem, objects", "names rows") == "names"
    if not items(problem["rows"], "problem, rows"):
        raise Rejected("problem: the table has no rows")
    weights = read_units(problem, "weights", len(problem["rows"]))[0]
    costs, unit = read_units(problem, "costs", width)
    if not any(weights):
        raise Rejected("problem, weights: all are 0")
    rows = []
    owners: list[object] = []  # each row's object
    for i, row in enumerate(problem["rows"]):
        tick()
        name, cells = read_cells(row, f"problem, row {i}", width)
        rows.append(cells)
        owners.append(name if by_name else i)
    secrets, firsts = merge_twins(rows, owners, weights, naming)
    everyone = as_set(secrets)
    lines = []
    columns = []
    overlapping = False
    for column in zip(*rows, strict=True):
        tick()
        line, column_replies = read_column(column, everyone)
        lines.append(line)
        columns.append(column_replies)
        overlapping |= sum(map(int.bit_count, column_replies.values())) > len(secrets)
    words = describe(problem, len(set(owners)))
    replies = [list(column.values()) for column in columns]
    wins = None
    winning: list[int | None] = [None] * width
    named: dict[object, int] = {}  # the secrets of each object, if it has an "Is it X?"
    if "win" in problem:
        (win,) = texts([problem["win"]], "problem, win")
        wins = [column.get(win, 0) for column in columns]
        if not naming or any(len({owners[i] for i in members(won)}) > 1 for won in wins):
            raise Rejected("problem: a winning reply must name one object, and stop must be name")
        if overlapping:
            raise Rejected("problem: with a winning reply, each cell must hold one reply")
        if len({i for won in wins for i in members(won)}) < len(secrets):
            raise Rejected("problem: some row never gives the winning reply")
        replies = [[0 if cell == win else s for cell, s in column.items()] for column in columns]
        winning = [[*column].index(win) if win in column else None for column in columns]
        words += f", where the reply {win!a:.40} names the secret"
    elif naming:
        named = read_column(owners, everyone)[1]
        replies += [[0, everyone ^ won] for won in named.values()]
        wins = [0] * width + [*named.values()]
        costs += [unit] * len(named)
        words += ', and "Is it X?" for each object'
        if "costs" in problem:
            words += " at a cost of 1"
    game: Game
    if overlapping:
        words += ". A row may give any reply that its cell allows"
        game = Overlapping(words, secrets, replies, wins)
        game.order({i: sum([len(c) - 1 for c in rows[i] if type(c) is tuple]) for i in secrets})
    else:
        game = Table(words, secrets, replies, wins)
        game.columns = lines
        game.winning = winning
        game.guesses = {owner: width + i for i, owner in enumerate(named)}
        game.firsts = firsts
        game.weights = weights
    game.costs = costs
    game.unit = unit
    game.priced = "costs" in problem
    game.weighted = "weights" in problem
    return game
