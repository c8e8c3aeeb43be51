"""Keeping a memo within its cap: it grows while it may, and then forgets its cheaper half."""

import numpy as np

from carole.search.kernels.memo import COVER_SHIFT, FRESH, KEY, LOW, NOTE, VACANCIES, Memo, reindex
from carole.search.parallel.threads import Team
from carole.support.clock import Clock
from carole.support.jit.machine import Ints

FIRST_SIZE, LEAST_SIZE, GREATEST_SIZE = 2**12, 2**5, 2**31
GROWTH = 4
WORDS_PER_TICK = 2**21


def new_memo(words: int, size: int) -> Memo:
    entries = np.empty((size, KEY + words), np.int64)
    entries[0, LOW], entries[0, NOTE] = 0, (1 << COVER_SHIFT) - 1  # nothing is known
    index = np.zeros(1 << (3 * size // 2).bit_length(), np.int64)  # under 2/3 full
    return Memo(entries, index, np.array([size - 1, 1, 0]))


def largest_size(words: int, memory: int) -> int:
    """The most entries that fit, with their index and with the memo that they grow from."""
    entry = 8 * (KEY + words + 3)
    return min(GREATEST_SIZE, max(LEAST_SIZE, memory * GROWTH // (GROWTH + 1) // entry))


def next_size(size: int, largest: int) -> int:
    """The least size above `size` from which steps of GROWTH lead to the largest."""
    while largest // GROWTH > size:
        largest //= GROWTH
    return largest


def first_memo(words: int, memory: int) -> Memo:
    return new_memo(words, next_size(FIRST_SIZE // 2, largest_size(words, memory)))


def make_room(memo: Memo, memory: int, pinned: Ints, clock: Clock, team: Team | None) -> Memo:
    """If time runs out on the way, the memo may miss entries, but it finds no wrong one."""
    size, width = memo.entries.shape
    if size < (largest := largest_size(width - KEY, memory)):
        return grown(memo, next_size(size, largest), pinned, clock, team)
    sample = memo.entries[1 :: max(1, size >> 12), LOW]
    cheap, stride = int(np.sort(sample)[len(sample) // 2]), WORDS_PER_TICK // width
    for start in range(0, len(memo.places), WORDS_PER_TICK):
        memo.places[start : start + WORDS_PER_TICK] = 0
        clock.tick()
    for start in range(1, size, stride):
        reindex(memo, start, min(start + stride, size), cheap, pinned)
        clock.tick()
    # The lemmas of a proof are pinned, so a proof that is larger than the cap exceeds it.
    return memo if memo.stock[VACANCIES] > size // 4 else grown(memo, 2 * size, pinned, clock)


def grown(memo: Memo, size: int, pinned: Ints, clock: Clock, team: Team | None = None) -> Memo:
    used, width = int(memo.stock[FRESH]), memo.entries.shape[1]
    bigger, stride = new_memo(width - KEY, size), WORDS_PER_TICK // width
    bigger.stock[:] = memo.stock
    bigger.stock[VACANCIES] += size - len(memo.entries)

    def move(start: int) -> None:
        stop = min(start + stride, used)
        bigger.entries[start:stop] = memo.entries[start:stop]
        reindex(bigger, start, stop, 0, pinned)

    for _ in (team.map if team else map)(move, range(1, used, stride)):
        clock.tick()
    return bigger
