"""A figure as data for other programs: node-link JSON, and GraphML."""

import json
from typing import Any

from carole.drawing.figure import Box, Figure
from carole.support.wording import printable


def record_of(box: Box) -> dict[str, Any]:
    """Texts are exact, and so are numbers, which are strings since they outgrow doubles."""
    record: dict[str, Any] = {}
    for key in ("question", "ending", "cost"):
        if key in box.data:
            record[key] = str(box.data[key])
    for key in ("secrets", "position", "move"):
        if key in box.data:
            record[key] = [*map(str, box.data[key])]
    if "ranges" in box.data:
        record["ranges"] = [[*map(str, pair)] for pair in box.data["ranges"]]
    return record


def edges_of(figure: Figure) -> list[tuple[int, int, str]]:
    ids = {box: i for i, box in enumerate(figure.boxes)}
    return [
        (i, ids[b.box], reply)
        for box, i in ids.items()
        for b in box.branches
        for reply in b.replies
    ]


def write_json(figure: Figure) -> str:
    """What networkx.node_link_graph(data, edges="edges") reads, with a node or an edge a line."""

    def text(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def listed(items: list[dict[str, Any]]) -> str:
        return "[" + ",".join(f"\n  {text(item)}" for item in items) + "\n ]"

    nodes = [{"id": i, **record_of(box)} for i, box in enumerate(figure.boxes)]
    edges = [{"source": u, "target": v, "reply": reply} for u, v, reply in edges_of(figure)]
    parallel = any(len(branch.replies) > 1 for box in figure.boxes for branch in box.branches)
    graph: dict[str, Any] = {"root": 0, "caption": figure.caption + figure.legend}
    if "start" in figure.data:
        graph["start"] = [*map(str, figure.data["start"])]
        graph["questions"] = str(figure.data["questions"])
    return (
        f'{{"directed": true, "multigraph": {text(parallel)},\n "graph": {text(graph)},\n'
        f' "nodes": {listed(nodes)},\n "edges": {listed(edges)}}}\n'
    )


def write_graphml(figure: Figure) -> str:
    """GraphML has no lists, so their items take a line each. `label` is what a viewer shows."""
    from xml.sax.saxutils import escape

    def flat(value: str | list[Any]) -> str:
        if isinstance(value, str):
            return printable(value)
        return "\n".join(printable(v if isinstance(v, str) else "..".join(v)) for v in value)

    keys: dict[tuple[str, str], None] = {}

    def data(owner: str, record: dict[str, Any]) -> str:
        keys.update({(owner, key): None for key in record})
        pairs = record.items()
        return "".join(f'<data key="{owner}-{k}">{escape(flat(v))}</data>' for k, v in pairs)

    lines = [data("graph", {"root": "0", "caption": figure.caption + figure.legend})]
    for i, box in enumerate(figure.boxes):
        lines.append(f'<node id="{i}">{data("node", {"label": box.text, **record_of(box)})}</node>')
    for u, v, reply in edges_of(figure):
        record = {"label": reply, "reply": reply}
        lines.append(f'<edge source="{u}" target="{v}">{data("edge", record)}</edge>')
    declarations = (
        f'<key id="{owner}-{key}" for="{owner}" attr.name="{key}" attr.type="string"/>'
        for owner, key in keys
    )
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
            *declarations,
            '<graph edgedefault="directed">',
            *lines,
            "</graph>\n</graphml>\n",
        ]
    )
