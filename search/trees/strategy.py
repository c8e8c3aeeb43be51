"""A strategy as a tree: played out from a rule for choosing questions, and as a graph."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Protocol

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.support.clock import Clock

if TYPE_CHECKING:
    import networkx

# From the candidates and the number of questions asked, the next; or None to stop short.
Chooser = Callable[[Indexes, int], int | None]


class Played(Protocol):
    """A strategy that has met every secret."""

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
                if game.costs:
                    tree.nodes[i]["cost"] = Fraction(game.cost(node.question), game.unit)
            if node.parent is not None:
                asked = self.nodes[node.parent].question
                assert asked is not None
                tree.add_edge(node.parent, i, reply=game.replies[asked][node.reply])
        return tree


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
