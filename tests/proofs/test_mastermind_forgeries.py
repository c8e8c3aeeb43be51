"""Mastermind with distinct codes or black pegs only, against a brute force and forgeries."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import carole
from carole.proofs.checker.games import read_game
from tests.support.forging import GONE, altered
from tests.support.games import check

DISTINCT = {"codes": "distinct"}
BLACK = {"replies": "black"}
BOTH = DISTINCT | BLACK
SMALL = [
    *((pegs, colors, DISTINCT) for pegs, colors in [(1, 1), (1, 3), (2, 2), (2, 4), (3, 4)]),
    *((pegs, colors, BLACK) for pegs, colors in [(2, 1), (1, 3), (2, 3), (3, 2)]),
    *((pegs, colors, BOTH) for pegs, colors in [(2, 4), (3, 3)]),
]


def problem_of(pegs, colors, keys, minimize="worst"):
    sizes = {"pegs": str(pegs), "colors": str(colors)}
    return {"game": "mastermind", "minimize": minimize, "stop": "name"} | sizes | keys


def title(pegs, colors, keys):
    clauses = {
        "codes": ", where no secret or guess repeats a color",
        "replies": ", where a reply is only the number of black pegs",
    }
    return f"Mastermind with {pegs} pegs and {colors} colors" + "".join(map(clauses.get, keys))


def reply_table(pegs, colors, keys):
    """The number of each secret's reply to each guess, straight from the specification."""
    codes = list(product(range(colors), repeat=pegs))
    if "codes" in keys:
        codes = [code for code in codes if len(set(code)) == pegs]
    pairs = [pair for pair in product(range(pegs + 1), repeat=2) if sum(pair) <= pegs]
    pairs.remove((pegs - 1, 1))

    def reply(guess, secret):
        black = sum(a == b for a, b in zip(guess, secret, strict=True))
        white = (Counter(guess) & Counter(secret)).total() - black
        return black if "replies" in keys else pairs.index((black, white))

    return [[reply(guess, secret) for secret in codes] for guess in codes]


def written(pegs, colors, keys, minimize):
    """A certificate from a brute force, with a lemma for every set that play can reach."""
    table = reply_table(pegs, colors, keys)
    everyone = tuple(range(len(table)))
    origins = {everyone: (None, None, None)}  # the set, guess and reply that first led to each set

    def parts(candidates, guess):
        replies = sorted({table[guess][s] for s in candidates if s != guess})
        return {r: tuple(s for s in candidates if table[guess][s] == r) for r in replies}

    @cache
    def best(candidates):
        options = []
        for guess in everyone:
            split = parts(candidates, guess)
            if candidates not in split.values():
                for reply, part in split.items():
                    origins.setdefault(part, (candidates, guess, reply))
                costs = [best(part)[0] for part in split.values()]
                worst = 1 + max(costs, default=0)
                total = len(candidates) + sum(costs)
                options.append((worst if minimize == "worst" else total, guess))
        return min(options)

    def strategy(candidates):
        guess = best(candidates)[1]
        return [guess, *(q for part in parts(candidates, guess).values() for q in strategy(part))]

    value = Fraction(best(everyone)[0], len(table) if minimize == "mean" else 1)
    places = {part: i for i, part in enumerate(sorted(origins, key=len, reverse=True))}
    lemmas = []
    for part in places:
        parent, guess, reply = origins[part]
        lemmas.append([str(best(part)[0]), places.get(parent), guess, reply])
    return {
        "format": 1,
        "problem": problem_of(pegs, colors, keys, minimize),
        "claim": {"lower": str(value), "upper": str(value)},
        "strategy": strategy(everyone),
        "adversary": lemmas,
    }


