"""A figure's picture as SVG or as TikZ, sized in points."""

# ruff: noqa: RUF001

import logging
import re
import unicodedata
from itertools import groupby
from xml.sax.saxutils import escape

from carole.drawing.figure import Figure
from carole.drawing.layout import scene_of
from carole.drawing.shapes import FONT, GREY, HEAVY, STYLES, THICK, THIN, Frame, Line, Text
from carole.support.errors import InputError


def svg_line(shape: Line) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    colour, width = (HEAVY, THICK) if shape.heavy else (GREY, THIN)
    return f'<polyline points="{points}" fill="none" stroke="#{colour}" stroke-width="{width}"/>'


def svg_frame(shape: Frame) -> str:
    style = shape.style
    corners = ' rx="5"' if style.rounded else ""
    dashes = ' stroke-dasharray="3 2"' if style.dashed else ""
    return (
        f'<rect x="{shape.x:.1f}" y="{shape.y:.1f}" width="{shape.width:.1f}" '
        f'height="{shape.height:.1f}" fill="#{style.fill}" stroke="#{style.outline}" '
        f'stroke-width="{THIN}"{corners}{dashes}/>'
    )


def svg_text(shape: Text) -> str:
    weight = ' font-weight="bold"' if shape.bold else ""
    anchor = ' text-anchor="middle"' if shape.centred else ""
    slant = ' font-style="italic"' if shape.italic else ""
    style = f' font-size="{shape.size}"{weight}{slant}{anchor}'
    return f'<text x="{shape.x:.1f}" y="{shape.baseline:.1f}"{style}>{escape(shape.text)}</text>'


def write_svg(figure: Figure) -> str:
    """The picture as SVG."""
    scene = scene_of(figure)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{scene.width}pt" '
            f'height="{scene.height}pt" viewBox="0 0 {scene.width} {scene.height}" role="img" '
            f'xml:space="preserve" font-family="Helvetica, Arial, sans-serif" font-size="{FONT}">',
            f"<title>{escape(' '.join(figure.caption[:1]))}</title>",
            '<rect width="100%" height="100%" fill="#ffffff"/>',
            *map(svg_line, scene.lines),
            *map(svg_frame, scene.frames),
            *map(svg_text, scene.texts),
            "</svg>\n",
        ]
    )


# TikZ.

