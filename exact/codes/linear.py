"""Linear codes, held by a matrix and never as a list of words; and their lightest words.

A code has length n and dimension k, in base q.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.code import Code, Word, WordLike, digits_of
from carole.exact.codes.cosets import CosetTable, reserve_table, table_size, to_digits, to_number
from carole.exact.codes.counting import closest, dual_weights, packed, pieces, span_weights
from carole.exact.codes.field import Digits, Field
from carole.support.budget import TooLarge, fits, reserve, tick

FEW_WORDS = 2**13  # It is quicker to weigh so many words than to search for the lightest.
SEARCHING = 32  # A step of that search is taken only if weighing all words is this much more work.
FEW_COSETS = 2**20  # A table of so many cosets is cheap enough to build for decoding one word.


class LinearCode(Code):
    """The message stands in the `information` positions, and message x `parity` in the rest.

    Those positions are as far left as they can be, so equal codes have equal matrices.
    """

    linear = True
    field: Field

    def __init__(self, field: Field, information: Sequence[int], parity: Digits) -> None:
        self.field = field
        self.information = list(information)
        self.parity = parity
        self.dimension, self.checks = map(int, parity.shape)
        self.subcode_dimension = self.dimension
        self.base = field.order
        self.length = self.dimension + self.checks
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
        """The rows whose combinations are the words, in reduced echelon form."""
        return self._beside_identity(self.information, self.redundancy, self.parity)

    @property
    def check_matrix(self) -> Digits:
        """The rows whose products with a word are its syndrome."""
        rest = self.field.minus(self.parity.T)
        return self._beside_identity(self.redundancy, self.information, rest)

    def _beside_identity(self, units: list[int], others: list[int], rest: Digits) -> Digits:
        reserve(2 * len(units) * self.length, f"A matrix of {len(units)} x {self.length} digits")
        rows = np.zeros((len(units), self.length), np.uint16)
        rows[range(len(units)), units] = 1
        rows[:, others] = rest
        return rows

    @cached_property
    def even(self) -> bool:
        """Whether it is binary, with words of even weight only."""
        return self.base == 2 and bool((self.parity.sum(axis=1) % 2).all())

    @property
    def self_dual(self) -> bool:
        """Whether the code is its own dual."""
        return self.dimension == self.checks and self == self.dual()

    def dual(self) -> "LinearCode":
        """The words that are orthogonal to all of these."""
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
        """`encode`, for an array that needs no checking."""
        word = np.zeros(self.length, np.uint16)
        word[self.information] = message
        word[self.redundancy] = self.field.combine(message, self.parity)
        return word

    def syndrome_of(self, word: Digits) -> Digits:
        """`syndrome`, for an array that needs no checking."""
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

    def as_cosets(self) -> tuple["LinearCode", Digits]:
        return self, np.zeros((1, self.length), np.uint16)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, LinearCode) and other.field is self.field:
            same_positions = other.information == self.information
            return same_positions and np.array_equal(self.parity, other.parity)
        return super().__eq__(other)

    __hash__ = Code.__hash__

    @cached_property
    def cosets(self) -> CosetTable:
        """The least weight of a word with each syndrome."""
        reserve_table(self.base, self.checks)
        table = CosetTable(self.field)
        # Small columns go first, while the table is small. A multiple adds what a column does.
        for column in sorted({to_number(row, self.base) for row in self.parity.tolist()}):
            table.add(column)
        table.widen(self.checks)
        return table

    @cached_property
    def views(self) -> list["View"]:
        """The code in several orders, whose information sets overlap little."""
        n, k = self.length, self.dimension
        found = [View(self, list(range(n)), 0)]
        if k * self.size <= n * n:  # With so few words, more views cost more than they save.
            return found
        used = set(self.information)
        # A set that is mostly shared adds to the bound only at weights that are out of reach.
        while 0 < k <= 2 * (n - len(used)):
            order = sorted(range(n), key=used.__contains__)
            moved = self.permuted(order)
            fresh = {order[i] for i in moved.information} - used
            if 2 * len(fresh) < k:
                break
            found.append(View(moved, order, k - len(fresh)))
            used |= fresh
        return found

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
        singleton = self.checks + 1
        if self._search is None:
            return 1, min(self.length, singleton)
        return max(1, self._search.lower), min(self._search.upper, singleton)

    def _covering_radius(self) -> int:
        used = self.parity.any(axis=0)
        if not used.all():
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
        q = self.base
        passes = 1 if q == 2 else 1 + self.dimension // 64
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
        field = self.field
        if not self._has_table():
            search = Lightest(self, word)
            for _ in search.steps():
                pass
            return field.add(word, field.minus(search.word))
        # Syndrome decoding: each step changes one digit so that the coset gets lighter.
        weights = self.cosets.weights
        places = self.base ** np.arange(self.checks)[::-1]
        columns = self.check_matrix.T
        syndrome = self.syndrome_of(word)
        word = word.copy()
        while weight := weights[syndrome @ places]:
            for change in range(1, self.base):
                moved = field.add(syndrome, field.times(change, columns))
                better = np.flatnonzero(weights[moved @ places] < weight)
                if len(better):
                    word[better[0]] = field.add(word[better[0]], change)
                    syndrome = moved[better[0]]
                    break
        return word


def ones(count: int) -> Digits:
    """The column that sums the digits of a row."""
    return np.ones((count, 1), np.uint16)


@dataclass(frozen=True, eq=False)
class View:
    """The code with its positions in another order, which gives it another information set."""

    code: LinearCode
    order: list[int]
    shared: int  # positions of the information set that earlier views use


def sums(field: Field, rows: Digits, count: int) -> tuple[Digits, NDArray[np.int32]]:
    """Each sum of nonzero multiples of `count` rows, ordered by its last row; and its terms.

    The term t stands for row t // (q-1), times 1 + t % (q-1).
    """
    k, r = rows.shape
    units = field.order - 1
    size = comb(k, min(count, k // 2)) * units**count
    reserve(size * (8 * r + 8 * count + 16), "The search for the lightest word")
    words = np.zeros((1, r), np.uint16)
    terms = np.zeros((1, 0), np.int32)
    for done in range(count):
        longer, labels = [], []
        for i in range(done, k):
            before = comb(i, done) * units**done
            multiples = field.times(np.arange(1, units + 1)[:, None, None], rows[i])
            longer.append(field.add(multiples, words[:before]).reshape(units * before, r))
            last = np.arange(i * units, (i + 1) * units, dtype=np.int32).repeat(before)
            labels.append(np.column_stack([np.tile(terms[:before], (units, 1)), last]))
            tick()
        words, terms = np.concatenate(longer), np.concatenate(labels)
    return words, terms


class Lightest:
    """Brouwer and Zimmermann's search for the lightest word of `offset` + the code.

    Without an offset, it looks for the lightest word that is not zero. A word is fixed by its k
    digits on an information set. Once every pattern of up to w nonzero digits has been tried there,
    each word not yet seen has more. Disjoint sets add these bounds up.
    """

    def __init__(self, code: LinearCode, offset: Digits | None = None) -> None:
        self.code = code
        self.offset = offset
        self.lower = 1 if offset is None else 0
        self.upper = code.length + 1
        self.word = np.zeros(code.length, np.uint16)  # the lightest so far

    def steps(self) -> Iterator[int]:
        """Narrow the bounds until they meet. Before each step, yield how many words it tries."""
        code = self.code
        done = dict.fromkeys(code.views, 0)  # All patterns of less than this weight were tried.
        for weight in range(code.dimension + 1):
            for view in done:
                while view.shared <= weight and done[view] <= weight:
                    if self.lower >= self.upper:
                        return
                    yield comb(code.dimension, done[view]) * (code.base - 1) ** done[view]
                    self.try_patterns(view, done[view])
                    done[view] += 1
                    unseen = sum(max(0, least - other.shared) for other, least in done.items())
                    if self.offset is None and code.even:
                        unseen += unseen % 2
                    self.lower = max(self.lower, min(unseen, self.upper))
        self.lower = self.upper

    def try_patterns(self, view: View, weight: int) -> None:
        """Try the words that have so many nonzero digits on the view's information set."""
        code = view.code
        field = code.field
        k, q = code.dimension, code.base
        start = np.zeros(code.length, np.uint16)
        if self.offset is not None:
            start[code.redundancy] = code.syndrome_of(self.offset[view.order])
        if weight == 0:
            if self.offset is not None:
                self.offer(view, start)
            return
        # A pattern is a head of a rows, which ends at the row `last`, and a tail of b later rows.
        a, b = (weight + 1) // 2, weight // 2
        heads, head_terms = sums(field, code.parity, a)
        tails, tail_terms = sums(field, code.parity[::-1], b)
        left = packed(field.add(heads, start[code.redundancy]), q)
        right = packed(field.minus(tails), q)
        # In the code itself multiples weigh the same, so one factor may be taken as 1.
        free_factors = a - 1 if self.offset is None else a
        for last in range(a - 1, k - b):
            first = comb(last, a) * (q - 1) ** a
            count = comb(last, a - 1) * (q - 1) ** free_factors
            later = right[: comb(k - 1 - last, b) * (q - 1) ** b]
            if pair := closest(left[first : first + count], later, self.upper - weight):
                head, tail = head_terms[first + pair[1]], tail_terms[pair[2]]
                message = np.zeros(k, np.uint16)
                message[head // (q - 1)] = 1 + head % (q - 1)
                message[k - 1 - tail // (q - 1)] = 1 + tail % (q - 1)
                self.offer(view, field.add(start, code.word_of(message)))

    def offer(self, view: View, word: Digits) -> None:
        """Keep a word of the view if it is the lightest so far."""
        weight = int(np.count_nonzero(word))
        if weight < self.upper:
            self.upper = weight
            self.word[view.order] = word
