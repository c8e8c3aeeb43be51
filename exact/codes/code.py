"""What every code has, however it is held."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.cosets import to_number
from carole.exact.codes.counting import ball, dimension_for
from carole.exact.codes.field import Digits, Field
from carole.support.budget import reserve, tick
from carole.support.errors import InputError
from carole.support.wording import plural, shown

if TYPE_CHECKING:
    from carole.exact.codes.linear import LinearCode

Word = tuple[int, ...]
WordLike = Sequence[int] | str

LONGEST_DIGIT = 8  # Longer text is no digit in any base, and may be too long for `int`.
LARGEST_IN_FULL = 10**6  # A larger number is easier to read as a power.


def spell(word: Sequence[int], base: int) -> str:
    """A word as text. Above base 10, spaces part its digits."""
    return ("" if base <= 10 else " ").join(map(str, word))


def digits_of(word: WordLike, base: int, length: int, what: str = "word") -> Digits:
    """A caller's word, checked. As text, it is written as `spell` would."""
    given: Sequence[object] = word
    if isinstance(word, str):
        parts = word.split() if base > 10 else "".join(word.split())
        given = [
            int(part) if part.isascii() and part.isdigit() and len(part) <= LONGEST_DIGIT else part
            for part in parts
        ]
    for digit in given:
        if not isinstance(digit, Integral) or not 0 <= int(digit) < base:
            raise InputError(f"The {what} holds {shown(digit)}, which is no digit in base {base}.")
    if len(given) != length:
        raise InputError(f"The {what} has {plural(len(given), 'digit')}, and needs {length}.")
    return np.array(given, np.uint16)


@dataclass(frozen=True)
class Perfection:
    """Whether the largest disjoint balls around the words hold every word of the space."""

    perfect: bool
    radius: int
    reason: str
    uncovered: Word | None = None  # a word in none of the balls


