"""The workers of a Dask scheduler.

A thread of a Dask worker can be neither stopped nor sent a Ctrl-C, and shares one interpreter with
the others. So each hands its task to a local process, exactly as a run without a cluster does.
"""

import asyncio
import logging
import re
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import Any

from carole.search.parallel.worker import Lost
from carole.search.parallel.workers import Parameters, Processes, Value, Workers, completed, log
from carole.support.errors import InputError
from carole.support.wording import shown

ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})", re.ASCII)
PATIENCE = 10  # seconds to wait for a scheduler
WATCH = 1.0  # seconds between a worker's looks at whether a run is still there


def wanted_address(address: object) -> str:
    """Given anything else, Dask would start a cluster of its own, or guess a host."""
    if not isinstance(address, str) or not (m := ADDRESS.fullmatch(address)) or int(m[1]) >> 16:
        raise InputError(f"--scheduler: {shown(address)} is not an address like tcp://HOST:8786.")
    return address


class Cluster(Workers):
    """Dask itself gives a dead worker's task to another, up to its `allowed-failures`."""

    def __init__(self, address: str) -> None:
        wanted_address(address)
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'carole[cluster]'.") from None
        self.run = f"carole-{uuid.uuid4().hex}"
        self.futures: dict[Future[Any], Any] = {}
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we report what goes wrong
        try:
            self.client = Client(address, timeout=PATIENCE, set_as_default=False)
        except OSError:
            raise InputError(f"--scheduler: no Dask scheduler answers at {address}.") from None
        threads = sum(self.client.nthreads().values())
        if not threads:
            log.warning("The scheduler has no workers yet. Waiting for some.")
        self.size = max(1, threads)
        # Dask forgets this when we leave, however we do, and by that the workers know.
        self.presence = self.client.submit(str, key=self.run)

    def submit(
        self,
        function: Callable[Parameters, Value],
        /,
        *arguments: Parameters.args,
        **keywords: Parameters.kwargs,
    ) -> Future[Value]:
        future: Future[Value] = Future()
        # In a closure, the arguments are safe from being read as a graph of Dask's tasks.
        remote = self.client.submit(
            relay,
            self.run,
            lambda: function(*arguments, **keywords),
            key=f"{self.run}-{uuid.uuid4().hex}",
        )
        self.futures[future] = remote
        future.add_done_callback(self.forget)
        remote.add_done_callback(lambda _: self.settle(future, remote))
        return future

    def forget(self, future: Future[Any]) -> None:
        remote = self.futures.pop(future)
        if future.cancelled():
            future.set_running_or_notify_cancel()
        remote.release()

    def settle(self, future: Future[Any], remote: Any) -> None:
        try:
            failed, value = remote.result()
        except (Exception, CancelledError) as error:
            failed, value = True, Lost(f"the cluster lost it ({type(error).__name__})")
        with suppress(Exception):  # It may have been cancelled meanwhile.
            (future.set_exception if failed else future.set_result)(value)

    def interrupt(self) -> None:
        with suppress(Exception):  # A worker that cannot be told finds out by `watch`.
            self.client.run(interrupt, self.run, on_error="ignore", callback_timeout=PATIENCE)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if wait and not cancel_futures:
            list(completed(list(self.futures)))
        for future in list(self.futures):
            future.cancel()
        self.client.close()


# What follows runs on the Dask workers.

pools: dict[str, Processes] = {}
interrupted: set[str] = set()
lock = threading.Lock()


def relay(run: str, task: Callable[[], object]) -> tuple[bool, object]:
    """Whether the task failed, and its error or value: so Dask's own errors stand apart."""
    from distributed import get_worker

    with lock:
        if run in interrupted:
            return True, Lost("it was interrupted")
        if run not in pools:
            pools[run] = Processes(get_worker().state.nthreads)
            threading.Thread(target=watch, args=(run, get_worker()), daemon=True).start()
        future = pools[run].submit(task)
    try:
        return False, future.result()
    except (Exception, CancelledError) as error:
        return True, error


def interrupt(run: str) -> None:
    with lock:
        interrupted.add(run)
        if run in pools:
            pools[run].interrupt()


def watch(run: str, worker: Any) -> None:
    """End a run's processes once it has left the scheduler."""

    async def present() -> bool:
        return bool((await worker.scheduler.get_task_status(keys=[run]))[run])

    with suppress(Exception):
        while asyncio.run_coroutine_threadsafe(present(), worker.loop.asyncio_loop).result():
            time.sleep(WATCH)
    with lock:
        pool = pools.pop(run)
    pool.shutdown(cancel_futures=True)
