"""`carole code`, on the command line and from Python."""

import os
import signal
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import carole
from carole.core.options import CodeOptions, RunOptions
from carole.core.run import run as run_job
from carole.exact.codes.families import hamming
from carole.subjects.codes import properties
from carole.subjects.codes.properties import Recipe

HAMMING = ["0000111", "0011001", "0101010", "1001011"]


def random_rows(k, n):
    rows = np.random.default_rng(0).integers(2, size=(k, n))
    return "\n".join("".join(map(str, row)) for row in rows)


def test_json(run):
    answer = run("code", "golay", "--base", "3", "--json").json
    assert answer["problem"] == {"game": "code", "code": "golay", "base": "3"}
    keys = [
        "status",
        "value",
        "length",
        "size",
        "distance",
        "covering_radius",
        "perfect",
        "linear",
        "witness",
    ]
    assert [answer[k] for k in keys] == ["proved", "729", "11", "729", "5", "2", True, True, None]
    assert answer["weights"] == {
        "0": "1",
        "5": "132",
        "6": "132",
        "8": "330",
        "9": "110",
        "11": "24",
    }


@pytest.mark.parametrize(
    "only, key, value",
    [("size", "size", "4096"), ("distance", "distance", "8"), ("radius", "covering_radius", "4")],
)
def test_only(run, only, key, value):
    answer = run("code", "golay", "--extended", "--only", only, "--json").json
    assert answer[key] == answer["value"] == value
    skipped = {"distance", "covering_radius", "weights", "perfect"} - {key}
    assert [answer[other] for other in skipped] == [None] * len(skipped)


@pytest.mark.parametrize(
    "command", ["vasilev 4", "lexicode 6 3 --base 3", "repetition 3 --base 12", "hamming 3 --dual"]
)
def test_listed_words_are_read_back(run, write, command):
    built = run("code", *command.split(), "--words", "--json").json
    file = write("\n".join(built["words"]), "words.txt")
    read = run("code", "check", file, "--base", built["problem"]["base"], "--json").json
    keys = ["length", "size", "distance", "covering_radius", "weights", "perfect", "linear"]
    assert [read[key] for key in keys] == [built[key] for key in keys]


@pytest.mark.parametrize(
    "layout",
    [
        lambda row: " ".join(row),
        lambda row: ",".join(row) + ",\r",
        lambda row: "\t".join(row) + "  # a row\n",
        lambda row: f"[{', '.join(row)}],",
        lambda row: f'"{row}"',
        lambda row: f"{row[:4]} | {row[4:]}",
    ],
)
def test_layouts(write, layout):
    file = write("\ufeff" + "\n".join(map(layout, HAMMING)), "rows.txt")
    assert carole.code.check(file, generator=True).code == hamming(3)


def test_large_digits():
    for words in ["0 0", "1 15"], ["00", "1f"], [[0, 0], np.array([1, 15])]:
        assert carole.code.check(words, base=16, words=True).words == [(0, 0), (1, 15)]


def test_notes(run, write):
    done = run("code", "check", write("\n".join([*HAMMING, "0011110"])), "--generator")
    assert "16 words" in done.out and "the rank of its 5 rows is 4" in done.err
    done = run("code", "check", write("000\n111\n\n000\n"))
    assert "2 words" in done.out and "row 4: this repeats row 1" in done.err
    assert "1 word " in run("code", "check", write("000\n"), "--generator").out


def test_a_witness_is_outside_every_ball():
    result = carole.code.check(["00000", "11100"])
    assert (result.perfect, result.distance, result.linear) == (False, 3, True)
    assert all((np.array(result.witness) != word).sum() > 1 for word in result.code)


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("000\n11\n", "", "row 2: this row has 2 digits, and row 1 has 3"),
        ("000\n\n121\n", "", "row 3: '2' is not a digit in base 2"),
        ("0 1\n1 -1\n", "--base 3", "row 2: '-' is not a digit"),
        ("0 1\n1 12\n", "--base 11", "row 2: '12' is not a digit in base 11"),
        (",0,1\n1,0,1\n", "", "row 1: a digit is missing"),
        ("0,1\n#DIV/0!,1\n", "", "row 2: #DIV/0! is a spreadsheet's error"),
        ("0,,1\n", "", "a digit is missing"),
        ("[[0, 1], [1, 0]]", "", "several rows"),
        ("0²\n", "--base 3", "not a digit"),
        ("# nothing\n", "", "there are no words"),
        ("012\n", "--generator --base 6", "6 is not a power of a prime"),
        ("001\n010\n", "--dual", "--dual needs a linear code"),
        ("001\n010\n", "--encode 1", "--encode needs a linear code"),
    ],
)
def test_bad_files(run, write, text, options, message):
    done = run("code", "check", write(text), *options.split())
    assert (done.status, done.out) == (2, "") and message in done.err


@pytest.mark.parametrize(
    "command, message",
    [
        ("hamming 2 --base 6", "6 is not a power of a prime"),
        ("hamming 0", "R must be at least 1"),
        ("hamming -3", "is negative"),
        ("hamming 14", "too long"),
        ("hamming 10^100", "too long"),
        ("repetition 10^9", "too long"),
        ("repetition 3 --base 1", "--base must be at least 2"),
        ("repetition 3 --base 10^20", "--base must be at most"),
        ("golay --base 5", "none in 5"),
        ("vasilev 1", "R must be at least 2"),
        ("lexicode 5 0", "D must be at least 1"),
        ("golay --only colour", "is not one of"),
        ("hamming 3 --decode 101", "has 3 digits, and needs 7"),
        ("hamming 3 --encode 1021", "no digit in base 2"),
    ],
)
def test_bad_arguments(run, command, message):
    done = run("code", *command.split())
    assert done.status == 2 and message in done.err


