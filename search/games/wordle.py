"""Wordle, on lists of words."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Dense, Game, require_memory
from carole.support.errors import InputError
from carole.support.wording import plural

MAX_LETTERS, MAX_ANSWERS, MAX_GUESSES = 8, 2**15, 2**18
MARKS = "-YG"  # gray, yellow and green
CHUNK = 2**17  # replies that are worked out together, in the processor's cache


def patterns(guesses: list[str], answers: list[str]) -> NDArray[np.unsignedinteger[Any]]:
    """[guess, answer]: the marks, as a number in base 3.

    >>> [np.base_repr(code, 3) for code in patterns(["speed"], ["erase", "steal"])[0]]
    ['10110', '20200']
    """
    length, alphabet = len(answers[0]), sorted(set("".join([*guesses, *answers])))
    numbers, kind = (
        {letter: i for i, letter in enumerate(alphabet)},
        np.min_scalar_type(len(alphabet)),
    )
    asked, secret = (
        np.array([[numbers[word[i]] for word in words] for i in range(length)], kind)
        for words in (guesses, answers)
    )
    codes = np.zeros((len(guesses), len(answers)), np.min_scalar_type(3**length))
    for start in range(0, len(guesses), stride := CHUNK // len(answers)):
        guess, block = asked[:, start : start + stride, None], codes[start : start + stride]
        missed = guess != secret[:, None]
        for i in range(length):
            # The answer's unmatched copies of this letter, less those that earlier places took.
            spare = np.zeros(block.shape, np.int8)
            for j in range(length):
                spare += (missed[j] & (guess[i] == secret[j])).view(np.int8)
                if j < i and (repeated := guess[j] == guess[i]).any():
                    spare -= (missed[j] & repeated).view(np.int8)
            block *= 3
            block += ((spare > 0) | ~missed[i]).view(np.uint8) + (~missed[i]).view(np.uint8)
    return codes


def wordle_game(answers: list[str], guesses: list[str], first: str | None, memory: int) -> Game:
    """The words are distinct and of one length, and the guesses include the answers."""
    length, places = len(answers[0]), {word: i for i, word in enumerate(guesses)}
    if length > MAX_LETTERS or len(answers) > MAX_ANSWERS or len(guesses) > MAX_GUESSES:
        raise InputError(
            f"The limits for Wordle are {MAX_LETTERS} letters, {MAX_ANSWERS:,} answers "
            f"and {MAX_GUESSES:,} guesses."
        )
    require_memory(
        len(guesses) * (len(answers) * (2 if length <= 5 else 4) + 2 * 3**length), memory
    )
    codes, replies = patterns(guesses, answers), list(map("".join, product(MARKS, repeat=length)))
    summary = {"game": "wordle", "answers": str(len(answers)), "guesses": str(len(guesses))}
    words = f"Wordle with {plural(len(answers), 'answer')} and {len(guesses)} allowed "
    words += "guess" if len(guesses) == 1 else "guesses"
    opening = {} if first is None else {"first": first}
    if first is not None:
        if first not in places:
            raise InputError(f"--first: {first!r} is not among the guesses.")
        if not np.ptp(codes[places[first]]) and first not in answers:
            raise InputError(f"--first: every answer gives {first!r} the same reply.")
        words += f", where the first guess must be {first}"
    return Game.of(
        secrets=answers,
        questions=guesses,
        replies=[replies] * len(guesses),
        codes=codes,
        owners=np.arange(len(answers)),
        twins=np.arange(len(answers)),
        wins=np.full(len(guesses), len(replies) - 1),
        problem=lambda: {"game": "wordle", "answers": answers, "guesses": guesses} | opening,
        summary=summary | opening,
        words=words,
        prompt="guess ",
        stop="name",
        dense=Dense(
            np.array([places[word] for word in answers]),
            first=None if first is None else places[first],
        ),
    )
