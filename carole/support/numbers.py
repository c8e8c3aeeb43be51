"""Reading numbers exactly, in the ways that people write them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from carole.support.errors import InputError
from carole.support.wording import shown

Exact = int | Fraction

MAX_DIGITS = 4000  # Python refuses to read or write an integer of over 4,300.
MAX_POWERS = 8  # in one tower, such as 2^2^3
BITS_PER_DIGIT = 4  # rounded up, to refuse a power before it is computed
PLAIN = r"[0-9]+(?:_[0-9]+)*|[1-9][0-9]{0,2}(?:,[0-9]{3})+"
POWER = re.compile(rf"({PLAIN}) *(?:\^|\*\*) *(?:\((.+)\)|([0-9][0-9_,*^ ]*))")
RATIO = re.compile(rf"({PLAIN}) */ *({PLAIN})")
DECIMAL = re.compile(rf"(?=\.?[0-9])({PLAIN})?(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?")
GROUPED_BY_POINTS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+")
SIZE = re.compile(r"(.*?) *(?:([kmgt])i?)?b?", re.IGNORECASE | re.DOTALL)
NOT_A_NUMBER = "is not a number. Write it as 20, 1,000 or 2^10."


def exact(numerator: Exact | str, denominator: int = 1) -> Exact:
    """A quotient, as an integer if it is whole."""
    value = Fraction(numerator) / denominator
    return value.numerator if value.denominator == 1 else value


def parse_number(text: str, what: str, otherwise: str = NOT_A_NUMBER) -> Fraction:
    """A number that is not negative. `what` names it in an error.

    >>> [str(parse_number(text, "p")) for text in ("9/10", "0.9", "2^20", "1,000", "1e3")]
    ['9/10', '9/10', '1048576', '1000', '1000']
    """
    text = text.strip()
    too_long = InputError(f"{what}: {shown(text)} has over {MAX_DIGITS:,} digits, the limit.")
    if len(text) > MAX_DIGITS:
        raise too_long

    def whole(digits: str | None) -> int:
        return int((digits or "0").replace(",", ""))

    if match := POWER.fullmatch(text):
        if text.count("^") + text.count("**") > MAX_POWERS:
            raise too_long
        base = whole(match[1])
        exponent = parse_count(match[2] or match[3], what)
        if (base.bit_length() - 1) * exponent > BITS_PER_DIGIT * MAX_DIGITS:
            raise too_long
        value = Fraction(base**exponent)
    elif (match := RATIO.fullmatch(text)) and whole(match[2]):
        value = Fraction(whole(match[1]), whole(match[2]))
    elif match := DECIMAL.fullmatch(text):
        decimals = match[2] or ""
        exponent = whole(match[3])
        if abs(exponent) > MAX_DIGITS:
            raise too_long
        value = whole((match[1] or "") + decimals) * Fraction(10) ** (exponent - len(decimals))
    elif re.match(r"-\.?[0-9]", text):
        raise InputError(f"{what}: {shown(text)} is negative.")
    else:
        raise InputError(f"{what}: {shown(text)} {otherwise}")
    if max(value.numerator, value.denominator) >= 10**MAX_DIGITS:
        raise too_long
    return value


def parse_count(text: str, what: str) -> int:
    """A whole number that is not negative.

    >>> parse_count("10**6", "N")
    1000000
    """
    text = text.strip()
    if GROUPED_BY_POINTS.fullmatch(text):
        plain = text.replace(".", "")
        raise InputError(
            f"{what}: {shown(text)} is ambiguous, since a point may mark decimals or thousands. "
            f"Write {plain:.40} if that is meant."
        )
    value = parse_number(text, what)
    if value.denominator != 1:
        raise InputError(f"{what}: {shown(text)} is not a whole number.")
    return value.numerator


def parse_size(text: str, what: str) -> int:
    """A number of bytes. K, M, G and T are powers of 1024, with or without a B or iB.

    >>> parse_size("1.5 GB", "--memory") == 3 * 2**29
    True
    """
    match = SIZE.fullmatch(text.strip())
    if not match or not re.fullmatch(r"[0-9.,_^*/ eE]*[0-9]", match[1]):
        raise InputError(f"{what}: {shown(text)} is not a size. Write it as 500M or 2G.")
    if not match[2]:
        return parse_count(match[1], what)
    return int(parse_number(match[1], what) * 1024 ** " kmgt".index(match[2].lower()))


# Ranges of whole numbers: 1..25, which has both its ends; powers, 2^(1..20); and lists, [5,7,12].

MAX_CELLS = 100_000
RANGE = re.compile(r"((?:(?!\.\.)[^:])*)\.\.((?:(?!\.\.)[^:])*)(?::([^:]*))?")
POWERS = re.compile(rf"({PLAIN}) *(?:\^|\*\*) *(?:\((.*)\)|(\[.*\]))", re.DOTALL)
LIST = re.compile(r"\[(.*)\]", re.DOTALL)
MAX_NESTING = 8  # of brackets in a range


@dataclass(frozen=True, repr=False)
class Listed(Sequence[int]):
    """Increasing numbers that need not have a common step."""

    numbers: tuple[int, ...]
    text: str  # as a user would type them
    powers: dict[int, str] = field(default_factory=dict, compare=False)  # such as 1024: "2^10"

    def __getitem__(self, index: Any) -> Any:
        return self.numbers[index]

    def __len__(self) -> int:
        return len(self.numbers)

    def __repr__(self) -> str:
        return self.text


Values = range | Listed  # what one parameter runs through


def is_range(value: object) -> bool:
    """Whether it is meant as a range, be it a good one or not."""
    return isinstance(value, Values) or (isinstance(value, str) and (".." in value or "[" in value))


def range_text(values: Values) -> str:
    """A range as a user would type it."""
    if isinstance(values, Listed):
        return values.text
    step = f":{values.step}" if values.step > 1 else ""
    return f"{values[0]}..{values[-1]}{step}"


def parse_range(value: str | Values, what: str) -> Values:
    """A range that is not empty, nor enormous. A single number is a range of one.

    >>> parse_range("1..25", "N"), parse_range("2..2^4:2", "N"), parse_range("7", "N")
    (range(1, 26), range(2, 17, 2), range(7, 8))
    >>> list(parse_range("2^(1..4)", "N")), list(parse_range("[12, 5..7]", "N"))
    ([2, 4, 8, 16], [5, 6, 7, 12])
    """
    found = read_range(value, what) if isinstance(value, str) else value
    if not found:
        raise InputError(f"{what}: {shown(value)} is empty.")
    if isinstance(found, range) and found.step < 0:
        raise InputError(f"{what}: {shown(value)} runs backwards. Put the smaller end first.")
    if found[MAX_CELLS:]:
        raise too_many(value, what)
    return found


def too_many(value: object, what: str) -> InputError:
    return InputError(f"{what}: {shown(value)} has over {MAX_CELLS:,} values, the limit.")


def list_items(text: str, what: str) -> list[str] | None:
    """The text, cut at each comma that no bracket encloses. None if its brackets do not pair.

    >>> list_items("1,[2,3],2^(1..4)", "N"), list_items("1],[2", "N")
    (['1', '[2,3]', '2^(1..4)'], None)
    """
    items = []
    start = 0
    depth = 0
    for i, letter in enumerate(text):
        depth += (letter in "([") - (letter in ")]")
        if depth < 0:
            return None
        if depth > MAX_NESTING:
            raise InputError(f"{what}: {shown(text)} has brackets over {MAX_NESTING} deep.")
        if letter == "," and depth == 0:
            items.append(text[start:i])
            start = i + 1
    return None if depth else [*items, text[start:]]


def read_list(items: list[str], what: str) -> Listed:
    """All the numbers of some numbers and ranges, in increasing order and each once."""
    text = f"[{','.join(item.strip() for item in items)}]"
    if any(re.match(r" *0[0-9]", item) for item in items[1:]):
        raise InputError(f"{what}: commas part a list's items, so write 1000 or 1_000 for 1,000.")
    if not all(map(str.strip, items)):
        raise InputError(f"{what}: {shown(text)} lacks an item. Write a list as [5,7,12].")
    numbers: set[int] = set()
    powers: dict[int, str] = {}
    for item in items:
        values = parse_range(item, what)
        numbers.update(values)
        if isinstance(values, Listed):
            powers |= values.powers
        elif power := re.fullmatch(r" *([0-9]+)(?:\^|\*\*)([0-9]+) *", item):
            powers[values[0]] = f"{int(power[1])}^{int(power[2])}"
        if len(numbers) > MAX_CELLS:
            raise too_many(text, what)
    return Listed(tuple(sorted(numbers)), text, powers)


def read_powers(base: int, exponents: Values, what: str) -> Listed:
    """The base to each of the exponents."""
    if base < 2:
        raise InputError(f"{what}: a range of powers needs a base of at least 2.")
    parse_count(f"{base}^{exponents[-1]}", what)  # This refuses too many digits.
    powers = {base**exponent: f"{base}^{exponent}" for exponent in exponents}
    return Listed(tuple(powers), f"{base}^({range_text(exponents)})", powers)


def read_range(text: str, what: str) -> Values:
    """The range that a text such as 7, 1..25, 2..24:2, 2^(1..20) or [5,7,12] stands for."""
    if not is_range(text):
        only = parse_count(text, what)
        return range(only, only + 1)
    if (match := LIST.fullmatch(text.strip())) and (items := list_items(match[1], what)):
        return read_list(items, what)
    if (match := POWERS.fullmatch(text.strip())) and list_items(match[2] or match[3] or "", what):
        exponents = parse_range(match[2] or match[3], what)
        return read_powers(parse_count(match[1], what), exponents, what)
    match = RANGE.fullmatch(text)
    ends = [part for part in match.groups() if part is not None] if match else []
    if not match or "..." in text or not all(e.strip() and list_items(e, what) for e in ends):
        raise InputError(
            f"{what}: {shown(text)} is not a range. Write it as 1..25, or 2..24:2 for steps of 2, "
            "or 2^(1..20) for powers, or [5,7,12]."
        )
    first, last, step = (parse_count(part or "1", what) for part in match.groups())
    if first > last:
        raise InputError(f"{what}: {shown(text)} runs backwards. Put the smaller end first.")
    if step == 0:
        raise InputError(f"{what}: {shown(text)} has a step of 0.")
    return range(first, last + 1, step)


def combinations(ranges: Mapping[str, Sequence[int]]) -> Iterator[dict[str, int]]:
    """Every choice of one value from each. The last varies fastest.

    >>> list(combinations({"k": range(2), "q": [5]}))
    [{'k': 0, 'q': 5}, {'k': 1, 'q': 5}]
    """
    cells = prod(map(len, ranges.values()))
    if cells > MAX_CELLS:
        raise InputError(f"The ranges make {cells:,} cases, and the limit is {MAX_CELLS:,}.")
    return (dict(zip(ranges, values, strict=True)) for values in product(*ranges.values()))
