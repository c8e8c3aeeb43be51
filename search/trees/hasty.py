"""Bounds that cost next to nothing, for a search that is stopped before its first greedy tree."""

from typing import NamedTuple

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.games.guessing import Guessing
from carole.support.clock import Clock


class Hasty(NamedTuple):
    """A strategy, as a certificate lists it, and its figures."""

    questions: list[int]
    worst: int
    total: int


def by_counting(game: Game, kinds: Kinds | None, worst: bool) -> int:
    """A lower bound on the worst case or the total, from the number of replies alone.

    A built-in game needs no `kinds`, which are slow to find for millions of secrets.
    """
    if game.is_general(worst):
        return 0
    if game.summary["game"] == "table":
        objects = len(np.unique((kinds or Kinds.of(game)).owners))
        replies = max(2, *map(len, game.replies))
    else:
        objects = len(game.secrets)
        replies = max(2, len(game.replies[0]))
    # A reply that names the secret serves one object, and play does not go on after it.
    naming = int(isinstance(game, Guessing) or (game.wins is not None and game.wins.min() >= 0))
    room = game.free  # the most objects that are done within `depth` questions
    depth = total = 0
    while room < objects:
        total += objects - room if depth else objects
        room = max((replies - naming) * room + naming, room + 1)
        depth += 1
    return depth if worst else total


def by_middle_guesses(game: Guessing, clock: Clock) -> Hasty:
    """Always guess the middle candidate. All the nodes of one depth are played at once.

    The secrets are kept in an order in which each node's candidates are side by side, and its
    parts follow the order of the replies. So nodes sort depth first by where they start.
    """
    count = len(game.secrets)
    secrets = np.arange(count)  # those for which play goes on
    places = np.arange(count)  # their places in that order
    sizes = np.array([count])  # of the nodes
    guess_for = game.dense.winners if game.dense else secrets
    first = game.dense.first if game.dense else None
    win = len(game.replies[0]) if game.wins is None else game.wins[0]
    asked: list[list[Indexes]] = []  # for each depth, its nodes' starts and questions
    total = 0
    while len(sizes):
        clock.tick()
        starts = np.cumsum(sizes) - sizes
        guesses = guess_for[secrets[starts + sizes // 2]]
        if first is not None and not asked:
            guesses = np.array([first])
        asked.append([places[starts], guesses])
        total += len(secrets)

        nodes = np.repeat(np.arange(len(sizes)), sizes)
        replies = game.reply(guesses[nodes], secrets).astype(np.int64)
        parts = nodes * len(game.replies[0]) + replies
        order = np.argsort(parts, kind="stable")
        _, starts, sizes = np.unique(parts[order], return_index=True, return_counts=True)
        goes_on = (sizes > game.free) & (replies[order][starts] != win)
        playing = np.repeat(goes_on, sizes)
        secrets = secrets[order][playing]
        places = places[playing]
        sizes = sizes[goes_on]
    return Hasty(depth_first(asked), len(asked), total)


def depth_first(asked: list[list[Indexes]]) -> list[int]:
    """The questions of some nodes, by where they start. A node is given before those below it."""
    starts, questions = np.concatenate(asked, axis=1)
    in_order: list[int] = questions[np.argsort(starts, kind="stable")].tolist()
    return in_order
