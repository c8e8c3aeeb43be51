"""The set-cover bound on the worst case, for lopsided games.

A stubborn adversary settles all its replies beforehand, so each question removes a fixed set of
objects. Call the last few questions of a strategy its tail. The questions before the tail must
remove all the objects but as many as the tail can tell apart, and that is a set cover.

Which replies and which tail give the best bound depends on the game, so there are several plans.
Plan 0 gives the replies of the hardest candidate, and has no tail. Plan p > 0 gives the commonest
reply to each question, and has a tail of p - 1.

A candidate is lone if every question that removes it removes no other object, as in a group of
identical rows that must be named in turn. Each takes a question of its own. So where plan 0 has
many, it peels them off, and poses a small cover of the others with that many picks fewer. Such
a cover is so cheap that the hardest candidates of other groups are followed too.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import INFINITY, PAUSED, copy, count, fill
from carole.search.kernels.cover import Cover, advance, begin, new_cover, pack, sort_elements
from carole.search.kernels.memo import MULTIPLIER, NO_COVER
from carole.search.kernels.text import COMMA, Text, put, put_number, put_set
from carole.search.trees.bitset.board import Board, slot_of
from carole.search.trees.counting import room
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints, Record, lowest_bit, popcount

# The bound holds for any subset of the objects, and a larger cover is too slow to help.
MOST_ELEMENTS = 2**11
MOST_CELLS = 2**22  # elements times questions
PLANS = 7  # as many as the note of a memo's entry can name
SHALLOW = 4  # with so few questions left, trying them is quicker and makes a shorter proof
MANY_LONE = 16  # fewer lone candidates are quickly dealt with by the cover's own search
MOST_FOLLOWED = 32  # the groups whose peeled covers are tried on one set

# The fuel for covers. More of it refutes more frames, but is wasted on a game that is not lopsided.
FIRST_COVER = 1 << 16  # what each level's account starts with
SHARE = 16  # each level's account earns one part in so many of all the work
LONGEST_COVER = 1 << 24  # the most for one attempt, since an attempt cannot pause
FIRST_WANTS = 4  # the least for a frame's first attempt, for each object and question
RETRY = 3  # an attempt that ran out of fuel waits until it can have so many times as much
SMOOTHING = 8  # a level's `usual` moves by one part in so many towards each new refutation
PEELED_COVER = 1 << 20  # for one search of a peeled cover, which needs nothing in the account
MOST_PEELED_COVER = 1 << 40  # a proof that needs more has been given a wrong bound

FOLLOWED, PEELED = range(2)  # the places in a Stubborn's `tally`


class Stubborn(NamedTuple):
    """One thread's set cover, and what its elements and sets stand for."""

    cover: Cover  # a set for each question
    secrets: Ints  # [element]: a candidate of its object
    replies: Ints  # [question]: the adversary's reply
    hardness: Ints  # [secret]: its depth in some strategy; it must not change once a cover is tried
    shared: Ints  # the set of candidates that are not lone
    marks: Ints  # [secret]: a hash of the questions that remove it along with other objects
    lone: Ints  # the secrets that are peeled off; to know, the one that is followed comes first
    untried: Ints  # the set of candidates whose groups have not been followed; also scratch
    tally: Ints  # the secret that is FOLLOWED, or -1; and how many secrets are PEELED off


