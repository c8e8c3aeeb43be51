"""The liar game over any channel and with either goal. `carole.search.liar` has the basic terms.

Terms
    channel   Which replies may be false. In a symmetric one, any of t; with half-lies, only "no".
    goal      To find the number, leaving at most one chip; or to keep at least one chip alive.
    part      The chips of each cell for which one reply is the truth. A move has one for each.
    core      The running sums of a position without its last cell, that of the pennies.
    leaf      One of the t^q ways in which the replies can go.
    waste     The weight of a position, less the most leaves at which some chip can be left.
    width     How many counts of each cell a search may try, before its verdict is left open.
    cut       A linear inequality that every won position obeys.

The order in which to read
    1. rules     The game, and the losses that arithmetic shows.
    2. solver    Narrows the value, by asking an oracle who wins.
    3. waste     The oracle for symmetric channels.
    4. halves    The oracles for half-lies. That for one lie rests on `cuts`.
    5. evidence  Writes an oracle's knowledge as a strategy and an adversary.

Afterwards, `turn` plays a strategy with actual numbers.
"""
