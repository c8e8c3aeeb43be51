"""All the rules of a table, by brute force. A row is a name, then a string of replies per cell."""

from functools import cache
from itertools import combinations
from math import inf


def splits(rows, candidates, costs, stop):
    """Each question that is sure to remove a candidate: its cost, and the parts that go on."""
    for q, cost in enumerate(costs, 1):
        replies = {reply for i in candidates for reply in rows[i][q]}
        parts = [tuple(i for i in candidates if reply in rows[i][q]) for reply in replies]
        if candidates not in parts:
            yield cost, parts
    for name in {rows[i][0] for i in candidates} if stop == "name" else ():
        rest = tuple(i for i in candidates if rows[i][0] != name)
        yield 1, [rest] if rest else []


def optimum(rows, weights=None, costs=None, minimize="worst", stop="know", depth=None):
    """The least worst case, or the least total; inf if no strategy keeps within the depth."""
    weights, costs = weights or [1] * len(rows), costs or [1] * (len(rows[0]) - 1)

    @cache
    def best(candidates, left):
        options = list(splits(rows, candidates, costs, stop))
        if stop == "know" and (len({rows[i][0] for i in candidates}) == 1 or not options):
            return 0
        values = [inf]
        for cost, parts in options:
            if left is None or cost <= left:
                below = [best(part, None if left is None else left - cost) for part in parts]
                if minimize == "worst":
                    values.append(cost + max(below, default=0))
                elif inf not in below:
                    values.append(cost * sum(weights[i] for i in candidates) + sum(below))
        return min(values)

    return best(tuple(range(len(rows))), depth)


def separates(questions, a, b):
    return any(not set(a[q]) & set(b[q]) for q in questions)


def fixed_optimum(rows, costs=None):
    everything = range(1, len(rows[0]))
    pairs = [(a, b) for a, b in combinations(rows, 2) if a[0] != b[0]]
    pairs = [pair for pair in pairs if separates(everything, *pair)]
    return min(
        sum(costs[q - 1] for q in chosen) if costs else size
        for size in range(len(everything) + 1)
        for chosen in combinations(everything, size)
        if all(separates(chosen, *pair) for pair in pairs)
    )


def walks(tree, allowed):
    """Follow a tree by every reply in `allowed(question)`. Give each leaf's names, and its path."""
    waiting = [(tree.graph["root"], ())]
    while waiting:
        node, asked = waiting.pop()
        if "question" not in tree.nodes[node]:
            yield tree.nodes[node]["secrets"], asked
            continue
        question = tree.nodes[node]["question"]
        children = {edge["reply"]: child for child, edge in tree[node].items()}
        waiting += [(children[reply], (*asked, question)) for reply in allowed(question)]
