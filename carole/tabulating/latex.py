"""A table of results in LaTeX, with booktabs, and with headings in the field's notation."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from carole.support.wording import printable
from carole.tabulating.cells import Cell
from carole.tabulating.question import LETTERS, Question
from carole.tabulating.sheet import SHOW, Sheet, column_runs, entry, is_starred

PAGE_WIDTH = 66  # in digits
GAP = 2.4  # digits between columns
PAGE_HEIGHT = 40  # rows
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


def latex_text(text: str) -> str:
    """pdfLaTeX stops at a letter that it has no font for, so those are written as escapes."""
    text = printable(text).encode("ascii", "backslashreplace").decode()
    text = "".join(SPECIAL.get(c, c) for c in re.sub(r'"([^"]*)"', '\0\\1"', text))
    breakable = re.sub(rf"[0-9]{{{LONG},}}", lambda m: r"\allowbreak ".join(m[0]), text)
    return breakable.replace("\0", "``")


# What the literature calls a command's value. The parameters' names are in angle brackets.
ANS = r"\mathrm{ans}_{<lies>}(<questions>)"
NOTATIONS = {
    "liar": [ANS, "q_{<lies>}(<n>)"],
    "spencer": [ANS],
    "code cover": ["K(<n>,<radius>)", "K_{<base>}(<n>,<radius>)"],
    "code pack": ["A(<n>,<d>)", "A_{<base>}(<n>,<d>)"],
}
PARAMETER = re.compile(r"<(\w+)>")
METHODS = {"exhaustive"}  # parameters that leave the value as it is
SYMBOLS = LETTERS | {"radius": "R"}


def notation_of(question: Question) -> str | None:
    """The first notation for a question's value that names all that was asked, if one does."""
    asked = {name for name, _ in question.stated()} - METHODS
    numbers = {*question.ranges, *question.constants()}
    words = question.command.words if question.command else []
    for notation in NOTATIONS.get(" ".join(words), []):
        if asked <= set(PARAMETER.findall(notation)) <= numbers:
            return notation
    return None


class Item(NamedTuple):
    """What stands in one place of a tabular."""

    source: str
    width: int  # about, in digits


def in_text(words: str) -> Item:
    return Item(latex_text(words), len(words))


def in_math(formula: str) -> Item:
    seen = re.sub(r"\\[a-z]+|[{}_^]", "", formula)
    return Item(f"${formula}$", len(seen) + sum(map(str.isupper, seen)) + 2 * seen.count("="))


def symbol(name: str) -> str | None:
    """A parameter's letter, if it has one.

    >>> symbol("lies"), symbol("x0"), symbol("heap1")
    ('k', 'x_{0}', None)
    """
    if found := re.fullmatch(r"([A-Za-z])([0-9]*)", SYMBOLS.get(name, name)):
        return f"{found[1]}_{{{found[2]}}}" if found[2] else found[1]
    return None


def raised(number: str) -> str:
    """A number that may be a power, as mathematics."""
    return re.sub(r"\^([0-9]+)", r"^{\1}", number)


def row_name(sheet: Sheet, cell: Cell, name: str) -> Item:
    stated = sheet.stated(cell, name)
    return in_math(raised(stated)) if name in sheet.ranges and "^" in stated else in_text(stated)


def name_item(name: str, letters: Mapping[str, str]) -> Item:
    return in_math(letters[name]) if name in letters else in_text(name)


def heading(sheet: Sheet, cell: Cell, letters: Mapping[str, str]) -> Item:
    """The heading of the column that a cell is in."""
    has_several = len(sheet.keys) > 1
    key = cell.parameters[SHOW] if has_several else sheet.keys[0]
    across = None if has_several else sheet.across
    if key == "value" and sheet.notation is not None:
        known = {name: str(value) for name, value in sheet.constants.items()} | dict(letters)
        if across is not None:
            known[across] = raised(sheet.stated(cell, across))
        return in_math(PARAMETER.sub(lambda name: known[name[1]], sheet.notation))
    if across is None:
        return in_text(key)
    if across in letters:
        return in_math(f"{letters[across]}={raised(sheet.stated(cell, across))}")
    name = in_text(across)
    value = in_math(f"{{}}={raised(sheet.stated(cell, across))}")
    return Item(name.source + value.source, name.width + value.width)


