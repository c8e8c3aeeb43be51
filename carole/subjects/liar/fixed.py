"""The liar game with all questions chosen first. The true replies for each number are a codeword.

With k lies allowed, the words must be 2k + 1 apart. The number x has the code's word at x modulo
its size, so that the first cards ask for the binary digits of x.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations
from math import comb
from operator import xor

import numpy as np

from carole.core.options import RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome, Resources
from carole.core.subject import Saved
from carole.search.codes.cosets import Cosets, Digits
from carole.search.codes.packings import Packing, Shortest
from carole.subjects.codes.bounds import between, in_columns, shown_packing
from carole.subjects.trees.wording import describe_worst
from carole.support.errors import InputError
from carole.support.numbers import Exact
from carole.support.parameters import count
from carole.support.wording import plural, shown

PRINTED_NUMBERS = 256  # with more, a card is a question about binary digits and not a list
LISTED_NUMBERS = 2**16  # with more, `cards` is None
DECODING_WORK = 2**24  # patterns of lies that are tried before decoding gives up
CARD_WIDTH = 64
BY_DIGITS = "Write the number in binary, and count its digits from the right, from 1."
WHEN = " when chosen before any reply"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FixedLiarResult(Result):
    """The questions of the best code that was found, and how to read their replies."""

    _code: Cosets
    _numbers: int

    @cached_property
    def cards(self) -> list[list[int]] | None:
        """For each question, the numbers whose true reply is yes; None if they are too many."""
        return cards_of(self._code, self._numbers) if self._numbers <= LISTED_NUMBERS else None

    def replies(self, number: int) -> list[bool]:
        """The true replies of someone who thinks of the number."""
        x = count(number, "The number", 1)
        if x > self._numbers:
            raise InputError(f"The number must be at most {self._numbers}.")
        rows, offsets = self._code.rows, self._code.offsets
        message = np.array([x >> i & 1 for i in range(len(rows))], np.int64)
        checks = (offsets[(x >> len(rows)) % len(offsets)] + message @ rows) % 2
        return [bool(digit) for digit in (*message, *checks)]

    def decode(self, replies: Sequence[bool]) -> int | None:
        """The number that these replies are about; None if no number has so few lies."""
        code = self._code
        given = list(replies) if isinstance(replies, Sequence | np.ndarray) else None
        if given is None or len(given) != code.length or any(r not in (0, 1) for r in given):
            raise InputError(f"Give True or False for each of {code.length}, not {shown(replies)}.")
        index = nearest(code, packed(np.array([given], np.uint8))[0], int(self.problem["lies"]))
        if index is None:
            return None
        number = index or code.size
        return number if number <= self._numbers else None

    def _summary(self) -> str:
        return Result._summary(replace(self, questions=None))  # the details hold them, as cards


def packed(words: Digits) -> list[int]:
    """As numbers, with the first digit lowest."""
    return [int.from_bytes(row, "little") for row in np.packbits(words, 1, bitorder="little")]


def nearest(code: Cosets, word: int, lies: int) -> int | None:
    """The place in the code of a word that is within so many lies.

    It tries the ways to lie about the message, the fewest lies first; the rest must fall on checks.
    """
    rows, offsets = packed(code.rows), packed(code.offsets)
    k = len(rows)
    message = word % (1 << k)
    work = 0
    syndrome = reduce(xor, (row for i, row in enumerate(rows) if message >> i & 1), word >> k)
    for told in range(min(lies, k) + 1):
        work += comb(k, told) * len(offsets)
        if work > DECODING_WORK:
            raise InputError(f"These replies hold {told} lies or more, too many to find among {k}.")
        for places in combinations(range(k), told):
            rest = reduce(xor, map(rows.__getitem__, places), syndrome)
            for i, offset in enumerate(offsets):
                if told + (rest ^ offset).bit_count() <= lies:
                    return i << k | message ^ sum(1 << place for place in places)
    return None


def cards_of(code: Cosets, numbers: int) -> list[list[int]]:
    """For each question, the numbers whose true reply is yes."""
    words = code.words(min(numbers + 1, code.size))[np.arange(1, numbers + 1) % code.size]
    return [(np.flatnonzero(column) + 1).tolist() for column in words.T]


def by_digits(code: Cosets) -> list[str]:
    """The questions, put in terms of the binary digits of the number."""
    k = len(code.rows)
    questions = []
    for place in range(code.length):
        digits = [place] if place < k else np.flatnonzero(code.rows[:, place - k]).tolist()
        text = f"Are an odd number of its digits {joined([i + 1 for i in digits])} ones?"
        if len(digits) < 2:
            text = f"Is its digit {digits[0] + 1} a one?" if digits else "Is it 0?"
        flipped = np.flatnonzero(code.offsets[:, place - k]).tolist() if place >= k else []
        if flipped:
            part = f"its quotient by {2**k}" if k else "it"
            test = f"{part}, modulo {len(code.offsets)}, one of {joined(flipped)}"
            text = f"{text} But say the opposite if yes to: is {test}?" if digits else f"Is {test}?"
        questions.append(text)
    return questions


def joined(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))


def describe_cards(code: Cosets, numbers: int) -> tuple[list[str], list[str]]:
    """The questions, and the lines that show them."""
    if not code.length:
        return [], []
    if numbers > PRINTED_NUMBERS:
        questions = by_digits(code)
        lines = ["", BY_DIGITS]
        return questions, lines + [f"Card {i}: {text}" for i, text in enumerate(questions, 1)]
    cards = cards_of(code, numbers)
    lines = ["", 'Show each card, and ask "Is your number on it?"']
    for i, card in enumerate(cards, 1):
        rows = in_columns([str(x).rjust(len(str(numbers))) for x in card], CARD_WIDTH)
        lines += ["", f"Card {i}", *(rows or ["  (blank)"])]
    return [f"Is it one of {joined(card)}?" if card else "Is it 0?" for card in cards], lines


def pose_fixed(problem: dict[str, str], options: RunOptions) -> Job[FixedLiarResult]:
    """The fewest fixed questions for n numbers, or the most numbers for so many questions."""
    distance = 2 * int(problem["lies"]) + 1

    def start(resources: Resources) -> Shortest | Packing:
        if "n" in problem:
            return Shortest(int(problem["n"]), distance, resources.memory, resources.clock)
        return Packing(int(problem["questions"]), distance, 2, resources.memory, resources.clock)

    def report(solver: Shortest | Packing, outcome: Outcome) -> FixedLiarResult:
        code = shown_packing(solver, outcome, 2)
        numbers = int(problem.get("n", outcome.lower))
        questions, details = describe_cards(code, numbers)
        return FixedLiarResult(
            **outcome.attributes(),
            problem=problem | {"game": "liar", "fixed": True},
            rules=describe_rules(problem),
            questions=questions,
            _headline=describe_answer(problem, outcome.lower, outcome.upper),
            _details=details,
            _code=code,
            _numbers=numbers,
        )

    return Job(start, report, options, problem.copy)


def describe(saved: Saved) -> Result:
    """The result that a saved certificate is the evidence for."""
    problem = saved.problem
    return saved.result(describe_answer(problem, *saved.bounds), describe_rules(problem))


def describe_rules(problem: dict[str, str]) -> str:
    """The rules in words."""
    numbers = f"one of 1..{problem['n']}" if "n" in problem else "a number"
    lies = plural(int(problem["lies"]), "lie")
    return (
        f"Carole thinks of {numbers}, and may tell {lies} in all. "
        'Paul chooses all his questions "Is it in this set?" before any reply.'
    )


def describe_answer(problem: dict[str, str], lower: Exact, upper: Exact | None) -> str:
    """The answer, or its bounds, as a sentence."""
    if "questions" in problem:
        asked = plural(int(problem["questions"]), "fixed question")
        return f"The most numbers for {asked} is {between(lower, upper)}."
    if lower == upper:
        return describe_worst(int(lower), WHEN)
    return f"It takes {between(lower, upper)} questions{WHEN}."
