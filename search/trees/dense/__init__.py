"""The kernels for games with thousands of questions, such as bits and Mastermind.

Their candidates soon become few, so a set is a sorted list of secrets, and questions are scored
from the table of replies. Every secret is an object of weight 1. A set is relabelled by a symmetry
of the game before it is looked up, so that the search meets most of its images only once.

Read `board`, `survey` and `search` first. `tree` and `proof` turn what the search left in the
`memo` into a certificate, and `explorer` drives them all from Python. `allowed` serves the games in
which the questions depend on the play so far.
"""

ENDLESS = 1 << 21  # above every cost; a few hundred of them still fit in 32 bits
NONE = -1
