"""The lemmas for a worst case, on sets that are as small as is quickly found.

A set is as hard as any that lies within it. So a lemma keeps only the secrets that its argument
uses, and then serves wherever they stay together. A *leaf* lists secrets on which counting reaches
its bound. A *union* cites, for each question, a lemma that the question may leave whole: that lemma
*answers* the question.

A frame is a set whose worst case is to be shown to reach its `limit`. Its `failures` are the lemmas
that it cites so far. Its *pool* holds all the lemmas that lie within it. A pool is kept in
*groups* of 64 lemmas, as the bits of a word. Each lemma of the pool is *offered* for the questions
that it answers, and a new lemma is made only for a question that has no offer.
"""

from typing import NamedTuple

from carole.search.kernels import (
    DONE,
    FORGOTTEN,
    INFINITY,
    MEMO_FULL,
    PAUSED,
    STACK_FULL,
    copy,
    count,
    sort_by_rank,
)
from carole.search.kernels.memo import Memo
from carole.search.kernels.stack import record
from carole.search.kernels.text import CLOSE, COMMA, OPEN, Text, is_full, put, put_exact, put_number
from carole.search.trees.general import OVER, PACE
from carole.search.trees.general.search import MOVE_FUEL, Stack, fill_part, look_up
from carole.search.trees.general.survey import (
    HIGH,
    LOW,
    Board,
    Scratch,
    cheapest,
    fill_needs,
    find_useful,
    measure,
    survey,
    take_circle,
)
from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints, Records, lowest_bit, popcount

OFFER_FUEL = 5  # a rough price for looking at a lemma, or at a group of them
NONE = -1  # in place of a lemma, a slot or a question
GROUP, BITS = 0, 1  # the two words of an item of a pool
LEMMA, GAIN = 0, 1  # and of an offer
TALLY = record(
    "made "  # how many lemmas there are
    "passed written"  # how many `write_lemmas` has been through, and how many of those it wrote
)


class Lemmas(NamedTuple):
    """The lemmas so far, the pools of a stack's frames, and scratch."""

    tally: Records  # one TALLY
    bounds: Ints  # [lemma]
    sets: Ints  # [lemma, word]
    idle: Ints  # [lemma, word]: the questions that may leave its set whole
    starts: Ints  # [lemma]: its first place in `cited`; and after the last, the first free place
    cited: Ints  # the lemmas that each union cites
    numbers: Ints  # [lemma]: 0 if unused; else 1, and once it is written, its place in the text
    within: Ints  # [group, slot]: the lemmas that lie in the slot
    planes: Ints  # [group, i]: the lemmas whose bound has bit i set
    pools: Ints  # [frame, item]: a GROUP, and the BITS of its lemmas in the pool; groups rise
    pooled: Ints  # [frame]: the number of items in its pool
    needed: Ints  # [frame, word]: the questions that it must answer, its moves
    unanswered: Ints  # [frame, word]: those that it has yet to
    offers: Ints  # [frame, question]: the best LEMMA to answer it, or NONE; and its GAIN
    prices: Ints  # the different costs, rising
    dear: Ints  # [i, word]: the questions that cost at least prices[i]; and after the last, none
    askers: Ints  # [slot]: its question
    slots: Ints  # those that might still hold the leaf in hand
    later: Ints  # [i, word]: the moves that the frame's lemmas from the i-th on answer


@step
def has(bits: Ints, member: int) -> bool:
    return bool(bits[member >> 6] >> (member & 63) & 1)


@step
def include(bits: Ints, member: int) -> None:
    bits[member >> 6] |= 1 << (member & 63)


@step
def dear_enough(lemmas: Lemmas, lemma: int, bound: int) -> int:
    """The row of `dear` whose questions cost what a lemma lacks of a bound."""
    lacking = bound - lemmas.bounds[lemma]
    low, high = 0, len(lemmas.prices)
    while low < high:
        middle = (low + high) // 2
        if lemmas.prices[middle] < lacking:
            low = middle + 1
        else:
            high = middle
    return low


