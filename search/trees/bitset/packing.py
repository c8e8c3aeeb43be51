"""Packing a game into the bitsets that the kernels work on."""

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Game, Kinds, require_memory
from carole.search.trees.bitset.board import Board
from carole.support.clock import Clock
from carole.support.jit.machine import LANES, Ints

CELLS_PER_TICK = 2**24  # of the table, that are packed between two looks at the clock


def pack_bits(bits: NDArray[np.bool]) -> Ints:
    """Turn the last axis of an array of truth values into a set."""
    *shape, size = bits.shape
    packed = np.zeros((*shape, -(-size // 64) * 8), np.uint8)
    packed[..., : -(-size // 8)] = np.packbits(bits, axis=-1, bitorder="little")
    return packed.view("<i8")


def pack_masks(game: Game, rows: Ints, origins: Ints, blocks: Ints, clock: Clock) -> Ints:
    """The `masks` of a Board that has these rows, origins and blocks."""
    slots = int(blocks[-1])
    # For each slot: its block, its reply and its question.
    block = np.repeat(np.arange(len(blocks) - 1), np.diff(blocks))
    reply, lane = np.divmod(np.arange(slots) - blocks[block], LANES)
    question = block * LANES + lane

    masks = np.empty(((len(rows) + 63) // 64, slots), np.int64)
    in_order = np.array_equal(rows, np.arange(len(game.secrets)))
    stride = CELLS_PER_TICK // len(game.secrets)
    for start in range(0, slots, stride):
        clock.tick()
        chunk = slice(start, start + stride)
        codes = game.codes[origins[question[chunk]]]
        given = (codes if in_order else codes[:, rows]) == reply[chunk, None].astype(codes.dtype)
        masks[:, chunk] = pack_bits(given).T
    if game.wins is not None:
        masks[:, reply == game.wins[origins[question]]] = 0
    # Every secret gives the first reply to a filler, so no search ever asks one.
    is_filler = question >= len(game.replies)
    masks[:, is_filler] = 0
    masks[:, is_filler & (reply == 0)] = pack_bits(np.ones(len(rows), bool))[:, None]
    return masks


def question_order(game: Game) -> Ints:
    """The game's questions as a board numbers them: those with the most replies first."""
    return np.argsort([-len(replies) for replies in game.replies], kind="stable")


def pack_board(game: Game, kinds: Kinds, weighted: bool, memory: int, clock: Clock) -> Board:
    """The board for a game. Unless it is `weighted`, every kind weighs 1."""
    widths = np.array([len(replies) for replies in game.replies])
    order = question_order(game)
    fillers = -len(order) % LANES  # questions that complete the last block
    widths = np.concatenate([widths[order], np.ones(fillers, np.int64)])
    origins = np.concatenate([order, np.zeros(fillers, np.int64)])
    blocks = np.concatenate([[0], np.cumsum(widths[::LANES] * LANES)])
    words = (len(kinds.rows) + 63) // 64
    require_memory(8 * words * int(blocks[-1]), memory)

    weights = kinds.weights if weighted else np.ones_like(kinds.rows)
    related = np.bincount(kinds.owners)[kinds.owners] > 1
    special = related | (weights > 1)
    extra = np.where(related, weights, weights - 1)
    planes = extra >> np.arange(int(extra.max()).bit_length())[:, None] & 1
    return Board(
        masks=pack_masks(game, kinds.rows, origins, blocks, clock),
        blocks=blocks,
        widths=widths,
        seats=np.argsort(order),
        origins=origins,
        rows=kinds.rows,
        owners=kinds.owners,
        weights=weights,
        related=pack_bits(related),
        special=pack_bits(special),
        planes=pack_bits(planes == 1),
        free=game.free,
        plain=not special.any(),
    )
