"""What every format draws: numbered questions, their replies, and the leaves that they end in.

A `Figure` is made from a strategy's graph, and may then be folded, or cut up by links.
"""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from carole.support.wording import printable

if TYPE_CHECKING:
    import networkx

Graph: TypeAlias = "networkx.DiGraph[int]"
Kind = Literal["question", "leaf", "folded", "link"]
# A character that may help under a group: its name, and what may be seen of it with whose that may
# be. No names stand for the whole group.
Hint: TypeAlias = tuple[str, list[tuple[str, list[Hashable]]]]
NUMBER = re.compile(r"-?[0-9]{1,300}(\.[0-9]{1,300})?")
MOST_NAMES = 40  # that a picture lists in one leaf

# The widths that text is wrapped to, in ems. Narrower boxes make a picture taller.
BOX_EMS = 17
PILES_EMS = 13  # a question about a liar's piles, of which many stand side by side
REPLY_EMS = 11

NARROW_LETTERS = set(" !'(),-./:;I[\\]fijlrt|")
WIDE_LETTERS = set("%@MWmw")


@cache
def letter_ems(letter: str) -> float:
    """An estimate of a letter's width that needs no font."""
    if unicodedata.combining(letter):
        return 0.0
    if letter in WIDE_LETTERS or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in NARROW_LETTERS:
        return 0.38
    return 0.62 if letter.islower() or letter.isdigit() else 0.76


def ems(text: str) -> float:
    """A generous width in a sans-serif font, as a multiple of its size."""
    return sum(map(letter_ems, text))


def broken(word: str, limit: float) -> Iterator[str]:
    """A word as it is, unless it would take two lines: some scripts have no spaces."""
    start = 0
    width = 0.0
    for i, letter in enumerate(word if ems(word) > 2 * limit else ""):
        width += letter_ems(letter)
        if width > limit:
            yield word[start:i]
            start = i
            width = letter_ems(letter)
    yield word[start:]


def wrap(pieces: list[str], limit: float) -> list[str]:
    """Lines of about `limit` ems, broken between pieces, or else at spaces.

    >>> wrap(["sea lion,", "a name that is far too long"], 8)
    ['sea lion, a', 'name that is', 'far too long']
    """
    lines: list[str] = []
    for piece in pieces:
        # A label that is only a little too long reads better whole.
        for word in piece.split(" ") if ems(piece) > 1.3 * limit else [piece]:
            if lines and ems(lines[-1]) + ems(word) < limit:
                lines[-1] += f" {word}"
            else:
                lines += broken(word, limit)
    return lines


@dataclass(eq=False)
class Branch:
    """The way from a question to a box, for one reply or several."""

    replies: list[str]  # as the game words them
    box: "Box"
    longest: bool = False  # is it on the path that is marked?
    also: str = ""  # the characters that confirm it, in words

    @property
    def text(self) -> str:
        return alternatives(self.replies)

    @property
    def lines(self) -> list[str]:
        return wrap([self.text], REPLY_EMS)


@dataclass(eq=False)
class Box:
    """A node of a figure."""

    kind: Kind
    pieces: list[str]  # its printable text, in pieces that are better kept on one line
    notes: list[str] = field(default_factory=list)  # in smaller type
    data: Mapping[str, Any] = field(default_factory=dict)  # its node's attributes
    branches: list[Branch] = field(default_factory=list)
    step: int = 0  # questions are numbered from 1, each before those that may follow it
    ems: int = BOX_EMS  # the width that its text is wrapped to
    cited: bool = False  # does a link lead here?
    italic: bool = False  # is its text a name, to be set in italics?

    @property
    def hints(self) -> Sequence[Hint]:
        hints: Sequence[Hint] = self.data.get("hints", ())
        return hints

    @property
    def text(self) -> str:
        return " ".join(self.pieces)

    @property
    def lines(self) -> list[str]:
        """Its text in a picture."""
        pieces = self.pieces
        extra = len(self.pieces) - MOST_NAMES
        if extra > 1:
            pieces = [*pieces[:MOST_NAMES], f"and {extra:,} more"]
        return wrap(pieces, self.ems)

    @property
    def note_lines(self) -> list[str]:
        return [line for note in self.notes for line in wrap(words_of(note), BOX_EMS)]