@step
def strike(lemmas: Lemmas, lemma: int, bound: int, questions: Ints) -> None:
    """Remove from a set the questions that a lemma answers: they are idle, and dear enough."""
    dear = lemmas.dear[dear_enough(lemmas, lemma, bound)]
    for word in range(len(questions)):
        questions[word] &= ~(dear[word] & lemmas.idle[lemma, word])


@step
def offer(lemmas: Lemmas, level: int, lemma: int, bound: int) -> None:
    """Offer a lemma for each unanswered move of a frame that it answers. Its gain is how many."""
    unanswered, offers = lemmas.unanswered[level], lemmas.offers[level]
    dear = lemmas.dear[dear_enough(lemmas, lemma, bound)]
    gain = 0
    for word in range(len(unanswered)):
        gain += popcount(unanswered[word] & dear[word] & lemmas.idle[lemma, word])
    for word in range(len(unanswered) if gain else 0):
        bits = unanswered[word] & dear[word] & lemmas.idle[lemma, word]
        while bits:
            question = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            if gain >= offers[question, GAIN]:
                offers[question, LEMMA] = lemma
                offers[question, GAIN] = gain


@step
def add_lemma(board: Board, stack: Stack, lemmas: Lemmas, bound: int, cited: int) -> int:
    """Finish the next lemma, whose set and so many citations are in place. Return its number."""
    lemma: int = lemmas.tally[0].made
    lemmas.tally[0].made += 1
    lemmas.bounds[lemma] = bound
    lemmas.starts[lemma + 1] = lemmas.starts[lemma] + cited
    group = lemma >> 6
    bit = 1 << (lemma & 63)
    secrets = lemmas.sets[lemma]
    for slot in range(len(board.masks)):
        word = 0
        while word < len(secrets) and not secrets[word] & ~board.masks[slot, word]:
            word += 1
        if word == len(secrets):
            lemmas.within[group, slot] |= bit
            include(lemmas.idle[lemma], lemmas.askers[slot])
    for plane in range(lemmas.planes.shape[1]):
        if bound >> plane & 1:
            lemmas.planes[group, plane] |= bit
    for level in range(stack.run[0].top + 1):
        offer(lemmas, level, lemma, stack.frames[level].limit)
        pool, items = lemmas.pools[level], lemmas.pooled[level]
        if items and pool[items - 1, GROUP] == group:
            pool[items - 1, BITS] |= bit
        else:
            pool[items, GROUP] = group
            pool[items, BITS] = bit
            lemmas.pooled[level] += 1
    return lemma


@step
def reaching(planes: Ints, found: int, bound: int) -> int:
    """Those of some lemmas of a group that show at least a bound, compared bit by bit."""
    above = 0
    for plane in range(len(planes) - 1, -1, -1):
        if bound >> plane & 1:
            found &= planes[plane]
        else:
            above |= found & planes[plane]
    return above | found


@step
def offer_pool(board: Board, lemmas: Lemmas, top: int, bound: int) -> int:
    """Offer to a new frame the lemmas of its pool that may be strong enough. Return how many."""
    pool, offers = lemmas.pools[top], lemmas.offers[top]
    for question in range(len(offers)):
        offers[question, LEMMA] = NONE
        offers[question, GAIN] = 0
    offered = 0
    for item in range(lemmas.pooled[top]):
        group = pool[item, GROUP]
        found = reaching(lemmas.planes[group], pool[item, BITS], max(0, bound - board.dearest))
        while found:
            offer(lemmas, top, 64 * group + lowest_bit(found), bound)
            found &= found - 1
            offered += 1
    return offered


@step
def secrets_needed(board: Board, scratch: Scratch, part: Ints, size: int, bound: int) -> int:
    """How many of a part's secrets counting needs to reach a bound; or 0 if they are too few."""
    k, b, useful = find_useful(board, scratch, part, size)
    fill_needs(scratch.needs, k, b, board.free, size)
    for objects in range(measure(board, scratch, part, size)[0] + 1):
        if cheapest(scratch.sums, useful, useful, scratch.needs[objects]) >= bound:
            return objects
    return 0


