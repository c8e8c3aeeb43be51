"""Arithmetic on WIDTH unsigned numbers at once, in lanes as wide as the items of their array.

Here each instruction is said in Python, and in vector_emitters.py in LLVM. The result of an
operator is of the kind on its left. On its right is any vector, or a number.
"""

from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from carole.support.jit import instruction
from carole.support.jit.machine import Register, as_bits, stretch
from carole.support.jit.processor import VECTOR_BYTES

Vector: TypeAlias = Any

WIDTH = VECTOR_BYTES
# These are by the bytes in a lane.
UNSIGNED = {1: np.uint8, 2: np.uint16, 4: np.uint32, 8: np.uint64}
SIGNED = {1: np.int8, 2: np.int16, 4: np.int32, 8: np.int64}


def emitters() -> ModuleType:
    """Where these instructions are in LLVM."""
    from carole.search.trees.dense import vector_emitters

    return vector_emitters


def mask(like: Vector, truths: NDArray[np.bool_]) -> Vector:
    """All ones in the lanes where something holds, which is -1; zero in the others."""
    return Register(-truths.astype(like.values.dtype))


@instruction(emitters)
def zeros(like: Vector | NDArray[Any]) -> Vector:
    """Zeros, in lanes as wide as those of a vector or the items of an array."""
    items = like.values if isinstance(like, Register) else like
    return Register(np.zeros(WIDTH, UNSIGNED[items.itemsize]))


@instruction(emitters)
def load(array: NDArray[Any], at: int) -> Vector:
    """WIDTH items of an array, from the flat index `at` on."""
    return Register(stretch(array, at, WIDTH).astype(UNSIGNED[array.itemsize]))


@instruction(emitters)
def save(array: NDArray[Any], at: int, value: Vector | int) -> None:
    """Write WIDTH items of an array, from the flat index `at` on."""
    items = stretch(array, at, WIDTH)
    items[:] = Register(items).fit(value)


@instruction(emitters)
def equal(a: Vector, b: Vector | int) -> Vector:
    """All ones in the lanes where a == b, which is -1; zero in the others."""
    return mask(a, a.values == a.fit(b))


@instruction(emitters)
def exceeds(a: Vector, b: Vector | int) -> Vector:
    """All ones in the lanes where a > b. A lane whose top bit is set counts as negative."""
    signed = SIGNED[a.values.itemsize]
    return mask(a, a.values.view(signed) > a.fit(b).view(signed))


@instruction(emitters)
def excess(a: Vector, b: Vector | int) -> Vector:
    """max(a - b, 0) in each lane."""
    return Register(a.values - np.minimum(a.values, a.fit(b)))


@instruction(emitters)
def larger(a: Vector, b: Vector | int) -> Vector:
    """The maximum in each lane."""
    return Register(np.maximum(a.values, a.fit(b)))


@instruction(emitters)
def smaller(a: Vector, b: Vector | int) -> Vector:
    """The minimum in each lane."""
    return Register(np.minimum(a.values, a.fit(b)))


@instruction(emitters)
def largest(a: Vector) -> np.int64:
    """The maximum of all the lanes."""
    return np.int64(a.values.max())


@instruction(emitters)
def smallest(a: Vector) -> np.int64:
    """The minimum of all the lanes."""
    return np.int64(a.values.min())


@instruction(emitters)
def lanes_below(a: Vector, b: Vector | int) -> np.int64:
    """A bit for each lane where a < b."""
    return as_bits(a.values < a.fit(b))
