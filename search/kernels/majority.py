"""The set-cover bound on the worst case, for lopsided games.

The adversary settles on the commonest reply to each question. All but the last `tail` questions of
a strategy must then remove every object but those that the tail has room for: a set cover. Which
length of tail gives the best bound depends on the game.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels.board import Board, slot_of
from carole.search.kernels.counting import room
from carole.search.kernels.cover import Cover, begin, fill, new_cover
from carole.search.kernels.jit import step
from carole.search.kernels.machine import Ints, Record, lowest_bit, popcount

# The bound holds for any of the objects, and with more than this it is too slow to help.
MOST_ELEMENTS, MOST_CELLS = 2**11, 2**22
LONGEST_TAIL = 6


class Majority(NamedTuple):
    cover: Cover  # a set for each question
    secrets: Ints  # [element]: a candidate of its object
    replies: Ints  # [question]: the adversary's reply


def new_majority(board: Board, needed: bool) -> Majority:
    questions = len(board.widths)
    elements = min(len(board.rows), MOST_ELEMENTS, MOST_CELLS // questions) if needed else 1
    cover = new_cover(questions, elements)
    return Majority(cover, np.empty(elements, np.int64), np.empty(questions, np.int64))


@step
def commonest_reply(board: Board, candidates: Ints, question: int) -> int:
    best = most = 0
    for reply in range(board.widths[question]):
        slot, size = slot_of(board, question, reply), 0
        for word in range(len(candidates)):
            size += popcount(candidates[word] & board.masks[word, slot])
        if size > most:
            best, most = reply, size
    return best


@step
def pose_cover(board: Board, majority: Majority, candidates: Ints) -> int:
    """Fill in what each question removes. Return the number of elements."""
    cover, secrets, elements, owner = majority.cover, majority.secrets, 0, -1
    for word in range(len(candidates)):
        bits = candidates[word]
        while bits and elements < len(secrets):
            secret = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            if board.owners[secret] != owner:
                secrets[elements], owner = secret, board.owners[secret]
                fill(cover.holders[elements], 0)
                elements += 1
    for question in range(len(board.widths)):
        majority.replies[question] = commonest_reply(board, candidates, question)
        slot = slot_of(board, question, majority.replies[question])
        fill(cover.sets[question], 0)
        for element in range(elements):
            removed = ~board.masks[secrets[element] >> 6, slot] >> (secrets[element] & 63) & 1
            cover.sets[question, element >> 6] |= removed << (element & 63)
            cover.holders[element, question >> 6] |= removed << (question & 63)
    cover.run[0].work += len(board.widths) * elements // 2
    return elements


@step
def begin_cover(board: Board, majority: Majority, elements: int, frame: Record, tail: int) -> int:
    """Begin the search for a cover within the frame's depth. Return how many it may spare."""
    spare = room(frame.k, frame.b, board.free, tail, frame.objects)
    begin(majority.cover, elements, frame.depth - tail, spare)
    return spare
