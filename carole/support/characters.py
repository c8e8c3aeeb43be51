"""Where the questions of a user's table came from. It serves to print keys, and not to search.

A character is a column as its author wrote it. It gives one question, or several: one for each
cut of a measurement, or for each way to split its states in two.
"""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Span:
    """A range of numbers that includes both its ends. An end that is None is open."""

    low: Fraction | None
    high: Fraction | None
    text: str = ""  # as a key would print it, with its unit


@dataclass(frozen=True)
class Character:
    """A column of a table, and what it says of each row."""

    name: str
    # In the order for printing: as declared, or ascending if they are numbers, or else as they
    # first appear. A measurement has none.
    states: tuple[str, ...]
    # [row]: its states in that order, or its range; None where the table does not know.
    cells: tuple[tuple[str, ...] | Span | None, ...]


@dataclass(frozen=True)
class Origin:
    """What a question asks of its character."""

    character: Character
    replies: tuple[str, ...]  # all of the question's, in the order for printing
    cut: Fraction | None = None  # of a measurement: the first reply is "under" it
    sides: tuple[tuple[str, ...], ...] | None = None  # of a two-way question: each reply's states
