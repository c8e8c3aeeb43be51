"""A figure for other programs to read: node-link JSON, GraphML and Mermaid."""

import io
import json
import re
from typing import Any

from carole.drawing.figure import Box, Figure
from carole.drawing.shapes import GREY, HEAVY, INK, STYLES
from carole.support.wording import printable


def record_of(box: Box) -> dict[str, Any]:
    """A node's attributes. Texts are exact; numbers are strings, since they outgrow doubles."""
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


def network_of(figure: Figure) -> Any:
    """A networkx graph with an edge for each reply: a multigraph if replies share a branch."""
    import networkx

    parallel = any(len(branch.replies) > 1 for box in figure.boxes for branch in box.branches)
    graph: Any = networkx.MultiDiGraph() if parallel else networkx.DiGraph()
    graph.graph.update(root=0, caption=figure.caption + figure.legend)
    ids = {box: i for i, box in enumerate(figure.boxes)}
    graph.add_nodes_from((i, record_of(box)) for box, i in ids.items())
    replies = [(box, b.box, reply) for box in ids for b in box.branches for reply in b.replies]
    for number, (source, target, reply) in enumerate(replies):
        key = {"key": number} if parallel else {}  # GraphML takes it for an id, so none may repeat.
        graph.add_edge(ids[source], ids[target], **key, reply=reply)
    return graph


def write_json(figure: Figure) -> str:
    """The JSON that networkx.node_link_graph(data, edges="edges") reads."""
    import networkx

    graph = network_of(figure)
    if "start" in figure.data:
        graph.graph["start"] = [*map(str, figure.data["start"])]
        graph.graph["questions"] = str(figure.data["questions"])
    data = networkx.node_link_data(graph, edges="edges")
    return json.dumps(data, ensure_ascii=False, indent=1) + "\n"


def write_graphml(figure: Figure) -> bytes:
    """GraphML has no lists, so their items take a line each. `label` is what a viewer shows."""
    import networkx

    def flat(value: object) -> str:
        if not isinstance(value, list):
            return printable(str(value))
        return "\n".join(printable(v if isinstance(v, str) else "..".join(v)) for v in value)

    graph = network_of(figure)
    for i, box in enumerate(figure.boxes):
        graph.nodes[i]["label"] = box.text
    edges = [record for _, _, record in graph.edges(data=True)]
    for record in edges:
        record["label"] = record["reply"]
    for record in (graph.graph, *graph.nodes.values(), *edges):
        record.update({key: flat(value) for key, value in record.items()})
    file = io.BytesIO()
    networkx.write_graphml_xml(graph, file)  # The same bytes whether lxml is installed or not.
    return file.getvalue()


# Mermaid refuses more than 500 edges or 50,000 characters, unless its host allows them.
MERMAID_NODES = 500
MERMAID_CHARACTERS = 50_000
# Mermaid reads Markdown and HTML in a label, but not in an entity code.
SPECIAL = re.compile(r"[^\w ,?.()\x80-\U0010ffff]|_|(?<=[0-9w])[.)]|(?<= ) |^ | $|(?<=direction) ")
# It finds \n, $$ and fa:fa-icon even in codes, unless a tag stands within them.
FOUND_ANYWAY = re.compile(r"(?<=#92;)(?=n)|(?<=#36;)(?=#36;)|(?<=#58;)(?=fa#45;)")


def mermaid_label(lines: list[str]) -> str:
    """Lines as a label that Mermaid shows as they are."""
    coded = (SPECIAL.sub(lambda found: f"#{ord(found[0])};", line) for line in lines)
    return f'"{FOUND_ANYWAY.sub("<wbr>", "<br>".join(coded))}"'


def write_mermaid(figure: Figure) -> str:
    """The figure as a Mermaid flowchart."""
    names = {box: f"n{i}" for i, box in enumerate(figure.boxes)}
    caption = figure.picture_caption
    lines = [f"flowchart {'TD' if figure.direction == 'down' else 'LR'}"]
    if caption:
        lines.append(f"caption[{mermaid_label(caption)}]:::plain")
    for box, name in names.items():
        opening, closing = "()" if STYLES[box.kind].rounded else "[]"
        label = mermaid_label(box.lines + box.note_lines)
        lines.append(f"{name}{opening}{label}{closing}:::{box.kind}")
    branches = [(box, branch) for box in figure.boxes for branch in box.branches]
    for box, branch in branches:
        arrow = "==>" if branch.longest else "-->"
        lines.append(f"{names[box]} {arrow}|{mermaid_label(branch.lines)}| {names[branch.box]}")
    if caption:
        lines.append("caption ~~~ n0")
    lines.append(f"classDef plain fill:#ffffff,stroke:#{GREY},stroke-width:0,color:#{INK}")
    for kind in dict.fromkeys(box.kind for box in figure.boxes):
        style = STYLES[kind]
        colours = f"fill:#{style.fill},stroke:#{style.outline},color:#{INK}"
        dashes = ",stroke-dasharray:4 3" if style.dashed else ""
        slant = ",font-style:italic" if kind == "leaf" and figure.italic else ""
        lines.append(f"classDef {kind} {colours}{dashes}{slant}")
    if heavy := [str(i) for i, (_, branch) in enumerate(branches) if branch.longest]:
        lines.append(f"linkStyle {','.join(heavy)} stroke:#{HEAVY},stroke-width:3px")
    return "\n  ".join(lines) + "\n"
