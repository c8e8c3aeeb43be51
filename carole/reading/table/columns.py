"""How each column is read: as a measurement, as percentages or as states; and what it asks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain

from carole.reading.formats.grid import Grid
from carole.reading.settings import Settings
from carole.reading.table import Cell, laboratory
from carole.reading.table.cells import (
    Cells,
    Column,
    Meanings,
    is_any,
    meanings,
    read_column,
    read_literally,
    without_zeros,
)
from carole.reading.table.doubts import warn_of_purpose, warn_of_replies
from carole.reading.table.measurements import (
    Measurement,
    decimal,
    detect_measurement,
    read_measurement,
    roughly,
    valued,
)
from carole.reading.table.phrases import phrases_in
from carole.reading.table.questions import (
    MOST_STATES,
    Question,
    both_sides,
    cuts,
    free_splits,
    measuring,
    ordered_splits,
    splitting,
)
from carole.reading.text import NUMBER, distinct, fold, listing, reply_key, tidy
from carole.support.budget import paced
from carole.support.characters import Character, Origin, Span

TICK = re.compile("[xX\N{MULTIPLICATION SIGN}✓✔☑✅√•●]\ufe0f?")
GAP = "not applicable"


@dataclass(frozen=True)
class Role:
    """What the options and the file say about one column."""

    reading: str = ""  # "measure", "states" or "lists", if an option names it
    order: Sequence[str] | None = None  # with --ordered: the states, if it lists them
    declared: Sequence[str] = ()  # its states, in the file's order


@dataclass(frozen=True)
class Asked:
    """A question as a table holds it."""

    text: str
    origin: Origin
    column: Column
    key: Callable[[str], str]  # replies with the same key are one


@dataclass
class Reader:
    """Reads the columns of one table, and remembers how, for the rules of its result."""

    grid: Grid
    settings: Settings
    characters: list[Character] = field(default_factory=list)
    asked: list[Asked] = field(default_factory=list)
    measured: list[str] = field(default_factory=list)
    percentages: list[str] = field(default_factory=list)
    ordered: list[str] = field(default_factory=list)
    capped: list[str] = field(default_factory=list)  # not all of whose splits are tried

    def read(self, columns: Sequence[Cells], roles: Sequence[Role]) -> None:
        """Read all the columns."""
        settings = self.settings
        free = [c for c, role in zip(columns, roles, strict=True) if not role.reading]
        if settings.literal or settings.earlier:
            free = []
        preset = self.read_percentages(free)
        if self.grid.states:
            free = []
        signs = next(filter(None, map(laboratory.signs_of, free)), None)
        guessing = {cells.heading for cells in free}
        tolerance = (settings.tolerance or Fraction(0)) / 100
        for cells, role in zip(paced(columns, lambda c: len(c.cells)), roles, strict=True):
            if role.reading == "measure":
                self.measure(cells, read_measurement(cells, tolerance, valued(cells)))
            elif cells.heading in preset or cells.heading not in guessing:
                self.classify(cells, role, preset.get(cells.heading, {}))
            elif role.order is None and (found := detect_measurement(cells, tolerance)):
                self.measure(cells, found)
            else:
                self.classify(cells, role, laboratory.coded_meanings(cells, signs))
        if tolerance and not self.measured:
            columns[0].source.warn("--tolerance has no ranges to widen. --measure names a column.")
        if not self.asked:
            # A game needs a question, even if none tells anything.
            character = self.characters[0]
            allowed = dict.fromkeys(character.cells, ("any",))
            self.add(columns[0], [Question(character.name, Origin(character, ("any",)), allowed)])

    def read_percentages(self, columns: Sequence[Cells]) -> dict[str, Meanings]:
        """With --percent, what the cells of each such column mean. Without it, only a warning."""
        source = self.grid.source
        least = self.settings.percent
        if least is None:
            found = [] if self.grid.states else laboratory.look_like_percentages(columns)
            if found:
                source.warn(
                    f"the percentages in {listing([cells.heading for cells in found])} are taken "
                    "for replies, so 98 and 99 differ. For shares of positive tests, give "
                    "--percent 90; for amounts, --measure."
                )
            return {}
        if not (found := laboratory.percent_columns(columns)):
            raise source.error("--percent: no column holds percentages.")
        self.percentages = [cells.heading for cells in found]
        if not laboratory.is_marked(found[0]):
            source.warn(f"no column has a % sign, so --percent reads {listing(self.percentages)}.")
        whole = 1 if laboratory.are_shares(found) else 100
        if whole == 1:
            source.warn("no percentage is over 1, so 0.9 is read as 90%.")
        return {c.heading: laboratory.percent_meanings(c, least, whole) for c in found}

    def measure(self, cells: Cells, measurement: Measurement) -> None:
        """Add a measurement, and a question for each of its cuts."""
        character = measurement.character
        self.characters.append(character)
        self.measured.append(character.name)
        at = cuts(cell for cell in character.cells if isinstance(cell, Span))
        self.require_room(cells, len(at))
        self.add(cells, list(measuring(measurement, at)))

    def classify(self, cells: Cells, role: Role, special: Meanings) -> None:
        """Add a column of states, and its questions. Some cells have a `special` meaning."""
        column, key = self.read_states(cells, role, special)
        warn_of_purpose(cells, column)
        blank = self.name_of_blank(column, role)
        column = with_blank_named(column, blank)
        natural = natural_order(column.replies, blank, role.declared)
        states = natural or column.replies
        if role.order is not None:
            states = self.given_order(cells, role.order, states, blank, bool(natural))
        character = character_of(cells.heading, column, states)
        self.characters.append(character)
        if not self.settings.two_way:
            self.asked.append(Asked(cells.heading, Origin(character, states), column, key))
        elif len(states) == 2:
            origin = Origin(character, states, sides=(states[:1], states[1:]))
            self.asked.append(Asked(cells.heading, origin, column, key))
        else:
            if role.order is not None:
                self.ordered.append(cells.heading)
                sides = ordered_splits(states, blank)
            else:
                sides = free_splits(character)
                if len(states) > MOST_STATES:
                    self.capped.append(cells.heading)
                # The wording of a question must not depend on the order of the rows.
                states = natural or tuple(sorted(states, key=lambda s: (s == blank, key(s))))
            self.require_room(cells, len(sides))
            self.add(cells, list(splitting(character, both_sides(sides, states))), key)

    def read_states(
        self, cells: Cells, role: Role, special: Meanings
    ) -> tuple[Column, Callable[[str], str]]:
        """A column's replies, and the key by which they are compared."""
        if self.settings.literal:
            return read_literally(cells.cells), str
        if role.reading == "states" and not self.grid.states:
            unknown = cells.dialect.unknown
            meant: Meanings = {t: None if reply_key(t) in unknown else [t] for t in cells.rows}
            doubt = "is taken for one reply, as --states says. --unknown makes it allow any."
            cells.warn_of({text: doubt for text in cells.rows if meant[text] and is_any(text)})
            return read_column(cells, meant, str), str
        key = fold if self.is_plain(role) else reply_key
        meant = meanings(cells) | special
        workbook_key = (lambda reply: key(without_zeros(reply))) if self.grid.workbook else key
        column = read_column(cells, meant, workbook_key)
        warn_of_replies(cells, meant, column)
        return column, key

    def is_plain(self, role: Role) -> bool:
        """Is the column to be read just as the first release did?"""
        return self.settings.earlier or role.reading == "lists"

    def name_of_blank(self, column: Column, role: Role) -> str:
        """What a key should call a column's blank, if it is a gap or the lack of a tick."""
        if self.settings.literal or self.is_plain(role) or "" not in column.replies:
            return ""
        if self.grid.states:
            return distinct([*column.replies, GAP], fold)[-1]
        marks = [reply for reply in column.replies if reply]
        return "no" if len(marks) == 1 and TICK.fullmatch(marks[0]) and not role.reading else ""

    def given_order(
        self, cells: Cells, order: Sequence[str], states: tuple[str, ...], blank: str, sure: bool
    ) -> tuple[str, ...]:
        """The states of a column that --ordered names. It is `sure` of an order that it found."""
        scale = [state for state in states if state != blank]
        if not order:
            if not self.settings.two_way:
                cells.warn("--ordered changes the questions only with --two-way.")
            elif not sure and len(scale) > 2:
                cells.warn(
                    f"its states are taken in the order {listing(scale)}, as they first appear. "
                    "--ordered COLUMN=first,second,... gives another."
                )
            return states
        places = {reply_key(state): place for place, state in enumerate(order)}
        if lacking := [state for state in scale if reply_key(state) not in places]:
            complaint = f"--ordered gives no place to {listing(lacking)}."
            raise cells.source.error(complaint, None, cells.heading)
        return tuple(sorted(states, key=lambda state: places.get(reply_key(state), len(order))))

    def require_room(self, cells: Cells, questions: int) -> None:
        """Refuse to make more questions than a table may have."""
        total = len(self.asked) + questions
        limits = cells.source.limits
        if excess := limits.excess(columns=total, cells=total * len(cells.cells)):
            complaint = f"it gives {questions:,} questions, and with them {excess}"
            raise cells.source.error(complaint, None, cells.heading)

    def add(
        self, cells: Cells, questions: list[Question], key: Callable[[str], str] = reply_key
    ) -> None:
        """Add questions that were made from a column."""
        for question in questions:
            column = question.column()
            kinds = dict.fromkeys(column)
            overlap = None
            if several := next((cell for cell in kinds if len(cell) > 1), None):
                overlap = cells.allows_several(tidy(cells.cells[column.index(several)]))
            replies = tuple(dict.fromkeys(chain(*kinds)))
            made = Column(replies, column, overlap)
            self.asked.append(Asked(question.text, question.origin, made, key))

    def rules(self) -> list[str]:
        """The sentences that say how columns were read, and so among which questions to choose."""
        settings = self.settings
        rules = []
        if self.measured:
            rules.append(f"Measured, with a question for any cut: {listing(self.measured)}.")
            if settings.tolerance:
                rules.append(f"Each range is widened by {decimal(settings.tolerance)}%.")
        if settings.percent is not None:
            rules.append(
                f"In {listing(self.percentages)}, {decimal(settings.percent)}% or more is +, "
                f"{decimal(100 - settings.percent)}% or less is -, and the rest allow both."
            )
        if settings.two_way:
            rules.append(
                "The optimum is among two-way questions, each answered afresh, that split one "
                "column's states in any way."
            )
        if self.ordered:
            rules.append(f"Split only in their order: {listing(self.ordered)}.")
        if self.capped:
            rules.append(
                f"With over {MOST_STATES} states, only one state or one cell's states are set "
                f"against the rest: {listing(self.capped)}."
            )
        return rules


