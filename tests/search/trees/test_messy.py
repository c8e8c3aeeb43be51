"""Overlapping replies, forms, costs and priors, all at once, against brute force."""

import json
import logging
from fractions import Fraction
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from benchmarks.shared import SHARED
from carole.reading.formats import describe
from carole.reading.settings import Settings
from carole.search.games import game_from
from carole.search.trees.general.board import is_wide
from tests.search.parallel.test_parallel import (
    Unreliable,
    hurried,  # noqa: F401
)
from tests.support import brute_messy as brute
from tests.support.games import needs_shared, slow
from tests.support.messy import Messy, messy_tables, scattered, written

each_stop = pytest.mark.parametrize("stop", ["know", "name"])
each_objective = pytest.mark.parametrize("minimize", ["worst", "mean"])
PRICES = [0, 1, 1, 2, 3, Fraction(7, 2), 9]
PRIORS = [0, 1, 1, 2, Fraction(1, 3), 20]


def assert_figures(table, result):
    """Follow the tree for every row, by every reply that it allows."""
    rows, weights, costs = table
    dearest = []
    leaves = set()
    for row in rows:

        def allowed(question, row=row):
            named = ["yes" if question == f"Is it {row[0]}?" else "no"]
            return row[question] if isinstance(question, int) else named

        spent = []
        for names, asked in brute.walks(result.tree, allowed):
            assert row[0] in names
            spent.append(sum(costs[q - 1] if costs and isinstance(q, int) else 1 for q in asked))
            leaves.add(frozenset(names))
        dearest.append(max(spent))
    assert result.worst == max(dearest)
    assert {names for names in leaves if len(names) > 1} == {*map(frozenset, result.inseparable)}
    if any(len(cell) > 1 for row in rows for cell in row[1:]):
        assert (result.total, result.mean) == (None, None)
    else:
        weights = weights or [1] * len(rows)
        total = sum(weight * cost for weight, cost in zip(weights, dearest, strict=True))
        assert (result.total, result.mean) == (total, Fraction(total) / sum(weights))


def assert_optimal(table, minimize="worst", stop="know", depth=None, **options):
    expected = brute.optimum(*table, minimize, stop, depth)
    options |= {"minimize": minimize, "stop": stop, "depth": depth}
    if expected == inf:
        with pytest.raises(carole.InputError, match="No strategy always finishes") as raised:
            carole.solve(table.game(), **options)
        assert raised.value.status == "proved"
        return None
    result = carole.solve(table.game(), **options)
    assert result.status == "proved"
    assert (result.worst if minimize == "worst" else result.total) == expected
    assert result.value == (result.worst if minimize == "worst" else result.mean)
    assert depth is None or result.worst <= depth
    assert_figures(table, result)
    return result


def assert_fixed(table):
    result = carole.solve(table.game(), fixed=True)
    assert (result.status, result.value) == ("proved", brute.fixed_optimum(table.rows, table.costs))
    for row in table.rows:
        for names, _ in brute.walks(result.tree, row.__getitem__):
            assert row[0] in names
        assert row[0] in result.decode(row[q][-1] for q in result.questions)
    return result


@each_stop
@given(table=messy_tables())
def test_the_worst_case(table, stop):
    assert_optimal(table, "worst", stop)


@each_stop
@given(table=messy_tables(overlaps=False))
def test_the_mean(table, stop):
    assert_optimal(table, "mean", stop)


@each_stop
@given(table=messy_tables(overlaps=False), slack=st.integers(-1, 3))
def test_the_mean_within_a_depth(table, stop, slack):
    assert_optimal(table, "mean", stop, max(0, brute.optimum(*table, "worst", stop) + slack))


@given(table=messy_tables())
def test_fixed_sets(table):
    assert_fixed(table)


@each_stop
@given(table=messy_tables(), strategy=st.sampled_from(["greedy", "entropy"]))
def test_a_rule_of_thumb_and_its_own_tree_are_graded_alike(table, stop, strategy):
    graded = carole.solve(table.game(), strategy=strategy, stop=stop)
    assert_figures(table, graded)
    assert graded.value == graded.worst >= graded.optimum.value
    again = carole.solve(table.game(), strategy=graded.tree, stop=stop, time_limit=60)
    assert (again.worst, again.total, again.histogram) == (
        graded.worst,
        graded.total,
        graded.histogram,
    )


