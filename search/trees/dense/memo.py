"""What is known about sets: entries of any length, one after another, behind a hash index.

An entry is a header and then its set. The set and the limit on depth are the key, which is compared
whole. An entry is named by where it starts, and that at 0 says that nothing is known.
Threads may share a store, as they may a memo.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels.sharing import ENTRY, HALF, add_to, claim, exchange, peek, release
from carole.search.trees.dense import ENDLESS, NONE
from carole.search.trees.dense.board import MULTIPLIER, Members, copy, mix, same
from carole.support.jit import kernel, routine, step
from carole.support.jit.machine import Ints, widen

SIZE, DEPTH, LOW, HIGH, QUESTION = range(5)  # the question reaches HIGH
GLANCED = 5  # the lower bound that one survey shows
EXPORTED = 6  # a digest of its bounds when they were last passed on
PARENT, REPLY, NEXT, HEADER = range(5, 9)  # in a proof, with QUESTION: where the set comes from
USED, ENTRIES = 0, 1


class Store(NamedTuple):
    cells: Members
    places: Ints  # the index: half a hash above an entry, or 0; 2^k of them
    stock: Ints  # the cells that are used, and the entries


def new_store(cells: int, places: int) -> Store:
    store = Store(np.empty(cells, np.int32), np.zeros(places, np.int64), np.array([HEADER, 0]))
    store.cells[:HEADER] = 0
    store.cells[HIGH], store.cells[QUESTION] = ENDLESS, NONE
    return store


@step
def has_room(store: Store, entries: int, secrets: int) -> bool:
    fits = store.stock[USED] + entries * HEADER + secrets <= len(store.cells)
    return bool(fits and 3 * (store.stock[ENTRIES] + entries) <= 2 * len(store.places))


@step
def hash_of(members: Members, depth: int) -> int:
    mixed = depth
    for i in range(len(members)):
        mixed = mixed * MULTIPLIER + members[i] + 1
    return mix(mixed) >> 32 & HALF


@routine
def locate(store: Store, members: Members, depth: int, hashed: int) -> tuple[int, int]:
    """Where the index has a key, and its entry; or else the empty place where it belongs, and 0."""
    place = hashed & (len(store.places) - 1)
    while True:
        word = peek(store.places, place)
        if not word:
            return place, 0
        if word >> 32 & HALF == hashed:
            entry = store.cells[word & ENTRY :]
            alike = entry[SIZE] == len(members) and entry[DEPTH] == depth
            if alike and same(members, entry[HEADER:]):
                return place, word & ENTRY
        place = (place + 1) & (len(store.places) - 1)


@step
def find(store: Store, members: Members, depth: int) -> int:
    return locate(store, members, depth, hash_of(members, depth))[1]


@routine
def place_for(store: Store, members: Members, depth: int) -> int:
    """The place of a key, whose entry is made if there is none. The store must have room."""
    hashed = hash_of(members, depth)
    place, at = locate(store, members, depth, hashed)
    if not at:
        at = add_to(store.stock, USED, HEADER + len(members))
        add_to(store.stock, ENTRIES, 1)
        entry = store.cells[at:]
        copy(store.cells[:HEADER], entry)
        copy(members, entry[HEADER:])
        entry[SIZE], entry[DEPTH] = len(members), depth
        while not exchange(store.places[place:], 0, hashed << 32 | at):
            place, known = locate(store, members, depth, hashed)
            if known:
                break
    return place


@step
def enter(store: Store, members: Members, depth: int) -> int:
    return int(store.places[place_for(store, members, depth)]) & ENTRY


@step
def bounds_at(store: Store, at: int) -> tuple[int, int]:
    return widen(store.cells[at + LOW]), widen(store.cells[at + HIGH])


@step
def learn(store: Store, members: Members, depth: int, low: int, high: int, question: int) -> int:
    """Add bounds to those known, and return the entry."""
    place = place_for(store, members, depth)
    at = int(store.places[place]) & ENTRY
    if claim(store.places, place):
        entry = store.cells[at:]
        entry[LOW] = max(entry[LOW], low)
        if high < entry[HIGH]:
            entry[HIGH], entry[QUESTION] = high, question
        release(store.places, place)
    return at


@kernel
def absorb(store: Store, cells: Members, at: int, stop: int) -> int:
    """Learn the entries of another store that start before `stop`, while there is room.

    Return the next.
    """
    while at < stop and has_room(store, 1, widen(cells[at + SIZE])):
        entry = cells[at : at + HEADER + cells[at + SIZE]]
        low, high, question = widen(entry[LOW]), widen(entry[HIGH]), widen(entry[QUESTION])
        known = learn(store, entry[HEADER:], widen(entry[DEPTH]), low, high, question)
        store.cells[known + GLANCED] = max(store.cells[known + GLANCED], entry[GLANCED])
        at += len(entry)
    return at


@kernel
def transfer(source: Store, target: Store, at: int, stop: int, small: int) -> int:
    """Copy on the entries of over `small` secrets that start before `stop`. Return the next.

    The two may share their cells.
    """
    while at < stop:
        size, depth, to = (
            widen(source.cells[at + SIZE]),
            source.cells[at + DEPTH],
            target.stock[USED],
        )
        members = source.cells[at + HEADER : at + HEADER + size]
        hashed = hash_of(members, widen(depth))
        place, twin = locate(target, members, widen(depth), hashed)
        if size > small and not twin:
            copy(source.cells[at : at + HEADER + size], target.cells[to:])
            target.places[place] = hashed << 32 | to
            target.stock[USED] += HEADER + size
            target.stock[ENTRIES] += 1
        at += HEADER + size
    return at
