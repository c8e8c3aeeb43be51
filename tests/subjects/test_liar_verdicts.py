"""Who wins the liar game, and graded strategies, against plain minimax and plain play."""

import json
from functools import cache
from itertools import product

import pytest

import carole
from carole import InputError
from carole.exact.liar import bounds, delta, largest_passing, modulus, no, pelc, weight, yes
from carole.exact.spencer_play import opening_move, spencer_strategy
from carole.proofs import checker
from carole.proofs.certify import judge
from carole.proofs.checker.manifest import check_folder
from carole.search.liar.grader import MOST_GAMES
from carole.search.liar.kernels import OPEN
from carole.search.liar.solver import VerdictSolver
from carole.tabulating.cells import Task


@cache
def minimax(position, q):
    if sum(position) <= 1 or q == 0:
        return sum(position) <= 1
    return any(
        minimax(yes(position, move), q - 1) and minimax(no(position, move), q - 1)
        for move in product(*(range(x + 1) for x in position))
    )


@cache
def plays_out(strategy, position, q):
    if sum(position) <= 1 or q == 0:
        return sum(position) <= 1
    move = strategy(position, q)
    return move is not None and all(
        plays_out(strategy, reply(position, move), q - 1) for reply in (yes, no)
    )


def halve(position, questions_left):
    first = next(i for i, x in enumerate(position) if x)
    return [(x + (i == first)) // 2 for i, x in enumerate(position)]


@pytest.fixture
def optimum_out_of_reach(monkeypatch):
    """The attempt at the best possible number of questions fails, unless that was asked."""
    attempt = VerdictSolver.attempt

    def only_easier(solver, value, *rest):
        hard = value == solver.best_possible and value != solver.allowed
        return OPEN if hard else attempt(solver, value, *rest)

    monkeypatch.setattr(VerdictSolver, "attempt", only_easier)


@pytest.mark.parametrize("exhaustive", [False, True])
@pytest.mark.parametrize("position", [(1, 0), (3,), (3, 2), (0, 2, 1), (2, 1, 1)])
def test_the_verdict_is_that_of_minimax(position, exhaustive):
    for q in range(8):
        result = carole.liar(position=position, questions=q, exhaustive=exhaustive)
        wins = minimax(position, q)
        assert (result.status, result.value) == ("proved", int(wins))
        assert result.wins is result.as_dict()["wins"] is wins
        assert (result.tree is not None) == wins


@pytest.mark.parametrize("q", [3, 24, 26, 3000])
def test_bounds_that_do_not_meet_prove_a_verdict(optimum_out_of_reach, q):
    result = carole.liar(10**6, lies=1, questions=q)
    claim = carole.verify(result.certificate)
    assert (result.status, result.wins) == ("proved", q >= pelc(10**6))
    assert result.fewest == {"lower": claim.lower, "upper": claim.upper}
    assert claim.lower < claim.upper
    assert not claim.lower <= q < claim.upper


def test_a_verdict_is_proved_only_by_a_claim_that_decides_it(optimum_out_of_reach):
    claim = checker.check_text(bytes(carole.liar(10**6, lies=1, questions=28).certificate))
    assert (claim.lower, claim.upper) == (25, 28)
    statuses = [judge(claim.problem, 25, 27, claim, q) for q in range(24, 29)]
    assert statuses == ["proved", "bounds", "bounds", "computed", "proved"]


@pytest.mark.parametrize("option", ["proof", "check"])
def test_an_unchecked_verdict_is_computed(option):
    result = carole.liar(5, lies=1, questions=5, **{option: False})
    assert (result.status, result.wins, result.checked) == ("computed", False, None)


def test_an_unchecked_win_keeps_its_whole_proof():
    claim = carole.verify(carole.liar(10**6, lies=1, questions=25, check=False).certificate)
    assert (claim.lower, claim.upper) == (25, 25)


def test_a_folder_with_an_unreached_verdict_is_unfinished(
    optimum_out_of_reach, tmp_path, monkeypatch
):
    solve = Task.solve

    def only_the_first(task):
        if task.place["questions"] > 24:
            raise KeyboardInterrupt
        return solve(task)

    monkeypatch.setattr(Task, "solve", only_the_first)
    with pytest.raises(carole.Interrupted):
        carole.tabulate(
            carole.liar, 10**6, lies=1, questions="24..26", certificate=tmp_path, jobs=1
        )
    assert check_folder(tmp_path).unfinished


def test_a_stopped_verdict_is_open():
    result = carole.liar(10**6, lies=2, questions=29, time_limit=0)
    assert (result.status, result.wins, result.value) == ("bounds", None, None)


@pytest.mark.parametrize(("n", "starts"), [("4..5", 2), (5, 1)])
def test_a_folder_of_verdicts_is_verified_and_resumed(tmp_path, caplog, n, starts):
    for _ in range(2):
        table = carole.tabulate(
            carole.liar, n, lies=1, questions="4..6", certificate=tmp_path, jobs=1
        )
        for cell in table:
            wins = cell.parameters["questions"] >= pelc(cell.parameters.get("n", n))
            assert (cell.status, cell.as_dict()["wins"]) == ("proved", wins)
        audit = check_folder(tmp_path)
        assert audit.complete
        assert [claim.upper for claim in audit.claims.values()] == [pelc(4), pelc(5)][-starts:]
    assert f"Kept {3 * starts} finished cells" in caplog.text


def test_a_folder_shows_the_strongest_certificate_of_each_start(optimum_out_of_reach, tmp_path):
    carole.tabulate(carole.liar, 10**6, lies=1, questions="26..28", certificate=tmp_path, jobs=1)
    [entry] = json.loads((tmp_path / "manifest.json").read_bytes())["cells"]
    assert (entry["lower"], entry["upper"], entry["file"]) == ("25", "26", "questions-26.json")
    assert check_folder(tmp_path).complete


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_the_opening_keeps_to_spencers_bounds(k):
    for q in range(12 * k, 12 * k + 12):
        n = largest_passing(q, k)
        level = {(n, *[0] * k)}
        for s in range(1, k + 1):
            moves = {position: opening_move(position, q - s) for position in level}
            assert {delta(*pair, q - s) for pair in moves.items()} <= {0, modulus(q, k, s)}
            level = {reply(*pair) for pair in moves.items() for reply in (yes, no)}
            assert max(weight(position, q - s) for position in level) == bounds(n, q, k)[s]


def test_the_opening_refuses_pennies():
    with pytest.raises(InputError, match="no pennies"):
        opening_move((3, 1), 5)


@pytest.mark.parametrize(("k", "first"), [(1, 1), (2, 23), (3, 73)])
def test_from_which_q_spencers_strategy_wins(k, first):
    for q in range(max(k, first - 2), first + 3):
        n = largest_passing(q, k)
        result = carole.liar(n, lies=k, questions=q, strategy="spencer", proof=False)
        assert result.wins is (q >= first)


@pytest.mark.parametrize("strategy", [halve, spencer_strategy])
@pytest.mark.parametrize("k", [0, 1, 2])
def test_a_grade_is_that_of_plain_play(strategy, k):
    def wins(n, q):
        return plays_out(strategy, (n, *[0] * k), q)

    for n in (1, 2, 5, 12):
        result = carole.liar(n, lies=k, strategy=strategy)
        assert result.value == next(q for q in range(20) if wins(n, q))
        status = "proved" if result.value == result.optimum.value else "computed"
        assert (result.status, result.optimum.status) == (status, "proved")
    for q in (0, 6, 9):
        result = carole.liar(questions=q, lies=k, strategy=strategy)
        assert result.value == next(n for n in range(2**q, 0, -1) if wins(n, q))
        leaves = {data["secrets"][0] for _, data in result.tree.nodes.items() if "secrets" in data}
        assert leaves == set(range(1, result.value + 1))
        shortfall = result.optimum.value - result.value
        assert (f"worse by {shortfall}." if shortfall else "is optimal.") in str(result)


def test_the_replies_of_a_defeat_beat_the_strategy():
    result = carole.liar(1000, lies=1, questions=14, strategy=halve)
    assert (result.wins, result.optimum.wins) == (False, True)
    position = (1000, 0)
    for reply in result.defeat:
        position = (yes if reply else no)(position, halve(position, None))
    left = 14 - len(result.defeat)
    assert weight(position, left) > 2**left


def test_a_strategy_that_never_wins_gets_a_bound():
    result = carole.liar(5, lies=1, strategy=lambda position, left: None)
    assert (result.status, result.lower, result.upper) == ("bounds", pelc(5) + MOST_GAMES, None)


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [
        ({"strategy": lambda p, q: (6, 0)}, r"position \(5, 0\), with 6 questions left: move\[0\]"),
        ({"strategy": lambda p, q: (2,)}, "The move has 1 counts"),
        ({"strategy": lambda p, q: (2.5, 0)}, "must be a whole number"),
        ({"strategy": lambda p, q: (-1, 0)}, "must not be negative"),
        ({"strategy": lambda p, q: 2}, "A move is a tuple"),
        ({"strategy": lambda p: p}, "function of the position and the questions left"),
        ({"strategy": "greedy"}, "is not spencer"),
        ({"strategy": "spencer", "fixed": True}, "cannot go with --fixed"),
        ({"questions": 6, "ask": "threshold"}, "only one of N and --questions"),
    ],
)
def test_a_bad_strategy_or_question_is_explained(keywords, complaint):
    with pytest.raises(InputError, match=complaint):
        carole.liar(5, lies=1, **keywords)
