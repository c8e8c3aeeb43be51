"""The rules of each game whose secrets are listed, restated from the certificate's `problem`.

The guessing games have thousands of questions. So they work on long integers that have a bit or a
byte for each question, and they work nothing out before it is needed.
"""

from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import compress, permutations, product
from math import perm
from struct import Struct
from typing import Any

from . import lanes
from .game import Game, as_set, members
from .reading import Record, Rejected, Tick, choice, fields, short_digest, texts, whole
from .table import table

MAX_SECRETS = 2**15  # The replies take room in proportion to the square of this.
MAX_LENGTH = 15  # so that the counts of black and of white pegs share a byte
MAX_COLORS = 64
MAX_LETTERS = 8  # so that a reply in Wordle fits in two bytes
GRAY, YELLOW, GREEN = range(3)
BITS = bytes.maketrans(b"01", b"\0\1")


class Lazy(Sequence[list[int]]):
    """A list whose items are worked out when they are first needed."""

    def __init__(self, length: int, item: Callable[[int], list[int]]) -> None:
        self.length = length
        self.item = cache(item)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, i: Any) -> Any:
        return self.item(range(self.length)[i])


class WordGame(Game):
    """Question i guesses secret i. `row(q)` has each secret's reply, and the last reply wins.

    There are `width` replies. Guess and secret may change places: row(q)[s] == row(s)[q].
    """

    def __init__(
        self, words: str, row: Callable[[int], bytes], width: int, naming: bool, tick: Tick
    ) -> None:
        count = len(row(0))
        self.row = cache(row)
        self.width = width
        self.tick = tick
        # marks[r] translates a row to binary digits, with a 1 wherever the reply is r.
        self.marks = [b"0" * r + b"1" + b"0" * (255 - r) for r in range(width)]
        if naming:  # The winning reply leaves no candidate.
            self.marks[-1] = b"0" * 256
        self.slots = cache(self.slots_of)
        self.by_question = Struct(f"{width}s" * count).unpack
        wins = [1 << guess for guess in range(count)] if naming else None
        replies = Lazy(count, self.sets)
        # A secret's replies to all the questions are those of all the secrets to its own guess.
        self.given_by = replies.item
        self.most_replies = width
        super().__init__(words, {i: (i, 1) for i in range(count)}, replies, wins)

    def sets(self, question: int) -> list[int]:
        """For each reply to a question, the secrets that give it."""
        self.tick()
        planes = lanes.from_bytes(self.row(question), (self.width - 1).bit_length())
        givers = dict(lanes.by_value(planes, self.everyone))
        sets = [givers.get(reply, 0) for reply in range(self.width)]
        return sets if self.free else [*sets[:-1], 0]

    def slots_of(self, secret: int) -> int:
        """A bit for each question and reply, the first highest: does the secret give it?"""
        self.tick()
        digits = bytearray(self.width * len(self.replies))
        for reply, mark in enumerate(self.marks):
            digits[reply :: self.width] = self.row(secret).translate(mark)
        return int(digits, 2)

    def winners(self, candidates: int) -> Iterable[int]:
        return [] if self.free else members(candidates)

    def naming(self, candidates: int) -> int:
        """The set of the questions that name one of the candidates, if naming ends play."""
        return candidates

    def still_allowed(self, question: int, part: int) -> int:
        return part if self.restricted else super().still_allowed(question, part)

    def sizes(self, candidates: int) -> Sequence[Sequence[int]]:
        """Count in binary in every slot at once, and then spread the counts out to a byte each."""
        planes: list[int] = []  # planes[i] holds bit i of every count
        for secret in members(candidates):
            carry = self.slots(secret)
            for i, plane in enumerate(planes):
                planes[i], carry = plane ^ carry, plane & carry
            if carry:
                planes.append(carry)
            if len(planes) > 8:  # A count may not fit in a byte.
                return super().sizes(candidates)
        spread = (int.from_bytes(f"{plane:b}".encode().translate(BITS)) for plane in planes)
        counts = sum(plane << i for i, plane in enumerate(spread))
        return self.by_question(counts.to_bytes(self.width * len(self.replies)))


def tally(words: list[tuple[int, ...]], score: Callable[..., int]) -> Callable[..., int]:
    """`score(word, ...)` for every word, a byte each, so that adding two adds them word by word."""
    return cache(lambda *more: int.from_bytes(bytes(score(word, *more) for word in words)))


