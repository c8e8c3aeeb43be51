"""A listed game in the checker's terms, with the words of its matrix. A set is an integer."""

from collections.abc import Hashable

import numpy as np

from carole.drawing.figure import join_names, label
from carole.proofs.checker.game import Game as Rules
from carole.proofs.checker.game import members
from carole.search.games.game import Game


class Listing:
    def __init__(self, rules: Rules, game: Game) -> None:
        self.rules, self.game = rules, game

    def names(self, candidates: int) -> list[Hashable]:
        """The checker knows only the first of some twins."""
        twins = self.game.twins
        present = np.isin(twins, twins[list(members(candidates))])
        return self.game.names(np.flatnonzero(present).tolist())

    def some_names(self, candidates: int, most: int = 8) -> str:
        names = self.names(candidates)
        if len(names) <= most:
            return join_names(names)
        return f"{join_names(names[: most - 2])} and {len(names) - most + 2:,} more"

    def question(self, question: int) -> str:
        return self.game.prompt + label(self.game.questions[question])

    def replies(self, question: int) -> list[str]:
        return [*map(label, self.game.replies[question])]

    def wins(self, question: int, reply: int) -> bool:
        return self.game.wins is not None and bool(self.game.wins[question] == reply)

    def giving(self, question: int, reply: int) -> int:
        """The secrets that may give a reply, be it the winning one."""
        rules = self.rules
        return (
            rules.wins[question] if self.wins(question, reply) else rules.replies[question][reply]
        )
