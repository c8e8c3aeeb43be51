"""The argument that no smaller set of questions, all chosen beforehand, will do."""

from collections.abc import Iterator
from math import ceil
from typing import Any

from carole.core.playing import series
from carole.core.subject import MOST_CASES
from carole.drawing.figure import counted
from carole.subjects.trees.explain_general import amount, by_prices
from carole.subjects.trees.saved import Listing, SavedGame
from carole.support.wording import plural


def by_pairs(listing: Listing, adversary: dict[str, Any], bound: int) -> Iterator[str]:
    pairs = {1 << a | 1 << b: (a, b) for a, b in adversary["pairs"]}
    apart = {
        both: [
            q for q, sets in enumerate(listing.rules.replies) if all(both & s != both for s in sets)
        ]
        for both in pairs
    }
    yield (
        "A fixed set must tell apart any two candidates that some question tells apart. The "
        f"certificate picks {counted(len(pairs), 'pair')}."
        + " These have the fewest such questions:"
        * (len(pairs) > MOST_CASES)
    )
    hardest = sorted(pairs, key=lambda both: len(apart[both]))
    for both in hardest[:MOST_CASES]:
        names = " from ".join(listing.some_names(1 << secret, 3) for secret in pairs[both])
        texts = [f'"{listing.question(q)}"' for q in apart[both]]
        which = series(texts) if len(texts) <= 4 else f"{len(texts):,} questions"
        yield f"- Only {which} {'tells' if len(texts) == 1 else 'tell'} {names}."
    used, separate, rules = set[int](), [], listing.rules
    for both in hardest:
        if used.isdisjoint(apart[both]):
            used.update(apart[both])
            separate.append(min((rules.costs[q] for q in apart[both]), default=bound))
    if sum(separate) >= bound:
        yield (
            f"Among the pairs are {len(separate)} of which no question serves two."
            + f" The cheapest for each come to {amount(rules, sum(separate))}." * rules.priced
        )
    else:
        yield (
            f"In {counted(len(adversary['steps']), 'step')} it goes through the questions that "
            f"could serve these pairs, and finds that less than {amount(rules, bound)} always "
            "misses some pair."
        )


def by_columns(n: int, steps: list[Any], fewer: int) -> Iterator[str]:
    yield (
        f"Write the guesses in {plural(fewer, 'row')}, so that they make {n} columns, and read "
        "each bit as +1 or -1. They tell all the secrets apart just when no two sets of columns "
        "have the same sum."
    )
    added = sum(type(step) is int for step in steps)
    yield (
        f"The certificate builds up such columns in every way: it adds a column {added:,} times, "
        f"and sets aside {len(steps) - added:,} more as symmetric to one that was tried. It never "
        f"reaches {n}."
    )


def argument(saved: SavedGame) -> list[str]:
    adversary, lower = saved.parts["adversary"], saved.bounds[0]
    if lower == 0:
        return ["No set takes less than nothing."]
    if saved.problem["game"] == "bits":
        bound = ceil(lower)
        lines = [*by_columns(int(saved.problem["n"]), adversary, bound - 1)] if adversary else []
    else:
        rules = saved.listing.rules
        bound = ceil(lower * rules.unit)
        if adversary is None:
            lines = [by_prices(rules, rules.everyone)]
        else:
            lines = [*by_pairs(saved.listing, adversary, bound)]
        if rules.priced:
            return [*lines, f"So every fixed set has at least {amount(rules, bound)}."]
    return [*lines, f"So no fixed set of {plural(bound - 1, 'question')} will do."]
