"""The liar game, against a plain minimax, the general engine and published values."""

import csv
import itertools
import json
import random

import pytest

import carole
from benchmarks.shared import SHARED
from carole.exact.liar import largest_passing, pelc, pelc_largest, weight
from carole.support.clock import Clock, Stop
from tests.support import brute
from tests.support.games import needs_shared, slow, table

SMALL = [
    position
    for limits in ([9], [8, 9], [5, 5, 5], [3, 3, 3, 3], [2, 2, 2, 2, 3])
    for position in itertools.product(*map(range, limits))
    if 0 < sum(position) <= (14, 14, 8, 6, 4)[len(limits) - 1]
]


def proved(*arguments, **options):
    result = carole.liar(*arguments, **options)
    assert result.status == "proved"
    return result.value


@pytest.mark.parametrize("exhaustive", [False, True])
def test_all_small_positions(exhaustive):
    for position in SMALL:
        assert proved(position=position, exhaustive=exhaustive) == brute.liar_optimum(position)


@pytest.mark.parametrize("exhaustive", [False, True])
@pytest.mark.parametrize("word", [0, 4])
def test_the_uncompiled_search_and_its_hopes(exhaustive, word, monkeypatch):
    """With a tiny word, small games take the way of those with hundreds of digits."""
    for module in ("oracle", "evidence", "solver"):
        monkeypatch.setattr(f"carole.search.liar.{module}.WORD", word)
    for position in SMALL[::5]:
        assert proved(position=position, exhaustive=exhaustive) == brute.liar_optimum(position)


@pytest.mark.parametrize(("lies", "most"), [(1, 14), (2, 13), (3, 14)])
def test_the_theorems_change_no_value(lies, most):
    for q in range(most + 1):
        plain = carole.liar(questions=q, lies=lies, exhaustive=True)
        assert (plain.status, plain.value) == ("proved", proved(questions=q, lies=lies))
        assert "uses monotonicity, the volume bound." in str(carole.verify(plain.certificate))


