"""Codes and hats by their definitions, sharing nothing with the search or the checker."""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import prod

import networkx


def apart(a, b):
    return sum(x != y for x, y in zip(a, b, strict=True))


def space(n, q=2):
    return list(product(range(q), repeat=n))


def words_of(written, q):
    """The words of a code as a certificate writes it."""
    rows, offsets = ([[int(c, 36) for c in w] for w in written[key]] for key in ("rows", "offsets"))
    return [
        (
            *m,
            *(
                (s + sum(a * row[i] for a, row in zip(m, rows, strict=True))) % q
                for i, s in enumerate(offset)
            ),
        )
        for offset in offsets
        for m in space(len(rows), q)
    ]


def distance(words):
    return min((apart(a, b) for a, b in combinations(words, 2)), default=10**6)


def radius(words, q):
    return max(min(apart(x, word) for word in words) for x in space(len(words[0]), q))


@cache
def most_apart(n, d, q=2):
    """A(n, d), as the largest clique beside the word 0."""
    far = [word for word in space(n, q) if n - word.count(0) >= d]
    graph = networkx.Graph([(a, b) for a, b in combinations(far, 2) if apart(a, b) >= d])
    graph.add_nodes_from(far)
    return 1 + networkx.max_weight_clique(graph, weight=None)[1]


@cache
def cheapest_cover(n, r, q=2, costs=None):
    """A word with w digits that are not 0 costs costs[w], or 1."""
    words = space(n, q)
    balls = [
        (
            sum(1 << i for i, x in enumerate(words) if apart(x, c) <= r),
            costs[n - c.count(0)] if costs else 1,
        )
        for c in words
    ]

    @cache
    def least(left):
        return left and min(
            cost + least(left & ~ball) for ball, cost in balls if ball & left & -left
        )

    return least(2 ** len(words) - 1)


def best_chance(n, bias):
    red, blue = bias.numerator, bias.denominator - bias.numerator
    costs = tuple(red**w * blue ** (n - w) for w in range(n + 1))
    return 1 - Fraction(cheapest_cover(n, 1, 2, costs), bias.denominator**n)


def lost_deals(n, guess):
    """Play every deal. `guess` takes hats such as "R?B", and gives "red", "blue" or None."""
    lost = []
    for deal in map("".join, product("BR", repeat=n)):
        said = [(guess(f"{deal[:i]}?{deal[i + 1 :]}"), deal[i]) for i in range(n)]
        verdicts = [colour[0].upper() == hat for colour, hat in said if colour]
        if not verdicts or not all(verdicts):
            lost.append(deal)
    return lost


def chance_without(lost, bias):
    return 1 - sum(prod(bias if hat == "R" else 1 - bias for hat in deal) for deal in lost)


@cache
def isometries(n, q, renaming):
    """Each as a dict: positions are permuted, and the digits in each perhaps renamed."""
    names = list(permutations(range(q))) if renaming else [range(q)]
    return [
        {w: tuple(name[w[i]] for i, name in zip(order, renamed, strict=True)) for w in space(n, q)}
        for order in permutations(range(n))
        for renamed in product(names, repeat=n)
    ]
