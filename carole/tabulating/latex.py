"""A table of results for LaTeX, with booktabs. The file compiles alone, and may be input too."""

import re

from carole.support.wording import printable
from carole.tabulating.layout import STAR, Rows, Sheet

WIDTH, GAP = 66, 3  # of a page's text and between columns, in digits
HEIGHT = 40  # rows
LONG = 40  # digits, past which a number may be broken
SPECIAL = {c: f"\\{c}" for c in "&%#_{}"} | {
    "$": r"\char36{}",
    "\\": r"\ensuremath{\backslash}",
    "^": r"\^{}",
    "~": r"\~{}",
    "<": r"\ensuremath{<}",
    ">": r"\ensuremath{>}",
    "|": r"\ensuremath{|}",
    "*": r"\ensuremath{*}",
    "[": "{[}",
    "`": r"\`{}",
    "-": "-{}",
    '"': "''",
}
START = r"""% Compile this file as it is, or \input it after \usepackage{booktabs}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \let\caroleend\relax
\else
  \documentclass{article}
  \usepackage{booktabs}
  \def\caroleend{\end{document}}
  \begin{document}
\fi"""


def literal(text: str) -> str:
    """pdfLaTeX stops at a letter that it has no font for, so those are written as escapes."""
    text = printable(text).encode("ascii", "backslashreplace").decode()
    text = "".join(SPECIAL.get(c, c) for c in re.sub(r'"([^"]*)"', '\0\\1"', text))
    breakable = re.sub(rf"[0-9]{{{LONG},}}", lambda m: r"\allowbreak ".join(m[0]), text)
    return breakable.replace("\0", "``")


def entry(text: str) -> str:
    star = r"\rlap{$^*$}" if text.endswith(STAR) else ""
    words = literal(text.removesuffix(STAR))
    return (words.replace("inf)", r"$\infty$)") if text.startswith("[") else words) + star


def table(rows: Rows) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    wide = [width > LONG for width in widths]
    room = max(LONG, WIDTH - sum(GAP + width for width in widths if width <= LONG))
    kinds = "".join(f"p{{{room // (2 * sum(wide)) - 2}em}}" if long else "r" for long in wide)

    def line(row: list[str]) -> str:
        cells = (r"\raggedleft " * long + entry(text) for text, long in zip(row, wide, strict=True))
        return " & ".join(cells) + (r" \tabularnewline" if any(wide) else r" \\")

    head = [rf"\begin{{tabular}}{{{kinds}}}", r"\toprule", line(rows[0]), r"\midrule"]
    return [*head, *map(line, rows[1:]), r"\bottomrule", r"\end{tabular}\par\medskip"]


def latex(sheet: Sheet) -> str:
    """Tables that each fit a page: unlike a longtable, they need one run and may float."""
    lines = [START, r"\begin{center}", rf"{literal(sheet.title)}\par\nopagebreak\medskip"]
    for headings, *rows in sheet.parts(WIDTH, GAP):
        longest = max(len(text) for row in rows for text in row)
        count = max(1, HEIGHT // (1 if longest <= LONG else 1 + longest // (LONG // 2)))
        for start in range(0, len(rows), count):
            lines += table([headings, *rows[start : start + count]])
    lines += [r"\end{center}", r"{\small\raggedright"]
    lines += [rf"{literal(note)}\par" for note in sheet.notes()]
    return "\n".join([*lines, "}", r"\caroleend", ""])
