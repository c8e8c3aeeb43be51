"""Every way to survey a lemma gives the same verdicts, and those agree with brute force."""

import copy
import json
import random
from itertools import groupby

import pytest

import carole
from carole.proofs.checker import survey
from carole.proofs.checker.bounds import Shape
from carole.proofs.checker.game import members
from carole.proofs.checker.games import read_game
from carole.proofs.checker.survey import Lemma
from carole.proofs.checker.trees import Adversary
from tests.support import brute
from tests.support.forging import mutate
from tests.support.games import check, lopsided, slow, table

NEVER = 10**9
HIGHEST = 40  # bound to try, which is over every finite optimum here
# For each method: MANY_QUESTIONS, MANY_LEMMAS, and FEW_DOUBTS, over which all parts are counted.
METHODS = {
    "one by one": (NEVER, NEVER, 0),
    "across lemmas": (NEVER, 1, NEVER),
    "across lemmas, counting": (NEVER, 1, -1),
    "across questions": (0, 1, NEVER),
    "across questions, counting": (0, 1, -1),
}
GOALS = [(True, None), (False, None), (False, 3)]  # whether for the worst case, and the depth
each_stop = pytest.mark.parametrize("stop", ["know", "name"])


@pytest.fixture
def force(monkeypatch):
    def force(method):
        names = ["MANY_QUESTIONS", "MANY_LEMMAS", "FEW_DOUBTS", "REUSE", "BATCH"]
        for name, value in zip(names, [*METHODS[method], 0, 150], strict=True):
            monkeypatch.setattr(survey, name, value)
        monkeypatch.setattr(survey, "LEMMA_STEPS", -NEVER)
        monkeypatch.setattr(survey, "SPLIT_STEPS", NEVER if "counting" in method else 0)

    return force


def game_of(**problem):
    return read_game({"minimize": "mean", **problem}, lambda: None)


def random_table(seed, stop):
    """With questions of several widths, twins, and objects that have several forms."""
    rows = lopsided(7, 4, seed, 0.45, [None, 5][seed % 2], replies=2 + seed % 3)
    rows = [[*map(str, row)] for row in [*rows, rows[0]]]
    return game_of(
        game="table", stop=stop, objects="names", questions=list("abcd"), rows=rows
    ), rows


def word_games(stop):
    draw = random.Random(0)
    words = sorted({"".join(draw.choices("abcd", k=3)) for _ in range(30)})
    # Each of these rows is named by two questions, and no two columns number their replies alike.
    rows = [
        ["", *("won" if q % 6 == s else draw.choice("xyz") for q in range(12))] for s in range(6)
    ]
    named = {"rows": rows, "win": "won"} if stop == "name" else {"rows": rows}
    return [
        game_of(game="bits", n="5", stop=stop),
        game_of(game="mastermind", pegs="3", colors="3", stop=stop),
        game_of(game="wordle", answers=words[::2], guesses=words, stop=stop),
        game_of(game="number", n="12", stop=stop),
        game_of(game="table", stop=stop, objects="rows", questions=list("abcdefghijkl"), **named),
    ]


@each_stop
@pytest.mark.parametrize("worst", [True, False])
def test_a_sieve_finds_the_shape_and_keeps_every_doubt(force, stop, worst):
    draw = random.Random(0)
    for game in [*word_games(stop), *(random_table(seed, stop)[0] for seed in range(6))]:
        lemmas = []
        for _ in range(60):
            secrets = draw.sample(sorted(game.secrets), draw.randint(1, len(game.secrets)))
            held = sum(1 << secret for secret in secrets)
            bound = draw.randint(1, 5 if worst else 4 * game.weight(held))
            lemmas.append(Lemma(held, bound, None if worst else draw.choice([None, 0, 1, 2, 3])))
        expected = [survey.survey_one(game, worst, lemma) for lemma in lemmas]
        assert any(asked for _, asked in expected)
        for method in METHODS:
            force(method)
            found = survey.surveys(game, worst, lemmas, lambda: None)
            for (shape, asked), (true_shape, needed) in zip(found, expected, strict=True):
                assert shape is true_shape
                assert set(asked) >= set(needed)
                assert asked == needed or "counting" not in method


