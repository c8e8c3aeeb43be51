"""Describing and explaining a saved certificate about one code."""

from collections.abc import Iterator
from typing import Any

from carole.core.result import Result
from carole.core.subject import Saved
from carole.subjects.codes.stating import checked_parts
from carole.support.wording import plural

RULES = "The certificate holds the code. Distance counts the positions in which two words differ."


def is_greedy(problem: dict[str, Any]) -> bool:
    """Whether the checker has confirmed that the code is the lexicode."""
    return problem["code"] == "lexicode" and not {"extended", "dual"} & set(problem)


def describe(saved: Saved) -> Result:
    """The result that a certificate is the evidence for."""
    parts = checked_parts([*saved.claim.figures], is_greedy(saved.problem))
    return saved.result(str(saved.claim), RULES, _why=f"the checker accepted {parts}")


def argument(saved: Saved) -> list[str]:
    """Why each of the figures is right."""
    return list(paragraphs(saved.problem, saved.claim.figures, saved.parts["adversary"]))


def paragraphs(
    problem: dict[str, Any], figures: dict[str, str], witnesses: dict[str, Any]
) -> Iterator[str]:
    q = int(problem["base"])
    columns = problem["words"]["columns"]
    checks = columns.count(None)
    free = len(columns) - checks
    offsets = len(problem["words"]["offsets"])
    if free:
        allowed = f"one of {offsets:,} given syndromes" if offsets > 1 else "one given syndrome"
        yield (
            f"Each word has a syndrome of {plural(checks, 'digit')}, and the code is the words "
            f"with {allowed}. Whatever stands in "
            f"{plural(free, 'place')}, the check digits reach each syndrome in just one way. So "
            f"there are {offsets} * {q}^{free} words."
        )
    else:
        yield f"The certificate lists the code's {plural(offsets, 'word')}."
    distance = int(figures.get("distance", 0))
    if 0 < distance <= len(columns):
        yield (
            f"A change in {plural(distance, 'place')} turns some codeword into another. The "
            f"checker goes through all {'syndromes' if free else 'words'}, and no smaller change "
            "does."
        )
    if "covering_radius" in figures:
        yield why_radius(int(figures["covering_radius"]), "far" in witnesses, free > 0)
    if "perfect" in figures:
        yield why_perfect(figures["perfect"] == "yes", distance > len(columns))
    if "linear" in figures:
        yield why_linear(figures["linear"] == "yes", q, witnesses.get("stray"))
    if is_greedy(problem):
        yield (
            f"Every word outside the code is under {problem['d']} away from an earlier codeword, "
            "and no codeword is. So going through the words in order takes just these."
        )


def why_radius(radius: int, has_far_word: bool, has_syndromes: bool) -> str:
    if has_far_word:
        return (
            f"The certificate names a word that is {radius} away from the code. None is further: "
            "either that is the whole length, or the code has each constant word, and a word "
            "agrees with one of those wherever it has its commonest digit."
        )
    kind = "syndrome" if has_syndromes else "word"
    return (
        f"The checker marks each {kind} with the fewest changes that lead to it from a codeword. "
        f"The largest mark is {radius}, which is the covering radius."
    )


def why_perfect(is_perfect: bool, is_one_word: bool) -> str:
    if is_one_word:
        return "A single ball holds every word, so the code is perfect."
    if is_perfect:
        return (
            "The distance is over twice the covering radius. So the balls of that radius hold "
            "every word just once, and the code is perfect."
        )
    return (
        "The distance is at most twice the covering radius. So balls that are large enough to "
        "hold every word overlap, and the code is not perfect."
    )


def why_linear(is_linear: bool, q: int, stray: list[str] | None) -> str:
    if is_linear:
        return "The code holds all sums and multiples of its words, so it is linear."
    if stray is None:
        return f"There is no field of {q} elements, so the code is not linear."
    return (
        "The certificate names two codewords. Their sum, or a multiple of the first, is not in "
        "the code. So it is not linear."
    )
