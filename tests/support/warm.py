"""`python -m tests.support.warm` compiles the largest kernels, so that no two tests do."""

import logging
from concurrent.futures import ProcessPoolExecutor

import carole
from carole.support.budget import cores
from tests.support.games import EXAMPLES

FAULTS = EXAMPLES / "faults.csv"
SEARCHES = [
    lambda: carole.bits(5),
    lambda: carole.number(5),
    lambda: carole.solve(
        carole.read_table(FAULTS, costs="cost", literal=True, weights="cases"), minimize="mean"
    ),
    lambda: carole.tree(FAULTS, costs="cost", weights="cases"),
    lambda: carole.liar(5, lies=1),
    lambda: carole.bits(6, fixed=True),
    lambda: carole.code.cover(5),
]


def run(i):
    logging.disable()
    SEARCHES[i]()


if __name__ == "__main__":
    with ProcessPoolExecutor(min(cores(), len(SEARCHES))) as pool:
        list(pool.map(run, range(len(SEARCHES))))
