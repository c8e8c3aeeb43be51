"""Packings by construction: codes of length at most n, and distance at least d."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

import flint
import numpy as np

from carole.exact.codes.counting import ball
from carole.exact.codes.families import GOLAY_LENGTHS, golay
from carole.exact.codes.field import galois, prime_power
from carole.exact.codes.lexicode import greedy, linear_lexicode
from carole.exact.codes.linear import LinearCode
from carole.search.codes.cosets import Cosets, Digits, digits_of, zeros
from carole.search.codes.kernels import walsh
from carole.search.codes.spaces import Syndromes, affine, summed
from carole.support.budget import TooLarge, limits

Tick = Callable[[], None]
TABLE_WORK = 2**27  # entries of a table, times the passes over it
LARGEST_HADAMARD, LONGEST_RESIDUE = 128, 73


def dimension_for(size: int, q: int) -> int:
    """The least k with q^k >= size."""
    k = (size - 1).bit_length() // (q - 1).bit_length()
    while q**k < size:
        k += 1
    return k


def fitted(code: Cosets, distance: int, n: int, d: int) -> Cosets:
    """A code with a distance to spare, punctured and then shortened."""
    return code.resized(code.length - (distance - d)).shortened(n)


def bch(n: int, d: int, q: int) -> Iterator[Cosets]:
    """The best that comes of a primitive BCH code, for a prime q. It is Hamming's for d = 3."""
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
        rows, row = zeros(k, len(tail)), tail  # row i is -x^(r + i), modulo the generator
        for i in range(k):
            rows[i], row = row, (np.append(row[1:], 0) - row[0] * tail) % q
        yield fitted(Cosets.linear(q, rows), designed, n, d)


def reed_solomon(n: int, d: int, q: int) -> Iterator[Cosets]:
    """From a Cauchy matrix and a column of ones, all of whose square parts are regular."""
    if (k := min(n, q + 1) - d + 1) > 0:
        field, points = galois(q), np.arange(k + d - 2, dtype=np.uint16)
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
    rows = sum(
        part * next(e for e in range(q) if all(e % other == (other == p) for other in primes))
        for p, part in zip(primes, parts, strict=True)
    )
    return Cosets.linear(q, (np.asarray(rows) % q).astype(np.uint8))


def quick(n: int, d: int, q: int) -> Iterator[Cosets]:
    """Those that take no search at all."""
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
        if d <= (distance := 7 if q == 2 else 6):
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
            table, r = Syndromes(q, r), r + 1
            while (short := len(table.rows) + table.r < n) and table.grow(len(table.rows) + 1, d):
                tick()
            yield Cosets.linear(q, table.rows)
            if not short:
                break
        if q**n <= 2**17:
            with limits(2**31, tick):
                code = Cosets.listed(q, greedy(n, d, q).array().astype(np.uint8))
            yield code


def residue_codes(n: int, d: int, tick: Tick) -> Iterator[Cosets]:
    """The binary quadratic residue codes of about this length. Their distance is worked out."""
    for p in range(max(n - 4, 3), min(n + d, LONGEST_RESIDUE) + 1):
        if p % 8 in (1, 7) and prime_power(p) == (p, 1):
            row = np.isin(range(p), np.arange(1, p) ** 2 % p)
            shifts = [np.roll(row, i) for i in range(p)]
            with limits(2**31, tick):
                linear = LinearCode.spanned_by(galois(2), [*shifts, np.ones(p, bool)])
                distance = linear.distance or 0
            if distance >= d:
                yield fitted(Cosets.linear(2, linear.parity.astype(np.uint8)), distance, n, d)


def spread(k: int, n: int, d: int, q: int, steepness: int, tick: Tick) -> Cosets | None:
    """A linear code of dimension k. Each new digit does the most for the lightest words."""
    lacking = d - summed([np.minimum(np.arange(q), 1)] * k)
    lacking[0], columns = 0, zeros(0, k)
    scalings = [affine(q, a, np.zeros(k)) for a in range(1, q) if q > 2]
    while (most := int(lacking.max())) > 0:
        tick()
        if k + len(columns) + most > n:
            return None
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
    chosen, goal = list[Digits](), d
    while goal > 0:
        part, distance = parts[best[goal][1]]
        chosen, goal = [*chosen, part], goal - distance
    return Cosets.listed(2, np.hstack(chosen)[:, : best[d][0]])
