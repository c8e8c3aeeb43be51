"""Wordle, on lists of words."""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Dense, Game, require_memory
from carole.search.games.guessing import MAX_SECRETS, Table, guessing_game, in_blocks, restricted
from carole.search.games.restriction import clues_of
from carole.support.errors import InputError
from carole.support.wording import plural

MAX_LETTERS = 8  # so that a reply fits in two bytes
MAX_GUESSES = 2**18
MARKS = "-YG"  # gray, yellow and green
CHUNK = 2**17  # replies that are worked out together, in the processor's cache


def build(problem: dict[str, Any], memory: int) -> Game:
    """The game that a problem states."""
    answers, guesses, first = problem["answers"], problem["guesses"], problem.get("first")
    game = wordle_game(answers, guesses, first, memory)
    if problem.get("restrict") == "hard":
        return restricted(game, problem, clues_of(spelt(guesses, answers)[0]))
    return restricted(game, problem)


def patterns(guesses: list[str], answers: list[str]) -> NDArray[np.unsignedinteger[Any]]:
    """[guess, answer]: the marks, as a number in base 3.

    >>> [np.base_repr(code, 3) for code in patterns(["speed"], ["erase", "steal"])[0]]
    ['10110', '20200']
    """
    asked, secret = spelt(guesses, answers)
    codes = np.zeros((len(guesses), len(answers)), np.min_scalar_type(3 ** len(asked)))
    stride = CHUNK // len(answers)
    for rows in in_blocks(len(guesses), len(answers)):
        for start in range(len(guesses))[rows][::stride]:
            chunk = slice(start, min(start + stride, rows.stop))
            codes[chunk] = marks(asked[:, chunk, None], secret[:, None])
    return codes


def spelt(guesses: list[str], answers: list[str]) -> list[Table]:
    """For each of the two lists, [place, word]: the number of its letter."""
    alphabet = sorted(set("".join([*guesses, *answers])))
    numbers = {letter: i for i, letter in enumerate(alphabet)}
    kind = np.min_scalar_type(len(alphabet))
    return [
        np.array([[numbers[word[i]] for word in words] for i in range(len(answers[0]))], kind)
        for words in (guesses, answers)
    ]


def marks(guess: Table, secret: Table) -> Table:
    """The replies for guesses and secrets whose first index is the place. The others broadcast."""
    length = len(guess)
    missed = guess != secret
    codes = np.zeros(missed.shape[1:], np.min_scalar_type(3**length))
    for i in range(length):
        # The answer's unmatched copies of this letter, less those that earlier places took.
        spare = np.zeros(codes.shape, np.int8)
        for j in range(length):
            spare += (missed[j] & (guess[i] == secret[j])).view(np.int8)
            if j < i and (repeated := guess[j] == guess[i]).any():
                spare -= (missed[j] & repeated).view(np.int8)
        codes *= 3
        codes += ((spare > 0) | ~missed[i]).view(np.uint8) + (~missed[i]).view(np.uint8)
    return codes


def wordle_game(answers: list[str], guesses: list[str], first: str | None, memory: int) -> Game:
    """The words are distinct and of one length, and the guesses include the answers."""
    length = len(answers[0])
    places = {word: i for i, word in enumerate(guesses)}
    if length > MAX_LETTERS or len(answers) > MAX_SECRETS or len(guesses) > MAX_GUESSES:
        raise InputError(
            f"The limits for Wordle are {MAX_LETTERS} letters, {MAX_SECRETS:,} answers "
            f"and {MAX_GUESSES:,} guesses."
        )
    bytes_each = 2 if length <= 5 else 4  # The replies are held twice, in one byte or in two.
    require_memory(len(guesses) * (len(answers) * bytes_each + 2 * 3**length), memory)
    letters = cache(lambda: spelt(guesses, answers))
    replies = list(map("".join, product(MARKS, repeat=length)))
    summary = {"game": "wordle", "answers": str(len(answers)), "guesses": str(len(guesses))}
    words = f"Wordle with {plural(len(answers), 'answer')} and {len(guesses)} allowed "
    words += "guess" if len(guesses) == 1 else "guesses"
    opening = {} if first is None else {"first": first}
    if first is not None:
        if first not in places:
            raise InputError(f"--first: {first!r} is not among the guesses.")
        if not np.ptp(patterns([first], answers)) and first not in answers:
            raise InputError(f"--first: every answer gives {first!r} the same reply.")
        words += f", where the first guess must be {first}"
    return guessing_game(
        answers,
        replies,
        win=len(replies) - 1,
        questions=guesses,
        table=lambda: patterns(guesses, answers),
        reply=lambda asked, secrets: marks(letters()[0][:, asked], letters()[1][:, secrets]),
        problem=lambda: {"game": "wordle", "answers": answers, "guesses": guesses} | opening,
        summary=summary | opening,
        words=words,
        stop="name",
        dense=Dense(
            np.array([places[word] for word in answers]),
            first=None if first is None else places[first],
        ),
    )
