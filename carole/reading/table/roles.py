"""Which columns are names, weights and questions; and which rows are objects and costs."""

import re
from collections.abc import Sequence
from fractions import Fraction

from carole.reading.formats.grid import FAULT, Grid, Sheet, lay_out
from carole.reading.settings import Settings
from carole.reading.table import Table
from carole.reading.table.cells import Cells, Dialect, read_amounts
from carole.reading.table.choices import (
    columns_named,
    dropped_rows,
    questions_named,
    roles_of,
    rows_named,
    stated_costs,
    without_rows,
)
from carole.reading.table.columns import Reader
from carole.reading.table.doubts import warn_if_turned
from carole.reading.text import (
    NUMBER,
    choose,
    could_be_names,
    distinct,
    fold,
    gist,
    listing,
    matches,
    reply_key,
    tidy,
)
from carole.support.wording import shown

SUMMARY = re.compile(r"((grand |sub)?totals?|sum|average|mean):?")
NAMES = re.compile(
    r"((scientific|latin|botanical|common|english|full|species|taxon) ?)?names?"
    r"|species|taxon|taxa|binomial|organism|strain|object"
)
RANK = re.compile(r"(sub)?(kingdom|phylum|class|order|family|tribe|genus|group)")
SERIAL = re.compile(r"(.* )?id|no|nr|number|#|index")


def interpret(grid: Grid, settings: Settings) -> Table:
    """The table that a grid of cells stands for."""
    sheet = lay_out(grid, settings)
    source = sheet.source
    named, weighed, ignored, asked = assign_columns(sheet, settings, grid.names)
    unknown = {*map(reply_key, settings.unknown), *([""] if settings.blank == "unknown" else [])}
    dialect = Dialect(frozenset(unknown), settings.split, grid.separator, bool(grid.states))
    used = [named, *asked] + ([] if weighed is None else [weighed])
    if grid.workbook:
        refuse_faults(without_rows(sheet, rows_named(sheet, named, settings)), used)
    headings = name_questions(sheet, asked)
    costs, sheet = take_costs(sheet, named, dict(zip(asked, headings, strict=True)), settings, grid)
    if not settings.literal and not grid.framed:
        sheet = without_total(sheet, named)
    if not sheet.row_numbers:
        raise source.error("there are headings, but no object below them.")
    source.require(rows=len(sheet.row_numbers), columns=len(sheet.headings))
    source.require(cells=len(sheet.row_numbers) * len(asked))
    dropped = dropped_rows(sheet, named, asked, settings, dialect)
    left_out = [tidy(sheet.columns[named][row]) for row in sorted(dropped)]
    sheet = without_rows(sheet, dropped)
    if not sheet.row_numbers:
        raise source.error("every object is left out.")
    names = read_names(sheet, named, asked, settings)
    weights = None if weighed is None else read_weights(sheet, weighed, grid.separator)
    if not settings.transpose:
        warn_of_exclusions(grid, sheet, asked)
        if not grid.states and settings.names is None:
            warn_if_turned(sheet, named, asked)
    reader = Reader(grid, settings)
    columns = [
        Cells(source, heading, sheet.columns[c], sheet.row_numbers, dialect)
        for c, heading in zip(asked, headings, strict=True)
    ]
    reader.read(columns, roles_of(grid, sheet, asked, settings))
    questions = reader.asked
    overlap = next((q.column.overlap for q in questions if q.column.overlap), None)
    unasked = [sheet.headings[c] for c in ignored]
    return Table(
        source=source.name,
        names=names,
        questions=tuple(distinct(q.text for q in questions)),
        replies=tuple(q.column.replies for q in questions),
        columns=tuple(q.column.cells for q in questions),
        keys=tuple(q.key for q in questions),
        characters=tuple(reader.characters),
        origins=tuple(q.origin for q in questions),
        weights=weights,
        costs=tuple(costs[q.origin.character.name] for q in questions) if costs else None,
        literal=settings.literal,
        overlap=overlap,
        rules=(*state_rules(settings, unasked, left_out, overlap is not None), *reader.rules()),
        notes=tuple(source.notes),
    )


