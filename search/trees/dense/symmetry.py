"""Relabelling a set by a symmetry, so that most of its images get the same label.

A secret is a set of *points*, which a symmetry permutes. The group is held as a stabiliser chain:
each level settles which point goes to its base, and later levels leave that base alone. Points are
coloured by how they lie in the set, and the first colour is chosen. Whatever the colours, the
result is a symmetry: a poor choice costs only time.
"""

from typing import NamedTuple

import numpy as np

from carole.search.trees.dense import NONE
from carole.search.trees.dense.board import Bytes, Members, Shorts, copy, mix, same
from carole.search.trees.dense.vectors import WIDTH, load, save, zeros
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints, lowest_bit, widen

ROUNDS = 2  # of refining the colours before a tie is broken by force; each reads the whole set
HASH_BITS = 40  # of a colour; above them is the number of candidates that have the point
HASH_MASK = (1 << HASH_BITS) - 1


class Group(NamedTuple):
    """A game's symmetries. Each is a product of one element from every level.

    Points are unsigned where speed matters, since numba checks whether a signed index is negative.
    """

    points: Bytes  # [secret]: its points
    holds: Bytes  # [secret, point]: 1 if it has the point; rows are padded to whole vectors
    values: Ints  # [point]: a secret is known by the sum of these
    numbers: Members  # [sum of values]: the secret; empty if that is the sum itself
    lines: Ints  # [family, point]: its line; symmetries keep each family of lines
    levels: Ints  # [level]: its first element; and at the end, the number of elements
    orbits: Shorts  # [element]: the point that it takes to the base; the first is the base itself
    origins: Shorts  # [element, point]: the point that it takes there


class Labels(NamedTuple):
    """The latest relabelling, and scratch."""

    origin: Shorts  # [point]: the point that goes there
    image: Ints  # [point]: where it goes
    tied: Ints  # [level]: the points that it had to choose from
    ties: Ints  # [level]: how many
    colours: Ints  # [point]: how many candidates have it, and a hash of how it lies in the set
    shades: Ints  # [candidate]: a hash of how it lies in the set
    tallies: Shorts  # [point]: a sum over the candidates that have it; padded like `holds`
    before: Shorts  # [point]: scratch
    sums: Ints  # [point]: scratch
    bits: Ints  # a set of secrets, empty between uses
    # For the symmetries that keep a set:
    keeping: Ints  # [symmetry, point]: its image
    kept_values: Members  # [point, symmetry]: the value of that image; padded like `holds`
    kept_sums: Members  # [symmetry]: the sum of those for a question; padded too
    first_image: Ints  # `image`, `tied` and `ties` of the set's own relabelling
    first_tied: Ints
    first_ties: Ints
    classes: Ints  # [point]: its parent in a union-find of the orbits
    relabelled: Members  # [0 or 1]: the set under two relabellings
    waiting: Ints  # questions whose images are still to be marked


