"""A game as the kernels see it, and the measures of one set of candidates."""

from typing import NamedTuple

from carole.search.kernels import ANY_DEPTH
from carole.search.trees.counting import Counting, merge_leaves
from carole.support.jit import step
from carole.support.jit.machine import LANES, Ints, lowest_bit, popcount


class Board(NamedTuple):
    """Secrets of one object are neighbours. Questions come in blocks of LANES, widest first.

    A slot is one reply to one question. In a block, the first replies to all its questions come
    first, then the second replies, and so on. A winning reply has an empty slot.
    """

    masks: Ints  # [word, slot]: the secrets that give this reply
    blocks: Ints  # [block]: its first slot; and at the end, the number of slots
    widths: Ints  # [question]: how many replies it has
    seats: Ints  # [the game's number for a question]: its number here
    origins: Ints  # [question]: the game's number for it
    rows: Ints  # [secret]: the game's number for it
    owners: Ints  # [secret]: its object
    weights: Ints  # [secret]
    related: Ints  # the set of secrets that share their object with another
    special: Ints  # the set of secrets that are related, or weigh more than 1
    planes: Ints  # [i]: the secrets with bit i set in their weight, less 1 if they are unrelated
    free: int  # play is over when at most this many objects are left: 1 to know, 0 to name
    plain: bool  # no secret is special


@step
def slot_of(board: Board, question: int, reply: int) -> int:
    return int(board.blocks[question >> 3]) + reply * LANES + (question & (LANES - 1))


@step
def narrow(board: Board, candidates: Ints, slot: int, part: Ints) -> int:
    """Fill `part` with the candidates that give a reply, and count them."""
    size = 0
    for word in range(len(part)):
        bits = candidates[word] & board.masks[word, slot]
        part[word] = bits
        size += popcount(bits)
    return size


@step
def measure(board: Board, candidates: Ints, size: int) -> tuple[int, int]:
    """The number of objects among `size` candidates, and their weight."""
    objects, weight, owner = size, size, -1
    if not board.plain:
        for word in range(len(candidates)):
            bits = candidates[word] & board.special[word]
            while bits:
                secret = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                objects -= board.owners[secret] == owner
                owner = board.owners[secret]
                weight += board.weights[secret] - 1
    return objects, weight


@step
def depth_below(board: Board, depth: int, size: int) -> int:
    """The limit on depth for a part of `size` candidates, one question further down.

    Every useful question removes a candidate, so a long enough limit is none.
    """
    return ANY_DEPTH if depth == ANY_DEPTH or size - board.free < depth else depth - 1


@step
def sort_weights(board: Board, candidates: Ints, objects: int, leaves: Ints) -> None:
    """Fill `leaves` with the weights of the objects, lightest first."""
    start, owner = objects, -1
    for word in range(len(candidates)):
        bits = candidates[word] & board.special[word]
        while bits:
            secret = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            if board.owners[secret] != owner:
                start, owner = start - 1, board.owners[secret]
                leaves[start] = 0
            leaves[start] += board.weights[secret]
    for i in range(start):
        leaves[i] = 1
    for i in range(start + 1, objects):
        weight, j = leaves[i], i
        while j > start and leaves[j - 1] > weight:
            leaves[j], j = leaves[j - 1], j - 1
        leaves[j] = weight


@step
def huffman(board: Board, counting: Counting, candidates: Ints, objects: int, k: int) -> int:
    """The least weighted total of any tree with at most k branches at a node."""
    sort_weights(board, candidates, objects, counting.leaves)
    return merge_leaves(counting, objects, k)
