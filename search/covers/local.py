"""A local search for small fixed sets. It shows nothing about the least."""

from collections.abc import Iterator

import numpy as np

from carole.search.covers.classes import Labels, Table
from carole.search.games.game import Indexes

TABU_MOVES = 5  # A question that is thrown out may not come back for so many moves.
THROWN_OUT = 0.25  # the share of moves that must replace a question, even by a worse one
MOVES_PER_START = 2000  # After so many moves in vain, the search starts from a random set.


class LocalSearch:
    """Builds a set greedily, and then looks for ever smaller ones by replacing one question."""

    def __init__(self, table: Table, best: list[int]) -> None:
        self.table = table
        self.best = best  # the smallest fixed set that is known; others may replace it
        self.random = np.random.default_rng(0)
        self.has_forms = len(np.unique(table.owners)) < len(table.owners)

    def confusion(self, labels: Labels) -> Indexes:
        """[question]: how many pairs of different objects share a label and a reply to it."""
        table = self.table
        classes = table.classes(labels)
        confused = table.splits(classes, table.questions).together
        if self.has_forms:
            confused -= table.splits(classes.refined(table.owners), table.questions).together
        return confused

    def moves(self) -> Iterator[None]:
        """Go on for ever, with a pause after each move."""
        yield from self.build()
        while True:
            # The search stays near the best set, unless that has proved fruitless.
            size = len(self.best) - 1
            chosen = self.random.permutation(self.best)[:size].tolist()
            while len(self.best) > size:
                yield from self.repair(chosen)
                chosen = self.random.permutation(self.table.questions)[:size].tolist()

    def build(self) -> Iterator[None]:
        """Take the question that leaves the fewest pairs confused, until none is."""
        chosen: list[int] = []
        labels = self.table.labels(chosen)
        while len(self.table.confused(labels)):
            chosen.append(int(self.confusion(labels).argmin()))
            labels += self.table.marks(chosen[-1])
            yield
        yield from self.offer(chosen)

    def offer(self, chosen: list[int]) -> Iterator[None]:
        """Drop what is needless from a fixed set, and keep it if it is the best."""
        for fewer in self.table.pruned([*dict.fromkeys(chosen)]):
            if len(fewer) < len(self.best):
                self.best = fewer
            yield

    def repair(self, chosen: list[int]) -> Iterator[None]:
        """A tabu search: replace one question at a time by the best, until they are a fixed set."""
        table = self.table
        labels = table.labels(chosen)
        tabu_until = np.zeros(len(table.questions), np.int64)
        for move in range(MOVES_PER_START):
            if len(chosen) >= len(self.best):
                return
            place = self.random.integers(len(chosen))
            labels -= table.marks(chosen[place])
            confused = self.confusion(labels)
            if confused.min() and self.random.random() < THROWN_OUT:
                tabu_until[chosen[place]] = move + TABU_MOVES
            confused[(tabu_until > move) & (confused > 0)] = np.iinfo(np.int64).max
            chosen[place] = int(self.random.choice(np.flatnonzero(confused == confused.min())))
            labels += table.marks(chosen[place])
            yield
            if not confused.min():
                yield from self.offer(chosen)
                return
