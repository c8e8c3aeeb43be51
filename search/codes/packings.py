"""The most words of length n that are d apart; and the shortest length for so many words."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain

from carole.exact.codes.bounds import Bound, packing_bound, program_bounds
from carole.exact.codes.counting import ball
from carole.search.codes import constructions
from carole.search.codes.constructions import LARGEST_HADAMARD, TABLE_WORK, dimension_for
from carole.search.codes.cosets import Cosets
from carole.search.codes.trials import MOST_POINTS, Trials, most_checks, patience
from carole.search.solver import Evidence, Solver, compact
from carole.support.clock import Clock, log

CHECKED_PAIRS = 2**24  # of words: a few seconds for the checker


def checkable(code: Cosets, d: int) -> bool:
    """Can the checker confirm the distance soon? A syndrome costs it as much as eight pairs."""
    each = min(code.size, 8 * ball(code.length, d // 2, code.q))
    return len(code.offsets) * each <= CHECKED_PAIRS


class Packing(Solver):
    """`code` and `bound` are the best so far, and hold at any moment."""

    def __init__(self, n: int, d: int, q: int, memory: int, clock: Clock) -> None:
        self.q, self.memory, self.clock = q, memory, clock
        self.bound, self.asked = packing_bound(n, d, q), (n, d)
        # A parity digit makes an odd binary distance even, and nothing does better.
        self.parity = q == 2 and d % 2 == 0 and n > 0
        self.n, self.d = n - self.parity, d - self.parity
        self.best = max(constructions.quick(self.n, self.d, q), key=lambda code: code.size)

    @property
    def code(self) -> Cosets:
        code = self.best.resized(self.n)
        return code.with_parity() if self.parity else code

    def run(self) -> None:
        self.construct()
        self.tighten()
        self.search()

    def bounds(self) -> tuple[int, int]:
        return self.best.size, self.bound.value

    def certificates(self) -> Iterator[Evidence]:
        (n, d), (upper, reason), code = self.asked, self.bound, self.code
        if not checkable(code, d):
            log.warning("The code is too large to check, so the certificate holds a part of it.")
            rows = max(k for k in range(25) if len(code.offsets) ** 2 * code.q**k <= 2**20 or not k)
            code = Cosets(code.q, code.rows[:rows], code.offsets[: 2**10]).resized(n)
        yield Evidence(code.size, upper, code.written(), compact(reason))

    def reached(self, wanted: int | None) -> bool:
        return self.best.size >= (wanted or self.bound.value) or self.bound.value < (wanted or 0)

    def keep(self, code: Cosets | None) -> bool:
        """Take a code if it is better. Return whether it is short enough."""
        if code is None or code.length > self.n:
            return False
        if code.size > self.best.size:
            self.best = code
        return True

    def tighten(self, wanted: int | None = None) -> None:
        bounds: Iterator[Bound] = program_bounds(*self.asked, self.q, self.clock.tick)
        while not self.reached(wanted) and (bound := next(bounds, None)):
            self.bound = min(self.bound, bound, key=lambda bound: bound.value)

    def construct(self, wanted: int | None = None) -> None:
        """Stop at `wanted` words, and spend little on codes with fewer."""
        n, d, q, tick = self.n, self.d, self.q, self.clock.tick
        if q == 2:
            most = min(self.bound.value, 2 * LARGEST_HADAMARD)
            for size in range(max(wanted or 0, self.best.size + 1), most + 1):
                tick()
                even = constructions.levenshtein(size, d + 1)
                if not self.keep(even and even.resized(even.length - 1)) or wanted:
                    break
        codes = constructions.lexicodes(n, d, q, self.memory, tick)
        if q == 2 and d > 7:  # Below that, lexicodes do as well.
            codes = chain(constructions.residue_codes(n, d, tick), codes)
        while not self.reached(wanted) and (code := next(codes, None)):
            self.keep(code)
        while not self.reached(wanted):
            k = dimension_for(wanted or self.best.size + 1, q)
            work = n * q**k * (1 if q == 2 else 4 * q)
            if q**k > self.bound.value or work > TABLE_WORK or 64 * q ** (k + 1) > self.memory:
                break
            if not any(self.keep(constructions.spread(k, n, d, q, s, tick)) for s in (2, 1)):
                break

    def search(self, wanted: int | None = None) -> None:
        n, q, trials = self.n, self.q, Trials(self.q)
        # With no more check digits than this, even one coset would be a better code.
        checks = n + 1 - dimension_for(wanted or self.best.size + 1, q)
        if q**n > MOST_POINTS and checks > most_checks(q, MOST_POINTS // 4):
            return
        while not self.reached(wanted) and trials.work < patience(self.clock):
            self.clock.tick()
            longer = trials.draw.random() < 0.25
            if code := trials.packing(n + longer, self.d, checks):
                self.keep(code.shortened(n))


class Shortest(Solver):
    """The least length of `size` binary words at an odd distance d.

    `code` has enough words, and `refuted` shows that a length of `lower` - 1 has too few.
    """

    def __init__(self, size: int, d: int, memory: int, clock: Clock) -> None:
        self.size, self.d, self.memory, self.clock = size, d, memory, clock
        k = dimension_for(size, 2)
        self.lower = bisect_left(range(k * d), size, key=lambda n: packing_bound(n, d, 2).value)
        self.refuted = packing_bound(self.lower - 1, d, 2) if self.lower else None
        n = self.lower
        while (packing := self.packing(n)).best.size < size:
            n += 1 + (n - self.lower)
        self.keep(packing.best)

    def packing(self, n: int) -> Packing:
        return Packing(n, self.d, 2, self.memory, self.clock)

    def keep(self, code: Cosets) -> bool:
        """Take a code if it has enough words, less the rows and the offsets that it can spare."""
        if code.size < self.size:
            return False
        rows = code.rows[: dimension_for(-(-self.size // len(code.offsets)), 2)]
        self.code = Cosets(2, rows, code.offsets[: -(-self.size >> len(rows))])
        return True

    def run(self) -> None:
        self.descend(searching=False)
        low, high = self.lower, self.code.length
        while low < high:
            (packing := self.packing(n := (low + high) // 2)).tighten(self.size)
            if packing.bound.value < self.size:
                self.lower, self.refuted, low = n + 1, packing.bound, n + 1
            else:
                high = n
        self.descend(searching=True)

    def bounds(self) -> tuple[int, int]:
        return self.lower, self.code.length

    def certificates(self) -> Iterator[Evidence]:
        if checkable(self.code, self.d):
            reason = compact(self.refuted and self.refuted.reason)
            yield Evidence(*self.bounds(), self.code.written(), reason)
        else:
            log.warning("The code is too large to check, so there is no certificate.")

    def descend(self, searching: bool) -> None:
        while self.lower < self.code.length:
            self.clock.tick()
            packing = self.packing(self.code.length - 1)
            (packing.search if searching else packing.construct)(self.size)
            if not self.keep(packing.best):
                break
