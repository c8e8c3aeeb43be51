"""A code that is given by its syndromes, and the table of how far each syndrome is from it.

Words have n digits in base q. If q is a power of a prime, p is that prime, and otherwise p is q.
Digits, words and syndromes are all numbers, which add in base p with no carry. A set of syndromes
is an integer with a bit for each.
"""

from collections.abc import Iterator
from typing import Any

from .reading import Rejected, Tick, fields, items, reported, whole

MAX_BASE = 256
MAX_LENGTH = 20000
MAX_SYNDROMES = 2**28  # in a table


def prime_of(q: int) -> int | None:
    """The prime of which q is a power, if there is one."""
    p = next(p for p in range(2, q + 1) if q % p == 0)
    return p if any(p**m == q for m in range(q.bit_length())) else None


def digits(number: int, base: int, count: int) -> list[int]:
    """The last `count` digits of a number, the lowest first."""
    found = []
    for _ in range(count):
        number, digit = divmod(number, base)
        found.append(digit)
    return found


def below(value: Any, where: str, limit: int) -> int:
    """A natural number under the limit, written in a string."""
    number = whole(value, where)
    if number >= limit:
        raise Rejected(f"{where}: {number!s:.40} is too large")
    return number


class Cosets:
    """The words whose syndrome is one of the `offsets`.

    Places count from the right. A *check* place puts its digit in front of the syndrome of the
    places before it. Any other has a column, which says what each digit adds to that syndrome.
    """

    def __init__(self, written: Any, q: int, tick: Tick) -> None:
        prime = prime_of(q)
        fields(written, "words", "columns offsets powers" if prime else "columns offsets")
        self.q = q
        self.p = prime or q
        self.tick = tick
        self.times = self.read_field(written["powers"]) if prime else None
        self.columns: dict[int, list[int]] = {}  # by place
        self.n = len(items(written["columns"], "columns"))
        if not 1 <= self.n <= MAX_LENGTH:
            raise Rejected(f"columns: expected from 1 to {MAX_LENGTH}")
        self.count = 1  # of syndromes
        for place, column in enumerate(reversed(written["columns"])):
            tick()
            if column is None:
                self.count *= q
            else:
                where = f"column {self.n - 1 - place}"
                self.columns[place] = [below(s, where, self.count) for s in items(column, where, q)]
                self.require_additive(self.columns[place], where)
        offsets = [below(s, "offsets", self.count) for s in items(written["offsets"], "offsets")]
        self.offsets = set(offsets)
        if not offsets or len(self.offsets) < len(offsets):
            raise Rejected("offsets: expected at least one, and none twice")
        self.checks = self.n - len(self.columns)
        self.size = len(offsets) * q ** len(self.columns)

    def add(self, a: int, b: int) -> int:
        """The sum in base p, with no carry."""
        p = self.p
        if p == 2:
            return a ^ b
        total = 0
        unit = 1
        while a or b:
            total += (a + b) % p * unit
            a //= p
            b //= p
            unit *= p
        return total

    def require_additive(self, image: list[int], where: str) -> None:
        """Check that a map of the digits keeps sums. Every digit is a sum of powers of p."""
        unit = 1
        while unit < self.q:
            for a in range(self.q):
                if image[self.add(a, unit)] != self.add(image[a], image[unit]):
                    raise Rejected(f"{where}: it does not keep the sum of {a} and {unit}")
            unit *= self.p

    def read_field(self, written: Any) -> list[int]:
        """Each digit times g, from the powers 1, g, g^2, ... of a generator of the field."""
        powers = [whole(power, "powers") for power in items(written, "powers")]
        if sorted(powers) != [*range(1, self.q)] or powers[0] != 1:
            raise Rejected("powers: expected 1, and then each other digit but 0")
        times = [0] * self.q
        for i, power in enumerate(powers):
            times[powers[i - 1]] = power
        self.require_additive(times, "powers")
        return times

    def scaled(self, number: int) -> int:
        """A word or a syndrome, with each digit times g."""
        if self.times is None:
            raise Rejected(f"there is no field of {self.q} elements")
        product = 0
        unit = 1
        while number:
            number, digit = divmod(number, self.q)
            product += self.times[digit] * unit
            unit *= self.q
        return product

    def __contains__(self, word: int) -> bool:
        syndrome = 0
        unit = 1
        for place, digit in enumerate(digits(word, self.q, self.n)):
            if place in self.columns:
                syndrome = self.add(syndrome, self.columns[place][digit])
            else:
                syndrome += digit * unit
                unit *= self.q
        return syndrome in self.offsets

    def all_columns(self) -> Iterator[list[int]]:
        """What each digit adds to the syndrome, for each place, the check places too."""
        unit = 1
        for place in reported(range(self.n)):
            if place in self.columns:
                yield self.columns[place]
            else:
                yield [digit * unit for digit in range(self.q)]
                unit *= self.q


class Table:
    """It takes in the places one by one, from the right.

    near[t] is the set of the syndromes that at most t changes in the places so far make of an
    offset. `distance` is the fewest such changes, but not none, that make an offset of an offset;
    it is exact if it is at most depth + 1, and otherwise n + 1.
    """

    def __init__(self, code: Cosets, depth: int) -> None:
        if code.count > MAX_SYNDROMES:
            raise Rejected(f"a table may have at most {MAX_SYNDROMES} syndromes")
        self.code = code
        marks = bytearray(code.count // 8 + 1)
        for offset in code.offsets:
            marks[offset // 8] |= 1 << offset % 8
        self.near = [int.from_bytes(marks, "little")] * (depth + 1)
        self.distance = code.n + 1
        self.everything = (1 << code.count) - 1
        # For each power of p, the syndromes that have only zeros up to its place.
        self.starts: dict[int, int] = {}
        unit = code.count
        starts = 1
        while unit > 1:
            unit //= code.p
            self.starts[unit] = starts
            starts = sum(starts << digit * unit for digit in range(code.p))

    def moved(self, sets: list[int], syndrome: int) -> list[int]:
        """The sets with a syndrome added to each of their members, one digit after another."""
        p = self.code.p
        for unit, starts in self.starts.items():
            if digit := syndrome // unit % p:
                self.code.tick()
                up = digit * unit
                down = (p - digit) * unit
                rising = (starts << down) - starts  # those whose digit does not pass p - 1
                sets = [(low := each & rising) << up | (each ^ low) >> down for each in sets]
        return sets

    def take(self, column: list[int]) -> None:
        """Allow a change in one more place."""
        before = self.near[:]
        for change in column[1:]:
            for t, reached in enumerate(self.moved(before, change), 1):
                if reached & before[0]:
                    self.distance = min(self.distance, t)
                if t < len(before):
                    self.near[t] |= reached
