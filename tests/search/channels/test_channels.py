"""The searches for variants of the liar game, against minimax and against reference values."""

import csv
from itertools import accumulate

import pytest

import carole
from carole.search.channels import evidence
from carole.search.channels.halves import PolygonOracle, TableOracle
from carole.search.channels.rules import Rules
from carole.search.channels.solver import Variant, VariantSolver, oracle_for
from carole.support.clock import Clock
from tests.support import brute_channels as brute
from tests.support.brute_channels import HALF, PATHOLOGICAL, VARIANTS
from tests.support.games import SHARED, needs_shared

MEMORY = 2**31
slow = pytest.mark.slow
every_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


def rules_of(replies=2, half_lies=False, pathological=False):
    return Rules(replies, not half_lies, not pathological)


def small_positions(variant, more):
    """Fewer chips where there are more replies or lies, since minimax tries every move."""
    most = {2: (9, 6, 4, 3), 3: (6, 4, 3, 2), 4: (5, 3, 2, 2)}[variant.get("replies", 2)]
    return [x for lies, chips in enumerate(most) for x in brute.positions(lies, chips + more)]


@every_variant
@pytest.mark.parametrize("more", [0, pytest.param(1, marks=slow)])
def test_every_small_position_is_proved_to_have_the_value_of_minimax(variant, more):
    for position in small_positions(variant, more):
        result = carole.liar(position=position, **variant)
        expected = brute.best_questions(position, **variant)
        assert (result.status, result.value) == ("proved", expected), position


@every_variant
def test_the_best_count_of_numbers_is_that_of_minimax(variant):
    longest = {2: (3, 4, 5, 6), 3: (1, 2, 3, 4), 4: (1, 2, 3, 3)}[variant.get("replies", 2)]
    for lies, most in enumerate(longest):
        for q in range(most + 1):
            result = carole.liar(questions=q, lies=lies, **variant)
            expected = brute.best_numbers(q, lies, **variant)
            assert (result.status, result.value) == ("proved", expected), (q, lies)


@slow
@pytest.mark.parametrize("variant", [{}, PATHOLOGICAL], ids=["finding", "pathological"])
@pytest.mark.parametrize(("lies", "chips", "longest"), [(1, 14, 7), (2, 8, 8), (3, 5, 10)])
def test_no_pruning_rule_changes_a_verdict(variant, lies, chips, longest):
    rules = rules_of(**variant)
    oracle = oracle_for(Variant(rules, (1,) * (lies + 1)), MEMORY, Clock())
    for position in brute.positions(lies, chips):
        sums = tuple(accumulate(position))
        for q in range(longest + 1):
            wins = brute.wins(position, q, **variant)
            assert oracle.wins(sums, q) == wins, (position, q)
            assert not (wins and rules.quick_loss(sums, q)), (position, q)


def test_the_simplest_channel_is_spencers_game():
    for lies, q in [(1, 9), (2, 12), (2, 13), (3, 14), (3, 17), (4, 19)]:
        solver = VariantSolver(Variant(Rules(), (1, *[0] * lies), q), MEMORY, Clock())
        solver.run()
        assert solver.bounds() == (carole.liar(questions=q, lies=lies).value,) * 2


def test_the_polygons_agree_with_the_table():
    rules = rules_of(**HALF)
    polygons = PolygonOracle(rules, MEMORY, Clock())
    table = TableOracle(rules, MEMORY, Clock())
    for q in range(9):
        for n in range(70):
            room = 2**q - table.cost((n,), q)
            assert room < 0 or polygons.wins((n, n + room), q)
            assert not polygons.wins((n, n + max(room + 1, 0)), q)


def test_perfect_codes_are_matched():
    """The ternary Hamming and Golay codes, and the binary Golay code, leave no leaf to spare."""
    assert carole.liar(questions=13, lies=1, replies=3).value == 3**10
    assert carole.liar(questions=11, lies=2, replies=3).value == 3**6
    assert carole.liar(questions=23, lies=3, pathological=True).value == 2**12


def reference_rows():
    with (SHARED / "reference" / "liar_variants.csv").open() as file:
        for row in csv.DictReader(file):
            variant = {"half_lie": HALF, "pathological": PATHOLOGICAL}.get(row["game"])
            variant = variant or {"replies": int(row["replies"])}
            yield variant, int(row["k"]), int(row["q"]), int(row["n"]), row["how"]


def is_long(variant, lies, q, how):
    """These take seconds each. The benchmarks prove them."""
    if variant == HALF:
        return lies > 1 and q > 8
    return "boxes" in how and "replies" in variant


@needs_shared
@pytest.mark.parametrize("sizes", [range(8), pytest.param(range(8, 31), marks=slow)], ids=str)
def test_the_certified_reference_values_are_proved(sizes):
    rows = [row for row in reference_rows() if row[4].startswith("certificate") and row[2] in sizes]
    assert rows
    for variant, lies, q, n, how in rows:
        if not is_long(variant, lies, q, how):
            result = carole.liar(questions=q, lies=lies, **variant)
            assert (result.status, result.value) == ("proved", n), (variant, lies, q)


def test_a_refutation_that_is_too_long_leaves_checked_bounds(monkeypatch, caplog):
    monkeypatch.setattr(evidence, "MOST_BOXES", 10)
    result = carole.liar(questions=9, lies=3, pathological=True)
    assert (result.status, result.value) == ("computed", 6)
    assert result.checked["lower"] < result.checked["upper"] == 6
    assert "too long to write" in caplog.text


def test_a_full_memo_stops_the_search_with_true_bounds(caplog):
    solver = VariantSolver(Variant(rules_of(**HALF), (1, 0, 0), 10), 10**5, Clock())
    with pytest.raises(carole.support.clock.Stop):
        solver.run()
    lower, upper = solver.bounds()
    assert lower < 78 < upper
    assert "--memory" in caplog.text
