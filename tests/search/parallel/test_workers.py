"""The one executor interface, on local processes and on a real Dask cluster."""

import logging
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from carole import InputError
from carole.search.parallel import worker
from carole.search.parallel.workers import Lost, Processes, completed, workers
from tests.support.cluster import ROOT, cluster, gone, spin, started, until


@pytest.fixture(scope="module")
def address():
    pytest.importorskip("distributed")
    with cluster() as (address, _, _):
        yield address


@pytest.fixture(params=["local", pytest.param("dask", marks=pytest.mark.slow)])
def pool(request):
    local = request.param == "local"
    with Processes(2) if local else workers(None, request.getfixturevalue("address")) as pool:
        yield pool


def test_values_errors_and_closures_come_back(pool):
    assert pool.size == 2
    assert list(pool.map(lambda n: print(n) or n * n, range(9))) == [n * n for n in range(9)]
    assert pool.submit(lambda x: x, (len, "not a graph")).result() == (len, "not a graph")
    with pytest.raises(ZeroDivisionError):
        pool.submit(divmod, 1, 0).result()


def test_a_dead_workers_task_is_tried_again(pool, tmp_path):
    futures = [pool.submit(spin, tmp_path) for _ in range(2)]
    os.kill(started(tmp_path, 2)[0][0], signal.SIGKILL)
    started(tmp_path, 3)
    (tmp_path / "enough").touch()
    assert [future.result() for future in completed(futures)] == ["finished"] * 2


def test_a_worker_that_dies_halfway_through_its_answer(tmp_path):
    def answer():
        def send_half(pipe, message):
            pipe.write(len(message).to_bytes(worker.HEADER_BYTES) + message[: len(message) // 2])
            pipe.flush()
            os._exit(1)

        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            worker.send = send_half
        return bytes(10**6)

    with Processes(1) as pool:
        assert pool.submit(answer).result(60) == bytes(10**6)


def test_the_users_script_is_not_run_again(tmp_path):
    (tmp_path / "script.py").write_text(
        "from carole.search.parallel.workers import workers\n"
        "print('begun', flush=True)\n"
        "with workers(1) as pool: print(pool.submit(lambda: 6 * 7).result())"
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("begun\n42\n", "")


def test_a_task_that_kills_every_worker_is_lost_and_the_rest_go_on(pool):
    fatal, harmless = pool.submit(os._exit, 7), pool.submit(abs, -1)
    with pytest.raises(Lost, match=r"died 3 times \(status 7\)"):
        fatal.result()
    assert harmless.result() == pool.submit(abs, 1).result() == 1


def test_running_tasks_may_answer_an_interruption(pool, tmp_path):
    futures = [pool.submit(spin, tmp_path) for _ in range(5)]
    started(tmp_path, 2)
    pool.interrupt()
    answers = [f.result() for f in completed(futures) if not (f.cancelled() or f.exception())]
    assert answers == ["interrupted"] * 2


def test_leaving_ends_every_process(pool, tmp_path):
    with pool:
        futures = [pool.submit(spin, tmp_path) for _ in range(3)]
        running = started(tmp_path, 2)
    until(lambda: all(gone(pid) for pid, _ in running), 20)
    assert all(f.cancelled() or isinstance(f.exception(), Lost) for f in futures)


def test_a_warning_is_passed_on_once(caplog):
    with Processes(1) as pool:
        list(pool.map(lambda _: logging.getLogger("carole").warning("Careful."), range(3)))
    assert caplog.messages == ["Careful."]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("remote", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_no_orphan_outlives_the_program(how, remote, tmp_path, request):
    scheduler = request.getfixturevalue("address") if remote else None
    program = f"""
import pathlib, signal
from carole.search.parallel.workers import workers
signal.signal(signal.SIGINT, signal.default_int_handler)
def spin(folder):
    import os
    (folder / f"{{os.getpid()}}-0.started").touch()
    while True: os.sched_yield()
try:
    with workers(1, {scheduler!r}) as pool:
        pool.submit(spin, pathlib.Path({str(tmp_path)!r})).result()
except KeyboardInterrupt:
    pass
"""
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, process_group=0) as parent:
        [(pid, _)] = started(tmp_path)
        (os.killpg if how == signal.SIGINT else os.kill)(parent.pid, how)
        assert parent.communicate(timeout=30)[1] == b""
    until(lambda: gone(pid), 20)


@pytest.mark.parametrize("address", ["", "tcp://", "127.0.0.1", "tcp://127.0.0.1:99999", 5])
def test_only_an_explicit_address_is_taken(address):
    with pytest.raises(InputError, match="is not an address"):
        workers(None, address)


@pytest.mark.slow
def test_a_killed_dask_worker(tmp_path):
    pytest.importorskip("distributed")
    with ExitStack() as stack:
        address, _, processes = stack.enter_context(cluster())
        pool = stack.enter_context(workers(None, address))
        future = pool.submit(spin, tmp_path)
        [(pid, parent)] = started(tmp_path)
        next(process for process in processes if process.pid == parent).kill()
        started(tmp_path, 2)
        (tmp_path / "enough").touch()
        assert future.result(60) == "finished"
        until(lambda: gone(pid))
