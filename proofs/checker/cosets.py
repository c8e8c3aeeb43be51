"""A code, and what it achieves: its size, its distance, its radius, its chance under a bias.

A word is an integer with a byte for each digit, and digits add modulo the base. A code has `rows`
and `offsets`, all of r digits. Its words are any k digits m, followed by an offset plus the sum of
m[i] times row i. The syndrome of any word is its last r digits less that sum.
"""

from itertools import combinations, product
from math import comb
from typing import Any

from .reading import Record, Rejected, Tick, texts

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
ERROR_COST = 8  # the work of trying one error, in comparisons of two words


def ball(n: int, radius: int, base: int) -> int:
    """The number of words within a radius of one word."""
    return sum(comb(n, i) * (base - 1) ** i for i in range(min(radius, n) + 1))


class Space:
    """The words of one length."""

    def __init__(self, n: int, base: int) -> None:
        self.n = n
        self.base = base
        self.ones = int.from_bytes(bytes([1] * n))
        # Added to a byte, these set its top bit just if it is at least the base; at least 1.
        self.over, self.some = (128 - base) * self.ones, 127 * self.ones

    def read(self, text: Any, where: str) -> int:
        """A word, from its digits."""
        if type(text) is not str or len(text) != self.n or set(text) - set(DIGITS[: self.base]):
            raise Rejected(f"{where}: expected a word of {self.n} digits in base {self.base}")
        return int.from_bytes(bytes(map(DIGITS.index, text)))

    def add(self, a: int, b: int) -> int:
        """The sum of two words, digit by digit."""
        return a + b - self.base * ((a + b + self.over) >> 7 & self.ones)

    def distance(self, a: int, b: int) -> int:
        """The number of places in which two words differ."""
        return (((a ^ b) + self.some) >> 7 & self.ones).bit_count()

    def multiples(self, a: int) -> list[int]:
        """a, 2a, ..., (base - 1) a."""
        found = [a]
        while len(found) < self.base - 1:
            found.append(self.add(found[-1], a))
        return found

    def span(self, vectors: list[int], starts: list[int]) -> list[int]:
        """Each of the starts, plus each sum of multiples of the vectors."""
        for vector in vectors:
            starts = starts + [self.add(s, m) for m in self.multiples(vector) for s in starts]
        return starts


class Code:
    """A code as a certificate writes it. `checks` is the space of its syndromes."""

    def __init__(self, written: Record, base: int, where: str, tick: Tick) -> None:
        rows, offsets = (texts(written[key], f"{where}, {key}") for key in ("rows", "offsets"))
        if not offsets or len(set(offsets)) < len(offsets):
            raise Rejected(f"{where}: expected at least one offset, and none twice")
        self.base = base
        self.where = where
        self.tick = tick
        self.checks = checks = Space(len(offsets[0]), base)
        self.rows = [checks.read(row, f"{where}, rows") for row in rows]
        self.offsets = [checks.read(offset, f"{where}, offsets") for offset in offsets]
        self.length = len(rows) + checks.n
        self.size = len(offsets) * base ** len(rows)

    def changes(self) -> list[list[int]]:
        """For each place, what a change of its digit may add to the syndrome."""
        units = [1 << 8 * i for i in range(self.checks.n)]
        return [self.checks.multiples(column) for column in self.rows + units]

    def require_radius(self, radius: int) -> None:
        """Check that every word is within the radius of a codeword."""
        n = self.length
        q = self.base
        add = self.checks.add
        constants = {digit * self.checks.ones for digit in range(q)}
        repeats = not self.rows and constants <= {*self.offsets}
        # Some digit fills at least n / q places of any word, so a constant word is near it.
        if radius >= n or (repeats and radius >= n + -n // q):
            return
        steps = {change for changes in self.changes() for change in changes}
        reached, newest = set(self.offsets), set(self.offsets)
        for _ in range(radius):
            further: set[int] = set()
            for syndrome in newest:
                self.tick()
                further.update([add(syndrome, step) for step in steps])
            newest = further - reached
            reached |= newest
        if len(reached) < q**self.checks.n:
            raise Rejected(f"{self.where}: some word is over {radius} away from the code")

    def require_distance(self, d: int) -> None:
        """Check that any two codewords differ in at least d places, by the cheaper of two tests."""
        by_balls = ERROR_COST * ball(self.length, d // 2, self.base) < self.size
        if not (self.balls_are_apart(d) if by_balls else self.words_are_apart(d)):
            raise Rejected(f"{self.where}: two words of the code differ in under {d} places")

    def balls_are_apart(self, d: int) -> bool:
        """Test the distance by syndromes: no two small errors may lead to the same word."""
        changes = self.changes()
        seen = set[int]()
        for weight in range(d // 2 + 1):
            for places in combinations(changes, weight):
                self.tick()
                for error in product(*places):
                    shift = 0
                    for change in error:
                        shift = self.checks.add(shift, change)
                    syndromes = [self.checks.add(shift, offset) for offset in self.offsets]
                    if not seen.isdisjoint(syndromes):
                        return False
                    if 2 * weight < d:
                        seen.update(syndromes)
        return True

    def words_are_apart(self, d: int) -> bool:
        """Test the distance on every difference of two codewords."""
        space = Space(self.length, self.base)
        half = len(self.rows) // 2
        basis = [1 << 8 * (self.checks.n + i) | row for i, row in enumerate(self.rows)]
        # Any difference of two codewords is that of one from each of these lists.
        first, second = (space.span(part, self.offsets) for part in (basis[:half], basis[half:]))
        for a in first:
            self.tick()
            if any(space.distance(a, b) < d for b in second if a != b):
                return False
        return True

    def mass(self, zero: int, one: int) -> int:
        """The sum, over the words of a binary code, of the product of a factor for each digit."""
        if zero == one:
            return int(self.size * one**self.length)
        masses = {0: 1}  # by syndrome, of the digits so far
        for (change,) in self.changes():
            self.tick()
            masses = {
                s: zero * masses.get(s, 0) + one * masses.get(s ^ change, 0)
                for s in {*masses, *(s ^ change for s in masses)}
            }
        return sum(masses.get(offset, 0) for offset in self.offsets)
