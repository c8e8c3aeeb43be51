"""A real Dask scheduler and workers on the loopback address alone, and a task to watch them by."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]

# Left to itself, Dask finds this machine's address by aiming a socket at a public one.
LOCAL = """
import asyncio, logging, sys
def guard(event, arguments):
    if event in ("socket.connect", "socket.bind") and isinstance(arguments[1], tuple):
        if arguments[1][0] not in ("127.0.0.1", "::1"):
            raise RuntimeError(f"not loopback: {arguments[1]}")
sys.addaudithook(guard)
from distributed import Scheduler, Worker
logging.getLogger("distributed").setLevel(logging.CRITICAL)
HERE = dict(host="127.0.0.1", protocol="tcp", dashboard=False, dashboard_address="127.0.0.1:0")
async def serve(kind, *arguments, **keywords):
    async with kind(*arguments, **HERE, **keywords) as server:
        print(server.address, flush=True)
        await server.finished()
"""
SCHEDULER = LOCAL + "asyncio.run(serve(Scheduler, port=0))"
WORKER = LOCAL + "asyncio.run(serve(Worker, sys.argv[1], nthreads=1))"


@contextmanager
def cluster(workers=2):
    """The scheduler's address, its process, and those of the workers."""
    processes = []

    def start(program, *arguments):
        command = [sys.executable, "-c", program, *arguments]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT))

    try:
        start(SCHEDULER)
        address = processes[0].stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        for _ in range(workers):
            start(WORKER, address)
        for worker in processes[1:]:
            assert worker.stdout.readline().startswith("tcp://127.0.0.1:")
        yield address, processes[0], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.communicate()


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def spin(folder):
    """Say who we are, and work until told otherwise."""
    try:
        (folder / f"{os.getpid()}-{os.getppid()}.started").touch()
        until(lambda: (folder / "enough").exists())
    except KeyboardInterrupt:
        return "interrupted"
    return "finished"


def started(folder, count=1):
    """The processes in `spin`, each with its parent."""
    until(lambda: len(list(folder.glob("*.started"))) >= count)
    return [tuple(map(int, path.stem.split("-"))) for path in folder.glob("*.started")]
