"""Each rule for codes has a forgery that it rejects, and no mutation proves anything false."""

import copy
import json
import random
import re
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from carole.proofs.checker.codes import excess, johnson, kinds
from carole.proofs.checker.cosets import Code
from carole.subjects.codes.commands import cover, pack
from tests.support import brute_codes as brute
from tests.support.forging import GONE, altered, mutate
from tests.support.games import check

SOLVERS = {
    "sphere": lambda: cover(7),
    "wee": lambda: cover(8),
    "search": lambda: cover(5),
    "ternary": lambda: cover(3, base=3),
    "repetition": lambda: cover(5, 2),
    "hats": lambda: carole.hats(3),
    "prices": lambda: carole.hats(3, bias="2/3"),
    "biased": lambda: carole.hats(4, bias="3/5"),
    "hamming": lambda: pack(15, 3),
    "program": lambda: pack(8, 3),
    "plotkin": lambda: pack(4, 3),
    "singleton": lambda: pack(4, 3, base=3),
    "liar": lambda: carole.liar(4, lies=1, fixed=True),
    "questions": lambda: carole.liar(questions=5, lies=1, fixed=True),
}
WORSE = "does not exclude a better code"


@cache
def genuine(name):
    return json.loads(bytes(SOLVERS[name]().certificate))


def claim(value):
    return {"claim lower": value, "claim upper": value}


def block(radius, *offsets, rows=()):
    return {"radius": str(radius), "rows": list(rows), "offsets": list(offsets)}


def packing(*offsets, rows=()):
    return {"strategy": {"rows": list(rows), "offsets": list(offsets)}}


FORGERIES = [
    ("sphere", {"problem base": "37"}, "base: expected a number from 2 to 36"),
    ("sphere", {"problem radius": GONE}, "'radius' is missing"),
    ("sphere", {"problem length": "8"}, "add up to too little"),
    ("sphere", {"problem length": "6"}, "add up to too much"),
    ("sphere", {"strategy 0 radius": "2"}, "add up to too much"),
    ("sphere", {"strategy 0 radius": "0"}, "over 0 away"),
    ("sphere", {"strategy 0 rows 0": "000"}, "over 1 away"),
    ("sphere", {"strategy 0 rows 0": "012"}, "3 digits in base 2"),
    ("sphere", {"strategy 0 rows 0": "01"}, "3 digits in base 2"),
    ("sphere", {"strategy 0 offsets": []}, "at least one offset"),
    ("sphere", claim("15"), "as many words as claimed"),
    ("sphere", {"strategy 0 offsets": ["000", "001"], **claim("32")}, WORSE),
    ("sphere", {"adversary": None}, WORSE),
    ("sphere", {"adversary": "Sphere"}, "expected an object"),
    ("repetition", {"strategy": [block(2, "00000", "11110")]}, "over 2 away"),
    ("repetition", {"problem radius": "1", "strategy 0 radius": "1"}, "over 1 away"),
    ("wee", {"adversary": "sphere"}, WORSE),
    ("search", {"adversary": "van Wee"}, WORSE),
    ("ternary", {"adversary": "van Wee"}, WORSE),
    ("ternary", {"adversary": ["1/4"] * 4}, WORSE),
    ("search", {"adversary steps": []}, "1 cases open"),
    ("search", {"adversary steps": [0, 0]}, "still allowed"),
    ("search", {"adversary steps": [0, [0] * 26, 1]}, "leave room"),
    ("search", {"adversary steps": [[10**6] * 32]}, "leave room"),
    ("search", {"adversary steps": [[10**6 + 1] * 32]}, "index below"),
    ("search", {"adversary steps": [[1]]}, "expected 32 items"),
    ("sphere", {"adversary": {"steps": [[7812] * 128, 0]}}, "no case is left"),
    ("hats", {"problem bias": "3/2"}, "expected a chance"),
    ("hats", {"claim upper": "17/16", "adversary": None}, "a chance is at most 1"),
    ("hats", claim("7/8"), "does not win with the chance"),
    ("hats", {"strategy": [block(1, "000", "011")]}, "over 1 away"),
    (
        "hats",
        {"problem bias": "9/10", "strategy": [block(1, "000", "111")], **claim("27/100")},
        WORSE,
    ),
    ("biased", {"adversary": ["9", "9", "9", "9", "9"]}, "worth over its cost"),
    ("biased", {"adversary": ["1", "1", "1", "1", "1"]}, WORSE),
    ("hamming", {"strategy rows 0": "0001"}, "differ in under 3 places"),
    ("hamming", {"problem distance": "4"}, "differ in under 4 places"),
    ("hamming", {"claim lower": "2049"}, "as many words as claimed"),
    ("hamming", {"strategy offsets": ["0000", "0000"]}, "none twice"),
    ("hamming", claim("2047"), WORSE),
    ("hamming", {"adversary rule": "length"}, WORSE),
    ("hamming", {"adversary shorten": 15}, WORSE),
    ("hamming", {"adversary shorten": 16}, "index below 16"),
    ("plotkin", packing("0000", "0011"), "differ in under 3 places"),
    ("plotkin", packing("00000", "00111"), "a code of length 4"),
    ("plotkin", {"adversary": None}, "expected an object"),
    ("program", claim("19"), WORSE),
    ("program", {"adversary rule krawtchouk": []}, "do not pay"),
    ("program", {"adversary rule johnson": []}, "do not pay"),
    ("program", {"adversary rule johnson": ["1"] * 4}, "more multipliers"),
    ("program", {"adversary rule krawtchouk 0": "-1"}, "exact number"),
    (
        "singleton",
        {"adversary": {"shorten": 0, "rule": {"krawtchouk": [], "johnson": ["1"]}}},
        "more multipliers",
    ),
    ("liar", {"problem n": "5"}, "as many words as claimed"),
    ("liar", {"problem lies": "2"}, "differ in under 5 places"),
    ("liar", {"problem n": "2"}, WORSE),
    ("liar", {"adversary": None}, "expected an object"),
    ("liar", {"problem questions": "5"}, "unknown key 'n'"),
    ("questions", claim("3"), WORSE),
]


