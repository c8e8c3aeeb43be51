"""A group of symmetries as a stabiliser chain, made from its generators.

Each level has a *base*, a secret that all later levels leave alone. From each secret of the base's
orbit, a path of *hops* leads to the base, each hop by one of the level's own generators. Every
symmetry is one such path from each level, taken in turn.
"""

from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.games.symmetries import Generator, mix
from carole.search.kernels.text import SPARE_LETTERS
from carole.search.solver import compact
from carole.search.trees.orbits import AT_BASE, LEVEL, OPENING_BALANCE, OUTSIDE, RUN, SIZES, Orbits
from carole.support.clock import Clock

SPARE_ELEMENTS = 16  # beyond the generators, so that random elements still generate each stabiliser
STIRS = 6  # products for each element, to make a list of elements random
TRIALS = 40  # An incomplete chain passes each with a chance of at most about one half.
MOST_ENTRIES = 2**22  # of the permutations in a `Shuffler`
MAPPING_LETTERS = 32  # the most in a mapping, besides the digits of its symmetry
SHADE_BITS = 40  # so that no sum of shades overflows


class Level(NamedTuple):
    """One step down the chain."""

    base: int
    generators: list[Indexes]  # each a permutation, as `Chain` describes
    hops: Indexes  # [secret]: the generator that takes it nearer the base, AT_BASE or OUTSIDE
    depth: int  # the most hops on any path
    orbits: Indexes  # [secret]: the first of its orbit under the later levels


def orbits_of(elements: list[Indexes], secrets: int) -> Indexes:
    """[secret]: the first of its orbit."""
    first = np.arange(secrets)
    while True:
        before = first
        for element in elements:
            first = np.minimum(first, first[element[:secrets]])
        if np.array_equal(first, before):
            return first


def paths_to(base: int, generators: list[Indexes], secrets: int) -> tuple[Indexes, int]:
    """The hops of shortest paths to a base, and the length of the longest."""
    hops = np.full(secrets, OUTSIDE)
    hops[base] = AT_BASE
    depth = 0
    while True:
        reached = hops != OUTSIDE
        for i, generator in enumerate(generators):
            hops[(hops == OUTSIDE) & reached[generator[:secrets]]] = i
        if np.array_equal(reached, hops != OUTSIDE):
            return hops, depth
        depth += 1


def stripped(element: Indexes, base: int, generators: list[Indexes], hops: Indexes) -> Indexes:
    """An element, followed by the path that brings the base back, if there is one."""
    while (hop := hops[element[base]]) >= 0:
        element = generators[hop][element]
    return element


class Shuffler:
    """Random elements of a group, by product replacement. The list always generates the group."""

    def __init__(self, elements: list[Indexes], draw: Random) -> None:
        self.elements = elements.copy()
        self.draw = draw
        self.product = elements[0]

    def next(self) -> Indexes:
        """Change one element of the list, and return another random element."""
        i, j = self.draw.sample(range(len(self.elements)), 2)
        self.elements[i] = self.elements[j][self.elements[i]]
        self.product = self.elements[i][self.product]
        return self.product


def levels_from(shuffler: Shuffler, secrets: int, clock: Clock) -> list[Level]:
    """A chain that is very likely complete. Small orbits come first, to keep the levels short."""
    levels = []
    orbits = orbits_of(shuffler.elements, secrets)
    while (sizes := np.bincount(orbits)).max() > 1:
        clock.tick()
        base = int(np.argmin(np.where(sizes > 1, sizes, secrets + 1)))
        generators: list[Indexes] = []
        hops, depth = paths_to(base, generators, secrets)
        # More generators make the paths shorter, but a checker must test each on the whole table.
        longest = 2 + int(sizes[base]).bit_length() // 2
        while (hops != OUTSIDE).sum() < sizes[base] or depth > longest:
            element = shuffler.next()
            more_hops, more_depth = paths_to(base, [*generators, element], secrets)
            reaches_more = (more_hops != OUTSIDE).sum() > (hops != OUTSIDE).sum()
            if reaches_more or depth > longest:
                generators.append(element)
                hops, depth = more_hops, more_depth
        fixing = [stripped(element, base, generators, hops) for element in shuffler.elements]
        shuffler = Shuffler(fixing, shuffler.draw)
        orbits = orbits_of(fixing, secrets)
        levels.append(Level(base, generators, hops, depth, orbits))
    return levels


