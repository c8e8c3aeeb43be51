"""A time limit holds in every phase, and leaves the bounds that cost nothing."""

import json

import numpy as np
import pytest

import carole
from carole.cli.console import Exit
from carole.core import run as running
from carole.proofs import certify
from carole.reading import formats
from carole.search.games import GAMES, guessing
from carole.search.games.game import Kinds
from carole.search.games.symmetries import find_generators
from carole.search.liar.solver import LiarSolver
from carole.search.solver import compact
from carole.search.trees import hasty
from carole.search.trees.engine import Engine
from carole.search.trees.strategy import listed, play_out
from carole.subjects.trees.grading import Grader
from carole.subjects.trees.solving import Listed
from carole.support import budget
from carole.support.clock import Clock, Stop
from tests.support.games import lopsided, table
from tests.support.work_clock import SECOND

WORDS = ["bill", "fill", "hill", "mill", "pill", "pall", "ball", "limb", "blip"]
GAMES_ASKED = {
    "number": lambda **options: carole.number(20, **options),
    "bits": lambda **options: carole.bits(4, **options),
    "mastermind": lambda **options: carole.mastermind(3, 3, **options),
    "distinct": lambda **options: carole.mastermind(2, 4, distinct=True, **options),
    "black": lambda **options: carole.mastermind(2, 3, black_only=True, **options),
    "wordle": lambda **options: carole.wordle(WORDS, guesses=["bump"], **options),
    "first": lambda **options: carole.wordle(WORDS, guesses=["bump"], first="bump", **options),
    "table": lambda **options: carole.solve(table(lopsided(12, 8, 2, 0.4)), **options),
}


def stop(*_):
    raise Stop


@pytest.mark.parametrize("rule", ["know", "name"])
@pytest.mark.parametrize("minimize", ["worst", "mean"])
@pytest.mark.parametrize("name", GAMES_ASKED)
def test_the_checker_accepts_the_bounds_of_a_search_that_never_began(
    name, minimize, rule, monkeypatch
):
    truth = GAMES_ASKED[name](minimize=minimize, stop=rule).value
    monkeypatch.setattr(Engine, "run", stop)
    result = GAMES_ASKED[name](minimize=minimize, stop=rule)
    assert 1 <= result.lower <= truth <= result.upper
    assert result.checked == {"lower": result.lower, "upper": result.upper}


@pytest.mark.parametrize(
    ("words", "lower", "most"),
    # 15 guesses name at most 2^15 - 1 numbers. With b replies that go on, 4 name 1 + b + b^2 + b^3.
    [("number 32768", 16, 16), ("bits 15", 5, 32), ("mastermind 15 2", 4, 32)],
)
def test_a_large_game_is_stopped_before_it_is_built(words, lower, most, run, monkeypatch):
    monkeypatch.setattr(guessing, "tick", stop)
    monkeypatch.setattr("carole.search.trees.families.pack_board", stop)
    monkeypatch.setattr("carole.search.trees.families.rehearse", lambda clock: None)
    monkeypatch.setattr("carole.search.trees.families.rehearse_dense", lambda clock: None)
    record = run(*words.split(), "--stop", "name", "--no-proof", "--json").json
    assert lower == int(record["lower"]) <= int(record["upper"]) <= most


@pytest.mark.parametrize(
    "problem",
    [
        {"game": "bits", "n": "4"},
        {"game": "mastermind", "pegs": "3", "colors": "3"},
        {"game": "mastermind", "pegs": "3", "colors": "4", "codes": "distinct"},
        {"game": "wordle", "answers": WORDS, "guesses": [*WORDS, "bump"]},
    ],
    ids=["bits", "mastermind", "distinct", "wordle"],
)
def test_a_table_is_the_same_in_blocks(problem, monkeypatch):
    monkeypatch.setattr(guessing, "CELLS_PER_TICK", 60)
    game = GAMES[problem["game"]](problem, 0)
    guesses, secrets = np.indices(game.codes.shape).reshape(2, -1)
    assert game.codes.ravel().tolist() == game.reply(guesses, secrets).tolist()


def random_game(seed):
    """A table with twins, objects of several rows, priors and costs, or with some of those."""
    random = np.random.default_rng(seed)
    secrets, questions = random.integers(2, 14), random.integers(1, 7)
    return carole.Game(
        range(secrets),
        range(questions),
        random.integers(3, size=(questions, secrets)),
        name=(lambda secret: secret % 5) if seed & 1 else None,
        weights=random.integers(1, 9, secrets).tolist() if seed & 2 else None,
        costs=[10**20 + question for question in range(questions)] if seed & 4 else None,
    )


@pytest.mark.parametrize("rule", ["know", "name"])
def test_questions_in_turn_have_the_figures_of_their_replay(rule):
    for seed in range(64):
        game = random_game(seed).under(rule, 0)
        kinds = Kinds.of(game)
        found = hasty.by_turns(game, kinds, Clock())
        played = play_out(game, kinds, listed(found.questions))
        assert found == (played.questions, played.worst, played.total)


@pytest.mark.parametrize("minimize", ["worst", "mean"])
@pytest.mark.parametrize("rule", ["know", "name"])
def test_the_checker_accepts_questions_in_turn(rule, minimize, monkeypatch):
    monkeypatch.setattr(Engine, "run", stop)
    for seed in range(16):
        result = carole.solve(random_game(seed), stop=rule, minimize=minimize)
        assert result.checked == {"lower": result.lower, "upper": result.upper}