def new_labels(group: Group) -> Labels:
    """Room to relabel any set."""
    secrets, points, levels = len(group.points), len(group.values), len(group.levels)
    padded = group.holds.shape[1]
    by_point = ("image", "colours", "sums", "first_image", "classes")
    return Labels(
        **{name: np.zeros(points, np.int64) for name in by_point},
        origin=np.zeros(points, np.uint16),
        shades=np.zeros(secrets, np.int64),
        tallies=np.zeros(padded, np.uint16),
        before=np.zeros(points, np.uint16),
        tied=np.zeros((levels, points), np.int64),
        ties=np.zeros(levels, np.int64),
        bits=np.zeros(secrets // 64 + 1, np.int64),
        keeping=np.zeros((points, points), np.int64),
        kept_values=np.zeros((points, padded), np.int32),
        kept_sums=np.zeros(padded, np.int32),
        first_tied=np.zeros((levels, points), np.int64),
        first_ties=np.zeros(levels, np.int64),
        relabelled=np.zeros((2, secrets), np.int32),
        waiting=np.zeros(secrets, np.int64),
    )


@step
def is_trivial(group: Group) -> bool:
    """Is the identity the only symmetry?"""
    return len(group.levels) == 1


@step
def clear(array: Ints) -> None:
    for i in range(len(array)):
        array[i] = 0


@step
def tinted(colour: int, tint: int) -> int:
    """A colour with something more in its hash, and the same count."""
    return colour & ~HASH_MASK | mix(colour + tint) >> (64 - HASH_BITS) & HASH_MASK


@step
def colour_by_lines(group: Group, labels: Labels) -> None:
    """Let each point take colour from the lines through it."""
    colours, sums = labels.colours, labels.sums
    for family in range(len(group.lines)):
        clear(sums)
        for point in range(len(sums)):
            sums[group.lines[family, point]] += colours[point]
        for point in range(len(sums)):
            colours[point] = tinted(colours[point], mix(sums[group.lines[family, point]]))


@step
def tally_shades(group: Group, labels: Labels, members: Members) -> None:
    """For every point at once, add up the lowest 16 bits of the shades of its candidates."""
    stride = group.holds.shape[1]
    zero = zeros(labels.tallies)
    for first in range(0, stride, WIDTH):
        total = zero
        for i in range(len(members)):
            total += (zero + load(group.holds, members[i] * stride + first)) * labels.shades[i]
        save(labels.tallies, first, total)


@step
def colour_by_counts(group: Group, labels: Labels, members: Members) -> None:
    """Colour each point by how many candidates have it."""
    for i in range(len(members)):
        labels.shades[i] = 1
    tally_shades(group, labels, members)
    for point in range(len(labels.colours)):
        labels.colours[point] = tinted(widen(labels.tallies[point]) << HASH_BITS, 1)
    colour_by_lines(group, labels)


@step
def shade_by_colours(group: Group, labels: Labels, members: Members) -> None:
    """Shade each candidate by the colours of its points."""
    for i in range(len(members)):
        points = group.points[np.uint32(members[i])]
        shade = 0
        for j in range(len(points)):
            shade += labels.colours[points[j]]
        labels.shades[i] = mix(shade) >> 32


@step
def shade_by_point(group: Group, labels: Labels, members: Members, point: int) -> None:
    """Give the candidates that have a point other shades than those that lack it."""
    holders = group.holds[:, point]
    for i in range(len(members)):
        labels.shades[i] = mix(labels.shades[i] + widen(holders[np.uint32(members[i])])) >> 32


@step
def colour_by_shades(group: Group, labels: Labels, members: Members) -> None:
    """Let each point take colour from its candidates."""
    tally_shades(group, labels, members)
    for point in range(len(labels.colours)):
        labels.colours[point] = tinted(labels.colours[point], widen(labels.tallies[point]))
    colour_by_lines(group, labels)


@step
def list_ties(group: Group, labels: Labels, level: int) -> int:
    """List the level's points that are first in colour, and count them."""
    orbit = group.orbits[group.levels[level] : group.levels[level + 1]]
    tied = labels.tied[level]
    best = ties = 0
    for i in range(len(orbit)):
        point = labels.origin[orbit[i]]
        colour = labels.colours[point]
        ties *= colour <= best  # A branch here could not be predicted.
        best = max(best, colour)
        tied[np.uint32(ties)] = point
        ties += colour == best
    return ties


@step
def move_to_base(group: Group, labels: Labels, level: int, point: int) -> int:
    """Extend `origin` by the element that takes a point to the base. Return its number there."""
    origin, before = labels.origin, labels.before
    orbit = group.orbits[group.levels[level] : group.levels[level + 1]]
    number = 0
    for i in range(len(orbit)):
        number += i * (origin[orbit[i]] == point)
    element = group.origins[group.levels[level] + number]
    for i in range(len(origin)):
        before[i] = origin[element[i]]
    for i in range(len(origin)):
        origin[i] = before[i]
    return int(number)


@step
def is_everywhere(labels: Labels, members: Members, point: int) -> bool:
    """Do all the candidates have a point? Then no refining tells it from another such."""
    return bool(labels.colours[point] >> HASH_BITS == len(members))


@routine
def choose_labels(group: Group, labels: Labels, members: Members, forced: int, tie: int) -> None:
    """Fill in `origin` and `image`. At the level `forced`, if any, take that one of the ties."""
    for point in range(len(labels.origin)):
        labels.origin[point] = point
    colour_by_counts(group, labels, members)
    rounds = 0
    is_stale = False  # Have the shades changed since the points took colour from them?
    for level in range(len(group.levels) - 1):
        ties = list_ties(group, labels, level)
        while ties > 1 and not is_everywhere(labels, members, labels.tied[level, 0]):
            if rounds < ROUNDS:
                shade_by_colours(group, labels, members)
                rounds += 1
            elif not is_stale:
                break
            colour_by_shades(group, labels, members)
            is_stale = False
            ties = list_ties(group, labels, level)
        labels.ties[level] = ties
        point = labels.tied[level, min(tie, ties - 1) if level == forced else 0]
        move_to_base(group, labels, level, point)
        if ties > 1:  # The chosen point now differs from the others, which may break later ties.
            labels.colours[point] = tinted(labels.colours[point], 1)
            colour_by_lines(group, labels)
            if not is_everywhere(labels, members, point):
                shade_by_point(group, labels, members, point)
                is_stale = True
    for point in range(len(labels.origin)):
        labels.image[labels.origin[point]] = point


@step
def secret_of(group: Group, total: int) -> int:
    """The secret whose points' values have this sum."""
    return int(widen(group.numbers[total])) if len(group.numbers) else total


@step
def image_of(group: Group, permutation: Ints | Shorts, secret: int) -> int:
    """Where a permutation of the points takes a secret."""
    total = 0
    for j in range(group.points.shape[1]):
        total += group.values[permutation[group.points[secret, j]]]
    return secret_of(group, total)


@routine
def apply(group: Group, labels: Labels, members: Members, target: Members) -> None:
    """Write the sorted image of a set under the latest relabelling. It may be written in place."""
    bits, values = labels.bits, labels.sums
    for point in range(len(values)):
        values[point] = group.values[labels.image[point]]
    for i in range(len(members)):
        points = group.points[np.uint32(members[i])]
        total = 0
        for j in range(len(points)):
            total += values[points[j]]
        image = secret_of(group, total)
        bits[image >> 6] |= 1 << (image & 63)
    written = word = 0
    while written < len(members):
        while bits[word]:
            target[written] = 64 * word + lowest_bit(bits[word])
            written += 1
            bits[word] &= bits[word] - 1
        word += 1


@step
def relabel(group: Group, labels: Labels, members: Members) -> None:
    """Replace a set by the image under which the memo knows it."""
    if not is_trivial(group):
        choose_labels(group, labels, members, NONE, 0)
        apply(group, labels, members, members)


# A symmetry that keeps a set takes each question to one that is just as good.


@step
def class_of(classes: Ints, point: int) -> int:
    while classes[point] != point:
        point = classes[point]
    return point


@step
def add_keeping(group: Group, labels: Labels, found: int) -> None:
    """Note the symmetry that is the first relabelling, and then the latest one undone."""
    for point in range(len(labels.origin)):
        image = labels.origin[labels.first_image[point]]
        labels.keeping[found, point] = image
        labels.kept_values[point, found] = group.values[image]
        labels.classes[class_of(labels.classes, point)] = class_of(labels.classes, image)


@step
def find_keeping(group: Group, labels: Labels, members: Members) -> int:
    """Find symmetries that keep a set, as other ways to break a tie that give the same image."""
    first, second = labels.relabelled[0, : len(members)], labels.relabelled[1, : len(members)]
    choose_labels(group, labels, members, NONE, 0)
    apply(group, labels, members, first)
    for point in range(len(labels.origin)):
        labels.first_image[point] = labels.image[point]
        labels.classes[point] = point
    for level in range(len(group.levels) - 1):
        labels.first_ties[level] = labels.ties[level]
        for tie in range(labels.ties[level]):
            labels.first_tied[level, tie] = labels.tied[level, tie]
    found = 0
    for level in range(len(group.levels) - 2, -1, -1):
        tied = labels.first_tied[level]
        for tie in range(1, labels.first_ties[level]):
            if class_of(labels.classes, tied[0]) != class_of(labels.classes, tied[tie]):
                choose_labels(group, labels, members, level, tie)
                apply(group, labels, members, second)
                if same(first, second):
                    add_keeping(group, labels, found)
                    found += 1
    return found


@step
def mark(bits: Ints, question: int) -> bool:
    """Add a question to a set. Is it new there?"""
    if bits[question >> 6] >> (question & 63) & 1:
        return False
    bits[question >> 6] |= 1 << (question & 63)
    return True


@step
def sum_images(group: Group, labels: Labels, found: int, question: int) -> None:
    """Fill in `kept_sums`, for all the symmetries at once."""
    points = group.points[question]
    stride = labels.kept_values.shape[1]
    for first in range(0, found, WIDTH):
        total = zeros(labels.kept_sums)
        for j in range(len(points)):
            total += load(labels.kept_values, widen(points[j]) * stride + first)
        save(labels.kept_sums, first, total)


@step
def is_among(members: Members, secret: int) -> bool:
    """Is a secret one of the candidates?"""
    found = False
    for i in range(len(members)):
        found |= members[i] == secret
    return found


@step
def mark_orbit(group: Group, labels: Labels, found: int, question: int, flips: int) -> None:
    """Mark a question's images under the `found` symmetries, and the opposite of each.

    The question itself must be marked already. If `flips` is 0, no opposite is marked.
    """
    labels.waiting[0] = question
    waiting = 1
    while waiting:
        waiting -= 1
        mark(labels.bits, labels.waiting[waiting] ^ flips)
        sum_images(group, labels, found, labels.waiting[waiting])
        for j in range(found):
            image = secret_of(group, widen(labels.kept_sums[j]))
            if mark(labels.bits, image):
                labels.waiting[waiting] = image
                waiting += 1


@step
def skip_images(
    group: Group, labels: Labels, members: Members, questions: Ints, flips: int, free: int
) -> tuple[int, int]:
    """Drop the questions that are images of earlier ones. Count those kept, and the symmetries.

    A question's *opposite* has the bits `flips` changed, and leaves the same parts. So opposites
    of the images are dropped too, unless they are candidates and `free` is 0, so that they may win.
    """
    if is_trivial(group) or len(questions) < 2:
        return len(questions), 0
    found = find_keeping(group, labels, members)
    if not found and not flips:
        return len(questions), 0
    kept = 0
    for i in range(len(questions)):
        question = questions[i]
        if mark(labels.bits, question):
            questions[kept] = question
            kept += 1
            # If the question's opposite is no candidate, then nor is that of any of its images.
            may_win = flips != 0 and not free and is_among(members, question ^ flips)
            mark_orbit(group, labels, found, question, 0 if may_win else flips)
    clear(labels.bits)
    return kept, found


@routine
def cite(group: Group, labels: Labels, origin: Ints, number: Ints) -> None:
    """Number a symmetry as a certificate does: some bits for each level, the first lowest."""
    clear(number)
    wanted = labels.colours  # a copy, since `origin` may be the one in `labels`
    copy(origin, wanted)
    for point in range(len(origin)):
        labels.origin[point] = point
    place = 0
    for level in range(len(group.levels) - 1):
        base = group.orbits[group.levels[level]]
        digit = move_to_base(group, labels, level, wanted[base])
        largest = widen(group.levels[level + 1] - group.levels[level] - 1)
        while largest:
            number[place >> 6] |= (digit & 1) << (place & 63)
            place += 1
            digit >>= 1
            largest >>= 1
