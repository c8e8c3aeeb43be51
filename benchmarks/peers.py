"""The worst case of a yes/no table by a general library: `python -m benchmarks.peers NAME FILE`.

Each distinct row is a class. Depths are tried upward from the counting bound, and only perfect
trees are admitted. It prints "ready" once its imports are done, then the depth and the seconds.
"""

import csv
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np


def pydl85_fits() -> Callable[[Any, Any, int], bool]:
    from pydl85 import DL85Classifier

    def fits(rows: Any, classes: Any, depth: int) -> bool:
        model = DL85Classifier(max_depth=depth, max_error=1, stop_after_better=True)
        model.fit(rows, classes)
        return bool(getattr(model, "tree_", None)) and bool(model.error_ == 0)

    return fits


def pystreed_fits() -> Callable[[Any, Any, int], bool]:
    from pystreed import STreeDClassifier

    def fits(rows: Any, classes: Any, depth: int) -> bool:
        model = STreeDClassifier(max_depth=depth, cost_complexity=0, upper_bound=0.5)
        model.fit(rows, classes)
        return bool(model.is_fitted()) and bool((model.predict(rows) == classes).all())

    return fits


PEERS = {"pydl8.5": pydl85_fits, "pystreed": pystreed_fits}


def main(name: str, path: str) -> None:
    with Path(path).open(newline="", encoding="utf-8") as file:
        _, *table = csv.reader(file)
    rows = np.unique(np.array([row[1:] for row in table], np.int32), axis=0)
    classes, fits = np.arange(len(rows), dtype=np.int32), PEERS[name]()
    print("ready", flush=True)
    start = perf_counter()
    depth = next(d for d in count((len(rows) - 1).bit_length()) if fits(rows, classes, d))
    print(depth, perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
