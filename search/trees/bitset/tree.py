"""Reading a strategy out of the memo. Where the memo has no question, counting picks one."""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH, DONE, PAUSED
from carole.search.kernels.memo import NO_QUESTION, Memo, find, question_at
from carole.search.kernels.stack import FRAME, record
from carole.search.trees.bitset.board import Board, depth_below, huffman, measure, narrow, slot_of
from carole.search.trees.bitset.survey import Survey
from carole.search.trees.bitset.total import bound_questions
from carole.search.trees.counting import Counting, room, totals_row
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record, Records, lowest_bit

NODE = record("question reply depth")  # `reply`: the next to follow, or -1 on entry
RUN = record("top written worst least_worst least_total")  # the last two: from counting


class Tree(NamedTuple):
    run: Records  # one RUN
    nodes: Records  # the path from the root
    sets: Ints  # [node on the path]: its candidates
    questions: Ints  # the strategy, depth first, in the game's numbers
    depths: Ints  # [secret]
    frame: Records  # one FRAME, and its bounds
    bounds: Ints


def new_tree(board: Board, everyone: Ints, depth: int, first: int) -> Tree:
    """`first` is the question to start with, or NO_QUESTION."""
    secrets, questions = len(board.rows), len(board.widths)
    height = min(secrets, questions) + 2
    tree = Tree(
        np.zeros(1, RUN),
        np.empty(height, NODE),
        np.empty((height, len(everyone)), np.int64),
        np.empty(2 * secrets, np.int64),
        np.zeros(secrets, np.int64),
        np.zeros(1, FRAME),
        np.empty(questions, np.int64),
    )
    tree.nodes[0], tree.sets[0] = (first, -1, depth), everyone
    return tree


@step
def most_promising(survey: Survey, bounds: Ints) -> int:
    best = 0
    for question in range(1, len(bounds)):
        if (bounds[question], survey.spread[question]) < (bounds[best], survey.spread[best]):
            best = question
    return best


@step
def count_root(
    board: Board, counting: Counting, frame: Record, candidates: Ints, run: Record
) -> None:
    objects, k, b = frame.objects, frame.k, frame.b
    while room(k, b, board.free, run.least_worst, objects) < objects:
        run.least_worst += 1
    totals = counting.totals[totals_row(counting, k, b, board.free, objects)]
    run.least_total = totals[objects] + frame.weight - objects
    if frame.weight > objects:
        run.least_total = max(run.least_total, huffman(board, counting, candidates, objects, k))


@kernel
def grow_tree(
    board: Board, survey: Survey, counting: Counting, memo: Memo, tree: Tree, fuel: int
) -> int:
    """Write out and measure a strategy for a game that is not over at the start."""
    run, frame = tree.run[0], tree.frame[0]
    frame.depth = ANY_DEPTH
    while run.top >= 0:
        if fuel < 0:
            return PAUSED
        node, candidates, part = tree.nodes[run.top], tree.sets[run.top], tree.sets[run.top + 1]
        if node.reply < 0:
            node.reply = 0
            if node.question == NO_QUESTION:
                node.question = question_at(memo, find(memo, candidates, node.depth))
            if node.question == NO_QUESTION or run.top == 0:
                fuel -= bound_questions(board, survey, counting, candidates, frame, tree.bounds)
                fuel -= len(tree.bounds)
                if run.top == 0:
                    count_root(board, counting, frame, candidates, run)
                if node.question == NO_QUESTION:
                    node.question = most_promising(survey, tree.bounds)
            tree.questions[run.written] = board.origins[node.question]
            run.written, run.worst = run.written + 1, max(run.worst, run.top + 1)
            for word in range(len(candidates)):
                bits = candidates[word]
                while bits:
                    tree.depths[64 * word + lowest_bit(bits)] += 1
                    bits &= bits - 1
        if node.reply == board.widths[node.question]:
            run.top -= 1
            continue
        size = narrow(board, candidates, slot_of(board, node.question, node.reply), part)
        node.reply, fuel = node.reply + 1, fuel - len(part)
        if measure(board, part, size)[0] > board.free:
            run.top += 1
            child = tree.nodes[run.top]
            child.question, child.reply = NO_QUESTION, -1
            child.depth = depth_below(board, node.depth, size)
    return DONE
