"""Packing a game for the general kernels."""

from dataclasses import replace
from typing import Any

import numpy as np

from carole.search.games.amounts import Amounts
from carole.search.games.game import Game, Kinds, require_memory
from carole.search.games.sets import Sets, as_set
from carole.search.kernels import INFINITY
from carole.search.trees.general import NO_CAP
from carole.search.trees.general.survey import Board
from carole.support.clock import Clock
from carole.support.jit.machine import Ints

ROUNDED_BITS = 56  # of a total in a rounded game, so that its `ceiling` is below INFINITY


def ceiling(game: Game, worst: bool) -> int:
    """No sum that a search forms reaches this."""
    steps = len(game.secrets) + len(game.questions) + 1
    return 4 * steps * max(game.dearest, 1) * (1 if worst else game.mass)


def is_wide(game: Game, worst: bool) -> bool:
    """May the sums outgrow a machine word?"""
    return ceiling(game, worst) >= INFINITY


def rounded(game: Game) -> Game:
    """Nearly the same game, with sums that fit a machine word."""
    steps = len(game.secrets) + len(game.questions) + 1
    # A weight and a cost share the bits that are left.
    bits = max(1, (ROUNDED_BITS - (steps * len(game.secrets)).bit_length()) // 2)

    def shortened(amounts: Amounts | None) -> Amounts | None:
        if amounts is None:
            return None
        excess = max(0, max(amounts.counts).bit_length() - bits)
        return replace(amounts, counts=tuple(-(-count >> excess) for count in amounts.counts))

    return game.changed(weights=shortened(game.weights), costs=shortened(game.costs))


def order_of(game: Game, kinds: Kinds, weights: Any) -> Ints:
    """The kinds, in the order of their bits."""
    keys = weights  # The lightest come first, which spares Huffman's bound most of its sorting.
    if game.overlaps:  # The checker picks separable secrets in this order.
        cells = zip(game.overlaps.allows, game.codes, strict=True)
        keys = sum(allows.sum(axis=1)[codes[kinds.rows]] for allows, codes in cells)
    pairs = [*zip(keys.tolist(), kinds.rows.tolist(), strict=True)]
    return np.array(sorted(range(len(pairs)), key=pairs.__getitem__))


class Packed:
    """A game as a `Board` for the kernels, and with its sets as integers for Python.

    The secrets are put in order by `weights`, so that a rounded game can share its original's sets.
    """

    def __init__(
        self, game: Game, kinds: Kinds, worst: bool, memory: int, clock: Clock, weights: Any
    ) -> None:
        size = len(kinds.rows)
        questions = range(len(game.questions))
        self.game = game
        self.wide = is_wide(game, worst)
        self.dtype: Any = object if self.wide else np.int64
        self.words = 1 if self.wide else -(-size // 64)
        self.infinity = ceiling(game, worst) if self.wide else INFINITY
        self.starts: list[int] = np.cumsum([0, *map(len, game.replies)]).tolist()
        # Each slot has a set, and with overlaps each secret may. Every set is held twice.
        require_memory((self.starts[-1] + (size if game.overlaps else 0)) * size // 4, memory)
        self.order = order_of(game, kinds, weights)  # [secret]: its kind
        self.sets = Sets(game, kinds.rows[self.order], kinds.owners[self.order])
        self.masks: list[int] = []  # [slot]
        for question in questions:
            clock.tick()
            self.masks += self.sets.replies(question)
        self.costs = [*map(game.cost, questions)]
        self.close: list[int] = []  # [secret]: its circle, or 0 if it is not tangled
        for secret in range(size):
            clock.tick()
            self.close.append(self.circle_of(secret))
        circles = {
            circle: row for row, circle in enumerate(filter(None, dict.fromkeys(self.close)))
        }
        winning = np.zeros(len(questions), bool) if game.wins is None else game.wins >= 0
        self.board = Board(
            masks=self.rows_of(self.masks),
            starts=np.array(self.starts, self.dtype),
            winning=winning.astype(np.int64).astype(self.dtype),
            costs=np.array(self.costs, self.dtype),
            by_cost=np.array(sorted(questions, key=self.costs.__getitem__), np.int64),
            weights=np.array([1] * size if worst else kinds.weights[self.order], self.dtype),
            owners=self.sets.owners,
            tangled=self.rows_of([as_set(np.array([*map(bool, self.close)]))])[0],
            circles=np.array([circles.get(circle, 0) for circle in self.close], np.int64),
            close=self.rows_of([*circles]),
            dearest=game.dearest,
            free=game.free,
            worst=worst,
            overlaps=bool(game.overlaps),
        )

    def circle_of(self, secret: int) -> int:
        """The secrets that may share a leaf with this one, itself among them; or 0 if none may."""
        if self.game.overlaps:
            others = self.sets.confusable(secret, range(len(self.costs)))
            if others:
                return others | self.sets.forms(secret)
        return self.sets.kin.get(int(self.sets.owners[secret]), 0)

    def rows_of(self, sets: list[int]) -> Ints:
        """Some sets as an array, [set, word]."""
        if self.wide:
            return np.array(sets, object).reshape(-1, 1)
        data = bytearray().join(bits.to_bytes(8 * self.words, "little") for bits in sets)
        return np.frombuffer(data, "<i8").reshape(-1, self.words)

    def set_of(self, row: Ints) -> int:
        """The set that `rows_of` made into this row."""
        return int(row[0]) if self.wide else int.from_bytes(row.astype("<i8").tobytes(), "little")

    def slots(self, question: int) -> range:
        """The slots of a question's replies."""
        return range(self.starts[question], self.starts[question + 1])

    def cap_below(self, cap: int, cost: int, size: int) -> int:
        """The same as `survey.cap_below`, which Python cannot call."""
        binds = 0 <= cap - cost < (size - self.board.free) * self.board.dearest
        return cap - cost if binds else NO_CAP
