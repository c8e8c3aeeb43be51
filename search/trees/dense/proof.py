"""Choosing and writing the lemmas of an adversary, and the symmetries that lead to them.

A lemma says that a set costs at least so much. Each question that counting does not rule out is
answered by *demands*: lower bounds that lemmas on its parts must show. A lemma rests on smaller
sets only, so they are taken largest first, and each claims just the most that was demanded of it.
A *mapping* names the symmetry that takes a part to the set of its lemma.

Lemmas are kept in a memo of their own, where LOW is the demand, so the search's is free to forget.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH, DONE, FORGOTTEN, MEMO_FULL, PAUSED
from carole.search.kernels.stack import record
from carole.search.kernels.text import (
    CLOSE,
    COMMA,
    NULL,
    OPEN,
    Text,
    is_full,
    put,
    put_all,
    put_exact,
    put_number,
    put_set,
)
from carole.search.trees.dense import NONE
from carole.search.trees.dense.allowed import clues_in, depth_in
from carole.search.trees.dense.board import Board, Members, copy, divide, same
from carole.search.trees.dense.memo import (
    DEPTH,
    GLANCED,
    HEADER,
    HIGH,
    LOW,
    QUESTION,
    SIZE,
    Memo,
    enter,
    find,
    has_room,
)
from carole.search.trees.dense.search import DIVIDE_FUEL, FRAME, PART, Tools, key_at, list_parts
from carole.search.trees.dense.survey import (
    BOUND_SHIFT,
    QUESTION_MASK,
    heapify,
    pop,
    rate,
    shortlist,
    survey,
)
from carole.search.trees.dense.symmetry import Group, cite, relabel, skip_images
from carole.search.trees.orbits import fuel_used, put_keepers, thin_for_list
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record, Records, widen

# A lemma uses the last cells of its header in its own way. Its set is what QUESTION and REPLY leave
# of the item numbered PARENT, and NEXT is another lemma of the same size, or 0.
PARENT, REPLY, NEXT = range(QUESTION + 1, HEADER)
MAPPED = -1  # as a depth: the entry is for a set that has a mapping, whose number is its PARENT
# Where the bound on a part may come from, in order of the work that it adds to the proof.
FROM_LEMMA, FROM_SURVEY, FROM_SEARCH = range(3)
RUN = record(
    "current number "  # the entry of the lemma in hand, or 0; its place in the certificate
    "secrets next "  # the size in hand, and the next lemma of that size, or 0
    "written "  # how many lemmas and mappings are written
    "retry "  # 1 more than the move to take up again, or 0
    "start missing depth clues limit"  # with FORGOTTEN: `missing` of `images` are to be searched
)


class Proof(NamedTuple):
    """An adversary that is being written."""

    run: Records  # one RUN
    by_size: Ints  # [number of candidates]: the first such lemma, or 0
    frame: Records  # one FRAME for the lemma in hand
    moves: Ints  # a heap of its unanswered questions
    parts: Records  # the open parts of the question in hand
    sets: Members  # the candidates of all its parts; at first, all the secrets
    images: Members  # the same, relabelled
    origins: Ints  # [part]: its relabelling
    number: Ints  # the words of a symmetry's number


def new_proof(board: Board, group: Group) -> Proof:
    """A proof with nothing written."""
    secrets, questions = board.codes.shape
    return Proof(
        run=np.zeros(1, RUN),
        by_size=np.zeros(secrets + 1, np.int64),
        frame=np.zeros(1, FRAME),
        moves=np.empty(questions + 1, np.int64),
        parts=np.empty(board.replies, PART),
        sets=np.arange(secrets, dtype=np.int32),
        images=np.empty(secrets, np.int32),
        origins=np.empty((board.replies, len(group.values)), np.int64),
        number=np.zeros(len(group.levels) // 8 + 1, np.int64),  # a level takes at most 8 bits
    )


@step
def put_source(text: Text, parent: int, question: int, reply: int) -> None:
    """Write where a set comes from."""
    for i, number in enumerate((parent, question, reply)):
        if i:
            put(text, COMMA)
        if number == NONE:
            put_all(text, NULL)
        else:
            put_number(text, number)


@step
def put_lemma(text: Text, run: Record, lemma: Members) -> None:
    """Write a lemma's bound, its source and any limit on depth, and give it the next number."""
    if run.written:
        put(text, COMMA)
    put(text, OPEN)
    put_exact(text, widen(lemma[LOW]))
    put(text, COMMA)
    put_source(text, widen(lemma[PARENT]), widen(lemma[QUESTION]), widen(lemma[REPLY]))
    depth = depth_in(widen(lemma[DEPTH]))
    if depth != ANY_DEPTH:
        put(text, COMMA)
        put_exact(text, depth)
    put(text, CLOSE)
    run.number = run.written
    run.written += 1


