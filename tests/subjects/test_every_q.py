"""`carole spencer --questions all`."""

import pytest

import carole
from carole.exact import liar, liar_formulas
from carole.proofs.theorems.spencer import THRESHOLDS, conjectured
from carole.search.liar import every
from tests.support import brute_channels


@pytest.mark.parametrize(("k", "first"), [*enumerate([0, 1, 13, 18, 23])])
def test_the_threshold_and_the_table(k, first):
    result = carole.spencer(questions="all", lies=k)
    assert (result.value, result.status, result.open) == (first, "proved", [])
    assert result.table == [conjectured(q, k) for q in range(first)]
    assert THRESHOLDS[k] == first


def test_the_main_theorem_against_the_search():
    """The heaviest position with just enough pennies, for each cell that the rest may lie in."""
    for k in (1, 2, 3):
        q = carole.spencer(questions="all", lies=k, proof=False).constants["M"]
        pennies = (2**k - 1) * liar.ball(q, k)
        for cell in range(k):
            chips, rest = divmod(2**q - pennies, liar.ball(q, k - cell))
            position = [*(chips if i == cell else 0 for i in range(k)), pennies + rest]
            assert carole.liar(position=position).value == q


def test_a_certificate_is_verified_and_explained_but_has_no_tree(run, tmp_path):
    file = tmp_path / "all.json"
    found = run("spencer", "--lies", 2, "--questions", "all", "--certificate", file, "--json").json
    assert (found["value"], found["table"][-2:]) == ("13", ["28", "50"])
    assert found["latex"] == liar_formulas.latex_of(2, 13)
    assert r"q \ge 13" in found["latex"]
    assert "is exactly 13" in run("verify", file).out
    assert "passes 51 numbers, but Paul loses with 51" in run("explain", file).out
    for command in ("draw", "play"):
        done = run(command, file)
        assert done.status == 2 and "a theorem about every number of questions" in done.err


@pytest.mark.parametrize("k", range(4))
def test_the_pathological_game_against_minimax_and_the_search(k):
    result = carole.spencer(questions="all", lies=k, pathological=True)
    assert (result.status, result.open) == ("proved", [])
    assert result.latex == liar_formulas.latex_of(k, result.value, pathological=True)
    for q, answer in enumerate(result.table[:9]):
        assert answer == brute_channels.best_numbers(q, k, pathological=True)
    beyond = result.constants["Q"]
    for q in [*range(max(result.value - 1, k + 1), result.value + 3), beyond, beyond + 1]:
        truth = carole.liar(questions=q, lies=k, pathological=True, proof=False).value
        assert (truth == brute_channels.fewest_passing(q, k)) == (q >= result.value)


def test_the_pathological_game_is_verified_and_explained(run, tmp_path):
    file = tmp_path / "all.json"
    asked = "spencer", "--pathological", "--lies", 3, "--questions", "all", "--certificate", file
    assert "n = ceil(2^q / C(q, <=3)) if V_3 >= 2^(q-3), and else n + 1" in run(*asked).out
    assert "The pathological liar game" in run("verify", file).out
    assert "passes 95 numbers, but Paul loses" in run("explain", file).out


def test_a_range_makes_a_folder_that_verifies_and_resumes(run, tmp_path):
    asked = "spencer", "--lies", "1..2", "--questions", "all", "--certificate", tmp_path / "all"
    first = run(*asked, "--jobs", 1)
    assert first.status == 0 and "13" in first.out
    assert "2 proved" in run("verify", tmp_path / "all").out
    assert run(*asked, "--jobs", 1).out == first.out


@pytest.mark.slow
def test_workers_write_the_same_certificate(monkeypatch):
    monkeypatch.setattr(every, "SHARED_ROWS", 0)
    alone, shared = (carole.spencer(questions="all", lies=3, jobs=jobs) for jobs in (1, 2))
    assert shared.status == "proved" and bytes(shared.certificate) == bytes(alone.certificate)


def test_a_stopped_search_says_which_q_are_open():
    nothing = carole.spencer(questions="all", lies=4, time_limit=0)
    assert (nothing.status, nothing.upper, nothing.open) == ("bounds", None, None)
    assert "every q is open" in str(nothing)
    some = carole.spencer(questions="all", lies=4, time_limit=0.3)
    assert (some.status, some.value, some.certificate) == ("bounds", None, None)
    assert some.lower <= 23 <= some.upper and 24 in some.open
    assert "Still open: q = " in str(some)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"lies": 10}, "at most 9 lies"),
        ({"lies": 5, "pathological": True}, "at most 4 lies"),
        ({"lies": 1, "pathological": True, "questions": 9}, "only with --questions all"),
        ({"lies": 1, "n": 5}, "cannot go with N"),
        ({"lies": 1, "exhaustive": True}, "cannot go with N or --exhaustive"),
    ],
)
def test_refusals(keywords, message):
    with pytest.raises(carole.InputError, match=message):
        carole.spencer(**{"questions": "all"} | keywords)
