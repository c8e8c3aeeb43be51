"""Each rule for the variants of the liar game, with a forgery that breaks just that rule."""

import json
import random
from functools import cache
from itertools import accumulate

import pytest

import carole
from carole.proofs.checker import Rejected, channels
from tests.support import brute_channels as brute
from tests.support.brute_channels import HALF, PATHOLOGICAL, TERNARY, VARIANTS
from tests.support.forging import GONE, altered, mutate
from tests.support.games import check

GENUINE = {
    "volume": (3, 1, TERNARY),
    "congruence": (5, 1, TERNARY),
    "translation": (5, 2, TERNARY),
    "light": (3, 1, PATHOLOGICAL),
    "rounded down": (8, 1, PATHOLOGICAL),
    "overlap": (19, 4, PATHOLOGICAL),
    "surviving boxes": (9, 3, PATHOLOGICAL),
    "cuts": (4, 1, HALF),
    "boxes": (4, 2, HALF),
    "perfect": (4, 1, TERNARY),
    "perfect cover": (4, 1, TERNARY | PATHOLOGICAL),
}


@cache
def genuine(name):
    q, lies, variant = GENUINE[name]
    return json.loads(bytes(carole.liar(questions=q, lies=lies, **variant).certificate))


def lemma(q, position, *steps):
    """Changes that give a certificate this one lemma, which nothing cites."""
    return {"adversary lemmas": [[str(q), [*map(str, position)], [*steps]]]}


def cuts(*more):
    """Changes that give a certificate these cuts, after one for the end of play."""
    written = [[str(q), [*map(str, a)], str(b), why] for q, a, b, why in more]
    return {"adversary cuts": [["0", ["1", "1"], "1", ["end"]], *written]}


def reason(translations, rule):
    return {"adversary reason": [translations, rule]}