@given(table=messy_tables(), data=st.data())
def test_a_given_fixed_set(table, data):
    everything = range(1, len(table.rows[0]))
    asked = data.draw(st.lists(st.sampled_from(everything), unique=True, min_size=1))
    pairs = [(a, b) for a in table.rows for b in table.rows if a[0] != b[0]]
    if all(brute.separates(asked, *p) == brute.separates(everything, *p) for p in pairs):
        result = carole.solve(table.game(), fixed=True, strategy=asked)
        assert result.value == sum(table.costs[q - 1] if table.costs else 1 for q in asked)
        assert result.worst <= result.value >= result.optimum.value
        assert json.dumps(result.as_dict())
    else:
        with pytest.raises(carole.InputError, match="tell apart"):
            carole.solve(table.game(), fixed=True, strategy=asked)


def test_a_function_hears_the_reply_that_was_given():
    heard = []

    def strategy(candidates, history):
        heard.append((candidates, history))
        return len(history) + 1

    carole.solve(written("*01 011").game(), strategy=strategy)
    assert heard == [([*"abc"], []), ([*"ab"], [(1, "0")]), ([*"ac"], [(1, "1")])]


@pytest.mark.parametrize("memory", [*slow(None), 1024])
@pytest.mark.parametrize("huge", [1, 10**6 + 3, *slow(10**20 + 1)])
def test_deep_tables(memory, huge):
    """With a memo of 32 entries much is forgotten, and huge costs outgrow its fields."""
    prices = PRICES if huge == 1 else [price * huge + 1 for price in PRICES]
    lemmas = 0
    for seed in range(12 if huge < 2**60 else 3):
        more = {"names": [None, None, 10][seed % 3], "replies": 2 + seed % 2}
        overlapping = scattered(16, 8, seed, 0.15, costs=prices if seed % 4 else None, **more)
        table = scattered(14, 7, seed, weights=PRIORS, costs=prices, **more)
        small = scattered(7, 5, seed, weights=PRIORS, costs=prices, **more)
        results = [
            assert_optimal(overlapping, memory=memory),
            assert_optimal(table, "mean", memory=memory),
            assert_optimal(table, "mean", depth=brute.optimum(*table), memory=memory),
            assert_optimal(small, ["worst", "mean"][seed % 2], "name", memory=memory),
        ]
        assert_fixed(overlapping)
        lemmas += sum(len(json.loads(bytes(r.certificate))["adversary"]) for r in results)
    assert lemmas > 100


@pytest.mark.parametrize("objects", [63, 64, 65, 130])
def test_sets_of_several_words(objects):
    for names in (None, 9):
        more = {"names": names, "replies": 4, "costs": PRICES}
        assert_optimal(scattered(objects, 5, objects, 0.1, **more))
        assert_optimal(scattered(objects, 5, objects, weights=PRIORS, **more), "mean")


