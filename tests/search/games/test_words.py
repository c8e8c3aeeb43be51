"""Bits and Mastermind against brute force, with and without symmetry, and published values."""

import csv
import json
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest

import carole
from benchmarks.shared import SHARED
from carole.search.games.bits import bit_game
from carole.search.games.game import Dense
from carole.search.games.guessing import relabellings
from carole.search.games.mastermind import mastermind_game
from tests.support import brute
from tests.support.games import needs_shared, slow

each_objective = pytest.mark.parametrize("minimize", ["worst", "mean"])
each_stop = pytest.mark.parametrize("stop", ["know", "name"])


def bit_reply(guess, secret):
    return sum(a == b for a, b in zip(guess, secret, strict=True))


def peg_reply(guess, secret):
    black = bit_reply(guess, secret)
    return black, (Counter(guess) & Counter(secret)).total() - black


def rules(*sizes):
    """The matrix, the words, and the reply function, of bits or of Mastermind."""
    if len(sizes) == 1:
        return bit_game(*sizes, 0), list(map("".join, product("01", repeat=sizes[0]))), bit_reply
    words = map("".join, product("123456789"[: sizes[1]], repeat=sizes[0]))
    return mastermind_game(*sizes, 0), list(words), peg_reply


def assert_plays(result, words, reply):
    depths = []
    for secret in words:
        names, asked = brute.follow(result.tree, lambda guess, s=secret: reply(guess, s))
        assert names == [secret]
        depths.append(asked)
    assert (result.worst, result.total) == (max(depths), sum(depths))
    assert result.value == (result.worst if result.problem["minimize"] == "worst" else result.mean)


@each_objective
@each_stop
@pytest.mark.parametrize(
    "sizes",
    [(1,), (2,), (3,), (4,), (1, 1), (3, 1), (1, 5), (2, 2), (2, 4), (3, 2), (4, 2)],
    ids=str,
)
def test_brute_force(sizes, minimize, stop):
    game, words, reply = rules(*sizes)
    rows = [[secret, *(reply(guess, secret) for guess in words)] for secret in words]
    expected = brute.optimum(rows, minimize, stop, win=reply(words[0], words[0]))
    result = carole.solve(game, minimize=minimize, stop=stop)
    assert result.status == "proved"
    assert expected == (result.worst if minimize == "worst" else result.total)
    assert_plays(result, words, reply)


def variants(game):
    """As it is; with no symmetry; with nothing lent but the table; and as any other game."""
    plain = Dense(game.dense.winners)
    for dense in (game.dense, replace(game.dense, symmetries=None), plain, None):
        yield game.changed(dense=dense)


@each_objective
@each_stop
@pytest.mark.parametrize("sizes", [(5,), (2, 6), (3, 3), (3, 4), *slow((6,), (6, 2))], ids=str)
def test_symmetry_on_and_off(sizes, minimize, stop):
    game, words, reply = rules(*sizes)
    results = [carole.solve(game, minimize=minimize, stop=stop) for game in variants(game)]
    assert {(result.status, result.value) for result in results} == {("proved", results[0].value)}
    assert_plays(results[0], words, reply)


@each_stop
@pytest.mark.parametrize("sizes", [(5,), (2, 7), (3, 4), *slow((6,))], ids=str)
def test_within_a_depth(sizes, stop):
    game = rules(*sizes)[0]
    least = carole.solve(game, stop=stop).value
    options = {"minimize": "mean", "stop": stop, "depth": least}
    results = [carole.solve(game, **options) for game in variants(game)]
    assert {(r.status, r.value, r.worst) for r in results} == {("proved", results[0].value, least)}
    with pytest.raises(carole.InputError, match="No strategy always finishes"):
        carole.solve(game, **options | {"depth": least - 1})


@each_objective
@each_stop
def test_a_memo_that_forgets_changes_no_value(minimize, stop, monkeypatch):
    monkeypatch.setattr("carole.search.trees.explorer.FIRST_HEIGHT", 1)
    monkeypatch.setattr("carole.search.trees.dense.explorer.FIRST_CELLS", 1)
    for sizes in [(8,), (3, 6)]:
        game, words, reply = rules(*sizes)
        roomy, cramped = (
            carole.solve(game, minimize=minimize, stop=stop, memory=memory)
            for memory in (None, 1024)
        )
        assert (cramped.status, cramped.value) == ("proved", roomy.value)
        assert_plays(cramped, words, reply)


