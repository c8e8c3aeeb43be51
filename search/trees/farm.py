"""Sending the tasks of one search to workers, who send back what they learnt.

What comes back is entries of a memo, each a fact about a set. They also go out with later tasks, so
that the workers learn from each other. A task has only so much fuel. What it leaves undone is dealt
again, or split further once the leader gets there.
"""

import json
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID, uuid4

from carole.search.games import game_from
from carole.search.games.game import Kinds
from carole.search.parallel.workers import Lost, Workers, completed
from carole.search.solver import SLICE
from carole.search.trees.explorer import Best, Entries, Explorer, Task
from carole.search.trees.families import new_explorer
from carole.search.trees.tasks import Dealer
from carole.support.clock import Clock, log

# Short tasks report sooner and repeat less of each other's work, but cost more messages.
LEAST_FUEL, MOST_FUEL = 6 * SLICE, 64 * SLICE
FUEL_SHARE = 16  # between those, a task gets one part in so many of a worker's work so far
LEAST_AGE = 2 * SLICE  # a set that the leader leaves sooner has no task that is worth a message
BATCH_GROWTH = 4  # a batch of questions may be so many times as long as the last
NEWS_BYTES = 2**23  # the most that a task carries; older news is dropped
MOST_LOSSES = 8  # for each worker, in a row; then the cluster is given up


class Order(NamedTuple):
    """What a worker is sent."""

    problem: str
    memory: int
    task: Task
    fuel: int
    news: list[tuple[int, Entries]]  # numbered pieces of other memos


class Report(NamedTuple):
    """What a worker sends back."""

    best: Best | None
    undone: Task | None
    entries: Entries  # those that it has changed since its last report
    work: int
    worker: UUID
    heard: int  # the number of the latest piece of news that it has


@dataclass
class Station:
    """What a worker keeps from one task to the next."""

    explorer: Explorer
    name: UUID = field(default_factory=uuid4)
    heard: int = 0


@lru_cache(1)
def station_for(problem: str, memory: int) -> Station:
    """This process's memo for a problem."""
    stated = json.loads(problem)
    game = game_from(stated)
    worst = stated["minimize"] == "worst"
    explorer = new_explorer(game, Kinds.of(game), worst, memory, Clock())
    explorer.prepare()
    return Station(explorer)


def carry_out(order: Order) -> Report:
    """On a worker: search until the task is done, or its fuel is spent."""
    station = station_for(order.problem, order.memory)
    explorer, task = station.explorer, order.task
    for number, entries in order.news:
        if number > station.heard:
            explorer.absorb(entries)
            station.heard = number
    probe = explorer.start(task)
    while probe.value is None and probe.work < order.fuel:
        explorer.advance(probe)
    undone = None
    if probe.value is None:
        undone = task._replace(questions=explorer.untried(probe)) if task.questions else task
    news = explorer.knowledge(news=True)
    best = explorer.best_of(probe.root)
    return Report(best, undone, news, probe.work, station.name, station.heard)


class Farm:
    """The workers of one search, and the tasks that they have."""

    def __init__(self, pool: Workers, explorer: Explorer, problem: str) -> None:
        self.pool = pool
        self.explorer = explorer
        self.problem = problem
        self.running: dict[Future[Report], tuple[Dealer, Task]] = {}
        self.news: deque[tuple[int, Entries]] = deque()
        self.pieces = 0  # of news, so far
        self.heard: dict[UUID, int] = {}  # [worker]: as in its last report; the latest is last
        self.told_at = 0  # the explorer's work when its own entries were last made news
        self.work = 0  # the fuel that the workers have used
        self.batch = 1  # how many questions a task may have
        self.losses = 0  # since the last report

    @property
    def fuel(self) -> int:
        """For one task."""
        return min(max(self.work // (FUEL_SHARE * self.pool.size), LEAST_FUEL), MOST_FUEL)

    def announce(self, entries: Entries) -> None:
        """Add to the news, and drop the oldest that does not fit."""
        if 0 < entries.nbytes <= NEWS_BYTES:
            self.pieces += 1
            self.news.append((self.pieces, entries))
            while sum(piece.nbytes for _, piece in self.news) > NEWS_BYTES:
                self.news.popleft()

    def unheard(self) -> list[tuple[int, Entries]]:
        """The news that some worker may lack, since any of them may get the next task."""
        if self.explorer.work >= self.told_at + self.fuel // 2:
            self.told_at = self.explorer.work
            self.announce(self.explorer.knowledge(news=True))
        latest = list(self.heard.values())[-self.pool.size :]
        heard = min(latest) if len(latest) == self.pool.size else 0
        return [piece for piece in self.news if piece[0] > heard]

    def send(self, dealer: Dealer) -> None:
        """Deal a task to every worker, and one more to wait for the first that is free."""
        dealer.look()
        size = self.pool.size
        while len(self.running) <= size and self.losses < MOST_LOSSES * size:
            task = dealer.deal(self.batch, size, LEAST_AGE, overlaps=len(self.running) < size)
            if task is None:
                return
            order = Order(self.problem, self.explorer.memory, task, self.fuel, self.unheard())
            self.running[self.pool.submit(carry_out, order)] = dealer, task

    def should_wait(self, dealer: Dealer) -> bool:
        """Would the leader only repeat what the workers do, while none of them needs a task?"""
        return len(self.running) >= self.pool.size and dealer.is_behind()

    def receive(self, wait: bool) -> Iterator[tuple[Task, Report]]:
        """Take in the reports that have come. With `wait`, wait until a task has ended."""
        if wait:
            next(completed(self.running, self.explorer.clock.tick))
        for future in [future for future in self.running if future.done()]:
            dealer, task = self.running.pop(future)
            try:
                report = future.result()
            except Lost as loss:
                if not self.losses:
                    log.warning("A task is lost, since %s. It will be searched here.", loss)
                self.losses += 1
                continue
            self.take_in(dealer, task, report)
            yield task, report

    def take_in(self, dealer: Dealer, task: Task, report: Report) -> None:
        """Learn from a report."""
        self.losses = 0
        self.work += report.work
        self.explorer.absorb(report.entries)
        self.announce(report.entries)
        self.heard.pop(report.worker, None)
        self.heard[report.worker] = report.heard
        dealer.look()
        dealer.heed(task, report.best)
        if report.undone:
            dealer.take_back(report.undone)
        else:
            dealer.finish(task)
        if task.questions:
            done = len(task.questions) - len((report.undone and report.undone.questions) or ())
            in_time = done * self.fuel // max(report.work, 1)
            self.batch = max(1, min(BATCH_GROWTH * self.batch, in_time))

    def close(self) -> None:
        """Cancel the tasks that are still out."""
        for future in self.running:
            future.cancel()
