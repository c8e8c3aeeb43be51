"""Choosing the lemmas of an adversary: those entries of the memo that the claim rests on.

Each is made as weak as it may be. A lemma rests on smaller sets only, so they are taken largest
first, and every demand on a lemma is known before its turn.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH, DONE, FORGOTTEN, PAUSED
from carole.search.kernels.cover import advance
from carole.search.kernels.memo import (
    KEY,
    NO_COVER,
    Memo,
    bounds_at,
    cover_at,
    depth_at,
    find,
    hash_of,
    locate,
)
from carole.search.kernels.stack import FRAME, PART, add_part, record
from carole.search.kernels.text import (
    CLOSE,
    CLOSE_OBJECT,
    COMMA,
    NULL,
    OPEN,
    Text,
    is_full,
    put,
    put_all,
    put_exact,
    put_number,
)
from carole.search.trees.bitset.board import Board, depth_below, huffman, measure, narrow, slot_of
from carole.search.trees.bitset.prefetch import FEW, fetch_parts
from carole.search.trees.bitset.stubborn import Stubborn, begin_cover, pose_cover
from carole.search.trees.bitset.survey import Survey, shortlist, sort_moves
from carole.search.trees.bitset.total import bound_questions, is_forced
from carole.search.trees.bitset.worst import holds_any, list_questions
from carole.search.trees.counting import Counting, totals_row
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Records, prefetch, widen

PINNED = -1  # as a demand: none, but the memo must keep the entry
ANSWERED, UNANSWERABLE = -1, -2
LEMMA = record(
    "parent question reply "  # its candidates: a part of those of a written lemma; -1 for the root
    "next",  # the next lemma with as many candidates, or 0
    np.int32,
)
RUN = record(
    "current move "  # the lemma in hand, or 0; its questions answered, or -1 for a cover
    "depth limit "  # with FORGOTTEN: search `part` at this depth and limit, and pin the entry
    "secrets next "  # the size in hand, and the next lemma of that size, or 0
    "written"  # how many lemmas are written
)


class Proof(NamedTuple):
    run: Records  # one RUN
    demands: Ints  # [entry]: the bound that it must show, or 0
    lemmas: Records  # [entry], if a bound is demanded of it
    by_size: Ints  # [number of candidates]: the first such lemma, or 0
    frame: Records  # one FRAME for the lemma in hand, and its arrays
    bounds: Ints
    moves: Ints
    parts: Records
    part: Ints
    inner: Ints


def new_proof(board: Board, memo: Memo, root: int, claim: int) -> Proof:
    """A proof that the entry `root`, which is about all the secrets, costs at least `claim`."""
    bounds, moves = np.empty((2, len(board.widths)), np.int64)
    proof = Proof(
        np.zeros(1, RUN),
        np.zeros(len(memo.entries), np.int64),
        np.zeros(len(memo.entries), LEMMA),
        np.zeros(len(board.rows) + 1, np.int64),
        np.zeros(1, FRAME),
        bounds,
        moves,
        np.empty(board.widths[0], PART),
        *np.empty((2, len(board.masks)), np.int64),
    )
    proof.demands[root], proof.by_size[-1] = claim, root
    proof.lemmas["parent"][root], proof.run["secrets"] = -1, len(proof.by_size)
    return proof


@step
def demand(proof: Proof, at: int, size: int, bound: int, question: int, reply: int) -> None:
    """Ask more of an entry, which is a part of the lemma in hand."""
    run, lemma = proof.run[0], proof.lemmas[at]
    if proof.demands[at] <= 0:
        lemma.parent, lemma.question, lemma.reply = run.written, question, reply
        lemma.next, proof.by_size[size] = proof.by_size[size], at
    proof.demands[at] = bound


@step
def list_parts(
    board: Board, survey: Survey, counting: Counting, memo: Memo, proof: Proof, question: int
) -> int:
    """List a question's open parts, and find its total by the bounds that need nothing new."""
    frame, candidates, listed = proof.frame[0], memo.entries[proof.run[0].current, KEY:], 0
    row = totals_row(counting, frame.k, frame.b, board.free, frame.objects)
    frame.cost = proof.bounds[question]
    for reply in range(board.widths[question]):
        slot = slot_of(board, question, reply)
        objects = survey.objects[slot]
        if objects <= board.free + board.plain:
            continue
        size = narrow(board, candidates, slot, proof.part)
        weight, depth = measure(board, proof.part, size)[1], depth_below(board, frame.depth, size)
        counted = counting.totals[row, objects] + weight - objects
        if size <= board.free + 1 or is_forced(board, size, weight, counted, depth):
            continue
        hashed = survey.hashes[slot] if objects > FEW else hash_of(proof.part, depth)
        at = locate(memo, proof.part, depth, hashed)[1]
        have = max(counted, proof.demands[at])
        if weight > objects and proof.demands[at] <= 0:
            have = max(have, huffman(board, counting, proof.part, objects, frame.k))
        frame.cost += have - counted
        if frame.cost >= frame.limit:
            break
        listed = add_part(proof.parts, listed, reply, size, at, have)
    return listed


