"""A variant of the liar game, with the user as Carole or as Paul."""

from dataclasses import dataclass, replace
from typing import Any

from carole.core import playing
from carole.core.options import RunOptions
from carole.core.playing import Refused, State
from carole.core.run import run
from carole.core.subject import Saved
from carole.drawing.channels import reply_words, sets_in_words
from carole.drawing.liar import listing
from carole.search.channels.rules import Rules
from carole.search.channels.turn import Piles, Round, after_reply
from carole.search.liar.positions import sums_of
from carole.search.liar.turn import Ranges, divide, joined, size
from carole.subjects.liar.play import by_lies_told, fewest_questions, numbers_in, terms_of
from carole.subjects.liar.variants.solving import (
    certified_start,
    describe_lies,
    keys_of,
    pose_value,
)
from carole.support.wording import plural

MOST_SURVIVORS = 1000  # that a finished game lists as its secrets
Exchange = tuple[tuple[Ranges, ...], int]  # the set of each reply, and the reply that was given


@dataclass(frozen=True)
class Asking(State):
    """What both sides' games share."""

    start: Round
    piles: Piles
    said: tuple[Exchange, ...] = ()

    @property
    def rules(self) -> Rules:
        """The variant that is played."""
        return self.start.rules

    def candidates(self) -> str:
        return by_lies_told(self.piles)

    @property
    def secrets(self) -> list[Any]:
        left = joined(self.piles)
        numbers = (n for first, last in left for n in range(first, last + 1))
        return [n for n, _ in zip(numbers, range(MOST_SURVIVORS), strict=False)]

    @property
    def lies(self) -> list[int]:
        """The replies that were false of the first number that is left."""
        if not self.secrets:
            return []
        secret = self.secrets[0]
        named = (sets[reply] for sets, reply in self.said)
        return [i for i, s in enumerate(named, 1) if not any(a <= secret <= b for a, b in s)]

    def confession(self, teller: str) -> list[str]:
        """Which replies were lies."""
        lies = self.lies
        if not lies:
            return [f"{teller} told no lie."]
        words = reply_words(self.rules)
        which = f"reply {lies[0]}" if len(lies) == 1 else f"replies {playing.series(lies)}"
        lines = (
            f"  {i}. {sets_in_words(self.said[i - 1][0])} {words[self.said[i - 1][1]]}"
            for i in lies
        )
        return [f"{teller} lied in {which}:", *lines]

    def survivors(self) -> str:
        """The end of a game in which a number stayed alive."""
        return f"After {plural(len(self.said), 'question')}, still alive: {self.candidates()}"


@dataclass(frozen=True, kw_only=True)
class AsPaul(Asking):
    """carole follows the certificate's strategy."""

    now: Round

    @property
    def words(self) -> list[str]:
        return reply_words(self.rules)

    @property
    def prompt(self) -> str | None:
        if self.now.is_over:
            return None
        return f"{sets_in_words(self.now.sets)} [{playing.offered(self.words)}]"

    def opening(self) -> list[str]:
        numbers, lies = terms_of(self.start.piles)
        asked = plural(self.start.questions_left, "question")
        if self.rules.finding:
            task = f"Think of a number in {numbers}. You may tell {lies}. I need at most {asked}."
        else:
            task = (
                f"Reply as you like to {asked}. I say that some number in {numbers} will fit your "
                f"replies with at most {lies}."
            )
        return [f"{task} {describe_lies(self.rules)}".strip()]

    def after(self, typed: str) -> State:
        reply = playing.reply_in(typed, self.words)
        later = self.now.after(reply)
        if not any(later.piles):
            raise Refused(
                "That contradicts your earlier replies: no number fits them all. "
                f"Still possible: {self.candidates()}"
            )
        said = (*self.said, (self.now.sets, reply))
        return replace(self, now=later, piles=later.piles, said=said)

    def closing(self) -> list[str]:
        if not self.rules.finding:
            return [self.survivors()]
        took = plural(len(self.said), "question")
        return [f"It is {self.secrets[0]}. That took {took}.", *self.confession("You")]


