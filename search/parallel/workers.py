"""Running coarse tasks side by side: one `concurrent.futures` interface for cores and clusters.

    with workers(jobs, scheduler) as pool:
        futures = [pool.submit(task, part) for part in parts]
        for future in completed(futures, clock.tick):
            ...  # future.result() is the task's value, or raises its error, or Lost

A task runs in the main thread of a process that serves one task at a time and lasts as long as the
pool, so it may keep a memo in a module. It may run twice. Leaving the `with` ends all processes.
"""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, ParamSpec, Self, TypeVar

from carole.search.parallel.worker import Died, Lost, Worker, pack
from carole.support.budget import cores

__all__ = ["Lost", "Workers", "completed", "cores", "workers"]

Parameters = ParamSpec("Parameters")
Value = TypeVar("Value")

ATTEMPTS = 3
POLL = 0.05  # seconds
log = logging.getLogger("carole")


class Workers(Executor):
    """An executor that knows how many tasks it runs at once, and can pass on a Ctrl-C."""

    size: int

    def interrupt(self) -> None:
        """Drop the waiting tasks, and let the running ones feel a Ctrl-C. They may still answer."""
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown(cancel_futures=True)


class Processes(Workers):
    """Workers on this machine, each started when it is first needed.

    The standard pool will not do: one death fails all its tasks, a running task cannot be stopped,
    and it runs the user's script again in every process.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.waiting: SimpleQueue[tuple[Future[Any], bytes] | None] = SimpleQueue()
        self.threads: list[threading.Thread] = []
        self.alive: set[Worker] = set()
        self.warned: set[str] = set()
        self.unfinished = 0
        self.closed = self.killed = False
        self.lock = threading.Lock()

    def submit(
        self,
        function: Callable[Parameters, Value],
        /,
        *arguments: Parameters.args,
        **keywords: Parameters.kwargs,
    ) -> Future[Value]:
        future: Future[Value] = Future()
        task = pack((function, arguments, keywords))
        with self.lock:
            if self.closed:
                raise RuntimeError("the workers have been shut down")
            self.unfinished += 1
            self.waiting.put((future, task))
            if len(self.threads) < min(self.size, self.unfinished):
                self.threads.append(threading.Thread(target=self.attend, daemon=True))
                self.threads[-1].start()
        return future

    def attend(self) -> None:
        """Keep one worker busy, and replace it if it dies."""
        worker: Worker | None = None
        while job := self.waiting.get():
            future, task = job
            failed, value = True, Lost("it was cancelled")
            wanted = future.set_running_or_notify_cancel()
            for attempt in range(1, ATTEMPTS + 1) if wanted else ():
                try:
                    worker = worker or self.hire()
                    failed, value = worker.run(task, self.warn)
                    break
                except Died as death:
                    self.dismiss(worker)
                    worker, value = None, Lost(f"its worker died {attempt} times ({death})")
                    if self.killed:
                        break
                    if attempt < ATTEMPTS:
                        self.warn(f"A worker died ({death}). Its task is tried again.")
            with self.lock:
                self.unfinished -= 1
            if wanted:
                (future.set_exception if failed else future.set_result)(value)
        self.dismiss(worker)

    def hire(self) -> Worker:
        with self.lock:
            if self.killed:
                raise Died("it was shut down")
            self.alive.add(worker := Worker())
        return worker

    def dismiss(self, worker: Worker | None) -> None:
        if worker is not None:
            with self.lock:
                self.alive.discard(worker)
            worker.close()

    def warn(self, message: str) -> None:
        if message not in self.warned:
            self.warned.add(message)
            log.warning("%s", message)

    def drop_waiting(self) -> None:
        with suppress(Empty):
            while job := self.waiting.get_nowait():
                job[0].cancel()
                job[0].set_running_or_notify_cancel()
                self.unfinished -= 1
            self.waiting.put(None)

    def interrupt(self) -> None:
        with self.lock:
            self.drop_waiting()
            for worker in self.alive:
                worker.interrupt()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, running tasks end at once too, and are Lost."""
        with self.lock:
            self.closed = True
            if cancel_futures:
                self.killed = True
                self.drop_waiting()
                for worker in self.alive:
                    worker.kill()
            for _ in self.threads:
                self.waiting.put(None)
        for thread in self.threads if wait else ():
            thread.join()


def workers(jobs: int | None = None, scheduler: str | None = None) -> Workers:
    """At most `jobs` local processes (default: one a core), or else a Dask scheduler's workers."""
    if scheduler is None:
        return Processes(min(jobs or cores(), cores()))
    from carole.search.parallel.cluster import Cluster

    return Cluster(scheduler)


def completed(
    futures: Iterable[Future[Value]], tick: Callable[[], object] = lambda: None
) -> Iterator[Future[Value]]:
    """Each future when it is done or cancelled. `tick` is called meanwhile, and may raise."""
    done: SimpleQueue[Future[Value]] = SimpleQueue()
    left = set(futures)
    for future in left:
        future.add_done_callback(done.put)
    while left:
        tick()
        try:
            future = done.get(timeout=POLL)
        except Empty:
            continue
        left.remove(future)
        yield future
