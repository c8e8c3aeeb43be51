"""The liar kernel, run compiled where weights fit a word, and uncompiled where they do not."""

from collections import defaultdict
from functools import cache, lru_cache
from math import comb, gcd
from types import SimpleNamespace
from typing import Any

import numpy as np

from carole.search.kernels import DONE, MEMO_FULL
from carole.search.kernels.memo import KEY
from carole.search.kernels.memory import GROWTH, grown, new_memo
from carole.search.liar import kernels
from carole.search.liar.kernels import ASK, ENTER, GO_ON, LOST, OPEN, QUESTION, WON, Liar
from carole.search.liar.positions import Sums, core, quick_win, too_heavy
from carole.support.clock import Clock
from carole.support.jit import interpreted, once

WORD = 60  # with at most so many questions, every weight fits a word
ROWS = WORD + 3  # of the compiled tables and stack
FIRST_EFFORT, FIRST_SIZE = 500, 2**12
SLICE, UNCOMPILED_SLICE = 2**17, 2**6
SLOWER = 100  # the fuel for an uncompiled step
ENDLESS = 2**62


@cache
def tables(k: int) -> tuple[Any, Any]:
    binomials = np.array([[comb(m, j) for j in range(k + 1)] for m in range(ROWS)], np.int64)
    later = np.arange(k + 1) >= np.arange(k + 1)[:, None]
    return binomials, np.gcd.accumulate(binomials[:, None, :] * later, axis=2)


def begin(liar: Liar, sums: Sums, q: int, effort: int) -> None:
    """A position with fewer lies gets zeros in front, and one with more has only zeros to lose."""
    cells = len(liar.key)
    liar.sums[0][:] = ((0,) * cells + sums)[-cells:]
    run, frame = liar.run[0], liar.frames[0]
    run.top, run.verdict, run.effort, frame.q, frame.stage = -1, ASK, effort, q, ENTER


def read_question(liar: Liar, row: int, sums: Sums) -> Sums:
    """The position after yes. The facts may be for a harder position, so cut them down."""
    asked = (0,) * len(sums) + tuple(map(int, liar.facts[row][QUESTION:]))
    return tuple(map(min, asked[-len(sums) :], sums))


class Tired(Exception):
    """The fuel for one attempt is used up."""


class Meter:
    """The fuel of all the searches of an attempt together."""

    def __init__(self, clock: Clock) -> None:
        self.clock, self.left = clock, ENDLESS

    def spend(self, liar: Liar, price: int) -> None:
        run = liar.run[0]
        used, run.work = price * int(run.work), 0
        self.charge(used)

    def charge(self, fuel: int) -> None:
        self.left -= fuel
        self.clock.tick()
        if self.left < 0:
            raise Tired


