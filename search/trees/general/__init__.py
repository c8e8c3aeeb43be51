"""The kernels for games with costs, priors, or cells that allow several replies.

Weights and costs are whole numbers, and may be 0. A *slot* is one reply to one question. A set has
one word more than its bits need, for its *cap*: the most that play on it may still cost, or NO_CAP.

Read `survey` and `search` first. `board` packs a game for them, and `explorer` drives them. `tree`
and `proof` turn what they found into a certificate, whose lemmas are chosen by the kernels in
`hard_sets` and `totals`. Where sums may outgrow 64 bits the game is *wide*, and `wide` runs the
same kernels uncompiled on Python's integers.
"""

NO_CAP = -1
OVER = -1  # in place of a bound: play does not go on after this reply
PACE = 1  # the fuel for one operation; it is more when the kernels run uncompiled
