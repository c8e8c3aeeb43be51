"""Several threads, workers and checking processes give what one gives."""

import json
import os
from concurrent.futures import Future

import pytest

import carole
from carole.proofs import checker
from carole.search.games.bits import bit_game
from carole.search.games.mastermind import mastermind_game
from carole.search.parallel.workers import Lost, Workers
from carole.search.trees.farm import Farm
from tests.support.cluster import cluster
from tests.support.games import lopsided, table

GAMES = {
    "table": lambda: table(lopsided(60, 24, 1, 0.2)),
    "named": lambda: table(lopsided(80, 14, 2, 0.3, names=50, replies=3)),
    "bits": lambda: bit_game(9, 0),
    "mastermind": lambda: mastermind_game(3, 7, 0),
}
each_game = pytest.mark.parametrize("name", GAMES)
each_objective = pytest.mark.parametrize("minimize", ["worst", "mean"])


@pytest.fixture
def hurried(monkeypatch):
    """Share out even a short search, on more cores than there may be."""
    monkeypatch.setattr("carole.search.trees.engine.ALONE", 1)
    monkeypatch.setattr("carole.search.trees.explorer.SLICE", 1000)
    monkeypatch.setattr("carole.search.trees.farm.LEAST_AGE", 0)
    monkeypatch.setattr("carole.search.parallel.threads.STRIDE", 3000)
    monkeypatch.setattr("carole.search.parallel.threads.SPELL", 0.01)
    monkeypatch.setattr("carole.support.budget.cores", lambda: 4)


@each_game
@each_objective
@pytest.mark.parametrize("memory", [None, "60K"])
def test_threads(name, minimize, memory, hurried):
    alone = carole.solve(GAMES[name](), minimize=minimize, jobs=1, proof=False)
    together = carole.solve(GAMES[name](), minimize=minimize, jobs=4, memory=memory)
    assert (together.status, together.value) == ("proved", alone.value)


class Unreliable(Workers):
    """Runs tasks on the spot, but loses every third."""

    size, tasks = 2, 0

    def submit(self, function, /, *arguments):
        future, Unreliable.tasks = Future(), Unreliable.tasks + 1
        if Unreliable.tasks % 3:
            future.set_result(function(*arguments))
        else:
            future.set_exception(Lost("the test says so"))
        return future


@each_game
@each_objective
def test_a_lost_task_is_no_refutation(name, minimize, hurried, monkeypatch):
    monkeypatch.setattr("carole.search.parallel.workers.workers", lambda scheduler: Unreliable())
    alone, before = carole.solve(GAMES[name](), minimize=minimize, jobs=1), Unreliable.tasks
    farmed = carole.solve(GAMES[name](), minimize=minimize, jobs=1, scheduler="mock")
    assert (farmed.status, farmed.value) == ("proved", alone.value)
    assert Unreliable.tasks > before or minimize == "worst"


@pytest.fixture
def long_proof(monkeypatch):
    monkeypatch.setattr("carole.proofs.checker.trees.WORTH_SHARING", 0)
    return json.loads(bytes(carole.mastermind(3, 5, minimize="mean", check=False).certificate))


def test_every_lemma_is_checked_by_some_process(long_proof):
    assert checker.check_text(json.dumps(long_proof).encode(), jobs=3).lower * 125 == 451
    lemmas = long_proof["adversary"]["lemmas"]
    for i in [i for i, lemma in enumerate(lemmas) if isinstance(lemma[0], str)][-6:]:
        genuine, lemmas[i][0] = lemmas[i][0], "999"
        for jobs in (3, 0, -2):
            with pytest.raises(carole.Rejected, match=f"lemma {i}: it claims 999"):
                checker.check_text(json.dumps(long_proof).encode(), jobs=jobs)
        lemmas[i][0] = genuine


@pytest.mark.parametrize("status", [0, 1])
def test_a_checking_process_that_dies_vouches_for_nothing(long_proof, status):
    parent, lemmas = os.getpid(), long_proof["adversary"]["lemmas"]

    def tick():
        if os.getpid() != parent:
            os._exit(status)

    assert checker.check_text(json.dumps(long_proof).encode(), tick, jobs=2).upper * 125 == 451
    [lemma for lemma in lemmas if isinstance(lemma[0], str)][-2][0] = "999"
    with pytest.raises(carole.Rejected, match="it claims 999"):
        checker.check_text(json.dumps(long_proof).encode(), tick, jobs=2)


@pytest.mark.slow
def test_a_real_cluster_that_loses_a_worker(monkeypatch):
    pytest.importorskip("distributed")
    game, reports = table(lopsided(100, 40, 1, 0.1)), []
    alone = carole.solve(game, minimize="mean", proof=False)
    monkeypatch.setattr("carole.search.trees.engine.ALONE", 1)
    take_in = Farm.take_in
    with cluster(2) as (address, _, workers):

        def watched(farm, dealer, task, report):
            reports.append(len(report.entries))
            if len(reports) == 2:
                workers[1].kill()
            take_in(farm, dealer, task, report)

        monkeypatch.setattr(Farm, "take_in", watched)
        farmed = carole.solve(game, minimize="mean", scheduler=address)
    assert len(reports) > 5
    assert (farmed.status, farmed.value) == ("proved", alone.value)
