"""Does Paul win a position of the liar game with q questions?

A position is its running sums: sums[i] chips have at least k - i lies left, and k is the same for
all of them, so a game with fewer lies starts with zeros. A question puts d chips of each cell
in the set asked about. It is chosen cell by cell, and the cells so far must already win the game
that Berlekamp's translation makes of them: one lie fewer for each later cell, and three questions.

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

LOST, WON, OPEN = 0, 1, 2  # verdicts; OPEN: not settled with the effort allowed
ASK, GO_ON = 3, 4  # the frame above is ready to be searched; this frame has more to do
ENTER, TRANSLATION, YES, NO = 0, 1, 2, 3  # what a frame waits for
MOST_WON, LEAST_LOST, LAST_OPEN, ITS_EFFORT, QUESTION = 0, 1, 2, 3, 4  # a row of facts
YES_ROOM, NO_ROOM, NEED = 0, 1, 2
RECENT = 64
MANY, CHEAPER = 100, 64  # chips for an opening; how much cheaper a value is to try there

RUN = record(
    "top work verdict "
    "theorems "  # if 0, use nothing but monotonicity and volume
    "effort"  # the values that a frame may try
)
FRAME = record(
    "q stage first last cell "  # the first and last cells with chips, and the one in hand
    "width steps "  # the values to try in each cell; those tried in all
    "cut unsure"  # in this round: has a value been left out; has one been left OPEN
)
CELL = record("low high up down middle tries")  # for d: its window, and the next to try either way


class Liar(NamedTuple):
    run: Records  # one RUN
    frames: Records  # [frame]
    sums: Numbers  # [frame]: its position
    yes: Numbers  # [frame]: the positions after the question in hand
    no: Numbers
    cells: Records  # [frame][cell]
    rooms: Numbers  # [frame][cell][YES_ROOM, NO_ROOM or NEED][the last cell of a translation]
    binomials: Numbers  # [m][j]
    divisors: Numbers  # [m][a][b]: the gcd of C(m, a), ..., C(m, b)
    key: Numbers  # a position without its last cell that counts
    memo: Memo
    facts: Numbers  # [entry of the memo]: what is known about that last cell
    recent: Numbers  # [q][first][i]: positions lately won, each followed by its question
    wins: Numbers  # [q][first]: how many have been


@step
def choose(liar: Liar, m: int, j: int) -> int:
    return int(liar.binomials[m][j])


@step
def divisor(liar: Liar, m: int, a: int, b: int) -> int:
    return int(liar.divisors[m][a][b])


@step
def entry_of(liar: Liar, q: int) -> int:
    """The row of facts for `liar.key`, new if need be."""
    at = find(liar.memo, liar.key, q)
    if not at:
        learn(liar.memo, liar.key, q, 1, INFINITY, NO_QUESTION, NO_COVER)
        at = find(liar.memo, liar.key, q)
        for column in range(QUESTION):
            liar.facts[at][column] = 0
    return at


@step
def shortcut(liar: Liar, top: int) -> int:
    """A verdict from elsewhere, or GO_ON."""
    return GO_ON


@step
def facts_row(liar: Liar, sums: Numbers, q: int) -> int:
    for i in range(len(sums)):
        liar.key[i] = sums[i] if i < len(sums) - 1 - liar.run[0].theorems else 0
    return entry_of(liar, q)


@step
def weight(liar: Liar, sums: Numbers, q: int) -> int:
    total, k = 0, len(sums) - 1
    for i in range(k + 1):
        total += sums[i] * choose(liar, q, k - i)
    return total


@step
def heaviest(liar: Liar, n: int, lies: int, spare: int, q: int) -> int:
    """The most that n chips may weigh by Spencer's congruences, if each has `spare` lies left.

    No chip has over `lies`.
    """
    rounds = max(0, min(spare, q))
    most = 1 << (q - rounds)
    for i in range(rounds, 0, -1):
        residue, modulus = 0, divisor(liar, q - i, spare - i + 1, lies)
        for j in range(spare - i + 1):
            residue += n * choose(liar, q - i, j)
        most = 2 * (most - (most - residue) % modulus if modulus else min(most, residue))
    return most


@step
def ask(liar: Liar, top: int, stage: int, sums: Numbers, cell: int, q: int) -> int:
    """Set up the frame above for some running sums up to a cell, as a game of their own."""
    child, shift = liar.sums[top + 1], len(sums) - 1 - cell
    for i in range(len(child)):
        child[i] = sums[i - shift] if i >= shift else 0
    liar.frames[top].stage = stage
    liar.frames[top + 1].q, liar.frames[top + 1].stage = q - 3 * shift, ENTER
    return ASK


@step
def enter(liar: Liar, top: int) -> int:
    """Settle a position without trying a question, if possible."""
    run, frame, sums = liar.run[0], liar.frames[top], liar.sums[top]
    k, q = len(sums) - 1, frame.q
    if sums[k] <= 1:
        return WON
    if q < 0 or weight(liar, sums, q) > 1 << q:
        return LOST
    if run.theorems:
        if sums[k - 1] <= 2:
            return WON
        sums[k] = sums[k - 1]  # Pennies are free.
    verdict = shortcut(liar, top)
    if verdict != GO_ON:
        return verdict
    n, facts = sums[k], liar.facts[facts_row(liar, sums, q)]
    if n <= facts[MOST_WON]:
        return WON
    if 0 < facts[LEAST_LOST] <= n:
        return LOST
    if n == facts[LAST_OPEN] and facts[ITS_EFFORT] >= run.effort:
        return OPEN
    frame.first, frame.last, frame.steps, frame.width = 0, k, 0, 2
    while not sums[frame.first]:
        frame.first += 1
    while frame.last and sums[frame.last - 1] == n:
        frame.last -= 1
    if recall_harder(liar, top):
        return conclude(liar, top, WON)
    if not run.theorems:
        return begin_round(liar, top)
    if weight(liar, sums, q) > heaviest(liar, n, k - frame.first, k - frame.last, q):
        return conclude(liar, top, LOST)
    return ask(liar, top, TRANSLATION, sums, k - 1, q)


@step
def recall_harder(liar: Liar, top: int) -> bool:
    """Take the question of a recent win that dominates the position, if there is one."""
    frame, sums = liar.frames[top], liar.sums[top]
    wins, cells = liar.wins[frame.q][frame.first], len(sums)
    for age in range(min(wins, RECENT)):
        harder, i = liar.recent[frame.q][frame.first][(wins - 1 - age) % RECENT], frame.first
        while i < cells and harder[i] >= sums[i]:
            i += 1
        if i == cells:
            for i in range(cells):
                liar.yes[top][i] = harder[cells + i]
            return True
    return False


@step
def note_win(liar: Liar, top: int) -> None:
    frame, sums = liar.frames[top], liar.sums[top]
    wins = liar.wins[frame.q]
    row = liar.recent[frame.q][frame.first][wins[frame.first] % RECENT]
    for i in range(len(sums)):
        row[i], row[len(sums) + i] = sums[i], liar.yes[top][i]
    wins[frame.first] += 1


@step
def conclude(liar: Liar, top: int, verdict: int) -> int:
    sums = liar.sums[top]
    n, facts = sums[len(sums) - 1], liar.facts[facts_row(liar, sums, liar.frames[top].q)]
    if verdict == WON:
        facts[MOST_WON] = n
        for i in range(len(sums)):
            facts[QUESTION + i] = liar.yes[top][i]
    elif verdict == LOST:
        facts[LEAST_LOST] = n
    else:
        facts[LAST_OPEN], facts[ITS_EFFORT] = n, liar.run[0].effort
    return verdict


@step
def binds(liar: Liar, sums: Numbers, end: int) -> bool:
    """Must the cells up to `end` win a game of their own?"""
    return bool(end == len(sums) - 1 or (liar.run[0].theorems != 0 and sums[end] >= 3))


@step
def below(sums: Numbers, cell: int) -> int:
    return int(sums[cell - 1]) if cell else 0


@step
def begin_round(liar: Liar, top: int) -> int:
    """Work out the weight that each reply has room for, before any chip is placed."""
    frame, sums = liar.frames[top], liar.sums[top]
    k, rooms = len(sums) - 1, liar.rooms[top][frame.first]
    for end in range(k + 1):
        liar.yes[top][end] = liar.no[top][end] = below(sums, end)
        if end >= frame.first and binds(liar, sums, end):
            m, need = frame.q - 1 - 3 * (k - end), 0
            spare = (end - frame.last - 1) * liar.run[0].theorems
            room = heaviest(liar, sums[k], end - frame.first, spare, m)
            for i in range(frame.first, end + 1):
                room -= choose(liar, m, end - i) * below(sums, i)
                need += choose(liar, m, end - i) * (sums[i] - below(sums, i))
            rooms[YES_ROOM][end], rooms[NO_ROOM][end], rooms[NEED][end] = room, room, need
    frame.cell, frame.cut, frame.unsure = frame.first, 0, 0
    open_cell(liar, top)
    return GO_ON


@step
def open_cell(liar: Liar, top: int) -> None:
    """Find the window for the cell in hand, and the value in it that balances the replies."""
    frame, sums = liar.frames[top], liar.sums[top]
    k, j = len(sums) - 1, frame.cell
    rooms, chips = liar.rooms[top][j], sums[j] - below(sums, j)
    low, high = 0, chips
    for end in range(k, j - 1, -1):
        if low > high or not binds(liar, sums, end):
            break
        m, yes, no = frame.q - 1 - 3 * (k - end), rooms[YES_ROOM][end], rooms[NO_ROOM][end]
        each = choose(liar, m, end - j)
        # The chips that are left change a weight only by multiples of this.
        unit = divisor(liar, m, end - frame.last, end - j) if end > frame.last else 1
        if yes < 0 or no < 0 or (unit > 1 and yes - yes % unit + no - no % unit < rooms[NEED][end]):
            high = -1
        elif each:
            high = min(high, yes // each) if yes < each * chips else high
            low = max(low, chips - no // each) if no < each * chips else low
    lean, alike = 0, True
    m = max(frame.q - 1 - 3 * (k - j), j - frame.first)
    for i in range(frame.first, j):
        lean += choose(liar, m, j - i) * (liar.yes[top][i] - liar.no[top][i])
        alike = alike and liar.yes[top][i] == liar.no[top][i]
    cell = liar.cells[top][j]
    # A set and its complement ask the same.
    cell.low, cell.high = max(low, (chips + 1) // 2) if alike else low, high
    cell.middle, cell.tries = (chips + 1 - lean) >> 1, 0
    cell.up = min(max(cell.middle, cell.low), high)
    cell.down = cell.up - 1


@step
def next_cell(liar: Liar, top: int) -> None:
    frame, sums = liar.frames[top], liar.sums[top]
    k, j = len(sums) - 1, frame.cell
    old, new = liar.rooms[top][j], liar.rooms[top][j + 1]
    inside, outside = liar.yes[top][j] - below(sums, j), liar.no[top][j] - below(sums, j)
    for end in range(j + 1, k + 1):
        if binds(liar, sums, end):
            each = choose(liar, frame.q - 1 - 3 * (k - end), end - j)
            new[YES_ROOM][end] = old[YES_ROOM][end] - each * inside
            new[NO_ROOM][end] = old[NO_ROOM][end] - each * outside
            new[NEED][end] = old[NEED][end] - each * (inside + outside)
    frame.cell += 1
    open_cell(liar, top)


@step
def next_value(frame: Record, cell: Record, effort: int) -> int:
    """The untried value of the cell that is nearest the middle, or -1."""
    cell.up, cell.down = max(cell.up, cell.low), min(cell.down, cell.high)
    if cell.up > cell.high and cell.down < cell.low:
        return -1
    if cell.tries >= frame.width or frame.steps > effort:
        frame.cut = 1
        return -1
    cell.tries, frame.steps = cell.tries + 1, frame.steps + 1
    nearer = cell.up - cell.middle < cell.middle - cell.down
    if cell.up <= cell.high and (cell.down < cell.low or nearer):
        cell.up += 1
        return int(cell.up) - 1
    cell.down -= 1
    return int(cell.down) + 1


@step
def ask_reply(liar: Liar, top: int, stage: int) -> int:
    frame, sums = liar.frames[top], liar.yes[top] if stage == YES else liar.no[top]
    end = len(sums) - 1 if frame.cell == frame.last else frame.cell
    return ask(liar, top, stage, sums, end, frame.q - 1)


@step
def in_opening(liar: Liar, top: int) -> bool:
    """Are there many chips, but no cell of light ones to fine-tune the weights with?

    Most values then lead to an empty window, so arithmetic goes before any search of a reply.
    """
    frame, sums = liar.frames[top], liar.sums[top]
    k = len(sums) - 1
    return bool(frame.last < k - 1 and liar.run[0].theorems != 0 and sums[k] > MANY)


@step
def effort_for(liar: Liar, top: int) -> int:
    return int(liar.run[0].effort) * (CHEAPER if in_opening(liar, top) else 1)


@step
def try_value(liar: Liar, top: int) -> int:
    """Try the next value of the cell in hand, or go back a cell, or end the round."""
    frame, sums, effort = liar.frames[top], liar.sums[top], effort_for(liar, top)
    j = frame.cell
    d = next_value(frame, liar.cells[top][j], effort)
    if d >= 0:
        liar.yes[top][j], liar.no[top][j] = below(sums, j) + d, sums[j] - d
        if j == frame.last or (binds(liar, sums, j) and not in_opening(liar, top)):
            return ask_reply(liar, top, YES)
        next_cell(liar, top)
    elif j > frame.first:
        frame.cell -= 1
    elif frame.cut and frame.steps <= effort:
        frame.width += (frame.width + 1) // 2
        return begin_round(liar, top)
    else:
        return conclude(liar, top, OPEN if frame.cut or frame.unsure else LOST)
    return GO_ON


@step
def hear(liar: Liar, top: int, verdict: int) -> int:
    """Go on with the verdict that a frame has waited for."""
    frame, sums = liar.frames[top], liar.sums[top]
    if frame.stage == TRANSLATION:
        return begin_round(liar, top) if verdict == WON else conclude(liar, top, verdict)
    cell = liar.cells[top][frame.cell]
    d = liar.yes[top][frame.cell] - below(sums, frame.cell)
    if verdict == OPEN:
        # Few open replies are put up with, or a bad question far above would never be revised.
        share = 4 if in_opening(liar, top) else 2
        frame.unsure, frame.steps = 1, frame.steps + effort_for(liar, top) // share
    elif verdict == LOST and frame.stage == YES:
        cell.high = d - 1
    elif verdict == LOST:
        cell.low = d + 1
    elif frame.stage == YES:
        return ask_reply(liar, top, NO)
    elif frame.cell == frame.last:
        note_win(liar, top)
        return conclude(liar, top, WON)
    else:
        next_cell(liar, top)
    return GO_ON


@kernel
def search_liar(liar: Liar, fuel: int) -> int:
    """Search on. The run's verdict is at first ASK, and when DONE that of frame 0."""
    run = liar.run[0]
    fuel += run.work
    while run.work < fuel:
        if liar.memo.stock[VACANCIES] <= 0:
            return MEMO_FULL
        run.work += 1
        if run.verdict == ASK:
            run.top += 1
            run.verdict = enter(liar, run.top)
        elif run.verdict == GO_ON:
            run.verdict = try_value(liar, run.top)
        elif run.top:
            run.top -= 1
            run.verdict = hear(liar, run.top, run.verdict)
        else:
            return DONE
    return PAUSED


@kernel
def root_facts(liar: Liar) -> int:
    """The row of facts for frame 0, once it is settled by a search."""
    return facts_row(liar, liar.sums[0], liar.frames[0].q)