def test_a_part_costs_twice_its_size_less_one_only_when_naming():
    for b in range(1, 30):
        for k in {max(b, 2), b + 1}:
            assert all(Shape(k, b, 0).total(m) >= 2 * m - 1 for m in range(1, 100))
    assert Shape(2, 2, 1).total(2) == 2


def raise_every_lemma(game, worst, depth, truth):
    """From the smallest sets up, keep the highest bound that passes. It must be the optimum."""
    sets = {game.everyone}
    for _ in game.secrets:
        sets |= {
            part for held in sets for q in range(len(game.replies)) for part in game.parts(held, q)
        }
    adversary = Adversary(game, worst, lambda: None)
    depths = [None] if depth is None else range(depth + 1)
    for _, alike in groupby(sorted(sets, key=int.bit_count), int.bit_count):
        optima = {(s, d): min(truth(s, d), HIGHEST) for s in alike for d in depths}
        lemmas = [
            Lemma(held, bound, d)
            for (held, d), optimum in optima.items()
            for bound in range(max(1, optimum - 1), min(optimum + 2, HIGHEST) + 1)
        ]
        for lemma, fault in zip(lemmas, list(adversary.faults(lemmas)), strict=True):
            if fault is None:
                adversary.known[lemma.candidates, lemma.depth] = lemma.bound
        assert {key: adversary.known.get(key) for key in optima} == optima


@each_stop
@pytest.mark.parametrize("seeds", [range(2), *slow(range(2, 10))], ids=str)
def test_lemmas_on_tables_rise_to_the_optimum_and_no_further(force, stop, seeds):
    for seed in seeds:
        game, rows = random_table(seed, stop)
        start = 1 if stop == "know" else 0  # Twins under `name` must share their name too.
        for worst, depth in GOALS:
            optima = {}

            def truth(held, depth, worst=worst, rows=rows, optima=optima, start=start):
                if (held, depth) not in optima:
                    chosen = [rows[secret][start:] for secret in members(held)]
                    subset = [row for row in rows if row[start:] in chosen]
                    goal = "worst" if worst else "mean"
                    optima[held, depth] = brute.optimum(subset, goal, stop, depth)
                return optima[held, depth]

            for method in ("across lemmas", "across lemmas, counting", "across questions"):
                force(method)
                raise_every_lemma(game, worst, depth, truth)


@each_stop
@pytest.mark.parametrize("method", ["across questions", "across questions, counting"])
def test_lemmas_on_bits_rise_to_the_optimum_and_no_further(force, stop, method):
    force(method)
    rows = [[s, *(3 - (s ^ q).bit_count() for q in range(8))] for s in range(8)]
    for worst, depth in GOALS:

        def truth(held, depth, worst=worst):
            subset = [rows[secret] for secret in members(held)]
            win = 3 if stop == "name" else None
            return brute.optimum(subset, "worst" if worst else "mean", stop, depth, win)

        raise_every_lemma(game_of(game="bits", n="3", stop=stop), worst, depth, truth)


def verdict(certificate):
    try:
        return str(check(certificate))
    except carole.Rejected as reason:
        return f"Rejected: {reason}"


@pytest.mark.slow
@each_stop
@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_mutations_get_one_verdict_from_every_method(force, stop, minimize):
    draw = random.Random(0)
    results = [
        carole.solve(table(lopsided(12, 7, 1, 0.25, 9)), minimize=minimize, stop=stop),
        carole.mastermind(3, 3, minimize=minimize, stop=stop),
    ]
    for result in results:
        genuine = json.loads(bytes(result.certificate))
        for _ in range(40):
            forged = copy.deepcopy(genuine)
            mutate(forged, draw)
            verdicts = set()
            for method in METHODS:
                force(method)
                verdicts.add(verdict(forged))
            assert len(verdicts) == 1
