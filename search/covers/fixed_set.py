"""A set of questions that are all chosen beforehand: what each secret replies, and the way back."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.games.sets import Sets, members
from carole.search.trees.strategy import in_turn, play_out
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.wording import plural, shown

if TYPE_CHECKING:
    import networkx


@dataclass(frozen=True)
class FixedSet:
    """Questions that are asked in order, whatever the replies."""

    game: Game
    questions: list[int]
    skips: bool = False  # whether its tree leaves out a question whose reply is known

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds.of(self.game)

    def stars(self, clock: Clock, name: str = "The set") -> Indexes:
        """[secret]: after how many of the questions, in order, it is known.

        Raises InputError if they confuse two secrets.
        """
        if self.game.overlaps:
            return self.stars_with_overlaps(clock, name)
        game = self.game
        classes = self.kinds.classes
        waiting = np.arange(len(classes))  # the secrets that are still in doubt
        blocks = np.zeros_like(waiting)  # for each of those, a number for its replies so far
        stars = np.zeros_like(waiting)
        for question in (*self.questions, None):
            clock.tick()
            # A block is mixed if some member is of another object than a sample from it.
            sample = np.zeros(len(waiting), np.int64)
            sample[blocks] = classes[waiting]
            mixed = np.zeros(len(waiting), bool)
            mixed[blocks[sample[blocks] != classes[waiting]]] = True
            waiting = waiting[mixed[blocks]]
            blocks = blocks[mixed[blocks]]
            if question is None or not len(waiting):
                break
            stars[waiting] += 1
            blocks = blocks * len(game.replies[question]) + game.codes[question, waiting]
            blocks = np.unique(blocks, return_inverse=True)[1]
        if len(waiting):
            raise InputError(f"{name} {self.confusion(waiting[blocks == blocks[0]])}")
        return stars

    def stars_with_overlaps(self, clock: Clock, name: str) -> Indexes:
        """A secret is known once it is told from all that any question is sure to tell it from."""
        game = self.game
        everyone = np.arange(len(game.secrets))
        sets = Sets(game, everyone, game.owners)
        stars = np.zeros_like(everyone)
        for secret in everyone.tolist():
            clock.tick()
            rivals = sets.confusable(secret, ()) & ~sets.confusable(secret, range(len(sets.codes)))
            for question in self.questions:
                if rivals:
                    stars[secret] += 1
                rivals &= sets.alike(secret, question)
            if rivals:
                a, b = (shown(game.secrets[s]) for s in (secret, next(members(rivals))))
                raise InputError(f"{name} is not sure to tell apart {a} and {b}.")
        return stars

    def confusion(self, block: Indexes) -> str:
        """Words that name two secrets of different objects, from some with the same replies."""
        classes = self.kinds.classes
        owners = self.game.owners
        for secret in block:
            others = block[(classes[block] != classes[secret]) & (owners[block] != owners[secret])]
            if len(others):
                break
        names = " and ".join(shown(self.game.secrets[s]) for s in (secret, others[0]))
        replies = ", ".join(map(str, self.replies(np.array([secret]))[0]))
        reason = f"both reply {replies}" if replies else "it is empty"
        return f"does not tell apart {names}: {reason}."

    def replies(self, secrets: Indexes) -> list[list[Hashable]]:
        """[secret, question]: its reply, or those that it allows."""
        rows: list[list[Hashable]] = [[] for _ in secrets]
        for question in self.questions:
            known = self.game.replies[question]
            if self.game.overlaps:
                cells = ([*compress(known, cell)] for cell in self.game.overlaps.allows[question])
                known = ["/".join(map(str, cell)) for cell in cells]
            for row, code in zip(rows, self.game.codes[question, secrets].tolist(), strict=True):
                row.append(known[code])
        return rows

    def decode(self, replies: Sequence[object]) -> list[Hashable]:
        """The objects that give these replies to the first questions."""
        game = self.game
        candidates = np.arange(len(game.secrets))
        if len(replies) > len(self.questions):
            asked = plural(len(self.questions), "question")
            raise InputError(f"There are {len(replies)} replies to decode, but only {asked}.")
        for i, (question, reply) in enumerate(zip(self.questions, replies, strict=False), 1):
            known = enumerate(game.replies[question])
            meant = [code for code, r in known if str(r) == str(reply) or r == reply]
            if game.overlaps:
                allowing = game.overlaps.allows[question][:, meant].any(axis=1)
                meant = np.flatnonzero(allowing).tolist()
            candidates = candidates[np.isin(game.codes[question, candidates], meant)]
            if not len(candidates):
                asked = shown(game.questions[question])
                if i > 1:
                    asked += f" (question {i}) after the replies before it"
                raise InputError(f"No secret replies {shown(reply)} to {asked}.")
        return game.names(candidates.tolist())

    def graph(self) -> "networkx.DiGraph[int]":
        """The set as a tree, which stops wherever the secret is known."""

        def in_order(candidates: Indexes, depth: int) -> int | None:
            return self.questions[depth] if depth < len(self.questions) else None

        choose = in_turn(self.game, self.questions) if self.skips else in_order
        return play_out(self.game, self.kinds, choose).graph()
