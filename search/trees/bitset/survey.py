"""Scoring every question on one set of candidates, and choosing those that are worth trying.

The searches call `survey_total` or `survey_worst`. These score a block of questions at a time, one
in each lane of a vector. A comparison of lanes gives -1 where it holds, so subtracting it counts.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.search.kernels import ANY_DEPTH, INFINITY, count, sort_by_rank
from carole.search.kernels.memo import FRESH, MULTIPLIER, Memo, hash_of, scan
from carole.search.kernels.sharing import ENTRY, HALF
from carole.search.trees.bitset.board import Board, depth_below, measure, narrow, slot_of
from carole.search.trees.counting import Counting, room, totals_row
from carole.search.trees.orbits import Orbits
from carole.support.jit import routine, step
from carole.support.jit.machine import (
    LANES,
    Ints,
    Lanes,
    Record,
    exceeds,
    gather,
    lanes_below,
    larger,
    largest,
    load,
    lowest_bit,
    popcounts,
    prefetch,
    repeat,
    save,
    smaller,
    smallest,
)

START, BITS, TAG = range(3)  # the columns of a term
SLOT_FUEL = 4  # for scoring LANES slots, besides one unit for each term
MOVE_FUEL = 20  # for looking at one move, besides one unit for each word of its parts
MANY_MOVES = 1024  # with more moves than this, it pays to sift them for repeats
CACHED_WORDS = 1 << 15  # a memo of this size is taken to fit in the processor's cache
FEW = 3  # a part with at most so many objects is not prefetched


class Survey(NamedTuple):
    """One thread's scores for the set that it surveyed last."""

    terms: Ints  # [term]: see `list_terms`
    objects: Ints  # [slot]: the objects that give this reply
    surplus: Ints  # [question]: weight less objects, over the parts where play goes on
    widest: Ints  # [question]: the objects in its largest part; INFINITY if it changes nothing
    spread: Ints  # [question]: the sum of the squared weights of its parts
    hashes: Ints  # [slot]: the hash of its part, if that was prefetched
    hints: Ints  # the memo's entries that were prefetched; also scratch for `drop_repeats`
    ranks: NDArray[np.float64]  # [question]: the lower, the sooner it is tried
    orbits: Orbits


def new_survey(board: Board, orbits: Orbits) -> Survey:
    """Room for the survey of any set on a board."""
    words, slots = board.masks.shape
    terms = np.empty((len(board.rows) + words * (1 + len(board.planes)), 3), np.int64)
    surplus, widest, spread = np.zeros((3, len(board.widths)), np.int64)
    objects, hashes, hints = np.empty((3, slots), np.int64)
    ranks = np.empty(len(spread))
    return Survey(terms, objects, surplus, widest, spread, hashes, hints, ranks, orbits)


@step
def add_term(board: Board, terms: Ints, end: int, word: int, bits: int, tag: int) -> int:
    """Append a term unless it has no bits, and return the new number of terms."""
    terms[end, START] = word * board.masks.shape[1]
    terms[end, BITS] = bits
    terms[end, TAG] = tag
    return end + 1 if bits else end


@step
def list_terms(board: Board, candidates: Ints, terms: Ints) -> tuple[int, int, int]:
    """Cut the candidates into terms, so that `tally` skips empty words and needs only popcounts.

    A term is some BITS of one word, with the START of that word's masks, and a TAG. The terms come
    in three runs, and the result says where each ends:

    1. the unrelated secrets, each of which counts as an object of weight 1;
    2. the planes of the remaining weight, each tagged with the worth of its bits;
    3. the related secrets, object by object, with a tag of 1 on the first term of each object.
    """
    end = 0
    for word in range(len(candidates)):
        end = add_term(board, terms, end, word, candidates[word] & ~board.related[word], 0)
    unrelated = end
    if board.plain:
        return end, end, end
    for plane in range(len(board.planes)):
        for word in range(len(candidates)):
            bits = candidates[word] & board.planes[plane, word]
            end = add_term(board, terms, end, word, bits, 1 << plane)
    weighed = end
    owner = -1
    for word in range(len(candidates)):
        bits = candidates[word] & board.related[word]
        start = end
        while bits:
            previous = owner
            owner = board.owners[64 * word + lowest_bit(bits)]
            if owner != previous or end == start:
                end = add_term(board, terms, end, word, bits & -bits, int(owner != previous))
            terms[end - 1, BITS] |= bits & -bits
            bits &= bits - 1
    return unrelated, weighed, end


