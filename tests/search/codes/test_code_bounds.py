"""K(n, R) and A(n, d): published values, brute force, and each construction by its definition."""

import itertools
import json
import signal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from carole.exact.codes.bounds import covering_bound, maximize, packing_bound, program_bounds
from carole.proofs.checker.codes import refute_covering, refute_packing
from carole.search.codes import packings, trials
from carole.search.codes.cosets import Cosets
from carole.search.codes.coverings import Exhaustion, direct_sum, lengthened
from carole.subjects.codes.commands import cover, pack
from carole.support.clock import Clock
from tests.support import brute_codes as brute
from tests.support.games import slow

# OEIS A000983, A005864 and A005865, and Brouwer's table of binary codes.
COVERS = dict(enumerate([1, 2, 2, 4, 7, 12, 16, 32], 1))
DISTANCE_3 = dict(enumerate([1, 1, 2, 2, 4, 8, 16, 20, 40, 72, 144, 256, 512, 1024, 2048], 1))
DISTANCE_5 = dict(enumerate([2, 2, 2, 4, 6, 12, 24, 32, 64, 128, 256], 5))


def idle():
    pass


def digits(result):
    return [tuple(int(c, 36) for c in word) for word in result.words]


@pytest.fixture
def hasty(monkeypatch):
    """Give up on an open problem in a few hundredths of a second."""
    monkeypatch.setattr(trials, "EFFORT", 2**23)


@pytest.mark.parametrize("n", COVERS)
def test_coverings_of_radius_1(n):
    result = cover(n)
    assert (result.status, result.value) == ("proved", COVERS[n])
    assert len(set(result.words)) == COVERS[n]
    assert brute.radius(digits(result), 2) <= 1


@pytest.mark.parametrize("n", sorted(set(DISTANCE_3) - {10, 11}))
def test_packings_at_distance_3(n):
    for result in (pack(n, 3), pack(n + 1, 4)):
        assert (result.status, result.value) == ("proved", DISTANCE_3[n])
        assert len(set(result.words)) == result.value
        assert brute.distance(digits(result)[:64]) >= int(result.problem["distance"])


@pytest.mark.parametrize("n", [10, *slow(11)])
def test_the_two_lengths_that_stay_open(n):
    result = pack(n, 3)
    assert (result.status, result.value) == ("bounds", None)
    assert result.checked == {"lower": DISTANCE_3[n], "upper": 40 * 2 ** (n - 9)}


@pytest.mark.parametrize("n", [*range(5, 12), 15, *slow(12, 13, 14)])
def test_packings_at_distance_5(n):
    result = pack(n, 5)
    assert (result.status, result.value) == ("proved", DISTANCE_5[n])


@pytest.mark.parametrize(
    ("n", "d", "q", "size"),
    [(23, 7, 2, 4096), (12, 6, 3, 729), (13, 3, 3, 3**10), (6, 4, 4, 64), (1023, 3, 2, 2**1013)],
    ids=lambda x: str(x)[:6],
)
def test_perfect_and_separable_codes_are_best(n, d, q, size):
    result = pack(n, d, base=q)
    assert (result.status, result.value) == ("proved", size)


@pytest.mark.parametrize(
    ("n", "r", "q", "size"), [(23, 3, 2, 4096), (11, 2, 3, 729), (101, 50, 2, 2), (5, 1, 4, 64)]
)
def test_perfect_codes_cover_best(n, r, q, size):
    result = cover(n, r, base=q)
    assert (result.status, result.value) == ("proved", size)


@pytest.mark.slow
@pytest.mark.parametrize(("n", "size"), [(9, 62), (10, 120)])
def test_the_search_reaches_the_best_known_coverings(n, size):
    result = cover(n)
    assert result.status == "bounds"
    assert result.checked == {"lower": result.lower, "upper": size}


