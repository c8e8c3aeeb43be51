"""A user's own strategy: a list of questions, a tree, or a function."""

import inspect
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from carole.search.games.bits import Numerals
from carole.search.games.game import Game, Indexes, Kinds
from carole.search.trees.strategy import Strategy, play_out
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.wording import shown

UNNAMED = "given"  # as in "the strategy given"
# A message shows only the ends of a long play, and the first few of many candidates.
FIRST_STEPS = 3
LAST_STEPS = 4
FIRST_NAMES = 3


class Questions:
    """Finds the question that a user means, by its value or its text."""

    def __init__(self, game: Game) -> None:
        self.questions = game.questions
        self.by_text: dict[str, list[int]] = {}
        if not isinstance(self.questions, Numerals):
            for i, question in enumerate(self.questions):
                self.by_text.setdefault(str(question), []).append(i)

    def matches(self, value: object) -> list[int]:
        """The questions that print as the value does."""
        if isinstance(self.questions, Numerals):
            return self.questions.find(str(value))
        return self.by_text.get(str(value), [])

    def find(self, value: object, where: str) -> int:
        """The one question that is meant. An error begins with `where`."""
        found = self.matches(value)
        if not found:
            like = f", such as {shown(self.questions[-1])}" if len(self.questions) else ""
            raise InputError(f"{where}: {shown(value)} is not a question of this game{like}.")
        equal = [i for i in found if self.questions[i] == value]
        if not equal and len(found) > 1:
            raise InputError(f"{where}: {len(found)} questions print as {shown(value)}.")
        return (equal or found)[0]


@dataclass(frozen=True)
class Listing:
    """Questions to ask in turn, each with its place and the ways to read it, the best first."""

    name: str
    entries: list[tuple[str, list[Any]]]

    @property
    def title(self) -> str:
        """What a message calls these questions."""
        return "The set" if self.name == UNNAMED else f"{self.name}: the set"

    def find(self, game: Game) -> list[int]:
        """The game's questions that are meant. Any other entry that begins with # is a comment."""
        known = Questions(game)
        found = []
        for where, readings in self.entries:
            meant = next((r for r in readings if known.matches(r)), readings[-1])
            if known.matches(meant) or not str(meant).startswith("#"):
                found.append(known.find(meant, where))
        return found


class Trail:
    """The questions and replies that led to the candidates, for a chooser called depth first."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.asked: list[int] = []
        self.history: list[tuple[Hashable, Hashable]] = []

    def hear(self, reply: int, depth: int) -> None:
        """Go back to the question before `depth`, and note this reply to it."""
        del self.asked[depth:]
        if depth:
            last = self.asked[-1]
            self.history[depth - 1 :] = [
                (self.game.questions[last], self.game.replies[last][reply])
            ]

    def ask(self, question: int, candidates: Indexes, who: str) -> int:
        """Note the next question, which must be allowed. An error begins with `who`."""
        restriction = self.game.restriction
        if restriction and (objection := restriction.objection(self.asked, candidates, question)):
            guess = shown(self.game.questions[question])
            raise InputError(f"{who}, {self}: {guess} {objection}.")
        self.asked.append(question)
        return question

    def __str__(self) -> str:
        steps = [f"{shown(question)} -> {shown(str(reply))}" for question, reply in self.history]
        if len(steps) > FIRST_STEPS + 1 + LAST_STEPS:
            steps[FIRST_STEPS:-LAST_STEPS] = ["..."]
        return f"after {', '.join(steps)}" if steps else "at the start"


@dataclass(frozen=True)
class Function:
    """A user's function from the candidates, and perhaps the history, to the next question."""

    name: str
    function: Callable[..., Any]

    def wants_history(self) -> bool:
        """Whether the function needs a second argument, for the questions and replies so far."""
        try:
            signature = inspect.signature(self.function)
        except (TypeError, ValueError):  # built-in functions such as min have none
            return False
        for count in (1, 2):
            try:
                signature.bind(*range(count))
            except TypeError:
                continue
            return count == 2
        raise InputError(
            f"The strategy {self.name} must take (candidates) or (candidates, history)."
        )

    def __call__(self, game: Game, clock: Clock) -> Strategy:
        """Play it against every secret."""
        known = Questions(game)
        trail = Trail(game)
        wants_history = self.wants_history()
        sizes: list[int] = []  # of the candidates on the way here

        def choose(candidates: Indexes, depth: int) -> int:
            clock.tick()
            sizes[depth:] = [len(candidates)]
            secrets = [game.secrets[secret] for secret in candidates.tolist()]
            if wants_history:
                value = self.function(secrets, list(trail.history))
            else:
                value = self.function(secrets)
            # Describing the trail is slow, so it is done only if there may be an error.
            where = "" if len(known.matches(value)) == 1 else f"The strategy {self.name}, {trail}"
            question = known.find(value, where)
            asked_in_vain = trail.asked[sizes.index(len(candidates)) :]
            if question in asked_in_vain:
                raise InputError(
                    f"The strategy {self.name} loops: {trail} it asks {shown(value)} again, with "
                    f"{some_of(game, candidates)} still possible."
                )
            return trail.ask(question, candidates, f"The strategy {self.name}")

        return play_out(game, Kinds.of(game), choose, hear=trail.hear)


