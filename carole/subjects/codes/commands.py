"""The commands for codes, hats, Nim and coin turning. Their work is imported when one is called."""

from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

from carole.core.command import solving
from carole.core.options import UNCERTIFIED, CodeOptions, RunOptions
from carole.support.errors import InputError
from carole.support.parameters import Count, Flag, InputFile, Kind, Number, Text

if TYPE_CHECKING:
    from carole.core.run import Job
    from carole.subjects.codes.bounds import BoundResult
    from carole.subjects.codes.hats import HatsResult
    from carole.subjects.codes.nim import NimResult
    from carole.subjects.codes.properties import CodeResult

MAX_LENGTH = 1024  # of a code that is searched for
MAX_BASE = 36  # of such a code, since a certificate writes each digit as one of 0-9 and a-z

Length = Annotated[int, Count("N", "How many digits a word has.", least=1)]
SearchedLength = Annotated[int, Count("N", "The length of a word.", least=1, most=MAX_LENGTH)]
SearchedBase = Annotated[int, Count("B", "How many digits there are.", least=2, most=MAX_BASE)]
Encoding = Annotated[str | None, Text("NAME", "Of the text, if the guess is wrong.")]


@solving("code hamming", ignores=["draw"])
def hamming(
    r: Annotated[int, Count("R", "How many check digits.", least=1)],
    *,
    wanted: CodeOptions,
    options: RunOptions,
) -> "Job[CodeResult]":
    """The Hamming code with R check digits.

    >>> result = hamming(3)
    >>> result.size, result.distance, result.perfect
    (16, 3, True)
    """
    from carole.subjects.codes import properties

    return properties.hamming(r, wanted.base).pose(wanted, options)


@solving("code golay", ignores=["draw"])
def golay(*, wanted: CodeOptions, options: RunOptions) -> "Job[CodeResult]":
    """The Golay code, in base 2 or 3."""
    from carole.subjects.codes import properties

    return properties.golay(wanted.base).pose(wanted, options)


@solving("code repetition", ignores=["draw"])
def repetition(n: Length, *, wanted: CodeOptions, options: RunOptions) -> "Job[CodeResult]":
    """The words of N equal digits."""
    from carole.subjects.codes import properties

    return properties.repetition(n, wanted.base).pose(wanted, options)


@solving("code vasilev", ignores=["draw"])
def vasilev(
    r: Annotated[int, Count("R", "How many check digits.", least=2)],
    *,
    wanted: CodeOptions,
    options: RunOptions,
) -> "Job[CodeResult]":
    """A perfect code with R check digits that is not linear.

    It is linear after all if its words have under 13 digits.
    """
    from carole.subjects.codes import properties

    return properties.vasilev(r, wanted.base).pose(wanted, options)


@solving("code lexicode", ignores=["draw"])
def lexicode(
    n: Length,
    d: Annotated[int, Count("D", "The least distance between words.", least=1)],
    *,
    wanted: CodeOptions,
    options: RunOptions,
) -> "Job[CodeResult]":
    """The greedy code of length N and distance D.

    >>> lexicode(24, 8).weights
    {0: 1, 8: 759, 12: 2576, 16: 759, 24: 1}
    """
    from carole.subjects.codes import properties

    return properties.lexicode(n, d, wanted.base).pose(wanted, options)


@solving("code check", ignores=["draw"])
def check_code(
    file: Annotated[Any, InputFile("FILE", "One word a line.")],
    *,
    generator: Annotated[bool, Flag("The lines generate the code.")] = False,
    encoding: Encoding = None,
    wanted: CodeOptions,
    options: RunOptions,
) -> "Job[CodeResult]":
    """The properties of your own code.

    >>> check_code(["000", "111"]).perfect
    True
    """
    from carole.subjects.codes import properties

    return properties.own(file, generator, wanted.base, encoding).pose(wanted, options)


