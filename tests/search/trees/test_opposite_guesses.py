"""In bits, the search skips the opposites of a guess's images. That loses no best guess."""

import random

import numpy as np
import pytest

from carole.search.games.bits import bit_game
from carole.search.kernels import ANY_DEPTH
from carole.search.trees.dense import ENDLESS
from carole.search.trees.dense.explorer import DenseExplorer
from carole.support.clock import Clock
from tests.support import brute

BITS = 5
MOST_SECRETS = 11  # in a set, so that brute force is quick


def explorer_for(n, stop, worst=False):
    game = bit_game(n, 0).changed(stop=stop)
    return DenseExplorer(game, game.dense, worst, 2**20, Clock())


def image(secret, places, flipped):
    """A secret with its bits moved to other places, and then some of them flipped."""
    moved = sum((secret >> i & 1) << places.get(i, i) for i in range(BITS))
    return moved ^ flipped


def symmetric_set(draw):
    """Some secrets that a random relabelling keeps. Some places may be the same in them all."""
    while True:
        moved = draw.sample(range(BITS), draw.randint(2, BITS))
        places = dict(zip(moved, draw.sample(moved, len(moved)), strict=True))
        flipped = sum(draw.getrandbits(1) << place for place in moved)
        varying = draw.getrandbits(BITS) | sum(1 << place for place in moved)
        constant = draw.getrandbits(BITS) & ~varying
        secrets = set()
        for _ in range(draw.randint(1, 4)):
            secret = draw.getrandbits(BITS) & varying | constant
            while secret not in secrets:
                secrets.add(secret)
                secret = image(secret, places, flipped)
        # The kernels rely on a first reply having fixed the parity.
        if 3 <= len(secrets) <= MOST_SECRETS and len({s.bit_count() % 2 for s in secrets}) == 1:
            return sorted(secrets)


@pytest.mark.parametrize("minimize", ["worst", "mean"])
@pytest.mark.parametrize("stop", ["know", "name"])
def test_symmetric_sets_against_brute_force(stop, minimize):
    draw = random.Random(0)
    for _ in range(60):
        secrets = symmetric_set(draw)
        rows = [[s, *((s ^ guess).bit_count() for guess in range(2**BITS))] for s in secrets]
        best = brute.optimum(rows, minimize, stop, win=0)
        explorer = explorer_for(BITS, stop, minimize == "worst")
        candidates = np.array(secrets, np.int32)
        if minimize == "worst":  # A value below the limit says that so many guesses suffice.
            assert explorer.settle(candidates, ANY_DEPTH, best + 1) == best
        else:
            assert explorer.settle(candidates, ANY_DEPTH, ENDLESS) == best


def test_a_guess_of_each_weight_up_to_half_is_tried():
    """Among the secrets with two ones in seven, only a guess's weight matters."""
    explorer = explorer_for(7, "know")
    secrets = np.array([s for s in range(2**7) if s.bit_count() == 2], np.int32)
    probe = explorer.probe(secrets, ANY_DEPTH, ENDLESS)
    explorer.search(0, probe.stacks[0], 0)  # With no fuel, it only lists the first guesses.
    assert sorted(guess.bit_count() for guess in explorer.untried(probe)) == [1, 2, 3]
