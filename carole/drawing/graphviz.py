"""Graphviz: DOT for it to lay out, and PNG and PDF, which it paints from the layout of the SVG."""

import io
import logging
import shutil
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from math import sqrt

from carole.drawing.figure import Figure, wrap
from carole.drawing.layout import picture_pages, scene_of
from carole.drawing.shapes import A4, FONT, GREY, HEAVY, SMALL, STYLES, THICK, THIN, Scene, Style
from carole.support.errors import InputError
from carole.support.programs import run_program

DPI = 192  # of a PNG, unless that would pass one of the next two limits
MOST_PIXELS = 40_000_000  # to bound the memory that painting takes
LONGEST_SIDE = 32_000  # in pixels; Cairo, which paints for Graphviz, allows 32,767
ADVICE = (
    "needs Graphviz. Install it so that dot is on the PATH, or install carole's extra graphviz "
    "(pip install pygraphviz). An .svg needs neither."
)


def quoted(lines: list[str], line_end: str = "\\n") -> str:
    """Lines as a DOT string."""
    # Graphviz reads HTML entities even in a plain label, and no string of over 16 KiB in one piece.
    escaped = [
        line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines
    ]
    parts = (line_end.join(escaped[i : i + 20]) for i in range(0, len(escaped), 20))
    return '"' + f'{line_end}" + "'.join(parts) + '"'


def attributes(style: Style) -> str:
    """The DOT attributes of a box in this style."""
    words = "filled,rounded" if style.rounded else "filled"
    if style.dashed:
        words += ",dashed"
    return f'style="{words}", fillcolor="#{style.fill}", color="#{style.outline}"'


def write_dot(figure: Figure) -> str:
    """The figure in the DOT language."""
    caption = [line for text in figure.picture_caption for line in wrap(text.split(" "), 46)]
    names = {box: f"n{i}" for i, box in enumerate(figure.boxes)}
    flow = "rankdir=TB" if figure.direction == "down" else "rankdir=LR"
    if not figure.over_positions:
        flow += ", ordering=out"
    font = 'fontname="Helvetica", fontsize='
    snug = 'width=0, height=0, margin="0.06,0.03"'
    lines = [
        "digraph strategy {",
        f"  graph [{flow}, nodesep=0.05, ranksep=0.15, {font}{FONT}, labelloc=t, labeljust=l];",
        "  label=" + quoted([*caption, ""], "\\l") + ";",
        f"  node [shape=box, {font}{FONT}, {snug}, penwidth={THIN}];",
        f'  edge [{font}{SMALL}, color="#{GREY}", penwidth={THIN}, arrowsize=0.5];',
    ]
    for box, name in names.items():
        label = quoted(box.lines + box.note_lines)
        slant = ', fontname="Helvetica-Oblique"' if box.italic else ""
        lines.append(f"  {name} [label={label}, {attributes(STYLES[box.kind])}{slant}];")
        for branch in box.branches:
            weight = f', color="#{HEAVY}", penwidth={THICK}' if branch.longest else ""
            lines.append(f"  {name} -> {names[branch.box]} [label={quoted(branch.lines)}{weight}];")
    return "\n".join([*lines, "}", ""])


def available() -> bool:
    """Is Graphviz installed, as a program or as a Python package?"""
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
        dots = ", style=dotted" if line.dotted else ""
        lines.append(f'page -- page [pos="{path}", color="#{colour}", penwidth={width}{dots}];')
    for i, frame in enumerate(scene.frames):
        middle = frame.x + frame.width / 2, frame.y + frame.height / 2
        place = node(*middle, frame.width, frame.height)
        shape = ", shape=ellipse" if frame.style.circular else ""
        lines.append(f"f{i} [{place}, {attributes(frame.style)}{shape}];")
    for i, text in enumerate(scene.texts):
        centre = text.x
        label = quoted([text.text])
        if not text.centred:
            centre += -text.width / 2 if text.flush_right else text.width / 2
            label = quoted([text.text, ""], "\\r" if text.flush_right else "\\l")
        place = node(centre, text.y, text.width, 1)
        face = "Helvetica-Bold" if text.bold else "Helvetica"
        if text.italic:
            face = "Helvetica-Oblique"
        font = f'fontname="{face}", fontsize={text.size}'
        lines.append(f"t{i} [{place}, shape=plaintext, fixedsize=shape, label={label}, {font}];")
    return "\n".join([*lines, "}\n"])


def write_png(figure: Figure) -> bytes:
    """The picture as pixels."""
    return paint(scene_of(figure), "png")


def write_pdf(figure: Figure) -> bytes:
    """The picture: a table's on pages of A4, and any other on one page of its own size."""
    if figure.data.get("table"):
        if find_spec("pypdf"):
            return bound(picture_pages(figure))
        logging.getLogger("carole").warning(
            "The PDF is one page of the picture's own size. For pages of A4, install carole's "
            "extra print (pip install pypdf)."
        )
    return paint(scene_of(figure), "pdf")


def bound(pages: list[Scene]) -> bytes:
    """One PDF, in which each scene fills a page of A4."""
    from pypdf import PdfReader, PdfWriter

    book = PdfWriter()
    for scene in pages:
        page = book.add_page(PdfReader(io.BytesIO(paint(scene, "pdf"))).pages[0])
        page.scale_to(*A4)
        page.compress_content_streams()
    file = io.BytesIO()
    book.write(file)
    return file.getvalue()


def paint(scene: Scene, kind: str) -> bytes:
    """A scene as a "png" or a "pdf", in the machine's fonts."""
    scale = min(
        sqrt(MOST_PIXELS / scene.width / scene.height),
        LONGEST_SIDE / max(scene.width, scene.height),
    )
    source = pinned(scene, min(DPI, 72 * scale) if kind == "png" else 72)
    if program := shutil.which("dot"):
        command = [program, "-Kneato", "-n2", f"-T{kind}"]
        done = run_program(command, input=source.encode(), capture_output=True, check=False)
        if done.returncode == 0 and done.stdout:
            return done.stdout
        if not find_spec("pygraphviz"):
            reason = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
            raise InputError(f"Graphviz ({program}) made no {kind.upper()}: {reason:.200}")
    graph = import_module("pygraphviz").AGraph(string=source)
    return bytes(graph.draw(format=kind, prog="nop2"))
