"""The cheapest questions, all chosen beforehand, that tell the objects apart: a weighted cover.

As for `FixedSolver`, the elements are pairs of secrets, which are added as they prove necessary.
The search takes the very steps that docs/general-certificates.md specifies.
"""

import json
from collections.abc import Iterator
from typing import Any

from carole.search.covers.fixed import MORE_PAIRS, FixedSolver, Pair
from carole.search.games.sets import members

Case = tuple[int, int, int, int]  # questions allowed, pairs left, budget, questions chosen
TURN = 64  # cases, before the other search has its own


class Cover:
    def __init__(self, holders: list[int], costs: list[int]) -> None:
        self.holders, self.costs = holders, costs  # [pair]: the questions that separate it
        self.sets = [0] * len(costs)  # [question]: those pairs
        for pair, questions in enumerate(holders):
            for question in members(questions):
                self.sets[question] |= 1 << pair

    def charge(self, allowed: int, left: int, budget: int) -> int:
        """A lower bound on the cost: each pair takes what all its questions have left."""
        funds, paid, spent = self.costs.copy(), 0, 0
        for pair in members(left):
            if not (holders := self.holders[pair] & allowed):
                return budget + 1
            if not holders & spent:
                questions = [*members(holders)]
                price = min(map(funds.__getitem__, questions))
                if (paid := paid + price) > budget:
                    break
                for question in questions:
                    funds[question] -= price
                    spent |= (not funds[question]) << question
        return paid

    def search(self, budget: int) -> Iterator[tuple[Any, int | None]]:
        """Each step of a refutation; or at last, the questions of a cover within the budget."""
        costs = self.costs
        cases: list[Case] = [((1 << len(costs)) - 1, (1 << len(self.holders)) - 1, budget, 0)]
        while cases:
            allowed, left, budget, chosen = cases.pop()
            if not left:
                yield None, chosen
                return
            allowed &= ~sum(1 << q for q, cost in enumerate(costs) if cost > budget)
            if self.charge(allowed, left, budget) > budget:
                yield None, None
                continue
            pair = min(members(left), key=lambda p: (self.holders[p] & allowed).bit_count())
            cut = {q: self.sets[q] & left for q in members(self.holders[pair] & allowed)}
            options = sorted(cut, key=lambda q: (costs[q], -cut[q].bit_count(), q))
            branches = []
            for i, option in enumerate(options):
                allowed ^= 1 << option
                if all(cut[option] & ~cut[earlier] for earlier in options[:i]):
                    rest = budget - costs[option]
                    branches.append((allowed, left ^ cut[option], rest, chosen | 1 << option))
            cases += reversed(branches)
            yield pair, None


class PricedSolver(FixedSolver):
    def close_in(self) -> None:
        lowering = raising = None
        while self.lower < self.upper:
            self.clock.tick()
            if lowering is None or lowering[0] >= self.upper:
                lowering = self.upper - 1, self.attempt(self.upper - 1)
            if raising is None or not self.lower <= raising[0] < self.upper:
                budget = self.lower + (self.upper - self.lower) // 12
                raising = budget, self.attempt(budget)
            for budget, attempt in (lowering, raising):
                if self.lower <= budget < self.upper:
                    next(attempt, None)

    def priced_cover(self, pairs: list[Pair]) -> Cover:
        costs = [*map(self.game.cost, range(len(self.codes)))]
        return Cover(self.holders(pairs), costs)

    def attempt(self, picks: int) -> Iterator[None]:
        """Settle whether a budget of `picks` is enough, a little at a time."""
        while True:
            holders = dict(zip(self.pairs, self.holders(self.pairs), strict=True))
            pairs, found = sorted(holders, key=lambda pair: holders[pair].bit_count()), None
            for _, found in self.priced_cover(pairs).search(picks):  # noqa: B007
                self.work += 1
                if not self.work % TURN:
                    yield
            if found is None:
                self.lower, self.refuted[picks + 1] = picks + 1, pairs
                self.milestones.append((self.lower, self.work))
                return
            if not (more := self.confused(chosen := [*members(found)], MORE_PAIRS)):
                return self.keep(chosen)
            self.pairs = list(dict.fromkeys(self.pairs + more))
            yield

    def adversary(self, bound: int) -> bytes:
        if bound <= self.counted:
            return b"null"
        pairs, steps = self.refuted[bound], []
        for step, _ in self.priced_cover(pairs).search(bound - 1):
            self.clock.tick()
            steps.append(step)
        rows = [self.kinds.rows[[*pair]].tolist() for pair in pairs]
        return json.dumps({"pairs": rows, "steps": steps}, separators=(",", ":")).encode()
