"""The most words of length n in base q that are d apart; and the least length for so many words."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain

import flint
import numpy as np

from carole.exact.codes.bounds import Bound, Tick, packing_bound, program_bounds
from carole.exact.codes.counting import ball, dimension_for
from carole.exact.codes.families import GOLAY_LENGTHS, golay, greedy, linear_lexicode
from carole.exact.codes.field import galois, prime_power
from carole.exact.codes.linear import LinearCode
from carole.search.codes.cosets import Cosets, Digits, Syndromes, affine, digits_of, summed, zeros
from carole.search.codes.kernels import walsh
from carole.search.codes.trials import MOST_POINTS, Trials, most_checks, patience
from carole.search.solver import Evidence, Solver, compact
from carole.support.budget import TooLarge, limits
from carole.support.clock import Clock, log

CHECKED_PAIRS = 2**24  # The checker compares so many pairs of words in a few seconds.
AMPLE_MEMORY = 2**31  # This is for constructions that are small whatever --memory says.
LONGER_TRIALS = 0.25  # This share of the trials seek a longer code, and then shorten it.
# Beyond these sizes, a construction is left out to save time, though it might give a better code.
TABLE_WORK = 2**27  # entries of a table, times the passes over it
GREEDY_WORDS = 2**17  # words in the space, for a lexicode that is built by its definition
LARGEST_HADAMARD = 128
LONGEST_RESIDUE = 73


def checkable(code: Cosets, d: int) -> bool:
    """Can the checker confirm the distance soon? A syndrome costs it as much as eight pairs."""
    each = min(code.size, 8 * ball(code.length, d // 2, code.q))
    return len(code.offsets) * each <= CHECKED_PAIRS


class Packing(Solver):
    """The search for the largest packing. At any moment, `code` and `bound` are the best so far."""

    def __init__(self, n: int, d: int, q: int, memory: int, clock: Clock) -> None:
        self.q = q
        self.memory = memory
        self.clock = clock
        self.asked = n, d
        self.bound = packing_bound(n, d, q)
        # A parity digit makes an odd binary distance even, and nothing does better.
        self.parity = q == 2 and d % 2 == 0 and n > 0
        self.n, self.d = (n - 1, d - 1) if self.parity else (n, d)
        self.best = max(quick(self.n, self.d, q), key=lambda code: code.size)

    @property
    def code(self) -> Cosets:
        """The best code, at the length and distance that were asked for."""
        code = self.best.resized(self.n)
        return code.with_parity() if self.parity else code

    def run(self) -> None:
        self.construct()
        self.tighten()
        self.search()

    def bounds(self) -> tuple[int, int]:
        return self.best.size, self.bound.value

    def certificates(self) -> Iterator[Evidence]:
        n, d = self.asked
        code = self.code
        if not checkable(code, d):
            log.warning("The code is too large to check, so the certificate holds a part of it.")
            # The part has at most 2^20 pairs of an offset and a word, which are quick to check.
            rows = max(k for k in range(25) if len(code.offsets) ** 2 * code.q**k <= 2**20 or not k)
            code = Cosets(code.q, code.rows[:rows], code.offsets[: 2**10]).resized(n)
        yield Evidence(code.size, self.bound.value, code.written(), compact(self.bound.reason))

    def reached(self, wanted: int | None) -> bool:
        """Whether it is settled if `wanted` words fit; or without that, how many do."""
        if wanted:
            return self.best.size >= wanted or self.bound.value < wanted
        return self.best.size >= self.bound.value

    def keep(self, code: Cosets | None) -> bool:
        """Take a code if it is better. Return whether it is short enough."""
        if code is None or code.length > self.n:
            return False
        if code.size > self.best.size:
            self.best = code
        return True

    def tighten(self, wanted: int | None = None) -> None:
        """Lower the upper bound by linear programs."""
        bounds: Iterator[Bound] = program_bounds(*self.asked, self.q, self.clock.tick)
        while not self.reached(wanted) and (bound := next(bounds, None)):
            self.bound = min(self.bound, bound, key=lambda bound: bound.value)

    def construct(self, wanted: int | None = None) -> None:
        """Try the constructions. Stop at `wanted` words, and spend little on codes with fewer."""
        n, d, q = self.n, self.d, self.q
        tick = self.clock.tick
        if q == 2:
            most = min(self.bound.value, 2 * LARGEST_HADAMARD)
            for size in range(max(wanted or 0, self.best.size + 1), most + 1):
                tick()
                even = levenshtein(size, d + 1)
                if not self.keep(even and even.resized(even.length - 1)) or wanted:
                    break
        codes = lexicodes(n, d, q, self.memory, tick)
        if q == 2 and d > 7:  # Below that, lexicodes do as well.
            codes = chain(residue_codes(n, d, tick), codes)
        while not self.reached(wanted) and (code := next(codes, None)):
            self.keep(code)
        while not self.reached(wanted):
            k = dimension_for(wanted or self.best.size + 1, q)
            work = n * q**k * (1 if q == 2 else 4 * q)
            if q**k > self.bound.value or work > TABLE_WORK or 64 * q ** (k + 1) > self.memory:
                break
            if not any(self.keep(spread(k, n, d, q, s, tick)) for s in (2, 1)):
                break

    def search(self, wanted: int | None = None) -> None:
        """Look for a larger code by local search, until it is settled or patience runs out."""
        n, q = self.n, self.q
        trials = Trials(q)
        # With no more check digits than this, even one coset would be a better code.
        checks = n + 1 - dimension_for(wanted or self.best.size + 1, q)
        if q**n > MOST_POINTS and checks > most_checks(q, MOST_POINTS // 4):
            return
        while not self.reached(wanted) and trials.work < patience(self.clock):
            self.clock.tick()
            length = n + 1 if trials.draw.random() < LONGER_TRIALS else n
            if code := trials.packing(length, self.d, checks):
                self.keep(code.shortened(n))


class Shortest(Solver):
    """The least length of `size` binary words at an odd distance d.

    `code` has enough words, and `refuted` shows that a length of `lower` - 1 has too few.
    """

    def __init__(self, size: int, d: int, memory: int, clock: Clock) -> None:
        self.size, self.d = size, d
        self.memory = memory
        self.clock = clock
        k = dimension_for(size, 2)
        self.lower = bisect_left(range(k * d), size, key=lambda n: packing_bound(n, d, 2).value)
        self.refuted = packing_bound(self.lower - 1, d, 2) if self.lower else None
        n = self.lower
        while (packing := self.packing(n)).best.size < size:
            n += 1 + (n - self.lower)
        self.keep(packing.best)

    def packing(self, n: int) -> Packing:
        """A new search for the most words of length n."""
        return Packing(n, self.d, 2, self.memory, self.clock)

    def keep(self, code: Cosets) -> bool:
        """Take a code if it has enough words, less the rows and the offsets that it can spare."""
        if code.size < self.size:
            return False
        rows = code.rows[: dimension_for(-(-self.size // len(code.offsets)), 2)]
        self.code = Cosets(2, rows, code.offsets[: -(-self.size >> len(rows))])
        return True

    def run(self) -> None:
        self.descend(Packing.construct)
        low, high = self.lower, self.code.length
        while low < high:
            n = (low + high) // 2
            packing = self.packing(n)
            packing.tighten(self.size)
            if packing.bound.value < self.size:
                self.lower = low = n + 1
                self.refuted = packing.bound
            else:
                high = n
        self.descend(Packing.search)

    def bounds(self) -> tuple[int, int]:
        return self.lower, self.code.length

    def certificates(self) -> Iterator[Evidence]:
        if checkable(self.code, self.d):
            reason = compact(self.refuted and self.refuted.reason)
            yield Evidence(*self.bounds(), self.code.written(), reason)
        else:
            log.warning("The code is too large to check, so there is no certificate.")

    def descend(self, improve: Callable[[Packing, int], None]) -> None:
        """Shorten the code by a digit at a time, for as long as `improve` finds enough words."""
        while self.lower < self.code.length:
            self.clock.tick()
            packing = self.packing(self.code.length - 1)
            improve(packing, self.size)
            if not self.keep(packing.best):
                break


# The constructions below give codes of length at most n, and distance at least d.


def fitted(code: Cosets, distance: int, n: int, d: int) -> Cosets:
    """A code with a distance to spare, punctured and then shortened."""
    return code.resized(code.length - (distance - d)).shortened(n)


def bch(n: int, d: int, q: int) -> Iterator[Cosets]:
    """The best that comes of a primitive BCH code, for a prime q. It is Hamming's for d = 3."""
    # The dimension, the field's degree, the designed distance, and the exponents of the roots.
    best: tuple[int, int, int, frozenset[int]] = (0, 0, 0, frozenset())
    for m in range(2, dimension_for(n + 1, q) + 1):
        order = q**m - 1
        for first in (0, 1):
            roots: set[int] = set()
            for designed in range(2, order + 1):
                roots |= {(first + designed - 2) * q**i % order for i in range(m)}
                k = min(order, n + designed - d) - len(roots)
                if designed >= d and k > best[0]:
                    best = (k, m, designed, frozenset(roots))
                if designed >= d and n + designed - d >= min(order, n + d):
                    break  # There is nothing left to puncture, or too much to pay for it.
    k, m, designed, exponents = best
    if k:
        field = flint.fq_default_ctx(q, m)  # modulo Conway's polynomial, whose root is primitive
        ring = flint.fq_default_poly_ctx(field)
        generator = ring.one()
        for exponent in exponents:
            generator *= ring.gen() - ring([field.gen() ** exponent])
        tail = np.array([int(c.to_list()[0]) for c in generator.coeffs()[-2::-1]])
        rows = zeros(k, len(tail))  # Row i is -x^(r + i), modulo the generator of degree r.
        row = tail
        for i in range(k):
            rows[i] = row
            row = (np.append(row[1:], 0) - row[0] * tail) % q
        yield fitted(Cosets.linear(q, rows), designed, n, d)


