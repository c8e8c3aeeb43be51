"""The arguments against better codes. `n` is their length and `q` their base."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil
from typing import Any

from carole.core.subject import Saved
from carole.proofs.checker.cosets import ball
from carole.support.wording import plural

WHOLE_DIGITS = 40  # a longer number is shown by its ends


def short(number: int) -> str:
    """A number, cut to fit into a sentence.

    >>> short(1234), short(10**100 + 7)
    ('1234', '10000000...00000007 (101 digits)')
    """
    text = str(number)
    return text if len(text) <= WHOLE_DIGITS else f"{text[:8]}...{text[-8:]} ({len(text)} digits)"


def no_covering(n: int, radius: int, q: int, size: int, adversary: Any) -> Iterator[str]:
    """Why `size` words do not cover; or for hats with a bias, why no cheaper code does."""
    reach = ball(n, radius, q)
    words = q**n
    if adversary in ("sphere", "van Wee"):
        yield (
            f"A codeword has {short(reach)} words within distance {radius}. So {short(size)} of "
            f"them reach at most {short(size * reach)} words, and there are {short(words)}. "
            "This is the sphere bound."
        )
    if adversary == "van Wee":
        forced = -(n + 1) % (radius + 1)
        deep = words - size * ball(n, radius - 1, 2)
        yield (
            f"That leaves {short(size * reach - words)} to spare, but they must overlap (van Wee). "
            f"At least {short(deep)} words are at distance {radius} from the code. Each of these "
            f"and its {n} neighbours are covered in groups of {radius + 1}, so with an excess of "
            f"at least {forced}. One unit of excess serves at most {n - radius} such words, which "
            f"makes an excess of at least {short(ceil(Fraction(forced * deep, n - radius)))} in "
            "all."
        )
    elif type(adversary) is list:
        yield (
            f"The certificate puts a price on each word, by its number of ones. The words within "
            f"distance {radius} of a codeword are never priced above what that codeword costs. So "
            "no covering costs less than all the prices together, and they reach the bound."
        )
    elif type(adversary) is dict and "steps" in adversary:
        choices = sum(type(step) is int for step in adversary["steps"])
        yield (
            f"The certificate tries every better code, up to symmetry. It asks {choices:,} times "
            f"whether some word is in the code, and closes {len(adversary['steps']) - choices:,} "
            "cases, each by prices on the words still uncovered that the codewords left cannot pay."
        )


def no_packing(n: int, d: int, q: int, size: int, adversary: Any) -> Iterator[str]:
    """Why no `size` words are all at least `d` apart."""
    yield f"Suppose that {short(size)} words of length {n} were all {d} or more apart."
    if cut := adversary["shorten"]:
        n -= cut
        size = ceil(Fraction(size, q**cut))
        yield (
            f"Then {short(size)} of them would start with the same "
            f"{f'{cut} digits' if cut > 1 else 'digit'}, and their other {n} would make a code "
            "that is as far apart."
        )
    rule = adversary["rule"]
    if rule == "length":
        yield f"But two words of length {n} cannot differ in {plural(d, 'place')}."
    elif rule == "sphere":
        if q == 2 and d % 2 == 0 and n > 0:
            n, d = n - 1, d - 1
            yield f"Drop one digit: the length is {n}, and the words are still {d} apart."
        reach = ball(n, (d - 1) // 2, q)
        yield (
            f"Each would have to itself the words within distance {(d - 1) // 2}, which number "
            f"{short(reach)}. That makes {short(size * reach)}, but there are only {short(q**n)}. "
            "This is the sphere bound."
        )
    elif type(rule) is dict and "krawtchouk" in rule:
        delsarte, johnson = (sum(y != "0" for y in rule[key]) for key in ("krawtchouk", "johnson"))
        more = f", and of {johnson} of Johnson's bounds on a single count" if johnson else ""
        yield (
            "Count the codewords at each distance from a codeword, on average. These counts obey "
            f"Delsarte's inequalities. The certificate adds up multiples of {delsarte} of them"
            f"{more}. The sum says that the code has fewer than {short(size)} words."
        )


def argument(saved: Saved) -> list[str]:
    """Why no code is better, for a covering, a packing, hats or fixed questions."""
    problem = saved.problem
    adversary = saved.parts["adversary"]
    lower, upper = saved.bounds
    sizes = {key: int(text) for key, text in problem.items() if text.isdigit()}
    lines: list[str] = []
    if adversary is None:
        return ["The certificate's bound on that side is the trivial one, which needs no argument."]
    match problem["game"]:
        case "cover":
            n, radius, q = sizes["length"], sizes["radius"], sizes["base"]
            lines += no_covering(n, radius, q, int(lower) - 1, adversary)
            lines.append(f"So a covering has at least {plural(short(int(lower)), 'word')}.")
        case "hats":
            lines.append(
                "Write a deal as a word of 0s and 1s. In a deal that the team wins, someone "
                "guesses right. Change that player's hat, and the same guess is wrong. So every "
                "deal is within distance 1 of a lost one: the lost deals are a covering code, and "
                f"its cost is their chance. None has a chance below {1 - upper}."
            )
            n = sizes["n"]
            lines += no_covering(n, 1, 2, ceil((1 - upper) * 2**n) - 1, adversary)
            lines.append(f"So no rule wins with a chance over {upper}.")
        case "pack":
            n, d, q = sizes["length"], sizes["distance"], sizes["base"]
            lines += no_packing(n, d, q, int(upper) + 1, adversary)
            lines.append("So there is no such code.")
        case "liar-fixed":
            d = 2 * sizes["lies"] + 1
            lines.append(
                f"The true replies about two numbers must differ in {plural(d, 'place')} or more, "
                "or some list of replies would fit both. So they are the words of a code."
            )
            n = sizes.get("questions", int(lower) - 1)
            lines += no_packing(n, d, 2, sizes.get("n", int(upper) + 1), adversary)
            lines.append(
                f"So there is no such code, and {n} fixed questions are too few for so many."
            )
    return lines
