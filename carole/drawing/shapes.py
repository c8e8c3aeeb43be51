"""What a picture is made of. Lengths are in points, and y runs down the page."""

from dataclasses import dataclass, field, replace
from math import sqrt
from typing import NamedTuple

from carole.drawing.figure import Box, Branch, Kind, ems, wrap
from carole.drawing.spencer import Square

FONT, SMALL = 10, 9  # sizes of type
A4 = 595.28, 841.89
LEADING = 1.2  # the height of a line, as a multiple of its size
PADDING = 4  # between a box's text and its frame
MARGIN = 10  # around the picture
GUTTER = 18  # between panels
CAPTION_WIDTH = 440  # the least; over a wide picture it grows to twice this
# Kinds of box also differ in shape or outline, and the longest path in weight, so that nothing
# rests on colour. The blue and the vermilion stay apart in all common kinds of colour blindness.
INK = "000000"
GREY = "555555"
HEAVY = "b84a00"  # the longest path
THIN, THICK = 0.6, 2.0  # widths of lines


class Style(NamedTuple):
    fill: str
    outline: str
    rounded: bool = False
    dashed: bool = False
    circular: bool = False


STYLES: dict[Kind, Style] = {
    "question": Style("dcebf7", "005a8c", rounded=True),
    "leaf": Style("ffffff", INK),
    "folded": Style("eeeeee", GREY, rounded=True, dashed=True),
    "link": Style("ffffff", "005a8c", rounded=True, dashed=True),
}
SQUARE = STYLES["question"]._replace(rounded=False)  # of a board
ASKED_CHIP = Style(INK, INK, circular=True)
UNASKED_CHIP = Style("ffffff", INK, circular=True)
CHIP, PITCH = 5, 7  # a chip's diameter, and the distance from one to the next
CHIPS_ABREAST = 4
Point = tuple[float, float]


@dataclass(frozen=True)
class Text:
    """One line. Its place is the middle of the line, or of its left end if it is not centred."""

    text: str
    size: int = FONT
    bold: bool = False
    centred: bool = True
    x: float = 0
    y: float = 0
    italic: bool = False
    flush_right: bool = False  # then its place is that of its right end; only on a key's pages

    @property
    def width(self) -> float:
        return self.size * ems(self.text) * (1.08 if self.bold else 1)

    @property
    def baseline(self) -> float:
        return self.y + 0.33 * self.size


@dataclass(frozen=True)
class Frame:
    style: Style
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Line:
    points: list[Point]
    heavy: bool = False
    dotted: bool = False  # only on a key's pages


@dataclass
class Scene:
    """Shapes within a rectangle, whose top left corner is the origin."""

    width: float = 0
    height: float = 0
    lines: list[Line] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    def add(self, other: "Scene", x: float, y: float) -> None:
        """Copy another scene in with its corner at (x, y), and grow to hold it."""
        self.lines += [
            replace(s, points=[(u + x, v + y) for u, v in s.points]) for s in other.lines
        ]
        self.frames += [replace(s, x=s.x + x, y=s.y + y) for s in other.frames]
        self.texts += [replace(s, x=s.x + x, y=s.y + y) for s in other.texts]
        self.width = max(self.width, x + other.width)
        self.height = max(self.height, y + other.height)


def paragraph(texts: list[Text], style: Style | None = None) -> Scene:
    """Lines, one under another, and a frame round them if they have a style."""
    margin = PADDING if style else 1.5
    scene = Scene(max(text.width for text in texts) + 2 * margin, margin / 2)
    for text in texts:
        x = scene.width / 2 if text.centred else 0
        scene.texts.append(replace(text, x=x, y=scene.height + text.size * LEADING / 2))
        scene.height += text.size * LEADING
    scene.height += margin / 2
    if style:
        scene.frames.append(Frame(style, 0, 0, scene.width, scene.height))
    return scene


def chips_scene(square: Square) -> Scene:
    """What lies on a square: every chip; or for a crowd, one of each kind and its count."""
    scene = Scene()
    kinds = {ASKED_CHIP: square.asked, UNASKED_CHIP: square.unasked}
    if square.is_crowded:
        for style, count in kinds.items():
            if count:
                line = paragraph([Text(str(count), SMALL, centred=False)])
                scene.frames.append(Frame(style, 0, scene.height + CHIP - 1, CHIP, CHIP))
                scene.add(line, PITCH + 1, scene.height)
        return scene
    chips = [style for style, count in kinds.items() for _ in range(count)]
    for i, style in enumerate(chips):
        row, column = divmod(i, CHIPS_ABREAST)
        scene.add(
            Scene(CHIP, CHIP, frames=[Frame(style, 0, 0, CHIP, CHIP)]), column * PITCH, row * PITCH
        )
    return scene


