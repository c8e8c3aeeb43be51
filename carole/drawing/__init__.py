"""Strategies as diagrams, keys, pages and data. Each format is a way to write one `Figure`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape
from importlib.util import find_spec
from math import inf
from pathlib import Path

from carole.drawing import exports, graphviz, page, printed, text, tikz, vector
from carole.drawing.figure import Figure, Graph, figure_of, folded, join_names, size
from carole.drawing.spencer import ONLY_LIARS, in_symbols
from carole.support.errors import InputError
from carole.support.files import PathLike, write_file
from carole.support.wording import shown

__all__ = [
    "ONLY_LIARS",
    "Layout",
    "as_html",
    "as_svg",
    "as_text",
    "join_names",
    "require_heading",
    "save",
    "writer_for",
]

MOST_NODES = 2000  # in a picture that is drawn whole
MOST_POSITIONS = 500  # likewise in a graph over positions
OVERVIEW = 300  # the nodes shown of a larger one: if it cannot be whole, it is more use small
NUMBERED = 64  # the most nodes of a liar's tree that is pictured with its actual numbers


def require_heading(title: object, bare: bool) -> None:
    """Refuse a title that is no text, or that has no place."""
    if title is not None and not (isinstance(title, str) and title.strip()):
        raise InputError(f"--title: {shown(title)} is not a heading. Give some text.")
    if title is not None and bare:
        raise InputError("--bare leaves out the title, so it cannot go with --title.")


@dataclass(frozen=True)
class Layout:
    """How the user wants a strategy drawn. None leaves the choice to the format."""

    direction: str | None = None  # right or down
    merge: str | None = None  # positions, subtrees or none
    max_depth: int | None = None
    max_nodes: int | None = None
    title: str | None = None
    italic: bool = False  # for names
    longest_path: bool = False  # in a key
    bare: bool = False  # without the caption and the legend
    notation: str | None = None  # of a liar's positions: words, vectors or chips

    @property
    def in_symbols(self) -> bool:
        """Whether a liar's positions are drawn as Spencer has them."""
        return self.notation not in (None, "words")

    def __post_init__(self) -> None:
        require_heading(self.title, self.bare)
        choices = {
            "direction": ("right", "down"),
            "merge": ("positions", "subtrees", "none"),
            "notation": ("words", "vectors", "chips"),
        }
        for name, words in choices.items():
            if (value := getattr(self, name)) not in (None, *words):
                raise InputError(f"--{name}: {shown(value)} is not one of {', '.join(words)}.")
        for name, limit in {"--max-depth": self.max_depth, "--max-nodes": self.max_nodes}.items():
            if limit is not None and (type(limit) is not int or limit < 1):
                raise InputError(f"{name}: {shown(limit)} is not a whole number, 1 or more.")


@dataclass(frozen=True)
class Format:
    """A kind of file: its writer, and what it shows unless the user says otherwise."""

    write: Callable[[Figure], str | bytes]
    merge: str | None = None  # by default; None for positions if the tree is large
    most: int | None = MOST_NODES  # the nodes that it shows unless it is told otherwise
    characters: float = inf  # the most that its readers take
    folds: bool = True
    painted: bool = False  # by Graphviz
    package: tuple[str, str] | None = None  # that it needs: as it is imported, and as installed
    is_key: bool = False  # it has room for confirming characters

    def figure(self, graph: Graph, caption: Sequence[str], layout: Layout) -> Figure:
        """The figure to write: merged, turned and folded as the layout or this format has it."""
        merge = layout.merge or self.merge or ("positions" if len(graph) > NUMBERED else "subtrees")
        if layout.in_symbols:
            merge = layout.merge or "positions"
        if merge == "positions" and "ranges" in graph.nodes[graph.graph["root"]]:
            from carole.drawing.liar import merge_positions

            graph = merge_positions(graph) or graph
        if layout.in_symbols:
            graph = in_symbols(graph, layout.notation == "chips", merge == "positions")
        if layout.title is not None:
            caption = [layout.title, *caption]
        figure = figure_of(graph, caption, merge != "none", layout.italic)
        direction = layout.direction or ("down" if figure.over_positions else "right")
        nodes = layout.max_nodes
        if nodes is None and self.most is not None:
            most = min(self.most, MOST_POSITIONS) if figure.over_positions else self.most
            overview = size(figure) > most and layout.max_depth is None and not self.merge
            nodes = OVERVIEW if overview else self.most
        figure = replace(figure, direction=direction, names_longest=layout.longest_path)
        figure = replace(figure, may_turn=layout.direction is None, bare=layout.bare)
        figure = folded(figure, layout.max_depth, nodes)
        return replace(figure, caption=[], legend=[]) if layout.bare else figure

    def render(self, graph: Graph, caption: Sequence[str], layout: Layout) -> bytes:
        """The file's bytes. A figure that is too long for its readers is folded further."""
        figure = self.figure(graph, caption, layout)
        written = self.write(figure)
        nodes = size(figure)
        while len(written) > self.characters and layout.max_nodes is None and nodes > 1:
            nodes //= 2
            written = self.write(self.figure(graph, caption, replace(layout, max_nodes=nodes)))
        # A lone surrogate can be left only in JSON, where this is its proper escape.
        return written if isinstance(written, bytes) else written.encode(errors="backslashreplace")


