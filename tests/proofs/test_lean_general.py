"""Both checkers give one verdict on tables with costs, priors and overlapping replies."""

import json
import random
import re
from fractions import Fraction
from functools import partial

import pytest

import carole
from benchmarks.shared import SHARED
from tests.proofs.test_lean import accepts, lean, mutations, same_verdicts  # noqa: F401
from tests.proofs.test_messy_forgeries import FORGERIES, GENUINE, certificate
from tests.proofs.test_table_symmetry_forgeries import WORST
from tests.support import brute_messy as brute
from tests.support.forging import altered
from tests.support.games import ROOT, certificate_of, check, needs_shared, rows_of
from tests.support.messy import scattered

pytestmark = pytest.mark.slow

COSTS = [0, 1, 2, 3, Fraction(5, 2)]
WEIGHTS = [0, 1, 4, Fraction(1, 3)]
TABLES = {
    "costs": {"costs": COSTS},
    "priors": {"weights": WEIGHTS},
    "both": {"costs": COSTS, "weights": WEIGHTS},
    "overlaps": {"unknown": 0.2},
    "overlaps and costs": {"unknown": 0.2, "costs": COSTS},
}
GOALS = {
    "worst": {},
    "worst, named": {"stop": "name"},
    "mean": {"minimize": "mean"},
    "mean, named": {"minimize": "mean", "stop": "name"},
    "mean within a depth": {"minimize": "mean", "depth": None},
    "fixed": {"fixed": True},
}
KINDS = [(t, g) for t in TABLES for g in GOALS if not ("overlaps" in t and "mean" in g)]

# Row a wins on question 0, b on 1 and c on 2. The last row is a twin of the first.
WINNING = certificate("W00W 0W00 01W0", "17/7", [0, 1, 2], [], "mean", stop="name", win="W")
WINNING = altered(
    WINNING,
    {
        "problem rows 3 0": WINNING["problem"]["rows"][0][0],
        "problem weights": [*"3121"],
        "problem costs": [*"122"],
        "claim lower": "1",
    },
)

# Five rows in a ring. A cheap question singles out one, and a dear one two neighbors. Counting
# gives four rows a total of only 8, so each cheap question needs the one lemma on four rows.
RING = certificate(
    "10000 01000 00100 00010 00001 11000 01100 00110 00011 10001",
    "14/5",
    [0, 1, 2, 3],
    {"generators": [[1, 2, 3, 4, 0]], "levels": [[[0] * turns for turns in range(5)]]},
    "mean",
    costs=[*"1111199999"],
    weights=[*"11111"],
)
RING_LEMMAS = [["14", None, None, None], ["9", 0, 0, 1]]
SYMMETRIC = {
    "kept": altered(RING, {"adversary lemmas": [*RING_LEMMAS, [0, None, None, "1"]]}),
    "mapped": altered(
        RING, {"adversary lemmas": RING_LEMMAS + [[0, q, 0, str(5 - q)] for q in range(1, 5)]}
    ),
}
ASYMMETRIC = [
    {"adversary lemmas": RING_LEMMAS},
    {"adversary lemmas 2 3": "0"},
    {"adversary generators 0": [1, 2, 3, 4, 4]},
    {"adversary generators 0": [2, 3, 1, 4, 0]},
    {"problem costs 9": "8"},
    {"problem weights 4": "2", "claim lower": "7/3", "claim upper": "3"},
    {"problem rows 4 10": "0"},
]


@pytest.fixture
def agree(lean, tmp_path):  # noqa: F811
    return partial(same_verdicts, lean, tmp_path)


def solved(table, goal, seed):
    """Half of the tables have several rows to a name, and the narrow ones have twins."""
    rows = 7 if "named" in goal else 12  # Naming makes for many more lemmas.
    shape = {"names": rows - 3 if seed % 2 else None, "replies": 2 + seed % 3}
    drawn = scattered(rows, 4 if seed % 4 > 1 else 7, seed, **TABLES[table], **shape)
    options = GOALS[goal] | ({"depth": brute.optimum(*drawn)} if "depth" in goal else {})
    return json.loads(bytes(carole.solve(drawn.game(), **options).certificate))


