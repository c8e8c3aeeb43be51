"""Lower bounds that depend only on how widely questions can split the candidates."""

from collections.abc import Callable
from functools import cache
from heapq import heapify, heappop, heappush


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
