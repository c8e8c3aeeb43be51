"""Choosing the lemmas of an adversary: those entries of the memo that the claim rests on.

A lemma says that a set costs at least some bound. To prove it, each question that counting does not
rule out must be answered, by demanding bounds of its parts, which become lemmas in their turn. A
lemma states only what is demanded of it, since a weaker bound has a shorter proof. It rests on
smaller sets only, so taking the largest first means that all demands on it are known by its turn.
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
from carole.search.trees.bitset.search import holds_any, is_forced
from carole.search.trees.bitset.stubborn import (
    PEELED,
    Stubborn,
    begin_cover,
    follow_again,
    pose_cover,
    put_peeled,
)
from carole.search.trees.bitset.survey import (
    FEW,
    MOVE_FUEL,
    Survey,
    fetch_parts,
    shortlist,
    sort_moves,
    survey_total,
    survey_worst,
)
from carole.search.trees.counting import Counting, totals_row
from carole.search.trees.orbits import fuel_used, put_keepers, thin_for_bits
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Records, prefetch, widen

PINNED = -1  # in place of a demand: there is none, but the memo must keep the entry
ANSWERED, UNANSWERABLE = -1, -2  # in place of a reply whose part must be searched again
LEMMA = record(
    "parent question reply "  # its set is this part of a written lemma's; the root's parent is -1
    "next",  # the next lemma with as many candidates, or 0
    np.int32,
)
RUN = record(
    "current "  # the entry of the lemma in hand, or 0
    "move "  # how many of its moves are answered; -1 while its set cover is being written
    "depth limit "  # with FORGOTTEN: search `part` at this depth and limit, and pin the entry
    "secrets next "  # the size of set in hand, and the next lemma of that size, or 0
    "written"  # how many lemmas are written
)


class Proof(NamedTuple):
    """The lemmas that are waiting for their turn, and scratch for the one in hand."""

    run: Records  # one RUN
    demands: Ints  # [entry]: the bound that it must show, or 0
    lemmas: Records  # [entry]: a LEMMA, if a bound is demanded of it
    by_size: Ints  # [number of candidates]: the first such lemma, or 0
    frame: Records  # one FRAME; it and the next three are as in one level of a Stack
    bounds: Ints
    moves: Ints
    parts: Records
    part: Ints  # a part of the lemma's set
    inner: Ints  # another part, which may lie within that one


def new_proof(board: Board, memo: Memo, root: int, claim: int) -> Proof:
    """A proof that the entry `root`, which is about all the secrets, costs at least `claim`."""
    proof = Proof(
        run=np.zeros(1, RUN),
        demands=np.zeros(len(memo.entries), np.int64),
        lemmas=np.zeros(len(memo.entries), LEMMA),
        by_size=np.zeros(len(board.rows) + 1, np.int64),
        frame=np.zeros(1, FRAME),
        bounds=np.empty(len(board.widths), np.int64),
        moves=np.empty(len(board.widths), np.int64),
        parts=np.empty(board.widths[0], PART),
        part=np.empty(len(board.masks), np.int64),
        inner=np.empty(len(board.masks), np.int64),
    )
    proof.demands[root] = claim
    proof.lemmas["parent"][root] = -1
    proof.by_size[-1] = root
    proof.run["secrets"] = len(proof.by_size)
    return proof


@step
def is_trivial(board: Board, objects: int) -> bool:
    """Is it clear from its number of objects alone that a part needs no lemma?"""
    return objects <= (board.free + 1 if board.plain else board.free)


@step
def find_part(survey: Survey, memo: Memo, part: Ints, slot: int, depth: int) -> int:
    """The entry for the part in a slot, using the hash that prefetching left if there is one."""
    hashed = survey.hashes[slot] if survey.objects[slot] > FEW else hash_of(part, depth)
    return locate(memo, part, depth, hashed)[1]


@step
def demand(proof: Proof, at: int, size: int, bound: int, question: int, reply: int) -> None:
    """Ask more of an entry, which is a part of the lemma in hand."""
    if proof.demands[at] <= 0:
        lemma = proof.lemmas[at]
        lemma.parent = proof.run[0].written
        lemma.question, lemma.reply = question, reply
        lemma.next = proof.by_size[size]
        proof.by_size[size] = at
    proof.demands[at] = bound


@step
def list_parts(
    board: Board, survey: Survey, counting: Counting, memo: Memo, proof: Proof, question: int
) -> int:
    """List a question's open parts, and bound its cost by counting and the demands so far."""
    frame = proof.frame[0]
    candidates = memo.entries[proof.run[0].current, KEY:]
    listed = 0
    row = totals_row(counting, frame.k, frame.b, board.free, frame.objects)
    frame.cost = proof.bounds[question]
    for reply in range(board.widths[question]):
        slot = slot_of(board, question, reply)
        objects = survey.objects[slot]
        if is_trivial(board, objects):
            continue
        size = narrow(board, candidates, slot, proof.part)
        weight = measure(board, proof.part, size)[1]
        depth = depth_below(board, frame.depth, size)
        counted = counting.totals[row, objects] + weight - objects
        if size <= board.free + 1 or is_forced(board, size, weight, counted, depth):
            continue
        at = find_part(survey, memo, proof.part, slot, depth)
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
    frame = proof.frame[0]
    unsure = UNANSWERABLE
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
            unsure = part.reply
            proof.run[0].limit = wanted
    return ANSWERED if frame.cost >= frame.limit else unsure


