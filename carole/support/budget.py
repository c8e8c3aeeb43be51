"""The memory, the time and the cores that work may take.

A code's properties are computed when first read, so the limits come with the context.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from carole.support.errors import InputError
from carole.support.quota import cpu_quota

MEMORY = ContextVar("memory", default=2 * 2**30)  # in bytes
TICK: ContextVar[Callable[[], object]] = ContextVar("tick", default=lambda: None)
UNITS = (" bytes", "K", "M", "G", "T")
READ_PER_TICK = 2**19  # letters or cells of a user's table, between two looks at the clock

Item = TypeVar("Item")


class TooLarge(InputError):
    """A table would not fit in the memory allowed."""


@contextmanager
def limits(memory: int, tick: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Within this, tables take at most `memory` bytes, and `tick` may raise to end long work."""
    memory_token = MEMORY.set(memory)
    tick_token = TICK.set(tick)
    try:
        yield
    finally:
        MEMORY.reset(memory_token)
        TICK.reset(tick_token)


def tick() -> None:
    """Give the clock a chance to end long work."""
    TICK.get()()


def paced(items: Iterable[Item], size: Callable[[Any], int] = len) -> Iterator[Item]:
    """The pieces of a table, with a look at the clock now and then. A small table gets none."""
    since_tick = 0
    for item in items:
        if since_tick > READ_PER_TICK:
            tick()
            since_tick = 0
        since_tick += size(item)
        yield item


def fits(size: int) -> bool:
    """Whether a table of so many bytes is allowed."""
    return size <= MEMORY.get()


def reserve(size: int, what: str) -> None:
    """Refuse a table before it is allocated."""
    if not fits(size):
        raise TooLarge(
            f"{what} would take {in_bytes(size)}, and --memory allows {in_bytes(MEMORY.get())}."
        )


def in_bytes(size: int) -> str:
    """A size as --memory would take it.

    >>> in_bytes(3 * 2**29), in_bytes(2**31), in_bytes(5 * 2**70)
    ('1.5G', '2G', 'at least 2^72 bytes')
    """
    if size >= 1024 ** len(UNITS):
        return f"at least 2^{size.bit_length() - 1} bytes"
    unit = max(0, size.bit_length() - 1) // 10
    return f"{size / 1024**unit:.4g}{UNITS[unit]}"


def cores() -> int:
    """How many cores this process may use, within a container's quota."""
    if not hasattr(os, "sched_getaffinity"):
        return os.cpu_count() or 1
    allowed = len(os.sched_getaffinity(0))
    return min(allowed, cpu_quota() or allowed)
