"""Having the kernels write an adversary, and searching again for what the memo has dropped."""

import numpy as np

from carole.search.explorer import Explorer
from carole.search.kernels import DONE, FORGOTTEN
from carole.search.kernels.lemmas import write_lemmas
from carole.search.kernels.machine import Ints
from carole.search.kernels.memo import recall
from carole.search.kernels.proof import PINNED, Proof, choose_lemmas, new_proof, rewind
from carole.search.kernels.text import drain
from carole.search.solver import SLICE


def entry_for(explorer: Explorer, candidates: Ints, depth: int, limit: int) -> int:
    """An entry that settles whether the candidates cost less than `limit`."""
    _, low, high, _ = recall(explorer.memo, candidates, depth)
    if low < limit <= high or low < high < limit:
        explorer.settle(candidates, depth, limit)
    return recall(explorer.memo, candidates, depth)[0]


def choose(explorer: Explorer, proof: Proof) -> Proof:
    while True:
        explorer.pinned = proof.demands
        explorer.clock.tick()
        tools = explorer.board, explorer.survey, explorer.counting, explorer.memo
        code = choose_lemmas(*tools, proof, explorer.worst, SLICE)
        if code == DONE:
            return proof
        if code == FORGOTTEN:
            depth, limit = int(proof.run["depth"][0]), int(proof.run["limit"][0])
            at = entry_for(explorer, proof.part, depth, limit)
            if more := len(explorer.memo.entries) - len(proof.demands):
                longer = (
                    np.append(a, np.zeros(more, a.dtype)) for a in (proof.demands, proof.lemmas)
                )
                proof = proof._replace(demands=next(longer), lemmas=next(longer))
            proof.demands[at] = proof.demands[at] or PINNED


def write_adversary(explorer: Explorer, depth: int, bound: int) -> bytes:
    """The lemmas that prove a bound which the search has reached, and counting does not."""
    root = entry_for(explorer, explorer.everyone, depth, bound)
    proof = choose(explorer, new_proof(explorer.board, explorer.memo, root, bound))
    tools = explorer.board, explorer.survey, explorer.stubborn, explorer.memo
    pieces, code = [b"["], None
    rewind(proof)
    drain(explorer.text)
    while code != DONE:
        explorer.clock.tick()
        code = write_lemmas(*tools, proof, explorer.text, SLICE)
        pieces.append(drain(explorer.text))
    return b"".join([*pieces, b"]"])
