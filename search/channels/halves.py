"""The searches for half-lies, in which a chip has no fixed weight.

Instead they work out what a core is worth in pennies, since a penny ends at just one leaf, which
Paul may choose. To find the number, the core must be at distinct leaves, and should fill few. To
keep a chip alive, it should fill many, and pennies must fill the rest.
"""

import heapq
from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import ceil
from operator import sub

from carole.search.channels.cuts import Cut, corner, last_polygon, next_polygon, question
from carole.search.channels.oracle import SKIPS_PER_TRY, Oracle
from carole.search.channels.rules import Move, Part, Rules
from carole.search.liar.positions import Sums, counts_of, non_pennies, sums_of
from carole.support.clock import Clock


class TableOracle(Oracle):
    """For any number of lies and either goal: a branch and bound over boxes of moves.

    A core's *cost* is the leaves that it fills when the goal is to find, and otherwise those that
    it leaves bare. Either way Paul wants it small.
    """

    def __init__(self, rules: Rules, memory: int, clock: Clock) -> None:
        super().__init__(rules, memory, clock)
        self.memo: dict[tuple[Sums, int], tuple[int, Part]] = {}  # the cost, and the part for yes
        self.counting: dict[int, list[Cut]] = {}  # for each k and q: no more chips than leaves

    def finds_win(self, sums: Sums, q: int) -> bool:
        """Whether the pennies fit beside the core, or are enough for what it leaves bare."""
        pennies = sums[-1] - non_pennies(sums)
        cost = self.cost(sums[:-1], q)
        return cost + pennies <= 1 << q if self.rules.finding else cost <= pennies

    def cuts(self, k: int, q: int) -> list[Cut]:
        """Only that each chip needs a leaf."""
        if not self.rules.finding:
            return []
        chain = self.counting.setdefault(k, [Cut(0, (1,) * (k + 1), 1)])
        while len(chain) <= q:
            chain.append(question(chain[-1], chain[-1]))
        return [chain[q]]

    def move(self, core: Sums, q: int) -> Move:
        """The table's move."""
        self.cost(core, q)
        yes = self.memo[core, q][1]
        return yes, tuple(map(sub, counts_of(core), yes))

    def cost(self, core: Sums, q: int) -> int:
        """The least cost of a core. It is over 2^q if Paul cannot even tell its chips apart."""
        known = self.memo.get((core, q))
        if known is None:
            known = self.memo[core, q] = self.search(core, q)
        return known[0]

    def search(self, core: Sums, q: int) -> tuple[int, Part]:
        """The least cost, and the part for yes that reaches it."""
        counts = counts_of(core)
        none = (0,) * len(core)
        chips = sum(counts)
        if self.rules.finding and (chips <= 1 or chips > 1 << q or q == 0):
            return chips, none  # A single chip for which "no" is true can never be lied about.
        if not self.rules.finding and (chips == 0 or q == 0):
            return (0 if chips else 1 << q), none
        boxes = [(0, 0, none, counts)]  # with a bound on the cost, and the box's size
        while True:
            self.tick()
            bound, _, low, high = heapq.heappop(boxes)
            # The earlier a cell, the more its chips matter.
            spans = [
                (b - a) << (len(core) - i) for i, (a, b) in enumerate(zip(low, high, strict=True))
            ]
            if not any(spans) or bound > 1 << q:
                return bound, low
            i = spans.index(max(spans))
            middle = (low[i] + high[i]) // 2
            for box in (
                (low, (*high[:i], middle, *high[i + 1 :])),
                ((*low[:i], middle + 1, *low[i + 1 :]), high),
            ):
                size = sum(box[1]) - sum(box[0])
                heapq.heappush(boxes, (self.bound(core, q - 1, *box), size, *box))

    def bound(self, core: Sums, left: int, low: Part, high: Part) -> int:
        """A lower bound on the cost of the moves whose part for yes is in a box. Exact for one."""
        if not self.rules.finding:
            low, high = high, low
        after_no = tuple(map(sub, core, high))
        on_no = self.cost(after_no, left)
        # The chips that "no" turns into pennies. Fewer would leave more in the core, at no gain.
        if self.rules.finding:
            on_no += high[-1]
            if on_no > 1 << left:
                return (2 << left) + 1
            on_yes = self.cost(sums_of(low), left)
            return on_yes + on_no if on_yes <= 1 << left else (2 << left) + 1
        return self.cost(sums_of(low), left) + max(on_no - high[-1], 0)