@pytest.mark.parametrize(("n", "q"), [(1, 2), (2, 2), (3, 2), (4, 2), (2, 3), (3, 3), (2, 4)])
def test_coverings_agree_with_brute_force(n, q):
    for r in range(n + 2):
        result = cover(n, r, base=q)
        assert (result.status, result.value) == ("proved", brute.cheapest_cover(n, r, q))
        assert covering_bound(n, r, q).value <= result.value
        assert brute.radius(digits(result), q) <= r


@pytest.mark.parametrize(("n", "q"), [(1, 2), (4, 2), (5, 2), (6, 2), (3, 3), (4, 3), (2, 6)])
def test_packings_and_every_bound_agree_with_brute_force(n, q):
    for d in range(1 + 2 * (n > 3), n + 2):
        truth, result = brute.most_apart(n, d, q), pack(n, d, base=q)
        assert (result.status, result.value) == ("proved", truth)
        assert brute.distance(digits(result)) >= d
        for bound in (packing_bound(n, d, q), *program_bounds(n, d, q, idle)):
            assert bound.value >= truth
            refute_packing(n, d, q, bound.value + 1, bound.reason, idle)


@given(st.sampled_from([(3, 1, 2), (4, 1, 2), (4, 2, 2), (2, 1, 3), (2, 1, 4)]), st.data())
def test_branch_and_bound_agrees_with_brute_force(shape, data):
    """From no code at all, so that symmetry and prices must not lose the best one."""
    n, r, q = shape
    cost = st.one_of(st.integers(1, 9), st.integers(1, 10**30))
    costs = data.draw(st.one_of(st.tuples(*[cost] * (n + 1)), cost.map(lambda c: (c,) * (n + 1))))
    with pytest.raises(StopIteration) as end:
        cases = Exhaustion(n, r, q, list(costs)).search(10**40)
        while True:
            next(cases)
    verdict = end.value.value
    assert verdict.limit == brute.cheapest_cover(n, r, q, costs)
    refute_covering(n, r, q, list(costs), verdict.limit, {"steps": verdict.steps}, idle)
    with pytest.raises(carole.Rejected):
        refute_covering(n, r, q, list(costs), verdict.limit + 1, {"steps": verdict.steps}, idle)


@given(st.integers(1, 4), st.integers(1, 4), st.data())
def test_the_simplex_method_proves_its_optimum(m, n, data):
    def numbers(least, count):
        return data.draw(st.lists(st.integers(least, 3), min_size=count, max_size=count))

    gains, limits = numbers(-1, n), numbers(0, m + 1)
    rows = [[1] * n, *(numbers(-3, n) for _ in range(m))]
    value, x, y = maximize(gains, rows, limits)

    def dot(a, b):
        return sum((s * t for s, t in zip(a, b, strict=True)), Fraction(0))

    assert min(x + y) >= 0 and dot(gains, x) == value == dot(limits, y)
    assert all(dot(row, x) <= limit for row, limit in zip(rows, limits, strict=True))
    assert all(dot(column, y) >= g for *column, g in zip(*rows, gains, strict=True))


@given(st.sampled_from([2, 2, 3, 4, 5, 6]), st.integers(1, 18), st.integers(1, 12))
def test_every_construction_keeps_its_distance(q, n, d):
    n = n if q == 2 else 1 + n // (q - 1)
    codes = [*packings.quick(n, d, q)]
    if 2 < d <= n:
        codes += [*packings.lexicodes(n, d, q, 2**20, idle)]
        codes += filter(None, [packings.spread(2, n, d, q, 1, idle)])
        codes += packings.residue_codes(n, d, idle) if q == 2 else []
    for code in codes:
        assert code.length <= n
        assert brute.distance(code.words(min(code.size, 40)).tolist()) >= d
        if len(code.offsets) == 1 < code.size <= 2**14:
            assert (code.words()[1:] != 0).sum(axis=1).min() >= d


