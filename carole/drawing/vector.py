"""A figure's picture as SVG, sized in points."""

from html import escape

from carole.drawing.figure import Figure
from carole.drawing.layout import scene_of
from carole.drawing.shapes import FONT, GREY, HEAVY, THICK, THIN, Frame, Line, Text


def svg_line(shape: Line) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    colour, width = (HEAVY, THICK) if shape.heavy else (GREY, THIN)
    return f'<polyline points="{points}" fill="none" stroke="#{colour}" stroke-width="{width}"/>'


def svg_frame(shape: Frame) -> str:
    style = shape.style
    corners = ' rx="5"' if style.rounded or style.circular else ""
    dashes = ' stroke-dasharray="3 2"' if style.dashed else ""
    return (
        f'<rect x="{shape.x:.1f}" y="{shape.y:.1f}" width="{shape.width:.1f}" '
        f'height="{shape.height:.1f}" fill="#{style.fill}" stroke="#{style.outline}" '
        f'stroke-width="{THIN}"{corners}{dashes}/>'
    )


def svg_text(shape: Text) -> str:
    weight = ' font-weight="bold"' if shape.bold else ""
    anchor = ' text-anchor="middle"' if shape.centred else ""
    slant = ' font-style="italic"' if shape.italic else ""
    style = f' font-size="{shape.size}"{weight}{slant}{anchor}'
    text = escape(shape.text, quote=False)
    return f'<text x="{shape.x:.1f}" y="{shape.baseline:.1f}"{style}>{text}</text>'


def write_svg(figure: Figure) -> str:
    """The picture as SVG."""
    scene = scene_of(figure)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{scene.width}pt" '
            f'height="{scene.height}pt" viewBox="0 0 {scene.width} {scene.height}" role="img" '
            f'xml:space="preserve" font-family="Helvetica, Arial, sans-serif" font-size="{FONT}">',
            f"<title>{escape(' '.join(figure.caption[:1]), quote=False)}</title>",
            '<rect width="100%" height="100%" fill="#ffffff"/>',
            *map(svg_line, scene.lines),
            *map(svg_frame, scene.frames),
            *map(svg_text, scene.texts),
            "</svg>\n",
        ]
    )
