"""What the functions of `bits.py` compile to."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from dreadfield.engine.jit.bits import bit_count, highest_bit, lowest_bit, nonzero_bits

_WORD = ir.IntType(64)


def _emit_count(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


def _emit_lowest(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], ir.IntType(1)(0))


def _emit_highest(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.sub(_WORD(63), builder.ctlz(args[0], ir.IntType(1)(0)))


for _function, _emit in ((bit_count, _emit_count), (lowest_bit, _emit_lowest), (highest_bit, _emit_highest)):
    type_callable(_function)(lambda _context: lambda bits: types.int64(types.int64))
    lower_builtin(_function, types.int64)(_emit)


@type_callable(nonzero_bits)  # type: ignore[untyped-decorator]
def _type_nonzero(_context: Any) -> Any:
    return lambda numbers: types.int64 if isinstance(numbers, types.NestedArray) and numbers.nitems < 64 else None


@lower_builtin(nonzero_bits, types.NestedArray)  # type: ignore[untyped-decorator]
def _emit_nonzero(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    vector = ir.VectorType(context.get_data_type(kind.dtype), kind.nitems)
    data = builder.bitcast(context.make_array(kind)(context, builder, args[0]).data, vector.as_pointer())
    flags = builder.icmp_signed("!=", builder.load(data, align=1), vector(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(kind.nitems)), _WORD)
