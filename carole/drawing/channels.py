"""A variant's strategy as a graph: over actual numbers if that is small, else over positions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from carole.drawing.liar import (
    MOST_POSITIONS,
    POSITIONS_PER_QUESTION,
    in_words,
    listing,
    move_in_words,
    pile,
    piles_in_words,
)
from carole.search.channels.rules import YES, Move, Rules
from carole.search.channels.turn import Round, dealt
from carole.search.liar.turn import Ranges, joined
from carole.support.wording import plural

if TYPE_CHECKING:
    import networkx

MOST_LEAVES = 2**11  # for a tree over numbers, and also the most numbers that it may hold


def letter(reply: int) -> str:
    """The name of one of many replies: a to z, and then a' and so on."""
    return pile(reply).lower()


def reply_words(rules: Rules) -> list[str]:
    """What Carole may say.

    >>> reply_words(Rules()), reply_words(Rules(replies=3))
    (['yes', 'no'], ['a', 'b', 'c'])
    """
    return ["yes", "no"] if rules.replies == 2 else [*map(letter, range(rules.replies))]


def sets_in_words(sets: Sequence[Ranges]) -> str:
    """The question that has a reply for each set.

    >>> sets_in_words([((1, 3),), ((4, 4), (6, 6)), ()])
    'Is it in a = {1..3}, b = {4, 6} or c = {}?'
    """
    if len(sets) == 2:
        return in_words(sets[YES])
    *others, last = (f"{letter(i)} = {{{listing(s)}}}" for i, s in enumerate(sets))
    return f"Is it in {', '.join(others)} or {last}?"


def parts_in_words(position: tuple[int, ...], move: Move) -> str:
    """The question that deals out the piles.

    >>> parts_in_words((1, 2), ((1, 0), (0, 2), (0, 0)))
    'Is it in a (1 of A), b (2 of B) or c (none)?'
    """
    if len(move) == 2:
        return move_in_words(position, move[YES])
    takes = (", ".join(f"{v} of {pile(i)}" for i, v in enumerate(part) if v) for part in move)
    *others, last = (f"{letter(i)} ({text or 'none'})" for i, text in enumerate(takes))
    return f"Is it in {', '.join(others)} or {last}?"


def has_tree(start: Round, most: int = MOST_LEAVES) -> bool:
    """Whether the tree over numbers is small enough."""
    leaves: int = start.rules.replies**start.questions_left
    return max(leaves, sum(start.position)) <= most


def graph_of(start: Round) -> "networkx.DiGraph[int]":
    """The strategy's graph. It also carries what a web page needs to play it."""
    if has_tree(start) or start.is_over:
        graph = tree_of_numbers(start)
    elif nodes := positions_from(start):
        graph = graph_of_nodes(start.rules, nodes)
    else:
        graph = graph_of_nodes(start.rules, [*map(node_of_step, start.steps)])
        graph.graph["caveats"] = [
            "A box says what the piles may hold. It serves for every position with "
            f"{'fewer' if start.rules.finding else 'more'} numbers too. An .html page or carole "
            "play works out each question in full."
        ]
        graph.graph["legend"] += graph.graph["caveats"]
    graph.graph.update(start=start.position, questions=start.questions_left)
    graph.graph["variant"] = {
        "steps": start.steps,
        "at": start.at,
        "words": reply_words(start.rules),
        "symmetric": start.rules.symmetric,
        "finding": start.rules.finding,
    }
    return graph


def tree_of_numbers(start: Round) -> "networkx.DiGraph[int]":
    """A node for each sequence of replies that Carole may give."""
    import networkx

    words = reply_words(start.rules)
    tree: networkx.DiGraph[int] = networkx.DiGraph(root=0)
    waiting: list[tuple[int | None, str, Round]] = [(None, "", start)]
    while waiting:
        parent, word, now = waiting.pop()
        node = len(tree)
        tree.add_node(node, position=now.position)
        if parent is not None:
            tree.add_edge(parent, node, reply=word)
        if not now.is_over:
            tree.nodes[node].update(question=sets_in_words(now.sets), sets=now.sets, parts=now.move)
            later = [(node, word, now.after(reply)) for reply, word in enumerate(words)]
            waiting += [branch for branch in reversed(later) if any(branch[2].piles)]
        elif sum(now.position) <= MOST_LEAVES:
            left = joined(now.piles)
            tree.nodes[node]["secrets"] = [n for low, high in left for n in range(low, high + 1)]
        else:
            tree.nodes[node]["ending"] = "alive"
    return tree


class Node(NamedTuple):
    """A position with its question."""

    position: tuple[int, ...]
    questions_left: int
    move: Move
    later: dict[int, int | None]  # for each reply that may be given: a node, or None for the end


def positions_from(start: Round) -> list[Node] | None:
    """A node for each position that can arise, or None if there are too many."""
    most = MOST_POSITIONS + POSITIONS_PER_QUESTION * start.questions_left
    rounds = [start]
    indexes = {start: 0}
    nodes = []
    for now in rounds:  # The list grows on the way.
        later: dict[int, int | None] = {}
        for reply in range(now.rules.replies):
            after = now.after(reply)
            after = replace(after, piles=dealt(after.position))
            if not after.is_over:
                later[reply] = indexes.setdefault(after, len(rounds))
                if later[reply] == len(rounds):
                    rounds.append(after)
            elif any(after.piles):
                later[reply] = None
        nodes.append(Node(now.position, now.questions_left, now.move, later))
        if len(rounds) > most:
            return None
    return nodes


def node_of_step(step: list[Any]) -> Node:
    """The node for a step of a certificate."""
    left, counts, parts, cited = step
    move = tuple(tuple(map(int, part)) for part in parts)
    return Node(tuple(map(int, counts)), int(left), move, dict(enumerate(cited)))


def graph_of_nodes(rules: Rules, nodes: list[Node]) -> "networkx.DiGraph[int]":
    """The graph of some nodes, with one more for the end."""
    import networkx

    words = reply_words(rules)
    legend = [how_to_read(rules, lies=len(nodes[0].position) - 1)]
    graph: networkx.DiGraph[int] = networkx.DiGraph(root=0, legend=legend)
    for i, (position, left, move, later) in enumerate(nodes):
        note = f"{piles_in_words(position)}; {plural(left, 'question')} left"
        question = parts_in_words(position, move)
        graph.add_node(i, question=question, note=note, position=position, parts=move)
        leads = defaultdict(list)
        for reply, node in later.items():
            leads[len(nodes) if node is None else node].append(words[reply])
        for node, replies in leads.items():
            graph.add_edge(i, node, reply=" or ".join(replies), replies=replies)
    graph.add_node(len(nodes), ending="found" if rules.finding else "alive")
    return graph


def how_to_read(rules: Rules, lies: int) -> str:
    """The legend for a graph over positions."""
    last = pile(lies)
    moving = (
        f"After each reply, move those that it speaks against on by one pile; from {last} they "
        "leave the game."
    )
    if not rules.symmetric:
        moving = (
            f'After "no", move those that were asked about on by one pile; from {last} they leave '
            'the game. After "yes", all the others leave it.'
        )
    return (
        f"Sort the numbers into piles by the lies told of them, from A for none to {last} for "
        f"{lies}. {moving} Each set in a question takes the lowest numbers that are left of a pile."
    )