TABLES = {
    "a.csv": "name,big,red\nant,no,yes\nbee,no,no\ncow,yes,no\n",
    "a.json": '[{"name": "ant", "big": "no"}, {"name": "cow", "big": "yes"}]',
    "a.txt": "Big?: cow, elk\nRed?: ant, elk\n",
    "a.nex": "#NEXUS\nbegin data; dimensions ntax=2 nchar=2; matrix\nant 01\ncow 10\n; end;\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_only_a_large_table_is_left_half_read(name, run, tmp_path, work_time, monkeypatch):
    file = tmp_path / name
    file.write_text(TABLES[name], encoding="utf-8")
    whole = run("tree", file, "--json").json["value"]
    read = formats.read_bytes
    monkeypatch.setattr(
        formats, "read_bytes", lambda *given: work_time.spend(9 * SECOND) or read(*given)
    )
    assert run("tree", file, "--json", "--time-limit", 5).json["value"] == whole

    monkeypatch.setattr(budget, "READ_PER_TICK", 1)
    assert run("tree", file, "--json", "--time-limit", 10).json["value"] == whole
    monkeypatch.setattr(formats, "interpret", None)
    done = run("tree", file, "--time-limit", 5, "--certificate", tmp_path / "c.json")
    assert (done.status, "while the table was being read" in done.out) == (Exit.BOUNDS, True)


def test_no_graph_is_begun_that_there_is_no_time_to_search(monkeypatch):
    circle = carole.Game(range(7), range(7), lambda q, s: (q + s) % 7 in (1, 2, 4))
    clock = Clock()
    clock.allow(20)
    assert find_generators(circle, clock)
    monkeypatch.setattr("carole.search.games.symmetries.EDGES_PER_SECOND", 1)
    assert not find_generators(circle, clock)


@pytest.mark.parametrize("minimize", ["worst", "mean"])
@pytest.mark.parametrize("name", [name for name in GAMES_ASKED if name != "first"])
def test_a_stopped_strategy_has_the_bound_of_counting(name, minimize, monkeypatch):
    optimum = GAMES_ASKED[name](minimize=minimize).value
    truth = GAMES_ASKED[name](minimize=minimize, strategy="greedy").value
    monkeypatch.setattr(Grader, "run", stop)
    result = GAMES_ASKED[name](minimize=minimize, strategy="greedy")
    assert 1 < result.lower <= optimum <= truth <= result.upper


def test_a_game_is_refused_before_it_is_built(run, monkeypatch):
    monkeypatch.setattr(guessing, "in_blocks", None)
    done = run("mastermind", 5, 8, "--fixed")
    assert (done.status, "--memory raises the limit" in done.err) == (2, True)


def test_posing_counts_against_the_limit(work_time, monkeypatch):
    pose = Listed.pose
    limits = []
    monkeypatch.setattr(Listed, "pose", lambda *given: work_time.spend(7 * SECOND) or pose(*given))
    monkeypatch.setattr(running, "run", lambda job: limits.append(job.options.time_limit))
    for limit in (10, 5, 0.5):
        carole.number(5, time_limit=limit)
    assert limits == [3, 1, 0.5]


def test_a_large_table_is_not_written_past_the_limit(work_time, monkeypatch):
    game = table(lopsided(30, 12, 2, 0.25))
    whole = bytes(carole.solve(game).certificate)
    monkeypatch.setattr(certify, "CELLS_PER_TICK", 1)
    assert bytes(carole.solve(game).certificate) == whole
    assert compact(json.loads(whole)["problem"]) in whole

    monkeypatch.setattr(certify, "compact", lambda part: work_time.spend(SECOND) or compact(part))
    start = work_time.read()
    assert carole.solve(game, time_limit=5).status == "computed"
    assert work_time.read() - start < 7


def test_a_tree_is_printed_only_if_there_is_time(monkeypatch):
    monkeypatch.setattr(running, "PRINTING_PACE", 1)
    late = carole.number(20, time_limit=5)
    assert "20 questions, too many to print" in str(late)
    assert ("guess" in str(late).partition("too many")[2], len(late.tree)) == (False, 40)
    assert str(carole.number(20, time_limit=50)) == str(carole.number(20))


def test_couplets_are_counted_only_if_there_is_time(monkeypatch):
    monkeypatch.setattr(running, "PRINTING_PACE", 1)
    game = table(lopsided(30, 12, 2, 0.25))
    late = carole.solve(game, time_limit=5)
    assert late.as_dict()["couplets"] is None
    assert carole.solve(game, time_limit=50).as_dict()["couplets"] == str(late.couplets)


def test_the_check_leaves_time_to_replay_the_tree(monkeypatch):
    deadlines = []
    monkeypatch.setattr(running, "REPLAY_PACE", 2)
    monkeypatch.setattr(
        running, "certify", lambda *given: deadlines.append(given[3].clock.deadline)
    )
    carole.number(20, time_limit=50)
    assert deadlines == [pytest.approx(50 - 20 / 2, abs=0.1)]


def test_fixed_questions_bound_a_stopped_liar_game(monkeypatch):
    """Golay's code has 2^12 words of length 23, and corrects three lies. It is perfect."""
    monkeypatch.setattr(LiarSolver, "attempt", stop)
    assert carole.liar(2**12, lies=3, time_limit=1, proof=False).value == 23
    assert carole.liar(questions=23, lies=3, time_limit=1).value == 2**12
    assert carole.liar(position=[2**12 - 5, 5, 0, 0], time_limit=1).upper <= 23


@pytest.mark.slow
def test_a_stopped_liar_game_does_as_well_as_fixed(monkeypatch):
    monkeypatch.setattr(LiarSolver, "attempt", stop)
    assert carole.liar(2**20, lies=12, time_limit=20).upper <= 82


def test_the_weights_of_a_long_code_keep_the_limit():
    assert carole.code.vasilev(13, time_limit=0.5).status == "bounds"
