"""Leaner machine code than Numba's own for three things that rules do all the time. `bitcode.py` is the only user.

Counting from the end of an array took about half of a rule's instructions. So in compiled code only a literal index
may be negative, and no bound of a slice. A bounds check catches any other negative index.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.cpython import slicing

_wrap_index, _cast = slicing.fix_index, BaseContext.cast


def _fix_index(builder: Any, index: Any, size: Any) -> Any:
    return _wrap_index(builder, index, size) if isinstance(index, ir.Constant) else index


def _fix_slice(builder: Any, bounds: Any, size: Any) -> None:
    bounds.stop = builder.select(builder.icmp_signed("<", bounds.stop, size), bounds.stop, size)


def _cast_without_branch(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """LLVM turns a flag into a float with a jump, which the processor cannot foresee. Empty assembly hides the flag."""
    if given != types.boolean or not isinstance(wanted, types.Float):
        return _cast(context, builder, value, given, wanted)
    word = ir.IntType(32)
    hidden = builder.asm(ir.FunctionType(word, [word]), "", "=r,0", [builder.zext(value, word)], side_effect=False)
    hidden.attributes |= {"readnone", "nounwind"}
    return builder.sitofp(hidden, context.get_value_type(wanted))


@contextmanager
def lean_lowering() -> Iterator[None]:
    before = slicing.fix_index, slicing.fix_slice, BaseContext.cast
    slicing.fix_index, slicing.fix_slice, BaseContext.cast = _fix_index, _fix_slice, _cast_without_branch
    try:
        yield
    finally:
        slicing.fix_index, slicing.fix_slice, BaseContext.cast = before
