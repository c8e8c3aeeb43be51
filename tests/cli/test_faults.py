"""Nothing is lost to a kill, a full disk, a damaged or unwritable cache, or a second run."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import carole
from carole.support.files import write_file
from carole.support.jit import store
from tests.support.games import EXAMPLES

resource = pytest.importorskip("resource")
KERNEL = """
from carole.support.jit import kernel

@kernel
def double(x):
    return 2 * x
"""


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))


@pytest.fixture
def double(tmp_path, monkeypatch):
    """Load a kernel afresh, as a new process would, with a cache in tmp_path."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(store, "cache_folder", store.cache_folder.__wrapped__)
    (source := tmp_path / "doubling.py").write_text(KERNEL)

    def load():
        module = type(sys)("doubling")
        monkeypatch.setitem(sys.modules, "doubling", module)
        exec(compile(KERNEL, source, "exec"), vars(module))
        return module.double

    return load


def hits(kernel):
    return sum(kernel.compiled().stats.cache_hits.values())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data.replace(b"ELF", b"ELG")[:-1] + b"!",
    ],
    ids=["empty", "cut", "changed"],
)
def test_a_damaged_cache_is_a_miss_and_is_mended(double, tmp_path, damage):
    assert double()(4) == 8
    (entry,) = tmp_path.rglob("*.nbc")
    entry.write_bytes(damage(entry.read_bytes()))
    first, second = double(), double()
    assert (first(4), hits(first), second(4), hits(second)) == (8, 0, 8, 1)


def test_an_entry_for_another_signature_is_a_miss(double, tmp_path):
    assert (double()(4), double()(0.25)) == (8, 0.5)
    one, other = tmp_path.rglob("*.nbc")
    one.write_bytes(other.read_bytes())
    kernel = double()
    assert (kernel(4), kernel(0.25), hits(kernel)) == (8, 0.5, 1)


def test_with_nowhere_to_write_kernels_are_only_compiled(double, tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("pathlib.Path.mkdir", refuse)
    assert double()(4) == 8
    assert not list(tmp_path.rglob("*.nbc"))


def test_a_full_disk_costs_only_the_cache(double, tmp_path):
    command = [sys.executable, "-c", "from doubling import double; print(double(4))"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    options = {"cwd": tmp_path, "env": environment | {"PYTHONDONTWRITEBYTECODE": "1"}}
    assert subprocess.check_output(command, preexec_fn=small_disk, **options) == b"8\n"
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_full_disk_keeps_the_earlier_file_and_the_answer(run, write, child_environment):
    run("tree", EXAMPLES / "digits.csv")  # so that the kernels are in the cache
    path = write("earlier", "c.json")
    command = [
        sys.executable,
        "-B",
        "-m",
        "carole",
        "tree",
        EXAMPLES / "digits.csv",
        "--certificate",
        path,
    ]
    done = subprocess.run(
        command, preexec_fn=small_disk, capture_output=True, encoding="utf-8", env=child_environment
    )
    assert (done.returncode, done.stderr) == (2, f"carole: {path}: File too large.\n")
    assert done.stdout.startswith("4 questions suffice")
    assert [file.read_text() for file in path.parent.iterdir()] == ["earlier"]


def test_a_kill_during_a_write_keeps_the_earlier_file(write):
    path = write("earlier", "c.json")
    script = (
        "import os, sys; from carole.support.files import write_file;"
        "os.fsync = lambda file: os.kill(os.getpid(), 9); write_file(sys.argv[1], b'later')"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -signal.SIGKILL
    assert path.read_text() == "earlier"


def test_two_writers_leave_one_whole_file(tmp_path):
    path, contents = tmp_path / "c.json", [bytes([i]) * 100_000 * i for i in (1, 2)]

    def write_and_read(content):
        write_file(path, content)
        return path.read_bytes() in contents

    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(write_and_read, contents * 20))
    assert list(tmp_path.iterdir()) == [path]


def test_a_closed_pipe_does_not_cost_the_certificate(run, tmp_path, child_environment):
    run("tree", EXAMPLES / "digits.csv")
    reading, writing = os.pipe()
    os.close(reading)
    command = [
        sys.executable,
        "-m",
        "carole",
        "tree",
        EXAMPLES / "digits.csv",
        "--certificate",
        "c.json",
    ]
    done = subprocess.run(
        command, stdout=writing, stderr=subprocess.PIPE, cwd=tmp_path, env=child_environment
    )
    os.close(writing)
    assert (done.returncode, done.stderr, carole.verify(tmp_path / "c.json").lower) == (141, b"", 4)


@pytest.mark.slow
def test_two_first_runs_at_once(tmp_path, child_environment):
    command = [
        sys.executable,
        "-m",
        "carole",
        "tree",
        EXAMPLES / "greedy.csv",
        "--certificate",
        "c.json",
    ]
    options = {
        "cwd": tmp_path,
        "env": child_environment
        | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "CAROLE_PYTHON_SECONDS": "0"},
    }
    with ThreadPoolExecutor(2) as pool:
        outputs = set(pool.map(lambda _: subprocess.check_output(command, **options), range(2)))
    third = subprocess.run(command, capture_output=True, **options)
    assert (outputs, third.stderr, carole.verify(tmp_path / "c.json").lower) == (
        {third.stdout},
        b"",
        4,
    )
