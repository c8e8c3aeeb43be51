"""Nim and coin turning: the algebra, against backward induction from the rules."""

import json
from functools import cache, partial
from itertools import combinations, product
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from benchmarks.shared import SHARED
from carole.exact import nim, turning
from carole.exact.codes.families import hamming, lexicode
from carole.support.budget import limits
from tests.support.games import needs_shared


def test_nim_by_backward_induction():
    values = nim.grundy_values((6, 6, 6), nim.nim_options)
    for heaps in product(range(7), repeat=3):
        result = carole.nim(*heaps)
        assert result.grundy == result.value == values[tuple(sorted(filter(None, heaps)))]
        assert [(move["heap"], move["to"]) for move in result.moves] == [
            (i + 1, left)
            for i in range(3)
            for left in range(heaps[i])
            if not values[tuple(sorted(filter(None, (*heaps[:i], left, *heaps[i + 1 :]))))]
        ]


def test_lost_sets_of_heaps_are_the_hamming_code():
    values = nim.grundy_values((1, 2, 3, 4, 5, 6, 7), nim.nim_options)
    sets = (heaps for size in range(8) for heaps in combinations(range(1, 8), size))
    lost = [sum(1 << heap - 1 for heap in heaps) for heaps in sets if values[heaps] == 0]
    assert sorted(lost) == hamming(3).numbers()


def test_nim_product_by_its_definition():
    @cache
    def times(a, b):
        pairs = product(range(a), range(b))
        return nim.mex(times(i, b) ^ times(a, j) ^ times(i, j) for i, j in pairs)

    assert all(nim.nim_product(a, b) == times(a, b) for a, b in product(range(20), repeat=2))


@pytest.mark.parametrize("t", range(1, 10))
def test_grundy_values_by_backward_induction(t):
    values = turning.coin_values(8, t)
    induced = nim.grundy_values(2**8 - 1, partial(turning.options, t=t))
    assert induced == {position: turning.grundy(position, values) for position in range(2**8)}
    assert turning.p_positions(8, t) == sorted(p for p, value in induced.items() if value == 0)


@pytest.mark.parametrize(
    "coins, t", [(7, 2), (15, 2), (8, 3), (18, 5), pytest.param(24, 7, marks=pytest.mark.slow)]
)
def test_p_positions_are_lexicodes(coins, t):
    assert turning.p_positions(coins, t) == lexicode(coins, t + 1).numbers()


@needs_shared
def test_reference_grundy_values():
    games = json.loads((SHARED / "reference" / "codes.json").read_text())["grundy"]
    for name, values in games.items():
        assert turning.coin_values(len(values), int(name[-1])) == values


@cache
def lost_positions(t):
    return turning.p_positions(15, t)


@given(st.integers(0, 2**15), st.integers(1, 6), st.sampled_from([1, 4, 10]))
def test_winning_moves(position, t, unguided):
    position = position * 40503 % 2**15
    code = lost_positions(t)
    expected = [word for word in code if word < position and (word ^ position).bit_count() <= t]
    with patch.object(turning, "UNGUIDED", unguided):
        assert turning.winning_moves(position, t, turning.coin_values(15, t)) == expected


def test_winning_moves_with_room_for_only_some_tables():
    position, values = 2**34 - 5, turning.coin_values(34, 8)
    moves = turning.winning_moves(position, 8, values)
    with limits(2**10):
        few = turning.fewest_coins(values)
    assert 0 < len(few) < len(turning.fewest_coins(values))
    with patch.object(turning, "fewest_coins", lambda _: few):
        assert turning.winning_moves(position, 8, values) == moves != []


def test_values_beyond_a_machine_word():
    result = carole.turning("1" * 70, coins=100)
    assert (result.grundy, [move["to"] for move in result.moves]) == (2**70 - 1, ["0" * 70])


def test_commands(run):
    answer = run("nim", "3", "4", "10^30", "--json").json
    assert (answer["status"], answer["grundy"]) == ("computed", str(7 ^ 10**30))
    assert answer["moves"] == [{"heap": "3", "from": str(10**30), "to": "7"}]
    assert run("nim", "2", "2", "0", "--json").json["moves"] == []
    answer = run("turning", "HTHTTTH", "--coins", "2", "--json").json
    assert (answer["grundy"], answer["moves"]) == ("3", [{"coins": ["7", "4"], "to": "0011001"}])
    assert "loses" in run("turning", "000", "--coins", "3").out
    assert "253 winning moves" in run("turning", "1" * 22 + "01", "--coins", "7").out
    stopped = run("turning", "1" * 30, "--coins", "5", "--time-limit", "0", "--json")
    assert (stopped.status, stopped.json["grundy"], stopped.json["value"]) == (3, None, None)


@pytest.mark.parametrize(
    "command, message",
    [
        ("nim 3 -4", "Heap 2: '-4' is negative"),
        ("nim 1.5", "not a whole number"),
        ("nim", "Missing argument"),
        ("turning 1021 --coins 2", "'2' is neither"),
        ("turning 101 --coins 0", "--coins must be at least 1"),
        (f"turning {'1' * 200} --coins 40", "--memory allows 2G"),
    ],
)
def test_mistakes(run, command, message):
    done = run(*command.split())
    assert done.status == 2 and message in done.err
