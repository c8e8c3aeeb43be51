"""Reading a strategy out of the memo. Where the memo has no question, counting picks one."""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH, DONE, PAUSED
from carole.search.kernels.memo import NO_QUESTION, Memo, find, question_at
from carole.search.kernels.stack import FRAME, record
from carole.search.trees.bitset.board import Board, depth_below, huffman, measure, narrow, slot_of
from carole.search.trees.bitset.survey import Survey, survey_total
from carole.search.trees.counting import Counting, room, totals_row
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record, Records, lowest_bit

NODE = record(
    "question "  # NO_QUESTION until it is chosen
    "reply "  # the next reply to follow; -1 until the node is opened
    "depth"  # how many more questions may be asked, or ANY_DEPTH
)
RUN = record(
    "top written "  # the current node, and how many questions have been written
    "worst "  # the strategy's worst case
    "least_worst least_total"  # the counting bounds for the whole game
)


class Tree(NamedTuple):
    """A strategy that is being read out, depth first."""

    run: Records  # one RUN
    nodes: Records  # the path from the root, as NODEs
    sets: Ints  # [node on the path]: its candidates
    questions: Ints  # the strategy so far, in the game's numbers
    depths: Ints  # [secret]: how many questions it is asked
    frame: Records  # one FRAME, for surveys
    bounds: Ints  # [question]: from the last survey


def new_tree(board: Board, everyone: Ints, depth: int, first: int) -> Tree:
    """A tree that has only its root. `first` is the question to start with, or NO_QUESTION."""
    secrets, questions = len(board.rows), len(board.widths)
    height = min(secrets, questions) + 2
    tree = Tree(
        run=np.zeros(1, RUN),
        nodes=np.empty(height, NODE),
        sets=np.empty((height, len(everyone)), np.int64),
        questions=np.empty(2 * secrets, np.int64),
        depths=np.zeros(secrets, np.int64),
        frame=np.zeros(1, FRAME),
        bounds=np.empty(questions, np.int64),
    )
    tree.nodes[0] = (first, -1, depth)
    tree.sets[0] = everyone
    tree.frame["depth"] = ANY_DEPTH
    return tree


@step
def most_promising(survey: Survey, bounds: Ints) -> int:
    """The question with the least bound, and among equals the evenest split."""
    best = 0
    for question in range(1, len(bounds)):
        if (bounds[question], survey.spread[question]) < (bounds[best], survey.spread[best]):
            best = question
    return best


@step
def count_root(
    board: Board, counting: Counting, frame: Record, candidates: Ints, run: Record
) -> None:
    """Note the counting bounds for the whole game, which has just been surveyed."""
    objects = frame.objects
    k, b = frame.k, frame.b
    while room(k, b, board.free, run.least_worst, objects) < objects:
        run.least_worst += 1
    totals = counting.totals[totals_row(counting, k, b, board.free, objects)]
    run.least_total = totals[objects] + frame.weight - objects
    if frame.weight > objects:
        run.least_total = max(run.least_total, huffman(board, counting, candidates, objects, k))


@step
def open_node(board: Board, survey: Survey, counting: Counting, memo: Memo, tree: Tree) -> int:
    """Choose the top node's question, and write it down. Return the fuel used."""
    run = tree.run[0]
    node = tree.nodes[run.top]
    candidates = tree.sets[run.top]
    fuel = 0
    if node.question == NO_QUESTION:
        node.question = question_at(memo, find(memo, candidates, node.depth))
    if node.question == NO_QUESTION or run.top == 0:
        fuel = survey_total(board, survey, counting, candidates, tree.frame[0], tree.bounds)
        fuel += len(tree.bounds)
        if run.top == 0:
            count_root(board, counting, tree.frame[0], candidates, run)
        if node.question == NO_QUESTION:
            node.question = most_promising(survey, tree.bounds)
    node.reply = 0
    tree.questions[run.written] = board.origins[node.question]
    run.written += 1
    run.worst = max(run.worst, run.top + 1)
    for word in range(len(candidates)):
        bits = candidates[word]
        while bits:
            tree.depths[64 * word + lowest_bit(bits)] += 1
            bits &= bits - 1
    return fuel


@kernel
def grow_tree(
    board: Board, survey: Survey, counting: Counting, memo: Memo, tree: Tree, fuel: int
) -> int:
    """Write out and measure a strategy for a game that is not over at the start."""
    run = tree.run[0]
    while run.top >= 0:
        if fuel < 0:
            return PAUSED
        node = tree.nodes[run.top]
        if node.reply < 0:
            fuel -= open_node(board, survey, counting, memo, tree)
        if node.reply == board.widths[node.question]:
            run.top -= 1
            continue
        candidates, part = tree.sets[run.top], tree.sets[run.top + 1]
        size = narrow(board, candidates, slot_of(board, node.question, node.reply), part)
        node.reply += 1
        fuel -= len(part)
        if measure(board, part, size)[0] > board.free:
            run.top += 1
            child = tree.nodes[run.top]
            child.question = NO_QUESTION
            child.reply = -1
            child.depth = depth_below(board, node.depth, size)
    return DONE
