"""The hat game, played out deal by deal."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from carole.exact import hats as game
from carole.search.codes import trials
from tests.support import brute_codes as brute

BEST = dict(enumerate(["1/2", "1/2", "3/4", "3/4", "25/32", "13/16", "7/8", "7/8"], 1))  # A000983
VIEWS = [v for v in map("".join, product("BR?", repeat=3)) if v.count("?") == 1]
biases = st.fractions(0, 1, max_denominator=50)


def played(result):
    n, bias = int(result.problem["n"]), Fraction(result.problem["bias"])
    lost = brute.lost_deals(n, result.guess)
    assert lost == result.losing
    return brute.chance_without(lost, bias)


@pytest.mark.parametrize("n", BEST)
def test_the_best_chance_is_proved_and_the_rule_wins_it(n):
    result = carole.hats(n)
    assert (result.status, str(result.value)) == ("proved", BEST[n])
    assert played(result) == result.value


def test_no_strategy_for_three_players_does_better():
    """All 3^12, with no appeal to codes."""
    said = np.indices([3] * len(VIEWS), np.int8).reshape(len(VIEWS), -1)  # 0 pass, 1 B, 2 R
    wins = {}
    for deal in map("".join, product("BR", repeat=3)):
        turns = [
            (said[VIEWS.index(f"{deal[:i]}?{deal[i + 1 :]}")], " BR".index(deal[i]))
            for i in range(3)
        ]
        right = np.any([guess == hat for guess, hat in turns], axis=0)
        wins[deal] = right & np.all([guess != 3 - hat for guess, hat in turns], axis=0)
    assert (sum(wins.values()) == 6).sum() == 4
    for red in (5, 6, 9):
        chances = sum(w * red ** d.count("R") * (10 - red) ** d.count("B") for d, w in wins.items())
        assert carole.hats(3, bias=f"0.{red}").value == Fraction(int(chances.max()), 1000)


@given(st.integers(1, 4), biases)
def test_biased_hats_agree_with_brute_force(n, bias):
    result = carole.hats(n, bias=bias)
    assert (result.status, result.value) == ("proved", brute.best_chance(n, bias))
    assert played(result) == result.value


@pytest.mark.parametrize("n", [5, 6, 7])
@pytest.mark.parametrize("bias", ["9/10", "2/3", "0.51", "1e-20"])
def test_biased_hats_are_proved_for_up_to_seven(n, bias):
    result = carole.hats(n, bias=bias)
    assert result.status == "proved" and played(result) == result.value
    assert result.value >= carole.hats(n - 1, bias=1 - Fraction(bias)).value


@pytest.mark.slow
@pytest.mark.parametrize("bias", [Fraction(9, 10), Fraction(2, 3), Fraction(51, 100)])
def test_five_biased_hats_agree_with_brute_force(bias):
    assert carole.hats(5, bias=bias).value == brute.best_chance(5, bias)


@pytest.mark.parametrize(
    ("n", "bias"), [(9, "1/2"), (9, "0.9"), (20, "1/2"), (14, "0.8"), (60, "0.7")]
)
def test_beyond_that_there_are_checked_bounds(n, bias, monkeypatch):
    monkeypatch.setattr(trials, "EFFORT", 2**23)
    result = carole.hats(n, bias=bias)
    assert result.status == "bounds"
    assert result.checked == {"lower": result.lower, "upper": result.upper}
    assert result.lower >= 1 - Fraction(1, 2 ** ((n + 1).bit_length() - 1))
    assert n > 9 or played(result) == result.lower


@pytest.mark.parametrize("n", [15, 16, 1023])
def test_hamming_teams(n):
    result = carole.hats(n)
    assert (result.status, result.value) == ("proved", 1 - Fraction(1, n + n % 2))
    assert result.labels[:15] == list(range(1, 16)) and result.totals == [0]
    assert result.guess("?" + "B" * (n - 1)) == "red" == result.guess("RRR?".ljust(n, "B"))


@given(st.lists(st.sampled_from(["red", "blue", None]), min_size=12, max_size=12), biases)
def test_any_strategy_loses_on_a_covering_code_which_does_no_worse(guesses, bias):
    table = dict(zip(VIEWS, guesses, strict=True))
    result = carole.hats(3, bias=bias, strategy=table.get, proof=False)
    assert result.status == "computed" and played(result) == result.value <= result.optimum.value
    assert [result.guess(view) for view in VIEWS] == guesses
    assert brute.radius([[int(hat == "R") for hat in deal] for deal in result.losing], 2) <= 1
    assert carole.hats(3, bias=bias, strategy=result.losing, proof=False).losing == result.losing


@given(st.lists(st.booleans(), min_size=16, max_size=16))
def test_a_code_loses_on_its_words_and_on_those_that_it_misses(inside):
    code = [word for word, chosen in zip(brute.space(4), inside, strict=True) if chosen]
    lost = [x in code or all(brute.apart(x, c) > 1 for c in code) for x in brute.space(4)]
    assert game.losses(game.strategy_of(np.array(inside))).tolist() == lost


@pytest.mark.parametrize(
    "text",
    [
        "000\n111\n",
        "\ufeffb b b  # all blue\r\n\r\nR,R,R",
        "red red red\n[0, 0, 0]\nRRR",
        "?BB red\nB?B: red\nBB? -> R\n?11 0\nR?R,blue\nRR?\tBlue\n?RB pass",
    ],
)
def test_a_strategy_in_a_file(text, run, write):
    done = run("hats", 3, "--strategy", write(text, "plan.txt"), "--json")
    assert (done.status, done.json["status"], done.json["value"]) == (0, "computed", "3/4")
    assert (done.json["losing"], done.json["optimum"]["status"]) == (["BBB", "RRR"], "proved")


def test_a_strategy_is_graded():
    assert "is worse by 1/4" in str(
        carole.hats(3, strategy={f"?{a}{b}": "red" for a in "RB" for b in "RB"})
    )
    assert "is optimal" in str(carole.hats(3, strategy=[(0, 0, 1), (1, 1, 0)]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("RRR\nRB", "row 2: this has 2 hats, and N is 3"),
        ("RXB", "row 1: 'x' is not a hat"),
        ("RRR\n?RR blue", "row 2: either every row"),
        ("?RR", "then red, blue or pass"),
        ("?RR 2", "'2' is not a guess"),
        ("??R red", "only one may be ?"),
        ("?RR red\n?RR blue", "row 2: another guess"),
        ("# nothing", "no words and no guesses"),
    ],
)
def test_bad_files(text, message, run, write):
    done = run("hats", 3, "--strategy", write(text, "plan.txt"))
    assert (done.status, done.out) == (2, "") and message in done.err


@pytest.mark.parametrize(
    ("n", "options", "message"),
    [
        (0, {}, "N must be at least 1"),
        (1025, {}, "at most 1,024"),
        (3, {"bias": "3/2"}, "from 0 to 1"),
        (3, {"bias": -0.5}, "negative"),
        (3, {"bias": float("nan")}, "not a number"),
        (3, {"bias": True}, "not a number"),
        (300, {"bias": 0.9}, "at most 256"),
        (200, {"bias": "1e-30"}, "too many digits"),
        (21, {"strategy": []}, "at most 20"),
        (3, {"strategy": 5}, "not a file"),
        (3, {"strategy": [5]}, "row 1: expected hats"),
        (3, {"strategy": {"RRR": "red"}}, "own hat"),
        (3, {"strategy": lambda seen: False}, "False is not a guess"),
    ],
)
def test_bad_input(n, options, message):
    with pytest.raises(carole.InputError, match=message):
        carole.hats(n, **options)


@pytest.mark.parametrize("bias", [0.9, "0.9", "90%", Fraction(9, 10), np.float64(0.9)])
def test_a_bias_is_read_exactly(bias):
    assert carole.hats(3, bias=bias).value == Fraction(91, 100)


def test_a_strategy_is_read_in_the_encoding_that_is_named(tmp_path):
    path = tmp_path / "code.txt"
    path.write_text("RRR\nBBB\n", encoding="cp037")
    assert carole.hats(3, strategy=path, encoding="cp037").value == Fraction(3, 4)
    with pytest.raises(carole.InputError, match="needs --strategy"):
        carole.hats(3, encoding="cp037")