LONGEST_SIDE = 16_000  # TeX has no greater length
# Each word is a character, followed by the name of its command in text or in mathematics.
MARKS = (
    "\\backslash ^asciicircum ~asciitilde <less >greater |bar \"quotedbl 'quotesingle `asciigrave"
)
SYMBOLS = (
    "≤leq ≥geq ≠neq ≈approx ≡equiv ∞infty √surd ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap ∧wedge "
    "∨vee ∅emptyset ⊕oplus ↔leftrightarrow ⇒Rightarrow ♠spadesuit ♥heartsuit ♦diamondsuit "
    "♣clubsuit αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu "
    "νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta "
    "ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
LETTERS = {letter: f"\\{letter}" for letter in "#$%&_{}"}
LETTERS |= {word[0]: f"\\text{word[1:]}{{}}" for word in MARKS.split()}
LETTERS |= {word[0]: f"\\ensuremath{{\\{word[1:]}}}" for word in SYMBOLS.split()}
LETTERS["−"] = "\\ensuremath{-}"
# What LaTeX can set from UTF-8 in the encodings T1 and TS1.
NATIVE = {*map(chr, (*range(0x20, 0x7F), *range(0xA0, 0x17F))), *"ȘșȚț–—‘’‚“”„†‡•…‰‹›€™←↑→↓"}
NATIVE -= set("ĦħĸĿŀŉŦŧ")
KNOWN = NATIVE | set(LETTERS)
HEAD = r"""% Run pdflatex on this file, or \input it into a document that has \usepackage{tikz}.
% pdflatex shows a letter that it lacks as its code, [U+732B]. For those, run lualatex or xelatex
% and name a font that has them: \newcommand\carolefont{\fontspec{Noto Sans CJK SC}}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\caroleend{}
\else
  \documentclass{article}
  \usepackage{tikz}
  \ifdefined\Umathcode\usepackage{fontspec}\else\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\fi
  \usepackage[papersize={WIDTHbp,HEIGHTbp}, margin=0pt]{geometry}
  \pagestyle{empty}
  \def\caroleend{\end{document}}
  \begin{document}
\fi
\noindent\begin{tikzpicture}[x=1bp, y=-1bp, inner sep=0, anchor=base]
\providecommand\carolefont{}
\sffamily
\ifdefined\Umathcode
  \def\letters#1#2{{\carolefont#2}}
\else
  \fontencoding{T1}\def\letters#1#2{#1}
\fi
\def\size#1{\fontsize{#1bp}{#1bp}\selectfont}
\useasboundingbox (0,1) rectangle (WIDTH-1,HEIGHT);"""


def escaped(text: str) -> str:
    r"""The text as LaTeX sets it. Letters that pdflatex lacks come with their codes.

    >>> print(escaped("50% -- 6\" ≤ 猫"))
    50\% -{}- 6\textquotedbl{} \ensuremath{\leq} \letters{[U+732B]}{猫}
    """
    plain: list[str] = []
    for known, run in groupby(unicodedata.normalize("NFC", text), KNOWN.__contains__):
        letters = "".join(run)  # Some scripts join their letters, so a run stays whole.
        codes = "".join(f"[U+{ord(letter):04X}]" for letter in letters)
        if known:
            plain += map(LETTERS.get, letters, letters)
        else:
            plain.append(f"\\letters{{{codes}}}{{{letters}}}")
    # TeX would join -- and ,, into other marks, and make one space of several.
    return re.sub(r"(?<=[-,])(?=[-,])|(?<= )(?= )", "{}", "".join(plain))


def tikz_line(shape: Line) -> str:
    path = " -- ".join(f"({x:.1f},{y:.1f})" for x, y in shape.points)
    colour, width = (HEAVY, THICK) if shape.heavy else (GREY, THIN)
    return f"\\draw[c{colour}, line width={width}bp] {path};"


def tikz_frame(shape: Frame) -> str:
    style = shape.style
    options = f"draw=c{style.outline}, fill=c{style.fill}, line width={THIN}bp"
    if style.rounded:
        options += ", rounded corners=5bp"
    if style.dashed:
        options += ", dashed"
    size = f"({shape.width:.1f},{shape.height:.1f})"
    return f"\\path[{options}] ({shape.x:.1f},{shape.y:.1f}) rectangle +{size};"


def tikz_text(shape: Text) -> str:
    anchor = "" if shape.centred else "[anchor=base west]"
    weight = "\\bfseries" if shape.bold else ""
    slant = "\\itshape" if shape.italic else ""
    words = f"{weight}{slant}\\size{{{shape.size}}}{escaped(shape.text)}"
    return f"\\node{anchor} at ({shape.x:.1f},{shape.baseline:.1f}) {{{words}}};"


def warn_of_letters(source: str) -> None:
    """Say which letters in some escaped text pdflatex cannot set."""
    lacking = sorted({*"".join(re.findall(r"\\letters\{.*?\}\{(.*?)\}", source))})
    if lacking:
        more = " ..." if len(lacking) > 10 else ""
        logging.getLogger("carole").warning(
            f"pdflatex lacks {' '.join(lacking[:10])}{more}, and will show "
            "codes instead. Use lualatex, as the file's first lines say, or draw a .pdf."
        )


def write_tikz(figure: Figure) -> str:
    """The picture as a TeX file that compiles by itself, and that a paper can also input."""
    scene = scene_of(figure)
    if max(scene.width, scene.height) > LONGEST_SIDE:
        raise InputError("The picture is larger than TeX allows. carole draw --max-nodes folds it.")
    texts = [*map(tikz_text, scene.texts)]
    warn_of_letters("".join(texts))
    colours = {GREY, HEAVY, *(colour for style in STYLES.values() for colour in style[:2])}
    lines = [
        HEAD.replace("WIDTH", str(scene.width)).replace("HEIGHT", str(scene.height)),
        *(f"\\definecolor{{c{c}}}{{HTML}}{{{c.upper()}}}" for c in sorted(colours)),
        *map(tikz_line, scene.lines),
        *map(tikz_frame, scene.frames),
        *texts,
    ]
    return "\n".join([*lines, "\\end{tikzpicture}%", "\\caroleend", ""])
