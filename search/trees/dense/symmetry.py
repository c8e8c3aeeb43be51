"""Relabelling a set by a symmetry, so that most of its images get the same label.

A secret is a set of *points*, which a symmetry permutes. The group is held as a stabiliser chain:
each level settles which point goes to its base, and later levels leave that base alone. Points are
coloured by how they lie in the set, and the first colour is chosen. Whatever the colours, the
result is a symmetry: a poor choice costs only time.
"""

from typing import NamedTuple

import numpy as np

from carole.search.trees.dense import NONE
from carole.search.trees.dense.board import Bytes, Members, copy, mix, same
from carole.support.jit import routine, step
from carole.support.jit.machine import Ints, lowest_bit, widen

ROUNDS = 2  # of refining the colours before a tie is broken by force; each reads the whole set


class Group(NamedTuple):
    """A game's symmetries. Each is a product of one element from every level."""

    points: Bytes  # [secret]: its points
    values: Ints  # [point]: a secret is known by the sum of these
    numbers: Members  # [sum of values]: the secret; empty if that is the sum itself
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
    colours: Ints  # [point]: a hash of how it lies in the set
    sums: Ints  # [point]: scratch
    bits: Ints  # a set of secrets, empty between uses
    # For the symmetries that keep a set:
    keeping: Ints  # [symmetry, point]: its image
    first_image: Ints  # `image`, `tied` and `ties` of the set's own relabelling
    first_tied: Ints
    first_ties: Ints
    classes: Ints  # [point]: its parent in a union-find of the orbits
    relabelled: Members  # [0 or 1]: the set under two relabellings
    waiting: Ints  # questions whose images are still to be marked


def new_labels(group: Group) -> Labels:
    """Room to relabel any set."""
    secrets, points, levels = len(group.points), len(group.values), len(group.levels)
    by_point = ("origin", "image", "counts", "colours", "sums", "first_image", "classes")
    return Labels(
        **{name: np.zeros(points, np.int64) for name in by_point},
        tied=np.zeros((levels, points), np.int64),
        ties=np.zeros(levels, np.int64),
        bits=np.zeros(secrets // 64 + 1, np.int64),
        keeping=np.zeros((points, points), np.int64),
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


@routine
def colour_by_lines(group: Group, labels: Labels) -> None:
    """Let each point take colour from the lines through it."""
    colours, sums = labels.colours, labels.sums
    for family in range(len(group.lines)):
        clear(sums)
        for point in range(len(sums)):
            sums[group.lines[family, point]] += colours[point]
        for point in range(len(sums)):
            colours[point] = mix(colours[point] + mix(sums[group.lines[family, point]]))


@step
def refine(group: Group, labels: Labels, members: Members) -> None:
    """Colour each candidate by its points, and then each point by its candidates."""
    colours, sums = labels.colours, labels.sums
    clear(sums)
    for i in range(len(members)):
        points = group.points[members[i]]
        colour = 0
        for j in range(len(points)):
            colour += colours[points[j]]
        colour = mix(colour)
        for j in range(len(points)):
            sums[points[j]] += colour
    for point in range(len(sums)):
        colours[point] = mix(colours[point] + sums[point])
    colour_by_lines(group, labels)


@step
def list_ties(group: Group, labels: Labels, level: int) -> int:
    """List the level's points that are commonest, and then first in colour. Count them."""
    ties = 0
    best = (0, 0)
    for element in range(group.levels[level], group.levels[level + 1]):
        point = labels.origin[group.orbits[element]]
        rank = (labels.counts[point], labels.colours[point])
        if ties == 0 or rank > best:
            ties = 0
            best = rank
        if rank == best:
            labels.tied[level, ties] = point
            ties += 1
    return ties


@step
def move_to_base(group: Group, labels: Labels, level: int, point: int) -> int:
    """Extend `origin` by the element that takes a point to the base. Return its number there."""
    origin, before = labels.origin, labels.sums
    element = group.levels[level]
    while origin[group.orbits[element]] != point:
        element += 1
    if element > group.levels[level]:
        copy(origin, before)
        for i in range(len(origin)):
            origin[i] = before[group.origins[element, i]]
    return int(element - group.levels[level])


@routine
def choose_labels(group: Group, labels: Labels, members: Members, forced: int, tie: int) -> None:
    """Fill in `origin` and `image`. At the level `forced`, if any, take that one of the ties."""
    counts, colours = labels.counts, labels.colours
    for point in range(len(counts)):
        counts[point] = 0
        labels.origin[point] = point
    for i in range(len(members)):
        for j in range(group.points.shape[1]):
            counts[group.points[members[i], j]] += 1
    for point in range(len(counts)):
        colours[point] = mix(counts[point] + 1)
    colour_by_lines(group, labels)
    rounds = 0
    for level in range(len(group.levels) - 1):
        ties = list_ties(group, labels, level)
        while ties > 1 and rounds < ROUNDS and counts[labels.tied[level, 0]] < len(members):
            refine(group, labels, members)
            ties = list_ties(group, labels, level)
            rounds += 1
        labels.ties[level] = ties
        point = labels.tied[level, min(tie, ties - 1) if level == forced else 0]
        move_to_base(group, labels, level, point)
        if ties > 1:  # The chosen point now differs from the others, which may break later ties.
            colours[point] = mix(colours[point] + 1)
            colour_by_lines(group, labels)
            if counts[point] < len(members):
                rounds = min(rounds, ROUNDS - 1)
    for point in range(len(counts)):
        labels.image[labels.origin[point]] = point


@step
def secret_of(group: Group, total: int) -> int:
    """The secret whose points' values have this sum."""
    return int(widen(group.numbers[total])) if len(group.numbers) else total


@step
def image_of(group: Group, permutation: Ints, secret: int) -> int:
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
        total = 0
        for j in range(group.points.shape[1]):
            total += values[group.points[members[i], j]]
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
def add_keeping(labels: Labels, found: int) -> None:
    """Note the symmetry that is the first relabelling, and then the latest one undone."""
    for point in range(len(labels.origin)):
        image = labels.origin[labels.first_image[point]]
        labels.keeping[found, point] = image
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
                    add_keeping(labels, found)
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
def one_of_each(group: Group, labels: Labels, found: int, questions: Ints) -> int:
    """Keep the first of the questions in each orbit of `keeping`. Return how many are kept."""
    kept = 0
    for i in range(len(questions)):
        if not mark(labels.bits, questions[i]):
            continue
        questions[kept] = labels.waiting[0] = questions[i]
        kept += 1
        waiting = 1
        while waiting:
            waiting -= 1
            question = labels.waiting[waiting]
            for j in range(found):
                image = image_of(group, labels.keeping[j], question)
                if mark(labels.bits, image):
                    labels.waiting[waiting] = image
                    waiting += 1
    clear(labels.bits)
    return kept


@step
def skip_images(group: Group, labels: Labels, members: Members, questions: Ints) -> tuple[int, int]:
    """Drop the questions that are images of earlier ones. Count those kept, and the symmetries."""
    if is_trivial(group) or len(questions) < 2:
        return len(questions), 0
    found = find_keeping(group, labels, members)
    kept = one_of_each(group, labels, found, questions) if found else len(questions)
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
