"""The workers of a Dask scheduler, and what is done when they fail.

Any call to Dask may hang. So all of them are made in an event loop on a thread of its own, which
the program never waits for without a limit. A cluster that dies, hangs or has other versions is
given up with one warning, and processes on this machine then do its tasks.
"""

import asyncio
import hashlib
import logging
import pkgutil
import re
import secrets
import sys
import threading
import time
import warnings
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures import wait as wait_for_all
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from inspect import signature
from math import ceil, inf
from pathlib import Path
from typing import Any

from carole.search.parallel.worker import Lost, pack
from carole.search.parallel.workers import POLL, Processes, Value, Workers
from carole.support.budget import cores
from carole.support.clock import log
from carole.support.errors import InputError
from carole.support.wording import shown

PATIENCE = 5.0  # seconds for a scheduler to answer
WATCH = 1.0  # seconds between two looks at whether the other side is still there
# Looks in a row that find no heartbeat, after which a worker is taken to hang. In a cluster of
# hundreds, Dask lets five seconds pass between two heartbeats.
MOST_SILENCES = 10
FAREWELL = 1.0  # seconds to take leave of a scheduler
ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})", re.ASCII)
HIGHEST_PORT = 65535
LAYERS = ("core", "exact", "proofs", "reading", "search", "subjects", "support", "tabulating")


