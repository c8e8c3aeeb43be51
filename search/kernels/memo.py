"""The memo, or transposition table: the bounds that are known on sets of candidates.

An entry is a lower bound (0 if the entry is unused), a note, and the set. The note packs the limit
on depth, which is part of the key; the question that reaches the upper bound; how far that bound
lies above the lower one; and which set cover gave the lower one, if any did.

A hash index leads to the entries. They lie in the order in which they were made and keep their
numbers, so the search mostly reads what it has lately written. Entry 0 stays unused: it is what
`find` gives for an unknown key, and its bounds are 0 and INFINITY.

Threads may share a memo. An entry is complete before the index points to it. If two threads would
change one entry at once, the second gives up, which loses only work.
"""

from typing import NamedTuple

from carole.search.kernels import ANY_DEPTH, INFINITY, copy
from carole.search.kernels.sharing import (
    ENTRY,
    HALF,
    add_to,
    claim,
    exchange,
    peek,
    publish,
    release,
)
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints

LOW, NOTE, KEY = range(3)  # the words of an entry; the key runs on to its end
QUESTION_SHIFT, GAP_SHIFT, COVER_SHIFT = 20, 40, 60  # the fields of a note, above the depth
FIELD = ANY_DEPTH  # all ones in a field of the note: no limit, no question, no upper bound
NO_QUESTION = FIELD
NO_COVER = -1
MULTIPLIER = 0x2545F4914F6CDD1D  # odd, with irregular bits, so that a product's top half is mixed

# The words of a memo's stock.
VACANCIES = 0  # how many entries are free
FRESH = 1  # the first entry that has never been used
FREED = 2  # the last entry to be freed, or 0; its note is the one before


class Memo(NamedTuple):
    """The arrays of a memo. `new_memo` makes them."""

    entries: Ints  # [entry, word]
    places: Ints  # the index, a power of 2 long: a hash above an entry's number, or 0 if empty
    stock: Ints  # VACANCIES, FRESH and FREED


@step
def hash_of(key: Ints, depth: int) -> int:
    """A hash of 32 bits."""
    mixed = depth
    for word in range(len(key)):
        mixed = (mixed ^ key[word]) * MULTIPLIER
        mixed ^= mixed >> 32 & HALF
    return mixed * MULTIPLIER >> 32 & HALF


@step
def scan(memo: Memo, at: int, hashed: int) -> int:
    """The first place in the index, from `at` on, that has this hash or is empty."""
    while True:
        at &= len(memo.places) - 1
        word = peek(memo.places, at)
        if word == 0 or word >> 32 & HALF == hashed:
            return at
        at += 1


@step
def locate(memo: Memo, key: Ints, depth: int, hashed: int) -> tuple[int, int]:
    """Where the index has a key, and its entry; or else the empty place where it belongs, and 0."""
    place = scan(memo, hashed, hashed)
    while True:
        at = peek(memo.places, place) & ENTRY
        if not at:
            return place, 0
        entry = memo.entries[at]
        differs = entry[NOTE] & FIELD ^ depth
        for word in range(len(key)):
            differs |= entry[KEY + word] ^ key[word]
        if not differs:
            return place, at
        place = scan(memo, place + 1, hashed)


@step
def find(memo: Memo, key: Ints, depth: int) -> int:
    """The entry for a set and a limit on depth, or 0."""
    return locate(memo, key, depth, hash_of(key, depth))[1]


@step
def bounds_at(memo: Memo, at: int) -> tuple[int, int]:
    """An entry's lower and upper bound."""
    # Read in this order, so that another thread's change can only make the upper bound too high.
    gap = peek(memo.entries[at], NOTE) >> GAP_SHIFT & FIELD
    low = memo.entries[at, LOW]
    return low, INFINITY if gap == FIELD else low + gap


@step
def depth_at(memo: Memo, at: int) -> int:
    """The limit on depth under which an entry's bounds hold."""
    return int(memo.entries[at, NOTE]) & FIELD


