"""A table's folder of certificates: verifying it, resuming from it, and filling it in parallel."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import carole
from carole import tabulate
from carole.proofs.checker.manifest import check_folder, digest
from carole.search.parallel.workers import Processes
from carole.support.files import open_locked
from carole.tabulating import cells, running
from tests.support.cluster import cluster, gone, spin, started, until
from tests.support.games import EXAMPLES, ROOT

QUESTION = ["liar", "--lies", "1..2", "--questions", "3..6"]


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch, tmp_path):
    monkeypatch.setattr(running, "cores", lambda: 1)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def folder(run):
    assert run(*QUESTION, "--certificate", "d").status == 0
    return Path("d")


@pytest.fixture
def solved(monkeypatch):
    """The cells that are searched."""
    places, solve = [], cells.Task.solve
    monkeypatch.setattr(cells.Task, "solve", lambda t: places.append(t.place) or solve(t))
    return places


def bare(folder):
    command = [sys.executable, "-I", "-S", "-O", folder.resolve() / "checker.pyz"]
    return subprocess.run(command, capture_output=True, text=True, cwd="/")


def test_a_referee_verifies_the_table_in_one_command(folder, run):
    ours, theirs = run("verify", folder), bare(folder)
    assert (ours.status, theirs.returncode) == (0, 0)
    assert ours.out.splitlines()[:-1] == theirs.stdout.splitlines()[:-1]
    assert "lies=1, questions=6: 8, accepted." in ours.out
    assert ours.out.endswith("d: accepted. Cells: 8 proved.\n")
    assert carole.verify(folder).claims["lies=2, questions=5"].lower == 2
    assert len(run("verify", folder, "--json").json["cells"]) == 8
    manifest = json.loads((folder / "manifest.json").read_text())
    assert manifest["command"] == f"carole {' '.join(QUESTION)} --certificate d"

    (folder / "lies-2_questions-4.json").unlink()
    assert (run("verify", folder).status, bare(folder).returncode) == (1, 1)
    assert "lies-2_questions-4.json is missing" in bare(folder).stderr


def put(manifest, i, data):
    """Replace a cell's certificate, and its digest."""
    (Path("d") / manifest["cells"][i]["file"]).write_bytes(data := bytes(data))
    manifest["cells"][i]["sha256"] = digest(data)


def borrow(manifest):
    """ans_1(3) = ans_1(4) = 2, so all fits but the parameter."""
    first, second = manifest["cells"][:2]
    second.update(file=first["file"], sha256=first["sha256"])


def inflate(manifest):
    manifest["cells"][0].update(value="3", lower="3", upper="3")
    put(manifest, 0, Path("d/lies-1_questions-3.json").read_bytes().replace(b'er":"2"', b'er":"3"'))


def figures_alone(manifest):
    manifest["cells"][0].update(status="computed", figures={"total": "9"})
    del manifest["cells"][0]["file"]


def alter(folder, forge):
    """Change the manifest, and mend its digest."""
    manifest = json.loads((folder / "manifest.json").read_text())
    del manifest["sha256"]
    forge(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest | {"sha256": digest(manifest)}))


def lies_listed(values, **more):
    return lambda m: m["ranges"].__setitem__(0, {"name": "lies", "values": values, **more})


def first(**changes):
    return lambda manifest: manifest["cells"][0].update(changes)