# Nine numbers are a perfect code for three replies, one lie and four questions.
BELOW_9 = {"claim lower": "8", "claim upper": "8"}
ABOVE_9 = {"claim lower": "10", "claim upper": "10"}
NOT_LOST = "nothing shows that Paul loses"
NOT_WON = "nothing shows that Paul wins"
TOO_MUCH = "claims more than its rule gives"
FORGERIES = {
    "one reply": ("volume", {"problem replies": "1"}, "expected 2 to 100"),
    "half-lies with three replies": ("cuts", {"problem replies": "3"}, "just 2 for half-lies"),
    "an unknown channel": ("volume", {"problem channel": "erasure"}, "expected one of"),
    "no goal": ("volume", {"problem goal": GONE}, "'goal' is missing"),
    "both n and questions": ("volume", {"problem n": "3"}, "unknown key 'n'"),
    "a half-lie strategy for full lies": ("cuts", {"problem channel": "symmetric"}, NOT_WON),
    "more numbers found": ("volume", {"claim lower": "4", "claim upper": "4"}, NOT_WON),
    "fewer numbers kept": ("light", {"claim lower": "1", "claim upper": "1"}, NOT_WON),
    "a step for other questions": ("volume", {"problem questions": "2"}, NOT_WON),
    "found too soon": ("volume", {"strategy 0 3 0": None}, NOT_WON),
    "alive too soon": ("light", {"strategy 0 3 0": None}, NOT_WON),
    "a step that cites itself": ("volume", {"strategy 0 3 0": 0}, NOT_WON),
    "a reply without a citation": ("volume", {"strategy 0 3 2": GONE}, "expected 3 items"),
    "a reply without a part": ("volume", {"strategy 0 2 2": GONE}, "expected 3 items"),
    "a chip in no part": ("volume", {"strategy 0 2 0 0": "0"}, "must add up"),
    "a chip in two parts": ("light", {"strategy 0 2 0 0": "2"}, "must add up"),
    "no adversary": ("volume", {"adversary": None}, "expected an object"),
    "a needless adversary": ("light", {"claim lower": "0"}, "must be null"),
    "volume that fits": ("congruence", {"adversary reason 1": "volume"}, NOT_LOST),
    "volume that fills": ("rounded down", {"adversary reason 1": "volume"}, NOT_LOST),
    "a congruence that holds": ("congruence", {"claim lower": "20", "claim upper": "20"}, NOT_LOST),
    "a congruence rounded up": (
        "rounded down",
        {"claim lower": "31", "claim upper": "31"},
        NOT_LOST,
    ),
    "the end too soon": ("volume", {"adversary reason 1": "end"}, NOT_LOST),
    "volume for half-lies": ("cuts", {"adversary reason": [0, "volume"]}, "symmetric channel"),
    "a congruence for half-lies": ("cuts", {"adversary reason": [0, "congruence"]}, "symmetric"),
    "overlap for half-lies": ("cuts", {"adversary reason": [0, "overlap"]}, "symmetric channel"),
    "a translation for half-lies": ("cuts", {"adversary reason": [1, "end"]}, "symmetric channel"),
    "a translation left out": ("translation", {"adversary reason": [0, "volume"]}, NOT_LOST),
    "a translation of no lie": ("translation", {"adversary reason 0": 3}, "an index below 3"),
    "a translation of no question": ("volume", lemma(1, [4, 0], [0, 1, "end"]), "and 2 questions"),
    "a translation that is not sparse": ("light", lemma(4, [2, 0], [0, 1, "end"]), "too many lies"),
    "a translation without its pennies": (
        "overlap",
        {"claim lower": "107", "claim upper": "107", "adversary reason": [1, "volume"]},
        NOT_LOST,
    ),
    "overlap that fits": ("overlap", {"claim lower": "107", "claim upper": "107"}, NOT_LOST),
    "overlap for finding": ("translation", {"adversary reason": [0, "overlap"]}, NOT_LOST),
    "a lemma that is harder": ("boxes", {"claim lower": "2", "claim upper": "2"}, NOT_LOST),
    "a lemma that is easier": (
        "surviving boxes",
        {"claim lower": "7", "claim upper": "7"},
        NOT_LOST,
    ),
    "a lemma that cites itself": ("volume", lemma(1, [0, 0], [0, 0, 0]), NOT_LOST),
    "a lemma with no steps": ("volume", lemma(1, [2, 0]), "cases open"),
    "half a split": ("volume", lemma(1, [2, 0], ["split", 0, 0, "0"], [0, 0, "end"]), "cases open"),
    "a step too many": ("volume", lemma(1, [2, 0], *[[0, 0, "end"]] * 2), "no case is left"),
    "a split out of range": ("volume", lemma(1, [2, 0], ["split", 0, 0, "2"]), "within its range"),
    "the hardest part to find": ("volume", lemma(1, [3], [0, 0, "end"]), NOT_LOST),
    "the hardest part to keep": ("light", lemma(1, [2], [0, 0, "end"]), NOT_LOST),
    "a fourth reply": ("volume", lemma(1, [2, 0], [3, 0, "end"]), "an index below 3"),
    "a cut that holds": ("cuts", {"claim lower": "5", "claim upper": "5"}, NOT_LOST),
    "a cut for other questions": ("cuts", {"adversary reason 1 1": 0}, NOT_LOST),
    "a cut for surviving": ("light", cuts(), "only for the goal of finding"),
    "an end with questions left": ("volume", cuts((1, [1, 1], 1, ["end"])), "no question is left"),
    "an end with no chip": ("volume", cuts((0, [2, 1], 1, ["end"])), TOO_MUCH),
    "a cut that cites itself": (
        "volume",
        cuts((0, [1, 1], 0, ["sum", "1", [["1", 1]]])),
        "below 1",
    ),
    "a question with a low bound": (
        "volume",
        cuts((1, [3, 1], 2, ["question", [0] * 3])),
        TOO_MUCH,
    ),
    "a question that overcharges": (
        "volume",
        cuts((1, [4, 1], 3, ["question", [0] * 3])),
        TOO_MUCH,
    ),
    "a false yes in a cut": ("cuts", cuts((1, [2, 1], 2, ["question", [0, 0]])), TOO_MUCH),
    "two questions at once": ("volume", cuts((2, [3, 1], 3, ["question", [0] * 3])), "for 1 quest"),
    "a cut for fewer lies": ("volume", cuts((1, [1], 3, ["question", [0] * 3])), "its own length"),
    "a sum for other questions": (
        "volume",
        cuts((1, [1, 1], 1, ["sum", "1", [["1", 0]]])),
        "for 1",
    ),
    "a sum rounded up": ("volume", cuts((0, [1, 1], 0, ["sum", "2", [["1", 0]]])), TOO_MUCH),
    "a sum with a low bound": ("volume", cuts((0, [2, 2], 1, ["sum", "1", [["2", 0]]])), TOO_MUCH),
    "volume that is just full": ("perfect", BELOW_9 | reason(0, "volume"), NOT_LOST),
    "a congruence that is just full": ("perfect", BELOW_9 | reason(0, "congruence"), NOT_LOST),
    "a cover that is just full": ("perfect cover", ABOVE_9 | reason(0, "volume"), NOT_LOST),
    "overlap with nothing to spare": ("perfect cover", ABOVE_9 | reason(0, "overlap"), NOT_LOST),
    "a translation without its spare": (
        "rounded down",
        {"claim lower": "31", "claim upper": "31"} | reason(1, "volume"),
        NOT_LOST,
    ),
    "overlap with no lie": ("light", lemma(4, [9], [0, 0, "overlap"]), "a lie and 3 questions"),
    "a step for fewer questions": ("light", {"problem questions": "4"}, NOT_WON),
    "a short part": ("volume", {"strategy 0 2 0 1": GONE}, "expected 2 items"),
    "a lemma for fewer questions": (
        "volume",
        lemma(1, [2, 0], [0, 0, "end"]) | reason(0, 0),
        NOT_LOST,
    ),
    "a cut for more questions": (
        "volume",
        cuts((1, [3, 1], 3, ["question", [0] * 3])) | lemma(1, [9, 0], [0, 0, ["cut", 1]]),
        NOT_LOST,
    ),
    "a cut of another length": ("volume", cuts() | lemma(1, [9], [0, 0, ["cut", 0]]), NOT_LOST),
    "a sum of cuts for more questions": (
        "volume",
        cuts((1, [3, 1], 3, ["question", [0] * 3]), (0, [3, 1], 3, ["sum", "1", [["1", 1]]])),
        "for 0 questions",
    ),
    "a short cut": (
        "volume",
        cuts((0, [1], 1, ["end"])) | lemma(1, [9, 0], [0, 0, ["cut", 1]]),
        NOT_LOST,
    ),
    "a question without a reply": ("volume", cuts((1, [2, 1], 2, ["question", [0, 0]])), "3 items"),
    "a cut for more lies": (
        "volume",
        cuts((0, [1] * 3, 1, ["sum", "1", [["1", 0]]])),
        "own length",
    ),
    "no adversary for 0": ("light", {"claim lower": "1", "adversary": None}, "expected an object"),
    "too many lies": ("volume", {"problem lies": "1001"}, "over the limit"),
    "too many questions": ("volume", {"problem questions": "20001"}, "over the limit"),
    "a division by 0": ("volume", cuts((0, [1, 1], 1, ["sum", "0", [["1", 0]]])), "divisor is 0"),
}


