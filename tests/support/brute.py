"""The rules of a table, played by brute force. A row is a name, then a reply to each question."""

from functools import cache
from itertools import combinations, count, product
from math import inf
from operator import add


def optimum(rows, minimize="worst", stop="know", depth=None, win=None):
    """The least worst case, or the least total; inf if no strategy keeps within the depth."""
    columns = list(zip(*rows, strict=True))[1:]
    if stop == "name" and win is None:
        win, names = object(), [row[0] for row in rows]
        columns += [[win if name == guess else "no" for name in names] for guess in set(names)]

    @cache
    def cost(candidates, left):
        splits = []
        for column in columns:
            replies = {column[i] for i in candidates} - ({win} if stop == "name" else set())
            parts = [tuple(i for i in candidates if column[i] == reply) for reply in replies]
            if candidates not in parts:
                splits.append(parts)
        if stop == "know" and (len({rows[i][0] for i in candidates}) == 1 or not splits):
            return 0
        if left == 0:
            return inf
        below = [[cost(part, left - 1) for part in parts] for parts in splits]
        if minimize == "worst":
            return 1 + min(max(costs, default=0) for costs in below)
        return len(candidates) + min(map(sum, below))

    return cost(tuple(range(len(rows))), inf if depth is None else depth)


def fixed_optimum(rows):
    pairs = [(a, b) for a, b in combinations(rows, 2) if a[0] != b[0] and a[1:] != b[1:]]
    questions = range(1, len(rows[0]))
    for size in range(len(questions) + 1):
        for chosen in combinations(questions, size):
            if all(any(a[q] != b[q] for q in chosen) for a, b in pairs):
                return size
    raise AssertionError("all the questions together separate every pair")


def number_rows(n):
    sign = {-1: "lower", 0: "correct", 1: "higher"}
    return [[s, *(sign[(s > g) - (s < g)] for g in range(n))] for s in range(n)]


def follow(tree, reply):
    """Play a result's tree, given the reply to each question. Return the leaf and its depth."""
    node, depth = tree.graph["root"], 0
    while "question" in tree.nodes[node]:
        given = reply(tree.nodes[node]["question"])
        (node,) = (child for child in tree[node] if tree[node][child]["reply"] == given)
        depth += 1
    return tree.nodes[node]["secrets"], depth


def liar_replies(position):
    """For every move, the positions after yes and after no."""
    for move in product(*(range(chips + 1) for chips in position)):
        rest = [chips - inside for chips, inside in zip(position, move, strict=True)]
        yield tuple(map(add, move, [0, *rest])), tuple(map(add, rest, [0, *move]))


@cache
def liar_wins(position, questions):
    if sum(position) <= 1 or questions == 0:
        return sum(position) <= 1
    replies = liar_replies(position)
    return any(
        liar_wins(yes, questions - 1) and liar_wins(no, questions - 1) for yes, no in replies
    )


def liar_optimum(position):
    return next(questions for questions in count() if liar_wins(position, questions))
