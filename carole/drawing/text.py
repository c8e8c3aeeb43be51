"""A figure as an indented tree, for the terminal."""

from carole.drawing.figure import Figure


def write(figure: Figure) -> str:
    lines = [*figure.caption, ""] if figure.caption else []
    waiting = [(0, "", "")]
    while waiting:
        i, lead, indent = waiting.pop()
        box = figure.boxes[i]
        edge = f"{lead}{box.reply} → " if box.kind == "leaf" else f"{lead}{box.reply}: "
        lines.append(edge + box.text if i else box.text)
        for child in reversed(box.children):
            branch, below = ("└─ ", "   ") if child == box.children[-1] else ("├─ ", "│  ")
            waiting.append((child, indent + branch, indent + below))
    return "\n".join([*lines, ""])
