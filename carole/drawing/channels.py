"""A variant's strategy as a graph: over actual numbers if that is small, else over its steps."""

from collections import defaultdict
from collections.abc import Sequence
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from carole.drawing.liar import in_words, listing, move_in_words, pile, piles_in_words
from carole.search.channels.rules import YES, Move, Rules
from carole.search.channels.turn import Round
from carole.search.liar.turn import Ranges, joined
from carole.support.wording import plural

if TYPE_CHECKING:
    import networkx

MOST_LEAVES = 2**11  # for a tree over numbers, and also the most numbers that it may hold


def reply_words(rules: Rules) -> list[str]:
    """What Carole may say.

    >>> reply_words(Rules()), reply_words(Rules(replies=3))
    (['yes', 'no'], ['a', 'b', 'c'])
    """
    return ["yes", "no"] if rules.replies == 2 else list(ascii_lowercase[: rules.replies])


def sets_in_words(sets: Sequence[Ranges]) -> str:
    """The question that has a reply for each set.

    >>> sets_in_words([((1, 3),), ((4, 4), (6, 6)), ()])
    'Is it in a = {1..3}, b = {4, 6} or c = {}?'
    """
    if len(sets) == 2:
        return in_words(sets[YES])
    *others, last = (f"{ascii_lowercase[i]} = {{{listing(s)}}}" for i, s in enumerate(sets))
    return f"Is it in {', '.join(others)} or {last}?"


def parts_in_words(position: tuple[int, ...], move: Move) -> str:
    """The question that deals out the piles.

    >>> parts_in_words((1, 2), ((1, 0), (0, 2), (0, 0)))
    'Is it in a (1 of A), b (2 of B) or c (none)?'
    """
    if len(move) == 2:
        return move_in_words(position, move[YES])
    takes = (", ".join(f"{v} of {pile(i)}" for i, v in enumerate(part) if v) for part in move)
    *others, last = (f"{ascii_lowercase[i]} ({text or 'none'})" for i, text in enumerate(takes))
    return f"Is it in {', '.join(others)} or {last}?"


def has_tree(start: Round, most: int = MOST_LEAVES) -> bool:
    """Whether the tree over numbers is small enough."""
    leaves: int = start.rules.replies**start.questions_left
    return max(leaves, sum(start.position)) <= most


def graph_of(start: Round) -> "networkx.DiGraph[int]":
    """The strategy's graph. It also carries what a web page needs to play it."""
    is_small = has_tree(start) or start.is_over
    graph = tree_of_numbers(start) if is_small else graph_of_steps(start.rules, start.steps)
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


def graph_of_steps(rules: Rules, steps: list[Any]) -> "networkx.DiGraph[int]":
    """A node for each step of a certificate, and one for the end."""
    import networkx

    lies = len(steps[0][1]) - 1
    graph: networkx.DiGraph[int] = networkx.DiGraph(root=0, legend=how_to_read(rules, lies))
    for node, (left, counts, parts, cited) in enumerate(steps):
        position = tuple(map(int, counts))
        move = tuple(tuple(map(int, part)) for part in parts)
        graph.add_node(
            node,
            question=parts_in_words(position, move),
            note=f"{piles_in_words(position)}; {plural(int(left), 'question')} left",
            position=position,
            parts=move,
        )
        leads = defaultdict(list)
        for word, later in zip(reply_words(rules), cited, strict=True):
            leads[len(steps) if later is None else later].append(word)
        for later, words in leads.items():
            graph.add_edge(node, later, reply=" or ".join(words), replies=words)
    graph.add_node(len(steps), ending="found" if rules.finding else "alive")
    return graph


def how_to_read(rules: Rules, lies: int) -> list[str]:
    """The legend for a graph over steps."""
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
    return [
        f"Sort the numbers into piles by the lies told of them, from A for none to {last} for "
        f"{lies}. {moving}",
        "A box says what the piles may hold, and what to ask. It serves for every position with "
        f"{'fewer' if rules.finding else 'more'} numbers too. An .html page or carole play works "
        "out each question in full.",
    ]