def bits(problem: Record, naming: bool, tick: Tick) -> Game:
    """Secret i is i in binary. The reply is the number of places where the guess agrees with it."""
    n = whole(problem["n"], "problem, n")
    if not 1 <= n <= MAX_LENGTH:
        raise Rejected(f"problem, n: expected 1 to {MAX_LENGTH}")
    words = list(product(range(2), repeat=n))
    agrees = tally(words, lambda word, place, bit: word[place] == bit)

    def row(guess: int) -> bytes:
        return sum(agrees(*pair) for pair in enumerate(words[guess])).to_bytes(len(words))

    title = f"Guessing {n} bits, where a reply is the number of bits that are right"
    return WordGame(title, row, n + 1, naming, tick)


def has_option(problem: Record, key: str, value: str) -> bool:
    """Is an optional key there? If so, it must have its one allowed value."""
    if key in problem:
        choice(problem[key], f"problem, {key}", value)
    return key in problem


def mastermind_codes(pegs: int, colors: int, distinct: bool) -> list[tuple[int, ...]]:
    """The secrets, in dictionary order. If `distinct`, only those that repeat no color."""
    small = 1 <= pegs <= MAX_LENGTH and 1 <= colors <= MAX_COLORS
    if not small or (perm(colors, pegs) if distinct else colors**pegs) > MAX_SECRETS:
        raise Rejected(
            f"problem: expected 1 to {MAX_LENGTH} pegs, 1 to {MAX_COLORS} colors, "
            f"and at most {MAX_SECRETS} codes"
        )
    if not distinct:
        return list(product(range(colors), repeat=pegs))
    if colors < pegs:
        raise Rejected("problem: distinct codes need at least as many colors as pegs")
    return list(permutations(range(colors), pegs))


def mastermind(problem: Record, naming: bool, tick: Tick) -> Game:
    """Replies (black, white) are numbered in dictionary order. Black alone is its own number."""
    pegs, colors = (whole(problem[key], f"problem, {key}") for key in ("pegs", "colors"))
    distinct = has_option(problem, "codes", "distinct")
    black_only = has_option(problem, "replies", "black")
    words = mastermind_codes(pegs, colors, distinct)
    agrees = tally(words, lambda word, place, color: word[place] == color)
    shares = tally(words, lambda word, color, count: min(word.count(color), count))
    pairs = product(range(pegs + 1), repeat=2)
    replies = bytes(16 * b + w for b, w in pairs if b + w <= pegs and (b, w) != (pegs - 1, 1))
    numbers = bytes.maketrans(replies, bytes(range(len(replies))))

    def row(guess: int) -> bytes:
        black = sum(agrees(*pair) for pair in enumerate(words[guess]))
        if black_only:
            return black.to_bytes(len(words))
        white = sum(shares(color, words[guess].count(color)) for color in set(words[guess])) - black
        return (16 * black + white).to_bytes(len(words)).translate(numbers)

    title = f"Mastermind with {pegs} pegs and {colors} colors"
    if distinct:
        title += ", where no secret or guess repeats a color"
    if black_only:
        title += ", where a reply is only the number of black pegs"
    return WordGame(title, row, pegs + 1 if black_only else len(replies), naming, tick)


