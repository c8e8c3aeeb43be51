"""Bernstein, slides 23 to 99: binary words of length n, as numbers, and perfect codes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from carole.exact import nim, turning
from carole.exact.codes import counting, families
from carole.exact.codes.code import Code, spell
from carole.exact.codes.families import vasilev
from carole.exact.codes.field import prime_power
from carole.exact.codes.listed import ListedCode
from carole.proofs.certify import InternalError
from carole.proofs.theorems.entry import Case, Cases, Formula, Point, Span, Tried, entry, equal
from carole.proofs.theorems.hats import hamming_length
from carole.proofs.theorems.searches import Finding, Searches, Solved
from carole.search.codes.cosets import Cosets
from carole.search.codes.coverings import Block, Covering
from carole.support.budget import reserve
from carole.support.numbers import Exact

# Quoted from the slides, only to be compared with what is computed.
SLIDES = {
    "distance on slide 23": 2,
    "correction on slide 47": "1001100",
    "codewords with heaps up to 6, slide 84": 8,
    "basis on slide 90": ("0000111", "0011001", "0101010", "1001011"),
    "matrix on slide 91": ("1111000", "1100110", "1010101"),
    "correction on slide 94": "1010101",
}
GOLAY_RADII = {(2, 23): [3], (3, 11): [2]}  # by base and length


def tiles(code: Sequence[int], n: int, radius: int) -> bool:
    """Whether each binary word lies in exactly one ball, by listing the balls."""
    ball = np.array([0, *turning.turns(n, radius)], np.int32)
    reserve(2**n + 4 * len(code) * len(ball), f"A table of 2^{n} words")
    met = np.zeros(2**n, bool)
    met[np.array(code, np.int32)[:, None] ^ ball] = True
    return bool(met.all()) and len(code) * len(ball) == 2**n


def as_cover(searches: Searches, code: Code, n: int, radius: int, base: int) -> Solved:
    """A certificate that these very words solve a covering problem, and that no fewer can."""
    problem = {"game": "cover", "length": str(n), "radius": str(radius), "base": str(base)}
    search = Covering(code.length, radius, code.base, searches.memory, searches.clock)
    search.blocks = [Block(Cosets.listed(code.base, code.array().astype(np.uint8)), radius)]
    search.cost = code.size
    return Solved(problem, search, searches.clock)


def rank_of(code: ListedCode) -> str:
    """The rank of a binary code in words, with a sum that it lacks if it is not linear."""
    assert code.span is not None
    words = f"rank {code.span.dimension}"
    if pair := code.stray_sum():
        first, second = (spell(word, 2) for word in pair)
        words += f"; {first} and {second} are codewords, and their sum is not"
    return words


def vasilev_witness(searches: Searches, counterexample: Point) -> Finding:
    """The checker has no rule about linearity, so it sees only that the code is perfect."""
    n = counterexample["n"]
    code = ListedCode(vasilev(counterexample["r"]).array())
    solved = as_cover(searches, code, n, radius=1, base=2)
    if solved.value * (n + 1) != 2**n:
        raise InternalError(f"the code is not perfect. {solved.claim}")
    shows = "the code is a smallest cover; its rank has no certificate"
    return Finding(solved, rank_of(code), shows)


def perfect_codes(base: int, n: int) -> Iterator[tuple[str, ListedCode]]:
    """The repetition code and the Golay code, where they are perfect with a radius over 1."""
    codes = {"repetition": families.repetition(n, base)}
    if families.GOLAY_LENGTHS.get(base) == n:
        codes["Golay"] = families.golay(base)
    for name, built in codes.items():
        code = ListedCode(built.array(), base)
        if code.perfect and code.packing_radius > 1:
            yield name, code


def described(name: str, size: Exact, radius: int) -> str:
    return f"the {name} code, with {size} words and radius {radius}"


def perfect_witness(searches: Searches, counterexample: Point) -> Finding:
    """The first perfect code of this base and length, with the size that the checker accepted."""
    base = counterexample["base"]
    n = counterexample["n"]
    name, code = next(perfect_codes(base, n))
    radius = code.packing_radius
    solved = as_cover(searches, code, n, radius, base)
    shows = "the code is a smallest cover; that its balls are disjoint follows by counting"
    return Finding(solved, described(name, solved.value, radius), shows)


@entry(
    "Bernstein, slide 24",
    "A ball of radius 1 holds n + 1 words.",
    routes="The formula, against the distances of all words from each centre.",
    formula=lambda n: n + 1,
    n=Span(1, 8, 14),
)
def ball_size(_: Searches, formula: Formula, n: int) -> Cases:
    words = np.arange(2**n)
    for centre in range(2**n):
        inside = int((np.bitwise_count(words ^ centre) <= 1).sum())
        yield equal(formula(n), inside, centre=f"{centre:0{n}b}")


@entry(
    "Bernstein, slides 23, 44 to 47, and 75 to 94",
    "The worked examples are right: a distance, two corrections, and the 16 P-positions with "
    "heaps up to 7 as a span and as a kernel.",
    routes="The quoted words, against the greedy code and a search for the nearest word.",
    formula=SLIDES.__getitem__,
)
def slide_examples(_: Searches, quoted: Formula) -> Cases:
    code = families.greedy(7, 3).numbers()

    def nearest(word: int) -> str:
        return f"{min(code, key=lambda other: (word ^ other).bit_count()):07b}"

    def span(rows: Sequence[str]) -> list[int]:
        words = [int(row, 2) for row in rows]
        return sorted(turning.grundy(chosen, words) for chosen in range(2 ** len(rows)))

    def kernel(rows: Sequence[str]) -> list[int]:
        return [w for w in range(2**7) if not any((w & int(r, 2)).bit_count() % 2 for r in rows)]

    comparisons: list[tuple[Formula, object]] = [
        (int, (0b100101101 ^ 0b101101001).bit_count()),
        (str, nearest(0b1000100)),
        (int, sum(word < 2**6 for word in code)),
        (span, code),
        (kernel, code),
        (str, nearest(0b1010001)),
    ]
    for example, (read, found) in zip(SLIDES, comparisons, strict=True):
        yield equal(read(quoted(example)), found, example=example)


def syndrome(word: int) -> int:
    """The nim-sum of the places of a word's 1s, counted from 1."""
    return nim.nim_sum(i + 1 for i in range(word.bit_length()) if word >> i & 1)


