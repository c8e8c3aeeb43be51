"""Choosing and writing the lemmas of an adversary. This is plain Python, and a set is an integer.

A lemma says that a set costs at least so much. What the memo has forgotten is searched for again.
"""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Generator
from functools import cache, reduce
from itertools import accumulate
from operator import and_, or_
from typing import NamedTuple, Protocol

from carole.search.games.sets import members
from carole.search.trees.general import NO_CAP, OVER
from carole.search.trees.general.board import Packed
from carole.search.trees.general.survey import HIGH, LOW, Scratch
from carole.support.jit.machine import Ints

CHOICES = 12  # lemmas that would serve, or secrets for a leaf, to compare; more take longer


class Appraisal(NamedTuple):
    """The survey of one set. The next survey overwrites its arrays."""

    counted: int  # the set's own counting bound
    bounds: Ints  # [question]: its counting bound
    ranges: Ints  # [slot]: the counting bound on its part, or OVER; and the memo's lower bound
    scratch: Scratch


class Searcher(Protocol):
    """What a proof asks of the search."""

    packed: Packed

    def appraise(self, candidates: int, cap: int, limit: int) -> Appraisal: ...
    def search_again(self, candidates: int, cap: int, limit: int) -> int: ...


class Part(NamedTuple):
    """The candidates that may give one reply to a question."""

    size: int
    secrets: int
    cap: int
    question: int
    reply: int
    counted: int  # the counting bound
    known: int  # the memo's lower bound


class TotalProof:
    """The lemmas for a total. Each claims just the most that larger ones demand of it.

    A lemma rests on smaller sets only, so they are taken largest first, and every demand on a lemma
    is known before its turn.
    """

    def __init__(self, searcher: Searcher) -> None:
        self.searcher = searcher
        self.packed = searcher.packed
        self.demands: dict[tuple[int, int], int] = {}  # by set and cap
        self.by_size: dict[int, list[tuple[int, int, str]]] = defaultdict(list)  # set, cap, source
        self.lemmas: list[str] = []

    def write(self, cap: int, bound: int) -> bytes:
        """The JSON that proves a bound on all the secrets."""
        everyone = self.packed.sets.everyone
        self.demands[everyone, cap] = bound
        self.by_size[everyone.bit_count()].append((everyone, cap, "null,null,null"))
        for size in range(everyone.bit_count(), 0, -1):
            for candidates, cap, source in self.by_size.pop(size, ()):
                bound = self.demands.pop((candidates, cap))
                for counted, parts in self.doubted(candidates, cap, bound):
                    self.answer(parts, bound - counted)
                depth = "" if cap == NO_CAP else f',"{cap}"'
                self.lemmas.append(f'["{bound}",{source}{depth}]')
        return f"[{','.join(self.lemmas)}]".encode()

    def doubted(self, candidates: int, cap: int, bound: int) -> list[tuple[int, list[Part]]]:
        """For each question that counting leaves below a bound: its own, and its open parts."""
        packed = self.packed
        appraisal = self.searcher.appraise(candidates, cap, bound)
        ranges = appraisal.ranges.tolist()
        found = []
        for question, counted in enumerate(appraisal.bounds.tolist()):
            if counted >= bound:
                continue
            parts = []
            for reply, slot in enumerate(packed.slots(question)):
                if ranges[slot][LOW] != OVER:
                    secrets = candidates & packed.masks[slot]
                    size = secrets.bit_count()
                    cost = packed.costs[question]
                    below = cap if cap == NO_CAP else packed.cap_below(cap, cost, size)
                    parts.append(Part(size, secrets, below, question, reply, *ranges[slot]))
            found.append((counted, sorted(parts)))
        return found

    def shown(self, part: Part) -> int:
        """The bound on a part that counting and the demands so far give."""
        return max(part.counted, self.demands.get((part.secrets, part.cap), 0))

    def demand(self, part: Part, bound: int) -> None:
        """Have a lemma show a bound on a part, unless it is shown already."""
        if bound > self.shown(part):
            if (part.secrets, part.cap) not in self.demands:
                source = f"{len(self.lemmas)},{part.question},{part.reply}"
                self.by_size[part.size].append((part.secrets, part.cap, source))
            self.demands[part.secrets, part.cap] = bound

    def answer(self, parts: list[Part], lacking: int) -> None:
        """Demand enough of the parts, the smallest first, since they are cheap and shared."""
        lacking -= sum(self.shown(part) - part.counted for part in parts)
        for searching in (False, True):
            for part in parts:
                if lacking <= 0:
                    return
                have = self.shown(part)
                known = part.known
                if searching:
                    known = self.searcher.search_again(part.secrets, part.cap, have + lacking)
                self.demand(part, min(known, have + lacking))
                lacking -= self.shown(part) - have
        if lacking > 0:
            raise AssertionError("a lower bound in the memo is wrong")