def with_blank_named(column: Column, name: str) -> Column:
    """The column with another reply in place of its blank."""
    if not name:
        return column

    def renamed(cell: Cell) -> Cell:
        return tuple(reply or name for reply in cell)

    cells = {cell: renamed(cell) for cell in dict.fromkeys(column.cells)}
    by_row = tuple(map(cells.__getitem__, column.cells))
    return replace(column, replies=renamed(column.replies), cells=by_row)


def natural_order(
    replies: Sequence[str], blank: str, declared: Sequence[str]
) -> tuple[str, ...] | None:
    """The replies as they were declared, or ascending if they are numbers. A blank comes last."""
    if declared:
        places = {reply_key(state): place for place, state in enumerate(declared)}
        return tuple(sorted(replies, key=lambda r: places.get(reply_key(r), len(declared))))
    values: dict[str, Fraction | float] = {}
    units = set()
    for reply in replies:
        if reply == blank:
            continue
        if NUMBER.fullmatch(reply):
            values[reply] = float(reply.replace(",", "."))
        elif intervals := roughly(phrases := phrases_in(reply) or []):
            values[reply] = intervals[0][0][0]
            units.add(phrases[0].amounts[0].unit)
        else:
            return None
    if len(units - {""}) > 1:
        return None
    return tuple(sorted(replies, key=lambda r: (r == blank, values.get(r, 0), r)))


def character_of(name: str, column: Column, states: tuple[str, ...]) -> Character:
    """What a column says of each row, with states in their order."""
    if not column.overlap and not column.unknown:
        return Character(name, states, column.cells)
    places = {state: place for place, state in enumerate(states)}
    in_order = {cell: tuple(sorted(cell, key=places.__getitem__)) for cell in {*column.cells}}
    unknown = column.unknown or [False] * len(column.cells)
    rows = zip(column.cells, unknown, strict=True)
    return Character(name, states, tuple(None if gap else in_order[cell] for cell, gap in rows))