def board_scene(board: list[Square], numbered: bool) -> Scene:
    """A row of squares with their chips, and perhaps their numbers above them."""
    contents = [*map(chips_scene, board)]
    height = max(content.height for content in contents) + 2 * PADDING
    width = max(2 * PITCH, *(content.width for content in contents)) + 2 * PADDING
    top = SMALL * LEADING if numbered else 0
    scene = Scene()
    for i, content in enumerate(contents):
        left = scene.width
        if numbered:
            scene.texts.append(Text(str(i), SMALL, x=left + width / 2, y=top / 2))
        scene.add(Scene(width, height, frames=[Frame(SQUARE, 0, 0, width, height)]), left, top)
        scene.add(content, left + (width - content.width) / 2, top + (height - content.height) / 2)
    return scene


def stacked(parts: list[Scene]) -> Scene:
    """Scenes, one under another and centred."""
    scene = Scene(width=max(part.width for part in parts))
    for part in parts:
        scene.add(part, (scene.width - part.width) / 2, scene.height)
    return scene


def box_scene(box: Box) -> Scene:
    """A box's text in its frame, or its board."""
    texts = [Text(f"Step {box.step}", SMALL, bold=True)] if box.cited else []
    if "board" in box.data:
        notes = [Text(line, SMALL) for line in box.note_lines]
        parts = [paragraph(texts)] if texts else []
        parts.append(board_scene(box.data["board"], numbered=box.step == 1))
        return stacked([*parts, paragraph(notes)] if notes else parts)
    size = SMALL if box.kind == "link" else FONT
    texts += [Text(line, size, italic=box.italic) for line in box.lines]
    return paragraph(texts + [Text(line, SMALL) for line in box.note_lines], STYLES[box.kind])


def reply_scene(branch: Branch) -> Scene:
    """The label of a branch."""
    return paragraph([Text(line, SMALL, branch.longest) for line in branch.lines])


class Canvas:
    """A scene in terms that suit either direction: `along` the play, and `across` it."""

    def __init__(self, direction: str) -> None:
        self.scene = Scene()
        self.down = direction == "down"

    def turned(self, along: float, across: float) -> Point:
        """The point as (x, y)."""
        return (across, along) if self.down else (along, across)

    def length(self, part: Scene) -> float:
        """A part's size along the play."""
        return part.height if self.down else part.width

    def breadth(self, part: Scene) -> float:
        """A part's size across the play."""
        return part.width if self.down else part.height

    def put(self, part: Scene, start: float, middle: float) -> None:
        """Add a part that begins at `start` along the play, centred on `middle` across it."""
        self.scene.add(part, *self.turned(start, middle - self.breadth(part) / 2))

    def line(self, heavy: bool, *points: Point) -> None:
        """Add a line through points that are given as (along, across)."""
        self.scene.lines.append(Line([self.turned(*point) for point in points], heavy))


def packed(panels: list[Scene], direction: str) -> Scene:
    """Panels in columns or, for "down", in rows, so that the whole is shaped as a page."""
    canvas = Canvas(direction)
    area = sum((panel.width + GUTTER) * (panel.height + GUTTER) for panel in panels)
    limit = max(sqrt(area * (0.9 if canvas.down else 1.4)), *map(canvas.breadth, panels))
    along = across = 0.0
    for panel in panels:
        if across + canvas.breadth(panel) > limit:
            along, across = canvas.length(canvas.scene) + GUTTER, 0
        canvas.scene.add(panel, *canvas.turned(along, across))
        across += canvas.breadth(panel) + GUTTER
    return canvas.scene


def caption_scene(caption: list[str], width: float) -> Scene:
    """Sentences that are wrapped to a width, with the first in bold."""
    scene = Scene()
    for i, sentence in enumerate(caption):
        first = Text("", SMALL, centred=False) if i else Text("", bold=True, centred=False)
        lines = wrap(sentence.split(" "), width / first.size / (1.1 if first.bold else 1.02))
        scene.add(paragraph([replace(first, text=line) for line in lines]), 0, scene.height + 1)
    return scene


def captioned(body: Scene, caption: list[str]) -> Scene:
    """The whole picture: the caption above the body."""
    page = Scene(height=MARGIN)
    if caption:
        width = min(max(body.width, CAPTION_WIDTH), 2 * CAPTION_WIDTH)
        page.add(caption_scene(caption, width), MARGIN, MARGIN)
    page.add(body, MARGIN, page.height + (MARGIN if caption else 0))
    page.lines.sort(key=lambda line: line.heavy)
    page.width, page.height = round(page.width) + MARGIN, round(page.height) + MARGIN
    return page
