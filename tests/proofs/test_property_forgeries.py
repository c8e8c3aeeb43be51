"""Certificates for the figures of one code: forged rule by rule, and against the definitions."""

import json
import random
from functools import cache, reduce
from itertools import product

import pytest

import carole
from carole.proofs import checker
from carole.proofs.certify import InternalError
from carole.proofs.checker.manifest import check_folder, digest
from tests.support import brute_codes as brute
from tests.support.forging import GONE, altered, mutate

code = carole.code
ORIGINALS = {
    "hamming": lambda: code.hamming(3),
    "extended": lambda: code.hamming(3, extended=True),
    "tetracode": lambda: code.hamming(2, base=3),
    "quaternary": lambda: code.check(["123"], generator=True, base=4, only="size"),
    "octal": lambda: code.repetition(2, base=8, only="size"),
    "vasilev": lambda: code.vasilev(4),
    "lexicode": lambda: code.lexicode(6, 3),
    "quaternary lexicode": lambda: code.lexicode(3, 2, base=4),
    "ternary lexicode": lambda: code.lexicode(4, 2, base=3, only="size"),
    "list": lambda: code.check(["00000", "11100", "00111"]),
    "additive": lambda: code.check(["00", "11"], base=4),
    "no field": lambda: code.repetition(2, base=6),
    "repetition": lambda: code.repetition(41),
    "distance": lambda: code.golay(only="distance"),
}


@cache
def original(name):
    return json.loads(bytes(ORIGINALS[name]().certificate))


def verdict(certificate):
    return checker.check_text(json.dumps(certificate).encode())


def value(figure, number):
    return {f"strategy {figure}": number, "claim lower": number, "claim upper": number}


AS_LEXICODE = {"problem code": "lexicode", "problem n": "5", "problem d": "3"}
ONLY_RADIUS = {"strategy distance": GONE, "strategy perfect": GONE}
FORGERIES = [
    ("hamming", {"problem r": "4"}, "the length that r gives"),
    ("repetition", {"problem n": "42"}, "the length that n gives"),
    ("extended", {"problem extended": GONE}, "the length that r gives"),
    ("hamming", {"problem base": "257"}, "too large"),
    ("hamming", {"problem words columns 0 0": "1"}, "does not keep the sum"),
    ("tetracode", {"problem words columns 0 2": "0"}, "does not keep the sum"),
    ("hamming", {"problem words columns 4 1": "7"}, "column 4: 7 is too large"),
    ("hamming", {"problem words offsets 0": "8"}, "offsets: 8 is too large"),
    ("hamming", {"problem words offsets": ["0", "0"], **value("size", "32")}, "none twice"),
    ("hamming", {"problem words offsets": [], **value("size", "0")}, "at least one"),
    ("hamming", {"problem words powers": GONE}, "'powers' is missing"),
    ("no field", {"problem words powers": [*"12345"]}, "unknown key 'powers'"),
    ("quaternary", {"problem words powers": [*"122"]}, "each other digit"),
    ("octal", {"problem words powers": [*"1234567"]}, "powers: it does not keep"),
    ("hamming", {"claim lower": "15"}, "both bounds"),
    ("distance", {"problem figure": "size"}, "both bounds"),
    ("hamming", {"strategy length": "8"}, "another number of columns"),
    ("hamming", value("size", "17"), "another number of words"),
    ("distance", value("distance", "8"), "do not differ in just 8"),
    ("distance", value("distance", "6"), "do not differ in just 6"),
    ("vasilev", {"strategy distance": "4"}, "do not differ in just 4"),
    ("repetition", {"strategy distance": "42"}, "do not differ in just 42"),
    ("repetition", {"strategy distance": "40", "strategy perfect": "no"}, "in just 40"),
    ("extended", {"strategy covering_radius": "1", **ONLY_RADIUS}, "some word is over 1"),
    ("extended", {"strategy covering_radius": "3"}, "every word is under 3"),
    ("repetition", {"adversary far": "0"}, "it is under 20 away"),
    ("repetition", {"strategy covering_radius": "19"}, "no word is further"),
    ("list", {"adversary far": "9", "strategy covering_radius": "2"}, "no word is further"),
    ("hamming", {"adversary far": "1"}, "only for a list"),
    ("repetition", {"adversary far": GONE}, "a table may have at most"),
    ("hamming", {"strategy perfect": "no"}, "say otherwise"),
    ("extended", {"strategy perfect": "yes"}, "say otherwise"),
    ("hamming", {"strategy distance": GONE}, "it needs the distance"),
    ("vasilev", {"strategy linear": "yes", "adversary": {}}, "not closed under sums"),
    ("hamming", {"problem words offsets 0": "1"}, "not closed under sums"),
    ("additive", {"strategy linear": "yes", "adversary stray": GONE}, "under multiples"),
    ("no field", {"strategy linear": "yes"}, "no field of 6"),
    (
        "quaternary",
        {"strategy linear": "yes", "problem words columns 0": ["0", "1", "4", "5"]},
        "a column does not keep multiples",
    ),
    ("hamming", {"strategy linear": "no"}, "'stray' is missing"),
    ("hamming", {"strategy linear": "no", "adversary stray": ["1", "0"]}, "two words of the code"),
    ("hamming", {"strategy linear": "no", "adversary stray": ["7", "25"]}, "are in the code"),
    ("lexicode", {"problem d": "4"}, "at least d"),
    ("lexicode", {"problem d": "2"}, "a column is not the least"),
    ("lexicode", {"problem words columns 0 1": "7"}, "a column is not the least"),
    ("lexicode", ONLY_RADIUS, "its distance must be stated"),
    ("list", AS_LEXICODE, "is left out"),
    ("ternary lexicode", {"problem d": "1"}, "is left out"),
    (
        "tetracode",
        AS_LEXICODE | {"problem n": "4", "problem r": GONE},
        "must be a list of words, or closed under nim-sum",
    ),
]


