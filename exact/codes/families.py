"""The linear perfect codes: Hamming's, Golay's, and repetition."""

import flint
import numpy as np

from carole.exact.codes.code import Code
from carole.exact.codes.field import Field, galois, prime_power
from carole.exact.codes.linear import LinearCode
from carole.exact.codes.listed import ListedCode
from carole.support.errors import InputError

GOLAY_LENGTHS = {2: 23, 3: 11}


def hamming(r: int, base: int | Field = 2) -> LinearCode:
    """The code with r check digits, whose columns are the numbers that start with 1, descending.

    >>> hamming(3).check_matrix.tolist()
    [[1, 1, 1, 1, 0, 0, 0], [1, 1, 0, 0, 1, 1, 0], [1, 0, 1, 0, 1, 0, 1]]
    """
    field = base if isinstance(base, Field) else galois(base)
    q = field.order
    columns = np.concatenate([np.arange(q**i, 2 * q**i) for i in range(r)])[::-1]
    return LinearCode.checked_by(field, [columns // q**i % q for i in range(r)])


def golay(base: int = 2) -> LinearCode:
    """The multiples of a factor of x^23 - 1 over GF(2), or of x^11 - 1 over GF(3)."""
    if base not in GOLAY_LENGTHS:
        raise InputError(f"--base: there are Golay codes in bases 2 and 3, and none in {base}.")
    n = GOLAY_LENGTHS[base]
    _, factors = flint.nmod_poly([-1, *[0] * (n - 1), 1], base).factor()
    factor = min([int(c) for c in f.coeffs()[::-1]] for f, _ in factors if f.degree() > 1)
    spare = n - len(factor)
    rows = [[0] * i + factor + [0] * (spare - i) for i in range(spare + 1)]
    return LinearCode.spanned_by(galois(base), rows)


def repetition(n: int, base: int = 2) -> Code:
    """Each digit n times over. The base need not have a field."""
    if prime_power(base):
        return LinearCode.spanned_by(galois(base), [[1] * n])
    return ListedCode(np.arange(base, dtype=np.uint16)[:, None].repeat(n, axis=1), base)
