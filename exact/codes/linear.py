"""Linear codes, held by a matrix and never as a list of words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from carole.exact.codes.code import Code, Word, WordLike, digits_of
from carole.exact.codes.cosets import CosetTable, reserve_table, table_size, to_digits, to_number
from carole.exact.codes.counting import dual_weights
from carole.exact.codes.distances import pieces, span_weights
from carole.exact.codes.field import Digits, Field
from carole.exact.codes.lightest import Lightest, View, views
from carole.support.budget import TooLarge, fits, reserve

FEW_WORDS = 2**13  # to weigh them all is quicker than to search among them
FEW_COSETS = 2**20
SEARCHING = 32  # a step of that search is taken only if weighing all words is this much more work


class LinearCode(Code):
    """The message stands in the `information` positions, and message x `parity` in the rest.

    Those positions are as far left as they can be, so equal codes have equal matrices.
    """

    linear = True
    field: Field

    def __init__(self, field: Field, information: Sequence[int], parity: Digits) -> None:
        self.field, self.information, self.parity = field, list(information), parity
        self.dimension, self.checks = len(parity), int(parity.shape[1])
        self.base, self.length = field.order, self.dimension + self.checks
        self.size = self.base**self.dimension
        self.redundancy = sorted(set(range(self.length)) - set(information))
        self._search: Lightest | None = None

    @classmethod
    def spanned_by(cls, field: Field, rows: Any) -> "LinearCode":
        """The combinations of the rows, which may be dependent."""
        reduced, pivots = field.reduce(np.asarray(rows, np.uint16))
        return cls(field, pivots, np.delete(reduced, pivots, axis=1))

    @classmethod
    def checked_by(cls, field: Field, rows: Any) -> "LinearCode":
        """The words that are orthogonal to the rows."""
        mirrored, pivots = field.reduce(np.asarray(rows, np.uint16)[:, ::-1])
        n = mirrored.shape[1]
        information = sorted(set(range(n)) - {n - 1 - pivot for pivot in pivots})
        return cls(field, information, field.minus(mirrored[::-1, ::-1][:, information].T))

    @property
    def generator_matrix(self) -> Digits:
        return self._beside_identity(self.information, self.redundancy, self.parity)

    @property
    def check_matrix(self) -> Digits:
        rest = self.field.minus(self.parity.T)
        return self._beside_identity(self.redundancy, self.information, rest)

    def _beside_identity(self, units: list[int], others: list[int], rest: Digits) -> Digits:
        reserve(2 * len(units) * self.length, f"A matrix of {len(units)} x {self.length} digits")
        rows = np.zeros((len(units), self.length), np.uint16)
        rows[range(len(units)), units], rows[:, others] = 1, rest
        return rows

    @cached_property
    def even(self) -> bool:
        """Whether it is binary, with words of even weight only."""
        return self.base == 2 and bool((self.parity.sum(axis=1) % 2).all())

    @property
    def self_dual(self) -> bool:
        return self.dimension == self.checks and self == self.dual()

    def dual(self) -> "LinearCode":
        if self.dimension <= self.checks:
            return self.checked_by(self.field, self.generator_matrix)
        return self.spanned_by(self.field, self.check_matrix)

    def permuted(self, order: Sequence[int]) -> "LinearCode":
        """Position i of the result is position order[i] of this code."""
        if self.dimension <= self.checks:
            return self.spanned_by(self.field, self.generator_matrix[:, order])
        return self.checked_by(self.field, self.check_matrix[:, order])

    def extended(self) -> "LinearCode":
        total = self.field.add(1, self.field.combine(self.parity, ones(self.checks)))
        return LinearCode(
            self.field, self.information, np.hstack([self.parity, self.field.minus(total)])
        )

    def word_of(self, message: Digits) -> Digits:
        word = np.zeros(self.length, np.uint16)
        word[self.information] = message
        word[self.redundancy] = self.field.combine(message, self.parity)
        return word

    def syndrome_of(self, word: Digits) -> Digits:
        expected = self.field.combine(word[self.information], self.parity)
        return self.field.add(word[self.redundancy], self.field.minus(expected))

    def encode(self, message: WordLike) -> Word:
        """The word that has the message in its `information` positions."""
        digits = digits_of(message, self.base, self.dimension, "message")
        return tuple(self.word_of(digits).tolist())

    def syndrome(self, word: WordLike) -> Word:
        """The check matrix times the word."""
        return tuple(self.syndrome_of(digits_of(word, self.base, self.length)).tolist())

    def blocks(self) -> Iterator[Digits]:
        return pieces(self.field, np.zeros(self.length, np.uint16), self.generator_matrix)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, LinearCode) and other.field is self.field:
            same_positions = other.information == self.information
            return same_positions and np.array_equal(self.parity, other.parity)
        return super().__eq__(other)

    __hash__ = Code.__hash__

    @cached_property
    def cosets(self) -> CosetTable:
        reserve_table(self.base, self.checks)
        table = CosetTable(self.field)
        # Small columns go first, while the table is small. A multiple adds what a column does.
        for column in sorted({to_number(row, self.base) for row in self.parity.tolist()}):
            table.add(column)
        table.widen(self.checks)
        return table

    @cached_property
    def views(self) -> list[View]:
        return views(self)

    def _holds(self, word: Digits) -> bool:
        return not self.syndrome_of(word).any()

    def _weights(self) -> list[int]:
        if self.dimension <= self.checks:
            return span_weights(self.field, self.generator_matrix)
        return dual_weights(self.dual().weights, self.base)

    def _distance(self) -> int:
        listed = self.base ** min(self.dimension, self.checks)
        if "weights" not in vars(self) and listed > FEW_WORDS * (self.base - 1):
            search = self._search = Lightest(self)
            try:
                if all(cost <= listed // SEARCHING for cost in search.steps()):
                    return search.upper
            except TooLarge:
                pass  # Weighing every word takes longer, but no memory.
        return next(w for w, count in enumerate(self.weights) if w and count)

    def distance_bounds(self) -> tuple[int, int]:
        lower, upper = (
            (self._search.lower, self._search.upper) if self._search else (1, self.length)
        )
        return max(1, lower), min(upper, self.checks + 1)

    def _covering_radius(self) -> int:
        if not (used := self.parity.any(axis=0)).all():
            # A position that is 0 in every word adds 1 to the radius.
            rest = self._with_checks(self.parity[:, used]).covering_radius
            return self.checks - int(used.sum()) + rest
        if self.even and self.checks > 1:
            # The last check digit is a parity bit: it adds 1 to the radius, and doubles the table.
            return 1 + self._with_checks(self.parity[:, :-1]).covering_radius
        return self.cosets.deepest()[0]

    def _with_checks(self, parity: Digits) -> "LinearCode":
        """The code with only some of its check digits, which are moved to the end."""
        return LinearCode(self.field, range(self.dimension), parity)

    def _has_table(self) -> bool:
        """Whether the coset table is at hand or cheap. Only binary ones have a kernel."""
        q, passes = self.base, 1 if self.base == 2 else 1 + self.dimension // 64
        cheap = passes * q**self.checks <= FEW_COSETS and fits(table_size(q, self.checks))
        return cheap or "cosets" in vars(self)

    def _uncovered(self, radius: int) -> Digits:
        word = np.zeros(self.length, np.uint16)
        if self._has_table():
            word[self.redundancy] = to_digits(self.cosets.deepest()[1], self.base, self.checks)
            return word
        random = Random(0)
        while True:
            word[self.redundancy] = [random.randrange(self.base) for _ in self.redundancy]
            search = Lightest(self, word)
            for _ in search.steps():
                if not search.lower <= radius < search.upper:
                    break
            if search.lower > radius:
                return word

    def _nearest(self, word: Digits) -> Digits:
        field, q = self.field, self.base
        if not self._has_table():
            search = Lightest(self, word)
            for _ in search.steps():
                pass
            return field.add(word, field.minus(search.word))
        # Syndrome decoding: each step changes one digit so that the coset gets lighter.
        weights, places = self.cosets.weights, q ** np.arange(self.checks)[::-1]
        word, syndrome, columns = word.copy(), self.syndrome_of(word), self.check_matrix.T
        while weight := weights[syndrome @ places]:
            for change in range(1, q):
                moved = field.add(syndrome, field.times(change, columns))
                if len(better := np.flatnonzero(weights[moved @ places] < weight)):
                    word[better[0]], syndrome = field.add(word[better[0]], change), moved[better[0]]
                    break
        return word


def ones(count: int) -> Digits:
    """The column that sums the digits of a row."""
    return np.ones((count, 1), np.uint16)
