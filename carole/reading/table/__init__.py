"""What a table says, whatever file it came from."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from carole.support.characters import Character, Origin

Cell = tuple[str, ...]  # the replies that it allows, at least one


@dataclass(frozen=True, kw_only=True)
class Table:
    """Unknowns are spelt out, and each reply has one spelling. A plain blank is the reply ""."""

    source: str  # the file, as messages name it
    names: tuple[str, ...]  # [row]
    questions: tuple[str, ...]  # all different
    replies: tuple[tuple[str, ...], ...]  # [question]: in order of first appearance
    columns: tuple[tuple[Cell, ...], ...]  # [question][row]
    keys: tuple[Callable[[str], str], ...]  # [question]: spellings with one key are one reply
    characters: tuple[Character, ...]  # the columns as they were written
    origins: tuple[Origin, ...]  # [question]
    weights: tuple[Fraction, ...] | None  # [row]: as written, none negative and not all 0
    costs: tuple[Fraction, ...] | None  # [question]: none negative
    literal: bool  # each row is an object of its own, rather than each name
    overlap: str | None  # a sentence that names a cell with several replies, if there is one
    rules: tuple[str, ...]  # sentences on how it was read, for the result
    notes: tuple[str, ...]  # the guesses and doubts that were reported, each with its place
