"""A key's couplets, set for print: in LaTeX, for Word, and on pages of A4."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from carole.drawing.figure import Box, Figure, case_names, label, wrap
from carole.drawing.shapes import A4, FONT, SMALL, Line, Scene, Text
from carole.drawing.text import couplets, key_heading, outcome
from carole.drawing.tikz import FONTS, escaped, warn_of_letters

Role = Literal["question", "lead", "note"]
MARGIN = 57  # of a page, in points: two centimetres
LABEL = 34  # the room for a couplet's number or a lead's name, in points
INDENTS: dict[Role, int] = {"question": LABEL, "lead": 2 * LABEL, "note": 2 * LABEL + 12}
COUPLET_GAP = 7  # points


class Row(NamedTuple):
    """A paragraph of a key. If it has an `end`, dots lead from its text to that."""

    role: Role
    label: str  # it hangs to the left of the text
    text: str
    aside: str = ""  # it follows the text, in lighter type
    end: str = ""
    italic: bool = False  # of the end


def note_rows(box: Box, italic: bool) -> Iterator[Row]:
    """What may help under a group."""
    for character, cases in box.hints:
        for i, (seen, names) in enumerate(cases):
            text = seen if i else f"May help, {label(character)}: {seen}"
            yield Row("note", "", text, "", case_names(box, names), italic and bool(names))


def blocks(figure: Figure) -> Iterator[list[Row]]:
    """The rows of each couplet."""
    root = figure.boxes[0]
    if not root.branches:
        only = Row("lead", "", "In every case", "", root.text, figure.italic)
        yield [only, *note_rows(root, figure.italic)]
    for box, _, back, leads in couplets(figure):
        rows = [Row("question", f"{box.step}.", box.text, back and f"({back})")]
        for name, branch in leads:
            below = branch.box
            also = branch.also and f"({branch.also})"
            italic = figure.italic and below.kind == "leaf"
            rows.append(Row("lead", name, branch.text, also, outcome(below), italic))
            rows += note_rows(below, figure.italic)
        yield rows


def heading_and_footer(figure: Figure) -> tuple[str, list[str]]:
    """The heading, and the sentences that go under the key in small type."""
    heading, *footer = key_heading(figure) or [""]
    return heading, footer


# LaTeX.

HEAD = r"""% Run pdflatex on this file, or \input it into any document.
% pdflatex shows a letter that it lacks as its code, [U+732B]. For those, run lualatex or xelatex
% and name a font that has them: \newcommand\carolefont{\fontspec{Noto Sans CJK SC}}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\caroleend{}
\else
  \documentclass[a4paper]{article}
  \ifdefined\Umathcode\usepackage{fontspec}\else\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\fi
  \usepackage[margin=2cm]{geometry}
  \def\caroleend{\end{document}}
  \begin{document}
