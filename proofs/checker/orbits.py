"""Refuting a fixed set by cases, with symmetries and the sizes of classes.

A set of questions is an integer, with bit q for question q. The proofs of the rules are in
docs/certificates/fixed.md.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, reduce
from itertools import zip_longest
from operator import or_
from typing import Any, NamedTuple

from . import lanes
from .game import Game, as_set, members
from .reading import Rejected, Tick, case_steps, fields, index, items
from .symmetry import images, read_generator

LAST_PICKS = 2  # With no more picks than these, the checker tries every way itself.


class Case(NamedTuple):
    """It says that no `picks` more questions complete the chosen ones to a fixed set."""

    chosen: list[int]
    picks: int
    allowed: int  # Whatever completes them has only these questions.
    left: list[int]  # for each pair that the chosen questions confuse, those that separate it
    symmetries: list[list[int]]  # Each maps questions to questions, and keeps the chosen ones.


class Replies:
    """The replies of each secret, with a lane for each question."""

    def __init__(self, game: Game, tick: Tick) -> None:
        self.tick = tick
        self.rows: list[Sequence[int]] = []
        for question in range(len(game.replies)):
            tick()
            self.rows.append(game.replies_to(question))
        self.firsts = [min(members(forms)) for forms in game.by_object(game.everyone)]
        self.of = cache(self.planes)

    def planes(self, secret: int) -> lanes.Planes:
        """The secret's reply to each question."""
        self.tick()
        return lanes.from_numbers([row[secret] for row in self.rows])

    def separating(self, one: int, other: int) -> int:
        """The questions to which two secrets give different replies."""
        self.tick()
        both = zip_longest(self.of(one), self.of(other), fillvalue=0)
        return reduce(or_, (x ^ y for x, y in both), 0)

    def splitting_badly(self, case: Case, secret: int) -> int:
        """The allowed questions that leave a part of a secret's class too large to tell apart."""
        alike = self.firsts
        for question in case.chosen:
            row = self.rows[question]
            alike = [other for other in alike if row[other] == row[secret]]
        givers = defaultdict(list)  # [reply]: for each secret, the questions to which it gives it
        for other in alike:
            self.tick()
            for reply, questions in lanes.by_value(self.of(other), case.allowed):
                givers[reply].append(questions)
        parts = lanes.count([reduce(or_, masks) for masks in givers.values()])
        most_parts = lanes.greatest(parts, case.allowed)
        room = lanes.constant(most_parts ** (case.picks - 1), case.allowed)
        return reduce(or_, (lanes.less(room, lanes.count(masks)) for masks in givers.values()), 0)


def has_partner(question: int, left: list[int], allowed: int) -> bool:
    """Does some allowed question separate all the pairs that this one does not?"""
    bit = 1 << question
    for apart in left:
        if not apart & bit:
            allowed &= apart
            if not allowed:
                return False
    return True


def is_hopeless(case: Case, tick: Tick) -> bool:
    """Has some pair no allowed question, or can the last picks not separate all the pairs?"""
    if not case.left:
        return False
    # Each pair needs a question. Those of the pair with the fewest are soonest tried.
    options = min(map(case.allowed.__and__, case.left), key=int.bit_count)
    if case.picks > LAST_PICKS:
        return not options
    for question in members(options):
        if has_partner(question, case.left, case.allowed):
            return False
    tick()
    return True


def orbit(question: int, symmetries: list[list[int]]) -> int:
    """The questions to which some series of the symmetries takes this one."""
    found = {question}
    new = {question}
    while new:
        new = {symmetry[known] for symmetry in symmetries for known in new} - found
        found |= new
    return as_set(found)


def pick(game: Game, case: Case, step: Any, where: str, tick: Tick) -> list[Case]:
    """Two cases: a question is barred with its whole orbit, or else it is chosen."""
    questions = range(len(game.replies))
    first, *words = step if type(step) is list and step else [step]
    question = index(first, where, len(questions))
    if case.picks <= LAST_PICKS:
        raise Rejected(f"{where}: with {LAST_PICKS} picks left, no question may be chosen")
    symmetries = []
    for word in words:
        tick()
        letters = [index(letter, where, len(case.symmetries)) for letter in items(word, where)]
        symmetries.append(images(questions, [case.symmetries[letter] for letter in letters]))
        if symmetries[-1][question] != question:
            raise Rejected(f"{where}: one of its symmetries moves the question")
    bit = 1 << question
    left = [apart for apart in case.left if not apart & bit]
    return [
        case._replace(allowed=case.allowed & ~orbit(question, case.symmetries)),
        Case([*case.chosen, question], case.picks - 1, case.allowed, left, symmetries),
    ]


def refute(
    game: Game, pairs: list[tuple[int, int]], picks: int, adversary: dict[str, Any], tick: Tick
) -> None:
    """Check that no `picks` questions are a fixed set. Each pair is of two different objects."""
    if game.priced or game.overlapping:
        raise Rejected("adversary: orbits serve no game with costs or overlapping replies")
    if not LAST_PICKS <= picks < len(game.replies):
        raise Rejected("adversary: orbits show a bound from 3 to the number of questions")
    questions = range(len(game.replies))
    generators = [
        images(questions, read_generator(game, value, f"generator {i}", tick).questions)
        for i, value in enumerate(items(adversary["generators"], "adversary, generators"))
    ]
    replies = Replies(game, tick)
    left = [replies.separating(*pair) for pair in pairs]
    cases = [Case([], picks, as_set(questions), left, generators)]
    steps = items(adversary["steps"], "adversary, steps")
    for step, where in case_steps(steps, cases, "adversary", tick):
        case = cases.pop()
        if step is None:
            if not is_hopeless(case, tick):
                raise Rejected(f"{where}: {case.picks} questions might separate the pairs left")
        elif type(step) is dict:
            secret = index(fields(step, where, "class")["class"], where, game.everyone.bit_length())
            if secret not in game.secrets:
                raise Rejected(f"{where}: expected a secret, not a later twin of one")
            barred = replies.splitting_badly(case, secret)
            cases.append(case._replace(allowed=case.allowed & ~barred))
        else:
            cases += pick(game, case, step, where, tick)
