"""The options that single out some columns or rows: readings, costs, and what to drop."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import compress

from carole.reading.formats.grid import Grid, Sheet
from carole.reading.settings import Settings
from carole.reading.table.cells import Dialect, read_amounts
from carole.reading.table.columns import Role
from carole.reading.text import listing, matches, select, tidy
from carole.support.errors import InputError
from carole.support.wording import shown

MOSTLY = 70  # percent of a row's cells; with more unknown, it follows nearly every lead


def columns_named(sheet: Sheet, option: str, label: str) -> list[int]:
    """The columns that one use of an option names."""
    kind = sheet.source.axes[1]
    return select(sheet.source, option, label, kind, sheet.headings, sheet.column_numbers)


def questions_named(sheet: Sheet, option: str, label: str, asked: Sequence[int]) -> list[int]:
    """Likewise, where at least one must be a question."""
    found = sorted({*columns_named(sheet, option, label)} & {*asked})
    if not found:
        raise sheet.source.error(f"{option}: {shown(label)} is not among the questions.")
    return found


def roles_of(grid: Grid, sheet: Sheet, asked: Sequence[int], settings: Settings) -> list[Role]:
    """What the options and the file say about each column that is asked."""
    readings: dict[int, tuple[str, bool]] = {}
    uses = [(o, label) for o in ("measure", "states", "lists") for label in getattr(settings, o)]
    # A column's own name overrides a pattern.
    for option, label in sorted(uses, key=lambda use: "*" not in use[1]):
        use = option, "*" in label
        for c in questions_named(sheet, f"--{option}", label, asked):
            other, is_pattern = readings.get(c, use)
            if other != option and is_pattern == use[1]:
                raise sheet.source.error(
                    f"both --{other} and --{option} name it.", None, sheet.headings[c]
                )
            readings[c] = use
    orders: dict[int, list[str]] = {}
    for label in settings.ordered:
        states = ""
        if not matches(label, sheet.headings, ()):
            label, _, states = label.partition("=")
        order = states.split(";" if ";" in states else ",") if states else []
        orders |= dict.fromkeys(questions_named(sheet, "--ordered", label, asked), order)
    declared = {} if settings.transpose else grid.states
    return [
        Role(readings.get(c, ("",))[0], orders.get(c), declared.get(sheet.column_numbers[c], ()))
        for c in asked
    ]


def stated_costs(sheet: Sheet, asked: Sequence[int], settings: Settings) -> dict[int, Fraction]:
    """The costs that --cost gives, by column. The last word on a column holds."""
    costs: dict[int, Fraction] = {}
    for assignment in settings.cost:
        label, sign, amount = assignment.rpartition("=")
        if not sign:
            raise InputError(f"--cost: {shown(assignment)} is not of the form COLUMN=C.")
        (cost,) = read_amounts([amount], ["--cost"], "cost", None)
        costs |= dict.fromkeys(questions_named(sheet, "--cost", label, asked), cost)
    return costs


def without_rows(sheet: Sheet, places: set[int]) -> Sheet:
    """The sheet without the rows at these places."""
    if not places:
        return sheet
    kept = [row not in places for row in range(len(sheet.row_numbers))]
    columns = [tuple(compress(column, kept)) for column in sheet.columns]
    return replace(sheet, columns=columns, row_numbers=list(compress(sheet.row_numbers, kept)))


def rows_named(sheet: Sheet, named: int, settings: Settings) -> set[int]:
    """The places of the rows that --drop names."""
    source = sheet.source
    return {
        row
        for label in settings.drop
        for row in select(
            source, "--drop", label, source.axes[0], sheet.columns[named], sheet.row_numbers
        )
    }


def dropped_rows(
    sheet: Sheet, named: int, asked: Sequence[int], settings: Settings, dialect: Dialect
) -> set[int]:
    """The rows that the options leave out. Warn of any others that are mostly unknown."""
    source = sheet.source
    names = sheet.columns[named]
    dropped = rows_named(sheet, named, settings)
    if settings.literal:
        return dropped
    unknown: Counter[int] = Counter()
    for c in asked:
        if codes := {cell for cell in {*sheet.columns[c]} if dialect.is_any(cell)}:
            unknown.update(row for row, cell in enumerate(sheet.columns[c]) if cell in codes)
    most = MOSTLY if settings.max_unknown is None else settings.max_unknown
    unscored = {row for row, count in unknown.items() if 100 * count > most * len(asked)} - dropped
    if settings.max_unknown is not None:
        return dropped | unscored
    if unscored:
        worst_first = sorted(unscored, key=lambda row: (-unknown[row], row))
        listed = listing([*dict.fromkeys(tidy(names[row]) for row in worst_first)])
        rows = "1 row is" if len(unscored) == 1 else f"{len(unscored):,} rows are"
        source.warn(
            f"{rows} mostly unscored, with over {MOSTLY}% of the cells unknown: {listed}. Such a "
            "row follows nearly every lead, and makes the key long. --drop NAME leaves out one, "
            f"and --max-unknown {MOSTLY} all of them."
        )
    return dropped
