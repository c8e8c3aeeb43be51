"""Giving a user's table to the dense kernels, where they suit it."""

from collections.abc import Iterator

import numpy as np

from carole.search.games.game import Dense, Game, Indexes, Kinds
from carole.search.kernels import memo as bitset
from carole.search.trees.bitset.packing import question_order
from carole.search.trees.dense import ENDLESS, NONE, memo
from carole.search.trees.dense.explorer import DenseExplorer
from carole.search.trees.dense.survey import QUESTION_MASK
from carole.search.trees.explorer import Entries
from carole.search.trees.symmetric import SymmetricExplorer
from carole.support.clock import Clock

# With fewer questions or replies, or with sets of a word or two, bitsets are scored sooner.
LEAST_QUESTIONS = 256
LEAST_REPLIES = 3.5  # on average
LEAST_WORDS = 24  # in the bitsets of one question's replies
MOST_SECRETS = 2**15  # A tally counts them in 16 bits.
MOST_REPLIES = 2**12  # Every question has room for as many as the widest.
SAMPLE = 128  # questions that must tell all the secrets apart
ENTRIES_PER_TICK = 2**12  # of a checkpoint, that are converted between two looks at the clock


def splits_well(game: Game) -> bool:
    """Do a few questions, chosen blindly, tell all the secrets apart?

    Then no total that matters comes near ENDLESS, and the search needs no set covers.
    """
    secrets = len(game.secrets)
    classes = np.zeros(secrets, np.int64)
    order = np.random.default_rng(0).permutation(len(game.questions))
    for question in order[: min(SAMPLE, ENDLESS // secrets - 2)]:
        classes = np.unique(classes * MOST_REPLIES + game.codes[question], return_inverse=True)[1]
        if classes.max() == secrets - 1:
            return True
    return False


def as_dense(game: Game, kinds: Kinds) -> Game | None:
    """A plain table as the dense kernels need it, or None if they do not suit it.

    The winning replies all get one new number. The others keep theirs, which a certificate uses.
    """
    questions, secrets = game.codes.shape
    if not LEAST_QUESTIONS <= questions <= QUESTION_MASK or secrets > MOST_SECRETS:
        return None
    widths = np.array([*map(len, game.replies)])
    if (
        widths.mean() < max(LEAST_REPLIES, LEAST_WORDS / -(-secrets // 64))
        or widths.max() >= MOST_REPLIES
        or len(np.unique(kinds.owners)) < secrets
        or not splits_well(game)
    ):
        return None
    width = int(widths.max()) + (game.wins is not None)
    codes = game.codes.astype(np.min_scalar_type(width - 1))
    wins = None
    winners = np.zeros(secrets, np.int64)
    if game.wins is not None:
        asked, named = np.nonzero(game.codes == game.wins[:, None])
        if len(named) > secrets:  # Some secret is named by two questions.
            return None
        winners[named] = asked
        codes[asked, named] = width - 1
        wins = np.full(questions, width - 1)
    replies = [range(width)] * questions
    return game.changed(codes=codes, replies=replies, wins=wins, dense=Dense(winners))


def from_bitsets(game: Game, entries: Entries) -> Iterator[Entries]:
    """The entries of a memo of bitsets as those of a dense memo, some at a time."""
    rows = Kinds.of(game).rows
    questions = question_order(game)
    entries = entries.reshape(-1, bitset.KEY + -(-len(rows) // 64))
    for start in range(0, len(entries), ENTRIES_PER_TICK):
        pieces = [np.empty(0, np.int64)]
        for entry in entries[start : start + ENTRIES_PER_TICK]:
            low = entry[bitset.LOW]
            if not low:  # It is unused.
                continue
            note = entry[bitset.NOTE]
            bits = np.unpackbits(entry[bitset.KEY :].view(np.uint8), bitorder="little")
            members = np.sort(rows[np.flatnonzero(bits)])
            gap = note >> bitset.GAP_SHIFT & bitset.FIELD
            question = note >> bitset.QUESTION_SHIFT & bitset.FIELD
            is_reached = gap != bitset.FIELD and question != bitset.NO_QUESTION
            header = np.zeros(memo.HEADER, np.int64)
            header[memo.SIZE] = len(members)
            header[memo.DEPTH] = note & bitset.FIELD
            header[memo.LOW] = min(low, ENDLESS)
            header[memo.HIGH] = min(low + gap, ENDLESS) if is_reached else ENDLESS
            header[memo.QUESTION] = questions[question] if is_reached else NONE
            pieces += [header, members]
        yield np.concatenate(pieces).astype(np.int32)


class TableExplorer(SymmetricExplorer, DenseExplorer):
    """The dense kernels, for a `game` that `as_dense` has made from an `original`."""

    def __init__(self, original: Game, game: Game, worst: bool, memory: int, clock: Clock) -> None:
        assert game.dense
        super().__init__(game, game.dense, worst, memory, clock)
        self.original = original

    def add_thread(self) -> None:
        super().add_thread()
        self.scratch[-1] = self.scratch[-1]._replace(orbits=self.new_orbits())

    def numbering(self) -> tuple[Indexes, Indexes]:
        questions, secrets = self.board.columns.shape
        return np.arange(secrets), np.arange(questions)

    def renew_orbits(self) -> None:
        self.scratch = [tools._replace(orbits=self.new_orbits()) for tools in self.scratch]
        self.tools = self.scratch[0]

    def resume(self, entries: Entries) -> None:
        if entries.dtype.itemsize == self.memo.cells.dtype.itemsize:
            super().resume(entries)
        else:  # The first release saved a memo of bitsets for every table.
            for cells in from_bitsets(self.original, entries):
                self.absorb(cells)

    def adversary(self, depth: int, bound: int) -> bytes:
        self.start_proof()
        return self.with_generators(super().adversary(depth, bound))
