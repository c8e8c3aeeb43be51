"""Columns of numbers and ranges: their exact values, and when a column is taken for one."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from math import inf

from carole.reading.table.cells import DECIMAL_COMMA, EITHER, Cells, bracketed, quoted
from carole.reading.table.phrases import Phrase, embedded_phrases, has_decimal_commas, phrases_in
from carole.reading.table.units import Unit, heading_unit, is_known, unit_named
from carole.reading.text import fold, listing, reply_key
from carole.support.characters import Character, Span
from carole.support.errors import InputError
from carole.support.wording import shown

NO_VALUE = {"-", "na", "n/a", "n.a.", "nd", "n/d", "n.d.", "nan", "null", "#n/a"}
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
DATE = re.compile(  # as a spreadsheet stores or shows one
    rf"[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}|[0-9]{{1,2}}([/.])[0-9]{{1,2}}\1(?:19|20)[0-9]{{2}}"
    rf"|[0-9]{{1,2}}-{MONTH}(?:-[0-9]{{2,4}})?|{MONTH}-[0-9]{{1,2}}",
    re.IGNORECASE,
)
BECAME_DATE = "is a date among numbers. A spreadsheet turns a range such as 4-5 into one"
GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]*\.?[0-9]+(?:e.*)?")
COUNTED = re.compile(r"\b(?:number|count|num|no|nr|n)\b|#|[^siu]s$")  # in a heading

# An end of a range, and 1 or -1 if it lies just above or below that number.
End = tuple[Fraction | float, int]
Interval = tuple[End, End]


@dataclass(frozen=True)
class Measurement:
    """A column of ranges."""

    character: Character
    unit: str  # as it is printed after a number, with any space
    counts: bool  # its values are whole numbers


@dataclass
class Scale:
    """What the numbers and units of one column mean."""

    cells: Cells
    phrases: Mapping[str, list[Phrase]]  # by the cell's text
    guesses: dict[str, tuple[int, str]] = field(default_factory=dict)  # the first of each kind

    def __post_init__(self) -> None:
        amounts = {a for found in self.phrases.values() for p in found for a in p.amounts}
        numbers = {amount.number.lstrip("+-") for amount in amounts}
        clear = [number for number in numbers if not EITHER.fullmatch(number)]
        self.commas = any(map(DECIMAL_COMMA.fullmatch, clear))
        self.points = any("." in n and not DECIMAL_COMMA.fullmatch(n) for n in clear)
        self.used = {unit_named(amount.unit) for amount in amounts if amount.unit}
        self.stated = heading_unit(self.cells.heading, self.used)
        # The smallest, so that the order of the rows makes no difference; a plural if there is one.
        by_size = sorted(self.used, key=lambda u: (not is_known(u), u.size, -len(u.name), u.name))
        self.unit: Unit | None = self.stated or next(iter(by_size), None)

    def guess(self, kind: str, text: str, message: str) -> None:
        self.guesses.setdefault(kind, (self.cells.rows[text], f"in {shown(text)}, {message}"))

    def number(self, written: str, text: str) -> Fraction:
        """The value of a number in the cell `text`."""
        sign = -1 if written.startswith("-") else 1
        digits = re.sub("[ ']", "", written.lstrip("+-").lower())
        separator = self.cells.dialect.separator
        decimal_comma = bool(DECIMAL_COMMA.fullmatch(digits))
        if EITHER.fullmatch(digits):
            mark = digits[-4]
            if self.commas == self.points:
                unsure = separator == ";" or (mark == "," and separator != ",") or self.commas
            else:
                unsure = self.commas and mark == "."
            if unsure:
                whole = digits.replace(mark, "")
                raise self.cells.error(
                    text,
                    f"is ambiguous, since {shown(mark)} may mark decimals or thousands. "
                    f"Write {whole} or {digits}0.",
                )
            decimal_comma = decimal_comma and self.commas
            if mark == "," and not decimal_comma:
                self.guess("thousands", text, "the comma is taken to mark thousands.")
        if decimal_comma:
            if separator != ";":
                self.guess("decimals", text, "the comma is taken to mark decimals.")
            return sign * Fraction(digits.replace(".", "").replace(",", "."))
        if not GROUPED.fullmatch(digits):
            raise self.cells.error(text, "is not a number that can be understood.")
        return sign * Fraction(digits.replace(",", ""))

    def factor(self, written: str, text: str) -> Fraction:
        """What turns a number with this unit, or with none, into the column's unit."""
        if self.unit is None or (self.stated and not written):
            return Fraction(1)
        if not written:
            names = listing(sorted({unit.name for unit in self.used}))
            if len(self.used) > 1 or not is_known(self.unit):
                raise self.cells.error(text, f"has no unit, while other cells have {names}.")
            self.guess("unit", text, f"the unit is taken to be {names}, as in other cells.")
            return Fraction(1)
        unit = unit_named(written)
        if unit.quantity != self.unit.quantity:
            raise self.cells.error(
                text,
                f"has the unit {shown(written)}, which cannot be turned into {self.unit.name}.",
            )
        return unit.size / self.unit.size

    def intervals(self, text: str) -> list[Interval]:
        """Those that a cell allows, in the column's unit."""
        found = []
        for phrase in self.phrases[text]:
            values = []
            for number, unit in phrase.amounts:
                value = self.number(number, text)
                values.append(value * self.factor(unit, text) if value or unit else value)
            if (interval := interval_of(phrase, values)) is None:
                raise self.cells.error(text, "is not a range, since its numbers descend.")
            found.append(interval)
        return found


