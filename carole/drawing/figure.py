"""What every format draws: numbered questions, their replies, and the leaves that they end in."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from carole.drawing.wrapping import wrap
from carole.support.wording import printable

if TYPE_CHECKING:
    import networkx

Graph: TypeAlias = "networkx.DiGraph[int]"
Kind = Literal["question", "leaf", "folded", "link"]
BOX_EMS, PILES_EMS, REPLY_EMS, MOST_NAMES = 17, 13, 11, 40
NUMBER = re.compile(r"-?[0-9]{1,300}(\.[0-9]{1,300})?")


@dataclass(eq=False)
class Branch:
    replies: list[str]  # as the game words them
    box: "Box"
    longest: bool = False  # is it on the path that is marked?

    @property
    def text(self) -> str:
        return " or ".join(map(label, self.replies))

    @property
    def lines(self) -> list[str]:
        return wrap([self.text], REPLY_EMS)


@dataclass(eq=False)
class Box:
    kind: Kind
    pieces: list[str]  # its printable text, in pieces that are better kept on one line
    notes: list[str] = field(default_factory=list)  # in smaller type
    data: Mapping[str, Any] = field(default_factory=dict)  # its node's attributes
    branches: list[Branch] = field(default_factory=list)
    step: int = 0  # questions are numbered from 1, each before those that may follow it
    ems: int = BOX_EMS  # the width that its text is wrapped to
    cited: bool = False  # does a link lead here?

    @property
    def text(self) -> str:
        return " ".join(self.pieces)

    @property
    def lines(self) -> list[str]:
        """Its text in a picture."""
        pieces, extra = self.pieces, len(self.pieces) - MOST_NAMES
        if extra > 1:
            pieces = [*pieces[:MOST_NAMES], f"and {extra:,} more"]
        return wrap(pieces, self.ems)

    @property
    def note_lines(self) -> list[str]:
        return [line for note in self.notes for line in wrap(words_of(note), BOX_EMS)]


@dataclass(frozen=True)
class Figure:
    """Only questions are ever shared: each leaf has one branch that leads to it."""

    boxes: list[Box]  # the root first, and every box before those that it leads to
    caption: list[str]  # the claim, then its status and rules
    legend: list[str]  # how to read it, and what is left out
    data: Mapping[str, Any]  # the graph's attributes
    direction: str = "right"

    @property
    def over_positions(self) -> bool:
        return any("ending" in box.data for box in self.boxes) or "legend" in self.data

    @property
    def longest(self) -> list[Box]:
        """The questions on the marked path."""
        return [box for box in self.boxes if any(branch.longest for branch in box.branches)]

    @property
    def picture_caption(self) -> list[str]:
        return [
            *self.caption,
            *self.legend,
            *["The heavy line is a longest path."][: len(self.longest)],
        ]


def label(value: object) -> str:
    text = printable(str(value))
    return text if text.strip() else "(blank)"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def words_of(text: str) -> list[str]:
    """Of carole's own text, in which a count stays with its pile."""
    return re.findall(r"[0-9]+ (?:of|in|questions?) \S+|\S+", text)


def name_pieces(names: Iterable[object]) -> list[str]:
    labels = [label(name) for name in names]
    separator = ";" if any("," in name for name in labels) else ","
    return [name + separator for name in labels[:-1]] + labels[-1:]


def join_names(names: Iterable[object]) -> str:
    return " ".join(name_pieces(names))


def replies_of(graph: Graph, node: int) -> list[tuple[tuple[str, ...], int]]:
    """Numbers from the least up, and yes before no; other replies as the game has them."""
    pairs = [
        (tuple(map(str, edge.get("replies", [edge["reply"]]))), child)
        for child, edge in graph[node].items()
    ]
    if all(NUMBER.fullmatch(replies[0]) for replies, _ in pairs):
        pairs.sort(key=lambda pair: Fraction(pair[0][0]))
    pairs.sort(key=lambda pair: pair[0][0].casefold() not in ("yes", "true"))
    return pairs


