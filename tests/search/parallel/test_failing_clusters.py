"""A cluster that dies, hangs or has other versions costs one warning, and none of the work."""

import os
import signal
import socket
import subprocess
import sys
import threading

import pytest

import carole
from carole.search.parallel import cluster as clusters
from carole.search.parallel.workers import workers
from tests.support.cluster import cluster, gone, spin, started, until

pytestmark = pytest.mark.slow
distributed = pytest.importorskip("distributed")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A test shortens a wait only once nothing is meant to answer."""
    monkeypatch.setattr(clusters, "PATIENCE", 60)
    monkeypatch.setattr(clusters, "MOST_SILENCES", 600)
    monkeypatch.setattr(clusters, "WATCH", 0.1)


@pytest.fixture
def listener():
    """A port that accepts connections, and says nothing."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server, f"tcp://127.0.0.1:{server.getsockname()[1]}"


def warning(address, reason):
    return f"The cluster at {address} {reason}. The work goes on here."


@pytest.mark.parametrize("question", ["20", "19..20"])
@pytest.mark.parametrize("kind", ["silent", "closed", "web"])
def test_an_address_that_is_no_scheduler(kind, question, listener, run, monkeypatch):
    server, address = listener
    monkeypatch.setattr(clusters, "PATIENCE", 0.2)

    def refuse():
        with server.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    if kind == "closed":
        server.shutdown(socket.SHUT_RDWR)  # The port stays ours.
    if kind == "web":
        threading.Thread(target=refuse, daemon=True).start()
    done = run("number", question, "--scheduler", address)
    assert (done.status, done.out) == (0, run("number", question).out)
    assert done.err == f"carole: {warning(address, 'does not answer as a Dask scheduler')}\n"


def test_a_time_limit_shortens_the_wait(listener, monkeypatch):
    monkeypatch.setattr(clusters, "PATIENCE", 10**6)
    assert carole.number(20, scheduler=listener[1], time_limit=0.5).value == 5


def test_ctrl_c_ends_the_wait(listener, child_environment):
    server, address = listener
    program = (
        "from carole.search.parallel import cluster; cluster.PATIENCE = 10**6;"
        "from carole.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "number", "20", "--scheduler", address]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=child_environment) as process:
        try:
            with server.accept()[0]:
                process.terminate()
                assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("victim", "how", "reason"),
    [
        ("scheduler", signal.SIGKILL, "has stopped answering"),
        ("scheduler", signal.SIGSTOP, "has stopped answering"),
        ("worker", signal.SIGKILL, "has no workers that answer"),
    ],
    ids=["dead scheduler", "hung scheduler", "dead worker"],
)
def test_the_tasks_are_finished_here(victim, how, reason, tmp_path, caplog, monkeypatch):
    with cluster(1) as (address, scheduler, [worker]), workers(None, address) as pool:
        assert pool.join(1)
        futures = [pool.submit(spin, tmp_path) for _ in range(2)]
        started(tmp_path)
        if victim == "scheduler":
            monkeypatch.setattr(clusters, "PATIENCE", 1)
            scheduler.send_signal(how)
        else:
            worker.send_signal(how)
            monkeypatch.setattr(clusters, "MOST_SILENCES", 3)
        until(lambda: os.getpid() in dict(started(tmp_path)).values(), 120)
        (tmp_path / "enough").touch()
        assert [future.result(60) for future in futures] == ["finished"] * 2
        assert pool.submit(os.getppid).result(60) == os.getpid()
    assert [r.message for r in caplog.records if r.name == "carole"] == [warning(address, reason)]
    until(lambda: all(gone(pid) for pid, _ in started(tmp_path)))


def test_a_hung_workers_task_is_done_elsewhere(tmp_path, monkeypatch):
    with cluster() as (address, _, _), workers(None, address) as pool:
        future = pool.submit(spin, tmp_path)
        [(_, parent)] = started(tmp_path)
        os.kill(parent, signal.SIGSTOP)
        monkeypatch.setattr(clusters, "MOST_SILENCES", 20)
        started(tmp_path, 2)
        (tmp_path / "enough").touch()
        assert future.result(60) == "finished"


def test_other_versions(run, monkeypatch):
    expected = run("number", "2..4").out
    theirs = distributed.__version__
    others = {
        ("distributed.__version__", "1.0"): f"has Dask {theirs}, and this machine has 1.0",
        (f"{clusters.__name__}.edition", lambda: "another"): "has another version of carole",
    }
    with cluster(1) as (address, _, _):
        for change, reason in others.items():
            with monkeypatch.context() as changed:
                changed.setattr(*change)
                done = run("number", "2..4", "--scheduler", address, "--jobs", 1)
            assert (done.status, done.out) == (0, expected)
            assert done.err == f"carole: {warning(address, reason)}\n"


@pytest.mark.parametrize("colors", ["4", "3..4"], ids=["search", "range"])
def test_a_command_outlives_its_scheduler(colors, run, monkeypatch):
    words = ["mastermind", 4, colors, "--minimize", "mean", "--no-proof", "--jobs", 1, "--json"]
    monkeypatch.setattr("carole.search.trees.engine.ALONE", 1)
    monkeypatch.setattr("carole.search.trees.explorer.SLICE", 1000)
    monkeypatch.setattr("carole.search.trees.farm.LEAST_AGE", 0)
    submit = clusters.Cluster.submit
    with cluster(1) as (address, scheduler, _):

        def submit_and_kill(pool, *arguments):
            future = submit(pool, *arguments)
            scheduler.kill()
            monkeypatch.setattr(clusters, "PATIENCE", 1)
            until(lambda: pool.given_up)  # So short a search might end first.
            return future

        monkeypatch.setattr(clusters.Cluster, "submit", submit_and_kill)
        done = run(*words, "--scheduler", address)
    records = done.json if ".." in colors else [done.json]
    assert (done.status, records[-1]["total"]) == (0, run(*words[:2], 4, *words[3:]).json["total"])
    assert "Traceback" not in done.err
    assert done.err.count("The cluster") == done.err.count("has stopped answering") == 1