@step
def put_mapping(
    tools: Tools, proof: Proof, text: Text, origin: Ints, question: int, reply: int
) -> int:
    """Write that a symmetry is applied to the lemma in hand, or to a part. Return its number."""
    run = proof.run[0]
    cite(tools.group, tools.labels, origin, proof.number)
    put(text, COMMA)
    put(text, OPEN)
    put_source(text, run.number, question, reply)
    put(text, COMMA)
    put_set(text, proof.number)
    put(text, CLOSE)
    run.written += 1
    return int(run.written) - 1


@step
def demand(
    tools: Tools, lemmas: Memo, proof: Proof, text: Text, i: int, bound: int, worst: bool
) -> None:
    """Have a lemma show a bound on the image of open part i, and a mapping lead there."""
    part = proof.parts[i]
    parent, question, reply = proof.run[0].number, proof.frame[0].current, part.reply
    members = proof.sets[part.start : part.start + part.secrets]
    image = proof.images[part.start : part.start + part.secrets]
    if not same(members, image):
        mapped = lemmas.cells[enter(lemmas, members, MAPPED) :]
        if not mapped[PARENT]:
            mapped[PARENT] = put_mapping(tools, proof, text, proof.origins[i], question, reply)
        parent = widen(mapped[PARENT])
        question = reply = NONE
    at = enter(lemmas, image, key_at(part, worst))
    lemma = lemmas.cells[at:]
    if not lemma[LOW]:  # It is new.
        lemma[PARENT], lemma[QUESTION], lemma[REPLY] = parent, question, reply
        lemma[NEXT] = proof.by_size[part.secrets]
        proof.by_size[part.secrets] = at
    lemma[LOW] = max(lemma[LOW], bound)


@step
def look_up(tools: Tools, memo: Memo, lemmas: Memo, proof: Proof, i: int, worst: bool) -> int:
    """Relabel open part i, and find its entry. Return what is demanded of it already."""
    part = proof.parts[i]
    image = proof.images[part.start : part.start + part.secrets]
    copy(proof.sets[part.start : part.start + part.secrets], image)
    relabel(tools.group, tools.labels, image)
    copy(tools.labels.origin, proof.origins[i])
    part.entry = find(memo, image, key_at(part, worst))
    return int(widen(lemmas.cells[find(lemmas, image, key_at(part, worst)) + LOW]))


@step
def answer(tools: Tools, memo: Memo, lemmas: Memo, proof: Proof, text: Text, worst: bool) -> bool:
    """Demand enough of the open parts to rule out the question in hand. Does the memo have enough?

    Cheap bounds are taken from the largest parts first, and a search's from the smallest.
    """
    frame = proof.frame[0]
    count = frame.parts
    for turn in range(3 * count):
        source = turn // count
        i = turn % count if source == FROM_SEARCH else count - 1 - turn % count
        part = proof.parts[i]
        if source == FROM_LEMMA:
            low = look_up(tools, memo, lemmas, proof, i, worst)
        else:
            low = widen(memo.cells[part.entry + (GLANCED if source == FROM_SURVEY else LOW)])
        if worst and low > part.depth:
            demand(tools, lemmas, proof, text, i, part.depth + 1, worst)
            return True
        if not worst and low > part.low:
            low = min(low, part.low + frame.limit - frame.cost)
            demand(tools, lemmas, proof, text, i, low, worst)
            frame.cost += low - part.low
            part.low = low
            if frame.cost >= frame.limit:
                return True
    return False


@step
def find_missing(memo: Memo, lemmas: Memo, proof: Proof, worst: bool) -> None:
    """Say which part to search again. Upper bounds are kept, so that none is searched twice."""
    run, frame = proof.run[0], proof.frame[0]
    run.missing = 0
    for i in range(frame.parts):
        part = proof.parts[i if worst else frame.parts - 1 - i]
        image = proof.images[part.start : part.start + part.secrets]
        lemma = lemmas.cells[enter(lemmas, image, key_at(part, worst)) :]
        lemma[HIGH] = min(lemma[HIGH], memo.cells[part.entry + HIGH])
        if lemma[HIGH] > (part.depth if worst else part.low):
            run.start, run.missing = part.start, part.secrets
            run.depth = ANY_DEPTH if worst else part.depth
            run.clues = part.clues
            run.limit = part.depth + 1 if worst else part.low + frame.limit - frame.cost
    if not run.missing:
        raise AssertionError("a lower bound in the memo is wrong")


