"""The set-cover bound on the worst case, for lopsided games.

A stubborn adversary settles all replies beforehand. All but the last `tail` questions of a strategy
must then remove every object but those that the tail has room for: a set cover. Which replies and
which tail give the best bound depends on the game, so there are several plans. The first gives the
replies of the hardest candidate, with no tail. Plan p > 0 gives the commonest, with tail p - 1.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import count, fill
from carole.search.kernels.cover import Cover, begin, new_cover
from carole.search.trees.bitset.board import Board, slot_of
from carole.search.trees.counting import room
from carole.support.jit import step
from carole.support.jit.machine import Ints, Record, lowest_bit, popcount

# The bound holds for any of the objects, and with more than this it is too slow to help.
MOST_ELEMENTS, MOST_CELLS = 2**11, 2**22
PLANS = 7


class Stubborn(NamedTuple):
    cover: Cover  # a set for each question
    secrets: Ints  # [element]: a candidate of its object
    replies: Ints  # [question]: the adversary's reply
    hardness: Ints  # [secret]: its depth in some strategy; it must not change once a cover is tried


def new_stubborn(board: Board, needed: bool) -> Stubborn:
    questions = len(board.widths)
    elements = min(len(board.rows), MOST_ELEMENTS, MOST_CELLS // questions) if needed else 1
    cover = new_cover(questions, elements)
    return Stubborn(cover, *(np.zeros(n, np.int64) for n in (elements, questions, len(board.rows))))


@step
def hardest(stubborn: Stubborn, candidates: Ints) -> int:
    best = -1
    for word in range(len(candidates)):
        bits = candidates[word]
        while bits:
            secret = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            if best < 0 or stubborn.hardness[secret] > stubborn.hardness[best]:
                best = secret
    return best


@step
def settle_reply(board: Board, candidates: Ints, question: int, followed: int) -> int:
    """The reply of the secret `followed`; the commonest, if that is -1 or would win."""
    best = most = 0
    for reply in range(board.widths[question]):
        slot, size = slot_of(board, question, reply), 0
        if followed >= 0 and board.masks[followed >> 6, slot] >> (followed & 63) & 1:
            return reply
        for word in range(len(candidates)):
            size += popcount(candidates[word] & board.masks[word, slot])
        if size > most:
            best, most = reply, size
    return best


@step
def removals(board: Board, stubborn: Stubborn, secret: int) -> int:
    """How many of the settled replies remove a secret."""
    removed = 0
    for question in range(len(board.widths)):
        slot = slot_of(board, question, stubborn.replies[question])
        removed += ~board.masks[secret >> 6, slot] >> (secret & 63) & 1
    return removed


@step
def choose_secrets(board: Board, stubborn: Stubborn, candidates: Ints) -> int:
    """Take each object's candidate that is hardest to remove, and return how many there are."""
    secrets, elements, owner, fewest = stubborn.secrets, 0, -1, 0
    for word in range(len(candidates)):
        bits = candidates[word]
        while bits:
            related = board.related[word] & bits & -bits
            secret = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            removed = removals(board, stubborn, secret) if related else 0
            if board.owners[secret] != owner:
                if elements == len(secrets):
                    return elements
                elements, owner, fewest = elements + 1, board.owners[secret], removed + 1
            if removed < fewest:
                secrets[elements - 1], fewest = secret, removed
    return elements


@step
def pose_cover(board: Board, stubborn: Stubborn, candidates: Ints, plan: int) -> int:
    """Fill in what each question removes. Return the number of elements."""
    cover, secrets = stubborn.cover, stubborn.secrets
    followed = -1 if plan else hardest(stubborn, candidates)
    for question in range(len(board.widths)):
        stubborn.replies[question] = settle_reply(board, candidates, question, followed)
    elements = choose_secrets(board, stubborn, candidates)
    for element in range(elements):
        fill(cover.holders[element], 0)
    for question in range(len(board.widths)):
        slot = slot_of(board, question, stubborn.replies[question])
        fill(cover.sets[question], 0)
        for element in range(elements):
            removed = ~board.masks[secrets[element] >> 6, slot] >> (secrets[element] & 63) & 1
            cover.sets[question, element >> 6] |= removed << (element & 63)
            cover.holders[element, question >> 6] |= removed << (question & 63)
    cover.run[0].work += len(board.widths) * count(candidates) // 2
    return elements


@step
def begin_cover(board: Board, stubborn: Stubborn, elements: int, frame: Record, plan: int) -> int:
    """Begin the search for a cover within the frame's depth. Return how many it may spare."""
    tail = min(max(plan - 1, 0), frame.depth)
    spare = room(frame.k, frame.b, board.free, tail, frame.objects)
    begin(stubborn.cover, elements, frame.depth - tail, spare)
    return spare
