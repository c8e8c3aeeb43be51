"""The questions that a column gives: itself, its cuts, or the ways to split its states in two."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations, count, pairwise
from math import ceil, floor
from typing import Any

from carole.reading.table import Cell
from carole.reading.table.measurements import Measurement, decimal
from carole.reading.text import distinct, fold
from carole.support.characters import Character, Origin, Span

MOST_STATES = 6  # for which every split is tried: they have 31
Sides = tuple[tuple[str, ...], tuple[str, ...]]


@dataclass(frozen=True)
class Question:
    """A question's text and origin, and the replies that each cell of its character allows."""

    text: str
    origin: Origin
    allowed: Mapping[Any, Cell]

    def column(self) -> tuple[Cell, ...]:
        """[row]: the replies that it allows."""
        return tuple(map(self.allowed.__getitem__, self.origin.character.cells))


def cuts(spans: Iterable[Span]) -> list[Fraction]:
    """One cut in each gap from a high end to the low end that directly follows it.

    No other cut does better. Moving one up past a high end, or down past a low end, takes a range
    from one side and adds none to the other; and such moves end in one of these gaps.

    >>> [str(cut) for cut in cuts([Span(4, 10), Span(6, 8), Span(11, 14), Span(14, None)])]
    ['21/2']
    """
    ends = {
        (end, is_high)
        for span in spans
        for end, is_high in ((span.low, False), (span.high, True))
        if end is not None
    }
    # Among equal ends the lows come first, since ranges that touch overlap.
    return [
        roundest(Fraction(end), Fraction(following))
        for (end, is_high), (following, next_is_high) in pairwise(sorted(ends))
        if is_high and not next_is_high
    ]


def roundest(low: Fraction, high: Fraction) -> Fraction:
    """In the middle half of a gap, a multiple of the greatest power of ten or half of one.

    >>> [str(roundest(Fraction(a), Fraction(b))) for a, b in ((8, 13), (10, 11), (2, 5))]
    ['10', '21/2', '3']
    """
    margin = (high - low) / 4
    digits = len(str(ceil(max(abs(low), abs(high)))))
    powers = (Fraction(10) ** exponent for exponent in count(digits, -1))
    steps = chain.from_iterable((power, power / 2) for power in powers)
    nearest = (step * ceil((low + high) / 2 / step - Fraction(1, 2)) for step in steps)
    return next(value for value in nearest if low + margin <= value <= high - margin)


def measuring(measurement: Measurement, at: Iterable[Fraction]) -> Iterator[Question]:
    """For each cut: is the value under it?"""
    character = measurement.character
    spans = [cell for cell in dict.fromkeys(character.cells) if isinstance(cell, Span)]
    for cut in at:
        if measurement.counts:
            cut = Fraction(floor(cut) + 1 if cut.denominator > 1 else cut)
            under = f"{cut - 1} or fewer" if cut > 1 else "0"
        else:
            under = f"under {decimal(cut)}{measurement.unit}"
        more = f"{decimal(cut)}{measurement.unit} or more"
        both = (under, more)
        allowed: dict[Hashable, Cell] = {None: both}
        for span in spans:
            if span.high is not None and span.high < cut:
                allowed[span] = (under,)
            else:
                allowed[span] = (more,) if span.low is not None and span.low >= cut else both
        yield Question(f"{character.name}: {under}?", Origin(character, both, cut=cut), allowed)


def free_splits(character: Character) -> list[set[str]]:
    """One side of each split of states that have no order.

    With many states, only single ones and the sets in the cells are tried. They still tell apart
    any two rows that the column does.
    """
    states = character.states
    if len(states) <= MOST_STATES:
        sizes = range(1, len(states) // 2 + 1)
        return [set(side) for size in sizes for side in combinations(states, size)]
    own = (cell for cell in dict.fromkeys(character.cells) if isinstance(cell, tuple))
    return [{state} for state in states] + [set(cell) for cell in own if len(cell) > 1]


def ordered_splits(states: Sequence[str], blank: str) -> list[set[str]]:
    """One side of each split of states in their order. A blank has no place in that order."""
    scale = [state for state in states if state != blank]
    sides = [set(scale[:size]) for size in range(1, len(scale))]
    if blank in states:
        sides += [side | {blank} for side in sides] + [{blank}]
    return sides


def both_sides(chosen: Iterable[set[str]], states: Sequence[str]) -> list[Sides]:
    """The different splits that have these sides. The first state is on the first side."""
    found: dict[Sides, None] = {}
    for side in chosen:
        first = tuple(state for state in states if (state in side) == (states[0] in side))
        second = tuple(state for state in states if (state in side) != (states[0] in side))
        if second:
            found[first, second] = None
    return list(found)


def splitting(character: Character, splits: Iterable[Sides]) -> Iterator[Question]:
    """For each split: on which side is the state?"""
    cells = [cell for cell in dict.fromkeys(character.cells) if isinstance(cell, tuple)]
    wordy = any("," in state or " or " in state for state in character.states)
    for sides in splits:
        fewer = int(len(sides[1]) < len(sides[0]))
        words = [any_of(sides[fewer], wordy)] * 2
        others = sides[1 - fewer]
        few = len(others) < MOST_STATES
        words[1 - fewer] = any_of(others, wordy) if few else f"other than {words[fewer]}"
        replies = tuple(distinct(words, fold))
        side_of = {state: i for i, side in enumerate(sides) for state in side}
        allowed: dict[Hashable, Cell] = {None: replies}
        for cell in cells:
            allowed[cell] = tuple(replies[i] for i in sorted({side_of[state] for state in cell}))
        origin = Origin(character, replies, sides=sides)
        yield Question(f"{character.name}: {words[fewer]}?", origin, allowed)


def any_of(states: Sequence[str], wordy: bool) -> str:
    """States as one lead. If they are `wordy`, they hold commas or "or" themselves.

    >>> any_of(["red", "pink", ""], False), any_of(["long, thin", "short"], True)
    ('red, pink or (blank)', 'long, thin; or short')
    """
    *most, last = (state or "(blank)" for state in states)
    if not most:
        return last
    return f"{'; '.join(most)}; or {last}" if wordy else f"{', '.join(most)} or {last}"
