"""The codes that have names: Hamming's, Golay's, repetition, Vasil'ev's, and lexicodes."""

from collections.abc import Iterator

import flint
import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.code import Code, Word
from carole.exact.codes.cosets import CosetTable, reserve_table, to_digits
from carole.exact.codes.counting import ball, dimension_for
from carole.exact.codes.field import NIM_BASES, Digits, Field, galois, nimbers, prime_power
from carole.exact.codes.linear import LinearCode, ones
from carole.exact.codes.listed import ListedCode
from carole.support.budget import reserve, tick
from carole.support.errors import InputError

GOLAY_LENGTHS = {2: 23, 3: 11}


def hamming(r: int, base: int | Field = 2) -> LinearCode:
    """The code with r check digits, whose columns are the numbers that start with 1, descending.

    >>> hamming(3).check_matrix.tolist()
    [[1, 1, 1, 1, 0, 0, 0], [1, 1, 0, 0, 1, 1, 0], [1, 0, 1, 0, 1, 0, 1]]
    """
    field = base if isinstance(base, Field) else galois(base)
    q = field.order
    columns = np.concatenate([np.arange(q**i, 2 * q**i) for i in range(r)])[::-1]
    return LinearCode.checked_by(field, [columns // q**i % q for i in range(r)])


def golay(base: int = 2) -> LinearCode:
    """The multiples of a factor of x^23 - 1 over GF(2), or of x^11 - 1 over GF(3)."""
    if base not in GOLAY_LENGTHS:
        raise InputError(f"--base: there are Golay codes in bases 2 and 3, and none in {base}.")
    n = GOLAY_LENGTHS[base]
    _, factors = flint.nmod_poly([-1, *[0] * (n - 1), 1], base).factor()
    factor = min([int(c) for c in f.coeffs()[::-1]] for f, _ in factors if f.degree() > 1)
    spare = n - len(factor)
    rows = [[0] * i + factor + [0] * (spare - i) for i in range(spare + 1)]
    return LinearCode.spanned_by(galois(base), rows)


def repetition(n: int, base: int = 2) -> Code:
    """Each digit n times over. The base need not have a field."""
    if prime_power(base):
        return LinearCode.spanned_by(galois(base), [[1] * n])
    return ListedCode(np.arange(base, dtype=np.uint16)[:, None].repeat(n, axis=1), base)


# Vasil'ev's codes: perfect, with the parameters of Hamming's, and not linear.


def vasilev(r: int, base: int = 2) -> Code:
    """The code with r >= 2 check digits. The shortest ones cannot help being linear.

    >>> code = vasilev(4)
    >>> code.length, code.perfect, code.linear
    (15, True, False)
    """
    code = Vasilev(hamming(r - 1, base))
    if code.inner.dimension == 0:
        return code.plain
    return code if code.inner.dimension > 1 else ListedCode(code.array(), base).simplified()


class Vasilev(Code):
    """The words (v_1, ..., v_(q-1), c + sum of the v_i, t), for each word c of `inner`.

    `inner` is a Hamming code, and the v_i are any words of its length. The last digit is
    t = f(c) + sum of i |v_i|, where |v| sums the digits of v. Every function f gives a perfect
    code. This one is 0 at 0, and 1 elsewhere.
    """

    linear = False
    field: Field

    def __init__(self, inner: LinearCode) -> None:
        self.inner = inner
        self.field = inner.field
        self.base = q = inner.base
        m = inner.length
        checks = inner.check_matrix
        self.factors = np.arange(1, q, dtype=np.uint16).repeat(m)  # i, for each digit of each v_i
        rows = np.zeros((len(checks) + 1, q * m + 1), np.uint16)
        rows[:-1, :-1] = np.hstack([np.tile(self.field.minus(checks), q - 1), checks])
        rows[-1, : (q - 1) * m] = self.field.minus(self.factors)
        rows[-1, -1] = 1
        self.plain = LinearCode.checked_by(self.field, rows)  # the code for f = 0
        self.length, self.size = self.plain.length, self.plain.size
        self.subcode_dimension = len(self.factors)

    def as_cosets(self) -> tuple[LinearCode, Digits]:
        """The words with c = 0 are a linear code, and each other c gives a coset of it."""
        free = len(self.factors)
        totals = np.tile(np.eye(self.inner.length, dtype=np.uint16), (self.base - 1, 1))
        rows = np.column_stack([np.eye(free, dtype=np.uint16), totals, self.factors])
        inner = self.inner.array()
        leaders = np.column_stack(
            [np.zeros((len(inner), free), np.uint16), inner, inner.any(axis=1)]
        )
        return LinearCode.spanned_by(self.field, rows), leaders.astype(np.uint16)

    def inner_part(self, words: Digits) -> Digits:
        """c, for each word."""
        *parts, total = np.split(words[..., :-1], self.base, axis=-1)
        for part in parts:
            total = self.field.add(total, self.field.minus(part))
        return total

    def blocks(self) -> Iterator[Digits]:
        for words in self.plain.blocks():
            words[:, -1] = self.field.add(words[:, -1], self.inner_part(words).any(axis=1))
            yield words

    def extended(self) -> Code:
        if self.base == 2:
            return WithParity(self)
        return ListedCode(self.array(), self.base).extended()

    def stray_sum(self) -> tuple[Word, Word]:
        # f(a + b) = 1, which is not f(a) + f(b).
        zeros = (0,) * len(self.factors)
        a, b = ((*zeros, *row, 1) for row in self.inner.generator_matrix[:2].tolist())
        return a, b

    def _nearest(self, word: Digits) -> Digits:
        """One change at most is ever needed."""
        field = self.field
        m = self.inner.length
        word = word.copy()
        received = self.inner_part(word)
        c = self.inner._nearest(received)
        t = field.add(field.combine(word[: len(self.factors)], self.factors[:, None]), int(c.any()))
        (excess,) = field.add(word[-1], field.minus(t))
        error = field.add(received, field.minus(c))
        if not error.any():
            word[-1:] = t
            return word
        # The error shows in c at j. The excess in t tells which of the q parts has it.
        j = int(error.argmax())
        i = int(field.times(excess, field.inverse(error[j])))
        at = (i - 1) * m + j if i else j - m - 1
        change = error if i else field.minus(error)
        word[at] = field.add(word[at], change[j])
        return word

    def _distance(self) -> int:
        # `_nearest` shows that balls of radius 1 cover the space. By their count, none overlap.
        assert self.least_radius() == (1, True)
        return 3

    def _covering_radius(self) -> int:
        return 1

    def _uncovered(self, radius: int) -> Digits:
        raise AssertionError("a perfect code leaves no word uncovered")

    def _weights(self) -> list[int]:
        """Each word of weight w lies in one ball, whose centre weighs w - 1, w or w + 1."""
        n, q = self.length, self.base
        counts = [1, 0]
        words = 1  # of weight w, in the whole space
        for w in range(1, n):
            tick()
            words = words * (n - w + 1) * (q - 1) // w
            covered = (n - w + 1) * (q - 1) * counts[w - 1] + (1 + w * (q - 2)) * counts[w]
            counts.append((words - covered) // (w + 1))
        return counts


class WithParity(Code):
    """A binary code with a parity bit, which rounds each distance up to an even number."""

    def __init__(self, short: Code) -> None:
        self.short = short
        self.field = short.field
        self.linear = short.linear
        self.base = 2
        self.length = short.length + 1
        self.size = short.size
        self.subcode_dimension = short.subcode_dimension

    def as_cosets(self) -> tuple[LinearCode, Digits]:
        subcode, leaders = self.short.as_cosets()
        return subcode.extended(), with_parity(leaders)

    def blocks(self) -> Iterator[Digits]:
        return map(with_parity, self.short.blocks())

    def extended(self) -> Code:
        return WithParity(self)

    def stray_sum(self) -> tuple[Word, Word] | None:
        pair = self.short.stray_sum()
        return pair and ((*pair[0], sum(pair[0]) % 2), (*pair[1], sum(pair[1]) % 2))

    def _nearest(self, word: Digits) -> Digits:
        return with_parity(self.short._nearest(word[:-1]))

    def _distance(self) -> int:
        distance = self.short.distance or 0
        return distance + distance % 2

    def _covering_radius(self) -> int:
        return self.short.covering_radius + 1

    def _uncovered(self, radius: int) -> Digits:
        # The distance is 2 radius + 2, so radius + 1 from one word is no nearer to any other.
        word = next(self.blocks())[0]
        word[: radius + 1] ^= 1
        return np.asarray(word)

    def _weights(self) -> list[int]:
        counts = [0] * (self.length + 1)
        for weight, count in enumerate(self.short.weights):
            counts[weight + weight % 2] += count
        return counts


def with_parity(words: Digits) -> Digits:
    """Binary words, each with one more digit that makes its weight even."""
    return np.concatenate([words, words @ ones(words.shape[-1]) % 2], axis=-1)


# Lexicodes: take each word in turn that is at distance d or more from all those taken.
#
# There are two independent routes. `greedy` follows that definition in any base. `columns` builds a
# check matrix, in the bases where lexicodes are linear (Conway and Sloane): 2, 4, 16 and 256.

SPARSE = 16  # If at most one column in so many is struck out, an index is quicker than a mask.


def lexicode(n: int, d: int, base: int = 2) -> Code:
    """The lexicode of length n and distance d, held by a matrix if it is linear.

    >>> lexicode(5, 3).numbers(), lexicode(24, 8).size
    ([0, 7, 25, 30], 4096)
    """
    return linear_lexicode(n, d, base) if base in NIM_BASES else greedy(n, d, base).simplified()


def linear_lexicode(n: int, d: int, base: int = 2) -> LinearCode:
    """The lexicode in one of the `NIM_BASES`, from its check matrix."""
    values = columns(n, d, base)[::-1]
    checks = dimension_for(max(values) + 1, base)
    reserve(16 * n * checks, f"A matrix of {checks} x {n} digits")
    matrix = np.array([to_digits(value, base, checks) for value in values], np.uint16)
    return LinearCode.checked_by(nimbers(base), matrix.T)


def columns(n: int, d: int, base: int = 2) -> list[int]:
    """The check matrix, from the right: each column is the least that no d - 2 others combine to.

    In base 2 these are the Grundy values of single coins, where a move turns up to d - 1.

    >>> columns(8, 4)
    [1, 2, 4, 7, 8, 11, 13, 14]
    """
    q = base
    if d <= 2:
        return [d - 1] * n
    if q == 2 and d % 2 == 0:  # An even distance adds a parity bit to the odd one below.
        return [2 * c + 1 - c.bit_count() % 2 for c in [0, *columns(n - 1, d - 1)]]
    reserve_table(q, certain_checks(n, d, q))
    table = CosetTable(nimbers(q))
    found: list[int] = []
    dimension = 0
    shortest = d  # No shorter code has one more dimension.
    while shortest <= n:
        if found:
            table.add(found[-1])
        # The next column has the heaviest syndrome, and ones in new check digits to make up d - 1.
        radius, syndrome = table.deepest()
        units = [q ** (table.checks + i) for i in range(d - 1 - radius)]
        if len(found) + len(units) >= n:
            break
        found += [*units, syndrome + sum(units)]
        dimension += 1
        shortest = max(len(found) + 1, griesmer(dimension + 1, d, q))
    return found + [q**i for i in range(len(found) - dimension, n - dimension)]


def griesmer(k: int, d: int, q: int) -> int:
    """No linear code of dimension k and distance d is shorter."""
    steps = min(k, d.bit_length())
    return int(sum(-(-d // q**i) for i in range(steps))) + k - steps


def certain_checks(n: int, d: int, q: int) -> int:
    """A number of check digits that `columns` is sure to need a table for."""
    if griesmer(2, d, q) > n:
        return 0
    # A greedy code covers at radius d - 1, so it has at least this dimension (Gilbert).
    k = dimension_for(-(-(q**n) // ball(n, d - 1, q)), q)
    k = max(1, k - 1)  # The last row needs no table.
    checks = griesmer(k, d, q) - k
    while q**checks < ball(k + checks, (d - 1) // 2, q):
        checks += 1
    return checks


def greedy(n: int, d: int, base: int = 2) -> ListedCode:
    """The lexicode by its definition: each word taken strikes out those too close to it.

    >>> greedy(11, 5, base=3).size
    185
    """
    q = base
    low = n // 2
    if d > n:
        return ListedCode([[0] * n], q)
    reserve(2 * q**n, f"A table of {q}^{n} words")
    struck = bytearray(q**n)
    grid = np.frombuffer(struck, np.uint8).reshape(-1, q**low)
    taken = []
    word = 0
    while word >= 0:
        taken.append(word)
        reserve(q**n + len(taken) * (40 + 16 * n), "The list of the lexicode's words")
        # A word is a row and a column of the grid, and its distance is the sum of theirs.
        row, column = divmod(word, q**low)
        down = distances_from(row, q, n - low)[row:]
        across = distances_from(column, q, low)
        for used in range(min(d, n - low + 1)):
            near = row + np.flatnonzero(down == used)
            wide = np.flatnonzero(across < d - used)
            if len(wide) * SPARSE > len(across):
                grid[near] |= across < d - used
            else:
                grid[near[:, None], wide] = 1
            tick()
        word = struck.find(0, word)
    return ListedCode(np.array(taken)[:, None] // q ** np.arange(n)[::-1] % q, q)


def distances_from(word: int, q: int, n: int) -> NDArray[np.uint8]:
    """[other]: its distance from `word`, for all words of n digits read as numbers."""
    table = np.zeros(1, np.uint8)
    for digit in to_digits(word, q, n)[::-1]:
        table = ((np.arange(q) != digit)[:, None] + table).ravel()
    return table