@step
def answered_by(proof: Proof, slot: int) -> int:
    """Remember a part that fails, since it also answers every question with a part around it."""
    proof.bounds[proof.frame[0].failures] = slot
    proof.frame[0].failures += 1
    return ANSWERED


@step
def failing_within(board: Board, survey: Survey, memo: Memo, proof: Proof) -> int:
    """Find a failing part of any question within `proof.part`, and make it a lemma.

    Return its slot, or -1 if the memo knows of none.
    """
    frame = proof.frame[0]
    candidates = memo.entries[proof.run[0].current, KEY:]
    inner = proof.inner
    for question in range(len(board.widths)):
        for reply in range(board.widths[question]):
            slot = slot_of(board, question, reply)
            if survey.objects[slot] > board.free:
                size = narrow(board, candidates, slot, inner)
                outside = 0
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
    """Demand that one of a question's parts fail, unless the lemmas so far imply that.

    Return ANSWERED, or a reply whose part must be searched again.
    """
    frame = proof.frame[0]
    candidates = memo.entries[proof.run[0].current, KEY:]
    unsure = UNANSWERABLE
    failing = -1  # the reply of the largest part that the memo knows to fail
    entry = secrets = 0  # that part's entry and size
    for reply in range(board.widths[question]):
        slot = slot_of(board, question, reply)
        if is_trivial(board, survey.objects[slot]):
            continue
        size = narrow(board, candidates, slot, proof.part)
        if size - board.free < frame.depth:
            continue
        at = find_part(survey, memo, proof.part, slot, ANY_DEPTH)
        if proof.demands[at] >= frame.depth:
            return answered_by(proof, slot)
        if holds_any(board, proof.part, candidates, proof.bounds[: frame.failures]):
            return ANSWERED
        low, high = bounds_at(memo, at)
        if low >= frame.depth and size > secrets:
            failing = reply
            entry = at
            secrets = size
        if high >= frame.depth:
            unsure = reply
            proof.run[0].limit = frame.depth
    if failing >= 0:
        demand(proof, entry, secrets, frame.depth, question, failing)
        return answered_by(proof, slot_of(board, question, failing))
    # The search may have skipped this question because a part of it holds one that failed.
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
    at = proof.run[0].current
    candidates = memo.entries[at, KEY:]
    depth = depth_at(memo, at)
    frame = proof.frame[0]
    frame.limit = proof.demands[at]
    if worst:
        frame.depth = frame.limit - 1
        frame.failures = 0
        fuel = survey_worst(board, survey, candidates, frame, proof.moves)
    else:
        frame.depth = depth
        fuel = survey_total(board, survey, counting, candidates, frame, proof.bounds)
        frame.moves = shortlist(proof.bounds, frame.limit, proof.moves)[0]
    frame.moves = thin_for_bits(survey.orbits, candidates, proof.moves[: frame.moves], True)
    fuel += fuel_used(survey.orbits)
    if worst:
        sort_moves(survey, survey.widest, frame.weight, proof.moves, frame.moves)
    moves = proof.moves[: frame.moves]
    for i in range(fetch_parts(board, survey, memo, candidates, depth, moves, proof.part)):
        prefetch(proof.demands, survey.hints[i])
    return fuel + len(moves) * (MOVE_FUEL + len(proof.part))


@step
def answer_all(
    board: Board, survey: Survey, counting: Counting, memo: Memo, proof: Proof, worst: bool
) -> bool:
    """Answer the remaining moves. If the memo falls short, note what to search and return False."""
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
    """Write values[i] for each of the indexes, with commas between."""
    for i in range(len(indexes)):
        if i:
            put(text, COMMA)
        put_number(text, values[indexes[i]])


@step
def put_head(board: Board, memo: Memo, proof: Proof, text: Text, at: int) -> None:
    """Write a lemma, up to where its cover would stand."""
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
    plan = cover_at(memo, at)
    candidates = memo.entries[at, KEY:]
    depth = proof.frame[0].depth
    follow_again(board, stubborn, text, candidates, depth, plan)
    elements = pose_cover(board, stubborn, candidates, depth)
    spare = begin_cover(board, stubborn, elements, proof.frame[0], plan)
    put_all(text, SECRETS)
    put_list(text, board.rows, stubborn.secrets[:elements])
    peeled = stubborn.tally[PEELED]
    if peeled:
        put(text, COMMA)
        put_list(text, board.rows, stubborn.lone[:peeled])
    put_all(text, REPLIES)
    put_list(text, stubborn.replies, board.seats)
    put_all(text, SPARE)
    put_number(text, spare)
    put_all(text, STEPS)
    if peeled:
        put_peeled(stubborn, text, elements)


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
    """Write lemmas until the proof is DONE, must be PAUSED, or needs a bound that is FORGOTTEN."""
    run, covering = proof.run[0], stubborn.cover.run[0]
    fuel += covering.work
    while covering.work < fuel and not is_full(text):
        if not run.current:
            run.current = next_turn(memo, proof)
            run.move = 0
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
        if run.move >= 0:
            run.written += put_keepers(survey.orbits, text, run.written)
        run.written += 1
        run.current = 0
    return PAUSED