def new_stubborn(board: Board, needed: bool) -> Stubborn:
    """Room for the covers of a board, or if they are not `needed`, for a cover of one element."""
    questions = len(board.widths)
    elements = min(len(board.rows), MOST_ELEMENTS, MOST_CELLS // questions) if needed else 1
    return Stubborn(
        cover=new_cover(questions, elements),
        secrets=np.zeros(len(board.rows), np.int64),
        replies=np.zeros(questions, np.int64),
        hardness=np.zeros(len(board.rows), np.int64),
        shared=np.zeros(len(board.masks), np.int64),
        marks=np.zeros(len(board.rows), np.int64),
        lone=np.zeros(len(board.rows), np.int64),
        untried=np.zeros(len(board.masks), np.int64),
        tally=np.zeros(2, np.int64),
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
def choose_secrets(board: Board, stubborn: Stubborn, candidates: Ints, most: int) -> int:
    """Take the candidate that is hardest to remove from up to `most` objects, and count them."""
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
                if elements == most:
                    return elements
                elements += 1
                owner = board.owners[secret]
                fewest = removed + 1
            if removed < fewest:
                secrets[elements - 1] = secret
                fewest = removed
    return elements


@step
def removes_several(board: Board, candidates: Ints, slot: int) -> bool:
    """Does the reply in a slot rule out candidates of more than one object?"""
    owner = -1
    for word in range(len(candidates)):
        bits = candidates[word] & ~board.masks[word, slot]
        while bits:
            other = board.owners[64 * word + lowest_bit(bits)]
            bits &= bits - 1
            if owner >= 0 and other != owner:
                return True
            owner = other
    return False


@routine
def count_lone(board: Board, stubborn: Stubborn, candidates: Ints) -> int:
    """Fill in `shared` by the settled replies, and count the other candidates."""
    fill(stubborn.shared, 0)
    for question in range(len(board.widths)):
        slot = slot_of(board, question, stubborn.replies[question])
        if removes_several(board, candidates, slot):
            for word in range(len(candidates)):
                stubborn.shared[word] |= candidates[word] & ~board.masks[word, slot]
    return count(candidates) - count(stubborn.shared)


@step
def mark_secrets(board: Board, stubborn: Stubborn, candidates: Ints) -> None:
    """Fill in the candidates' `marks`."""
    marks = stubborn.marks
    for secret in range(len(marks)):
        marks[secret] = 0
    for question in range(len(board.widths)):
        slot = slot_of(board, question, stubborn.replies[question])
        if removes_several(board, candidates, slot):
            for word in range(len(candidates)):
                bits = candidates[word] & ~board.masks[word, slot]
                while bits:
                    secret = 64 * word + lowest_bit(bits)
                    bits &= bits - 1
                    mixed = (marks[secret] + question + 1) * MULTIPLIER
                    marks[secret] = mixed ^ mixed >> 32


@routine
def peel(board: Board, stubborn: Stubborn, candidates: Ints, objects: int, picks: int) -> int:
    """Peel off up to `picks` of the chosen secrets that are lone. Return how many others are kept.

    One is kept for each mark, since a question that covers it and more covers all with that mark.
    """
    secrets, marks = stubborn.secrets, stubborn.marks
    mark_secrets(board, stubborn, candidates)
    # No question removes the secret that is followed to know, so its object is the one to spare.
    stubborn.lone[0] = stubborn.tally[FOLLOWED]
    spared = board.owners[stubborn.lone[0]] if board.free else -1
    peeled = board.free
    kept = 0
    for i in range(objects):
        secret = secrets[i]
        if board.owners[secret] == spared:
            continue
        if peeled - board.free < picks and not stubborn.shared[secret >> 6] >> (secret & 63) & 1:
            stubborn.lone[peeled] = secret
            peeled += 1
        elif kept < len(stubborn.cover.holders):
            alike = kept - 1
            while alike >= 0 and marks[secrets[alike]] != marks[secret]:
                alike -= 1
            if alike < 0:
                secrets[kept] = secret
                kept += 1
    stubborn.tally[PEELED] = peeled
    return kept


@routine
def settle_replies(board: Board, stubborn: Stubborn, candidates: Ints) -> bool:
    """Fill in the replies. Return whether their cover is one to peel."""
    followed = stubborn.tally[FOLLOWED]
    for question in range(len(board.widths)):
        stubborn.replies[question] = settle_reply(board, candidates, question, followed)
    if followed < 0 or count(candidates) < MANY_LONE:
        return False
    return count_lone(board, stubborn, candidates) >= MANY_LONE


@routine
def pose_cover(board: Board, stubborn: Stubborn, candidates: Ints, depth: int) -> int:
    """Fill in what each question removes. Return the number of elements."""
    cover = stubborn.cover
    peels = settle_replies(board, stubborn, candidates) and depth > 0
    most = len(stubborn.secrets) if peels else len(cover.holders)
    elements = choose_secrets(board, stubborn, candidates, most)
    stubborn.tally[PEELED] = 0
    if peels:
        elements = peel(board, stubborn, candidates, elements, depth)
    for element in range(elements):
        fill(cover.holders[element], 0)
    for question in range(len(board.widths)):
        slot = slot_of(board, question, stubborn.replies[question])
        fill(cover.sets[question], 0)
        for element in range(elements):
            removed = is_removed(board, stubborn.secrets[element], slot)
            cover.sets[question, element >> 6] |= removed << (element & 63)
            cover.holders[element, question >> 6] |= removed << (question & 63)
    passes = elements + len(candidates) if peels else count(candidates) // 2
    cover.run[0].work += len(board.widths) * passes
    return elements


@step
def begin_cover(board: Board, stubborn: Stubborn, elements: int, frame: Record, plan: int) -> int:
    """Begin the search for a cover within the frame's depth. Return how many it may spare."""
    tail = min(max(plan - 1, 0), frame.depth)
    spare = room(frame.k, frame.b, board.free, tail, frame.objects)
    if stubborn.tally[PEELED]:
        begin(stubborn.cover, elements, frame.depth + spare - stubborn.tally[PEELED], 0)
    else:
        begin(stubborn.cover, elements, frame.depth - tail, spare)
    return spare


@routine
def put_peeled(stubborn: Stubborn, text: Text, elements: int) -> None:
    """Write the steps for the peeled secrets, which follow the elements of a cover just begun.

    If a packing refutes that cover, they join it in one step, which is far quicker to check.
    Otherwise each is branched on, which leaves just one case.
    """
    cover = stubborn.cover
    end = elements + stubborn.tally[PEELED]
    words = cover.run[0].words
    sort_elements(cover, cover.left[0, :words], cover.allowed[0])
    if pack(cover, cover.allowed[0], elements, 1, cover.cases[0].picks) > 0:
        hard = stubborn.untried[: (end + 63) >> 6]
        fill(hard, end)
        for word in range(words):
            hard[word] &= cover.hard[word] | ~cover.left[0, word]
        put_set(text, hard)
        cover.run[0].top = -1
        return
    for element in range(elements, end):
        put_number(text, element)
        put(text, COMMA)


@step
def note_refutation(frame: Record, fuel: int) -> None:
    """Record what it took to refute a frame without a cover, in its level's running mean."""
    if frame.usual:
        frame.usual += (fuel - frame.usual) // SMOOTHING
    else:
        frame.usual = fuel


@routine
def peeled_bound(
    board: Board, stubborn: Stubborn, text: Text, candidates: Ints, depth: int, fuel: int
) -> int:
    """A bound above `depth` that a peeled cover gives, or 0. Each search of a cover has this fuel.

    It follows one secret from each of the hardest groups in turn. If there is a bound, the
    stubborn adversary is left following the secret that gave it.
    """
    covering = stubborn.cover.run[0]
    untried = stubborn.untried
    copy(candidates, untried)
    for tried in range(MOST_FOLLOWED):
        followed = hardest(stubborn, untried)
        # No group takes more questions than it does in the strategy that the hardness is from.
        if followed < 0 or (tried and stubborn.hardness[followed] <= depth):
            break
        stubborn.tally[FOLLOWED] = followed
        if not settle_replies(board, stubborn, candidates):
            break
        elements = pose_cover(board, stubborn, candidates, INFINITY)
        lone = stubborn.tally[PEELED] - board.free
        bound = max(depth, lone)
        while True:
            begin(stubborn.cover, elements, bound - lone, 0)
            if advance(stubborn.cover, text, False, fuel) == PAUSED or covering.found:
                break
            bound += 1
        if bound > depth:
            return int(bound)
        for word in range(len(untried)):
            untried[word] &= stubborn.shared[word]
        untried[followed >> 6] &= ~(1 << (followed & 63))
    return 0


@step
def follow(stubborn: Stubborn, candidates: Ints, plan: int) -> None:
    """Choose the secret whose replies a plan gives, if any."""
    stubborn.tally[FOLLOWED] = -1 if plan else hardest(stubborn, candidates)


@step
def follow_again(
    board: Board, stubborn: Stubborn, text: Text, candidates: Ints, depth: int, plan: int
) -> None:
    """The same, for a plan that is known to refute a depth. The memo does not name the secret."""
    follow(stubborn, candidates, plan)
    if settle_replies(board, stubborn, candidates):
        fuel = PEELED_COVER
        while not peeled_bound(board, stubborn, text, candidates, depth, fuel):
            if fuel > MOST_PEELED_COVER:
                raise AssertionError("a lower bound in the memo is wrong")
            fuel *= 2


@step
def try_peeling(
    board: Board, stubborn: Stubborn, text: Text, candidates: Ints, frame: Record, run: Record
) -> int:
    """Return plan 0 if a peeled cover refutes the frame, or NO_COVER. Its bound is the `floor`."""
    covering = stubborn.cover.run[0]
    before = covering.work
    frame.floor = peeled_bound(board, stubborn, text, candidates, frame.depth, PEELED_COVER)
    run.work += covering.work - before
    return 0 if frame.floor else NO_COVER


@step
def try_covers(
    board: Board, stubborn: Stubborn, text: Text, candidates: Ints, frame: Record, run: Record
) -> int:
    """Return the plan of a set cover that refutes the frame, or NO_COVER.

    Covers decide a lopsided game and are useless in others. So each level of the stack keeps an
    account of fuel, which pays for covers that fail and is rewarded for those that refute. A cover
    gets at most half of what the level usually spends on a refutation without one.

    The root and any deep frame first try peeled covers in any case. Each costs a few surveys, and
    may save a search through the subsets of the lone candidates.
    """
    is_due = not frame.searched and (frame.depth >= MANY_LONE or run.top == 0)
    if is_due and try_peeling(board, stubborn, text, candidates, frame, run) != NO_COVER:
        return 0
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
            follow(stubborn, candidates, plan)
            elements = pose_cover(board, stubborn, candidates, frame.depth)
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
