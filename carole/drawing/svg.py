"""A figure as SVG, laid out here: left to right, each subtree in a band of its own."""

from dataclasses import dataclass
from xml.sax.saxutils import escape

from carole.drawing.figure import Figure
from carole.drawing.wrapping import ems, wrap

FONT, LINE = 13, 16
MARGIN, PADDING, GAP, STEM = 16, 7, 8, 12
BOX_EMS, REPLY_EMS, CAPTION_EMS = 22, 16, 46
STYLES = {
    "question": 'rx="8" fill="#dce9f5" stroke="#1f4e79"',
    "leaf": 'fill="#ffffff" stroke="#333333"',
    "folded": 'fill="#f2f2f2" stroke="#333333" stroke-dasharray="4 3"',
}


@dataclass
class Place:
    lines: list[str]
    reply: list[str]  # its lines, which stand above the edge into the box
    band: float = 0  # the height of the subtree
    top: float = 0  # of the band
    x: float = MARGIN  # the left of the box
    y: float = 0  # its middle

    @property
    def width(self) -> float:
        return width_of(self.lines) + 2 * PADDING

    @property
    def height(self) -> float:
        return LINE * len(self.lines) + PADDING

    @property
    def headroom(self) -> float:
        return max(self.height / 2, LINE * len(self.reply))


def width_of(lines: list[str]) -> float:
    return FONT * max(map(ems, lines), default=0)


def lay_out(figure: Figure) -> list[Place]:
    places = [
        Place(wrap(box.pieces, BOX_EMS), wrap([box.reply], REPLY_EMS)) for box in figure.boxes
    ]
    families = [
        (place, [places[c] for c in box.children])
        for place, box in zip(places, figure.boxes, strict=True)
    ]
    for place, children in reversed(families):  # heights, measured from the top of each band
        for child in children:
            child.top, place.band = place.band, place.band + child.band
        middle = (children[0].y + children[-1].top + children[-1].y) / 2 if children else 0
        place.y = max(middle, place.headroom)
        for child in children:
            child.top += place.y - middle
        place.band = max(place.band + place.y - middle, place.y + place.height / 2 + GAP)
    for place, children in families:
        place.y += place.top
        reach = max((width_of(child.reply) for child in children), default=0)
        for child in children:
            child.top += place.top
            child.x = place.x + place.width + 2 * STEM + reach
    return places


def text(lines: list[str], x: float, top: float, style: str = "") -> list[str]:
    return [
        f'<text x="{x:.0f}" y="{top + LINE * i + FONT - 1:.0f}"{style}>{escape(line)}</text>'
        for i, line in enumerate(lines)
    ]


def write(figure: Figure) -> str:
    places = lay_out(figure)
    width = max(FONT * CAPTION_EMS, *(place.x + place.width for place in places)) + MARGIN
    shapes, top = [], MARGIN
    for i, sentence in enumerate(figure.caption):
        lines = wrap([sentence], (width - 2 * MARGIN) / FONT / (1 if i else 1.1))
        shapes += text(lines, MARGIN, top, "" if i else ' font-weight="bold"')
        top += LINE * len(lines) + 2
    top += MARGIN
    for box, place in zip(figure.boxes, places, strict=True):
        right, y = place.x + place.width, top + place.y
        for child in (places[c] for c in box.children):
            path = f"M{right:.0f} {y:.0f}h{STEM}V{top + child.y:.0f}H{child.x:.0f}"
            shapes.append(f'<path d="{path}" fill="none" stroke="#666666"/>')
            shapes += text(child.reply, right + STEM * 1.5, top + child.y - LINE * len(child.reply))
        corner = f'x="{place.x:.0f}" y="{y - place.height / 2:.0f}"'
        size = f'width="{place.width:.0f}" height="{place.height:.0f}"'
        shapes.append(f"<rect {corner} {size} {STYLES[box.kind]}/>")
        middle, first = place.x + place.width / 2, y - LINE * len(place.lines) / 2
        shapes += text(place.lines, middle, first, ' text-anchor="middle"')
    height = top + places[0].band + MARGIN - GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="0 0 {width:.0f} {height:.0f}" xml:space="preserve" '
            f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT}">',
            f"<title>{escape(' '.join(figure.caption[:1]))}</title>",
            '<rect width="100%" height="100%" fill="#ffffff"/>',
            *shapes,
            "</svg>\n",
        ]
    )
