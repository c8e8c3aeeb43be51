"""Proving K(n, 1), A(n, 3) and the hat game; and the covering search beside the general one."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from time import process_time

import numpy as np

import carole
from benchmarks.report import agree, figure, table
from carole.proofs.checker.bounds import refute
from carole.search.codes.coverings import Exhaustion
from carole.search.kernels import DONE
from carole.search.kernels.cover import new_cover, search_cover
from carole.search.kernels.text import drain, new_text
from carole.search.trees.bitset.packing import pack_bits
from carole.subjects.codes.commands import cover, hats, pack


def warm_up(folder: Path) -> None:
    cover(5), pack(8, 3), pack(40, 17), by_set_cover(4, 4)


def best_codes(folder: Path) -> str:
    cases: dict[str, tuple[Callable[[int], carole.Result], Iterable[int]]] = {
        "K(n, 1), n = 1..8": (cover, range(1, 9)),
        "K(n, 1), n = 9..11": (cover, range(9, 12)),
        "A(n, 3), n = 1..9, 12..15": (lambda n: pack(n, 3), [*range(1, 10), *range(12, 16)]),
        "A(n, 3), n = 10, 11": (lambda n: pack(n, 3), [10, 11]),
        "A(n, 5), n = 5..15": (lambda n: pack(n, 5), range(5, 16)),
        "Hats, n = 1..8": (hats, range(1, 9)),
        "Hats with bias 9/10, n = 1..7": (lambda n: hats(n, bias="9/10"), range(1, 8)),
        "Fixed questions for 10^6, 1..5 lies": (
            lambda k: carole.liar(10**6, lies=k, fixed=True),
            range(1, 6),
        ),
    }
    lines = []
    for name, (solve, sizes) in cases.items():
        start, results = process_time(), [solve(n) for n in sizes]
        seconds = process_time() - start
        for result in results:
            agree(result.checked, {"lower": result.lower, "upper": result.upper})
        values = (f"{r.lower}" + f"..{r.upper}" * (r.value is None) for r in results)
        lines.append([name, ", ".join(values), figure(seconds)])
    return table(["Problems", "Checked values or bounds", "CPU s in all"], lines)


def by_set_cover(n: int, size: int) -> int:
    """Refute a smaller covering that holds the word 0, by the general search. Count the steps."""
    holds = Exhaustion(n, 1, 2, [1] * (n + 1)).holds
    holds = holds[:, ~holds[0]]
    problem, text, pieces, code = new_cover(*holds.shape), new_text(2**n), [], None
    problem.sets[:], problem.holders[:] = pack_bits(holds), pack_bits(holds.T)
    while code != DONE:
        code = search_cover(problem, size - 2, text, True, code is None, 2**30)
        pieces.append(drain(text))
    steps = json.loads(b"[%s]" % b"".join(pieces))
    sets = [sum(1 << int(i) for i in np.flatnonzero(row)) for row in holds]
    refute(sets, holds.shape[1], size - 2, 0, steps, "benchmark", lambda: None)
    return len(steps)


def covering_proofs(folder: Path) -> str:
    lines = []
    for n in (5, 6):
        start, result = process_time(), cover(n)
        middle, general = process_time(), by_set_cover(n, int(result.lower))
        times = middle - start, process_time() - middle
        steps = len(json.loads(bytes(result.certificate or b""))["adversary"]["steps"])
        lines.append([f"K({n}, 1) = {result.value}", steps, general, *map(figure, times)])
    headings = ["Claim", "Steps", "Steps by set cover", "CPU s", "CPU s by set cover"]
    return table(headings, lines)


SECTIONS = [best_codes, covering_proofs]
