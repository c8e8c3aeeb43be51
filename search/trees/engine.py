"""The exact search for the best adaptive strategy, closing in on it from both sides.

Most of the work goes into beating the best strategy so far, which also ends in the proof. The
rest raises the lower bound, so that a search which is stopped has something to show.
"""

import json
from concurrent.futures import Future
from contextlib import ExitStack
from math import inf
from typing import Protocol

from carole.search.games.game import Indexes
from carole.search.kernels import ANY_DEPTH
from carole.search.kernels.memo import NO_QUESTION
from carole.search.parallel.threads import Team
from carole.search.parallel.workers import Workers
from carole.search.solver import SLICE
from carole.search.trees.explorer import Entries, Explorer, Grown, Probe
from carole.search.trees.families import new_explorer
from carole.search.trees.farm import Report, farm_out, try_first
from carole.search.trees.general.board import is_wide
from carole.search.trees.solver import GameSolver
from carole.search.trees.strategy import listed, play_out
from carole.support.clock import log
from carole.support.errors import InputError
from carole.support.wording import plural

RAISING_SHARE = 8  # one part in so many of the work goes into the lower bound
ALONE = 8 * SLICE  # fuel that one thread uses by itself, so that a short search is repeatable
GROWING = 2**18  # fuel between two readings of a general tree, for each of its nodes
SAVE_EVERY = 30.0  # seconds


class Keeper(Protocol):
    """A checkpoint: the best strategy, and the entries of the memo."""

    def load(self) -> tuple[list[int] | None, Entries] | None: ...

    def save(self, strategy: list[int] | None, entries: Entries) -> None: ...


