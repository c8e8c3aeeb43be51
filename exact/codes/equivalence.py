"""Whether two codes differ only in the order of their positions."""

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.code import Code
from carole.support.budget import tick


def permutation(a: Code, b: Code) -> list[int] | None:
    """An order of a's positions that makes it b, or None. It lists the words of both.

    Positions are matched one by one. Words are classed by their weight and their digits in the
    matched positions, and each class must be as large in one code as in the other.
    """
    if (a.base, a.length, a.size) != (b.base, b.length, b.size):
        return None
    ours, theirs = a.array().T, b.array().T

    def refined(labels: NDArray[np.int64]) -> NDArray[np.int64] | None:
        """Number the classes of a's words and then b's; or None, if the codes differ in one."""
        counts = np.bincount(labels)
        if (counts != 2 * np.bincount(labels[: a.size], minlength=len(counts))).any():
            return None
        return np.asarray(np.cumsum(counts > 0)[labels])

    stack = [(list[int](), refined(np.count_nonzero(np.hstack([ours, theirs]), axis=0)))]
    while stack:
        order, classes = stack.pop()
        if classes is not None and order:
            classes = refined(classes * a.base + np.r_[ours[order[-1]], theirs[len(order) - 1]])
        if classes is not None:
            if len(order) == a.length:
                return order
            stack += [([*order, i], classes) for i in reversed(range(a.length)) if i not in order]
            tick()
    return None
