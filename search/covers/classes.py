"""The classes of some questions: sets of kinds that give the same reply to each of them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.covers.fixed_kernels import Codes, Splits, split_classes
from carole.search.games.game import Indexes, Kinds
from carole.search.games.symmetries import mix

Labels = NDArray[np.integer[Any]]  # one number for the kinds of a class
SORTING_FUEL = 16  # for each thing that is sorted
CALL_FUEL = 2**14  # for a few calls of numpy, however small its arrays


class Classes(NamedTuple):
    """The classes that have more than one member."""

    members: Indexes  # class by class
    ends: Indexes  # [class]: the place after its last member

    @staticmethod
    def of(kinds: Indexes, labels: Labels) -> "Classes":
        """The classes of some kinds, each of which has a label."""
        order = labels.argsort(kind="stable")
        labels = labels[order]
        joined = np.zeros(len(kinds) + 1, bool)  # [place]: is it in a class with the one before?
        joined[1:-1] = labels[1:] == labels[:-1]
        kept = joined[:-1] | joined[1:]
        return Classes(kinds[order[kept]], (~joined[1:][kept]).nonzero()[0] + 1)

    def sizes(self) -> Indexes:
        """[class]: how many members it has."""
        sizes = self.ends.copy()
        sizes[1:] -= self.ends[:-1]
        return sizes

    def refined(self, values: Labels) -> "Classes":
        """These classes, split by a value for each kind."""
        numbers = np.arange(len(self.ends)).repeat(self.sizes())
        labels = values[self.members].astype(np.int64) * len(self.ends) + numbers
        return Classes.of(self.members, labels)

    def one(self, number: int) -> "Classes":
        """Just one of the classes."""
        members = self.members[self.ends[number - 1] if number else 0 : self.ends[number]]
        return Classes(members, np.array([len(members)]))


class Table:
    """The replies of a game whose cells do not overlap, and the work that has been done on them."""

    def __init__(self, codes: Codes, kinds: Kinds) -> None:
        widest = int(codes.max())
        self.codes = np.ascontiguousarray(codes, np.min_scalar_type(widest))
        self.rows = kinds.rows  # [kind]: its secret
        self.owners = kinds.owners  # [kind]: its object
        self.kinds = np.arange(len(kinds.rows))
        self.questions = np.arange(len(codes))
        self.tallies = np.zeros(widest + 1, np.int64)
        self.work = 0  # in fuel

    def splits(self, classes: Classes, questions: Indexes) -> Splits:
        """What each of some questions does to the classes."""
        splits = Splits(*np.empty((len(Splits._fields), len(questions)), np.int64))
        split_classes(self.codes, questions, *classes, self.tallies, splits)
        self.work += CALL_FUEL + len(questions) * len(classes.members)
        return splits

    def marks(self, question: int) -> NDArray[np.uint64]:
        """[kind]: a hash of the question and its reply.

        Sums of marks serve as labels. A collision could only make a good set look bad.
        """
        width = len(self.tallies)
        return np.asarray(mix(question * width + np.arange(width))[self.codes[question]])

    def labels(self, questions: Sequence[int]) -> NDArray[np.uint64]:
        """[kind]: the sum of its marks for these questions."""
        return sum(map(self.marks, questions), np.zeros(len(self.kinds), np.uint64))

    def classes(self, labels: Labels) -> Classes:
        """The classes of all the kinds."""
        self.work += CALL_FUEL + SORTING_FUEL * len(labels)
        return Classes.of(self.kinds, labels)

    def confused(self, labels: Labels) -> Indexes:
        """[pair, side]: some kinds of different objects with one label, if there are any."""
        members = self.classes(labels).members
        ones, others = members[:-1], members[1:]
        wrong = (labels[ones] == labels[others]) & (self.owners[ones] != self.owners[others])
        return np.stack([ones[wrong], others[wrong]], axis=1)

    def pruned(self, questions: Sequence[int]) -> Iterator[list[int]]:
        """A fixed set, after each of its questions in turn has been dropped if it is needless."""
        kept = list(questions)
        labels = self.labels(kept)
        for question in questions:
            fewer = labels - self.marks(question)
            if not len(self.confused(fewer)):
                kept = [other for other in kept if other != question]
                labels = fewer
            yield kept
