"""Numbers and users' text, as they are shown."""

import unicodedata
from fractions import Fraction

# Control codes, lone surrogates and line separators; and the codes that reorder what follows them.
HIDDEN_KINDS = {"Cc", "Cs", "Zl", "Zp"}
HIDDEN_LETTERS = {*map(chr, (*range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFFFE, 0xFFFF))}
LONGEST_SHOWN = 60  # characters, so that a message still fits on a line or two
SHOWN_TAIL = 9  # of those, from the end of a value that is cut


def plural(count: object, noun: str) -> str:
    """A count with its noun: 1 question, 2 questions."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def shown(value: object) -> str:
    """A user's value for a message: quoted if it is text, and cut if it is long."""
    text = repr(value)
    if len(text) <= LONGEST_SHOWN:
        return text
    tail = f"...{text[-SHOWN_TAIL:]}"
    return text[: LONGEST_SHOWN - len(tail)] + tail


def with_decimals(value: int | Fraction) -> str:
    """An exact number, with its decimals beside it if it is not whole.

    >>> with_decimals(5), with_decimals(Fraction(37, 10)), with_decimals(Fraction(20, 7))
    ('5', '37/10 = 3.7', '20/7 (about 2.8571)')
    """
    if value.denominator == 1:
        return str(value)
    if 10**4 % value.denominator == 0:
        return f"{value} = {float(value):.4f}".rstrip("0")
    return f"{value} (about {float(value):.4f})"


def printable(text: str) -> str:
    r"""Text on one line, with escapes for what a terminal would obey rather than show.

    >>> print(printable("a\tb\x1b[2J"))
    a\tb\x1b[2J
    """
    if text.isprintable():
        return text
    hidden = (c in HIDDEN_LETTERS or unicodedata.category(c) in HIDDEN_KINDS for c in text)
    return "".join(ascii(c)[1:-1] if hide else c for c, hide in zip(text, hidden, strict=True))
