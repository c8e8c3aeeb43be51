"""The path of a depth-first search, held in arrays so that it can pause."""

from typing import NamedTuple

import numpy as np

from carole.search.kernels.board import Board
from carole.search.kernels.memo import hash_of
from carole.search.kernels.sharing import is_posted, is_shared, post
from carole.support.jit import step
from carole.support.jit.machine import Ints, Records


def record(names: str, kind: type = np.int64) -> np.dtype[np.void]:
    return np.dtype([(name, kind) for name in names.split()], align=True)


FRAME = record(
    "depth "  # the questions that are left, or ANY_DEPTH
    "limit "  # only costs below this are of interest
    "floor "  # the lower bound known on entry
    "objects weight k b "
    "move moves "  # how many questions have been tried, of how many; moves is -1 on entry
    "firm "  # the questions from this one on have been put off once, and are not again
    "part parts "  # the same for the open parts of the current question
    "cost "  # the lower bound for the current question
    "best "  # the least lower bound among the questions tried
    "question "  # the best question that came below the limit
    "slot failures "  # for the worst case: the part in hand, and how many have failed
    "plan wants "  # the set cover to try next, and the fuel that it waits for
    "opened searched "  # the run's work on entry; 1 once a part has been searched
    "account usual"  # of this level, past the frame: for set covers; what a refutation costs
)
PART = record("reply secrets entry low")  # `entry`: in the memo, when the part was listed
RUN = record(
    "top work value "  # the current frame; all fuel ever used; the root's result
    "thread "  # its row of the posts
    "partial"  # 1 if some first questions are not allowed, so that the result is not the root's
)


class Stack(NamedTuple):
    run: Records  # one RUN
    frames: Records  # [frame]
    sets: Ints  # [frame]: its candidates
    bounds: Ints  # [frame, question]: from counting
    moves: Ints  # [frame]: the questions worth trying, in order
    parts: Records  # [frame]: the parts that are not settled, in order
    allowed: Ints  # [question]: 1 if it may be asked first


def new_stack(board: Board, height: int) -> Stack:
    bounds, moves = np.empty((2, height, len(board.widths)), np.int64)
    return Stack(
        np.zeros(1, RUN),
        np.zeros(height, FRAME),
        np.zeros((height + 1, len(board.masks)), np.int64),
        bounds,
        moves,
        np.empty((height, board.widths[0]), PART),
        np.ones(len(board.widths), np.int64),
    )


@step
def take_turn(stack: Stack, posts: Ints, top: int) -> None:
    """Put off the frame's next questions while other threads are on them, and post the next."""
    frame, moves, thread = stack.frames[top], stack.moves[top], stack.run[0].thread
    if not is_shared(posts, top, frame.objects):
        return
    if not frame.move:
        frame.firm = frame.moves
    here = hash_of(stack.sets[top], frame.depth) << 20
    post(posts, thread, top, 0)
    # The first is for all, since the others are quicker once it has set a limit.
    while 0 < frame.move < frame.firm and is_posted(posts, here + moves[frame.move]):
        question, frame.firm = moves[frame.move], frame.firm - 1
        for i in range(frame.move, frame.moves - 1):
            moves[i] = moves[i + 1]
        moves[frame.moves - 1] = question
    post(posts, thread, top, here + moves[frame.move])


@step
def add_part(parts: Records, listed: int, reply: int, size: int, entry: int, low: int) -> int:
    """Insert a part among those listed, smallest first. Return their new number."""
    i = listed
    while i and parts[i - 1].secrets > size:
        parts[i], i = parts[i - 1], i - 1
    part = parts[i]
    part.reply, part.secrets, part.entry, part.low = reply, size, entry, low
    return listed + 1
