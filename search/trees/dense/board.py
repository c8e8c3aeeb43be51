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
MULTIPLIER = 0x2545F4914F6CDD1D


class Grid(NamedTuple):
    codes: Bytes  # [secret, question]: its reply; rows are filled up with the last question
    columns: Bytes  # [question, secret]: the same
    winners: Members  # [secret]: the question that names it
    reach: Members  # [secret]: if no candidate is later, the questions that need be tried
    replies: int
    win: int  # the reply that ends play, or NONE
    free: int  # play is over when at most this many candidates are left: 1 to know, 0 to name
    parity: int  # 1 if after a question the replies to any other are all odd or all even
    first: int  # the only question that may be asked of all the secrets, or NONE


class Division(NamedTuple):
    """The parts of the latest question."""

    replies: Ints  # [part]: its reply, in order of first candidate
    sizes: Ints  # [reply]
    ends: Ints  # [reply]: where its candidates end
    numbers: Ints  # [reply]: scratch


def new_division(grid: Grid) -> Division:
    return Division(*np.zeros((4, grid.replies), np.int64))


@step
def mix(value: int) -> int:
    value *= MULTIPLIER
    return (value ^ (value >> 32 & 0xFFFFFFFF)) * MULTIPLIER


@step
def copy(source: Members, target: Members) -> None:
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
def divide(grid: Grid, division: Division, members: Members, question: int, parts: Members) -> int:
    """Write the candidates into `parts`, part by part. Return how many parts there are."""
    sizes, ends, column, count = division.sizes, division.ends, grid.columns[question], 0
    for i in range(len(members)):
        sizes[column[members[i]]] = 0
    for i in range(len(members)):
        reply = column[members[i]]
        if sizes[reply] == 0:
            division.replies[count], count = reply, count + 1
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
def serves_for(grid: Grid, division: Division, members: Members, tried: int, other: int) -> bool:
    """Does the question `tried` leave only parts of those that `other` leaves?"""
    numbers, first, second = division.numbers, grid.columns[tried], grid.columns[other]
    for i in range(len(members)):
        numbers[first[members[i]]] = second[members[i]]
    for i in range(len(members)):
        reply, given = first[members[i]], second[members[i]]
        if numbers[reply] != given or (given == grid.win and reply != grid.win):
            return False
    return True


@routine
def perfect_guess(grid: Grid, division: Division, members: Members) -> int:
    """A question that names one candidate and tells all the others apart, or NONE."""
    if grid.free or len(members) > grid.replies:
        return NONE
    if len(members) <= 2:
        return int(grid.winners[members[0]])
    numbers = division.numbers
    for i in range(len(members)):
        column, told = grid.columns[grid.winners[members[i]]], 0
        for j in range(len(members)):
            numbers[column[members[j]]] = j
        while told < len(members) and numbers[column[members[told]]] == told:
            told += 1
        if told == len(members):
            return int(grid.winners[members[i]])
    return NONE


@step
def is_settled(grid: Grid, division: Division, members: Members) -> bool:
    """Is the counting bound on these candidates exact, whatever their shape?"""
    return len(members) <= 2 or perfect_guess(grid, division, members) != NONE


@step
def depth_below(grid: Grid, depth: int, size: int) -> int:
    """The limit on depth for a part, one question further down. A long enough limit is none."""
    return ANY_DEPTH if depth == ANY_DEPTH or size - grid.free < depth else depth - 1
