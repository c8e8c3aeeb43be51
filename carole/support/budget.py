"""The memory and the time that work on a code may take.

A code's properties are computed when first read, so the limits come with the context.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from carole.support.errors import InputError

LIMITS: ContextVar[tuple[int, Callable[[], object]]] = ContextVar("limits", default=(2**31, int))


class TooLarge(InputError):
    """A table would not fit in the memory allowed."""


@contextmanager
def limits(memory: int, tick: Callable[[], object] = int) -> Iterator[None]:
    """Within this, tables take at most `memory` bytes, and `tick` may raise to end long work."""
    token = LIMITS.set((memory, tick))
    try:
        yield
    finally:
        LIMITS.reset(token)


def tick() -> None:
    LIMITS.get()[1]()


def fits(size: int) -> bool:
    return size <= LIMITS.get()[0]


def reserve(size: int, what: str) -> None:
    """Refuse a table before it is allocated."""
    if not fits(size):
        raise TooLarge(
            f"{what} would take {in_bytes(size)}, and --memory allows {in_bytes(LIMITS.get()[0])}."
        )


def in_bytes(size: int) -> str:
    """
    >>> in_bytes(3 * 2**29), in_bytes(2**31), in_bytes(5 * 2**70)
    ('1.5G', '2G', 'at least 2^72 bytes')
    """
    if size >= 2**50:
        return f"at least 2^{size.bit_length() - 1} bytes"
    unit = max(0, size.bit_length() - 1) // 10
    return f"{size / 1024**unit:.4g}{' KMGT'[unit] if unit else ' bytes'}"


# The cores at hand. It loads nothing, since `carole verify` asks too.


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
