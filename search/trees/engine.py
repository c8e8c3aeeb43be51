"""The exact search for the best adaptive strategy, closing in on it from both sides.

Most of the work goes into beating the best strategy so far, which also ends in the proof. The
rest raises the lower bound, so that a search which is stopped has something to show.
"""

import json
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from carole.search.games.game import Indexes
from carole.search.games.guessing import Guessing, build_table
from carole.search.kernels import ANY_DEPTH
from carole.search.parallel.threads import Team
from carole.search.parallel.workers import Workers
from carole.search.solver import SLICE
from carole.search.trees import hasty, shortening
from carole.search.trees.explorer import Entries, Explorer, Grown, Probe
from carole.search.trees.families import new_explorer
from carole.search.trees.farm import Farm
from carole.search.trees.general.board import is_wide
from carole.search.trees.solver import GameSolver
from carole.search.trees.strategy import Chooser, listed, play_out
from carole.search.trees.tasks import Dealer
from carole.support.clock import log
from carole.support.errors import InputError, TooShallow
from carole.support.wording import plural

RAISING_SHARE = 8  # one part in so many of the work goes into the lower bound
ALONE = 4 * SLICE  # fuel that one thread uses by itself, so that a short search is repeatable
SAVE_EVERY = 30.0  # seconds between two checkpoints

# Costs and priors may put the bounds millions of units apart. So in a general game, the first
# stride is one part in so many of the gap. A longer stride gains more, but may never finish.
WORST_STRIDES, TOTAL_STRIDES = 8, 1024
CHEAP_STRIDE = 3  # a stride doubles if it took under one part in so many of all the raising

# Reading the strategy out of the memo may lower the upper bound, but takes time from the search.
READING_SLICES = 8  # it is read whenever the work has doubled, and grown by so many slices more
READING_FUEL = 2**18  # a general strategy is slow to read, so each node waits for this much fuel


class Keeper(Protocol):
    """A checkpoint: the best strategy, and the entries of the memo."""

    def load(self) -> tuple[list[int] | None, Entries] | None: ...

    def save(self, strategy: list[int] | None, entries: Entries) -> None: ...


