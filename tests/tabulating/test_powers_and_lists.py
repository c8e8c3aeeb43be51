"""Ranges of powers, and lists."""

import pytest

import carole
from carole import tabulate
from carole.support.numbers import parse_range
from carole.tabulating import running


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(running, "cores", lambda: 1)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2^(1..4)", [2, 4, 8, 16]),
        (" 10 ** (0..6:3) ", [1, 1000, 10**6]),
        ("3^[1,4]", [3, 81]),
        ("2^(2^(1..3))", [4, 16, 256]),
        ("2^(1)..2^(2)", [2, 3, 4]),
        ("2^1..3", [2, 3]),
        ("[5,7,12]", [5, 7, 12]),
        ("[7]", [7]),
        ("[1,500]", [1, 500]),
        ("[ 12, 1..3, 2^(1..2), 1_000 ]", [1, 2, 3, 4, 12, 1000]),
    ],
)
def test_the_values(text, values):
    assert list(parse_range(text, "N")) == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "lacks an item"),
        ("[1,,2]", "lacks an item"),
        ("[1,000]", "write 1000"),
        ("[1,2", "is not a range"),
        ("[1],[2]", "is not a range"),
        ("[1,x]", "is not a number"),
        ("[1,-2]", "negative"),
        ("[1.5]", "not a whole number"),
        ("2^(1..3", "is not a range"),
        ("2^(3..1)", "runs backwards"),
        ("1^(1..3)", "a base of at least 2"),
        ("2^(1..90000)", "over 4,000 digits"),
        ("[1..60000,70000..130000]", "over 100,000 values"),
        ("[" * 2000 + "]" * 2000, "brackets over 8 deep"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_range_says_why(text, message):
    with pytest.raises(carole.InputError, match=f"^N: .*{message}"):
        parse_range(text, "N")


def test_ulams_table_for_powers_of_two(run):
    # With one lie, an even n takes the least q with n (q + 1) <= 2^q (Pelc).
    least = [next(q for q in range(30) if 2**m * (q + 1) <= 2**q) for m in range(1, 7)]
    cells = run("liar", "2^(1..6)", "--lies", "[1]", "--json").json
    assert [int(cell["value"]) for cell in cells] == least
    assert cells[-1]["parameters"] == {"n": "64", "lies": "1"}
    assert [cell.value for cell in tabulate(carole.liar, "2^(1..6)", lies=1)] == least
    assert [cell.value for cell in tabulate(lambda n: carole.nim(n, 1), "[5,12]")] == [4, 13]


def test_brackets_round_a_position_make_no_list(run):
    assert run("liar", "--position", "[1,4]", "--json").json["value"] == "3"  # weight 4 + 4
    for text in ("[1,2],4", "[[1,2],4]", "(2^(0..1),4)"):
        cells = run("liar", "--position", text, "--json").json
        assert [cell["parameters"] for cell in cells] == [{"x0": "1"}, {"x0": "2"}]
    assert [*tabulate(carole.liar, position="[1,4]", questions="3..4").ranges] == ["questions"]


def test_a_b_file_has_no_gaps(run):
    assert "steps of 1" in run("nim", "2^(1..3)", "--format", "b-file").err
    assert run("nim", "[2,3]", "--format", "b-file").out == "2 2\n3 3\n"


def test_theorems_take_them_too(run):
    done = run("theorem", "check", "pelc", "--n", "2^(1..5)", "--json").json
    assert (done["cases"], done["problem"]["ranges"]) == ("5", {"n": "2^(1..5)"})
    found = carole.theorem.conjecture(lambda n: n < 7, n="[12,5,7]")
    assert found.counterexample == {"n": 7}


def test_a_counterexample_keeps_its_results_and_their_certificates():
    def two_more(n):
        return carole.liar(n, lies=1).value == carole.liar(n, lies=0).value + 2

    found = carole.theorem.conjecture(two_more, n="2^(1..5)")
    assert found.counterexample == {"n": 4}
    claims = [carole.verify(result.certificate) for result in found.results]
    assert [(claim.problem["n"], claim.lower) for claim in claims] == [("4", 5), ("4", 2)]
    assert [result["value"] for result in found.as_dict()["results"]] == ["5", "2"]
    assert "proved: 5 questions suffice" in str(found)
    assert (found.status, found.certificate) == ("computed", None)
    assert carole.theorem.conjecture(two_more, n=[2]).results == []