class Compiled:
    def __init__(self, k: int, theorems: bool, memory: int, meter: Meter) -> None:
        k, self.meter = max(k, 1), meter
        entry = 8 * (2 * (k + 1) + KEY + QUESTION + 3)
        self.largest = max(2**8, memory * GROWTH // (GROWTH + 1) // entry)
        size = min(FIRST_SIZE, self.largest)
        sums, yes, no = np.zeros((3, ROWS, k + 1), np.int64)
        self.liar = Liar(
            np.zeros(1, (np.record, kernels.RUN)),
            np.zeros(ROWS, (np.record, kernels.FRAME)),
            sums,
            yes,
            no,
            np.zeros((ROWS, k + 1), kernels.CELL),
            np.zeros((ROWS, k + 1, 3, k + 1), np.int64),
            *tables(k),
            np.zeros(k + 1, np.int64),
            new_memo(k + 1, size),
            np.empty((size, QUESTION + k + 1), np.int64),
            np.zeros((ROWS, k + 1, kernels.RECENT, 2 * (k + 1)), np.int64),
            np.zeros((ROWS, k + 1), np.int64),
        )
        self.liar.run[0].theorems = theorems

    def make_room(self) -> None:
        """Grow the memo or, at the cap, start it afresh: no frame holds on to an entry."""
        memo, facts = self.liar.memo, self.liar.facts
        if len(facts) < self.largest:
            size = min(GROWTH * len(facts), self.largest)
            memo, facts = (
                grown(memo, size, memo.stock[:0], self.meter.clock),
                np.empty((size, facts.shape[1]), np.int64),
            )
            facts[: len(self.liar.facts)] = self.liar.facts
        else:
            memo = new_memo(len(self.liar.key), len(facts))
        self.liar = self.liar._replace(memo=memo, facts=facts)

    def decide(self, sums: Sums, q: int, effort: int, fuel: int) -> int:
        begin(self.liar, sums, q, effort)
        while (code := kernels.search_liar(self.liar, min(SLICE, fuel))) != DONE:
            self.meter.spend(self.liar, 1)
            if code == MEMO_FULL:
                self.make_room()
            elif (fuel := fuel - SLICE) <= 0:
                return OPEN
        self.meter.spend(self.liar, 1)
        return int(self.liar.run[0].verdict)

    def question(self, sums: Sums) -> Sums:
        return read_question(self.liar, kernels.root_facts(self.liar), sums)


@lru_cache(2**16)
def divisor(m: int, a: int, b: int) -> int:
    return gcd(*(comb(m, j) for j in range(a, b + 1)))


class Uncompiled:
    """With no compiled search to hand small games to, it hopes that whatever fits is won."""

    def __init__(self, k: int, theorems: bool, memory: int, small: Compiled | None, meter: Meter):
        def row() -> list[int]:
            return [0] * (k + 1)

        def rows(make: Any) -> Any:
            return defaultdict(lambda: defaultdict(make))

        self.small, self.meter, self.most_facts = small, meter, memory // 1000 if small else 0
        sums, yes, no = (defaultdict[int, list[int]](row) for _ in range(3))
        self.liar = Liar(
            [SimpleNamespace(theorems=int(theorems), work=0)],
            defaultdict(SimpleNamespace),
            sums,
            yes,
            no,
            cells=rows(SimpleNamespace),
            rooms=rows(lambda: [row(), row(), row()]),
            binomials=None,
            divisors=None,
            key=row(),
            memo=new_memo(1, 2),
            facts=defaultdict(lambda: [0] * QUESTION + row()),
            recent=rows(lambda: defaultdict(lambda: row() + row())),
            wins=defaultdict(row),
        )
        choose = lru_cache(2**16)(comb)
        self.kernels = interpreted(
            kernels,
            choose=lambda liar, m, j: choose(m, j),
            divisor=lambda liar, m, a, b: divisor(m, a, b),
            entry_of=lambda liar, q: (q, *liar.key),
            shortcut=self.shortcut,
        )

    def shortcut(self, liar: Liar, top: int) -> int:
        if self.small is None:
            return WON if top else GO_ON
        if (q := liar.frames[top].q) > WORD:
            return GO_ON
        return self.small.decide(tuple(liar.sums[top]), q, liar.run[0].effort, ENDLESS)

    def decide(self, sums: Sums, q: int, effort: int, fuel: int) -> int:
        begin(self.liar, sums, q, effort)
        while self.kernels.search_liar(self.liar, UNCOMPILED_SLICE) != DONE:
            self.meter.spend(self.liar, SLOWER)
            if (fuel := fuel - UNCOMPILED_SLICE) <= 0:
                return OPEN
            if len(self.liar.facts) > self.most_facts + 2**8:
                self.liar.facts.clear()
        self.meter.spend(self.liar, SLOWER)
        return int(self.liar.run[0].verdict)

    def question(self, sums: Sums) -> Sums:
        return read_question(self.liar, self.kernels.root_facts(self.liar), sums)


class Oracle:
    """Verdicts and questions for the positions of one game, and of its translations."""

    def __init__(self, k: int, theorems: bool, memory: int, clock: Clock) -> None:
        self.theorems, self.clock, self.meter = theorems, clock, Meter(clock)
        self.small = Compiled(k, theorems, memory, self.meter)
        self.large = Uncompiled(k, theorems, memory, self.small, self.meter)
        self.hopeful = Uncompiled(k, theorems, memory, None, self.meter)

    def decide(self, sums: Sums, q: int, effort: int, fuel: int = ENDLESS) -> int:
        """OPEN if one position needs over `effort` tries, or all together over `fuel`."""
        if too_heavy(sums, q):
            return LOST
        if quick_win(sums, q, self.theorems):
            return WON
        return (self.small if q <= WORD else self.large).decide(sums, q, effort, fuel)

    def question(self, sums: Sums, q: int, effort: int, hopeful: bool = False) -> Sums | None:
        """The position after yes, for a question that wins `simplified(sums)`, if one is found."""
        search = self.hopeful if hopeful else self.small if q <= WORD else self.large
        if too_heavy(sums, q) or search.decide(sums, q, effort, ENDLESS) != WON:
            return None
        return search.question(self.simplified(sums))

    def simplified(self, sums: Sums) -> Sums:
        return core(sums) if self.theorems else sums


@once
def rehearse(clock: Clock) -> None:
    search = Compiled(1, True, 2**30, Meter(clock))
    search.decide((4, 4), 5, FIRST_EFFORT, ENDLESS)
    search.question((4, 4))
    search.make_room()
