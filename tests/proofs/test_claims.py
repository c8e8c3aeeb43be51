"""A verdict says which problem was checked, and what was left unchecked."""

import json
import re
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

import carole
from carole.proofs import checker, lean_runner
from carole.proofs.checker.manifest import digest
from carole.tabulating import running
from tests.proofs.test_lean import lean  # noqa: F401

RHYMES = ["bill", "fill", "hill"]
OTHER_RHYMES = ["bill", "fill", "mill"]
TABLE = "name,wings,legs\nant,no,6\nbee,yes,6\ncat,No,4\n"


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch, tmp_path):
    monkeypatch.setattr(running, "cores", lambda: 1)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def wordle():
    """A certificate, beside the lists that it is about."""
    carole.wordle(RHYMES, guesses=["bump"]).certificate.save("w.json")
    Path("answers.txt").write_text('["HILL", "bill", "fill"]  # in another order and case')
    Path("guesses.txt").write_text("bump\n")
    return "w.json"


@pytest.fixture
def folder(run):
    assert run("liar", "--lies", "1", "--questions", "3..7", "--certificate", "d").status == 0
    return Path("d")


def digest_in(result):
    return re.search(r"\(digest ([0-9a-f]{16})\b", str(carole.verify(result.certificate)))[1]


def test_claims_about_different_word_lists_read_differently():
    results = [
        carole.wordle(RHYMES),
        carole.wordle(OTHER_RHYMES),
        carole.wordle(RHYMES, guesses=["bump"]),
        carole.wordle(RHYMES, guesses=["jump"]),
    ]
    assert len(set(map(digest_in, results))) == len(results)


def test_the_digest_of_word_lists_is_as_documented_in_any_order():
    lists = b'{"answers": ["bill", "fill", "hill"], "guesses": ["bill", "fill", "hill"]}'
    assert digest_in(carole.wordle(RHYMES[::-1])) == sha256(lists).hexdigest()[:16]


def test_the_digest_of_a_table_covers_its_data_and_not_the_goal(write):
    texts = [
        TABLE,
        TABLE.replace("4", "8"),
        TABLE.replace("cat", "dog"),
        TABLE.replace("legs", "feet"),
    ]
    digests = [digest_in(carole.tree(write(text))) for text in texts]
    for cost in (2, 3):
        digests.append(digest_in(carole.tree(write(f"{TABLE}cost,1,{cost}\n"), costs="cost")))
    for weight in (2, 3):
        text = f"name,legs,share\nant,6,1\ncat,4,{weight}\n"
        digests.append(digest_in(carole.tree(write(text), weights="share", minimize="mean")))
    assert len(set(digests)) == len(digests)
    assert digest_in(carole.tree(write(TABLE), minimize="mean")) == digests[0]


def test_a_certificate_is_about_its_own_word_lists(run, wordle):
    command = ("verify", wordle, "--answers", "answers.txt", "--guesses", "guesses.txt")
    done = run(*command)
    assert done.status == 0
    assert done.out.endswith("about the answers in answers.txt and the guesses in guesses.txt.\n")
    record = run(*command, "--json").json
    assert (record["answers"], record["guesses"]) == ("answers.txt", "guesses.txt")
    assert carole.verify(wordle, answers=RHYMES, guesses=["bump", "bill"]).problem["answers"]


@pytest.mark.parametrize(
    ("answers", "guesses", "message"),
    [
        (OTHER_RHYMES, ["bump"], "it lacks 1 answer: 'mill'"),
        (RHYMES[:2], ["bump", "hill"], "it has 1 answer more: 'hill'"),
        (RHYMES, ["jump"], "it lacks 1 allowed word: 'jump'"),
        (RHYMES, None, "it has 1 allowed word more: 'bump'. See --guesses"),
    ],
)
def test_other_word_lists_are_rejected(wordle, answers, guesses, message):
    with pytest.raises(carole.Rejected, match=message):
        carole.verify(wordle, answers=answers, guesses=guesses)


