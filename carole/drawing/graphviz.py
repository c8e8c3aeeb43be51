"""PNG and PDF. Graphviz paints the picture that the SVG shows, with the machine's fonts."""

import shutil
import subprocess
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from math import sqrt

from carole.drawing.dot import attributes, quoted
from carole.drawing.figure import Figure
from carole.drawing.layout import scene_of
from carole.drawing.shapes import GREY, HEAVY, THICK, THIN, Scene
from carole.support.errors import InputError

DPI, MOST_PIXELS, LONGEST_SIDE = 192, 40_000_000, 32_000
ADVICE = (
    "needs Graphviz. Install it so that dot is on the PATH, or install carole's extra graphviz "
    "(pip install pygraphviz). An .svg needs neither."
)


def available() -> bool:
    return bool(shutil.which("dot") or find_spec("pygraphviz"))


def pinned(scene: Scene, dpi: float) -> str:
    """DOT in which everything has its place already."""

    def at(x: float, y: float) -> str:
        return f"{x:.1f},{scene.height - y:.1f}"

    def node(x: float, y: float, width: float, height: float) -> str:
        return f'pos="{at(x, y)}", width={width / 72:.4f}, height={height / 72:.4f}'

    page = node(scene.width / 2, scene.height / 2, scene.width, scene.height)
    lines = [
        f"graph strategy {{ graph [dpi={dpi:.2f}, pad=0, margin=0, outputorder=edgesfirst];",
        f'node [shape=box, fixedsize=true, margin=0, label="", penwidth={THIN}];',
        f"page [{page}, style=invis];",
    ]
    for line in scene.lines:
        curves = (at(*p) for a, b in pairwise(line.points) if a != b for p in (a, b, b))
        colour, width = (HEAVY, THICK) if line.heavy else (GREY, THIN)
        path = " ".join([at(*line.points[0]), *curves])
        lines.append(f'page -- page [pos="{path}", color="#{colour}", penwidth={width}];')
    for i, frame in enumerate(scene.frames):
        middle = frame.x + frame.width / 2, frame.y + frame.height / 2
        lines.append(
            f"f{i} [{node(*middle, frame.width, frame.height)}, {attributes(frame.style)}];"
        )
    for i, text in enumerate(scene.texts):
        place = node(text.x if text.centred else text.x + text.width / 2, text.y, text.width, 1)
        label = quoted([text.text]) if text.centred else quoted([text.text, ""], "\\l")
        font = f'fontname="Helvetica{"-Bold" * text.bold}", fontsize={text.size}'
        lines.append(f"t{i} [{place}, shape=plaintext, fixedsize=shape, label={label}, {font}];")
    return "\n".join([*lines, "}\n"])


def paint(figure: Figure, kind: str) -> bytes:
    scene = scene_of(figure)
    scale = min(
        sqrt(MOST_PIXELS / scene.width / scene.height),
        LONGEST_SIDE / max(scene.width, scene.height),
    )
    source = pinned(scene, min(DPI, 72 * scale) if kind == "png" else 72)
    if program := shutil.which("dot"):
        command = [program, "-Kneato", "-n2", f"-T{kind}"]
        done = subprocess.run(command, input=source.encode(), capture_output=True, check=False)
        if done.returncode == 0 and done.stdout:
            return done.stdout
        if not find_spec("pygraphviz"):
            reason = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
            raise InputError(f"Graphviz ({program}) made no {kind.upper()}: {reason:.200}")
    graph = import_module("pygraphviz").AGraph(string=source)
    return bytes(graph.draw(format=kind, prog="nop2"))
