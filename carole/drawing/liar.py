"""A liar strategy as a graph: over actual numbers if that is small, else over positions.

Over positions, the candidates lie in piles A, B, ... by the lies told of them, and a question takes
the lowest numbers of each pile.
"""

import heapq
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from carole.exact.liar import Move, Position, no, yes
from carole.search.liar.positions import sums_of
from carole.search.liar.turn import Ranges, Turn, dealt_afresh, divide, size
from carole.support.wording import plural

if TYPE_CHECKING:
    import networkx

MOST_TREE_QUESTIONS = 11  # for a tree over numbers, which doubles with each
# With more positions than these two allow, the certificate's steps make the smaller graph.
MOST_POSITIONS, POSITIONS_PER_QUESTION = 600, 4
REPLIES = {"yes": True, "no": False}


def listing(ranges: Ranges) -> str:
    """The numbers as text, such as "1..4, 6, 7, 9"."""
    pieces: list[str] = []
    for first, last in ranges:
        pieces += [f"{first}..{last}"] if last > first + 1 else map(str, range(first, last + 1))
    return ", ".join(pieces)


def in_words(asked: Ranges) -> str:
    """The question about a set of numbers.

    >>> in_words(((1, 4), (6, 7), (9, 9))), in_words(((1, 4),)), in_words(((3, 3),))
    ('Is it in 1..4, 6, 7, 9?', 'Is it at most 4?', 'Is it 3?')
    """
    match asked:
        case [(first, last)] if first == last:
            return f"Is it {last}?"
        case [(1, last)]:
            return f"Is it at most {last}?"
    return f"Is it in {listing(asked) or 'the empty set'}?"


