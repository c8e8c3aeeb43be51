"""The cheapest code that has every word within a radius: the fewest words, or the least likely."""

from collections.abc import Generator, Iterator
from fractions import Fraction
from math import inf, prod
from typing import NamedTuple

import numpy as np

from carole.exact.codes.bounds import Bound, biased_bound, covering_bound
from carole.exact.codes.families import GOLAY_LENGTHS, golay, hamming
from carole.exact.codes.field import prime_power
from carole.search.codes.constructions import dimension_for
from carole.search.codes.cosets import Cosets, digits_of, numbers_of, zeros
from carole.search.codes.exhaust import MOST_WORDS, Exhaustion, Verdict
from carole.search.codes.trials import MOST_POINTS, Trials, masses, most_checks, patience
from carole.search.solver import Evidence, Solver, compact
from carole.support.clock import Clock
from carole.support.numbers import Exact

FAIR = Fraction(1, 2)
SEARCHED = 12  # the most binary digits of a code that is searched for, to be lengthened
STAGES = 4  # in which a weighted search closes the gap, each leaving a bound
CASE_WORK = 2**10  # for each word, in steps of a kernel
PROOF_BYTES = 2**28


class Block(NamedTuple):
    code: Cosets
    radius: int


def direct_sum(n: int, radius: int, q: int) -> list[Block]:
    """The smallest code that is made of perfect and repetition codes, side by side."""
    blocks = [Block(Cosets.listed(q, zeros(1, 1)), 1)]
    lengths = {m + -m // q: m for m in range(2, n + 1)}  # the longest for each radius
    blocks += [Block(Cosets.repetition(q, m), r) for r, m in lengths.items() if r <= radius]
    checks = 2
    while prime_power(q) and q**checks <= 1 + n * (q - 1):
        if code := Cosets.of(hamming(checks, q)):
            blocks.append(Block(code, 1))
        checks += 1
    if q in GOLAY_LENGTHS and (code := Cosets.of(golay(q))):
        blocks.append(Block(code, 5 - q))
    parts = [
        (b.code.length, b.radius, b.code.length - dimension_for(b.code.size, q)) for b in blocks
    ]
    # [radius, length]: the most check digits, and the block that comes last.
    saved, last = np.zeros((radius + 1, n + 1), int), np.full((radius + 1, n + 1), -1)
    for r in range(1, radius + 1):
        for i, (length, share, gain) in enumerate(parts):
            if share <= r and length <= n:
                offer = saved[r - share, : n + 1 - length] + gain
                last[r, length:][offer > saved[r, length:]] = i
                np.maximum(saved[r, length:], offer, out=saved[r, length:])
    chosen = []
    while last[radius, n] >= 0:
        chosen.append(block := blocks[last[radius, n]])
        n, radius = n - block.code.length, radius - block.radius
    return chosen + [Block(Cosets.whole(q, n), 0)] * (n > 0)


def padded(code: Cosets, n: int) -> Cosets:
    """With more digits, which may be anything."""
    return Cosets(code.q, np.pad(code.rows, ((0, n - code.length), (0, 0))), code.offsets)


def lengthened(code: Cosets, n: int) -> Cosets:
    """By K(2m + 1, 1) <= 2^m K(m, 1), which makes each Hamming code from the one before."""
    while 2 * code.length < n:
        rows = np.vstack(
            [
                np.pad(code.rows, ((0, 0), (0, 1))),
                np.pad(code.columns(), ((0, 0), (0, 1)), constant_values=1),
            ]
        )
        code = Cosets(2, rows, np.pad(code.offsets, ((0, 0), (0, 1))))
    return padded(code, n)


class Covering(Solver):
    """`blocks` cost `cost`, and `lower_bounds` rise; all hold at any moment.

    With a bias a/b, a word costs its chance times b^n. Otherwise every word costs 1.
    """

    def __init__(
        self, n: int, radius: int, q: int, memory: int, clock: Clock, bias: Fraction = FAIR
    ) -> None:
        self.n, self.radius, self.q, self.memory, self.clock = n, min(radius, n), q, memory, clock
        self.bias, self.one, self.zero = bias, bias.numerator, bias.denominator - bias.numerator
        self.costs = [self.one**w * self.zero ** (n - w) for w in range(n + 1)]
        if (q, radius) == (2, 1):
            code = lengthened(Cosets.whole(2, 0), n)
            if bias != FAIR:  # Every coset covers, so take the least likely.
                least = masses(code.rows, self.zero, self.one, object).argmin()
                code = Cosets(2, code.rows, digits_of(np.array([least]), code.rows.shape[1], 2))
            self.blocks = [Block(code, 1)]
        else:
            self.blocks = direct_sum(n, self.radius, q)
        self.cost = prod(self.cost_of(block.code) for block in self.blocks)
        self.lower_bounds = [covering_bound(n, self.radius, q) if bias == FAIR else Bound(0, None)]

    @property
    def lower(self) -> int:
        return self.lower_bounds[-1].value

    def cost_of(self, code: Cosets) -> int:
        if self.bias == FAIR:
            return code.size
        return int(
            masses(code.rows, self.zero, self.one, object)[numbers_of(code.offsets, 2)].sum()
        )

    def keep(self, code: Cosets | None) -> None:
        if code and (cost := self.cost_of(code)) < self.cost:
            self.blocks, self.cost = [Block(code, self.radius)], cost

    def run(self) -> None:
        if self.bias != FAIR and self.cost:
            self.lower_bounds = [biased_bound(self.costs, self.clock.tick)]
        # Take turns by the work done, until both give up.
        spent = {self.improving(): 0, self.refuting(): 0}
        while spent and self.lower < self.cost:
            self.clock.tick()
            worker = min(spent, key=spent.__getitem__)
            work = next(worker, None)
            if work is None or work > patience(self.clock):
                del spent[worker]
            else:
                spent[worker] = work

    def claim(self, lower: int) -> tuple[Exact, Exact]:
        """The bounds on the answer that go with a lower bound on the cost."""
        return lower, self.cost

    def bounds(self) -> tuple[Exact, Exact]:
        return self.claim(self.lower)

    def written(self) -> list[dict[str, object]]:
        """The code, as a certificate holds it."""
        return [{"radius": str(block.radius), **block.code.written()} for block in self.blocks]

    def certificates(self) -> Iterator[Evidence]:
        """The best bound. Under a limit, the weaker ones come first."""
        blocks = self.written()
        for bound in self.lower_bounds if self.clock.deadline < inf else self.lower_bounds[-1:]:
            self.clock.tick()
            yield Evidence(*self.claim(bound.value), blocks, compact(bound.reason))

    def improving(self) -> Generator[int, None, None]:
        n, q, trials = self.n, self.q, Trials(self.q)
        red = None if self.bias == FAIR else float(self.bias)
        checks = n - dimension_for(self.cost, q) + 1 if red is None else (n + 1).bit_length() - 1
        direct = q**n <= MOST_POINTS or checks <= most_checks(q, MOST_POINTS // 8)
        short = n
        while (q, self.radius) == (2, 1) and short > SEARCHED:
            short = (short - 1) // 2 if red is None else SEARCHED
        while direct or short < n:
            if short < n and (not direct or trials.draw.random() < 0.5):
                if code := trials.covering(short, 1, short.bit_length(), red):
                    self.keep((lengthened if red is None else padded)(code, n))
            else:
                self.keep(trials.covering(n, self.radius, checks, red))
            yield trials.work

    def refuting(self) -> Generator[int, None, None]:
        if (words := self.q**self.n) > MOST_WORDS:
            return
        search, work, stages = Exhaustion(self.n, self.radius, self.q, self.costs), 0, STAGES
        while True:
            gap = 1 if self.bias == FAIR else -((self.lower - self.cost) // max(stages, 1))
            limit, stages = self.lower + gap, stages - 1
            cases = search.search(limit)
            for _ in range(min(self.memory // 8, PROOF_BYTES // 2) // words):
                try:
                    next(cases)
                except StopIteration as end:
                    verdict: Verdict = end.value
                    self.keep(verdict.code)
                    self.lower_bounds.append(Bound(verdict.limit, {"steps": verdict.steps}))
                    break
                work += CASE_WORK * words
                yield work
                if self.cost < limit:
                    break
            else:
                return
            yield work


class Hats(Covering):
    """The hat game. A team loses on a covering code, and wins on all the other deals."""

    def __init__(self, n: int, bias: Fraction, memory: int, clock: Clock) -> None:
        super().__init__(n, 1, 2, memory, clock, bias)

    def claim(self, lower: int) -> tuple[Exact, Exact]:
        total = self.bias.denominator**self.n
        least = 1 - Fraction(self.cost, total)
        most = 1 - Fraction(lower, total)
        return (1 if least == 1 else least), (1 if most == 1 else most)
