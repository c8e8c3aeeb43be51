"""Exact totals by generating functions, in polynomial time.

A pool is a run of ranks that may hold the card. A side is the pool that a first guess leaves.
`sides[L]` holds the totals of one guess at a pool of L ranks. Every rule is its own mirror image,
so a method is worth the hits of its first guess, and twice what the side below that guess yields.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from math import comb
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import fmpq, fmpq_poly

from carole.exact.cards.deck import NO_TOTALS, NOTHING, Deck, Poly, Tick, Totals, X, sized


def whole_turn(first_hits: Poly, below: Totals) -> Totals:
    """The totals of both guesses, from the first one's hits and the side below it."""
    return Totals(first_hits + 2 * below.hits, 2 * below.error)


def paired(left: list[Poly], right: list[Poly], excess: int) -> Poly:
    """The part of a product in which the left factor has `excess` cards more than the right."""
    pairs = zip(left[max(excess, 0) :], right[max(-excess, 0) :], strict=False)
    terms = [term for a, b in pairs for term in (a * b, 0)]
    return fmpq_poly(terms).left_shift(abs(excess))


def touching(pools: list[Poly], ranks: int) -> list[Poly]:
    """The coefficients for those pools whose top rank has a card."""
    return list((pools[ranks] - pools[ranks - 1]).coeffs()) if ranks else []


def on_median(deck: Deck, ranks: int, worth: list[Poly], own: Poly, tick: Tick) -> Poly:
    """The sum of `worth` below the median and `own` on it, where the rank guessed has cards.

    With z cards on a rank, it is guessed if the two sides differ by less than z. If they differ by
    z, it is guessed half the time, provided that the next rank on the larger side has a card.
    """
    pools = [deck.subsets(size) for size in range(ranks)]
    total = NOTHING
    for under, over in enumerate(reversed(range(ranks))):
        left, right = worth[under].coeffs(), pools[over].coeffs()
        near_left, near_right = touching(worth, under), touching(pools, over)
        for z in range(1, deck.suits + 1):
            tick()
            uneven = sum(paired(left, right, excess) for excess in {z - 1, 1 - z})
            tied = paired(near_left, right, z) + paired(left, near_right, -z)
            total += (uneven * own.right_shift(z) + tied * own[z] / 2).left_shift(z)
    return total


def median_hits(deck: Deck, ranks: int, tick: Tick) -> Poly:
    """The hits of guessing the median of a pool of so many ranks."""
    pools = [deck.subsets(size) for size in range(ranks)]
    return on_median(deck, ranks, pools, sized(deck.subsets(1)), tick)


