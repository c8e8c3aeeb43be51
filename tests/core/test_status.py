"""`proved` means this answer to this question, whatever the search does."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import carole
from carole.core import run as run_module
from carole.proofs import certify
from carole.proofs.checker.manifest import digest
from carole.search.codes.cosets import Cosets
from carole.search.codes.coverings import Block, Covering
from carole.search.codes.packings import Packing, Shortest
from carole.search.covers.orderly import OrderlySolver
from carole.search.games.bits import bit_game
from carole.search.games.mastermind import mastermind_game
from carole.search.games.number import higher_or_lower
from carole.search.games.wordle import wordle_game
from carole.search.liar.solver import LiarSolver
from carole.search.solver import Evidence
from carole.search.trees.engine import Engine
from carole.search.trees.solver import GameSolver
from carole.support.clock import Stop
from carole.tabulating import cells, running
from tests.support.games import EXAMPLES, rows_of, table

MEMORY = 2**30
WORDS = ["bill", "fill", "hill", "mill", "pill"]


@pytest.fixture(autouse=True)
def beside_the_inputs(monkeypatch, tmp_path):
    monkeypatch.setattr(running, "cores", lambda: 1)
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLES / "digits.csv", "digits.csv")
    Path("words.txt").write_text("\n".join(WORDS))


def other_game(build):
    """A listed game's solver is handed another game."""
    return GameSolver, lambda game, *rest: (build().under(game.stop, MEMORY), *rest)


def one_lie_fewer(problem, *rest):
    return replace(problem, position=problem.position[:-1]), *rest


def one_shorter(n, *rest):
    return n - 1, *rest


def small_table():
    return table(rows_of("0011 0101"))


# Each command that can say `proved`: its solver, and how to hand its search a neighbouring problem.
COMMANDS = {
    "number 16": (GameSolver, other_game(lambda: higher_or_lower(15))),
    "number 8 --minimize mean": (GameSolver, other_game(lambda: higher_or_lower(7))),
    "number 7 --fixed": (GameSolver, other_game(lambda: higher_or_lower(5))),
    "tree digits.csv": (GameSolver, other_game(small_table)),
    "bits 4": (GameSolver, other_game(lambda: bit_game(3, MEMORY))),
    "bits 4 --fixed": (OrderlySolver, (OrderlySolver, one_shorter)),
    "mastermind 2 4": (GameSolver, other_game(lambda: mastermind_game(2, 2, MEMORY))),
    "wordle words.txt": (
        GameSolver,
        other_game(lambda: wordle_game(WORDS[:4], WORDS, None, MEMORY)),
    ),
    "liar 10^6 --lies 2": (LiarSolver, (LiarSolver, one_lie_fewer)),
    "liar --questions 12 --lies 2": (LiarSolver, (LiarSolver, one_lie_fewer)),
    "liar --position 29,8,9": (LiarSolver, (LiarSolver, one_lie_fewer)),
    "spencer --questions 12 --lies 2": (LiarSolver, (LiarSolver, one_lie_fewer)),
    "liar 17 --lies 1 --fixed": (Shortest, (Shortest, one_shorter)),
    "liar --questions 7 --lies 1 --fixed": (Packing, (Packing, one_shorter)),
    "hats 3": (Covering, (Covering, one_shorter)),
    "code cover 7": (Covering, (Covering, one_shorter)),
    "code pack 7 3": (Packing, (Packing, one_shorter)),
    "liar --questions 10..12 --lies 2": (LiarSolver, (LiarSolver, one_lie_fewer)),
}


def assert_internal_error(done):
    assert (done.status, done.out) == (1, "")
    assert "Internal error, which is a bug in carole" in done.err


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("error", [-1, 1])
def test_a_search_that_misreports_its_value_gives_no_result(command, error, run, monkeypatch):
    assert run(*command.split()).status == 0
    solver = COMMANDS[command][0]
    honest = solver.bounds

    def bounds(self, *won):
        # The liar game's evidence asks for the bounds of a given value, and is left honest.
        return honest(self, *won) if won else tuple(end + error for end in honest(self))

    monkeypatch.setattr(solver, "bounds", bounds)
    assert_internal_error(run(*command.split()))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_search_that_solves_a_neighbouring_problem_gives_no_result(command, run, monkeypatch):
    search, changed = COMMANDS[command][1]
    honest = search.__init__
    monkeypatch.setattr(search, "__init__", lambda self, *given: honest(self, *changed(*given)))
    assert_internal_error(run(*command.split()))