@pytest.mark.parametrize(
    ("forge", "message"),
    [
        (first(value="3"), "do not fit together"),
        (first(value="3", lower="3", upper="3"), "it says 3, but its certificate says"),
        (first(value="3", lower="3", upper="3", status="computed"), "it says 3, but"),
        (first(value=None, lower="1", upper="1", status="bounds"), r"it says \[1, 1\], but"),
        (first(status="refused"), "marked refused, but has an answer"),
        (first(status="true"), "status: expected one of"),
        (first(file="../d/lies-1_questions-3.json"), "a plain name"),
        (first(sha256="0"), "does not have the digest"),
        (first(parameters={"lies": "1", "questions": "7"}), "outside the ranges"),
        (first(parameters={"lies": "1"}), "'questions' is missing"),
        (borrow, "questions=4: the certificate is for questions='3'"),
        (inflate, "lies=1, questions=3: "),
        (lambda m: put(m, 0, carole.liar(2, lies=0).certificate), "is for lies='0'"),
        (lambda m: put(m, 0, carole.liar(1, lies=1).certificate), "does not state questions"),
        (
            lambda m: put(m, 0, carole.liar(questions=3, lies=1, fixed=True).certificate),
            "another problem",
        ),
        (lambda m: m["cells"][0].pop("file"), "marked proved, but has no certificate"),
        (figures_alone, "it has figures, but no certificate"),
        (first(figures={"total": "9"}), "other figures"),
        (first(status="refused", **dict.fromkeys(cells.ENDS), file=None, figures={}), "an answer"),
        (lambda m: m["cells"].pop(), "missing from the manifest"),
        (lambda m: m["cells"].clear(), "missing from the manifest"),
        (lambda m: m["cells"].append(m["cells"][0]), "listed twice"),
        (lambda m: m["ranges"][0].update(step="0"), "empty or enormous"),
        (lambda m: m["ranges"][0].update(last="9" * 99), "empty or enormous"),
        (lambda m: m["ranges"][0].update(name="questions"), "a name of its own"),
        (lies_listed(["1", "3"]), "outside the ranges"),
        (lies_listed(["1", "2", "3"]), "missing from the manifest"),
        (lies_listed(["1", "2", "2"]), "has a value twice"),
        (lies_listed([]), "is empty"),
        (lies_listed("12"), "expected a list"),
        (lies_listed([1, 2]), "ranges: "),
        (lies_listed(["1", "2"], step="1"), "unknown key 'step'"),
        (lambda m: m.update(problem="apart"), "another problem"),
        (lambda m: m.update(format=3), '"format": 1'),
    ],
)
def test_a_forger_who_mends_the_digests_is_still_rejected(folder, forge, message):
    alter(folder, forge)
    with pytest.raises(carole.Rejected, match=message):
        check_folder(folder)


def test_no_damage_to_the_manifest_passes_or_crashes(run):
    run("liar", "2..2", "--lies", 1, "--certificate", "d")
    path = Path("d/manifest.json")
    original = json.loads(path.read_text())
    places = [(original, key) for key in original]
    for holder in (original["cells"][0], original["ranges"][0], original["cells"][0]["parameters"]):
        places += [(holder, key) for key in holder]
    for holder, key in places:
        for other in (None, 7, "7", [], [[]], {}, True):
            holder[key], before = other, holder[key]
            path.write_text(json.dumps(original))
            holder[key] = before
            with pytest.raises(carole.Rejected):
                check_folder("d")


@pytest.mark.parametrize(
    "command",
    [
        "number 3..4 --minimize mean --depth 3..4",
        "bits 2..3 --fixed",
        "mastermind 1..2 2",
        "liar --position 1..2,0..1",
        "liar 2^(1..3) --lies [0,2]",
        "liar --position [1,3],2^(0..1)",
        "liar 2..3 --lies 1 --fixed",
        "spencer --questions 3..4 --lies 1..2",
        "code cover 3..4 --radius 1..2",
        "code pack 4..5 2..3",
        "hats 2..3 --bias 1/3",
        f"tree {EXAMPLES / 'digits.csv'} --minimize mean --depth 4..5",
        "liar 3..4 --lies 1 --no-check",
    ],
    ids=lambda command: command[:22],
)
def test_every_kind_of_certificate_is_tied_to_its_cell(run, command):
    count = len(run(*command.split(), "--certificate", "d", "--json").json)
    assert str(check_folder("d")) == f"accepted. Cells: {count} proved."


