"""Fitting a picture to the text of a paper, so that its type need not shrink below 7 points."""

from collections.abc import Iterator
from dataclasses import replace

from carole.drawing.figure import Figure, linked, repeats
from carole.drawing.layout import panels_of, ranks_cut, ranks_of
from carole.drawing.shapes import GUTTER, Canvas, Scene, caption_scene

SQUEEZE = 0.95  # of all widths, which are estimated for a broader type than a paper's
# Shrunk to an article's text, of 345 by 550 points, these leave the small type just over 7 points.
TEXT_WIDTH = 435 / SQUEEZE
TEXT_HEIGHT = 695
BARE_SHARE = 0.92  # of the text's height for a bare picture: the rest is for the author's caption


def height_share(figure: Figure) -> float:
    """How much of the text's height the picture may take."""
    return BARE_SHARE if figure.bare else 1


def blocks_of(figure: Figure) -> list[Scene]:
    """The picture under its caption, in as few blocks of a page as any way of cutting it gives."""
    caption = caption_scene(figure.picture_caption, TEXT_WIDTH - GUTTER)
    if caption.height:
        caption.height += GUTTER / 2
    room = max(TEXT_HEIGHT * height_share(figure) - caption.height, TEXT_HEIGHT / 2)

    def badness(panels: list[Scene]) -> tuple[float, float, int, int]:
        width = max(TEXT_WIDTH, *(panel.width for panel in panels))
        height = max(room, *(panel.height for panel in panels))
        return width, height, len(shelved(panels, room)), len(panels)

    first, *blocks = shelved(min(cuttings(figure, room), key=badness), room)
    caption.add(first, 0, caption.height)
    return [caption, *blocks]


def cuttings(figure: Figure, height: float) -> Iterator[list[Scene]]:
    """Ways to cut a figure into panels. Of two that fit as well, the earlier is better."""
    ways = [figure]
    if figure.may_turn:
        ways.append(replace(figure, direction="down" if figure.direction == "right" else "right"))
    if figure.over_positions:
        for way in ways:
            yield rank_panels_within(way, Canvas(way.direction).turned(TEXT_WIDTH, height)[0])
    for way in ways:
        tree = linked(way, repeats(way))
        yield panels_of(tree, TEXT_WIDTH, height)


def rank_panels_within(figure: Figure, length: float) -> list[Scene]:
    """A graph over positions, with as many ranks to a panel as keep it within a length."""
    canvas = Canvas(figure.direction)
    each = max(ranks_of(figure).values()) + 1
    while True:
        panels = ranks_cut(figure, each)
        longest = max(map(canvas.length, panels))
        if longest <= length or each == 1:
            return panels
        each = max(1, min(each - 1, int(each * length / longest) + 1))


def shelved(panels: list[Scene], height: float) -> list[Scene]:
    """Panels side by side in rows, and the rows in blocks of at most this height."""
    rows: list[Scene] = []
    for panel in panels:
        if not rows or rows[-1].width + GUTTER + panel.width > TEXT_WIDTH:
            rows.append(Scene(width=-GUTTER))
        rows[-1].add(panel, rows[-1].width + GUTTER, 0)
    blocks: list[Scene] = []
    for row in rows:
        if not blocks or blocks[-1].height + GUTTER + row.height > height:
            blocks.append(Scene(height=-GUTTER))
        blocks[-1].add(row, 0, blocks[-1].height + GUTTER)
    return blocks
