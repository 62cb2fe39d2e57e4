"""Reading a stretch of a float array as a record, so that its columns have names."""

from collections.abc import Callable
from typing import Annotated, Any, cast

import numba
import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable

from dreadfield.engine.jit.compiler import Floats
from dreadfield.engine.jit.records import R, dtype_of, readable

Column = Annotated[float, np.float32]


def overlay_of(layout: type[R]) -> Callable[[Floats, int], R]:
    """A function, for rules to call, that lays a record of Columns over an array from an index on."""
    dtype = dtype_of(cast(Any, layout))
    record = numba.from_dtype(dtype)

    def overlay(floats: Floats, start: int) -> R:
        return cast(R, floats[start : start + dtype.itemsize // 4].view(readable(dtype))[0])

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        return builder.bitcast(builder.gep(data, [args[1]]), context.get_value_type(record))

    type_callable(overlay)(lambda _context: lambda floats, start: record(floats, types.int64))
    lower_builtin(overlay, types.Array, types.int64)(emit)
    return overlay
