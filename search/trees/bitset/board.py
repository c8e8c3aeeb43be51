"""A game as the kernels see it, and the measures of one set of candidates."""

from typing import NamedTuple

from carole.search.kernels import ANY_DEPTH
from carole.search.trees.counting import Counting, merge_leaves
from carole.support.jit import step
from carole.support.jit.machine import LANES, Ints, lowest_bit, popcount


class Board(NamedTuple):
    """A game, with its secrets and questions numbered afresh.

    A secret here is one of the game's kinds, and the secrets of one object are neighbours. The
    questions with the most replies come first, in blocks of LANES that are scored together.

    A slot is one reply to one question. A block's slots are the first replies to all its questions,
    then the second replies, and so on. The slot of a winning reply holds no secrets.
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
    # [i]: the secrets whose weight has bit i set. An unrelated secret's weight is first lessened
    # by 1, since counting it as an object accounts for that much.
    planes: Ints
    free: int  # play is over when at most this many objects are left: 1 to know, 0 to name
    plain: bool  # no secret is special


@step
def slot_of(board: Board, question: int, reply: int) -> int:
    """The slot of a reply. Shifting by 3 divides by LANES."""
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
    objects = weight = size
    owner = -1
    if not board.plain:
        for word in range(len(candidates)):
            bits = candidates[word] & board.special[word]
            while bits:
                secret = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                if board.owners[secret] == owner:
                    objects -= 1
                owner = board.owners[secret]
                weight += board.weights[secret] - 1
    return objects, weight


@step
def depth_below(board: Board, depth: int, size: int) -> int:
    """The limit on depth for a part of `size` candidates, one question further down.

    Every useful question removes a candidate, so a limit that is long enough becomes ANY_DEPTH.
    """
    return ANY_DEPTH if depth == ANY_DEPTH or size - board.free < depth else depth - 1


@step
def sort_weights(board: Board, candidates: Ints, objects: int, leaves: Ints) -> None:
    """Fill `leaves` with the weights of the objects, lightest first."""
    # The special objects are gathered at the end, and sorted there. All the others weigh 1.
    start = objects
    owner = -1
    for word in range(len(candidates)):
        bits = candidates[word] & board.special[word]
        while bits:
            secret = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            if board.owners[secret] != owner:
                owner = board.owners[secret]
                start -= 1
                leaves[start] = 0
            leaves[start] += board.weights[secret]
    for i in range(start):
        leaves[i] = 1
    for i in range(start + 1, objects):
        weight = leaves[i]
        j = i
        while j > start and leaves[j - 1] > weight:
            leaves[j] = leaves[j - 1]
            j -= 1
        leaves[j] = weight


@step
def huffman(board: Board, counting: Counting, candidates: Ints, objects: int, k: int) -> int:
    """The least weighted total of any tree with at most k branches at a node."""
    sort_weights(board, candidates, objects, counting.leaves)
    return merge_leaves(counting, objects, k)
