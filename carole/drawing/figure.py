"""What every format draws: boxes of printable text, with a large tree folded."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from carole.exact.words import plural, printable

if TYPE_CHECKING:
    import networkx

MOST_BOXES = 2000


@dataclass
class Box:
    kind: Literal["question", "leaf", "folded"]
    pieces: list[str]  # its text, in pieces that are better kept on one line
    reply: str = ""  # on the edge that leads to it
    children: list[int] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self.pieces)


@dataclass(frozen=True)
class Figure:
    caption: list[str]
    boxes: list[Box]  # the root first, and every box before its children


def label(value: object) -> str:
    text = printable(str(value))
    return text if text.strip() else "(blank)"


def name_pieces(names: Iterable[object]) -> list[str]:
    labels = [label(name) for name in names]
    separator = ";" if any("," in name for name in labels) else ","
    return [name + separator for name in labels[:-1]] + labels[-1:]


def join_names(names: Iterable[object]) -> str:
    return " ".join(name_pieces(names))


def in_order(replies: dict[int, str]) -> list[tuple[int, str]]:
    """Numbers from the least up; other replies as the game has them."""
    if all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", reply) for reply in replies.values()):
        return sorted(replies.items(), key=lambda item: float(item[1]))
    return list(replies.items())


def leaves_below(tree: "networkx.DiGraph[int]", node: int) -> int:
    seen, waiting = {node}, [node]
    while waiting:
        fresh = set(tree[waiting.pop()]) - seen
        seen |= fresh
        waiting += fresh
    return sum(not tree[below] for below in seen)


def figure_of(tree: "networkx.DiGraph[int]", caption: list[str]) -> Figure:
    """The tree level by level, for as long as the replies to each question fit.

    A question that is reached again is drawn once, and then referred to by its `name`.
    """
    boxes: list[Box] = []
    waiting, promised = deque([(tree.graph["root"], "")]), 1
    drawn = set()
    while waiting:
        node, reply = waiting.popleft()
        if "secrets" in tree.nodes[node]:
            boxes.append(Box("leaf", name_pieces(tree.nodes[node]["secrets"]), reply))
        elif "ending" in tree.nodes[node]:
            boxes.append(Box("leaf", [label(tree.nodes[node]["ending"])], reply))
        elif node in drawn:
            boxes.append(Box("leaf", [f"go to {label(tree.nodes[node]['name'])}"], reply))
        elif boxes and promised + len(tree[node]) > MOST_BOXES:
            folded = f"(folded: {plural(leaves_below(tree, node), 'end')})"
            boxes.append(Box("folded", [folded], reply))
        else:
            question = tree.graph.get("prompt", "") + label(tree.nodes[node]["question"])
            children = list(range(promised, promised + len(tree[node])))
            boxes.append(Box("question", [question], reply, children))
            waiting += in_order({child: label(edge["reply"]) for child, edge in tree[node].items()})
            promised += len(children)
            drawn.add(node)
    lines = [printable(line) for line in caption]
    if any(box.kind == "folded" for box in boxes):
        lines.append(
            f"Folded to {len(boxes):,} of its {len(tree):,} nodes; the certificate has all."
        )
    return Figure(lines, boxes)
