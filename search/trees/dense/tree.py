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
from carole.search.trees.dense.allowed import clues_after, key_of
from carole.search.trees.dense.board import (
    Board,
    Members,
    Shorts,
    copy,
    depth_below,
    divide,
    perfect_guess,
)
from carole.search.trees.dense.memo import (
    DEPTH,
    HEADER,
    HIGH,
    LOW,
    QUESTION,
    SIZE,
    Memo,
    bounds_at,
    find,
    has_room,
    learn,
)
from carole.search.trees.dense.search import Tools
from carole.search.trees.dense.survey import QUESTION_MASK, rate, shortlist, survey
from carole.search.trees.dense.symmetry import Group, image_of, is_trivial, relabel
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record, Records, widen

NODE = record(
    "start secrets depth clues "  # as in a FRAME
    "asked "  # how many questions lead to it
    "reply"  # the reply that leads to it; for the root, the question to ask, or NONE
)
MOST_RATED = 256  # of the questions that tie on their bound; rating more takes longer
NODE_FUEL = 50  # for each candidate


class Tree(NamedTuple):
    """A strategy that is being written."""

    run: Records  # one RUN
    waiting: Records  # nodes, the next on top
    members: Members  # their candidates
    parts: Members  # scratch for dividing them
    origins: Ints  # [questions asked, point]: the game's own point for one of the latest node
    questions: Ints  # the strategy, depth first
    depths: Ints  # [secret]: the questions that it takes


def new_tree(board: Board, group: Group, depth: int, first: int) -> Tree:
    """A tree with only its root. `first` is the question to start with, or NONE."""
    secrets, points = len(board.winners), len(group.values)
    tree = Tree(
        run=np.zeros(1, RUN),
        waiting=np.empty(secrets, NODE),
        members=np.arange(secrets, dtype=np.int32),
        parts=np.empty(secrets, np.int32),
        origins=np.empty((secrets + 2, points), np.int64),
        questions=np.empty(2 * secrets, np.int64),
        depths=np.zeros(secrets, np.int64),
    )
    tree.waiting[0] = (0, secrets, depth, 0, 0, first)
    tree.origins[0] = np.arange(points)
    return tree


@step
def most_promising(tools: Tools, members: Members, clues: int) -> tuple[int, int]:
    """The question with the least counting bound and the evenest parts, and the fuel used."""
    board, scores, moves = tools.board, tools.scores, tools.shortlisted
    frame = tools.glancing[0]
    frame.depth = ANY_DEPTH
    frame.clues = clues
    least, fuel = survey(board, scores, tools.counting, members, frame, False)
    listed = min(shortlist(scores, least + 1, moves), MOST_RATED)
    rate(board, scores, members, moves[:listed])
    for i in range(listed):
        moves[0] = min(moves[0], moves[i])
    return moves[0] & QUESTION_MASK, fuel


@step
def count_root(tools: Tools, tree: Tree) -> None:
    """Note the counting bounds of the whole game, which has just been surveyed."""
    run, frame = tree.run[0], tools.glancing[0]
    size = len(tree.members)
    while room(frame.k, frame.b, tools.board.free, run.least_worst, size) < size:
        run.least_worst += 1
    row = totals_row(tools.counting, frame.k, frame.b, tools.board.free, size)
    run.least_total = tools.counting.totals[row, size]


@step
def original(group: Group, origin: Ints | Shorts, secret: int) -> int:
    """The game's own number for a relabelled secret or question."""
    return secret if is_trivial(group) else image_of(group, origin, secret)


