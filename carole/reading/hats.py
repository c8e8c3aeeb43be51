"""A strategy for the hat game: what players do with what they see, or else a code to avoid."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from numbers import Integral

import numpy as np

from carole.exact.hats import BLUE, PASS, RED, Strategy, strategy_of
from carole.reading.source import Source, read_source
from carole.support.files import PathLike
from carole.support.wording import plural, shown

Given = (
    PathLike
    | Callable[[str], str | None]
    | Mapping[str, str | None]
    | Iterable[str | Sequence[int]]
)
SEPARATORS = re.compile(r"""(?:[\s,;:=|\[\](){}"']|->|→)+""")
HATS = {"r": "1", "red": "1", "1": "1", "b": "0", "blue": "0", "0": "0", "?": "?"}
GUESSES = {name: RED if hat == "1" else BLUE for name, hat in HATS.items() if hat != "?"}
GUESSES |= {"p": PASS, "pass": PASS}
TOKEN = re.compile("red|blue|pass|.")


def tokens_of(line: object) -> list[str] | None:
    """The hats and guesses in a line, in lower case."""
    if not isinstance(line, str) and isinstance(line, Iterable):
        cells = (str(int(x)) if isinstance(x, Integral) else str(x) for x in line)
        return [cell.lower() for cell in cells]
    if not isinstance(line, str):
        return None
    parts = SEPARATORS.split(line.partition("#")[0].lower())
    return [token for part in parts for token in TOKEN.findall(part)]


def read_hats(tokens: list[str] | None, n: int, source: Source, row: int | None = None) -> str:
    """The hats as digits, with 1 for red, and perhaps a ? for the player's own."""
    if tokens is None:
        raise source.error("expected hats, such as 'RRB' or '?RB'.", row)
    if strangers := [token for token in tokens if token not in HATS]:
        advice = "Write R or 1 for red, B or 0 for blue, and ? for the player's own."
        raise source.error(f"{shown(strangers[0])} is not a hat. {advice}", row)
    if len(tokens) != n:
        raise source.error(f"this has {plural(len(tokens), 'hat')}, and N is {n}.", row)
    if tokens.count("?") > 1:
        raise source.error("only the player's own hat is hidden, so only one may be ?.", row)
    return "".join(HATS[token] for token in tokens)


def read_strategy(given: Given, n: int, encoding: str | None = None) -> Strategy:
    """The strategy for n players in a file, a dict, a function or a list of words."""
    if isinstance(given, str | os.PathLike):
        source = read_source(given, encoding)
        return from_lines(source.text.split("\n"), n, source)
    source = Source("--strategy", "")
    if isinstance(given, Mapping):
        return from_guesses(given.items(), n, source)
    if callable(given):
        return from_guesses(((view, given(view)) for view in views(n)), n, source)
    if not isinstance(given, Iterable):
        raise source.error(f"{shown(given)} is not a file, a function, a dict or a list of words.")
    return from_lines(given, n, source)


def views(n: int) -> Iterator[str]:
    """All that a player may see, with a ? for the player's own hat."""
    for others in map("".join, product("BR", repeat=n - 1)):
        yield from (f"{others[:player]}?{others[player:]}" for player in range(n))


def place(view: str) -> tuple[int, int]:
    """Where a Strategy holds the guess for a view."""
    return view.index("?"), int(view.replace("?", "0"), 2)


def from_guesses(guesses: Iterable[tuple[object, object]], n: int, source: Source) -> Strategy:
    """The strategy that pairs of a view and a guess make."""
    table = Guesses(n)
    for view, guess in guesses:
        here = Source(f"{source.name}, for {shown(view)}", "")
        hats = read_hats(tokens_of(view), n, here)
        if "?" not in hats:
            raise here.error("mark the player's own hat with ?.")
        table.enter(hats, "pass" if guess is None else guess, here, None)
    return table.strategy


def from_lines(lines: Iterable[object], n: int, source: Source) -> Strategy:
    """The strategy in lines that are all views with guesses, or all words of a code."""
    table = Guesses(n)
    code = np.zeros(2**n, bool)
    repeats = []
    guessing = None  # whether the rows are views with guesses, as opposed to words
    for row, line in enumerate(lines, 1):
        if (tokens := tokens_of(line)) == []:
            continue
        viewed = "?" in (tokens or ())
        if guessing not in (None, viewed):
            raise source.error("either every row has a ? and a guess, or none does.", row)
        guessing = viewed
        if tokens and viewed:
            if len(tokens) == n and tokens[-1] in HATS:
                raise source.error(f"expected {plural(n, 'hat')} and then red, blue or pass.", row)
            table.enter(read_hats(tokens[:-1], n, source, row), tokens[-1], source, row)
        else:
            word = int(read_hats(tokens, n, source, row), 2)
            if code[word]:
                repeats.append(row)
            code[word] = True
    if guessing is None:
        raise source.error("there are no words and no guesses.")
    if repeats:
        source.warn("this word is given before, and counts once.", repeats[0])
    return table.strategy if guessing else strategy_of(code)


class Guesses:
    """Guesses as they are read. Where none is given, the player passes."""

    def __init__(self, n: int) -> None:
        self.strategy = np.zeros((n, 2**n), np.int8)
        self.given = np.zeros((n, 2**n), bool)

    def enter(self, view: str, guess: object, source: Source, row: int | None) -> None:
        """Record a guess, unless it contradicts an earlier one."""
        if not isinstance(guess, str) or guess.lower() not in GUESSES:
            raise source.error(f"{shown(guess)} is not a guess. Give red, blue or pass.", row)
        at = place(view)
        if self.given[at] and self.strategy[at] != GUESSES[guess.lower()]:
            raise source.error("another guess is given before for the same hats.", row)
        self.strategy[at] = GUESSES[guess.lower()]
        self.given[at] = True
