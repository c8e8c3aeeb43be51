"""Units of measurement: the one that a heading names, and exact factors between them."""

import re
from fractions import Fraction
from typing import NamedTuple


class Unit(NamedTuple):
    """Units of one quantity can be converted. Any other word is a quantity of its own."""

    quantity: str
    size: Fraction
    name: str


SIZES = {  # in millimetres and in grams; a unit is printed by the first of its names
    "length": {
        "nm nanometre nanometer": "1e-6",
        "µm um µ micron micrometre micrometer": "1e-3",
        "mm millimetre millimeter": "1",
        "cm centimetre centimeter": "10",
        "dm": "100",
        "m metre meter": "1000",
        "km kilometre kilometer": "1e6",
        'in inch inches "': "25.4",
        "ft foot feet": "304.8",
    },
    "mass": {
        "µg ug": "1e-6",
        "mg milligram": "1e-3",
        "g gram": "1",
        "kg kilogram": "1000",
        "oz ounce": "28.349523125",
        "lb lbs pound": "453.59237",
    },
    "percentage": {"% percent": "1"},
    "Celsius": {"°C": "1"},
    "Fahrenheit": {"°F": "1"},
}
KNOWN = {
    name.casefold(): Unit(quantity, Fraction(size), names.split()[0])
    for quantity, sizes in SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}
SHORTEST_PLURAL = 4  # letters, so that "ms" is not taken for metres


def singular(word: str) -> str:
    """A unit without capitals, a final point or the s of a plural."""
    word = word.casefold().removesuffix(".")
    return word.removesuffix("s") if len(word) >= SHORTEST_PLURAL else word


def unit_named(word: str) -> Unit:
    """The unit that is written after a number.

    >>> unit_named("Inches").name, unit_named("days").quantity
    ('in', 'day')
    """
    known = KNOWN.get(word.casefold()) or KNOWN.get(singular(word))
    return known or Unit(singular(word), Fraction(1), word)


def is_known(unit: Unit) -> bool:
    """Is it in the table above, rather than just a word?"""
    return unit.quantity in SIZES


def heading_unit(heading: str, used: set[Unit]) -> Unit | None:
    """The unit that a heading gives, in brackets or as its last word. Cells have `used` these.

    >>> [heading_unit(text, set()).name for text in ("leaf_mm", "Span (in) at rest")]
    ['mm', 'in']
    >>> heading_unit("found in", set()), heading_unit("vitamin G", set())
    (None, None)
    """
    words = re.findall(r"°?[^\W\d_]+(?:/[^\W\d_]+)?|%", heading)
    last = [word for word in words[-1:] if word != "in" and not re.fullmatch("[A-Z]", word)]
    for word in re.findall(r"[(\[](?:in )?([^()\[\] ]+)[)\]]", heading) + last:
        if is_known(unit := unit_named(word)):
            return unit
    named = {singular(word) for word in words}
    return min(
        (unit for unit in used if not is_known(unit) and unit.quantity in named), default=None
    )
