"""Packing a game into the bitsets that the kernels work on."""

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Game, Kinds, require_memory
from carole.search.trees.bitset.board import Board
from carole.support.clock import Clock
from carole.support.jit.machine import LANES, Ints

CELLS_PER_TICK = 2**24


def pack_bits(bits: NDArray[np.bool]) -> Ints:
    """Along the last axis, 64 truth values to a word."""
    *shape, size = bits.shape
    packed = np.zeros((*shape, -(-size // 64) * 8), np.uint8)
    packed[..., : -(-size // 8)] = np.packbits(bits, axis=-1, bitorder="little")
    return packed.view("<i8")


def pack_board(game: Game, kinds: Kinds, weighted: bool, memory: int, clock: Clock) -> Board:
    widths = np.array([len(replies) for replies in game.replies])
    origins = np.argsort(-widths, kind="stable")
    seats, fillers = np.argsort(origins), -len(origins) % LANES
    widths = np.concatenate([widths[origins], np.ones(fillers, np.int64)])
    origins = np.concatenate([origins, np.zeros(fillers, np.int64)])
    sizes = widths[::LANES] * LANES
    blocks = np.concatenate([[0], np.cumsum(sizes)])
    words, slots = -(-len(kinds.rows) // 64), int(blocks[-1])
    require_memory(8 * words * slots, memory)

    block = np.repeat(np.arange(len(sizes)), sizes)
    reply, lane = np.divmod(np.arange(slots) - blocks[block], LANES)
    question = block * LANES + lane
    rows = kinds.rows
    in_order = np.array_equal(rows, np.arange(len(game.secrets)))
    masks, stride = np.empty((words, slots), np.int64), CELLS_PER_TICK // len(game.secrets)
    for start in range(0, slots, stride):
        clock.tick()
        chunk = slice(start, start + stride)
        codes = game.codes[origins[question[chunk]]]
        given = (codes if in_order else codes[:, rows]) == reply[chunk, None].astype(codes.dtype)
        masks[:, chunk] = pack_bits(given).T
    if game.wins is not None:
        masks[:, reply == game.wins[origins[question]]] = 0
    # A block is filled up with questions to which every secret gives the first reply.
    masks[:, question >= len(seats)] = 0
    masks[:, (question >= len(seats)) & (reply == 0)] = pack_bits(rows >= 0)[:, None]

    weights = kinds.weights if weighted else np.ones_like(rows)
    related = np.bincount(kinds.owners)[kinds.owners] > 1
    special, extra = related | (weights > 1), weights - ~related
    planes = extra >> np.arange(int(extra.max()).bit_length())[:, None] & 1
    return Board(
        masks,
        blocks,
        widths,
        seats,
        origins,
        rows,
        kinds.owners,
        weights,
        pack_bits(related),
        pack_bits(special),
        pack_bits(planes == 1),
        game.free,
        not special.any(),
    )