@dataclass
class Raising:
    """The side of the search that raises the lower bound, a stride at a time."""

    stride: int = 1
    dealer: Dealer | None = None
    work: int = 0  # the fuel that all its probes have used

    def aim(self, explorer: Explorer, depth: int, lower: int, upper: int) -> Dealer:
        """The probe to go on with. It is a new one if the bounds have made the last pointless."""
        limit = self.dealer.probe.limit if self.dealer else lower
        if self.dealer is None or limit <= lower or (explorer.worst and limit > upper):
            if explorer.worst:
                self.stride = min(self.stride, (upper - lower + 1) // 2)
            self.dealer = Dealer(explorer, depth, lower + self.stride)
        return self.dealer

    def is_due(self, all_work: int) -> bool:
        """Would one more slice keep this side within its share of the work?"""
        return (self.work + SLICE) * RAISING_SHARE < all_work

    def adjust_stride(self, finished: Probe) -> None:
        """Double or halve the stride for a total, so that each about doubles this side's work."""
        if CHEAP_STRIDE * finished.work < self.work + SLICE:
            self.stride *= 2
        else:
            self.stride = (self.stride + 1) // 2


class Engine(GameSolver):
    """The solver for the worst case or the mean of an adaptive strategy."""

    # The caller may set these before `run`.
    jobs = 1
    cluster: Workers | None = None
    keeper: Keeper | None = None
    shortens = False  # whether to choose, among the best trees, one with few couplets

    explorer: Explorer | None = None
    beating: Dealer | None = None  # the search for a strategy that beats the best so far
    depth = ANY_DEPTH  # the goal's limit on depth, as the memo has it
    saved_at = 0.0  # the time of the last checkpoint
    improved_at = 0  # the explorer's work when the strategy was last read out of the memo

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
        build_table(self.game)
        explorer = self.new_explorer(worst)
        greedy = explorer.begin()
        self.lower = self.counted = int(greedy.run["least_worst" if worst else "least_total"][0])
        self.offer(greedy)
        if resumed:
            self.resume(explorer, *resumed)
        del resumed  # It may be as large as the memo.
        if self.strategy is None and self.cap is not None:
            self.start_within(self.new_explorer(True), self.cap)
        self.depth = explorer.key_depth(self.cap, len(self.kinds.rows))
        self.explorer = explorer
        try:
            with ExitStack() as stack:
                team = stack.enter_context(Team(self.jobs)) if self.jobs > 1 else None
                farm = None
                if self.cluster:
                    farm = Farm(self.cluster, explorer, json.dumps(self.problem()))
                    stack.enter_context(closing(farm))
                self.close_in(explorer, team, farm)
        finally:
            self.save(0)
        self.shorten()

    def tree_size(self) -> int:
        return len(self.strategy or ())

    def begin_in_haste(self) -> None:
        """Take the bounds that need no search."""
        counted = hasty.by_counting(self.game, self.kinds, self.goal.minimize == "worst")
        self.lower = self.counted = max(self.lower, counted)
        if isinstance(self.game, Guessing):
            self.keep(*hasty.by_middle_guesses(self.game, self.clock))
        elif not self.game.overlaps:
            self.shortens = False  # It would take the time that the check needs.
            self.keep(*hasty.by_turns(self.game, self.kinds, self.clock))

    def conclude(self) -> None:
        if self.strategy is None:
            self.begin_in_haste()
        super().conclude()
        self.shorten()

    def shorten(self) -> None:
        """Exchange the strategy for one that is as good and makes a shorter key, if asked to."""
        if not self.shortens or self.strategy is None:
            return
        self.shortens = False  # If Ctrl-C stops it, it does not start again.
        if shortening.can_shorten(self.game, self.kinds, self.strategy, self.upper):
            memory = min(self.memory, shortening.MEMORY)
            explorer = new_explorer(self.game, self.kinds, True, memory, self.clock)
            shortener = shortening.Shortener(self.game, self.kinds, explorer, self.clock)
            self.strategy, self.upper = shortener.shorten(self.strategy, self.upper)
            self.worst = self.upper
            if not self.game.overlaps:  # Otherwise there is no total.
                self.total = play_out(self.game, self.kinds, listed(self.strategy)).total

    def new_explorer(self, worst: bool) -> Explorer:
        """An explorer with an empty memo, for the worst case or else for the total."""
        return new_explorer(self.game, self.kinds, worst, self.memory, self.clock)

    def resume(self, explorer: Explorer, strategy: list[int] | None, entries: Entries) -> None:
        """Take up what a checkpoint holds."""
        if strategy is not None:
            self.play(listed(strategy))
        explorer.resume(entries)

    def save(self, interval: float) -> None:
        """Write a checkpoint, unless the last is less than `interval` seconds old."""
        if self.keeper and self.explorer and self.clock.now() >= self.saved_at + interval:
            self.saved_at = self.clock.now()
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
            raise TooShallow(
                f"No strategy always finishes within {within}. "
                "Raise --depth; --minimize worst finds the least that will do."
            )
        self.offer(explorer.grow(ANY_DEPTH))
        if self.strategy is None:
            self.rebuild(explorer, depth)

    def close_in(self, explorer: Explorer, team: Team | None, farm: Farm | None) -> None:
        """Until the bounds meet, give a slice of work to one side or the other."""
        raising = Raising()
        if self.game.is_general(explorer.worst):
            strides = WORST_STRIDES if explorer.worst else TOTAL_STRIDES
            raising.stride += (self.upper - self.lower) // strides
        while self.lower < self.upper:
            self.save(SAVE_EVERY)
            from_below = raising.aim(explorer, self.depth, self.lower, self.upper)
            # A probe for the total tightens its own limit, but one for the worst case cannot.
            if self.beating is None or (explorer.worst and self.beating.probe.limit > self.upper):
                self.beating = Dealer(explorer, self.depth, self.upper)
            is_long = explorer.work >= ALONE
            if is_long and farm and self.delegate(farm, self.beating):
                continue

            raises = from_below.probe.limit < self.upper and raising.is_due(explorer.work)
            dealer = from_below if raises else self.beating
            # While workers have tasks, more threads here would only repeat their work.
            threads = team if is_long and not (farm and farm.running) else None
            if threads:
                dealer.occupy(threads.size)
            before = explorer.work
            value = explorer.advance(dealer.probe, threads)
            if raises:
                raising.work += explorer.work - before

            if value is not None:
                self.conclude_probe(explorer, dealer.probe, value)
                if raises and not explorer.worst:
                    raising.adjust_stride(dealer.probe)
            elif self.is_time_to_improve(explorer, self.beating.probe):
                self.improved_at = explorer.work
                self.improve()

    def conclude_probe(self, explorer: Explorer, probe: Probe, value: int) -> None:
        """Move the bounds by the value of a probe that has finished."""
        succeeded = value < probe.limit
        # A total is exact if it is below the limit. A worst case that is below is only enough.
        is_lower_bound = not (succeeded and explorer.worst)
        if is_lower_bound and min(value, self.upper) > self.lower:
            self.lower = min(value, self.upper)
            self.milestones.append((self.lower, explorer.work))
        if succeeded:
            self.offer(explorer.grow(self.depth))
            if self.upper > value:
                self.rebuild(explorer, value)

    def delegate(self, farm: Farm, beating: Dealer) -> bool:
        """Exchange tasks and reports with the workers. Is it better not to search here just now?"""
        farm.send(beating)
        waits = farm.should_wait(beating)
        before = self.upper
        for task, report in farm.receive(waits):
            if report.best and np.array_equal(task.candidates, farm.explorer.everyone):
                self.offer(farm.explorer.grow(self.depth, report.best.question))
        return waits or self.upper < before

    def is_time_to_improve(self, explorer: Explorer, beating: Probe) -> bool:
        """Has enough work been done, or a better total found, since the strategy was last read?"""
        if self.game.is_general(explorer.worst):
            nodes = len(self.strategy or ())
            if explorer.work < self.improved_at + READING_FUEL * nodes:
                return False
        if explorer.work > 2 * self.improved_at + READING_SLICES * SLICE:
            return True
        return not explorer.worst and beating.has_tightened()

    def improve(self) -> None:
        if self.explorer and self.beating:
            if best := self.explorer.best_of(self.beating.probe.root):
                self.offer(self.explorer.grow(self.depth, best.question))
            self.offer(self.explorer.grow(self.depth))

    def rebuild(self, explorer: Explorer, value: int) -> None:
        """Recover a strategy of which the memo has forgotten some, by searching at every node."""
        spent = [0]  # [i]: the cost of the first i questions on the way to the current node
        path: list[int] = []  # those questions

        def choose(candidates: Indexes, asked: int) -> int:
            left = None if self.cap is None else self.cap - spent[asked]
            question = explorer.best_after(path[:asked], candidates, left, value - spent[asked])
            path[asked:] = [question]
            spent[asked + 1 :] = [spent[asked] + self.game.cost(question)]
            return question

        self.play(choose)

    def play(self, choose: Chooser) -> None:
        """Consider the strategy that asks `choose(candidates, questions asked)` at each node."""
        strategy = play_out(self.game, self.kinds, choose)
        self.keep(strategy.questions, strategy.worst, strategy.total)

    def offer(self, tree: Grown) -> None:
        """Consider a strategy that was read out of the memo."""
        run = tree.run[0]
        total = int(tree.depths @ self.kinds.weights)
        self.keep(tree.questions[: run["written"]].tolist(), int(run["worst"]), total)

    def keep(self, strategy: list[int], worst: int, total: int) -> None:
        """Make a strategy the best so far, if it is within the limit on depth and is better."""
        if self.cap is not None and worst > self.cap:
            return
        cost = worst if self.goal.minimize == "worst" else total
        if self.strategy is None or cost < self.upper:
            self.strategy = strategy
            self.upper = cost
            self.worst, self.total = worst, total

    def adversary(self, bound: int) -> bytes:
        if self.explorer is None or bound <= self.counted:
            return b"[]"
        return self.explorer.adversary(self.depth, bound)
