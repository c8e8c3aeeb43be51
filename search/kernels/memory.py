"""Keeping a memo within its memory: it grows while it may, and then forgets its cheaper half."""

import numpy as np

from carole.search.kernels.memo import COVER_SHIFT, FRESH, KEY, LOW, NOTE, VACANCIES, Memo, reindex
from carole.search.parallel.threads import Team
from carole.support.clock import Clock
from carole.support.jit.machine import Ints

# A memo's size is its number of entries.
FIRST_SIZE = 2**12  # small, so that a short search does not wait for memory to be cleared
LEAST_SIZE = 2**5  # however little memory is allowed
GREATEST_SIZE = 2**31  # the index has 31 bits for an entry's number
GROWTH = 4  # a larger factor copies less often, but leaves more memory unused
PLACES_PER_ENTRY = 3  # the most words of the index that one entry accounts for
SAMPLE = 2**12  # about so many entries are read to estimate the median cost
WORDS_PER_TICK = 2**21  # that are moved between two looks at the clock


def new_memo(words: int, size: int) -> Memo:
    """An empty memo of `size` entries, whose keys have so many words."""
    entries = np.empty((size, KEY + words), np.int64)
    entries[0, LOW] = 0  # Entry 0 says that nothing is known.
    entries[0, NOTE] = (1 << COVER_SHIFT) - 1
    index = np.zeros(1 << (3 * size // 2).bit_length(), np.int64)  # under 2/3 full
    return Memo(entries, index, stock=np.array([size - 1, 1, 0]))


def largest_size(words: int, memory: int) -> int:
    """The most entries that fit, with their index and with the memo that they grow from."""
    entry_bytes = 8 * (KEY + words + PLACES_PER_ENTRY)
    return min(GREATEST_SIZE, max(LEAST_SIZE, memory * GROWTH // (GROWTH + 1) // entry_bytes))


def next_size(size: int, largest: int) -> int:
    """The least size above `size` from which steps of GROWTH lead to the largest."""
    while largest // GROWTH > size:
        largest //= GROWTH
    return largest


def first_memo(words: int, memory: int) -> Memo:
    """A small memo that can grow to fill `memory` bytes."""
    return new_memo(words, next_size(FIRST_SIZE // 2, largest_size(words, memory)))


def make_room(memo: Memo, memory: int, pinned: Ints, clock: Clock, team: Team | None) -> Memo:
    """A memo with vacancies, which keeps at least the entries for which `pinned` is not zero.

    If time runs out on the way, the old memo may miss entries, but it finds no wrong one.
    """
    size, width = memo.entries.shape
    largest = largest_size(width - KEY, memory)
    if size < largest:
        return grown(memo, next_size(size, largest), pinned, clock, team)
    sample = np.sort(memo.entries[1 :: max(1, size // SAMPLE), LOW])
    median = int(sample[len(sample) // 2])
    for start in range(0, len(memo.places), WORDS_PER_TICK):
        memo.places[start : start + WORDS_PER_TICK] = 0
        clock.tick()
    stride = WORDS_PER_TICK // width
    for start in range(1, size, stride):
        reindex(memo, start, min(start + stride, size), median, pinned)
        clock.tick()
    # The lemmas of a proof are pinned, so a proof that does not fit in the memory exceeds it.
    return memo if memo.stock[VACANCIES] > size // 4 else grown(memo, 2 * size, pinned, clock)


def grown(memo: Memo, size: int, pinned: Ints, clock: Clock, team: Team | None = None) -> Memo:
    """A copy of a memo with room for `size` entries. Every entry keeps its number."""
    used = int(memo.stock[FRESH])
    width = memo.entries.shape[1]
    stride = WORDS_PER_TICK // width
    bigger = new_memo(width - KEY, size)
    bigger.stock[:] = memo.stock
    bigger.stock[VACANCIES] += size - len(memo.entries)

    def move(start: int) -> None:
        stop = min(start + stride, used)
        bigger.entries[start:stop] = memo.entries[start:stop]
        reindex(bigger, start, stop, 0, pinned)

    for _ in (team.map if team else map)(move, range(1, used, stride)):
        clock.tick()
    return bigger
