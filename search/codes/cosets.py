"""The one form of code that certificates hold: some cosets of a code that is linear mod q."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.linear import LinearCode
from carole.support.jit.machine import Ints

LETTERS = np.frombuffer(b"0123456789abcdefghijklmnopqrstuvwxyz", np.uint8)
MOST_LISTED = 2**12
Digits = NDArray[np.uint8]  # a word a line


def digits_of(numbers: Ints, length: int, q: int) -> Digits:
    """Numbers as words, the highest digit first."""
    powers = q ** np.arange(length, dtype=np.int64)[::-1]
    return (numbers[:, None] // powers % q).astype(np.uint8)


def numbers_of(words: NDArray[Any], q: int) -> Ints:
    return np.asarray(words @ q ** np.arange(words.shape[-1], dtype=np.int64)[::-1])


def texts_of(words: Digits) -> list[str]:
    return [word.tobytes().decode() for word in LETTERS[words]]


def zeros(count: int, length: int) -> Digits:
    return np.zeros((count, length), np.uint8)


@dataclass(frozen=True, eq=False)
class Cosets:
    """The words (m, s + m . rows), for every message m and every s of the offsets."""

    q: int
    rows: Digits
    offsets: Digits

    @staticmethod
    def linear(q: int, rows: Digits) -> "Cosets":
        return Cosets(q, rows, zeros(1, rows.shape[1]))

    @staticmethod
    def listed(q: int, words: Digits) -> "Cosets":
        return Cosets(q, zeros(0, words.shape[1]), words)

    @staticmethod
    def repetition(q: int, n: int) -> "Cosets":
        return Cosets.listed(q, np.repeat(np.arange(q, dtype=np.uint8)[:, None], n, axis=1))

    @staticmethod
    def whole(q: int, n: int) -> "Cosets":
        return Cosets.linear(q, zeros(n, 0))

    @staticmethod
    def of(code: LinearCode) -> "Cosets | None":
        """A code over a field, with its positions reordered. Unless that is mod q, it is listed."""
        if code.field.degree == 1:
            return Cosets.linear(code.base, code.parity.astype(np.uint8))
        if code.size <= MOST_LISTED:
            return Cosets.listed(code.base, code.array().astype(np.uint8))
        return None

    @property
    def length(self) -> int:
        return int(sum(self.rows.shape))

    @property
    def size(self) -> int:
        return int(len(self.offsets) * self.q ** len(self.rows))

    def columns(self) -> Digits:
        """[position]: the syndrome of a 1 there. A word's is their sum; a codeword's, an offset."""
        units = np.eye(self.rows.shape[1], dtype=np.uint8)
        return np.concatenate([(self.q - self.rows) % self.q, units])

    def resized(self, length: int) -> "Cosets":
        """With the last digits dropped, or with zeros added."""
        r = length - len(self.rows)
        more = ((0, 0), (0, max(0, length - self.length)))
        return Cosets(self.q, np.pad(self.rows, more)[:, :r], np.pad(self.offsets, more)[:, :r])

    def shortened(self, length: int) -> "Cosets":
        """As many words as agree in some positions, without those; down to this length at most."""
        rows, offsets = self.rows[: max(0, length - self.rows.shape[1])], self.offsets
        while offsets.shape[1] > length:
            offsets = offsets[offsets[:, -1] == np.bincount(offsets[:, -1]).argmax(), :-1]
        return Cosets(self.q, rows[:, :length], offsets)

    def with_parity(self) -> "Cosets":
        def extended(words: Digits, start: int) -> Digits:
            return np.column_stack([words, (start + words.sum(axis=1)) % 2]).astype(np.uint8)

        return Cosets(2, extended(self.rows, 1), extended(self.offsets, 0))

    def words(self, count: int | None = None) -> Digits:
        """The first words, offset by offset; the first digit of a message changes fastest."""
        count, k = self.size if count is None else count, len(self.rows)
        basis = np.column_stack([np.eye(k, dtype=np.uint8), self.rows])
        words, digits = zeros(1, self.length), np.arange(self.q)[:, None, None]
        for row in basis:
            if len(words) < count:
                multiples = (digits * row % self.q).astype(np.uint8)
                words = ((words + multiples) % self.q).reshape(-1, self.length)
        starts = np.pad(self.offsets[: -(-count // len(words))], ((0, 0), (k, 0)))
        words = (starts[:, None] + words) % self.q
        return np.asarray(words.reshape(len(starts) * words.shape[1], self.length)[:count])

    def written(self) -> dict[str, list[str]]:
        return {"rows": texts_of(self.rows), "offsets": texts_of(self.offsets)}