@given(st.integers(2, 24), st.integers(1, 20))
def test_hadamard_codes_meet_plotkins_bound(size, half):
    code = packings.levenshtein(size, 2 * half)
    assert code.size == size and brute.distance(code.words().tolist()) >= 2 * half
    if size <= 12 and code.length <= 4 * half:  # Plotkin's range, and no matrix is missing.
        assert packing_bound(code.length - 1, 2 * half, 2).value < size


def test_coverings_grow_and_combine():
    pair = Cosets.listed(2, cover(2)._blocks[0].words())
    assert brute.radius(lengthened(pair, 6).words().tolist(), 2) == 1
    blocks = direct_sum(30, 2, 2)
    assert [(b.code.length, b.code.size, b.radius) for b in blocks] == [(15, 2048, 1)] * 2


@pytest.mark.parametrize(
    ("solve", "n", "x", "q"),
    [
        (cover, 9, 1, 2),
        (cover, 21, 1, 2),
        (cover, 40, 7, 2),
        (cover, 9, 2, 6),
        (pack, 16, 3, 2),
        (pack, 29, 12, 2),
        (pack, 200, 5, 2),
        (pack, 14, 7, 3),
        (pack, 9, 4, 12),
    ],
)
def test_open_cases_give_checked_bounds(solve, n, x, q, hasty):
    result = solve(n, x, base=q)
    assert (result.status, result.value) == ("bounds", None)
    assert result.checked == {"lower": result.lower, "upper": result.upper}
    assert "at least" in str(result)


def test_a_code_that_is_too_large_to_check_is_not_called_checked(caplog):
    result = pack(300, 41)
    assert result.checked["lower"] < result.lower and result.checked["upper"] == result.upper
    assert "too large to check" in caplog.text and "only the bounds" in str(result)
    assert result.words is None is result.as_dict()["words"]


def test_without_a_check_nothing_is_proved():
    assert cover(6, proof=False).certificate is None
    result = pack(8, 3, check=False)
    assert (result.status, result.checked) == ("computed", None)
    assert carole.verify(result.certificate).upper == 20


@pytest.mark.parametrize("solve", [lambda **o: cover(9, **o), lambda **o: pack(10, 3, **o)])
def test_a_time_limit_and_ctrl_c_leave_true_bounds(solve, monkeypatch):
    quick = solve(time_limit=0)
    tick = Clock.tick
    ticks = itertools.count()

    def interrupt(self):
        if next(ticks) == 20:
            signal.raise_signal(signal.SIGINT)
        tick(self)

    monkeypatch.setattr(Clock, "tick", interrupt)
    with pytest.raises(carole.Interrupted) as stopped:
        solve(time_limit=60)
    for result in (quick, stopped.value.result):
        truth = 62 if result.problem["game"] == "cover" else 72
        assert result.status == "bounds" and result.lower <= truth <= result.upper


def test_the_same_input_gives_the_same_bytes():
    assert bytes(pack(9, 3).certificate) == bytes(pack(9, 3).certificate)


def test_commands(run, tmp_path):
    done = run(
        "code", "cover", "7", "--radius", "2", "--json", "--certificate", tmp_path / "k.json"
    )
    assert (done.status, done.json["value"], len(done.json["words"])) == (0, "7", 7)
    assert json.loads((tmp_path / "k.json").read_text())["problem"] == done.json["problem"]
    assert "is exactly 7" in run("verify", tmp_path / "k.json").out
    assert run("code", "pack", "4", "3", "--base", "3").out.startswith("A_3(4, 3) is 9.")
    assert run("code", "pack", "10", "3", "--time-limit", "0").status == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cover 0", "N must be at least 1"),
        ("cover 10^6", "N must be at most 1,024"),
        ("cover 5 --radius -1", "negative"),
        ("cover 5 --base 1", "--base must be at least 2"),
        ("pack 5 3 --base 37", "--base must be at most 36"),
        ("pack 5 0", "D must be at least 1"),
        ("pack 5 2.5", "not a whole number"),
    ],
)
def test_bad_input(arguments, message, run):
    done = run("code", *arguments.split())
    assert (done.status, done.out) == (2, "") and message in done.err
