"""Sending the first questions of one search to workers, who send back what they learnt.

Only entries of a memo come back, each a fact about a set. The search at home then goes through all
first questions itself, and finds them settled. So a result that is lost is searched for again, one
that comes twice adds nothing, and there is one proof at the end.
"""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import lru_cache
from time import perf_counter
from typing import NamedTuple

from carole.search.games import game_from
from carole.search.games.game import Kinds
from carole.search.parallel.workers import Lost, Workers, completed
from carole.search.trees.explorer import Entries, Explorer
from carole.search.trees.families import new_explorer
from carole.support.clock import Clock, log

TASK_SECONDS = 2.0  # for a batch of questions; shorter tasks report sooner, but cost more messages
LEAST_SECONDS = 1e-3  # a task counts as at least so long, since its time is a divisor
BATCHES_EACH = 4  # batches shrink so that so many are left for each worker, and all end together


class Report(NamedTuple):
    """What a worker sends back."""

    better: int | None  # a first question that comes below the limit
    entries: Entries  # those that have changed since its last report
    seconds: float


@lru_cache(1)
def explorer_for(problem: str, memory: int) -> Explorer:
    """A worker keeps its memo from one task to the next."""
    stated = json.loads(problem)
    game = game_from(stated)
    worst = stated["minimize"] == "worst"
    explorer = new_explorer(game, Kinds.of(game), worst, memory, Clock())
    explorer.begin()
    return explorer


def try_first(problem: str, memory: int, questions: list[int], depth: int, limit: int) -> Report:
    """The task: does a strategy that starts with one of the questions cost less than `limit`?"""
    explorer = explorer_for(problem, memory)
    probe = explorer.probe(explorer.everyone, depth, limit)
    probe.confine(questions)
    start = perf_counter()
    value = explorer.finish(probe)
    better = int(probe.root["question"]) if value < limit else None
    return Report(better, explorer.knowledge(news=True), perf_counter() - start)


def farm_out(
    pool: Workers,
    submit: Callable[[list[int]], Future[Report]],
    questions: list[int],
    tick: Callable[[], None],
) -> Iterator[Report]:
    """Keep every worker busy with batches of the questions, in their order."""
    running: dict[Future[Report], int] = {}  # the tasks, and how many questions each has
    sent = 0
    batch = 1
    try:
        while running or sent < len(questions):
            while len(running) <= pool.size and sent < len(questions):
                fair_share = (len(questions) - sent) // (BATCHES_EACH * max(pool.size, 1))
                size = max(1, min(batch, fair_share))
                running[submit(questions[sent : sent + size])] = size
                sent += size
            future = next(completed(running, tick))
            size = running.pop(future)
            try:
                report = future.result()
            except Lost as loss:
                log.warning("A task is lost, since %s. It will be searched here.", loss)
                continue
            in_time = int(size * TASK_SECONDS / max(report.seconds, LEAST_SECONDS))
            batch = max(1, min(2 * batch, in_time))
            yield report
    finally:
        for future in running:
            future.cancel()