@step
def answer_total(
    board: Board, survey: Survey, counting: Counting, memo: Memo, proof: Proof, question: int
) -> int:
    """Demand enough of a question's parts, the smallest first, since they are cheap and shared.

    Return ANSWERED, or a reply whose part must be searched again.
    """
    frame, unsure = proof.frame[0], UNANSWERABLE
    for i in range(list_parts(board, survey, counting, memo, proof, question)):
        if frame.cost >= frame.limit:
            break
        part = proof.parts[i]
        low, high = bounds_at(memo, part.entry)
        wanted = part.low + frame.limit - frame.cost
        if low > part.low:
            demand(proof, part.entry, part.secrets, min(low, wanted), question, part.reply)
            frame.cost += min(low, wanted) - part.low
        if unsure < 0 and high > max(low, part.low):
            unsure, proof.run[0].limit = part.reply, wanted
    return ANSWERED if frame.cost >= frame.limit else unsure


@step
def answered_by(proof: Proof, slot: int) -> int:
    proof.bounds[proof.frame[0].failures] = slot
    proof.frame[0].failures += 1
    return ANSWERED


@step
def failing_within(board: Board, survey: Survey, memo: Memo, proof: Proof) -> int:
    """Demand that a part of any question fail, if one lies within `proof.part`. Return its slot."""
    frame, candidates, inner = proof.frame[0], memo.entries[proof.run[0].current, KEY:], proof.inner
    for question in range(len(board.widths)):
        for reply in range(board.widths[question]):
            slot, outside = slot_of(board, question, reply), 0
            if survey.objects[slot] > board.free:
                size = narrow(board, candidates, slot, inner)
                for word in range(len(inner)):
                    outside |= inner[word] & ~proof.part[word]
                at = 0 if outside else find(memo, inner, ANY_DEPTH)
                if bounds_at(memo, at)[0] >= frame.depth and at != proof.run[0].current:
                    if proof.demands[at] < frame.depth:
                        demand(proof, at, size, frame.depth, question, reply)
                    return slot
    return -1


@step
def answer_worst(board: Board, survey: Survey, memo: Memo, proof: Proof, question: int) -> int:
    """Likewise demand that one part fail, if none does yet. `proof.bounds` holds their slots."""
    frame, candidates = proof.frame[0], memo.entries[proof.run[0].current, KEY:]
    unsure, failing, entry, secrets = UNANSWERABLE, -1, 0, 0
    for reply in range(board.widths[question]):
        slot = slot_of(board, question, reply)
        objects = survey.objects[slot]
        if objects <= board.free + board.plain:
            continue
        size = narrow(board, candidates, slot, proof.part)
        if size - board.free < frame.depth:
            continue
        hashed = survey.hashes[slot] if objects > FEW else hash_of(proof.part, ANY_DEPTH)
        at = locate(memo, proof.part, ANY_DEPTH, hashed)[1]
        if proof.demands[at] >= frame.depth:
            return answered_by(proof, slot)
        if holds_any(board, proof.part, candidates, proof.bounds[: frame.failures]):
            return ANSWERED
        low, high = bounds_at(memo, at)
        if low >= frame.depth and size > secrets:
            failing, entry, secrets = reply, at, size
        if high >= frame.depth:
            unsure, proof.run[0].limit = reply, frame.depth
    if failing >= 0:
        demand(proof, entry, secrets, frame.depth, question, failing)
        return answered_by(proof, slot_of(board, question, failing))
    for reply in range(board.widths[question]):
        size = narrow(board, candidates, slot_of(board, question, reply), proof.part)
        slot = failing_within(board, survey, memo, proof) if size >= frame.depth else -1
        if slot >= 0:
            return answered_by(proof, slot)
    return unsure


@step
def next_turn(memo: Memo, proof: Proof) -> int:
    """The next lemma, largest first, or 0."""
    run = proof.run[0]
    while run.secrets and not run.next:
        run.secrets -= 1
        run.next = proof.by_size[run.secrets]
    at = int(run.next)
    run.next = proof.lemmas[at].next
    prefetch(proof.lemmas, run.next)
    prefetch(proof.demands, run.next)
    prefetch(memo.entries, run.next * memo.entries.shape[1])
    prefetch(memo.entries, (run.next + 1) * memo.entries.shape[1] - 1)
    return at


