"""A figure's picture in TikZ, fitted to the text of a paper; and users' text as LaTeX sets it."""

# ruff: noqa: RUF001

import logging
import re
import unicodedata
from itertools import groupby
from math import ceil

from carole.drawing.figure import Figure
from carole.drawing.fitting import SQUEEZE, TEXT_WIDTH, blocks_of, height_share
from carole.drawing.shapes import GREY, HEAVY, THICK, THIN, Frame, Line, Scene, Text
from carole.support.errors import InputError

LONGEST_SIDE = 16_000  # TeX has no greater length
# Each word is a character, followed by the name of its command in text or in mathematics.
MARKS = (
    "\\backslash ^asciicircum ~asciitilde <less >greater |bar \"quotedbl 'quotesingle `asciigrave"
)
SYMBOLS = (
    "≤leq ≥geq ≠neq ≈approx ≡equiv ∞infty √surd ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap ∧wedge "
    "∨vee ∅emptyset ⊕oplus ↔leftrightarrow ⇒Rightarrow ♠spadesuit ♥heartsuit ♦diamondsuit "
    "♣clubsuit ●bullet ○circ "
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu "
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
# What every encoding has. For more, a text must be set in T1.
COMMON = re.compile(r"[A-Za-z0-9 !#%&()*+,./:;=?@\[\]●○-]*")
HEAD = r"""% Run pdflatex on this file, or \input it into a document that has \usepackage{tikz}.
% pdflatex shows a letter that it lacks as its code, [U+732B]. For those, run lualatex or xelatex
% and name a font that has them: \newcommand\carolefont{\fontspec{Noto Sans CJK SC}}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\caroleend{}
\else
  \documentclass{article}
  \usepackage{tikz}
  \ifdefined\Umathcode\usepackage{fontspec}\else\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\fi
  \usepackage[papersize={WIDTHbp,HEIGHTbp}, margin=10bp]{geometry}
  \pagestyle{empty}
  \def\caroleend{\end{document}}
  \begin{document}
\fi"""
PAPER_MARGINS = 24  # those of the head, and a little room to spare
# Computer Modern in T1 is often there only as bitmaps, and Latin Modern is the same design.
FONTS = r"""\providecommand\carolefont{}
\ifdefined\Umathcode
  \def\letters#1#2{{\carolefont#2}}\def\allletters{}
\else
  \def\letters#1#2{#1}
  \def\allletters{\edef\ours{\csname f@family\endcsname}\def\theirs{cmr}%
    \ifx\ours\theirs\fontfamily{lmr}\fi\def\theirs{cmss}%
    \ifx\ours\theirs\fontfamily{lmss}\fi\fontencoding{T1}\selectfont}
\fi"""
START = r"""\noindent\begin{tikzpicture}[x=SQUEEZEbp, y=-1bp, inner sep=0, anchor=base,
  scale={min(1, \linewidth / ACROSSbp, SHARE\textheight / DOWNbp)}, transform shape]
FONTS
\def\size#1{\fontsize{#1}{#1}\selectfont}
\useasboundingbox (-1,-1) rectangle (WIDTH,HEIGHT);""".replace("FONTS", FONTS)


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
    if style.circular:
        radius = shape.width / 2
        centre = f"({shape.x + radius:.1f},{shape.y + radius:.1f})"
        return f"\\path[{options}] {centre} circle[radius={radius:.1f}bp];"
    size = f"({shape.width:.1f},{shape.height:.1f})"
    return f"\\path[{options}] ({shape.x:.1f},{shape.y:.1f}) rectangle +{size};"


def tikz_text(shape: Text) -> str:
    anchor = "" if shape.centred else "[anchor=base west]"
    weight = "\\bfseries" if shape.bold else ""
    slant = "\\itshape" if shape.italic else ""
    encoding = "" if COMMON.fullmatch(shape.text) else "\\allletters"
    words = f"{encoding}{weight}{slant}\\size{{{shape.size}}}{escaped(shape.text)}"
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


def filled(template: str, **values: float) -> str:
    return re.sub("|".join(values), lambda name: str(values[name[0]]), template)


def picture(scene: Scene, share: float) -> str:
    """A scene in the document's fonts. It shrinks to the line, and to a share of the page."""
    colours = {GREY, HEAVY, *(colour for frame in scene.frames for colour in frame.style[:2])}
    width = ceil(scene.width) + 1
    height = ceil(scene.height) + 1
    # TikZ divides to five decimals only, so each limit leaves a point to spare.
    limits = {"ACROSS": ceil(SQUEEZE * width) + 2, "DOWN": height + 2, "SHARE": share}
    lines = [
        filled(START, SQUEEZE=SQUEEZE, WIDTH=width, HEIGHT=height, **limits),
        *(f"\\definecolor{{c{c}}}{{HTML}}{{{c.upper()}}}" for c in sorted(colours)),
        *map(tikz_line, sorted(scene.lines, key=lambda line: line.heavy)),
        *map(tikz_frame, scene.frames),
        *map(tikz_text, scene.texts),
    ]
    return "\n".join([*lines, "\\end{tikzpicture}"])


def write_tikz(figure: Figure) -> str:
    """The picture for a paper to input. Unless it is bare, the file also compiles by itself."""
    blocks = blocks_of(figure)
    width = max(block.width for block in blocks)
    height = ceil(max(block.height for block in blocks))
    if max(width, height) > LONGEST_SIDE:
        raise InputError("The picture is larger than TeX allows. carole draw --max-nodes folds it.")
    log = logging.getLogger("carole")
    if width > TEXT_WIDTH:
        log.warning("A box is too wide for a page of text, so the type may shrink below 7 points.")
    if len(blocks) > 1:
        log.warning(
            "In a paper the picture takes %d pages, so input it outside a float, or fold it with "
            "carole draw --max-nodes.",
            len(blocks),
        )
    body = "\\par\\bigskip\n".join(picture(block, height_share(figure)) for block in blocks) + "%\n"
    warn_of_letters(body)
    if figure.bare:
        return body
    # By itself the picture is on one sheet, as long as TeX allows that.
    sheet = min(sum(ceil(block.height) + PAPER_MARGINS for block in blocks), LONGEST_SIDE)
    head = filled(HEAD, WIDTH=ceil(SQUEEZE * width) + PAPER_MARGINS, HEIGHT=sheet)
    return f"{head}\n{body}\\caroleend\n"
