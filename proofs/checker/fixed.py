"""Questions that are all chosen before any reply."""

from typing import Any

from . import orbits, trees
from .bounds import refute
from .game import Game, members
from .reading import Rejected, Tick, case_steps, fields, index, items, printed


def replay(game: Game, strategy: Any, tick: Tick) -> int:
    """The cost of a set of questions, once it is seen to tell all the objects apart."""
    asked = [index(q, "strategy", len(game.replies)) for q in items(strategy, "strategy")]
    confused = confuses_pair if game.overlapping else confuses_block
    if confused(game, asked, tick):
        raise Rejected("strategy: some objects give the same replies to all of its questions")
    return sum(game.costs[question] for question in asked)


def confuses_pair(game: Game, asked: list[int], tick: Tick) -> bool:
    """Do these questions fail to tell apart two secrets that some other question would?"""
    for secret in game.secrets:
        tick()
        if game.told_from(secret, asked) != game.told_from(secret, range(len(game.replies))):
            return True
    return False


def confuses_block(game: Game, asked: list[int], tick: Tick) -> bool:
    """Is play unfinished on some secrets that give the same replies to all these questions?"""
    blocks = [game.everyone]
    for question in asked:
        replies = game.replies[question]
        before, blocks = blocks, []
        for block in before:
            tick()
            blocks += [block & reply for reply in replies if not game.finished(block & reply)]
    return not all(map(game.finished, blocks))


def over_budget(
    sets: list[int], costs: list[int], allowed: list[int], left: int, budget: int
) -> bool:
    """Charge each element what all its sets can still pay from their costs. Is that too much?"""
    funds = costs.copy()
    paid = 0
    for element in sorted(members(left)):
        holders = [q for q in allowed if sets[q] >> element & 1]
        price = min([funds[q] for q in holders], default=budget + 1)
        paid += price
        if paid > budget:
            return True
        for q in holders:
            funds[q] -= price
    return False


def refute_budget(
    sets: list[int], costs: list[int], elements: int, budget: int, steps: Any, tick: Tick
) -> None:
    """Check that no sets that cost at most `budget` together cover all the elements."""
    cases = [([*range(len(sets))], (1 << elements) - 1, budget)]
    for step, where in case_steps(items(steps, "adversary, steps"), cases, "adversary", tick):
        allowed, left, budget = cases.pop()
        allowed = [q for q in allowed if costs[q] <= budget]
        if step is None:
            if not over_budget(sets, costs, allowed, left, budget):
                raise Rejected(f"{where}: a budget of {printed(budget)} might cover these elements")
            continue
        if not left >> index(step, where, elements) & 1:
            raise Rejected(f"{where}: the element is covered already")
        others = [q for q in allowed if not sets[q] >> step & 1]
        cut = {q: sets[q] & left for q in allowed if sets[q] >> step & 1}
        options = sorted(cut, key=lambda q: (costs[q], -cut[q].bit_count(), q))
        for j, q in reversed(list(enumerate(options))):
            # An option that lies within an earlier one, which costs no more, need not be tried.
            if all(cut[q] & ~cut[earlier] for earlier in options[:j]):
                cases.append((others + options[j + 1 :], left ^ cut[q], budget - costs[q]))


def lower_bound(game: Game, adversary: Any, claimed: int, tick: Tick) -> int:
    """Count, or else check that any questions costing under `claimed` confuse a given pair."""
    if adversary is None and game.overlapping:
        return 0
    if adversary is None:
        return trees.lower_bound(game, True, [], None, tick)
    if claimed == 0:
        raise Rejected("adversary: a lower bound of 0 needs none")
    fields(adversary, "adversary", "pairs steps", "generators")
    pairs = []
    for i, pair in enumerate(items(adversary["pairs"], "adversary, pairs")):
        where = f"adversary, pair {i}"
        a, b = (index(s, where, game.everyone.bit_length()) for s in items(pair, where, 2))
        both = 1 << a | 1 << b
        if both & ~game.everyone or game.finished(both):
            raise Rejected(f"{where}: expected secrets of two different objects")
        pairs.append((a, b))
    if "generators" in adversary:
        orbits.refute(game, pairs, claimed - 1, adversary, tick)
        return claimed
    elements = [1 << a | 1 << b for a, b in pairs]
    sets = []  # for each question, the pairs that it is sure to tell apart
    for replies in game.replies:
        tick()
        apart = (i for i, both in enumerate(elements) if all(both & r != both for r in replies))
        sets.append(sum(1 << i for i in apart))
    if game.priced:
        refute_budget(sets, game.costs, len(pairs), claimed - 1, adversary["steps"], tick)
    else:
        refute(sets, len(pairs), claimed - 1, 0, adversary["steps"], "adversary", tick)
    return claimed
