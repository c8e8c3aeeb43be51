"""The instructions in LLVM. Each is described, and said in Python, where it is declared.

LLVM turns a value of `Lanes` into whatever registers the processor has, so this is portable.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from carole.support.jit.machine import BLOCK, LANES

BIT = ir.IntType(1)
INT32 = ir.IntType(32)
WORD = ir.IntType(64)
VECTOR = ir.VectorType(WORD, LANES)
BYTES = ir.VectorType(ir.IntType(8), BLOCK)


class LanesType(types.Type):  # type: ignore[misc]
    """What numba calls a vector of LANES words."""


lanes = LanesType("Lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def llvm(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Call one of LLVM's intrinsic functions, whose result has the type `result`."""
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def broadcast(builder: Any, value: Any) -> Any:
    """A number in every lane. Lanes stay as they are."""
    if value.type == VECTOR:
        return value
    first = builder.insert_element(VECTOR(None), value, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, LANES)(None))


def as_intrinsic(typed: Callable[..., Any], operands: int) -> Callable[..., Any]:
    """An intrinsic of one to three operands. `typed` gives its signature and its generator."""
    # numba reads the number of operands from the signature, so each needs its own function.
    by_arity = {
        1: lambda context, a: typed(a),
        2: lambda context, a, b: typed(a, b),
        3: lambda context, a, b, c: typed(a, b, c),
    }
    compiled: Callable[..., Any] = intrinsic(by_arity[operands])
    return compiled


def emitter(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(builder, a, ...)` callable in kernels. An array arrives as its address."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            value = emit(builder, *operands)
            return context.get_dummy_value() if result == types.none else value

        def typed(*kinds: Any) -> Any:
            widened = (types.int64 if isinstance(k, types.Integer) else k for k in kinds)
            return result(*widened), generate

        return as_intrinsic(typed, operands=emit.__code__.co_argcount - 1)

    return define


@emitter(types.int64)
def widen(builder: Any, number: Any) -> Any:
    return number


@emitter(types.int64)
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@emitter(types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.cttz(word, BIT(1))


@emitter(types.none)
def prefetch(builder: Any, array: Any, at: Any) -> None:
    address = builder.bitcast(builder.gep(array, [at]), ir.IntType(8).as_pointer())
    hints = (INT32(0), INT32(3), INT32(1))  # for reading; keep it close; data and not code
    llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, *hints)


@emitter(lanes)
def repeat(builder: Any, value: Any) -> Any:
    return broadcast(builder, value)


@emitter(lanes)
def load(builder: Any, array: Any, at: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(array, [at]), VECTOR.as_pointer()), align=8)


@emitter(types.none)
def save(builder: Any, array: Any, at: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(builder.gep(array, [at]), VECTOR.as_pointer()), align=8)


@emitter(lanes)
def gather(builder: Any, array: Any, indexes: Any) -> Any:
    result = VECTOR(None)
    for lane in map(INT32, range(LANES)):
        address = builder.gep(array, [builder.extract_element(indexes, lane)])
        result = builder.insert_element(result, builder.load(address), lane)
    return result


@emitter(lanes)
def popcounts(builder: Any, words: Any) -> Any:
    return llvm(builder, "llvm.ctpop.v8i64", VECTOR, words)


@emitter(lanes)
def exceeds(builder: Any, a: Any, b: Any) -> Any:
    return builder.sext(builder.icmp_signed(">", a, broadcast(builder, b)), VECTOR)


@emitter(types.int64)
def lanes_below(builder: Any, a: Any, b: Any) -> Any:
    below = builder.icmp_signed("<", a, broadcast(builder, b))
    return builder.zext(builder.bitcast(below, ir.IntType(LANES)), WORD)


@emitter(lanes)
def larger(builder: Any, a: Any, b: Any) -> Any:
    return llvm(builder, "llvm.smax.v8i64", VECTOR, a, b)


@emitter(lanes)
def smaller(builder: Any, a: Any, b: Any) -> Any:
    return llvm(builder, "llvm.smin.v8i64", VECTOR, a, b)


@emitter(types.int64)
def largest(builder: Any, a: Any) -> Any:
    return llvm(builder, "llvm.vector.reduce.smax.v8i64", WORD, a)


@emitter(types.int64)
def smallest(builder: Any, a: Any) -> Any:
    return llvm(builder, "llvm.vector.reduce.smin.v8i64", WORD, a)


@emitter(types.int64)
def peek(builder: Any, array: Any, at: Any) -> Any:
    return builder.load_atomic(builder.gep(array, [at]), "acquire", 8, typ=WORD)


@emitter(types.none)
def publish(builder: Any, array: Any, at: Any, value: Any) -> None:
    builder.store_atomic(value, builder.gep(array, [at]), "release", 8)


@emitter(types.int64)
def add_to(builder: Any, array: Any, at: Any, amount: Any) -> Any:
    return builder.atomic_rmw("add", builder.gep(array, [at]), amount, "monotonic")


@emitter(types.int64)
def exchange(builder: Any, word: Any, expected: Any, value: Any) -> Any:
    outcome = builder.cmpxchg(word, expected, value, "acq_rel", "acquire")
    return builder.zext(builder.extract_value(outcome, 1), WORD)


@emitter(types.int64)
def at(builder: Any, array: Any, index: Any) -> Any:
    return builder.load(builder.gep(array, [index]))


@emitter(types.none)
def relax_blocks(builder: Any, table: Any, at: Any, column: Any) -> None:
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


def define_operator(symbol: Any, name: str) -> None:
    """Define an operator with lanes on its left, and lanes or a number on its right."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, name)(values[0], broadcast(builder, values[1]))

    rights = (lanes, types.int64)
    type_callable(symbol)(lambda _: lambda a, b: lanes if a == lanes and b in rights else None)
    for right in rights:
        lower_builtin(symbol, lanes, right)(generate)


for _name in ("add", "sub", "mul", "and_", "or_"):
    define_operator(getattr(operator, _name), _name)
    define_operator(getattr(operator, "i" + _name.rstrip("_")), _name)