def sets_in(typed: str, n: int, replies: int) -> tuple[Ranges, ...]:
    """The set of each reply in a typed question. The last reply has all the numbers not named.

    >>> sets_in("1..3 | 4, 9", 9, 3)
    (((1, 3),), ((4, 4), (9, 9)), ((5, 8),))
    """
    texts = typed.split("|")
    if len(texts) >= replies:
        raise Refused(f"Name at most {plural(replies - 1, 'set')}. The last reply has the rest.")
    sets = [numbers_in(text.strip(), n) if text.strip() else () for text in texts]
    rest: Ranges = ((1, n),)
    for named in sets:
        new, rest = divide(rest, named)
        if size(new) < size(named):
            raise Refused(f"{listing(divide(named, new)[1])} cannot be in two sets.")
    return (*sets, *[()] * (replies - 1 - len(sets)), rest)


@dataclass(frozen=True)
class AsCarole(Asking):
    """carole gives the reply that leaves the user the hardest position."""

    best: int | None = None  # the fewest questions that are sure to find the number, if known
    slip: int | None = None  # the question that first put a sure win out of reach
    news: str = ""

    @property
    def prompt(self) -> str | None:
        left = sum(map(size, self.piles))
        if self.rules.finding:
            return "Is it in" if left > 1 else None
        return "Is it in" if left and len(self.said) < self.start.questions_left else None

    def opening(self) -> list[str]:
        numbers, lies = terms_of(self.start.piles)
        if self.rules.finding:
            task = f"I have a number in {numbers}, and may tell {lies}. Ask until one is left."
        else:
            task = (
                f"Ask {plural(self.start.questions_left, 'question')}, so that some number in "
                f"{numbers} fits my replies with at most {lies}. I will try to leave none."
            )
        how = "Type a set such as 1..4, 9, or a comparison such as <= 4."
        if self.rules.replies > 2:
            *named, last = reply_words(self.rules)
            how = (
                f"Type the sets for {playing.series(named)} with | between them, such as "
                f"1..4 | 5, 9. The other numbers go to {last}."
            )
        return [f"{task} {describe_lies(self.rules)}".strip(), how]

    def value(self, piles: Piles) -> tuple[int, int]:
        """Bounds on the questions that finding takes, or that a number can be kept alive for."""
        if not any(piles):
            return -1, -1
        problem = keys_of(self.rules) | {"position": [str(size(pile)) for pile in piles]}
        options = RunOptions(proof=False, time_limit=playing.THINKING_SECONDS / self.rules.replies)
        result = run(pose_value(problem, options))
        return int(result.lower), int(result.upper or 0)

    def after(self, typed: str) -> State:
        rules = self.rules
        sets = sets_in(typed, sum(self.start.position), rules.replies)
        later = [after_reply(rules, self.piles, named, reply) for reply, named in enumerate(sets)]
        values = [*map(self.value, later)]

        def hardness(reply: int) -> tuple[int, int]:
            lower, upper = values[reply]
            weight = rules.weight(sums_of(tuple(map(size, later[reply]))), max(lower, 0))
            return (lower, weight) if rules.finding else (-upper, -weight)

        reply = max(range(rules.replies), key=hardness)
        number = len(self.said) + 1
        if rules.finding:
            slipped = self.best is not None and number + values[reply][0] > self.best
        else:
            slipped = number + values[reply][1] < self.start.questions_left
        word = reply_words(rules)[reply]
        answer = word.capitalize() if rules.replies == 2 else f"In {word}"
        news = f"{sets_in_words(sets)} {answer}."
        if any(lower < upper for lower, upper in values):
            news += playing.HURRIED
        return replace(
            self,
            piles=later[reply],
            said=(*self.said, (sets, reply)),
            slip=self.slip or (number if slipped else None),
            news=news,
        )

    def closing(self) -> list[str]:
        if self.rules.finding:
            grade = playing.verdict(len(self.said), self.best, self.slip)
            return [f"It is {self.secrets[0]}. {grade}", *self.confession("I")]
        if any(self.piles):
            return [f"You win. {self.survivors()}"]
        blame = f" Question {self.slip} was the first to lose ground." if self.slip else ""
        return [f"No number is left after {plural(len(self.said), 'question')}, so I win.{blame}"]


def first_state(saved: Saved, guess: bool) -> State:
    """The start of the game. With `guess`, the user is Paul."""
    start = certified_start(saved.certificate)
    if not guess:
        return AsPaul(start, start.piles, now=start)
    return AsCarole(start, start.piles, best=fewest_questions(saved))