def interval_of(phrase: Phrase, values: list[Fraction]) -> Interval | None:
    """The interval of a phrase whose amounts have these values, unless they are out of order."""
    if phrase.margin:
        values = [values[0] - values[1], values[0] + values[1]]
    if any(a > b for a, b in pairwise(values)):
        return None
    low = -inf if phrase.unbounded == "below" else values[0]
    high = inf if phrase.unbounded == "above" else values[-1]
    return (low, int(phrase.excludes_low)), (high, -int(phrase.excludes_high))


def roughly(phrases: Iterable[Phrase]) -> list[Interval]:
    """Intervals that take no notice of units, and take the last comma or point for decimals."""

    def value(number: str) -> Fraction:
        return Fraction(re.sub(r"[ ']|[.,](?=.*[.,])", "", number).replace(",", "."))

    found = (interval_of(p, [value(amount.number) for amount in p.amounts]) for p in phrases)
    return [interval for interval in found if interval]


def overlap(intervals: Mapping[str, list[Interval]]) -> bool:
    """Do two ranges share a value, though they would be different replies? Keys are cells."""
    different = {
        (low, high, reply_key(text) if low != high and len(found) == 1 else "")
        for text, found in intervals.items()
        for low, high in found
    }
    return any(later[0] <= earlier[1] for earlier, later in pairwise(sorted(different)))


def parse(cells: Cells, texts: Iterable[str]) -> dict[str, list[Phrase] | None]:
    """The phrases in each of these cells, or None for one that cannot be understood."""
    commas = any(map(has_decimal_commas, cells.rows))
    parsed: dict[str, list[Phrase] | None] = {}
    for text in texts:
        found = [phrases_in(item, commas) for item in quoted(text) or cells.dialect.parted(text)]
        parsed[text] = [p for part in found for p in part or ()] if all(found) else None
    return parsed


def valued(cells: Cells) -> list[str]:
    """The cells that are meant to hold a value."""

    def is_void(text: str) -> bool:
        return not text or cells.dialect.is_any(text) or reply_key(text) in NO_VALUE

    def items(text: str) -> list[str]:
        return quoted(text) or bracketed(text) or text.split(";")

    return [t for t in cells.rows if not is_void(t) and not any(map(is_void, items(t.strip(";"))))]


def scale_of(cells: Cells, parsed: Mapping[str, list[Phrase] | None]) -> Scale:
    """The scale of these cells, all of which must be understood."""
    for text, found in parsed.items():
        if found is None and DATE.fullmatch(text):
            raise cells.error(text, f"{BECAME_DATE}. Type it again as text.")
        if found is None:
            hint = "Write it as in 4-8, or name it with --unknown."
            raise cells.error(text, f"is not a number or a range. {hint}")
    return Scale(cells, {text: found for text, found in parsed.items() if found})


def read_measurement(cells: Cells, tolerance: Fraction, texts: list[str]) -> Measurement:
    """The ranges in these `texts`, widened by a share of each end. Other cells allow any value."""
    scale = scale_of(cells, parse(cells, texts))
    name = scale.unit.name if scale.unit else ""
    unit = f" {name}" if name[:1].isalpha() or name[1:] else name
    spans = {text: hull(scale.intervals(text), tolerance, unit) for text in texts}
    for row, guess in scale.guesses.values():
        cells.source.warn(guess, row, cells.heading)
    coded = [text for text in cells.rows if reply_key(text) in NO_VALUE]
    cells.warn_of({t: "allows any value." for t in coded if not cells.dialect.is_any(t)})
    ends = [end for span in spans.values() for end in (span.low, span.high) if end is not None]
    counts = (
        all(end.denominator == 1 and end >= 0 for end in ends)
        and scale.unit is None
        and bool(COUNTED.search(fold(cells.heading).replace("_", " ")))
    )
    return Measurement(Character(cells.heading, (), cells.by_row(spans.get)), unit, counts)


