"""Sharing a table's cells between this process and workers.

This process starts on them at once. Workers take a second or two to start, so a thread brings them
in only when enough work seems left. With a scheduler, its workers do everything.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager

from carole.search.parallel.workers import POLL, Lost, Workers, cores, workers
from carole.support.clock import log, progress, read_time
from carole.support.interrupts import postponed
from carole.tabulating.cells import Answer, Task, unanswered

WORTH_A_POOL = 2.0  # seconds of work
GRACE = 3.0  # seconds for the workers to hand in their bounds after Ctrl-C
REPORT_EVERY = 1.0  # seconds
QUEUED = 256  # tasks that a cluster is given ahead


class Run:
    """One pass over the tasks. `finish` gets each answer, and is never called twice at once."""

    def __init__(
        self, tasks: Iterator[Task], total: int, finish: Callable[[Task, Answer], None]
    ) -> None:
        self.tasks = tasks
        self.total = total
        self.deliver = finish
        self.taken = self.done = 0
        self.began = self.last_taken = self.reported = read_time()
        self.warm: float | None = None  # when the first cell, which pays for imports, was done
        self.lock = threading.Lock()
        self.interrupted = False
        self.stopped = threading.Event()  # the run is over, and no task is to be taken
        self.idle = threading.Event()  # this process has no task of its own left

    def run(self, jobs: int | None, scheduler: str | None) -> None:
        """Do the tasks. On Ctrl-C it returns, with `interrupted` set."""
        helpers = min(jobs or cores(), cores()) - 1
        with ExitStack() as stack:
            pool = None
            if scheduler is not None:
                pool = stack.enter_context(workers(jobs, scheduler))
            is_remote = pool is not None and pool.join(helpers + 1)
            if not is_remote:
                pool = stack.enter_context(workers(helpers)) if helpers else None
            stack.enter_context(one_voice())
            thread = stack.enter_context(ThreadPoolExecutor(1))
            stack.callback(self.idle.set)
            stack.callback(self.stopped.set)
            sharing = thread.submit(self.share, pool, is_remote)
            try:
                while not (is_remote or sharing.done()) and (task := self.take()):
                    answer = task()
                    with postponed() as ctrl_c:
                        self.finish(task, answer)
                    if ctrl_c.is_due:
                        self.interrupted = True
                self.idle.set()
                while not (sharing.done() or self.interrupted):
                    wait([sharing], POLL)
            except KeyboardInterrupt:
                self.interrupted = True
        sharing.result()

    def take(self) -> Task | None:
        """The next task, unless none is left or the run is ending."""
        with self.lock:
            if self.interrupted or self.stopped.is_set() or self.taken == self.total:
                return None
            self.taken += 1
            self.last_taken = read_time()
            return next(self.tasks)

    def finish(self, task: Task, answer: Answer) -> None:
        with self.lock:
            self.interrupted |= answer.interrupted
            self.deliver(task, answer)
            self.done += 1
            if self.warm is None:
                self.warm = read_time()

    def worth_sharing(self) -> bool:
        """Whether one cell has taken long, or at the pace so far the rest will."""
        now = read_time()
        if now - self.last_taken > WORTH_A_POOL:
            return True
        spent = 0.0 if self.warm is None else now - self.warm
        if spent < WORTH_A_POOL / 2:  # It is too early to judge the pace.
            return False
        return spent / self.done * (self.total - self.taken) > WORTH_A_POOL

    def share(self, pool: Workers | None, remote: bool) -> None:
        """Keep the workers busy, and report progress."""
        running: dict[Future[Answer], Task] = {}
        room = 0 if pool is None else pool.size + (QUEUED if remote else 0)
        sharing = remote
        while not self.stopped.is_set():
            sharing = sharing or self.worth_sharing()
            while pool and sharing and len(running) < room and (task := self.take()):
                running[pool.submit(task)] = task
            if running:
                self.collect(running)
            elif self.idle.wait(POLL) and self.taken == self.total:
                return
            now = read_time()
            if now > self.reported + REPORT_EVERY:
                self.reported = now
                counts = (self.done, self.total)
                message = "%.0f s: %d of %d cells"
                progress.info(message, now - self.began, *counts, extra={"cells": counts})
        if pool and running and self.interrupted:
            pool.interrupt()
            # Other processes do this work, so the wait is in real time.
            deadline = time.monotonic() + GRACE
            while running and time.monotonic() < deadline:
                self.collect(running)

    def collect(self, running: dict[Future[Answer], Task]) -> None:
        """Wait briefly for workers, and finish the tasks that they have answered or lost."""
        for future in wait(running, POLL, FIRST_COMPLETED).done:
            task = running.pop(future)
            try:
                self.finish(task, future.result())
            except (Lost, CancelledError) as loss:
                if not self.interrupted:
                    cell = unanswered(task.place, "unknown", f"No answer came: {loss}.")
                    self.finish(task, Answer([cell]))


@contextmanager
def one_voice() -> Iterator[None]:
    """Show the table's progress and not each cell's; and each warning once."""
    said: set[str] = set()

    def new(record: logging.LogRecord) -> bool:
        message = record.getMessage()
        fresh = message not in said
        said.add(message)
        return fresh

    filters = {log: new, progress: lambda record: hasattr(record, "cells")}
    for logger, wanted in filters.items():
        logger.addFilter(wanted)
    try:
        yield
    finally:
        for logger, wanted in filters.items():
            logger.removeFilter(wanted)
