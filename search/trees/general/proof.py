"""Driving the kernels that write an adversary, `hard_sets` and `totals`.

A lemma says that a set costs at least so much. The kernels pause when they need more room, and when
they need a bound that the memo has forgotten, which is then searched for again.
"""

from typing import Any, Protocol, TypeVar

import numpy as np

from carole.search.kernels import DONE, FORGOTTEN, MEMO_FULL, PAUSED, STACK_FULL
from carole.search.kernels.memory import grown, new_memo
from carole.search.kernels.text import Text, drain, new_text
from carole.search.solver import SLICE
from carole.search.trees.explorer import FIRST_HEIGHT
from carole.search.trees.general import NO_CAP, hard_sets, totals
from carole.search.trees.general.board import Packed
from carole.search.trees.general.hard_sets import Lemmas
from carole.search.trees.general.search import Stack
from carole.search.trees.general.survey import HIGH, LOW, Scratch
from carole.search.trees.general.totals import ROOT, Waiting
from carole.search.trees.general.wide import Kernels, WideMemo
from carole.search.trees.orbits import Orbits
from carole.support.clock import Clock
from carole.support.jit.machine import Ints, Records

Arrays = TypeVar("Arrays", Stack, Lemmas, Waiting)
FIRST_LEMMAS = 2**10  # that there is room for; it doubles when it must
CITATIONS = 4  # that there is room for, for each lemma; most lemmas are leaves, and have none
INDEX_LETTERS = 16  # the most that an index takes, with its comma


class Searcher(Protocol):
    """What a proof asks of the search."""

    packed: Packed
    kernels: Kernels
    scratch: list[Scratch]
    clock: Clock

    def known(self) -> Any: ...
    def numbers(self, *shape: int) -> Ints: ...
    def records(self, fields: Any, *shape: int) -> Records: ...
    def new_stack(self, height: int) -> Stack: ...
    def place(self, stack: Stack, candidates: int, cap: int) -> None: ...
    def search_again(self, key: Ints, limit: int) -> int: ...


def moved(old: Arrays, new: Arrays) -> Arrays:
    """Copy some arrays into the corners of larger ones, and return those."""
    for source, target in zip(old, new, strict=True):
        target[tuple(map(slice, source.shape))] = source
    return new


def text_for(packed: Packed) -> Text:
    """A buffer for any lemma: it has secrets or citations, a source, a bound and a cap."""
    indexes = len(packed.order) + len(packed.costs) + 3
    return new_text(INDEX_LETTERS * indexes + packed.infinity.bit_length())