def test_a_users_own_game_is_held_to_its_replies_as_they_were_given():
    game = carole.Game(range(4), range(4), lambda question, secret: question == secret)
    assert carole.solve(game).value == 3
    game.codes[0] = [0, 0, 1, 1]  # With this question, two would do.
    with pytest.raises(carole.Rejected, match="Internal error"):
        carole.solve(game)


def test_a_claim_about_another_problem_has_no_status():
    claim = carole.verify(carole.liar(5, lies=1).certificate)
    assert certify.judge({"game": "liar", "n": "5", "lies": "1"}, 6, 6, claim) == "proved"
    with pytest.raises(certify.InternalError, match="another problem"):
        certify.judge({"game": "liar", "n": "6", "lies": "1"}, 6, 6, claim)


@pytest.mark.parametrize("bounds", [(2, 5), (3, 6), (3, None), (5, 4)])
def test_bounds_that_the_claim_does_not_fit_have_no_status(bounds):
    claim = carole.Claim({}, 3, 5, "From 3 to 5.")
    assert certify.judge({}, 4, 5, claim) == "bounds"
    assert certify.judge({}, 4, 4, claim) == "computed"
    with pytest.raises(certify.InternalError):
        certify.judge({}, *bounds, claim)


def after_each_certificate(monkeypatch, solver, spoil):
    """Have a solver spoil its own strategy as soon as the evidence has been taken from it."""
    honest = run_module.accepted

    def accepted(*arguments):
        spoil(made[-1])
        return honest(*arguments)

    made = []
    start = solver.run
    monkeypatch.setattr(solver, "run", lambda self: made.append(self) or start(self))
    monkeypatch.setattr(run_module, "accepted", accepted)


def without_times(done):
    return done.json | {"seconds": None}


@pytest.mark.parametrize("command", ["number 7", "number 7 --minimize mean"])
def test_the_tree_and_its_figures_come_from_the_certificate(command, run, monkeypatch):
    truth = run(*command.split()).out

    def spoil(solver):
        solver.strategy[:] = range(7)
        solver.worst = solver.total = 1

    after_each_certificate(monkeypatch, Engine, spoil)
    assert run(*command.split()).out == truth


@pytest.mark.parametrize(
    ("command", "solver", "spoil"),
    [
        ("bits 4 --fixed", OrderlySolver, lambda solver: solver.guesses.clear()),
        ("code cover 7", Covering, lambda solver: solver.blocks[0].code.rows.fill(0)),
        ("hats 7", Covering, lambda solver: solver.blocks[0].code.rows.fill(0)),
        ("code pack 7 3", Packing, lambda solver: solver.best.rows.fill(0)),
        ("liar 16 --lies 1 --fixed", Shortest, lambda solver: solver.code.rows.fill(0)),
    ],
)
def test_the_set_or_code_comes_from_the_certificate(command, solver, spoil, run, monkeypatch):
    truth = without_times(run(*command.split(), "--json"))
    after_each_certificate(monkeypatch, solver, spoil)
    assert without_times(run(*command.split(), "--json")) == truth


def test_a_check_that_is_cut_short_leaves_the_checked_strategy(monkeypatch):
    honest = run_module.accepted
    checks = []

    def accepted(*arguments):
        if checks:
            raise Stop
        checks.append(honest(*arguments))
        return checks[0]

    weak = Evidence(1, 2, [0, 1, 1], b"[]")
    forged = Evidence(2, 2, [0, 0], b"[]")
    monkeypatch.setattr(GameSolver, "certificates", lambda self: iter([weak, forged]))
    monkeypatch.setattr(run_module, "accepted", accepted)
    result = carole.solve(table(rows_of("0011 0101")))
    assert (result.status, result.checked) == ("computed", {"lower": 1, "upper": 2})
    assert carole.verify(result.certificate).upper == 2


def test_a_rule_for_hats_is_not_read_from_a_part_of_its_code(run, monkeypatch):
    blocks = [Block(Cosets.whole(2, 1), 0), Block(Cosets.repetition(2, 3), 1)]
    monkeypatch.setattr(Covering, "run", lambda self: setattr(self, "blocks", blocks))
    assert_internal_error(run("hats", 4))