@solving("code cover", ignores=["draw"])
def cover(
    n: SearchedLength,
    radius: Annotated[
        int, Count("R", "How far a word may be.", most=MAX_LENGTH, flags=("--radius",))
    ] = 1,
    *,
    base: SearchedBase = 2,
    options: RunOptions,
) -> "Job[BoundResult]":
    """K(N,R): the fewest words that have every word within distance R.

    >>> result = cover(5)
    >>> result.value, result.status, len(result.words)
    (7, 'proved', 7)
    """
    from carole.subjects.codes.bounds import pose_cover

    problem = {"game": "cover", "length": str(n), "radius": str(radius), "base": str(base)}
    return pose_cover(problem, options)


@solving("code pack", ignores=["draw"])
def pack(
    n: SearchedLength,
    d: Annotated[int, Count("D", "The least distance between words.", least=1, most=MAX_LENGTH)],
    *,
    base: SearchedBase = 2,
    options: RunOptions,
) -> "Job[BoundResult]":
    """A(N,D): the most words that are all at least D apart.

    >>> pack(8, 3).value, pack(4, 3, base=3).value
    (20, 9)
    """
    from carole.subjects.codes.bounds import pose_pack

    problem = {"game": "pack", "length": str(n), "distance": str(d), "base": str(base)}
    return pose_pack(problem, options)


class code:
    """The commands of `carole code`."""

    hamming = staticmethod(hamming)
    golay = staticmethod(golay)
    repetition = staticmethod(repetition)
    vasilev = staticmethod(vasilev)
    lexicode = staticmethod(lexicode)
    check = staticmethod(check_code)
    cover = staticmethod(cover)
    pack = staticmethod(pack)


@solving("hats", ignores=["draw"])
def hats(
    n: Annotated[int, Count("N", "How many players.", least=1, most=MAX_LENGTH)],
    *,
    bias: Annotated[Any, Number("P", "The chance that a hat is red.")] = Fraction(1, 2),
    strategy: Annotated[Any, InputFile("FILE", "Grade a code or a list of guesses.")] = None,
    encoding: Encoding = None,
    options: RunOptions,
) -> "Job[HatsResult] | HatsResult":
    """The best chance of winning the hat game, and the players' rule.

    >>> str(hats(7).value), str(hats(3, bias="9/10").value), hats(3).guess("R?R")
    ('7/8', '91/100', 'blue')
    >>> hats(3, strategy=lambda seen: "red" if seen[0] == "?" else None).value
    Fraction(1, 2)
    """
    from carole.subjects.codes.hats import grade, pose_hats, read_bias

    problem = {"game": "hats", "n": str(n), "bias": str(read_bias(bias, n))}
    if strategy is not None:
        return grade(problem, strategy, encoding, options)
    if encoding is not None:
        raise InputError("--encoding says how to read a file, so it needs --strategy.")
    return pose_hats(problem, options)


@solving("nim", ignores=[*UNCERTIFIED, "time_limit", "memory"])
def nim(
    *heaps: Annotated[Any, Number("HEAP", "The stones in each heap.")], options: RunOptions
) -> "NimResult":
    """Who wins at Nim, and the winning moves.

    >>> result = nim(3, 4, 5)
    >>> result.grundy, result.moves
    (2, [{'heap': 1, 'from': 3, 'to': 1}])
    """
    from carole.subjects.codes.nim import answer_nim, read_heaps

    return answer_nim(read_heaps(heaps))


@solving("turning", ignores=UNCERTIFIED)
def turning(
    bits: Annotated[Any, Kind("BITS", "The coins, with 1 for heads.")],
    *,
    coins: Annotated[int, Count("T", "How many coins a move may turn.", least=1)],
    options: RunOptions,
) -> "Job[NimResult]":
    """Who wins a coin-turning game, and the winning moves.

    >>> turning("1010001", coins=2).moves
    [{'coins': [7, 4], 'to': '0011001'}]
    """
    from carole.subjects.codes.nim import pose_turning, read_coins

    return pose_turning(read_coins(bits), coins, options)
