"""A liar's strategy as Spencer writes it: with position vectors, or on his board of chips.

A position (x_0, ..., x_k) has x_i candidates of which i lies have been told. A question is a
vector too, which takes v_i of each x_i. On the board, square i holds x_i chips.
"""

from typing import Any, NamedTuple

from carole.drawing.figure import Graph
from carole.support.errors import InputError

ONLY_LIARS = "--notation is for the positions of the liar game."
ASKED, UNASKED = "●", "○"
MOST_CHIPS = 16  # on a square; more are counted


class Square(NamedTuple):
    """The chips on one square of the board."""

    asked: int
    unasked: int

    @property
    def is_crowded(self) -> bool:
        return self.asked + self.unasked > MOST_CHIPS

    def __str__(self) -> str:
        if self.is_crowded:
            counts = {ASKED: self.asked, UNASKED: self.unasked}
            return " ".join(f"{count}{chip}" for chip, count in counts.items() if count)
        return ASKED * self.asked + UNASKED * self.unasked


def vector(counts: tuple[int, ...]) -> str:
    return f"({', '.join(map(str, counts))})"


def parts_of(node: dict[str, Any]) -> list[tuple[int, ...]]:
    """What a node's question takes of its position: for "yes", or for each of many replies."""
    parts = [*node["parts"]] if "parts" in node else [node["move"]]
    return parts if len(parts) > 2 else parts[:1]


def as_vectors(node: dict[str, Any]) -> dict[str, Any]:
    """The attributes that show a node's position and question as vectors."""
    question = " | ".join(map(vector, parts_of(node)))
    return {"symbols": vector(node["position"]).split(), "note": f"ask {question}"}


def as_chips(node: dict[str, Any]) -> dict[str, Any]:
    """The attributes that show them as a board."""
    asked, *others = parts_of(node)
    if others:
        raise InputError("--notation chips has two kinds of chip, so it is for two replies.")
    board = [Square(v, x - v) for x, v in zip(node["position"], asked, strict=True)]
    return {"symbols": [f"[{square}]" for square in board], "note": "", "board": board}


def how_to_read(graph: Graph, chips: bool, length: int) -> list[str]:
    """The legend."""
    variant = graph.graph.get("variant", {})
    last = length - 1
    if chips:
        moving = 'After "no" the filled chips move one square right, and after "yes" the open ones.'
        if not variant.get("symmetric", True):
            moving = 'After "no" the filled chips move right; after "yes" the open ones leave.'
        return [
            f"Each candidate is a chip. Its square, from 0 to {last}, counts the lies told of it. "
            f"Paul asks about the filled chips. {moving} "
            f"From square {last} a chip leaves the board."
        ]
    sets = "the set that Paul asks about"
    if len(variant.get("words", ())) > 2:
        sets = "each of the sets that Paul names"
    return [
        f"A position counts the candidates by the lies told of them, from 0 to {last}. After it, "
        f"{sets} is counted in the same way."
    ]


def in_symbols(graph: Graph, chips: bool, merge: bool) -> Graph:
    """A copy of a liar's graph, with vectors or chips for its words.

    A tree over numbers keeps its questions too. With `merge` it forgets the numbers, unless its
    questions are comparisons, which depend on more than the position.
    """
    root = graph.nodes[graph.graph["root"]]
    if "position" not in root and "ending" not in root:
        raise InputError(ONLY_LIARS)
    length = len(root.get("position", ()))
    # With lies, only a tree of comparisons still has its ranges once its positions are merged.
    compares = length > 1 and "ranges" in root
    forgets = merge and not compares
    copy = graph.copy()
    for node in copy.nodes.values():
        if "secrets" in node and forgets:
            del node["secrets"]
            finding = graph.graph.get("variant", {}).get("finding", True)
            node["ending"] = "found" if finding else "alive"
        elif "question" in node:
            _, _, left = node.get("note", "").partition("; ")
            if not forgets and ("ranges" in node or "sets" in node):
                node["numbers"] = node["question"]
            node.pop("example", None)
            node.update((as_chips if chips else as_vectors)(node))
            node["note"] = "; ".join(filter(None, [node["note"], left]))
            node["question"] = " ".join([*node["symbols"], node.get("numbers", "")])
    if length and (forgets or "legend" in graph.graph):
        copy.graph["legend"] = how_to_read(graph, chips, length) + graph.graph.get("caveats", [])
    return copy