def median_error(deck: Deck, ranks: int, tick: Tick) -> Poly:
    """At each step from one rank to the next, the cards of the smaller side are one further off."""
    total = NOTHING
    for under in range(1, ranks // 2 + 1):
        left, right = deck.subsets(under), deck.subsets(ranks - under)
        weighed = sized(right)
        mirrors = 1 if 2 * under == ranks else 2
        for size in range(1, under * deck.suits + 1):
            tick()
            smaller = weighed.truncate(size) + size * (right - right.truncate(size))
            total += (mirrors * left[size] * smaller).left_shift(size)
    return total


def median_sides(deck: Deck, tick: Tick) -> list[Totals]:
    """The sides, if the second guess is the median."""
    sizes = range(deck.ranks)
    return [Totals(median_hits(deck, size, tick), median_error(deck, size, tick)) for size in sizes]


def median_first(deck: Deck, sides: list[Totals], tick: Tick) -> Totals:
    """The totals of opening with the median, and then playing as `sides` says."""

    def below(worth: list[Poly]) -> Poly:
        total = on_median(deck, deck.ranks, worth, deck.subsets(1), tick)
        # The guess is an empty rank when a gap parts two equal halves. Which one does not matter.
        for under in range(1, deck.ranks - 1):
            beyond = deck.subsets(deck.ranks - under - 1).coeffs()
            total += paired(touching(worth, under), beyond, 0)
        return total

    lower = Totals(below([side.hits for side in sides]), below([side.error for side in sides]))
    return whole_turn(median_hits(deck, deck.ranks, tick), lower)


def on_mode(pools: Poly, ranks: int, most: int) -> Totals:
    """Guess a random rank with `most` cards. Two distinct ranks are (ranks + 1) / 3 apart."""
    return Totals(most * pools, (sized(pools) - most * pools) * fmpq(ranks + 1, 3))


def capped_mode_sides(deck: Deck, tick: Tick) -> Iterator[list[Totals]]:
    """The sides, up to the whole deck, that have at most 0, 1, ... cards of any rank."""
    sides = [NO_TOTALS] * (deck.ranks + 1)
    yield sides
    for most in range(1, deck.suits + 1):
        fewer, allowed = deck.at_most(most - 1), deck.at_most(most)
        smaller = sides
        sides = []
        for size, side in enumerate(smaller):
            tick()
            sides.append(side.plus(on_mode(allowed**size - fewer**size, size, most)))
        yield sides


def mode_sides(deck: Deck, tick: Tick) -> list[Totals]:
    """The sides, if the second guess is a random mode."""
    return deque(capped_mode_sides(deck, tick), maxlen=1).pop()


def modes(deck: Deck, tick: Tick) -> Totals:
    """A random mode twice. The ranks are exchangeable, so each is as likely to be the first."""
    n = deck.ranks
    first_hits = NOTHING
    below = NO_TOTALS
    for most, sides in zip(range(1, deck.suits + 1), capped_mode_sides(deck, tick), strict=False):
        fewer, allowed = deck.at_most(most - 1), deck.at_most(most)
        # chosen[j] counts the pools of j ranks by the chance that a given rank is the mode drawn.
        chosen = {j: (allowed**j - fewer**j) / j for j in range(1, n + 1)}
        first_hits += n * most * chosen[n]
        for under in range(1, n):
            tick()
            # As if the side had a rank of `most` cards; then put right the sides that have none.
            cards = (sized(chosen[n]) - most * chosen[n]) * fmpq(under, n - 1)
            hits = most * chosen[n]
            below = below.plus(Totals(hits, (cards - hits) * fmpq(under + 1, 3)))
            change = sides[under].plus(on_mode(fewer**under, under, most), -1)
            below = below.plus(change, chosen[n - under])
    return whole_turn(first_hits, below)


def random_card(deck: Deck, ranks: int) -> Totals:
    """The card drawn is the top one, or else any other card of the ranks with equal chance."""
    pools = deck.subsets(ranks) - 1
    others = max(ranks * deck.suits - 1, 1)
    rest = (sized(pools) - pools) / others
    return Totals(pools + rest * (deck.suits - 1), rest * fmpq(deck.suits * (ranks**2 - 1), 3))


def random_cards(deck: Deck, tick: Tick) -> Totals:
    """The totals of guessing a random card twice."""
    own = sized(deck.subsets(1))
    below = NO_TOTALS
    for under in range(1, deck.ranks):
        tick()
        below = below.plus(random_card(deck, under), own * deck.subsets(deck.ranks - under - 1))
    # The chance of the first guess is its cards over all cards: divide x^m by m.
    divided = Totals(*(total.right_shift(1).integral() for total in below))
    return whole_turn(random_card(deck, deck.ranks).hits, divided)


def most_correct(deck: Deck, tick: Tick) -> Totals:
    """The three largest counts add up to the sum over t of min(3, ranks with at least t cards).

    The three ranks and that of a missed card are four random ranks, and it is guessed as one of its
    neighbours among them. Those are (n + 1) / 5 apart.
    """
    n = deck.ranks
    pools = deck.subsets(n)
    hits = NOTHING
    for least in range(1, deck.suits + 1):
        tick()
        fewer = deck.at_most(least - 1)
        enough = (1 + X) ** deck.suits - fewer
        short = ((3 - j) * comb(n, j) * enough**j * fewer ** (n - j) for j in range(min(3, n + 1)))
        hits += 3 * pools - sum(short)
    return Totals(hits, (sized(pools) - hits) * fmpq(n + 1, 5))


# The rest of this module is for the mode nearest to the median.
#
# Fix `most`, the largest count. Between successive modes lies a block of ranks with fewer cards.
# Whether the guess falls to its right depends only on the block and on the tilt: the cards right of
# it less those left of it. The chance of a mode is that of falling right of the block before it,
# less that of falling right of the block after it, so no sum needs more than one block at a time.
#
# Arrays hold Python integers. Chances are doubled, so that a coin counts 1.

Table: TypeAlias = Any


class Block(NamedTuple):
    """Sums over the contents of a block, indexed by its cards and by the tilt (0 in the middle)."""

    right: Table  # the chance of falling right
    moment: Table  # that, times twice the sum of its cards' signed distances from its centre


def zeros(*shape: int) -> Table:
    return np.zeros(shape, object)


def whole_numbers(start: int, stop: int) -> Table:
    return np.arange(start, stop).astype(object)


def column(poly: Poly, degree: int) -> Table:
    """The whole coefficients of a polynomial, as a table of one column."""
    return np.array([[int(poly[size].p)] for size in range(degree + 1)], object)


def by_total(table: Table) -> Poly:
    """The polynomial of a table whose two indexes are numbers of cards."""
    sums = zeros(sum(table.shape))
    for size, row in enumerate(table):
        sums[size : size + len(row)] += row
    return fmpq_poly(sums.tolist())


def shifted(table: Table, start: int, stop: int) -> Table:
    """The columns for some tilts. Beyond the number of cards in the block, more changes nothing."""
    return table.take(np.arange(start, stop) + table.shape[1] // 2, axis=1, mode="clip")


def widened(inner: Block, ways: list[int], lever: int, tick: Tick) -> Block:
    """With one more rank at each end, `lever` half ranks from the centre."""
    for side in (-1, 1):
        rows = len(inner.right)
        reach = rows + len(ways) - 1
        outer = Block(zeros(reach, 2 * reach + 1), zeros(reach, 2 * reach + 1))
        for cards, weight in enumerate(ways):
            tick()
            tilts = side * cards - reach, side * cards + reach + 1
            right, moment = (weight * shifted(table, *tilts) for table in inner)
            outer.right[cards : cards + rows] += right
            outer.moment[cards : cards + rows] += moment + side * cards * lever * right
        inner = outer
    # If one end holds all the block's cards and the halves are equal, the median leans away.
    for cards, weight in enumerate(ways):
        for side in (-1, 1):
            outer.right[cards, reach - side * cards] -= side * weight
            outer.moment[cards, reach - side * cards] -= cards * lever * weight
    return outer


def blocks(ways: list[int], longest: int, tick: Tick) -> list[Block]:
    """By length. `ways[c]` counts the sets of c cards of a rank, for each c that is allowed."""

    def central(weights: list[int]) -> Block:
        tilt = np.arange(-len(weights), len(weights) + 1)
        signs = [np.sign(tilt) * (abs(tilt) >= cards) for cards in range(len(weights))]
        right = (1 + np.array(signs)).astype(object) * np.array(weights, object)[:, None]
        return Block(right, 0 * right)

    found = [central([1]), central(ways)]
    for length in range(2, longest + 1):
        found.append(widened(found[length - 2], ways, length - 1, tick))
    return found


class Level:
    """The pools whose modes have `most` cards."""

    def __init__(self, deck: Deck, most: int, tick: Tick) -> None:
        self.ranks = deck.ranks
        self.most = most
        self.tick = tick
        self.fewer, self.allowed = deck.at_most(most - 1), deck.at_most(most)
        self.ways = [comb(deck.suits, cards) for cards in range(most + 1)]
        self.reach = deck.ranks * most
        self.blocks = [
            Block(*(shifted(table, -self.reach, self.reach + 1) for table in block))
            for block in blocks(self.ways[:-1], deck.ranks - 2, tick)
        ]
        # Indexed by a rank p that is a mode, and the number of cards up to and on it.
        mode = self.allowed - self.fewer
        self.ending = {
            p: column(mode * self.allowed ** (p - 1), p * most) for p in range(1, deck.ranks)
        }
        self.errors = dict(self.errors_by_last_mode())

    def across(self, q: int, before: dict[int, Table], weights: Sequence[Table]) -> Table:
        """Join what ends at a mode p, `before[p]`, to the next mode q over a weighed block.

        The result is indexed by the cards below q and the cards above it. `before[p]` is indexed by
        its own cards and, unless it is one column, by those of the block.
        """
        above = (self.ranks - q) * self.most + 1
        joined = zeros((q - 1) * self.most + 1, above)
        for p in range(1, q):
            block = weights[q - p - 1]
            for cards in range(self.most, p * self.most + 1):
                self.tick()
                start = self.reach + self.most - cards
                factor = before[p][cards, : len(block), None]
                joined[cards : cards + len(block)] += factor * block[:, start : start + above]
        return joined

    def errors_by_last_mode(self) -> Iterator[tuple[int, Table]]:
        """For each last mode p, twice the error, by the cards up to p and the cards beyond it.

        Those beyond count as if they were on p. The error is that of guessing p, and for each block
        that the guess falls left of, what it costs to move across that block.
        """
        most = self.most
        tilt = whole_numbers(-self.reach, self.reach + 1)
        costs = [
            (length + 1) * tilt * block.right[:, ::-1] - block.moment[:, ::-1]
            for length, block in enumerate(self.blocks)
        ]
        moves = zeros(1, self.reach + 1)  # for the blocks so far, by cards so far and cards to come
        for p in range(1, self.ranks):
            earlier = moves
            rows = len(earlier)
            beyond = (self.ranks - p) * most + 1
            moves = zeros(rows + most, beyond)
            moves[most:] = (earlier[:, most:] + self.across(p, self.ending, costs)) * self.ways[-1]
            yield p, moves + self.ending[p] * whole_numbers(-most, rows)[:, None] * p
            for cards, weight in enumerate(self.ways[:-1]):
                self.tick()
                moves[cards : cards + rows] += weight * earlier[:, cards : cards + beyond]

    def side_error(self, ranks: int) -> Poly:
        """The error of one guess at a pool of so many ranks."""
        total = NOTHING
        for p in range(1, ranks + 1):
            self.tick()
            most_cards = (ranks - p) * (self.most - 1)
            tails = column(self.fewer ** (ranks - p), most_cards).T
            own = whole_numbers(0, most_cards + 1) * (ranks - p + 1)
            total += by_total((self.errors[p][:, : most_cards + 1] + self.ending[p] * own) * tails)
        return total / 2

    def below_first(self, smaller: list[Totals], sides: list[Totals]) -> Totals:
        """What the lower side yields. `sides` have up to `most` cards a rank, `smaller` fewer."""
        n, most = self.ranks, self.most
        total = NO_TOTALS
        rights = [block.right for block in self.blocks]
        distances = [
            block.moment + (length + 1) * whole_numbers(0, len(block.right))[:, None] * block.right
            for length, block in enumerate(self.blocks)
        ]
        passed = {g: self.across(g, self.ending, rights) for g in range(1, n + 1)}
        for under, over in enumerate(reversed(range(n))):
            g = under + 1  # the first guess
            size = under * most
            uppers = column(self.allowed**over, over * most).T
            # Less the chance of falling right of the block after g, which the mirror image gives.
            stays = passed[over + 1].T + 2 * column(self.fewer**over, over * most).T - 2 * uppers
            hits = most * passed[g] + column(2 * smaller[under].hits, size)
            error = self.across(g, self.errors, rights) + self.across(g, self.ending, distances)
            error += column(4 * smaller[under].error, size)
            found = Totals(
                by_total(hits * uppers + column(sides[under].hits, size) * stays) / 2,
                by_total(error * uppers + column(2 * sides[under].error, size) * stays) / 4,
            )
            total = total.plus(found, self.allowed - self.fewer)
        return total


def levels(deck: Deck, tick: Tick) -> Iterator[tuple[Level, list[Totals], list[Totals]]]:
    """Each level, with the sides that lie below it, and those that lie below or on it."""
    sides = [NO_TOTALS] * deck.ranks
    for most, any_mode in enumerate(capped_mode_sides(deck, tick)):
        if most:
            level = Level(deck, most, tick)
            smaller = sides
            sides = [
                Totals(any_mode[size].hits, side.error + level.side_error(size))
                for size, side in enumerate(smaller)
            ]
            yield level, smaller, sides


def near_mode_sides(deck: Deck, tick: Tick) -> list[Totals]:
    """The sides, if the second guess is the mode nearest to the median."""
    _, _, sides = deque(levels(deck, tick), maxlen=1).pop()
    return sides


def near_modes(deck: Deck, tick: Tick) -> Totals:
    """The totals of guessing the mode nearest to the median twice."""
    below = NO_TOTALS
    for level, smaller, sides in levels(deck, tick):
        below = below.plus(level.below_first(smaller, sides))
    return whole_turn(mode_sides(deck, tick)[-1].hits, below)