def reed_solomon(n: int, d: int, q: int) -> Iterator[Cosets]:
    """From a Cauchy matrix and a column of ones, all of whose square parts are regular."""
    k = min(n, q + 1) - d + 1
    if k > 0:
        field = galois(q)
        points = np.arange(k + d - 2, dtype=np.uint16)
        cauchy = field.inverse(field.add(points[:k, None], field.minus(points[k:])))
        parity = np.column_stack([cauchy, np.ones(k, np.uint16)])
        if code := Cosets.of(LinearCode(field, range(k), parity)):
            yield code


def by_remainders(n: int, d: int, q: int) -> Cosets:
    """A code mod q that leaves a good one modulo each prime factor, and so has their distance."""
    primes = [int(p) for p, _ in flint.fmpz(q).factor()]
    codes = [max(quick(n, d, p), key=lambda code: code.size) for p in primes]
    k = min(len(code.rows) for code in codes)
    parts = (code.shortened(code.rows.shape[1] + k).resized(n).rows.astype(int) for code in codes)
    # Each part is multiplied by a number that is 1 modulo its prime, and 0 modulo the others.
    rows = sum(
        part * next(e for e in range(q) if all(e % other == (other == p) for other in primes))
        for p, part in zip(primes, parts, strict=True)
    )
    return Cosets.linear(q, (np.asarray(rows) % q).astype(np.uint8))


