"""What the guessing games share. In bits and Mastermind, a secret is a word of given length."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Game, Indexes, Symmetries
from carole.search.games.restriction import WORDS, Restriction
from carole.support.budget import MEMORY, limits, tick

# The checker accepts no more. The replies take room in proportion to the square of the secrets.
MAX_LENGTH = 15
MAX_SECRETS = 2**MAX_LENGTH
CELLS_PER_TICK = 2**23  # of a table, filled between two looks at the clock

Table = NDArray[np.unsignedinteger[Any]]


class Guessing(Game):
    """A game in which each secret has a guess that names it.

    Its table may take gigabytes, so it is built when it is first needed. That is on a run's clock,
    and after the run has had the chance to refuse it.
    """

    table: Callable[[], Table]  # All copies of the game share its result.
    reply: Callable[[Indexes, Indexes], NDArray[Any]]  # of each secret, to the guess beside it

    @cached_property
    def codes(self) -> Table:  # type: ignore[override]
        """[question, secret]: its reply. A caller that can be stopped has `build_table`."""
        with limits(MEMORY.get()):  # These have no clock.
            return self.table()

    def changed(self, **changes: Any) -> Self:
        known = {*Game.__annotations__, *Guessing.__annotations__}
        kept = {name: value for name, value in vars(self).items() if name in known}
        return self.of(**kept | changes)


def build_table(game: Game) -> None:
    """Build a game's table now if it has none yet, in such a way that the clock can stop it."""
    if isinstance(game, Guessing) and "codes" not in vars(game):
        game.table()


def in_blocks(rows: int, width: int) -> Iterator[slice]:
    """The rows of a table, some at a time, with a look at the clock in between."""
    stride = max(1, CELLS_PER_TICK // width)
    for start in range(0, rows, stride):
        if start:
            tick()
        yield slice(start, start + stride)


def guessing_game(
    secrets: Sequence[Hashable],
    replies: Sequence[Hashable],
    win: int,
    summary: dict[str, str],
    kind: type[Game] = Guessing,
    **attributes: Any,
) -> Game:
    """A game in which every guess has the same `replies`, and the one numbered `win` is right.

    Unless the `attributes` say otherwise, the guesses are the secrets, and the summary is the
    whole problem. They give either `codes`, or the `table` and the `reply` of a `Guessing`.
    """
    guesses = attributes.setdefault("questions", secrets)
    attributes.setdefault("problem", summary.copy)
    if "table" in attributes:
        attributes["table"] = cache(attributes["table"])
    else:
        attributes["reply"] = lambda asked, hidden: attributes["codes"][asked, hidden]
    everyone = np.arange(len(secrets))
    return kind.of(
        secrets=secrets,
        replies=[replies] * len(guesses),
        owners=everyone,
        twins=everyone,
        wins=np.full(len(guesses), win) if kind is Guessing else np.broadcast_to(win, len(guesses)),
        summary=summary,
        prompt="guess ",
        **attributes,
    )


def restricted(game: Game, problem: dict[str, Any], clues: Indexes | None = None) -> Game:
    """The game with the restriction that its problem states, if any. Hard mode needs `clues`."""
    if "restrict" not in problem:
        return game
    stated = {"restrict": problem["restrict"]}
    winners = game.dense.winners if game.dense else np.arange(len(game.secrets))
    return game.changed(
        restriction=Restriction(winners, clues),
        problem=lambda: game.problem() | stated,
        summary=game.summary | stated,
        words=f"{game.words}, {WORDS[problem['restrict']]}",
    )


def all_words(length: int, letters: int) -> Indexes:
    """[word, place]: its letter there. Words are numbered in dictionary order."""
    return np.arange(letters**length)[:, None] // letters ** np.arange(length)[::-1] % letters


def agreements(length: int, letters: int) -> NDArray[np.uint8]:
    """[word, word]: the number of places where they agree."""
    same = np.eye(letters, dtype=np.uint8)
    table = np.zeros((1, 1), np.uint8)
    for _ in range(length):
        longer = np.empty((letters, len(table)) * 2, np.uint8)
        for rows in in_blocks(len(table), letters**2 * len(table)):
            np.add(same[:, None, :, None], table[rows, None, :], out=longer[:, rows])
        table = longer.reshape(letters * len(table), -1)
    return table


def relabellings(length: int, letters: int, alike: bool) -> Symmetries:
    """Permute the places, and the letters: `alike` at all places, or at each in its own way."""
    points = np.arange(length * letters).reshape(length, letters)  # [place, letter]
    generators = []
    for i in range(length - 1):
        swapped = points.copy()
        swapped[[i, i + 1]] = points[[i + 1, i]]
        generators.append(swapped.ravel())
    # To relabel at the last place alone is enough, since any place can be moved there.
    places = slice(0 if alike else length - 1, length)
    for i in range(letters - 1):
        swapped = points.copy()
        swapped[places, [i, i + 1]] = points[places, [i + 1, i]]
        generators.append(swapped.ravel())
    values = letters ** np.arange(length)[::-1, None] * np.arange(letters)
    lines = np.array(np.divmod(points.ravel(), letters))  # by place, and by letter
    return Symmetries(
        points=all_words(length, letters) + points[:, 0],
        values=values.ravel(),
        generators=generators,
        lines=lines if alike else lines[:0],
    )
