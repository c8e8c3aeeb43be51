"""Tables as a notebook shows them."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from carole.support.wording import printable

if TYPE_CHECKING:
    from carole.search.games.game import Game

MOST_ROWS, MOST_COLUMNS = 30, 20


def html_table(caption: str, headings: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """The first cell of each row is its heading."""

    def cells(tag: str, values: Iterable[object]) -> str:
        return "".join(f"<{tag}>{escape(printable(str(value)))}</{tag}>" for value in values)

    body = "".join(f"<tr>{cells('th', row[:1])}{cells('td', row[1:])}</tr>" for row in rows)
    # The classes keep MathJax from reading a user's $ as a formula.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore">{cells("caption", [caption])}'
        f"<thead><tr>{cells('th', headings)}</tr></thead><tbody>{body}</tbody></table>"
    )


def game_html(game: "Game") -> str:
    secrets = range(min(len(game.secrets), MOST_ROWS))
    questions = range(min(len(game.questions), MOST_COLUMNS))
    caption = game.words
    if (len(secrets), len(questions)) != (len(game.secrets), len(game.questions)):
        caption += f"; the first {len(secrets)} rows and {len(questions)} questions are shown"

    def cell(question: int, secret: int) -> str:
        replies = game.parts(question, np.array([secret]))
        return " / ".join(str(game.replies[question][reply]) for reply in replies)

    rows = ([game.secrets[s], *(cell(q, s) for q in questions)] for s in secrets)
    return html_table(caption, ["", *(game.questions[q] for q in questions)], rows)
