"""The kinds of parameter. A kind gives a parameter its flag, its help, its checks and its ranges.

A parameter is declared once, in a function's signature or as a field of a dataclass of options:

    lies: Annotated[int, Count("K", "How many replies may be false.", most=40)]

A kind reads the values of Python and the text of a command line alike.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from math import inf
from numbers import Integral, Real
from typing import Any

from carole.support.errors import InputError
from carole.support.numbers import (
    is_range,
    list_items,
    parse_count,
    parse_number,
    parse_range,
    parse_size,
)
from carole.support.wording import shown

LONGEST_TIME = 10**12  # seconds; a longer limit might not fit in a float
WRITTEN_OUT = 10**9  # a limit from here on is named as a power of ten


def count(value: object, what: str, least: int = 0, most: int | None = None) -> int:
    """A whole number within limits, given as one or as text. `what` names it in an error."""
    if isinstance(value, str):
        value = parse_count(value, what)
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{what}: {shown(value)} is not a whole number.")
    number = int(value)
    if number < least:
        raise InputError(f"{what} must be at least {least}.")
    if most is not None and number > most:
        limit = f"{most:,}" if most < WRITTEN_OUT else f"10^{len(str(most)) - 1}"
        raise InputError(f"{what} must be at most {limit}, which is the limit.")
    return number


def choice(value: object, what: str, *choices: str) -> str:
    """One of some words."""
    if value not in choices:
        raise InputError(f"{what}: {shown(value)} is not one of {', '.join(choices)}.")
    return str(value)


def ranges_in(typed: Any, what: str) -> Any:
    """A text or a list of texts, with a range for each that is written as one."""
    if isinstance(typed, list):
        return [ranges_in(item, what) for item in typed]
    return parse_range(typed, what) if is_range(typed) else typed


@dataclass(frozen=True)
class Kind:
    """A value that is passed on as it was given, for the command to interpret."""

    placeholder: str  # what stands for the value in --help
    help: str
    _: KW_ONLY
    flags: tuple[str, ...] = ()  # where the parameter's name and place do not give them
    repeated: bool = False  # its flag may be given several times
    optional: bool = False  # where it takes any number of arguments, there may be none
    typed_name: str | None = None  # its name in a table made on the command line, if another

    def read(self, value: Any, what: str) -> Any:
        """The value as the command gets it. `what` names it in an error."""
        return value

    def with_ranges(self, typed: Any, what: str) -> Any:
        """What was typed on a command line, with any range that it may hold read as one."""
        return typed


class Flag(Kind):
    """Yes or no. One that is True by default is turned off by --no-NAME."""

    def __init__(self, help: str, *flags: str) -> None:
        super().__init__("", help, flags=flags)

    def read(self, value: Any, what: str) -> bool:
        return bool(value)


class Text(Kind):
    """Text, such as the name or the number of a column. If it is repeated, a tuple of them."""

    def read(self, value: Any, what: str) -> str | tuple[str, ...]:
        if not self.repeated:
            return str(value)
        several = isinstance(value, Iterable) and not isinstance(value, str)
        return tuple(map(str, value if several else [value]))


@dataclass(frozen=True, init=False)
class Choice(Kind):
    """One of some words."""

    choices: Sequence[str] = ()

    def __init__(self, choices: Sequence[str], help: str) -> None:
        super().__init__("|".join(choices), help)
        object.__setattr__(self, "choices", choices)

    def read(self, value: Any, what: str) -> str:
        return choice(value, what, *self.choices)


class Number(Kind):
    """A number that the command reads itself. On a command line it may be a range."""

    def with_ranges(self, typed: Any, what: str) -> Any:
        return ranges_in(typed, what)


@dataclass(frozen=True, kw_only=True)
class Count(Number):
    """A whole number within limits."""

    least: int = 0
    most: int | None = None
    varies: bool = True  # whether it may be a range

    def read(self, value: Any, what: str) -> int:
        return count(value, what, self.least, self.most)

    def with_ranges(self, typed: Any, what: str) -> Any:
        return ranges_in(typed, what) if self.varies else typed


class Counts(Count):
    """A list of whole numbers. As text, commas part them."""

    def read(self, value: Any, what: str) -> Any:
        if not isinstance(value, Sequence):
            raise InputError(f"{what}: {shown(value)} is not a list of counts.")
        items = self.split(value, what) if isinstance(value, str) else value
        return tuple(count(item, what, self.least, self.most) for item in items)

    def with_ranges(self, typed: Any, what: str) -> Any:
        items = self.split(typed, what)
        return ranges_in(items, what) if any(map(is_range, items)) else typed

    def split(self, text: str, what: str) -> list[str]:
        """The items of a list that was given as text."""
        if re.search(r",0[0-9]", text):
            raise InputError(f"{what}: commas part the counts, so write 1000 or 1_000 for 1,000.")
        text = text.strip()
        # Brackets round the whole belong to this list, and those round an item make it a range.
        is_enclosed = text.startswith(("(", "[")) and text.endswith((")", "]"))
        items = list_items(text[1:-1], what) if is_enclosed else None
        return items or list_items(text, what) or text.strip("()[] ").split(",")


class Seconds(Kind):
    """A length of time."""

    def read(self, value: Any, what: str) -> float:
        if isinstance(value, str):
            value = parse_number(value, what)
        is_real = isinstance(value, Real)
        if isinstance(value, bool) or not is_real or not value >= 0:
            raise InputError(f"{what}: {shown(value)} is not a number of seconds.")
        return inf if value == inf else float(min(value, LONGEST_TIME))


@dataclass(frozen=True, kw_only=True)
class Size(Kind):
    """A number of bytes, such as 500M."""

    least: int = 0

    def read(self, value: Any, what: str) -> int:
        size = parse_size(value, what) if isinstance(value, str) else count(value, what)
        if size < self.least:
            raise InputError(f"{what}: {size} bytes is too little. Give a unit, as in 500M or 2G.")
        return size


class InputFile(Kind):
    """The name of a file to read, or in Python perhaps the data itself."""


class OutputFile(Kind):
    """The name of a file that the command writes itself."""