@step
def next_lemma(lemmas: Memo, proof: Proof) -> int:
    """The next lemma, largest first, or 0."""
    run = proof.run[0]
    while run.secrets and not run.next:
        run.secrets -= 1
        run.next = proof.by_size[run.secrets]
    at = int(run.next)
    run.next = lemmas.cells[at + NEXT]
    return at


@step
def take_up(tools: Tools, memo: Memo, lemma: Members, proof: Proof, text: Text, worst: bool) -> int:
    """Write a lemma, and list the questions that counting and symmetry leave. Return the fuel."""
    put_lemma(text, proof.run[0], lemma)
    members = lemma[HEADER : HEADER + lemma[SIZE]]
    if memo.cells[find(memo, members, widen(lemma[DEPTH])) + GLANCED] >= lemma[LOW]:
        return len(members)  # Counting leaves no question.
    frame = proof.frame[0]
    frame.secrets = len(members)
    frame.limit = 1 if worst else lemma[LOW]
    frame.depth = lemma[LOW] - 1 if worst else depth_in(widen(lemma[DEPTH]))
    frame.clues = clues_in(widen(lemma[DEPTH]))
    fuel = survey(tools.board, tools.scores, tools.counting, members, frame, worst)[1]
    listed = shortlist(tools.scores, frame.limit, proof.moves)
    # The checker has no rule for opposite questions, so `flips` is 0 and both are answered.
    frame.moves, found = skip_images(tools.group, tools.labels, members, proof.moves[:listed], 0, 0)
    for i in range(found):
        put_mapping(tools, proof, text, tools.labels.keeping[i], NONE, NONE)
    frame.moves = thin_for_list(tools.orbits, members, proof.moves[: frame.moves], True)
    fuel += fuel_used(tools.orbits)
    proof.run[0].written += put_keepers(tools.orbits, text, proof.run[0].number)
    rate(tools.board, tools.scores, members, proof.moves[: frame.moves])
    heapify(proof.moves[: frame.moves])
    return fuel


@kernel
def write_lemmas(
    tools: Tools,
    memo: Memo,
    lemmas: Memo,
    proof: Proof,
    text: Text,
    depth: int,
    claim: int,
    worst: bool,
    fuel: int,
) -> int:
    """Prove that all the secrets cost at least `claim`. MEMO_FULL means that `lemmas` is full."""
    run, frame = proof.run[0], proof.frame[0]
    if not run.written and not run.secrets:  # This is the first call.
        root = enter(lemmas, proof.sets, depth)
        lemmas.cells[root + LOW] = claim
        lemmas.cells[root + PARENT] = lemmas.cells[root + REPLY] = NONE
        proof.by_size[-1] = root
        run.secrets = len(proof.by_size)
    while fuel > 0 and not is_full(text):
        if not frame.moves and not run.retry:
            run.current = next_lemma(lemmas, proof)
            if not run.current:
                return DONE
            fuel -= take_up(tools, memo, lemmas.cells[run.current :], proof, text, worst)
            continue
        members = lemmas.cells[run.current + HEADER : run.current + HEADER + frame.secrets]
        # Each part may need one entry for its lemma and one for its mapping.
        if not has_room(lemmas, 2 * tools.board.replies, 2 * len(members)):
            return MEMO_FULL
        move = run.retry - 1 if run.retry else pop(proof.moves, frame)
        run.retry = 0
        frame.current = move & QUESTION_MASK
        frame.cost = move >> BOUND_SHIFT
        count = divide(tools.board, tools.division, members, frame.current, proof.sets)
        list_parts(tools, frame, widen(members[0]), count, proof.sets, proof.parts, worst)
        fuel -= len(members) * (DIVIDE_FUEL + 2 * tools.group.points.shape[1])
        if not answer(tools, memo, lemmas, proof, text, worst):
            find_missing(memo, lemmas, proof, worst)
            run.retry = move + 1
            return FORGOTTEN
    return PAUSED
