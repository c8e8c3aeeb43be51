"""Games at the terminal. Each is a chain of states, so that undoing is going back to one."""

import re
import sys
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from carole.support.errors import InputError
from carole.support.numbers import Exact
from carole.support.wording import plural, printable, shown

THINKING_SECONDS = 10  # for each reply of the adversary
HURRIED = " (I ran out of time, so another reply may have been harder.)"


class Refused(Exception):
    """What was typed cannot be played. The message says why, and the question is put again."""


class State(ABC):
    """One moment of a game. It never changes: a move makes a new state."""

    news = ""  # what is said on getting here

    @property
    @abstractmethod
    def prompt(self) -> str | None:
        """What the user is asked; None once the game is over."""

    @property
    def words(self) -> Sequence[str]:
        """What may be typed here. These come before any command of the same name."""
        return ()

    @abstractmethod
    def after(self, typed: str) -> "State":
        """The next state. Raises Refused if what was typed cannot be played."""

    @abstractmethod
    def opening(self) -> list[str]:
        """The rules, which are said at the start and on `help`."""

    @abstractmethod
    def candidates(self) -> str:
        """Who is still possible, which is said on `who`."""

    @abstractmethod
    def closing(self) -> list[str]:
        """What is said once the game is over."""

    @property
    @abstractmethod
    def secrets(self) -> list[Any]:
        """Once the game is over, who is left."""

    @property
    def lies(self) -> list[int]:
        """Once the game is over, the replies that were false, counted from 1."""
        return []


def series(items: Iterable[object]) -> str:
    """The items as an English list.

    >>> series([1]), series([1, 2, 4])
    ('1', '1, 2 and 4')
    """
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def verdict(taken: Exact, best: Exact | None, slip: int | None, priced: bool = False) -> str:
    """Grade the user's play. `slip` is the question that first put the best out of reach."""
    took = f"You spent {taken}" if priced else f"You took {plural(taken, 'question')}"
    if best is None or taken < best:
        return f"{took}."
    if taken == best:
        return f"{took}, and nobody can be sure of {'less' if priced else 'fewer'}."
    if slip:
        return f"{took}; {best} would do. Question {slip} was the first to lose ground."
    return f"{took}; {best} would do."


# Reading what a player types.

# Where a question's replies all come from one of these lists, the other words of a line will do.
VOCABULARIES = [
    ["yes,y,true,t,1,yeah,yep,present,+", "no,n,false,f,0,nope,absent,-"],
    [
        "lower,l,<,less,smaller,down,too high,too big",
        "correct,c,=,y,yes,right,equal,got it",
        "higher,h,>,more,bigger,greater,larger,up,too low,too small",
    ],
]
PEGS = re.compile(r"([0-9]+)b ([0-9]+)w")
MARKS = str.maketrans("gy210bBxX._🟩🟨⬛⬜", "GYGY-------GY--", " ,\ufe0f")
MOST_OFFERED = 16  # words that are listed in full
SAMPLED = 5  # words that are listed before the last, where there are more


