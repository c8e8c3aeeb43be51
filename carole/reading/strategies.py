"""A user's strategy, from a file or from Python."""

import json
import os
from collections.abc import Collection, Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from carole.reading.source import read_source
from carole.search.trees.given import UNNAMED, Function, Listing, Tree
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.wording import shown

Given = Function | Listing | Tree


def read_strategy(
    strategy: object, fixed: bool, names: Collection[str], encoding: str | None = None
) -> str | Given:
    """One of the `names` of built-in strategies, or the user's own from a file or from Python."""
    if isinstance(strategy, Listing):
        return strategy
    if isinstance(strategy, str) and strategy in names:
        if fixed:
            raise InputError(
                f"--strategy {strategy} chooses by the replies, so it cannot go with --fixed."
            )
        return strategy
    if isinstance(strategy, str) and strategy != "-" and not os.path.lexists(strategy):
        raise InputError(
            f"--strategy: {shown(strategy)} is not one of {', '.join(names)}, nor a file."
        )
    if isinstance(strategy, str | os.PathLike):
        return read_listing(strategy, encoding) if fixed else read_tree(strategy, encoding)
    is_graph = hasattr(strategy, "edges") and hasattr(strategy, "graph")
    if fixed and isinstance(strategy, Iterable) and not is_graph:
        entries = [(f"The strategy, item {i}", [item]) for i, item in enumerate(strategy, 1)]
        return Listing(UNNAMED, entries)
    if is_graph and not fixed:
        return tree_of_graph(strategy)
    if callable(strategy) and not fixed:
        return Function(getattr(strategy, "__name__", UNNAMED), strategy)
    kinds = "with fixed=True is a file or a list of questions"
    if not fixed:
        kinds = "is a name, a file, a function or a tree (or with fixed=True a list of questions)"
    raise InputError(f"A strategy {kinds}, not {shown(strategy)}.")


def read_listing(path: PathLike, encoding: str | None) -> Listing:
    """One question a line. A spreadsheet may have put it in quotes, or empty cells after it."""
    source = read_source(path, encoding)
    entries = []
    if Path(source.name).suffix == ".json" and source.text.lstrip().startswith("{"):
        raise source.error("this is JSON, but --fixed needs one question a line.")
    for number, line in enumerate(source.text.split("\n"), 1):
        bare = line.rstrip(",;\t \xa0").strip()
        if len(bare) > 1 and bare[0] == bare[-1] == '"':
            bare = bare[1:-1].replace('""', '"').strip()
        if bare:
            entries.append((f"{source.name}, line {number}", [line, line.strip(), bare]))
    return Listing(source.name, entries)


def read_tree(path: PathLike, encoding: str | None) -> Tree:
    """A tree in the node-link JSON of networkx."""
    source = read_source(path, encoding)
    try:
        data = json.loads(source.text, parse_float=str)
    except RecursionError:
        raise source.error("this JSON is nested too deeply.") from None
    except ValueError as error:
        raise source.error(
            f"this is not a tree in JSON ({error}). For one question a line, add --fixed."
        ) from None
    if isinstance(data, dict) and "adversary" in data:
        raise source.error("this is a certificate. `carole draw` saves its tree as .json.")
    data = data if isinstance(data, dict) else {}
    nodes = data.get("nodes")
    edges = data.get("edges", data.get("links"))
    graph = data.get("graph")
    if not (isinstance(nodes, list) and isinstance(edges, list) and isinstance(graph, dict)):
        raise source.error('a tree is an object with "graph", and lists of "nodes" and "edges".')

    def ids(record: object, where: str, *keys: str) -> list[Any]:
        """The ids that a record has under these keys, and then the record itself."""
        for key in keys:
            if not isinstance(record, dict) or type(record.get(key)) not in (int, str):
                raise source.error(f'{where} needs "{key}", a whole number or a string.')
        return [*map(dict(record).get, keys), record]  # type: ignore[call-overload]

    return tree_of(
        source.name,
        ids(graph, '"graph"', "root")[0],
        (ids(node, f'item {i} of "nodes"', "id") for i, node in enumerate(nodes, 1)),
        (ids(edge, f'item {i} of "edges"', "source", "target") for i, edge in enumerate(edges, 1)),
    )


def tree_of_graph(graph: Any) -> Tree:
    """The tree that a networkx graph holds."""
    if "root" not in graph.graph or not graph.is_directed():
        raise InputError('A tree is a directed graph, with its first node in graph["root"].')
    return tree_of(UNNAMED, graph.graph["root"], graph.nodes(data=True), graph.edges(data=True))


def tree_of(name: str, root: Hashable, nodes: Iterable[Any], edges: Iterable[Any]) -> Tree:
    """A checked tree, from (node, attributes) and (source, target, attributes)."""
    tree = Tree(name, root, {}, {}, {})
    below: dict[Hashable, list[Hashable]] = {}

    def error(node: Hashable, message: str) -> InputError:
        return InputError(f"{tree.place(node)}: {message}")

    attributes: Mapping[str, Any]
    for node, attributes in nodes:
        if node in below:
            raise error(node, "there are two nodes with this id.")
        below[node] = []
        if ("question" in attributes) == ("secrets" in attributes):
            raise error(node, 'it needs either a "question" or "secrets".')
        if "question" in attributes:
            tree.questions[node] = attributes["question"]
        elif isinstance(attributes["secrets"], list | tuple | set | frozenset):
            tree.secrets[node] = set(map(str, attributes["secrets"]))
        else:
            raise error(node, 'its "secrets" must be a list.')
    if root not in below:
        raise error(root, "this is the root, but there is no such node.")
    for source, target, attributes in edges:
        for end in (source, target):
            if end not in below:
                raise error(end, "an edge has this end, but there is no such node.")
        if source in tree.secrets or "reply" not in attributes:
            fault = "leaves a leaf" if source in tree.secrets else 'has no "reply"'
            raise error(source, f"the edge to {shown(target)} {fault}.")
        reply = str(attributes["reply"])
        if tree.edges.setdefault((source, reply), target) != target:
            raise error(source, f"two edges have the reply {shown(reply)}.")
        below[source].append(target)
    try:
        TopologicalSorter(below).prepare()
    except CycleError as cycle:
        ring = [shown(node) for node in reversed(cycle.args[1])]
        if len(ring) > 8:
            ring[4:-3] = ["..."]
        raise error(cycle.args[1][0], f"the tree loops: {' -> '.join(ring)}.") from None
    return tree
