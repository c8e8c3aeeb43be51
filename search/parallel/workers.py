"""Running coarse tasks side by side: one `concurrent.futures` interface for cores and clusters.

    with workers(jobs, scheduler) as pool:
        futures = [pool.submit(task, part) for part in parts]
        for future in completed(futures, clock.tick):
            ...  # future.result() is the task's value, or raises its error, or Lost

A task runs in the main thread of a process that serves one task at a time and lasts as long as the
pool, so it may keep a memo in a module. It may run twice. Leaving the `with` ends all processes.
"""

import logging
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from carole.search.parallel.worker import Died, Lost, Worker, pack
from carole.support.budget import cores
from carole.support.clock import log
from carole.support.errors import InputError
from carole.support.wording import shown

__all__ = ["Lost", "Workers", "completed", "cores", "workers"]

Value = TypeVar("Value")

ATTEMPTS = 3  # A death may be bad luck, but a task that kills every worker must be given up.
POLL = 0.05  # seconds between two looks at the clock while waiting for tasks
PATIENCE = 10  # seconds to wait for a scheduler
WATCH = 1.0  # seconds between a Dask worker's looks at whether a run is still there
ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})", re.ASCII)
HIGHEST_PORT = 65535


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


def workers(jobs: int | None = None, scheduler: str | None = None) -> Workers:
    """At most `jobs` local processes (default: one a core), or else a Dask scheduler's workers."""
    if scheduler is None:
        return Processes(min(jobs or cores(), cores()))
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
        future = self.threads.submit(self.attend, pack((function, args, kwargs)))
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


class Cluster(Workers):
    """The workers of a Dask scheduler, which itself gives a dead worker's task to another.

    A thread of a Dask worker can be neither stopped nor sent a Ctrl-C, and shares one interpreter
    with the others. So each hands its task to a local process, as a run without a cluster does.
    """

    def __init__(self, address: str) -> None:
        # Given anything else, Dask would start a cluster of its own, or guess a host.
        match = ADDRESS.fullmatch(address) if isinstance(address, str) else None
        if not match or int(match[1]) > HIGHEST_PORT:
            raise InputError(
                f"--scheduler: {shown(address)} is not an address like tcp://HOST:8786."
            )
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'carole[cluster]'.") from None
        self.run = f"carole-{secrets.token_hex()}"
        self.remotes: dict[Future[Any], Any] = {}  # Dask's future for each unfinished one of ours
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we report what goes wrong
        try:
            self.client = Client(address, timeout=PATIENCE, set_as_default=False)
        except OSError:
            raise InputError(f"--scheduler: no Dask scheduler answers at {address}.") from None
        threads = sum(self.client.nthreads().values())
        if not threads:
            log.warning("The scheduler has no workers yet. Waiting for some.")
        self.size = max(1, threads)
        # Dask forgets this task however the run ends, which tells the workers that it has ended.
        self.presence = self.client.submit(str, key=self.run)

    def submit(self, function: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Future[Value]:
        """Send a task to the scheduler."""
        future: Future[Value] = Future()
        key = f"{self.run}-{secrets.token_hex()}"
        # In a closure, the arguments are safe from being read as a graph of Dask's tasks.
        remote = self.client.submit(relay, self.run, lambda: function(*args, **kwargs), key=key)
        self.remotes[future] = remote
        future.add_done_callback(self.forget)
        remote.add_done_callback(lambda _: self.settle(future, remote))
        return future

    def forget(self, future: Future[Any]) -> None:
        """Let Dask drop a task that is done or cancelled."""
        remote = self.remotes.pop(future)
        if future.cancelled():
            future.set_running_or_notify_cancel()
        remote.release()

    def settle(self, future: Future[Any], remote: Any) -> None:
        """Copy the outcome of Dask's future into ours."""
        try:
            failed, value = remote.result()
        except Exception as error:
            failed, value = True, Lost(f"the cluster lost it ({type(error).__name__})")
        with suppress(Exception):  # It may have been cancelled meanwhile.
            if failed:
                future.set_exception(value)
            else:
                future.set_result(value)

    def interrupt(self) -> None:
        with suppress(Exception):  # A worker that cannot be told finds out by `watch`.
            self.client.run(interrupt_run, self.run, on_error="ignore", callback_timeout=PATIENCE)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Leave the scheduler, whereupon its workers end this run's processes."""
        if wait and not cancel_futures:
            list(completed(list(self.remotes)))
        for future in list(self.remotes):
            future.cancel()
        self.client.close()


# What follows runs on the Dask workers, each of which may serve several runs at once.

pools: dict[str, Processes] = {}
interrupted_runs: set[str] = set()
runs_lock = threading.Lock()


def relay(run: str, task: Callable[[], object]) -> tuple[bool, object]:
    """Whether a task failed, and its error or value. An error that is raised is then Dask's own."""
    from distributed import get_worker

    with runs_lock:
        if run in interrupted_runs:
            return True, Lost("it was interrupted")
        if run not in pools:
            pools[run] = Processes(get_worker().state.nthreads)
            threading.Thread(target=watch, args=(run, get_worker()), daemon=True).start()
        future = pools[run].submit(task)
    try:
        return False, future.result()
    except Exception as error:
        return True, error


def interrupt_run(run: str) -> None:
    """Pass a Ctrl-C to a run's processes, and refuse its later tasks."""
    with runs_lock:
        interrupted_runs.add(run)
        if run in pools:
            pools[run].interrupt()


def watch(run: str, worker: Any) -> None:
    """End a run's processes once it has left the scheduler."""
    import asyncio  # It is slow to load, and only a cluster needs it.

    async def present() -> bool:
        return bool((await worker.scheduler.get_task_status(keys=[run]))[run])

    with suppress(Exception):
        while asyncio.run_coroutine_threadsafe(present(), worker.loop.asyncio_loop).result():
            time.sleep(WATCH)
    with runs_lock:
        pool = pools.pop(run)
    pool.shutdown(cancel_futures=True)
