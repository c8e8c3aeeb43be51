"""Packing a game for the general kernels, and running those on numbers of any size."""

from collections.abc import Callable
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from carole.search import kernels as sorting
from carole.search.games.amounts import Amounts
from carole.search.games.game import Game, Kinds, require_memory
from carole.search.games.sets import Sets, as_set
from carole.search.kernels import INFINITY
from carole.search.kernels.memo import NO_QUESTION, VACANCIES
from carole.search.trees import counting
from carole.search.trees.general import search, survey
from carole.search.trees.general.survey import Layout
from carole.support.clock import Clock
from carole.support.jit import interpreted
from carole.support.jit.machine import Ints

SLOWNESS = 150  # of the kernels when they are not compiled
ENTRY_BYTES = 400  # of a dictionary's, without its set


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
    bits = max(1, (56 - (steps * len(game.secrets)).bit_length()) // 2)

    def shortened(amounts: Amounts | None) -> Amounts | None:
        if amounts is None:
            return None
        excess = max(0, max(amounts.counts).bit_length() - bits)
        return replace(amounts, counts=tuple(-(-count >> excess) for count in amounts.counts))

    return game.changed(weights=shortened(game.weights), costs=shortened(game.costs))


class Packed:
    """A layout, and its sets as integers. `by` sorts the kinds, if not their weights."""

    def __init__(
        self, game: Game, kinds: Kinds, worst: bool, memory: int, clock: Clock, by: Any = None
    ) -> None:
        self.wide, size = is_wide(game, worst), len(kinds.rows)
        self.kind: Any = object if self.wide else np.int64
        self.words = 1 if self.wide else -(-size // 64)
        starts = np.cumsum([0, *map(len, game.replies)])
        require_memory(int(starts[-1] + size * bool(game.overlaps)) * size // 4, memory)
        # The checker picks separable secrets in the first order. The second spares Huffman a sort.
        by = kinds.weights if by is None else by
        if game.overlaps:
            cells = zip(game.overlaps.allows, game.codes, strict=True)
            by = sum(allows.sum(axis=1)[codes[kinds.rows]] for allows, codes in cells)
        keys = [*zip(by.tolist(), kinds.rows.tolist(), strict=True)]
        self.order = np.array(sorted(range(size), key=keys.__getitem__))  # [secret]: its kind
        self.sets = sets = Sets(game, kinds.rows[self.order], kinds.owners[self.order])
        self.masks: list[int] = []
        for question in range(len(game.questions)):
            clock.tick()
            self.masks += sets.replies(question)
        self.starts: list[int] = starts.tolist()
        self.costs = [*map(game.cost, range(len(game.questions)))]
        circles, close = np.zeros(size, np.int64), dict[int, int]()
        tangled = np.zeros(size, bool)
        self.close = [0] * size  # [secret]: as in the layout, if it is tangled
        for secret in range(size):
            clock.tick()
            circle = sets.kin.get(int(sets.owners[secret]), 0)
            if game.overlaps and (others := sets.confusable(secret, range(len(self.costs)))):
                circle = others | sets.forms(secret)
            if circle:
                tangled[secret], circles[secret] = True, close.setdefault(circle, len(close))
                self.close[secret] = circle
        winning = np.zeros(len(self.costs), bool) if game.wins is None else game.wins >= 0
        self.layout = Layout(
            self.rows_of(self.masks),
            starts.astype(self.kind),
            winning.astype(np.int64).astype(self.kind),
            np.array(self.costs, self.kind),
            np.array(sorted(range(len(self.costs)), key=self.costs.__getitem__), np.int64),
            np.ones(size, self.kind) if worst else kinds.weights[self.order].astype(self.kind),
            sets.owners,
            self.rows_of([as_set(tangled)])[0],
            circles,
            self.rows_of([*close]),
            game.dearest,
            game.free,
            worst,
            bool(game.overlaps),
        )

    def rows_of(self, sets: list[int]) -> Ints:
        """[set, word]"""
        if self.wide:
            return np.array(sets, object).reshape(-1, 1)
        data = bytearray().join(bits.to_bytes(8 * self.words, "little") for bits in sets)
        return np.frombuffer(data, "<i8").reshape(-1, self.words)

    def slots(self, question: int) -> range:
        return range(self.starts[question], self.starts[question + 1])


class WideMemo:
    """A memo for numbers of any size. It forgets its older half."""

    def __init__(self, secrets: int, infinity: int, memory: int) -> None:
        self.known: dict[tuple[int, ...], tuple[int, int, int]] = {}
        self.unknown = (0, infinity, NO_QUESTION)
        self.size = max(32, memory // (ENTRY_BYTES + (secrets + 3 * infinity.bit_length()) // 7))
        self.stock = {VACANCIES: self.size}

    def look_up(self, key: Ints) -> tuple[int, int, int]:
        return self.known.get(tuple(key), self.unknown)

    def note(self, key: Ints, low: int, high: int, question: int) -> None:
        old_low, *reached = self.look_up(key)
        high, question = reached if reached[0] <= high else (high, question)
        self.known[tuple(key)] = max(low, old_low), high, question
        self.stock[VACANCIES] = self.size - len(self.known)

    def make_room(self) -> None:
        self.known = dict([*self.known.items()][self.size // 2 :])
        self.stock[VACANCIES] = self.size - len(self.known)


def wide_kernels(infinity: int, tick: Callable[[], None]) -> SimpleNamespace:
    """The search as plain Python, for a `WideMemo` and for arrays of Python's integers."""
    counts, shared = interpreted(counting), {"INFINITY": infinity, "PACE": SLOWNESS}

    def narrow(layout: Layout, candidates: Ints, slot: int, part: Ints) -> int:
        tick()  # even one survey may take long
        part[0] = candidates[0] & layout.masks[slot, 0]
        return int(part[0]).bit_count()

    surveying = interpreted(
        survey,
        popcount=int.bit_count,
        lowest_bit=lambda bits: (bits & -bits).bit_length() - 1,
        best_yield=counts.best_yield,
        merge_leaves=interpreted(counting, INFINITY=infinity).merge_leaves,
        narrow=narrow,
        totals_row=counts.totals_row,
        **shared,
    )

    def add_part(parts: Any, listed: int, *fields: int) -> int:
        rows = [*parts[:listed].tolist(), fields]  # the second field is the size
        parts[: listed + 1] = sorted(rows, key=lambda row: row[1])
        return listed + 1

    kernels: SimpleNamespace = interpreted(
        search,
        **{name: getattr(surveying, name) for name in ("survey", "narrow", "cap_below")},
        look_up=WideMemo.look_up,
        note=WideMemo.note,
        add_part=add_part,
        sort_by_rank=interpreted(sorting).sort_by_rank,
        take_turn=lambda *_: None,
        **shared,
    )
    return kernels
