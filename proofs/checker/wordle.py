"""Wordle. The replies of one answer to all guesses are a string, with a character for each."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from .game import Game, members
from .reading import Rejected, Tick, short_digest, texts
from .words import Lazy

MAX_LETTERS = 8


class Wordle(Game):
    """A reply has a digit in base 3 for each letter, the first highest: gray, yellow or green."""

    def __init__(self, problem: dict[str, Any], naming: bool, tick: Tick) -> None:
        answers, guesses = (texts(problem[k], f"problem, {k}") for k in ("answers", "guesses"))
        places = {word: i for i, word in enumerate(guesses)}
        if not answers or len(set(answers)) < len(answers) or len(places) < len(guesses):
            raise Rejected("problem: expected at least one answer, and no word twice in a list")
        length = len(answers[0])
        if not 1 <= length <= MAX_LETTERS or {len(word) for word in guesses} != {length}:
            raise Rejected(f"problem: the words must have one length, from 1 to {MAX_LETTERS}")
        if not places.keys() >= set(answers):
            raise Rejected("problem: every answer must be among the guesses")
        self.answers, self.guesses, self.length, self.tick = answers, guesses, length, tick
        self.places, self.having = places, cache(self.guesses_having)
        self.columns = [self.column(answer) for answer in answers]
        wins = [0] * len(guesses)
        for i, answer in enumerate(answers):
            wins[places[answer]] = 1 << i
        words = f"Wordle with {len(answers)} answers and {len(guesses)} allowed guesses"
        data = short_digest({"answers": sorted(answers), "guesses": sorted(guesses)})
        words += f" (digest {data})"
        secrets: dict[int, tuple[object, int]] = {i: (i, 1) for i in range(len(answers))}
        super().__init__(words, secrets, Lazy(len(guesses), self.sets), wins if naming else None)
        if "first" in problem:
            (first,) = texts([problem["first"]], "problem, first")
            if first not in places or problem["minimize"] == "fixed":
                raise Rejected("problem, first: expected one of the guesses, and an adaptive goal")
            if self.everyone in self.parts(self.everyone, places[first]):
                raise Rejected("problem, first: it tells nothing")
            self.first, self.words = places[first], f"{words}, starting with {first!a}"

    def guesses_having(self, place: int, letter: str) -> int:
        """Two bytes for each guess: 1 if it has the letter there, else 0."""
        return int.from_bytes(
            b"".join([b"\0\1" if g[place] == letter else b"\0\0" for g in self.guesses])
        )

    def column(self, answer: str) -> str:
        """A letter is yellow while the answer has copies of it that are not green or yellow yet."""
        self.tick()
        ones, places = int.from_bytes(b"\0\1" * len(self.guesses)), range(self.length)
        green = [self.having(place, answer[place]) for place in places]
        marks = [2 * lanes for lanes in green]
        for letter in set(answer):
            spare = sum(ones - green[place] for place in places if answer[place] == letter)
            for place in places:
                if answer[place] != letter:
                    some = (spare + 15 * ones) >> 4  # 1 where spare, at most 8, is not 0
                    yellow = self.having(place, letter) & some
                    marks[place], spare = marks[place] + yellow, spare - yellow
        code = sum(lanes * 3 ** (self.length - 1 - place) for place, lanes in enumerate(marks))
        return int(code).to_bytes(2 * len(self.guesses)).decode("utf-16-be")

    def sets(self, question: int) -> list[int]:
        self.tick()
        sets = [0] * 3**self.length
        for secret, column in enumerate(self.columns):
            sets[ord(column[question])] |= 1 << secret
        return sets if self.free else [*sets[:-1], 0]

    def winners(self, candidates: int) -> Iterable[int]:
        return [] if self.free else [self.places[self.answers[s]] for s in members(candidates)]

    def sizes(self, candidates: int) -> Sequence[Sequence[int]]:
        count, table = len(self.guesses), "".join([self.columns[s] for s in members(candidates)])
        rows = [table[question::count] for question in range(count)]
        for question in self.winners(candidates):
            rows[question] = rows[question].replace(chr(3**self.length - 1), "")
        # Candidates that are few give many guesses the same replies.
        sizes = {row: (0, *sorted(map(row.count, set(row)))) for row in set(rows)}
        return [sizes[row] for row in rows]
