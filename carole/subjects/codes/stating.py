"""A code and its figures as a certificate states them, and how long their check would take.

docs/certificates/properties.md specifies both. There a code has one of two forms: cosets of a
linear code, or a list of words. `q` is the base.
"""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from carole.exact.codes.code import Code
from carole.exact.codes.cosets import to_number
from carole.exact.codes.field import NIM_BASES, Field
from carole.proofs.checker.syndromes import MAX_BASE, MAX_SYNDROMES
from carole.support.budget import tick

MOST_DIGITS = 2**24  # in all the words that a certificate lists
# The checker's work is estimated in steps, each about a nanosecond.
PATIENCE = 4 * 10**9  # A longer check is made only on request.
MOVE = 400  # to move a set of syndromes, besides a step for every few of its bits
BITS_A_STEP = 6
PAIR = 400  # to compare two words, besides a step for every few of their bits
BIT = 40  # to write one of those bits, of which a word has q for each digit
DIGIT = 300  # to read a digit of a word, or an entry of a column
QUICK = PATIENCE // 100  # Between two such checks, the shorter certificate matters more.
COPIES = 4  # of each set of syndromes that the checker holds at once
NOUNS = {"covering_radius": "covering radius", "perfect": "perfection", "linear": "linearity"}


@dataclass(frozen=True)
class Statement:
    """A code with the figures to be proved, and the form in which it is written."""

    code: Code
    figures: dict[str, str]
    is_greedy: bool  # whether it is claimed to be the lexicode
    as_list: bool

    @cached_property
    def checks(self) -> int:
        """The digits of a syndrome."""
        return self.code.length - (0 if self.as_list else self.code.subcode_dimension)

    @cached_property
    def offsets(self) -> int:
        """How many syndromes the codewords have."""
        return int(self.code.size // self.code.base ** (self.code.length - self.checks))

    @cached_property
    def far_word(self) -> int | None:
        """A word at the covering radius, if that radius is plain without a table."""
        code = self.code
        q = code.base
        if not self.as_list or "covering_radius" not in self.figures or code.size > q:
            return None
        words = code.array()
        if code.size < q:
            return to_number((min({*range(q)} - {*digits}) for digits in words.T.tolist()), q)
        if (words == words[:, :1]).all():
            return to_number((place % q for place in range(code.length)), q)
        return None

    @cached_property
    def has_table(self) -> bool:
        """Whether the checker will fill a table of all syndromes."""
        if self.is_greedy or ("covering_radius" in self.figures and self.far_word is None):
            return True
        few_pairs = self.code.base**self.checks > min(self.offsets**2, MAX_SYNDROMES)
        return "distance" in self.figures and not (self.as_list and few_pairs)

    @property
    def memory(self) -> int:
        """About how many bytes that table takes."""
        sets = COPIES * self.layers + self.checks
        return sets * int(self.code.base**self.checks) // 8 if self.has_table else 0

    @cached_property
    def steps(self) -> float:
        """About how long the check takes; infinite if the checker could not make it."""
        q = self.code.base
        n = self.code.length
        needs_list = self.is_greedy and q not in NIM_BASES
        if q > MAX_BASE or self.offsets * n > MOST_DIGITS or (needs_list and not self.as_list):
            return inf
        reading = DIGIT * (self.offsets * self.checks + (n - self.checks) * q * self.checks)
        if not self.has_table:
            pairs = self.offsets**2 // 2 if "distance" in self.figures else 0
            return reading + self.offsets * n * q * BIT + pairs * (PAIR + n * q // BITS_A_STEP)
        if q**self.checks > MAX_SYNDROMES:
            return inf
        degree = self.code.field.degree if self.code.field else 1
        moves = (q - 1) * degree * self.checks * (1 + (n - self.checks) / 2)
        return reading + moves * self.layers * (MOVE + int(q**self.checks) // BITS_A_STEP)

    @property
    def layers(self) -> int:
        """How many sets of syndromes the checker's table has."""
        radius = int(self.figures.get("covering_radius", 0))
        return max(radius + 1, int(self.figures.get("distance", 0)))

    def size_alone(self) -> "Statement":
        """The least that a certificate can say of the code."""
        figures = {key: self.figures[key] for key in ("length", "size")}
        return statement(self.code, figures, self.is_greedy, was_listed=False)

    def words(self) -> dict[str, Any]:
        """The code, as the problem holds it."""
        code = self.code
        q = code.base
        columns: list[list[str] | None] = [None] * code.length
        if self.as_list:
            rows = code.array()
        else:
            subcode, leaders = code.as_cosets()
            rows = np.array([subcode.syndrome_of(leader) for leader in leaders])
            field = subcode.field
            for place, parity in zip(subcode.information, subcode.parity, strict=True):
                multiples = field.times(np.arange(q)[:, None], field.minus(parity))
                columns[place] = [str(to_number(row, q)) for row in multiples.tolist()]
                tick()
        offsets = []
        for row in rows:
            offsets.append(str(to_number(row.tolist(), q)))
            tick()
        written: dict[str, Any] = {"columns": columns, "offsets": offsets}
        if code.field is not None:
            written["powers"] = [str(power) for power in code.field.powers]
        return written

    def witnesses(self) -> dict[str, Any]:
        """The certificate's adversary."""
        found: dict[str, Any] = {}
        if self.far_word is not None:
            found["far"] = str(self.far_word)
        if self.figures.get("linear") == "no" and self.code.field is not None:
            pair = self.code.stray_sum() or [stray_multiple(self.code, self.code.field)] * 2
            found["stray"] = [str(to_number(word, self.code.base)) for word in pair]
        return found


def stray_multiple(code: Code, field: Field) -> tuple[int, ...]:
    """A codeword whose multiple by the field's generator is not one. There is such a word."""
    words = set(code)
    generator = field.powers[1]
    return next(w for w in code if tuple(field.times(generator, [*w]).tolist()) not in words)


def statement(code: Code, figures: dict[str, str], is_greedy: bool, was_listed: bool) -> Statement:
    """The form that is quicker to check. A user's list stays a list, unless that is slow."""
    listed = Statement(code, figures, is_greedy, as_list=True)
    if code.subcode_dimension == 0 or (was_listed and listed.steps <= PATIENCE):
        return listed
    cosets = Statement(code, figures, is_greedy, as_list=False)
    return cosets if cosets.steps <= max(listed.steps, QUICK) else listed


def checked_parts(figures: list[str], is_greedy: bool) -> str:
    """What a certificate shows, in a few words.

    >>> checked_parts(["length", "size", "covering_radius"], is_greedy=True)
    'that it is the lexicode, and its size and covering radius'
    """
    *nouns, last = (NOUNS.get(key, key) for key in figures if key != "length")
    parts = f"its {', '.join(nouns)} and {last}" if nouns else f"its {last}"
    return f"that it is the lexicode, and {parts}" if is_greedy else parts
