"""The transposition table: entries of any length, one after another, behind a hash index.

An entry is a header and then its set. The set and the limit on depth are the key, which is compared
whole. In hard mode the cell for the depth holds the clues too: see `allowed.key_of`. An entry is
named by the cell at which it starts. Entry 0 says that nothing is known, so a failed look-up needs
no special case. Threads may share a memo.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels.sharing import ENTRY, HALF, add_to, claim, exchange, peek, release
from carole.search.trees.dense import ENDLESS, NONE
from carole.search.trees.dense.board import MULTIPLIER, Members, copy, mix, same
from carole.support.jit import kernel, routine, step
from carole.support.jit.machine import Ints, widen

# The cells of a header. Checkpoints hold entries as they are, so these numbers must stay.
SIZE, DEPTH, LOW, HIGH, QUESTION = range(5)  # QUESTION reaches the upper bound HIGH
GLANCED = 5  # the lower bound that one survey shows
EXPORTED = 6  # a digest of the bounds when they were last passed to another process
HEADER = 8  # its length

USED, ENTRIES = 0, 1


class Memo(NamedTuple):
    """What is known about sets."""

    cells: Members  # the entries
    places: Ints  # the index, of 2^n words: half a hash above an entry, or 0
    stock: Ints  # [USED]: the cells in use; [ENTRIES]: how many entries they hold


def new_memo(cells: int, places: int) -> Memo:
    """A memo with only entry 0."""
    memo = Memo(np.empty(cells, np.int32), np.zeros(places, np.int64), np.array([HEADER, 0]))
    memo.cells[:HEADER] = 0
    memo.cells[HIGH] = ENDLESS
    memo.cells[QUESTION] = NONE
    return memo


@step
def has_room(memo: Memo, entries: int, secrets: int) -> bool:
    """Do so many more entries fit, with so many secrets in all? A third of the index stays free."""
    fits = memo.stock[USED] + entries * HEADER + secrets <= len(memo.cells)
    return bool(fits and 3 * (memo.stock[ENTRIES] + entries) <= 2 * len(memo.places))


@step
def hash_of(members: Members, depth: int) -> int:
    """A key's hash, of 32 bits."""
    mixed = depth
    for i in range(len(members)):
        mixed = mixed * MULTIPLIER + members[i] + 1
    return mix(mixed) >> 32 & HALF


@routine
def locate(memo: Memo, members: Members, depth: int, hashed: int) -> tuple[int, int]:
    """Where the index has a key, and its entry; or else the empty place where it belongs, and 0."""
    place = hashed & (len(memo.places) - 1)
    while True:
        word = peek(memo.places, place)
        if not word:
            return place, 0
        if word >> 32 & HALF == hashed:
            entry = memo.cells[word & ENTRY :]
            alike = entry[SIZE] == len(members) and entry[DEPTH] == depth
            if alike and same(members, entry[HEADER:]):
                return place, word & ENTRY
        place = (place + 1) & (len(memo.places) - 1)


@step
def find(memo: Memo, members: Members, depth: int) -> int:
    """The entry of a key, or 0."""
    return locate(memo, members, depth, hash_of(members, depth))[1]


@routine
def place_for(memo: Memo, members: Members, depth: int) -> int:
    """The place of a key, whose entry is made if there is none. The memo must have room."""
    hashed = hash_of(members, depth)
    place, at = locate(memo, members, depth, hashed)
    if not at:
        at = add_to(memo.stock, USED, HEADER + len(members))
        add_to(memo.stock, ENTRIES, 1)
        entry = memo.cells[at:]
        copy(memo.cells[:HEADER], entry)
        copy(members, entry[HEADER:])
        entry[SIZE] = len(members)
        entry[DEPTH] = depth
        # Another thread may take the place first, perhaps for this very key.
        while not exchange(memo.places[place:], 0, hashed << 32 | at):
            place, known = locate(memo, members, depth, hashed)
            if known:
                break
    return place


@step
def enter(memo: Memo, members: Members, depth: int) -> int:
    """The entry of a key, which is made if there is none."""
    return int(memo.places[place_for(memo, members, depth)]) & ENTRY


@step
def bounds_at(memo: Memo, at: int) -> tuple[int, int]:
    """An entry's lower and upper bound."""
    return widen(memo.cells[at + LOW]), widen(memo.cells[at + HIGH])


@step
def learn(memo: Memo, members: Members, depth: int, low: int, high: int, question: int) -> int:
    """Add bounds to those known, unless another thread is changing them. Return the entry."""
    place = place_for(memo, members, depth)
    at = int(memo.places[place]) & ENTRY
    if claim(memo.places, place):
        entry = memo.cells[at:]
        entry[LOW] = max(entry[LOW], low)
        if high < entry[HIGH]:
            entry[HIGH] = high
            entry[QUESTION] = question
        release(memo.places, place)
    return at


@step
def digest_of(memo: Memo, at: int) -> int:
    """A number that changes with an entry's bounds. If by chance it does not, that costs time."""
    low, high = bounds_at(memo, at)
    return 3 * low + high


@kernel
def export(memo: Memo, at: int, news: Members) -> tuple[int, int]:
    """Copy to `news` the entries from `at` on that have changed, as far as they fit.

    Return the next entry, and how many cells were written.
    """
    written = 0
    while at < memo.stock[USED]:
        length = HEADER + widen(memo.cells[at + SIZE])
        if memo.cells[at + EXPORTED] != digest_of(memo, at):
            if written + length > len(news):
                break
            memo.cells[at + EXPORTED] = digest_of(memo, at)
            copy(memo.cells[at : at + length], news[written:])
            written += length
        at += length
    return at, written


@kernel
def absorb(memo: Memo, cells: Members, at: int, stop: int) -> int:
    """Learn another memo's entries from `at` to `stop`, while there is room. Return the next."""
    while at < stop and has_room(memo, 1, widen(cells[at + SIZE])):
        entry = cells[at : at + HEADER + cells[at + SIZE]]
        low, high = widen(entry[LOW]), widen(entry[HIGH])
        known = learn(memo, entry[HEADER:], widen(entry[DEPTH]), low, high, widen(entry[QUESTION]))
        memo.cells[known + GLANCED] = max(memo.cells[known + GLANCED], entry[GLANCED])
        if bounds_at(memo, known) == (low, high):  # Then this memo has nothing to add.
            memo.cells[known + EXPORTED] = digest_of(memo, known)
        at += len(entry)
    return at


@kernel
def transfer(source: Memo, target: Memo, at: int, stop: int, small: int) -> int:
    """Copy the entries from `at` to `stop` that have over `small` secrets. Return the next.

    The two memos may share their cells.
    """
    while at < stop:
        size = widen(source.cells[at + SIZE])
        depth = widen(source.cells[at + DEPTH])
        members = source.cells[at + HEADER : at + HEADER + size]
        hashed = hash_of(members, depth)
        place, twin = locate(target, members, depth, hashed)
        if size > small and not twin:
            end = target.stock[USED]
            copy(source.cells[at : at + HEADER + size], target.cells[end:])
            target.places[place] = hashed << 32 | end
            target.stock[USED] += HEADER + size
            target.stock[ENTRIES] += 1
        at += HEADER + size
    return at
