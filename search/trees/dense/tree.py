"""Reading a strategy out of the memo. Where the memo has no question, counting picks one.

Sets are relabelled on the way down just as the search did it, and questions are labelled back.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH, DONE, PAUSED
from carole.search.kernels.stack import record
from carole.search.trees.bitset.tree import RUN
from carole.search.trees.counting import room, totals_row
from carole.search.trees.dense import NONE
from carole.search.trees.dense.board import Grid, Members, copy, depth_below, divide, perfect_guess
from carole.search.trees.dense.memo import QUESTION, Store, bounds_at, find
from carole.search.trees.dense.search import Tools
from carole.search.trees.dense.survey import QUESTION as QUESTION_BITS
from carole.search.trees.dense.survey import rate, shortlist, take_survey
from carole.search.trees.dense.symmetry import Group, image_of, is_trivial, relabel
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Records, widen

NODE = record("start secrets depth asked reply")  # the root has its question for a reply


class Tree(NamedTuple):
    run: Records  # one RUN
    waiting: Records  # nodes, the next on top
    members: Members  # their candidates
    parts: Members
    origins: Ints  # [questions asked, point]: the game's own point for one of the latest node
    questions: Ints  # the strategy, depth first
    depths: Ints  # [secret]


def new_tree(grid: Grid, group: Group, depth: int, first: int) -> Tree:
    """`first` is the question to start with, or NONE."""
    secrets, points = len(grid.winners), len(group.values)
    tree = Tree(
        np.zeros(1, RUN),
        np.empty(secrets, NODE),
        np.arange(secrets, dtype=np.int32),
        np.empty(secrets, np.int32),
        np.empty((secrets + 2, points), np.int64),
        np.empty(2 * secrets, np.int64),
        np.zeros(secrets, np.int64),
    )
    tree.waiting[0], tree.origins[0] = (0, secrets, depth, 0, first), np.arange(points)
    return tree


@step
def most_promising(tools: Tools, members: Members) -> tuple[int, int]:
    """The question with the least counting bound and the evenest parts, and the fuel used."""
    grid, survey, frame, moves = tools.grid, tools.survey, tools.glancing[0], tools.shortlisted
    frame.depth = ANY_DEPTH
    least, fuel = take_survey(grid, survey, tools.counting, members, frame, False)
    listed = min(shortlist(grid, survey, members, least + 1, moves), 256)
    rate(grid, survey, members, moves[:listed])
    for i in range(listed):
        moves[0] = min(moves[0], moves[i])
    return moves[0] & QUESTION_BITS, fuel


@step
def count_root(tools: Tools, tree: Tree) -> None:
    run, frame, size, free = tree.run[0], tools.glancing[0], len(tree.members), tools.grid.free
    while room(frame.k, frame.b, free, run.least_worst, size) < size:
        run.least_worst += 1
    row = totals_row(tools.counting, frame.k, frame.b, free, size)
    run.least_total = tools.counting.totals[row, size]


@step
def original(group: Group, origin: Ints, secret: int) -> int:
    return secret if is_trivial(group) else image_of(group, origin, secret)


@kernel
def grow_tree(tools: Tools, memo: Store, tree: Tree, fuel: int) -> int:
    """Write out and measure a strategy for a game that is not over at the start."""
    grid, group, division, run = tools.grid, tools.group, tools.division, tree.run[0]
    while run.top >= 0:
        if fuel < 0:
            return PAUSED
        node, run.top = tree.waiting[run.top], run.top - 1
        start, size, depth, asked = node.start, node.secrets, node.depth, node.asked
        members, origin = tree.members[start : start + size], tree.origins[asked + 1]
        question = perfect_guess(grid, division, members) if asked else node.reply
        relabelled = asked > 0 and question == NONE
        if relabelled:
            relabel(group, tools.labels, members)
        for point in range(len(origin)):
            origin[point] = tree.origins[asked, tools.labels.origin[point] if relabelled else point]
        if question == NONE:
            question = widen(memo.cells[find(memo, members, depth) + QUESTION])
        if question == NONE or not asked:
            promising, used = most_promising(tools, members)
            question, fuel = promising if question == NONE else question, fuel - used
            if not asked:
                count_root(tools, tree)
        tree.questions[run.written] = original(group, origin, question)
        run.written, run.worst = run.written + 1, max(run.worst, asked + 1)
        count, fuel = divide(grid, division, members, question, tree.parts), fuel - 50 * size
        copy(tree.parts[:size], members)
        bottom = run.top
        for i in range(count):
            reply = division.replies[i]
            end, left = start + division.ends[reply], division.sizes[reply]
            if left <= grid.free or reply == grid.win:
                tree.depths[original(group, origin, widen(tree.members[end - 1]))] = asked + 1
                continue
            at = run.top = run.top + 1
            while at - 1 > bottom and tree.waiting[at - 1].reply < reply:
                tree.waiting[at], at = tree.waiting[at - 1], at - 1
            child = tree.waiting[at]
            child.start, child.secrets, child.asked = end - left, left, asked + 1
            child.depth, child.reply = depth_below(grid, depth, left), reply
    return DONE


@kernel
def recall(tools: Tools, memo: Store, members: Members, depth: int) -> tuple[int, int]:
    """Relabel a set in place. Return its upper bound, and the question for it before that."""
    relabel(tools.group, tools.labels, members)
    at = find(memo, members, depth)
    question = widen(memo.cells[at + QUESTION])
    if question != NONE:
        question = original(tools.group, tools.labels.origin, question)
    return bounds_at(memo, at)[1], question
