"""Instructions that numba has no name for: bit counts, and arithmetic on eight numbers at once.

LLVM turns a value of `Lanes` into whatever registers the processor has, so this is portable.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Records: TypeAlias = Any  # an array with named fields
Record: TypeAlias = Any  # one element of such an array
Lanes: TypeAlias = Any

LANES = 8
BIT = ir.IntType(1)
INT32 = ir.IntType(32)
WORD = ir.IntType(64)
VECTOR = ir.VectorType(WORD, LANES)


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


def instruction(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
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

        # numba reads the number of operands from the signature, so each needs its own function.
        by_arity = (
            lambda context, a: typed(a),
            lambda context, a, b: typed(a, b),
            lambda context, a, b, c: typed(a, b, c),
        )
        compiled: Callable[..., Any] = intrinsic(by_arity[emit.__code__.co_argcount - 2])
        return compiled

    return define


@instruction(types.int64)
def widen(builder: Any, number: Any) -> Any:
    """Any whole number as an int64."""
    return number


@instruction(types.int64)
def popcount(builder: Any, word: Any) -> Any:
    """The number of bits that are set."""
    return builder.ctpop(word)


@instruction(types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    """The position of the lowest bit of a word that is not zero."""
    return builder.cttz(word, BIT(1))


@instruction(types.none)
def prefetch(builder: Any, array: Any, at: Any) -> None:
    """Start to fetch array[at] into the processor's cache, without waiting for it."""
    address = builder.bitcast(builder.gep(array, [at]), ir.IntType(8).as_pointer())
    hints = (INT32(0), INT32(3), INT32(1))  # for reading; keep it close; data and not code
    llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, *hints)


@instruction(lanes)
def repeat(builder: Any, value: Any) -> Any:
    """The same number in every lane."""
    return broadcast(builder, value)


@instruction(lanes)
def load(builder: Any, array: Any, at: Any) -> Any:
    """array[at : at + LANES]."""
    return builder.load(builder.bitcast(builder.gep(array, [at]), VECTOR.as_pointer()), align=8)


@instruction(types.none)
def save(builder: Any, array: Any, at: Any, value: Any) -> None:
    """array[at : at + LANES] = value."""
    builder.store(value, builder.bitcast(builder.gep(array, [at]), VECTOR.as_pointer()), align=8)


@instruction(lanes)
def gather(builder: Any, array: Any, indexes: Any) -> Any:
    """array[i] for the i in each lane."""
    result = VECTOR(None)
    for lane in map(INT32, range(LANES)):
        address = builder.gep(array, [builder.extract_element(indexes, lane)])
        result = builder.insert_element(result, builder.load(address), lane)
    return result


@instruction(lanes)
def popcounts(builder: Any, words: Any) -> Any:
    """The number of bits that are set, in each lane."""
    return llvm(builder, "llvm.ctpop.v8i64", VECTOR, words)


@instruction(lanes)
def exceeds(builder: Any, a: Any, b: Any) -> Any:
    """All ones in the lanes where a > b, which is -1; zero in the others."""
    return builder.sext(builder.icmp_signed(">", a, broadcast(builder, b)), VECTOR)


@instruction(types.int64)
def lanes_below(builder: Any, a: Any, b: Any) -> Any:
    """A bit for each lane where a < b."""
    below = builder.icmp_signed("<", a, broadcast(builder, b))
    return builder.zext(builder.bitcast(below, ir.IntType(LANES)), WORD)


@instruction(lanes)
def larger(builder: Any, a: Any, b: Any) -> Any:
    """The larger of a and b, in each lane."""
    return llvm(builder, "llvm.smax.v8i64", VECTOR, a, b)


@instruction(lanes)
def smaller(builder: Any, a: Any, b: Any) -> Any:
    """The smaller of a and b, in each lane."""
    return llvm(builder, "llvm.smin.v8i64", VECTOR, a, b)


@instruction(types.int64)
def largest(builder: Any, a: Any) -> Any:
    """The largest number in any lane."""
    return llvm(builder, "llvm.vector.reduce.smax.v8i64", WORD, a)


@instruction(types.int64)
def smallest(builder: Any, a: Any) -> Any:
    """The smallest number in any lane."""
    return llvm(builder, "llvm.vector.reduce.smin.v8i64", WORD, a)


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