\fi
\begingroup
FONTS
\allletters
\setlength\parindent{0pt}\setlength\parskip{0pt}\frenchspacing
% A row: its indent, its label and its text. Dots lead to its end, on a new line if need be.
\def\keyrow#1#2#3{{\leftskip#1\rightskip0pt plus 8em\interlinepenalty200
  \noindent\llap{\makebox[3em][l]{#2}}#3\par}}
\def\keyend#1{\nobreak\ \dotfill\penalty50\hbox{}\nobreak\dotfill\ #1\parfillskip0pt}
\def\keyquestion#1#2#3#4{\medbreak\keyrow{3em}{\textbf{#1}}{\textbf{#2} {\small#3}}\nobreak}
\def\keylead#1#2#3#4{\keyrow{6em}{#1}{#2 {\small#3}\unskip\keyend{#4}}\penalty300}
\def\keynote#1#2#3#4{\keyrow{7em}{}{\small#2\keyend{#4}}}""".replace("FONTS", FONTS)


def write_latex(figure: Figure) -> str:
    """The key as a TeX file that compiles by itself, and that a paper can also input."""
    heading, footer = heading_and_footer(figure)
    lines = []
    if heading:
        lines.append(rf"{{\raggedright\large\bfseries {escaped(heading)}\par}}\nobreak\medskip")
    for rows in blocks(figure):
        for row in rows:
            end = rf"\textit{{{escaped(row.end)}}}" if row.italic else escaped(row.end)
            fields = [row.label, escaped(row.text), escaped(row.aside), end]
            lines.append(rf"\key{row.role}" + "".join(f"{{{field}}}" for field in fields))
    lines.append(r"\bigskip")
    lines += [rf"{{\raggedright\footnotesize {escaped(line)}\par}}" for line in footer]
    warn_of_letters("".join(lines))
    return "\n".join([HEAD, *lines, r"\endgroup", r"\caroleend", ""])


# Word.


def write_word(figure: Figure) -> bytes:
    """The key as a document, in which each role is a paragraph style that an editor can change."""
    from docx import Document
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_TAB_ALIGNMENT, WD_TAB_LEADER
    from docx.shared import Pt, RGBColor

    heading, footer = heading_and_footer(figure)
    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = map(Pt, A4)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Pt(MARGIN)
    styles = {}
    for role, indent in INDENTS.items():
        style = styles[role] = document.styles.add_style(f"Key {role}", WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = document.styles["Normal"]
        style.font.size = Pt(SMALL if role == "note" else FONT)
        shape = style.paragraph_format
        shape.left_indent = Pt(indent)
        shape.first_line_indent = Pt(-LABEL)
        shape.space_before = Pt(COUPLET_GAP if role == "question" else 0)
        shape.space_after = Pt(0)
        shape.tab_stops.add_tab_stop(Pt(indent))
        shape.tab_stops.add_tab_stop(
            Pt(A4[0] - 2 * MARGIN), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.DOTS
        )
    document.styles["Heading 1"].font.color.rgb = RGBColor(0, 0, 0)
    if heading:
        document.add_heading(heading)
    for rows in blocks(figure):
        for row in rows:
            paragraph = document.add_paragraph(style=styles[row.role])
            paragraph.paragraph_format.keep_with_next = row is not rows[-1]
            paragraph.add_run(f"{row.label}\t{row.text}").bold = row.role == "question" or None
            if row.aside:
                paragraph.add_run(f" {row.aside}").font.size = Pt(SMALL)
            if row.end:
                paragraph.add_run(" \t")
                paragraph.add_run(row.end).italic = row.italic or None
    document.add_paragraph()
    for line in footer:
        document.add_paragraph(style=styles["note"]).add_run(line)
        shape = document.paragraphs[-1].paragraph_format
        shape.left_indent = shape.first_line_indent = Pt(0)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


# Pages. A strip is a scene of one line, as wide as the text of a page.

TEXT_WIDTH, TEXT_HEIGHT = (side - 2 * MARGIN for side in A4)
LINE_SPACING = 1.3
LEAST_DOTS = 16  # points
HEADING = 14  # its size of type


def strips_of(words: str, like: Text, width: float) -> list[Scene]:
    """Some words, wrapped to a width, in the type and at the place of `like`."""
    height = LINE_SPACING * like.size
    lines = wrap(words.split(" "), width / like.size / (1.1 if like.bold else 1))
    return [Scene(0, height, texts=[replace(like, text=line, y=height / 2)]) for line in lines]


def row_strips(row: Row) -> list[Scene]:
    """The lines of a row. Its end is set flush right, on the last line of its text if it fits."""
    indent = INDENTS[row.role]
    size = SMALL if row.role == "note" else FONT
    like = Text("", size, bold=row.role == "question", centred=False, x=indent)
    room = TEXT_WIDTH - indent - 2 * LEAST_DOTS
    strips = strips_of(f"{row.text} {row.aside}".rstrip(), like, room)
    last = strips[-1].texts[0]
    if row.label:
        strips[0].texts.insert(0, replace(last, text=row.label, x=indent - LABEL))
    if not row.end:
        return strips
    flush = replace(like, x=TEXT_WIDTH, flush_right=True, italic=row.italic)
    ends = strips_of(row.end, flush, room)
    start = indent + last.width
    stop = TEXT_WIDTH - ends[0].texts[0].width
    if stop - start >= LEAST_DOTS:
        strips[-1].texts += ends[0].texts
        ends[0] = strips.pop()
    else:
        start = indent
    ends[0].lines.append(Line([(start + 3, last.baseline), (stop - 3, last.baseline)], dotted=True))
    return strips + ends


def key_pages(figure: Figure) -> list[Scene]:
    """The key on numbered pages. A couplet is divided only if it is longer than a page."""
    heading, footer = heading_and_footer(figure)
    plain = Text("", SMALL, centred=False)
    groups = [strips_of(heading, replace(plain, size=HEADING, bold=True), TEXT_WIDTH)]
    groups += [[strip for row in rows for strip in row_strips(row)] for rows in blocks(figure)]
    groups.append([strip for line in footer for strip in strips_of(line, plain, TEXT_WIDTH)])
    bodies = [Scene()]
    for strips in groups:
        height = sum(strip.height for strip in strips)
        if height <= TEXT_HEIGHT < bodies[-1].height + height:
            bodies.append(Scene())
        for strip in strips:
            if bodies[-1].height + strip.height > TEXT_HEIGHT:
                bodies.append(Scene())
            bodies[-1].add(strip, 0, bodies[-1].height)
        bodies[-1].height += COUPLET_GAP
    pages = []
    for number, body in enumerate(bodies, 1):
        page = Scene(*A4, texts=[Text(str(number), SMALL, x=A4[0] / 2, y=A4[1] - MARGIN / 2)])
        page.add(body, MARGIN, MARGIN)
        pages.append(page)
    return pages