@step
def choose_question(tools: Tools, memo: Memo, tree: Tree, node: Record) -> tuple[int, int]:
    """Relabel a node's candidates if need be. Return the question for them, and the fuel used."""
    members = tree.members[node.start : node.start + node.secrets]
    is_root = node.asked == 0
    question = node.reply if is_root else perfect_guess(tools.board, tools.division, members)
    above, origin = tree.origins[node.asked], tree.origins[node.asked + 1]
    if is_root or question != NONE:
        copy(above, origin)
    else:
        relabel(tools.group, tools.labels, members)
        for point in range(len(origin)):
            origin[point] = above[tools.labels.origin[point]]
    if question == NONE:
        question = widen(memo.cells[find(memo, members, key_of(node.depth, node.clues)) + QUESTION])
    if question != NONE and not is_root:
        return question, 0
    promising, fuel = most_promising(tools, members, node.clues)
    if is_root:
        count_root(tools, tree)
    return promising if question == NONE else question, fuel


@step
def branch(tools: Tools, tree: Tree, node: Record, question: int) -> None:
    """Replace the top node by the parts on which play goes on, the lowest reply on top."""
    board, division, run = tools.board, tools.division, tree.run[0]
    members = tree.members[node.start : node.start + node.secrets]
    clues, first = node.clues, widen(members[0])
    count = divide(board, division, members, question, tree.parts)
    copy(tree.parts[: len(members)], members)
    start, depth, asked = node.start, node.depth, node.asked + 1  # A child will overwrite `node`.
    bottom = run.top
    run.top -= 1
    for i in range(count):
        reply = division.replies[i]
        size, end = division.sizes[reply], start + division.ends[reply]
        if size <= board.free or reply == board.win:
            secret = original(tools.group, tree.origins[asked], widen(tree.members[end - 1]))
            tree.depths[secret] = asked
            continue
        run.top += 1
        at = run.top
        while at > bottom and tree.waiting[at - 1].reply < reply:
            tree.waiting[at] = tree.waiting[at - 1]
            at -= 1
        child = tree.waiting[at]
        child.start, child.secrets = end - size, size
        child.depth = depth_below(board, depth, size)
        child.clues = clues_after(board, clues, first, question, widen(tree.members[end - size]))
        child.asked = asked
        child.reply = reply


@kernel
def grow_tree(tools: Tools, memo: Memo, tree: Tree, fuel: int) -> int:
    """Write out and measure a strategy for a game that is not over at the start."""
    run = tree.run[0]
    while run.top >= 0:
        if fuel < 0:
            return PAUSED
        node = tree.waiting[run.top]
        question, used = choose_question(tools, memo, tree, node)
        fuel -= used + NODE_FUEL * node.secrets
        tree.questions[run.written] = original(tools.group, tree.origins[node.asked + 1], question)
        run.written += 1
        run.worst = max(run.worst, node.asked + 1)
        branch(tools, tree, node, question)
    return DONE


@kernel
def recall(tools: Tools, memo: Memo, members: Members, clues: int, depth: int) -> tuple[int, int]:
    """Relabel a set in place. Return its upper bound, and its question in the old labels."""
    relabel(tools.group, tools.labels, members)
    at = find(memo, members, key_of(depth, clues))
    question = widen(memo.cells[at + QUESTION])
    if question != NONE:
        question = original(tools.group, tools.labels.origin, question)
    return bounds_at(memo, at)[1], question


@kernel
def absorb_images(tools: Tools, memo: Memo, cells: Members, at: int, stop: int) -> int:
    """As `absorb`, but learn each entry under the labels that the search would give its set."""
    while at < stop and has_room(memo, 1, widen(cells[at + SIZE])):
        entry = cells[at : at + HEADER + widen(cells[at + SIZE])]
        members = tools.labels.relabelled[0, : len(entry) - HEADER]
        copy(entry[HEADER:], members)
        relabel(tools.group, tools.labels, members)
        question = widen(entry[QUESTION])
        if question != NONE:
            question = image_of(tools.group, tools.labels.image, question)
        if len(members) < len(tools.board.winners):  # The root keeps its labels.
            low, high = widen(entry[LOW]), widen(entry[HIGH])
            learn(memo, members, widen(entry[DEPTH]), low, high, question)
        at += len(entry)
    return at
