"""Davis, "A Binary Guessing Game": guess n bits, and hear how many are right."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, permutations

import numpy as np

from carole.proofs.theorems.entry import Cases, Formula, Span, entry, equal, failing_sizes
from carole.proofs.theorems.searches import Searches, optimum
from carole.search.games.bits import Numerals, unlisted_bits
from carole.search.games.guessing import agreements
from carole.search.trees import davis
from carole.search.trees.davis import STRATEGIES
from carole.search.trees.strategy import Player

# Quoted from the paper, only to be compared with what is computed. The tables start at n = 1.
TRY_POSSIBLE_TOTALS = (
    *(2, 6, 18, 46, 114, 261, 610, 1348, 2953, 6374, 13690, 29078, 61565, 129754, 272415),
    *(570076, 1188145, 2466496, 5108742, 10566057, 21818393, 44988068),
)
MINIMIZING_TOTALS = (2, 6, 18, 44, 108, 254, 558, 1210, 2646, 5638)
MINIMIZING_MAXIMA = (1, 2, 3, 4, 4, 5, 6, 6, 7, 7)
FIXED_COUNTS = (1, 2, 3, 4, 4, 5, 6, 6, 7, 7)
FIXED_SETS = {
    5: "00000 00011 00101 01001",
    8: "00000000 00000011 00000101 00011000 00101001 01001110",
    10: "0000000000 0000000111 0000011100 0000100101 0010101011 0101101110 0001110000",
}
QUOTED = "The quoted figures, against play on every secret."


def replies(guesses: Sequence[str], secret: str) -> tuple[int, ...]:
    return tuple(sum(map(str.__eq__, guess, secret)) for guess in guesses)


def told_apart(guesses: Sequence[str]) -> int:
    """How many different lists of replies the secrets give."""
    words = [int(guess, 2) for guess in guesses]
    secrets = range(2 ** len(guesses[0]))
    return len({tuple((word ^ secret).bit_count() for word in words) for secret in secrets})


def played(searches: Searches, strategy: Player, n: int) -> tuple[int, int]:
    """The total and the worst case of a strategy, played on every secret of n bits."""
    game = unlisted_bits(n, 20, searches.memory)
    histogram = strategy(game, searches.clock).histogram
    return sum(depth * count for depth, count in histogram.items()), max(histogram)


def finding_ones(n: int) -> list[str]:
    """The guesses of the strategy Find the 1's."""
    return ["0" * zeros + "1" * (n - zeros) for zeros in range(n)]


@entry(
    "Davis, sections 3 and 6",
    "Permuting the places and XORing with a mask keeps every reply, so it turns any strategy into "
    "one that costs the same.",
    routes="The changed words, against the table of all replies.",
    formula=davis.equivalent,
    n=Span(1, 5, 7),
)
def equivalent_strategies(_: Searches, change: Formula, n: int) -> Cases:
    table = agreements(n, 2)
    words = list(Numerals(n))
    for order in permutations(range(n)):
        for mask, text in enumerate(words):
            images = [int(change(word, order, mask), 2) for word in words]
            kept = int((table[np.ix_(images, images)] == table).sum())
            yield equal(4**n, kept, order=tuple(place + 1 for place in order), mask=text)


@entry(
    "Davis, section 7",
    "From fixed guesses that find n bits, put a 0 before each and add 10...0: these find n + 1.",
    hypotheses="The first guess is all 0s. It is tried on every such set that works.",
    routes="The construction, against the replies of every secret.",
    formula=davis.extension,
    reach=lambda n, questions: n * (questions - 1) <= 28,
    n=Span(1, 5, 7),
    questions=Span(1, 4, 7),
)
def fixed_extension(searches: Searches, extend: Formula, n: int, questions: int) -> Cases:
    zeros, *others = Numerals(n)
    for rest in combinations(others, questions - 1):
        searches.tick()
        guesses = [zeros, *rest]
        if told_apart(guesses) == 2**n:
            yield equal(2 ** (n + 1), told_apart(extend(guesses)), guesses=tuple(guesses))


@entry(
    "Davis, section 7",
    "Whatever the strategy, n bits take n guesses in the worst case.",
    hypotheses="n < 5.",
    routes="The number n, against the certified optimum.",
    formula=lambda n: n,
    witness=optimum(partial(Searches.best_for_bits, minimize="worst")),
    n=Span(1, 4, 14),
)
def n_guesses(searches: Searches, formula: Formula, n: int) -> Cases:
    if n < 5:
        solved = searches.best_for_bits(n, "worst")
        yield equal(formula(n), solved.value)


@entry(
    "Davis, section 7",
    "For 1 to 10 bits, the fewest fixed guesses are 1, 2, 3, 4, 4, 5, 6, 6, 7, 7.",
    routes="The quoted counts, against the certified optimum.",
    formula=lambda n: FIXED_COUNTS[n - 1],
    witness=optimum(Searches.fewest_fixed),
    n=Span(1, 10, 10),
)
def fixed_counts(searches: Searches, quoted: Formula, n: int) -> Cases:
    solved = searches.fewest_fixed(n)
    yield equal(quoted(n), solved.value)