@step
def in_slots(board: Board, terms: Ints, term: int, slot: int) -> Lanes:
    """The bits of a term that lie in each of LANES slots, from `slot` on."""
    return load(board.masks, terms[term, START] + slot) & terms[term, BITS]


@step
def tally(board: Board, terms: Ints, ends: tuple[int, int, int], slot: int) -> tuple[Lanes, Lanes]:
    """The objects and the weight of the candidates in each of LANES slots, from `slot` on."""
    unrelated, weighed, end = ends
    objects = repeat(0)
    for term in range(unrelated):
        objects += popcounts(in_slots(board, terms, term, slot))
    weight = objects
    if unrelated < end:
        for term in range(unrelated, weighed):
            weight += popcounts(in_slots(board, terms, term, slot)) * terms[term, TAG]
        seen = repeat(0)  # not zero where the slot holds a secret of the current object
        for term in range(weighed, end):
            if terms[term, TAG]:
                objects -= exceeds(popcounts(seen), 0)
                seen = repeat(0)
            seen |= in_slots(board, terms, term, slot)
        objects -= exceeds(popcounts(seen), 0)
    return objects, weight


@step
def take_survey(board: Board, survey: Survey, candidates: Ints, frame: Record) -> int:
    """Score every question, and give the frame its objects, weight, k and b. Return the fuel."""
    frame.objects, weight = measure(board, candidates, count(candidates))
    ends = list_terms(board, candidates, survey.terms)
    k, b = repeat(2), repeat(1)
    for block in range(len(board.blocks) - 1):
        replies = going_on = widest = heaviest = spread = surplus = placed = repeat(0)
        for slot in range(board.blocks[block], board.blocks[block + 1], LANES):
            objects, weights = tally(board, survey.terms, ends, slot)
            save(survey.objects, slot, objects)
            goes_on = exceeds(objects, board.free)
            replies -= exceeds(objects, 0)
            going_on -= goes_on
            widest = larger(widest, objects)
            heaviest = larger(heaviest, weights)
            spread += weights * weights
            placed += weights
            surplus += (weights - objects) & goes_on
        # Candidates that are in no slot gave the winning reply, which counts too.
        k = larger(k, replies - exceeds(repeat(weight), placed))
        b = larger(b, going_on)
        useless = exceeds(heaviest, weight - 1) & INFINITY
        save(survey.widest, block * LANES, larger(widest, useless))
        save(survey.spread, block * LANES, spread)
        save(survey.surplus, block * LANES, surplus)
    frame.weight = weight
    frame.k, frame.b = largest(k), largest(b)
    return len(survey.objects) // LANES * (SLOT_FUEL + ends[2]) + len(candidates)


@step
def survey_total(
    board: Board, survey: Survey, counting: Counting, candidates: Ints, frame: Record, bounds: Ints
) -> int:
    """Fill `bounds` with the counting bound on the total after each question. Return the fuel.

    The bound is INFINITY if the question changes nothing, or leaves too much for the frame's depth.
    """
    fuel = take_survey(board, survey, candidates, frame)
    depth = ANY_DEPTH if frame.depth == ANY_DEPTH else frame.depth - 1
    most = room(frame.k, frame.b, board.free, depth, frame.objects)
    totals = counting.totals[totals_row(counting, frame.k, frame.b, board.free, frame.objects)]
    weight = frame.weight
    for block in range(len(board.blocks) - 1):
        bound = load(survey.surplus, block * LANES) + weight
        for slot in range(board.blocks[block], board.blocks[block + 1], LANES):
            bound += gather(totals, load(survey.objects, slot))
        barred = exceeds(load(survey.widest, block * LANES), most) & INFINITY
        save(bounds, block * LANES, larger(bound, barred))
    return fuel


@step
def survey_worst(board: Board, survey: Survey, candidates: Ints, frame: Record, moves: Ints) -> int:
    """List the questions that counting does not rule out at the frame's depth. Return the fuel."""
    fuel = take_survey(board, survey, candidates, frame)
    most = room(frame.k, frame.b, board.free, frame.depth - 1, frame.objects)
    frame.moves = shortlist(survey.widest, most + 1, moves)[0]
    if frame.moves > MANY_MOVES:
        fuel += MOVE_FUEL * frame.moves
        frame.moves = drop_repeats(board, candidates, moves, frame.moves, survey.hints)
    return fuel