@dataclass(slots=True)
class Entry:
    """The fewest leaves that some chips with a lie left are known to need."""

    leaves: int
    yes: int  # how many of them to ask about
    width: int | None  # that of the search; None if no wider one can do better


class PolygonOracle(Oracle):
    """For finding a number despite one lie. The polygons of `cuts` are nearly exact bounds."""

    def __init__(self, rules: Rules, memory: int, clock: Clock) -> None:
        super().__init__(rules, memory, clock)
        self.polygons = [last_polygon()]
        self.corners: list[list[int]] = []  # for each q, the chips of cell 0 at each corner
        self.memo: dict[tuple[int, int], Entry] = {}

    def cuts(self, k: int, q: int) -> list[Cut]:
        """The sides of the polygon."""
        while len(self.corners) <= q:
            self.tick()
            if len(self.polygons) == len(self.corners):
                self.polygons.append(next_polygon(self.polygons[-1]))
            self.corners.append([int(corner(*pair)[0]) for pair in pairwise(self.polygons[-1])])
        return self.polygons[q]

    def finds_win(self, sums: Sums, q: int) -> bool:
        """Whether the pennies fit beside the other chips."""
        if self.quick_loss(sums, q):
            return False
        return self.leaves(sums[0], q) + sums[1] - sums[0] <= 1 << q

    def move(self, core: Sums, q: int) -> Move:
        """The memo's move."""
        (n,) = core
        yes = self.memo[n, q].yes if n > 1 else 0
        return (yes,), (n - yes,)

    def estimate(self, n: int, q: int) -> Fraction:
        """A lower bound on the leaves that n chips need. It is convex in n, which must fit."""
        side = self.polygons[q][bisect_left(self.corners[q], n)]
        return (1 << q) - Fraction(side.b - side.a[0] * n, side.a[1])

    def leaves(self, n: int, q: int) -> int:
        """The fewest leaves for n chips, which the polygon must allow. Over 2^q if they lose."""
        if n <= 1:
            return n
        entry = self.memo.get((n, q))
        if entry is None or (entry.width is not None and entry.width < self.width):
            entry = self.memo[n, q] = self.search(n, q, entry or Entry((1 << q) + 1, 0, 0))
        elif entry.width is not None:
            self.doubts += 1
        return entry.leaves

    def search(self, n: int, q: int, best: Entry) -> Entry:
        """Go out both ways from the move with the best estimate, until none can do better."""
        half = 1 << q - 1
        most = self.corners[q - 1][-1]

        def on_no(yes: int) -> Fraction:
            return self.estimate(n - yes, q - 1) + yes

        def total(yes: int) -> Fraction:
            return self.estimate(yes, q - 1) + on_no(yes)

        low, high = max(0, n - most), min(n, most)
        low += bisect_left(range(low, high + 1), True, key=lambda yes: on_no(yes) <= half)
        middle = low + bisect_left(range(low, high), True, key=lambda v: total(v + 1) >= total(v))
        before = self.doubts
        least = ceil(self.estimate(n, q))
        for side in range(middle, high + 1), range(middle - 1, low - 1, -1):
            allowance = SKIPS_PER_TRY * self.width
            for yes in side:
                self.tick()
                if best.leaves <= least or total(yes) > best.leaves - 1:
                    break
                if allowance <= 0:
                    self.doubts += 1
                    break
                allowance -= 1
                if ceil(on_no(yes)) + ceil(self.estimate(yes, q - 1)) < best.leaves:
                    allowance -= SKIPS_PER_TRY
                    costs = self.leaves(yes, q - 1), self.leaves(n - yes, q - 1) + yes
                    if max(costs) <= half and sum(costs) < best.leaves:
                        best = Entry(sum(costs), yes, 0)
        if best.leaves <= least:
            self.doubts = before  # Whatever was left untried, it could not have done better.
        return Entry(best.leaves, best.yes, None if self.doubts == before else self.width)