@step
def pick_apart(board: Board, left: Ints, part: Ints, chosen: Ints) -> None:
    """Fill `chosen` with the secrets that `measure` counts. No leaf of a strategy holds two."""
    for word in range(len(chosen)):
        left[word] = part[word] & board.tangled[word]
        chosen[word] = part[word] & ~board.tangled[word]
    for word in range(len(chosen)):
        while left[word]:
            chosen[word] |= left[word] & -left[word]
            take_circle(board, left, word)


@step
def shrink(board: Board, lemmas: Lemmas, top: int, sizes: Ints, needed: int, lacking: int) -> None:
    """Cut the next lemma's set down to `needed` secrets, that many questions may leave whole.

    Each round keeps the secrets in one slot: the fullest, but if possible one whose question is
    unanswered and costs what the lemma is `lacking`. `sizes` is [slot]: the most that it holds.
    """
    chosen, idle = lemmas.sets[lemmas.tally[0].made], lemmas.idle[lemmas.tally[0].made]
    listed = 0
    for slot in range(len(sizes)):
        lemmas.slots[listed] = slot
        listed += int(sizes[slot] >= needed)
    size = count(chosen)
    while listed and size > needed:
        best = NONE
        most = kept = 0
        for i in range(listed):
            slot = lemmas.slots[i]
            question = lemmas.askers[slot]
            held = 0
            for word in range(len(chosen)):
                held += popcount(chosen[word] & board.masks[slot, word])
            if held == size:
                include(idle, question)
            if held < needed or has(idle, question):
                continue
            lemmas.slots[kept] = slot
            kept += 1
            if has(lemmas.unanswered[top], question) and board.costs[question] >= lacking:
                held += size
            if held > most:
                best = slot
                most = held
        listed = kept
        if best != NONE:
            for word in range(len(chosen)):
                chosen[word] &= board.masks[best, word]
            size = count(chosen)
    # The last secrets allow the most replies, so the first are the ones to drop.
    for word in range(len(chosen)):
        while chosen[word] and size > needed:
            chosen[word] &= chosen[word] - 1
            size -= 1


@step
def leaf(
    board: Board, scratch: Scratch, stack: Stack, lemmas: Lemmas, size: int, bound: int
) -> int:
    """A new leaf within the part that follows the top frame; or NONE if counting falls short."""
    top = stack.run[0].top
    part = stack.sets[top + 1]
    needed = secrets_needed(board, scratch, part, size, bound)
    if not needed:
        return NONE
    chosen = lemmas.sets[lemmas.tally[0].made]
    pick_apart(board, scratch.left, part, chosen)
    if count(chosen) < needed:  # No two are apart, and yet play goes on.
        copy(part, chosen)
    else:
        shrink(board, lemmas, top, scratch.sizes, needed, stack.frames[top].limit - bound)
    return add_lemma(board, stack, lemmas, bound, 0)


@step
def union(board: Board, stack: Stack, lemmas: Lemmas, top: int) -> int:
    """The lemma for a frame whose moves are all answered. It cites no more than it must."""
    frame, cited = stack.frames[top], stack.failed[top]
    last: int = cited[frame.failures - 1]
    if lemmas.bounds[last] >= frame.limit:
        return last
    later, missing = lemmas.later, lemmas.needed[top]
    for word in range(len(missing)):
        later[frame.failures, word] = 0
    for i in range(frame.failures - 1, -1, -1):
        dear = lemmas.dear[dear_enough(lemmas, cited[i], frame.limit)]
        for word in range(len(missing)):
            later[i, word] = later[i + 1, word] | (dear[word] & lemmas.idle[cited[i], word])
    lemma = lemmas.tally[0].made
    kept = 0
    for i in range(frame.failures):
        alone = 0  # the moves that no other lemma would answer
        for word in range(len(missing)):
            alone |= missing[word] & ~later[i + 1, word]
        if alone:
            strike(lemmas, cited[i], frame.limit, missing)
            lemmas.cited[lemmas.starts[lemma] + kept] = cited[i]
            kept += 1
            for word in range(lemmas.sets.shape[1]):
                lemmas.sets[lemma, word] |= lemmas.sets[cited[i], word]
    return add_lemma(board, stack, lemmas, frame.limit, kept)


