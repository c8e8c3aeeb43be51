"""A whole certificate: its problem, its claim, and the evidence for each bound."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from . import channels, codes, graded, liar, listed, properties, spencer
from .reading import MAX_BYTES, Record, Rejected, Tick, fields, fraction, parse, read

# The games whose secrets are not listed.
OWN_RULES = {
    "liar": liar.check,
    "liar-variant": channels.check,
    "spencer": spencer.check,
    "code": properties.check,
    **codes.GAMES,
}


@dataclass(frozen=True)
class Claim:
    """What the checker accepted: the optimum of `problem` lies in [lower, upper].

    If the problem has a `strategy`, it is that strategy's cost which does.
    """

    problem: Record = field(repr=False)
    lower: int | Fraction
    upper: int | Fraction
    words: str
    figures: dict[str, str] = field(default_factory=dict, kw_only=True)  # others, by name

    def __str__(self) -> str:
        return self.words


def check_file(path: str | Path, max_bytes: int = MAX_BYTES, jobs: int = 1) -> Claim:
    """The claim of the certificate in a file, which may be gzipped; or Rejected."""
    return check_text(read(path, max_bytes), jobs=jobs)


def check_text(data: bytes, tick: Tick = lambda: None, jobs: int = 1) -> Claim:
    """The claim of a certificate, or Rejected. A long check uses up to `jobs` cores."""
    certificate = parse(data, tick)
    version = certificate.get("format") if type(certificate) is dict else None
    if type(version) is not int or version != 1:
        raise Rejected('this checker reads certificates with "format": 1')
    fields(certificate, "certificate", "format problem claim strategy adversary")
    claim = fields(certificate["claim"], "claim", "lower upper")
    lower, upper = fraction(claim["lower"], "claim"), fraction(claim["upper"], "claim")
    problem = certificate["problem"]
    game = problem.get("game") if type(problem) is dict else None
    if type(game) is str and game in OWN_RULES:
        words = OWN_RULES[game](certificate, tick)
        figures = certificate["strategy"] if game == "code" else {}
    elif game is not None and "strategy" in problem:
        words, figures = graded.check(certificate, lower, upper, tick)
    else:
        words, figures = listed.check(certificate, lower, upper, tick, jobs)
    if lower > upper:  # Sound rules never let this happen.
        raise Rejected("claim: the lower bound is over the upper one")
    verdict = f"exactly {upper}" if lower == upper else f"at least {lower} and at most {upper}"
    low, high = (x.numerator if x.denominator == 1 else x for x in (lower, upper))
    return Claim(problem, low, high, f"{words} is {verdict}.", figures=figures)