def take_costs(
    sheet: Sheet, named: int, headings: dict[int, str], settings: Settings, grid: Grid
) -> tuple[dict[str, Fraction], Sheet]:
    """The cost of each column that is asked, if any is given; and the sheet without their row."""
    costs = stated_costs(sheet, list(headings), settings)
    if settings.costs is not None:
        row = find_costs(sheet, named, settings.costs)
        rest = [c for c in headings if c not in costs]
        places = [sheet.source.place(sheet.row_numbers[row], headings[c]) for c in rest]
        cells = [sheet.columns[c][row] for c in rest]
        costs |= zip(rest, read_amounts(cells, places, "cost", grid.separator), strict=True)
        sheet = without_rows(sheet, {row})
    return {text: costs.get(c, Fraction(1)) for c, text in headings.items() if costs}, sheet


def warn_of_exclusions(grid: Grid, sheet: Sheet, asked: list[int]) -> None:
    """Warn of the characters that are asked, though the file excludes them."""
    if found := [c for c in asked if sheet.column_numbers[c] in grid.excluded]:
        listed = listing([sheet.headings[c] for c in found])
        numbers = ",".join(str(sheet.column_numbers[c]) for c in found)
        sheet.source.warn(
            f"its EXSET excludes {listed}, which is not obeyed. Give --ignore {numbers}."
        )


def refuse_faults(sheet: Sheet, used: list[int]) -> None:
    """Refuse a workbook's cell that has no value, if it is in a column that is `used`."""
    for c in used:
        if (heading := sheet.headings[c]).startswith(FAULT):
            raise sheet.source.error(heading[1:], sheet.top, str(sheet.column_numbers[c]))
        for number, cell in zip(sheet.row_numbers, sheet.columns[c], strict=True):
            if cell.startswith(FAULT):
                raise sheet.source.error(cell[1:], number, heading)


def state_rules(
    settings: Settings, ignored: list[str], dropped: list[str], overlaps: bool
) -> tuple[str, ...]:
    """The sentences that tell, in a result, how the table was read."""
    rules = {
        "Each row is an object, and each cell one reply as written.": settings.literal,
        "Rows with one name are one object.": not settings.literal,
        "An object may give any reply that its cell allows.": overlaps,
        "A blank allows any reply.": settings.blank == "unknown",
        f"Not asked: {listing(ignored)}.": bool(ignored),
        f"Left out: {listing(dropped)}.": bool(dropped),
    }
    return tuple(rule for rule, holds in rules.items() if holds)


def assign_columns(
    sheet: Sheet, settings: Settings, named: int
) -> tuple[int, int | None, list[int], list[int]]:
    """The column of names, that of weights, those that are ignored, and the questions."""
    source = sheet.source
    headings = sheet.headings
    numbers = sheet.column_numbers

    def column(option: str, label: str) -> int:
        return choose(source, option, label, source.axes[1], headings, numbers)

    ignored = {c for label in settings.ignore for c in columns_named(sheet, "--ignore", label)}
    weighed = None if settings.weights is None else column("--weights", settings.weights)
    counter = has_row_counter(sheet)
    if settings.names is not None:
        named = column("--names", settings.names)
    else:
        free = [c for c in (named, *range(len(headings))) if c != weighed and c not in ignored]
        free = [c for c in free if c or not counter]
        if not free:
            raise source.error("no column is left for the names.")
        first = free[0]
        named = first if settings.earlier or settings.literal else headed_as_names(sheet, free)
        if named != first:
            ignored |= displace(sheet, first, named)
        elif named:
            source.warn("this is taken for the names. --names chooses.", None, headings[named])
    if named == weighed:
        raise source.error("--names and --weights name the same column.")
    skipped = {named, weighed, *ignored}
    if counter and 0 not in skipped:
        source.warn(f"{source.axes[1]} {numbers[0]} only numbers the objects, so it is left out.")
        skipped.add(0)
    asked = [c for c in range(len(headings)) if c not in skipped]
    if settings.only:
        only = {
            c for label in settings.only for c in questions_named(sheet, "--only", label, asked)
        }
        ignored |= {*asked} - only
        asked = sorted(only)
    if not asked:
        raise source.error("there are no questions: no column is left beside the names.")
    return named, weighed, sorted(ignored - {named}), asked


