"""Playing a certificate's strategy for a variant with actual numbers, however many there are."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from carole.search.channels.rules import Move, Rules
from carole.search.liar.positions import sums_of
from carole.search.liar.turn import Ranges, divide, joined, lowest, size

Piles = tuple[Ranges, ...]  # [i]: the numbers that would have had i lies told of them


def dealt(position: Sequence[int]) -> Piles:
    """The numbers 1, 2, ..., dealt to the cells in order."""
    ends = zip(position, sums_of(tuple(position)), strict=True)
    return tuple(((end - n + 1, end),) if n else () for n, end in ends)


def after_reply(rules: Rules, piles: Piles, named: Ranges, reply: int) -> Piles:
    """The piles after a reply which says that the number is in `named`."""
    later = []
    moving: Ranges = ()
    for pile in piles:
        inside, outside = divide(pile, named)
        later.append(joined([inside, moving]))
        moving = outside if rules.may_be_false(reply) else ()
    return tuple(later)


def spread(count: int, held: Sequence[int], room: Sequence[int]) -> list[int]:
    """Share out chips within each reply's room, so that the replies come to hold about as many.

    >>> spread(5, held=[2, 0, 0], room=[9, 9, 1])
    [1, 3, 1]
    """

    def up_to(level: int) -> list[int]:
        return [min(max(level - has, 0), most) for has, most in zip(held, room, strict=True)]

    low, high = 0, max(held) + count + 1  # The greatest level that the chips can fill is `low`.
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if sum(up_to(middle)) <= count else (low, middle)
    shares = up_to(low)
    for reply, more in enumerate(up_to(low + 1)):
        if sum(shares) < count:
            shares[reply] = more
    return shares


def copied(rules: Rules, move: Move, position: Sequence[int]) -> Move:
    """A move for an easier position, in which each chip has the true reply of its partner.

    To find the number, each of our chips needs a partner with no more lies told. To keep one alive,
    each chip of the harder position needs such a partner among ours.
    """
    held = [0] * rules.replies
    # For each cell and reply: the chips of the harder position that have no partner yet.
    unpaired = [list(cell) for cell in zip(*move, strict=True)]
    cells = []
    for i, count in enumerate(position):
        shares = [0] * rules.replies
        partners = unpaired[i::-1] if rules.finding else [*unpaired[i:], [count] * rules.replies]
        for room in partners:
            for reply, more in enumerate(spread(min(count - sum(shares), sum(room)), held, room)):
                shares[reply] += more
                held[reply] += more
                room[reply] -= more
        cells.append(shares)
    return tuple(zip(*cells, strict=True))


@dataclass(frozen=True)
class Round:
    """Paul's view of a game in progress. It never changes: `after` gives the next round."""

    rules: Rules
    piles: Piles
    questions_left: int
    steps: list[Any] = field(repr=False, compare=False)  # of the certificate
    at: int | None  # the step that serves for this position

    @property
    def position(self) -> tuple[int, ...]:
        """How many numbers each cell holds."""
        return tuple(map(size, self.piles))

    @property
    def is_over(self) -> bool:
        """Whether the number is found or, if the goal is to keep one alive, no question is left."""
        return sum(self.position) <= 1 if self.rules.finding else self.questions_left == 0

    @cached_property
    def move(self) -> Move:
        """For each reply, how many numbers of each cell it is true of."""
        assert self.at is not None
        harder = tuple(tuple(map(int, part)) for part in self.steps[self.at][2])
        return copied(self.rules, harder, self.position)

    @cached_property
    def sets(self) -> tuple[Ranges, ...]:
        """For each reply, the numbers that it is true of. The first takes the lowest of a cell."""
        left = self.piles
        sets = []
        for part in self.move:
            sets.append(joined(map(lowest, left, part)))
            left = tuple(divide(pile, sets[-1])[1] for pile in left)
        return tuple(sets)

    def after(self, reply: int) -> "Round":
        """The round after a reply. It has no numbers left if Carole may not give that reply."""
        return self.step(reply).useful()

    def step(self, reply: int) -> "Round":
        assert self.at is not None
        return replace(
            self,
            piles=after_reply(self.rules, self.piles, self.sets[reply], reply),
            questions_left=self.questions_left - 1,
            at=self.steps[self.at][3][reply],
        )

    def useful(self) -> "Round":
        """The same round, less any questions to find the number whose true reply Paul knows."""
        now = self
        while now.rules.finding and not now.is_over:
            possible = [reply for reply, part in enumerate(now.move) if any(part)]
            if len(possible) > 1:
                break
            now = now.step(possible[0])
        return now


def first_round(rules: Rules, position: Sequence[int], questions: int, steps: list[Any]) -> Round:
    """The start of the game that a certificate's steps win."""
    return Round(rules, dealt(position), questions, steps, 0 if steps else None).useful()