@dataclass(frozen=True)
class Figure:
    """A strategy to draw. Only questions are shared: one branch leads to each leaf."""

    boxes: list[Box]  # the root first, and every box before those that it leads to
    caption: list[str]  # the claim, then its status and rules
    legend: list[str]  # how to read it, and what is left out
    data: Mapping[str, Any]  # the graph's attributes
    direction: str = "right"
    names_longest: bool = False  # does a key say which path is longest?
    may_turn: bool = False  # may it take the other direction, to fit a page?
    bare: bool = False  # is it without any words around it?

    @property
    def italic(self) -> bool:
        """Are names set in italics?"""
        return any(box.italic for box in self.boxes)

    @property
    def over_positions(self) -> bool:
        """Is it a liar's graph over positions, rather than a tree?"""
        return any("ending" in box.data for box in self.boxes) or "legend" in self.data

    @property
    def longest(self) -> list[Box]:
        """The questions on the marked path."""
        return [box for box in self.boxes if any(branch.longest for branch in box.branches)]

    @property
    def picture_caption(self) -> list[str]:
        """The sentences above a picture."""
        heavy = ["The heavy line is a longest path."] if self.longest and not self.bare else []
        return [*self.caption, *self.legend, *heavy]


def label(value: object) -> str:
    """A value as text that can be printed, and seen even if it is blank."""
    text = printable(str(value))
    return text if text.strip() else "(blank)"


def counted(count: int, noun: str) -> str:
    """A count, with its thousands marked, and its noun."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def words_of(text: str) -> list[str]:
    """The words of carole's own text, where a count stays on one line with its pile."""
    return re.findall(r"[0-9]+ (?:of|in|questions?) \S+|\S+", text)


def name_pieces(names: Iterable[object]) -> list[str]:
    """The names, each but the last followed by a separator."""
    labels = [label(name) for name in names]
    separator = ";" if any("," in name for name in labels) else ","
    return [name + separator for name in labels[:-1]] + labels[-1:]


def join_names(names: Iterable[object]) -> str:
    """The names between commas, or between semicolons if one of them holds a comma."""
    return " ".join(name_pieces(names))


def alternatives(values: Iterable[object]) -> str:
    """The values as a choice.

    >>> alternatives(["white", "pink", "mauve"]), alternatives(["long, thin", "round"])
    ('white, pink or mauve', 'long, thin; or round')
    """
    *others, last = name_pieces(values)
    return f"{' '.join(others).removesuffix(',')} or {last}" if others else last


def case_names(group: Box, names: Sequence[Hashable]) -> str:
    """Whom a case of a hint points to."""
    if names:
        return alternatives(names)
    return "either" if len(group.data["secrets"]) == 2 else "any"


def hint_lines(
    group: Box, words: Callable[[str], str] = str, name: Callable[[str], str] = str
) -> list[str]:
    """A sentence for each hint. A format may escape its `words`, and mark up each `name`."""
    lines = []
    for character, cases in group.hints:
        told = (
            f"{words(seen)} → {(name if names else words)(case_names(group, names))}"
            for seen, names in cases
        )
        lines.append(f"May help, {words(label(character))}: {'; '.join(told)}")
    return lines


def replies_of(graph: Graph, node: int) -> list[tuple[tuple[str, ...], int]]:
    """A node's replies and children: numbers rising, yes before no, others as they come."""
    pairs = [
        (tuple(map(str, edge.get("replies", [edge["reply"]]))), child)
        for child, edge in graph[node].items()
    ]
    if all(NUMBER.fullmatch(replies[0]) for replies, _ in pairs):
        pairs.sort(key=lambda pair: Fraction(pair[0][0]))
    pairs.sort(key=lambda pair: pair[0][0].casefold() not in ("yes", "true"))
    return pairs