def plain_heading(sheet: Sheet, column: int) -> str:
    return fold(re.sub("[_.]", " ", sheet.headings[column]))


def headed_as_names(sheet: Sheet, free: list[int]) -> int:
    """The first of these columns, unless a later one is headed as names are, and may be them."""
    first = free[0]
    heading = plain_heading(sheet, first)
    if not heading or NAMES.fullmatch(heading):
        return first
    # Pets may have their own names first, and their species as a question.
    names_nothing = RANK.fullmatch(heading) or SERIAL.fullmatch(heading)
    least = 1 if names_nothing else len({*sheet.columns[first]})
    for c in free:
        if NAMES.fullmatch(plain_heading(sheet, c)):
            texts = {*map(tidy, sheet.columns[c])}
            if len(texts) >= least and "" not in texts and not all(map(NUMBER.fullmatch, texts)):
                return c
    return first


def displace(sheet: Sheet, first: int, named: int) -> set[int]:
    """Warn that the names are not in the first column. Return that one, if it is no question."""
    heading = shown(sheet.headings[first])
    serial = SERIAL.fullmatch(plain_heading(sheet, first))
    fate = f"{heading} is left out" if serial else f"{heading} for a question"
    hint = "--names chooses." if serial else "--names chooses, and --ignore leaves one out."
    sheet.source.warn(
        f"this is taken for the names, and {fate}. {hint}", None, sheet.headings[named]
    )
    owners: dict[str, str] = {}
    for number, name, cell in zip(
        sheet.row_numbers, sheet.columns[named], sheet.columns[first], strict=True
    ):
        if not serial and owners.setdefault(tidy(name), fold(cell)) != fold(cell):
            doubt = (
                f"the rows named {shown(name)} are taken for one object, but differ in {heading}."
            )
            sheet.source.warn(doubt, number)
            break
    return {first} if serial else set()


def has_row_counter(sheet: Sheet) -> bool:
    """pandas and R write the rows' numbers first, without a heading, and the names after them."""
    if len(sheet.headings) < 3 or sheet.headings[0] not in ("", "Unnamed: 0"):
        return False
    counts, names = sheet.columns[:2]
    in_turn = (counts == tuple(map(str, range(start, start + len(counts)))) for start in (0, 1))
    return any(in_turn) and 2 * len({*names}) > max(len(names), 4)


def name_questions(sheet: Sheet, asked: list[int]) -> list[str]:
    """The headings, with repeated ones numbered."""
    source = sheet.source
    kind = sheet.source.axes[1]
    texts = [sheet.headings[c] for c in asked]
    numbers = [sheet.column_numbers[c] for c in asked]
    if "" in texts:
        number = numbers[texts.index("")]
        hint = f"Give it one, or leave it out with --ignore {number}."
        raise source.error(f"{kind} {number} has no heading. {hint}", sheet.top)
    names = distinct(texts)
    recurring = sum(sheet.headings[c] in sheet.columns[c] for c in asked)
    if sheet.top is not None and 2 * recurring > len(asked):
        how_many = "every heading is" if recurring == len(asked) else "most headings are"
        doubt = f"{how_many} also a reply below it. Is the row of headings missing?"
        doubt += " --header 0 says so."
        if names != texts:
            raise source.error(doubt, sheet.top)
        source.warn(doubt, sheet.top)
    for number, text, name in zip(numbers, texts, names, strict=True):
        if name != text:
            source.warn(f"{kind} {number} repeats a heading, so it is called {name!r}.", sheet.top)
    return names


