"""A game as its table of replies, and what one question does to a set of candidates."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from carole.search.kernels import ANY_DEPTH
from carole.search.trees.dense import NONE
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints

Members: TypeAlias = NDArray[np.int32]
Bytes: TypeAlias = NDArray[np.uint8]  # or pairs of them, for over 256 replies
Shorts: TypeAlias = NDArray[np.uint16]
MULTIPLIER = 0x2545F4914F6CDD1D  # for hashing: it is odd, so multiplying by it loses no bits
UNRESTRICTED, ONLY_CANDIDATES, HARD_MODE = range(3)


class Board(NamedTuple):
    """The game, as the kernels read it."""

    codes: Bytes  # [secret, question]: its reply; rows are padded with the last question
    columns: Bytes  # [question, secret]: the same
    winners: Members  # [secret]: the question that names it
    reach: Members  # [secret]: how many questions need be tried, if it is the last candidate
    flips: Members  # [secret]: if it is last, the bits that make a question its opposite, or 0
    replies: int
    win: int  # the reply that ends play, or NONE
    free: int  # play is over when at most this many candidates are left: 1 to know, 0 to name
    parity: int  # 1 if after a question the replies to any other are all odd or all even
    first: int  # the only question that may be asked of all the secrets, or NONE
    restriction: int  # on the questions that may be asked
    clues: Members  # [secret]: its clues, in hard mode
    having: Ints  # [clue]: the set of the questions that have it


class Division(NamedTuple):
    """The parts into which the latest question divided a set."""

    replies: Ints  # [part]: its reply, in order of first candidate
    sizes: Ints  # [reply]: how many candidates give it
    ends: Ints  # [reply]: where its candidates end
    marks: Ints  # [reply]: scratch


@step
def mix(value: int) -> int:
    """Scramble the bits of a number, for a hash."""
    value *= MULTIPLIER
    return (value ^ (value >> 32 & 0xFFFFFFFF)) * MULTIPLIER


@step
def copy(source: Members | Ints | Shorts, target: Members | Ints) -> None:
    """Copy a list to the start of another. numba's own assignment of slices may allocate."""
    for i in range(len(source)):
        target[i] = source[i]


@step
def same(a: Members, b: Members) -> bool:
    """Does the second list begin with the first?"""
    differs = 0
    for i in range(len(a)):
        differs |= a[i] ^ b[i]
    return differs == 0


@step
def divide(
    board: Board, division: Division, members: Members, question: int, parts: Members
) -> int:
    """Write the candidates into `parts`, sorted by counting. Return how many parts there are."""
    sizes, ends = division.sizes, division.ends
    column = board.columns[question]
    for i in range(len(members)):
        sizes[column[members[i]]] = 0
    count = 0
    for i in range(len(members)):
        reply = column[members[i]]
        if sizes[reply] == 0:
            division.replies[count] = reply
            count += 1
        sizes[reply] += 1
    end = 0
    for i in range(count):
        ends[division.replies[i]] = end
        end += sizes[division.replies[i]]
    for i in range(len(members)):
        reply = column[members[i]]
        parts[ends[reply]] = members[i]
        ends[reply] += 1
    return count


@step
def serves_for(board: Board, division: Division, members: Members, tried: int, other: int) -> bool:
    """Does each part of `tried` lie within a part of `other`, and win if that one does?"""
    first, second = board.columns[tried], board.columns[other]
    for i in range(len(members)):
        division.marks[first[members[i]]] = second[members[i]]
    for i in range(len(members)):
        reply, given = first[members[i]], second[members[i]]
        if division.marks[reply] != given or (given == board.win and reply != board.win):
            return False
    return True


@step
def tells_apart(column: Bytes, members: Members, givers: Ints) -> bool:
    """Do no two candidates give the same reply? Most questions fail within the first few.

    `givers` is [reply]: the index of the candidate that gave it. It is never cleared, so each use
    is verified, and it may start with any numbers that are not negative.
    """
    for i in range(len(members)):
        reply = column[members[i]]
        giver = givers[reply]
        if giver < i and column[members[giver]] == reply:
            return False
        givers[reply] = i
    return True


@routine
def perfect_guess(board: Board, division: Division, members: Members) -> int:
    """A question that names one candidate and tells all the others apart, or NONE."""
    if board.free or len(members) > board.replies:
        return NONE
    if len(members) <= 2:
        return int(board.winners[members[0]])
    for i in range(len(members)):
        question = int(board.winners[members[i]])
        if tells_apart(board.columns[question], members, division.marks):
            return question
    return NONE


@step
def is_settled(board: Board, division: Division, members: Members) -> bool:
    """Is the counting bound on these candidates sure to be exact, so that they need no search?"""
    return len(members) <= 2 or perfect_guess(board, division, members) != NONE


@step
def depth_below(board: Board, depth: int, size: int) -> int:
    """The limit on depth for a part, one question further down; ANY_DEPTH if it cannot bind."""
    return ANY_DEPTH if depth == ANY_DEPTH or size - board.free < depth else depth - 1
