"""The instructions of vectors.py, in LLVM."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from carole.search.trees.dense.vectors import WIDTH
from carole.support.jit.emitters import INT32, WORD, as_intrinsic, llvm


class VectorType(types.Type):  # type: ignore[misc]
    """numba's type for WIDTH lanes of so many bits."""

    def __init__(self, bits: int) -> None:
        self.bitwidth = bits
        self.ir = ir.VectorType(ir.IntType(bits), WIDTH)
        super().__init__(f"Vector{bits}")


register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.ir))


def convert(builder: Any, value: Any, kind: Any) -> Any:
    """A vector, or a number in every lane, as a vector of some kind."""
    is_vector = isinstance(value.type, ir.VectorType)
    bits = (value.type.element if is_vector else value.type).width
    if bits != kind.element.width:
        resize = builder.zext if bits < kind.element.width else builder.trunc
        value = resize(value, kind if is_vector else kind.element)
    if is_vector:
        return value
    first = builder.insert_element(kind(None), value, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, WIDTH)(None))


def emitter(result: Callable[[int], Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(builder, kind, a, ...)` callable in kernels. An array arrives as its address.

    `kind` is the vector that fits `a`, and `result` gives the type of the result from its bits.
    """

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def typed(*kinds: Any) -> Any:
            bits = getattr(kinds[0], "dtype", kinds[0]).bitwidth

            def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                if isinstance(kinds[0], types.Array):
                    data = context.make_array(kinds[0])(context, builder, values[0]).data
                    values = [data, *values[1:]]
                value = emit(builder, VectorType(bits).ir, *values)
                return context.get_dummy_value() if value is None else value

            return result(bits)(*map(types.unliteral, kinds)), generate

        return as_intrinsic(typed, operands=emit.__code__.co_argcount - 2)

    return define


def named(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Call one of LLVM's intrinsics on vectors."""
    return llvm(builder, f"llvm.{name}.v{WIDTH}{values[0].type.element}", result, *values)


@emitter(VectorType)
def zeros(builder: Any, kind: Any, like: Any) -> Any:
    return kind(None)


@emitter(VectorType)
def load(builder: Any, kind: Any, array: Any, at: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(array, [at]), kind.as_pointer()), align=1)


@emitter(lambda bits: types.none)
def save(builder: Any, kind: Any, array: Any, at: Any, value: Any) -> None:
    address = builder.bitcast(builder.gep(array, [at]), kind.as_pointer())
    builder.store(convert(builder, value, kind), address, align=1)


@emitter(VectorType)
def equal(builder: Any, kind: Any, a: Any, b: Any) -> Any:
    return builder.sext(builder.icmp_unsigned("==", a, convert(builder, b, kind)), kind)


@emitter(VectorType)
def exceeds(builder: Any, kind: Any, a: Any, b: Any) -> Any:
    return builder.sext(builder.icmp_signed(">", a, convert(builder, b, kind)), kind)


@emitter(VectorType)
def excess(builder: Any, kind: Any, a: Any, b: Any) -> Any:
    return named(builder, "usub.sat", kind, a, convert(builder, b, kind))


@emitter(VectorType)
def larger(builder: Any, kind: Any, a: Any, b: Any) -> Any:
    return named(builder, "umax", kind, a, convert(builder, b, kind))


@emitter(VectorType)
def smaller(builder: Any, kind: Any, a: Any, b: Any) -> Any:
    return named(builder, "umin", kind, a, convert(builder, b, kind))


@emitter(lambda bits: types.int64)
def largest(builder: Any, kind: Any, a: Any) -> Any:
    return builder.zext(named(builder, "vector.reduce.umax", kind.element, a), WORD)


@emitter(lambda bits: types.int64)
def smallest(builder: Any, kind: Any, a: Any) -> Any:
    return builder.zext(named(builder, "vector.reduce.umin", kind.element, a), WORD)


@emitter(lambda bits: types.int64)
def lanes_below(builder: Any, kind: Any, a: Any, b: Any) -> Any:
    below = builder.icmp_unsigned("<", a, convert(builder, b, kind))
    bits = builder.bitcast(below, ir.IntType(WIDTH))
    return bits if bits.type == WORD else builder.zext(bits, WORD)


def define_operator(symbol: Any, name: str) -> None:
    """The result is of the kind on the left. On the right is any vector, or a number."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, name)(values[0], convert(builder, values[1], values[0].type))

    type_callable(symbol)(lambda _: lambda a, b: a if isinstance(a, VectorType) else None)
    for right in (VectorType, types.Integer):
        lower_builtin(symbol, VectorType, right)(generate)


for _name in ("add", "sub", "mul", "and_", "or_"):
    define_operator(getattr(operator, _name), _name)
    define_operator(getattr(operator, "i" + _name.rstrip("_")), _name)
