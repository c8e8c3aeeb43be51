"""Games whose secrets are listed, with the user replying or asking."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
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
from carole.search.games.game import Game
from carole.search.games.sets import as_set
from carole.search.kernels import ANY_DEPTH
from carole.search.trees.bitset.explorer import BitsetExplorer
from carole.search.trees.bitset.packing import pack_bits
from carole.search.trees.engine import Engine
from carole.search.trees.explorer import Explorer
from carole.search.trees.general.explorer import GeneralExplorer
from carole.search.trees.solver import Goal
from carole.search.trees.strategy import Strategy
from carole.subjects.trees.saved import Listing, SavedGame
from carole.support.clock import Clock, Stop
from carole.support.numbers import Exact
from carole.support.wording import plural, shown

SHOWN_NAMES = 200
Exchange = tuple[int, int]  # a question and its reply


@dataclass(frozen=True)
class Listed(State):
    listing: Listing
    said: tuple[Exchange, ...] = ()

    def fitting(self, said: tuple[Exchange, ...]) -> int:
        sets = (self.listing.giving(*exchange) for exchange in said)
        return reduce(and_, sets, self.listing.rules.everyone)

    def candidates(self) -> str:
        return f"{self.listing.some_names(self.fitting(self.said), SHOWN_NAMES)}."

    @property
    def secrets(self) -> list[Any]:
        return self.listing.names(self.fitting(self.said))

    def found(self) -> str:
        if len(self.secrets) == 1:
            return f"It is {self.candidates()}"
        return f"No question is sure to narrow it down further. It is one of: {self.candidates()}"

    def game_words(self) -> str:
        words = self.listing.game.words
        return f"{words[0].upper()}{words[1:]}."


@dataclass(frozen=True, kw_only=True)
class Finding(Listed):
    """carole follows the certificate's strategy."""

    strategy: Strategy
    node: int = 0

    @property
    def question(self) -> int | None:
        return self.strategy.nodes[self.node].question

    @property
    def words(self) -> list[str]:
        return [] if self.question is None else self.listing.replies(self.question)

    @property
    def prompt(self) -> str | None:
        if self.question is None:
            return None
        return f"{self.listing.question(self.question)} [{offered(self.words)}]"

    def opening(self) -> list[str]:
        among = self.listing.some_names(self.listing.rules.everyone, 24)
        what = "a secret" if self.listing.game.prompt else f"one of: {among}"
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
            f"  {i + 1}. {self.listing.question(said[i][0])}: "
            + self.listing.replies(said[i][0])[said[i][1]]
            for i in (*needed, len(said) - 1)
        ]
        which = f"{'reply' if len(needed) == 1 else 'replies'} {series(i + 1 for i in needed)}"
        head = f"That contradicts {which}. No secret gives all of these:"
        return "\n".join([head, *lines, "Give another reply, or type undo."])

    def closing(self) -> list[str]:
        return [f"{self.found()} That took {plural(len(self.said), 'question')}."]


@dataclass
class Adversary:
    """It searches for the worst case of each reply, with one memo for the whole game."""

    game: Game
    clock: Clock = field(default_factory=Clock)

    @cached_property
    def explorer(self) -> Explorer:
        engine = Engine(self.game, Goal("worst"), options.DEFAULT_MEMORY, self.clock)
        explorer = engine.new_explorer(worst=True)
        explorer.begin()
        return explorer

    def hardest(self, parts: list[int]) -> tuple[int, int, bool]:
        """The first of the hardest of some unfinished sets, its worst case, and if that is sure."""
        # The kernels for a dense game take neither a lone secret nor a depth of 0.
        best, needs = 0, int(self.game.dense is not None)
        with suppress(Stop), self.clock.running():
            self.clock.allow(self.clock.now() + THINKING_SECONDS)
            self.clock.status = lambda: "thinking"
            explorer = self.explorer
            for i, part in enumerate(parts):
                secrets: Any = np.array(sorted(members(part)), np.int32)
                if isinstance(explorer, GeneralExplorer):
                    secrets = as_set(np.isin(explorer.packed.sets.rows, secrets))
                elif isinstance(explorer, BitsetExplorer):
                    secrets = pack_bits(np.isin(explorer.board.rows, secrets))
                elif len(secrets) == 1:
                    continue
                while (bound := explorer.settle(secrets, ANY_DEPTH, needs + 1)) > needs:
                    best, needs = i, bound
            return best, needs, True
        if self.clock.interrupted:
            raise KeyboardInterrupt
        return best, needs, False


