"""Playing the liar game with actual numbers, however many there are."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from carole.exact.liar import delta
from carole.search.liar.positions import sums_of
from carole.support.errors import InputError

Ranges = tuple[tuple[int, int], ...]  # the first and last number of each, in increasing order


class Choice(NamedTuple):
    """The set to ask about, and the rule to follow after a reply."""

    asked: Ranges
    rule_after: Callable[[bool], "Rule"]


Rule = Callable[["Turn"], Choice]


@dataclass(frozen=True)
class Turn:
    """Paul's view of a game in progress. It never changes: `after` gives the next turn."""

    candidates: tuple[Ranges, ...]  # [i]: the numbers that would have had i lies told of them
    questions_left: int
    _rule: Rule = field(repr=False, compare=False)

    @property
    def position(self) -> tuple[int, ...]:
        """How many candidates each cell holds."""
        return tuple(map(size, self.candidates))

    @property
    def secret(self) -> int | None:
        """The number, once it is known."""
        return joined(self.candidates)[0][0] if sum(self.position) == 1 else None

    @property
    def question(self) -> Ranges | None:
        """Is the number in one of these ranges? None once it is known."""
        return self._choice.asked if self.secret is None else None

    @cached_property
    def _choice(self) -> Choice:
        return self._rule(self)

    def after(self, *replies: bool) -> "Turn":
        """The turn after some more replies, each True for yes or False for no."""
        turn = self
        for i, reply in enumerate(replies, 1):
            if reply not in (True, False):
                raise InputError(f"Reply {i} is {reply!r}. It must be True or False.")
            if turn.question is None:
                raise InputError(f"Reply {i} is one too many: the number is {turn.secret}.")
            cells = []
            moving: Ranges = ()  # the numbers of the cell before that the reply speaks against
            for cell in turn.candidates:
                inside, outside = divide(cell, turn.question)
                cells.append(joined([inside if reply else outside, moving]))
                moving = outside if reply else inside
            turn = Turn(tuple(cells), turn.questions_left - 1, turn._choice.rule_after(bool(reply)))
            if not any(cells):
                raise InputError(f"With reply {i}, every number would need too many lies.")
        return turn


def size(ranges: Ranges) -> int:
    """How many numbers the ranges hold."""
    return sum(last - first + 1 for first, last in ranges)


def joined(sets: Iterable[Ranges]) -> Ranges:
    """The union of sets that do not overlap."""
    union: list[tuple[int, int]] = []
    for first, last in sorted(pair for ranges in sets for pair in ranges):
        if union and union[-1][1] + 1 == first:
            first = union.pop()[0]
        union.append((first, last))
    return tuple(union)


def lowest(ranges: Ranges, count: int) -> Ranges:
    """The lowest `count` numbers of the ranges."""
    taken = []
    for first, last in ranges:
        if count > 0:
            taken.append((first, min(last, first + count - 1)))
        count -= last - first + 1
    return tuple(taken)


def divide(ranges: Ranges, asked: Ranges) -> tuple[Ranges, Ranges]:
    """The numbers that are in the set asked about, and those that are not."""
    inside, outside = [], []
    for first, last in ranges:
        for low, high in asked:
            if max(first, low) <= min(last, high):
                if first < low:
                    outside.append((first, low - 1))
                inside.append((max(first, low), min(last, high)))
                first = high + 1
        if first <= last:
            outside.append((first, last))
    return tuple(inside), tuple(outside)


def first_turn(position: tuple[int, ...], questions: int, rule: Rule) -> Turn:
    """A turn in which the numbers 1, 2, ... have been dealt to the cells in order."""
    ends = zip(position, sums_of(position), strict=True)
    return Turn(tuple(((end - n + 1, end),) if n else () for n, end in ends), questions, rule)


def dealt_afresh(turn: Turn) -> Turn:
    """The same position with other numbers, so that each cell is a single range."""
    return first_turn(turn.position, turn.questions_left, turn._rule)


def by_steps(steps: list[Any], at: int | None) -> Rule:
    """Follow a certificate's strategy from a step, or from None where Paul's win is easy."""

    def rule(turn: Turn) -> Choice:
        position = turn.position
        sums = sums_of(position)
        below = (0, *sums[:-1])
        if at is None:  # At most two chips are not pennies. Asking about one of them parts them.
            first = sums.count(0)
            yes = [*sums[:first], 1, *below[first + 1 :]]
            after_yes = after_no = None
        else:  # The step may be for a harder position, so cut its question down.
            _, counts, inside, after_yes, after_no = steps[at]
            harder = (0, *sums_of(tuple(map(int, counts))))
            yes = [min(s, h + int(v)) for s, h, v in zip(sums, harder, inside, strict=False)]
        move = [y - low for y, low in zip(yes[:-1], below, strict=False)]
        # The pennies even out the weights of the two replies, as far as they can. With none asked
        # about, yes outweighs no by `lean`, and each penny that is asked about adds 2 to that.
        lean = delta(position, (*move, 0), turn.questions_left - 1)
        move.append(min(max((1 - lean) // 2, 0), position[-1]))
        asked = joined(map(lowest, turn.candidates, move))
        return Choice(asked, lambda reply: by_steps(steps, after_yes if reply else after_no))

    return rule


def halve(left: int, clean: int, right: int, questions: int) -> int:
    """The cut when there is no lie."""
    return (left + clean + right + 1) // 2


def by_cuts(cut: Callable[[int, int, int, int], int]) -> Rule:
    """Ask "Is it at most m?", given a search that says how many candidates to cut off."""

    def rule(turn: Turn) -> Choice:
        clean = turn.candidates[0]
        lied = joined(turn.candidates[1:])
        left = size(divide(lied, ((1, clean[0][0]),))[0]) if clean else size(lied)
        count = cut(left, size(clean), size(lied) - left, turn.questions_left)
        _, m = lowest(joined(turn.candidates), count)[-1]
        return Choice(((1, m),), lambda reply: rule)

    return rule
