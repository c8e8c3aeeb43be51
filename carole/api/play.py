"""Playing a certificate's game at the terminal."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from carole.api.saved import Saved, opened
from carole.core.certificate import Certificate
from carole.core.playing import Refused, State
from carole.core.result import Result
from carole.proofs.checker import MAX_BYTES
from carole.search.codes.cosets import Cosets
from carole.subjects.liar import play as liar
from carole.subjects.liar.fixed import FixedLiarResult, describe_cards
from carole.subjects.liar.solving import certified_start
from carole.subjects.trees import play as listed
from carole.subjects.trees.grading import as_kind
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.wording import printable, shown

COMMANDS = {"back": "undo", "u": "undo", "?": "who", "exit": "quit", "q": "quit"}
COMMANDS |= {word: word for word in ("undo", "who", "help", "quit")}
HELP = "You can also type undo, who (for the candidates), help or quit."


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Played(Result):
    """The certificate's result, and how one game went. `secrets` is None if it was given up."""

    secrets: list[Any] | None
    asked: int
    lies: list[int]

    def _repr_html_(self) -> str:
        return ""  # The game has been printed as it went.


def first_state(saved: Saved, guess: bool) -> State:
    lower, upper = saved.bounds
    if saved.kind == "liar":
        turn = certified_start(saved.certificate)[0]
        # Where the claim is the most numbers, fewer questions may serve for as many.
        best = int(upper) if lower == upper and saved.liar_problem.questions is None else None
        return liar.Hiding(turn, turn, best=best) if guess else liar.Finding(turn, turn)
    if saved.kind == "listed" and guess:
        least = upper if lower == upper and saved.goal.minimize == "worst" else None
        return listed.Hiding(saved.listing, adversary=listed.Adversary(saved.game), best=least)
    if saved.kind == "listed":
        return listed.Finding(saved.listing, strategy=saved.strategy)
    if saved.problem["game"] == "liar-fixed":
        if guess:
            raise InputError("--guess needs a certificate of the liar game without --fixed.")
        return dealing(saved)
    raise saved.lacks("play")


def dealing(saved: Saved) -> State:
    rows, offsets = (saved.parts["strategy"][key] for key in ("rows", "offsets"))
    digits = np.array([[*map(int, word)] for word in rows + offsets], np.uint8)
    code = Cosets(2, digits[: len(rows)], digits[len(rows) :])
    numbers = int(saved.problem.get("n", saved.bounds[0]))
    questions, lines = describe_cards(code, numbers)
    result = as_kind(
        FixedLiarResult, saved.result, questions=questions, _code=code, _numbers=numbers
    )
    notes = [line for line in lines[:2] if "binary" in line]
    return liar.Dealing(result, notes)


def command_in(typed: str, state: State) -> str | None:
    """A reply or a question comes before a command of its name, which a slash still reaches."""
    word, words = typed.casefold(), [word.casefold() for word in state.words]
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
        print(end="\n" * (given is None))
        raise InputError("The input ended before the game did. Type quit to give it up.") from None
    except UnicodeDecodeError as error:
        raise InputError(f"The input is not text in the encoding {error.encoding}.") from None
    if not isinstance(typed, str):
        raise InputError(f"inputs: {shown(typed)} is not text, such as 'yes'.")
    if given is not None or not sys.stdin.isatty():
        print(prompt * (given is not None) + printable(typed.strip()))
    return typed.strip().removeprefix("\ufeff")


def converse(first: State, given: Iterator[str] | None) -> list[State]:
    """The states that the game went through, less those that were undone."""
    states = [first]
    say(*first.opening(), HELP)
    while (prompt := states[-1].prompt) is not None:
        typed = read(f"{len(states)}. {printable(prompt)} > ", given)
        match command_in(typed, states[-1]) if typed else "nothing":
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
                    say(*filter(None, [states[-1].news]))
                except Refused as reason:
                    say(str(reason))
    say(*states[-1].closing())
    return states


def play(
    certificate: PathLike | Certificate,
    *,
    guess: bool = False,
    inputs: Iterable[str] | None = None,
    check: bool = True,
    max_size: int = MAX_BYTES,
) -> Played:
    """Have carole find your secret; or with `guess`, find hers. `inputs` stand in for typing.

    >>> import carole
    >>> play(carole.number(3).certificate, inputs=["higher", "y"]).secrets  # doctest: +ELLIPSIS
    Higher or lower on 1..3. ...
    It is 3. That took 2 questions.
    [3]
    """
    if isinstance(inputs, str):
        raise InputError("inputs is a list of lines, not one text.")
    saved = opened(certificate, check, max_size)
    *earlier, last = converse(first_state(saved, guess), None if inputs is None else iter(inputs))
    over = last.prompt is None
    return as_kind(
        Played,
        saved.result,
        secrets=last.secrets if over else None,
        asked=len(earlier),
        lies=last.lies if over else [],
    )