@step
def take_up(
    board: Board, survey: Survey, counting: Counting, memo: Memo, proof: Proof, worst: bool
) -> int:
    """List the questions that counting leaves to the lemma in hand. Return the fuel used."""
    at, frame = proof.run[0].current, proof.frame[0]
    candidates, depth, frame.limit = memo.entries[at, KEY:], depth_at(memo, at), proof.demands[at]
    if worst:
        frame.depth, frame.failures = frame.limit - 1, 0
        fuel = list_questions(board, survey, candidates, frame, proof.moves)
        sort_moves(survey, survey.widest, frame.weight, proof.moves, frame.moves)
    else:
        frame.depth = depth
        fuel = bound_questions(board, survey, counting, candidates, frame, proof.bounds)
        frame.moves = shortlist(proof.bounds, frame.limit, proof.moves)[0]
    moves = proof.moves[: frame.moves]
    for i in range(fetch_parts(board, survey, memo, candidates, depth, moves, proof.part)):
        prefetch(proof.demands, survey.hints[i])
    return fuel + len(moves) * (20 + len(proof.part))


@step
def answer_all(
    board: Board, survey: Survey, counting: Counting, memo: Memo, proof: Proof, worst: bool
) -> bool:
    """Answer the questions that are left. If the memo falls short, say what to search again."""
    run = proof.run[0]
    while run.move < proof.frame[0].moves:
        question = proof.moves[run.move]
        if worst:
            reply = answer_worst(board, survey, memo, proof, question)
        else:
            reply = answer_total(board, survey, counting, memo, proof, question)
        if reply == UNANSWERABLE:
            raise AssertionError("a lower bound in the memo is wrong")
        if reply != ANSWERED:
            slot = slot_of(board, question, reply)
            size = narrow(board, memo.entries[run.current, KEY:], slot, proof.part)
            run.depth = depth_below(board, depth_at(memo, run.current), size)
            return False
        run.move += 1
    return True


# Writing lemmas as JSON, as they are chosen: largest first, so each rests on later ones only.

SECRETS, REPLIES, SPARE, STEPS = (
    np.frombuffer(piece, np.uint8)
    for piece in (b',{"secrets":[', b'],"replies":[', b'],"spare":', b',"steps":[')
)


@step
def put_list(text: Text, values: Ints, indexes: Ints) -> None:
    for i in range(len(indexes)):
        if i:
            put(text, COMMA)
        put_number(text, values[indexes[i]])


@step
def put_head(board: Board, memo: Memo, proof: Proof, text: Text, at: int) -> None:
    """A lemma, up to where its cover would stand."""
    lemma = proof.lemmas[at]
    if lemma.parent >= 0:
        put(text, COMMA)
    put(text, OPEN)
    put_exact(text, proof.demands[at])
    for number in (widen(lemma.parent), board.origins[lemma.question], widen(lemma.reply)):
        put(text, COMMA)
        if lemma.parent >= 0:
            put_number(text, number)
        else:
            put_all(text, NULL)
    if depth_at(memo, at) != ANY_DEPTH:
        put(text, COMMA)
        put_exact(text, depth_at(memo, at))


@step
def open_cover(
    board: Board, stubborn: Stubborn, memo: Memo, proof: Proof, text: Text, at: int
) -> None:
    """Begin a lemma's cover again, and write it up to where its steps stand."""
    candidates, frame = memo.entries[at, KEY:], proof.frame[0]
    plan = cover_at(memo, at)
    elements = pose_cover(board, stubborn, candidates, plan)
    spare = begin_cover(board, stubborn, elements, frame, plan)
    put_all(text, SECRETS)
    put_list(text, board.rows, stubborn.secrets[:elements])
    put_all(text, REPLIES)
    put_list(text, stubborn.replies, board.seats)
    put_all(text, SPARE)
    put_number(text, spare)
    put_all(text, STEPS)


@kernel
def write_lemmas(
    board: Board,
    survey: Survey,
    counting: Counting,
    stubborn: Stubborn,
    memo: Memo,
    proof: Proof,
    text: Text,
    worst: bool,
    fuel: int,
) -> int:
    run, covering = proof.run[0], stubborn.cover.run[0]
    fuel += covering.work
    while covering.work < fuel and not is_full(text):
        if not run.current:
            run.current, run.move = next_turn(memo, proof), 0
            if not run.current:
                return DONE
            put_head(board, memo, proof, text, run.current)
        if run.move >= 0:
            fuel -= take_up(board, survey, counting, memo, proof, worst)
            if cover_at(memo, run.current) != NO_COVER:
                open_cover(board, stubborn, memo, proof, text, run.current)
                run.move = -1
            elif not answer_all(board, survey, counting, memo, proof, worst):
                return FORGOTTEN
        if run.move < 0:
            if advance(stubborn.cover, text, True, fuel - covering.work) == PAUSED:
                break
            put(text, CLOSE)
            put(text, CLOSE_OBJECT)
        put(text, CLOSE)
        run.written, run.current = run.written + 1, 0
    return PAUSED
