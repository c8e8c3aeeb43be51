"""Laying a figure out: a tree in bands, a graph over positions in ranks.

What would make a ribbon is cut into panels of about a page, which links join.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from math import ceil, inf, sqrt
from statistics import fmean

from carole.drawing.figure import Box, Branch, Figure, linked, repeats
from carole.drawing.shapes import (
    A4,
    GUTTER,
    Canvas,
    Scene,
    box_scene,
    captioned,
    packed,
    reply_scene,
)

STEM = 6  # the length of a line between a box, a fork and a reply
GAP = 3  # between neighbours in a tree
AISLE = 10  # between neighbours in a rank
PANEL = 760  # the side of a panel: about a page
WHOLE = 1500  # the longest side of a picture that is not cut
PAGE_MARGIN = 28  # a centimetre
PAGE_SCALE = 0.9  # of a picture on pages, so that its smallest type is of 8 points
SWEEPS = 5  # of sorting the ranks, down and up in turn: more take time, and may save crossings


def scene_of(figure: Figure) -> Scene:
    """The picture of a figure, with every shape in its place."""
    body = in_ranks(figure) if figure.over_positions else in_bands(figure)
    return captioned(body, figure.picture_caption)


@dataclass
class Band:
    """The strip that a subtree has to itself."""

    scene: Scene  # of its first box
    replies: list[Scene]
    lead: float  # from the start of that box to the start of the next ones
    length: float
    breadth: float
    middle: float  # of the box, across the strip
    offsets: list[float]  # of the strips within it


def measure(canvas: Canvas, box: Box, below: list[Band]) -> Band:
    """The band of a box, given those of the boxes that it leads to."""
    scene = box_scene(box)
    replies = [reply_scene(branch) for branch in box.branches]
    half = (canvas.breadth(scene) + GAP) / 2
    if not below:
        return Band(scene, [], 0, canvas.length(scene), 2 * half, half, [])
    offsets = []
    end = 0.0
    for reply, band in zip(replies, below, strict=True):
        reach = (canvas.breadth(reply) + GAP) / 2
        offsets.append(end + max(0, reach - band.middle))
        end = offsets[-1] + max(band.breadth, band.middle + reach)
    middle = (offsets[0] + below[0].middle + offsets[-1] + below[-1].middle) / 2
    shift = max(0, half - middle)
    lead = canvas.length(scene) + 3 * STEM + max(map(canvas.length, replies))
    length = lead + max(band.length for band in below)
    breadth = max(end, middle + half) + shift
    return Band(scene, replies, lead, length, breadth, middle + shift, [o + shift for o in offsets])


def bands_of(figure: Figure, width: float, height: float) -> tuple[dict[Box, Band], set[Branch]]:
    """The band of each box of a tree, and the branches to cut to keep them within a size."""
    canvas = Canvas(figure.direction)
    length, breadth = canvas.turned(width, height)
    cuts = set[Branch]()
    bands: dict[Box, Band] = {}
    link = measure(canvas, Box("link", ["go to step 100"]), [])
    for box in reversed(figure.boxes):
        while True:
            below = [link if branch in cuts else bands[branch.box] for branch in box.branches]
            band = bands[box] = measure(canvas, box, below)
            whole = [
                branch for branch in box.branches if branch.box.branches and branch not in cuts
            ]
            excess = band.breadth - breadth
            if not whole or (excess <= 0 and band.length <= length):
                break
            if excess <= 0:
                cuts.add(max(whole, key=lambda branch: bands[branch.box].length))
            for branch in sorted(whole, key=lambda branch: -bands[branch.box].breadth):
                if excess > 0:
                    cuts.add(branch)
                    excess -= bands[branch.box].breadth - link.breadth
    return bands, cuts


def in_bands(figure: Figure) -> Scene:
    """A tree, in one panel if it fits, and otherwise in several."""
    tree = linked(figure, repeats(figure))
    whole = bands_of(tree, inf, inf)[0][tree.boxes[0]]
    side = PANEL if max(whole.length, whole.breadth) > WHOLE else inf
    return packed(panels_of(tree, side, side), tree.direction)


def panels_of(tree: Figure, width: float, height: float) -> list[Scene]:
    """A tree, cut into panels of at most this size as far as cutting can make them so."""
    bands, cuts = bands_of(tree, width, height)
    if cuts:
        tree = linked(tree, cuts)
        bands, _ = bands_of(tree, inf, inf)
    reached = {branch.box for box in tree.boxes for branch in box.branches}
    return [tree_panel(box, bands, tree.direction) for box in tree.boxes if box not in reached]


def picture_pages(figure: Figure) -> list[Scene]:
    """A tree's picture on pages in the shape of A4. One is larger if a panel needs the room."""
    width, height = ((side - 2 * PAGE_MARGIN) / PAGE_SCALE for side in A4)
    caption = captioned(Scene(), figure.picture_caption)
    room = max(height - caption.height - GUTTER, height / 2)
    bodies = [caption]
    for panel in panels_of(linked(figure, repeats(figure)), width, room):
        if bodies[-1].height + GUTTER + panel.height > height:
            bodies.append(Scene(height=-GUTTER))
        bodies[-1].add(panel, 0, bodies[-1].height + GUTTER)
    pages = []
    for body in bodies:
        growth = max(1, body.width / width, body.height / height) / PAGE_SCALE
        pages.append(Scene(A4[0] * growth, A4[1] * growth))
        pages[-1].add(body, PAGE_MARGIN * growth, PAGE_MARGIN * growth)
    return pages


