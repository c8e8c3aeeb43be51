"""Branch and bound for the cheapest covering, which writes its own refutation of any cheaper.

Symmetry and prices are what the set cover of search/kernels/cover.py lacks. Prices are found in
floats, and count only once they pass the test in whole numbers.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from carole.search.codes.cosets import Cosets, digits_of
from carole.search.codes.kernels import PARTS, Floats, raise_prices
from carole.support.jit.machine import Ints

MOST_WORDS = 1024
ROUNDS = 120


class Case(NamedTuple):
    picked: tuple[int, ...]
    spent: int
    allowed: Ints
    left: Ints
    prices: Floats  # its parent's, in units of the parent's limit
    unit: int  # that limit


@dataclass
class Verdict:
    limit: int  # no covering costs less
    steps: list[Any]
    code: Cosets | None  # one that costs just that, if the search met it


class Exhaustion:
    def __init__(self, n: int, radius: int, q: int, costs: list[int]) -> None:
        self.q, self.costs, self.renaming = q, costs, len(set(costs)) == 1
        self.words = words = digits_of(np.arange(q**n), n, q)
        self.weights = np.count_nonzero(words, axis=1)
        self.holds = (words[:, None] != words).sum(axis=2) <= radius
        self.near = np.ascontiguousarray(np.nonzero(self.holds)[1].reshape(len(words), -1))
        self.state = np.zeros((4, len(words)))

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
        costs, goal = np.array(parts)[self.weights], (limit - 1) * PARTS // limit
        self.state[0] = np.minimum(case.prices * (min(case.unit, limit * PARTS) / limit), 1)
        aim = (goal + 4 * len(case.left)) / PARTS
        bound = raise_prices(
            self.near, case.allowed, case.left, costs / PARTS, aim, ROUNDS, self.state
        )
        if bound * PARTS > goal:
            prices = np.zeros(len(costs), np.int64)
            prices[case.left] = self.state[0, case.left] * PARTS
            profits = prices[self.near[case.allowed]].sum(axis=1) - costs[case.allowed]
            if prices.sum() - profits[profits > 0].sum() > goal:
                return list(prices[case.left].tolist())
        return None

    def branching(self, case: Case, limit: int) -> int | list[int]:
        """A word to try: for the dearest point with few balls left, its most promising ball."""
        holding = self.holds[case.left][:, case.allowed]
        counts = holding.sum(axis=1)
        if not counts.all():
            return [PARTS * (i == int(counts.argmin())) for i in range(len(counts))]
        point = int(np.argmax((self.state[0, case.left] + 1e-9) / (counts - 0.9)))
        options = case.allowed[holding[point]]
        return int(options[np.argmax(self.state[1, options])])

    def search(self, limit: int) -> Generator[None, None, Verdict]:
        """Look for a covering that costs less than the limit, pausing at each case."""
        everything, code, stale = np.arange(len(self.words)), None, False
        stack, steps = [Case((), 0, everything, everything, np.zeros(len(everything)), 1)], []
        while stack:
            yield
            case = stack.pop()
            if (room := limit - case.spent) <= 0:
                continue
            if not len(case.left):
                limit, stale = case.spent, True
                code = Cosets.listed(self.q, self.words[sorted(case.picked)])
                continue
            steps.append(word := self.priced(case, room) or self.branching(case, room))
            if isinstance(word, list):
                continue
            case = case._replace(prices=self.state[0].copy(), unit=room)
            barred = self.alike(case.picked, word, case.allowed)
            stack.append(case._replace(allowed=case.allowed[~barred]))
            if (cost := self.costs[self.weights[word]]) < room:
                stack.append(
                    case._replace(
                        picked=(*case.picked, word),
                        spent=case.spent + cost,
                        allowed=case.allowed[case.allowed != word],
                        left=case.left[~self.holds[word, case.left]],
                    )
                )
        if stale:  # The early steps speak of a higher limit.
            steps = (yield from self.search(limit)).steps
        return Verdict(limit, steps, code)
