"""Whether a game is won, and by what question. `Oracle` answers by running the kernel.

The kernel is compiled where weights fit a machine word, and runs uncompiled where they do not.
`State`, in kernels.py, describes its arrays. A *step* here is the unit of the kernel's fuel, and
not a step of a strategy.
"""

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
from carole.search.liar.kernels import GO_ON, LOST, OPEN, PUSHED, QUESTION, WON, State
from carole.search.liar.positions import Sums, quick_win, too_heavy, without_pennies
from carole.support.clock import Clock
from carole.support.jit import interpreted, once

WORD = 60  # a number of questions: with at most so many, every weight fits a machine word
ROWS = WORD + 3  # of the compiled tables and stack
FIRST_EFFORT = 500  # A caller starts with this, and raises it while the verdict is OPEN.
ENDLESS = 2**62  # fuel that never runs out

SLICE, UNCOMPILED_SLICE = 2**17, 2**6  # the steps between two looks at the clock
UNCOMPILED_PRICE = 100  # the fuel for an uncompiled step, where a compiled one takes 1
FIRST_SIZE, LEAST_SIZE = 2**12, 2**8  # rows of facts: at the start, and however little memory
UNCOMPILED_ROW_BYTES = 1000  # an estimate, for a row of Python's integers with its key


class OutOfFuel(Exception):
    """The meter has run out."""


class Meter:
    """The fuel that is left to all the searches of one attempt together."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.left = ENDLESS

    def charge(self, fuel: int) -> None:
        """Use up fuel, and look at the clock."""
        self.left -= fuel
        self.clock.tick()
        if self.left < 0:
            raise OutOfFuel

    def charge_steps(self, state: State, price: int) -> None:
        """Charge for the kernel's steps since the last call."""
        run = state.run[0]
        steps = int(run.work)
        run.work = 0
        self.charge(price * steps)


class Oracle:
    """Verdicts and questions for the games with at most k lies. It remembers what it has found."""

    def __init__(self, k: int, theorems: bool, memory: int, clock: Clock) -> None:
        self.theorems = theorems
        self.clock = clock
        self.meter = Meter(clock)
        # `small` takes the games of at most WORD questions, and `large` the others.
        self.small = CompiledSearch(k, theorems, memory, self.meter)
        self.large = UncompiledSearch(k, theorems, memory, self.small, self.meter)
        self.hopeful = UncompiledSearch(k, theorems, memory, None, self.meter)

    def decide(self, sums: Sums, q: int, effort: int, fuel: int = ENDLESS) -> int:
        """WON or LOST; or OPEN if a position needs more `effort`, or the whole call more `fuel`."""
        if too_heavy(sums, q):
            return LOST
        if quick_win(sums, q, self.theorems):
            return WON
        return (self.small if q <= WORD else self.large).decide(sums, q, effort, fuel)

    def question(self, sums: Sums, q: int, effort: int, hopeful: bool = False) -> Sums | None:
        """A question that wins `simplified(sums)`, as the sums after yes; None if none is found.

        If `hopeful`, the replies are not searched: they need only pass the tests on weight.
        """
        search: CompiledSearch | UncompiledSearch = self.small if q <= WORD else self.large
        if hopeful:
            search = self.hopeful
        if too_heavy(sums, q) or search.decide(sums, q, effort, ENDLESS) != WON:
            return None
        return search.question(self.simplified(sums))

    def simplified(self, sums: Sums) -> Sums:
        """The position as the kernel searches it: without pennies, if the theorems are in use."""
        return without_pennies(sums) if self.theorems else sums


def set_root(state: State, sums: Sums, q: int, effort: int) -> None:
    """Put a game in frame 0, with empty cells added or removed in front to make it fit."""
    cells = len(state.key)
    state.sums[0][:] = ((0,) * cells + sums)[-cells:]
    state.frames[0].q = q
    run = state.run[0]
    run.top = -1
    run.status = PUSHED
    run.effort = effort


def read_question(state: State, row: int, sums: Sums) -> Sums:
    """The question in a row of facts. It may be for a harder position, so it is cut down."""
    yes = (0,) * len(sums) + tuple(map(int, state.facts[row][QUESTION:]))
    return tuple(map(min, yes[-len(sums) :], sums))


@cache
def tables(k: int) -> tuple[Any, Any]:
    """The `binomials` and `divisors` of a compiled State."""
    binomials = np.array([[comb(m, j) for j in range(k + 1)] for m in range(ROWS)], np.int64)
    later = np.arange(k + 1) >= np.arange(k + 1)[:, None]  # [a, b]: whether b >= a
    return binomials, np.gcd.accumulate(np.where(later, binomials[:, None, :], 0), axis=2)


