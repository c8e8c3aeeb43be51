"""Driving the general kernels. Strategies and proofs are walked here, a set at a time."""

from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.games.sets import as_set, members
from carole.search.kernels import ANY_DEPTH, INFINITY
from carole.search.kernels.memo import NO_QUESTION
from carole.search.kernels.stack import FRAME, PART, RUN, record
from carole.search.parallel.threads import Team
from carole.search.trees.bitset.explorer import Remembering
from carole.search.trees.counting import Counting, new_counting
from carole.search.trees.explorer import Probe
from carole.search.trees.general import NO_CAP, search
from carole.search.trees.general.board import Packed, WideMemo, ceiling, rounded, wide_kernels
from carole.search.trees.general.proof import Cores, Proof
from carole.search.trees.general.search import Path
from carole.search.trees.general.survey import Scratch
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.jit.machine import Ints, Records

# Where replies overlap, a secret lies in many branches, and a tree may be exponentially large.
MOST_NODES, NODE_BYTES = 2**19, 2**12
GROWN = record("written worst least_worst least_total", object)


@dataclass(frozen=True)
class Tree:
    run: Records  # one GROWN
    questions: Ints
    depths: Ints  # [kind]: the most that it costs


def cap_of(depth: int) -> int:
    return NO_CAP if depth == ANY_DEPTH else ~depth


