"""Reading and copying records quickly from Python. NumPy's own ways take several microseconds each."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np

from dreadfield.engine.jit.records import R, dtype_of

field: Callable[[Any, str], Any] = np.void.__getitem__
"""`field(record, "name")` is `record.name`."""


@cache
def field_names(layout: type) -> tuple[str, ...]:
    """In the order of memory, which is that of `tolist`."""
    return dtype_of(layout).names or ()


def copy_of(record: R) -> R:
    """NumPy would copy a field at a time."""
    source: Any = record
    return cast(R, np.frombuffer(bytearray(np.frombuffer(source, np.uint8)), source.dtype)[0])
