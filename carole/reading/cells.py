"""What the cells of a column mean."""

import re
import unicodedata

from carole.exact.words import shown
from carole.reading.source import Sheet, Source

ANY_REPLY = {"?", "unknown", "variable"}
INNOCENT_SLASH = re.compile(r"^n/a$|[0-9]/[a-z]{3,9}/[0-9]|(?<=[0-9]) ?/ ?(?=[0-9])")  # 1/2, dates
SEVERAL_REPLIES = re.compile(r"\[.*,.*\]|.*[^\s;].*;.*[^\s;].*|\w[^/]*(?:/ ?\w[^/]*)+", re.DOTALL)
LONGEST_LIST = 200  # a longer cell is prose
TELLTALE_ROWS = 8  # with fewer, a question may well tell all by chance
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
    >>> [allows_several(reply) for reply in ("gt-1/8", "n/a", "31/12/2024", "[x]", "none")]
    [False, False, False, False, False]
    """
    if reply in ANY_REPLY:
        return True
    rest = INNOCENT_SLASH.sub("0", reply)
    return len(reply) <= LONGEST_LIST and bool(SEVERAL_REPLIES.fullmatch(rest))


def gist(reply: str) -> str:
    """What replies that may be meant as one have in common.

    >>> gist("Red.") == gist("red"), gist("4.0") == gist("4"), gist("40") == gist("4")
    (True, True, False)
    """
    text = unicodedata.normalize("NFKC", fold(reply)).rstrip(".")
    return text.rstrip("0").rstrip(".") if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) else text


def read_column(source: Source, sheet: Sheet, question: int, literal: bool) -> list[str]:
    """Each row's reply. Unless `literal`, spellings of one reply all become the first of them."""
    cells, heading = [row[1 + question] for row in sheet.rows], sheet.questions[question]
    if not literal:
        first_rows = dict(zip(reversed(cells), reversed(sheet.numbers), strict=True))
        replies: dict[str, str] = {}
        spellings: dict[str, str] = {}
        gists: dict[str, str] = {}
        for cell in dict.fromkeys(cells):
            if allows_several(fold(cell)):
                raise source.error(
                    f"{shown(cell)} allows several replies, and carole needs one in each cell. "
                    "With --literal, each cell is one reply as it is written.",
                    first_rows[cell],
                    heading,
                )
            reply = replies[cell] = spellings.setdefault(fold(cell), tidy(cell))
            if reply != tidy(cell):
                source.warn(f"{shown(cell)} is read as {shown(reply)}.", first_rows[cell], heading)
            elif (like := gists.setdefault(gist(reply), reply)) != reply:
                doubt = f"{shown(reply)} and {shown(like)} are taken for different replies."
                source.warn(doubt, first_rows[cell], heading)
        cells = [replies[cell] for cell in cells]
    if len(set(cells)) == len(cells) >= TELLTALE_ROWS:
        source.warn("every row has its own reply, so this question alone tells all.", None, heading)
    return cells