@pytest.mark.parametrize("power", [31, 53, 56, 60, 63, 64, 200])
def test_totals_near_the_size_of_a_word(power):
    """The rows differ by 1 in weight, so any rounding picks the wrong tree."""
    for share in (1, 3, 6, 60):
        for excess in range(3):
            weights = [2**power // share + (i == excess) for i in range(3)]
            result = assert_optimal(written("100 010 001", weights=weights), "mean")
            assert result.tree.nodes[0]["question"] == excess + 1
            costs = [2**power // share + (i == excess) for i in range(3)]
            assert assert_optimal(written("100 010 001", costs=costs)).value == 2 * min(costs)
            assert_fixed(written("100 010 001", costs=costs))


def test_priors_that_overflow_once_scaled():
    priors = [Fraction(1, n) for n in range(1, 44)]
    table = Messy([[n, *f"{n:06b}"] for n in range(43)], priors)
    result = assert_optimal(table, "mean", jobs=2)
    assert is_wide(game_from(json.loads(bytes(result.certificate))["problem"]), worst=False)


def test_wide_totals_refuse_a_checkpoint(tmp_path):
    with pytest.raises(carole.InputError, match="outgrow 64 bits"):
        carole.solve(written("01", costs=[2**70]).game(), checkpoint=tmp_path)


def test_amounts_too_long_for_a_certificate():
    with pytest.raises(carole.InputError, match="the costs have more than 1,980 digits"):
        written("01 01", costs=[Fraction(1, 10**1000 + n) for n in (0, 1)]).game()
    longest = 10**1979
    assert_optimal(written("100 010", weights=[longest, 1, 1], costs=[1, longest]), "mean")


HARDER = {
    "worst": scattered(40, 16, 1, 0.1, costs=PRICES[1:]),
    "mean": scattered(40, 14, 2, weights=PRIORS, costs=PRICES[1:]),
}


@each_objective
@pytest.mark.usefixtures("hurried")
def test_threads_workers_and_a_checkpoint(minimize, tmp_path, monkeypatch):
    monkeypatch.setattr("carole.search.parallel.workers.workers", lambda scheduler: Unreliable())
    game = HARDER[minimize].game()
    before = Unreliable.tasks
    alone = carole.solve(game, minimize=minimize, jobs=1)
    for options in (
        {"jobs": 4},
        {"jobs": 4, "memory": "30K"},
        {"jobs": 1, "scheduler": "mock"},
        *[{"checkpoint": tmp_path}] * 2,
    ):
        result = carole.solve(game, minimize=minimize, **options)
        assert (result.status, result.value) == ("proved", alone.value)
    assert Unreliable.tasks > before


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (scattered(120, 60, 1, 0.25), {}),
        (scattered(150, 50, 1, weights=PRIORS, costs=PRICES[1:]), {"minimize": "mean"}),
        (scattered(150, 30, 1, weights=[10**29, 3 * 10**30 + 1]), {"minimize": "mean"}),
        (scattered(150, 50, 1, 0.1, costs=PRICES[1:]), {"fixed": True}),
    ],
    ids=range(4),
)
def test_a_hard_table_gives_a_strategy_and_a_checked_bound(table, options):
    result = carole.solve(table.game(), time_limit=1, jobs=1, **options)
    assert result.checked["lower"] <= result.lower <= result.upper == result.checked["upper"]
    assert result.lower > 0


@pytest.mark.parametrize("limit", [0.1, 0.3, 1])
def test_more_time_never_loses_the_checked_bounds(limit):
    """The search of this table is short, and the check of its whole proof is long."""
    result = carole.solve(scattered(120, 60, 1, 0.25).game(), time_limit=limit, jobs=1)
    assert 0 < result.checked["lower"] <= result.lower <= result.upper == result.checked["upper"]
    # The certificate is the one that was checked, or else the whole proof.
    claim = {key: int(end) for key, end in json.loads(bytes(result.certificate))["claim"].items()}
    assert claim in (result.checked, {"lower": result.upper, "upper": result.upper})


@pytest.mark.parametrize("huge", [1, 10**20])
@each_objective
def test_a_proof_is_the_same_when_it_pauses_and_outgrows_its_room(minimize, huge, monkeypatch):
    table = scattered(16 if huge > 1 else 30, 9, 3, costs=[huge * c + 1 for c in (1, 2, 3)])
    roomy = assert_optimal(table, minimize, jobs=1).certificate
    assert len(json.loads(bytes(roomy))["adversary"]) > 16
    for name, least in (("FIRST_LEMMAS", 4), ("FIRST_HEIGHT", 1), ("CITATIONS", 1), ("SLICE", 0)):
        monkeypatch.setattr(f"carole.search.trees.general.proof.{name}", least)
    assert bytes(carole.solve(table.game(), minimize=minimize, jobs=1).certificate) == bytes(roomy)


