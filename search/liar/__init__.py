"""The liar game: Paul has `q` yes/no questions to find a number, and Carole may tell `k` lies.

Terms
    chip         A candidate number. Only how many there are matters.
    cell         Cell i holds the chips that have been lied about i times, for i = 0..k.
    penny        A chip in cell k: one more reply against it removes it.
    position     The count of chips in each cell. Paul has won when at most one chip is left.
    sums         A position as running sums: sums[i] counts the chips of cells 0..i.
    game         A position with a number of questions. It is won or lost from Paul's side.
    question     How many chips of each cell to ask about. It is kept as the sums after a yes.
    dominates    Has no smaller running sum, and so is at least as hard (monotonicity).
    weight       The ways in which the game can go on: a chip with s lies left has C(q, <=s).
                 Paul loses if the weight is over 2^q (the volume bound).
    translation  The game without the last cell and with three questions fewer. With three chips
                 or more, Paul must win it to win the game itself (Berlekamp).
    quick        Said of a win or a loss that arithmetic shows, with no search.
    verdict      WON, LOST, or OPEN if the search gave up before it knew.
    hopeful      Said of a plan that takes a game with weight to spare for won. See `Plan`.
    theorems     Translation; Spencer's congruences, which sharpen the volume bound; that pennies
                 make no difference while the weight fits; and that a game that fits is won if at
                 most two chips are not pennies. `--exhaustive` turns these four off.
    effort       How many choices one position may try before its verdict is left OPEN.
    fuel         A count of steps over all positions, which limits a call or an attempt.

The order in which to read, for `carole liar 100 --lies 2`
    1. positions  The start has the sums (100, 100, 100). The weight rules out q <= 13.
    2. solver     `LiarSolver.run` attempts the least q that is not known to be lost, here 14.
    3. oracle     `Oracle.decide` says whether a game is won. It sets up and runs the kernel.
    4. kernels    `advance` searches depth first, and builds each question cell by cell.
    5. evidence   A `Plan` makes the oracle's questions into a short strategy for q = 14, and a
                  `Refutation` writes why q = 13 is lost. These two go to the checker.

This case needs no hopeful plan, no uncompiled search and no lemma: 14 questions are few enough for
the compiled kernel, and the whole refutation is that 100 * C(13, <=2) = 9200 is over 2^13.

Afterwards, `turn` plays a strategy with actual numbers, and `carole.drawing.liar` makes it a graph.
`threshold` is a separate search, for one lie and only the questions "Is it at most m?".
"""
