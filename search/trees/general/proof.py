"""Choosing and writing the lemmas for a total.

A lemma rests on smaller sets only, so they are taken largest first, and every demand on a lemma is
known before its turn. What the memo has forgotten is searched for again.
"""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Generator
from functools import cache, reduce
from itertools import accumulate
from operator import and_, or_
from typing import TYPE_CHECKING, NamedTuple

from carole.search.games.sets import members
from carole.search.kernels import ANY_DEPTH
from carole.search.trees.general import NO_CAP, OVER

if TYPE_CHECKING:
    from carole.search.trees.general.explorer import GeneralExplorer


class Part(NamedTuple):
    size: int
    secrets: int
    cap: int
    question: int
    reply: int
    counted: int
    known: int  # the memo's lower bound


class Proof:
    def __init__(self, explorer: "GeneralExplorer") -> None:
        self.explorer, self.costs = explorer, explorer.packed.costs
        self.demands: dict[tuple[int, int], int] = {}  # by set and cap
        self.by_size: dict[int, list[tuple[int, int, str]]] = defaultdict(list)
        self.lemmas: list[str] = []

    def write(self, cap: int, bound: int) -> bytes:
        everyone = self.explorer.everyone
        self.demands[everyone, cap] = bound
        self.by_size[everyone.bit_count()].append((everyone, cap, "null,null,null"))
        for size in range(everyone.bit_count(), 0, -1):
            for candidates, cap, origin in self.by_size.pop(size, ()):
                bound = self.demands.pop((candidates, cap))
                for counted, parts in self.doubted(candidates, cap, bound):
                    self.answer(parts, bound - counted)
                depth = "" if cap == NO_CAP else f',"{cap}"'
                self.lemmas.append(f'["{bound}",{origin}{depth}]')
        return f"[{','.join(self.lemmas)}]".encode()

    def doubted(self, candidates: int, cap: int, bound: int) -> list[tuple[int, list[Part]]]:
        """The questions that counting leaves below a bound: theirs, and their open parts."""
        explorer, packed, found = self.explorer, self.explorer.packed, []
        explorer.appraise(candidates, cap, bound)
        ranges = explorer.path.ranges[0].tolist()
        for question, counted in enumerate(explorer.path.bounds[0].tolist()):
            if counted < bound:
                parts, cost = [], self.costs[question]
                for reply, slot in enumerate(packed.slots(question)):
                    if ranges[slot][0] != OVER:
                        size = (part := candidates & packed.masks[slot]).bit_count()
                        below = cap if cap == NO_CAP else explorer.cap_below(cap, cost, size)
                        parts.append(Part(size, part, below, question, reply, *ranges[slot]))
                found.append((counted, sorted(parts)))
        return found

    def shown(self, part: Part) -> int:
        return max(part.counted, self.demands.get((part.secrets, part.cap), 0))

    def demand(self, part: Part, bound: int) -> None:
        if bound > self.shown(part):
            if (part.secrets, part.cap) not in self.demands:
                origin = f"{len(self.lemmas)},{part.question},{part.reply}"
                self.by_size[part.size].append((part.secrets, part.cap, origin))
            self.demands[part.secrets, part.cap] = bound

    def search(self, part: Part, limit: int) -> int:
        explorer = self.explorer
        depth = explorer.key_depth(None if part.cap == NO_CAP else part.cap, part.size)
        return explorer.settle(part.secrets, depth, limit)

    def answer(self, parts: list[Part], lacking: int) -> None:
        """Demand enough of the parts, the smallest first, since they are cheap and shared."""
        lacking -= sum(self.shown(part) - part.counted for part in parts)
        for searching in (False, True):
            for part in parts:
                if lacking <= 0:
                    return
                have = self.shown(part)
                known = self.search(part, have + lacking) if searching else part.known
                self.demand(part, min(known, have + lacking))
                lacking -= self.shown(part) - have
        if lacking > 0:
            raise AssertionError("a lower bound in the memo is wrong")