def holds(levels: list[Level], element: Indexes, secrets: int) -> bool:
    """Is an element's inverse a product of one path from each level?"""
    element = element[:secrets]
    for level in levels:
        element = stripped(element, level.base, level.generators, level.hops)
    return np.array_equal(element, np.arange(secrets))


class Chain:
    """The chain of a game's symmetries. Its secrets are the game's kinds, in their order.

    A permutation here moves the kinds, then the questions, and then the game's own secrets, all
    numbered in one run. There are no levels if the game has no symmetries, or far too many.
    """

    def __init__(self, game: Game, kinds: Kinds, generators: list[Generator], clock: Clock) -> None:
        self.secrets = secrets = len(kinds.rows)
        self.questions = len(game.questions)
        self.levels: list[Level] = []
        points = secrets + self.questions
        length = len(generators) + SPARE_ELEMENTS
        if not generators or length * (points + len(game.secrets)) > MOST_ENTRIES:
            return
        kind_of = np.argsort(game.twins[kinds.rows])[game.twins]
        elements = [
            np.concatenate([kind_of[rows[kinds.rows]], secrets + questions, points + rows])
            for rows, questions in generators
        ]
        shuffler = Shuffler([*islice(cycle(elements), length)], Random(0))
        while True:
            for _ in range(STIRS * length):
                shuffler.next()
            self.levels = levels_from(Shuffler(shuffler.elements, shuffler.draw), secrets, clock)
            trials = [*elements, *(shuffler.next() for _ in range(TRIALS))]
            if all(holds(self.levels, element, secrets) for element in trials):
                return

    def around(self, lemmas: bytes) -> bytes:
        """The adversary that has these lemmas, whose symmetries are numbered by their hops."""
        if not self.levels:
            return lemmas
        points = self.secrets + self.questions
        generators: list[list[int]] = []
        levels = []
        for level in self.levels:
            words = [[len(generators) + hop] for hop in range(len(level.generators))]
            levels += [[[], *words]] * level.depth
            generators += [(generator[points:] - points).tolist() for generator in level.generators]
        head = compact({"generators": generators, "levels": levels}).removesuffix(b"}")
        return b"".join([head, b',\n"lemmas":', lemmas, b"}"])


def new_orbits(chain: Chain, kinds: Indexes, questions: Indexes) -> Orbits:
    """The orbits for kernels whose secrets are these kinds, and whose questions are these."""
    secrets = chain.secrets
    secret_of, question_of = np.argsort(kinds), np.argsort(questions)
    generators = np.array([g for level in chain.levels for g in level.generators])
    images = secret_of[generators[:, kinds]]
    levels = np.zeros(len(chain.levels), LEVEL)
    hops = np.array([level.hops[kinds] for level in chain.levels])
    shades = np.array([mix(level.orbits[kinds]) for level in chain.levels])
    points: list[int] = []
    first = 0
    for i, level in enumerate(chain.levels):
        start = len(points)
        points += np.flatnonzero(hops[i] != OUTSIDE).tolist()
        hops[i, hops[i] >= 0] += first
        bits = len(level.generators).bit_length()
        base = secret_of[level.base]
        levels[i] = (base, start, len(points), first, level.depth, bits, 0, 0, 0, 0)
        first += len(level.generators)
    # Each keeper at least doubles the orbit of a base. A lemma's mappings must fit in a `Text`.
    keepers = sum(int(size).bit_length() for size in levels["end"] - levels["start"])
    digits = int(levels["depth"] @ levels["bits"]) // 4
    keepers = min(keepers, SPARE_LETTERS // 4 // (digits + MAPPING_LETTERS))
    letters = int(levels["depth"].sum())
    return Orbits(
        levels=levels,
        images=np.ascontiguousarray(images, np.int32),
        preimages=np.ascontiguousarray(np.argsort(images), np.int32),
        questions=np.ascontiguousarray(
            question_of[generators[:, secrets + questions] - secrets], np.int32
        ),
        hops=hops.astype(np.int32),
        shades=(shades >> np.uint64(64 - SHADE_BITS)).astype(np.int64),
        points=np.array(points, np.int32),
        run=np.zeros(1, RUN),
        balances=np.full(SIZES, OPENING_BALANCE),
        sets=np.zeros((len(levels) + 1, secrets), np.int32),
        words=np.zeros((keepers + 1, 1 + letters), np.int32),
        needed=np.zeros(keepers, np.int64),
        work=np.zeros((3, max(secrets, len(questions), letters)), np.int64),
    )
