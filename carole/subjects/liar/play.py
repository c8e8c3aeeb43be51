"""The liar game, with the user as Carole or as Paul."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from carole.core.playing import (
    HURRIED,
    THINKING_SECONDS,
    Refused,
    State,
    numbers_in,
    reply_in,
    series,
    verdict,
)
from carole.core.subject import Saved
from carole.drawing.liar import in_words, listing
from carole.exact.liar import weight
from carole.search.codes.cosets import Cosets
from carole.search.liar.turn import Choice, Ranges, Rule, Turn, divide
from carole.subjects.liar.commands import liar
from carole.subjects.liar.fixed import (
    BY_DIGITS,
    PRINTED_NUMBERS,
    FixedLiarResult,
    describe,
    describe_cards,
)
from carole.subjects.liar.solving import certified_start
from carole.support.errors import InputError
from carole.support.wording import plural

REPLIES = ["yes", "no"]


def confession(lies: list[int], said: list[tuple[str, bool]], teller: str) -> list[str]:
    if not lies:
        return [f"{teller} told no lie."]
    which = f"reply {lies[0]}" if len(lies) == 1 else f"replies {series(lies)}"
    lines = (f"  {i}. {said[i - 1][0]} {REPLIES[not said[i - 1][1]]}" for i in lies)
    return [f"{teller} lied in {which}:", *lines]


@dataclass(frozen=True)
class Lying(State):
    turn: Turn
    start: Turn
    said: tuple[tuple[Ranges, bool], ...] = ()

    def terms(self) -> tuple[str, str]:
        """The numbers, and the lies that are allowed."""
        position = self.start.position
        lies = plural(len(position) - 1, "lie")
        cells = enumerate(self.start.candidates[1:], 1)
        spent = "; ".join(f"{i} for {listing(cell)}" for i, cell in cells if cell)
        return f"1..{sum(position)}", lies + f" (less {spent})" * bool(spent)

    def candidates(self) -> str:
        cells = enumerate(self.turn.candidates)
        return "; ".join(f"{listing(c)} after {plural(i, 'lie')}" for i, c in cells if c) + "."

    @property
    def secrets(self) -> list[Any]:
        return [self.turn.secret]

    @property
    def lies(self) -> list[int]:
        replies, secret = enumerate(self.said, 1), self.secrets[0]
        return [i for i, (asked, yes) in replies if yes != any(a <= secret <= b for a, b in asked)]

    def told(self, teller: str) -> list[str]:
        said = [(in_words(asked), reply) for asked, reply in self.said]
        return confession(self.lies, said, teller)


def fits(turn: Turn, asked: Ranges, reply: bool) -> bool:
    """Is any number left after this reply?"""
    return any(turn.candidates[:-1]) or bool(divide(turn.candidates[-1], asked)[not reply])


@dataclass(frozen=True)
class Finding(Lying):
    """carole is Paul."""

    @property
    def prompt(self) -> str | None:
        asked = self.turn.question
        return None if asked is None else f"{in_words(asked)} [yes / no]"

    def opening(self) -> list[str]:
        numbers, lies = self.terms()
        most = plural(self.start.questions_left, "question")
        return [f"Think of a number in {numbers}. You may tell {lies}. I need at most {most}."]

    def after(self, typed: str) -> State:
        reply, asked = reply_in(typed, REPLIES) == 0, self.turn.question or ()
        if not fits(self.turn, asked, reply):
            raise Refused(
                "That contradicts your earlier replies: every number would need too many lies. "
                f"Still possible: {self.candidates()}"
            )
        return replace(self, turn=self.turn.after(reply), said=(*self.said, (asked, reply)))

    def closing(self) -> list[str]:
        took = plural(len(self.said), "question")
        return [f"It is {self.turn.secret}. That took {took}.", *self.told("You")]


def asking(asked: Ranges) -> Rule:
    return lambda turn: Choice(asked, lambda reply: asking(asked))


@dataclass(frozen=True)
class Hiding(Lying):
    """carole is Carole. She keeps every number open, and gives the reply that costs Paul most."""

    best: int | None = None
    slip: int | None = None
    news: str = ""

    @property
    def prompt(self) -> str | None:
        return "Is it in" if self.turn.secret is None else None

    def opening(self) -> list[str]:
        numbers, lies = self.terms()
        return [
            f"I have a number in {numbers}, and may tell {lies}. Ask until one number is left.",
            "Type a set such as 1..4, 9, or a comparison such as <= 4.",
        ]

    def after(self, typed: str) -> State:
        asked = numbers_in(typed, sum(self.start.position))
        turn = Turn(self.turn.candidates, 0, asking(asked))
        later = {reply: turn.after(reply) for reply in (False, True) if fits(turn, asked, reply)}
        results = {
            reply: liar(position=after.position, proof=False, time_limit=THINKING_SECONDS / 2)
            for reply, after in later.items()
        }
        needs = {reply: int(result.lower) for reply, result in results.items()}
        reply = max(later, key=lambda r: (needs[r], weight(later[r].position, needs[r])))
        number = len(self.said) + 1
        slipped = self.best is not None and number + needs[reply] > self.best
        news = f"{in_words(asked)} {REPLIES[not reply].capitalize()}."
        return replace(
            self,
            turn=later[reply],
            said=(*self.said, (asked, reply)),
            slip=self.slip or (number if slipped else None),
            news=news + HURRIED * any(result.value is None for result in results.values()),
        )

    def closing(self) -> list[str]:
        grade = verdict(len(self.said), self.best, self.slip)
        return [f"It is {self.turn.secret}. {grade}", *self.told("I")]


@dataclass(frozen=True)
class Dealing(State):
    """carole asks questions that were all chosen beforehand."""

    result: FixedLiarResult
    notes: list[str]
    said: tuple[bool, ...] = ()

    @property
    def questions(self) -> list[str]:
        return self.result.questions or []

    @property
    def prompt(self) -> str | None:
        left = self.questions[len(self.said) :]
        return f"{left[0]} [yes / no]" if left else None

    def opening(self) -> list[str]:
        lies = plural(int(self.result.problem["lies"]), "lie")
        return [
            f"Think of a number in 1..{self.result._numbers}. You may tell {lies}.",
            *self.notes,
        ]

    def candidates(self) -> str:
        return "I work out the number only when all the replies are in."

    def after(self, typed: str) -> State:
        said = (*self.said, reply_in(typed, REPLIES) == 0)
        if len(said) == len(self.questions) and self.result.decode(said) is None:
            raise Refused("Those replies contradict each other: every number needs too many lies.")
        return replace(self, said=said)

    @property
    def secrets(self) -> list[Any]:
        return [self.result.decode(self.said)]

    @property
    def lies(self) -> list[int]:
        pairs = zip(self.said, self.result.replies(self.secrets[0]), strict=True)
        return [i for i, (reply, truth) in enumerate(pairs, 1) if reply != truth]

    def closing(self) -> list[str]:
        said = list(zip(self.questions, self.said, strict=True))
        return [f"It is {self.secrets[0]}.", *confession(self.lies, said, "You")]


def first_state(saved: Saved, guess: bool) -> State:
    """The start of the adaptive game. With `guess`, the user is Paul."""
    turn = certified_start(saved.certificate).turn
    if not guess:
        return Finding(turn, turn)
    lower, upper = saved.bounds
    # Where the claim is the most numbers, fewer questions may serve for as many.
    best = int(upper) if lower == upper and "questions" not in saved.problem else None
    return Hiding(turn, turn, best=best)


def first_card(saved: Saved, guess: bool) -> State:
    """The start of the game with fixed questions, in which the user is always Carole."""
    if guess:
        raise InputError("--guess needs a certificate of the liar game without --fixed.")
    rows, offsets = (saved.parts["strategy"][key] for key in ("rows", "offsets"))
    digits = np.array([[*map(int, word)] for word in rows + offsets], np.uint8)
    code = Cosets(2, digits[: len(rows)], digits[len(rows) :])
    numbers = int(saved.problem.get("n", saved.bounds[0]))
    questions, _ = describe_cards(code, numbers)
    result = describe(saved)._as(FixedLiarResult, questions=questions, _code=code, _numbers=numbers)
    return Dealing(result, [BY_DIGITS] if numbers > PRINTED_NUMBERS else [])