@entry(
    "Bernstein, slides 92 to 96",
    "Each word is within distance 1 of one word of the Hamming code, and the nim-sum of the places "
    "of its 1s is the place where they differ.",
    hypotheses="n = 2^m - 1.",
    routes="The nim-sum, against looking up the word and its neighbours in the greedy code.",
    formula=syndrome,
    n=Span(1, 15, 30),
)
def hamming_decoding(_: Searches, place: Formula, n: int) -> Cases:
    if hamming_length(n):
        code = set(families.greedy(n, 3).numbers())
        flips = [0, *(1 << i for i in range(n))]  # Place 0 stands for no error.
        for word in range(2**n):
            places = [i for i, flip in enumerate(flips) if word ^ flip in code]
            yield equal([place(word)], places, word=f"{word:0{n}b}")


def hamming_shape(r: Any, q: Any) -> tuple[Any, Any]:
    """The length and the dimension, in sympy."""
    from sympy import sympify

    length = (sympify(q) ** r - 1) / (q - 1)
    return length, length - r


def packs_for_all(shape: Formula) -> bool:
    """Whether sympy finds that the balls fill the space, for every r and q."""
    from sympy import symbols

    from carole.exact.codes.symbolic import sphere_packing

    r, q = symbols("r q", integer=True, positive=True)
    length, dimension = shape(r, q)
    return sphere_packing(length, dimension, 1, q).holds