@entry(
    "Davis, section 7",
    "The printed sets of fixed guesses tell all secrets apart.",
    hypotheses="n is 5, 8 or 10.",
    routes="The quoted sets, against the replies of every secret.",
    formula=lambda n: FIXED_SETS[n].split(),
    n=Span(5, 10, 10),
)
def fixed_sets(_: Searches, quoted: Formula, n: int) -> Cases:
    if n in FIXED_SETS:
        yield equal(2**n, told_apart(quoted(n)))


@entry(
    "Davis, section 2",
    "Try a possible has the totals of his table, and a worst case of n.",
    routes=QUOTED,
    formula=lambda n: (TRY_POSSIBLE_TOTALS[n - 1], n),
    n=Span(1, 22, 22),
)
def try_possible_table(searches: Searches, quoted: Formula, n: int) -> Cases:
    yield equal(quoted(n), played(searches, STRATEGIES["try-possible"], n))


@entry(
    "Davis, section 4",
    "Minimizing has the totals and the worst cases of his table.",
    hypotheses="n <= 10. He gives no rule for ties, and from 11 bits ours gives other totals.",
    routes=QUOTED,
    formula=lambda n: (MINIMIZING_TOTALS[n - 1], MINIMIZING_MAXIMA[n - 1]),
    n=Span(1, 10, 14),
)
def minimizing_table(searches: Searches, quoted: Formula, n: int) -> Cases:
    if n <= 10:
        yield equal(quoted(n), played(searches, STRATEGIES["minimizing"], n))


@entry(
    "Davis, section 4, as an observation",
    "If it guesses only candidates, Minimizing takes n guesses in the worst case.",
    recorded="conjecture",
    routes="The number n, against play on every secret.",
    formula=lambda n: n,
    n=Span(1, 10, 18),
)
def minimizing_candidates(searches: Searches, formula: Formula, n: int) -> Cases:
    yield equal(formula(n), played(searches, STRATEGIES["minimizing-candidates"], n)[1])


@entry(
    "Ours, about the strategy of Davis, section 4. He does not say that it is optimal",
    "No strategy takes fewer guesses on average than Minimizing.",
    recorded="false",
    routes="Minimizing, played on every secret, against the certified optimum.",
    formula=STRATEGIES["minimizing"],
    witness=optimum(partial(Searches.best_for_bits, minimize="mean")),
    report=failing_sizes,
    n=Span(1, 6, 13),
)
def minimizing_mean(searches: Searches, strategy: Formula, n: int) -> Cases:
    solved = searches.best_for_bits(n, "mean")
    yield equal(Fraction(played(searches, strategy, n)[0], 2**n), solved.value)


@entry(
    "Ours, about the strategy of Davis, section 4. He does not say that it is optimal",
    "No strategy takes fewer guesses in the worst case than Minimizing.",
    recorded="false",
    routes="Minimizing, played on every secret, against the certified optimum.",
    formula=STRATEGIES["minimizing"],
    witness=optimum(partial(Searches.best_for_bits, minimize="worst")),
    report=failing_sizes,
    n=Span(1, 7, 14),
)
def minimizing_worst(searches: Searches, strategy: Formula, n: int) -> Cases:
    solved = searches.best_for_bits(n, "worst")
    yield equal(played(searches, strategy, n)[1], solved.value)


@entry(
    "Davis, section 2. The total is ours",
    "Find the 1's takes n guesses in the worst case, and (n - 1) 2^n + 2 over all secrets.",
    routes="The formulas, against play on every secret.",
    formula=lambda n: ((n - 1) * 2**n + 2, n),
    n=Span(1, 16, 24),
)
def find_ones(searches: Searches, formula: Formula, n: int) -> Cases:
    yield equal(formula(n), played(searches, STRATEGIES["find-ones"], n))


@entry(
    "Davis, section 2",
    "In Find the 1's, a falling count shows a 0, and a rising one a 1.",
    recorded="false",
    routes="The bits that this rule reads, against the secret's first n - 1.",
    formula=lambda before, after: "0" if after < before else "1",
    n=Span(2, 8, 16),
)
def find_ones_reading(_: Searches, read: Formula, n: int) -> Cases:
    for secret in Numerals(n):
        counts = replies(finding_ones(n), secret)
        bits = "".join(read(*step) for step in pairwise(counts))
        yield equal(bits, secret[:-1], secret=secret, replies=counts)


@entry(
    "Davis, section 2",
    "Find the 1's takes all n guesses on every secret that ends with a 1.",
    recorded="false",
    hypotheses="Play stops when the secret is known, as section 1 has it.",
    routes="The rule, against the secrets that each reply leaves possible.",
    formula=lambda secret: secret.endswith("1"),
    n=Span(1, 8, 11),
)
def find_ones_ending(_: Searches, hardest: Formula, n: int) -> Cases:
    heard = {secret: replies(finding_ones(n), secret) for secret in Numerals(n)}
    for secret in filter(hardest, heard):
        left = list(heard.values())
        asked = 0
        while len(left) > 1:
            left = [row for row in left if row[asked] == heard[secret][asked]]
            asked += 1
        yield equal(n, asked, secret=secret)
