"""How authors write a range of numbers, as in `4-8`, `up to 14 mm` and `(2-)4-8(-11)`.

Only the form is settled here. What a comma or a missing unit means depends on the whole column.
"""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from carole.reading.text import with_hyphens

LONGEST = 200  # letters in a cell that may be a measurement
# A leading zero marks a code. A slash may mean "or", so there are no fractions.
NUMBER = (
    r"[-+]?(?!0[0-9])"
    r"(?:[1-9][0-9]{0,2}(?:[ '.,][0-9]{3})+(?:[.,][0-9]+)?"
    r"|(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?)"
)
EXTENTS = {"long", "wide", "broad", "tall", "high", "thick", "across"}  # may follow a unit
LETTER = r"[^\W\d_]"
UNIT = rf'(?!(?:to|or|and|x)(?!{LETTER}))(?:[%‰"]|°{LETTER}?|{LETTER}++(?:/{LETTER}++)?\.?)'
AMOUNT = rf"({NUMBER})(?: ?({UNIT}))?"
LAST_UNIT = rf"()(?: ?({UNIT}))?"  # an amount with no number
TO = r" ?(?:-|~|\.\.\.?|…|to) ?"
RARELY_FROM = rf"(?:\( ?{AMOUNT} ?-? ?\) ?)?"
RARELY_TO = rf"(?: ?\( ?(?:-|(?:up )?to)? ?{AMOUNT} ?\))?"
INTERVAL = re.compile(rf"([\[(])([^\[\]()]+)([\])])(?: ?({UNIT}))?", re.IGNORECASE)
# Within prose. Three numbers with dashes are a date or a code.
EMBEDDED = re.compile(rf"(?<![\w.,-])({NUMBER}){TO}({NUMBER})(?![0-9]|[-.,][0-9])")


class Amount(NamedTuple):
    """A number and its unit, as they are written."""

    number: str
    unit: str


@dataclass(frozen=True)
class Phrase:
    """One number, or one range."""

    amounts: tuple[Amount, ...] = ()  # they must not descend, unless it has a margin
    unbounded: str = ""  # "below" or "above"
    excludes_low: bool = False
    excludes_high: bool = False
    margin: bool = False  # the amounts are a middle, and how far the range reaches each way

    @property
    def is_range(self) -> bool:
        """Is it more than one number?"""
        return len(self.amounts) > 1 or bool(self.unbounded)


AT_MOST = Phrase(unbounded="below")
AT_LEAST = Phrase(unbounded="above")
FORMS = {
    re.compile(pattern, re.IGNORECASE): form
    for pattern, form in {
        rf"(?:up ?to|to|at most|max\.?|≤|<=) ?{AMOUNT}{RARELY_TO}{LAST_UNIT}": AT_MOST,
        rf"{AMOUNT} (?:(?:or|and) (?:less|fewer|under|below)|max\.?){LAST_UNIT}": AT_MOST,
        rf"(?:under|below|(?:less|fewer) than|<) ?{AMOUNT}": replace(AT_MOST, excludes_high=True),
        rf"(?:at least|from|min\.?|≥|>=) ?{AMOUNT}": AT_LEAST,
        rf"{AMOUNT}(?: ?\+| (?:or|and) (?:more|over|above)){LAST_UNIT}": AT_LEAST,
        rf"(?:over|above|more than|>) ?{AMOUNT}": replace(AT_LEAST, excludes_low=True),
        rf"{RARELY_FROM}(?:from )?{AMOUNT}(?:{TO}{AMOUNT})?{RARELY_TO}{LAST_UNIT}": Phrase(),
        rf"between {AMOUNT} and {AMOUNT}": Phrase(),
        rf"{AMOUNT} ?(?:±|\+/-) ?{AMOUNT}": Phrase(margin=True),
    }.items()
}


def plain_phrase(text: str) -> Phrase | None:
    """The number or range in a text without brackets around it, if that is all it holds.

    >>> plain_phrase("(2-)4-8 mm").amounts[0]
    Amount(number='2', unit='mm')
    """
    for pattern, form in FORMS.items():
        if match := pattern.fullmatch(text):
            groups = match.groups("")
            amounts = [a for a in map(Amount, groups[::2], groups[1::2]) if any(a)]
            word_follows_unit = not amounts[-1].number and amounts[-2].unit
            if word_follows_unit and amounts.pop().unit.casefold() not in EXTENTS:
                return None
            return replace(form, amounts=with_units(amounts))
    return None


def with_units(amounts: list[Amount]) -> tuple[Amount, ...]:
    """The amounts that have a number. One with no unit takes the next one, or else the last."""
    found = []
    for i, (number, _) in enumerate(amounts):
        units = (other.unit for other in amounts[i:] + amounts[::-1] if other.unit)
        if number:
            found.append(Amount(number, next(units, "")))
    return tuple(found)


def items_within(inside: str, decimal_commas: bool) -> list[str]:
    """What brackets hold. A comma between two digits parts items only if nothing else does."""
    items = re.split(r" ?; ?| ?, ", inside.strip())
    return (
        items if len(items) > 1 or decimal_commas else re.split(" ?,", inside.strip(), maxsplit=1)
    )


def has_decimal_commas(text: str) -> bool:
    """Is it a pair in brackets such as `[0,5; 2]`, which shows that `[1,5]` is one number?"""
    match = INTERVAL.fullmatch(text)
    items = items_within(match[2], True) if match else []
    return len(items) > 1 and any("," in item for item in items)


def phrases_in(text: str, decimal_commas: bool = False) -> list[Phrase] | None:
    """The numbers and ranges that a cell offers as alternatives; None if it has anything else.

    >>> [len(phrases_in(text) or ()) for text in ("[4, 10]", "0 or 5-7", "[1, 2, 3]", "large")]
    [1, 2, 3, 0]
    """
    if len(text) > LONGEST:
        return None
    text = with_hyphens(text)
    if whole := plain_phrase(text):
        return [whole]
    interval = INTERVAL.fullmatch(text)
    items = items_within(interval[2], decimal_commas) if interval else re.split("; ?|, | or ", text)
    phrases = [phrase for item in items if (phrase := plain_phrase(item.strip()))]
    if len(phrases) < len(items):
        return None
    # A unit after the last of several numbers is that of them all.
    last = Amount("", (interval and interval[4]) or phrases[-1].amounts[-1].unit)
    phrases = [replace(p, amounts=with_units([*p.amounts, last])) for p in phrases]
    if not interval or len(phrases) != 2 or any(phrase.is_range for phrase in phrases):
        return phrases
    if interval[2].count(",") > 1 and not re.search(";|, ", interval[2]):
        return None  # Nothing says which comma of [1,5,2] marks decimals.
    amounts = phrases[0].amounts + phrases[1].amounts
    return [Phrase(amounts, excludes_low=interval[1] == "(", excludes_high=interval[3] == ")")]


def embedded_phrases(text: str) -> list[Phrase]:
    """The ranges within prose, as in `4-8 mm when dry`, without their units."""
    pairs = EMBEDDED.findall(with_hyphens(text[:LONGEST]))
    return [Phrase((Amount(low, ""), Amount(high, ""))) for low, high in pairs]