@pytest.mark.slow
def test_positions_that_are_filled_to_the_brim():
    """The volume bound is then tight, and some are lost for no reason that a theorem gives."""
    draw, searched = random.Random(1), 0
    for _ in range(400):
        k, q = draw.randint(2, 4), draw.randint(12, 20)
        position = [0] * (k + 1)
        for i in range(k + 1):
            most = (2**q - weight(position, q)) // weight([0] * i + [1] + [0] * (k - i), q)
            position[i] = most if i == k else draw.choice([most, max(0, most - 1), most // 2])
        result = carole.liar(position=position)
        assert result.status == "proved"
        assert result.value >= q
        searched += bool(json.loads(bytes(result.certificate))["adversary"]["lemmas"])
    assert searched >= 5


@pytest.mark.parametrize("position", [(10**30, 1, 0), (1, 10**25, 3, 10**40), (0, 0, 2**70 + 1)])
def test_large_positions(position):
    assert weight(position, q := proved(position=position)) <= 2**q


@pytest.mark.parametrize(("n", "k"), [(2, 1), (2, 2), (2, 3), (3, 1), (4, 1), (3, 2)])
def test_the_unfolded_game_in_the_general_engine(n, k):
    """Each set may be asked about 2k + 1 times. A row is a number, and the questions lied to."""
    questions = list(itertools.product(range(1, 2 ** (n - 1)), range(2 * k + 1)))
    rows = [
        [number, *((question[0] >> number & 1) ^ (question in lies) for question in questions)]
        for number in range(n)
        for count in range(k + 1)
        for lies in itertools.combinations(questions, count)
    ]
    assert carole.solve(table(rows), proof=False).value == proved(n, lies=k)


def test_one_lie_is_pelcs_formula():
    for n in [*range(1, 130), 10**6, 10**30, 10**100 + 1]:
        assert proved(n, lies=1) == pelc(n)
    assert proved(questions=300, lies=1) == pelc_largest(300)


@pytest.mark.parametrize(
    ("n", "values"),
    [(10**6, [20, 25, 29, 33, 36, 40, 43, 46, 49]), (2**20, [20, 25, 29, 33, 37, 40, 43, 46, 50])],
)
def test_a_million(n, values):
    assert [proved(n, lies=k) for k in range(9)] == values


def test_small_cases():
    assert [proved(n, lies=1) for n in (2, 3, 5, 9, 21, 51, 100)] == [3, 5, 6, 7, 8, 10, 11]
    assert [proved(n, lies=2) for n in (1, 4, 16)] == [0, 8, 10]
    assert [proved(n, lies=0) for n in (1, 2, 2**49, 2**49 + 1)] == [0, 1, 49, 50]
    assert [proved(position=p) for p in ((3, 7, 1763), (29, 8, 9), (1, 0, 0, 0, 93))] == [11, 12, 8]


@needs_shared
@pytest.mark.parametrize("lies", [*range(5), *slow(5, 6, 7, 8)])
def test_reference_values(lies):
    with (SHARED / "reference" / "liar_ans.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if int(row["k"]) == lies]
    assert len(rows) == 61
    assert [proved(questions=row["q"], lies=lies) for row in rows] == [
        int(row["n"]) for row in rows
    ]


@pytest.mark.parametrize("lies", [*range(7), *slow(7, 8)])
def test_spencers_test_is_right_for_many_questions(lies):
    for q in (61, 77, 120):
        assert proved(questions=q, lies=lies) == largest_passing(q, lies)


def test_a_small_memo_changes_no_value():
    assert proved(questions=29, lies=5, memory="100K") == proved(questions=29, lies=5)


def test_a_stop_at_any_moment_leaves_true_bounds(monkeypatch):
    statuses = set()
    for question, truth in (({"n": 10**6}, 36), ({"questions": 36}, 1030090), ({"n": 10**30}, 123)):
        for moment in (0, 1, 2, 5, 50, 500, 5000):

            def tick(self, ticks=itertools.count(), moment=moment):  # noqa: B008
                if next(ticks) == moment:
                    raise Stop

            monkeypatch.setattr(Clock, "tick", tick)
            result = carole.liar(**question, lies=4)
            statuses.add(result.status)
            assert result.lower <= truth <= result.upper
            assert f"Status: {result.status}" in str(result)
    assert statuses == {"bounds", "computed", "proved"}


def test_a_hard_case_gets_bounds(run):
    done = run("liar", "10^6", "--lies", "14", "--time-limit", "1", "--json")
    assert (done.status, done.json["value"]) == (3, None)
    assert 20 + 3 * 14 <= int(done.json["lower"]) < int(done.json["upper"]) <= 29 * 20


def test_json(run):
    record = run("liar", "1,000,000", "--lies", "1", "--json").json
    assert record["problem"] == {"game": "liar", "n": "1000000", "lies": "1"}
    assert [record[key] for key in ("status", "value", "lower", "upper")] == ["proved", *["25"] * 3]


def test_spencer_beside_the_game(run):
    record = run("spencer", "265", "--questions", "18", "--lies", "3", "--json").json
    assert (record["A"], record["V"]) == (
        ["680", "40", "5"],
        ["261820", "131250", "65625", "32815"],
    )
    assert (record["formula"], record["game"], record["agree"]) == (False, False, True)
    record = run("spencer", "--questions", "12", "--lies", "2", "--json").json
    assert (record["formula"], record["game"], record["agree"]) == ("51", "50", False)
    assert "That is wrong" in run("spencer", "4", "--questions", "7", "--lies", "2").out


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_where_spencers_test_is_wrong(k):
    wrong = [q for q in range(k, 41) if not carole.spencer(questions=q, lies=k, proof=False).agree]
    assert wrong == list({1: (), 2: range(7, 13), 3: range(9, 18), 4: range(11, 23)}[k])


def test_comparison_questions():
    assert carole.liar(10**6, lies=1, ask="threshold").value == 25
    assert [carole.liar(n, lies=1, ask="threshold").value for n in (1, 22, 23)] == [0, 8, 9]
    assert carole.liar(100, lies=0, ask="threshold").value == 7
