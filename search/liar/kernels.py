"""The search that decides whether Paul wins a game. The package's docstring has the terms.

`advance` drives a stack of frames, one for each game in hand; `top` is the index of a frame.

1. `enter` settles the game by its weight or by earlier results, if it can. Otherwise it has the
   game's translation searched first, since that is smaller and must be won too.
2. The frame builds a question cell by cell. A *choice* is how many chips of one cell to ask about.
   `open_cell` finds the *window* of choices that leave neither reply too heavy, and `try_choice`
   tries them, starting where the two replies balance.
3. The choices for cells 0..j fix each reply's sums up to j, which are its translation by k - j
   cells. `push_reply` has that searched at once, so a bad choice fails before later cells are
   tried. `resume` takes the verdict, and narrows the window or goes on to the next cell.
4. A *round* tries only a few choices in each cell. If it finds no win and has left some out, a
   wider round follows, until the effort is used up and the verdict is OPEN.

Every frame has k + 1 cells, so a game with fewer lies has empty cells in front.

This module also runs uncompiled, on lists of Python's own integers, with the four functions that
come first replaced. So it indexes one axis at a time, and never slices.
"""

from typing import Any, NamedTuple

from carole.search.kernels import DONE, INFINITY, MEMO_FULL, PAUSED
from carole.search.kernels.memo import NO_COVER, NO_QUESTION, VACANCIES, Memo, find, learn
from carole.search.kernels.stack import record
from carole.support.jit import kernel, step
from carole.support.jit.machine import Record, Records

Numbers = Any  # arrays of words, or lists of integers of any size

# What a step returns: a verdict on its frame, or what is to be done next.
LOST, WON, OPEN = 0, 1, 2  # OPEN: not settled with the effort allowed
PUSHED = 3  # The next frame has been set up, and is to be entered.
GO_ON = 4  # This frame has more to do.

TRANSLATION, YES, NO = 0, 1, 2  # the game whose verdict a frame awaits
TRANSLATION_COST = 3  # the questions that a translation loses with each cell

# Games that differ only in their number of chips, n, share a row of facts. Its columns:
MOST_WON = 0  # the greatest n known to be won
LEAST_LOST = 1  # the least n known to be lost, or 0
LAST_OPEN, ITS_EFFORT = 2, 3  # the latest n that was left OPEN, and with what effort
QUESTION = 4  # from here on, the question that wins MOST_WON

# The weight that each reply can still take, and that the chips not yet placed will add to the two.
YES_ROOM, NO_ROOM, UNPLACED = 0, 1, 2

# These trade the breadth of the search against its time. None can make a verdict wrong.
RECENT = 64  # the wins that are scanned for one that dominates a new position
FIRST_WIDTH = 2  # the choices for each cell in the first round
OPENING_CHIPS = 100  # An opening has more chips than this; see `in_opening`.
OPENING_EFFORT = 64  # Its choices are mostly mere arithmetic, so it gets this many times more.
# A frame gives up after about so many OPEN replies, so that a bad question nearer the root is
# revised in time.
OPEN_REPLIES, OPENING_OPEN_REPLIES = 2, 4

RUN = record(
    "top work status "  # the current frame; the steps taken; what the latest step returned
    "theorems "  # 1, or 0 to use nothing but monotonicity and the volume bound
    "effort"  # the choices that one frame may try
)
FRAME = record(
    "q awaits "  # the questions left; TRANSLATION, YES or NO
    "first last cell "  # the first and last cells with chips, and the one in hand
    "width spent "  # the choices to try in each cell in this round; the effort used in all rounds
    "skipped unsure"  # 1 if in this round a choice has been left out; if a reply has been OPEN
)
CELL = record(
    "low high "  # the window: no choice outside it can win
    "middle up down "  # the choice that balances the replies; the next to try on either side
    "tries"  # the choices tried since the cell was opened
)


