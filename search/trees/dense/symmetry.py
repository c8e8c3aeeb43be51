"""Relabelling a set by a symmetry, so that most of its images get the same label.

The group is a chain of levels. Each level settles which point goes to its base, and later levels
leave that base alone. Points are coloured by how they lie in the set, and the first colour is
chosen. Whatever the colours, the result is a symmetry: a poor choice costs only time.
"""

from typing import NamedTuple

import numpy as np

from carole.search.trees.dense import NONE
from carole.search.trees.dense.board import Bytes, Members, mix, same
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints, lowest_bit, widen

ROUNDS = 2  # of refining the colours, before a tie is broken by force


class Group(NamedTuple):
    points: Bytes  # [secret]: its points
    values: Ints  # [point]: a secret's number is the sum of these
    lines: Ints  # [family, point]: its line; symmetries keep each family of lines
    levels: Ints  # [level]: its first element; and at the end, the number of elements
    orbits: Ints  # [element]: the point that it takes to the base; the first is the base itself
    origins: Ints  # [element, point]: the point that it takes there


class Labels(NamedTuple):
    """The latest relabelling, and scratch."""

    origin: Ints  # [point]: the point that goes there
    image: Ints  # [point]: where it goes
    tied: Ints  # [level]: the points that it had to choose from
    ties: Ints  # [level]: how many
    counts: Ints  # [point]: the candidates that have it
    colours: Ints  # [point]
    sums: Ints  # [point]
    bits: Ints  # a set of secrets, empty between uses
    # For the symmetries that keep a set:
    keeping: Ints  # [i, point]: its image
    first_image: Ints  # `image`, `tied` and `ties` of the set's own relabelling
    first_tied: Ints
    first_ties: Ints
    classes: Ints  # [point]: one that it is known to be like
    relabelled: Members  # [0 or 1]: the set under two relabellings
    queue: Ints