def in_order(root: int, children: Mapping[int, Sequence[int]]) -> list[int]:
    """The nodes depth first, but each only after all that lead to it."""
    parents: Counter[int] = Counter()
    waiting = [root]
    while waiting:
        for child in children[waiting.pop()]:
            parents[child] += 1
            if parents[child] == 1:
                waiting.append(child)
    order = []
    waiting = [root]
    while waiting:
        order.append(waiting.pop())
        for child in reversed(children[order[-1]]):
            parents[child] -= 1
            if parents[child] == 0:
                waiting.append(child)
    return order


def count_candidates(
    graph: Graph, order: list[int], children: Mapping[int, Sequence[int]]
) -> dict[int, int]:
    """How many names are at or below each node. One name may be at several leaves."""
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
        sets[node] = below
        counts[node] = below.bit_count()
    return counts


def box_of(data: Mapping[str, Any], prompt: str, candidates: int, italic: bool) -> Box:
    """The box for a node with these attributes."""
    if "secrets" in data:
        return Box("leaf", name_pieces(data["secrets"]), data=data, italic=italic)
    if "ending" in data:
        return Box("leaf", [label(data["ending"])], data=data)
    note = data.get("note") or counted(candidates, "candidate")
    if "cost" in data:
        note += f"; costs {data['cost']}"
    notes = [note, f"e.g. {data['example']}"] if "example" in data else [note]
    if "symbols" in data:
        notes += filter(None, [data.get("numbers")])
        return Box("question", data["symbols"], notes if data["note"] else notes[1:], data)
    if "note" in data:
        return Box("question", words_of(data["question"]), notes, data, ems=PILES_EMS)
    # The leads of a cut or of a two-way question say the rest.
    return Box("question", [prompt + label(data.get("column", data["question"]))], notes, data)


def confirmation(edge: Mapping[str, Any]) -> str:
    """The characters that confirm a reply, in words."""
    others = [f"{label(character)}: {seen}" for character, seen in edge.get("also", ())]
    return f"also {'; '.join(others)}" if others else ""


def figure_of(
    graph: Graph, caption: Sequence[str] = (), merge: bool = False, italic: bool = False
) -> Figure:
    """The whole strategy. With `merge`, subtrees that read the same become one."""
    root = graph.graph["root"]
    prompt = graph.graph.get("prompt", "")
    replies = {node: replies_of(graph, node) for node in graph}
    children = {node: [child for _, child in pairs] for node, pairs in replies.items()}
    order = in_order(root, children)
    edges = {(node, texts): graph[node][child] for node in graph for texts, child in replies[node]}
    if merge:
        same: dict[int, int] = {}
        seen: dict[Hashable, int] = {}
        for node in reversed(order):
            data = graph.nodes[node]
            replies[node] = [(texts, same[child]) for texts, child in replies[node]]
            children[node] = [child for _, child in replies[node]]
            words = [
                str(data.get(key)) for key in ("question", "secrets", "ending", "note", "cost")
            ]
            same[node] = seen.setdefault((*words, *replies[node]), node)
        order = in_order(root, children)
    counts = count_candidates(graph, order, children)

    def new_box(node: int) -> Box:
        return box_of(graph.nodes[node], prompt, counts[node], italic)

    questions = {node: new_box(node) for node in order if children[node] or node == root}
    for node, box in questions.items():
        branches: dict[Hashable, Branch] = {}
        for texts, child in replies[node]:
            # A liar's replies may both end in "found", and yet each finds another number.
            lead = (child, texts) if "ending" in graph.nodes[child] else child
            if lead not in branches:
                below = questions.get(child) or new_box(child)
                branches[lead] = Branch([], below, also=confirmation(edges[node, texts]))
            branches[lead].replies += texts
        box.branches = list(branches.values())
    boxes = []
    for step, box in enumerate(questions.values(), 1):
        box.step = step if box.branches else 0
        boxes += [box, *(branch.box for branch in box.branches if branch.box.kind == "leaf")]
    mark_longest(boxes)
    legend = list(graph.graph.get("legend", ()))
    return Figure(boxes, [printable(line) for line in caption], legend, graph.graph)


