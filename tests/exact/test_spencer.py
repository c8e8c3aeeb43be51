"""Spencer's arithmetic and strategies, against minimax and published values."""

import csv
from fractions import Fraction
from functools import cache
from itertools import count, product
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.shared import SHARED
from carole.exact import liar
from carole.exact import spencer_play as play
from carole.support.errors import InputError
from tests.support.games import needs_shared


def replies(position, move):
    """Each chip that disagrees with the reply moves one cell to the right."""
    others = [x - v for x, v in zip(position, move, strict=True)]
    return [
        tuple(a + b for a, b in zip(stay, (0, *shift[:-1]), strict=True))
        for stay, shift in ((move, others), (others, move))
    ]


def all_moves(position):
    return product(*(range(x + 1) for x in position))


@cache
def wins(position, q):
    if sum(position) <= 1 or q == 0:
        return sum(position) <= 1
    return any(
        all(wins(after, q - 1) for after in replies(position, move)) for move in all_moves(position)
    )


@cache
def survives(position, q, moves):
    if moves == 0:
        cells = enumerate(reversed(position))
        return sum(x * comb(q, lies) for spare, x in cells for lies in range(spare + 1)) <= 2**q
    return any(
        all(survives(after, q - 1, moves - 1) for after in replies(position, move))
        for move in all_moves(position)
    )


@cache
def strategy_wins(position, q):
    if q == 0:
        return sum(position) <= 1
    move = play.paul_move(position, q - 1)
    if move is None:
        return False
    assert all(0 <= v <= x for v, x in zip(move, position, strict=True))
    return all(strategy_wins(after, q - 1) for after in replies(position, move))


def start(n, k):
    return (n,) + (0,) * k


def topped_up(chips, q):
    return (*chips, 2**q - liar.weight((*chips, 0), q))


def positions(most, cells):
    return st.lists(st.integers(0, most), min_size=1, max_size=cells).map(tuple)


@st.composite
def turns(draw):
    position = draw(positions(10**30, 6))
    return position, tuple(draw(st.integers(0, x)) for x in position), draw(st.integers(0, 120))


@cache
def answers():
    with (SHARED / "reference" / "liar_ans.csv").open(newline="") as file:
        return {(int(row["q"]), int(row["k"])): int(row["n"]) for row in csv.DictReader(file)}


def test_a_ball_counts_words():
    for q, k in product(range(9), range(11)):
        assert liar.ball(q, k) == sum(word.bit_count() <= k for word in range(2**q))


@given(turns())
def test_a_question_shares_out_the_weight(turn):
    position, move, j = turn
    after = [liar.yes(position, move), liar.no(position, move)]
    assert after == replies(position, move)
    if_yes, if_no = (liar.weight(child, j) for child in after)
    assert if_yes + if_no == liar.weight(position, j + 1)
    assert if_yes - if_no == liar.delta(position, move, j)
    assert play.carole_reply(position, move, j) == (if_yes >= if_no)


@pytest.mark.parametrize(
    ("game", "values", "passes"),
    [
        ((5, 5, 1), [30, 17], False),
        ((265, 18, 3), [261820, 131250, 65625, 32815], False),
        ((51, 12, 2), [4029, 2042, 1021], True),
        ((4, 7, 2), [116, 58, 29], True),
        ((1, 3, 3), [8, 4, 2, 1], True),
        ((2, 3, 3), [16, 8, 4, 2], False),
        ((8, 3, 0), [8], True),
    ],
)
def test_known_bounds(game, values, passes):
    assert (liar.bounds(*game), liar.passes(*game)) == (values, passes)


def test_the_test_accepts_a_loss():
    assert liar.passes(4, 7, 2) and not wins((4, 0, 0), 7)


def test_exactly_the_numbers_up_to_the_largest_pass():
    for k in range(6):
        for q in range(k, 2 * k + 9):
            passing = [n for n in range(liar.volume_bound(q, k) + 3) if liar.passes(n, q, k)]
            assert passing == list(range(liar.largest_passing(q, k) + 1))


@given(st.integers(12, 900), st.integers(0, 12))
def test_the_largest_passing_is_the_boundary(q, k):
    n = liar.largest_passing(q, k)
    assert liar.passes(n, q, k) and not liar.passes(n + 1, q, k)


def test_pelc_agrees_with_minimax():
    for n in range(1, 18):
        assert liar.pelc(n) == next(q for q in count() if wins((n, 0), q))


def test_pelc_agrees_with_spencer():
    for q in range(1, 300):
        n = liar.pelc_largest(q)
        assert n == liar.largest_passing(q, 1)
        assert liar.pelc(n) <= q < liar.pelc(n + 1)


@needs_shared
@pytest.mark.parametrize(
    ("k", "wrong"), [(1, ()), (2, range(7, 13)), (3, range(9, 18)), (4, range(11, 23))]
)
def test_where_the_test_is_wrong(k, wrong):
    excess = {q: liar.largest_passing(q, k) - answers()[q, k] for q in range(k, 61)}
    assert min(excess.values()) == 0
    assert [q for q in excess if excess[q]] == list(wrong)


@needs_shared
@pytest.mark.parametrize(("k", "first"), [(1, 1), (2, 13), (3, 18), (4, 23), (5, 28)])
def test_surviving_is_winning_when_q_is_large(k, first):
    for q in range(first, 61, 3):
        n = answers()[q, k]
        assert play.survives(start(n, k), q) and not play.survives(start(n + 1, k), q)