@pytest.mark.parametrize("huge", [1, 10**20])
@pytest.mark.parametrize("questions", [63, 64, 65, 130])
def test_proofs_about_questions_of_several_words(questions, huge):
    table = scattered(7, questions, questions, 0.5, costs=[huge * c + 1 for c in range(3, 40)])
    assert json.loads(bytes(assert_optimal(table).certificate))["adversary"]


def test_a_key_that_is_too_large(monkeypatch):
    monkeypatch.setattr("carole.search.trees.general.tree.MOST_NODES", 50)
    with pytest.raises(carole.InputError, match=r"over 50 questions in all.*--memory"):
        carole.solve(scattered(40, 12, 1, 0.3).game(), memory=1024)


def test_a_game_of_ones_own_takes_weights_and_costs():
    def solved(**amounts):
        game = carole.Game("abc", "abc", str.__eq__, **amounts)
        return carole.solve(game, minimize="mean").value

    assert solved(weights=[0.1, "1/10", Fraction(1, 5)]) == Fraction(3, 2)
    assert solved(weights={"a": 0, "b": 0, "c": 1}, costs=lambda q: ord(q) - 96) == 3
    named = carole.Game("ab", "ab", str.__eq__, win=True, weights=[1, 2], costs=[1, 3])
    assert carole.solve(named, minimize="mean").total == 3 * 3 + 1 * 1 - 1


@pytest.mark.parametrize(
    ("amounts", "message"),
    [
        ({"weights": [1]}, "weights: expected 2 numbers"),
        ({"weights": [0, 0]}, "Every weight is 0"),
        ({"weights": [1, -1]}, "The weight of 'b' is negative"),
        ({"weights": [1, float("nan")]}, "The weight of 'b': 'nan' is not a number"),
        ({"costs": {}}, "costs: there is none for 'q'"),
        ({"costs": 3}, "not a function, a mapping or a list"),
        ({"costs": [None]}, "The cost of 'q': None is not a number"),
    ],
)
def test_bad_amounts(amounts, message):
    with pytest.raises(carole.InputError, match=message):
        carole.Game("ab", "q", str.__eq__, **amounts)


TEXT = "name,colour,size,share\ncost,1/2,3,\nant,red/black,small,2\nbee,black,?,1\ncow,red,big,1\n"


def test_at_the_command_line(run, write, tmp_path):
    table = write(TEXT)
    saved = tmp_path / "c.json"
    how = ["--costs", "cost", "--weights", "share"]
    done = run("tree", table, *how, "--certificate", saved)
    assert done.out.startswith("It takes a cost of 7/2 = 3.5 in the worst case, and no strategy")
    assert "No question tells apart (1 group):\n  ant, bee\n" in done.out
    record = run("tree", table, *how, "--json").json
    assert [record[key] for key in ("value", "worst", "mean")] == ["7/2", "7/2", None]
    assert run("verify", saved, "--table", table, *how).status == 0
    for old, new, message in [
        ("1/2,3", "1/2,4", "it gives 'size' a cost of 3, and the table 4"),
        ("big,1", "big,5", "it gives 'cow' a weight of 1, and the table 5"),
        ("red/black", "red", "for 'ant' and 'colour' it has 'black'"),
    ]:
        done = run("verify", saved, "--table", write(TEXT.replace(old, new), "other.csv"), *how)
        assert (done.status, message in done.err) == (1, True), done.err
    done = run("tree", table, *how, "--minimize", "mean")
    assert (done.status, 'row 3, column "colour"' in done.err) == (2, True), done.err
    assert "--literal" in done.err


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(SHARED.glob("data/*.csv")), ids=lambda path: path.stem)
def test_real_tables_give_keys(path, caplog):
    caplog.set_level(logging.ERROR)
    table = describe(path, Settings())
    result = carole.tree(path, time_limit=10)
    assert result.checked["upper"] == result.upper
    columns = dict(zip(table.questions, table.columns, strict=True))
    most = 0
    for row, name in enumerate(table.names):
        for names, asked in brute.walks(result.tree, lambda q, row=row: columns[q][row]):
            assert name in names
            most = max(most, len(asked))
    assert most == result.upper
