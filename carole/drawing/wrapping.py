"""Breaking text into lines, by an estimate of its width that needs no font."""

import unicodedata

NARROW, WIDE = set(" !'(),-./:;I[\\]fijlrt|"), set("%@MWmw")


def ems(text: str) -> float:
    """A generous width in a sans-serif font, as a multiple of its size."""

    def width(letter: str) -> float:
        if unicodedata.combining(letter):
            return 0.0
        if letter in WIDE or unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return 0.38 if letter in NARROW else 0.62 if letter.islower() or letter.isdigit() else 0.76

    return sum(map(width, text))


def wrap(pieces: list[str], limit: float) -> list[str]:
    """Lines of about `limit` ems, broken between pieces, or else at spaces, and nowhere else."""
    lines: list[str] = []
    for piece in pieces:
        for word in piece.split(" ") if ems(piece) > limit else [piece]:
            if lines and ems(lines[-1]) + ems(word) < limit:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    return lines