class Goal(NamedTuple):
    """A worst case that is to be shown."""

    candidates: int
    path: tuple[int, ...]  # the slots that lead to them
    bound: int
    wishes: int  # the questions that its lemma had best answer


class Lemma(NamedTuple):
    """A hard set: a leaf that lists its secrets, or the union of the lemmas that it cites."""

    bound: int
    common: int  # the slots that hold all its secrets
    idle: int  # the questions of those slots, which may leave it whole
    secrets: list[int]
    cited: list[int]


class WorstProof:
    """The lemmas for a worst case, on sets that are as small as is quickly found.

    A set is as hard as any that lies within it. So a lemma keeps only the secrets that its argument
    uses, and then serves wherever they stay together.

    A set of slots or of questions is one number, in which each question's bit, its *mark*, follows
    the bits of its slots. A set of lemmas is a number too.
    """

    def __init__(self, searcher: Searcher) -> None:
        self.searcher = searcher
        self.packed = packed = searcher.packed
        questions = range(len(packed.costs))
        self.bits = [slot + q for q in questions for slot in packed.slots(q)]  # [slot]
        self.marks = [1 << (packed.starts[q + 1] + q) for q in questions]  # [question]
        self.all_marks = sum(self.marks)
        self.all_slots = (self.marks[-1] << 1) - 1 - self.all_marks
        by_cost = packed.board.by_cost.tolist()
        self.prices = [packed.costs[question] for question in by_cost]
        self.cheapest = [0, *accumulate((self.marks[q] for q in by_cost), or_)]  # [how many]
        self.slots_of = cache(self.find_slots)
        self.lemmas: list[Lemma] = []
        self.within = [0] * self.all_marks.bit_length()  # [a slot's bit]: the lemmas that lie in it
        self.planes: list[int] = []  # [i]: the lemmas whose bound has bit i set

    def find_slots(self, secret: int) -> int:
        """The slots that hold a secret."""
        masks = zip(self.bits, self.packed.masks, strict=True)
        return sum(1 << bit for bit, mask in masks if mask >> secret & 1)

    def idle(self, common: int) -> int:
        """The questions that have one of some slots: a carry runs into the mark of each."""
        return (common + self.all_slots) & self.all_marks

    def answered(self, lemma: int, bound: int) -> int:
        """The questions that leave a lemma's set whole, and cost what it lacks of a bound."""
        shown, _, idle, _, _ = self.lemmas[lemma]
        return idle & ~self.cheapest[bisect_left(self.prices, bound - shown)]

    def add(self, bound: int, common: int, secrets: list[int], cited: list[int]) -> int:
        """Make a lemma, and return its number."""
        bit = 1 << len(self.lemmas)
        for slot in members(common):
            self.within[slot] |= bit
        for plane in members(bound):
            self.planes[plane] |= bit
        self.lemmas.append(Lemma(bound, common, self.idle(common), secrets, cited))
        return len(self.lemmas) - 1

    def reaching(self, lemmas: int, bound: int) -> int:
        """Those of some lemmas that show at least a bound. All are compared at once, bit by bit."""
        above = 0
        for plane in reversed(range(len(self.planes))):
            if bound >> plane & 1:
                lemmas &= self.planes[plane]
            else:
                above |= lemmas & self.planes[plane]
        return above | lemmas

    def best_known(self, goal: Goal, question: int, unanswered: int) -> int | None:
        """A recent lemma that answers a question, and as many as possible of the others."""
        found = reduce(or_, [self.within[self.bits[slot]] for slot in self.packed.slots(question)])
        for slot in goal.path:
            found &= self.within[self.bits[slot]]
        if not found:
            return None
        found = self.reaching(found, goal.bound - self.packed.costs[question])
        choices: list[int] = []
        while found and len(choices) < CHOICES:
            choices.append(found.bit_length() - 1)
            found ^= 1 << choices[-1]
        gains = {(self.answered(i, goal.bound) & unanswered).bit_count(): i for i in choices}
        return gains[max(gains)] if gains else None

    def leaf(self, goal: Goal, scratch: Scratch) -> int:
        """A lemma with as few secrets as counting needs, and as much alike as is quickly found."""
        depth = next(depth for depth, cost in enumerate(scratch.sums) if cost >= goal.bound)
        size = next(size for size, needs in enumerate(scratch.needs) if needs >= depth)
        apart: list[int] = []  # No leaf of a strategy can hold two of these.
        left = goal.candidates
        while left and len(apart) < size + CHOICES:
            secret = (left & -left).bit_length() - 1
            apart.append(secret)
            left &= ~(self.packed.close[secret] or 1 << secret)
        chosen = apart[: max(1, size - CHOICES)]
        if len(apart) < size:
            chosen = [*members(goal.candidates)]
        rest = apart[len(chosen) :]
        common = reduce(and_, map(self.slots_of, chosen))
        while len(chosen) < size:
            kept = [(self.idle(common & self.slots_of(s)) & goal.wishes).bit_count() for s in rest]
            chosen.append(rest.pop(kept.index(max(kept))))
            common &= self.slots_of(chosen[-1])
        return self.add(goal.bound, common, chosen, [])

    def union(self, bound: int, cited: list[int], needed: int) -> int:
        """A lemma that cites just enough of some others to answer the `needed` questions."""
        answers = [self.answered(lemma, bound) for lemma in cited]
        for i in range(len(cited)):
            if not needed & ~reduce(or_, answers[:i] + answers[i + 1 :], 0):
                answers[i] = 0
        cited = [lemma for lemma, answered in zip(cited, answers, strict=True) if answered]
        return self.add(bound, reduce(and_, [self.lemmas[i].common for i in cited]), [], cited)

    def hard_slot(self, candidates: int, known: dict[int, int], bound: int) -> int:
        """A slot whose part reaches a bound. If none is `known` to, search the largest first."""
        for slot, low in known.items():
            if low >= bound:
                return slot
        parts = {slot: candidates & self.packed.masks[slot] for slot in known}
        for slot in sorted(parts, key=lambda slot: -parts[slot].bit_count()):
            if self.searcher.search_again(parts[slot], NO_CAP, bound) >= bound:
                return slot
        raise AssertionError("a lower bound in the memo is wrong")

    def prove(self, goal: Goal) -> Generator[Goal, int, int]:
        """Return a lemma for a goal. Yield each goal that this needs, and be sent its lemma."""
        candidates, path, bound, _ = goal
        packed = self.packed
        appraisal = self.searcher.appraise(candidates, NO_CAP, bound)
        if appraisal.counted >= bound:
            return self.leaf(goal, appraisal.scratch)
        bounds = appraisal.bounds.tolist()
        ranges = appraisal.ranges.tolist()
        ranks = appraisal.scratch.ranks.tolist()
        cheap = [question for question, cost in enumerate(packed.costs) if cost < bound]
        asked = [question for question in cheap if bounds[question] < packed.infinity]
        unanswered = needed = sum(self.marks[question] for question in asked)
        cited = []
        for question in sorted(asked, key=lambda q: (bounds[q] >= bound, ranks[q])):
            if not unanswered & self.marks[question]:
                continue
            lemma = self.best_known(goal, question, unanswered)
            if lemma is None:
                wanted = bound - packed.costs[question]
                side = LOW if bounds[question] >= bound else HIGH  # counting's bound, or the memo's
                known = {s: ranges[s][side] for s in packed.slots(question) if ranges[s][LOW] >= 0}
                slot = self.hard_slot(candidates, known, wanted)
                part = candidates & packed.masks[slot]
                lemma = yield Goal(part, (*path, slot), wanted, unanswered)
            if self.lemmas[lemma].bound >= bound:
                return lemma
            cited.append(lemma)
            unanswered &= ~self.answered(lemma, bound)
        return self.union(bound, cited, needed)

    def prove_all(self, bound: int) -> int:
        """The lemma for all the secrets. Goals may nest too deeply for Python's own stack."""
        self.planes = [0] * bound.bit_length()
        stack = [self.prove(Goal(self.packed.sets.everyone, (), bound, 0))]
        lemma: int | None = None
        while stack:
            try:
                goal = next(stack[-1]) if lemma is None else stack[-1].send(lemma)
            except StopIteration as end:
                lemma = end.value
                stack.pop()
            else:
                stack.append(self.prove(goal))
                lemma = None
        assert lemma is not None
        return lemma

    def write(self, bound: int) -> bytes:
        """The JSON that proves a bound on all the secrets, without the lemmas that went unused."""
        used = {self.prove_all(bound)}
        for i in reversed(range(len(self.lemmas))):
            if i in used:
                used.update(self.lemmas[i].cited)
        numbers = {i: number for number, i in enumerate(sorted(used))}
        rows = self.packed.sets.rows.tolist()
        written = [
            [str(lemma.bound), [rows[s] for s in lemma.secrets], [numbers[i] for i in lemma.cited]]
            for lemma in map(self.lemmas.__getitem__, numbers)
        ]
        return json.dumps(written, separators=(",", ":")).encode()
