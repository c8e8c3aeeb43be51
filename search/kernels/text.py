"""Writing JSON from a kernel: a large proof is never held as Python objects."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.support.jit import step
from carole.support.jit.machine import Ints

COMMA, QUOTE, OPEN, CLOSE, CLOSE_OBJECT = b',"[]}'
DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)
NULL = np.frombuffer(b"null", np.uint8)
SPARE_LETTERS = 2**20  # more room means fewer pauses to empty the buffer


class Text(NamedTuple):
    """A buffer that Python empties. A writer pauses once it is half full."""

    letters: NDArray[np.uint8]
    used: Ints  # one number: how many letters are written


def new_text(longest_piece: int) -> Text:
    """A buffer for a writer that puts at most so many letters between two calls of `is_full`."""
    return Text(np.empty(2 * longest_piece + SPARE_LETTERS, np.uint8), np.zeros(1, np.int64))


def drain(text: Text) -> bytes:
    """Empty the buffer, and return what it held."""
    written = text.letters[: text.used[0]].tobytes()
    text.used[0] = 0
    return written


@step
def is_full(text: Text) -> bool:
    """Must the writer pause?"""
    return bool(2 * text.used[0] > len(text.letters))


@step
def put(text: Text, letter: int) -> None:
    """Write one letter."""
    text.letters[text.used[0]] = letter
    text.used[0] += 1


@step
def put_all(text: Text, letters: NDArray[np.uint8]) -> None:
    """Write several letters."""
    for i in range(len(letters)):
        put(text, letters[i])


@step
def put_number(text: Text, number: int) -> None:
    """Write a number that is not negative, in decimal."""
    end = text.used[0] + 1
    rest = number
    while rest >= 10:
        end += 1
        rest //= 10
    for at in range(end - 1, text.used[0] - 1, -1):
        text.letters[at] = DIGITS[number % 10]
        number //= 10
    text.used[0] = end


@step
def put_exact(text: Text, number: int) -> None:
    """Write a number in quotes, which is how a certificate gives an exact number."""
    put(text, QUOTE)
    put_number(text, number)
    put(text, QUOTE)


@step
def put_set(text: Text, bits: Ints) -> None:
    """Write a set as a string of hex digits, with no leading zeros."""
    put(text, QUOTE)
    started = False
    for place in range(16 * len(bits) - 1, -1, -1):
        digit = bits[place >> 4] >> 4 * (place & 15) & 15
        started |= digit != 0 or place == 0
        if started:
            put(text, DIGITS[digit])
    put(text, QUOTE)