def tree_panel(root: Box, bands: dict[Box, Band], direction: str) -> Scene:
    """The subtree under `root`, with each box in the middle of its band."""
    canvas = Canvas(direction)
    waiting = [(root, 0.0, 0.0)]
    while waiting:
        box, start, top = waiting.pop()
        band = bands[box]
        middle = top + band.middle
        end = start + canvas.length(band.scene)
        canvas.put(band.scene, start, middle)
        later = []
        for branch, reply, offset in zip(box.branches, band.replies, band.offsets, strict=True):
            level = top + offset + bands[branch.box].middle
            fork = end + STEM
            elbow = (end, middle), (fork, middle), (fork, level), (fork + STEM, level)
            canvas.line(branch.longest, *elbow)
            canvas.put(reply, fork + STEM, level)
            after = fork + STEM + canvas.length(reply)
            canvas.line(branch.longest, (after, level), (start + band.lead, level))
            later.append((branch.box, start + band.lead, top + offset))
        waiting += reversed(later)
    return canvas.scene


def ranks_of(figure: Figure) -> dict[Box, int]:
    """The most questions that lead to each box."""
    ranks = dict.fromkeys(figure.boxes, 0)
    for box in figure.boxes:
        for branch in box.branches:
            ranks[branch.box] = max(ranks[branch.box], ranks[box] + 1)
    return ranks


def in_ranks(figure: Figure) -> Scene:
    """A graph over positions. Lines join neighbouring ranks; any other branch becomes a link."""
    ranks = ranks_of(figure)
    (whole,) = ranks_cut(figure, len(ranks))
    canvas = Canvas(figure.direction)
    length, breadth = canvas.length(whole), canvas.breadth(whole)
    if length <= max(WHOLE, 3 * breadth):
        return whole
    each = ceil(max(ranks.values()) / max(2, round(sqrt(length / breadth / 1.4))))
    across = 0.0
    for panel in ranks_cut(figure, each):
        canvas.scene.add(panel, *canvas.turned(0, across))
        across += canvas.breadth(panel) + 3 * AISLE
    return canvas.scene


def ranks_cut(figure: Figure, each: int) -> list[Scene]:
    """A graph over positions, as a panel for every `each` ranks."""
    ranks = ranks_of(figure)
    inner = [(box, branch) for box in figure.boxes for branch in box.branches if branch.box.step]
    cuts = {branch for box, branch in inner if ranks[branch.box] > ranks[box] + 1}
    cuts |= {branch for _, branch in inner if ranks[branch.box] % each == 0}
    return rank_panels(linked(figure, cuts), each, {box.step: ranks[box] for box in ranks})


