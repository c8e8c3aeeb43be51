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
PARTS = 10**6  # a price is so many millionths of the limit


class Graph(NamedTuple):
    starts: Ints  # [vertex]: where its neighbours begin; and then the end
    near: Ints


@step
def random_below(seed: Ints, count: int) -> int:
    seed[0] = seed[0] * 6364136223846793005 + 1442695040888963407
    return int((seed[0] >> 33 & 0x7FFFFFFF) % count)


@step
def toggle_ball(graph: Graph, state: Ints, ball: int, change: int, bare: int) -> int:
    """Add (+1) or drop (-1) a ball. Return how many points are then bare."""
    covers, owners, weights, scores, places, points = (
        state[0], state[1], state[2], state[3], state[4], state[5]
    )  # fmt: skip
    for at in range(graph.starts[ball], graph.starts[ball + 1]):
        point = graph.near[at]
        others = covers[point] - (change < 0)
        if others == 0:
            for by in range(graph.starts[point], graph.starts[point + 1]):
                if graph.near[by] != ball:
                    scores[graph.near[by]] -= change * weights[point]
            if change < 0:
                places[point], points[bare] = bare, point
            else:
                places[points[bare - 1]], points[places[point]] = places[point], points[bare - 1]
            bare -= change
        elif others == 1:
            scores[owners[point] ^ (ball if change < 0 else 0)] -= change * weights[point]
        covers[point] += change
        owners[point] ^= ball
    return bare


@kernel
def improve_cover(graph: Graph, costs: Ints, seed: Ints, fuel: int, state: Ints, best: Ints) -> int:
    """Local search in which points that stay bare grow in weight. Mark the cheapest cover found.

    `state` is eight rows of zeros. The score of a ball is the weight that toggling it would cover
    or uncover. Return the cost.
    """
    weights, scores, points, ages, chosen = state[2], state[3], state[5], state[6], state[7]
    bare, size, spent, record = len(costs), 0, 0, 1 << 62
    for point in range(len(costs)):
        weights[point], state[4, point], points[point] = 1, point, point
        scores[point] = graph.starts[point + 1] - graph.starts[point]
    turn, added, degree = 0, -1, len(graph.near) // len(costs)
    while (fuel > 0 or record == 1 << 62) and record > 0:
        turn += 1
        if bare:
            point, added = points[random_below(seed, bare)], -1
            for at in range(graph.starts[point], graph.starts[point + 1]):
                ball = graph.near[at]
                if added < 0:
                    added = ball
                elif ages[ball] < turn - 1 or turn == 1:
                    lead = scores[ball] * float(costs[added]) - scores[added] * float(costs[ball])
                    if (
                        ages[added] == turn - 1 > 0
                        or lead > 0
                        or (lead == 0 and ages[ball] < ages[added])
                    ):
                        added = ball
            bare = toggle_ball(graph, state, added, 1, bare)
            chosen[size], ages[added] = added, turn
            size, spent = size + 1, spent + costs[added]
        if not bare and spent < record:
            record = spent
            for ball in range(len(costs)):
                best[ball] = 0
            for i in range(size):
                best[chosen[i]] = 1
        while spent >= record and size:
            worst = 0
            for i in range(1, size):
                ball, other = chosen[i], chosen[worst]
                lead = scores[other] * float(costs[ball]) - scores[ball] * float(costs[other])
                if other == added or (
                    ball != added and (lead > 0 or (lead == 0 and ages[ball] < ages[other]))
                ):
                    worst = i
            ball, size = chosen[worst], size - 1
            chosen[worst], ages[ball], spent = chosen[size], turn, spent - costs[ball]
            bare = toggle_ball(graph, state, ball, -1, bare)
        if record < 1 << 62:
            for i in range(bare):
                weights[points[i]] += 1
                for at in range(graph.starts[points[i]], graph.starts[points[i] + 1]):
                    scores[graph.near[at]] += 1
        fuel -= 20 + 2 * size + (bare + degree) * degree
    return record


@step
def toggle_word(graph: Graph, sizes: Ints, state: Ints, vertex: int, change: int) -> int:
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
    total, record, turn = 0, 0, 0
    while fuel > 0 or total == record > 0:
        turn, fuel, added, most, ties = turn + 1, fuel - 20 - 2 * len(sizes), -1, -(1 << 60), 0
        for vertex in range(len(sizes)):
            gain = sizes[vertex] - blocked[vertex]
            if gain >= most and not chosen[vertex] and barred[vertex] < turn:
                most, ties = gain, 1 + ties * (gain == most)
                if ties == 1 or random_below(seed, ties) == 0:
                    added = vertex
        if fuel <= 0 and most <= 0:
            break
        if added < 0 or random_below(seed, 200) == 0:
            added = random_below(seed, len(sizes))
        if chosen[added]:
            continue
        for at in range(graph.starts[added], graph.starts[added + 1]):
            if chosen[graph.near[at]]:
                total += toggle_word(graph, sizes, state, graph.near[at], -1)
                barred[graph.near[at]] = turn + 3 + random_below(seed, 10)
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
        prices[point], used[point], slopes[point] = 0.0, 0.0, 0.0
    for point in points:
        prices[point] = best[point]
    record, pace, idle = -1e30, 1.0, 0
    for turn in range(rounds):
        bound, norm = 0.0, 1e-12
        for point in points:
            bound += prices[point]
            slopes[point] = 0.7 * slopes[point] + 1.0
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
            record, idle = bound, 0
            for point in points:
                best[point] = prices[point]
            if bound > goal:
                break
        elif idle % 8 == 0:
            pace *= 0.6
        for point in points:
            if prices[point] > 0.0 or slopes[point] > 0.0:
                norm += slopes[point] * slopes[point]
        stride = pace * (goal + 0.03 - bound) / norm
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