def find_costs(sheet: Sheet, named: int, label: str) -> int:
    """The row that --costs names, in the column of names or else in the first column."""
    labels = sheet.columns[named]
    if not matches(label, labels, sheet.row_numbers):
        labels = sheet.columns[0]
    return choose(sheet.source, "--costs", label, sheet.source.axes[0], labels, sheet.row_numbers)


def without_total(sheet: Sheet, named: int) -> Sheet:
    """A last row is no object if it is called a total and holds only sums, or nothing."""
    if len(sheet.row_numbers) < 3:
        return sheet
    name = sheet.columns[named][-1]
    if not SUMMARY.fullmatch(fold(name)):
        return sheet
    others = [column for c, column in enumerate(sheet.columns) if c != named and tidy(column[-1])]
    if not all(map(ends_in_sum, others)):
        return sheet
    sheet.source.warn(f"{shown(name)} is taken for a total, and left out.", sheet.row_numbers[-1])
    return without_rows(sheet, {len(sheet.row_numbers) - 1})


def ends_in_sum(column: Sequence[str]) -> bool:
    texts = [text for text in map(tidy, column) if text]
    if not all(len(text) < 30 and NUMBER.fullmatch(text) for text in texts):
        return False
    *terms, total = (Fraction(text.replace(",", ".")) for text in texts)
    return sum(terms) == total


def read_names(sheet: Sheet, named: int, asked: list[int], settings: Settings) -> tuple[str, ...]:
    """The name of each row, with warnings about rows that may be no objects."""
    source = sheet.source
    blank = []
    special = []
    alike = dict[str, tuple[int, str]]()
    gists = dict[str, str]()
    for row, (number, cell) in enumerate(zip(sheet.row_numbers, sheet.columns[named], strict=True)):
        if not (name := tidy(cell)):
            hint = other_names(sheet, asked) or "For another form of an object, repeat its name."
            raise source.error(f"the object has no name. {hint}", number)
        if len(asked) > 1 and not any(tidy(sheet.columns[c][row]) for c in asked):
            blank.append((number, f"{shown(name)} has only blanks, but is taken for an object."))
        elif SUMMARY.fullmatch(name.casefold()):
            doubt = f"{shown(name)} looks like a summary, but is taken for an object."
            special.append((number, doubt))
        elif name.casefold() in ("cost", "costs") and settings.costs is None:
            special.append((number, f"{shown(name)} is taken for an object. See --costs."))
        like = name if settings.literal else gists.setdefault(gist(name), name)
        if like != name:
            doubt = f"{shown(name)} and {shown(like)} are taken for different objects."
            alike.setdefault(name, (number, doubt))
    if settings.names is None and (unsure := doubt_names(sheet, named, asked)):
        source.warn(f"this is taken for the names, {unsure}", None, sheet.headings[named])
    for doubts in (blank, special, list(alike.values())):
        source.warn_of(doubts)
    return sheet.columns[named] if settings.literal else tuple(map(tidy, sheet.columns[named]))


def doubt_names(sheet: Sheet, named: int, asked: list[int]) -> str | None:
    """The reason, if there is one, to doubt that this column holds the names."""
    names = {*sheet.columns[named]}
    rows = len(sheet.row_numbers)
    if len(names) < rows and any(names <= {*sheet.columns[c]} for c in asked):
        return "though they look like replies. Is the column of names missing?"
    if len(names) < rows > 4 and (hint := other_names(sheet, asked)):
        return f"though they repeat. {hint}"
    return None


def other_names(sheet: Sheet, asked: list[int]) -> str | None:
    """A hint that names a question whose cells would do as names, if there is one."""
    found = (sheet.headings[c] for c in asked if could_be_names(sheet.columns[c]))
    return next((f"If the names are under {shown(text)}, --names says so." for text in found), None)


def read_weights(sheet: Sheet, column: int, separator: str | None) -> tuple[Fraction, ...]:
    heading = sheet.headings[column]
    places = [sheet.source.place(number, heading) for number in sheet.row_numbers]
    weights = read_amounts(sheet.columns[column], places, "weight", separator)
    if not any(weights):
        raise sheet.source.error("every weight is 0.", None, heading)
    return weights
