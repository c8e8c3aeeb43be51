"""Running coarse tasks side by side: one `concurrent.futures` interface for cores and clusters.

    with workers(jobs, scheduler) as pool:
        futures = [pool.submit(task, part) for part in parts]
        for future in completed(futures, clock.tick):
            ...  # future.result() is the task's value, or raises its error, or Lost

A task runs in the main thread of a process that serves one task at a time and lasts as long as the
pool, so it may keep a memo in a module. It may run twice. Leaving the `with` ends all processes.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from math import inf
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from carole.search.parallel.worker import Died, Lost, Worker, pack
from carole.support.budget import cores
from carole.support.clock import log

__all__ = ["Lost", "Workers", "completed", "cores", "workers"]

Value = TypeVar("Value")

ATTEMPTS = 3  # A death may be bad luck, but a task that kills every worker must be given up.
POLL = 0.05  # seconds between two looks at the clock while waiting for tasks


class Workers(Executor):
    """An executor that knows how many tasks it runs at once, and can pass on a Ctrl-C."""

    size: int

    def join(self, jobs: int, seconds: float = inf) -> bool:
        """Wait at most so long for the workers to be ready, and say whether they are.

        Should they fail later, `jobs` processes on this machine finish their tasks.
        """
        return True

    def interrupt(self) -> None:
        """Drop the waiting tasks, and let the running ones feel a Ctrl-C. They may still answer."""
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown(cancel_futures=True)


def workers(jobs: int | None = None, scheduler: str | None = None) -> Workers:
    """At most `jobs` local processes (default: one a core), or else a Dask scheduler's workers."""
    if scheduler is None:
        return Processes(min(jobs or cores(), cores()))
    from carole.search.parallel.cluster import Cluster  # It builds on this module.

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


class Processes(Workers):
    """Workers on this machine, each started when it is first needed. A thread waits on each.

    The standard process pool will not do: one death fails all its tasks, a running task cannot be
    stopped, and it runs the user's script again in every process.

    loky 3.7, with an executor for each worker, mends those three but fails two other tests. If a
    worker dies while it sends its answer, the executor waits for the rest for ever, because it
    holds the writing end of that pipe itself. And if the program is killed, loky's resource tracker
    outlives it and prints a warning about leaked semaphores.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.threads = ThreadPoolExecutor(size)
        self.unfinished: set[Future[Any]] = set()
        self.warned: set[str] = set()
        self.lock = threading.Lock()  # for the next three
        self.alive: set[Worker] = set()
        self.idle: list[Worker] = []
        self.killed = False

    def submit(self, function: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Future[Value]:
        """Queue a task. It is pickled at once, so one that cannot be sent raises here."""
        return self.submit_packed(pack((function, args, kwargs)))

    def submit_packed(self, task: bytes) -> Future[Any]:
        """Queue a task that is already pickled."""
        future = self.threads.submit(self.attend, task)
        self.unfinished.add(future)
        future.add_done_callback(self.unfinished.discard)
        return future

    def attend(self, task: bytes) -> Any:
        """Have a worker perform a task, and a new one if that dies."""
        for attempt in range(1, ATTEMPTS + 1):
            try:
                failed, value = self.try_once(task, reuse=attempt == 1)
            except Died as death:
                if self.killed or attempt == ATTEMPTS:
                    raise Lost(f"its worker died {attempt} times ({death})") from None
                self.warn(f"A worker died ({death}). Its task is tried again.")
            else:
                if failed:
                    raise value
                return value

    def try_once(self, task: bytes, reuse: bool) -> tuple[bool, Any]:
        """Whether the task failed, and its error or its value. Raises Died."""
        with self.lock:
            if self.killed:
                raise Died("it was shut down")
            worker = self.idle.pop() if reuse and self.idle else Worker()
            self.alive.add(worker)
        try:
            answer = worker.run(task, self.warn)
        except Died:
            with self.lock:
                self.alive.remove(worker)
            worker.close()
            raise
        with self.lock:
            self.idle.append(worker)
        return answer

    def warn(self, message: str) -> None:
        """Log a warning once, however many workers give it."""
        if message not in self.warned:
            self.warned.add(message)
            log.warning("%s", message)

    def drop_waiting(self) -> None:
        """Cancel the tasks that have not begun."""
        for future in self.unfinished.copy():
            future.cancel()

    def interrupt(self) -> None:
        self.drop_waiting()
        with self.lock:
            for worker in self.alive:
                worker.interrupt()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Wait for the tasks and end the workers. With `cancel_futures`, running tasks are Lost."""
        if cancel_futures:
            self.drop_waiting()
            with self.lock:
                self.killed = True
                for worker in self.alive:
                    worker.kill()
        self.threads.shutdown()
        with self.lock:
            while self.alive:
                self.alive.pop().close()
