"""The checker that is proved sound in Lean. Only the slow tests ever build it."""

import copy
import json
import os
import random
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from functools import partial

import pytest

import carole
from benchmarks.shared import SHARED
from carole.proofs import checker, lean_runner
from carole.subjects.codes.commands import cover
from tests.proofs import test_mastermind_forgeries as variants
from tests.proofs import test_property_forgeries as one_code
from tests.proofs import test_table_symmetry_forgeries as symmetric
from tests.support.fixed_sets import by_orbits, symmetric_rows
from tests.support.forging import altered, mutate
from tests.support.games import ROOT, certificate_of, lopsided, needs_shared, rows_of

SAMPLES = sorted((ROOT / "tests" / "released" / "certificates").iterdir())
NOT_UNICODE = "not supported: a text with half of a surrogate pair"
NUMBER = ROOT / "tests" / "released" / "certificates" / "format-1-number.json"
KEYS = {
    "liar": "n lies questions position",
    "liar-variant": "replies channel goal n lies questions position",
    "spencer": "questions lies goal",
    "cover": "length radius base",
    "pack": "length distance base",
    "hats": "n bias",
    "liar-fixed": "n questions lies",
    "code": "code r n d extended dual base figure words",
    "table": "minimize stop depth questions rows objects win weights costs",
    "number": "minimize stop depth n",
    "bits": "minimize stop depth n restrict",
    "mastermind": "minimize stop depth pegs colors codes replies restrict",
    "wordle": "minimize stop depth answers guesses first restrict",
}
slow = pytest.mark.slow


def supported(problem):
    game = problem["game"]
    return game in KEYS and set(problem) <= {"game", *KEYS[game].split()}


@pytest.fixture
def lean(request):
    """The program. Where CAROLE_LAKE is set, as in CI, a missing Lean is a failure."""
    if not lean_runner.location().exists():
        if not lean_runner.find_lake() and not os.environ.get("CAROLE_LAKE"):
            pytest.skip("Lean is not installed")
        if not request.node.get_closest_marker("slow"):
            pytest.skip("the Lean checker is not built yet; the slow tests build it")
    return lean_runner.program()


def verdicts(lean, files):
    lines = []
    for start in range(0, len(files), 500):
        done = subprocess.run([lean, *files[start : start + 500]], capture_output=True)
        lines += done.stdout.decode().split("\n")[:-1]
    assert len(lines) == len(files), f"it stopped at {files[len(lines)]}"
    return lines


def same_verdicts(lean, folder, certificates):
    """Give some certificates to both checkers, which must agree, and say which are accepted."""
    files, expected = [], []
    for i, written in enumerate(certificates):
        files.append(folder / f"{i}.json")
        files[-1].write_text(json.dumps(written))
        try:
            claim = checker.check_file(files[-1])
            expected.append(f"accepted: from {claim.lower} to {claim.upper}: ")
        except checker.Rejected:
            expected.append(("rejected: ", "not supported: the game"))
    for file, start, line in zip(files, expected, verdicts(lean, files), strict=True):
        assert line.startswith(start), (file, line)
    return [type(start) is str for start in expected]


def mutations(original, count, draw):
    for _ in range(count):
        mutate(forged := copy.deepcopy(original), draw)
        yield forged


def accepts(result, value=None):
    assert result.status == "proved"
    assert value in (None, result.value)
    said = lean_runner.check(bytes(result.certificate))
    assert said.startswith(f"from {result.value} to {result.value}: ")


def test_the_sources_take_no_short_cut():
    """The build itself fails on a warning, or on an axiom beyond the three that are pinned."""
    banned = re.compile(
        r"\b(sorry|admit|native_decide|bv_decide|unsafe|implemented_by|extern|axiom|partial|opaque"
        r"|csimp|set_option|macro|macro_rules|elab|export|syntax|infix[lr]?)\b|\+native"
    )
    sources = {k: v.decode() for k, v in lean_runner.sources().items() if k.endswith(".lean")}
    assert len(sources) == len([*lean_runner.SOURCES.glob("[!.]*/**/*.lean")]) + 2
    assert [(name, found[0]) for name, s in sources.items() if (found := banned.search(s))] == []
    assert re.findall(r'notation ("[^"]*")', "".join(sources.values())) == ['"Proof "']
    definitions = "".join(s for name, s in sources.items() if name.startswith("Carole/Definitions"))
    assert set(re.findall(r"(?m)^import (\w+\.?\w*)", definitions)) == {"Carole.Definitions"}
    pin = "[propext, Classical.choice, Quot.sound] -/\n#guard_msgs in #print axioms sound\n"
    assert pin in sources["Carole.lean"]