@entry(
    "Bernstein, slides 90 and 96, in any base",
    "With n = (q^r - 1) / (q - 1), q^(n-r) balls of radius 1 hold q^n words, as the Hamming code's "
    "do.",
    hypotheses="q is --base. Codes are listed if q is a prime power and q^n <= 2^20.",
    routes="The length, size and distance 3, against a list of the code's words.",
    formula=hamming_shape,
    identity=packs_for_all,
    base=Span(2, 5, 7),
    r=Span(2, 4, 4),
)
def hamming_identity(_: Searches, shape: Formula, base: int, r: int) -> Cases:
    if not prime_power(base):
        return
    code = families.hamming(r, base)
    if base**code.length <= 2**20:
        listed = ListedCode(code.array(), base)
        n, k = map(int, shape(r, base))
        yield equal((n, base**k, 3), (listed.length, listed.size, listed.distance))


@entry(
    "Bernstein, slide 99",
    "The Golay code is perfect, with length 23 and radius 3.",
    routes="The quoted length and radius, against a list of the code's balls.",
    formula=lambda: (23, 3),
)
def golay_perfect(_: Searches, quoted: Formula) -> Cases:
    yield equal(True, tiles(families.golay().numbers(), *quoted()))


@entry(
    "Bernstein, slide 99",
    "Every perfect code of radius 1 is a Hamming code, up to a mask and the order of its places.",
    recorded="false",
    hypotheses="It is tried on Vasil'ev's code of length 2^r - 1. That holds the word 0, so it "
    "would have to span only 2^r - 1 - r dimensions.",
    routes="The Hamming code's dimension, against the rank of a list of words whose balls tile.",
    formula=lambda r: 2**r - 1 - r,
    witness=vasilev_witness,
    r=Span(2, 4, 4),
)
def only_hamming(_: Searches, dimension: Formula, r: int) -> Cases:
    code = ListedCode(vasilev(r).array())
    words = code.numbers()
    if words[0] == 0 and tiles(words, code.length, 1) and code.span:
        holds = code.span.dimension == dimension(r)
        yield Case(holds, f"rank {dimension(r)}", rank_of(code), {"n": code.length})


def left_out(tried: Tried) -> list[str]:
    lines = [
        f"  base {point['base']}, n = {point['n']}: {case.found}"
        for point, case in tried
        if not case.holds
    ]
    return ["Perfect codes that it leaves out:", *lines] if lines else []


@entry(
    "Bernstein, slide 99",
    "The only perfect code of radius over 1 is the binary Golay code, of length 23 and radius 3.",
    recorded="false",
    hypotheses="It has two words or more. The repetition codes and the Golay codes are tried.",
    routes="The quoted parameters, against each code's distance, found from a list of its words.",
    formula=lambda base, n, radius: (base, n, radius) == (2, 23, 3),
    witness=perfect_witness,
    report=left_out,
    base=Span(2, 3, 9),
    n=Span(1, 11, 23),
)
def only_golay(_: Searches, allowed: Formula, base: int, n: int) -> Cases:
    for name, code in perfect_codes(base, n):
        radius = code.packing_radius
        yield Case(allowed(base, n, radius), "no such code", described(name, code.size, radius))


@entry(
    "Bernstein, slide 99, corrected",
    "A perfect code of radius over 1 and more than two words has the base, length and radius of a "
    "Golay code: 2, 23, 3 or 3, 11, 2.",
    hypotheses="The base is a prime power.",
    routes="Those parameters, against sphere packing and Lloyd's theorem for every radius.",
    formula=lambda base, n: GOLAY_RADII.get((base, n), []),
    base=Span(2, 5, 64),
    n=Span(1, 100, 1000),
)
def perfect_parameters(_: Searches, radii: Formula, base: int, n: int) -> Cases:
    from carole.exact.codes.symbolic import lloyd

    def possible(radius: int) -> bool:
        size, rest = divmod(base**n, counting.ball(n, radius, base))
        if rest or size <= 2:
            return False
        polynomial = lloyd(radius, n, base)
        return bool(sum(polynomial.eval(x) == 0 for x in range(1, n + 1)) == radius)

    if prime_power(base):
        yield equal(radii(base, n), list(filter(possible, range(2, (n + 1) // 2))))