def test_cells_without_a_certificate_are_said_to_be_unchecked(run):
    run("liar", "2..3", "--lies", 0, "--ask", "threshold", "--certificate", "d")
    done = run("verify", "d")
    assert (done.status, bare(Path("d")).returncode) == (3, 3)
    assert "n=3: 2, UNCHECKED: it has no certificate." in done.out
    assert done.out.endswith("d: nothing was checked. Cells: 2 UNCHECKED.\n")
    path = Path("d/manifest.json")
    altered = json.loads(path.read_text())
    altered["cells"][1].update(value="1", lower="1", upper="1")
    path.write_text(json.dumps(altered))
    assert "the manifest has been altered" in run("verify", "d").err

    tabulate(lambda n: carole.liar(n, lies=1, proof=n < 3), "2..3", certificate="e")
    assert run("verify", "e").status == 3
    assert run("verify", "e").out.endswith("accepted in part. Cells: 1 proved, 1 UNCHECKED.\n")


@pytest.fixture
def own_folder():
    """Its parameter is named n, as the certificates' is, but has other values."""
    tabulate(lambda n: carole.liar(2**n, lies=1), "1..3", certificate="d")
    return Path("d")


def test_a_users_function_is_certified_for_its_claims_and_no_more(own_folder, run):
    ours, theirs = run("verify", own_folder), bare(own_folder)
    assert (ours.status, theirs.returncode) == (0, 0)
    for out in (ours.out, theirs.stdout):
        *lines, summary = out.splitlines()
        assert lines[2].startswith("n=3: 6, accepted as this claim only. The liar game")
        assert lines[2].endswith("from 1 to 8 is exactly 6.")
        assert "3 proved. Only each cell's own claim was checked" in summary
    assert run("verify", own_folder, "--json").json["tied"] is False


def test_a_users_cell_must_say_what_its_certificate_says(own_folder):
    alter(own_folder, first(value="2", lower="2", upper="2"))
    with pytest.raises(carole.Rejected, match="it says 2, but its certificate says"):
        check_folder(own_folder)


def test_a_forger_who_cuts_the_tie_gets_only_the_true_claims(folder, run):
    assert carole.verify(folder).tied
    alter(folder, borrow)
    alter(folder, lambda manifest: manifest.update(problem="separate"))
    audit = carole.verify(folder)
    assert (audit.tied, audit.claims["lies=1, questions=4"].problem["questions"]) == (False, "3")
    assert ", accepted." not in run("verify", folder).out
    alter(folder, lambda manifest: manifest.update(problem=None))
    assert (run("verify", folder).status, carole.verify(folder).claims) == (3, {})


def test_a_users_verdicts_on_different_starts_stay_apart():
    def wins(questions):
        return carole.liar(2**questions, lies=1, questions=2 * questions)

    tabulate(wins, "1..3", certificate="d")
    audit = carole.verify("d")
    assert audit.complete
    assert [claim.problem["n"] for claim in audit.claims.values()] == ["2", "4", "8"]


def test_a_counterexample_certifies_no_count_of_cases():
    def trial(q):
        return carole.theorem.check("volume-converse", lies=1, questions=range(1, q))

    tabulate(trial, "5..6", certificate="d")
    assert carole.verify("d").unchecked == ["q=5", "q=6"]


def test_a_list_extends_a_range_and_needs_the_second_format(folder, run, solved):
    def version():
        return json.loads((folder / "manifest.json").read_text())["format"]

    assert version() == 1
    assert run("liar", "--lies", "1..2", "--questions", "[4,9]", "--certificate", "d").status == 0
    assert ([place["questions"] for place in solved], version()) == ([9, 9], 2)
    assert bare(folder).stdout.endswith("accepted. Cells: 4 proved.\n")