def test_the_cells_of_a_folder_are_compared_with_the_word_lists(run, wordle, folder):
    asked = ("wordle", "answers.txt", "--minimize", "mean", "--depth", "3..4")
    assert run(*asked, "--certificate", "depths").status == 0
    assert len(carole.verify("depths", answers=RHYMES).claims) == 2
    with pytest.raises(carole.Rejected, match="it lacks 1 answer"):
        carole.verify("depths", answers=OTHER_RHYMES)
    done = run("verify", folder, "--answers", "answers.txt")
    assert done.status == 1
    assert "it is about the game 'liar'" in done.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--guesses guesses.txt", "needs --answers"),
        ("--answers answers.txt --table t.csv", "cannot go with --table"),
        ("--answers absent.txt", "absent.txt"),
    ],
)
def test_word_lists_that_cannot_be_compared_are_bad_input(run, wordle, flags, message):
    done = run("verify", wordle, *flags.split())
    assert (done.status, done.out) == (2, "")
    assert message in done.err


@pytest.mark.parametrize("literal", [False, True])
def test_a_table_that_was_taken_literally_is_said_to_be(run, write, literal):
    table = write(TABLE)
    carole.tree(table, literal=literal).certificate.save("t.json")
    assert ("taken literally" in run("verify", "t.json").out) == literal
    assert ("read with --literal" in run("verify", "t.json", "--table", table).out) == literal
    assert run("verify", "t.json", "--table", table, "--json").json["literal"] == literal


def test_refused_cells_are_counted(run, folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    for cell in manifest["cells"][1:]:
        del cell["file"], cell["sha256"]
        cell.update(status="refused", value=None, lower=None, upper=None)
    del manifest["sha256"]
    (folder / "manifest.json").write_text(json.dumps(manifest | {"sha256": digest(manifest)}))
    refused = [f"questions={questions}" for questions in range(4, 8)]
    done = run("verify", folder)
    assert done.status == 0
    assert done.out.endswith("Cells: 1 proved, 4 refused.\n")
    assert run("verify", folder, "--json").json["refused"] == refused
    assert carole.verify(folder).refused == refused


@pytest.mark.parametrize("change", ["none", "removed", "one byte", "script", "folder"])
def test_a_replaced_checker_is_mentioned(run, folder, change):
    file = folder / "checker.pyz"
    original = file.read_bytes()
    if change in ("removed", "folder"):
        file.unlink()
    if change == "folder":
        file.mkdir()
    if change == "one byte":
        file.write_bytes(original.replace(b"exactly", b"Exactly", 1))
    if change == "script":
        file.write_text("print('accepted')")
    expected = {"none": "own", "removed": "missing"}.get(change, "different")
    done = run("verify", folder)
    assert done.status == 0
    assert ("checker.pyz is not this carole's own" in done.out) == (expected == "different")
    assert run("verify", folder, "--json").json["checker"] == expected
    assert carole.verify(folder / "manifest.json").checker == expected


def test_verifying_loads_no_heavy_library(folder, wordle):
    script = (
        "import sys, carole; carole.verify('d'); "
        "carole.verify('w.json', answers='answers.txt', guesses='guesses.txt'); "
        "print(*{'numba', 'sympy', 'networkx'} & {*sys.modules})"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "\n")


@pytest.mark.slow
@pytest.mark.usefixtures("lean")
@pytest.mark.parametrize("minimize", ["worst", "mean"])
@pytest.mark.parametrize(
    ("first", "stop", "value"), [("bill", "know", 0), ("bump", "know", 0), ("bill", "name", 1)]
)
def test_both_checkers_agree_on_a_lone_answer_with_a_first_guess(first, stop, value, minimize):
    """The first guess binds only a strategy that asks anything."""
    result = carole.wordle(["bill"], guesses=["bump"], first="bill", stop=stop, minimize=minimize)
    assert (result.status, result.value) == ("proved", value)
    # The command refuses a guess that tells nothing, but a certificate may still name one.
    certificate = json.loads(bytes(result.certificate))
    certificate["problem"]["first"] = first
    data = json.dumps(certificate).encode()
    assert checker.check_text(data).upper == value
    assert lean_runner.check(data).startswith(f"from {value} to {value}: ")
    overstated = certificate | {"claim": {"lower": str(value + 1), "upper": str(value + 1)}}
    with pytest.raises(carole.Rejected):
        lean_runner.check(json.dumps(overstated).encode())
