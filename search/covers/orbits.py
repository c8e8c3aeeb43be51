"""The search by orbits: is there a fixed set of so many questions?

It branches on the questions that separate one pair. Once a question has failed, its whole orbit is
barred, under the symmetries that keep the questions chosen so far. So is any question that leaves a
class too large for the picks that are left. The steps are those of docs/certificates/fixed.md.
"""

from collections.abc import Generator, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.search.covers.classes import CALL_FUEL, Classes, Table
from carole.search.covers.fixed_kernels import FOUND, NO_PAIR, Pool, pick_last_two, rarest_pair
from carole.search.games import symmetries
from carole.search.games.game import Indexes
from carole.search.kernels import DONE
from carole.search.solver import SLICE
from carole.search.trees.bitset.packing import pack_bits
from carole.support.jit.machine import Ints

# A search that pauses now and then. It returns a fixed set, or None if there is none.
Search = Generator[None, None, list[int] | None]
Word = list[int]  # generators, to be applied in turn

LAST_PICKS = 2  # The checker tries so many picks itself, so they need no steps.
FIRST_PAIRS = 2**15  # More make each case slower, but give it fewer branches.
FIRST_BITS = 2**27  # in the sets of questions for those pairs
COMPARED_WORDS = 2**28  # The first pairs are the hardest that so much work finds.
REPLIES_AT_ONCE = 2**22  # are read between two pauses, while the pool is set up
MORE_PAIRS = 2  # are added when a set that separates all the others proves wrong
MEASURED_CLASSES = 8  # Of the classes of a case, only the largest can be too large.
BYTES_PER_STEP = 100
WORD_LENGTH = 16  # of a random symmetry, besides a letter for each generator
IDLE_SAMPLES = 3  # When so many random symmetries in a row join no orbits, there are enough.


def unpacked(bits: Ints) -> Indexes:
    """The members of a set."""
    return np.unpackbits(bits.view(np.uint8), bitorder="little").nonzero()[0]


class Group:
    """Some permutations of the questions, and their products."""

    def __init__(self, generators: list[Indexes], questions: int) -> None:
        self.generators: list[Indexes] = []
        self.orbits = np.arange(questions)  # [question]: the first question of its orbit
        for generator in generators:
            self.add(generator)

    def joins(self, permutation: Indexes) -> bool:
        """Does it take some question to another orbit?"""
        return bool((self.orbits[permutation] != self.orbits).any())

    def add(self, generator: Indexes) -> None:
        """Take one more generator."""
        self.generators.append(generator)
        while any(map(self.joins, self.generators)):
            for known in self.generators:
                np.minimum.at(self.orbits, self.orbits, self.orbits[known])
                self.orbits = self.orbits[self.orbits]

    def ways_to(self, question: int) -> Indexes:
        """[member of a question's orbit]: a generator that takes it nearer to that question."""
        ways = np.full(len(self.orbits), -1)
        ways[question] = 0
        waiting = np.flatnonzero(self.orbits == self.orbits[question])
        while len(waiting := waiting[ways[waiting] < 0]):
            reached = ways >= 0
            for letter, generator in enumerate(self.generators):
                ways[waiting[reached[generator[waiting]]]] = letter
        return ways

    def keeping(self, question: int, random: np.random.Generator) -> tuple[list[Word], "Group"]:
        """Words for symmetries that keep a question, and their group. It may lack a few."""
        if all(generator[question] == question for generator in self.generators):
            return [[letter] for letter in range(len(self.generators))], self
        ways = self.ways_to(question)
        words: list[Word] = []
        group = Group([], len(self.orbits))
        idle = 0
        while idle < IDLE_SAMPLES:
            # Words of one length might all be even permutations.
            length = WORD_LENGTH + len(self.generators) + random.integers(2)
            word = random.integers(len(self.generators), size=length).tolist()
            product = np.arange(len(self.orbits))
            for letter in word:
                product = self.generators[letter][product]
            while product[question] != question:
                word.append(int(ways[product[question]]))
                product = self.generators[word[-1]][product]
            idle = 0 if group.joins(product) else idle + 1
            # One to spare joins no orbits here, but may do so when more questions are chosen.
            if idle == 0 or (idle == 1 and words):
                words.append(word)
                group.add(product)
        return words, group