def pile(lies: int) -> str:
    """The name of a cell's pile: A to Z, and then A' and so on."""
    return ascii_uppercase[lies % 26] + "'" * (lies // 26)


def piles_in_words(position: Position) -> str:
    return ", ".join(f"{count} in {pile(i)}" for i, count in enumerate(position) if count)


def move_in_words(position: Position, move: Move) -> str:
    """The question about the lowest numbers of each pile.

    >>> move_in_words((4, 8), (2, 4)), move_in_words((1, 4), (1, 0))
    ('Is it among the lowest 2 of A and 4 of B?', 'Is it in A?')
    """
    *others, last = [f"{v} of {pile(i)}" for i, v in enumerate(move) if v] or ["0 of A"]
    if others:
        return f"Is it among the lowest {', '.join(others)} and {last}?"
    count = sum(move)
    i = move.index(count)
    if count == position[i]:
        return f"Is it in {pile(i)}?"
    return f"Is it the lowest of {pile(i)}?" if count == 1 else f"Is it among the lowest {last}?"


def how_to_read(start: Position) -> list[str]:
    """The legend for a graph over positions."""
    last = len(start) - 1
    if last == 0:
        return ["Pile A holds the numbers that are still possible."]
    return [
        f"Sort the numbers into piles by the lies told of them, from A for none to {pile(last)} "
        f"for {last}. After each reply, move those that it speaks against on by one pile; from "
        f"{pile(last)} they leave the game. A box says what the piles hold, and what to ask."
    ]


def move_of(turn: Turn) -> Move:
    """How many numbers of each cell the turn's question asks about."""
    return tuple(size(divide(cell, turn.question or ())[0]) for cell in turn.candidates)


def graph_of(start: Turn, steps: list[Any]) -> "networkx.DiGraph[int]":
    """The strategy's graph: over numbers, positions or the certificate's steps, as size allows."""
    if start.questions_left <= MOST_TREE_QUESTIONS:
        return tree_of_numbers(start)
    moves = moves_from(start)
    graph = graph_of_steps(steps) if moves is None else graph_of_moves(start.position, moves)
    graph.graph.update(start=start.position, questions=start.questions_left, steps=steps)
    return graph


def tree_of_numbers(start: Turn) -> "networkx.DiGraph[int]":
    """A node for each sequence of replies."""
    import networkx

    tree: networkx.DiGraph[int] = networkx.DiGraph(root=0)
    waiting: list[tuple[int | None, str, Turn]] = [(None, "", start)]
    while waiting:
        parent, reply, turn = waiting.pop()
        node = len(tree)
        tree.add_node(node, position=turn.position)
        if parent is not None:
            tree.add_edge(parent, node, reply=reply)
        if turn.question is None:
            tree.nodes[node]["secrets"] = [turn.secret]
        else:
            question = in_words(turn.question)
            tree.nodes[node].update(question=question, ranges=turn.question, move=move_of(turn))
            waiting += [(node, word, turn.after(REPLIES[word])) for word in reversed(REPLIES)]
    return tree


def merge_positions(tree: "networkx.DiGraph[int]") -> "networkx.DiGraph[int] | None":
    """A tree of numbers with its equal positions merged, each keeping its quickest question.

    None for any other graph, and for comparisons, which depend on more than the position.
    """
    asked = (data["ranges"] for data in tree.nodes.values() if "ranges" in data)
    if all(len(ranges) == 1 and ranges[0][0] == 1 for ranges in asked):
        return None
    heights: dict[int, int] = {}
    for node in reversed(list(tree)):
        heights[node] = max((heights[child] + 1 for child in tree[node]), default=0)
    slowest_first = sorted(filter(heights.get, heights), key=lambda node: -heights[node])
    chosen = {tree.nodes[node]["position"]: tree.nodes[node] for node in slowest_first}
    moves = {position: node["move"] for position, node in chosen.items()}
    graph = graph_of_moves(tree.nodes[0]["position"], moves)
    for data in graph.nodes.values():
        if "move" in data:
            data["example"] = chosen[data["position"]]["question"]
    return graph


def moves_from(start: Turn) -> dict[Position, Move] | None:
    """The move in each position that can arise, or None if there are too many.

    Every question lowers the running sums, so a position is taken up only after all that lead to
    it, and is played as it must be when the fewest questions are left.
    """
    moves: dict[Position, Move] = {}
    turns = {start.position: start}
    waiting = [(0, start.position)]
    while waiting:
        position = heapq.heappop(waiting)[1]
        if sum(position) <= 1:
            continue
        turn = dealt_afresh(turns[position])
        while (move := move_of(turn)) == position or not any(move):  # it would tell nothing
            turn = turn.after(any(move))
        moves[position] = move
        if len(moves) > MOST_POSITIONS + POSITIONS_PER_QUESTION * start.questions_left:
            return None
        for later in map(turn.after, REPLIES.values()):
            if (earlier := turns.get(later.position)) is None:
                heapq.heappush(waiting, (-sum(sums_of(later.position)), later.position))
            if earlier is None or later.questions_left < earlier.questions_left:
                turns[later.position] = later
    return moves


def graph_of_moves(start: Position, moves: dict[Position, Move]) -> "networkx.DiGraph[int]":
    """A node for each position that can arise, and one for the end."""
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph(root=0, legend=how_to_read(start))
    nodes: dict[Position | None, int] = {start if start in moves else None: 0}
    waiting = list(nodes)
    for node, position in enumerate(waiting):  # The list grows on the way.
        if position is None:
            graph.add_node(node, ending="found")
            continue
        move = moves[position]
        question = move_in_words(position, move)
        note = piles_in_words(position)
        graph.add_node(node, question=question, note=note, position=position, move=move)
        later = [p if p in moves else None for p in (yes(position, move), no(position, move))]
        waiting += [p for p in dict.fromkeys(later) if p not in nodes]
        join(graph, node, *(nodes.setdefault(p, len(nodes)) for p in later))
    return graph


def graph_of_steps(steps: list[Any]) -> "networkx.DiGraph[int]":
    """A node for each step of a certificate, and one more for every easy win."""
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph(root=0)
    for node, (left, counts, inside, *then) in enumerate(steps):
        position = tuple(map(int, counts))
        move = tuple(map(int, inside))
        note = f"{piles_in_words(position)}; {plural(int(left), 'question')} left"
        question = move_in_words(position, move)
        graph.add_node(node, question=question, note=note, position=position, move=move)
        join(graph, node, *(len(steps) if cited is None else cited for cited in then))
    graph.add_node(len(steps), ending="endgame")
    graph.graph["caveats"] = [
        "A box serves for every easier position too, and may leave out the last pile, whose "
        "numbers go wherever they even out the two replies. In the endgame at most two numbers lie "
        "in the other piles: ask about one of them. An .html page or carole play works out each "
        "question in full.",
    ]
    reading = how_to_read(graph.nodes[0]["position"]) if steps else []
    graph.graph["legend"] = reading + graph.graph["caveats"]
    return graph


def join(graph: "networkx.DiGraph[int]", node: int, after_yes: int, after_no: int) -> None:
    """Add a node's edges, which are one if both replies lead to the same node."""
    if after_yes == after_no:
        graph.add_edge(node, after_yes, reply="yes or no", replies=list(REPLIES))
    else:
        graph.add_edge(node, after_yes, reply="yes")
        graph.add_edge(node, after_no, reply="no")
