"""Bounds that cost next to nothing, for a search that is stopped before its first greedy tree."""

from typing import NamedTuple

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.games.guessing import Guessing
from carole.support.clock import Clock

SAMPLED_PAIRS = 256  # of secrets, on which a question's evenness is judged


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


def evenest_first(game: Game) -> list[int]:
    """The questions, by how many pairs in a sample of the secrets they tell apart."""
    count = len(game.secrets)
    first, second = np.random.default_rng(0).integers(count, size=(2, min(count, SAMPLED_PAIRS)))
    together = (game.codes[:, first] == game.codes[:, second]).sum(axis=1)
    order: list[int] = np.argsort(together, kind="stable").tolist()
    return order


def winning_questions(game: Game, wins: Indexes, clock: Clock) -> Indexes:
    """[secret]: a question that names it."""
    winners = np.zeros(len(game.secrets), np.int64)
    for question in np.flatnonzero(wins >= 0).tolist():
        clock.tick()
        winners[game.codes[question] == int(wins[question])] = question
    return winners


def by_turns(game: Game, kinds: Kinds, clock: Clock) -> Hasty:
    """Take the questions in one order, and ask each at all the nodes whose candidates it splits.

    The replies must not overlap. The kinds are kept in order, as in `by_middle_guesses`.
    """
    count = len(kinds.rows)
    playing = np.arange(count)  # the kinds for which play goes on
    places = np.arange(count)  # their places in that order
    nodes = np.zeros(count, np.int64)  # and the places where their nodes start
    costs = np.array(game.costs.counts, object) if game.costs else np.ones(len(game.questions), int)
    spent = np.zeros(count, costs.dtype)  # [kind]
    winners = None if game.wins is None else winning_questions(game, game.wins, clock)[kinds.rows]
    asked: list[list[Indexes]] = []  # some nodes' starts, and their questions
    for question in evenest_first(game):
        clock.tick()
        replies = game.codes[question, kinds.rows[playing]]
        parts = nodes * len(game.replies[question]) + replies
        order = np.argsort(parts, kind="stable")
        playing = playing[order]
        starts = np.flatnonzero(np.diff(parts[order], prepend=-1))
        sizes = np.diff(starts, append=len(playing))
        below = np.repeat(places[starts], sizes)
        split = np.unique(nodes[starts][places[starts] != nodes[starts]])
        is_asked = np.isin(nodes, split, kind="table")
        asked.append([split, np.full(len(split), question)])
        spent[playing[is_asked]] += costs[question]

        if game.wins is None or winners is None:
            owners = kinds.owners[playing]
            is_over = np.minimum.reduceat(owners, starts) == np.maximum.reduceat(owners, starts)
        else:
            is_won = is_asked[starts] & (replies[order[starts]] == game.wins[question])
            alone = starts[(sizes == 1) & ~is_won]
            naming = winners[playing[alone]]
            asked.append([places[alone], naming])
            spent[playing[alone]] += costs[naming]
            is_over = is_won | (sizes == 1)
        goes_on = np.repeat(~is_over, sizes)
        playing = playing[goes_on]
        places = places[goes_on]
        nodes = below[goes_on]
        if not len(playing):
            break
    return Hasty(depth_first(asked), int(spent.max()), int(spent @ kinds.weights))


def depth_first(asked: list[list[Indexes]]) -> list[int]:
    """The questions of some nodes, by where they start. A node is given before those below it."""
    starts, questions = np.concatenate(asked, axis=1)
    in_order: list[int] = questions[np.argsort(starts, kind="stable")].tolist()
    return in_order
