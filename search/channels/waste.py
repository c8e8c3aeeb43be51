"""The search for symmetric channels, which minimises waste and so serves both goals.

Paul finds the number just if he can waste nothing. He keeps a chip alive just if he can waste no
more than the excess. A position's waste is the sum of its replies' wastes. Pennies can be sent to
any leaves, so it is also the larger of the position's excess and its core's waste.

Every search has a `floor` and a `cap`. It returns the least waste, if that is over the floor and at
most the cap. Otherwise it returns a waste that can be reached and is at most the floor, or a lower
bound that is over the cap.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd
from operator import add, sub
from typing import NamedTuple

from carole.search.channels.oracle import SKIPS_PER_TRY, Oracle
from carole.search.channels.rules import Move, Part, Rules, dot, is_sparse, row
from carole.search.liar.positions import Sums, counts_of
from carole.support.clock import Clock


@dataclass(slots=True)
class Entry:
    """What is known of the waste of a core."""

    lower: int
    upper: int | None = None  # that of `move`
    move: Move = ()
    likely: int = 0  # a lower bound that holds only for searches of at most `width`
    width: int = 0


class Level(NamedTuple):
    """The weight of a reply's part in some translation, and what each reply has room for."""

    weights: tuple[int, ...]
    room: int  # what the part may weigh before the reply wastes anything
    tight: int  # the same, less what the congruences rule out


class WasteOracle(Oracle):
    """A branch and bound over cores, with a memo."""

    def __init__(self, rules: Rules, memory: int, clock: Clock) -> None:
        super().__init__(rules, memory, clock)
        self.t = rules.replies
        self.drop = 3 if self.t == 2 else 2  # the questions that a translation usually takes
        self.memo: dict[tuple[Sums, int], Entry] = {}

    def finds_win(self, sums: Sums, q: int) -> bool:
        """Whether the waste can be kept to what the goal allows."""
        allowed = 0 if self.rules.finding else self.rules.excess(sums, q)
        return allowed >= 0 and self.waste(sums, q, allowed, allowed) <= allowed

    def move(self, core: Sums, q: int) -> Move:
        """The memo's move. A core that needs no search has its best chip parted from the rest."""
        empty = core.count(0)
        entry = self.memo.get((core[empty:], q))
        if entry is not None:
            return tuple((0,) * empty + part for part in entry.move)
        best = tuple(int(i == empty) for i in range(len(core)))
        rest = tuple(map(sub, counts_of(core), best))
        return (best, rest) + ((0,) * len(core),) * (self.t - 2)

    def waste(self, sums: Sums, q: int, floor: int, cap: int) -> int:
        """The waste of a position."""
        if not sums[0]:
            sums = sums[sums.count(0) :] or (0,)
        k = len(sums) - 1
        excess: int = max(dot(sums, row(self.t, q, k)) - self.t**q, 0)
        # One chip wastes nothing, and two with two replies no more than they must. A chip with q
        # lies left is at every leaf, whatever Paul does.
        if excess > cap or k == 0 or k >= q or sums[-2] <= (2 if self.t == 2 else 1):
            return excess
        return max(excess, self.core_waste(sums[:-1], q, max(floor, excess), cap))

    def core_waste(self, core: Sums, q: int, floor: int, cap: int) -> int:
        """The waste of a position that has no pennies and no empty first cell."""
        entry = self.memo.get((core, q))
        if entry is None:
            entry = self.memo[core, q] = Entry(self.by_arithmetic((*core, core[-1]), q))
        if entry.upper is not None and entry.upper <= max(floor, entry.lower):
            return entry.upper
        if entry.lower > cap:
            return entry.lower
        # Only a waste below `needed` would be news.
        needed = cap + 1 if entry.upper is None else min(cap + 1, entry.upper)
        if entry.width >= self.width and entry.likely >= needed:
            self.doubts += 1
            return needed
        before = self.doubts
        lower = max(entry.lower, self.by_translation(core, q, max(floor, entry.lower), needed - 1))
        if lower < needed:
            found = self.divide(core, q, max(floor, lower), needed - 1)
            if found is not None:
                entry.upper, entry.move = found
                needed = found[0]
            if needed > floor:
                lower = needed
        if self.doubts == before:
            entry.lower = lower
        else:
            entry.likely = lower
            entry.width = self.width
        return needed

    def divide(self, core: Sums, q: int, floor: int, cap: int) -> tuple[int, Move] | None:
        """The least waste and its move. The floor is tried first: it is tight, and mostly met."""
        division = Division(self, core, q)
        if floor < cap:
            before = self.doubts
            found = division.best(floor, floor)
            self.doubts = before  # A success needs no more, and a failure is searched again.
            if found is not None:
                return found
            division.failed.clear()
        return division.best(floor, cap)

    def by_arithmetic(self, sums: Sums, q: int) -> int:
        """A lower bound on the waste. Some later position is too heavy, or leaves leaves bare."""
        excess = self.rules.excess(sums, q)
        heavy = max(self.rules.forced_excesses(sums, q, heaviest=True), default=0)
        bare = -min(self.rules.forced_excesses(sums, q, heaviest=False), default=0)
        return max(0, excess, heavy, excess + bare)

    def by_translation(self, core: Sums, q: int, floor: int, cap: int) -> int:
        """A lower bound on the waste: a position wastes at least as much as its translation."""
        drop = self.drop if is_sparse(core, q - 2) else 2  # The core counts each chip a lie less.
        waste = self.waste(core, q - drop, floor, cap)
        return waste if waste > floor else 0


