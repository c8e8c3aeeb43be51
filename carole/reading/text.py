"""Users' text: when two pieces of it are the same, and which of several a user means."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fnmatch import fnmatchcase

from carole.reading.source import Source
from carole.support.wording import shown

INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")
TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212_", "''\"\"--- ")
HYPHENS = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212\uff0d"), "-")
SYNONYMS = dict.fromkeys(("y", "true"), "yes") | dict.fromkeys(("n", "false"), "no")


def tidy(text: str) -> str:
    """The text without stray spaces, and with each accented letter in one form."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(INVISIBLE))
    return " ".join(text.split())


def fold(text: str) -> str:
    """The form in which texts are compared: tidy, and without capitals."""
    return tidy(text).casefold()


def with_hyphens(text: str) -> str:
    """The text with a hyphen for each dash or minus sign."""
    return text if text.isascii() else text.translate(HYPHENS)


def reply_key(text: str) -> str:
    """The form in which replies are compared: folded, and with one kind of dash."""
    return with_hyphens(fold(text))


def gist(text: str) -> str:
    """A looser form than `fold`, shared by texts that a user may have meant as the same.

    >>> gist("Red.") == gist("red"), gist("4.0") == gist("4"), gist("40") == gist("4")
    (True, True, False)
    """
    text = unicodedata.normalize("NFKC", fold(text)).translate(TYPOGRAPHY)
    text = text.strip("'\"[]()").rstrip(".,;?*") or text
    if NUMBER.fullmatch(text) and not text.lstrip("+-").isdigit():
        text = f"{Decimal(text.replace(',', '.')):f}"
        return text.rstrip("0").rstrip(".") if "." in text else text
    return SYNONYMS.get(text, text)


def could_be_names(cells: Sequence[str]) -> bool:
    """Are they all different, and none a blank or a number?"""
    return len({*cells}) == len(cells) and all(c and not NUMBER.fullmatch(c) for c in cells)


def distinct(texts: Iterable[str], key: Callable[[str], str] = str) -> list[str]:
    """The texts, with a number after each repeated one.

    >>> distinct(["a", "a", "a (2)"])
    ['a', 'a (3)', 'a (2)']
    """
    texts = list(texts)
    taken = {*map(key, texts)}
    counts = dict[str, int]()
    result = []
    for text in texts:
        count = counts.get(key(text), 0) + 1
        while count > 1 and key(f"{text} ({count})") in taken:
            count += 1
        counts[key(text)] = count
        result.append(f"{text} ({count})" if count > 1 else text)
    return result


def matches(label: str, names: Sequence[str], numbers: Iterable[int]) -> list[int]:
    """The places of what a label means: a name as written, or in other capitals, or a number."""
    for key in (tidy, fold):
        wanted = key(label)
        if found := [i for i, name in enumerate(names) if key(name) == wanted]:
            return found
    return [i for i, number in enumerate(numbers) if str(number) == label.strip()]


def choose(
    source: Source, option: str, label: str, kind: str, names: Sequence[str], numbers: Iterable[int]
) -> int:
    """The place of the one sheet, row or column that an option names."""
    found = matches(label, names, numbers)
    if len(found) == 1:
        return found[0]
    if found:
        raise source.error(f"{option}: {shown(label)} names more than one {kind}. Give its number.")
    close = [name for name in names if fold(label) in fold(name)]
    close = close or difflib.get_close_matches(label[:100], [name[:100] for name in names], 1)
    hint = f"Is it {shown(close[0])}?" if close else f"There are: {listing(names)}."
    raise source.error(f"{option}: there is no {kind} {shown(label)}. {hint}")


def select(
    source: Source, option: str, label: str, kind: str, names: Sequence[str], numbers: Sequence[int]
) -> list[int]:
    """The places of all that an option names. Commas part several, and * matches any text."""

    def named(part: str) -> list[int]:
        if (found := matches(part, names, numbers)) or "*" not in part:
            return found
        pattern = fold(part).replace("[", "[[]").replace("?", "[?]")
        return [i for i, name in enumerate(names) if fnmatchcase(fold(name), pattern)]

    return named(label) or [
        place
        for part in label.split(",")
        for place in named(part) or [choose(source, option, part, kind, names, numbers)]
    ]


def choose_sheet(source: Source, label: str | None, kind: str, names: Sequence[str]) -> int:
    """The one that --sheet names, or else the first."""
    if label is not None:
        return choose(source, "--sheet", label, kind, names, range(1, len(names) + 1))
    if len(names) > 1:
        others = listing(names[1:])
        source.warn(f"the {kind} {shown(names[0])} is read, not {others}. --sheet chooses.")
    return 0


def listing(texts: Sequence[str], most: int = 8) -> str:
    """The first few texts in quotes, and a count of the rest."""
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(shown, texts[:most])) + more