class Wordle(Game):
    """A reply has a digit in base 3 for each letter, the first highest: gray, yellow or green.

    `columns[s]` has the replies of answer s to all the guesses, as a string with a character each.
    """

    def __init__(self, problem: Record, naming: bool, tick: Tick) -> None:
        answers, guesses = (texts(problem[k], f"problem, {k}") for k in ("answers", "guesses"))
        places = {word: i for i, word in enumerate(guesses)}
        if not answers or len(set(answers)) < len(answers) or len(places) < len(guesses):
            raise Rejected("problem: expected at least one answer, and no word twice in a list")
        length = len(answers[0])
        if not 1 <= length <= MAX_LETTERS or {len(word) for word in guesses} != {length}:
            raise Rejected(f"problem: the words must have one length, from 1 to {MAX_LETTERS}")
        if not places.keys() >= set(answers):
            raise Rejected("problem: every answer must be among the guesses")
        self.answers = answers
        self.guesses = guesses
        self.length = length
        self.tick = tick
        self.places = places
        self.having = cache(self.guesses_having)
        self.marks = lru_cache(2**10)(self.marks_for)
        self.is_hard = problem.get("restrict") == "hard"
        self.with_green = cache(self.guesses_with_green)
        self.with_copies = cache(self.guesses_with_copies)
        self.columns = [self.column(answer) for answer in answers]
        self.most_replies = 3**length - naming  # All green comes last.
        self.row = cache(self.row_of)
        self.listed = lru_cache(1)(self.list_candidates)
        wins = [0] * len(guesses)
        for i, answer in enumerate(answers):
            wins[places[answer]] = 1 << i
        words = f"Wordle with {len(answers)} answers and {len(guesses)} allowed guesses"
        data = short_digest({"answers": sorted(answers), "guesses": sorted(guesses)})
        words += f" (digest {data})"
        secrets: dict[int, tuple[object, int]] = {i: (i, 1) for i in range(len(answers))}
        super().__init__(words, secrets, Lazy(len(guesses), self.sets), wins if naming else None)
        if "first" in problem:
            self.read_first(problem)

    def read_first(self, problem: Record) -> None:
        """Record the guess with which every strategy must start."""
        (first,) = texts([problem["first"]], "problem, first")
        if first not in self.places or problem["minimize"] == "fixed":
            raise Rejected("problem, first: expected one of the guesses, and an adaptive goal")
        if self.everyone in self.parts(self.everyone, self.places[first]):
            raise Rejected("problem, first: it tells nothing")
        self.first = self.places[first]
        self.words += f", starting with {first!a}"

    def guesses_with_green(self, place: int, letter: str) -> int:
        """The set of the guesses that have a letter in a place."""
        return as_set([i for i, guess in enumerate(self.guesses) if guess[place] == letter])

    def guesses_with_copies(self, letter: str, copies: int) -> int:
        """The set of the guesses that have a letter at least so many times."""
        return as_set([i for i, guess in enumerate(self.guesses) if guess.count(letter) >= copies])

    def still_allowed(self, question: int, part: int) -> int:
        allowed = super().still_allowed(question, part)
        if not self.is_hard:
            return self.naming(part) if self.restricted else allowed
        reply = ord(self.columns[part.bit_length() - 1][question])
        shown = []  # the green and yellow letters so far
        for place, letter in enumerate(self.guesses[question]):
            mark = reply // 3 ** (self.length - 1 - place) % 3
            if mark == GREEN:
                allowed &= self.with_green(place, letter)
            if mark != GRAY:
                shown.append(letter)
                allowed &= self.with_copies(letter, shown.count(letter))
        return allowed

    def naming(self, candidates: int) -> int:
        """The set of the guesses that are these candidates."""
        return as_set([self.places[self.answers[secret]] for secret in members(candidates)])

    def guesses_having(self, place: int, letter: str) -> int:
        """Two bytes for each guess: 1 if it has the letter there, else 0."""
        return int.from_bytes(
            b"".join([b"\0\1" if g[place] == letter else b"\0\0" for g in self.guesses])
        )

    def marks_for(self, letter: str, held: tuple[bool, ...]) -> int:
        """What a letter adds to the reply to each guess, if the answer has it in the places `held`.

        A letter is yellow while the answer has copies of it that are not green or yellow yet.
        """
        ones = int.from_bytes(b"\0\1" * len(self.guesses))
        having = [self.having(place, letter) for place in range(self.length)]
        spare = sum(ones - green for green in compress(having, held))
        code = 0
        for guessed, is_held in zip(having, held, strict=True):
            if is_held:
                mark = 2 * guessed
            else:
                some = (spare + 15 * ones) >> 4  # 1 where spare, at most 8, is not 0
                mark = guessed & some
                spare -= mark
            code = 3 * code + mark
        return code

    def column(self, answer: str) -> str:
        """The replies of an answer to all the guesses at once, in two bytes for each."""
        self.tick()
        code = sum(self.marks(letter, tuple(x == letter for x in answer)) for letter in set(answer))
        return code.to_bytes(2 * len(self.guesses)).decode("utf-16-be")

    @cached_property
    def table(self) -> "array[int]":
        """All the columns, one after another."""
        table = array("H")
        for column in self.columns:
            table.frombytes(column.encode("utf-16")[2:])  # in native order, less the mark of that
        return table

    def row_of(self, question: int) -> Sequence[int]:
        """The reply of each answer to a guess."""
        return self.table[question :: len(self.guesses)]

    def replies_to(self, question: int) -> Sequence[int]:
        return self.row(question)

    def list_candidates(self, candidates: int) -> list[tuple[int, int]]:
        """Each candidate's index, and the set of it alone."""
        return [(secret, 1 << secret) for secret in members(candidates)]

    def sets(self, question: int) -> list[int]:
        """For each reply to a question, the secrets that give it."""
        self.tick()
        sets = [0] * 3**self.length
        for secret, reply in enumerate(self.row(question)):
            sets[reply] |= 1 << secret
        return sets if self.free else [*sets[:-1], 0]

    def parts(self, candidates: int, question: int) -> list[int]:
        """Go through the candidates, since the sets of all the guesses would fill the memory."""
        row = self.row(question)
        sets: dict[int, int] = {}
        for secret, alone in self.listed(candidates):
            reply = row[secret]
            sets[reply] = sets[reply] | alone if reply in sets else alone
        parts = [sets[reply] for reply in sorted(sets) if reply < self.most_replies]
        return [part for part in parts if part.bit_count() > 1] if self.free else parts

    def winners(self, candidates: int) -> Iterable[int]:
        return [] if self.free else [self.places[self.answers[s]] for s in members(candidates)]

    def sizes(self, candidates: int) -> Sequence[Sequence[int]]:
        """Count the characters in each guess's row of replies."""
        count = len(self.guesses)
        table = "".join([self.columns[s] for s in members(candidates)])
        rows = [table[question::count] for question in range(count)]
        for question in self.winners(candidates):
            rows[question] = rows[question].replace(chr(3**self.length - 1), "")
        # Candidates that are few give many guesses the same replies.
        sizes = {row: (0, *sorted(map(row.count, set(row)))) for row in set(rows)}
        return [sizes[row] for row in rows]


