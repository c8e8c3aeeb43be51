"""Nothing is lost to a signal or to a failing stream, and no child outlives the program."""

import errno
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import carole
from carole.core.certificate import Certificate
from carole.core.checkpoint import locked
from carole.subjects.trees.solving import Listed
from tests.support.cluster import ROOT, gone, started, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and fork")
DOUBTFUL = "name;a\nx;1\ny;2\n"  # Its separator is guessed, with a warning.
# A check in two processes, each of which says who it is and then never ends.
ENDLESS_CHECK = """
import os, pathlib, time
from carole.proofs.checker import forking, trees
def endless(check, jobs, tick):
    def share(*_):
        pathlib.Path(f"{os.getpid()}-{os.getppid()}.started").touch()
        while True:
            time.sleep(0.01)
            tick()
    forking.in_shares(share, 2, tick)
trees.in_shares = endless
"""
MAIN = "\nfrom carole.cli import main; main()"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shell(child_environment):
    """Run Python with some arguments and redirections."""

    def shell(words, **options):
        command = ["sh", "-c", f'"$0" {words}', sys.executable]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.run(command, text=True, env=child_environment, **options)

    return shell


@pytest.fixture
def start(child_environment):
    """Start a program in a group of its own, where Ctrl-C is ignored as in a script's `&`."""

    def ignore_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    @contextmanager
    def start(program, *arguments):
        with subprocess.Popen(
            [sys.executable, "-c", program, *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=child_environment,
            process_group=0,
            preexec_fn=ignore_ctrl_c,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    return start


@pytest.fixture
def ctrl_c():
    """Make a function feel a Ctrl-C before it starts."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupted(function):
        return lambda *arguments: signal.raise_signal(signal.SIGINT) or function(*arguments)

    yield interrupted
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.slow
def test_a_killed_check_leaves_no_process_and_no_lock(start, tmp_path):
    with start(ENDLESS_CHECK + MAIN, "number", "5", "--checkpoint", "ck") as process:
        [child] = [pid for pid, parent in started(tmp_path, 2) if parent == process.pid]
        os.kill(child, signal.SIGSTOP)  # The lock must be free even while the child is there.
        held = [str(link.readlink()) for link in Path(f"/proc/{child}/fd").iterdir()]
        os.kill(child, signal.SIGCONT)
        process.kill()
        process.wait()
        with locked("ck"):
            assert not [name for name in held if name.endswith("lock")]
        until(lambda: gone(child))


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP], ids=lambda how: how.name)
def test_other_signals_act_as_ctrl_c(how, start, tmp_path):
    with start(ENDLESS_CHECK + MAIN, "number", "5", "--json", "--certificate", "c") as process:
        checkers = started(tmp_path, 2)
        os.killpg(process.pid, how)
        out, err = process.communicate(timeout=60)
    record = json.loads(out)
    assert (process.returncode, record["status"], record["value"]) == (130, "computed", "3")
    assert b"Traceback" not in err
    assert carole.verify("c").lower == 3
    assert all(gone(pid) for pid, _ in checkers)


@pytest.mark.slow
def test_another_program_and_its_children_end_with_ours(start, tmp_path):
    script = "sleep 600 & touch $!-$$.started; wait"
    program = f"from carole.support.programs import *; run_program(['sh', '-c', {script!r}])"
    with start(program):
        [family] = started(tmp_path)
    until(lambda: all(map(gone, family)))


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["2>/dev/full", "2>&-", "2>&- <&-", ""])
def test_standard_error_may_fail(fault, shell, write):
    write(DOUBTFUL, "t.csv")
    reading, unread = os.pipe()
    os.close(reading)
    done = shell(f"-m carole tree t.csv --json --certificate c {fault}", stderr=unread)
    os.close(unread)
    assert (done.returncode, json.loads(done.stdout)["value"]) == (0, "1")
    assert carole.verify("c").lower == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "status", "said"),
    [(">&-", 141, ""), (">/dev/full", 2, "carole: standard output: No space left on device.\n")],
    ids=["closed", "full"],
)
def test_standard_output_may_fail(fault, status, said, shell):
    for words in ("nim 1 2", "--help", "number 5 --certificate c", "verify c"):
        done = shell(f"-m carole {words} {fault}")
        assert (done.returncode, done.stderr) == (status, said)


@pytest.mark.slow
def test_only_a_rejection_exits_with_1(shell, start, write):
    write("{}", "bad")
    for checker in ("-m carole verify", ROOT / "proofs" / "checker"):
        assert shell(f"{checker} bad 2>/dev/full").returncode == 1
        assert shell(f"{checker} absent 2>/dev/full").returncode == 2
    crash = "import carole.core.result as r; r.Result.__str__ = lambda self: 1 / 0"
    with start(crash + MAIN, "number", "3") as process:
        assert b"This is a bug in carole" in process.communicate(timeout=60)[1]
    assert process.returncode == 70


@pytest.mark.parametrize("step", [(Listed, "report"), (Certificate, "save")], ids=lambda s: s[1])
def test_ctrl_c_after_the_check_keeps_the_answer(step, ctrl_c, run, monkeypatch):
    monkeypatch.setattr(*step, ctrl_c(getattr(*step)))
    done = run("number", 5, "--json", "--certificate", "c")
    assert (done.status, done.json["value"], carole.verify("c").lower) == (130, "3", 3)


def test_a_file_system_without_locks(run, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    assert run("number", 5, "--checkpoint", "ck").status == 0
    assert run("number", "4..5", "--certificate", "d").status == 0


def test_a_full_device_is_named(run):
    done = run("number", 5, "--json", "--certificate", "/dev/full")
    assert (done.status, done.json["value"]) == (2, "3")
    assert done.err == "carole: /dev/full: No space left on device.\n"


def test_a_full_disk_does_not_cost_a_range_its_answers(run):
    Path("t_n-4.txt").symlink_to("/dev/full")
    done = run("number", "3..5", "--json", "--draw", "t.txt")
    assert (done.status, [cell["value"] for cell in done.json]) == (2, ["2", "3", "3"])
    assert done.err == "carole: t_n-4.txt: No space left on device.\n"


def test_someone_elses_manifest_is_not_to_be_removed(run, write, tmp_path):
    write('{"name": "an app"}', "manifest.json")
    done = run("number", "3..4", "--certificate", tmp_path)
    assert (done.status, "did not write" in done.err, "remove" in done.err) == (2, True, False)


def test_a_long_cell_is_not_blamed_on_quotation_marks(run, write):
    done = run("tree", write(f"name,a\nx,{'1' * 200_000}\ny,2\n"))
    assert done.err.endswith("row 2: a cell has over 131,072 letters, the limit.\n")


@pytest.mark.parametrize("words", ["wordle {}", "code {}"])
def test_a_word_list_or_a_code_is_not_called_a_table(words, run, write):
    for content in (b"%PDF-1.4", b"0\0001", b"", b"\x1f\x8bx"):
        done = run(*words.format(write(content, "list.txt")).split())
        assert (done.status, "table" in done.err.rpartition("list.txt")[2]) == (2, False)


def test_a_long_line_in_a_b_file_gets_a_warning(caplog):
    def table(length):
        value = 10 ** (length - len("1 ") - 1)
        return carole.tabulate(lambda n: carole.nim(value), "1..2", jobs=1).format("b-file")

    assert len(table(1000).split("\n")[0]) == 1000
    assert not caplog.messages
    table(1001)
    assert caplog.messages == [
        "The OEIS advises lines of at most 1,000 characters. "
        "The b-file has 2 longer lines, first at n = 1."
    ]