def new_labels(group: Group) -> Labels:
    secrets, points, levels = len(group.points), len(group.values), len(group.levels)

    def new(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    return Labels(
        *(new(points), new(points), new(levels, points), new(levels)),
        *(new(points), new(points), new(points), new(secrets // 64 + 1)),
        *(new(points, points), new(points), new(levels, points), new(levels), new(points)),
        np.zeros((2, secrets), np.int32),
        new(secrets),
    )


@step
def is_trivial(group: Group) -> bool:
    return len(group.levels) == 1


@routine
def mingle(group: Group, labels: Labels) -> None:
    """Let each point take colour from the lines through it."""
    colours, sums = labels.colours, labels.sums
    for family in range(len(group.lines)):
        for point in range(len(sums)):
            sums[point] = 0
        for point in range(len(sums)):
            sums[group.lines[family, point]] += colours[point]
        for point in range(len(sums)):
            colours[point] = mix(colours[point] + mix(sums[group.lines[family, point]]))


@step
def refine(group: Group, labels: Labels, members: Members) -> None:
    """Colour each candidate by its points, and then each point by its candidates."""
    colours, sums = labels.colours, labels.sums
    for point in range(len(sums)):
        sums[point] = 0
    for i in range(len(members)):
        points, mark = group.points[members[i]], 0
        for j in range(len(points)):
            mark += colours[points[j]]
        mark = mix(mark)
        for j in range(len(points)):
            sums[points[j]] += mark
    for point in range(len(sums)):
        colours[point] = mix(colours[point] + sums[point])
    mingle(group, labels)


@step
def list_first(group: Group, labels: Labels, level: int) -> int:
    """List the level's elements whose points are commonest and then first in colour."""
    ties, best = 0, (0, 0)
    for element in range(group.levels[level], group.levels[level + 1]):
        point = labels.origin[group.orbits[element]]
        rank = (labels.counts[point], labels.colours[point])
        if ties == 0 or rank > best:
            ties, best = 0, rank
        if rank == best:
            labels.tied[level, ties], ties = point, ties + 1
    return ties


@step
def move_to_base(group: Group, labels: Labels, level: int, point: int) -> int:
    """Extend `origin` by the element that does so, and return its place in the level."""
    origin, before, element = labels.origin, labels.sums, group.levels[level]
    while origin[group.orbits[element]] != point:
        element += 1
    if element > group.levels[level]:
        for i in range(len(origin)):
            before[i] = origin[i]
        for i in range(len(origin)):
            origin[i] = before[group.origins[element, i]]
    return int(element - group.levels[level])


@routine
def choose_labels(group: Group, labels: Labels, members: Members, forced: int, tie: int) -> None:
    """Fill in `origin` and `image`. At the level `forced`, if any, take that one of the ties."""
    counts, colours, rounds = labels.counts, labels.colours, 0
    for point in range(len(counts)):
        counts[point], labels.origin[point] = 0, point
    for i in range(len(members)):
        for j in range(group.points.shape[1]):
            counts[group.points[members[i], j]] += 1
    for point in range(len(counts)):
        colours[point] = mix(counts[point] + 1)
    mingle(group, labels)
    for level in range(len(group.levels) - 1):
        ties = list_first(group, labels, level)
        while ties > 1 and rounds < ROUNDS and counts[labels.tied[level, 0]] < len(members):
            refine(group, labels, members)
            ties, rounds = list_first(group, labels, level), rounds + 1
        labels.ties[level] = ties
        point = labels.tied[level, min(tie, ties - 1) if level == forced else 0]
        move_to_base(group, labels, level, point)
        if ties > 1:
            colours[point] = mix(colours[point] + 1)
            mingle(group, labels)
            if counts[point] < len(members):
                rounds = min(rounds, ROUNDS - 1)
    for point in range(len(counts)):
        labels.image[labels.origin[point]] = point


@step
def image_of(group: Group, permutation: Ints, secret: int) -> int:
    image = 0
    for j in range(group.points.shape[1]):
        image += group.values[permutation[group.points[secret, j]]]
    return image


@routine
def apply(group: Group, labels: Labels, members: Members, target: Members) -> None:
    """Write the sorted image of a set under the latest relabelling. It may be written in place."""
    bits, values, written, word = labels.bits, labels.sums, 0, 0
    for point in range(len(values)):
        values[point] = group.values[labels.image[point]]
    for i in range(len(members)):
        image = 0
        for j in range(group.points.shape[1]):
            image += values[group.points[members[i], j]]
        bits[image >> 6] |= 1 << (image & 63)
    while written < len(members):
        while bits[word]:
            target[written], written = 64 * word + lowest_bit(bits[word]), written + 1
            bits[word] &= bits[word] - 1
        word += 1


@step
def relabel(group: Group, labels: Labels, members: Members) -> None:
    if not is_trivial(group):
        choose_labels(group, labels, members, NONE, 0)
        apply(group, labels, members, members)


@step
def class_of(classes: Ints, point: int) -> int:
    while classes[point] != point:
        point = classes[point]
    return point


@step
def find_keeping(group: Group, labels: Labels, members: Members) -> int:
    """Find symmetries that keep a set, as other ways to break a tie that give the same image."""
    found, size, points = 0, len(members), len(labels.origin)
    first, second = labels.relabelled[0, :size], labels.relabelled[1, :size]
    choose_labels(group, labels, members, NONE, 0)
    apply(group, labels, members, first)
    for point in range(points):
        labels.first_image[point], labels.classes[point] = labels.image[point], point
    for level in range(len(group.levels) - 1):
        labels.first_ties[level] = labels.ties[level]
        for tie in range(labels.ties[level]):
            labels.first_tied[level, tie] = labels.tied[level, tie]
    for level in range(len(group.levels) - 2, -1, -1):
        tied = labels.first_tied[level]
        for tie in range(1, labels.first_ties[level]):
            if class_of(labels.classes, tied[0]) != class_of(labels.classes, tied[tie]):
                choose_labels(group, labels, members, level, tie)
                apply(group, labels, members, second)
                if same(first, second):
                    for point in range(points):
                        image = labels.origin[labels.first_image[point]]
                        labels.keeping[found, point] = image
                        known = class_of(labels.classes, image)
                        labels.classes[class_of(labels.classes, point)] = known
                    found += 1
    return found


@step
def one_of_each(group: Group, labels: Labels, found: int, questions: Ints) -> int:
    """Keep the first of the questions in each orbit of `keeping`. Return how many are kept."""
    bits, queue, kept = labels.bits, labels.queue, 0
    for i in range(len(questions)):
        question = questions[i]
        if not bits[question >> 6] >> (question & 63) & 1:
            questions[kept], kept = question, kept + 1
            bits[question >> 6] |= 1 << (question & 63)
            queue[0], waiting = question, 1
            while waiting:
                question, waiting = queue[waiting - 1], waiting - 1
                for j in range(found):
                    image = image_of(group, labels.keeping[j], question)
                    if not bits[image >> 6] >> (image & 63) & 1:
                        bits[image >> 6] |= 1 << (image & 63)
                        queue[waiting], waiting = image, waiting + 1
    for word in range(len(bits)):
        bits[word] = 0
    return kept


@step
def skip_images(group: Group, labels: Labels, members: Members, questions: Ints) -> tuple[int, int]:
    """Drop the questions that are images of earlier ones. Count those kept, and the symmetries."""
    if is_trivial(group) or len(questions) < 2:
        return len(questions), 0
    found = find_keeping(group, labels, members)
    return one_of_each(group, labels, found, questions) if found else len(questions), found


@routine
def cite(group: Group, labels: Labels, origin: Ints, number: Ints) -> None:
    """Number a symmetry as a certificate does: some bits for each level, the first lowest."""
    for word in range(len(number)):
        number[word] = 0
    for point in range(len(origin)):
        labels.colours[point] = origin[point]
    for point in range(len(origin)):
        labels.origin[point] = point
    place = 0
    for level in range(len(group.levels) - 1):
        base = group.orbits[group.levels[level]]
        digit = move_to_base(group, labels, level, labels.colours[base])
        size = widen(group.levels[level + 1] - group.levels[level] - 1)
        while size:
            number[place >> 6] |= (digit & 1) << (place & 63)
            place, digit, size = place + 1, digit >> 1, size >> 1
