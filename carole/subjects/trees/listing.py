"""A listed game in the checker's terms, with the words of its matrix. A set is an integer."""

from collections.abc import Hashable

import numpy as np

from carole.drawing.figure import join_names, label
from carole.proofs.checker.game import Game, members
from carole.search.games.game import Matrix


class Listing:
    def __init__(self, game: Game, matrix: Matrix) -> None:
        self.game, self.matrix = game, matrix

    def names(self, candidates: int) -> list[Hashable]:
        """The checker knows only the first of some twins."""
        twins = self.matrix.twins
        present = np.isin(twins, twins[list(members(candidates))])
        return self.matrix.names(np.flatnonzero(present).tolist())

    def some_names(self, candidates: int, most: int = 8) -> str:
        names = self.names(candidates)
        if len(names) <= most:
            return join_names(names)
        return f"{join_names(names[: most - 2])} and {len(names) - most + 2:,} more"

    def question(self, question: int) -> str:
        return self.matrix.prompt + label(self.matrix.questions[question])

    def replies(self, question: int) -> list[str]:
        return [*map(label, self.matrix.replies[question])]

    def wins(self, question: int, reply: int) -> bool:
        return self.matrix.wins is not None and bool(self.matrix.wins[question] == reply)

    def giving(self, question: int, reply: int) -> int:
        """The secrets that may give a reply, be it the winning one."""
        game = self.game
        return game.wins[question] if self.wins(question, reply) else game.replies[question][reply]