def quick(n: int, d: int, q: int) -> Iterator[Cosets]:
    """The constructions that take no search at all."""
    if n < d:
        yield Cosets.listed(q, zeros(1, n))
        return
    if d <= 2:
        yield Cosets.linear(q, np.ones((n - d + 1, d - 1), np.uint8))
        return
    yield Cosets.linear(q, np.ones((1, d - 1), np.uint8))
    if prime_power(q):
        yield from reed_solomon(n, d, q)
    if prime_power(q) == (q, 1):
        yield from bch(n, d, q)
    else:
        yield by_remainders(n, d, q)
    if q in GOLAY_LENGTHS and (perfect := Cosets.of(golay(q))):
        if q == 3:  # with a digit that makes each word's sum 0
            rows = np.column_stack([perfect.rows, 2 * (1 + perfect.rows.sum(axis=1)) % 3])
            perfect = Cosets.linear(q, rows.astype(np.uint8))
        distance = 7 if q == 2 else 6
        if d <= distance:
            yield fitted(perfect, distance, n, d)


def lexicodes(n: int, d: int, q: int, memory: int, tick: Tick) -> Iterator[Cosets]:
    """Greedy codes, while their tables are small."""
    if q in (2, 4):
        code = None
        with suppress(TooLarge), limits(min(memory, 8 * TABLE_WORK // max(n, n * n // 64)), tick):
            code = Cosets.of(linear_lexicode(n, d, q))
        if code:
            yield code
    if q > 2:
        r = dimension_for(ball(n, (d - 1) // 2, q), q)
        while r < n and n * q ** (r + 1) <= TABLE_WORK and 64 * q**r <= memory:
            table = Syndromes(q, r)
            while len(table.rows) + r < n and table.grow(len(table.rows) + 1, d):
                tick()
            yield Cosets.linear(q, table.rows)
            if len(table.rows) + r >= n:
                break
            r += 1
        if q**n <= GREEDY_WORDS:
            with limits(AMPLE_MEMORY, tick):
                code = Cosets.listed(q, greedy(n, d, q).array().astype(np.uint8))
            yield code


def residue_codes(n: int, d: int, tick: Tick) -> Iterator[Cosets]:
    """The binary quadratic residue codes of about this length. Their distance is worked out."""
    for p in range(max(n - 4, 3), min(n + d, LONGEST_RESIDUE) + 1):
        if p % 8 in (1, 7) and prime_power(p) == (p, 1):
            row = np.isin(range(p), np.arange(1, p) ** 2 % p)
            shifts = [np.roll(row, i) for i in range(p)]
            with limits(AMPLE_MEMORY, tick):
                linear = LinearCode.spanned_by(galois(2), [*shifts, np.ones(p, bool)])
                distance = linear.distance or 0
            if distance >= d:
                yield fitted(Cosets.linear(2, linear.parity.astype(np.uint8)), distance, n, d)


def spread(k: int, n: int, d: int, q: int, steepness: int, tick: Tick) -> Cosets | None:
    """A linear code of dimension k. Each new digit does the most for the lightest words."""
    lacking = d - summed([np.minimum(np.arange(q), 1)] * k)  # [message]: the weight it still needs
    lacking[0] = 0
    columns = zeros(0, k)
    scalings = [affine(q, a, np.zeros(k)) for a in range(1, q) if q > 2]
    while (most := int(lacking.max())) > 0:
        tick()
        if k + len(columns) + most > n:
            return None
        # A word's need falls by `steepness` bits for each unit that it lacks less than the most.
        need = np.where(lacking > 0, 2**24 >> np.minimum(steepness * (most - lacking), 25), 0)
        # The transforms give, for every column at once, the need of the words that are 0 there.
        if q == 2:
            walsh(need)
        else:
            waves = np.fft.fftn(need.reshape([q] * k)).real.ravel()
            need = np.rint(sum(waves[by] for by in scalings))
        columns = np.vstack([columns, digits_of(np.array([need.argmin()]), k, q)])
        lacking -= summed(np.arange(q) * int(digit) for digit in columns[-1]) % q > 0
    return Cosets.linear(q, columns.T)


@cache
def hadamard(order: int) -> Digits | None:
    """Binary words, any two of which differ in half their digits, and which all begin with 0."""
    p = order - 1
    if order == 1:
        return zeros(1, 1)
    if order % 4 == 0 and (power := prime_power(p)) and power[0] == p:
        square = np.zeros(p, np.uint8)
        square[np.arange(p) ** 2 % p] = 1
        return np.pad(square[np.subtract.outer(range(p), range(p)) % p], ((1, 0), (1, 0)))
    if order % 2 == 0 and (half := hadamard(order // 2)) is not None:
        return np.block([[half, half], [half, 1 - half]])
    return None


def levenshtein(size: int, d: int) -> Cosets | None:
    """The shortest binary code of that size that is made of Hadamard codes, side by side."""
    parts: list[tuple[Digits, int]] = []
    for order in range(2, min(2 * size + 8, LARGEST_HADAMARD) + 1):
        if (words := hadamard(order)) is not None:
            halved = words[words[:, 1] == 0, 2:]
            for part in (halved, words[:, 1:], np.vstack([words, 1 - words])):
                if len(part) >= size:
                    parts.append((part[:size], order // 2))
                    break
    if not parts:
        return None
    # [distance]: the least length, and the last part. What is over the distance is cut off.
    best = [(0, 0)]
    for goal in range(1, d + 2):
        lengths = (w.shape[1] + (best[goal - e][0] if goal > e else goal - e) for w, e in parts)
        best.append(min((length, i) for i, length in enumerate(lengths)))
    chosen = []
    goal = d
    while goal > 0:
        part, distance = parts[best[goal][1]]
        chosen.append(part)
        goal -= distance
    return Cosets.listed(2, np.hstack(chosen)[:, : best[d][0]])