@pytest.mark.parametrize(("name", "changes", "words"), FORGERIES.values(), ids=FORGERIES)
def test_a_forgery_is_rejected(name, changes, words):
    check(genuine(name))
    with pytest.raises(Rejected, match=words):
        check(altered(genuine(name), changes))


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
@pytest.mark.parametrize("start", [{"n": 4, "lies": 1}, {"position": [1, 0, 3]}], ids=str)
def test_a_count_of_questions_cannot_be_moved(start, variant):
    result = carole.liar(**start, **variant)
    honest = json.loads(bytes(result.certificate))
    assert check(honest).lower == result.value
    for wrong in (str(result.value - 1), str(result.value + 1)):
        with pytest.raises(Rejected):
            check(altered(honest, {"claim lower": wrong, "claim upper": wrong}))


def test_the_honest_forms_of_those_lemmas_and_cuts_are_accepted():
    honest = cuts((1, [3, 1], 3, ["question", [0] * 3]), (1, [1, 0], 1, ["sum", "3", [["1", 1]]]))
    assert check(altered(genuine("volume"), honest | lemma(1, [2, 0], [0, 0, "end"]))).lower == 3


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_no_rule_refutes_a_game_that_minimax_wins(variant):
    t = variant.get("replies", 2)
    game = channels.Game(t, "half_lies" not in variant, "pathological" not in variant)
    adversary = channels.Adversary(game, {"reason": None, "lemmas": [], "cuts": []}, lambda: None)
    refuted = 0
    for position in [(0, 0), *brute.positions(1, 8 - t), *brute.positions(2, 6 - t)]:
        for q in range(8):
            for count in range(len(position)):
                for rule in ("end", "volume", "congruence", "overlap"):
                    try:
                        adversary.lost(tuple(accumulate(position)), q, [count, rule], "here")
                    except Rejected:
                        continue
                    refuted += 1
                    assert not brute.wins(position, q, **variant), (position, q, count, rule)
    assert refuted


@pytest.mark.parametrize("name", ["volume", "light", "cuts", "boxes"])
def test_a_mutant_that_is_accepted_is_true(name):
    draw = random.Random(name)
    for _ in range(150):
        mutant = altered(genuine(name), {})
        mutate(mutant, draw)
        try:
            claim = check(mutant)
        except Rejected:
            continue
        q, lies, variant = GENUINE[name]
        assert claim.problem == genuine(name)["problem"]
        assert claim.lower <= brute.best_numbers(q, lies, **variant) <= claim.upper
