"""The set-cover bound on the worst case, for lopsided games.

A stubborn adversary settles all its replies beforehand, so each question removes a fixed set of
objects. Call the last few questions of a strategy its tail. The questions before the tail must
remove all the objects but as many as the tail can tell apart, and that is a set cover.

Which replies and which tail give the best bound depends on the game, so there are several plans.
Plan 0 gives the replies of the hardest candidate, and has no tail. Plan p > 0 gives the commonest
reply to each question, and has a tail of p - 1.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import INFINITY, PAUSED, count, fill
from carole.search.kernels.cover import Cover, advance, begin, new_cover
from carole.search.kernels.memo import NO_COVER
from carole.search.kernels.text import Text
from carole.search.trees.bitset.board import Board, slot_of
from carole.search.trees.counting import room
from carole.support.jit import step
from carole.support.jit.machine import Ints, Record, lowest_bit, popcount

# The bound holds for any subset of the objects, and a larger cover is too slow to help.
MOST_ELEMENTS = 2**11
MOST_CELLS = 2**22  # elements times questions
PLANS = 7  # as many as the note of a memo's entry can name
SHALLOW = 4  # with so few questions left, trying them is quicker and makes a shorter proof

# The fuel for covers. More of it refutes more frames, but is wasted on a game that is not lopsided.
FIRST_COVER = 1 << 16  # what each level's account starts with
SHARE = 16  # each level's account earns one part in so many of all the work
LONGEST_COVER = 1 << 24  # the most for one attempt, since an attempt cannot pause
FIRST_WANTS = 4  # the least for a frame's first attempt, for each object and question
RETRY = 3  # an attempt that ran out of fuel waits until it can have so many times as much
SMOOTHING = 8  # a level's `usual` moves by one part in so many towards each new refutation


class Stubborn(NamedTuple):
    """One thread's set cover, and what its elements and sets stand for."""

    cover: Cover  # a set for each question
    secrets: Ints  # [element]: a candidate of its object
    replies: Ints  # [question]: the adversary's reply
    hardness: Ints  # [secret]: its depth in some strategy; it must not change once a cover is tried