class Engine(GameSolver):
    jobs = 1
    cluster: Workers | None = None
    keeper: Keeper | None = None

    explorer: Explorer | None = None
    beating: Probe | None = None
    depth = ANY_DEPTH  # the goal's limit, as the memo has it
    saved = 0.0

    def run(self) -> None:
        worst = self.goal.minimize == "worst"
        if (self.keeper or self.cluster) and is_wide(self.game, worst):
            raise InputError(
                "The totals of these weights and costs outgrow 64 bits, and such a search cannot "
                "use --checkpoint or --scheduler. Leave those out, or round the numbers."
            )
        resumed = self.keeper.load() if self.keeper else None
        if self.over:
            return
        explorer = self.new_explorer(worst)
        greedy = explorer.begin()
        self.lower = self.counted = int(greedy.run["least_worst" if worst else "least_total"][0])
        self.offer(greedy)
        if resumed:
            if resumed[0] is not None:
                strategy = play_out(self.game, self.kinds, listed(resumed[0]))
                self.keep(strategy.questions, strategy.worst, strategy.total)
            explorer.absorb(resumed[1])
        del resumed
        if self.strategy is None and self.cap is not None:
            self.start_within(self.new_explorer(True), self.cap)
        self.depth = explorer.key_depth(self.cap, len(self.kinds.rows))
        self.explorer = explorer
        with ExitStack() as stack:
            stack.callback(self.save, 0)
            self.close_in(explorer, stack.enter_context(Team(self.jobs)) if self.jobs > 1 else None)

    def new_explorer(self, worst: bool) -> Explorer:
        return new_explorer(self.game, self.kinds, worst, self.memory, self.clock)

    def save(self, interval: float) -> None:
        if self.keeper and self.explorer and self.clock.now() >= self.saved + interval:
            self.saved = self.clock.now()
            try:
                self.keeper.save(self.strategy, self.explorer.knowledge(news=False))
            except OSError as error:
                log.warning("%s: %s. The earlier checkpoint stays.", error.filename, error.strerror)

    def start_within(self, explorer: Explorer, depth: int) -> None:
        """Find any strategy within the limit on depth."""
        explorer.begin()
        hopeless = depth == 0 and not self.game.costs
        if hopeless or explorer.settle(explorer.everyone, ANY_DEPTH, depth + 1) > depth:
            limit = self.goal.depth
            within = f"a cost of {limit}" if self.game.costs else plural(limit, "question")
            raise InputError(
                f"No strategy always finishes within {within}. "
                "Raise --depth; --minimize worst finds the least that will do."
            )
        self.offer(explorer.grow(ANY_DEPTH))
        if self.strategy is None:
            self.rebuild(explorer, depth)

    def close_in(self, explorer: Explorer, team: Team | None) -> None:
        raising, stride, raised, regrown, farmed = None, 1, 0, 0, inf
        growing = 0
        if self.game.is_general(explorer.worst):
            growing = GROWING
            stride += (self.upper - self.lower) // (8 if explorer.worst else 1024)
        while self.lower < self.upper:
            self.save(SAVE_EVERY)
            overtaken = raising is not None and explorer.worst and raising.limit > self.upper
            if raising is None or raising.limit <= self.lower or overtaken:
                if explorer.worst:
                    stride = min(stride, (self.upper - self.lower + 1) // 2)
                limit = self.lower + stride
                raising = explorer.probe(explorer.everyone, self.depth, limit)
            if self.beating is None or (explorer.worst and self.beating.limit > self.upper):
                self.beating = explorer.probe(explorer.everyone, self.depth, self.upper)
            long = explorer.work >= ALONE
            if self.cluster and long and self.upper < farmed and explorer.untried(self.beating)[1:]:
                self.delegate(explorer, self.cluster, explorer.untried(self.beating))
                farmed, self.beating = self.beating.limit if explorer.worst else 0, None
                continue
            due = raising.limit < self.upper and (raised + SLICE) * RAISING_SHARE < explorer.work
            probe, before = raising if due else self.beating, explorer.work
            value = explorer.advance(probe, team if long else None)
            raised += (explorer.work - before) * due
            if value is not None:
                self.conclude_probe(explorer, probe, value)
                # A total is raised in strides that about double the work.
                if due and not explorer.worst:
                    stride = 2 * stride if 3 * probe.work < raised + SLICE else -(-stride // 2)
            elif explorer.work < regrown + growing * len(self.strategy or ()):
                continue
            elif explorer.work > 2 * regrown + 8 * SLICE or self.is_outdone(self.beating):
                regrown = explorer.work
                self.improve()

    def is_outdone(self, probe: Probe) -> bool:
        """Has a probe found a better total since the last look?"""
        seen, probe.limit_seen = probe.limit_seen, int(probe.root["limit"])
        return probe.limit_seen < seen and self.goal.minimize != "worst"

    def delegate(self, explorer: Explorer, cluster: Workers, questions: list[int]) -> None:
        """Have the workers try the first questions. For the worst case, until one is better."""
        self.improve()
        problem, before = json.dumps(self.problem()), self.upper

        def submit(batch: list[int]) -> Future[Report]:
            return cluster.submit(try_first, problem, self.memory, batch, self.depth, self.upper)

        for report in farm_out(cluster, submit, questions, self.clock.tick):
            explorer.absorb(report.entries)
            if report.better is not None:
                self.offer(explorer.grow(self.depth, report.better))
            self.save(SAVE_EVERY)
            if explorer.worst and self.upper < before:
                return

    def conclude_probe(self, explorer: Explorer, probe: Probe, value: int) -> None:
        below = value < probe.limit
        if not (below and explorer.worst) and min(value, self.upper) > self.lower:
            self.lower = min(value, self.upper)
            self.milestones.append((self.lower, explorer.work))
        if below:
            self.offer(explorer.grow(self.depth))
            if self.upper > value:
                self.rebuild(explorer, value)

    def offer(self, tree: Grown) -> None:
        run = tree.run[0]
        total = int(tree.depths @ self.kinds.weights)
        self.keep(tree.questions[: run["written"]].tolist(), int(run["worst"]), total)

    def keep(self, strategy: list[int], worst: int, total: int) -> None:
        cost = worst if self.goal.minimize == "worst" else total
        if (self.cap is None or worst <= self.cap) and (self.strategy is None or cost < self.upper):
            self.strategy, self.upper, self.worst, self.total = strategy, cost, worst, total

    def rebuild(self, explorer: Explorer, value: int) -> None:
        """Recover a strategy of which the memo has forgotten some, by searching at every node."""

        spent = [0]  # [questions asked]

        def choose(candidates: Indexes, asked: int) -> int:
            left = None if self.cap is None else self.cap - spent[asked]
            question = explorer.best_question(candidates, left, value - spent[asked])
            spent[asked + 1 :] = [spent[asked] + self.game.cost(question)]
            return question

        strategy = play_out(self.game, self.kinds, choose)
        self.keep(strategy.questions, strategy.worst, strategy.total)

    def improve(self) -> None:
        if self.explorer and self.beating:
            if (first := int(self.beating.root["question"])) != NO_QUESTION:
                self.offer(self.explorer.grow(self.depth, first))
            self.offer(self.explorer.grow(self.depth))

    def adversary(self, bound: int) -> bytes:
        if self.explorer is None or bound <= self.counted:
            return b"[]"
        return self.explorer.adversary(self.depth, bound)