@pytest.mark.parametrize(
    "command",
    [
        "lexicode 200 40",
        "lexicode 64 12 --memory 4M",
        "lexicode 30 3 --base 3",
        "hamming 6 --words",
        "hamming 6 --dual",
        "vasilev 4 --base 3 --extended",
    ],
)
def test_tables_are_refused_before_they_are_allocated(run, command):
    run("code", "lexicode", "40", "12", "--only", "size")  # so that loading a kernel is not counted
    tracemalloc.start()
    done = run("code", *command.split())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert done.status == 2 and "and --memory allows" in done.err and peak < 2**23


@pytest.mark.parametrize(
    "command",
    [
        "golay",
        "hamming 10",
        "hamming 3 --base 4 --extended",
        "hamming 7 --dual --only distance",
        "vasilev 5 --extended",
        "vasilev 3 --base 3",
        "repetition 1001 --base 3",
        "lexicode 24 12",
        "lexicode 9 5 --base 3",
        "lexicode 4 3 --base 16",
        "lexicode 3 9",
    ],
)
def test_a_certificate_is_saved_verified_and_explained(run, tmp_path, command):
    file = tmp_path / "code.json"
    answer = run("code", *command.split(), "--json", "--certificate", file).json
    assert answer["status"] == "proved"
    assert f"is exactly {answer['value']}." in run("verify", file).out
    assert "Status: proved" in run("explain", file).out
    assert "this certificate holds a code" in run("draw", file).err


def test_a_long_check_is_made_only_on_request(monkeypatch):
    monkeypatch.setattr(properties, "PATIENCE", 0)
    result = carole.code.golay()
    assert (result.status, result.certificate) == ("computed", None)
    assert "--prove asks for it" in str(result)
    assert carole.code.golay(prove=True).status == "proved"
    unchecked = carole.code.golay(check=False)
    assert unchecked.status == "computed" and carole.verify(unchecked.certificate).lower == 4096


@pytest.mark.parametrize(
    "command, reason",
    [
        ("golay --only weights", "weights have no certificate"),
        ("golay --no-proof", "no certificate was checked"),
        ("vasilev 6 --prove", "too large for the checker"),
        ("repetition 3 --base 257", "too large for the checker"),
        ("lexicode 24 20 --only size --prove --memory 1M", "needs --prove with --memory"),
    ],
)
def test_what_has_no_proof_says_why(run, command, reason):
    done = run("code", *command.split())
    assert done.status == 0 and "Status: computed" in done.out and reason in done.out


def test_a_wrong_figure_is_never_proved(monkeypatch):
    monkeypatch.setattr(type(hamming(3)), "_covering_radius", lambda code: 3)
    with pytest.raises(carole.Rejected, match="Internal error"):
        carole.code.hamming(3, extended=True)


def test_a_folder_proves_the_figure_that_is_shown_and_resumes(run, tmp_path):
    command = ["code", "lexicode", "4..5", "3..4", "--base", "2..3", "--json"]
    command += ["--certificate", tmp_path / "all", "--show", "covering_radius"]
    first = run(*command)
    assert {cell["status"] for cell in first.json} == {"proved"}
    assert "Cells: 8 proved." in run("verify", tmp_path / "all").out
    again = run(*command)
    assert again.json == first.json and "Kept 8 finished cells" in again.err


def test_unused_positions_need_no_table():
    assert carole.code.lexicode(44, 30).covering_radius == 14 + 15


def test_time_limit(run, write):
    file = write(random_rows(150, 300))
    options = ["--generator", "--time-limit", "0.5", "--json", "--only"]
    done = run("code", "check", file, *options, "distance")
    assert (done.status, done.json["value"], done.json["distance"]) == (3, None, None)
    assert 1 <= int(done.json["lower"]) < int(done.json["upper"])
    assert run("code", "check", file, *options, "weights").json["weights"] is None
    done = run("code", "lexicode", "40", "8", "--time-limit", "0")
    assert done.status == 3 and "was not finished" in done.out


def test_ctrl_c_keeps_what_was_found():
    def interrupt(code):
        os.kill(os.getpid(), signal.SIGINT)
        return [str(code.dual().weights)]

    recipe = replace(Recipe("code", {}, "", 2, 7, lambda: hamming(3)), remarks=interrupt)
    with pytest.raises(carole.Interrupted) as stop:
        run_job(recipe.pose(CodeOptions(), RunOptions()))
    assert (stop.value.result.status, stop.value.result.distance) == ("bounds", 3)


def test_building_a_code_loads_neither_sympy_nor_numba():
    script = (
        "import sys; from carole.exact.codes.families import lexicode; lexicode(24, 8).weights;"
        "print({'sympy', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_best_codes_are_commands_of_code(run):
    assert run("code", "cover", "4", "--json").json["value"] == "4"
    assert run("code", "pack", "5", "3", "--json").json["value"] == "4"
    assert carole.code.cover(3).value == carole.code.pack(3, 3).value == 2


def test_a_code_is_read_in_the_encoding_that_is_named(tmp_path):
    path = tmp_path / "code.txt"
    path.write_text("000\n111\n", encoding="cp037")
    assert carole.code.check(path, encoding="cp037").perfect
    with pytest.raises(carole.InputError, match="not an encoding"):
        carole.code.check(path, encoding="none")


def test_word_lists_are_verified_in_the_encoding_that_is_named(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("cat\ndog\n", encoding="cp037")
    certificate = carole.wordle(["cat", "dog"]).certificate
    assert carole.verify(certificate, answers=path, encoding="cp037").upper == 2
