"""The argument for a table with costs, priors, or cells that allow several replies."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import ceil, floor
from operator import or_
from typing import Any, NamedTuple

from carole.core.subject import MOST_CASES, MOST_LEVELS
from carole.drawing.figure import counted
from carole.proofs.checker.game import Game as Rules
from carole.proofs.checker.game import as_set
from carole.proofs.checker.trees import Prices
from carole.subjects.trees.explain import Retelling, by_counting, widths
from carole.subjects.trees.saved import Listing, SavedGame
from carole.support.wording import plural, with_decimals

OVERLAPS = (
    "Where a cell allows several replies, the adversary may give any of them. Only candidates of "
    "which no two can end at one leaf are counted here."
)


def amount(rules: Rules, units: int) -> str:
    return f"a cost of {Fraction(units, rules.unit)}" if rules.priced else plural(units, "question")


def by_prices(rules: Rules, candidates: int) -> str:
    """Counting, for a worst case."""
    prices, objects = Prices(rules, candidates), rules.objects(candidates)
    count, least = prices.shape.worst(objects), amount(rules, prices.worst(candidates, None))
    return by_counting(prices.shape, objects, count) + rules.priced * (
        f" So it takes {plural(count, 'question')}, and the cheapest that are of any use come to "
        f"{least}."
    )


class Core(NamedTuple):
    """A lemma on the worst case."""

    bound: int
    candidates: int
    cited: list[int]


def cores_of(lemmas: list[Any]) -> list[Core]:
    cores: list[Core] = []
    for bound, secrets, cited in lemmas:
        candidates = reduce(or_, (cores[i].candidates for i in cited), as_set(set(secrets)))
        cores.append(Core(int(bound), candidates, cited))
    return cores


def by_core(listing: Listing, cores: list[Core], core: Core, level: int = 1) -> Iterator[str]:
    rules = listing.rules

    def named(core: Core) -> str:
        return f"{{{listing.some_names(core.candidates, 6)}}}"

    cost = amount(rules, core.bound)
    yield f"It takes {cost} even if the secret is known to be in {named(core)}."
    if not core.cited:
        yield by_prices(rules, core.candidates)
        return
    hardest = sorted((cores[i] for i in core.cited), key=lambda kept: -kept.bound)
    useful, further = list(Prices(rules, core.candidates).parts), []
    yield (
        "A question is of use only if it is sure to remove one of these. To each such question the "
        "adversary has a reply that keeps a hard set whole:"
    )
    for q in useful[:MOST_CASES]:
        question = f'"{listing.question(q)}"'
        question += f" (cost {Fraction(rules.costs[q], rules.unit)})" * rules.priced
        replies = list(zip(listing.replies(q), rules.replies[q], strict=True))
        kept = [(c, text) for c in hardest for text, part in replies if not c.candidates & ~part]
        if rules.costs[q] >= core.bound:
            yield f"- {question} comes to that by itself."
        else:
            further.append(hard := kept[0][0])
            yield (
                f'- To {question} the reply "{kept[0][1]}" keeps {named(hard)}, which take '
                f"{amount(rules, hard.bound)}."
            )
    if len(useful) > MOST_CASES:
        yield f"- And so on, for {counted(len(useful) - MOST_CASES, 'more question')}."
    if further and level < MOST_LEVELS:
        yield from by_core(listing, cores, further[0], level + 1)


def mean(retelling: Retelling, bound: int, cap: int | None) -> Iterator[str]:
    rules, known = retelling.rules, retelling.adversary.known
    prices, weight = Prices(rules, rules.everyone), rules.weight(rules.everyone)

    def share(total: int) -> Fraction:
        return Fraction(total, weight * rules.unit)

    counting = prices.total(rules.everyone, None)
    yield (
        f"{widths(prices.shape)} Even a tree that splits as widely as that, with the likeliest "
        f"secrets highest{' and the cheapest questions first' * rules.priced}, has a mean of at "
        f"least {with_decimals(share(counting))}{', but that is not enough' * (counting < bound)}."
    )
    if counting >= bound:
        return
    cases, over = [], 0
    for q, parts in prices.parts.items():
        left = None if cap is None else cap - rules.costs[q]
        parts = [part for part in parts if not rules.finished(part)]
        if left is not None and max([0, *(prices.worst(part, q) for part in parts)]) > left:
            over += 1
            continue
        cited = (
            (known.get((p, None), 0), known.get((p, left), 0), prices.total(p, q)) for p in parts
        )
        terms = [weight * rules.costs[q], *map(max, cited)]
        cases.append((sum(terms), q, terms))
    yield (
        "Every secret pays for the first question. The candidates after each reply then add to the "
        "mean at least what counting or a further lemma shows."
        + " These questions come closest:"
        * (len(cases) > MOST_CASES)
    )
    for total, q, terms in sorted(cases)[:MOST_CASES]:
        added = " + ".join([*(str(share(term)) for term in terms[:8]), *["..."] * (len(terms) > 8)])
        yield f"- With {retelling.asked(q, 1)} it is at least {added} = {share(total)}."
    if len(cases) > MOST_CASES:
        yield f"- And so on, for {counted(len(cases) - MOST_CASES, 'more question')}."
    if over and cap is not None:
        yield f"- With {counted(over, 'other question')} first, it may pass {amount(rules, cap)}."


def argument(saved: SavedGame) -> list[str]:
    rules, lower, goal = saved.listing.rules, saved.bounds[0], saved.goal
    if lower == 0:
        return ["No strategy takes less than nothing."]
    lines, lemmas = [OVERLAPS] * rules.overlapping, saved.parts["adversary"]
    if goal.minimize == "worst":
        bound, cores = ceil(lower * rules.unit), cores_of(lemmas)
        if Prices(rules, rules.everyone).worst(rules.everyone, None) >= bound:
            lines.append(by_prices(rules, rules.everyone))
        else:
            lines += by_core(saved.listing, cores, max(cores, key=lambda core: core.bound))
        end = f"So every strategy can be brought to {amount(rules, bound)}."
    else:
        cap = None if goal.depth is None else floor(goal.depth * rules.unit)
        bound = ceil(lower * rules.unit * rules.weight(rules.everyone))
        lines += mean(Retelling(saved.listing, lemmas, worst=False), bound, cap)
        end = f"So every strategy has a mean of at least {with_decimals(lower)}."
    more = f"The certificate has {len(lemmas):,} such lemmas in all. " * (len(lemmas) > 1)
    return [*lines, more + end]