class Code(ABC):
    """A set of words of one length. Each property is computed when it is first read."""

    base: int
    length: int
    size: int
    linear: bool
    field: Field | None  # None if the base is no prime power
    subcode_dimension = 0  # of the linear code that `as_cosets` gives; 0 if it gives none

    @abstractmethod
    def blocks(self) -> Iterator[Digits]:
        """The words in ascending order, some at a time."""

    @abstractmethod
    def extended(self) -> "Code":
        """With a last digit that makes the digits of each word sum to 0."""

    @abstractmethod
    def _weights(self) -> list[int]: ...

    @abstractmethod
    def _distance(self) -> int: ...

    @abstractmethod
    def _covering_radius(self) -> int: ...

    @abstractmethod
    def _uncovered(self, radius: int) -> Digits:
        """A word further than `radius` from the code. There is one."""

    @abstractmethod
    def _nearest(self, word: Digits) -> Digits:
        """A word of the code that is as near to `word` as any."""

    def _holds(self, word: Digits) -> bool:
        return bool((self._nearest(word) == word).all())

    def stray_sum(self) -> tuple[Word, Word] | None:
        """Two words whose sum is not in the code, if there are any."""
        return None

    def as_cosets(self) -> tuple["LinearCode", Digits]:
        """A linear code of whose cosets this is a union, and a word of each of them."""
        raise ValueError("this code is held only as a list of words")

    @cached_property
    def weights(self) -> list[int]:
        """[w]: how many words have w digits that are not 0."""
        return self._weights()

    @cached_property
    def distance(self) -> int | None:
        """The least distance between two words; None if there is only one."""
        return self._distance() if self.size > 1 else None

    @property
    def packing_radius(self) -> int:
        """The largest radius at which the balls around the words are disjoint."""
        return self.length if self.distance is None else (self.distance - 1) // 2

    @property
    def perfect(self) -> bool:
        """Whether the balls of some radius around the words hold every word exactly once."""
        n, q = self.length, self.base
        return bool(self.size * ball(n, self.packing_radius, q) == q**n)

    @cached_property
    def perfection(self) -> Perfection:
        """`perfect` with its reason, and with a witness if it is false."""
        n, q = self.length, self.base
        e = self.packing_radius
        volume = ball(n, e, q)
        count = f"{as_power(self.size, q)} * {as_power(volume, q)}"
        disjoint = f"the balls of radius {e} are disjoint"
        if self.perfect:
            return Perfection(True, e, f"{disjoint}, and hold {count} = {q}^{n} words")
        word = tuple(self._uncovered(e).tolist())
        reason = f"{disjoint} and no larger ones are, but they hold {count} < {q}^{n} words"
        return Perfection(False, e, reason, word)

    @cached_property
    def covering_radius(self) -> int:
        """The greatest distance from any word to the code."""
        n, q = self.length, self.base
        # Only a size that some ball divides out can be perfect; the others skip the distance.
        if q**n % self.size == 0 and self.least_radius()[1] and self.perfect:
            return self.packing_radius
        if self.size <= q and self.distance == n:
            # Each digit of a word agrees with one codeword at most: share them out evenly.
            return n if self.size < q else n - (n + q - 1) // q
        return self._covering_radius()

    def least_radius(self) -> tuple[int, bool]:
        """The least radius at which balls are large enough to cover, and if they only just are."""
        n, q = self.length, self.base
        radius = 0
        shell = self.size  # the words at just that distance, counted once for each ball
        missing = q**n - shell
        while missing > 0:
            shell = shell * (n - radius) * (q - 1) // (radius + 1)
            missing -= shell
            radius += 1
        return radius, missing == 0

    def distance_bounds(self) -> tuple[int, int]:
        """What is known of the distance so far."""
        return 1, self.length

    def weight_enumerator(self) -> Any:
        """The sympy polynomial in x and y with a term x^(n-w) y^w for each word of weight w."""
        from carole.exact.codes.symbolic import enumerator  # sympy is slow to load.

        return enumerator(self.weights)

    def decode(self, word: WordLike) -> Word:
        """A nearest word of the code."""
        return tuple(self._nearest(digits_of(word, self.base, self.length)).tolist())

    def array(self) -> Digits:
        """All the words, a row each."""
        reserve(4 * self.size * self.length, f"A list of {as_power(self.size, self.base)} words")
        return np.concatenate(list(self.blocks()))

    def numbers(self) -> list[int]:
        """The words, read as numbers in the code's base."""
        return [to_number(word, self.base) for word in self.array().tolist()]

    def __iter__(self) -> Iterator[Word]:
        return (tuple(word) for block in self.blocks() for word in block.tolist())

    def __contains__(self, word: WordLike) -> bool:
        return self._holds(digits_of(word, self.base, self.length))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Code):
            return NotImplemented
        same_shape = (self.base, self.length, self.size) == (other.base, other.length, other.size)
        return same_shape and all(a == b for a, b in zip(self, other, strict=True))

    def __hash__(self) -> int:
        return hash((self.base, self.length, self.size))

    def __repr__(self) -> str:
        size = as_power(self.size, self.base)
        return f"<{type(self).__name__}: {size} words of length {self.length} in base {self.base}>"


def as_power(number: int, base: int) -> str:
    """A long number as a power, if it is one.

    >>> as_power(2048, 2), as_power(3**40, 3)
    ('2048', '3^40')
    """
    exponent = dimension_for(number, base)
    return f"{base}^{exponent}" if base**exponent == number > LARGEST_IN_FULL else str(number)


# Whether two codes differ only in the order of their positions.


def permutation(a: Code, b: Code) -> list[int] | None:
    """An order of a's positions that makes it b, or None. It lists the words of both.

    Positions are matched one by one. Words are classed by their weight and their digits in the
    matched positions, and each class must be as large in one code as in the other.
    """
    if (a.base, a.length, a.size) != (b.base, b.length, b.size):
        return None
    ours, theirs = a.array().T, b.array().T

    def refined(labels: NDArray[np.int64]) -> NDArray[np.int64] | None:
        """Number the classes of a's words and then b's; or None, if the codes differ in one."""
        counts = np.bincount(labels)
        if (counts != 2 * np.bincount(labels[: a.size], minlength=len(counts))).any():
            return None
        return np.asarray(np.cumsum(counts > 0)[labels])

    stack = [(list[int](), refined(np.count_nonzero(np.hstack([ours, theirs]), axis=0)))]
    while stack:
        order, classes = stack.pop()
        if classes is not None and order:
            classes = refined(classes * a.base + np.r_[ours[order[-1]], theirs[len(order) - 1]])
        if classes is not None:
            if len(order) == a.length:
                return order
            stack += [([*order, i], classes) for i in reversed(range(a.length)) if i not in order]
            tick()
    return None
