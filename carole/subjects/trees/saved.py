"""A saved certificate about a listed game, with that game rebuilt from its problem."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

import numpy as np

from carole.core.result import Result
from carole.core.subject import Saved
from carole.drawing.figure import join_names, label
from carole.proofs.certify import Problem
from carole.proofs.checker.game import Game as Rules
from carole.proofs.checker.game import members
from carole.proofs.checker.games import read_game
from carole.proofs.checker.graded import GIVEN
from carole.search.games import game_from
from carole.search.games.game import Game, Kinds
from carole.search.trees.solver import Goal
from carole.search.trees.strategy import Strategy, in_turn, listed, play_out
from carole.subjects.trees import keys, wording
from carole.support.numbers import exact

MOST_FIXED_BITS = 12  # beyond these, fixed guesses are not played out as a tree


class SavedGame(Saved):
    """Each part is rebuilt when it is first needed. A set of candidates is an integer."""

    @property
    def is_graded(self) -> bool:
        """Whether the claim is only about what its strategy costs."""
        return "strategy" in self.problem

    @property
    def ungraded(self) -> Problem:
        """The problem, without any strategy that it names."""
        return {key: value for key, value in self.problem.items() if key != "strategy"}

    @cached_property
    def game(self) -> Game:
        """The game under its stop rule."""
        return game_from(self.ungraded)

    @cached_property
    def rules(self) -> Rules:
        """The same game as the checker has it."""
        return read_game(self.ungraded, lambda: None)

    @property
    def goal(self) -> Goal:
        """What was minimized."""
        depth = self.problem.get("depth")
        return Goal(self.problem["minimize"], None if depth is None else exact(depth))

    @property
    def has_tree(self) -> bool:
        """Fixed guesses at many bits are checked without a table of replies, and get none here."""
        many_bits = self.problem["game"] == "bits" and int(self.problem["n"]) > MOST_FIXED_BITS
        return not (many_bits and self.goal.minimize == "fixed")

    @cached_property
    def strategy(self) -> Strategy:
        """The certificate's strategy, played out."""
        asked = self.parts["strategy"]
        choose = in_turn(self.game, asked) if self.goal.minimize == "fixed" else listed(asked)
        return play_out(self.game, Kinds.of(self.game), choose)

    def names(self, candidates: int) -> list[Hashable]:
        """The names of some candidates and of their twins, which the checker leaves out."""
        twins = self.game.twins
        present = np.isin(twins, twins[list(members(candidates))])
        return self.game.names(np.flatnonzero(present).tolist())

    def some_names(self, candidates: int, most: int) -> str:
        """Their names as text, cut short if there are more than `most`."""
        names = self.names(candidates)
        if len(names) <= most:
            return join_names(names)
        return f"{join_names(names[: most - 2])} and {len(names) - most + 2:,} more"

    def question(self, question: int) -> str:
        """A question in words."""
        return self.game.prompt + label(self.game.questions[question])

    def replies(self, question: int) -> list[str]:
        """A question's replies in words."""
        return [*map(label, self.game.replies[question])]

    def wins(self, question: int, reply: int) -> bool:
        """Does this reply name the secret?"""
        return self.game.wins is not None and bool(self.game.wins[question] == reply)

    def giving(self, question: int, reply: int) -> int:
        """The secrets that may give a reply, even the winning one."""
        if self.wins(question, reply):
            return self.rules.wins[question]
        return self.rules.replies[question][reply]


def describe(saved: SavedGame) -> Result:
    """The result that the certificate is the evidence for."""
    result = describe_as_optimum(saved)
    if not saved.is_graded:
        return result
    name = saved.problem["strategy"]
    title = "This strategy" if name == GIVEN else f"The strategy {name}"
    priced = saved.has_tree and bool(saved.game.costs)
    return replace(
        result,
        problem=result.problem | {"strategy": name},
        _headline=f"{title} takes {wording.describe_range(saved.goal, *saved.bounds, priced)}.",
        _why="the checker replayed the strategy, which need not be the best",
    )


def describe_as_optimum(saved: SavedGame) -> Result:
    """The result, worded for a claim about the best strategy."""
    lower, upper = saved.bounds
    goal = saved.goal
    if not saved.has_tree:
        rules = f"Guessing {saved.problem['n']} bits. A reply is the number of bits that are right."
        return saved.result(wording.describe_optimum(goal, lower, upper), rules)
    game = saved.game
    priced = bool(game.costs)
    result = saved.result(
        wording.headline(game, goal, lower, upper),
        wording.describe_rules(game, goal),
        problem=wording.describe_problem(game, goal),
        inseparable=game.inseparable(),
        _graph=lambda: saved.strategy.graph(),
    )
    if goal.minimize == "fixed":
        return replace(result, questions=[game.questions[q] for q in saved.parts["strategy"]])
    result = replace(result, **keys.shown_with(game, lambda: saved.strategy))
    if exact(saved.parts["claim"]["lower"]) > lower:
        return replace(
            result,
            _headline=f"This strategy takes {wording.describe_range(goal, upper, upper, priced)}.",
            _why="the strategy was checked, but not that it is the best",
        )
    return result