class State(NamedTuple):
    """All that a search keeps, so that it can pause after any step."""

    run: Records  # one RUN
    frames: Records  # [frame]: a FRAME
    sums: Numbers  # [frame]: its position
    yes: Numbers  # [frame]: the sums after a yes to the question being built
    no: Numbers  # [frame]: the sums after a no
    cells: Records  # [frame][cell]: a CELL
    # [frame][cell][YES_ROOM, NO_ROOM or UNPLACED][end]: before the cell's choice is made, and for
    # the translation of the replies that keeps the cells 0..end
    rooms: Numbers
    binomials: Numbers  # [m][j]: C(m, j)
    divisors: Numbers  # [m][a][b]: the gcd of C(m, a), ..., C(m, b)
    key: Numbers  # scratch: the sums being looked up, with 0 in place of the number of chips
    memo: Memo  # serves only as a hash table, from a key and q to a row of `facts`
    facts: Numbers  # [row][MOST_WON, LEAST_LOST, ...]
    recent: Numbers  # [q][first cell]: a ring of won sums, each followed by its question
    wins: Numbers  # [q][first cell]: how many have been written to that ring


@step
def binomial(state: State, m: int, j: int) -> int:
    return int(state.binomials[m][j])


@step
def divisor(state: State, m: int, a: int, b: int) -> int:
    return int(state.divisors[m][a][b])


@step
def row_of_key(state: State, q: int) -> int:
    """The row of facts for `state.key` and q, which is made if there is none."""
    row = find(state.memo, state.key, q)
    if not row:
        learn(state.memo, state.key, q, 1, INFINITY, NO_QUESTION, NO_COVER)
        row = find(state.memo, state.key, q)
        for column in range(QUESTION):
            state.facts[row][column] = 0
    return row


@step
def shortcut(state: State, top: int) -> int:
    """A verdict from outside this search, or GO_ON. Only the uncompiled search has any."""
    return GO_ON


# Arithmetic.


@step
def below(sums: Numbers, cell: int) -> int:
    """The chips in the cells before this one."""
    return int(sums[cell - 1]) if cell else 0


@step
def weight(state: State, sums: Numbers, q: int) -> int:
    k = len(sums) - 1
    total = 0
    for i in range(k + 1):
        total += sums[i] * binomial(state, q, k - i)
    return total


@step
def heaviest(state: State, n: int, most_lies: int, least_lies: int, q: int) -> int:
    """The most that n chips can weigh in a won game, given the range of the lies left to them.

    No chip leaves in the first `least_lies` questions. So after i of them the weight is fixed
    modulo a gcd of binomials (Spencer), and the volume bound may be rounded down to that class.
    """
    asked = max(0, min(least_lies, q))
    most = 1 << (q - asked)
    for i in range(asked, 0, -1):
        modulus = divisor(state, q - i, least_lies - i + 1, most_lies)
        residue = 0
        for j in range(least_lies - i + 1):
            residue += n * binomial(state, q - i, j)
        most = most - (most - residue) % modulus if modulus else min(most, residue)
        most *= 2  # A game weighs as much as its two replies together.
    return most


@step
def must_win(state: State, sums: Numbers, end: int) -> bool:
    """Must the cells 0..end be won as a game of their own? A translation needs three chips."""
    return bool(end == len(sums) - 1 or (state.run[0].theorems != 0 and sums[end] >= 3))


@step
def in_opening(state: State, top: int) -> bool:
    """Are there many chips, but no light ones with which to fine-tune the weights?

    Most choices then lead to an empty window, so all cells are chosen before a reply is searched.
    """
    sums = state.sums[top]
    k = len(sums) - 1
    all_heavy = state.frames[top].last < k - 1
    return bool(all_heavy and state.run[0].theorems != 0 and sums[k] > OPENING_CHIPS)


@step
def effort_for(state: State, top: int) -> int:
    return int(state.run[0].effort) * (OPENING_EFFORT if in_opening(state, top) else 1)


# What is remembered.


@step
def facts_row(state: State, sums: Numbers, q: int) -> int:
    """The row of facts for all games that differ from this one only in their number of chips."""
    # The theorems drop the pennies, and the last two sums are then both that number.
    kept = len(sums) - (2 if state.run[0].theorems else 1)
    for i in range(len(sums)):
        state.key[i] = sums[i] if i < kept else 0
    return row_of_key(state, q)