@dataclass(frozen=True, kw_only=True)
class Hiding(Listed):
    """carole keeps every secret open, and gives the reply that costs the user most."""

    adversary: Adversary
    best: Exact | None
    slip: int | None = None
    news: str = ""

    @property
    def words(self) -> list[str]:
        return [*map(label, self.listing.game.questions)]

    @property
    def numbered(self) -> bool:
        """May a question be asked by its place in the list?"""
        return not self.listing.game.prompt and not any(map(str.isdecimal, self.words))

    @property
    def prompt(self) -> str | None:
        won = bool(self.said) and self.listing.wins(*self.said[-1])
        if won or self.listing.rules.finished(self.fitting(self.said)):
            return None
        return self.listing.game.prompt.strip().capitalize() or "Ask"

    def opening(self) -> list[str]:
        aim = "one candidate is left" if self.listing.rules.free else "you have named it"
        lines = [f"{self.game_words()} I have a secret. Ask until {aim}."]
        if self.listing.game.prompt:
            return [*lines, f"Type a guess, such as {self.words[len(self.words) // 3]}."]
        marks = (f"{i:>3}." if self.numbered else " " for i in range(1, len(self.words) + 1))
        listed = [f"{mark} {word}" for mark, word in zip(marks, self.words, strict=True)]
        if (rules := self.listing.rules).priced:
            costs = (Fraction(cost, rules.unit) for cost in rules.costs)
            listed = [f"{line} (cost {cost})" for line, cost in zip(listed, costs, strict=True)]
        how = f"Type a question, or part of it{', or its number' * self.numbered}:"
        return [*lines, how, *listed[:SHOWN_NAMES], *["  ..."] * (len(listed) > SHOWN_NAMES)]

    def question_in(self, typed: str) -> int:
        words, guessing = self.words, bool(self.listing.game.prompt)
        if self.numbered and re.fullmatch(r"[0-9]{1,9}", typed) and 0 < int(typed) <= len(words):
            return int(typed) - 1
        if guessing:
            gap = " " * (" " in words[0])
            typed = re.sub(r"[ ,]+", gap, re.sub(r"(?i)^guess\b", "", typed).strip()) or typed
        if (question := pick(typed, words, "whole" if guessing else "part")) is None:
            raise Refused(f"{shown(typed)} is not a question of this game. Type help to see them.")
        if not self.said and (first := self.listing.rules.first) not in (None, question):
            raise Refused(f"In this game the first guess must be {words[first]}.")
        return question

    def after(self, typed: str) -> State:
        listing, question, left = self.listing, self.question_in(typed), self.fitting(self.said)
        texts = listing.replies(question)
        parts = {r: part for r in range(len(texts)) if (part := left & listing.giving(question, r))}
        order = sorted(parts, key=lambda r: (listing.wins(question, r), -parts[r].bit_count()))
        reply, needs, sure = order[0], 0, True
        ending = {r for r in order if listing.wins(question, r) or listing.rules.finished(parts[r])}
        if going_on := [r for r in order if r not in ending]:
            i, needs, sure = self.adversary.hardest([parts[r] for r in going_on])
            reply = going_on[i]
        said = (*self.said, (question, reply))
        slipped = self.best is not None and self.spent(said, needs) > self.best
        news = f"{listing.question(question)}: {texts[reply]}."
        news += f" {counted(len(listing.names(parts[reply])), 'candidate')} left." * bool(going_on)
        slip = self.slip or (len(said) if slipped else None)
        return replace(self, said=said, slip=slip, news=news + HURRIED * (not sure))

    def spent(self, said: tuple[Exchange, ...], more: int = 0) -> Fraction:
        """`more` is in the game's units."""
        rules = self.listing.rules
        return Fraction(sum(rules.costs[question] for question, _ in said) + more, rules.unit)

    def closing(self) -> list[str]:
        grade = verdict(self.spent(self.said), self.best, self.slip, self.listing.rules.priced)
        return [f"{self.found()} {grade}"]


def first_state(saved: SavedGame, guess: bool) -> State | None:
    """The start of a game at the terminal, if there is a tree. With `guess`, the user asks."""
    if not saved.has_tree:
        return None
    if not guess:
        return Finding(saved.listing, strategy=saved.strategy)
    lower, upper = saved.bounds
    least = upper if lower == upper and saved.goal.minimize == "worst" else None
    return Hiding(saved.listing, adversary=Adversary(saved.game), best=least)