class GeneralExplorer(Remembering):
    def __init__(
        self, game: Game, kinds: Kinds, worst: bool, memory: int, clock: Clock, by: Any = None
    ) -> None:
        self.packed = packed = Packed(game, kinds, worst, memory, clock, by)
        super().__init__(packed.words + 1, game.free, worst, memory, clock)
        self.game, self.layout, self.everyone = game, packed.layout, packed.sets.everyone
        self.infinity, self.kernels = INFINITY, search
        self.wide_memo: WideMemo | None = None
        self.guide = self  # it chooses where the memo has no question
        if packed.wide:
            near = rounded(game)
            self.guide = GeneralExplorer(near, Kinds.of(near), worst, memory, clock, kinds.weights)
            self.infinity = ceiling(game, worst)
            self.kernels = wide_kernels(self.infinity, clock.tick)  # type: ignore[assignment]
            self.wide_memo = WideMemo(len(kinds.rows), self.infinity, memory)
        self.scratch: list[Scratch] = []  # [thread]
        self.add_thread()
        self.path = self.new_path(1)  # for one set at a time
        self.counted = self.appraise(self.everyone, NO_CAP, 0)[0]

    def numbers(self, *shape: int) -> Ints:
        return np.zeros(shape, self.packed.kind)

    def records(self, fields: Any, *shape: int) -> Records:
        if not self.packed.wide:
            return np.zeros(shape, fields)
        return np.zeros(shape, record(" ".join(fields.names), object)).view(np.recarray)

    def new_path(self, height: int) -> Path:
        questions, slots = len(self.packed.costs), len(self.packed.masks)
        return Path(
            self.records(RUN, 1),
            self.records(FRAME, height),
            self.numbers(height + 1, self.packed.words + 1),
            self.numbers(height, questions),
            self.numbers(height, questions),
            self.records(PART, height, max(map(len, self.game.replies))),
            np.ones(questions, np.int64),
            self.numbers(height, slots, 2),
            self.numbers(height, questions),
        )

    def add_thread(self) -> None:
        packed, size = self.packed, len(self.packed.order)
        lengths = len(packed.masks), len(packed.costs), len(packed.costs) + 1, size + 1
        sizes, places, sums, needs = map(self.numbers, lengths)
        counting = new_counting(size)
        if packed.wide:
            counting = Counting(*(self.numbers(*array.shape) for array in counting))
        part, left = self.numbers(packed.words + 1), self.numbers(packed.words)
        ranks = np.zeros(len(packed.costs))
        self.scratch.append(Scratch(sizes, places, sums, needs, part, left, ranks, counting))

    def key_depth(self, depth: int | None, size: int) -> int:
        """A cap may be any number, so it is kept clear of ANY_DEPTH by turning it negative."""
        cap = NO_CAP if depth is None or self.worst else self.cap_below(depth, 0, size)
        return ANY_DEPTH if cap == NO_CAP else ~cap

    def cap_below(self, cap: int, cost: int, size: int) -> int:
        binds = 0 <= cap - cost < (size - self.free) * self.layout.dearest
        return cap - cost if binds else NO_CAP

    def place(self, path: Path, candidates: int, cap: int) -> None:
        path.sets[0, :-1], path.sets[0, -1] = self.packed.rows_of([candidates])[0], cap

    def probe(self, candidates: int, depth: int, limit: int) -> Probe:
        def start(height: int) -> Path:
            path = self.new_path(height)
            self.place(path, candidates, cap_of(depth))
            root = path.frames[0]
            root["limit"], root["moves"] = min(limit, self.infinity), -1
            root["question"], root["objects"] = NO_QUESTION, candidates.bit_count()
            return path

        return Probe(start, limit)

    def advance(self, probe: Probe, team: Team | None = None) -> int | None:
        return super().advance(probe, None if self.packed.wide else team)

    def search(self, thread: int, stack: Any, fuel: int) -> int:
        memo: Any = self.wide_memo or self.memo
        scratch = self.scratch[thread]
        return self.kernels.search_general(self.layout, scratch, memo, stack, self.posts, fuel)

    def make_room(self, team: Team | None = None) -> None:
        if self.wide_memo:
            self.wide_memo.make_room()
        else:
            super().make_room(team)

    def appraise(self, candidates: int, cap: int, limit: int | None) -> tuple[int, int]:
        """Survey a set into `path`, below a limit; or with none, just choose its question."""
        self.clock.tick()
        self.place(self.path, candidates, cap)
        memo: Any = self.wide_memo or self.memo
        below = self.infinity if limit is None else limit
        return self.kernels.appraise(
            self.layout, self.scratch[0], memo, self.path, below, limit is None
        )

    def choose(self, candidates: int, cap: int) -> int:
        if not self.wide_memo:
            return self.appraise(candidates, cap, None)[1]
        question = self.wide_memo.look_up(np.array([candidates, cap], object))[2]
        return self.guide.choose(candidates, NO_CAP) if question == NO_QUESTION else question

    def best_question(self, secrets: Indexes, left: int | None, within: int) -> int:
        candidates = as_set(np.isin(self.packed.sets.rows, secrets))
        depth = self.key_depth(left, candidates.bit_count())
        probe = self.probe(candidates, depth, within + 1 if self.worst else self.infinity)
        while self.advance(probe) is None:
            pass
        return int(probe.root["question"])

    def is_over(self, candidates: int) -> bool:
        if not candidates or not self.free:
            return not candidates
        sets, overlaps = self.packed.sets, self.game.overlaps
        if not candidates & ~sets.forms(candidates.bit_length() - 1):
            return True
        rows = (sets.rows[secret] for secret in members(candidates))
        return overlaps is not None and overlaps.agree(rows)

    def split(self, candidates: int, question: int) -> tuple[list[int], int]:
        """The parts on which play goes on, the last first; and the candidates in none of them."""
        parts = (candidates & self.packed.masks[slot] for slot in self.packed.slots(question))
        going_on = [part for part in parts if not self.is_over(part)]
        return going_on[::-1], candidates & ~reduce(or_, going_on, 0)

    def grow(self, depth: int, first: int | None = None) -> Tree:
        packed, questions = self.packed, list[int]()
        depths, most = [0] * len(packed.order), max(MOST_NODES, self.memory // NODE_BYTES)
        branches: dict[tuple[int, int], tuple[int, list[int], int]] = {}
        waiting = [(self.everyone, cap_of(depth), 0)]
        while waiting:
            candidates, cap, spent = waiting.pop()
            if (branch := branches.get((candidates, cap))) is None:
                forced = None if questions or first == NO_QUESTION else first
                question = self.choose(candidates, cap) if forced is None else forced
                branch = question, *self.split(candidates, question)
                if self.game.overlaps:  # or else no set comes twice
                    branches[candidates, cap] = branch
            question, parts, ending = branch
            questions.append(question)
            if len(questions) > most:
                raise InputError(
                    f"The key for this table has over {most:,} questions in all, since so many "
                    "cells allow several replies. --memory raises the limit. --fixed needs no key."
                )
            cost = packed.costs[question]
            for secret in members(ending):
                depths[secret] = max(depths[secret], spent + cost)
            waiting += [(p, self.cap_below(cap, cost, p.bit_count()), spent + cost) for p in parts]
        run = np.array([(len(questions), max(depths), self.counted, self.counted)], GROWN)
        return Tree(run, np.array(questions), np.array(depths, object)[np.argsort(packed.order)])

    def adversary(self, depth: int, bound: int) -> bytes:
        return Cores(self).write(bound) if self.worst else Proof(self).write(cap_of(depth), bound)