class Unusable(Exception):
    """The cluster must be given up. The message follows the words "The cluster at ADDRESS"."""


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
            from distributed.versions import VersionMismatchWarning
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'carole[cluster]'.") from None
        # We report what goes wrong.
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        for name in ("distributed", "distributed.client", "tornado"):  # Each has its own level.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self.address = address
        self.run = f"carole-{secrets.token_hex()}"
        self.unfinished: set[Future[Any]] = set()
        self.local = Processes(cores())  # It starts no process until it has a task.
        self.ready = threading.Event()  # The cluster has been joined, or given up.
        self.loop = asyncio.new_event_loop()
        self.loop.set_exception_handler(lambda loop, context: None)
        self.patience = PATIENCE  # for the first answer
        self.thread = threading.Thread(target=self.serve, daemon=True)
        # Only the event loop changes the rest.
        self.client: Any = None
        self.threads = 1  # of all the workers that answer
        self.live: list[str] | None = None  # the workers that answer, if some do not
        self.silenced: set[str] = set()  # the keys of the tasks that are with the others
        self.given_up = False
        self.interrupted = False
        self.closing = asyncio.Event()

    @property
    def size(self) -> int:  # type: ignore[override]
        """How many tasks it runs at once."""
        return self.threads if self.join(cores()) else self.local.size

    def join(self, jobs: int, seconds: float = inf) -> bool:
        if self.thread.ident is None:
            self.local = Processes(jobs)
            self.patience = min(seconds, PATIENCE)
            self.thread.start()
        while not self.ready.wait(POLL):
            pass
        return not self.given_up

    def submit(self, function: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Future[Value]:
        """Send a task to the scheduler."""
        self.join(cores())
        task = pack((function, args, kwargs))
        future = asyncio.run_coroutine_threadsafe(self.perform(task), self.loop)
        self.unfinished.add(future)
        future.add_done_callback(self.unfinished.discard)
        return future

    def interrupt(self) -> None:
        if self.thread.is_alive():
            asyncio.run_coroutine_threadsafe(self.pass_on_interrupt(), self.loop)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Leave the scheduler, whereupon its workers end this run's processes."""
        if wait and not cancel_futures:
            wait_for_all(self.unfinished.copy())
        for future in self.unfinished.copy():
            future.cancel()
        if self.thread.is_alive():
            with suppress(RuntimeError):  # The loop may have closed just now.
                self.loop.call_soon_threadsafe(self.closing.set)
            self.thread.join(2 * FAREWELL)
        else:
            self.loop.close()
        self.local.shutdown(cancel_futures=True)

    # What follows runs in the event loop.

    def serve(self) -> None:
        """Run the event loop until the pool is shut down."""
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            asyncio.set_event_loop(self.loop)
            runner.run(self.attend())

    async def attend(self) -> None:
        """Supervise the cluster for as long as it is wanted, and then take leave of it."""
        self.supervision = asyncio.create_task(self.supervise())
        await self.closing.wait()
        self.supervision.cancel()
        await self.leave()

    async def leave(self) -> None:
        """Close the connection, if there is one. The scheduler then drops this run's tasks."""
        if self.client is not None:
            with suppress(Exception):
                await in_time(self.client.close(), FAREWELL)

    def give_up(self, reason: str) -> None:
        """Say why the cluster is of no use, unless that has been said."""
        if not (self.given_up or self.closing.is_set()):
            self.given_up = True
            log.warning("The cluster at %s %s. The work goes on here.", self.address, reason)
            self.supervision.cancel()
            self.leaving = asyncio.create_task(self.leave())
        self.ready.set()

    async def supervise(self) -> None:
        """Connect, and watch the cluster until it fails."""
        try:
            await self.connect()
            await self.watch_workers()
        except Unusable as reason:
            self.give_up(str(reason))
        except Exception:
            self.give_up("has stopped answering")

    async def connect(self) -> None:
        """Join the scheduler, if it is one and has our versions."""
        from distributed import Client, rpc

        try:
            # This call is older than any change to the client's protocol, so it comes first.
            async with rpc(self.address, timeout=PATIENCE) as scheduler:
                versions = await in_time(scheduler.versions(), self.patience)
            require_same_versions(versions["packages"])
            self.client = Client(self.address, asynchronous=True, set_as_default=False)
            await in_time(self.client, PATIENCE)
        except Unusable:
            raise
        except Exception:
            raise Unusable("does not answer as a Dask scheduler") from None
        # Dask forgets this task however the run ends, which tells the workers that it has ended.
        self.presence = self.client.submit(str, key=self.run)

    async def watch_workers(self) -> None:
        """Keep track of the workers that answer. Raise once there has long been none."""
        heard: dict[str, tuple[float, int]] = {}  # each one's last heartbeat, and at which look
        manned = 0  # the last look at which some worker had been heard
        look = 0
        while look - manned < MOST_SILENCES:
            look += 1
            workers = await in_time(self.client.scheduler.identity(**everyone()), PATIENCE)
            threads = {}
            for address, worker in workers["workers"].items():
                if address not in heard or heard[address][0] != worker["last_seen"]:
                    heard[address] = worker["last_seen"], look
                    manned = look
                if look - heard[address][1] < MOST_SILENCES:
                    threads[address] = worker["nthreads"]
            self.threads = max(1, sum(threads.values()))
            await self.avoid([address for address in workers["workers"] if address not in threads])
            self.live = list(threads) if len(threads) < len(workers["workers"]) else None
            self.ready.set()
            await asyncio.sleep(WATCH)
        raise Unusable("has no workers that answer")

    async def avoid(self, silent: list[str]) -> None:
        """Note which tasks are with workers that hang. Dask would wait for them for minutes."""
        held = await in_time(self.client.processing(silent), PATIENCE) if silent else {}
        self.silenced = {key for keys in held.values() for key in keys}

    async def perform(self, task: bytes) -> Any:
        """A task's value: from the cluster, or else from this machine."""
        while not (self.given_up or self.interrupted):
            try:
                answer = await self.try_remotely(task)
            except Unusable as reason:
                self.give_up(str(reason))
            except Exception as error:
                self.give_up(await self.explain(error))
            else:
                if answer is not None:
                    failed, value = answer
                    if failed:
                        raise value
                    return value
        if self.interrupted:
            raise Lost("it was interrupted")
        return await asyncio.wrap_future(self.local.submit_packed(task))

    async def try_remotely(self, task: bytes) -> tuple[bool, Any] | None:
        """Whether the task failed, and its error or value. None if it must be sent elsewhere."""
        key = f"{self.run}-{secrets.token_hex()}"
        remote = self.client.submit(relay, self.run, edition(), task, key=key, workers=self.live)
        answer = asyncio.ensure_future(remote.result())
        try:
            while not (self.given_up or key in self.silenced):
                await asyncio.wait([answer], timeout=WATCH)
                if answer.done():
                    return outcome(answer)  # type: ignore[no-any-return]
            return None
        finally:
            answer.cancel()
            with suppress(Exception):
                remote.release()

    async def explain(self, error: Exception) -> str:
        """Why Dask itself failed a task. If the scheduler is well, it could not load the task."""
        try:
            await in_time(self.client.scheduler.versions(), PATIENCE)
        except Exception:
            return "has stopped answering"
        kind = type(error).__name__
        return f"cannot run the tasks ({kind}): it may have another version of carole, or none"

    async def pass_on_interrupt(self) -> None:
        """Refuse further tasks, and tell the running ones."""
        self.interrupted = True
        self.local.interrupt()
        if not self.given_up:  # A worker that cannot be told finds out by `watch`.
            await self.client.run(interrupt_run, self.run, on_error="ignore")


async def in_time(call: Awaitable[Any], seconds: float) -> Any:
    """What a call gives, or TimeoutError.

    The time is counted in short waits, so that a pause of this process is not blamed on the other.
    """
    running = asyncio.ensure_future(call)
    try:
        for _ in range(ceil(seconds / POLL)):
            await asyncio.wait([running], timeout=POLL)
            if running.done():
                return outcome(running)
        raise TimeoutError
    finally:
        running.cancel()


def outcome(finished: "asyncio.Future[Any]") -> Any:
    """The value of a call to Dask. If Dask has cancelled it, that is an error like any other."""
    if finished.cancelled():
        raise ConnectionError
    return finished.result()


def everyone() -> dict[str, int]:
    """The keywords for which a scheduler lists all its workers. Older ones always do."""
    from distributed import Scheduler

    return {"n_workers": -1} if "n_workers" in signature(Scheduler.identity).parameters else {}


def require_same_versions(theirs: dict[str, str]) -> None:
    """Refuse a scheduler with another Dask, or a Python that could not read our functions."""
    from distributed import __version__

    python = ".".join(theirs["python"].split(".")[:2])
    pairs = {
        "Dask": (theirs["distributed"], __version__),
        "Python": (python, f"{sys.version_info.major}.{sys.version_info.minor}"),
    }
    for name, (there, here) in pairs.items():
        if there != here:
            raise Unusable(f"has {name} {there}, and this machine has {here}")


def sources(folders: Iterable[str]) -> Iterator[bytes]:
    """The text of every module in these folders of a package, in order of name."""
    for module in sorted(pkgutil.iter_modules(folders), key=lambda module: module.name):
        spec = module.module_finder.find_spec(module.name, None)
        if spec and spec.origin:
            yield Path(spec.origin).read_bytes()
            yield from sources(spec.submodule_search_locations or ())


@cache
def edition() -> str:
    """A digest of the code that tasks run. Two checkouts may differ and have one version number."""
    digest = hashlib.sha256()
    for layer in LAYERS:
        spec = find_spec(f"carole.{layer}")
        assert spec and spec.submodule_search_locations
        for source in sources(spec.submodule_search_locations):
            digest.update(source)
    return digest.hexdigest()


# What follows runs on the Dask workers, each of which may serve several runs at once.

pools: dict[str, Processes] = {}
interrupted_runs: set[str] = set()
runs_lock = threading.Lock()


def relay(run: str, wanted: str, task: bytes) -> tuple[bool, object]:
    """Whether a task failed, and its error or value. `wanted` is the edition that sent it."""
    from distributed import get_worker

    if wanted != edition():
        raise Unusable("has another version of carole")
    with runs_lock:
        if run in interrupted_runs:
            return True, Lost("it was interrupted")
        if run not in pools:
            pools[run] = Processes(get_worker().state.nthreads)
            threading.Thread(target=watch, args=(run, get_worker()), daemon=True).start()
        future = pools[run].submit_packed(task)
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

    async def present() -> bool:
        return bool((await worker.scheduler.get_task_status(keys=[run]))[run])

    with suppress(Exception):
        while asyncio.run_coroutine_threadsafe(present(), worker.loop.asyncio_loop).result():
            time.sleep(WATCH)
    with runs_lock:
        pool = pools.pop(run)
    pool.shutdown(cancel_futures=True)
