"""Driving the general kernels: compiled, or for a wide game as plain Python."""

from typing import Any

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.games.sets import as_set
from carole.search.kernels import ANY_DEPTH
from carole.search.kernels.memo import NO_QUESTION
from carole.search.kernels.stack import FRAME, PART, RUN, record
from carole.search.parallel.threads import Team
from carole.search.trees import counting
from carole.search.trees.explorer import MemoExplorer, Probe
from carole.search.trees.general import NO_CAP
from carole.search.trees.general.board import Packed, rounded
from carole.search.trees.general.proof import prove_total, prove_worst
from carole.search.trees.general.search import Stack
from carole.search.trees.general.survey import Scratch
from carole.search.trees.general.tree import Tree, grow_tree
from carole.search.trees.general.wide import Kernels, WideMemo, wide_kernels
from carole.search.trees.orbits import Orbits
from carole.search.trees.symmetric import SymmetricExplorer
from carole.support.clock import Clock
from carole.support.jit.machine import Ints, Records


def cap_of(depth: int) -> int:
    """The cap that `GeneralExplorer.key_depth` turned into this depth."""
    return NO_CAP if depth == ANY_DEPTH else ~depth


class GeneralExplorer(SymmetricExplorer, MemoExplorer):
    """The general kernels for one game and one objective. `Explorer` describes its methods."""

    def __init__(
        self, game: Game, kinds: Kinds, worst: bool, memory: int, clock: Clock, by: Any = None
    ) -> None:
        """`by` holds weights to put the secrets in order by, in place of their own."""
        weights = kinds.weights if by is None else by
        self.packed = packed = Packed(game, kinds, worst, memory, clock, weights)
        super().__init__(packed.words + 1, game.free, worst, memory, clock)
        self.board = packed.board
        self.everyone = packed.sets.everyone
        self.kernels = Kernels()
        self.wide_memo: WideMemo | None = None
        if packed.wide:
            self.kernels = wide_kernels(packed.infinity, clock.tick)
            self.wide_memo = WideMemo.within(memory, len(kinds.rows), packed.infinity)
            # Where the memo has no question, the compiled kernels choose one for a similar game.
            near = rounded(game)
            self.guide = GeneralExplorer(near, Kinds.of(near), worst, memory, clock, weights)
        self.scratch: list[Scratch] = []  # [thread]
        self.orbits: list[Orbits] = []  # [thread]
        self.add_thread()
        self.single = self.new_stack(1)  # for surveys outside a search
        self.counted = self.survey(self.everyone, NO_CAP, 0, False)[0]

    def numbers(self, *shape: int) -> Ints:
        """An array of zeros, which for a wide game are Python's integers."""
        return np.zeros(shape, self.packed.dtype)

    def records(self, fields: Any, *shape: int) -> Records:
        """An array of records, whose fields for a wide game are Python's integers."""
        if not self.packed.wide:
            return np.zeros(shape, fields)
        return np.zeros(shape, record(" ".join(fields.names), object)).view(np.recarray)

    def new_stack(self, height: int) -> Stack:
        questions = len(self.packed.costs)
        return Stack(
            run=self.records(RUN, 1),
            frames=self.records(FRAME, height),
            sets=self.numbers(height + 1, self.packed.words + 1),
            bounds=self.numbers(height, questions),
            moves=self.numbers(height, questions),
            parts=self.records(PART, height, max(map(len, self.packed.game.replies))),
            allowed=np.ones(questions, np.int64),
            ranges=self.numbers(height, len(self.packed.masks), 2),
            failed=self.numbers(height, questions),
        )

    def add_thread(self) -> None:
        packed = self.packed
        counts = counting.new_counting(len(packed.order))
        if packed.wide:
            counts = counting.Counting(*(self.numbers(*array.shape) for array in counts))
        scratch = Scratch(
            sizes=self.numbers(len(packed.masks)),
            places=self.numbers(len(packed.costs)),
            sums=self.numbers(len(packed.costs) + 1),
            needs=self.numbers(len(packed.order) + 1),
            part=self.numbers(packed.words + 1),
            left=self.numbers(packed.words),
            ranks=np.zeros(len(packed.costs)),
            counting=counts,
        )
        self.scratch.append(scratch)
        self.orbits.append(self.new_orbits())

    def watch(self, game: Game, kinds: Kinds) -> None:
        if (
            not self.packed.wide
        ):  # Uncompiled, the search for keepers would cost more than it saves.
            super().watch(game, kinds)

    def numbering(self) -> tuple[Indexes, Indexes]:
        return self.packed.order, np.arange(len(self.packed.costs))

    def renew_orbits(self) -> None:
        self.orbits = [self.new_orbits() for _ in self.orbits]

    def key_depth(self, depth: int | None, size: int) -> int:
        """A cap may be any number, so it is kept clear of ANY_DEPTH by turning it negative."""
        cap = NO_CAP if depth is None or self.worst else self.packed.cap_below(depth, 0, size)
        return ANY_DEPTH if cap == NO_CAP else ~cap

    def place(self, stack: Stack, candidates: int, cap: int) -> None:
        """Make a set the first of a stack."""
        stack.sets[0, :-1] = self.packed.rows_of([candidates])[0]
        stack.sets[0, -1] = cap

    def probe(self, candidates: int, depth: int, limit: int) -> Probe:
        def start(height: int) -> Stack:
            stack = self.new_stack(height)
            self.place(stack, candidates, cap_of(depth))
            root = stack.frames[0]
            root["objects"] = candidates.bit_count()
            root["limit"] = min(limit, self.packed.infinity)
            root["moves"] = -1
            root["question"] = NO_QUESTION
            return stack

        return Probe(start, limit)

    def advance(self, probe: Probe, team: Team | None = None) -> int | None:
        return super().advance(probe, None if self.packed.wide else team)

    def known(self) -> Any:
        """The memo that the kernels use."""
        return self.wide_memo or self.memo

    def search(self, thread: int, stack: Any, fuel: int) -> int:
        tools = self.board, self.scratch[thread], self.known(), self.orbits[thread]
        return int(self.kernels.search.search(*tools, stack, self.posts, fuel))

    def make_room(self, team: Team | None = None) -> None:
        if self.wide_memo:
            self.wide_memo.make_room()
        else:
            super().make_room(team)

    def survey(self, candidates: int, cap: int, limit: int, choosing: bool) -> tuple[int, int]:
        """Run the kernel `appraise` on one set."""
        self.clock.tick()
        self.place(self.single, candidates, cap)
        tools = self.board, self.scratch[0], self.known()
        counted, question = self.kernels.search.appraise(*tools, self.single, limit, choosing)
        return counted, question

    def search_again(self, key: Ints, limit: int) -> int:
        """The value of a whole search of a set and its cap, as a stack holds them."""
        candidates = self.packed.set_of(key[:-1])
        cap = int(key[-1])
        depth = self.key_depth(None if cap == NO_CAP else cap, candidates.bit_count())
        return self.settle(candidates, depth, limit)

    def choose(self, candidates: int, cap: int) -> int:
        """The memo's question for a set, or else the one of the best rank."""
        if not self.wide_memo:
            return self.survey(candidates, cap, self.packed.infinity, True)[1]
        question = self.wide_memo.look_up(np.array([candidates, cap], object))[2]
        return self.guide.choose(candidates, NO_CAP) if question == NO_QUESTION else question

    def set_of(self, secrets: Indexes) -> int:
        return as_set(np.isin(self.packed.sets.rows, secrets, kind="table"))

    def best_question(self, secrets: Indexes, left: int | None, within: int) -> int:
        candidates = self.set_of(secrets)
        depth = self.key_depth(left, candidates.bit_count())
        probe = self.probe(candidates, depth, within + 1 if self.worst else self.packed.infinity)
        while self.advance(probe) is None:
            pass
        return int(probe.root["question"])

    def grow(self, depth: int, first: int | None = None) -> Tree:
        def choose(candidates: int, cap: int) -> int:
            if candidates == self.everyone and first is not None and first != NO_QUESTION:
                return first
            return self.choose(candidates, cap)

        return grow_tree(self.packed, choose, cap_of(depth), self.counted, self.memory)

    def adversary(self, depth: int, bound: int) -> bytes:
        self.start_proof()
        if self.worst:
            return prove_worst(self, bound)
        return self.with_generators(prove_total(self, self.new_orbits(), cap_of(depth), bound))