def in_order(root: int, children: Mapping[int, Sequence[int]]) -> list[int]:
    """Depth first, but each node only after all that lead to it."""
    parents: Counter[int] = Counter()
    waiting = [root]
    while waiting:
        for child in children[waiting.pop()]:
            parents[child] += 1
            waiting += [child] * (parents[child] == 1)
    order, waiting = [], [root]
    while waiting:
        order.append(waiting.pop())
        for child in reversed(children[order[-1]]):
            parents[child] -= 1
            waiting += [child] * (parents[child] == 0)
    return order


def count_candidates(
    graph: Graph, order: list[int], children: Mapping[int, Sequence[int]]
) -> dict[int, int]:
    """The names at or below each node. One name may be at several leaves."""
    bits: dict[Hashable, int] = {}
    uses = Counter(child for node in order for child in children[node])
    sets: dict[int, int] = {}
    counts = {}
    for node in reversed(order):
        below = 0
        for name in graph.nodes[node].get("secrets", ()):
            below |= 1 << bits.setdefault(name, len(bits))
        for child in children[node]:
            uses[child] -= 1
            below |= sets[child] if uses[child] else sets.pop(child)
        sets[node], counts[node] = below, below.bit_count()
    return counts


def box_of(data: Mapping[str, Any], prompt: str, candidates: int) -> Box:
    if "secrets" in data:
        return Box("leaf", name_pieces(data["secrets"]), data=data)
    if "ending" in data:
        return Box("leaf", [label(data["ending"])], data=data)
    note = data.get("note") or counted(candidates, "candidate")
    note += f"; costs {data['cost']}" if "cost" in data else ""
    notes = [note, f"e.g. {data['example']}"] if "example" in data else [note]
    if "note" in data:  # Many positions stand side by side, so each is kept narrow.
        return Box("question", words_of(data["question"]), notes, data, ems=PILES_EMS)
    return Box("question", [prompt + label(data["question"])], notes, data)


def figure_of(graph: Graph, caption: Sequence[str] = (), merge: bool = False) -> Figure:
    """The whole strategy. With `merge`, subtrees that read the same become one."""
    root, prompt = graph.graph["root"], graph.graph.get("prompt", "")
    replies = {node: replies_of(graph, node) for node in graph}
    children = {node: [child for _, child in pairs] for node, pairs in replies.items()}
    order = in_order(root, children)
    if merge:
        same: dict[int, int] = {}
        seen: dict[Hashable, int] = {}
        for node in reversed(order):
            data = graph.nodes[node]
            replies[node] = [(texts, same[child]) for texts, child in replies[node]]
            children[node] = [child for _, child in replies[node]]
            words = (
                str(data.get(key)) for key in ("question", "secrets", "ending", "note", "cost")
            )
            same[node] = seen.setdefault((*words, *replies[node]), node)
        order = in_order(root, children)
    counts = count_candidates(graph, order, children)

    def new_box(node: int) -> Box:
        return box_of(graph.nodes[node], prompt, counts[node])

    questions = {node: new_box(node) for node in order if children[node] or node == root}
    for node, box in questions.items():
        branches: dict[Box, Branch] = {}
        for texts, child in replies[node]:
            below = questions.get(child) or new_box(child)
            branches.setdefault(below, Branch([], below)).replies += texts
        box.branches = list(branches.values())
    boxes = []
    for step, box in enumerate(questions.values(), 1):
        box.step = step if box.branches else 0
        boxes += [box, *(branch.box for branch in box.branches if branch.box.kind == "leaf")]
    mark_longest(boxes)
    legend = list(graph.graph.get("legend", ()))
    return Figure(boxes, [printable(line) for line in caption], legend, graph.graph)


def mark_longest(boxes: list[Box]) -> None:
    """Where questions have costs, the longest path is the dearest."""
    costs: dict[Box, Fraction | int] = {}
    for box in reversed(boxes):
        own = box.data.get("cost", 1)
        costs[box] = max((own + costs[branch.box] for branch in box.branches), default=0)
    box = boxes[0]
    while box.branches:
        branch = max(box.branches, key=lambda branch: costs[branch.box])
        branch.longest, box = True, branch.box