# The lemmas for a worst case: small hard sets, each the union of those that it cites.
#
# A set is as hard as any that lies within it. So a lemma keeps only the secrets that its argument
# uses, and then serves wherever they stay together.

if TYPE_CHECKING:
    from carole.search.trees.general.explorer import GeneralExplorer

CHOICES = 12  # among the lemmas that would serve, or the secrets that would complete a leaf
Goal = tuple[int, tuple[int, ...], int]  # a set, the slots that leave it, and a bound to show


class Lemma(NamedTuple):
    bound: int
    common: int  # the slots that hold all its secrets
    idle: int  # the questions of those slots
    secrets: list[int]
    cited: list[int]


class Cores:
    """Slots and questions are bits of one number: each question's follows those of its slots."""

    def __init__(self, explorer: "GeneralExplorer") -> None:
        self.explorer, self.packed = explorer, explorer.packed
        costs, starts = self.packed.costs, self.packed.starts
        self.bits = [slot + q for q in range(len(costs)) for slot in self.packed.slots(q)]
        self.marks = [1 << starts[q + 1] + q for q in range(len(costs))]  # [question]
        self.all_marks = sum(self.marks)
        self.all_slots = (self.marks[-1] << 1) - 1 - self.all_marks
        by_cost = sorted(range(len(costs)), key=costs.__getitem__)
        self.prices = [costs[question] for question in by_cost]
        self.cheaper = [0, *accumulate((self.marks[question] for question in by_cost), or_)]
        self.signature = cache(self.slots_of)
        self.lemmas: list[Lemma] = []
        # Sets of lemmas: those that lie in each slot, and those with each bit set in their bound.
        self.within, self.planes = [0] * (self.all_marks.bit_length()), list[int]()

    def slots_of(self, secret: int) -> int:
        masks = zip(self.bits, self.packed.masks, strict=True)
        return sum(1 << bit for bit, mask in masks if mask >> secret & 1)

    def idle(self, common: int) -> int:
        """A carry runs into the mark of each question that has one of the slots."""
        return (common + self.all_slots) & self.all_marks

    def answered(self, lemma: int, bound: int) -> int:
        """The questions that leave a lemma's set whole, and cost what it lacks of a bound."""
        shown, _, idle, _, _ = self.lemmas[lemma]
        return idle & ~self.cheaper[bisect_left(self.prices, bound - shown)]

    def add(self, bound: int, common: int, secrets: list[int], cited: list[int]) -> int:
        bit = 1 << len(self.lemmas)
        for slot in members(common):
            self.within[slot] |= bit
        for plane in members(bound):
            self.planes[plane] |= bit
        self.lemmas.append(Lemma(bound, common, self.idle(common), secrets, cited))
        return len(self.lemmas) - 1

    def reaching(self, lemmas: int, bound: int) -> int:
        """Those of some lemmas that show at least a bound."""
        above = 0
        for plane in reversed(range(len(self.planes))):
            if bound >> plane & 1:
                lemmas &= self.planes[plane]
            else:
                above |= lemmas & self.planes[plane]
        return above | lemmas

    def best_known(self, goal: Goal, question: int, open_: int) -> int | None:
        """A lemma that answers a question, and as many as possible of the open ones."""
        (_, path, bound), choices = goal, list[int]()
        found = reduce(or_, [self.within[self.bits[s]] for s in self.packed.slots(question)])
        for slot in path:
            found &= self.within[self.bits[slot]]
        found = found and self.reaching(found, bound - self.packed.costs[question])
        while found and len(choices) < CHOICES:
            choices.append(found.bit_length() - 1)
            found ^= 1 << choices[-1]
        gains = {(self.answered(i, bound) & open_).bit_count(): i for i in choices}
        return gains[max(gains)] if gains else None

    def leaf(self, candidates: int, bound: int, open_: int) -> int:
        """As few secrets as counting needs, and as much alike as is quickly found."""
        scratch, close = self.explorer.scratch[0], self.packed.close
        depth = next(d for d, cost in enumerate(scratch.sums) if cost >= bound)
        size = next(n for n, needs in enumerate(scratch.needs) if needs >= depth)
        apart, left = list[int](), candidates
        while left and len(apart) < size + CHOICES:
            apart.append(secret := (left & -left).bit_length() - 1)
            left &= ~(close[secret] or 1 << secret)
        chosen = [*members(candidates)] if len(apart) < size else apart[: max(1, size - CHOICES)]
        common, rest = reduce(and_, map(self.signature, chosen)), apart[len(chosen) :]
        while len(chosen) < size:
            kept = [(self.idle(common & self.signature(s)) & open_).bit_count() for s in rest]
            chosen.append(rest.pop(kept.index(max(kept))))
            common &= self.signature(chosen[-1])
        return self.add(bound, common, chosen, [])

    def prove(self, goal: Goal, wishes: int) -> Generator[tuple[Goal, int], int, int]:
        """Yield the goals that this one needs, each with the questions that it had best answer."""
        (candidates, path, bound), explorer, packed = goal, self.explorer, self.packed
        if explorer.appraise(candidates, NO_CAP, bound)[0] >= bound:
            return self.leaf(candidates, bound, wishes)
        ranges, bounds = explorer.path.ranges[0].tolist(), explorer.path.bounds[0].tolist()
        ranks = explorer.scratch[0].ranks.tolist()
        asked = [q for q, cost in enumerate(packed.costs) if cost < bound]
        asked = [q for q in asked if bounds[q] < explorer.infinity]
        open_ = needed = sum(self.marks[question] for question in asked)
        cited = []
        for question in sorted(asked, key=lambda q: (bounds[q] >= bound, ranks[q])):
            if not open_ & self.marks[question]:
                continue
            if (lemma := self.best_known(goal, question, open_)) is None:
                wanted, doubted = bound - packed.costs[question], bounds[question] < bound
                slots = [slot for slot in packed.slots(question) if ranges[slot][0] >= 0]
                known = (slot for slot in slots if ranges[slot][doubted] >= wanted)
                slot = next(known, None)
                slot = self.failing(candidates, slots, wanted) if slot is None else slot
                lemma = yield (candidates & packed.masks[slot], (*path, slot), wanted), open_
            if self.lemmas[lemma].bound >= bound:
                return lemma
            cited.append(lemma)
            open_ &= ~self.answered(lemma, bound)
        answers = [self.answered(lemma, bound) for lemma in cited]
        for i in range(len(cited)):
            if not needed & ~reduce(or_, answers[:i] + answers[i + 1 :], 0):
                answers[i] = 0
        cited = [lemma for lemma, answered in zip(cited, answers, strict=True) if answered]
        return self.add(bound, reduce(and_, [self.lemmas[i].common for i in cited]), [], cited)

    def failing(self, candidates: int, slots: list[int], bound: int) -> int:
        """Search again for what the memo lacks."""
        parts = {slot: candidates & self.packed.masks[slot] for slot in slots}
        for slot in sorted(slots, key=lambda slot: -parts[slot].bit_count()):
            if self.explorer.settle(parts[slot], ANY_DEPTH, bound) >= bound:
                return slot
        raise AssertionError("a lower bound in the memo is wrong")

    def write(self, bound: int) -> bytes:
        self.planes = [0] * bound.bit_length()
        stack = [self.prove((self.explorer.everyone, (), bound), 0)]
        found: int | None = None
        while stack:
            try:
                needed = next(stack[-1]) if found is None else stack[-1].send(found)
            except StopIteration as end:
                found = end.value
                stack.pop()
            else:
                stack.append(self.prove(*needed))
                found = None
        used = {found or 0}
        for i in reversed(range(len(self.lemmas))):
            used.update(self.lemmas[i].cited if i in used else ())
        numbers, rows = {i: n for n, i in enumerate(sorted(used))}, self.packed.sets.rows.tolist()
        written = [
            [str(lemma.bound), [rows[s] for s in lemma.secrets], [numbers[i] for i in lemma.cited]]
            for lemma in map(self.lemmas.__getitem__, numbers)
        ]
        return json.dumps(written, separators=(",", ":")).encode()
