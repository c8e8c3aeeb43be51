"""`carole compile`: fill the cache of machine code, so that no later search has to wait for it."""

import logging
import operator
from collections.abc import Callable
from time import perf_counter

import carole
from carole.cli.console import Exit, complain
from carole.core.command import command
from carole.core.options import Jobs
from carole.support.clock import log


def listed_games() -> None:
    carole.number(9, jobs=1)
    carole.number(9, minimize="mean", jobs=1)
    carole.number(9, fixed=True, jobs=1)
    carole.mastermind(3, 6, fixed=True, jobs=1, check=False)


def dense_games() -> None:
    carole.bits(5, jobs=1)
    carole.bits(4, minimize="mean", jobs=1)


def general_games() -> None:
    game = carole.Game(range(9), range(1, 9), operator.gt, costs=lambda question: question % 4 + 1)
    carole.solve(game, jobs=1)
    carole.solve(game, minimize="mean", jobs=1)


def guessing_bits() -> None:
    carole.bits(6, fixed=True, jobs=1)
    for strategy in ("try-possible", "minimizing", "minimizing-as-printed"):
        carole.bits(4, strategy=strategy, jobs=1)


def liar_games() -> None:
    carole.liar(100, lies=2, jobs=1)
    carole.liar(50, lies=1, ask="threshold", jobs=1)

    # Only large problems call this.
    from carole.search.liar.threshold import carry_over, new_memo

    carry_over(new_memo(64).entries[1:1], 0, new_memo(64))


def codes() -> None:
    import numpy as np  # The command line starts without it.

    carole.code.cover(5, jobs=1)
    carole.code.pack(8, 3, jobs=1)

    # Only large problems call these.
    from carole.exact.codes.kernels import relax, tally_long, tally_short
    from carole.search.codes.kernels import walsh

    words = np.arange(64, dtype=np.int64)
    relax(words.astype(np.uint8), 37, 32, 0, 64)
    tally_short(words, words, np.zeros(65 * 128, np.int64))
    tally_long(words.reshape(-1, 2, 2), words.reshape(-1, 2, 2), np.zeros(129, np.int64))
    walsh(words)


def cards() -> None:
    carole.cards("least-error", ranks=5, suits=2, simulate=10)


# Between them, these small problems call every kernel. The slowest to compile come first.
FAMILIES: dict[str, Callable[[], None]] = {
    "tables": listed_games,
    "bits, Mastermind and Wordle": dense_games,
    "costs and priors": general_games,
    "the liar game": liar_games,
    "fixed guesses and Davis's strategies": guessing_bits,
    "codes and hats": codes,
    "cards": cards,
}


def compile_family(name: str) -> str:
    """Solve a family's problems with machine code alone. This runs in a worker."""
    from carole.support.jit import switch

    switch.trial = switch.Trial(seconds=0)
    log.setLevel(logging.ERROR)
    FAMILIES[name]()
    return name


@command("compile")
def compile_all(*, jobs: Jobs = None) -> int:
    """Compile every search for this machine now, instead of when it is first needed."""
    from carole.search.parallel.workers import completed, workers
    from carole.support.jit import store

    folder = store.cache_folder("carole.search.kernels.memo")
    if folder is None:
        complain("There is no folder to keep machine code in. Set NUMBA_CACHE_DIR to name one.")
        return Exit.BAD_INPUT
    complain("Compiling all the searches for this machine: a few minutes, this once.")
    start = perf_counter()
    with workers(jobs) as pool:
        for done in completed([pool.submit(compile_family, name) for name in FAMILIES]):
            print(f"Ready after {perf_counter() - start:.0f} s: {done.result()}", flush=True)
    print(f"The machine code is in {folder.parent}.")
    return Exit.ANSWERED
