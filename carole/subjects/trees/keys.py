"""What a table's key says besides its questions: confirming characters, and notes under groups.

None of this is part of a claim. It is read from the table, and is true of every row that can reach
its place in the key.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import Any

import numpy as np

from carole.drawing.figure import Graph, Hint, alternatives
from carole.search.games.game import Game
from carole.search.trees.strategy import Strategy
from carole.support.characters import Character, Origin, Span

MOST_CONFIRMING = 3  # characters in one couplet, besides the one that it asks about

Rows = Sequence[int]


def shown_with(game: Game, played: Callable[[], Strategy]) -> dict[str, Any]:
    """The attributes by which a `Result` shows a strategy. Nothing is built until it is needed."""
    if game.summary["game"] != "table":
        return {"_graph": lambda: played().graph()}
    key = cache(lambda: Key(played()))
    return {
        "_graph": lambda: key().graph(),
        "_confirmed": lambda: key().confirmed(),
        "_couplets": lambda: key().couplets,
    }


class Key:
    """A strategy for a table. Nodes whose subtrees read the same are one *place* in the key."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy
        self.game = strategy.game
        nodes = strategy.nodes
        self.children: list[list[int]] = [[] for _ in nodes]
        self.places = [0] * len(nodes)  # [node]: the last node that reads the same
        seen: dict[Hashable, int] = {}
        for i, node in reversed([*enumerate(nodes)]):
            leads = [(nodes[child].reply, self.places[child]) for child in self.children[i]]
            names = [] if leads else self.game.names(node.secrets.tolist())
            self.places[i] = seen.setdefault((node.question, *leads, *names), i)
            if node.parent is not None:
                self.children[node.parent].append(i)
        self.couplets = sum(nodes[place].question is not None for place in seen.values())

    @cached_property
    def origins(self) -> Sequence[Origin]:
        """[question]. If the table's columns are not known, each question is taken for one."""
        game = self.game
        if game.characters:
            return game.origins
        asked = range(int(game.summary["questions"]))  # This leaves out any "Is it X?".
        return [Origin(c, c.states) for c in (character_of(game, q) for q in asked)]

    @cached_property
    def characters(self) -> Sequence[Character]:
        return self.game.characters or [origin.character for origin in self.origins]

    @cached_property
    def rows(self) -> dict[int, list[int]]:
        """[place]: the rows that may reach it, by any way."""
        below: dict[int, set[int]] = {}  # by node, until its parent has been met
        reaching: dict[int, set[int]] = {}
        for i, node in reversed([*enumerate(self.strategy.nodes)]):
            below[i] = set(node.secrets.tolist()).union(*map(below.pop, self.children[i]))
            reaching.setdefault(self.places[i], set()).update(below[i])
        return {place: sorted(rows) for place, rows in reaching.items()}

    def graph(self) -> Graph:
        """The tree, in which a group has `hints` if some characters may still tell it apart."""
        tree = self.strategy.graph()
        tree.graph["table"] = True
        self.order_leads(tree)
        if self.game.overlaps or self.game.characters:
            hints = cache(lambda place: [*self.hints(self.rows[place])])
            for i, data in tree.nodes.items():
                if len(data.get("secrets", ())) > 1 and hints(self.places[i]):
                    data["hints"] = hints(self.places[i])
        return tree

    def order_leads(self, tree: Graph) -> None:
        """Put each question's edges in the order of its character's own states."""
        origins = self.game.origins
        for i, node in enumerate(self.strategy.nodes):
            if node.question is not None and node.question < len(origins):
                edges = {data["reply"]: (i, child, data) for child, data in tree[i].items()}
                leads = [edges[r] for r in origins[node.question].replies if r in edges]
                tree.remove_edges_from(leads)
                tree.add_edges_from(leads)

    def confirmed(self) -> Graph:
        """The same tree, in which an edge has `also` if other characters confirm its reply."""
        tree = self.graph()
        confirming = cache(self.confirming)
        for parent, child, data in tree.edges(data=True):
            if also := confirming(self.places[parent])[self.places[child]]:
                data["also"] = also
        return tree

    def confirming(self, place: int) -> dict[int, list[tuple[str, str]]]:
        """By the place that each lead goes to: other characters, and what they are like there."""
        question = self.strategy.nodes[place].question
        assert question is not None
        leads = [*dict.fromkeys(self.places[child] for child in self.children[place])]
        if len(leads) < 2 or question >= len(self.origins):
            return {lead: [] for lead in leads}
        asked = self.origins[question].character
        # A lead's place may be reached from other couplets too, by rows that never come here.
        here = set(self.rows[place])
        parts = [[row for row in self.rows[lead] if row in here] for lead in leads]
        others = (other for other in self.characters if other is not asked)
        described = ((other.name, self.describe(other, parts)) for other in others)
        found = [*islice(((name, words) for name, words in described if words), MOST_CONFIRMING)]
        return {lead: [(name, words[i]) for name, words in found] for i, lead in enumerate(leads)}

    def describe(self, character: Character, parts: list[list[int]]) -> list[str]:
        """A character in each part, in words; or nothing, unless it is sure to tell them apart."""
        if not character.states:
            return self.describe_measurement(character, parts)
        part_of: dict[str, int] = {}
        for i, part in enumerate(parts):
            for row in part:
                cell = character.cells[row]
                if not isinstance(cell, tuple):
                    return []
                if any(not state.strip() or part_of.setdefault(state, i) != i for state in cell):
                    return []
        return [
            alternatives([state for state in character.states if part_of.get(state) == i])
            for i in range(len(parts))
        ]

    def describe_measurement(self, character: Character, parts: list[list[int]]) -> list[str]:
        """Likewise, by the replies to a cut that lies between two parts."""
        if len(parts) != 2:
            return []
        for question in self.cuts.get(character.name, ()):
            replies = [self.game.parts(question, np.array(part)) for part in parts]
            if [*map(len, replies)] == [1, 1] and replies[0].keys() != replies[1].keys():
                return [str(self.game.replies[question][min(reply)]) for reply in replies]
        return []

    @cached_property
    def cuts(self) -> dict[str, list[int]]:
        """The questions about each measurement."""
        cuts: dict[str, list[int]] = {}
        for question, origin in enumerate(self.origins):
            if origin.cut is not None:
                cuts.setdefault(origin.character.name, []).append(question)
        return cuts

    def hints(self, rows: Rows) -> Iterator[Hint]:
        """The characters in which a group's members differ, and not only by what is unknown."""
        for character in self.characters:
            if len({character.cells[row] for row in rows} - {None}) > 1:
                cases = self.cases(character, rows)
                if any(names for _, names in cases):
                    yield character.name, cases

    def cases(self, character: Character, rows: Rows) -> list[tuple[str, list[Hashable]]]:
        """What may be seen of a character, and whose it may be: no names if it may be anyone's."""
        showing: dict[str, list[int]] = {state: [] for state in character.states}
        unknown = []
        for row in rows:
            cell = character.cells[row]
            if cell is None:
                unknown.append(row)
            else:
                for state in [cell.text] if isinstance(cell, Span) else cell:
                    showing.setdefault(state, []).append(row)
        states: dict[frozenset[int], list[str]] = {}  # by the objects that may show them
        owners = self.game.owners
        for state, shown in showing.items():
            if shown:
                states.setdefault(frozenset(owners[shown + unknown].tolist()), []).append(state)
        everyone = frozenset(owners[rows].tolist())
        cases = [
            (alternatives(seen), self.game.names(row for row in rows if owners[row] in objects))
            for objects, seen in states.items()
            if objects != everyone
        ]
        return [*cases, (alternatives(states[everyone]), [])] if everyone in states else cases


def character_of(game: Game, question: int) -> Character:
    """A question as a column. A cell that allows every reply is taken to be unknown."""
    states = tuple(map(str, game.replies[question]))
    cells: list[tuple[str, ...] | None] = [(state,) for state in states]
    if game.overlaps:
        cells = [
            None if all(allowed) else tuple(s for s, ok in zip(states, allowed, strict=True) if ok)
            for allowed in game.overlaps.allows[question].tolist()
        ]
    by_row = tuple(map(cells.__getitem__, game.codes[question].tolist()))
    return Character(str(game.questions[question]), states, by_row)