def without_repeats(pegs, colors):
    """Mastermind on the words with no repeated color, whose numbers are not their values."""
    words = list(map("".join, permutations("123456789"[:colors], pegs)))
    kept = [rules(pegs, colors)[1].index(word) for word in words]
    numbers = np.full(colors**pegs, -1)
    numbers[kept] = range(len(words))
    symmetries = relabellings(pegs, colors, alike=True)
    symmetries = replace(symmetries, points=symmetries.points[kept], numbers=numbers)
    # The problem is stated as a table, and the kernels need one numbering of all the replies.
    stated = carole.Game(words, words, peg_reply, win=(pegs, 0))
    replies = sorted({peg_reply(words[0], word) for word in words})
    codes = [[replies.index(peg_reply(guess, secret)) for secret in words] for guess in words]
    game = stated.changed(
        replies=[replies] * len(words),
        codes=np.array(codes, np.uint8),
        wins=np.full(len(words), len(replies) - 1),
        dense=Dense(np.arange(len(words)), True, symmetries),
    )
    return game, stated, words


@each_objective
@pytest.mark.parametrize("sizes", [(2, 5), (3, 4), (3, 5), (4, 5)], ids=str)
def test_secrets_that_are_numbered_by_a_table(sizes, minimize):
    game, stated, words = without_repeats(*sizes)
    result = carole.solve(game, minimize=minimize, check=False)
    expected = carole.solve(stated, minimize=minimize)
    assert (expected.status, result.value) == ("proved", expected.value)
    assert_plays(result, words, peg_reply)


def test_generators_are_numbered_by_the_table_too():
    game, _, words = without_repeats(3, 5)
    certificate = carole.solve(game, minimize="mean", check=False).certificate
    generators = json.loads(bytes(certificate))["adversary"]["generators"]
    assert [words[image] for image in generators[0]] == [b + a + c for a, b, c in words]
    for images in generators:
        assert sorted(images) == list(range(len(words)))
        assert (game.codes[np.ix_(images, images)] == game.codes).all()


def test_many_replies():
    """Too many to count in registers."""
    game, words, reply = rules(8, 2)
    result = carole.solve(game, minimize="mean")
    assert len(game.replies[0]) > 32
    assert result.status == "proved"
    assert_plays(result, words, reply)


def test_symmetry_shortens_the_proof():
    def lemmas(game):
        adversary = json.loads(bytes(carole.solve(game, minimize="mean").certificate))["adversary"]
        items = adversary["lemmas"] if isinstance(adversary, dict) else adversary
        return sum(isinstance(item[0], str) for item in items)

    with_symmetry, without, *_ = variants(bit_game(6, 0))
    assert 10 * lemmas(with_symmetry) < lemmas(without)


def optima():
    if not SHARED.is_dir():
        return [pytest.param(*[None] * 4, marks=needs_shared)]
    with (SHARED / "reference" / "bits_optima.csv").open() as file:
        rows = [
            (r["stop"], r["objective"], int(r["n"]), int(r["value"])) for r in csv.DictReader(file)
        ]
    return [pytest.param(*row, marks=[pytest.mark.slow] * (row[2] > 9)) for row in rows]


@pytest.mark.parametrize(("stop", "objective", "n", "value"), optima())
def test_reference_optima(stop, objective, n, value):
    proved = n <= (13 if objective == "worst" else 12)
    minimize = "mean" if objective == "total" else "worst"
    result = carole.bits(n, minimize=minimize, stop=stop, proof=proved)
    assert result.status == ("proved" if proved else "computed")
    assert result.value == (value if objective == "worst" else Fraction(value, 2**n))


@pytest.mark.parametrize(
    ("pegs", "colors", "depth", "total"),
    [
        (4, 6, None, 5625),  # Koyama and Lai
        pytest.param(4, 6, 5, 5626, marks=pytest.mark.slow),
        (4, 5, None, 2463),
        (3, 8, None, 2359),
        (3, 9, None, 3596),
    ],
)
def test_mastermind_totals(pegs, colors, depth, total):
    result = carole.mastermind(pegs, colors, minimize="mean", depth=depth)
    assert (result.status, result.total) == ("proved", total)


def test_five_guesses_suffice_for_mastermind(run):
    answer = run("mastermind", 4, 6, "--json").json
    assert (answer["status"], answer["value"], answer["problem"]["stop"]) == ("proved", "5", "name")


def test_a_time_limit_gives_checked_bounds(run):
    done = run("bits", 12, "--minimize", "mean", "--time-limit", "0.3", "--json")
    assert (done.status, done.json["status"]) == (3, "bounds")
    assert Fraction(done.json["lower"]) <= Fraction(24826, 4096) <= Fraction(done.json["upper"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bits 40", "limit"),
        ("bits 0", "at least 1"),
        ("bits 15 --memory 100M", "--memory raises the limit"),
        ("mastermind 6 10", "32,768 codes"),
        ("mastermind 10^9 2", "15 pegs"),
        ("mastermind 4 -6", "COLORS"),
    ],
)
def test_refusals(run, arguments, message):
    done = run(*arguments.split())
    assert done.status == 2
    assert message in done.err