def test_a_rerun_keeps_what_still_checks_and_redoes_the_rest(folder, run, solved):
    (folder / "lies-1_questions-3.json").unlink()
    shutil.copy(folder / "lies-1_questions-5.json", folder / "lies-1_questions-4.json")
    lines = (folder / "journal.jsonl").read_text().splitlines()
    # A false proof, with every digest mended; and a line that kill -9 cut short.
    entry = json.loads(lines[2])
    false = (folder / "lies-1_questions-5.json").read_bytes().replace(b'er":"4"', b'er":"5"')
    (folder / "lies-1_questions-5.json").write_bytes(false)
    entry["cells"][0][1].update(value="5", lower="5", upper="5")
    entry.update(certificate=digest(false))
    del entry["sha256"]
    lines[2] = json.dumps(entry | {"sha256": digest(entry)})
    (folder / "journal.jsonl").write_text("\n".join(lines)[:-9])
    done = run("liar", "--lies", "1..2", "--questions", "3..7", "--certificate", folder, "--json")
    redone = [(1, 3), (1, 4), (1, 5), (1, 7), (2, 6), (2, 7)]
    assert [(place["lies"], place["questions"]) for place in solved] == redone
    assert [cell["value"] for cell in done.json[:5]] == ["2", "2", "4", "8", "16"]
    assert "Kept 4 finished cells" in done.err
    assert len(check_folder(folder).claims) == 10


def test_a_kept_cell_is_proved_only_if_it_is_checked_in_this_run(run, solved):
    for flags, status in (
        [["--no-check"], "computed"],
        [[], "proved"],
        [["--no-check"], "computed"],
    ):
        done = run("liar", "3..3", "--lies", 1, "--certificate", "d", "--json", *flags)
        assert (done.json[0]["status"], len(solved)) == (status, 1)


def test_a_folder_serves_one_question(folder, run, write):
    done = run(*QUESTION, "--fixed", "--certificate", folder)
    assert (done.status, "another question" in done.err) == (2, True)
    question = ["tree", write("a,b\nx,1\ny,2\n"), "--minimize", "mean", "--depth", "1..2"]
    assert run(*question, "--certificate", "e").status == 0
    assert run("verify", "e", "--table", question[1]).status == 0
    write("a,b\nx,1\ny,1\n")
    assert "has changed" in run(*question, "--certificate", "e").err
    assert run("verify", "e", "--table", question[1]).status == 1
    assert "names a folder" in run(*QUESTION, "--certificate", question[1]).err
    assert run("liar", "1..2", "--certificate", "f").status == 2
    assert not Path("f").exists()


def test_an_interrupted_table_is_printed_and_resumes(run, monkeypatch, solved):
    call = cells.Task.call

    def interrupted(task, paths):
        if len(solved) == 3:
            raise KeyboardInterrupt
        return call(task, paths)

    monkeypatch.setattr(cells.Task, "call", interrupted)
    done = run(*QUESTION, "--certificate", "d", "--json")
    assert (done.status, [c["status"] for c in done.json]) == (
        130,
        ["proved"] * 2 + ["unknown"] * 6,
    )
    assert run("verify", "d").status == 3
    assert run(*QUESTION, "--certificate", "d").status == run("verify", "d").status == 0
    assert len(solved) == 3 + 6


def test_a_handful_of_instant_cells_start_no_worker(monkeypatch):
    monkeypatch.setattr(running, "cores", lambda: 8)
    monkeypatch.setattr(Processes, "submit", None)
    assert [cell.value for cell in tabulate(carole.nim, "1..5")] == [1, 2, 3, 4, 5]


def waiting_in(folder):
    def nim(n):
        spin(folder)
        return carole.nim(n)

    return nim


@pytest.fixture
def eager(monkeypatch):
    """Start a worker as soon as this process has taken its first cell."""
    monkeypatch.setattr(running, "cores", lambda: 2)
    monkeypatch.setattr(running.Run, "worth_sharing", lambda run: run.taken > 0)


def test_a_function_that_cannot_be_sent_stays_in_this_process(eager, monkeypatch):
    monkeypatch.setattr(running, "workers", None)
    held = threading.Event()
    table = tabulate(lambda n: held.is_set() or carole.nim(n), "1..4")
    assert [cell.value for cell in table] == [1, 2, 3, 4]


def in_background(action):
    (thread := threading.Thread(target=action, daemon=True)).start()
    return thread


@pytest.mark.slow
def test_a_local_worker_is_killed_and_its_cell_is_redone(eager, tmp_path):
    def kill():
        os.kill(next(pid for pid, _ in started(tmp_path, 2) if pid != os.getpid()), signal.SIGKILL)
        started(tmp_path, 3)
        (tmp_path / "enough").touch()

    in_background(kill)
    assert [cell.value for cell in tabulate(waiting_in(tmp_path), "1..4")] == [1, 2, 3, 4]
    assert len(started(tmp_path)) == 3


