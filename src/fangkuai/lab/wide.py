"""`Bits` for Numba: an unsigned LLVM integer of several words, with the operators that the engine uses."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.datamodel.models import PrimitiveModel
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    overload_method,
    register_model,
    type_callable,
)

WORD = ir.IntType(64)


class Wide(types.Type):
    def __init__(self, words: int) -> None:
        self.words = words
        super().__init__(f"Wide{words}")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None


@register_model(Wide)
class _Model(PrimitiveModel):
    """In memory it is packed, since the items of a list are aligned only for a word."""

    def __init__(self, manager: Any, wide: Wide) -> None:
        super().__init__(manager, wide, ir.IntType(64 * wide.words))

    def get_data_type(self) -> Any:
        return ir.LiteralStructType([self.be_type], packed=True)

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.insert_value(self.get_data_type()(None), value, 0)

    def from_data(self, builder: Any, value: Any) -> Any:
        return builder.extract_value(value, 0)

    def load_from_data_pointer(self, builder: Any, ptr: Any, align: int | None = None) -> Any:
        return self.from_data(builder, builder.load(ptr, align=1))


@lower_cast(types.Integer, Wide)
def _widen(context: Any, builder: Any, source: Any, wide: Wide, value: Any) -> Any:
    return builder.zext(context.cast(builder, value, source, types.int64), context.get_value_type(wide))


def _define(functions: tuple[Any, ...], typed: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """`typed` gives a signature, or None, for the types of the arguments. `emit` builds the result."""
    count = typed.__code__.co_argcount
    for function in functions:
        type_callable(function)(lambda context: typed)
        lower_builtin(function, Wide, *[types.Any] * (count - 1))(
            lambda context, builder, signature, arguments: emit(builder, *arguments)
        )


def _of_two(result: Any = None) -> Callable[..., Any]:
    def typed(a: Any, b: Any) -> Any:
        if isinstance(a, Wide) and (a == b or isinstance(b, types.Integer)):
            return (result or a)(a, a)
        return None

    return typed


def _of_one(result: Any = None) -> Callable[..., Any]:
    return lambda a: (result or a)(a) if isinstance(a, Wide) else None


def _by_count(a: Any, count: Any) -> Any:
    return a(a, types.int64) if isinstance(a, Wide) and isinstance(count, types.Integer) else None


def _shift(instruction: Callable[..., Any]) -> Callable[..., Any]:
    def emit(builder: Any, value: Any, count: Any) -> Any:
        # Shifting out every bit is undefined in LLVM, and 0 in Python.
        within = builder.icmp_unsigned("<", count, WORD(value.type.width))
        return builder.select(
            within, instruction(builder, value, builder.zext(count, value.type)), value.type(0)
        )

    return emit


_define((operator.and_, operator.iand), _of_two(), ir.IRBuilder.and_)
_define((operator.or_, operator.ior), _of_two(), ir.IRBuilder.or_)
_define((operator.xor, operator.ixor), _of_two(), ir.IRBuilder.xor)
_define((operator.add, operator.iadd), _of_two(), ir.IRBuilder.add)
_define((operator.sub, operator.isub), _of_two(), ir.IRBuilder.sub)
_define((operator.lshift, operator.ilshift), _by_count, _shift(ir.IRBuilder.shl))
_define((operator.rshift, operator.irshift), _by_count, _shift(ir.IRBuilder.lshr))
_define((operator.eq,), _of_two(types.boolean), lambda builder, a, b: builder.icmp_unsigned("==", a, b))
_define((operator.ne,), _of_two(types.boolean), lambda builder, a, b: builder.icmp_unsigned("!=", a, b))
_define((operator.invert,), _of_one(), ir.IRBuilder.not_)
_define((bool,), _of_one(types.boolean), lambda builder, a: builder.icmp_unsigned("!=", a, a.type(0)))
_define(
    (operator.not_,), _of_one(types.boolean), lambda builder, a: builder.icmp_unsigned("==", a, a.type(0))
)
_define((int,), _of_one(types.int64), lambda builder, a: builder.trunc(a, WORD))


def _counter(emit: Callable[..., Any]) -> Callable[..., Any]:
    """A method of wide and ordinary integers, neither of which is ever negative here."""

    @intrinsic
    def count(context: Any, value: Any) -> Any:
        argument = value if isinstance(value, Wide) else types.int64
        return types.int64(argument), lambda _, builder, __, values: builder.trunc(
            emit(builder, *values), WORD
        )

    return lambda value: lambda value: count(value)


def _length(builder: Any, value: Any) -> Any:
    return builder.sub(value.type(value.type.width), builder.ctlz(value, ir.IntType(1)(0)))


for _kind in (Wide, types.Integer):
    overload_method(_kind, "bit_count", jit_options={"forceinline": True})(_counter(ir.IRBuilder.ctpop))
    overload_method(_kind, "bit_length", jit_options={"forceinline": True})(_counter(_length))