@step
def shortlist(bounds: Ints, limit: int, moves: Ints) -> tuple[int, int]:
    """List the questions bounded below `limit`. Return how many, and the others' least bound."""
    listed = 0
    others = repeat(INFINITY)
    for first in range(0, len(bounds), LANES):
        bound = load(bounds, first)
        others = smaller(others, larger(bound, exceeds(repeat(limit), bound) & INFINITY))
        bits = lanes_below(bound, limit)
        while bits:
            moves[listed] = first + lowest_bit(bits)
            listed += 1
            bits &= bits - 1
    return listed, smallest(others)


@step
def sort_moves(survey: Survey, bounds: Ints, weight: int, moves: Ints, listed: int) -> None:
    """Put the lowest bounds first, and among equals the evenest splits."""
    ranks = survey.ranks
    scale = 1.0 / weight / weight  # so that the spread adds at most 1
    for i in range(listed):
        ranks[moves[i]] = bounds[moves[i]] + survey.spread[moves[i]] * scale
    sort_by_rank(ranks, moves, listed)


# Two questions that split the candidates alike have the same subtrees: try one.


@step
def hash_split(board: Board, candidates: Ints, question: int) -> int:
    """A hash of 32 bits for a question's parts. It ignores their order, and any that are empty."""
    total = 0
    for reply in range(board.widths[question]):
        slot = slot_of(board, question, reply)
        mixed = 0
        for word in range(len(candidates)):
            mixed = (mixed ^ candidates[word] & board.masks[word, slot]) * MULTIPLIER
            mixed ^= mixed >> 32 & HALF
        total += mixed
    return total * MULTIPLIER >> 32 & HALF


@step
def has_parts_of(board: Board, candidates: Ints, question: int, other: int) -> bool:
    """Is every part of `other` a part of `question` too? Then `question` is no better."""
    for wanted in range(board.widths[other]):
        slot = slot_of(board, other, wanted)
        found = False
        for reply in range(board.widths[question]):
            own = slot_of(board, question, reply)
            held = differs = 0
            for word in range(len(candidates)):
                held |= candidates[word] & board.masks[word, slot]
                differs |= candidates[word] & (board.masks[word, slot] ^ board.masks[word, own])
            found |= not held or not differs
        if not found:
            return False
    return True


@routine
def drop_repeats(board: Board, candidates: Ints, moves: Ints, listed: int, table: Ints) -> int:
    """Keep the first of the listed questions that split alike, and count them.

    `table` is scratch for a hash table. Where two splits clash in it, a repeat may stay.
    """
    kept = 0
    for place in range(listed):
        table[place] = -1
    for i in range(listed):
        place = hash_split(board, candidates, moves[i]) * listed >> 32
        if table[place] < 0 or not has_parts_of(board, candidates, moves[i], table[place]):
            table[place] = moves[kept] = moves[i]
            kept += 1
    return kept


# A large memo is not in the processor's cache, so a search would spend most of its time waiting for
# one entry after another. Prefetching asks for them all at once, and changes no result.


@step
def is_large(memo: Memo) -> bool:
    """Is the memo so large that prefetching pays?"""
    return bool(memo.stock[FRESH] * memo.entries.shape[1] > CACHED_WORDS)


@step
def fetch_parts(
    board: Board, survey: Survey, memo: Memo, candidates: Ints, depth: int, moves: Ints, part: Ints
) -> int:
    """Fetch the entries for the parts of the moves, and return how many are in `survey.hints`.

    The hashes of those parts go into `survey.hashes`. `part` is scratch.
    """
    width = memo.entries.shape[1]
    hints = survey.hints
    fetched = 0
    for i in range(len(moves)):
        for reply in range(board.widths[moves[i]]):
            slot = slot_of(board, moves[i], reply)
            if survey.objects[slot] > FEW:
                size = narrow(board, candidates, slot, part)
                survey.hashes[slot] = hash_of(part, depth_below(board, depth, size))
                hints[fetched] = survey.hashes[slot]
                prefetch(memo.places, hints[fetched] & (len(memo.places) - 1))
                fetched += 1
    for i in range(fetched):
        hints[i] = memo.places[scan(memo, hints[i], hints[i])] & ENTRY
        prefetch(memo.entries, hints[i] * width)
        prefetch(memo.entries, hints[i] * width + width - 1)
    return fetched
