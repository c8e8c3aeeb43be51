"""Priors and costs: exact fractions, held as whole numbers of one unit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import lcm
from numbers import Number, Rational
from typing import Any, TypeAlias

from carole.support.errors import InputError
from carole.support.numbers import MAX_DIGITS, parse_number
from carole.support.wording import plural, shown

Stated: TypeAlias = Callable[[Any], Any] | Mapping[Any, Any] | Iterable[Any]
# A total is a weight times a cost times a count, and it too must be a number of MAX_DIGITS.
MOST_DIGITS = MAX_DIGITS // 2 - 20
TOO_LARGE = 10**MOST_DIGITS


@dataclass(frozen=True)
class Amounts:
    """Some fractions, each as a count of one common unit."""

    counts: tuple[int, ...]
    scale: int  # the least common denominator: so many units make 1

    @staticmethod
    def of(values: Sequence[Fraction], noun: str) -> "Amounts":
        """Find the unit. `noun` says what the values are, for a message."""
        scale = 1
        for denominator in {value.denominator for value in values}:
            scale = lcm(scale, denominator)
            if scale >= TOO_LARGE:
                break
        if max(scale, scale * max(values, default=0)) >= TOO_LARGE:
            raise InputError(
                f"Over their common denominator the {noun} have more than {MOST_DIGITS:,} digits, "
                "the limit. Round them."
            )
        return Amounts(tuple(v.numerator * (scale // v.denominator) for v in values), scale)

    def texts(self) -> list[str]:
        """The fractions, as a certificate holds them."""
        return [str(Fraction(count, self.scale)) for count in self.counts]


def amounts_for(items: Sequence[Any], stated: Stated, noun: str) -> list[Fraction]:
    """From a function of the items, a mapping, or a list. A float counts as it prints."""
    if isinstance(stated, Mapping):
        if missing := [item for item in items if item not in stated]:
            raise InputError(f"{noun}s: there is none for {shown(missing[0])}.")
        values = [stated[item] for item in items]
    elif callable(stated):
        values = [*map(stated, items)]
    elif isinstance(stated, Iterable) and not isinstance(stated, str | bytes | set | frozenset):
        values = [*islice(stated, len(items) + 1)]
        if len(values) != len(items):
            raise InputError(f"{noun}s: expected {plural(len(items), 'number')}, in order.")
    else:
        raise InputError(f"{noun}s: {shown(stated)} is not a function, a mapping or a list.")
    return [exactly(v, f"The {noun} of {shown(i)}") for i, v in zip(items, values, strict=True)]


def exactly(value: object, what: str) -> Fraction:
    """A user's number as a fraction, which must not be negative."""
    if isinstance(value, bool) or not isinstance(value, Number | str):
        raise InputError(f"{what}: {shown(value)} is not a number.")
    if not isinstance(value, Rational):
        return parse_number(str(value), what)
    if value < 0:
        raise InputError(f"{what} is negative.")
    return Fraction(int(value.numerator), int(value.denominator))