@step
def open_frame(board: Board, scratch: Scratch, stack: Stack, lemmas: Lemmas, top: int) -> int:
    """List the moves, which are the useful questions that cost less than the limit. Return fuel.

    Those that counting leaves open come first, by rank.
    """
    frame, bounds, moves = stack.frames[top], stack.bounds[top], stack.moves[top]
    fuel = survey(board, scratch, stack.sets[top], frame.limit, bounds, stack.ranges[top])[1]
    for word in range(lemmas.unanswered.shape[1]):
        lemmas.unanswered[top, word] = 0
    frame.move = frame.moves = frame.failures = 0
    for question in range(len(bounds)):
        if board.costs[question] < frame.limit and bounds[question] < INFINITY:
            include(lemmas.unanswered[top], question)
            moves[frame.moves] = question
            frame.moves += int(bounds[question] < frame.limit)
    copy(lemmas.unanswered[top], lemmas.needed[top])
    sort_by_rank(scratch.ranks, moves, frame.moves)
    for question in range(len(bounds)):
        if has(lemmas.unanswered[top], question) and bounds[question] >= frame.limit:
            moves[frame.moves] = question
            frame.moves += 1
    offered = offer_pool(board, lemmas, top, frame.limit)
    return fuel + OFFER_FUEL * (int(lemmas.pooled[top]) + offered) * PACE


@step
def next_move(stack: Stack, lemmas: Lemmas, top: int) -> int:
    """The frame's first question that is unanswered, or NONE."""
    frame, moves = stack.frames[top], stack.moves[top]
    while frame.move < frame.moves:
        if has(lemmas.unanswered[top], moves[frame.move]):
            return int(moves[frame.move])
        frame.move += 1
    return NONE


@step
def hard_slot(board: Board, memo: Memo, stack: Stack, top: int, question: int, bound: int) -> int:
    """A slot whose part is known to reach a bound, or else the fullest whose part still might."""
    ranges, part = stack.ranges[top], stack.sets[top + 1]
    for slot in range(board.starts[question], board.starts[question + 1]):
        if ranges[slot, LOW] >= bound:
            return slot
    fullest = NONE
    most = 0
    for slot in range(board.starts[question], board.starts[question + 1]):
        if ranges[slot, LOW] == OVER or ranges[slot, HIGH] < bound:
            continue
        size = fill_part(board, stack.sets[top], question, slot, part)
        low, high, _ = look_up(memo, part)
        if low >= bound:
            ranges[slot, LOW] = low
            return slot
        if high >= bound and size > most:
            fullest = slot
            most = size
    return fullest


@step
def cite(stack: Stack, lemmas: Lemmas, top: int, lemma: int) -> None:
    """Have a frame cite a lemma. One that reaches the frame's own limit leaves nothing to do."""
    frame = stack.frames[top]
    stack.failed[top, frame.failures] = lemma
    frame.failures += 1
    if lemmas.bounds[lemma] >= frame.limit:
        frame.move = frame.moves
    strike(lemmas, lemma, frame.limit, lemmas.unanswered[top])


@step
def descend(stack: Stack, lemmas: Lemmas, top: int, slot: int, bound: int) -> None:
    """Make a frame for a slot's part. Its pool is what lies in that slot of the pool above."""
    stack.frames[top + 1].limit = bound
    stack.frames[top + 1].moves = -1
    above, pool = lemmas.pools[top], lemmas.pools[top + 1]
    items = 0
    for item in range(lemmas.pooled[top]):
        pool[items, GROUP] = above[item, GROUP]
        pool[items, BITS] = above[item, BITS] & lemmas.within[above[item, GROUP], slot]
        items += int(pool[items, BITS] != 0)
    lemmas.pooled[top + 1] = items


