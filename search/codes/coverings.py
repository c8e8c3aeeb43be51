"""The cheapest code that has every word within a radius: the fewest words, or the least likely."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import inf, prod
from typing import Any, NamedTuple

import numpy as np

from carole.exact.codes.bounds import Bound, biased_bound, covering_bound
from carole.exact.codes.counting import dimension_for
from carole.exact.codes.families import GOLAY_LENGTHS, golay, hamming
from carole.exact.codes.field import prime_power
from carole.search.codes.cosets import Cosets, digits_of, numbers_of, zeros
from carole.search.codes.kernels import PARTS, Floats, raise_prices
from carole.search.codes.trials import MOST_POINTS, Trials, masses, most_checks, patience
from carole.search.solver import Evidence, Solver, compact
from carole.support.clock import Clock
from carole.support.jit.machine import Ints
from carole.support.numbers import Exact

FAIR = Fraction(1, 2)
SEARCHED = 12  # A longer binary code is also sought by lengthening one of at most this length.
STAGES = 4  # A weighted search closes the gap in so many stages, each of which leaves a bound.
CASE_WORK = 2**10  # A case of the branch and bound takes so many kernel steps for each word.
PROOF_BYTES = 2**28  # A refutation is given up before it grows much larger than this.


class Block(NamedTuple):
    """A code that covers its own positions within a radius. Side by side, the radii add up."""

    code: Cosets
    radius: int


def building_blocks(n: int, radius: int, q: int) -> list[Block]:
    """The repetition and perfect codes that a direct sum may use."""
    blocks = [Block(Cosets.listed(q, zeros(1, 1)), 1)]
    lengths = {m + -m // q: m for m in range(2, n + 1)}  # the longest for each radius
    blocks += [Block(Cosets.repetition(q, m), r) for r, m in lengths.items() if r <= radius]
    checks = 2
    while prime_power(q) and q**checks <= 1 + n * (q - 1):
        if code := Cosets.of(hamming(checks, q)):
            blocks.append(Block(code, 1))
        checks += 1
    if q in GOLAY_LENGTHS and (code := Cosets.of(golay(q))):
        blocks.append(Block(code, 3 if q == 2 else 2))
    return blocks


def direct_sum(n: int, radius: int, q: int) -> list[Block]:
    """The smallest code that is made of perfect and repetition codes, side by side."""
    blocks = building_blocks(n, radius, q)
    parts = [
        (b.code.length, b.radius, b.code.length - dimension_for(b.code.size, q)) for b in blocks
    ]
    saved = np.zeros((radius + 1, n + 1), int)  # [radius, length]: the most check digits
    last = np.full_like(saved, -1)  # [radius, length]: the block that then comes last
    for r in range(1, radius + 1):
        for i, (length, share, gain) in enumerate(parts):
            if share <= r and length <= n:
                offer = saved[r - share, : n + 1 - length] + gain
                last[r, length:][offer > saved[r, length:]] = i
                np.maximum(saved[r, length:], offer, out=saved[r, length:])
    chosen = []
    while last[radius, n] >= 0:
        block = blocks[last[radius, n]]
        chosen.append(block)
        n -= block.code.length
        radius -= block.radius
    if n:
        chosen.append(Block(Cosets.whole(q, n), 0))
    return chosen


def padded(code: Cosets, n: int) -> Cosets:
    """With more digits, which may be anything."""
    return Cosets(code.q, np.pad(code.rows, ((0, n - code.length), (0, 0))), code.offsets)


def lengthened(code: Cosets, n: int) -> Cosets:
    """By K(2m + 1, 1) <= 2^m K(m, 1), which makes each Hamming code from the one before."""
    while 2 * code.length < n:
        wider = code.resized(code.length + 1)
        more = np.pad(code.columns(), ((0, 0), (0, 1)), constant_values=1)
        code = Cosets(2, np.vstack([wider.rows, more]), wider.offsets)
    return padded(code, n)


class Covering(Solver):
    """The search for the cheapest covering of the words of length n in base q.

    At any moment, `blocks` are a covering that costs `cost`, and the `lower_bounds` hold and rise.
    With a bias a/b, a word costs its chance times b^n. Otherwise every word costs 1.
    """

    def __init__(
        self, n: int, radius: int, q: int, memory: int, clock: Clock, bias: Fraction = FAIR
    ) -> None:
        self.n, self.q = n, q
        self.radius = min(radius, n)
        self.memory = memory
        self.clock = clock
        self.bias = bias
        # A word's cost has one of these factors for each of its digits.
        self.one, self.zero = bias.numerator, bias.denominator - bias.numerator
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
        """The best lower bound on the cost."""
        return self.lower_bounds[-1].value

    def cost_of(self, code: Cosets) -> int:
        """The sum of the costs of the code's words."""
        if self.bias == FAIR:
            return code.size
        by_syndrome = masses(code.rows, self.zero, self.one, object)
        return int(by_syndrome[numbers_of(code.offsets, 2)].sum())

    def keep(self, code: Cosets | None) -> None:
        """Take a covering if it is cheaper."""
        if code and (cost := self.cost_of(code)) < self.cost:
            self.blocks = [Block(code, self.radius)]
            self.cost = cost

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
        """Look for cheaper coverings by local search. After each trial, yield the work so far."""
        n, q = self.n, self.q
        trials = Trials(q)
        red = None if self.bias == FAIR else float(self.bias)
        checks = n - dimension_for(self.cost, q) + 1 if red is None else (n + 1).bit_length() - 1
        direct = q**n <= MOST_POINTS or checks <= most_checks(q, MOST_POINTS // 8)
        short = n
        while (q, self.radius) == (2, 1) and short > SEARCHED:
            short = (short - 1) // 2 if red is None else SEARCHED
        while direct or short < n:
            if short < n and (not direct or trials.draw.random() < 0.5):
                if code := trials.covering(short, 1, short.bit_length(), red):
                    self.keep(lengthened(code, n) if red is None else padded(code, n))
            else:
                self.keep(trials.covering(n, self.radius, checks, red))
            yield trials.work

    def refuting(self) -> Generator[int, None, None]:
        """Raise the lower bound by branch and bound. After each case, yield the work so far."""
        words = self.q**self.n
        if words > MOST_WORDS:
            return
        exhaustion = Exhaustion(self.n, self.radius, self.q, self.costs)
        most_cases = min(self.memory // 8, PROOF_BYTES // 2) // words
        work = 0
        for stages_left in count(STAGES, -1):
            gap = 1 if self.bias == FAIR else -((self.lower - self.cost) // max(stages_left, 1))
            limit = self.lower + gap
            cases = exhaustion.search(limit)
            for _ in range(most_cases):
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


# Branch and bound for the cheapest covering, which writes its own refutation of any cheaper.
#
# Symmetry and prices are what the general set cover lacks. Prices are found in floats, and count
# only
# once they pass the test in whole numbers.

MOST_WORDS = 1024  # The branch and bound keeps a table of all pairs of words.
ROUNDS = 120  # More rounds of raising prices make each case slower, but refute more cases.


class Case(NamedTuple):
    """A node of the branch and bound. A word is both a point to cover and the centre of a ball."""

    picked: tuple[int, ...]  # the words in the code so far
    spent: int  # what they cost
    allowed: Ints  # the words that may still be picked
    left: Ints  # the points that are not yet covered
    prices: Floats  # its parent's, in units of the parent's limit
    unit: int  # that limit


@dataclass
class Verdict:
    """What a finished branch and bound has shown, with the steps that prove it."""

    limit: int  # no covering costs less
    steps: list[Any]
    code: Cosets | None  # one that costs just that, if the search met it


class Exhaustion:
    """The branch and bound over the words of length n, where one of weight w costs costs[w]."""

    def __init__(self, n: int, radius: int, q: int, costs: list[int]) -> None:
        self.q = q
        self.costs = costs
        self.renaming = len(set(costs)) == 1  # Only then is renaming digits a symmetry.
        self.words = words = digits_of(np.arange(q**n), n, q)
        self.weights = np.count_nonzero(words, axis=1)
        self.holds = (words[:, None] != words).sum(axis=2) <= radius  # [ball, point]
        self.near = np.ascontiguousarray(np.nonzero(self.holds)[1].reshape(len(words), -1))
        self.state = np.zeros((4, len(words)))  # for `raise_prices`
        self.prices, self.profitable = self.state[:2]

    def alike(self, picked: tuple[int, ...], word: int, among: Ints) -> Any:
        """Which of some words a symmetry that fixes the picked ones maps the word to."""
        numbers: dict[tuple[int, ...], int] = {}
        tags = np.empty((self.words.shape[1], self.q), np.int64)
        for i, above in enumerate(self.words[list(picked)].T.tolist()):
            for digit in range(self.q):
                column = (*above, digit)
                if self.renaming:
                    column = tuple([column.index(x) for x in column])
                tags[i, digit] = numbers.setdefault(column, len(numbers))
        kinds = np.sort(tags[np.arange(len(tags)), self.words[np.append(among, word)]], axis=1)
        return (kinds[:-1] == kinds[-1]).all(axis=1)

    def priced(self, case: Case, limit: int) -> list[int] | None:
        """Prices that refute the case, if they are found."""
        # Costs are rounded down, and none need count for more than all prices together.
        parts = [min(cost, limit * MOST_WORDS) * PARTS // limit for cost in self.costs]
        costs = np.array(parts)[self.weights]
        goal = (limit - 1) * PARTS // limit
        self.prices[:] = np.minimum(case.prices * (min(case.unit, limit * PARTS) / limit), 1)
        aim = (goal + 4 * len(case.left)) / PARTS  # The margin is for rounding each price down.
        bound = raise_prices(
            self.near, case.allowed, case.left, costs / PARTS, aim, ROUNDS, self.state
        )
        if bound * PARTS > goal:
            prices = np.zeros(len(costs), np.int64)
            prices[case.left] = self.prices[case.left] * PARTS
            profits = prices[self.near[case.allowed]].sum(axis=1) - costs[case.allowed]
            if prices.sum() - profits[profits > 0].sum() > goal:
                return list(prices[case.left].tolist())
        return None

    def branching(self, case: Case) -> int | list[int]:
        """A word to try: for the dearest point with few balls left, its most promising ball."""
        holding = self.holds[case.left][:, case.allowed]
        counts = holding.sum(axis=1)
        if not counts.all():  # No ball holds some point, so its price alone refutes the case.
            bare = int(counts.argmin())
            return [PARTS if i == bare else 0 for i in range(len(counts))]
        # The offsets favour a point with one ball left, and let counts decide among zero prices.
        point = int(np.argmax((self.prices[case.left] + 1e-9) / (counts - 0.9)))
        options = case.allowed[holding[point]]
        return int(options[np.argmax(self.profitable[options])])

    def search(self, limit: int) -> Generator[None, None, Verdict]:
        """Look for a covering that costs less than the limit, pausing at each case."""
        everything = np.arange(len(self.words))
        stack = [Case((), 0, everything, everything, np.zeros(len(everything)), 1)]
        steps = []
        code = None
        while stack:
            yield
            case = stack.pop()
            room = limit - case.spent
            if room <= 0:
                continue
            if not len(case.left):
                limit = case.spent
                code = Cosets.listed(self.q, self.words[sorted(case.picked)])
                continue
            step = self.priced(case, room) or self.branching(case)
            steps.append(step)
            if not isinstance(step, list):
                stack += self.branches(case, step, room)
        if code is not None:  # The early steps speak of a higher limit.
            steps = (yield from self.search(limit)).steps
        return Verdict(limit, steps, code)

    def branches(self, case: Case, word: int, room: int) -> list[Case]:
        """The case without the word or any like it; and the case with it, if there is room."""
        case = case._replace(prices=self.prices.copy(), unit=room)
        barred = self.alike(case.picked, word, case.allowed)
        without = case._replace(allowed=case.allowed[~barred])
        cost = self.costs[self.weights[word]]
        if cost >= room:
            return [without]
        allowed = case.allowed[case.allowed != word]
        left = case.left[~self.holds[word, case.left]]
        picked = (*case.picked, word)
        return [without, Case(picked, case.spent + cost, allowed, left, case.prices, room)]
