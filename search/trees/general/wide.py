"""Running the general kernels uncompiled, on Python's integers, where sums may outgrow 64 bits."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple, Self

from carole.search.kernels.memo import NO_QUESTION, VACANCIES
from carole.search.trees.general import hard_sets, search, totals
from carole.search.trees.general.survey import Board
from carole.support.jit import interpreted
from carole.support.jit.machine import Ints

SLOWNESS = 150  # how many times slower the kernels are when they are not compiled
ENTRY_BYTES = 400  # for an entry of a dictionary, without its set and its bounds
BITS_PER_BYTE = 7  # in Python's integers
LEAST_ENTRIES = 32  # that a memo holds, however little memory there is


class Kernels(NamedTuple):
    """The modules that Python calls: the compiled ones, or their copies for a wide game."""

    search: Any = search
    hard_sets: Any = hard_sets
    totals: Any = totals


class WideMemo:
    """A memo for numbers of any size. When it is full, it forgets its older half."""

    def __init__(self, infinity: int, size: int = sys.maxsize) -> None:
        self.known: dict[tuple[int, ...], tuple[int, int, int]] = {}
        self.unknown = (0, infinity, NO_QUESTION)
        self.size = size
        self.stock = {VACANCIES: size}

    @classmethod
    def within(cls, memory: int, secrets: int, infinity: int) -> Self:
        """A memo that takes about so many bytes."""
        entry = ENTRY_BYTES + (secrets + 3 * infinity.bit_length()) // BITS_PER_BYTE
        return cls(infinity, max(LEAST_ENTRIES, memory // entry))

    def look_up(self, key: Ints) -> tuple[int, int, int]:
        """Stands in for `search.look_up`."""
        return self.known.get(tuple(key), self.unknown)

    def note(self, key: Ints, low: int, high: int, question: int) -> None:
        """Stands in for `search.note`."""
        known_low, known_high, known_question = self.look_up(key)
        if known_high <= high:
            high, question = known_high, known_question
        self.known[tuple(key)] = max(low, known_low), high, question
        self.stock[VACANCIES] = self.size - len(self.known)

    def make_room(self) -> None:
        self.known = dict([*self.known.items()][self.size // 2 :])
        self.stock[VACANCIES] = self.size - len(self.known)


def wide_kernels(infinity: int, tick: Callable[[], None]) -> Kernels:
    """The kernels as plain Python, for a `WideMemo`. A word is an integer: a whole set."""

    def narrow(board: Board, candidates: Ints, slot: int, part: Ints) -> int:
        tick()  # Even one survey may take long.
        part[0] = candidates[0] & board.masks[slot, 0]
        return int(part[0]).bit_count()

    def add_part(parts: Any, listed: int, *fields: int) -> int:
        rows = [*parts[:listed].tolist(), fields]
        parts[: listed + 1] = sorted(rows, key=lambda row: row[1])  # by size
        return listed + 1

    names: dict[str, Any] = {
        "INFINITY": infinity,
        "PACE": SLOWNESS,
        "popcount": int.bit_count,
        "lowest_bit": lambda bits: (bits & -bits).bit_length() - 1,
        "narrow": narrow,
        "add_part": add_part,
        "look_up": WideMemo.look_up,
        "note": WideMemo.note,
        "take_turn": lambda *_: None,  # There is only one thread.
        # No symmetries are sought.
        "thin_for_bits": lambda orbits, words, moves, *_: len(moves),
        "fuel_used": lambda orbits: 0,
        "put_keepers": lambda *_: 0,
    }
    copies: dict[str, Any] = {}  # by the name of the module

    def copied(module: ModuleType) -> Any:
        """A module as plain Python, which calls such copies of the steps that it imports."""
        if module.__name__ not in copies:
            imported = {
                name: getattr(copied(sys.modules[value.py_func.__module__]), name)
                for name, value in vars(module).items()
                if name not in names
                and hasattr(value, "py_func")
                and value.py_func.__module__ != module.__name__
            }
            copies[module.__name__] = interpreted(module, **imported, **names)
        return copies[module.__name__]

    return Kernels(*map(copied, Kernels()))