def new_lemmas(searcher: Searcher, room: int, height: int, bound: int) -> Lemmas:
    """Room for so many lemmas that show at most a bound, and for the pools of so many frames."""
    packed, numbers = searcher.packed, searcher.numbers
    questions = len(packed.costs)
    question_words = -(-questions // 64)
    groups = -(-room // 64)
    prices, ranks = np.unique(packed.board.costs, return_inverse=True)
    is_dear = np.zeros((len(prices) + 1, 64 * question_words), bool)
    is_dear[:, :questions] = ranks >= np.arange(len(is_dear))[:, None]
    dear = np.packbits(is_dear, axis=1, bitorder="little").view("<u8")
    return Lemmas(
        tally=searcher.records(hard_sets.TALLY, 1),
        bounds=numbers(room),
        sets=numbers(room, packed.words),
        idle=numbers(room, question_words),
        starts=numbers(room + 1),
        cited=numbers(CITATIONS * room + questions),
        numbers=numbers(room),
        within=numbers(groups, len(packed.masks)),
        planes=numbers(groups, bound.bit_length()),
        pools=numbers(height, groups, 2),
        pooled=numbers(height),
        needed=numbers(height, question_words),
        unanswered=numbers(height, question_words),
        offers=numbers(height, questions, 2),
        prices=prices,
        dear=dear.astype(packed.dtype),
        askers=np.repeat(np.arange(questions), np.diff(packed.starts)).astype(packed.dtype),
        slots=numbers(len(packed.masks)),
        later=numbers(questions + 1, question_words),
    )


def find_hard_sets(searcher: Searcher, bound: int) -> Lemmas:
    """Lemmas that show a bound on the worst case."""
    packed = searcher.packed
    find_lemmas = searcher.kernels.hard_sets.find_lemmas
    room = FIRST_LEMMAS
    height = FIRST_HEIGHT
    stack = searcher.new_stack(height)
    searcher.place(stack, packed.sets.everyone, NO_CAP)
    stack.frames["limit"][0] = bound
    stack.frames["moves"][0] = -1
    lemmas = new_lemmas(searcher, room, height, bound)
    code = PAUSED
    while code != DONE:
        if code == PAUSED:
            searcher.clock.tick()
        memo = searcher.known()
        code = find_lemmas(packed.board, searcher.scratch[0], memo, stack, lemmas, SLICE)
        if code == FORGOTTEN:
            top = int(stack.run["top"][0])
            wanted = int(stack.run["value"][0])
            value = searcher.search_again(stack.sets[top + 1], wanted)
            stack.ranges[top, stack.frames["slot"][top], LOW if value >= wanted else HIGH] = value
        elif code == STACK_FULL:
            height *= 2
            stack = moved(stack, searcher.new_stack(height))
            lemmas = moved(lemmas, new_lemmas(searcher, room, height, bound))
        elif code == MEMO_FULL:
            room *= 2
            lemmas = moved(lemmas, new_lemmas(searcher, room, height, bound))
    return lemmas


def prove_worst(searcher: Searcher, bound: int) -> bytes:
    """The JSON that proves a bound on the worst case, without the lemmas that went unused."""
    lemmas = find_hard_sets(searcher, bound)
    rows = searcher.packed.sets.rows.astype(np.int64)
    text = text_for(searcher.packed)
    pieces = [b"["]
    while searcher.kernels.hard_sets.write_lemmas(lemmas, rows, text) != DONE:
        pieces.append(drain(text))
        searcher.clock.tick()
    return b"".join([*pieces, drain(text), b"]"])


def new_waiting(searcher: Searcher, room: int) -> Waiting:
    """Room for so many lemmas on totals."""
    return Waiting(
        tally=searcher.records(totals.TALLY, 1),
        sets=searcher.numbers(room, searcher.packed.words + 1),
        links=searcher.numbers(room, totals.NEXT + 1),
        by_size=searcher.numbers(len(searcher.packed.order) + 1),
    )


def prove_total(searcher: Searcher, orbits: Orbits, cap: int, bound: int) -> bytes:
    """The JSON that proves a bound on the total, under a cap. No search may share `orbits`."""
    packed = searcher.packed
    write_lemmas = searcher.kernels.totals.write_lemmas
    stack = searcher.new_stack(1)
    searcher.place(stack, packed.sets.everyone, cap)
    stack.frames["limit"][0] = bound
    room = FIRST_LEMMAS
    waiting = new_waiting(searcher, room)
    waiting.sets[ROOT] = stack.sets[0]
    waiting.by_size[-1] = waiting.tally["made"][0] = ROOT
    waiting.tally["secrets"][0] = len(packed.order)
    demands: Any = WideMemo(packed.infinity) if packed.wide else new_memo(packed.words + 1, room)
    text = text_for(packed)
    pieces = [b"["]
    code = PAUSED
    while code != DONE:
        if code == PAUSED:
            searcher.clock.tick()
        tools = packed.board, searcher.scratch[0], searcher.known()
        code = write_lemmas(*tools, orbits, demands, stack, waiting, text, SLICE)
        pieces.append(drain(text))
        if code == FORGOTTEN:
            stack.run["value"][0] = searcher.search_again(stack.sets[1], int(stack.run["value"][0]))
        elif code == MEMO_FULL:
            room *= 2
            waiting = moved(waiting, new_waiting(searcher, room))
            if not packed.wide:
                demands = grown(demands, room, np.zeros(0, np.int64), searcher.clock)
    return b"".join([*pieces, b"]"])
