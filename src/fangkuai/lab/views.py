"""Dataclasses and tuples for Numba: pointers into the words that `layout` packs.

They count no references and check no bounds, so each is valid only while its array is an argument of the
call, and an index into one is never negative.
"""

import operator
from dataclasses import is_dataclass
from typing import Annotated, Any, get_args, get_origin

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.datamodel.models import PrimitiveModel, StructModel
from numba.core.typing.templates import AttributeTemplate, bound_function, infer_getattr
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    register_model,
    type_callable,
    unbox,
)

from ..engine.kernel.tables import Bits, Tables
from .layout import Layout, places
from .wide import WORD, Wide


class RecordView(types.Type):
    def __init__(self, layout: Layout, kind: type) -> None:
        self.layout, self.kind = layout, kind
        super().__init__(f"{kind.__name__}[{layout}]")


class Items(types.Type):
    def __init__(self, layout: Layout, kind: Any) -> None:
        self.layout, self.kind = layout, kind
        super().__init__(f"Items[{numba_type(layout, kind)}]")


def numba_type(layout: Layout, kind: Any) -> Any:
    """The compiled type for an annotation. That of an array is `Annotated[NDArray[...], dimensions]`."""
    if kind == Bits:
        return Wide(layout.words)
    if get_origin(kind) is Annotated:
        array, dimensions = get_args(kind)
        item = get_args(get_args(array)[-1])[0] if get_origin(array) is np.ndarray else get_args(array)[0]
        return types.Array(from_dtype(np.dtype(item)), dimensions, "C")
    if get_origin(kind) is tuple:
        return Items(layout, get_args(kind)[0])
    if isinstance(kind, type) and is_dataclass(kind):
        return RecordView(layout, kind)
    return {int: types.int64, bool: types.boolean}[kind]


@register_model(RecordView)
class _RecordModel(PrimitiveModel):
    def __init__(self, manager: Any, record: RecordView) -> None:
        super().__init__(manager, record, WORD.as_pointer())


@register_model(Items)
class _ItemsModel(StructModel):
    def __init__(self, manager: Any, items: Items) -> None:
        super().__init__(manager, items, [("first", types.CPointer(types.int64)), ("count", types.int64)])


@unbox(RecordView)
@unbox(Items)
def _from_array(kind: RecordView | Items, array: Any, c: Any) -> Any:
    """A record is passed as an array of its words, and a tuple as an array with a row for each item."""
    dimensions = 2 if isinstance(kind, Items) and is_dataclass(kind.kind) else 1
    array_type = types.Array(types.int64, dimensions, "C")
    unboxed = c.unbox(array_type, array)
    if c.context.enable_nrt:
        c.context.nrt.decref(c.builder, array_type, unboxed.value)
    native = c.context.make_array(array_type)(c.context, c.builder, unboxed.value)
    value = native.data
    if isinstance(kind, Items):
        value = cgutils.make_anonymous_struct(c.builder, [value, c.builder.extract_value(native.shape, 0)])
    return NativeValue(value, is_error=unboxed.is_error)


def _read(context: Any, builder: Any, kind: Any, at: Any) -> Any:
    if isinstance(kind, RecordView):
        return at
    if isinstance(kind, Items):
        first, count = builder.gep(at, [builder.load(at)]), builder.load(builder.gep(at, [WORD(1)]))
        return cgutils.make_anonymous_struct(builder, [first, count])
    if isinstance(kind, Wide):
        return builder.load(at, typ=context.get_value_type(kind), align=8)
    return context.cast(builder, builder.load(at), types.int64, kind)


def _field(builder: Any, record: RecordView, first: Any, name: str) -> tuple[Any, Any]:
    kind, offset = places(record.layout, record.kind)[name]
    return numba_type(record.layout, kind), builder.gep(first, [WORD(offset)])


@infer_getattr
class _Attributes(AttributeTemplate):
    key = RecordView

    def generic_resolve(self, record: RecordView, name: str) -> Any:
        place = places(record.layout, record.kind).get(name)
        return place and numba_type(record.layout, place[0])

    @bound_function("record.copy")
    def resolve_copy(self, record: RecordView, arguments: Any, keywords: Any) -> Any:
        return record()


@lower_getattr_generic(RecordView)
def _get(context: Any, builder: Any, record: RecordView, first: Any, name: str) -> Any:
    if record.kind is Tables and hasattr(record.layout, name):
        return WORD(getattr(record.layout, name))  # A shift by a constant is several times as fast.
    return _read(context, builder, *_field(builder, record, first, name))


@lower_setattr_generic(RecordView)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    kind, at = _field(builder, signature.args[0], arguments[0], name)
    stored = kind if isinstance(kind, Wide) else types.int64
    value = context.cast(builder, arguments[1], signature.args[1], stored)
    builder.store(value, builder.bitcast(at, value.type.as_pointer()), align=8)


@lower_builtin("record.copy", RecordView)
def _copy(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The copy is on the stack: it lasts until its function returns or makes this copy again."""
    size = signature.args[0].layout.size(signature.args[0].kind)
    twin = cgutils.alloca_once(builder, WORD, size)
    cgutils.raw_memcpy(builder, twin, arguments[0], WORD(size), 8)
    return twin


@type_callable(len)
def _type_len(context: Any) -> Any:
    return lambda items: types.int64 if isinstance(items, Items) else None


@lower_builtin(len, Items)
def _len(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], 1)


@type_callable(operator.getitem)
def _type_item(context: Any) -> Any:
    def typed(items: Any, index: Any) -> Any:
        return numba_type(items.layout, items.kind)(items, types.int64) if isinstance(items, Items) else None

    return typed


@lower_builtin(operator.getitem, Items, types.int64)
def _item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    items, (value, index) = signature.args[0], arguments
    offset = builder.mul(index, WORD(items.layout.size(items.kind)))
    return _read(
        context, builder, signature.return_type, builder.gep(builder.extract_value(value, 0), [offset])
    )