@pytest.mark.parametrize(("name", "changes", "reason"), FORGERIES, ids=lambda x: str(x)[:40])
def test_forgery(name, changes, reason):
    check(genuine(name))
    with pytest.raises(carole.Rejected, match=re.escape(reason)):
        check(altered(genuine(name), changes))


def test_a_search_over_too_many_words_is_rejected():
    forged = altered(
        genuine("sphere"), {"problem length": "11", **claim("256"), "adversary": {"steps": []}}
    )
    forged["strategy"].append(block(0, "", rows=[""] * 4))
    with pytest.raises(carole.Rejected, match="at most 1024 words"):
        check(forged)


def truth(problem):
    game, given = problem["game"], {k: Fraction(v) for k, v in problem.items() if k != "game"}
    x = {key: int(value) for key, value in given.items()}
    if game == "hats":
        return brute.best_chance(x["n"], given["bias"])
    if game == "cover":
        return brute.cheapest_cover(x["length"], x["radius"], x["base"])
    if game == "pack":
        return brute.most_apart(x["length"], x["distance"], x["base"])
    if "questions" in x:
        return brute.most_apart(x["questions"], 2 * x["lies"] + 1)
    return next(q for q in range(9) if brute.most_apart(q, 2 * x["lies"] + 1) >= x["n"])


@pytest.mark.parametrize(
    "name", ["ternary", "hats", "prices", "biased", "plotkin", "singleton", "liar", "questions"]
)
def test_no_mutation_proves_a_false_claim(name):
    draw, accepted = random.Random(0), 0
    for _ in range(400):
        forged = copy.deepcopy(genuine(name))
        for _ in range(draw.randint(1, 2)):
            mutate(forged, draw)
        try:
            found = check(forged)
        except carole.Rejected:
            continue
        accepted += 1
        assert found.lower <= truth(forged["problem"]) <= found.upper
    assert accepted < 200


@st.composite
def codes(draw):
    q = draw(st.sampled_from([2, 2, 3, 4]))
    word = st.text("0123"[:q], min_size=(r := draw(st.integers(0, 6 - q))), max_size=r)
    rows = draw(st.lists(word, max_size=5 - q))
    return q, {"rows": rows, "offsets": draw(st.lists(word, min_size=1, max_size=3, unique=True))}


@given(codes())
def test_the_checker_measures_a_code_as_brute_force_does(drawn):
    q, written = drawn
    code, words = Code(written, q, "code", lambda: None), brute.words_of(written, q)
    assert code.size == len(set(words))
    distance, radius = brute.distance(words), brute.radius(words, q)
    for d in range(1, code.length + 3):
        assert code.balls_are_apart(d) == code.words_are_apart(d) == (distance >= d)
    code.require_radius(radius)
    if radius:
        with pytest.raises(carole.Rejected):
            code.require_radius(radius - 1)
    if q == 2:
        assert code.mass(3, 7) == sum(3 ** word.count(0) * 7 ** word.count(1) for word in words)


@given(st.sampled_from([(4, 2), (3, 3)]), st.booleans(), st.data())
def test_words_of_a_kind_are_just_those_that_a_symmetry_exchanges(shape, renaming, data):
    words = brute.space(*shape)
    picked = data.draw(st.lists(st.sampled_from(words), max_size=3))
    a = data.draw(st.integers(0, len(words) - 1))
    kind = kinds(*shape, picked, renaming)
    fixing = (g for g in brute.isometries(*shape, renaming) if all(g[w] == w for w in picked))
    assert {g[words[a]] for g in fixing} == {
        w for w, k in zip(words, kind, strict=True) if k == kind[a]
    }


def test_the_theorems_allow_the_codes_that_exist():
    # OEIS A000983; the Golay code; and a code that search finds for K(7, 2).
    for n, radius, size in [(4, 1, 4), (6, 1, 12), (8, 1, 32), (23, 3, 4096), (7, 2, 7), (6, 3, 2)]:
        assert not excess(n, radius, size)
    # The Fano plane, the Steiner system of the Golay code, and their complements.
    assert [johnson(7, 4, 3), johnson(7, 4, 4), johnson(24, 8, 8), johnson(24, 8, 16)] == [
        7,
        7,
        759,
        759,
    ]