def new_stubborn(board: Board, needed: bool) -> Stubborn:
    """Room for the covers of a board, or if they are not `needed`, for a cover of one element."""
    questions = len(board.widths)
    elements = min(len(board.rows), MOST_ELEMENTS, MOST_CELLS // questions) if needed else 1
    return Stubborn(
        cover=new_cover(questions, elements),
        secrets=np.zeros(elements, np.int64),
        replies=np.zeros(questions, np.int64),
        hardness=np.zeros(len(board.rows), np.int64),
    )


@step
def is_removed(board: Board, secret: int, slot: int) -> int:
    """1 if the reply in a slot rules out a secret, or else 0."""
    return int(~board.masks[secret >> 6, slot] >> (secret & 63) & 1)


@step
def hardest(stubborn: Stubborn, candidates: Ints) -> int:
    best = -1
    for word in range(len(candidates)):
        bits = candidates[word]
        while bits:
            secret = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            if best < 0 or stubborn.hardness[secret] > stubborn.hardness[best]:
                best = secret
    return best


@step
def settle_reply(board: Board, candidates: Ints, question: int, followed: int) -> int:
    """The reply that the secret `followed` gives. If it is -1 or would win, the commonest reply."""
    best = most = 0
    for reply in range(board.widths[question]):
        slot = slot_of(board, question, reply)
        if followed >= 0 and not is_removed(board, followed, slot):
            return reply
        size = 0
        for word in range(len(candidates)):
            size += popcount(candidates[word] & board.masks[word, slot])
        if size > most:
            best = reply
            most = size
    return best


@step
def removals(board: Board, stubborn: Stubborn, secret: int) -> int:
    """How many of the settled replies remove a secret."""
    removed = 0
    for question in range(len(board.widths)):
        slot = slot_of(board, question, stubborn.replies[question])
        removed += is_removed(board, secret, slot)
    return removed


@step
def choose_secrets(board: Board, stubborn: Stubborn, candidates: Ints) -> int:
    """Take each object's candidate that is hardest to remove, and return how many there are."""
    secrets = stubborn.secrets
    elements = fewest = 0
    owner = -1
    for word in range(len(candidates)):
        bits = candidates[word]
        while bits:
            related = board.related[word] & bits & -bits
            secret = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            removed = removals(board, stubborn, secret) if related else 0
            if board.owners[secret] != owner:
                if elements == len(secrets):
                    return elements
                elements += 1
                owner = board.owners[secret]
                fewest = removed + 1
            if removed < fewest:
                secrets[elements - 1] = secret
                fewest = removed
    return elements


@step
def pose_cover(board: Board, stubborn: Stubborn, candidates: Ints, plan: int) -> int:
    """Fill in what each question removes. Return the number of elements."""
    cover = stubborn.cover
    followed = -1 if plan else hardest(stubborn, candidates)
    for question in range(len(board.widths)):
        stubborn.replies[question] = settle_reply(board, candidates, question, followed)
    elements = choose_secrets(board, stubborn, candidates)
    for element in range(elements):
        fill(cover.holders[element], 0)
    for question in range(len(board.widths)):
        slot = slot_of(board, question, stubborn.replies[question])
        fill(cover.sets[question], 0)
        for element in range(elements):
            removed = is_removed(board, stubborn.secrets[element], slot)
            cover.sets[question, element >> 6] |= removed << (element & 63)
            cover.holders[element, question >> 6] |= removed << (question & 63)
    cover.run[0].work += len(board.widths) * count(candidates) // 2
    return elements


@step
def begin_cover(board: Board, stubborn: Stubborn, elements: int, frame: Record, plan: int) -> int:
    """Begin the search for a cover within the frame's depth. Return how many it may spare."""
    tail = min(max(plan - 1, 0), frame.depth)
    spare = room(frame.k, frame.b, board.free, tail, frame.objects)
    begin(stubborn.cover, elements, frame.depth - tail, spare)
    return spare


@step
def note_refutation(frame: Record, fuel: int) -> None:
    """Record what it took to refute a frame without a cover, in its level's running mean."""
    if frame.usual:
        frame.usual += (fuel - frame.usual) // SMOOTHING
    else:
        frame.usual = fuel


@step
def try_covers(
    board: Board, stubborn: Stubborn, text: Text, candidates: Ints, frame: Record, run: Record
) -> int:
    """Return the plan of a set cover that refutes the frame, or NO_COVER.

    Covers decide a lopsided game and are useless in others. So each level of the stack keeps an
    account of fuel, which pays for covers that fail and is rewarded for those that refute. A cover
    gets at most half of what the level usually spends on a refutation without one.
    """
    fuel = min(FIRST_COVER + run.work // SHARE + frame.account, LONGEST_COVER)
    if frame.usual:
        fuel = min(fuel, frame.usual // 2)
    if frame.depth <= SHALLOW or fuel < frame.wants:
        return NO_COVER
    covering = stubborn.cover.run[0]
    before = covering.work
    elements = 0
    frame.wants = INFINITY
    while frame.plan < min(PLANS, frame.depth):
        plan: int = frame.plan
        if not elements or plan == 1:  # The plans from 1 on all give the same replies.
            elements = pose_cover(board, stubborn, candidates, plan)
        begin_cover(board, stubborn, elements, frame, plan)
        if advance(stubborn.cover, text, False, before + fuel - covering.work) == PAUSED:
            frame.wants = min(RETRY * fuel, LONGEST_COVER)
            if fuel == LONGEST_COVER:
                frame.plan += 1
            break
        frame.plan += 1
        if not covering.found:
            frame.account += 2 * (covering.work - before)
            run.work += covering.work - before
            return plan
    frame.account -= covering.work - before
    return NO_COVER