def by_counting(original):
    """With no adversary: the best claim that Python accepts, and one that is a little higher."""
    nothing = None if original["problem"]["minimize"] == "fixed" else []
    bare = altered(original, {"adversary": nothing})
    try:
        best = check(bare).lower
    except carole.Rejected as error:
        best = Fraction(re.search(r"shows only ([\d/]+)", str(error))[1])
    return [altered(bare, {"claim lower": str(x)}) for x in (best, best + Fraction(1, 10**9))]


def raised_lemmas(original, count, draw):
    lemmas = original["adversary"]
    if type(lemmas) is list:
        for i in draw.sample(range(len(lemmas)), min(count, len(lemmas))):
            yield altered(original, {f"adversary {i} 0": str(int(lemmas[i][0]) + 1)})


def test_the_genuine_ones_are_accepted(agree):
    assert all(agree([*GENUINE.values(), WINNING]))


def test_the_forgeries_are_rejected(agree):
    assert not any(agree(altered(GENUINE[name], changes) for name, changes, _ in FORGERIES))


@pytest.mark.parametrize("options", [{}, {"minimize": "mean"}, {"fixed": True}], ids=str)
def test_a_general_table_is_not_taken_for_a_plain_one(options, agree):
    """Without a change the evidence is good, and with one the claim is false."""
    original = certificate_of(rows_of("01"), **options)
    changes = [{}, {"problem costs": ["1/2"]}, {"problem rows 0 1": ["0", "1"]}]
    assert agree(altered(original, change) for change in changes) == [True, False, False]


def test_priors_bear_only_on_a_mean(agree):
    originals = [certificate_of(rows_of("100 010"), minimize=goal) for goal in ("worst", "mean")]
    assert agree(altered(o, {"problem weights": [*"129"]}) for o in originals) == [True, False]


@pytest.mark.parametrize("name", SYMMETRIC)
def test_symmetry(name, agree):
    original = SYMMETRIC[name]
    assert agree([original]) == [True]
    assert not any(agree(altered(original, changes) for changes in ASYMMETRIC))
    assert set(agree(mutations(original, 200, random.Random(0)))) == {True, False}


def test_a_generator_must_keep_weights_that_bear_on_nothing(agree):
    rows = len(WORST["problem"]["rows"])
    weighted = [altered(WORST, {"problem weights": [w] + ["2"] * (rows - 1)}) for w in "23"]
    assert agree(weighted) == [True, False]


@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_a_winning_reply(minimize, agree):
    """Higher or lower, where larger numbers are likelier, and dearer to guess."""
    numbers = range(1, 9)
    amounts = {"weights": lambda s: s, "costs": lambda q: 1 + q // 3}
    game = carole.Game(numbers, numbers, lambda q, s: (s > q) - (s < q), win=0, **amounts)
    original = json.loads(bytes(carole.solve(game, minimize=minimize).certificate))
    assert "win" in original["problem"]
    assert agree([original, *by_counting(original)]) == [True, True, False]
    assert set(agree(mutations(original, 100, random.Random(0)))) == {True, False}


def test_mutations_of_the_small_ones(agree):
    draw = random.Random(0)
    originals = [*GENUINE.values(), WINNING]
    found = agree(forged for original in originals for forged in mutations(original, 100, draw))
    assert set(found) == {True, False}


@pytest.mark.parametrize(("table", "goal"), KINDS)
def test_solved_tables_and_their_mutations(table, goal, agree):
    draw = random.Random(0)
    originals = [solved(table, goal, seed) for seed in range(4)]
    assert all(agree(originals))
    counted = [bare for original in originals for bare in by_counting(original)]
    assert agree(counted) == [True, False] * len(originals)
    forged = [f for o in originals for f in (*raised_lemmas(o, 5, draw), *mutations(o, 15, draw))]
    assert set(agree(forged)) == {True, False}


@pytest.mark.parametrize("options", [{}, {"stop": "name"}, {"fixed": True}], ids=str)
def test_the_example_of_faults(options, lean):  # noqa: F811
    faults = ROOT / "examples" / "faults.csv"
    accepts(carole.tree(faults, costs="cost", weights="cases", **options))


@needs_shared
@pytest.mark.parametrize("name", ["sponge.csv", "mx_test.nex"])
def test_real_keys(name, lean):  # noqa: F811
    accepts(carole.tree(SHARED / "data" / name))
