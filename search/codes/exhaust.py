"""Branch and bound for the cheapest covering, which writes its own refutation of any cheaper.

Symmetry and prices are what the general set cover lacks. Prices are found in floats, and count only
once they pass the test in whole numbers.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from carole.search.codes.cosets import Cosets, digits_of
from carole.search.codes.kernels import PARTS, Floats, raise_prices
from carole.support.jit.machine import Ints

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
