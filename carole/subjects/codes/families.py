"""How to build the perfect codes, lexicodes, and the user's own."""

from collections.abc import Iterable, Sequence

from carole.exact.codes import families
from carole.exact.codes.code import Code, permutation
from carole.exact.codes.field import MAX_BASE, galois
from carole.exact.codes.linear import LinearCode
from carole.exact.codes.listed import ListedCode
from carole.reading.words import read_words
from carole.subjects.codes.properties import Recipe, check_length
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.wording import plural


def check_base(q: int) -> None:
    if q > MAX_BASE:
        raise InputError(f"--base must be at most {MAX_BASE:,}, which is the limit.")


def hamming_length(r: int, q: int) -> int:
    galois(q)
    check_length(r, q)
    return int(q**r - 1) // (q - 1)


def hamming(checks: int, q: int) -> Recipe:
    """The Hamming code with so many check digits."""
    check_base(q)
    return Recipe(
        "Hamming code",
        {"code": "hamming", "r": str(checks)},
        f"The check matrix has as columns the numbers of up to {plural(checks, 'digit')} "
        "that start with 1, in descending order.",
        q,
        hamming_length(checks, q),
        lambda: families.hamming(checks, q),
    )


def golay(q: int) -> Recipe:
    """The binary or the ternary Golay code."""
    code = families.golay(q)
    rules = f"The words are the multiples of a factor of x^{code.length} - 1."
    return Recipe("Golay code", {"code": "golay"}, rules, code.base, code.length, lambda: code)


def repetition(length: int, q: int) -> Recipe:
    """The words of equal digits."""
    check_base(q)
    return Recipe(
        "repetition code",
        {"code": "repetition", "n": str(length)},
        "All digits of a word are equal.",
        q,
        length,
        lambda: families.repetition(length, q),
    )


def vasilev(checks: int, q: int) -> Recipe:
    """A perfect code with so many check digits that is not linear, if it has at least 13 digits."""
    check_base(q)
    return Recipe(
        "Vasil'ev code",
        {"code": "vasilev", "r": str(checks)},
        f"It is built on the Hamming code with {plural(checks - 1, 'check digit')}, "
        "with 1 added to the last digit unless the Hamming word is 0.",
        q,
        hamming_length(checks, q),
        lambda: families.vasilev(checks, q),
    )


def lexicode(length: int, distance: int, q: int) -> Recipe:
    """The greedy code of a length and a distance."""
    check_base(q)

    def remarks(code: Code) -> list[str]:
        listed = code if isinstance(code, ListedCode) else None
        if listed is None and q & (q - 1):
            listed = ListedCode(code.array(), q)
        closed = listed is None or listed.closed_under_nim_sum
        lines = [f"Closed under nim-sum: {'yes' if closed else 'no'}", *known_as(code)]
        if q == 2 and distance > 1:
            lines.append(f"Its words are the P-positions of carole turning --coins {distance - 1}.")
        return lines

    return Recipe(
        "lexicode",
        {"code": "lexicode", "n": str(length), "d": str(distance)},
        f"In ascending order, each word is taken that is at distance {distance} or more "
        "from all those taken.",
        q,
        length,
        lambda: families.lexicode(length, min(distance, length + 1), q),
        remarks,
    )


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


def own(file: PathLike | Iterable[str | Sequence[int]], generator: bool, q: int) -> Recipe:
    """The code whose words, or whose generator rows, are in a file or a list."""
    check_base(q)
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

    return Recipe(
        "code",
        {"code": "check", "source": source.name, "generator": generator},
        f"The words are {'the combinations of ' * bool(generator)}the rows given.",
        q,
        len(rows[0]),
        spanned if generator else listed,
    )