@pytest.mark.slow
def test_a_cell_that_kills_its_workers_is_unknown_and_refutes_nothing(eager, tmp_path):
    parent, deaths = os.getpid(), tmp_path / "deaths"

    def nim(n):
        if os.getpid() != parent:
            with deaths.open("a") as file:
                file.write("x")
            os._exit(1)
        until(lambda: deaths.exists() and len(deaths.read_text()) == 3)
        return carole.nim(n)

    table = tabulate(nim, "1..2")
    assert sorted(cell.status for cell in table) == ["computed", "unknown"]
    assert table.compare("n").holds is None


@pytest.mark.slow
def test_ctrl_c_gives_the_bounds_of_every_core_and_leaves_no_orphan(
    child_folder, child_environment
):
    def children():
        tasks = Path(f"/proc/{process.pid}/task").glob("*/children")
        return [int(pid) for path in tasks for pid in path.read_text().split()]

    def busy(pid):
        return (child_folder / f"{pid}.busy").exists()

    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    carole.liar(questions=20, lies=4)  # compiled beforehand
    command = ["liar", "--lies", "12", "--questions", "70..72", "--exhaustive", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "carole", *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=child_environment,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            [worker] = until(children)
            until(lambda: busy(worker))
            os.killpg(process.pid, signal.SIGINT)
            out, err = process.communicate(timeout=120)
        finally:
            process.kill()
    assert (process.returncode, b"Traceback" in err, gone(worker)) == (130, False, True)
    assert [cell["status"] for cell in json.loads(out)] == ["bounds", "bounds", "unknown"]


@pytest.mark.slow
def test_on_a_cluster_with_a_worker_killed_mid_run(run, tmp_path):
    pytest.importorskip("distributed")
    with cluster() as (address, _, processes):
        done = run(*QUESTION, "--scheduler", address, "--certificate", "d", "--draw", "t.txt")
        assert (done.status, done.out) == (0, run(*QUESTION).out)
        assert len(check_folder("d").claims) == len(list(tmp_path.glob("t_*.txt"))) == 8

        def kill():
            started(tmp_path, 2)
            processes[0].kill()
            (tmp_path / "enough").touch()

        thread = in_background(kill)
        table = tabulate(waiting_in(tmp_path), "1..9", scheduler=address)
        thread.join()
        assert [cell.value for cell in table] == [*range(1, 10)]
        until(lambda: all(gone(pid) for pid, _ in started(tmp_path)))


def test_the_folder_may_hold_the_other_files(run):
    files = ["--certificate", "d", "--draw", "d/tree.txt", "-o", "d/table.csv"]
    assert run("number", "2..3", *files).status == run("verify", "d").status == 0
    assert {"tree_n-2.txt", "table.csv"} <= {path.name for path in Path("d").iterdir()}


@pytest.mark.parametrize(("name", "values"), [("format-1", [2, 4]), ("format-2", [3, 6])])
def test_a_saved_table_still_opens(name, values):
    audit = carole.verify(ROOT / "tests/released/manifests" / name)
    assert [claim.lower for claim in audit.claims.values()] == values


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"part": "greedy"}, "says nothing of a part"),
        ({"file": "é" * 150}, "a plain name"),
        ({"status": "bounds", "value": None, "lower": "9"}, "do not fit together"),
    ],
)
def test_a_cell_that_says_what_no_certificate_shows(folder, change, reason):
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["cells"][0] |= change
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(carole.Rejected, match=reason):
        check_folder(folder)


def test_a_folder_is_for_one_run_at_a_time(tmp_path):
    def fill():
        return carole.tabulate(carole.liar, questions="5..6", lies=1, certificate=tmp_path)

    fill()
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    journal = open_locked(tmp_path / "journal.jsonl", "")
    with journal, pytest.raises(carole.InputError, match="another run is writing"):
        fill()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files
    assert [cell.value for cell in fill()] == [4, 8]