@given(positions(10**30, 6), st.integers(0, 120))
def test_fictitious_play_halves_and_balances(position, j):
    position = (*position[:-1], position[-1] - liar.weight(position, j + 1) % 2)
    move = play.fictitious_move(position, j)
    rounding = [2 * v - x for v, x in zip(move[:-1], position[:-1], strict=True) if 2 * v != x]
    assert rounding == [(-1) ** i for i in range(len(rounding))]
    if_yes, if_no = (liar.weight(child, j, fictitious=True) for child in replies(position, move))
    assert if_yes == if_no


@given(positions(10**30, 6), st.integers(0, 12))
def test_perfect_play_is_repeated_halving(position, rounds):
    expected = position
    for _ in range(rounds):
        expected = replies(expected, [Fraction(x, 2) for x in expected])[0]
    assert play.perfect_play(position, rounds) == expected


def test_the_endgame_always_wins():
    for k, q in product(range(6), range(1, 10)):
        for cell in range(k + 1):
            assert strategy_wins(topped_up([int(i == cell) for i in range(k)], q), q)


@pytest.mark.parametrize(("k", "q"), [(1, 5), (1, 60), (2, 23), (2, 60), (3, 73), (3, 150)])
def test_paul_beats_every_reply_with_enough_pennies(k, q):
    n = (2**q - 2 * q**k) // liar.ball(q, k)
    assert n > 1
    assert strategy_wins(start(n, k), q)
    assert strategy_wins(topped_up(start(n, k - 1), q), q)


def test_fictitious_play_can_break_down_in_a_won_game():
    # Halving gives Delta_5 = C(5, 3) + 2 v_3 - 8, which is 0 only for v_3 = -1.
    assert play.paul_move((1, 0, 2, 8), 5) is None
    # A million secrets need 25, 29 and 33 questions with one, two and three lies.
    assert strategy_wins(start(10**6, 1), 25) and strategy_wins(start(10**6, 2), 29)
    assert not strategy_wins(start(10**6, 3), 33)


def test_paul_gives_up_on_lost_positions():
    assert play.paul_move((6, 0), 4) is None
    assert play.paul_move((5, 0), 4) is None
    assert strategy_wins((3, 7, 1763), 11) and not strategy_wins((29, 8, 9), 11)


@pytest.mark.parametrize(("n", "q", "k"), [(5, 5, 1), (17, 7, 1), (3, 6, 2), (5, 7, 2), (3, 8, 3)])
def test_carole_beats_every_move_when_the_test_fails(n, q, k):
    reached = {start(n, k)}
    for j in reversed(range(q - k, q)):
        reached = {
            replies(position, move)[not play.carole_reply(position, move, j)]
            for position in reached
            for move in all_moves(position)
        }
    least = min(liar.weight(position, q - k) for position in reached)
    assert least >= liar.bounds(n, q, k)[-1] > 2 ** (q - k)


@pytest.mark.parametrize("box", [(9,), (9, 6), (5, 3, 4), (3, 2, 2, 2)])
def test_survival_agrees_with_brute_force(box):
    for position in all_moves(box):
        q = next(q for q in count() if liar.weight(position, q) <= 2**q)
        for moves in range(min(q, 3) + 1):
            expected = survives(position, q, moves)
            assert play.survives(position, q, moves) == expected
            # The search may fall back on any division into small and large cells.
            for few in range(3):
                assert play._Survival(q - moves, few, 10**6, {}).survives(position, q) == expected


def test_to_survive_every_move_is_to_win():
    for position, q in product(all_moves((3, 2, 2)), range(9)):
        assert play.survives(position, q, q) == wins(position, q)


def test_survival_of_large_positions():
    assert play.survives(start(10**6, 3), 33) and not play.survives(start(10**6, 3), 32)
    assert play.survives(start(1030090, 4), 36) and not play.survives(start(1030091, 4), 36)
    assert play.survives(start(10**30, 6), 133) and not play.survives(start(10**30, 6), 132)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (liar.ball, (-1, 0), "q must not be negative"),
        (liar.ball, (5, 1.0), "k must be a whole number"),
        (liar.pelc, (True,), "n must be a whole number"),
        (liar.weight, ((), 3), "tuple of k"),
        (liar.weight, (5, 3), "tuple of k"),
        (liar.weight, ((1, -1), 3), r"position\[1\] must not be negative"),
        (liar.yes, ((5, 0), (2,)), "has 1 counts"),
        (liar.no, ((5, 0), (2, 1)), r"move\[1\] asks about more"),
        (liar.delta, ((29, 8, 9), (15, 4, -18), 10), r"move\[2\] must not be negative"),
        (liar.modulus, (5, 2, 3), "at most k"),
        (liar.passes, (1, 1, 2), "q >= k"),
        (liar.largest_passing, (1, 2), "q >= k"),
        (play.fictitious_move, ((1, 0), 1), "odd"),
        (play.perfect_play, ((1, 0), -1), "rounds must not"),
        (play.endgame_move, ((1, 0), 4), "missing pennies"),
        (play.endgame_move, ((2, 0), 2), "at most one chip"),
        (play.paul_move, ((1, 0), -1), "j must not"),
        (play.survives, ((1, 0, 0), 1), "at most q"),
        (play.survives, ((2**300 // 301, 0), 300, 300), "out of reach"),
    ],
)
def test_bad_arguments(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)


def test_survival_refuses_rather_than_guess():
    with pytest.raises(InputError, match="out of reach in 10 steps"):
        play.survives((51, 0, 0), 12, 12, steps=10)
