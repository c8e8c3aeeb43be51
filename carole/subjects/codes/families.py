"""`carole.code`: the perfect codes, lexicodes, and the user's own."""

from collections.abc import Iterable, Sequence
from typing import Unpack

from carole.core import options
from carole.exact.codes import families
from carole.exact.codes import lexicode as lexicodes
from carole.exact.codes import vasilev as vasilevs
from carole.exact.codes.code import Code
from carole.exact.codes.equivalence import permutation
from carole.exact.codes.field import MAX_BASE, galois
from carole.exact.codes.linear import LinearCode
from carole.exact.codes.listed import ListedCode
from carole.reading.words import read_words
from carole.subjects.codes import bounds
from carole.subjects.codes.properties import CodeOptions, CodeResult, Recipe, Survey, check_length
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.wording import plural

Count = int | str


def read_base(base: Count) -> int:
    if (q := options.count(base, "--base", least=2)) > MAX_BASE:
        raise InputError(f"--base must be at most {MAX_BASE:,}, which is the limit.")
    return q


def hamming_length(r: int, q: int) -> int:
    galois(q)
    check_length(r, q)
    return int(q**r - 1) // (q - 1)


def hamming(r: Count, *, base: Count = 2, **settings: Unpack[CodeOptions]) -> CodeResult:
    """The Hamming code with r check digits.

    >>> result = hamming(3)
    >>> result.size, result.distance, result.perfect
    (16, 3, True)
    """
    checks, q = options.count(r, "R", least=1), read_base(base)
    recipe = Recipe(
        "Hamming code",
        {"code": "hamming", "r": str(checks)},
        f"The check matrix has as columns the numbers of up to {plural(checks, 'digit')} "
        "that start with 1, in descending order.",
        q,
        hamming_length(checks, q),
        lambda: families.hamming(checks, q),
    )
    return Survey(recipe, **settings).run()


def golay(*, base: Count = 2, **settings: Unpack[CodeOptions]) -> CodeResult:
    """The binary or the ternary Golay code."""
    code = families.golay(read_base(base))
    rules = f"The words are the multiples of a factor of x^{code.length} - 1."
    recipe = Recipe("Golay code", {"code": "golay"}, rules, code.base, code.length, lambda: code)
    return Survey(recipe, **settings).run()


def repetition(n: Count, *, base: Count = 2, **settings: Unpack[CodeOptions]) -> CodeResult:
    """The words of n equal digits."""
    length, q = options.count(n, "N", least=1), read_base(base)
    recipe = Recipe(
        "repetition code",
        {"code": "repetition", "n": str(length)},
        "All digits of a word are equal.",
        q,
        length,
        lambda: families.repetition(length, q),
    )
    return Survey(recipe, **settings).run()


def vasilev(r: Count, *, base: Count = 2, **settings: Unpack[CodeOptions]) -> CodeResult:
    """A perfect code with r check digits that is not linear, if it has at least 13 digits."""
    checks, q = options.count(r, "R", least=2), read_base(base)
    recipe = Recipe(
        "Vasil'ev code",
        {"code": "vasilev", "r": str(checks)},
        f"It is built on the Hamming code with {plural(checks - 1, 'check digit')}, "
        "with 1 added to the last digit unless the Hamming word is 0.",
        q,
        hamming_length(checks, q),
        lambda: vasilevs.vasilev(checks, q),
    )
    return Survey(recipe, **settings).run()


def lexicode(n: Count, d: Count, *, base: Count = 2, **settings: Unpack[CodeOptions]) -> CodeResult:
    """The greedy code of length n and distance d.

    >>> lexicode(24, 8).weights
    {0: 1, 8: 759, 12: 2576, 16: 759, 24: 1}
    """
    length, q = options.count(n, "N", least=1), read_base(base)
    distance = options.count(d, "D", least=1)

    def remarks(code: Code) -> list[str]:
        listed = code if isinstance(code, ListedCode) else None
        if listed is None and q & (q - 1):
            listed = ListedCode(code.array(), q)
        closed = listed is None or listed.closed_under_nim_sum
        lines = [f"Closed under nim-sum: {'yes' if closed else 'no'}", *known_as(code)]
        if q == 2 and distance > 1:
            lines.append(f"Its words are the P-positions of carole turning --coins {distance - 1}.")
        return lines

    recipe = Recipe(
        "lexicode",
        {"code": "lexicode", "n": str(length), "d": str(distance)},
        f"In ascending order, each word is taken that is at distance {distance} or more "
        "from all those taken.",
        q,
        length,
        lambda: lexicodes.lexicode(length, min(distance, length + 1), q),
        remarks,
    )
    return Survey(recipe, **settings).run()


def known_as(code: Code) -> list[str]:
    """Which Hamming or Golay code this is, extended or not, if any."""
    if not isinstance(code, LinearCode) or code.dimension == 0:
        return []
    for extra, prefix in enumerate(("", "extended ")):
        n, r, q = code.length - extra, code.checks - extra, code.base
        if r >= 2 and q**r - 1 == n * (q - 1):
            other = families.hamming(r, code.field)
            if code == (other.extended() if extra else other):
                return [f"It is the {prefix}Hamming code."]
        if (q, n, r) == (2, 23, 11):
            other = families.golay()
            if order := permutation(other.extended() if extra else other, code):
                positions = " ".join(str(i + 1) for i in order)
                return [f"It is the {prefix}Golay code, with positions in the order {positions}."]
    return []


def check_code(
    file: PathLike | Iterable[str | Sequence[int]],
    *,
    generator: bool = False,
    base: Count = 2,
    **settings: Unpack[CodeOptions],
) -> CodeResult:
    """The code whose words, or whose generator rows, are in a file or a list.

    >>> check_code(["000", "111"]).perfect
    True
    """
    q = read_base(base)
    field = galois(q) if generator else None
    source, rows, numbers = read_words(file, q)

    def spanned() -> Code:
        assert field is not None
        code = LinearCode.spanned_by(field, rows)
        if code.dimension < len(rows):
            rank = f"the rank of its {plural(len(rows), 'row')} is {code.dimension}"
            source.warn(f"{rank}, so the dependent ones add nothing.")
        return code

    def listed() -> Code:
        code = ListedCode(rows, q)
        if code.size < len(rows):
            first: dict[tuple[int, ...], int] = {}
            pairs = ((first.setdefault(tuple(r), n), n) for r, n in zip(rows, numbers, strict=True))
            earlier, later = next(pair for pair in pairs if pair[0] != pair[1])
            repeats = plural(len(rows) - code.size, "repeat")
            source.warn(f"this repeats row {earlier}. Words count once: {repeats} dropped.", later)
        return code.simplified()

    recipe = Recipe(
        "code",
        {"code": "check", "source": source.name, "generator": bool(generator)},
        f"The words are {'the combinations of ' * bool(generator)}the rows given.",
        q,
        len(rows[0]),
        spanned if generator else listed,
    )
    return Survey(recipe, **settings).run()


class code:
    """The commands of `carole code`."""

    hamming = staticmethod(hamming)
    golay = staticmethod(golay)
    repetition = staticmethod(repetition)
    vasilev = staticmethod(vasilev)
    lexicode = staticmethod(lexicode)
    check = staticmethod(check_code)
    cover = staticmethod(bounds.cover)
    pack = staticmethod(bounds.pack)
