"""What the functions of `records.py` that take a whole record compile to."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from dreadfield.engine.jit.records import clear_record, clip_record, copy_record, prefetch, same_record

_VECTOR, _CACHE_LINE = 32, 64
"""In bytes."""
_ZERO = ir.IntType(32)(0)


def _on_two(result: Any) -> Any:
    """The second record may extend the first. Numba would convert it itself, but with a warning of several pages."""

    def typer(one: Any, other: Any) -> Any:
        return result(one, other) if one.fields.items() <= other.fields.items() else None

    return lambda _context: typer


type_callable(copy_record)(_on_two(types.none))


@lower_builtin(copy_record, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _emit_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memcpy(builder, args[0], args[1], cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


@type_callable(clear_record)  # type: ignore[untyped-decorator]
def _type_clear(_context: Any) -> Any:
    return lambda record: types.none


@lower_builtin(clear_record, types.Record)  # type: ignore[untyped-decorator]
def _emit_clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()


type_callable(same_record)(_on_two(types.boolean))
type_callable(clip_record)(lambda _context: lambda record, limit: types.none(record, types.float32))
type_callable(prefetch)(lambda _context: lambda record: types.none)


@lower_builtin(same_record, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _emit_same(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    size, chunk = signature.args[0].size, ir.VectorType(ir.IntType(64), _VECTOR // 8)
    assert size >= _VECTOR
    differences = chunk(None)
    for start in {*range(0, size - _VECTOR, _VECTOR), size - _VECTOR}:
        one, other = (builder.load(cgutils.pointer_add(builder, at, start, chunk.as_pointer()), align=1) for at in args)
        differences = builder.or_(differences, builder.xor(one, other))
    whole = ir.IntType(8 * _VECTOR)
    return builder.icmp_unsigned("==", builder.bitcast(differences, whole), whole(0))


@lower_builtin(clip_record, types.Record, types.float32)  # type: ignore[untyped-decorator]
def _emit_clip(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    count = signature.args[0].size // 4
    vector = ir.VectorType(ir.FloatType(), count)
    place, limit = builder.bitcast(args[0], vector.as_pointer()), builder.insert_element(vector(None), args[1], _ZERO)
    limit, floats = (
        builder.shuffle_vector(limit, limit, ir.VectorType(_ZERO.type, count)(None)),
        builder.load(place, align=4),
    )
    for within, bound in (("<", limit), (">", builder.fneg(limit))):
        floats = builder.select(builder.fcmp_ordered(within, floats, bound), floats, bound)
    builder.store(floats, place, align=4)
    return context.get_dummy_value()


@lower_builtin(prefetch, types.Record)  # type: ignore[untyped-decorator]
def _emit_prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    size, word = signature.args[0].size, _ZERO.type
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for start in (*range(0, size, _CACHE_LINE), size - 1):
        # For reading, into the second cache, as data.
        builder.call(
            fetch, [cgutils.pointer_add(builder, args[0], start, cgutils.voidptr_t), word(0), word(2), word(1)]
        )
    return context.get_dummy_value()