@pytest.mark.parametrize(("name", "changes", "reason"), FORGERIES, ids=[f[2] for f in FORGERIES])
def test_a_forgery_is_rejected_by_its_own_rule(name, changes, reason):
    assert verdict(original(name)).figures == original(name)["strategy"]
    with pytest.raises(checker.Rejected, match=reason):
        verdict(altered(original(name), changes))


# The meaning of a certificate, by the words of its specification.


def plus(a, b, q):
    p = next((p for p in (2, 3, 5, 7) if q in (p, p**2, p**3)), q)
    return sum((a // p**i + b // p**i) % p * p**i for i in range(max(a, b).bit_length()))


def words_of(problem):
    q = int(problem["base"])
    columns = problem["words"]["columns"]

    def syndrome(word):
        terms = (
            int(column[a]) if column else a * q ** columns[i + 1 :].count(None)
            for i, (a, column) in enumerate(zip(word, columns, strict=True))
        )
        return reduce(lambda s, t: plus(s, t, q), terms)

    offsets = problem["words"]["offsets"]
    return [word for word in brute.space(len(columns), q) if str(syndrome(word)) in offsets]


def greedy(n, d, q):
    taken = []
    for word in brute.space(n, q):
        if all(brute.apart(word, other) >= d for other in taken):
            taken.append(word)
    return taken


def is_linear(words, q, powers):
    if powers is None:
        return False
    times = {0: 0} | {int(a): int(b) for a, b in zip(powers, powers[1:] + powers[:1], strict=True)}
    sums = {tuple(plus(a, b, q) for a, b in zip(u, v, strict=True)) for u in words for v in words}
    return sums | {tuple(times[a] for a in word) for word in words} == set(words)


def require_true(claim):
    problem = claim.problem
    q = int(problem["base"])
    words = words_of(problem)
    n = len(words[0])
    space = brute.space(n, q)
    apart = [[brute.apart(x, word) for word in words] for x in space]
    perfect = any(all(sum(d <= e for d in row) == 1 for row in apart) for e in range(n + 1))
    truth = {
        "length": str(n),
        "size": str(len(words)),
        "distance": str(min(brute.distance(words), n + 1)),
        "covering_radius": str(max(map(min, apart))),
        "perfect": "yes" if perfect else "no",
        "linear": "yes" if is_linear(words, q, problem["words"].get("powers")) else "no",
    }
    assert claim.figures.items() <= truth.items()
    assert str(claim.lower) == str(claim.upper) == truth[problem["figure"]]
    if "lexicode for" in str(claim):
        assert words == greedy(n, int(problem["d"]), q)


@pytest.mark.parametrize(
    "name", ["tetracode", "lexicode", "quaternary lexicode", "list", "additive", "no field"]
)
def test_a_mutation_that_is_accepted_is_true(name):
    draw = random.Random(0)
    require_true(verdict(original(name)))
    for _ in range(150):
        forged = altered(original(name), {})
        mutate(forged, draw)
        try:
            claim = verdict(forged)
        except checker.Rejected:
            continue
        require_true(claim)


@pytest.mark.parametrize(("q", "n"), [(2, 5), (3, 3), (4, 3), (6, 2), (8, 2), (9, 2)])
def test_the_problem_holds_the_code_that_was_asked(q, n):
    draw = random.Random(q)
    results = [code.lexicode(n, d, base=q) for d in range(2, n + 2)]
    for count, generator in product([1, 2, 3], [False, q != 6]):
        rows = draw.sample(brute.space(n, q), count)
        results.append(
            code.check(rows[: n - 1] if generator else rows, base=q, generator=generator)
        )
    for result in results:
        claim = carole.verify(result.certificate)
        assert result.status == "proved"
        assert words_of(claim.problem) == list(result.code)
        require_true(claim)


def test_only_the_lexicode_is_accepted_as_it():
    """Of all binary codes of length 3, as lists."""
    for d, members in product([1, 2, 3, 4], range(1, 256)):
        words = [word for i, word in enumerate(brute.space(3)) if members >> i & 1]
        figures = {"length": 3, "size": len(words), "distance": min(brute.distance(words), 4)}
        changes = {
            "problem n": "3",
            "problem d": str(d),
            "problem words columns": [None] * 3,
            "problem words offsets": [str(i) for i in range(8) if members >> i & 1],
            "strategy": {key: str(figure) for key, figure in figures.items()},
            **value("size", str(len(words))),
        }
        forged = altered(original("lexicode"), changes)
        if words == greedy(3, d, 2):
            assert verdict(forged).lower == len(words)
        else:
            with pytest.raises(checker.Rejected, match="the lexicode"):
                verdict(forged)


def test_a_wrong_distance_is_not_shown_as_proved_for_a_lexicode(monkeypatch):
    monkeypatch.setattr(type(code.lexicode(6, 3).code), "distance", 4)
    with pytest.raises(InternalError, match="do not differ in just 4"):
        code.lexicode(6, 3)


def test_a_vasilev_code_is_stated_as_it_is():
    problem = original("vasilev")["problem"]
    cosets = checker.syndromes.Cosets(problem["words"], 2, lambda: None)
    numbers = code.vasilev(4).code.numbers()
    assert len(numbers) == cosets.size and all(number in cosets for number in numbers)


def test_the_claim_does_not_vouch_for_a_name():
    assert "only the length is checked" in str(verdict(original("hamming")))
    extended = carole.verify(code.lexicode(7, 3, extended=True).certificate)
    assert "named 'extended lexicode n=7 d=3', of which only" in str(extended)


def test_a_cell_cannot_have_other_figures_than_its_certificate(tmp_path):
    carole.tabulate(code.hamming, "2..3", certificate=tmp_path)
    assert check_folder(tmp_path).complete
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert manifest["cells"][1]["figures"]["distance"] == "3"
    forged = altered(manifest, {"cells 1 figures distance": "4", "sha256": GONE})
    (tmp_path / "manifest.json").write_text(json.dumps(forged | {"sha256": digest(forged)}))
    with pytest.raises(checker.Rejected, match="r=3: it has other figures"):
        check_folder(tmp_path)
