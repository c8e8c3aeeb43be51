"""A search that is split into tasks, however they are interleaved, agrees with brute force."""

import pickle
import random
from collections import Counter
from concurrent.futures import Future
from functools import cache
from itertools import product

import pytest

import carole
from carole.search.games.bits import bit_game
from carole.search.kernels import PAUSED
from carole.search.parallel.threads import Team
from carole.search.parallel.workers import Lost, Workers
from carole.search.trees import farm
from carole.search.trees.explorer import Explorer
from tests.search.games.test_wordle import marks, random_words
from tests.support import brute
from tests.support.games import lopsided, table

WORDS = [random_words(40, 2, "abcdefghijk", seed) for seed in range(4)]
GOALS = [
    ("mean", "name", None),
    ("mean", "know", None),
    ("mean", "name", 6),
    ("worst", "name", None),
]
BITS_9 = 2594  # the least total, as bits.cpp finds it


@cache
def optimum(seed, minimize, stop, depth):
    rows = [[answer, *(marks(guess, answer) for guess in WORDS[seed])] for answer in WORDS[seed]]
    return brute.optimum(rows, minimize, stop, depth, win="GG")


class Pending(Future):
    """A task that may end whenever it is looked at."""

    def __init__(self, pool, order):
        super().__init__()
        self.pool = pool
        self.order = pickle.loads(pickle.dumps(order))

    def end(self):
        if self.pool.draw.random() < self.pool.loss:
            self.set_exception(Lost("the test says so"))
        else:
            self.set_result(farm.carry_out(self.order))

    def done(self):
        if not super().done() and self.pool.draw.random() < 0.2:
            self.end()
        return super().done()


class Shuffled(Workers):
    """Workers with a memo each, whose tasks end in a random order. Some are lost."""

    size = 3

    def __init__(self, draw, loss):
        self.draw = draw
        self.loss = loss
        self.station_for = farm.station_for.__wrapped__
        self.stations = {}

    def submit(self, function, /, order):
        return Pending(self, order)

    def station(self, *arguments):
        worker = self.draw.randrange(self.size)
        if worker not in self.stations:
            self.stations[worker] = self.station_for(*arguments)
        return self.stations[worker]

    def completed(self, futures, tick):
        future = self.draw.choice(list(futures))
        if not Future.done(future):
            future.end()
        yield future


@pytest.fixture
def split(monkeypatch):
    """A function that has the next search split finely. It returns the kinds of task, counted."""

    def arrange(takers, seed, fuel=60, loss=0.1):
        draw = random.Random(seed)
        kinds = Counter()
        start = Explorer.start

        def counted(explorer, task):
            is_root = len(task.candidates) == len(explorer.everyone)
            kinds["part" if task.questions is None else "first" if is_root else "later"] += 1
            return start(explorer, task)

        def in_turn(team, search, tick):
            codes = [PAUSED] * team.size
            for thread in draw.sample(range(team.size), team.size):
                codes[thread] = search(thread, draw.randrange(fuel))
            return codes

        monkeypatch.setattr(Explorer, "start", counted)
        monkeypatch.setattr(Team, "run", in_turn)
        monkeypatch.setattr("carole.support.budget.cores", lambda: 3)
        monkeypatch.setattr("carole.search.trees.engine.ALONE", 1)
        monkeypatch.setattr("carole.search.trees.explorer.SLICE", fuel)
        monkeypatch.setattr("carole.search.trees.dense.explorer.LEAST_SHARED", 3)
        if takers == "threads":
            return {"jobs": 3}, kinds
        pool = Shuffled(draw, loss)
        monkeypatch.setattr("carole.search.parallel.workers.workers", lambda scheduler: pool)
        monkeypatch.setattr(farm, "station_for", pool.station)
        monkeypatch.setattr(farm, "completed", pool.completed)
        monkeypatch.setattr(farm, "LEAST_AGE", 0)
        monkeypatch.setattr(farm, "LEAST_FUEL", 3 * fuel)
        return {"jobs": 1, "scheduler": "mock"}, kinds

    return arrange


slow = pytest.mark.slow
each_taker = pytest.mark.parametrize("takers", ["threads", "workers"])


@each_taker
@pytest.mark.parametrize(("minimize", "stop", "depth"), GOALS)
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=slow) for seed in (1, 2, 3))])
def test_against_brute_force(split, takers, seed, minimize, stop, depth):
    options, kinds = split(takers, seed)
    result = carole.wordle(WORDS[seed], minimize=minimize, stop=stop, depth=depth, **options)
    assert result.status == "proved"
    found = result.value if minimize == "worst" else result.total
    assert found == optimum(seed, minimize, stop, depth)
    assert kinds["first"] or minimize == "worst"


@each_taker
@pytest.mark.parametrize("memory", [None, "300K"])
def test_a_game_with_one_first_question_is_split(split, takers, memory):
    options, kinds = split(takers, 0, fuel=3000)
    result = carole.bits(9, minimize="mean", memory=memory, **options)
    assert (result.status, result.total) == ("proved", BITS_9)
    assert kinds["part"] and kinds["later"]


@each_taker
def test_a_split_search_resumes_from_its_checkpoint(split, takers, tmp_path, monkeypatch):
    options, kinds = split(takers, 0, fuel=3000)
    advance = Explorer.advance

    def interrupted(explorer, *arguments):
        if kinds.total() > 5:
            raise KeyboardInterrupt
        return advance(explorer, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Explorer, "advance", interrupted)
        carole.bits(9, minimize="mean", checkpoint=tmp_path, proof=False, **options)
    resumed = carole.bits(9, minimize="mean", checkpoint=tmp_path, jobs=1)
    assert (resumed.status, resumed.total) == ("proved", BITS_9)


@pytest.mark.parametrize(("minimize", "seed"), [*product(["worst", "mean"], range(3))])
def test_workers_share_the_first_questions_of_a_table(split, minimize, seed):
    rows = lopsided(16, 10, seed, 0.3)
    options, _ = split("workers", seed)
    result = carole.solve(table(rows), minimize=minimize, **options)
    found = result.value if minimize == "worst" else result.total
    assert (result.status, found) == ("proved", brute.optimum(rows, minimize))


def test_a_cluster_that_loses_every_task_is_given_up(split, caplog):
    options, _ = split("workers", 0, fuel=3000, loss=1)
    result = carole.solve(bit_game(9, 0), minimize="mean", stop="know", proof=False, **options)
    assert result.total == BITS_9
    assert caplog.text.count("A task is lost") == 1
