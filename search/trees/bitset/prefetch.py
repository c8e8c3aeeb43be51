"""Asking for the memo's entries before they are needed.

A large memo is not in the processor's cache, and a search would spend most of its time waiting for
one entry after another. Here they are all requested at once. No result depends on this.
"""

from carole.search.kernels.memo import FRESH, Memo, hash_of, scan
from carole.search.kernels.sharing import ENTRY
from carole.search.trees.bitset.board import Board, depth_below, narrow, slot_of
from carole.search.trees.bitset.survey import Survey
from carole.support.jit import step
from carole.support.jit.machine import Ints, prefetch

CACHED_WORDS = 1 << 15
FEW = 3


@step
def is_large(memo: Memo) -> bool:
    return bool(memo.stock[FRESH] * memo.entries.shape[1] > CACHED_WORDS)


@step
def fetch_parts(
    board: Board, survey: Survey, memo: Memo, candidates: Ints, depth: int, moves: Ints, part: Ints
) -> int:
    """Fetch the entries for the parts of the moves, and return how many are in `survey.hints`.

    Parts with few objects are left out. The hashes of the others go into `survey.hashes`.
    """
    width, hints, fetched = memo.entries.shape[1], survey.hints, 0
    for i in range(len(moves)):
        for reply in range(board.widths[moves[i]]):
            slot = slot_of(board, moves[i], reply)
            if survey.objects[slot] > FEW:
                size = narrow(board, candidates, slot, part)
                survey.hashes[slot] = hash_of(part, depth_below(board, depth, size))
                hints[fetched] = survey.hashes[slot]
                prefetch(memo.places, hints[fetched] & (len(memo.places) - 1))
                fetched += 1
    for i in range(fetched):
        hints[i] = memo.places[scan(memo, hints[i], hints[i])] & ENTRY
        prefetch(memo.entries, hints[i] * width)
        prefetch(memo.entries, hints[i] * width + width - 1)
    return fetched