@dataclass(frozen=True)
class Tree:
    """A graph without cycles. Each node has a question, or else the texts of its secrets."""

    name: str
    root: Hashable
    questions: dict[Hashable, Any]
    secrets: dict[Hashable, set[str]]
    edges: dict[tuple[Hashable, str], Hashable]  # by their node, and the text of their reply

    def place(self, node: Hashable) -> str:
        """What a message calls a node."""
        return f"{'The tree' if self.name == UNNAMED else self.name}, node {shown(node)}"

    def __call__(self, game: Game, clock: Clock) -> Strategy:
        """Play it against every secret."""
        known = Questions(game)
        trail = Trail(game)
        path: list[Hashable] = []

        def reach(candidates: Indexes, depth: int) -> Hashable:
            del path[depth:]
            edge = (path[-1], str(trail.history[-1][1])) if depth else None
            if edge is not None and edge not in self.edges:
                raise InputError(
                    f"{self.place(path[-1])}: there is no edge for the reply "
                    f"{shown(edge[1])}. It leaves {some_of(game, candidates)}, {trail}."
                )
            path.append(self.root if edge is None else self.edges[edge])
            return path[-1]

        def choose(candidates: Indexes, depth: int) -> int:
            clock.tick()
            node = reach(candidates, depth)
            where = self.place(node)
            if node not in self.questions:
                left = some_of(game, candidates)
                if len(game.names(candidates.tolist())) > 1:
                    raise InputError(f"{where}: the tree ends {trail}, with {left} still possible.")
                raise InputError(
                    f"{where}: the tree ends {trail} without naming {left}. "
                    "With --stop know it need not."
                )
            return trail.ask(known.find(self.questions[node], where), candidates, where)

        def end(candidates: Indexes, depth: int) -> None:
            node = reach(candidates, depth)
            for name in game.names(candidates.tolist()):
                if node in self.secrets and str(name) not in self.secrets[node]:
                    raise InputError(
                        f"{self.place(node)}: {shown(name)} ends here, {trail}, "
                        "but is not among its secrets."
                    )

        return play_out(game, Kinds.of(game), choose, end, trail.hear)


def some_of(game: Game, candidates: Indexes) -> str:
    """The candidates for a message, as in: 'a', 'b', 'c' and 5 more."""
    names = game.names(candidates.tolist())
    texts = [shown(name) for name in names[:FIRST_NAMES]]
    if len(names) > FIRST_NAMES:
        texts.append(f"{len(names) - FIRST_NAMES:,} more")
    *others, last = texts
    return f"{', '.join(others)} and {last}" if others else last
