"""Writing the chosen lemmas as JSON, largest first, so that each rests on later ones only."""

import numpy as np

from carole.search.kernels import ANY_DEPTH, DONE, PAUSED
from carole.search.kernels.board import Board, count, measure
from carole.search.kernels.cover import advance
from carole.search.kernels.jit import kernel, step
from carole.search.kernels.machine import Ints, widen
from carole.search.kernels.memo import KEY, NO_COVER, Memo
from carole.search.kernels.proof import Proof, next_turn
from carole.search.kernels.stubborn import Stubborn, begin_cover, pose_cover
from carole.search.kernels.survey import Survey, take_survey
from carole.search.kernels.text import (
    CLOSE,
    CLOSE_OBJECT,
    COMMA,
    NULL,
    OPEN,
    QUOTE,
    Text,
    is_full,
    put,
    put_all,
    put_number,
)

SECRETS, REPLIES, SPARE, STEPS = (
    np.frombuffer(piece, np.uint8)
    for piece in (b',{"secrets":[', b'],"replies":[', b'],"spare":', b',"steps":[')
)


@step
def put_exact(text: Text, number: int) -> None:
    put(text, QUOTE)
    put_number(text, number)
    put(text, QUOTE)


@step
def put_list(text: Text, values: Ints, indexes: Ints) -> None:
    for i in range(len(indexes)):
        if i:
            put(text, COMMA)
        put_number(text, values[indexes[i]])


@step
def put_head(board: Board, proof: Proof, text: Text, at: int) -> None:
    """A lemma, up to where its cover would stand."""
    lemma = proof.lemmas[at]
    if lemma.parent:
        put(text, COMMA)
    put(text, OPEN)
    put_exact(text, proof.demands[at])
    parent = proof.lemmas[lemma.parent].number
    for number in (widen(parent), board.origins[lemma.question], widen(lemma.reply)):
        put(text, COMMA)
        if lemma.parent:
            put_number(text, number)
        else:
            put_all(text, NULL)
    if lemma.depth != ANY_DEPTH:
        put(text, COMMA)
        put_exact(text, widen(lemma.depth))


@step
def open_cover(
    board: Board, survey: Survey, stubborn: Stubborn, memo: Memo, proof: Proof, text: Text, at: int
) -> None:
    """Begin a lemma's cover again, and write it up to where its steps stand."""
    candidates, frame = memo.entries[at, KEY:], proof.frame[0]
    frame.objects, weight = measure(board, candidates, count(candidates))
    frame.k, frame.b, _ = take_survey(board, survey, candidates, weight)
    frame.depth, plan = proof.demands[at] - 1, widen(proof.lemmas[at].cover)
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
    stubborn: Stubborn,
    memo: Memo,
    proof: Proof,
    text: Text,
    fuel: int,
) -> int:
    run, covering = proof.run[0], stubborn.cover.run[0]
    fuel += covering.work
    while covering.work < fuel and not is_full(text):
        if not run.current:
            at = run.current = next_turn(proof)
            if not at:
                return DONE
            lemma = proof.lemmas[at]
            lemma.number = run.written
            put_head(board, proof, text, at)
            if lemma.cover != NO_COVER:
                open_cover(board, survey, stubborn, memo, proof, text, at)
        if proof.lemmas[run.current].cover != NO_COVER:
            if advance(stubborn.cover, text, True, fuel - covering.work) == PAUSED:
                break
            put(text, CLOSE)
            put(text, CLOSE_OBJECT)
        put(text, CLOSE)
        run.written, run.current = run.written + 1, 0
    return PAUSED
