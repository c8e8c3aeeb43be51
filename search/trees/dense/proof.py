"""Choosing and writing the lemmas of an adversary, and the symmetries that lead to them.

Each lemma is made as weak as it may be. It rests on smaller sets only, so lemmas are taken largest
first, and every demand on one is known before its turn. They are kept in a store of their own,
where LOW is the demand, so the memo is free to forget.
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
from carole.search.trees.dense.board import Grid, Members, copy, divide, same
from carole.search.trees.dense.memo import (
    DEPTH,
    GLANCED,
    HEADER,
    HIGH,
    LOW,
    NEXT,
    PARENT,
    QUESTION,
    REPLY,
    SIZE,
    Store,
    bounds_at,
    enter,
    find,
    has_room,
)
from carole.search.trees.dense.search import FRAME, PART, Tools, list_parts
from carole.search.trees.dense.survey import BOUND_SHIFT, heapify, pop, rate, shortlist, take_survey
from carole.search.trees.dense.survey import QUESTION as QUESTION_BITS
from carole.search.trees.dense.symmetry import Group, cite, relabel, skip_images
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Record, Records, widen

MAPPED = -1  # as a depth: the entry is for a set that has a mapping, whose number is its PARENT
RUN = record(
    "current number "  # the entry of the lemma in hand, or 0; its place in the certificate
    "secrets next "  # the size in hand, and the next lemma of that size, or 0
    "written "  # how many lemmas and mappings are written
    "retry "  # the move to take up again, or 0
    "start missing depth limit"  # with FORGOTTEN: these of `images` are to be searched
)


class Proof(NamedTuple):
    run: Records  # one RUN
    by_size: Ints  # [number of candidates]: the first such lemma, or 0
    frame: Records  # one FRAME for the lemma in hand, and its arrays
    moves: Ints
    parts: Records
    sets: Members  # the parts of the question in hand
    images: Members  # the same, relabelled
    origins: Ints  # [part]: its relabelling
    number: Ints  # of a symmetry


def new_proof(grid: Grid, group: Group) -> Proof:
    secrets, questions = grid.codes.shape
    return Proof(
        np.zeros(1, RUN),
        np.zeros(secrets + 1, np.int64),
        np.zeros(1, FRAME),
        np.empty(questions + 1, np.int64),
        np.empty(grid.replies, PART),
        np.arange(secrets, dtype=np.int32),
        np.empty(secrets, np.int32),
        np.empty((grid.replies, len(group.values)), np.int64),
        np.zeros(len(group.levels) // 8 + 1, np.int64),
    )


@step
def put_source(text: Text, parent: int, question: int, reply: int) -> None:
    for i, number in enumerate((parent, question, reply)):
        if i:
            put(text, COMMA)
        if number == NONE:
            put_all(text, NULL)
        else:
            put_number(text, number)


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
def key_depth(part: Record, worst: bool) -> int:
    return ANY_DEPTH if worst else int(part.depth)


@step
def demand(
    tools: Tools, lemmas: Store, proof: Proof, text: Text, i: int, bound: int, worst: bool
) -> None:
    """Have a lemma show a bound on the image of an open part, and a mapping lead there."""
    part, parent, question = proof.parts[i], proof.run[0].number, proof.frame[0].current
    stop, reply = part.start + part.secrets, part.reply
    members, image = proof.sets[part.start : stop], proof.images[part.start : stop]
    if not same(members, image):
        mapped = lemmas.cells[enter(lemmas, members, MAPPED) :]
        if not mapped[PARENT]:
            mapped[PARENT] = put_mapping(tools, proof, text, proof.origins[i], question, reply)
        parent, question, reply = widen(mapped[PARENT]), NONE, NONE
    at = enter(lemmas, image, key_depth(part, worst))
    lemma = lemmas.cells[at:]
    if not lemma[LOW]:
        lemma[PARENT], lemma[QUESTION], lemma[REPLY] = parent, question, reply
        lemma[NEXT], proof.by_size[part.secrets] = proof.by_size[part.secrets], at
    lemma[LOW] = max(lemma[LOW], bound)


@step
def look_up(tools: Tools, memo: Store, proof: Proof, i: int, worst: bool) -> None:
    """Relabel an open part, and find its entry."""
    part = proof.parts[i]
    image = proof.images[part.start : part.start + part.secrets]
    copy(proof.sets[part.start : part.start + part.secrets], image)
    relabel(tools.group, tools.labels, image)
    for point in range(len(tools.labels.origin)):
        proof.origins[i, point] = tools.labels.origin[point]
    part.entry = find(memo, image, key_depth(part, worst))


@step
def answer(tools: Tools, memo: Store, lemmas: Store, proof: Proof, text: Text, worst: bool) -> bool:
    """Demand enough of the open parts, if the memo has enough.

    First come the lemmas that there are, then those that one survey proves, and then the rest.
    """
    frame, count = proof.frame[0], proof.frame[0].parts
    for turn in range(3 * count):
        stage = turn // count
        i = turn % count if stage == 2 else count - 1 - turn % count
        part = proof.parts[i]
        if stage == 0:
            look_up(tools, memo, proof, i, worst)
            image = proof.images[part.start : part.start + part.secrets]
            low = widen(lemmas.cells[find(lemmas, image, key_depth(part, worst)) + LOW])
        else:
            low = widen(memo.cells[part.entry + (GLANCED if stage == 1 else LOW)])
        if worst and low > part.depth:
            demand(tools, lemmas, proof, text, i, part.depth + 1, worst)
            return True
        if not worst and low > part.low:
            low = min(low, part.low + frame.limit - frame.cost)
            demand(tools, lemmas, proof, text, i, low, worst)
            frame.cost, part.low = frame.cost + low - part.low, low
            if frame.cost >= frame.limit:
                return True
    return False


@step
def find_missing(memo: Store, lemmas: Store, proof: Proof, worst: bool) -> None:
    """Say which part to search again. Upper bounds are kept, so that none is searched twice."""
    run, frame = proof.run[0], proof.frame[0]
    run.missing = 0
    for i in range(frame.parts):
        part = proof.parts[i if worst else frame.parts - 1 - i]
        image = proof.images[part.start : part.start + part.secrets]
        lemma = lemmas.cells[enter(lemmas, image, key_depth(part, worst)) :]
        lemma[HIGH] = min(lemma[HIGH], bounds_at(memo, part.entry)[1])
        if lemma[HIGH] > (part.depth if worst else part.low):
            run.start, run.missing, run.depth = part.start, part.secrets, key_depth(part, worst)
            run.limit = part.depth + 1 if worst else part.low + frame.limit - frame.cost
    if not run.missing:
        raise AssertionError("a lower bound in the memo is wrong")


@step
def next_turn(lemmas: Store, proof: Proof) -> int:
    """The next lemma, largest first, or 0."""
    run = proof.run[0]
    while run.secrets and not run.next:
        run.secrets -= 1
        run.next = proof.by_size[run.secrets]
    at = int(run.next)
    run.next = lemmas.cells[at + NEXT]
    return at


@step
def take_up(
    tools: Tools, memo: Store, lemma: Members, proof: Proof, text: Text, worst: bool
) -> int:
    """Write a lemma, and list the questions that counting and symmetry leave. Return the fuel."""
    grid, survey, run, frame = tools.grid, tools.survey, proof.run[0], proof.frame[0]
    members = lemma[HEADER : HEADER + lemma[SIZE]]
    if run.written:
        put(text, COMMA)
    put(text, OPEN)
    put_exact(text, widen(lemma[LOW]))
    put(text, COMMA)
    put_source(text, widen(lemma[PARENT]), widen(lemma[QUESTION]), widen(lemma[REPLY]))
    if lemma[DEPTH] != ANY_DEPTH:
        put(text, COMMA)
        put_exact(text, widen(lemma[DEPTH]))
    put(text, CLOSE)
    run.number, run.written = run.written, run.written + 1
    if memo.cells[find(memo, members, widen(lemma[DEPTH])) + GLANCED] >= lemma[LOW]:
        return len(members)  # Counting leaves no question.
    frame.secrets, frame.limit = len(members), 1 if worst else lemma[LOW]
    frame.depth = lemma[LOW] - 1 if worst else lemma[DEPTH]
    fuel = take_survey(grid, survey, tools.counting, members, frame, worst)[1]
    listed = shortlist(grid, survey, members, frame.limit, proof.moves)
    frame.moves, found = skip_images(tools.group, tools.labels, members, proof.moves[:listed])
    for i in range(found):
        put_mapping(tools, proof, text, tools.labels.keeping[i], NONE, NONE)
    rate(grid, survey, members, proof.moves[: frame.moves])
    heapify(proof.moves[: frame.moves])
    return fuel


@kernel
def write_lemmas(
    tools: Tools,
    memo: Store,
    lemmas: Store,
    proof: Proof,
    text: Text,
    depth: int,
    claim: int,
    worst: bool,
    fuel: int,
) -> int:
    """Prove that all the secrets cost at least `claim`. MEMO_FULL is said of `lemmas`."""
    grid, run, frame = tools.grid, proof.run[0], proof.frame[0]
    if not run.written and not run.secrets:
        root = enter(lemmas, proof.sets, depth)
        lemmas.cells[root + LOW] = claim
        lemmas.cells[root + PARENT] = lemmas.cells[root + REPLY] = NONE
        proof.by_size[-1], run.secrets = root, len(proof.by_size)
    while fuel > 0 and not is_full(text):
        if not frame.moves and not run.retry:
            run.current = next_turn(lemmas, proof)
            if not run.current:
                return DONE
            fuel -= take_up(tools, memo, lemmas.cells[run.current :], proof, text, worst)
            continue
        members = lemmas.cells[run.current + HEADER : run.current + HEADER + frame.secrets]
        if not has_room(lemmas, 2 * grid.replies, 2 * len(members)):
            return MEMO_FULL
        move, run.retry = run.retry - 1, 0
        if move < 0:
            move, frame.moves = pop(proof.moves, frame.moves), frame.moves - 1
        frame.current, frame.cost = move & QUESTION_BITS, move >> BOUND_SHIFT
        count = divide(grid, tools.division, members, frame.current, proof.sets)
        list_parts(tools, frame, count, proof.sets, proof.parts, worst)
        fuel -= len(members) * (4 + 2 * tools.group.points.shape[1])
        if not answer(tools, memo, lemmas, proof, text, worst):
            find_missing(memo, lemmas, proof, worst)
            run.retry = move + 1
            return FORGOTTEN
    return PAUSED
