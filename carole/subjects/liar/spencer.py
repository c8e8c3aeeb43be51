"""Spencer's test for the liar game, beside the game's true answer."""

from dataclasses import dataclass
from typing import Any

from carole.core.result import Result
from carole.exact import liar as arithmetic
from carole.support.wording import plural


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SpencerResult(Result):
    """The game's result, and the test. With n, the verdicts are wins; without, the largest n."""

    A: list[int]
    V: list[int]
    formula: bool | int
    game: bool | int | None  # None if the search stopped before it knew
    agree: bool | None

    def as_dict(self) -> dict[str, Any]:
        def text(verdict: bool | int | None) -> bool | str | None:
            return verdict if verdict is None or isinstance(verdict, bool) else str(verdict)

        lists = {"A": [*map(str, self.A)], "V": [*map(str, self.V)]}
        verdicts = {"formula": text(self.formula), "game": text(self.game), "agree": self.agree}
        return super().as_dict() | lists | verdicts


def compared(truth: Result, n: int | None, q: int, k: int) -> SpencerResult:
    lower, upper = int(truth.lower), int(truth.upper or 0)
    formula: bool | int
    game: bool | int | None
    if n is None:
        tested = formula = arithmetic.largest_passing(q, k)
        game = lower if lower == upper else None
        claim = f"allows at most {plural(formula, 'number')}"
        differs = not lower <= formula <= upper
    else:
        tested, formula = n, arithmetic.passes(n, q, k)
        game = True if upper <= q else False if lower > q else None
        claim = f"says that Paul {'wins' if formula else 'loses'}"
        differs = game not in (None, formula)
    moduli = [arithmetic.modulus(q, k, s) for s in range(1, k + 1)]
    bounds = arithmetic.bounds(tested, q, k)
    agree = False if differs else None if game is None else True
    verdict = {
        True: "The game agrees.",
        False: "That is wrong: the test holds only for enough questions.",
        None: "The search stopped before it could tell if the game agrees.",
    }[agree]
    sign = "<=" if bounds[-1] <= 2 ** (q - k) else ">"
    details = [
        f"For n = {tested}, q = {q}, k = {k}:",
        *(f"  A_{q - s} = {modulus}" for s, modulus in enumerate(moduli, 1)),
        *(f"  V_{i} = {bound}" for i, bound in enumerate(bounds)),
    ]
    details[-1] += f" {sign} 2^{q - k} = {2 ** (q - k)}"
    setting = f"With {plural(q, 'question')} and {plural(k, 'lie')}"
    stated = {"game": "spencer", **({} if n is None else {"n": str(n)})}
    return truth._as(
        SpencerResult,
        problem=stated | {"questions": str(q), "lies": str(k)},
        _headline=f"{setting}, Spencer's test {claim}. {verdict} {truth._headline}",
        _details=details,
        _prints_tree=False,
        A=moduli,
        V=bounds,
        formula=formula,
        game=game,
        agree=agree,
    )
