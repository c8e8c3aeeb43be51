"""The lower bounds that trees and fixed sets share: counting, and refuting a set cover."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from heapq import heapify, heappop, heappush
from typing import Any

from .reading import HEX, Rejected, Tick, case_steps, index, items


class Shape:
    """How widely questions can split some candidates, and the bounds that follow from that alone.

    No question has over k replies, nor over b after which play goes on; 1 <= b <= k and 2 <= k. If
    that is so on a set of candidates, it is so on every subset. `free` is the game's.
    """

    def __init__(self, k: int, b: int, free: int) -> None:
        self.k = k
        self.b = b
        self.free = free
        self.worst: Callable[[int], int] = cache(self.least_worst)
        self.total: Callable[[int], int] = cache(self.least_total)

    def best(self, going_on: int, ending: int) -> int:
        """The most that a question yields, given the most that each sort of reply yields."""
        if self.k == self.b:
            return (self.k - 1) * going_on + max(going_on, ending)
        return self.b * going_on + (self.k - self.b) * ending

    def least_worst(self, objects: int) -> int:
        """The first depth with room for so many objects."""
        depth, room = 0, self.free
        while room < objects:
            depth += 1
            room = self.best(room, 1)
        return depth

    def fewest_needing(self, depth: int, most: int) -> int:
        """The fewest objects that counting gives so great a worst case, or `most` if less."""
        return bisect_left(range(most), depth, key=self.worst)

    def least_total(self, objects: int) -> int:
        """A bound on the sum of the depths of so many leaves.

        Pay each leaf `price`, less `unit` for each question above it. No tree earns over
        `gain`, so unit * total >= price * objects - gain. Raise the price while that helps.
        """
        unit = self.k - 1
        price = self.free
        gain = self.free
        bound = 0
        while True:
            gain = self.best(gain, price)
            price += unit
            if price * objects - gain <= bound:
                return -(-bound // unit)
            bound = price * objects - gain

    def huffman(self, weights: list[int]) -> int:
        """The least weighted total of any tree with at most k branches at a node."""
        heap = weights + [0] * ((1 - len(weights)) % (self.k - 1))
        heapify(heap)
        total = 0
        while len(heap) > 1:
            merged = sum(heappop(heap) for _ in range(self.k))
            heappush(heap, merged)
            total += merged
        return total


def refute(
    sets: list[int], elements: int, picks: int, spare: int, steps: Any, where: str, tick: Tick
) -> None:
    """Check that any `picks` of the sets leave more than `spare` of the elements uncovered.

    A set of elements is an integer, with a bit for each. A case holds the sets that may still be
    picked, the elements that are left, and the picks and spares that are left.
    """
    cases = [(sets, (1 << elements) - 1, picks, spare)]
    for step, here in case_steps(items(steps, f"{where}, steps"), cases, where, tick):
        sets, left, picks, spare = cases.pop()
        if type(step) is int:
            # Whatever covers this element is the first of its sets to be picked; or it is spared.
            element = 1 << index(step, here, elements)
            if not left & element or picks == 0:
                raise Rejected(f"{here}: the element is covered already, or no pick is left")
            others = [s for s in sets if not s & element]
            options = [s & left for s in sets if s & element]
            options.sort(key=lambda s: (s.bit_count(), s), reverse=True)
            if spare:
                cases.append((others, left ^ element, picks, spare - 1))
            for j, option in reversed(list(enumerate(options))):
                # An option that lies within an earlier one need not be tried.
                if all(option & ~earlier for earlier in options[:j]):
                    cases.append((others + options[j + 1 :], left ^ option, picks - 1, spare))
        elif step is None or (type(step) is str and HEX.fullmatch(step)):
            # Even the sets that hold the most of these elements hold too few.
            hard = left if step is None else left & int(step, 16)
            sizes = sorted([(s & hard).bit_count() for s in sets], reverse=True)
            if sum(sizes[:picks]) + spare >= hard.bit_count():
                raise Rejected(f"{here}: {picks} sets might cover these elements")
        else:
            raise Rejected(f"{here}: expected an element, a set of elements in hex, or null")
