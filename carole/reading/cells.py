"""What the cells of a column mean."""

import re
import unicodedata

from carole.reading.source import Sheet, Source

ANY_REPLY = {"?", "unknown", "variable"}
ONE_REPLY = re.compile(r"n/a|[0-9][0-9 ./]*|[0-9]+/[a-z]{3,9}/[0-9]+")  # fractions and dates
SEVERAL_REPLIES = re.compile(r"\[.*,.*\]|.*[^\s;].*;.*[^\s;].*|\w[^/]*(?:/ ?\w[^/]*)+", re.DOTALL)
LONGEST_LIST = 200  # a longer cell is prose
INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff"))


def tidy(text: str) -> str:
    """Without stray spaces, and with each accented letter in one form."""
    return " ".join(unicodedata.normalize("NFC", text.translate(INVISIBLE)).split())


def fold(text: str) -> str:
    return tidy(text).casefold()


def allows_several(reply: str) -> bool:
    """
    >>> [allows_several(reply) for reply in ("red/blue", "cocci; rods", "[x, f]", "?")]
    [True, True, True, True]
    >>> [allows_several(reply) for reply in ("1/2", "n/a", "31/12/2024", "[x]", "none")]
    [False, False, False, False, False]
    """
    if reply in ANY_REPLY:
        return True
    listed = len(reply) <= LONGEST_LIST and SEVERAL_REPLIES.fullmatch(reply)
    return bool(listed) and not ONE_REPLY.fullmatch(reply)


def read_column(source: Source, sheet: Sheet, question: int, literal: bool) -> list[str]:
    """Each row's reply. Unless `literal`, spellings of one reply all become the first of them."""
    cells, heading = [row[1 + question] for row in sheet.rows], sheet.questions[question]
    if not literal:
        spellings: dict[str, str] = {}
        replies = {
            cell: spellings.setdefault(fold(cell), tidy(cell)) for cell in dict.fromkeys(cells)
        }
        for cell, reply in replies.items():
            row = sheet.numbers[cells.index(cell)] if reply != tidy(cell) else None
            if allows_several(fold(cell)):
                raise source.error(
                    f"{cell!r:.60} allows several replies, and carole needs one in each cell. "
                    "With --literal, each cell is one reply as it is written.",
                    sheet.numbers[cells.index(cell)],
                    heading,
                )
            if row is not None:
                source.warn(f"{cell!r:.60} is read as {reply!r:.60}.", row, heading)
        cells = [replies[cell] for cell in cells]
    if len(set(cells)) == len(cells) > 7:
        source.warn("every row has its own reply, so this question alone tells all.", None, heading)
    return cells
