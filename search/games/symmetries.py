"""Finding the symmetries of a game from its table of replies.

The table becomes a graph, with a vertex for each kind of secret, object, part and question, and
BLISS finds its automorphisms. The whole graph of a large table would take too long. So at first it
has only the parts that cost the fewest edges, and it grows until its automorphisms pass a test on
the whole table. Hashes only guide this: the test is exact.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Game, Indexes, Kinds, number_items
from carole.support.clock import Clock

Hashes: TypeAlias = NDArray[np.uint64]

CELLS_PER_TICK = 2**18  # of the table, that are read between two looks at the clock
FLOAT_BITS = 53  # A sum of floats is exact if it has no more.
ROUNDS = 4  # of refining the colours, at most; each reads the whole table twice
FIRST_EDGES = 2**12  # that a graph may have; the allowance doubles until the graph will do
MOST_EDGES = 2**22  # A larger graph would take BLISS too much time and memory.
EDGES_PER_SECOND = 2**19  # that are made into a graph and searched, with no look at the clock
MOST_INTERCHANGEABLE = 256  # BLISS takes over quadratic time in the secrets that it can swap.


class Generator(NamedTuple):
    """A symmetry. A certificate states `secrets`, and its checker derives these `questions`."""

    secrets: Indexes  # [secret of the game, twins included]: its image
    questions: Indexes  # [question]: its image


def mix(values: NDArray[np.generic]) -> Hashes:
    """Scramble the bits of some whole numbers, so that their sum is a hash of their multiset."""
    mixed: Hashes = values.astype(np.uint64) + np.uint64(1)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(32)
    return mixed


def summed(groups: Indexes, hashes: Hashes, length: int) -> Hashes:
    """For each of so many groups, the sum of the hashes that belong to it."""
    sums = np.zeros(length, np.uint64)
    np.add.at(sums, groups, hashes)
    return sums


class Table:
    """A game with its twins merged, so that a secret here is a kind.

    A *slot* is one reply to one question, and stands for the part that gives it.
    """

    def __init__(self, game: Game, clock: Clock) -> None:
        kinds = Kinds.of(game)
        self.clock = clock
        self.size = len(kinds.rows)
        in_order = np.array_equal(kinds.rows, np.arange(len(game.secrets)))
        self.codes = game.codes if in_order else game.codes[:, kinds.rows]
        self.owners = np.unique(kinds.owners, return_inverse=True)[1]

        # A certificate permutes rows, so twins must go to twins of the same weights.
        weights = game.weights.counts if game.weights else [1] * len(game.secrets)
        kind_of = np.argsort(game.twins[kinds.rows])[game.twins]
        self.rows: list[list[int]] = [[] for _ in kinds.rows]  # [secret]: lightest first
        for row in sorted(range(len(weights)), key=weights.__getitem__):
            self.rows[kind_of[row]].append(row)
        profiles = (tuple(weights[row] for row in rows) for rows in self.rows)
        self.weights = np.array(number_items(profiles)[0])  # [secret]: equal if its weights are
        self.costs = np.array(number_items(map(game.cost, range(len(self.codes))))[0])  # likewise

        widths = [*map(len, game.replies)]
        self.starts = np.cumsum([0, *widths])  # [question]: its first slot
        self.askers = np.repeat(np.arange(len(widths)), widths)  # [slot]: its question
        self.winning = np.zeros(len(self.askers), bool)  # [slot]
        if game.wins is not None:
            self.winning[(self.starts[:-1] + game.wins)[game.wins >= 0]] = True

    def blocks(self) -> Iterator[tuple[slice, Indexes]]:
        """Some questions at a time, and [question, secret]: its slot."""
        stride = 1 + CELLS_PER_TICK // self.size
        for start in range(0, len(self.codes), stride):
            self.clock.tick()
            block = slice(start, min(start + stride, len(self.codes)))
            yield block, self.codes[block] + self.starts[block, None]

    def sum_by_part(self, values: NDArray[np.generic]) -> Indexes:
        """[slot]: the sum of its secrets' values."""
        sums = np.zeros(len(self.askers), np.int64)
        tiled = np.tile(values.astype(float), 1 + CELLS_PER_TICK // self.size)
        for block, slots in self.blocks():
            first, end = self.starts[block.start], self.starts[block.stop]
            slots -= first
            sums[first:end] = np.bincount(slots.ravel(), tiled[: slots.size], end - first)
        return sums

    def hash_parts(self, colours: Hashes) -> Hashes:
        """[slot]: a hash of its secrets' colours, and of whether it wins."""
        sums = self.sum_by_part(colours >> np.uint64(64 - FLOAT_BITS + self.size.bit_length()))
        return mix(2 * sums + self.winning)

    def hash_questions(self, parts: Hashes) -> Hashes:
        """[question]: a hash of its cost, and of the hashes of its parts."""
        return mix(summed(self.askers, parts, len(self.codes)) + mix(self.costs))

    def colours(self) -> tuple[Hashes, Hashes]:
        """A colour for each secret and for each slot, which every symmetry keeps."""
        secrets = mix(self.weights)
        for _ in range(ROUNDS):
            before = len(np.unique(secrets))
            parts = self.hash_parts(secrets)
            parts = mix(parts + self.hash_questions(parts)[self.askers])
            secrets = mix(secrets + mix(summed(self.owners, secrets, self.size))[self.owners])
            for _, slots in self.blocks():
                secrets += parts[slots].sum(axis=0)
            if len(np.unique(secrets)) in (before, self.size):
                break
        return secrets, parts

    def keeps(self, secrets: Indexes, questions: Indexes) -> bool:
        """Do these permutations take every part of a question to a part of its image?

        They then do so one to one, since there are as many parts as images.
        """
        renamed = np.zeros(self.size, np.int64)
        renamed[self.owners] = self.owners[secrets]
        if (
            (renamed[self.owners] != self.owners[secrets]).any()
            or (self.weights[secrets] != self.weights).any()
            or (self.costs[questions] != self.costs).any()
        ):
            return False
        replies = np.zeros(len(self.askers), self.codes.dtype)  # [slot]: the reply of its image
        for block, slots in self.blocks():
            given = self.codes[questions[block]].take(secrets, axis=1)
            replies[slots] = given
            if (replies.take(slots) != given).any():
                return False
        images = self.starts[questions[self.askers]] + replies
        return bool((self.winning[images] == self.winning).all())

    def lifted(self, secrets: Indexes) -> Indexes:
        """A permutation of the secrets here, as one of the game's rows."""
        rows = np.concatenate(self.rows)
        images: Indexes = np.empty(len(rows), np.int64)
        images[rows] = np.concatenate([self.rows[image] for image in secrets])
        return images


class Finder:
    """The graphs of a table, and the test of their automorphisms."""

    def __init__(self, table: Table, secret_colours: Hashes, slot_colours: Hashes) -> None:
        self.table = table
        self.secret_colours = secret_colours
        self.slot_colours = slot_colours
        self.labels = mix(np.arange(table.size))  # [secret]: tells it from all others
        parts = table.hash_parts(self.labels)
        self.questions = table.hash_questions(parts)
        # [slot]: tells its part from all others. One sum has too few bits for so many parts.
        self.parts = mix(parts) + table.hash_parts(mix(self.labels))
        self.sizes = table.sum_by_part(np.ones(table.size))  # [slot]

    def selections(self) -> Iterator[tuple[Indexes, bool]]:
        """Ever more slots, by whole colours; and whether they are enough to state the table."""
        table, sizes = self.table, self.sizes
        # A question's largest part is whatever the others leave, if no other is as large.
        is_largest = sizes == np.maximum.reduceat(sizes, table.starts[:-1])[table.askers]
        is_alone = np.bincount(table.askers, is_largest)[table.askers] == 1
        slots = np.flatnonzero(~(is_largest & is_alone) | table.winning)
        colours = np.unique(self.slot_colours[slots], return_inverse=True)[1]
        edges = np.bincount(colours, sizes[slots])  # [colour]
        order = np.argsort(edges, kind="stable")
        needed = np.cumsum(edges[order])[np.argsort(order)][colours]  # with all cheaper colours
        allowed = FIRST_EDGES
        taken = 0
        while allowed <= MOST_EDGES and taken < len(slots):
            chosen = slots[needed <= allowed]
            if table.clock.now() + sizes[chosen].sum() / EDGES_PER_SECOND > table.clock.deadline:
                return
            if len(chosen) > taken:
                taken = len(chosen)
                yield chosen, taken == len(slots)
            allowed *= 2

    def automorphisms(self, slots: Indexes, is_whole: bool) -> list[Indexes] | None:
        """Generators on the secrets, for the graph of some slots; None if it is of no use."""
        table, size = self.table, self.table.size
        # Equal parts share a vertex, and so do questions that have the same of these parts.
        parts = mix(self.parts[slots] + self.slot_colours[slots])
        _, shown, part_of = np.unique(parts, return_index=True, return_inverse=True)
        askers = table.askers[slots]
        asked, asker_of = np.unique(askers, return_inverse=True)
        questions = summed(asker_of, parts, len(asked))
        _, question_of, copies = np.unique(questions, return_inverse=True, return_counts=True)

        part_at = np.full(len(table.askers), -1)
        part_at[slots[shown]] = np.arange(len(shown))
        held = []  # pairs of a secret and a part
        for _, block in table.blocks():
            found = part_at.take(block)
            held.append(np.stack([np.nonzero(found >= 0)[1], found[found >= 0]], axis=1))
        holders, holdings = np.concatenate(held).T
        shared = self.sizes[slots[shown]][holdings] > 1
        neighbours = summed(holders[shared], mix(holdings[shared]), size) + self.secret_colours
        if size - len(np.unique(neighbours)) > MOST_INTERCHANGEABLE:
            return None

        related = np.flatnonzero(np.bincount(table.owners)[table.owners] > 1)
        objects, object_of = np.unique(table.owners[related], return_inverse=True)
        layers = [self.secret_colours, self.slot_colours[slots[shown]], copies, 0 * objects]
        _, first_part, first_question, first_object, vertices = np.cumsum([0, *map(len, layers)])
        links = np.unique(np.stack([part_of, question_of[asker_of]]), axis=1)
        edges = [
            np.stack([holders, first_part + holdings]),
            links + np.array([[first_part], [first_question]]),
            np.stack([related, first_object + object_of]),
        ]
        colours = np.concatenate([mix(mix(layer) + np.uint64(i)) for i, layer in enumerate(layers)])

        import igraph  # It is slow to import, and most tables never come this far.

        table.clock.tick()
        graph = igraph.Graph(n=int(vertices), edges=np.concatenate(edges, axis=1).T)
        table.clock.tick()
        if not is_whole and not graph.is_connected():
            return None  # Its pieces could be moved one by one, which is seldom true of the game.
        numbered = np.unique(colours, return_inverse=True)[1].tolist()
        permutations = graph.automorphism_group(sh="fsm", color=numbered)
        return [np.array(permutation[:size]) for permutation in permutations]

    def tested(self, secrets: Indexes) -> Generator | None:
        """The symmetry that moves the secrets so, if there is one."""
        table = self.table
        wanted = table.hash_questions(table.hash_parts(self.labels[secrets]))
        # Stable sorts take the i-th of some alike questions to the i-th, as the checker does.
        questions = np.empty(len(wanted), np.int64)
        questions[np.argsort(wanted, kind="stable")] = np.argsort(self.questions, kind="stable")
        if (self.questions[questions] != wanted).any() or not table.keeps(secrets, questions):
            return None
        return Generator(table.lifted(secrets), questions)

    def generators(self) -> list[Generator]:
        """Generators of all the symmetries, or none if no graph that it can afford gives them."""
        identity = np.arange(self.table.size)
        for slots, is_whole in self.selections():
            candidates = self.automorphisms(slots, is_whole)
            if candidates is None:
                continue
            found = []
            for secrets in candidates:
                if (secrets != identity).any():
                    if (generator := self.tested(secrets)) is None:
                        break
                    found.append(generator)
            else:
                return found
        return []


def known_generators(game: Game) -> list[Generator]:
    """The generators that a built-in game states, each moving its guesses as it does secrets."""
    symmetries = game.dense.symmetries if game.dense else None
    if symmetries is None:
        return []
    points, values, numbers = symmetries.points, symmetries.values, symmetries.numbers
    images = [values[generator[points]].sum(axis=1) for generator in symmetries.generators]
    if numbers is not None:
        images = [numbers[sums] for sums in images]
    return [Generator(image, image) for image in images]


def find_generators(game: Game, clock: Clock, least_moved: int = 1) -> list[Generator]:
    """Generators of the symmetries of a game under its stop rule, as a certificate may use them.

    None are sought if they are sure to move fewer than `least_moved` kinds in all.

    >>> from carole import Game
    >>> cuts = Game(range(4), range(1, 4), lambda q, s: s < q)
    >>> [generator.secrets.tolist() for generator in find_generators(cuts, Clock())]
    [[3, 2, 1, 0]]
    """
    if not game.symmetry or game.overlaps or not game.questions:
        return []
    if game.summary["game"] != "table":
        return known_generators(game)
    table = Table(game, clock)
    secret_colours, slot_colours = table.colours()
    alike = np.unique(secret_colours, return_counts=True)[1]
    if alike[alike > 1].sum() < max(least_moved, 1):
        return []
    return Finder(table, secret_colours, slot_colours).generators()