class CompiledSearch:
    """The kernel on arrays of words, for games of at most WORD questions."""

    def __init__(self, k: int, theorems: bool, memory: int, meter: Meter) -> None:
        self.meter = meter
        cells = max(k, 1) + 1
        # A row has its facts, its entry in the memo, and up to three places in the memo's index.
        row_bytes = 8 * ((QUESTION + cells) + (KEY + cells) + 3)
        # While the memo grows, the old one is held beside the new.
        self.most_rows = max(LEAST_SIZE, memory * GROWTH // (GROWTH + 1) // row_bytes)
        size = min(FIRST_SIZE, self.most_rows)
        sums, yes, no = np.zeros((3, ROWS, cells), np.int64)
        binomials, divisors = tables(cells - 1)
        self.state = State(
            run=np.zeros(1, (np.record, kernels.RUN)),
            frames=np.zeros(ROWS, (np.record, kernels.FRAME)),
            sums=sums,
            yes=yes,
            no=no,
            cells=np.zeros((ROWS, cells), kernels.CELL),
            rooms=np.zeros((ROWS, cells, 3, cells), np.int64),
            binomials=binomials,
            divisors=divisors,
            key=np.zeros(cells, np.int64),
            memo=new_memo(cells, size),
            facts=np.empty((size, QUESTION + cells), np.int64),
            recent=np.zeros((ROWS, cells, kernels.RECENT, 2 * cells), np.int64),
            wins=np.zeros((ROWS, cells), np.int64),
        )
        self.state.run[0].theorems = theorems

    def decide(self, sums: Sums, q: int, effort: int, fuel: int) -> int:
        """Run the kernel in slices, until it has a verdict or has used the fuel."""
        set_root(self.state, sums, q, effort)
        while True:
            code = kernels.advance(self.state, min(SLICE, fuel))
            self.meter.charge_steps(self.state, 1)
            if code == DONE:
                return int(self.state.run[0].status)
            if code == MEMO_FULL:
                self.make_room()
                continue
            fuel -= SLICE
            if fuel <= 0:
                return OPEN

    def question(self, sums: Sums) -> Sums:
        """The question for the game that `decide` has just won."""
        return read_question(self.state, kernels.root_facts(self.state), sums)

    def make_room(self) -> None:
        """Grow the memo or, at the cap, start it afresh: no frame holds on to a row."""
        memo, facts = self.state.memo, self.state.facts
        if len(facts) < self.most_rows:
            size = min(GROWTH * len(facts), self.most_rows)
            none_pinned = memo.stock[:0]
            memo = grown(memo, size, none_pinned, self.meter.clock)
            facts = np.empty((size, facts.shape[1]), np.int64)
            facts[: len(self.state.facts)] = self.state.facts
        else:
            memo = new_memo(len(self.state.key), len(facts))
        self.state = self.state._replace(memo=memo, facts=facts)


@lru_cache(2**16)
def divisor(m: int, a: int, b: int) -> int:
    return gcd(*(comb(m, j) for j in range(a, b + 1)))


class UncompiledSearch:
    """The same kernel on Python's integers, with dictionaries for arrays.

    It hands the games of at most WORD questions to `small`. Without one it is *hopeful*: it takes
    every game after the root for won unless it is too heavy, and so only finds a likely question.
    """

    def __init__(
        self, k: int, theorems: bool, memory: int, small: CompiledSearch | None, meter: Meter
    ) -> None:
        def row() -> list[int]:
            return [0] * (k + 1)

        def grid(make: Any) -> Any:
            return defaultdict(lambda: defaultdict(make))

        self.small = small
        self.meter = meter
        self.most_rows = LEAST_SIZE + (memory // UNCOMPILED_ROW_BYTES if small else 0)
        self.state = State(
            run=[SimpleNamespace(theorems=int(theorems), work=0)],
            frames=defaultdict(SimpleNamespace),
            sums=defaultdict(row),
            yes=defaultdict(row),
            no=defaultdict(row),
            cells=grid(SimpleNamespace),
            rooms=grid(lambda: [row(), row(), row()]),
            binomials=None,
            divisors=None,
            key=row(),
            memo=new_memo(1, 2),  # It is never used, so it is never full.
            facts=defaultdict(lambda: [0] * QUESTION + row()),
            recent=grid(lambda: defaultdict(lambda: row() + row())),
            wins=defaultdict(row),
        )
        binomial = lru_cache(2**16)(comb)
        self.kernels = interpreted(
            kernels,
            binomial=lambda state, m, j: binomial(m, j),
            divisor=lambda state, m, a, b: divisor(m, a, b),
            row_of_key=lambda state, q: (q, *state.key),
            shortcut=self.shortcut,
        )

    def shortcut(self, state: State, top: int) -> int:
        """Stands in for the kernel's `shortcut`."""
        if self.small is None:
            return WON if top else GO_ON
        q = state.frames[top].q
        if q > WORD:
            return GO_ON
        return self.small.decide(tuple(state.sums[top]), q, state.run[0].effort, ENDLESS)

    def decide(self, sums: Sums, q: int, effort: int, fuel: int) -> int:
        """Run the kernel in slices, until it has a verdict or has used the fuel."""
        set_root(self.state, sums, q, effort)
        while True:
            code = self.kernels.advance(self.state, UNCOMPILED_SLICE)
            self.meter.charge_steps(self.state, UNCOMPILED_PRICE)
            if code == DONE:
                return int(self.state.run[0].status)
            fuel -= UNCOMPILED_SLICE
            if fuel <= 0:
                return OPEN
            if len(self.state.facts) > self.most_rows:
                self.state.facts.clear()

    def question(self, sums: Sums) -> Sums:
        """The question for the game that `decide` has just won."""
        return read_question(self.state, self.kernels.root_facts(self.state), sums)


@once
def rehearse(clock: Clock) -> None:
    """Call every kernel on a tiny game, so that all are compiled before the search starts."""
    search = CompiledSearch(1, True, 2**30, Meter(clock))
    search.decide((4, 4), 5, FIRST_EFFORT, ENDLESS)
    search.question((4, 4))
    search.make_room()