def test_without_lean_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("CAROLE_LAKE", str(tmp_path / "lake"))
    with pytest.raises(carole.InputError, match="conda install -c conda-forge lean4="):
        lean_runner.check(b"{}")
    assert list(tmp_path.iterdir()) == []


def test_without_lean_only_the_option_fails(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("CAROLE_LAKE", str(tmp_path / "lake"))
    done = run("verify", "--lean", NUMBER)
    assert (done.status, done.out) == (2, "")
    assert "conda install -c conda-forge lean4=" in done.err
    assert run("verify", NUMBER).status == 0


@slow
def test_the_wheel_holds_the_sources_and_nothing_built(tmp_path):
    tree = tmp_path / "tree"
    ignore = shutil.ignore_patterns(".*", "build", "*.egg-info")
    shutil.copytree(ROOT, tree, symlinks=True, ignore=ignore)
    stale = tree / "proofs" / "lean" / ".lake" / "Stale.lean"
    stale.parent.mkdir()
    stale.touch()
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--wheel-dir", tmp_path, tree], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        folder = "carole/proofs/lean/"
        names = [name for name in wheel.namelist() if name.startswith(folder)]
        shipped = {name.removeprefix(folder): wheel.read(name) for name in names}
    assert shipped == lean_runner.sources()


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def test_a_failed_build_says_why_and_leaves_no_program(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    lake = script(tmp_path / "lake", "echo building; echo 'error: too old'; exit 1")
    monkeypatch.setenv("CAROLE_LAKE", str(lake))
    with pytest.raises(carole.InputError, match="said: error: too old"):
        lean_runner.program()
    assert list(lean_runner.location().parent.iterdir()) == []
    monkeypatch.setenv("XDG_CACHE_HOME", str(lake))
    with pytest.raises(carole.InputError, match="XDG_CACHE_HOME chooses another"):
        lean_runner.program()


@pytest.mark.parametrize("text", ["exit 0", "echo 'accepted: all'; exit 139", "exit 1"])
def test_a_crash_is_no_verdict(text, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    script(lean_runner.location(), text)
    with pytest.raises(carole.InputError, match="no verdict"):
        lean_runner.check(b"{}")


def test_lean_gets_the_cores_that_jobs_allows(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("LEAN_NUM_THREADS", "64")
    script(lean_runner.location(), 'echo "accepted: on $LEAN_NUM_THREADS threads"')
    assert "on 1 threads" in run("verify", "--lean", "--jobs", "1", NUMBER).out
    assert lean_runner.check(b"{}", jobs=3) == "on 3 threads"


@pytest.mark.parametrize("speed", ["if built", pytest.param("building", marks=slow)])
def test_each_sample_is_accepted_or_not_supported(speed, lean):
    for sample in SAMPLES:
        data = checker.read(sample, checker.MAX_BYTES)
        claim = checker.check_text(data)
        if supported(claim.problem):
            assert lean_runner.check(data).startswith(f"from {claim.lower} to {claim.upper}: ")
        else:
            with pytest.raises(carole.InputError, match="Not supported"):
                lean_runner.check(data)


@slow
@pytest.mark.parametrize("lies", range(5))
def test_the_most_numbers_for_up_to_60_questions(lies, lean):
    for questions in range(61):
        accepts(carole.liar(questions=questions, lies=lies))


@slow
def test_a_million_numbers(lean):
    for lies, questions in enumerate([20, 25, 29, 33, 36, 40, 43, 46, 49]):
        accepts(carole.liar(10**6, lies=lies), questions)


@slow
@needs_shared
@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_zoo(minimize, lean):
    accepts(carole.tree(SHARED / "data" / "zoo.csv", minimize=minimize))


@slow
@pytest.mark.parametrize("n", range(1, 11))
def test_bits(n, lean):
    accepts(carole.bits(n))
    accepts(carole.bits(n, fixed=True))
    if n <= 8:
        accepts(carole.bits(n, minimize="mean"))
        accepts(carole.bits(n, minimize="mean", stop="name"))


@slow
def test_mastermind(lean):
    result = carole.mastermind(4, 6, minimize="mean")
    assert result.value * 6**4 == 5625
    accepts(result)
    accepts(carole.mastermind(4, 6), 5)
    accepts(carole.mastermind(3, 6, fixed=True), 5)


@slow
@pytest.mark.parametrize(("pegs", "colors", "keys"), variants.SMALL, ids=str)
@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_variants_of_mastermind(pegs, colors, keys, minimize, lean):
    certificate = variants.written(pegs, colors, keys, minimize)
    said = lean_runner.check(json.dumps(certificate).encode())
    assert said.startswith("from {lower} to {upper}: ".format(**certificate["claim"]))
    assert said.endswith(variants.title(pegs, colors, keys))


@slow
@pytest.mark.parametrize(("changes", "reason"), variants.FORGERIES, ids=str)
def test_forged_variants_of_mastermind(changes, reason, lean):
    with pytest.raises(carole.Rejected):
        lean_runner.check(json.dumps(altered(variants.BY_HAND, changes)).encode())


@slow
@pytest.mark.parametrize(
    ("length", "radius", "base", "size"),
    [(6, 1, 2, 12), (8, 1, 2, 32), (23, 3, 2, 4096), (3, 1, 3, 5), (4, 2, 3, 3), (41, 20, 2, 2)],
)
def test_coverings(length, radius, base, size, lean):
    accepts(cover(length, radius=radius, base=base), size)


@slow
def test_the_figures_of_codes(lean):
    code = carole.code
    for result in [code.golay(), code.golay(base=3), code.hamming(10), code.hamming(2, base=9)]:
        accepts(result)
    accepts(code.hamming(2, base=31))
    for n, d, base in [(24, 8, 2), (3, 9, 2), (5, 1, 2), (9, 5, 3), (6, 4, 4), (4, 3, 16)]:
        accepts(code.lexicode(n, d, base=base))
    said = lean_runner.check(bytes(code.vasilev(5).certificate))
    assert said.endswith("has distance 3, has covering radius 1, is perfect, is not linear")
    said = lean_runner.check(bytes(code.check(["00"], base=4).certificate))
    assert "has one word" in said and said.endswith("is linear over the certificate's field")


@slow
def test_forged_figures_of_codes(lean):
    for name, changes, _ in one_code.FORGERIES:
        with pytest.raises(carole.Rejected):
            lean_runner.check(json.dumps(altered(one_code.original(name), changes)).encode())


@slow
def test_it_agrees_with_every_verdict_in_the_tests_of_the_python_checker(lean, tmp_path):
    """These hold every forgery, and thousands of mutations."""
    names = "*forgeries mutations tempting_rules fixed_guesses wordle code_bounds parallel fuzzing"
    paths = {name: sorted((ROOT / "tests").rglob(f"test_{name}.py")) for name in names.split()}
    assert all(paths.values()), "a file of tests has been renamed"
    tests = [test for matches in paths.values() for test in matches]
    longer = [*paths["mutations"], f"{paths['fixed_guesses'][0]}::test_the_least_sets_are_proved"]
    for chosen in (["--hypothesis-profile=full", *tests], ["-mslow", *longer]):
        subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "-p", "tests.support.recording", *chosen],
            cwd=ROOT,
            env=os.environ | {"RECORDED_CERTIFICATES": str(tmp_path)},
            check=True,
        )
    files, seen = sorted(tmp_path.glob("*.json")), Counter()
    for file, line in zip(files, verdicts(lean, files), strict=True):
        expected, found = file.name.partition("-")[0], line.partition(":")[0]
        if found == "not supported" and expected == "accepted" and line != NOT_UNICODE:
            assert not supported(json.loads(file.read_bytes())["problem"]), file
        assert found in (expected, "not supported"), (file, line)
        seen[found] += 1
    assert min(seen["accepted"], seen["rejected"]) > 1000


def solved(solve, *arguments, **options):
    return lambda: json.loads(bytes(solve(*arguments, **options).certificate))


def drawn(size, replies=2, names=None, **options):
    return lambda: certificate_of(lopsided(*size, 1, 0.25, names, replies), **options)


def sample(name):
    path = ROOT / "tests" / "released" / "certificates" / f"format-1-{name}"
    return lambda: json.loads(checker.read(path, checker.MAX_BYTES))


RHYMES = ["bat", "cat", "hat", "mat", "pat", "tat", "tab", "cab", "act", "baa"]
LONG_RHYMES = ["batter", "better", "bitter", "butter", "latter", "letter", "litter", "tatter"]
ORIGINALS = {
    "liar": solved(carole.liar, 1000, lies=4),
    "liar numbers": solved(carole.liar, questions=14, lies=3),
    "liar, every q": solved(carole.spencer, questions="all", lies=1),
    "liar by cases": sample("liar-exhaustive.json"),
    "liar position": sample("liar-position.json"),
    "twins": drawn((20, 7), 3, 9, minimize="mean"),
    "twins, worst": drawn((20, 8), 3, 12),
    "twins, named": drawn((10, 5), 3, 6, minimize="mean", stop="name"),
    "depth": drawn((14, 8), minimize="mean", depth=6),
    "by a cover": sample("cover.json"),
    "winning reply": sample("win.json"),
    "number": solved(carole.number, 12, minimize="mean"),
    "fixed": drawn((14, 9), 3, fixed=True),
    "fixed, by orbits": lambda: json.loads(bytes(by_orbits(symmetric_rows(15)).certificate)),
    "bits": solved(carole.bits, 5, minimize="mean"),
    "bits, worst": solved(carole.bits, 6),
    "bits, fixed": solved(carole.bits, 6, fixed=True),
    "mastermind": solved(carole.mastermind, 3, 3, minimize="mean"),
    "mastermind, distinct": lambda: variants.written(3, 4, variants.DISTINCT, "mean"),
    "mastermind, black": lambda: variants.written(2, 3, variants.BLACK, "worst"),
    "mastermind, both": lambda: variants.written(2, 4, variants.BOTH, "mean"),
    "mastermind, by symmetry": lambda: variants.BY_HAND,
    "table, by symmetry": lambda: symmetric.WORST,
    "table, mean by symmetry": lambda: symmetric.MEAN,
    "identical rows": symmetric.identical_rows,
    "wordle": solved(carole.wordle, RHYMES, guesses=["bch", "mpt"], minimize="mean"),
    "wordle, from a guess": solved(carole.wordle, RHYMES, first="cat", minimize="mean"),
    "wordle, worst": solved(carole.wordle, RHYMES, guesses=["bch"], first="tat"),
    "wordle, replies beyond a byte": solved(carole.wordle, LONG_RHYMES, minimize="mean"),
    "covering": solved(cover, 5),
    "ternary covering": solved(cover, 3, base=3),
    "van Wee": solved(cover, 8),
    **{f"one code, {name}": partial(one_code.original, name) for name in one_code.ORIGINALS},
}


@slow
@pytest.mark.parametrize("name", ORIGINALS)
def test_the_checkers_agree_on_mutations(name, lean, tmp_path):
    original = ORIGINALS[name]()
    certificates = [original, *mutations(original, 299, random.Random(0))]
    assert set(same_verdicts(lean, tmp_path, certificates)) == {True, False}


@slow
def test_a_false_lemma_is_found_in_any_share(lean):
    """All lemmas are in one table while they are checked, but none may cite itself."""
    original = solved(carole.mastermind, 4, 4, minimize="mean")()
    entries = original["adversary"]["lemmas"]
    places = [place for place, entry in enumerate(entries) if type(entry[0]) is str]
    assert len(places) > 32  # A share is 16 lemmas.
    for place in places[:2] + places[-18:]:
        forged = altered(original, {f"adversary lemmas {place} 0": "10000"})
        with pytest.raises(carole.Rejected, match=f"lemma {place}: its rule does not show"):
            lean_runner.check(json.dumps(forged).encode(), jobs=2)


@slow
def test_texts_are_read_as_python_reads_them(lean):
    """Rows 0 and 1 differ only in this cell, so a misreading changes the value."""
    original = certificate_of(rows_of("01"))
    for first, second in [("é", "e\u0301"), ("\U0001f600", "\U0001f601"), ("\n", "n"), ("\0", "")]:
        cells = {"problem rows 0 1": first, "problem rows 1 1": second}
        for escaped in (True, False):
            data = json.dumps(altered(original, cells), ensure_ascii=escaped).encode()
            assert lean_runner.check(b"\xef\xbb\xbf" + data).startswith("from 1 to 1")
        twice = json.dumps(altered(original, cells | {"problem rows 1 1": "?"}), ensure_ascii=False)
        with pytest.raises(carole.Rejected):
            lean_runner.check(twice.replace('"?"', json.dumps(first)).encode())


@slow
def test_a_problem_with_an_unknown_key_is_not_supported(lean):
    changed = altered(certificate_of(rows_of("01")), {"problem handicap": "1"})
    with pytest.raises(carole.InputError, match='the key "handicap"'):
        lean_runner.check(json.dumps(changed).encode())


@slow
@pytest.mark.parametrize("levels", [33, 10**6])
@pytest.mark.parametrize(("before", "after"), [(b"[", b"]"), (b'{"a":', b"}")])
def test_deep_nesting_is_rejected(levels, before, after, lean):
    with pytest.raises(carole.Rejected, match="nested too deeply"):
        lean_runner.check(before * (levels - 1) + b"[]" + after * (levels - 1))


@slow
def test_the_exit_codes_of_verify(lean, run, write):
    done = run("verify", "--lean", NUMBER)
    assert done.status == 0
    assert "Lean's verified checker accepts it too, from " in done.out
    plain = certificate_of(rows_of("01"))
    forged = write(json.dumps(altered(plain, {"strategy": []})), "forged.json")
    assert run("verify", "--lean", forged).status == 1
    # Half of a surrogate pair is a text to Python, but none to Lean.
    sound = write(json.dumps(altered(plain, {"problem rows 0 1": "\ud800"})), "half.json")
    assert run("verify", sound).status == 0
    done = run("verify", "--lean", sound)
    assert done.status == 2
    assert "Not supported by the Lean checker" in done.out + done.err
