"""Running a kernel's source as Python, with the very effect that its machine code would have.

Whole numbers are numpy's int64, which overflows as a machine word does. A call either finishes or
is undone, so that machine code can make the same call instead.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.support.jit.marks import Instruction, Step, Translator

LARGEST_COPY = 2**26  # bytes; a call with larger arrays is no small problem
BEATS = 64  # so many steps and loops begin between two looks at the time
WORDS = range(-(2**63), 2**63)
SMALL_WORDS = list(np.arange(2**10, dtype=np.int64))  # A slice of this is the quickest range.


class Unfinished(Exception):
    """A call was given up, and its arrays are as they were before it."""


class Widening(np.ndarray[Any, Any]):
    """An array of narrow numbers, which are read as words, or of records."""

    def __getitem__(self, at: Any) -> Any:
        item: Any = np.ndarray.__getitem__(self, at)
        if type(item) is Widening:
            return item
        return record_class(self.dtype)(item) if self.dtype.names else np.int64(item)

    def __setitem__(self, at: Any, value: Any) -> None:
        if isinstance(value, Fields):
            value = value._item
        elif not isinstance(value, np.ndarray):
            value = self.dtype.type(np.int64(value))  # This drops the upper bits.
        np.ndarray.__setitem__(self, at, value)


class Fields:
    """A record whose fields are attributes. numpy's own is slow, and reserves many names."""

    __slots__ = ("_item",)

    def __init__(self, item: np.void) -> None:
        self._item = item


@cache
def record_class(dtype: np.dtype[np.void]) -> type[Fields]:
    """The subclass of Fields for one kind of record."""

    def field(name: str) -> property:
        def write(record: Fields, value: Any) -> None:
            record._item[name] = value

        if dtype[name] == np.int64:
            return property(lambda record: record._item[name], write)
        return property(lambda record: inward(record._item[name]), write)

    fields = {name: field(name) for name in dtype.names or ()}
    return type("Record", (Fields,), {"__slots__": (), **fields})


def is_narrow(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "iu" and dtype.itemsize < 8


def inward(value: Any) -> Any:
    """An argument or a global value, as a kernel must see it."""
    if isinstance(value, np.ndarray):
        return value.view(Widening) if value.dtype.names or is_narrow(value.dtype) else value
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(inward, value))
    if isinstance(value, np.void):
        return record_class(value.dtype)(value)
    if isinstance(value, np.generic):
        return np.int64(value.item()) if is_narrow(value.dtype) else value
    if isinstance(value, Instruction):
        return value.meaning
    return np.int64(value) if type(value) is int and value in WORDS else value


def outward(result: Any) -> Any:
    """A kernel's result in Python's own numbers, as numba returns it."""
    if isinstance(result, tuple):
        return tuple(map(outward, result))
    return result.item() if isinstance(result, np.generic) else result


def writable(value: Any) -> Iterator[NDArray[Any]]:
    """All the arrays that a kernel could change through a value."""
    if isinstance(value, tuple):
        for item in value:
            yield from writable(item)
    elif isinstance(value, np.void) and value.base is not None:
        yield from writable(value.base)
    elif isinstance(value, np.ndarray) and value.flags.writeable:
        yield value


class Interpreter:
    """Runs one call at a time, and gives it up when `is_overdue` says so."""

    def __init__(self, is_overdue: Callable[[], bool]) -> None:
        self.is_overdue = is_overdue
        self.beats = 0
        self.translator = Translator(self.watched, inward, {"range": self.range, "int": np.int64})

    def beat(self) -> None:
        self.beats += 1
        if not self.beats % BEATS and self.is_overdue():
            raise Unfinished

    def watched(self, _: Step, function: FunctionType) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            self.beat()
            return function(*arguments, **keywords)

        return call

    def range(self, *limits: Any) -> Iterable[np.int64]:
        """Stands in for Python's `range`, whose numbers would not overflow."""
        self.beat()
        if min(limits) >= 0 and max(limits) <= len(SMALL_WORDS):
            return SMALL_WORDS[slice(*limits)]
        return np.arange(*limits, dtype=np.int64)

    def call(self, kernel: Step, arguments: tuple[Any, ...]) -> Any:
        """The kernel's result. Whatever is raised, the arrays are first put back as they were."""
        arrays = list(writable(arguments))
        if sum(array.nbytes for array in arrays) > LARGEST_COPY:
            raise Unfinished
        copies = [array.copy() for array in arrays]
        function = self.translator.version(kernel)
        try:
            with np.errstate(all="ignore"):
                return outward(function(*inward(arguments)))
        except BaseException:
            for array, copy in zip(arrays, copies, strict=True):
                array[...] = copy
            raise
