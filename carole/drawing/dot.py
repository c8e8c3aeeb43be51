"""A figure in Graphviz's DOT language."""

from carole.drawing.figure import Figure
from carole.drawing.wrapping import wrap

STYLES = {
    "question": 'style="rounded,filled", fillcolor="#dce9f5"',
    "leaf": 'style=""',
    "folded": 'style="dashed"',
}


def quoted(lines: list[str], line_end: str = "\\n") -> str:
    # Graphviz reads HTML entities even in a plain label.
    escaped = (
        line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines
    )
    return f'"{line_end.join(escaped)}"'


def write(figure: Figure) -> str:
    caption = quoted([*(line for text in figure.caption for line in wrap([text], 60)), ""], "\\l")
    lines = [
        "digraph strategy {",
        '  graph [rankdir=LR, ordering=out, fontname="Helvetica", labelloc=t, labeljust=l];',
        f"  label={caption};",
        '  node [shape=box, fontname="Helvetica", height=0.3];',
        '  edge [fontname="Helvetica", fontsize=12];',
    ]
    for i, box in enumerate(figure.boxes):
        lines.append(f"  n{i} [label={quoted(wrap(box.pieces, 22))}, {STYLES[box.kind]}];")
        for child in box.children:
            lines.append(
                f"  n{i} -> n{child} [label={quoted(wrap([figure.boxes[child].reply], 16))}];"
            )
    return "\n".join([*lines, "}", ""])