def number(problem: Record, naming: bool, tick: Tick) -> Game:
    """Secret i is the number i + 1, and so is guess i. The replies: lower, correct, higher."""
    n = whole(problem["n"], "problem, n")
    if not 1 <= n <= MAX_SECRETS:
        raise Rejected(f"problem, n: expected 1 to {MAX_SECRETS}")
    replies = []
    for guess in range(n):
        tick()
        replies.append([(1 << guess) - 1, 0 if naming else 1 << guess, (1 << n) - (2 << guess)])
    wins = [1 << guess for guess in range(n)] if naming else None
    return Game(f"Higher or lower on 1..{n}", {i: (i, 1) for i in range(n)}, replies, wins)


def restrict(game: WordGame | Wordle, problem: Record) -> None:
    """Record that the guesses which are allowed depend on the play so far."""
    kinds = "candidates hard" if isinstance(game, Wordle) else "candidates"
    kind = choice(problem["restrict"], "problem, restrict", kinds)
    if problem["minimize"] == "fixed":
        raise Rejected("problem, restrict: a fixed set of guesses cannot depend on the replies")
    game.restricted = True
    if kind == "hard":
        game.words += ", in hard mode (each guess keeps the greens in place and uses the yellows)"
        game.allowed_first = (1 << len(game.replies)) - 1  # so that equal states compare equal
    else:
        game.words += ", where each guess must still be a candidate"
        game.allowed_first = game.naming(game.everyone)


# For each game: what reads it, its required keys and its optional keys.
GAMES: dict[str, tuple[Callable[[Record, bool, Tick], Game], str, str]] = {
    "bits": (bits, "n", "restrict"),
    "mastermind": (mastermind, "pegs colors", "codes replies restrict"),
    "number": (number, "n", ""),
    "table": (table, "questions rows objects", "win weights costs"),
    "wordle": (Wordle, "answers guesses", "first restrict"),
}


def read_game(problem: Any, tick: Tick) -> Game:
    """The game that a problem describes, once its keys have been checked."""
    name = problem.get("game") if type(problem) is dict else None
    name = choice(name, "problem, game (if its secrets are listed)", " ".join(GAMES))
    build, required, optional = GAMES[name]
    fields(problem, "problem", f"game minimize stop {required}", f"depth {optional}")
    naming = choice(problem["stop"], "problem, stop", "know name") == "name"
    game = build(problem, naming, tick)
    if "restrict" in problem and isinstance(game, WordGame | Wordle):
        restrict(game, problem)
    return game
