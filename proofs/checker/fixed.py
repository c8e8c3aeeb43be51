"""Questions that are all chosen before any reply."""

from typing import Any

from .covers import refute
from .games import Game
from .reading import Rejected, Tick, fields, index, items
from .trees import Adversary


def replay(game: Game, strategy: Any, tick: Tick) -> int:
    """The size of a set of questions, once it is seen to tell all the objects apart."""
    blocks = [game.everyone]
    for question in items(strategy, "strategy"):
        replies = game.replies[index(question, "strategy", len(game.replies))]
        before, blocks = blocks, []
        for block in before:
            tick()
            blocks += [block & reply for reply in replies if not game.finished(block & reply)]
    if not all(map(game.finished, blocks)):
        raise Rejected("strategy: some objects give the same replies to all of its questions")
    return len(strategy)


def lower_bound(game: Game, adversary: Any, claimed: int, tick: Tick) -> int:
    """Count, or else check that fewer than `claimed` questions confuse one of the given pairs."""
    if adversary is None:
        return Adversary(game, True, tick).check([], None)
    if claimed == 0:
        raise Rejected("adversary: a lower bound of 0 needs none")
    fields(adversary, "adversary", "pairs steps")
    pairs = []
    for i, pair in enumerate(items(adversary["pairs"], "adversary, pairs")):
        where = f"adversary, pair {i}"
        a, b = (index(s, where, game.everyone.bit_length()) for s in items(pair, where, 2))
        both = 1 << a | 1 << b
        if both & ~game.everyone or game.finished(both):
            raise Rejected(f"{where}: expected secrets of two different objects")
        pairs.append(both)
    sets = []
    for replies in game.replies:
        tick()
        apart = (i for i, both in enumerate(pairs) if all(both & r != both for r in replies))
        sets.append(sum(1 << i for i in apart))
    refute(sets, len(pairs), claimed - 1, 0, adversary["steps"], "adversary", tick)
    return claimed
