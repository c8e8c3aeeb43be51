"""Arithmetic in lanes, against the same arithmetic on plain integers."""

import random

import pytest

from carole.proofs.checker import lanes


def numbers_in(planes, width):
    assert all(0 <= plane < 1 << width for plane in planes)
    return [sum((plane >> i & 1) << j for j, plane in enumerate(planes)) for i in range(width)]


@pytest.mark.parametrize("width", [1, 2, 7, 31, 70])
def test_lanes_agree_with_integers(width):
    draw = random.Random(width)

    def some_numbers():
        bits = draw.choice([0, 1, 2, 3, 8, 9, 70])
        return [draw.getrandbits(bits) for _ in range(width)]

    for _ in range(40):
        xs, ys = some_numbers(), some_numbers()
        left, right = lanes.from_numbers(xs), lanes.from_numbers(ys)
        mask = draw.getrandbits(width)
        inside = [i for i in range(width) if mask >> i & 1]
        assert numbers_in(left, width) == xs
        assert lanes.lanes_of(mask) == inside
        filled = [xs[0] if i in inside else 0 for i in range(width)]
        assert numbers_in(lanes.constant(xs[0], mask), width) == filled
        assert lanes.lanes_of(lanes.less(left, right)) == [i for i, x in enumerate(xs) if x < ys[i]]
        assert numbers_in(lanes.maximum(left, right), width) == [*map(max, xs, ys)]
        assert lanes.greatest(left, mask) == max([xs[i] for i in inside], default=0)

        groups = sorted((x, lanes.lanes_of(group)) for x, group in lanes.by_value(left, mask))
        values = sorted({xs[i] for i in inside})
        assert groups == [(x, [i for i in inside if xs[i] == x]) for x in values]
        chosen = lanes.select([(left, mask), (right, mask ^ ((1 << width) - 1))])
        assert numbers_in(chosen, width) == [(xs if i in inside else ys)[i] for i in range(width)]

        terms = [some_numbers() for _ in range(draw.randrange(6))]
        sums = [sum(term[i] for term in terms) for i in range(width)]
        assert numbers_in(lanes.add(map(lanes.from_numbers, terms)), width) == sums
        masks = [draw.getrandbits(width) for _ in range(draw.randrange(40))]
        counts = [sum(mask >> i & 1 for mask in masks) for i in range(width)]
        assert numbers_in(lanes.count(masks), width) == counts