def rank_panels(figure: Figure, each: int, ranks: dict[int, int]) -> list[Scene]:
    """A panel for every `each` ranks. `ranks` are by step, from before those cuts were made."""
    places = {figure.boxes[0]: (0, 0)}
    rows: dict[int, dict[int, list[Box]]] = defaultdict(lambda: defaultdict(list))
    for box in figure.boxes:
        panel, row = divmod(ranks[box.step], each) if box.step else places[box]
        rows[panel][row].append(box)
        places |= {branch.box: (panel, row + 1) for branch in box.branches}
    return [
        rank_panel([rows[panel][row] for row in sorted(rows[panel])], figure.direction)
        for panel in sorted(rows)
    ]


def spread(breadths: list[float], middle: float) -> list[float]:
    """The middles of things that stand side by side, centred on `middle`."""
    ends = list(accumulate(breadth + AISLE for breadth in breadths))
    pairs = zip(ends, breadths, strict=True)
    return [middle + end - (ends[-1] + breadth + AISLE) / 2 for end, breadth in pairs]


def arrange(rows: list[list[Box]], room: dict[Box, float]) -> dict[Box, float]:
    """Sort each row so that few lines cross, and give the middle of each box across the panel."""
    children = {box: [branch.box for branch in box.branches] for box in room}
    parents = defaultdict(list)
    for box in room:
        for child in children[box]:
            parents[child].append(box)
    centre = max(sum(room[box] + AISLE for box in row) for row in rows) / 2
    middles: dict[Box, float] = {}
    for sweep in range(SWEEPS):  # Each box moves towards its neighbours in the row before.
        near = children if sweep % 2 else parents
        for row in rows[::-1] if sweep % 2 else rows:
            pulls = {b: fmean([middles[x] for x in near[b]] or [middles.get(b, 0)]) for b in row}
            row.sort(key=pulls.__getitem__)
            middles.update(zip(row, spread([room[box] for box in row], centre), strict=True))
    for row in rows:  # A short row stands under its parents, as far as the panel allows.
        lean = fmean([middles[x] - middles[box] for box in row for x in parents[box]] or [0])
        slack = middles[row[0]] - room[row[0]] / 2
        middles |= {box: middles[box] + max(-slack, min(slack, lean)) for box in row}
    return middles


def rank_panel(rows: list[list[Box]], direction: str) -> Scene:
    """Rows of boxes, with the replies under each box and lines from them to the next row."""
    canvas = Canvas(direction)
    scenes = {box: box_scene(box) for row in rows for box in row}
    replies = {branch: reply_scene(branch) for box in scenes for branch in box.branches}
    room = {}
    for box, scene in scenes.items():
        ports = sum(canvas.breadth(replies[branch]) + AISLE for branch in box.branches)
        room[box] = max(canvas.breadth(scene), ports - AISLE)
    middles = arrange(rows, room)
    start = 0.0
    for row in rows:
        exits = []
        for box in row:
            canvas.put(scenes[box], start, middles[box])
            end = start + canvas.length(scenes[box])
            branches = sorted(box.branches, key=lambda branch: middles[branch.box])
            breadths = [canvas.breadth(replies[branch]) for branch in branches]
            for branch, port in zip(branches, spread(breadths, middles[box]), strict=True):
                canvas.line(branch.longest, (end, port), (end + GAP, port))
                canvas.put(replies[branch], end + GAP, port)
                exits.append((branch, end + GAP + canvas.length(replies[branch]), port))
        clear = canvas.length(canvas.scene)
        slant = max((abs(port - middles[branch.box]) for branch, _, port in exits), default=0)
        start = clear + STEM + min(slant / 8, 7 * STEM)  # Lines that run far sideways need room.
        for branch, end, port in exits:
            canvas.line(branch.longest, (end, port), (clear, port), (start, middles[branch.box]))
    return canvas.scene
