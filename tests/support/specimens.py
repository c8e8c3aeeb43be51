"""Specimens drawn at random within a row's own states and ranges, and where a key takes them."""

from fractions import Fraction

FAR = 1000  # stands for the end of a range that has none


def specimen(row, draw):
    """One value for each column. A cell is a set of states, or the pair of a range's ends."""

    def value(cell):
        if isinstance(cell, set):
            return draw.choice(sorted(cell))
        low = -FAR if cell[0] is None else cell[0]
        high = FAR if cell[1] is None else cell[1]
        return draw.choice([low, high, low + (high - low) * Fraction(draw.randrange(100), 100)])

    return {column: value(cell) for column, cell in row.items()}


def keyed_out(tree, values):
    """The names at the leaf that a specimen reaches. Just one lead must fit at each step."""

    def fits(node, edge):
        if "cut" in node:
            return edge["below"] == (values[node["column"]] < node["cut"])
        if "column" in node:
            return values[node["column"]] in edge["states"]
        return values[node["question"]] == edge["reply"]

    at = tree.graph["root"]
    while "question" in tree.nodes[at]:
        (at,) = (child for child, edge in tree[at].items() if fits(tree.nodes[at], edge))
    return tree.nodes[at]["secrets"]
