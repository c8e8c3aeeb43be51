"""One lie and comparisons only, against a minimax that counts the lies about every number."""

import csv
import itertools
import random
from functools import cache

import pytest

from benchmarks.shared import SHARED
from carole.search.liar import threshold
from carole.search.liar.threshold import ThresholdSearch
from carole.support.clock import Clock, Stop
from carole.support.errors import InputError
from tests.support.games import needs_shared


def new_search(memory=2**28):
    return ThresholdSearch(memory, Clock())


def after(lies, cut, yes):
    """The lies about each candidate, once "Is it among the lowest `cut`?" has its reply."""
    counts = (told + ((i < cut) != yes) for i, told in enumerate(lies))
    return tuple(told for told in counts if told <= 1)


@cache
def minimax(lies, questions):
    if len(lies) <= 1 or len(lies) > 2**questions:
        return len(lies) <= 1
    return any(cut_wins(lies, cut, questions) for cut in range(1, len(lies)))


def cut_wins(lies, cut, questions):
    return all(minimax(after(lies, cut, yes), questions - 1) for yes in (True, False))


@cache
def largest_by_minimax(questions):
    return next(n for n in itertools.count(1) if not minimax((0,) * (n + 1), questions))


def reference(questions):
    with (SHARED / "reference" / "liar_threshold.csv").open(newline="") as file:
        return {int(row["q"]): int(row["n"]) for row in csv.DictReader(file)}[questions]


def play(search, n, questions, secret, lie_at):
    """The numbers that remain. Those lied about at most once, and never, are two ranges."""
    possible = clean = range(n)
    spare = range(0)  # once no number is clean, the possible ones may lie in two pieces
    for turn in range(questions):
        if len(possible) + len(spare) == 1:
            break
        if clean:
            flanks = clean.start - possible.start, possible.stop - clean.stop
            cut = search.cut(flanks[0], len(clean), flanks[1], questions - turn)
        else:
            cut = search.cut(len(possible), 0, len(spare), questions - turn)
        assert 0 < cut < len(possible) + len(spare)
        bound = possible[cut] if cut < len(possible) else spare[cut - len(possible)]
        side = range(bound) if (secret < bound) != (turn == lie_at) else range(bound, n)
        possible, spare = overlap(possible, side), overlap(spare, side)
        if overlap(clean, side):
            possible = range(min(possible.start, clean.start), max(possible.stop, clean.stop))
        elif clean:
            possible, spare = sorted((possible, clean), key=lambda piece: piece.start)
        clean = overlap(clean, side)
    return [*possible[:2], *spare[:2]]


def overlap(one, other):
    return range(max(one.start, other.start), min(one.stop, other.stop))


@pytest.mark.parametrize("questions", range(9))
def test_values_agree_with_minimax(questions):
    search, truth = new_search(), largest_by_minimax(questions)
    assert search.largest(questions) == search.lower == search.upper == truth
    for n in range(1, 2 * truth + 2):
        assert search.wins(n, questions) == (n <= truth)


@pytest.mark.parametrize("questions", range(8))
def test_every_small_position_has_a_cut_just_if_minimax_wins_it(questions):
    search, flanks = new_search(), [*range(8), 13, 17, 33]
    for left, clean, right in itertools.product(flanks, range(9), flanks):
        lies = (1,) * left + (0,) * clean + (1,) * right
        if len(lies) >= 2 and minimax(lies, questions):
            cut = search.cut(left, clean, right, questions)
            assert 0 < cut < len(lies) and cut_wins(lies, cut, questions)
        else:
            with pytest.raises(ValueError, match="need"):
                search.cut(left, clean, right, questions)


@needs_shared
@pytest.mark.parametrize("questions", range(26))
def test_reference_values(questions):
    assert new_search().largest(questions) == reference(questions)


@pytest.mark.parametrize("questions", range(9))
def test_cuts_find_every_secret_wherever_the_lie_falls(questions):
    search = new_search()
    for n in range(1, largest_by_minimax(questions) + 1):
        for secret, lie_at in itertools.product(range(n), [None, *range(questions)]):
            assert play(search, n, questions, secret, lie_at) == [secret]


@pytest.mark.parametrize(
    ("n", "questions"), [(10**6, 25), (10**6, 26), (10**9, 40), (2, 60), (10**16, 60)]
)
def test_large_games_are_won_in_play(n, questions):
    search, draw = new_search(), random.Random(questions)
    assert search.wins(n, questions)
    for lie_at in [None, *range(questions)]:
        secret = draw.randrange(n)
        assert play(search, n, questions, secret, lie_at) == [secret]


def test_numbers_beyond_a_machine_word_are_lost():
    assert not new_search().wins(10**30, 60)


@pytest.mark.parametrize("questions", [-1, 61])
def test_the_limit_on_questions_is_named(questions):
    search = new_search()
    for call, arguments in (search.wins, [1]), (search.largest, []), (search.cut, [0, 2, 0]):
        with pytest.raises(InputError, match="0 to 60 questions"):
            call(*arguments, questions)


@pytest.mark.parametrize(("memory", "most"), [(200, 11), (2**12, 13), (2**16, 17), (2**20, 21)])
def test_a_tiny_memory_changes_no_value(memory, most):
    tiny, ample = new_search(memory), new_search()
    for questions in range(most + 1):
        assert tiny.largest(questions) == ample.largest(questions)
        assert sum(array.nbytes for array in tiny.memo) <= memory
    assert ample.memo.used[0] > len(tiny.memo.entries)


def test_a_stop_at_any_moment_leaves_true_bounds_and_a_sound_memo(monkeypatch):
    monkeypatch.setattr(threshold, "SLICE", 20)
    monkeypatch.setattr(threshold, "ENTRIES_PER_TICK", 3)
    truth = largest_by_minimax(8)
    for moment in itertools.count():
        search = new_search(1000)

        def tick(ticks=itertools.count(), moment=moment):  # noqa: B008
            if next(ticks) == moment:
                raise Stop

        search.clock.tick = tick
        try:
            search.largest(8)
        except Stop:
            assert search.lower <= truth <= search.upper
            assert search.largest(8) == truth
        else:
            break
    assert moment > 20
