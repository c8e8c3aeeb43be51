"""Rules of thumb for the next question. Each compares exactly.

They count rows, whatever the priors and costs, and a row counts for every reply that it allows.

Among equals a question that may name the secret comes first, and then the earliest.
"""

from collections.abc import Callable
from functools import partial
from math import prod

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.trees.strategy import Chooser, Player, Strategy, play_out
from carole.support.clock import Clock

CELLS_PER_TICK = 2**22  # of the table, counted between two looks at the clock
CLOSE = 1 + 1e-6  # far above any rounding, so that floats only rule out the hopeless

# A rule gets each reply's number of candidates, where each question's replies start (and the last
# end), each question's largest part on which play goes on, and the useful questions. It returns
# the best of those.
Rule = Callable[[Indexes, Indexes, Indexes, Indexes], Indexes]


def greedy(sizes: Indexes, starts: Indexes, largest: Indexes, useful: Indexes) -> Indexes:
    """The evenest split: the one whose largest part is smallest."""
    best: Indexes = useful[largest[useful] == largest[useful].min()]
    return best


def entropy(sizes: Indexes, starts: Indexes, largest: Indexes, useful: Indexes) -> Indexes:
    """The most informative reply: the least product of size^size over the parts."""
    roughly = np.add.reduceat(sizes * np.log(np.maximum(sizes, 1)), starts[:-1])[useful]
    close = useful[roughly <= roughly.min() * CLOSE]
    splits = [tuple(sorted(sizes[starts[q] : starts[q + 1]].tolist())) for q in close]
    exactly = {split: prod(size**size for size in split) for split in set(splits)}
    least = min(exactly.values())
    return np.compress([exactly[split] == least for split in splits], close)


def chooser(game: Game, rule: Rule, clock: Clock) -> Chooser:
    """Choose each question by a rule."""
    starts = np.cumsum([0, *map(len, game.replies)])
    wins = np.full(len(game.replies), -1) if game.wins is None else game.wins
    winning = np.flatnonzero(wins >= 0)

    def part_sizes(candidates: Indexes) -> Indexes:
        if game.overlaps:
            clock.tick()
            cells = zip(game.overlaps.allows, game.codes[:, candidates], strict=True)
            return np.concatenate([allows[given].sum(axis=0) for allows, given in cells])
        sizes = np.zeros(starts[-1], np.int64)
        stride = CELLS_PER_TICK // len(candidates)
        for first in range(0, len(wins), stride):
            clock.tick()
            block = slice(first, first + stride)
            slots = game.codes[block, candidates] + starts[:-1][block, None]
            sizes += np.bincount(slots.ravel(), minlength=len(sizes))
        return sizes

    def choose(candidates: Indexes, depth: int) -> int:
        sizes = part_sizes(candidates)
        going_on = sizes.copy()
        going_on[starts[winning] + wins[winning]] = 0
        largest = np.maximum.reduceat(going_on, starts[:-1])
        best = rule(sizes, starts, largest, np.flatnonzero(largest < len(candidates)))
        may_win = np.add.reduceat(going_on, starts[:-1])[best] < len(candidates)
        return int(best[np.argmax(may_win)])

    return choose


def by_rule(game: Game, clock: Clock, rule: Rule) -> Strategy:
    """Play a rule against every secret."""
    return play_out(game, Kinds.of(game), chooser(game, rule, clock))


def knuth(game: Game, clock: Clock) -> Strategy:
    """Greedy for Mastermind, where a candidate comes first among equals under either stop rule."""
    wins = np.full(len(game.questions), len(game.replies[0]) - 1)
    return play_out(game, Kinds.of(game), chooser(game.changed(wins=wins), greedy, clock))


HEURISTICS: dict[str, Player] = {
    "greedy": partial(by_rule, rule=greedy),
    "entropy": partial(by_rule, rule=entropy),
}
