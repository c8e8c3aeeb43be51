"""The path of a depth-first search, held in arrays so that the search can pause.

A frame is one set of candidates on the path. It tries its moves (the questions worth trying) in
turn, and for each move it searches the open parts (those whose cost is not yet known) in turn.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels.memo import hash_of
from carole.search.kernels.sharing import is_posted, is_shared, post
from carole.support.jit import step
from carole.support.jit.machine import Ints, Records

QUESTION_BITS = 20  # a post holds a question in its lowest bits, and a set's hash above them


def record(names: str, kind: type = np.int64) -> np.dtype[np.void]:
    """The type of a record whose fields, named with spaces between them, are all of one kind."""
    return np.dtype([(name, kind) for name in names.split()], align=True)


FRAME = record(
    "depth "  # how many more questions may be asked, or ANY_DEPTH
    "limit "  # only costs below this are of interest
    "floor "  # the lower bound that was known when the frame was pushed
    "objects weight k b "  # of the candidates; trees/counting.py explains k and b
    "move moves "  # how many moves have been begun, of how many; moves is -1 until the survey
    "firm "  # the moves from this one on have been put off once, and will not be again
    "part parts "  # how many open parts of the current move have been searched, of how many
    "cost "  # the lower bound for the current move
    "best "  # the least lower bound among the questions that are done with
    "question "  # the best question that came below the limit
    # The rest serve the worst case only.
    "slot failures "  # the part that is being searched, and how many parts have failed
    "plan wants "  # the set cover to try next, and the fuel that it needs before it is tried
    "opened searched "  # the run's work when the frame was pushed; 1 once it has had a child
    # These two belong to the level of the stack, and outlast the frame.
    "account "  # the fuel that set covers have won or lost here
    "usual"  # a running mean of the fuel that a refutation takes here without a set cover
)
PART = record("reply secrets entry low")  # its reply, size, entry in the memo and lower bound
RUN = record(
    "top work value "  # the current frame; all the fuel used so far; the root's result
    "thread "  # this thread's row of the posts
    "partial"  # 1 if some first questions are barred, so that the memo must not keep the result
)


class Stack(NamedTuple):
    """All that one thread needs to resume one search."""

    run: Records  # one RUN
    frames: Records  # [frame]: a FRAME
    sets: Ints  # [frame]: its candidates
    bounds: Ints  # [frame, question]: the counting bound on the total after that question
    moves: Ints  # [frame]: its moves, in order
    parts: Records  # [frame]: the open parts of its current move, smallest first
    allowed: Ints  # [question]: 1 if it may be asked first


def new_stack(height: int, words: int, questions: int, replies: int) -> Stack:
    """An empty stack, for sets of so many words and questions with at most so many replies."""
    return Stack(
        run=np.zeros(1, RUN),
        frames=np.zeros(height, FRAME),
        sets=np.zeros((height + 1, words), np.int64),
        bounds=np.empty((height, questions), np.int64),
        moves=np.empty((height, questions), np.int64),
        parts=np.empty((height, replies), PART),
        allowed=np.ones(questions, np.int64),
    )


@step
def take_turn(stack: Stack, posts: Ints, top: int) -> None:
    """Put off the frame's next moves while other threads are on them, and post the one chosen."""
    frame = stack.frames[top]
    if not is_shared(posts, top, frame.objects):
        return
    if not frame.move:
        frame.firm = frame.moves
    moves = stack.moves[top]
    thread = stack.run[0].thread
    here = hash_of(stack.sets[top], frame.depth) << QUESTION_BITS
    post(posts, thread, top, 0)
    # Every thread tries the first move, since the others are quicker once it has set a limit.
    while 0 < frame.move < frame.firm and is_posted(posts, here + moves[frame.move]):
        question = moves[frame.move]
        for i in range(frame.move, frame.moves - 1):
            moves[i] = moves[i + 1]
        moves[frame.moves - 1] = question
        frame.firm -= 1
    post(posts, thread, top, here + moves[frame.move])


@step
def add_part(parts: Records, listed: int, reply: int, size: int, entry: int, low: int) -> int:
    """Insert a part among those listed, smallest first. Return their new number."""
    i = listed
    while i and parts[i - 1].secrets > size:
        parts[i] = parts[i - 1]
        i -= 1
    part = parts[i]
    part.reply = reply
    part.secrets = size
    part.entry = entry
    part.low = low
    return listed + 1