@step
def mark_used(lemmas: Lemmas, root: int) -> None:
    lemmas.numbers[root] = 1
    for lemma in range(root, -1, -1):
        if lemmas.numbers[lemma]:
            for at in range(lemmas.starts[lemma], lemmas.starts[lemma + 1]):
                lemmas.numbers[lemmas.cited[at]] = 1


@kernel
def find_lemmas(
    board: Board, scratch: Scratch, memo: Memo, stack: Stack, lemmas: Lemmas, fuel: int
) -> int:
    """Make lemmas until one shows the root's limit, and mark those that it rests on.

    MEMO_FULL asks for room for more lemmas. FORGOTTEN asks for a search of the part that follows
    the top frame, up to the run's `value`; the result belongs in the range of the frame's `slot`.
    """
    run = stack.run[0]
    stop = run.work + fuel
    while run.work <= stop:
        top = run.top
        frame = stack.frames[top]
        made = lemmas.tally[0].made
        if made == len(lemmas.bounds) or lemmas.starts[made] + len(board.costs) > len(lemmas.cited):
            return MEMO_FULL
        if top + 1 == len(stack.frames):
            return STACK_FULL
        if frame.moves < 0:
            run.work += open_frame(board, scratch, stack, lemmas, top)
        run.work += MOVE_FUEL * PACE
        question = next_move(stack, lemmas, top)
        if question == NONE:
            lemma = union(board, stack, lemmas, top)
            if top == 0:
                mark_used(lemmas, lemma)
                return DONE
            run.top -= 1
        else:
            lemma = lemmas.offers[top, question, LEMMA]
        if lemma == NONE:
            wanted = frame.limit - board.costs[question]
            slot = hard_slot(board, memo, stack, top, question, wanted)
            if slot == NONE:
                raise AssertionError("a lower bound in the memo is wrong")
            size = fill_part(board, stack.sets[top], question, slot, stack.sets[top + 1])
            if stack.ranges[top, slot, LOW] < wanted:
                frame.slot = slot
                run.value = wanted
                return FORGOTTEN
            run.work += board.masks.size * PACE
            lemma = leaf(board, scratch, stack, lemmas, size, wanted)
            if lemma == NONE:
                descend(stack, lemmas, top, slot, wanted)
                run.top += 1
                continue
        cite(stack, lemmas, run.top, lemma)
    return PAUSED


@step
def put_item(text: Text, number: int) -> None:
    """Write a number in a list, after a comma unless it is the first."""
    if text.letters[text.used[0] - 1] != OPEN:
        put(text, COMMA)
    put_number(text, number)


@kernel
def write_lemmas(lemmas: Lemmas, rows: Ints, text: Text) -> int:
    """Write the lemmas that are marked as used. `rows` is [secret]: its row in the table."""
    tally = lemmas.tally[0]
    while tally.passed < tally.made:
        if is_full(text):
            return PAUSED
        lemma = tally.passed
        tally.passed += 1
        if not lemmas.numbers[lemma]:
            continue
        if tally.written:
            put(text, COMMA)
        lemmas.numbers[lemma] = tally.written
        tally.written += 1
        put(text, OPEN)
        put_exact(text, lemmas.bounds[lemma])
        put(text, COMMA)
        put(text, OPEN)
        is_leaf = lemmas.starts[lemma] == lemmas.starts[lemma + 1]
        for word in range(lemmas.sets.shape[1] if is_leaf else 0):
            bits = lemmas.sets[lemma, word]
            while bits:
                put_item(text, rows[64 * word + lowest_bit(bits)])
                bits &= bits - 1
        put(text, CLOSE)
        put(text, COMMA)
        put(text, OPEN)
        for at in range(lemmas.starts[lemma], lemmas.starts[lemma + 1]):
            put_item(text, lemmas.numbers[lemmas.cited[at]])
        put(text, CLOSE)
        put(text, CLOSE)
    return DONE
