"""A faulty search or check gives an internal error in `theorem check`, and never a result."""

from dataclasses import replace

import pytest

import carole
from carole.core.options import RunOptions
from carole.exact.codes import families
from carole.proofs.certify import InternalError
from carole.proofs.theorems import codes, searches
from carole.proofs.theorems.catalogue import CATALOGUE
from carole.subjects.theorems import check_entry

# Ranges on which each entry fails, if it is false or its search is faulty.
RANGES = {
    "pelc": {"n": 20},
    "spencer-test": {"lies": 2, "questions": 7},
    "liar-conjecture": {"lies": 2, "questions": 10},
    "minimizing-mean": {"n": 6},
    "fixed-counts": {"n": 4},
    "greedy-optimal": {"n": 3},
    "only-hamming": {"r": 4},
    "only-golay": {"base": 2, "n": 5},
}


def assert_no_result(name):
    with pytest.raises(InternalError, match="Internal error"):
        carole.theorem.check(name, **RANGES[name])


@pytest.mark.parametrize("error", [-1, 1])
@pytest.mark.parametrize("name", RANGES)
def test_a_search_that_misreports_its_value_gives_no_result(name, error, monkeypatch):
    class Misreporting:
        def __init__(self, solver):
            self.solver = solver

        def __getattr__(self, name):
            return getattr(self.solver, name)

        def bounds(self):
            return tuple(bound + error for bound in self.solver.bounds())

    def misreporting(kind):
        return lambda *arguments: Misreporting(kind(*arguments))

    for kind in ("LiarSolver", "Engine", "OrderlySolver"):
        monkeypatch.setattr(searches, kind, misreporting(getattr(searches, kind)))
    honest = codes.Covering.bounds
    monkeypatch.setattr(codes.Covering, "bounds", lambda s: tuple(b + error for b in honest(s)))
    assert_no_result(name)


@pytest.mark.parametrize(
    ("name", "part", "neighbour"),
    [
        ("pelc", "Target", lambda position: [position[:-1]]),
        ("spencer-test", "Target", lambda position, *q: [position[:-1], *q]),
        ("liar-conjecture", "Target", lambda position, q: [position, q + 1]),
        ("minimizing-mean", "bit_game", lambda n, memory: [n - 1, memory]),
        ("fixed-counts", "OrderlySolver", lambda n, clock: [n - 1, clock]),
        ("greedy-optimal", "Goal", lambda minimize: ["mean"]),
    ],
)
def test_a_search_of_a_neighbouring_problem_gives_no_result(name, part, neighbour, monkeypatch):
    honest = getattr(searches, part)
    monkeypatch.setattr(searches, part, lambda *arguments: honest(*neighbour(*arguments)))
    assert_no_result(name)


def test_a_code_of_another_length_is_no_counterexample(monkeypatch):
    repetition = families.repetition
    monkeypatch.setattr(families, "repetition", lambda n, base: repetition(n + 2, base))
    assert_no_result("only-golay")


def test_an_uncertified_verdict_must_agree_with_its_certificate(monkeypatch):
    monkeypatch.setattr(searches.Searches, "wins", lambda *_, **__: True)
    with pytest.raises(InternalError, match='finds "Paul wins", but its certificate gives'):
        carole.theorem.check("spencer-necessity", lies=1, questions=6)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("greedy-optimal", {"found": 2}),
        ("greedy-optimal", {"where": {"n": 6}}),
        ("spencer-test", {"where": {"n": 2}}),
        ("only-hamming", {"found": "rank 13"}),
        ("only-hamming", {"where": {"n": 7}}),
        ("only-golay", {"where": {"n": 7}}),
    ],
)
def test_what_is_shown_must_be_what_is_certified(name, change):
    entry = CATALOGUE[name]

    def check(*arguments, **point):
        return (replace(case, **change) for case in entry.check(*arguments, **point))

    with pytest.raises(InternalError):
        check_entry(replace(entry, check=check), RANGES[name], RunOptions())


def test_the_certificate_of_only_hamming_is_not_said_to_show_its_rank():
    result = carole.theorem.check("only-hamming")
    claim = carole.verify(result.certificate)
    assert claim.problem == {"game": "cover", "length": "15", "radius": "1", "base": "2"}
    assert claim.lower == claim.upper == 2**15 // 16
    assert "only that the code is a smallest cover; its rank has no certificate" in str(result)
    assert "accepted the counterexample's certificate" not in str(result)


def test_a_counterexample_is_not_searched_twice(monkeypatch):
    runs = []
    run = searches.Engine.run
    monkeypatch.setattr(searches.Engine, "run", lambda solver: runs.append(run(solver)))
    assert carole.theorem.check("greedy-optimal", n=3).certificate is not None
    assert len(runs) == 1
