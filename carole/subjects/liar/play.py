"""The liar game, with the user as Carole or as Paul."""

import re
from dataclasses import dataclass, replace
from typing import Any

from carole.core import playing
from carole.core.options import RunOptions
from carole.core.playing import Refused, State
from carole.core.result import Result
from carole.core.run import run
from carole.core.subject import Saved
from carole.drawing.liar import in_words, listing
from carole.exact.liar import weight
from carole.search.codes.cosets import Cosets
from carole.search.liar.turn import Choice, Ranges, Rule, Turn, divide, size
from carole.subjects.liar import fixed
from carole.subjects.liar.solving import certified_start, pose_subsets
from carole.support.errors import InputError
from carole.support.numbers import parse_count
from carole.support.wording import plural, shown

REPLIES = ["yes", "no"]
COMPARISON = re.compile(
    "(?:(?P<at_most><=|≤|at most)|(?P<below><|below|less than)"
    "|(?P<at_least>>=|≥|at least)|>|above|more than) *(?P<limit>.+)"
)


def numbers_in(typed: str, n: int) -> Ranges:
    """The set of numbers in 1..n that a typed question is about.

    >>> numbers_in("Is it in 7, 1..3 2-4?", 9), numbers_in("> 5", 9), numbers_in("at most 2^3", 9)
    (((1, 4), (7, 7)), ((6, 9),), ((1, 8),))
    """

    def number(text: str) -> int:
        if re.match(r"0[0-9]", text):
            raise Refused("Commas part the numbers, so write 1000 or 1_000 for 1,000.")
        try:
            value = parse_count(text, "Your question")
        except InputError:
            raise Refused(
                f"{shown(typed)} is not a set of numbers. Type one such as 1..8, 12 or <= 8."
            ) from None
        if not 1 <= value <= n:
            raise Refused(f"{value} is not in 1..{n}.")
        return value

    text = re.sub(r"^(is it )?(in |one of )?", "", playing.plain(typed)).strip("{}")
    if found := COMPARISON.fullmatch(text):
        limit = number(found["limit"])
        if found["at_most"] or found["below"]:
            spans = [(1, limit if found["at_most"] else limit - 1)]
        else:
            spans = [(limit if found["at_least"] else limit + 1, n)]
    else:
        items = re.split(r"[,; ]+", re.sub(r" *(\.\.+|-| to ) *", ":", text).strip(",; "))
        parts = (item.partition(":") for item in items)
        spans = [(number(low), number(high if colon else low)) for low, colon, high in parts]
    if any(first > last for first, last in spans):
        raise Refused(f"{shown(typed)} has a range with no number in it.")
    union: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if union and first <= union[-1][1] + 1:
            union[-1] = (union[-1][0], max(last, union[-1][1]))
        else:
            union.append((first, last))
    return tuple(union)


def is_yes(typed: str) -> bool:
    return REPLIES[playing.reply_in(typed, REPLIES)] == "yes"


def confession(lies: list[int], said: list[tuple[str, bool]], teller: str) -> list[str]:
    """Which replies were lies. `said` holds each question with its reply."""
    if not lies:
        return [f"{teller} told no lie."]
    which = f"reply {lies[0]}" if len(lies) == 1 else f"replies {playing.series(lies)}"
    lines = (f"  {i}. {said[i - 1][0]} {REPLIES[not said[i - 1][1]]}" for i in lies)
    return [f"{teller} lied in {which}:", *lines]


def terms_of(start: tuple[Ranges, ...]) -> tuple[str, str]:
    """The numbers of a game's first cells, and the lies that are allowed."""
    lies = plural(len(start) - 1, "lie")
    spent = "; ".join(f"{i} for {listing(cell)}" for i, cell in enumerate(start[1:], 1) if cell)
    return f"1..{sum(map(size, start))}", f"{lies} (less {spent})" if spent else lies


def by_lies_told(cells: tuple[Ranges, ...]) -> str:
    """The numbers that are still possible, as a sentence."""
    told = (f"{listing(cell)} after {plural(i, 'lie')}" for i, cell in enumerate(cells) if cell)
    return "; ".join(told) + "."


def fewest_questions(saved: Saved) -> int | None:
    """The best that a player can be sure of, if the certificate says."""
    lower, upper = saved.bounds
    # Where the claim is the most numbers, fewer questions may serve for as many.
    return int(upper) if lower == upper and "questions" not in saved.problem else None


@dataclass(frozen=True)
class Lying(State):
    """The adaptive game. `said` holds each set that was asked about, with its reply."""

    turn: Turn
    start: Turn
    said: tuple[tuple[Ranges, bool], ...] = ()

    def terms(self) -> tuple[str, str]:
        """The numbers, and the lies that are allowed."""
        return terms_of(self.start.candidates)

    def candidates(self) -> str:
        return by_lies_told(self.turn.candidates)

    @property
    def secrets(self) -> list[Any]:
        return [self.turn.secret]

    @property
    def lies(self) -> list[int]:
        secret = self.secrets[0]
        replies = enumerate(self.said, 1)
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
        reply = is_yes(typed)
        asked = self.turn.question or ()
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
    """The strategy that always asks about this set."""
    return lambda turn: Choice(asked, lambda reply: asking(asked))


def questions_needed(turn: Turn) -> Result:
    """The value of the turn's position. It gets half of the thinking time, as a reply has two."""
    problem = {"game": "liar", "position": [*map(str, turn.position)]}
    options = RunOptions(proof=False, time_limit=playing.THINKING_SECONDS / 2)
    return run(pose_subsets(problem, exhaustive=False, options=options))


@dataclass(frozen=True)
class Hiding(Lying):
    """carole is Carole. She keeps every number open, and gives the reply that costs Paul most."""

    best: int | None = None  # the fewest questions that are sure to do, if that is known
    slip: int | None = None  # the question that first put that out of reach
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
        results = {reply: questions_needed(after) for reply, after in later.items()}
        needs = {reply: int(result.lower) for reply, result in results.items()}
        reply = max(later, key=lambda r: (needs[r], weight(later[r].position, needs[r])))
        number = len(self.said) + 1
        slipped = self.best is not None and number + needs[reply] > self.best
        news = f"{in_words(asked)} {REPLIES[not reply].capitalize()}."
        if any(result.value is None for result in results.values()):
            news += playing.HURRIED
        return replace(
            self,
            turn=later[reply],
            said=(*self.said, (asked, reply)),
            slip=self.slip or (number if slipped else None),
            news=news,
        )

    def closing(self) -> list[str]:
        grade = playing.verdict(len(self.said), self.best, self.slip)
        return [f"It is {self.turn.secret}. {grade}", *self.told("I")]


@dataclass(frozen=True)
class Dealing(State):
    """carole asks questions that were all chosen beforehand."""

    result: fixed.FixedLiarResult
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
        said = (*self.said, is_yes(typed))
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
    return Hiding(turn, turn, best=fewest_questions(saved))


def first_card(saved: Saved, guess: bool) -> State:
    """The start of the game with fixed questions, in which the user is always Carole."""
    if guess:
        raise InputError("--guess needs a certificate of the liar game without --fixed.")
    code = Cosets.read(saved.parts["strategy"], 2)
    numbers = int(saved.problem.get("n", saved.bounds[0]))
    questions, _ = fixed.describe_cards(code, numbers)
    result = fixed.describe(saved)._as(
        fixed.FixedLiarResult, questions=questions, _code=code, _numbers=numbers
    )
    return Dealing(result, [fixed.BY_DIGITS] if numbers > fixed.PRINTED_NUMBERS else [])