def statuses_differ(sheet: Sheet) -> bool:
    """Whether some answers are checked and some are not, so that a mark tells something."""
    return len({is_starred(cell) for cell in sheet.cells if cell.lower is not None}) > 1


def cell_item(cell: Cell, stars: bool) -> Item:
    words = entry(cell)
    source = "--" if cell.status == "refused" else latex_text(words).replace("inf)", r"$\infty$)")
    star = r"\rlap{$^*$}" if stars and is_starred(cell) else ""
    return Item(source + star, len(words))


def items_of(sheet: Sheet, extras: bool) -> list[list[Item]]:
    """The rows, with the headings first. With `extras`, a list has the results' other figures."""
    symbols = {name: symbol(name) for name in sheet.ranges}
    shared = Counter(symbols.values())  # A letter serves only if it names one parameter.
    letters = {name: letter for name, letter in symbols.items() if letter and shared[letter] == 1}
    stars = statuses_differ(sheet)
    rows = [[name_item(name, letters) for name in sheet.down]]
    rows[0] += [heading(sheet, cell, letters) for cell in sheet.grid[0]]
    for cells in sheet.grid:
        rows.append([row_name(sheet, cells[0], name) for name in sheet.down])
        rows[-1] += [cell_item(cell, stars) for cell in cells]
    if extras and not sheet.is_grid:
        for row, more in zip(rows, [sheet.extras, *map(sheet.others, sheet.cells)], strict=True):
            row += map(in_text, more)
    return rows


def widths_of(rows: list[list[Item]]) -> list[int]:
    return [max(item.width for item in column) for column in zip(*rows, strict=True)]


def tabular(rows: list[list[Item]]) -> str:
    """One table. Columns of long numbers are paragraphs, which share the room that is left."""
    widths = widths_of(rows)
    wide = [width > LONG for width in widths]
    room = max(LONG, int(PAGE_WIDTH - sum(GAP + width for width in widths if width <= LONG)))
    kinds = "".join(f"p{{{room // (2 * sum(wide)) - 2}em}}" if long else "r" for long in wide)
    starts = [r"\raggedleft " if long else "" for long in wide]

    def line(row: list[Item]) -> str:
        cells = (start + item.source for start, item in zip(starts, row, strict=True))
        return " & ".join(cells) + (r" \tabularnewline" if any(wide) else r" \\")

    head = [rf"\begin{{tabular}}{{{kinds}}}", r"\toprule", line(rows[0]), r"\midrule"]
    return "\n".join([*head, *map(line, rows[1:]), r"\bottomrule", r"\end{tabular}"])


def tabulars(sheet: Sheet, extras: bool) -> Iterator[str]:
    """Tables that each fit a page: unlike a longtable, they need one run and may float."""
    items = items_of(sheet, extras)
    named = len(sheet.down)
    for run in column_runs([GAP + width for width in widths_of(items)], named, PAGE_WIDTH):
        headings, *rows = (row[:named] + row[run] for row in items)
        longest = max(widths_of(rows))
        row_height = 1 if longest <= LONG else 1 + longest // (LONG // 2)
        count = max(1, PAGE_HEIGHT // row_height)
        for start in range(0, len(rows), count):
            yield tabular([headings, *rows[start : start + count]])


def bare_latex(sheet: Sheet) -> str:
    """Only the tabular, for an author to caption. No note could say how sure other figures are."""
    return "\\par\\medskip\n\\noindent".join(tabulars(sheet, extras=False)) + "\n"


def latex(sheet: Sheet) -> str:
    """The table with its title and notes, in a file that compiles alone and may be input too."""
    lines = [START, r"\begin{center}", rf"{latex_text(sheet.title)}\par\nopagebreak\medskip"]
    lines += [rf"{table}\par\medskip" for table in tabulars(sheet, extras=True)]
    lines += [r"\end{center}", r"{\small\raggedright"]
    lines += [rf"{latex_text(note)}\par" for note in sheet.notes(statuses_differ(sheet))]
    return "\n".join([*lines, "}", r"\caroleend", ""])
