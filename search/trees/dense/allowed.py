"""The questions that are allowed, where that depends on the play so far.

With ONLY_CANDIDATES, a set of candidates is the whole state of play. In HARD_MODE the state also
has the clues that are revealed, which search/games/restriction.py explains. Every candidate has
those clues, so they are held as a number with a bit for each clue of the first candidate.
"""

from carole.search.kernels import ANY_DEPTH
from carole.search.trees.dense.board import HARD_MODE, ONLY_CANDIDATES, Board, Members
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints, lowest_bit, widen

# A key is one 32-bit cell. A limit that binds is less than the number of secrets, so it fits in
# these bits without filling them, and the 16 clues of the longest word fit above.
DEPTH_BITS = 15
DEPTH_MASK = (1 << DEPTH_BITS) - 1


@step
def key_of(depth: int, clues: int) -> int:
    """What a memo has beside a set: its limit on depth, or with any clues a number below -1."""
    return ~(clues << DEPTH_BITS | depth & DEPTH_MASK) if clues else depth


@step
def depth_in(key: int) -> int:
    """The limit on depth that a key holds."""
    if key >= 0:
        return key
    return ANY_DEPTH if ~key & DEPTH_MASK == DEPTH_MASK else ~key & DEPTH_MASK


@step
def clues_in(key: int) -> int:
    """The clues that a key holds."""
    return 0 if key >= 0 else ~key >> DEPTH_BITS


@step
def clues_after(board: Board, clues: int, old_first: int, question: int, first: int) -> int:
    """The clues of a part, given those of its set, and the first candidate of each."""
    if board.restriction != HARD_MODE:
        return 0
    revealed = 0
    for i in range(board.clues.shape[1]):
        has_it = board.having[board.clues[first, i], question >> 6] >> (question & 63) & 1
        revealed |= has_it << i
    while clues:
        clue = board.clues[old_first, lowest_bit(clues)]
        for i in range(board.clues.shape[1]):
            revealed |= int(board.clues[first, i] == clue) << i
        clues &= clues - 1
    return revealed


@routine
def list_allowed(board: Board, members: Members, clues: int, bits: Ints, allowed: Members) -> int:
    """List the questions that a state allows, and return how many; or 0 if it allows them all.

    `bits` is scratch for a set of questions.
    """
    if board.restriction == ONLY_CANDIDATES:
        for i in range(len(members)):
            allowed[i] = board.winners[members[i]]
        return len(members)
    if not clues:
        return 0
    for word in range(len(bits)):
        bits[word] = -1
    while clues:
        having = board.having[widen(board.clues[members[0], lowest_bit(clues)])]
        for word in range(len(bits)):
            bits[word] &= having[word]
        clues &= clues - 1
    count = 0
    for word in range(len(bits)):
        left = bits[word]
        while left:
            allowed[count] = 64 * word + lowest_bit(left)
            count += 1
            left &= left - 1
    return count