@step
def question_at(memo: Memo, at: int) -> int:
    """The question that reaches an entry's upper bound, or NO_QUESTION."""
    return int(memo.entries[at, NOTE]) >> QUESTION_SHIFT & FIELD


@step
def cover_at(memo: Memo, at: int) -> int:
    """The plan of the set cover that gave an entry's lower bound, or NO_COVER."""
    return (int(memo.entries[at, NOTE]) >> COVER_SHIFT) - 1


@step
def take_entry(memo: Memo) -> int:
    """A vacant entry, or 0 if other threads took the last."""
    stock = memo.stock
    if add_to(stock, VACANCIES, -1) <= 0:
        add_to(stock, VACANCIES, 1)
        return 0
    at: int = peek(stock, FREED)
    while at and not exchange(stock[FREED:], at, memo.entries[at, NOTE]):
        at = peek(stock, FREED)
    return at if at else int(add_to(stock, FRESH, 1))


@step
def learn(
    memo: Memo, key: Ints, depth: int, low: int, high: int, question: int, cover: int
) -> None:
    """Add bounds to those known. `low` must be positive, and the memo must have a vacancy."""
    hashed = hash_of(key, depth)
    place, known = locate(memo, key, depth, hashed)
    if known and not claim(memo.places, place):
        return
    at = known if known else take_entry(memo)
    if not at:
        return
    old_low, old_high = bounds_at(memo, known)
    if low <= old_low:
        low = old_low
        cover = cover_at(memo, known)
    if high >= old_high:
        high = old_high
        question = question_at(memo, known)
    note = depth | question << QUESTION_SHIFT | (cover + 1) << COVER_SHIFT
    gap = FIELD if high == INFINITY else min(high - low, FIELD)
    memo.entries[at, LOW] = low
    publish(memo.entries[at], NOTE, note | gap << GAP_SHIFT)
    if known:
        release(memo.places, place)
    else:
        copy(key, memo.entries[at, KEY:])
        enlist(memo, at, place, hashed)


@step
def enlist(memo: Memo, at: int, place: int, hashed: int) -> None:
    """Index an entry at the first empty place from `place` on. A duplicate key does no harm."""
    while not exchange(memo.places[place:], 0, hashed << 32 | at):
        place = (place + 1) & (len(memo.places) - 1)


@kernel
def absorb(memo: Memo, entries: Ints, start: int, stop: int) -> int:
    """Learn entries[start:stop] of another memo while there is room. Return where that ended."""
    other = Memo(entries, memo.places, memo.stock)
    while start < stop and memo.stock[VACANCIES] > 0:
        low, high = bounds_at(other, start)
        if low:
            question = question_at(other, start)
            cover = cover_at(other, start)
            learn(memo, entries[start, KEY:], depth_at(other, start), low, high, question, cover)
        start += 1
    return start


@kernel
def recall(memo: Memo, key: Ints, depth: int) -> tuple[int, int, int, int]:
    """The entry for a key, its bounds, and its question."""
    at = find(memo, key, depth)
    low, high = bounds_at(memo, at)
    return at, low, high, question_at(memo, at)


@kernel
def reindex(memo: Memo, start: int, stop: int, cheap: int, pinned: Ints) -> None:
    """Enter some entries in a cleared index. Free those of cost at most `cheap`, unless pinned."""
    for at in range(start, stop):
        entry = memo.entries[at]
        if entry[LOW] > cheap or (at < len(pinned) and pinned[at]):
            hashed = hash_of(entry[KEY:], depth_at(memo, at))
            enlist(memo, at, hashed & (len(memo.places) - 1), hashed)
        elif entry[LOW]:
            entry[LOW] = 0
            entry[NOTE] = memo.stock[FREED]
            memo.stock[FREED] = at
            memo.stock[VACANCIES] += 1
