"""Kernels for codes: local search for coverings and packings, and prices that refute coverings.

A `Graph` joins each vertex to those near it. For a covering it must be symmetric, with loops: a
vertex is both a ball and a point. For a packing it has no loops.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.support.jit import kernel, step
from carole.support.jit.machine import Ints

Floats = NDArray[np.float64]
PARTS = 10**6  # A price is a whole number of millionths of the limit.
NO_COVER = 1 << 62  # This is the record until a cover is found.
TURN_FUEL = 20  # A turn of a local search uses this much fuel, apart from its loops.

# The tabu search needs some chance to leave a local optimum, but too much undoes its progress.
RANDOM_MOVE = 200  # One move in so many is made at random.
LEAST_TABU, TABU_SPREAD = 3, 10  # A dropped vertex stays out for a random number of turns.

# The ascent of prices trades long strides, which get there sooner, against overshooting.
MOMENTUM = 0.7  # A slope keeps this share of the one before.
IDLE_ROUNDS, SLOWING = 8, 0.6  # After so many rounds without a record, the pace falls to this.
OVERSHOOT = 0.03  # Strides aim so far past the goal, or they would dwindle before reaching it.

# These are the rows of the `state` of `improve_cover`.
COVERS = 0  # [point]: how many chosen balls hold it
OWNERS = 1  # [point]: the xor of those balls, which names the ball if there is just one
WEIGHTS = 2  # [point]: how much it matters; this grows while it is bare
SCORES = 3  # [ball]: the weight that toggling it would cover or uncover
PLACES = 4  # [bare point]: its place in the next row
BARE = 5  # the list of the points that no chosen ball holds
AGES = 6  # [ball]: the turn at which it was last toggled
CHOSEN = 7  # the list of the chosen balls


class Graph(NamedTuple):
    """The neighbours of a vertex v are near[starts[v] : starts[v + 1]]."""

    starts: Ints
    near: Ints


@step
def random_below(seed: Ints, count: int) -> int:
    """One of 0..count-1, from a linear congruential generator whose state is seed[0]."""
    seed[0] = seed[0] * 6364136223846793005 + 1442695040888963407
    return int((seed[0] >> 33 & 0x7FFFFFFF) % count)


@step
def toggle_ball(graph: Graph, state: Ints, ball: int, change: int, bare: int) -> int:
    """Add (+1) or drop (-1) a ball. Return how many points are then bare."""
    covers, owners = state[COVERS], state[OWNERS]
    weights, scores = state[WEIGHTS], state[SCORES]
    places, points = state[PLACES], state[BARE]
    for at in range(graph.starts[ball], graph.starts[ball + 1]):
        point = graph.near[at]
        others = covers[point] - (change < 0)
        if others == 0:
            for by in range(graph.starts[point], graph.starts[point + 1]):
                if graph.near[by] != ball:
                    scores[graph.near[by]] -= change * weights[point]
            if change < 0:
                places[point] = bare
                points[bare] = point
            else:
                last = points[bare - 1]
                places[last] = places[point]
                points[places[point]] = last
            bare -= change
        elif others == 1:
            scores[owners[point] ^ (ball if change < 0 else 0)] -= change * weights[point]
        covers[point] += change
        owners[point] ^= ball
    return bare


@step
def ball_to_add(graph: Graph, costs: Ints, state: Ints, point: int, turn: int) -> int:
    """The ball on a point that covers most for its cost, then the oldest; not one just dropped."""
    scores, ages = state[SCORES], state[AGES]
    best = -1
    for at in range(graph.starts[point], graph.starts[point + 1]):
        ball = graph.near[at]
        if best < 0:
            best = ball
        elif ages[ball] < turn - 1 or turn == 1:
            lead = scores[ball] * float(costs[best]) - scores[best] * float(costs[ball])
            if ages[best] == turn - 1 > 0 or lead > 0 or (lead == 0 and ages[ball] < ages[best]):
                best = ball
    return best


@step
def place_to_drop(costs: Ints, state: Ints, size: int, added: int) -> int:
    """Where the chosen ball is that loses least for its cost, then the oldest; not `added`."""
    scores, ages, chosen = state[SCORES], state[AGES], state[CHOSEN]
    worst = 0
    for i in range(1, size):
        ball, other = chosen[i], chosen[worst]
        lead = scores[other] * float(costs[ball]) - scores[ball] * float(costs[other])
        if other == added or (
            ball != added and (lead > 0 or (lead == 0 and ages[ball] < ages[other]))
        ):
            worst = i
    return worst


@kernel
def improve_cover(graph: Graph, costs: Ints, seed: Ints, fuel: int, state: Ints, best: Ints) -> int:
    """Local search in which points that stay bare grow in weight. Return the least cost found.

    `state` is eight rows of zeros, which are named above. best[ball] becomes 1 in that cover.
    """
    weights, scores, points = state[WEIGHTS], state[SCORES], state[BARE]
    ages, chosen = state[AGES], state[CHOSEN]
    for point in range(len(costs)):
        weights[point] = 1
        state[PLACES, point] = points[point] = point
        scores[point] = graph.starts[point + 1] - graph.starts[point]
    degree = len(graph.near) // len(costs)
    bare = len(costs)
    size = spent = turn = 0
    record = NO_COVER
    added = -1
    while (fuel > 0 or record == NO_COVER) and record > 0:
        turn += 1
        if bare:
            added = ball_to_add(graph, costs, state, points[random_below(seed, bare)], turn)
            bare = toggle_ball(graph, state, added, 1, bare)
            chosen[size] = added
            ages[added] = turn
            size += 1
            spent += costs[added]
        if not bare and spent < record:
            record = spent
            for ball in range(len(costs)):
                best[ball] = 0
            for i in range(size):
                best[chosen[i]] = 1
        while spent >= record and size:
            place = place_to_drop(costs, state, size, added)
            ball = chosen[place]
            size -= 1
            chosen[place] = chosen[size]
            ages[ball] = turn
            spent -= costs[ball]
            bare = toggle_ball(graph, state, ball, -1, bare)
        if record < NO_COVER:
            for i in range(bare):
                weights[points[i]] += 1
                for at in range(graph.starts[points[i]], graph.starts[points[i] + 1]):
                    scores[graph.near[at]] += 1
        fuel -= TURN_FUEL + 2 * size + (bare + degree) * degree
    return record


@step
def toggle_word(graph: Graph, sizes: Ints, state: Ints, vertex: int, change: int) -> int:
    """Add (+1) or drop (-1) a vertex of a packing. Return the change in its size."""
    state[0, vertex] += change
    for at in range(graph.starts[vertex], graph.starts[vertex + 1]):
        state[1, graph.near[at]] += change * sizes[vertex]
    return int(change * sizes[vertex])


@kernel
def improve_packing(
    graph: Graph, sizes: Ints, seed: Ints, fuel: int, state: Ints, best: Ints
) -> int:
    """Tabu search for a large set with no two neighbours. Mark the best found; return its size.

    `state` is three rows of zeros: who is chosen, the size of those in each one's way, and until
    which turn each must stay out.
    """
    chosen, blocked, barred = state[0], state[1], state[2]
    total = record = turn = 0
    while fuel > 0 or total == record > 0:
        turn += 1
        fuel -= TURN_FUEL + 2 * len(sizes)
        # Find the vertex that gains the most, with ties drawn at random.
        added = -1
        most = -(1 << 60)
        ties = 0
        for vertex in range(len(sizes)):
            gain = sizes[vertex] - blocked[vertex]
            if gain >= most and not chosen[vertex] and barred[vertex] < turn:
                ties = ties + 1 if gain == most else 1
                most = gain
                if ties == 1 or random_below(seed, ties) == 0:
                    added = vertex
        if fuel <= 0 and most <= 0:
            break
        if added < 0 or random_below(seed, RANDOM_MOVE) == 0:
            added = random_below(seed, len(sizes))
        if chosen[added]:
            continue
        for at in range(graph.starts[added], graph.starts[added + 1]):
            if chosen[graph.near[at]]:
                total += toggle_word(graph, sizes, state, graph.near[at], -1)
                barred[graph.near[at]] = turn + LEAST_TABU + random_below(seed, TABU_SPREAD)
        total += toggle_word(graph, sizes, state, added, 1)
        if total > record:
            record = total
            for vertex in range(len(sizes)):
                best[vertex] = chosen[vertex]
    return record


@kernel
def raise_prices(
    near: Ints, balls: Ints, points: Ints, costs: Floats, goal: float, rounds: int, state: Floats
) -> float:
    """Subgradient ascent on the prices of the points, until their bound passes the goal.

    near[ball] are its points, and costs[ball] is in units of the limit. The rows of `state` are:
    the best prices, which are also the start; how often each ball made a profit; and two for work.
    Return the bound.
    """
    best, used, prices, slopes = state[0], state[1], state[2], state[3]
    for point in range(len(prices)):
        prices[point] = used[point] = slopes[point] = 0.0
    for point in points:
        prices[point] = best[point]
    record = -1e30
    pace = 1.0
    idle = 0
    for turn in range(rounds):
        bound = 0.0
        for point in points:
            bound += prices[point]
            slopes[point] = MOMENTUM * slopes[point] + 1.0
        for ball in balls:
            profit = -costs[ball]
            for i in range(near.shape[1]):
                profit += prices[near[ball, i]]
            if profit > 0.0:
                bound -= profit
                used[ball] += turn
                for i in range(near.shape[1]):
                    slopes[near[ball, i]] -= 1.0
        idle += 1
        if bound > record:
            record = bound
            idle = 0
            for point in points:
                best[point] = prices[point]
            if bound > goal:
                break
        elif idle % IDLE_ROUNDS == 0:
            pace *= SLOWING
        norm = 1e-12  # It is a divisor, and every slope may be 0.
        for point in points:
            if prices[point] > 0.0 or slopes[point] > 0.0:
                norm += slopes[point] * slopes[point]
        stride = pace * (goal + OVERSHOOT - bound) / norm
        for point in points:
            prices[point] = min(1.0, max(0.0, prices[point] + stride * slopes[point]))
    return record


@kernel
def walsh(values: Ints) -> None:
    """The Walsh-Hadamard transform, in place."""
    half = 1
    while half < len(values):
        for start in range(0, len(values), 2 * half):
            low, high = values[start : start + half], values[start + half : start + 2 * half]
            for i in range(half):
                low[i], high[i] = low[i] + high[i], low[i] - high[i]
        half *= 2
