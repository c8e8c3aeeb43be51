"""Writing out a strategy, a set at a time. This is plain Python, and a set is an integer."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from carole.search.games.sets import members
from carole.search.kernels.stack import record
from carole.search.trees.general.board import Packed
from carole.support.errors import InputError
from carole.support.jit.machine import Ints, Records

# Where replies overlap, a secret lies in many branches, and a tree may be exponentially large.
MOST_NODES = 2**19  # So many are always allowed.
NODE_BYTES = 2**12  # A larger tree must have this much memory for each node.
RUN = record("written worst least_worst least_total", object)  # the last two: from counting


class Tree(NamedTuple):
    """A strategy, and its figures."""

    run: Records  # one RUN
    questions: Ints  # depth first
    depths: Ints  # [kind]: the most that it costs


def is_over(packed: Packed, candidates: int) -> bool:
    """Does play end on these candidates?"""
    if not candidates or not packed.board.free:
        return not candidates
    if not candidates & ~packed.sets.forms(candidates.bit_length() - 1):
        return True
    overlaps = packed.game.overlaps
    rows = (packed.sets.rows[secret] for secret in members(candidates))
    return overlaps is not None and overlaps.agree(rows)


def split(packed: Packed, candidates: int, question: int) -> tuple[list[int], int]:
    """The parts on which play goes on, the last first; and the candidates in none of them."""
    parts = (candidates & packed.masks[slot] for slot in packed.slots(question))
    going_on = [part for part in parts if not is_over(packed, part)]
    return going_on[::-1], candidates & ~reduce(or_, going_on, 0)


def grow_tree(
    packed: Packed, choose: Callable[[int, int], int], cap: int, counted: int, memory: int
) -> Tree:
    """The strategy that asks `choose(candidates, cap)`. `counted` is the game's counting bound."""
    most = max(MOST_NODES, memory // NODE_BYTES)
    questions = []
    depths = [0] * len(packed.order)
    branches: dict[tuple[int, int], tuple[int, list[int], int]] = {}
    waiting = [(packed.sets.everyone, cap, 0)]
    while waiting:
        candidates, cap, spent = waiting.pop()
        branch = branches.get((candidates, cap))
        if branch is None:
            question = choose(candidates, cap)
            branch = question, *split(packed, candidates, question)
            if packed.game.overlaps:  # Otherwise no set comes twice.
                branches[candidates, cap] = branch
        question, parts, ending = branch
        questions.append(question)
        if len(questions) > most:
            raise InputError(
                f"The key for this table has over {most:,} questions in all, since so many "
                "cells allow several replies. --memory raises the limit. --fixed needs no key."
            )
        cost = packed.costs[question]
        for secret in members(ending):
            depths[secret] = max(depths[secret], spent + cost)
        for part in parts:
            waiting.append((part, packed.cap_below(cap, cost, part.bit_count()), spent + cost))
    run = np.array([(len(questions), max(depths), counted, counted)], RUN)
    return Tree(run, np.array(questions), np.array(depths, object)[np.argsort(packed.order)])
