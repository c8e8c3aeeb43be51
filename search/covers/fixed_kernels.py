"""The inner loops of the local search for a fixed set, and of the search by orbits."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.kernels import DONE, PAUSED, copy, fill
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, lowest_bit, popcount

Codes = NDArray[np.unsignedinteger[Any]]  # [question, kind]: its reply
NO_PAIR = -1
FOUND = -1  # beside DONE and PAUSED: two questions separate all the pairs that are left


class Splits(NamedTuple):
    """What each of some questions does to some classes."""

    together: Ints  # the pairs within a class that give it the same reply
    parts: Ints  # the parts of all the classes
    largest: Ints  # the size of the largest part


@kernel
def split_classes(
    codes: Codes, questions: Ints, members: Ints, ends: Ints, tallies: Ints, splits: Splits
) -> None:
    """Fill in `splits`. Each class is a run of `members`, which stops at one of the `ends`.

    `tallies` has a 0 for each reply, before and after.
    """
    for i in range(len(questions)):
        replies = codes[questions[i]]
        together = parts = largest = 0
        start = 0
        for end in ends:
            for j in range(start, end):
                before = tallies[replies[members[j]]]
                tallies[replies[members[j]]] = before + 1
                together += before
                parts += before == 0
                largest = max(largest, before + 1)
            for j in range(start, end):
                tallies[replies[members[j]]] = 0
            start = end
        splits.together[i] = together
        splits.parts[i] = parts
        splits.largest[i] = largest


class Pool(NamedTuple):
    """The pairs of kinds that the search by orbits tries to separate, and scratch."""

    apart: Ints  # [pair]: the questions that separate it
    cuts: Ints  # [question]: the pairs that it separates
    used: Ints  # the pairs on which the refutation rests
    left: Ints  # the pairs that the chosen questions confuse
    partners: Ints  # the questions that could be the last
    run: Ints  # the fuel used so far; and then the two questions that were FOUND


@kernel
def rarest_pair(pool: Pool, pairs: int, chosen: Ints, allowed: Ints) -> int:
    """Fill in `left` from the first so many pairs. Return one with the fewest allowed questions."""
    left = pool.left
    fill(left, pairs)
    for question in chosen:
        for word in range(len(left)):
            left[word] &= ~pool.cuts[question, word]
    rarest = NO_PAIR
    fewest = len(pool.cuts) + 1
    seen = 0
    for word in range(len(left)):
        bits = left[word]
        while bits and fewest:
            pair = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            seen += 1
            separators = 0
            for i in range(len(allowed)):
                separators += popcount(pool.apart[pair, i] & allowed[i])
            if separators < fewest:
                rarest = pair
                fewest = separators
    pool.run[0] += seen * len(allowed) + len(left)
    if rarest != NO_PAIR:
        pool.used[rarest >> 6] |= 1 << (rarest & 63)
    return rarest


@step
def has_partner(pool: Pool, question: int, allowed: Ints) -> bool:
    """Fill in the allowed questions that separate what this one leaves. Are there any?"""
    partners = pool.partners
    copy(allowed, partners)
    for word in range(len(pool.left)):
        bits = pool.left[word] & ~pool.cuts[question, word]
        while bits:
            bit = lowest_bit(bits)
            bits &= bits - 1
            apart = pool.apart[64 * word + bit]
            kept = lost = 0
            for i in range(len(partners)):
                lost |= partners[i] & ~apart[i]
                partners[i] &= apart[i]
                kept |= partners[i]
            pool.run[0] += len(partners)
            if lost:
                pool.used[word] |= 1 << bit
            if not kept:
                return False
    return True


@kernel
def pick_last_two(pool: Pool, pair: int, allowed: Ints, fuel: int) -> int:
    """Look for two questions that separate all the pairs left. The first must separate `pair`.

    A first question that fails is barred, so another call goes on where this one ended.
    """
    until = pool.run[0] + fuel
    for word in range(len(allowed)):
        bits = allowed[word] & pool.apart[pair, word]
        while bits:
            if pool.run[0] > until:
                return PAUSED
            bit = lowest_bit(bits)
            bits &= bits - 1
            if has_partner(pool, 64 * word + bit, allowed):
                pool.run[1] = 64 * word + bit
                for i in range(len(allowed)):
                    if pool.partners[i]:
                        pool.run[2] = 64 * i + lowest_bit(pool.partners[i])
                return FOUND
            allowed[word] &= ~(1 << bit)
    return DONE
