"""Games whose secrets are listed, with the user replying or asking."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from operator import and_
from typing import Any

import numpy as np

from carole.core import options
from carole.core.playing import (
    HURRIED,
    THINKING_SECONDS,
    Refused,
    State,
    offered,
    pick,
    reply_in,
    series,
    verdict,
)
from carole.drawing.figure import counted, label
from carole.proofs.checker.game import members
from carole.search.games.game import Game, Indexes
from carole.search.games.sets import as_set
from carole.search.trees.bitset.explorer import BitsetExplorer
from carole.search.trees.bitset.packing import pack_bits
from carole.search.trees.dense.explorer import DenseExplorer
from carole.search.trees.engine import Engine
from carole.search.trees.explorer import Explorer
from carole.search.trees.general.explorer import GeneralExplorer
from carole.search.trees.solver import Goal
from carole.search.trees.strategy import Strategy
from carole.subjects.trees.saved import SavedGame
from carole.support.clock import Clock, Stop
from carole.support.numbers import Exact
from carole.support.wording import plural, shown

SHOWN_NAMES = 200  # of candidates or questions, when the user asks to see them
OPENING_NAMES = 24  # of the secrets that the user may think of
Exchange = tuple[int, int]  # a question and its reply


def in_order(secrets: int) -> Indexes:
    """One of the checker's sets, as a rising list."""
    return np.array(sorted(members(secrets)))


@dataclass(frozen=True)
class Playing(State):
    """A game under way, whoever asks."""

    saved: SavedGame
    said: tuple[Exchange, ...] = ()

    def fitting(self, said: tuple[Exchange, ...]) -> int:
        """The secrets that may give all these replies."""
        sets = (self.saved.giving(*exchange) for exchange in said)
        return reduce(and_, sets, self.saved.rules.everyone)

    def candidates(self) -> str:
        return f"{self.saved.some_names(self.fitting(self.said), SHOWN_NAMES)}."

    @property
    def secrets(self) -> list[Any]:
        return self.saved.names(self.fitting(self.said))

    def found(self) -> str:
        """What is known at the end."""
        if len(self.secrets) == 1:
            return f"It is {self.candidates()}"
        return f"No question is sure to narrow it down further. It is one of: {self.candidates()}"

    def game_words(self) -> str:
        """The game in a sentence."""
        words = self.saved.game.words
        return f"{words[0].upper()}{words[1:]}."


@dataclass(frozen=True, kw_only=True)
class Finding(Playing):
    """carole follows the certificate's strategy."""

    strategy: Strategy
    node: int = 0

    @property
    def question(self) -> int | None:
        """The one to ask now, or None at a leaf."""
        return self.strategy.nodes[self.node].question

    @property
    def words(self) -> list[str]:
        return [] if self.question is None else self.saved.replies(self.question)

    @property
    def prompt(self) -> str | None:
        if self.question is None:
            return None
        return f"{self.saved.question(self.question)} [{offered(self.words)}]"

    def opening(self) -> list[str]:
        among = self.saved.some_names(self.saved.rules.everyone, OPENING_NAMES)
        what = "a secret" if self.saved.game.prompt else f"one of: {among}"
        most = plural(max(node.depth for node in self.strategy.nodes), "question")
        return [f"{self.game_words()} Think of {what}. I need at most {most}."]

    def after(self, typed: str) -> State:
        assert self.question is not None
        reply = reply_in(typed, self.words)
        said = (*self.said, (self.question, reply))
        for i, node in enumerate(self.strategy.nodes):
            if (node.parent, node.reply) == (self.node, reply):
                return replace(self, said=said, node=i)
        raise Refused(self.contradiction(said))

    def contradiction(self, said: tuple[Exchange, ...]) -> str:
        """Name earlier replies that rule out the last one, and of which none is needless."""
        needed = list(range(len(said) - 1))
        for i in needed.copy():
            if not self.fitting((*(said[j] for j in needed if j != i), said[-1])):
                needed.remove(i)
        if not needed:
            return "No secret gives that reply."
        lines = [
            f"  {i + 1}. {self.saved.question(said[i][0])}: "
            + self.saved.replies(said[i][0])[said[i][1]]
            for i in (*needed, len(said) - 1)
        ]
        which = f"{'reply' if len(needed) == 1 else 'replies'} {series(i + 1 for i in needed)}"
        head = f"That contradicts {which}. No secret gives all of these:"
        return "\n".join([head, *lines, "Give another reply, or type undo."])

    def closing(self) -> list[str]:
        return [f"{self.found()} That took {plural(len(self.said), 'question')}."]


class Adversary:
    """It searches for the worst case of each reply, with one memo for the whole game."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.clock = Clock()
        self.clock.status = lambda: "thinking"

    @cached_property
    def explorer(self) -> Explorer:
        """It is made at the first question, whose time it counts against."""
        engine = Engine(self.game, Goal("worst"), options.DEFAULT_MEMORY, self.clock)
        explorer = engine.new_explorer(worst=True)
        explorer.begin()
        return explorer

    def hardest(self, parts: list[int], asked: list[int]) -> tuple[int, int, bool]:
        """The first of the hardest of some open sets, its worst case, and whether that is sure.

        They are what the questions `asked` may leave.
        """
        best = needs = 0
        self.clock.allow(self.clock.now() + THINKING_SECONDS)
        with suppress(Stop), self.clock.running(catch_interrupts=False):
            is_dense = isinstance(self.explorer, DenseExplorer)
            needs = 1 if is_dense else 0  # The dense kernels take no depth of 0.
            for i, part in enumerate(parts):
                if is_dense and part.bit_count() == 1:
                    continue  # Nor do they take a lone secret, which needs one guess.
                candidates = self.packed(part)
                depth = self.explorer.depth_after(asked, in_order(part), None)
                while (bound := self.explorer.settle(candidates, depth, needs + 1)) > needs:
                    best, needs = i, bound
            return best, needs, True
        return best, needs, False

    def packed(self, part: int) -> Any:
        """One of the checker's sets, in the form that the explorer takes."""
        secrets = in_order(part).astype(np.int32)
        if isinstance(self.explorer, GeneralExplorer):
            return as_set(np.isin(self.explorer.packed.sets.rows, secrets))
        if isinstance(self.explorer, BitsetExplorer):
            return pack_bits(np.isin(self.explorer.board.rows, secrets))
        return secrets


