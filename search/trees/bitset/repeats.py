"""Two questions that split the candidates alike have the same subtrees: try one."""

from carole.search.kernels.memo import MULTIPLIER
from carole.search.kernels.sharing import HALF
from carole.search.trees.bitset.board import Board, slot_of
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints


@step
def hash_split(board: Board, candidates: Ints, question: int) -> int:
    """32 bits, whatever the order of the parts. An empty one adds nothing."""
    total = 0
    for reply in range(board.widths[question]):
        slot, mixed = slot_of(board, question, reply), 0
        for word in range(len(candidates)):
            mixed = (mixed ^ candidates[word] & board.masks[word, slot]) * MULTIPLIER
            mixed ^= mixed >> 32 & HALF
        total += mixed
    return total * MULTIPLIER >> 32 & HALF


@step
def has_parts_of(board: Board, candidates: Ints, question: int, other: int) -> bool:
    """Is every part of `other` a part of `question` too? Then that one is no better."""
    for wanted in range(board.widths[other]):
        slot, found = slot_of(board, other, wanted), False
        for reply in range(board.widths[question]):
            own, held, differs = slot_of(board, question, reply), 0, 0
            for word in range(len(candidates)):
                held |= candidates[word] & board.masks[word, slot]
                differs |= candidates[word] & (board.masks[word, slot] ^ board.masks[word, own])
            found |= not held or not differs
        if not found:
            return False
    return True


@routine
def drop_repeats(board: Board, candidates: Ints, moves: Ints, listed: int, table: Ints) -> int:
    """Keep the first of the listed questions that split alike, and count them.

    `table` is scratch, with a place for each. Where two splits clash in it, repeats may stay.
    """
    kept = 0
    for place in range(listed):
        table[place] = -1
    for i in range(listed):
        place = hash_split(board, candidates, moves[i]) * listed >> 32
        if table[place] < 0 or not has_parts_of(board, candidates, moves[i], table[place]):
            table[place], moves[kept], kept = moves[i], moves[i], kept + 1
    return kept