@step
def recall(state: State, sums: Numbers, q: int) -> int:
    """The verdict that the facts imply, or GO_ON."""
    n = sums[len(sums) - 1]
    facts = state.facts[facts_row(state, sums, q)]
    if n <= facts[MOST_WON]:
        return WON
    if 0 < facts[LEAST_LOST] <= n:
        return LOST
    if n == facts[LAST_OPEN] and facts[ITS_EFFORT] >= state.run[0].effort:
        return OPEN
    return GO_ON


@step
def conclude(state: State, top: int, verdict: int) -> int:
    """Add the frame's verdict to the facts, and return it."""
    sums = state.sums[top]
    n = sums[len(sums) - 1]
    facts = state.facts[facts_row(state, sums, state.frames[top].q)]
    if verdict == WON:
        facts[MOST_WON] = n
        for i in range(len(sums)):
            facts[QUESTION + i] = state.yes[top][i]
    elif verdict == LOST:
        facts[LEAST_LOST] = n
    else:
        facts[LAST_OPEN] = n
        facts[ITS_EFFORT] = state.run[0].effort
    return verdict


@step
def note_win(state: State, top: int) -> None:
    """Put the frame's position and question among the recent wins, in place of the oldest."""
    frame = state.frames[top]
    sums = state.sums[top]
    wins = state.wins[frame.q]
    row = state.recent[frame.q][frame.first][wins[frame.first] % RECENT]
    for i in range(len(sums)):
        row[i] = sums[i]
        row[len(sums) + i] = state.yes[top][i]
    wins[frame.first] += 1


@step
def borrow_question(state: State, top: int) -> bool:
    """Take the question of a recent win that dominates the position, if there is one."""
    frame = state.frames[top]
    sums = state.sums[top]
    cells = len(sums)
    wins = state.wins[frame.q][frame.first]
    for age in range(min(wins, RECENT)):
        harder = state.recent[frame.q][frame.first][(wins - 1 - age) % RECENT]
        i = frame.first
        while i < cells and harder[i] >= sums[i]:
            i += 1
        if i == cells:
            for i in range(cells):
                state.yes[top][i] = harder[cells + i]
            return True
    return False


# Building a question. Here m is the number of questions in a translation of a reply.


@step
def begin_round(state: State, top: int) -> int:
    """Work out the weight that the replies have room for, and open the first cell."""
    frame = state.frames[top]
    sums = state.sums[top]
    k = len(sums) - 1
    rooms = state.rooms[top][frame.first]
    for end in range(k + 1):
        # Whatever is asked, a chip moves on by at most one cell.
        state.yes[top][end] = state.no[top][end] = below(sums, end)
        if end >= frame.first and must_win(state, sums, end):
            m = frame.q - 1 - TRANSLATION_COST * (k - end)
            least_lies = end - frame.last - 1 if state.run[0].theorems else 0
            room = heaviest(state, sums[k], end - frame.first, least_lies, m)
            unplaced = 0
            for i in range(frame.first, end + 1):
                each = binomial(state, m, end - i)
                room -= each * below(sums, i)
                unplaced += each * (sums[i] - below(sums, i))
            rooms[YES_ROOM][end] = rooms[NO_ROOM][end] = room
            rooms[UNPLACED][end] = unplaced
    frame.cell = frame.first
    frame.skipped = frame.unsure = 0
    open_cell(state, top)
    return GO_ON


