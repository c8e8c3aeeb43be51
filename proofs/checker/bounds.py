"""The lower bounds that trees and fixed sets share: counting, and refuting a set cover."""

import re
from collections.abc import Callable
from functools import cache
from heapq import heapify, heappop, heappush
from typing import Any

from .reading import Rejected, Tick, index, items


class Shape:
    """No question has over k replies, nor over b after which play goes on; 1 <= b <= k, 2 <= k.

    If that is so on a set of candidates, it is so on every subset. `free` is the game's.
    """

    def __init__(self, k: int, b: int, free: int) -> None:
        self.k, self.b, self.free = k, b, free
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
            depth, room = depth + 1, self.best(room, 1)
        return depth

    def least_total(self, objects: int) -> int:
        """A bound on the sum of the depths of so many leaves.

        Pay each leaf `price`, less `unit` for each question above it. No tree earns over
        `gain`, so unit * total >= price * objects - gain. Raise the price while that helps.
        """
        unit, price, gain, bound = self.k - 1, self.free, self.free, 0
        while True:
            price, gain = price + unit, self.best(gain, price)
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


HEX = re.compile(r"[0-9a-f]+")


def refute(
    sets: list[int], elements: int, picks: int, spare: int, steps: Any, where: str, tick: Tick
) -> None:
    """Check that any `picks` of the sets leave more than `spare` of the elements uncovered."""
    cases = [(sets, (1 << elements) - 1, picks, spare)]
    for i, step in enumerate(items(steps, f"{where}, steps")):
        tick()
        here = f"{where}, step {i}"
        if not cases:
            raise Rejected(f"{here}: no case is left for it")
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
                if all(option & ~earlier for earlier in options[:j]):  # else pick that one instead
                    cases.append((others + options[j + 1 :], left ^ option, picks - 1, spare))
        elif step is None or (type(step) is str and HEX.fullmatch(step)):
            # Even the sets that hold the most of these elements hold too few.
            hard = left if step is None else left & int(step, 16)
            sizes = sorted([(s & hard).bit_count() for s in sets], reverse=True)
            if sum(sizes[:picks]) + spare >= hard.bit_count():
                raise Rejected(f"{here}: {picks} sets might cover these elements")
        else:
            raise Rejected(f"{here}: expected an element, a set of elements in hex, or null")
    if cases:
        raise Rejected(f"{where}: the steps end with {len(cases)} cases open")
