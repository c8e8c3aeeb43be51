"""Weights and costs: exact numbers, as a spreadsheet writes them."""

import re
from collections.abc import Sequence
from fractions import Fraction

from carole.reading.text import tidy
from carole.support.errors import InputError
from carole.support.numbers import parse_number
from carole.support.wording import shown

EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")  # decimals, or thousands
DECIMAL_COMMA = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+),[0-9]+(?:[eE][-+]?[0-9]+)?")
SPACED = re.compile(r"[1-9][0-9]{0,2}(?:[ '][0-9]{3})+(?:[.,][0-9]+)?")
UNIT = re.compile(r"([$€£¥]?) ?(.*?) ?([$€£¥%]?)")


def read_amounts(
    cells: Sequence[str], places: Sequence[str], noun: str, separator: str | None
) -> tuple[Fraction, ...]:
    """Whether a comma marks decimals is settled for all the cells at once.

    >>> [str(x) for x in read_amounts(["0,5", "1,250", "10 %"], "abc", "weight", ";")]
    ['1/2', '5/4', '1/10']
    """
    parts = [UNIT.fullmatch(tidy(cell)) or ("",) * 4 for cell in cells]
    texts = [re.sub("[ ']", "", p[2]) if SPACED.fullmatch(p[2]) else p[2] for p in parts]
    clear = [text for text in texts if not EITHER.fullmatch(text)]
    commas = any(map(DECIMAL_COMMA.fullmatch, clear))
    # Countries with a decimal comma write semicolons between cells; tabs tell nothing.
    unsure = {",": "", ";": ",."}.get(separator or "", ",")
    if commas or any("." in text or "," in text for text in clear):
        unsure = "." * commas
    currencies = [p[1] + p[3].strip("%") for p in parts]
    currency = next(filter(None, currencies), "")
    amounts = []
    for cell, text, part, sign, place in zip(cells, texts, parts, currencies, places, strict=True):
        if sign not in ("", currency):
            raise InputError(f"{place}: {shown(cell)} is not in {currency}, as an earlier one is.")
        if commas and DECIMAL_COMMA.fullmatch(text):
            text = text.replace(".", "").replace(",", ".")
        elif EITHER.fullmatch(text) and text[-4] in unsure:
            raise InputError(
                f"{place}: {shown(cell)} is ambiguous, since {shown(text[-4])} may mark decimals "
                f"or thousands. Write {text[:-4]}{text[-3:]} or {text[:-4]}{text[-3:]}/1000."
            )
        hint = f"is not a {noun}. Write a whole number or a fraction."
        amounts.append(parse_number(text, place, hint) / (100 if part[3] == "%" else 1))
    return tuple(amounts)
