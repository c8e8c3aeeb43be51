"""Scoring every question on one set of candidates, eight questions at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.kernels import INFINITY, sort_by_rank
from carole.search.trees.bitset.board import Board
from carole.support.jit import step
from carole.support.jit.machine import (
    LANES,
    Ints,
    Lanes,
    exceeds,
    gather,
    lanes_below,
    larger,
    largest,
    load,
    lowest_bit,
    popcounts,
    repeat,
    save,
    smaller,
    smallest,
)


class Survey(NamedTuple):
    """The latest survey. Its terms are the words of the candidates that are not zero."""

    terms: Ints  # [term]: where that word's masks start, its bits, and a tag
    objects: Ints  # [slot]: the objects that give this reply
    surplus: Ints  # [question]: weight less objects, over the parts where play goes on
    widest: Ints  # [question]: the objects in its largest part; INFINITY if it changes nothing
    spread: Ints  # [question]: the sum of the squared weights of its parts
    hashes: Ints  # [slot]: for the memo, once the part is fetched
    hints: Ints  # the entries that were fetched
    ranks: NDArray[np.float64]  # [question]: the lower, the sooner it is tried


def new_survey(board: Board) -> Survey:
    words, slots = board.masks.shape
    terms = np.empty((len(board.rows) + words * (1 + len(board.planes)), 3), np.int64)
    surplus, widest, spread = np.zeros((3, len(board.widths)), np.int64)
    objects, hashes, hints = np.empty((3, slots), np.int64)
    return Survey(terms, objects, surplus, widest, spread, hashes, hints, np.empty(len(spread)))


@step
def add_term(board: Board, terms: Ints, end: int, word: int, bits: int, tag: int) -> int:
    terms[end, 0], terms[end, 1], terms[end, 2] = word * board.masks.shape[1], bits, tag
    return end + (bits != 0)


@step
def list_terms(board: Board, candidates: Ints, terms: Ints) -> tuple[int, int, int]:
    """Where three runs of terms end: unrelated secrets; weights; the related, object by object.

    The tag of a weight is its worth. That of an object is 1 on its first term.
    """
    end = 0
    for word in range(len(candidates)):
        end = add_term(board, terms, end, word, candidates[word] & ~board.related[word], 0)
    lone = end
    if board.plain:
        return lone, lone, lone
    for plane in range(len(board.planes)):
        for word in range(len(candidates)):
            bits = candidates[word] & board.planes[plane, word]
            end = add_term(board, terms, end, word, bits, 1 << plane)
    weighed, owner = end, -1
    for word in range(len(candidates)):
        bits = candidates[word] & board.related[word]
        start = end
        while bits:
            previous, owner = owner, board.owners[64 * word + lowest_bit(bits)]
            if owner != previous or end == start:
                end = add_term(board, terms, end, word, bits & -bits, int(owner != previous))
            terms[end - 1, 1] |= bits & -bits
            bits &= bits - 1
    return lone, weighed, end


@step
def tally(board: Board, terms: Ints, ends: tuple[int, int, int], slot: int) -> tuple[Lanes, Lanes]:
    """The objects and the weight of the candidates in eight slots."""
    lone, weighed, end = ends
    objects = repeat(0)
    for t in range(lone):
        objects += popcounts(load(board.masks, terms[t, 0] + slot) & terms[t, 1])
    weight = objects
    if lone < end:
        for t in range(lone, weighed):
            weight += popcounts(load(board.masks, terms[t, 0] + slot) & terms[t, 1]) * terms[t, 2]
        seen = repeat(0)
        for t in range(weighed, end):
            if terms[t, 2]:
                objects, seen = objects - exceeds(popcounts(seen), 0), repeat(0)
            seen |= load(board.masks, terms[t, 0] + slot) & terms[t, 1]
        objects -= exceeds(popcounts(seen), 0)
    return objects, weight


@step
def take_survey(
    board: Board, survey: Survey, candidates: Ints, weight: int
) -> tuple[int, int, int]:
    """Score the questions on candidates of the given weight. Return k, b and the fuel used."""
    ends = list_terms(board, candidates, survey.terms)
    k, b, zero = repeat(2), repeat(1), repeat(0)
    for block in range(len(board.blocks) - 1):
        replies = going_on = widest = heaviest = spread = surplus = placed = zero
        for slot in range(board.blocks[block], board.blocks[block + 1], LANES):
            objects, weights = tally(board, survey.terms, ends, slot)
            save(survey.objects, slot, objects)
            goes_on = exceeds(objects, board.free)
            replies, going_on = replies - exceeds(objects, 0), going_on - goes_on
            widest, heaviest = larger(widest, objects), larger(heaviest, weights)
            spread, placed = spread + weights * weights, placed + weights
            surplus += (weights - objects) & goes_on
        # Candidates in no slot gave the winning reply.
        k, b = larger(k, replies - exceeds(repeat(weight), placed)), larger(b, going_on)
        useless = exceeds(heaviest, weight - 1) & INFINITY
        save(survey.widest, block * LANES, larger(widest, useless))
        save(survey.spread, block * LANES, spread)
        save(survey.surplus, block * LANES, surplus)
    return largest(k), largest(b), len(survey.objects) // LANES * (4 + ends[2]) + len(candidates)


@step
def bound_totals(
    board: Board, survey: Survey, totals: Ints, weight: int, most: int, bounds: Ints
) -> None:
    """Bound the total after each first question; INFINITY if a part has over `most` objects."""
    for block in range(len(board.blocks) - 1):
        bound = load(survey.surplus, block * LANES) + weight
        for slot in range(board.blocks[block], board.blocks[block + 1], LANES):
            bound += gather(totals, load(survey.objects, slot))
        barred = exceeds(load(survey.widest, block * LANES), most) & INFINITY
        save(bounds, block * LANES, larger(bound, barred))


@step
def shortlist(bounds: Ints, limit: int, moves: Ints) -> tuple[int, int]:
    """List the questions bounded below `limit`. Return how many, and the others' least bound."""
    listed, others = 0, repeat(INFINITY)
    for first in range(0, len(bounds), LANES):
        bound = load(bounds, first)
        others = smaller(others, larger(bound, exceeds(repeat(limit), bound) & INFINITY))
        bits = lanes_below(bound, limit)
        while bits:
            moves[listed] = first + lowest_bit(bits)
            listed, bits = listed + 1, bits & (bits - 1)
    return listed, smallest(others)


@step
def sort_moves(survey: Survey, bounds: Ints, weight: int, moves: Ints, listed: int) -> None:
    """Put the lowest bounds first, and among equals the evenest splits."""
    ranks, scale = survey.ranks, 1.0 / weight / weight
    for i in range(listed):
        ranks[moves[i]] = bounds[moves[i]] + survey.spread[moves[i]] * scale
    sort_by_rank(ranks, moves, listed)
