"""The kernels for games with costs, priors, or cells that allow several replies.

Weights and costs are whole numbers, and may be 0. A set has one word more than its bits need, for
its *cap*: the most that play on it may still cost, or NO_CAP.

With Python's integers for words, so that one holds all the bits, this code also runs uncompiled.
"""

NO_CAP = -1
OVER = -1  # in place of a bound: play does not go on after this reply
PACE = 1  # the fuel for one operation
