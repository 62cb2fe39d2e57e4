"""The one operation that the compiled network is made of: a weighted sum of some rows of a matrix.

It is spelt out in LLVM's vectors, which keeps the sums in registers. Each output is one chain of fused multiply-adds in
a fixed order, so every processor gives the same bits, however wide its vectors are.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from dreadfield.agents.neural.weights import MAX_WIDTH
from dreadfield.engine.jit.compiler import FloatRows, Floats, before_compiling, rule, shared_kernel
from dreadfield.engine.jit.fingerprints import digest
from dreadfield.engine.jit.overlay import Column
from dreadfield.engine.jit.records import Large, Length, Record

LANES = 16
"""Rows are padded to a multiple of so many numbers, which is a cache line."""
RELU, LINEAR = 0.0, -np.inf
"""The floor under a layer's outputs."""
_MOST_TERMS = 6 * MAX_WIDTH + 1


class Terms(Record):
    """A sum to be worked out. Most of a layer's inputs are zero, and only the others are listed."""

    count: Large
    starts: Annotated[list[Large], Length(_MOST_TERMS)]
    """Where each row begins in the matrix, read flat."""
    factors: Annotated[list[Column], Length(_MOST_TERMS)]


def _tile_of(lines: int) -> Callable[..., None]:
    """A function, for kernels to call, that works out so many cache lines of outputs, from `column` on."""
    emitter = digest(Path(__file__).read_bytes())

    def tile(matrix: Any, starts: Any, factors: Any, base: Floats, out: Floats, column: int, floor: float) -> None:
        assert emitter  # A closure is part of a kernel's fingerprint, so an edit to `emit` compiles it again.
        columns = column + np.arange(lines * LANES)
        out[columns] = np.fmax(floor, base[columns] + factors @ matrix.ravel()[starts[:, None] + columns])

    before_compiling(partial(_teach, tile, lines))
    return tile


def _teach(tile: Callable[..., None], lines: int) -> None:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.extending import lower_builtin, type_callable

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        arrays = [context.make_array(signature.args[n])(context, builder, args[n]) for n in range(5)]
        (matrix, starts, factors, base, out), (column, floor) = (array.data for array in arrays), args[5:]
        vector, index = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
        fma = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), f"llvm.fma.v{LANES}f32"
        )

        def vectors_at(numbers: Any) -> list[Any]:
            first = builder.bitcast(builder.gep(numbers, [column]), vector.as_pointer())
            return [builder.gep(first, [index(line)]) for line in range(lines)]

        def spread(number: Any) -> Any:
            first = builder.insert_element(vector(None), number, index(0))
            return builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None))

        sums = [cgutils.alloca_once_value(builder, builder.load(each, align=4)) for each in vectors_at(base)]
        with cgutils.for_range(builder, arrays[1].nitems) as loop:
            start, factor = (builder.load(builder.gep(each, [loop.index])) for each in (starts, factors))
            for total, row in zip(sums, vectors_at(builder.gep(matrix, [start])), strict=True):
                operands = [spread(factor), builder.load(row, align=4), builder.load(total)]
                builder.store(builder.call(fma, operands), total)
        least = spread(builder.fptrunc(floor, ir.FloatType()))
        for total, target in zip(map(builder.load, sums), vectors_at(out), strict=True):
            builder.store(builder.select(builder.fcmp_ordered(">", total, least), total, least), target, align=4)
        return context.get_dummy_value()

    def typer(matrix: Any, starts: Any, factors: Any, base: Any, out: Any, column: Any, floor: Any) -> Any:
        return types.none(matrix, starts, factors, base, out, types.int64, types.float64)

    type_callable(tile)(lambda _context: typer)
    lower_builtin(tile, types.VarArg(types.Any))(emit)


_one_line, _two_lines, _three_lines, _four_lines = map(_tile_of, range(1, 5))


@rule
def add_term(terms: Terms, start: int, factor: float) -> None:
    terms.starts[terms.count], terms.factors[terms.count] = start, factor
    terms.count += factor != 0


@rule
def add_terms(terms: Terms, start: int, stride: int, factors: Floats) -> None:
    """A row for each factor, `stride` apart. A zero is listed and then overwritten: a branch is slower."""
    count = np.uint64(terms.count)
    for factor in factors:
        terms.starts[count], terms.factors[count] = start, factor
        count += np.uint64(factor != 0)
        start += stride
    terms.count = int(count)


@shared_kernel
def add_up(terms: Terms, matrix: FloatRows, base: Floats, out: Floats, floor: float) -> None:
    """Write `base` plus the terms to `out`, at least `floor`, and begin a new sum."""
    starts, factors, column = terms.starts[: terms.count], terms.factors[: terms.count], 0
    while len(out) - column >= 4 * LANES:
        _four_lines(matrix, starts, factors, base, out, column, floor)
        column += 4 * LANES
    if len(out) - column == 3 * LANES:
        _three_lines(matrix, starts, factors, base, out, column, floor)
    elif len(out) - column == 2 * LANES:
        _two_lines(matrix, starts, factors, base, out, column, floor)
    elif len(out) - column == LANES:
        _one_line(matrix, starts, factors, base, out, column, floor)
    terms.count = 0
