"""A liar strategy as a graph: over actual numbers if that is small, else over positions."""

from typing import TYPE_CHECKING, Any

from carole.exact.words import plural
from carole.search.liar.turn import Ranges, Turn

if TYPE_CHECKING:
    import networkx

MOST_QUESTIONS = 11  # for a tree over numbers, which doubles with each
REPLIES = {"yes": True, "no": False}


def in_words(asked: Ranges) -> str:
    """
    >>> in_words(((1, 4), (6, 7), (9, 9))), in_words(((1, 4),)), in_words(((3, 3),))
    ('Is it in 1..4, 6, 7, 9?', 'Is it at most 4?', 'Is it 3?')
    """
    if len(asked) == 1 and (asked[0][0] == asked[0][1] or asked[0][0] == 1):
        return f"Is it {'' if asked[0][0] == asked[0][1] else 'at most '}{asked[0][1]}?"
    pieces = (f"{a}" if a == b else f"{a}, {b}" if a + 1 == b else f"{a}..{b}" for a, b in asked)
    return f"Is it in {', '.join(pieces)}?"


def tree_of_numbers(start: Turn) -> "networkx.DiGraph[int]":
    import networkx

    tree: networkx.DiGraph[int] = networkx.DiGraph(root=0)
    waiting: list[tuple[int | None, str, Turn]] = [(None, "", start)]
    while waiting:
        (parent, reply, turn), node = waiting.pop(), len(tree)
        tree.add_node(node, position=turn.position)
        if parent is not None:
            tree.add_edge(parent, node, reply=reply)
        if turn.question is None:
            tree.nodes[node]["secrets"] = [turn.secret]
        else:
            tree.nodes[node].update(question=in_words(turn.question), ranges=turn.question)
            waiting += [(node, word, turn.after(REPLIES[word])) for word in reversed(REPLIES)]
    return tree


def graph_of_steps(steps: list[Any]) -> "networkx.DiGraph[int]":
    """A node for each step, and one more for every easy win."""
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph(root=0)
    for node, (left, counts, inside, *then) in enumerate(steps):
        position, move = tuple(map(int, counts)), tuple(map(int, inside))
        question = (
            f"Step {node + 1}, {plural(int(left), 'question')} left: of {position}, ask {move}"
        )
        graph.add_node(
            node, question=question, position=position, move=move, name=f"step {node + 1}"
        )
        yes, no = (len(steps) if cited is None else cited for cited in then)
        for reply, child in {"yes or no": yes}.items() if yes == no else (("yes", yes), ("no", no)):
            graph.add_edge(node, child, reply=reply)
    graph.add_node(len(steps), ending="Part the chips that may still lie; halve the weight")
    return graph
