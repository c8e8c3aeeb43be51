"""The cheapest questions, all chosen beforehand, that tell the objects apart: a weighted cover.

As for `FixedSolver`, the elements are pairs of secrets, which are added as they prove necessary.
The search takes the very steps that docs/certificates/general.md specifies.
"""

from collections.abc import Iterator

import numpy as np

from carole.search.covers.fixed import CoverSearch, FixedSolver, Pair
from carole.search.games.sets import as_set, members
from carole.search.solver import compact

TURN = 64  # cases that one attempt settles before the other has its turn
# A unit of cost may be tiny, so each attempt on the lower bound aims a share of the gap higher.
RAISES_PER_GAP = 12


class PricedCover:
    """Sets of questions and of pairs are integers, with a bit for each member."""

    def __init__(self, holders: list[int], costs: list[int]) -> None:
        self.holders = holders  # [pair]: the questions that separate it
        self.costs = costs  # [question]
        self.sets = [0] * len(costs)  # [question]: the pairs that it separates
        self.found: list[int] | None = None  # the questions of a cover
        for pair, questions in enumerate(holders):
            for question in members(questions):
                self.sets[question] |= 1 << pair

    def charge(self, allowed: int, left: int, budget: int) -> int:
        """A lower bound on the cost: each pair takes what all its questions have left."""
        funds = self.costs.copy()
        paid = 0
        penniless = 0  # the questions whose funds are spent
        for pair in members(left):
            holders = self.holders[pair] & allowed
            if not holders:
                return budget + 1
            if not holders & penniless:
                questions = [*members(holders)]
                price = min(map(funds.__getitem__, questions))
                paid += price
                if paid > budget:
                    break
                for question in questions:
                    funds[question] -= price
                    if not funds[question]:
                        penniless |= 1 << question
        return paid

    def steps(self, budget: int) -> Iterator[int | None]:
        """Each step of a refutation, until it is whole or a cover within the budget is `found`."""
        costs = self.costs
        # A case has the questions allowed, the pairs and budget left, and the questions chosen.
        cases = [((1 << len(costs)) - 1, (1 << len(self.holders)) - 1, budget, 0)]
        while cases:
            allowed, left, budget, chosen = cases.pop()
            if not left:
                self.found = [*members(chosen)]
                yield None
                return
            allowed &= ~sum(1 << q for q, cost in enumerate(costs) if cost > budget)
            if self.charge(allowed, left, budget) > budget:
                yield None
                continue
            pair = min(members(left), key=lambda p: (self.holders[p] & allowed).bit_count())
            cut = {q: self.sets[q] & left for q in members(self.holders[pair] & allowed)}
            options = sorted(cut, key=lambda q: (costs[q], -cut[q].bit_count(), q))
            branches = []
            for i, option in enumerate(options):
                allowed ^= 1 << option
                # An earlier option costs no more, so it serves instead if it covers as much.
                if all(cut[option] & ~cut[earlier] for earlier in options[:i]):
                    rest = budget - costs[option]
                    branches.append((allowed, left ^ cut[option], rest, chosen | 1 << option))
            cases += reversed(branches)
            yield pair


class PricedSolver(FixedSolver):
    """The search for a fixed set where questions have costs."""

    def close_in(self) -> None:
        lowering = raising = None  # each a budget, and the attempt at it
        while self.lower < self.upper:
            self.clock.tick()
            if lowering is None or lowering[0] >= self.upper:
                lowering = self.upper - 1, self.attempt(self.upper - 1)
            if raising is None or not self.lower <= raising[0] < self.upper:
                budget = self.lower + (self.upper - self.lower) // RAISES_PER_GAP
                raising = budget, self.attempt(budget)
            for budget, attempt in (lowering, raising):
                if self.lower <= budget < self.upper:
                    next(attempt, None)

    def priced_cover(self, pairs: list[Pair]) -> PricedCover:
        """The problem of covering these pairs, in this order."""
        holders = [*map(as_set, self.separating(np.array(pairs)).T)]
        return PricedCover(holders, [*map(self.game.cost, range(len(self.codes)))])

    def find_cover(self, budget: int) -> CoverSearch:
        """Look for questions within a budget that separate the listed pairs, the hardest first."""
        separators = self.separating(np.array(self.pairs)).sum(axis=0)
        pairs = [self.pairs[i] for i in np.argsort(separators, kind="stable")]
        cover = self.priced_cover(pairs)
        for _ in cover.steps(budget):
            self.work += 1
            if self.work % TURN == 0:
                yield
        return pairs, cover.found

    def adversary(self, bound: int) -> bytes:
        if bound <= self.counted:
            return b"null"
        pairs = self.refuted[bound]
        steps = []
        for step in self.priced_cover(pairs).steps(bound - 1):
            self.clock.tick()
            steps.append(step)
        return compact({"pairs": self.kinds.rows[np.array(pairs)].tolist(), "steps": steps})