def test_comparisons_are_not_proved_by_a_certificate_about_subsets():
    result = carole.liar(100, lies=0, ask="threshold")
    assert (result.value, result.status, result.certificate) == (7, "computed", None)


def test_an_unchecked_lower_bound_is_not_drawn(run, write):
    slow = carole.number(7, stop="name").certificate
    forged = json.loads(bytes(slow)) | {"strategy": [*range(7)], "adversary": []}
    forged["claim"] = {"lower": "7", "upper": "7"}
    path = write(json.dumps(forged), "forged.json")
    assert run("draw", path).status == 1
    drawn = carole.draw(path, check=False)
    assert (drawn.status, drawn.value, drawn.upper) == ("bounds", None, 7)
    assert "This strategy takes 7 questions in the worst case." in str(drawn)
    assert "6 do not" not in str(drawn)


def journal(folder):
    return [json.loads(line) for line in Path(folder, "journal.jsonl").read_text().splitlines()]


def write_journal(folder, entries):
    bare = [{key: part for key, part in entry.items() if key != "sha256"} for entry in entries]
    lines = [json.dumps(entry | {"sha256": digest(entry)}) + "\n" for entry in bare]
    Path(folder, "journal.jsonl").write_text("".join(lines))


@pytest.mark.parametrize("options", [[], ["--no-check"]], ids=str)
def test_a_kept_cell_about_another_problem_is_searched_again(options, run):
    for lies in (1, 2):
        run("liar", "--lies", lies, "--questions", "10..12", "--certificate", f"lies-{lies}")
    question = journal("lies-2")[0]["question"]
    write_journal("lies-2", [entry | {"question": question} for entry in journal("lies-1")])
    for certificate in Path("lies-1").glob("questions-*.json"):
        shutil.copy(certificate, "lies-2")
    command = ["liar", "--lies", 2, "--questions", "10..12", "--certificate", "lies-2", "--json"]
    done = run(*command, *options)
    assert [cell["value"] for cell in done.json] == ["16", "28", "50"]
    assert "Kept" not in done.err
    assert "Kept 3 finished cells" in run(*command, *options).err


@pytest.mark.parametrize("key", ["value", "lower", "upper"])
def test_a_kept_cell_has_its_certificates_value(key, run):
    command = ["liar", "--lies", 2, "--questions", "10..11", "--certificate", "d", "--json"]
    run(*command)
    entries = journal("d")
    entries[0]["cells"][0][1][key] = "17"
    write_journal("d", entries)
    assert [cell[key] for cell in run(*command).json] == ["16", "28"]


def test_a_kept_cell_shows_nothing_that_only_the_journal_says(run):
    command = ["code", "cover", "3..4", "--certificate", "d"]
    truth = run(*command, "--json").json
    entries = journal("d")
    for entry in entries:
        entry["cells"][0][1] |= {"rules": "Other rules.", "words": ["000"], "problem": {}}
        entry["cells"][0][2] = "K(99, 1) is 1."
    write_journal("d", entries)
    assert run(*command, "--json").json == truth
    again = run(*command)
    assert "K(99, 1)" not in again.out
    assert "Kept 2 finished cells" in again.err


def test_the_optimum_beside_a_kept_strategy_is_not_proved_again(run):
    command = ["number", "4..5", "--strategy", "greedy", "--certificate", "d", "--json"]
    assert [cell["optimum"]["status"] for cell in run(*command).json] == ["proved"] * 2
    kept = [cell["optimum"] for cell in run(*command).json]
    assert [(optimum["status"], optimum["checked"]) for optimum in kept] == [("computed", None)] * 2


def test_a_range_reads_its_table_once(run, monkeypatch):
    command = ["tree", "digits.csv", "--minimize", "mean", "--depth", "4..6", "--json"]
    truth = [cell["value"] for cell in run(*command).json]
    original = Path("digits.csv").read_bytes()
    solve = cells.Task.solve

    def solve_and_edit(task):
        answer = solve(task)
        Path("digits.csv").write_text("name,big\nant,no\nox,yes\n")
        return answer

    monkeypatch.setattr(cells.Task, "solve", solve_and_edit)
    assert [cell["value"] for cell in run(*command, "--certificate", "d").json] == truth
    Path("digits.csv").write_bytes(original)
    again = run(*command, "--certificate", "d")
    assert [cell["value"] for cell in again.json] == truth
    assert "Kept 3 finished cells" in again.err