@dataclass(frozen=True, kw_only=True)
class Hiding(Playing):
    """carole keeps every secret open, and gives the reply that costs the user most."""

    adversary: Adversary
    best: Exact | None  # the least worst case, if the certificate proves it
    slip: int | None = None  # the first question after which that was out of reach
    news: str = ""

    @property
    def words(self) -> list[str]:
        return [*map(label, self.saved.game.questions)]

    @property
    def asked(self) -> list[int]:
        """The questions so far."""
        return [question for question, _ in self.said]

    @property
    def numbered(self) -> bool:
        """May a question be asked by its place in the list?"""
        return not self.saved.game.prompt and not any(map(str.isdecimal, self.words))

    @property
    def prompt(self) -> str | None:
        won = bool(self.said) and self.saved.wins(*self.said[-1])
        if won or self.saved.rules.finished(self.fitting(self.said)):
            return None
        return self.saved.game.prompt.strip().capitalize() or "Ask"

    def opening(self) -> list[str]:
        aim = "one candidate is left" if self.saved.rules.free else "you have named it"
        lines = [f"{self.game_words()} I have a secret. Ask until {aim}."]
        if self.saved.game.prompt:
            return [*lines, f"Type a guess, such as {self.words[len(self.words) // 3]}."]
        rules = self.saved.rules
        numbered = self.numbered
        lines.append(f"Type a question, or part of it{', or its number' if numbered else ''}:")
        for i, word in enumerate(self.words[:SHOWN_NAMES]):
            mark = f"{i + 1:>3}." if numbered else " "
            cost = f" (cost {Fraction(rules.costs[i], rules.unit)})" if rules.priced else ""
            lines.append(f"{mark} {word}{cost}")
        return [*lines, "  ..."] if len(self.words) > SHOWN_NAMES else lines

    def question_in(self, typed: str) -> int:
        """The question that the user means."""
        words = self.words
        guessing = bool(self.saved.game.prompt)
        if self.numbered and re.fullmatch(r"[0-9]{1,9}", typed) and 0 < int(typed) <= len(words):
            return int(typed) - 1
        if guessing:
            gap = " " if " " in words[0] else ""
            typed = re.sub(r"[ ,]+", gap, re.sub(r"(?i)^guess\b", "", typed).strip()) or typed
        if (question := pick(typed, words, "whole" if guessing else "part")) is None:
            raise Refused(f"{shown(typed)} is not a question of this game. Type help to see them.")
        first = self.saved.rules.first
        if not self.said and first is not None and question != first:
            raise Refused(f"In this game the first guess must be {words[first]}.")
        if restriction := self.saved.game.restriction:
            left = in_order(self.fitting(self.said))
            if objection := restriction.objection(self.asked, left, question):
                raise Refused(f"{words[question]} {objection}.")
        return question

    def after(self, typed: str) -> State:
        saved = self.saved
        question = self.question_in(typed)
        left = self.fitting(self.said)
        texts = saved.replies(question)
        parts = [left & saved.giving(question, reply) for reply in range(len(texts))]
        # Among equally hard replies the largest part is kept, and the winning reply comes last.
        possible = [reply for reply, part in enumerate(parts) if part]
        possible.sort(key=lambda r: (saved.wins(question, r), -parts[r].bit_count()))
        going_on = [
            r for r in possible if not (saved.wins(question, r) or saved.rules.finished(parts[r]))
        ]
        reply = possible[0]
        needs = 0
        remark = ""
        if going_on:
            open_parts = [parts[r] for r in going_on]
            i, needs, sure = self.adversary.hardest(open_parts, [*self.asked, question])
            reply = going_on[i]
            remark = f" {counted(len(saved.names(parts[reply])), 'candidate')} left."
            if not sure:
                remark += HURRIED
        said = (*self.said, (question, reply))
        slipped = self.best is not None and self.spent(said, needs) > self.best
        slip = self.slip or (len(said) if slipped else None)
        news = f"{saved.question(question)}: {texts[reply]}.{remark}"
        return replace(self, said=said, slip=slip, news=news)

    def spent(self, said: tuple[Exchange, ...], more: int = 0) -> Fraction:
        """What these questions cost, with `more` of the game's units added."""
        rules = self.saved.rules
        return Fraction(sum(rules.costs[question] for question, _ in said) + more, rules.unit)

    def closing(self) -> list[str]:
        grade = verdict(self.spent(self.said), self.best, self.slip, self.saved.rules.priced)
        return [f"{self.found()} {grade}"]


def first_state(saved: SavedGame, guess: bool) -> State | None:
    """The start of a game at the terminal, if there is a tree. With `guess`, the user asks."""
    if not saved.has_tree:
        return None
    if not guess:
        return Finding(saved, strategy=saved.strategy)
    lower, upper = saved.bounds
    is_least = lower == upper and not saved.is_graded
    least = upper if is_least and saved.goal.minimize == "worst" else None
    return Hiding(saved, adversary=Adversary(saved.game), best=least)
