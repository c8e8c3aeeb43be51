"""Instructions that numba has no name for: bit counts, and arithmetic on eight numbers at once.

Here each is said in Python, and in emitters.py in LLVM. An index into an array is flat.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from carole.support.jit import instruction

Ints: TypeAlias = NDArray[np.int64]
Records: TypeAlias = Any  # an array with named fields
Record: TypeAlias = Any  # one element of such an array
Lanes: TypeAlias = Any  # LANES words

LANES = 8
BLOCK = 32  # So many bytes fill a vector register on most processors.
ALL_BITS = 2**64 - 1


def emitters() -> ModuleType:
    """Where these instructions are in LLVM."""
    import carole.support.jit.emitters as module

    return module


def lanewise(operation: np.ufunc) -> Callable[["Register", Any], "Register"]:
    """An operator whose result is of the kind on its left."""

    def operate(left: "Register", right: Any) -> "Register":
        values = left.values
        if type(right) is Register and right.values.dtype is values.dtype:
            return Register(operation(values, right.values))
        return Register(operation(values, left.fit(right)))

    return operate


class Register:
    """What holds lanes while a kernel runs as Python. Like a number, it never changes."""

    __slots__ = ("values",)

    def __init__(self, values: NDArray[Any]) -> None:
        self.values = values

    def fit(self, other: Any) -> Any:
        """Other lanes, or a number, cut or padded to the width of these lanes."""
        if type(other) is Register:
            return other.values.astype(self.values.dtype, copy=False)
        kind = self.values.dtype.type
        return other if type(other) is kind else kind(np.int64(other))

    __add__ = lanewise(np.add)
    __sub__ = lanewise(np.subtract)
    __mul__ = lanewise(np.multiply)
    __and__ = lanewise(np.bitwise_and)
    __or__ = lanewise(np.bitwise_or)


def stretch(array: NDArray[Any], at: int, length: int) -> NDArray[Any]:
    """So many items of an array from a flat index on, as a view."""
    items = np.asarray(array).ravel()[at : at + length]
    if len(items) < length:
        raise IndexError(f"{length} items from {at} on are not all in an array of {array.size}")
    return items


def as_bits(truths: NDArray[np.bool_]) -> np.int64:
    """A word with a bit for each of up to 64 truths, the first lowest."""
    packed = np.packbits(truths, bitorder="little").tobytes().ljust(8, b"\0")
    return np.int64(int.from_bytes(packed, "little", signed=True))


@instruction(emitters)
def widen(number: int) -> np.int64:
    """Any whole number as an int64."""
    return np.int64(number)


@instruction(emitters)
def popcount(word: int) -> np.int64:
    """The number of bits that are set."""
    return np.int64((int(word) & ALL_BITS).bit_count())


@instruction(emitters)
def lowest_bit(word: int) -> np.int64:
    """The position of the lowest bit of a word that is not zero."""
    bits = int(word)
    return np.int64((bits & -bits).bit_length() - 1)


@instruction(emitters)
def prefetch(array: Ints, at: int) -> None:
    """Start to fetch array[at] into the processor's cache, without waiting for it."""


@instruction(emitters)
def repeat(value: int) -> Lanes:
    """The same number in every lane."""
    return Register(np.array([value] * LANES, np.int64))


@instruction(emitters)
def load(array: Ints, at: int) -> Lanes:
    """array[at : at + LANES]."""
    return Register(stretch(array, at, LANES).copy())


@instruction(emitters)
def save(array: Ints, at: int, value: Lanes) -> None:
    """array[at : at + LANES] = value."""
    stretch(array, at, LANES)[:] = value.values


@instruction(emitters)
def gather(array: Ints, indexes: Lanes) -> Lanes:
    """array[i] for the i in each lane."""
    return Register(array.take(indexes.values))


@instruction(emitters)
def popcounts(words: Lanes) -> Lanes:
    """The number of bits that are set, in each lane."""
    return Register(np.bitwise_count(words.values.view(np.uint64)).astype(np.int64))


@instruction(emitters)
def exceeds(a: Lanes, b: Lanes | int) -> Lanes:
    """All ones in the lanes where a > b, which is -1; zero in the others."""
    return Register(-(a.values > a.fit(b)).astype(np.int64))


@instruction(emitters)
def lanes_below(a: Lanes, b: Lanes | int) -> np.int64:
    """A bit for each lane where a < b."""
    return as_bits(a.values < a.fit(b))


@instruction(emitters)
def larger(a: Lanes, b: Lanes) -> Lanes:
    """The larger of a and b, in each lane."""
    return Register(np.maximum(a.values, b.values))


@instruction(emitters)
def smaller(a: Lanes, b: Lanes) -> Lanes:
    """The smaller of a and b, in each lane."""
    return Register(np.minimum(a.values, b.values))


@instruction(emitters)
def largest(a: Lanes) -> np.int64:
    """The largest number in any lane."""
    return np.int64(max(a.values.tolist()))


@instruction(emitters)
def smallest(a: Lanes) -> np.int64:
    """The smallest number in any lane."""
    return np.int64(min(a.values.tolist()))
