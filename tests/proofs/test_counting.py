"""The checker's counting bounds against every tree of the shape."""

from functools import cache
from itertools import combinations_with_replacement, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carole.proofs.checker.bounds import Shape

SHAPES = [
    (k, b, free)
    for k in range(2, 6)
    for b in range(1, k + 1)
    for free in (0, 1)
    if free or k <= b + 1
]


@pytest.mark.parametrize(("k", "b", "free"), SHAPES)
def test_the_bounds_are_those_of_the_best_tree(k, b, free):
    """Only the total for naming may fall short, and by no more than 1 at these sizes."""

    @cache
    def least(n, worst):
        costs = []
        for going_on in range(b + 1):
            for parts in combinations_with_replacement(range(free + 1, n), going_on):
                if 0 <= n - sum(parts) <= min(k - going_on, k if free else 1):
                    below = [least(part, worst) for part in parts]
                    costs.append(1 + max(below, default=0) if worst else n + sum(below))
        return min(costs)

    for n in range(free + 1, 14):
        assert Shape(k, b, free).worst(n) == least(n, True)
        assert Shape(k, b, free).total(n) in (least(n, False), least(n, False) - (not free))


@given(st.lists(st.integers(1, 9), min_size=2, max_size=5), st.integers(2, 4))
def test_huffman_is_the_best_code(weights, k):
    codes = (
        d for d in product(range(1, 5), repeat=len(weights)) if sum(k ** (4 - x) for x in d) <= k**4
    )
    best = min(sum(w * x for w, x in zip(weights, depths, strict=True)) for depths in codes)
    assert Shape(k, k, 1).huffman(weights) == best