def hull(intervals: list[Interval], tolerance: Fraction, unit: str) -> Span:
    """The least closed range that holds them all, widened by a share of each end."""
    least = min(low for (low, _), _ in intervals)
    most = max(high for _, (high, _) in intervals)
    span = Span(
        least - abs(least) * tolerance if isinstance(least, Fraction) else None,
        most + abs(most) * tolerance if isinstance(most, Fraction) else None,
    )
    return replace(span, text=in_words(span, unit))


def in_words(span: Span, unit: str) -> str:
    """A range as a key prints it."""
    if span.low is None:
        return "any" if span.high is None else f"up to {decimal(span.high)}{unit}"
    if span.high is None:
        return f"{decimal(span.low)}{unit} or more"
    if span.low == span.high:
        return f"{decimal(span.low)}{unit}"
    joint = " to " if span.low < 0 else "\N{EN DASH}"
    return f"{decimal(span.low)}{joint}{decimal(span.high)}{unit}"


def decimal(value: Fraction) -> str:
    """A number with all its decimals; or with four, if they never end.

    >>> decimal(Fraction(-21, 20)), decimal(Fraction(300)), decimal(Fraction(1, 3))
    ('-1.05', '300', '0.3333')
    """
    enough = range(value.denominator.bit_length())
    places = next((n for n in enough if 10**n % value.denominator == 0), 4)
    whole, part = divmod(round(abs(value) * 10**places), 10**places)
    sign = "-" if value < 0 else ""
    return f"{sign}{whole}.{part:0{places}}" if places else f"{sign}{whole}"


# Columns that no option names.

MAY_BE_RANGE = re.compile(r"[0-9].*[^0-9.,]|[^-+0-9.,].*[0-9]")  # a digit, and more than a number
OTHERWISE = "--states or --lists reads its cells as replies."


def detect_measurement(cells: Cells, tolerance: Fraction) -> Measurement | None:
    """The column as a measurement, if its cells are ranges that overlap or are to be widened."""
    if not any(MAY_BE_RANGE.match(text) for text in cells.rows):
        return None
    texts = [text for text in valued(cells) if not DATE.fullmatch(text)]
    parsed = parse(cells, texts)
    rough = {text: roughly(found or embedded_phrases(text)) for text, found in parsed.items()}
    lists = [text for text in texts if is_list(text, rough[text])]
    if lists or not any(p.is_range for found in parsed.values() for p in found or ()):
        warn_of_ranges(cells, rough, lists)
        return None
    try:
        scale = scale_of(cells, parsed)
        exact = {text: scale.intervals(text) for text in texts}
    except InputError as error:
        if overlap(rough) and 2 * sum(map(bool, parsed.values())) > len(texts):
            reason = "The column is taken for a measurement, since its ranges overlap."
            raise InputError(f"{error} {reason} {OTHERWISE}") from None
        warn_of_ranges(cells, rough, [])
        return None
    if not (overlaps := overlap(exact)) and not tolerance:
        warn_of_ranges(cells, exact, [])
        return None
    reason = "its ranges overlap" if overlaps else "it has ranges to widen"
    cells.warn(f"{reason}, so it is read as a measurement. --measure confirms that; {OTHERWISE}")
    dates = filter(DATE.fullmatch, cells.rows)
    cells.warn_of(dict.fromkeys(dates, f"{BECAME_DATE}. Here it allows any value."))
    return read_measurement(cells, tolerance, texts)


def is_list(text: str, intervals: list[Interval]) -> bool:
    """Is it a real list, or one in brackets that is not a single number or range?"""
    return quoted(text) is not None or (bracketed(text) is not None and len(intervals) != 1)


def warn_of_ranges(cells: Cells, intervals: Mapping[str, list[Interval]], lists: list[str]) -> None:
    """Warn if a column that is read as replies may be meant as a measurement."""
    pairs = [text for text in intervals if len(quoted(text) or bracketed(text) or ()) == 2]
    numeric = all(intervals.values()) and all(text in pairs for text in lists)
    if pairs and numeric and any(leaves_gap(intervals[text]) for text in pairs):
        doubt = "is read as one number or the other. If it is a range, give --measure."
        cells.warn_of({pairs[0]: doubt})
    elif overlap(intervals):
        cells.warn(
            "some cells look like ranges that overlap, but are read as different replies. "
            "For a measurement, leave only numbers and units in them, and give --measure."
        )


def leaves_gap(intervals: list[Interval]) -> bool:
    """Do the two numbers of a pair ascend, and are they more than neighbouring codes?"""
    low = intervals[0][0][0]
    high = intervals[-1][1][0]
    return high > low and high != low + 1
