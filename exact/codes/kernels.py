"""The hot loops of codes. Small jobs do without them, and so without loading numba."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from carole.support.jit import kernel
from carole.support.jit.machine import INT32, WORD, Ints, instruction, llvm, popcount

BLOCK = 32  # So many bytes of a coset table fill one vector register.
BYTES = ir.VectorType(ir.IntType(8), BLOCK)


@instruction(types.none)
def relax_blocks(builder: Any, table: Any, at: Any, column: Any) -> None:
    """Bring table[s] and table[s ^ column] within 1 of each other, for a block of s from `at`."""

    def exchanged(block: Any) -> Any:
        """[i]: block[i ^ column], for the bits of the column that lie within a block."""
        for bit in (1, 2, 4, 8, 16):
            order = ir.VectorType(INT32, BLOCK)([i ^ bit for i in range(BLOCK)])
            wanted = builder.icmp_unsigned("!=", builder.and_(column, WORD(bit)), WORD(0))
            block = builder.select(wanted, builder.shuffle_vector(block, block, order), block)
        return block

    starts = at, builder.xor(at, builder.and_(column, WORD(-BLOCK)))
    places = [builder.bitcast(builder.gep(table, [s]), BYTES.as_pointer()) for s in starts]
    blocks = [builder.load(place, align=1) for place in places]
    for place, own, other in zip(places, blocks, blocks[::-1], strict=True):
        further = builder.add(exchanged(other), BYTES([1] * BLOCK))
        builder.store(llvm(builder, "llvm.umin.v32i8", BYTES, own, further), place, align=1)


@kernel
def relax(table: NDArray[np.uint8], column: int, top: int, start: int, stop: int) -> None:
    """Let the coset weights from start to stop use one more column. `top` is its highest bit."""
    for at in range(start, stop, BLOCK):
        if not at & top:
            relax_blocks(table, at, column)


@kernel
def tally_short(left: Ints, right: Ints, pairs: Ints) -> None:
    """Count the distances between binary words of one int64 each. len(right) is a multiple of 4.

    Counting is the slow step, so two distances a, b share one count, at pairs[128 a + b].
    """
    for word in left:
        for j in range(len(right) >> 2):
            a, b = popcount(word ^ right[4 * j]), popcount(word ^ right[4 * j + 1])
            c, d = popcount(word ^ right[4 * j + 2]), popcount(word ^ right[4 * j + 3])
            pairs[np.uint64(128 * a + b)] += 1
            pairs[np.uint64(128 * c + d)] += 1


@kernel
def tally_long(left: Ints, right: Ints, counts: Ints) -> None:
    """Add to counts[d] the pairs at distance d. Both lists of words are `counting.Packed`."""
    for i in range(len(left)):
        for j in range(len(right)):
            distance = 0
            for limb in range(left.shape[1]):
                differ = 0
                for plane in range(left.shape[2]):
                    differ |= left[i, limb, plane] ^ right[j, limb, plane]
                distance += popcount(differ)
            counts[distance] += 1
