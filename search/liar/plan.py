"""A short winning strategy, built a question at a time.

The positions that may arise are merged, wherever one that is at least as hard as two of them is
still won. Below its horizon the search says whether it is. Above it, the plan only hopes that
positions with room to spare are won, and fails if that turns out false.
"""

from dataclasses import dataclass, field

from carole.search.liar.kernels import WON
from carole.search.liar.oracle import FIRST_EFFORT, WORD, Oracle
from carole.search.liar.positions import (
    Sums,
    dominates,
    other_reply,
    quick_loss,
    quick_win,
    translations,
    weight,
)

NEIGHBOURS = 16  # the merged positions that another may join
GROWTH = 2
JOIN_FUEL = 2**12
MERGE_EFFORT, MERGE_FUEL = 50, 2**13


@dataclass
class Step:
    questions: int
    sums: Sums
    yes: Sums = ()
    then: list["Step | None"] = field(default_factory=list)  # after yes and no; None if easy


def weights(sums: Sums, q: int) -> list[tuple[int, int]]:
    """For each translation, its weight and the most that it may weigh."""
    return [(weight(game, m), 1 << m) for game, m in translations(sums, q) if m >= 0]


class Plan:
    """It hopes while over `horizon` questions are left. A merge then takes at most a 2^caution-th
    of the room that a position has to spare.
    """

    def __init__(self, oracle: Oracle, sums: Sums, q: int, horizon: int, caution: int) -> None:
        self.oracle, self.q, self.horizon, self.caution = oracle, q, horizon, caution
        self.steps: list[Step] = []
        easy = quick_win(sums, q, oracle.theorems)
        self.level = [] if easy else [Step(q, oracle.simplified(sums))]

    def reach_horizon(self, effort: int) -> bool:
        """Does the plan come to an end, or to positions that the search wins?"""
        while self.level and self.q > self.horizon:
            if not self.advance(effort, merging=self.q - 1 != self.horizon):
                return False
        return all(self.oracle.decide(step.sums, self.q, effort) == WON for step in self.level)

    def finish(self) -> list[Step]:
        """All the steps, for a plan whose positions are known to be won."""
        while self.level:
            effort = FIRST_EFFORT
            while not self.advance(effort, merging=True):
                effort *= 4
        return self.steps

    def advance(self, effort: int, merging: bool) -> bool:
        """Choose a question for each position of the level, and make the next level."""
        oracle, q, replies = self.oracle, self.q - 1, []
        for step in self.level:
            oracle.clock.tick()
            yes = step.yes or oracle.question(step.sums, self.q, effort, self.q > self.horizon)
            if yes is None:
                return False
            step.yes = yes
            pair = (yes, other_reply(step.sums, yes))
            hard = (not quick_win(reply, q, oracle.theorems) for reply in pair)
            replies.append(
                [oracle.simplified(r) if h else None for r, h in zip(pair, hard, strict=True)]
            )
        level: list[Step] = []
        homes: dict[Sums, Step] = {}
        for sums in sorted({sums for pair in replies for sums in pair if sums}, reverse=True):
            oracle.meter.charge(JOIN_FUEL)
            home = self.join(level, sums, q, merging)
            if home is None:
                level.append(home := Step(q, sums))
            homes[sums] = home
        for step, after in zip(self.level, replies, strict=True):
            step.then = [homes[sums] if sums else None for sums in after]
        self.steps += self.level
        self.level, self.q = level, q
        return True

    def join(self, level: list[Step], sums: Sums, q: int, merging: bool) -> Step | None:
        """A step of the level that is, or can be made, at least as hard as the position."""
        near = level[: -NEIGHBOURS - 1 : -1]
        for step in near:
            if dominates(step.sums, sums):
                return step
        for step in near if merging else ():
            merged = tuple(map(max, step.sums, sums))
            if self.may_merge(merged, sums, q):
                step.sums = merged
                return step
        return None

    def may_merge(self, merged: Sums, sums: Sums, q: int) -> bool:
        if q <= self.horizon:
            return q <= WORD and self.oracle.decide(merged, q, MERGE_EFFORT, MERGE_FUEL) == WON
        pairs = zip(weights(sums, q), weights(merged, q), strict=False)
        for (before, most), (after, _) in pairs:
            # Nor may a weight grow fast: that would soon use up any amount of room.
            if after - before > min((most - before) >> self.caution, before // GROWTH):
                return False
        return quick_loss(merged, q, self.oracle.theorems) is None