def write_key_pdf(figure: Figure) -> bytes:
    return graphviz.bound(printed.key_pages(figure))


KEY = Format(text.write_key, "subtrees", most=None, is_key=True)
FORMATS = {
    ".svg": Format(vector.write_svg),
    ".dot": Format(graphviz.write_dot),
    ".gv": Format(graphviz.write_dot),
    ".png": Format(graphviz.write_png, painted=True),
    ".pdf": Format(graphviz.write_pdf, painted=True),
    ".tex": Format(tikz.write_tikz),
    ".mmd": Format(
        exports.write_mermaid, most=exports.MERMAID_NODES, characters=exports.MERMAID_CHARACTERS
    ),
    ".md": replace(KEY, write=text.write_markdown),
    ".txt": KEY,
    ".key.tex": replace(KEY, write=printed.write_latex),
    ".key.pdf": replace(KEY, write=write_key_pdf, painted=True, package=("pypdf", "pypdf")),
    ".docx": replace(KEY, write=printed.write_word, package=("docx", "python-docx")),
    ".html": replace(KEY, write=page.write, folds=False),
    ".json": Format(exports.write_json, "none", most=None, folds=False),
    ".graphml": Format(exports.write_graphml, "none", most=None, folds=False),
}


def suffix_of(path: PathLike) -> str:
    """The end of a name that gives its format, in small letters.

    >>> suffix_of("v1.2.SVG"), suffix_of("spiders.key.tex"), suffix_of("key.tex")
    ('.svg', '.key.tex', '.tex')
    """
    double = "".join(Path(path).suffixes[-2:]).lower()
    return double if double in FORMATS else Path(path).suffix.lower()


def writer_for(path: PathLike, layout: Layout | None = None) -> Format:
    """The format that a name asks for, if it can be written. Call it before a long search."""
    if (suffix := suffix_of(path)) not in FORMATS:
        raise InputError(f"{path}: a diagram's name must end in one of {', '.join(FORMATS)}.")
    chosen = FORMATS[suffix]
    if chosen.painted and not graphviz.available():
        raise InputError(f"{path}: a {suffix} {graphviz.ADVICE}")
    if chosen.package and not find_spec(chosen.package[0]):
        advice = f"Install carole's extra print (pip install {chosen.package[1]})."
        raise InputError(f"{path}: a {suffix} needs a library that is not installed. {advice}")
    if layout and not chosen.folds and (layout.max_depth or layout.max_nodes):
        raise InputError(f"{path}: a {suffix} holds the whole strategy, so it cannot be folded.")
    if layout and suffix == ".html" and layout.merge == "positions":
        raise InputError(f"{path}: a page asks about actual numbers, so it merges no positions.")
    if layout and not chosen.folds and layout.in_symbols:
        raise InputError(f"{path}: a {suffix} has its questions in words, and takes no --notation.")
    return chosen


def save(
    graph: Graph, caption: Sequence[str], path: PathLike, layout: Layout | None = None
) -> None:
    """Draw a strategy to a file, in the format that its name asks for."""
    write_file(path, writer_for(path, layout).render(graph, caption, layout or Layout()))


def as_text(graph: Graph, caption: Sequence[str] = (), layout: Layout | None = None) -> str:
    """An indented tree for the terminal. Without a caption it is the bare tree."""
    bare = "subtrees" if graph.graph.get("table") else "none"
    terminal = Format(text.write_tree, None if caption else bare)
    return terminal.render(graph, caption, layout or Layout()).decode().removesuffix("\n")


def as_svg(graph: Graph, layout: Layout | None = None) -> str:
    """A picture for a notebook, where even a few hundred nodes are many."""
    return vector.write_svg(
        Format(vector.write_svg, most=OVERVIEW).figure(graph, (), layout or Layout())
    )


def as_html(words: str, graph: "Graph | None" = None, layout: Layout | None = None) -> str:
    """For a notebook: a headline, the lines under it, and perhaps a picture."""
    first, _, rest = escape(words).partition("\n")
    picture = "" if graph is None else as_svg(graph, layout)
    # The classes keep MathJax from reading a user's $ as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{first}</b></p>'
        f'<pre style="white-space: pre-wrap">{rest}</pre>'
        f'<div style="max-height: 48em; overflow: auto">{picture}</div></div>'
    )
