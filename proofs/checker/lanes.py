"""Arithmetic on many natural numbers at once. It knows nothing of games.

Each number has a *lane*. A *mask* is a set of lanes: an integer with bit i for lane i. The numbers
are kept as *planes*: plane j is the mask of the lanes whose number has bit j. So one operation on
two long integers serves every lane.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, zip_longest

Planes = list[int]

# DIGITS[j] translates a byte to its bit j, written as a binary digit.
DIGITS = [bytes(b"01"[byte >> j & 1] for byte in range(256)) for j in range(8)]


def from_bytes(numbers: bytes, bits: int = 8) -> Planes:
    """The planes of one or more numbers, each a byte of at most so many bits."""
    backwards = numbers[::-1]
    return [int(backwards.translate(digits), 2) for digits in DIGITS[:bits]]


def from_numbers(numbers: Sequence[int]) -> Planes:
    """The planes of one or more numbers of any size."""
    bits = max(numbers).bit_length()
    size = (bits + 7) // 8
    data = b"".join([number.to_bytes(size, "little") for number in numbers])
    return [plane for i in range(size) for plane in from_bytes(data[i::size], bits - 8 * i)]


def constant(number: int, mask: int) -> Planes:
    """The number in the lanes of the mask, and 0 in the others."""
    return [mask if number >> j & 1 else 0 for j in range(number.bit_length())]


def lanes_of(mask: int) -> list[int]:
    """The lanes of a mask, in rising order."""
    gaps = f"{mask:b}"[::-1].split("1")[:-1]  # the zeros before each 1
    return [lane + zeros for lane, zeros in enumerate(accumulate(map(len, gaps)))]


def add_digits(masks: Iterable[int]) -> tuple[int, list[int]]:
    """Add a 1 for each mask that holds a lane: the last bit of the sum, and carries worth 2."""
    digit = 0
    carries = []
    pairs = filter(None, masks)
    for first in pairs:
        second = next(pairs, 0)
        odd = first ^ second
        if carry := (first & second) | (odd & digit):
            carries.append(carry)
        digit ^= odd
    return digit, carries


def count(masks: Iterable[int]) -> Planes:
    """In each lane, how many of the masks hold it."""
    planes = []
    while masks:
        digit, masks = add_digits(masks)
        planes.append(digit)
    return planes


def add(terms: Iterable[Planes]) -> Planes:
    """The sum of the terms in each lane."""
    planes = []
    carries: list[int] = []
    for column in zip_longest(*terms, fillvalue=0):
        digit, carries = add_digits([*column, *carries])
        planes.append(digit)
    return planes + count(carries)


def less(left: Planes, right: Planes) -> int:
    """The mask of the lanes where the left number is less than the right one."""
    mask = 0
    for x, y in zip_longest(left, right, fillvalue=0):
        mask ^= (mask ^ y) & (x ^ y)  # Where the bits differ, y overrules the lower bits.
    return mask


def maximum(left: Planes, right: Planes) -> Planes:
    """The greater number in each lane."""
    mask = less(left, right)
    if not mask:
        return left
    return [x ^ ((x ^ y) & mask) for x, y in zip_longest(left, right, fillvalue=0)]


def greatest(planes: Planes, mask: int) -> int:
    """The greatest number in the lanes of the mask, or 0 if there are none."""
    number = 0
    for plane in reversed(planes):
        number *= 2
        if ones := mask & plane:
            number += 1
            mask = ones
    return number


def by_value(planes: Planes, mask: int) -> list[tuple[int, int]]:
    """Each number that occurs in the lanes of the mask, with those of them that have it."""
    groups = [(0, mask)] if mask else []
    for j, plane in enumerate(planes):
        finer = []
        for number, group in groups:
            ones = group & plane
            if ones:
                finer.append((number | 1 << j, ones))
            if ones != group:
                finer.append((number, group ^ ones))
        groups = finer
    return groups


def select(choices: Iterable[tuple[Planes, int]]) -> Planes:
    """From each choice, its numbers in the lanes of its mask. No two masks may share a lane."""
    chosen: Planes = []
    for planes, mask in choices:
        chosen += [0] * (len(planes) - len(chosen))
        for j, plane in enumerate(planes):
            if plane:
                chosen[j] |= plane & mask
    return chosen