class OrbitSearch:
    """A search ends with a set `found`, or else with a refutation."""

    def __init__(self, table: Table, generators: list[symmetries.Generator], memory: int) -> None:
        self.table = table
        self.memory = memory
        self.random = np.random.default_rng(0)
        self.generators = generators
        self.group = Group([each.questions for each in generators], len(table.questions))
        self.trivial = Group([], len(table.questions))
        self.found: list[int] | None = None
        self.steps: list[Any] = []
        self.pairs: list[list[int]] = []  # of kinds
        self.pool = self.new_pool(0)
        self.planes: Ints  # [kind, digit]: the questions to which its reply has that binary digit

    @property
    def work(self) -> int:
        """The fuel used so far."""
        return self.table.work + int(self.pool.run[0])

    @property
    def is_full(self) -> bool:
        """Has the refutation outgrown its memory?"""
        return BYTES_PER_STEP * len(self.steps) + 2 * self.pool.apart.nbytes > self.memory

    # The pairs. As in the search for a cover, more are added when they prove necessary.

    def make_planes(self) -> Iterator[None]:
        """Fill in `planes`, some kinds at a time."""
        codes = self.table.codes
        digits = range((len(self.table.tallies) - 1).bit_length())
        stride = REPLIES_AT_ONCE // len(codes) + 1
        blocks = []
        for start in range(0, codes.shape[1], stride):
            replies = codes[:, start : start + stride].T.copy()
            blocks.append(np.stack([pack_bits(replies >> i & 1 == 1) for i in digits], axis=1))
            self.table.work += replies.size
            yield
        self.planes = np.concatenate(blocks)

    def separating(self, ones: Indexes | int, others: Indexes | slice) -> Ints:
        """[pair]: the questions that separate it."""
        return np.asarray(np.bitwise_or.reduce(self.planes[ones] ^ self.planes[others], axis=1))

    def new_pool(self, room: int) -> Pool:
        """An empty pool, for at least so many pairs."""
        questions = len(self.table.questions)
        words = room // 64 + 1
        question_words = (questions + 63) // 64
        return Pool(
            apart=np.zeros((64 * words, question_words), np.int64),
            cuts=np.zeros((questions, words), np.int64),
            used=np.zeros(words, np.int64),
            left=np.zeros(words, np.int64),
            partners=np.zeros(question_words, np.int64),
            run=np.zeros(3, np.int64),
        )

    def add_pairs(self, pairs: Indexes) -> None:
        """Put some more pairs in the pool."""
        start = len(self.pairs)
        self.pairs += pairs.tolist()
        if len(self.pairs) > len(self.pool.apart):
            old = self.pool
            self.pool = self.new_pool(2 * len(self.pairs))
            for before, after in zip(old, self.pool, strict=True):
                after[tuple(map(slice, before.shape))] = before
        self.pool.apart[start : len(self.pairs)] = self.separating(*pairs.T)
        first_word = start // 64
        ones, others = np.array(self.pairs[64 * first_word :]).T
        cuts = pack_bits(self.table.codes[:, ones] != self.table.codes[:, others])
        self.pool.cuts[:, first_word : first_word + cuts.shape[1]] = cuts
        self.table.work += CALL_FUEL + len(ones) * len(cuts)

    def first_pairs(self) -> Iterator[None]:
        """Start the pool with the pairs that the fewest questions separate."""
        table = self.table
        wanted = min(FIRST_PAIRS, FIRST_BITS // len(table.questions))
        sample = self.random.permutation(table.kinds)[: COMPARED_WORDS // self.planes.size + 1]
        found = []
        for kind in sample.tolist():
            separators = np.bitwise_count(self.separating(kind, slice(None))).sum(axis=1)
            # Ties are broken at random, since pairs that are alike rule out the same questions.
            others = self.random.permutation(np.flatnonzero(table.owners != table.owners[kind]))
            others = others[separators[others].argsort(kind="stable")][: wanted // len(sample) + 1]
            sides = np.minimum(kind, others), np.maximum(kind, others)
            found.append(np.stack([separators[others].astype(np.int64), *sides], axis=1))
            table.work += CALL_FUEL + self.planes.size
            yield
        entries = self.random.permutation(np.unique(np.concatenate(found), axis=0))
        hardest = entries[entries[:, 0].argsort(kind="stable")[:wanted], 1:]
        stride = REPLIES_AT_ONCE // len(table.questions) + 1
        for start in range(0, len(hardest), stride):
            self.add_pairs(hardest[start : start + stride])
            yield

    def is_fixed_set(self, questions: list[int]) -> bool:
        """Do these tell all the objects apart? If not, the pool gets pairs that show it."""
        confused = self.table.confused(self.table.labels(questions))
        if len(confused):
            separators = np.bitwise_count(self.separating(*confused.T)).sum(axis=1)
            self.add_pairs(confused[separators.argsort(kind="stable")[:MORE_PAIRS]])
        return not len(confused)

    def adversary(self) -> dict[str, Any]:
        """The refutation, as a certificate holds it."""
        used = np.array(self.pairs)[unpacked(self.pool.used)]
        return {
            "generators": [generator.secrets.tolist() for generator in self.generators],
            "pairs": self.table.rows[used].tolist(),
            "steps": self.steps,
        }

    # The cases.

    def search(self, picks: int) -> Iterator[None]:
        """Look for a fixed set of at most `picks` questions, which is at least LAST_PICKS."""
        if not self.pairs:
            yield from self.make_planes()
            yield from self.first_pairs()
        self.steps = []
        self.pool.used[:] = 0
        firsts = np.unique(self.table.owners, return_index=True)[1]
        everyone = Classes.of(firsts, np.zeros_like(firsts))
        allowed = np.ones(len(self.table.questions), bool)
        if picks == LAST_PICKS:
            self.found = yield from self.last_picks([], allowed)
        else:
            self.bar_by_classes(everyone, picks, allowed)
            self.found = yield from self.branch([], picks, allowed, everyone, self.group)

    def bar_by_classes(self, classes: Classes, picks: int, allowed: NDArray[np.bool]) -> None:
        """Bar the questions that leave a part too large for the other picks to tell apart."""
        sizes = classes.sizes()
        for number in (-sizes).argsort(kind="stable")[:MEASURED_CLASSES].tolist():
            questions = allowed.nonzero()[0]
            if int(sizes[number]) <= 2 ** (picks - 1) or not len(questions):
                return
            measured = classes.one(number)
            splits = self.table.splits(measured, questions)
            too_large = splits.largest > int(splits.parts.max()) ** (picks - 1)
            if too_large.any():
                allowed[questions[too_large]] = False
                self.steps.append({"class": int(self.table.rows[measured.members[0]])})

    def rarest(self, chosen: list[int], allowed: Ints) -> int:
        """A pair that the chosen questions confuse and few others separate, or NO_PAIR."""
        self.table.work += CALL_FUEL
        asked = np.array(chosen, np.int64)
        while (pair := rarest_pair(self.pool, len(self.pairs), asked, allowed)) == NO_PAIR:
            if self.is_fixed_set(chosen):
                break
        return pair

    def branch(
        self,
        chosen: list[int],
        picks: int,
        allowed: NDArray[np.bool],
        classes: Classes,
        group: Group,
    ) -> Search:
        """Try a question from each orbit that separates the rarest pair, the best first."""
        bits = pack_bits(allowed)
        pair = self.rarest(chosen, bits)
        if pair == NO_PAIR:
            return chosen
        options = unpacked(self.pool.apart[pair] & bits)
        together = self.table.splits(classes, options).together
        for question in options[together.argsort(kind="stable")].tolist():
            if not allowed[question]:
                continue
            yield
            if picks - 1 == LAST_PICKS:
                self.steps.append(question)
                found = yield from self.last_picks([*chosen, question], allowed)
            else:
                found = yield from self.pick(chosen, question, picks, allowed, classes, group)
            if found is not None:
                return found
            allowed[group.orbits == group.orbits[question]] = False
        self.steps.append(None)
        return None

    def pick(
        self,
        chosen: list[int],
        question: int,
        picks: int,
        allowed: NDArray[np.bool],
        classes: Classes,
        group: Group,
    ) -> Search:
        """Settle the case in which one more question is chosen."""
        place = len(self.steps)
        self.steps.append(question)
        allowed = allowed.copy()
        classes = classes.refined(self.table.codes[question])
        self.bar_by_classes(classes, picks - 1, allowed)
        smaller = self.trivial
        if group.generators and allowed.any():
            words, smaller = group.keeping(question, self.random)
            samples = len(words) + IDLE_SAMPLES
            self.table.work += samples * WORD_LENGTH * (CALL_FUEL // 4 + len(allowed))
            if words:
                self.steps[place] = [question, *words]
        return (yield from self.branch([*chosen, question], picks - 1, allowed, classes, smaller))

    def last_picks(self, chosen: list[int], allowed: NDArray[np.bool]) -> Search:
        """Try every way to pick two more questions."""
        bits = pack_bits(allowed)
        while (pair := self.rarest(chosen, bits)) != NO_PAIR:
            code = pick_last_two(self.pool, pair, bits, SLICE)
            if code == DONE:
                self.steps.append(None)
                return None
            if code == FOUND:
                questions = [*chosen, *self.pool.run[1:].tolist()]
                if self.is_fixed_set(questions):
                    return questions
            yield
        return chosen
