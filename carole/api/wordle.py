"""Wordle, on the user's word lists."""

from collections.abc import Iterable
from typing import Unpack

from carole.core import options
from carole.core.result import Result
from carole.reading.word_list import folded, read_word_list
from carole.search.games.wordle import wordle_game
from carole.search.trees.heuristics import HEURISTICS
from carole.subjects.trees.solving import Options, Subject, answer
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.wording import plural, shown


def wordle(
    answers: PathLike | Iterable[str],
    *,
    guesses: PathLike | Iterable[str] | None = None,
    first: str | None = None,
    **settings: Unpack[Options],
) -> Result:
    """Find one of the `answers`. They may all be guessed, and so may any further `guesses`.

    >>> wordle(["bill", "fill", "hill", "mill", "pill"]).value
    5
    >>> wordle(["bill", "fill", "hill", "mill", "pill"], guesses=["bump"]).value
    3
    """
    secrets = read_word_list(answers, "answers")
    listed = [] if guesses is None else read_word_list(guesses, "guesses", len(secrets[0]))
    allowed = list(dict.fromkeys(listed + secrets))
    if first is not None:
        if not isinstance(first, str):
            raise InputError(f"--first: {shown(first)} is not a word.")
        if settings.get("fixed") or settings.get("strategy") is not None:
            raise InputError("--first cannot go with --fixed or --strategy.")
        first = folded(first.strip())
    game = wordle_game(secrets, allowed, first, options.memory(settings.get("memory")))
    if listed and (added := len(allowed) - len(listed)):
        note = f"The guesses include {plural(added, 'answer')} that their list leaves out."
        game = game.changed(notes=(note,))
    stated = {"game": "wordle", "answers": secrets, "guesses": allowed}
    opening = {} if first is None else {"first": first}
    return answer(Subject(lambda: stated | opening, game, HEURISTICS), **settings)
