"""A strategy as a tree: played out from a rule for choosing questions. And the rules of thumb."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import prod
from typing import TYPE_CHECKING, Protocol

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.games.guessing import build_table
from carole.support.characters import Origin
from carole.support.clock import Clock

if TYPE_CHECKING:
    import networkx

# From the candidates and the number of questions asked, the next; or None to stop short.
Chooser = Callable[[Indexes, int], int | None]


class Played(Protocol):
    """A strategy that has met every secret."""

    @property
    def questions(self) -> list[int]:
        """The questions, as a certificate lists them."""

    @property
    def histogram(self) -> dict[int, int]:
        """How many secrets take each number of questions."""

    def graph(self) -> "networkx.DiGraph[int]":
        """The tree, with the game's own questions, replies and secrets."""


Player = Callable[[Game, Clock], Played]


@dataclass(frozen=True, slots=True)
class Node:
    """A point of play: a question to ask, or a leaf."""

    parent: int | None
    reply: int  # to the parent's question
    depth: int
    question: int | None  # None at a leaf
    secrets: Indexes  # at a leaf
    cost: int  # of the questions asked, in the game's units


@dataclass(frozen=True)
class Strategy:
    """A whole tree of questions for a game."""

    game: Game
    nodes: list[Node]  # depth first, as a certificate lists the questions

    @property
    def questions(self) -> list[int]:
        """The questions, as a certificate lists them."""
        return [node.question for node in self.nodes if node.question is not None]

    @property
    def worst(self) -> int:
        """The greatest cost of a play, in the game's units."""
        return max(node.cost for node in self.nodes)

    @property
    def total(self) -> int:
        """The weighted sum of the secrets' costs. It means nothing where replies overlap."""
        weights = self.game.weights
        if not weights:
            return sum(node.cost * len(node.secrets) for node in self.nodes)
        return sum(node.cost * weights.counts[s] for node in self.nodes for s in node.secrets)

    @property
    def histogram(self) -> dict[int, int]:
        """How many secrets take each number of questions, or may where replies overlap."""
        depths = np.zeros(len(self.game.secrets), np.int64)
        for node in sorted(self.nodes, key=lambda node: node.depth):
            depths[node.secrets] = node.depth
        return {depth: count for depth, count in enumerate(np.bincount(depths).tolist()) if count}

    def mixed_leaves(self) -> list[list[Hashable]]:
        """The different lists of several objects at which play may end."""
        owners = self.game.owners
        names = self.game.names(range(len(owners)))
        found = {tuple(sorted(set(owners[node.secrets].tolist()))) for node in self.nodes}
        return [[names[owner] for owner in group] for group in sorted(found) if len(group) > 1]

    def graph(self) -> "networkx.DiGraph[int]":
        """The tree, with the game's own questions, replies and secrets."""
        import networkx

        game = self.game
        tree: networkx.DiGraph[int] = networkx.DiGraph(root=0, prompt=game.prompt)
        for i, node in enumerate(self.nodes):
            if node.question is None:
                tree.add_node(i, secrets=game.names(node.secrets.tolist()))
            else:
                tree.add_node(i, question=game.questions[node.question])
                tree.nodes[i].update(node_attributes(origin_of(game, node.question)))
                if game.costs:
                    tree.nodes[i]["cost"] = Fraction(game.cost(node.question), game.unit)
            if node.parent is not None:
                asked = self.nodes[node.parent].question
                assert asked is not None
                reply = game.replies[asked][node.reply]
                more = edge_attributes(origin_of(game, asked), str(reply))
                tree.add_edge(node.parent, i, reply=reply, **more)
        return tree


def origin_of(game: Game, question: int) -> Origin | None:
    """What a question asks of a column, if it comes from a user's table."""
    return game.origins[question] if question < len(game.origins) else None


def node_attributes(origin: Origin | None) -> dict[str, object]:
    """What the graph says of a cut or a two-way question, beside its text."""
    if origin and origin.cut is not None:
        return {"column": origin.character.name, "cut": origin.cut}
    return {"column": origin.character.name} if origin and origin.sides else {}


def edge_attributes(origin: Origin | None, reply: str) -> dict[str, object]:
    """Likewise, of a reply to one."""
    if origin and origin.cut is not None:
        return {"below": reply == origin.replies[0]}
    if origin and origin.sides:
        return {"states": list(origin.sides[origin.replies.index(reply)])}
    return {}


def play_out(
    game: Game,
    kinds: Kinds,
    choose: Chooser,
    end: Callable[[Indexes, int], None] | None = None,
    hear: Callable[[int, int], None] | None = None,
) -> Strategy:
    """Follow every reply, depth first and in their order.

    Call `hear` with the reply and the depth on reaching each node, and `end` where play is over.
    """
    nodes: list[Node] = []
    nobody = np.arange(0)
    waiting: list[tuple[int | None, int, int, int, Indexes, bool]]
    waiting = [(None, 0, 0, 0, np.arange(len(game.secrets)), False)]
    while waiting:
        parent, reply, depth, cost, candidates, won = waiting.pop()
        if hear is not None:
            hear(reply, depth)
        over = won or (game.free and game.is_known(kinds, candidates))
        question = None if over else choose(candidates, depth)
        if question is None:
            nodes.append(Node(parent, reply, depth, None, candidates, cost))
            if end is not None:
                end(candidates, depth)
            continue
        win = -1 if game.wins is None else game.wins[question]
        spent = cost + game.cost(question)
        for code, part in reversed(game.parts(question, candidates).items()):
            waiting.append((len(nodes), code, depth + 1, spent, part, code == win))
        nodes.append(Node(parent, reply, depth, question, nobody, cost))
    return Strategy(game, nodes)


def listed(questions: list[int]) -> Chooser:
    """The questions of a strategy, given depth first."""
    remaining = iter(questions)
    return lambda candidates, depth: next(remaining)


def in_turn(game: Game, questions: list[int]) -> Chooser:
    """The questions of a fixed set, less those that are not sure to remove a candidate."""

    def choose(candidates: Indexes, depth: int) -> int | None:
        return next((q for q in questions[depth:] if game.removes(q, candidates)), None)

    return choose


# Rules of thumb for the next question. Each compares exactly.
#
# They count rows, whatever the priors and costs, and a row counts for every reply that it allows.
#
# Among equals a question that may name the secret comes first, and then the earliest.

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
    build_table(game)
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

    path: list[int] = []  # the questions on the way to the latest node

    def choose(candidates: Indexes, depth: int) -> int:
        sizes = part_sizes(candidates)
        going_on = sizes.copy()
        going_on[starts[winning] + wins[winning]] = 0
        largest = np.maximum.reduceat(going_on, starts[:-1])
        useful = np.flatnonzero(largest < len(candidates))
        if game.restriction:
            useful = useful[game.restriction.allows(path[:depth], candidates, useful)]
        best = rule(sizes, starts, largest, useful)
        may_win = np.add.reduceat(going_on, starts[:-1])[best] < len(candidates)
        path[depth:] = [int(best[np.argmax(may_win)])]
        return path[-1]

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