def mark_longest(boxes: list[Box]) -> None:
    """Mark the branches of a longest path, which is the dearest if questions have costs."""
    costs: dict[Box, Fraction | int] = {}
    for box in reversed(boxes):
        own = box.data.get("cost", 1)
        costs[box] = max((own + costs[branch.box] for branch in box.branches), default=0)
    box = boxes[0]
    while box.branches:
        branch = max(box.branches, key=lambda branch: costs[branch.box])
        branch.longest = True
        box = branch.box


# Making a figure smaller: folding what lies too deep, and cutting branches into links.


def size(figure: Figure) -> int:
    """The number of nodes, where a shared question counts once for each way to it."""
    return 1 + sum(len(box.branches) for box in figure.boxes)


def copied(boxes: list[Box]) -> dict[Box, Box]:
    """A copy of each box, with just the branches that lead to others among them."""
    copies = {box: replace(box) for box in boxes}
    for copy in copies.values():
        copy.branches = [replace(b, box=copies[b.box]) for b in copy.branches if b.box in copies]
    return copies


def folded(figure: Figure, depth: int | None, nodes: int | None) -> Figure:
    """The figure cut to as many whole levels as the limits allow, or to a part of the first."""
    root = figure.boxes[0]
    level = [root]
    shown = {root}
    opened = set()
    room = (nodes or size(figure)) - 1
    for asked in itertools.count():
        room -= sum(len(box.branches) for box in level)
        if not level or asked == depth or (room < 0 and asked):
            break
        opened.update(level)
        branches = [branch for box in level for branch in box.branches]
        kept = branches if room >= 0 else branches[: max(0, len(branches) + room - 1)]
        level = [box for box in dict.fromkeys(b.box for b in kept) if box not in shown]
        shown.update(level)
    if all(box in shown and (box in opened or not box.branches) for box in figure.boxes):
        return figure
    copies = copied([box for box in figure.boxes if box in shown])
    for box, copy in copies.items():
        if box.branches and box not in opened:
            copy.kind = "folded"
            copy.branches = []
            copy.notes = [": ".join(["folded", *box.notes[:1]])]
    boxes = list(copies.values())
    if missing := len(root.branches) - len(boxes[0].branches):
        boxes.append(Box("folded", [f"{missing:,} more replies"], ["folded"]))
        boxes[0].branches.append(Branch(["other"], boxes[-1]))
    option = "--max-depth" if asked == depth else "--max-nodes"
    part = replace(figure, boxes=boxes)
    notice = (
        f"Folded to {size(part):,} of its {size(figure):,} nodes. "
        f"carole draw {option} raises the limit, and an .html page has them all."
    )
    return replace(part, legend=[*figure.legend, notice])


def repeats(figure: Figure) -> set[Branch]:
    """All but one of the branches to each shared question. Without them the figure is a tree."""
    branches = [branch for box in figure.boxes for branch in box.branches]
    kept = {b.box: b for b in reversed(branches)} | {b.box: b for b in branches if b.longest}
    return set(branches) - set(kept.values())


def linked(figure: Figure, cuts: Collection[Branch]) -> Figure:
    """The figure with each cut branch ending in a link, which names the step that it led to."""
    copies = copied(figure.boxes)
    boxes = []
    for box, copy in copies.items():
        boxes.append(copy)
        for branch, twin in zip(box.branches, copy.branches, strict=True):
            if branch in cuts:
                twin.box.cited = True
                twin.box = Box("link", [f"go to step {branch.box.step}"])
                boxes.append(twin.box)
    return replace(figure, boxes=boxes)