class Division:
    """The search for one move. It chooses one reply's part at a time, and that cell by cell."""

    def __init__(self, oracle: WasteOracle, core: Sums, q: int) -> None:
        self.oracle = oracle
        self.core = core
        self.k = len(core)
        self.left = q - 1  # the questions after the move
        self.below = (0, *core)  # the running sums after a reply that is true of no chip
        self.last = core.index(core[-1])  # the last cell with chips
        # The translations that bound the waste of every reply, by their number of lies.
        self.levels = {self.k: self.level(self.k)}
        for lies in reversed(range(self.k)):
            # A reply's chips have at most the lies left that they have now.
            if oracle.t == 2 and not is_sparse(core[: lies + 1], self.questions(lies + 1) - 2):
                break
            if self.questions(lies) >= 0:
                self.levels[lies] = self.level(lies)
        self.failed: dict[tuple[Part, int], int] = {}  # the greatest cap at which `share` failed

    def questions(self, lies: int) -> int:
        """The questions of the translation of a reply that has so many lies."""
        return self.left - self.oracle.drop * (self.k - lies)

    def level(self, lies: int) -> Level:
        t = self.oracle.t
        q = self.questions(lies)
        weights = row(t, q, lies)
        steady = max(0, min(lies - self.last - 1, q))  # questions in which no chip can leave
        heaviest = t ** (q - steady)
        for i in range(steady, 0, -1):
            later = row(t, q - i, lies)
            residue = self.core[-1] * sum(later[self.last + 1 + i :])
            if modulus := gcd(*later[: self.last + 1 + i]):
                heaviest -= (heaviest - residue) % modulus
            heaviest *= t
        fixed = dot(weights, self.below)
        return Level(weights, t**q - fixed, heaviest - fixed)

    def best(self, floor: int, cap: int) -> tuple[int, Move] | None:
        """The least waste and its move, or None if it is over the cap."""
        return self.share(counts_of(self.core), self.oracle.t, floor, cap)

    def waste_after(self, part: Part, floor: int, cap: int) -> int:
        """The waste after the reply that is true of `part`."""
        return self.oracle.waste(tuple(map(add, self.below, (*part, 0))), self.left, floor, cap)

    def share(self, chips: Part, replies: int, floor: int, cap: int) -> tuple[int, Move] | None:
        """The best way to share some chips among so many replies."""
        if replies == 1:
            waste = self.waste_after(chips, floor, cap)
            return (waste, (chips,)) if waste <= cap else None
        if self.failed.get((chips, replies), -1) >= cap:
            return None
        best = None
        caps = [cap]  # It falls as better moves are found, and `parts` sees that.
        for part in self.parts(chips, replies, (), caps, tied=True):
            rest = tuple(map(sub, chips, part))
            weights, room, _ = self.levels[self.k]
            own_cap = caps[0] - max(dot(weights, rest) - (replies - 1) * room, 0)
            own = self.waste_after(part, 0, own_cap)
            if own > own_cap:
                continue
            if others := self.share(rest, replies - 1, floor - own, caps[0] - own):
                best = own + others[0], (part, *others[1])
                caps[0] = best[0] - 1
                if best[0] <= max(floor, 0):
                    break
        if best is None:
            self.failed[chips, replies] = cap
        return best

    def parts(
        self, chips: Part, replies: int, start: Part, caps: list[int], tied: bool
    ) -> Iterator[Part]:
        """The parts for the next reply that begin with `start`, the most even first.

        The replies are alike, so this one may be given the greatest part in lexicographic order.
        `tied` says that all of them may have the same start.
        """
        j = len(start)
        if j > self.last:
            yield start + (0,) * (self.k - j)
            return
        low, high = self.limits(chips, replies, start, caps[0])
        if tied:
            low = max(low, -(-chips[j] // replies))
        # The count that would even out the translation which ends with this cell.
        weights = row(self.oracle.t, max(self.questions(j), j), j)
        even = (dot(weights, chips) + replies // 2) // replies - dot(weights, start)
        allowance = SKIPS_PER_TRY * self.oracle.width
        for count in outwards(even, low, high):
            if not low <= count <= high:
                continue
            if allowance <= 0:
                self.oracle.doubts += 1
                return
            self.oracle.tick()
            longer = (*start, count)
            if j < self.last and not self.may_fit(chips, replies, longer, caps[0]):
                allowance -= 1
                continue
            allowance -= SKIPS_PER_TRY
            own, others = self.translated_wastes(chips, replies, longer, caps[0])
            if own > caps[0]:
                high = count - 1
            elif others > caps[0]:
                low = count + 1
            elif own + others <= caps[0]:
                still_tied = tied and count * replies == chips[j]
                yield from self.parts(chips, replies, longer, caps, still_tied)

    def rooms(
        self, chips: Part, replies: int, start: Part, cap: int
    ) -> Iterator[tuple[tuple[int, ...], int, int]]:
        """For each level: the weights of the cells to come, and the room for them on each side."""
        j = len(start)
        for lies, (weights, room, tight) in self.levels.items():
            if lies >= j:
                if cap == 0:
                    step = gcd(*(w for w, count in zip(weights, chips, strict=False) if count))
                    room = tight - tight % step if step else tight
                taken = dot(weights, start)
                others = (replies - 1) * room - (dot(weights, chips[:j]) - taken)
                yield weights[j : self.last + 1], room - taken + cap, others + cap

    def limits(self, chips: Part, replies: int, start: Part, cap: int) -> tuple[int, int]:
        """The least and the greatest count of the next cell that weight allows."""
        total = chips[len(start)]
        low, high = 0, total
        for weights, own, others in self.rooms(chips, replies, start, cap):
            if weights[0]:
                high = min(high, own // weights[0])
                low = max(low, total - others // weights[0])
        return low, high

    def may_fit(self, chips: Part, replies: int, start: Part, cap: int) -> bool:
        """Whether the cells to come can fit, given that they weigh multiples of their gcd."""
        for weights, own, others in self.rooms(chips, replies, start, cap):
            step = gcd(*weights)
            if step and (own // step + others // step) * step < dot(weights, chips[len(start) :]):
                return False
        return True

    def translated_wastes(
        self, chips: Part, replies: int, start: Part, cap: int
    ) -> tuple[int, int]:
        """The waste of the translation that the cells so far settle, for this reply and the others.

        Each is only as exact as it takes to compare their sum with the cap. More chips waste more.
        """
        lies = len(start) - 1
        if lies not in self.levels:
            return 0, 0
        q = self.questions(lies)
        own = self.oracle.waste(tuple(map(add, self.below, start)), q, 0, cap)
        if own > cap or replies > 2:
            return own, 0
        other = tuple(map(add, self.below, map(sub, chips, start)))
        return own, self.oracle.waste(other, q, cap - own, cap - own)


def outwards(middle: int, low: int, high: int) -> Iterator[int]:
    """The numbers from `low` to `high`, those nearest to `middle` first.

    >>> list(outwards(3, 1, 4)), list(outwards(9, 1, 2))
    ([3, 2, 4, 1], [2, 1])
    """
    up = min(max(middle, low), high + 1)
    down = up - 1
    while up <= high or down >= low:
        if up <= high:
            yield up
        if down >= low:
            yield down
        up += 1
        down -= 1
