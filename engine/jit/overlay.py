"""Reading a stretch of a float array as a record, so that its columns have names."""

from collections.abc import Callable
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from dreadfield.engine.jit.records import R, dtype_of, readable

Column = Annotated[float, np.float32]
OVERLAYS: dict[Callable[..., Any], type] = {}
"""Each overlay that has been made, and its layout."""


def overlay_of(layout: type[R]) -> Callable[[NDArray[np.float32], int], R]:
    """A function, for rules to call, that lays a record of Columns over an array from an index on."""
    dtype = dtype_of(cast(Any, layout))

    def overlay(floats: NDArray[np.float32], start: int) -> R:
        return cast(R, floats[start : start + dtype.itemsize // 4].view(readable(dtype))[0])

    OVERLAYS[overlay] = layout
    return overlay
