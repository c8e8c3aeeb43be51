"""Both checkers give one verdict on packings, hats, and fixed questions with lies."""

import json
import random
from fractions import Fraction
from itertools import product

import pytest

import carole
from carole.subjects.codes.commands import pack
from tests.proofs.test_code_forgeries import FORGERIES, SOLVERS, genuine
from tests.proofs.test_lean import accepts, lean, mutations, same_verdicts  # noqa: F401
from tests.support import brute_codes as brute
from tests.support.forging import altered

pytestmark = pytest.mark.slow


def written(result):
    return json.loads(bytes(result.certificate))


def test_every_forgery_is_rejected(lean, tmp_path):  # noqa: F811
    forged = [altered(genuine(name), changes) for name, changes, _ in FORGERIES]
    assert not any(same_verdicts(lean, tmp_path, forged))


@pytest.mark.parametrize("name", SOLVERS)
def test_the_checkers_agree_on_mutations(name, lean, tmp_path):  # noqa: F811
    original = genuine(name)
    certificates = [original, *mutations(original, 199, random.Random(0))]
    assert set(same_verdicts(lean, tmp_path, certificates)) == {True, False}


def test_known_values(lean):  # noqa: F811
    """The perfect codes of Hamming and Golay, extended or not, and OEIS A000983."""
    for n, d, base, size in [(23, 7, 2, 2**12), (24, 8, 2, 2**12), (11, 5, 3, 3**6)]:
        accepts(pack(n, d, base=base), size)
    accepts(pack(128, 4), 2**120)
    accepts(carole.liar(10**6, lies=1, fixed=True), 25)
    accepts(carole.liar(questions=23, lies=3, fixed=True), 2**12)
    for n, lost in enumerate([1, 2, 2, 4, 7, 12, 16, 32], 1):
        accepts(carole.hats(n), 1 - Fraction(lost, 2**n))


def test_biased_hats(lean):  # noqa: F811
    for n, bias in product([1, 2, 3, 4], ["0", "1/10", "2/5", "2/3", "1"]):
        accepts(carole.hats(n, bias=bias), brute.best_chance(n, Fraction(bias)))


def test_the_distance_of_a_random_code(lean, tmp_path):  # noqa: F811
    """With many rows the checkers compare syndromes, and with few they compare words."""
    draw = random.Random(0)
    certificates = []
    truths = []
    for base, count, checks in product([2, 3, 4], range(8), range(6)):
        if base**count > 128:
            continue
        space = ["".join(map(str, word)) for word in brute.space(checks, base)]
        offsets = draw.sample(space, min(len(space), draw.randint(1, 2)))
        code = {"rows": draw.choices(space, k=count), "offsets": offsets}
        n = count + checks
        distance = brute.distance(brute.words_of(code, base))
        for d in range(1, min(n, 5) + 1):
            changes = {
                "problem": {
                    "game": "pack",
                    "length": f"{n}",
                    "distance": f"{d}",
                    "base": f"{base}",
                },
                "claim": {"lower": "1", "upper": str(base**n)},
                "strategy": code,
                "adversary": {"shorten": n, "rule": "length"},
            }
            certificates.append(altered(genuine("hamming"), changes))
            truths.append(d <= distance)
    assert same_verdicts(lean, tmp_path, certificates) == truths


def test_each_upper_bound_at_its_edge(lean, tmp_path):  # noqa: F811
    """The multipliers that were found, and each other rule, with bounds near the true one."""
    certificates = []
    for n, d, base in [(8, 3, 2), (9, 4, 2), (9, 5, 2), (10, 6, 2), (5, 4, 3), (5, 4, 4)]:
        original = written(pack(n, d, base=base))
        upper = int(original["claim"]["upper"])
        rules = [original["adversary"]["rule"], "sphere", "length"]
        for rule, shorten, bound in product(rules, range(3), range(upper - 2, upper + 9)):
            adversary = {"shorten": shorten, "rule": rule}
            claim = {"lower": "1", "upper": str(bound)}
            certificates.append(altered(original, {"adversary": adversary, "claim": claim}))
    assert set(same_verdicts(lean, tmp_path, certificates)) == {True, False}


def test_a_bound_on_a_chance_need_not_be_that_of_a_strategy(lean, tmp_path):  # noqa: F811
    """Three players win 6 deals of 8, so any bound under 7/8 rests on the same refutation."""
    uppers = ["3/4", "6/7", "7/8", "1", "5/7"]
    certificates = [altered(genuine("hats"), {"claim upper": upper}) for upper in uppers]
    certificates.append(altered(genuine("hats"), {"claim lower": "5/7"}))
    assert same_verdicts(lean, tmp_path, certificates) == [True] * 4 + [False] * 2
