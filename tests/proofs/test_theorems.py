"""The catalogue: each entry behaves as recorded, and notices when its formula is changed."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import comb

import pytest

import carole
from carole.core.options import RunOptions
from carole.exact import hats, liar, turning
from carole.exact.cards.strategies import LEAST_ERROR, MOST_CORRECT
from carole.exact.codes import families
from carole.exact.spencer_play import perfect_play, survives
from carole.proofs.checker.liar import Referee
from carole.proofs.theorems import blog, cards
from carole.proofs.theorems.catalogue import CATALOGUE
from carole.proofs.theorems.searches import Searches
from carole.proofs.theorems.spencer import filled
from carole.search.trees.davis import STRATEGIES
from carole.subjects.theorems import check_entry
from carole.support.clock import Clock
from tests.support.games import ROOT


def more(formula):
    return lambda *arguments: formula(*arguments) + 1


def less(formula):
    return lambda *arguments: formula(*arguments) - 1


def instead(other):
    return lambda formula: other


def first_more(formula):
    return lambda *arguments: (formula(*arguments)[0] + 1, *formula(*arguments)[1:])


def last_more(formula):
    return lambda *arguments: (*formula(*arguments)[:-1], formula(*arguments)[-1] + 1)


def slide_move(x, y):
    return (x ^ y).bit_count() <= 2


def optimum(deck, tick):
    return cards.counted(MOST_CORRECT, deck, tick)[0], cards.counted(LEAST_ERROR, deck, tick)[1]


# For each entry that holds, ways to break its formula.
BREAKS = {
    "weight-identity": [more, instead(lambda position, j: liar.weight(position[::-1], j))],
    "volume-bound": [instead(lambda position, q: liar.weight(position, q) < 2**q)],
    "endgame-lemma": [last_more, instead(lambda position, j: (*position[:-1], position[-1] // 2))],
    "main-theorem": [instead(lambda k, q, c: c * q ** (k - 1))],
    "translation": [instead(lambda position, q: (position[:-1], q - 4))],
    "perfect-play-formula": [instead(lambda position, r: perfect_play(position, r + 1))],
    "fictitious-error": [less],
    "pelc": [more, less, instead(lambda n: next(q for q in range(99) if n * (q + 1) <= 2**q))],
    "spencer-necessity": [less],
    "spencer-sufficiency": [more, instead(liar.volume_bound)],
    "asymptotic-answer": [more, less],
    "survival": [instead(lambda position, q: survives(position, q, len(position) - 2))],
    "liar-conjecture": [more, instead(lambda q, k: liar.largest_passing(max(q, k), k))],
    "equivalent-strategies": [
        instead(lambda word, order, mask: f"{(int(word, 2) + mask) % 2 ** len(word):b}")
    ],
    "fixed-extension": [lambda extend: lambda guesses: extend(guesses)[:-1]],
    "n-guesses": [more, less],
    "fixed-counts": [more, instead(lambda n: n)],
    "fixed-sets": [lambda quoted: lambda n: quoted(n)[1:]],
    "try-possible-table": [first_more, last_more],
    "minimizing-table": [first_more, last_more],
    "minimizing-candidates": [less],
    "find-ones": [first_more, last_more],
    "three-hats": [instead(lambda others: others[0] if others[0] == others[1] else hats.PASS)],
    "guesses-balance": [more],
    "no-sure-win": [less],
    "losses-cover": [less],
    "perfect-strategies": [lambda strategy_of: lambda code: -strategy_of(code)],
    "perfect-chance": [instead(lambda n: Fraction(n + 1, n + 2))],
    "perfect-lengths": [instead(lambda n: n % 2 == 1), instead(lambda n: n < 4 and n != 2)],
    "nim-sums": [instead(lambda kind: "P")],
    "nim-strategy": [instead(lambda heaps: sum(heaps) % 2)],
    "nim-moves": [instead(slide_move), instead(lambda x, y: x > y)],
    "nim-code": [instead(lambda n: families.greedy(n, 4).numbers())],
    "nim-code-perfect": [instead(lambda n: n % 4 == 3 or n == 1)],
    "turning-games": [lambda code: lambda n, t: code(n, t + 1)],
    "ball-size": [less],
    "slide-examples": [
        lambda quoted: lambda key: "1000101" if "47" in key else quoted(key),
        lambda quoted: lambda key: quoted(key)[1:] if "basis" in key else quoted(key),
        lambda quoted: lambda key: quoted(key)[1:] if "matrix" in key else quoted(key),
    ],
    "hamming-decoding": [instead(lambda word: turning.grundy(word, range(15)))],
    "hamming-identity": [first_more, last_more],
    "golay-perfect": [first_more, instead(lambda: (23, 2))],
    "perfect-parameters": [
        instead(lambda base, n: [3] * ((base, n) == (2, 23))),
        lambda radii: lambda base, n: [2] if (base, n) == (2, 90) else radii(base, n),
    ],
    "binary-search-worst": [instead(lambda low, high: (2 * low + high) // 3)],
    "binary-search-mean": [instead(lambda low, high: (2 * low + high) // 3)],
    "twenty-questions": [instead(int.bit_length)],
    "blog-dictionary": [less],
    "card-table": [lambda quoted: lambda method, kind: quoted(method.replace("b", "a"), kind)],
    "card-counting": [lambda count: lambda method, *rest: count(method.replace("b", "a"), *rest)],
    "card-tie": [instead(lambda deck, tick: cards.counted("1", deck, tick).correct)],
}

# For each false entry: its smallest counterexample, and a repair or ranges that make it hold.
FALSE = {
    "volume-converse": ({"lies": 1, "questions": 4, "n": 3}, lambda q, k: liar.pelc_largest(q)),
    "delta-sign": ({"lies": 1, "j": 1, "position": (1, 0), "move": (0, 0)}, liar.delta),
    "alternating-sum": (
        {"lies": 2, "j": 1, "position": (0, 1, 1), "move": (0, 1, 0)},
        lambda j, k: max(comb(j, i) for i in range(1, k + 1)),
    ),
    "late-middle": (
        {"lies": 1, "questions": 2, "position": (0, 4), "j": 1},
        lambda position, q, j: perfect_play(position, q - j)[-1],
    ),
    "nonpenniness": (
        {"lies": 1, "position": (1, 0)},
        lambda y: sum(spare * chips for spare, chips in enumerate(reversed(y))),
    ),
    "spencer-test": ({"lies": 2, "questions": 7, "n": 3}, {"questions": "23..25"}),
    "minimizing-mean": ({"n": 6}, {"n": "1..5"}),
    "minimizing-worst": ({"n": 7}, {"n": "1..6"}),
    "find-ones-reading": (
        {"n": 2, "secret": "00", "replies": (0, 1)},
        lambda before, after: "1" if after < before else "0",
    ),
    "find-ones-ending": ({"n": 2, "secret": "11"}, lambda secret: secret.endswith(("01", "10"))),
    "nim-moves-uncancelled": ({"n": 1, "heaps": (1, 1), "after": (1,)}, slide_move),
    "only-hamming": ({"r": 4, "n": 15}, {"r": "2..3"}),
    "only-golay": ({"base": 2, "n": 5}, lambda base, n, e: n == 2 * e + 1 or (base, n) == (3, 11)),
    "greedy-optimal": ({"n": 3}, {"n": "1..2"}),
    "card-methods-optimal": ({"ranks": 3, "suits": 2, "score": "correct"}, optimum),
}
# Where a false entry holds only on some ranges, a break that it notices there.
FALSE_BREAKS = {
    "spencer-test": more,
    "minimizing-mean": instead(STRATEGIES["try-possible"]),
    "minimizing-worst": instead(STRATEGIES["try-possible"]),
    "only-hamming": less,
    "greedy-optimal": lambda play: lambda game, clock: play(blog.couples(3), clock),
}
# The slow test of `--all` has their whole default ranges.
NARROWED = {
    "main-theorem": {"questions": "1..10"},
    "volume-converse": {"lies": 1},
    "survival": {"lies": 1},
    "spencer-sufficiency": {"questions": "1..25"},
    "asymptotic-answer": {"questions": "1..25"},
    "liar-conjecture": {"lies": "0..3", "questions": "0..20"},
    "try-possible-table": {"n": "1..16"},
}


def tried(name, formula, ranges=None):
    entry = replace(CATALOGUE[name], formula=formula)
    return check_entry(entry, ranges or NARROWED.get(name, {}), RunOptions())


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_entry_behaves_as_recorded(name):
    result = carole.theorem.check(name, **NARROWED.get(name, {}))
    assert result.as_recorded and result.cases > 0 and result.status == "computed"
    assert result.counterexample == (FALSE[name][0] if name in FALSE else None)
    assert "proved" not in str(result).lower()
    if result.certificate:
        assert str(carole.verify(result.certificate)) in str(result)


def test_every_entry_is_broken_or_repaired_below():
    assert sorted([*BREAKS, *FALSE]) == sorted(CATALOGUE)


@pytest.mark.parametrize(
    ("name", "change"), [(name, change) for name in BREAKS for change in BREAKS[name]]
)
def test_a_broken_formula_is_caught(name, change):
    result = tried(name, change(CATALOGUE[name].formula))
    assert (result.holds, result.as_recorded) == (False, False)
    assert result.counterexample is not None
    assert "fails" in str(result) and result.as_dict()["holds"] is False


@pytest.mark.parametrize("name", FALSE)
def test_a_false_entry_fails_only_for_its_reason(name):
    remedy, formula = FALSE[name][1], CATALOGUE[name].formula
    if callable(remedy):
        result = tried(name, remedy)
    else:
        result = tried(name, formula, remedy)
        assert tried(name, FALSE_BREAKS[name](formula), remedy).holds is False
    assert (result.holds, result.as_recorded) == (True, False)


@pytest.mark.parametrize("name", ["spencer-sufficiency", "asymptotic-answer"])
def test_5k_plus_4_questions_are_not_called_enough_for_ten_lies(name):
    # One translation and Spencer's congruences show that Paul loses with 590,175 numbers.
    adversary = {"reason": [1, "congruence"], "lemmas": []}
    Referee(lambda: None).check_adversary((590_175,) * 11, 54, adversary)
    assert liar.largest_passing(54, 10) == 590_722
    assert liar.volume_bound(54, 10) - 1 > 590_174

    entry = CATALOGUE[name]
    assert "k <= 8" in entry.hypotheses
    assert list(entry.check(None, entry.formula, lies=10, questions=54)) == []


@pytest.mark.parametrize(
    "name", ["minimizing-mean", "minimizing-worst", "nim-moves-uncancelled", "card-methods-optimal"]
)
def test_a_false_statement_of_ours_is_not_blamed_on_an_author(name):
    page = (ROOT / "docs/subjects/errata.md").read_text(encoding="utf-8")
    errors, remarks = page.split("\n## Remarks\n")
    assert "ours" in CATALOGUE[name].source.lower()
    assert name in remarks and name not in errors


def test_sympy_refuses_a_wrong_identity():
    entry = CATALOGUE["hamming-identity"]
    assert carole.theorem.check(entry.name, r=2, base=2).identity is True
    result = tried(entry.name, last_more(entry.formula), {"r": 2})
    assert result.identity is False


def test_the_catalogue_covers_five_texts_and_its_page_lists_it():
    entries = carole.theorem.list()
    page = (ROOT / "docs/subjects/theorems.md").read_text(encoding="utf-8")
    assert len(entries) >= 25
    for text in ("Spencer", "Davis", "Bernstein", "The blog post", "The card study"):
        assert sum(entry.source.startswith(text) for entry in entries) >= 3
    assert [e.name for e in entries if f"| `{e.name}` | {e.recorded} |" not in page] == []


@pytest.mark.parametrize(("k", "q"), [(1, 4), (1, 5), (1, 6), (2, 4), (2, 5), (2, 6)])
def test_the_least_pennies_against_minimax(k, q):
    minimax = Searches(2**30, Clock()).minimax
    least = max((p[-1] + 1 for p in filled(k, q) if not minimax(p, q)), default=0)
    notes = carole.theorem.check("main-theorem", lies=k, questions=q, c=0).notes
    assert notes[-1] == f"  k = {k}, q = {q}: {least}"


def test_positions_are_all_listed():
    everything = [(a, b, 64 - 22 * a - 7 * b) for a in range(9) for b in range(20)]
    assert list(filled(2, 6)) == [p for p in everything if p[-1] >= 0]
    assert list(filled(2, 6, most_pennies=8)) == [p for p in everything if 0 <= p[-1] <= 8]


def test_greedy_loses_however_it_breaks_ties():
    rows = [tuple(row) for row in blog.couples(3).codes.T.tolist()]

    @cache
    def depth(left, greedy):
        splits = [[tuple(r for r in left if r[q] == a) for a in (0, 1)] for q in range(5)]
        splits = [split for split in splits if all(split)]
        evenest = min((max(map(len, split)) for split in splits), default=0)
        allowed = [s for s in splits if not greedy or max(map(len, s)) == evenest]
        return min((1 + max(depth(part, greedy) for part in s) for s in allowed), default=0)

    result = carole.theorem.check("greedy-optimal")
    assert (result.claimed, result.found) == (depth(tuple(rows), True), depth(tuple(rows), False))
    assert result.claimed > result.found


@pytest.mark.slow
def test_wider_ranges():
    check = carole.theorem.check
    assert check("minimizing-mean", n="1..10").notes == ["In this range it fails at n = 6..10."]
    assert check("minimizing-worst", n="1..10").notes == ["In this range it fails at n = 7, 9."]
    assert check("spencer-test", lies="5..6").notes == [
        "k = 5: wrong at q = 13..27; the apparent q_0 is 28.",
        "k = 6: wrong at q = 16..33; the apparent q_0 is 34.",
    ]
    result = check("card-methods-optimal", ranks=13, suits=4)
    assert [round(float(side), 4) for side in (result.claimed, result.found)] == [21.3501, 22.0714]