# The codes are 012, 021, 102, 120, 201 and 210. After 012, one black peg leaves 021, 102 and 210.
# No guess splits those three, but for naming one of them, so they take three more.
BY_HAND = {
    "format": 1,
    "problem": problem_of(3, 3, BOTH),
    "claim": {"lower": "4", "upper": "4"},
    "strategy": [0, 3, 4, 1, 2, 5],
    "adversary": {
        "generators": [[2, 3, 0, 1, 5, 4], [1, 0, 4, 5, 2, 3]],  # Swap colors 0 and 1; 1 and 2.
        "levels": [[[], [0], [1]]],
        "lemmas": [
            ["4", None, None, None],
            [0, None, None, "1"],
            [0, None, None, "2"],
            ["3", 0, 0, 1],
        ],
    },
}
FORGERIES = [
    ({"problem codes": "all"}, "codes: expected one of: distinct"),
    ({"problem codes": "black"}, "codes: expected one of: distinct"),
    ({"problem codes": None}, "codes: expected one of: distinct"),
    ({"problem codes": ["distinct"]}, "codes: expected one of: distinct"),
    ({"problem replies": "white"}, "replies: expected one of: black"),
    ({"problem replies": ""}, "replies: expected one of: black"),
    ({"problem replies": True}, "replies: expected one of: black"),
    ({"problem colors": "2"}, "at least as many colors as pegs"),
    ({"problem colors": "34"}, "at most 32768 codes"),
    ({"problem pegs": "8", "problem colors": "8"}, "at most 32768 codes"),
    ({"problem pegs": "0"}, "expected 1 to 15 pegs"),
    ({"problem codes": GONE}, "ends before every secret is found"),
    ({"problem replies": GONE}, "play is over on its candidates"),
    ({"strategy 5": 6}, "expected an index below 6"),
    ({"strategy": [0, 1, 2, 5, 3, 4]}, "ends before every secret is found"),
    ({"claim lower": "3", "claim upper": "3"}, "the strategy takes 4"),
    ({"adversary lemmas 3 0": "4"}, "lemma 3: it claims 4"),
    ({"adversary lemmas 3 3": 0}, "lemma 3: it claims 3"),
    ({"adversary lemmas 3 3": 3}, "play is over on its candidates"),
    ({"adversary lemmas 3 3": 4}, "reply: expected an index below 4"),
    ({"adversary generators 1": [1, 0, 2, 3, 4, 5]}, "generator 1: it changes a reply"),
    ({"adversary lemmas 1 3": "0", "adversary lemmas 2 3": "0"}, "lemma 0: it claims 4"),
]


@pytest.mark.parametrize(("pegs", "colors", "keys"), [*SMALL, (4, 5, DISTINCT), (4, 3, BLACK)])
def test_the_replies_are_those_of_the_specification(pegs, colors, keys):
    game = read_game(problem_of(pegs, colors, keys) | {"stop": "know"}, lambda: None)
    table = reply_table(pegs, colors, keys)
    for sets, row in zip(game.replies, table, strict=True):
        replies = range(max(row) + 1)
        assert sets == [sum(1 << s for s, given in enumerate(row) if given == r) for r in replies]


@pytest.mark.parametrize(("pegs", "colors", "keys"), SMALL, ids=str)
@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_the_optimum_is_accepted_and_the_claim_names_the_variant(pegs, colors, keys, minimize):
    claim = check(written(pegs, colors, keys, minimize))
    assert claim.lower == claim.upper
    assert str(claim).startswith(f"{title(pegs, colors, keys)}. ")


def test_the_limit_is_on_the_number_of_distinct_codes():
    assert len(read_game(problem_of(7, 7, DISTINCT), lambda: None).replies) == 5040
    with pytest.raises(carole.Rejected, match="at most 32768 codes"):
        read_game(problem_of(7, 7, BLACK), lambda: None)


def test_the_genuine_certificate():
    assert check(BY_HAND).lower == 4


@pytest.mark.parametrize(("changes", "reason"), FORGERIES)
def test_forgeries(changes, reason):
    with pytest.raises(carole.Rejected, match=reason):
        check(altered(BY_HAND, changes))