@step
def window(state: State, top: int, chips: int) -> tuple[int, int]:
    """The least and the most of the cell's chips to ask about, if both replies are to fit."""
    frame = state.frames[top]
    sums = state.sums[top]
    k = len(sums) - 1
    rooms = state.rooms[top][frame.cell]
    low, high = 0, chips
    for end in range(k, frame.cell - 1, -1):
        if low > high or not must_win(state, sums, end):
            break
        m = frame.q - 1 - TRANSLATION_COST * (k - end)
        yes, no = rooms[YES_ROOM][end], rooms[NO_ROOM][end]
        # A chip adds this weight to the reply yes if it is asked about, and otherwise to no.
        each = binomial(state, m, end - frame.cell)
        # The unplaced chips add only multiples of this, so what is left over of a room is no use.
        unit = divisor(state, m, end - frame.last, end - frame.cell) if end > frame.last else 1
        too_tight = unit > 1 and (yes - yes % unit) + (no - no % unit) < rooms[UNPLACED][end]
        if yes < 0 or no < 0 or too_tight:
            high = -1
        elif each:
            if yes < each * chips:
                high = min(high, yes // each)
            if no < each * chips:
                low = max(low, chips - no // each)
    return low, high


@step
def open_cell(state: State, top: int) -> None:
    """Set the window of the cell in hand, and start at the choice that balances the replies."""
    frame = state.frames[top]
    sums = state.sums[top]
    yes, no = state.yes[top], state.no[top]
    j = frame.cell
    chips = sums[j] - below(sums, j)
    m = max(frame.q - 1 - TRANSLATION_COST * (len(sums) - 1 - j), j - frame.first)
    lean = 0  # how much heavier the earlier cells make yes than no, in the translation to 0..j
    alike = True
    for i in range(frame.first, j):
        lean += binomial(state, m, j - i) * (yes[i] - no[i])
        alike = alike and yes[i] == no[i]
    cell = state.cells[top][j]
    cell.low, cell.high = window(state, top, chips)
    if alike:  # A set and its complement ask the same, so only the larger is tried.
        cell.low = max(cell.low, (chips + 1) // 2)
    cell.middle = (chips + 1 - lean) >> 1
    cell.up = min(max(cell.middle, cell.low), cell.high)
    cell.down = cell.up - 1
    cell.tries = 0


@step
def next_cell(state: State, top: int) -> None:
    """Take the weight of the latest choice out of the rooms, and open the next cell."""
    frame = state.frames[top]
    sums = state.sums[top]
    k = len(sums) - 1
    j = frame.cell
    old, new = state.rooms[top][j], state.rooms[top][j + 1]
    inside = state.yes[top][j] - below(sums, j)
    outside = state.no[top][j] - below(sums, j)
    for end in range(j + 1, k + 1):
        if must_win(state, sums, end):
            each = binomial(state, frame.q - 1 - TRANSLATION_COST * (k - end), end - j)
            new[YES_ROOM][end] = old[YES_ROOM][end] - each * inside
            new[NO_ROOM][end] = old[NO_ROOM][end] - each * outside
            new[UNPLACED][end] = old[UNPLACED][end] - each * (inside + outside)
    frame.cell += 1
    open_cell(state, top)


@step
def next_choice(frame: Record, cell: Record, effort: int) -> int:
    """The untried choice that is nearest the middle, or -1 if no more may be tried."""
    cell.up = max(cell.up, cell.low)
    cell.down = min(cell.down, cell.high)
    if cell.up > cell.high and cell.down < cell.low:
        return -1
    if cell.tries >= frame.width or frame.spent > effort:
        frame.skipped = 1
        return -1
    cell.tries += 1
    frame.spent += 1
    up_is_nearer = cell.up - cell.middle < cell.middle - cell.down
    if cell.up <= cell.high and (cell.down < cell.low or up_is_nearer):
        cell.up += 1
        return int(cell.up) - 1
    cell.down -= 1
    return int(cell.down) + 1


# The search.


@step
def push(state: State, top: int, awaits: int, sums: Numbers, end: int, q: int) -> int:
    """Set up the next frame, for the translation of a game to its cells 0..end."""
    dropped = len(sums) - 1 - end
    child = state.sums[top + 1]
    for i in range(len(child)):
        child[i] = sums[i - dropped] if i >= dropped else 0
    state.frames[top + 1].q = q - TRANSLATION_COST * dropped
    state.frames[top].awaits = awaits
    return PUSHED


@step
def push_reply(state: State, top: int, reply: int) -> int:
    """Set up the next frame, for as much of a reply as the choices so far have fixed."""
    frame = state.frames[top]
    sums = state.yes[top] if reply == YES else state.no[top]
    end = len(sums) - 1 if frame.cell == frame.last else frame.cell
    return push(state, top, reply, sums, end, frame.q - 1)


@step
def enter(state: State, top: int) -> int:
    """Settle a new frame's game by its weight or by what is known, or else begin its search."""
    sums = state.sums[top]
    k = len(sums) - 1
    q = state.frames[top].q
    if sums[k] <= 1:
        return WON
    if q < 0 or weight(state, sums, q) > 1 << q:
        return LOST
    if state.run[0].theorems:
        if sums[k - 1] <= 2:  # At most two chips are not pennies.
            return WON
        sums[k] = sums[k - 1]  # The weight fits, so the pennies make no difference.
    verdict = shortcut(state, top)
    if verdict == GO_ON:
        verdict = recall(state, sums, q)
    return begin_search(state, top) if verdict == GO_ON else verdict


@step
def begin_search(state: State, top: int) -> int:
    """Try the recent wins, the congruences and the translation, before any question is built."""
    frame = state.frames[top]
    sums = state.sums[top]
    k = len(sums) - 1
    n = sums[k]
    frame.spent = 0
    frame.width = FIRST_WIDTH
    frame.first, frame.last = 0, k
    while not sums[frame.first]:
        frame.first += 1
    while frame.last and sums[frame.last - 1] == n:
        frame.last -= 1
    if borrow_question(state, top):
        return conclude(state, top, WON)
    if not state.run[0].theorems:
        return begin_round(state, top)
    if weight(state, sums, frame.q) > heaviest(state, n, k - frame.first, k - frame.last, frame.q):
        return conclude(state, top, LOST)
    return push(state, top, TRANSLATION, sums, k - 1, frame.q)


@step
def try_choice(state: State, top: int) -> int:
    """Try the next choice for the cell in hand, or go back a cell, or end the round."""
    frame = state.frames[top]
    sums = state.sums[top]
    effort = effort_for(state, top)
    j = frame.cell
    choice = next_choice(frame, state.cells[top][j], effort)
    if choice >= 0:
        state.yes[top][j] = below(sums, j) + choice
        state.no[top][j] = sums[j] - choice
        if j == frame.last or (must_win(state, sums, j) and not in_opening(state, top)):
            return push_reply(state, top, YES)
        next_cell(state, top)
    elif j > frame.first:
        frame.cell -= 1
    elif frame.skipped and frame.spent <= effort:
        frame.width += (frame.width + 1) // 2
        return begin_round(state, top)
    else:
        return conclude(state, top, OPEN if frame.skipped or frame.unsure else LOST)
    return GO_ON


@step
def resume(state: State, top: int, verdict: int) -> int:
    """Go on with the verdict that the frame has awaited."""
    frame = state.frames[top]
    if frame.awaits == TRANSLATION:
        return begin_round(state, top) if verdict == WON else conclude(state, top, verdict)
    cell = state.cells[top][frame.cell]
    choice = state.yes[top][frame.cell] - below(state.sums[top], frame.cell)
    if verdict == OPEN:
        allowed = OPENING_OPEN_REPLIES if in_opening(state, top) else OPEN_REPLIES
        frame.spent += effort_for(state, top) // allowed
        frame.unsure = 1
    elif verdict == LOST and frame.awaits == YES:
        cell.high = choice - 1  # Asking about more chips only makes the reply yes harder,
    elif verdict == LOST:
        cell.low = choice + 1  # and asking about fewer does the same to no.
    elif frame.awaits == YES:
        return push_reply(state, top, NO)
    elif frame.cell == frame.last:
        note_win(state, top)
        return conclude(state, top, WON)
    else:
        next_cell(state, top)
    return GO_ON


@kernel
def advance(state: State, fuel: int) -> int:
    """Take at most `fuel` steps. When the search is DONE, the run's status is frame 0's verdict."""
    run = state.run[0]
    stop = run.work + fuel
    while run.work < stop:
        if state.memo.stock[VACANCIES] <= 0:
            return MEMO_FULL
        run.work += 1
        if run.status == PUSHED:
            run.top += 1
            run.status = enter(state, run.top)
        elif run.status == GO_ON:
            run.status = try_choice(state, run.top)
        elif run.top:
            run.top -= 1
            run.status = resume(state, run.top, run.status)
        else:
            return DONE
    return PAUSED


@kernel
def root_facts(state: State) -> int:
    """The row of facts for frame 0, once a search has settled it."""
    return facts_row(state, state.sums[0], state.frames[0].q)