def plain(text: str) -> str:
    """Text without the case, spacing and final stops that a player may vary."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip("?.!") or text


def offered(words: Sequence[str]) -> str:
    """All of a few words, or a sample from first to last."""
    if len(words) <= MOST_OFFERED:
        return " / ".join(words)
    return " / ".join([*words[: -1 : len(words) // SAMPLED + 1], "...", words[-1]])


def as_pegs(text: str) -> str:
    """Black, then white, unless their letters say otherwise.

    >>> {as_pegs(text) for text in ("1 2", "12", "1,2", "1b2w", "2 white 1 black", "bww")}
    {'1b 2w'}
    """
    pair = re.fullmatch(r"([0-9]+)[ ,/]+([0-9]+)", text) or re.fullmatch(r"([0-9])([0-9])", text)
    if pair:
        return f"{pair[1]}b {pair[2]}w"
    colour = r"([0-9]{0,2}) ?(black|white|b|w)[ ,]*"
    if text not in ("0", "none") and not re.fullmatch(f"(?:{colour})+", text):
        return text
    found = re.findall(colour, text)
    black, white = (sum(int(n or 1) for n, word in found if word[0] == letter) for letter in "bw")
    return f"{black}b {white}w"


def pick(typed: str, words: Sequence[str], by: str = "start") -> int | None:
    """The word that is meant: as it is written, in other words, or `by` its start or any part.

    >>> pick("Y", ["no", "yes"]), pick("no", ["1", "0"]), pick("gre", ["green", "red"])
    (1, 1, 0)
    """
    if typed in words:
        return words.index(typed)
    if set(words[0]) == {"-"} and set(words[-1]) == {"G"}:  # Wordle's marks
        marks = typed.translate(MARKS)
        return words.index(marks) if marks in words else None
    text = plain(typed)
    plains = [*map(plain, words)]
    meant = {text, f"is it {text}", as_pegs(text) if PEGS.fullmatch(plains[0]) else text}
    for vocabulary in VOCABULARIES:
        groups = [line.split(",") for line in vocabulary]
        if all(any(word in group for group in groups) for word in plains):
            meant.update(*(group for group in groups if text in group))
    numeric = bool(re.match(r"[-+.]?[0-9]", text))  # 1 is not short for 12
    tests: list[Callable[[str], bool]] = [
        text.__eq__,
        meant.__contains__,
        lambda word: not numeric and by != "whole" and word.startswith(text),
        lambda word: not numeric and by == "part" and text in word,
    ]
    for test in tests:
        found = [i for i, word in enumerate(plains) if test(word)]
        if len(found) == 1:
            return found[0]
        if found:
            raise Refused(f"{shown(typed)} could mean {offered([words[i] for i in found])}.")
    return None


def reply_in(typed: str, replies: Sequence[str]) -> int:
    """The index of the reply that is meant. Raises Refused if there is none."""
    if (reply := pick(typed, replies)) is None:
        raise Refused(f"{shown(typed)} is not a reply. Type one of: {offered(replies)}.")
    return reply


COMMANDS = {"back": "undo", "u": "undo", "?": "who", "exit": "quit", "q": "quit"}
COMMANDS |= {word: word for word in ("undo", "who", "help", "quit")}
HELP = "You can also type undo, who (for the candidates), help or quit."


def command_in(typed: str, state: State) -> str | None:
    """A reply or a question comes before a command of its name, which a slash still reaches."""
    word = typed.casefold()
    words = [other.casefold() for other in state.words]
    if word in words or (len(word) == 1 and any(other.startswith(word) for other in words)):
        return None
    return COMMANDS.get(word.removeprefix("/"))


def say(*texts: str) -> None:
    for text in texts:
        print(*map(printable, text.split("\n")), sep="\n")


def read(prompt: str, given: Iterator[str] | None) -> str:
    """Where no terminal echoes what is typed, it is printed, so that the output is a transcript."""
    try:
        if given is None and (sys.stdin is None or sys.stdin.closed):
            raise EOFError
        typed = input(prompt) if given is None else next(given)
    except (EOFError, StopIteration):
        if given is None:
            print()  # to end the prompt's line
        raise InputError("The input ended before the game did. Type quit to give it up.") from None
    except UnicodeDecodeError as error:
        raise InputError(f"The input is not text in the encoding {error.encoding}.") from None
    if not isinstance(typed, str):
        raise InputError(f"inputs: {shown(typed)} is not text, such as 'yes'.")
    if given is not None:
        print(prompt + printable(typed.strip()))
    elif not sys.stdin.isatty():
        print(printable(typed.strip()))
    return typed.strip().removeprefix("\ufeff")


def converse(first: State, given: Iterator[str] | None) -> list[State]:
    """The states that the game went through, less those that were undone."""
    states = [first]
    say(*first.opening(), HELP)
    while (prompt := states[-1].prompt) is not None:
        typed = read(f"{len(states)}. {printable(prompt)} > ", given)
        if not typed:
            continue
        match command_in(typed, states[-1]):
            case "quit":
                return states
            case "undo":
                say("Undone." if len(states) > 1 else "There is nothing to undo.")
                states = states[:-1] or states
            case "who":
                say(states[-1].candidates())
            case "help":
                say(*first.opening(), HELP)
            case None:
                try:
                    states.append(states[-1].after(typed))
                    if states[-1].news:
                        say(states[-1].news)
                except Refused as reason:
                    say(str(reason))
    say(*states[-1].closing())
    return states
