"""Compiled code does what its Python does, where we generate it in our own way."""

import pickle
import subprocess
import sys
from typing import Annotated

import numpy as np
import pytest

from dreadfield.engine.jit.bits import bit_count, highest_bit, lowest_bit, nonzero_bits
from dreadfield.engine.jit.compiler import FloatRows, Floats, kernel, rule, wide_rule
from dreadfield.engine.jit.overlay import Column, overlay_of
from dreadfield.engine.jit.records import COMPILED, Length, Point, Record, Tiny, new

pytestmark = pytest.mark.skipif(not COMPILED, reason="nothing is compiled")


class Base(Record):
    height: int


class Tower(Base):
    lit: bool
    at: Point
    floors: Annotated[list[Tiny], Length(5)]


class Pair(Record):
    first: Column
    second: Column


pair_at = overlay_of(Pair)


@rule
def raise_by(base: Base, amount: int) -> None:
    base.height += amount


@wide_rule
def scale(cells: Floats, factor: float) -> None:
    for cell in range(len(cells)):
        cells[cell] *= factor


@kernel
def alter(tower: Tower, rows: FloatRows, to: Point, lit: bool, amount: int = 2) -> tuple[int, float, bool]:
    """Every value is written by one name and read by another."""
    tower.height, tower.at, tower.lit = 5, to * 1j, lit
    raise_by(tower, amount)
    upper, cells = tower.floors[2:], rows[1]
    tower.floors[3], cells[2] = 1, 1.0
    upper[1], pair_at(cells, 1).second = 7, 3.0
    tower.floors[-1] = tower.floors[3] + 1
    scale(rows[0], cells[2])
    floors = nonzero_bits(tower.floors)
    bits = 100 * bit_count(floors) + 10 * lowest_bit(floors) + highest_bit(floors)
    return 1000 * tower.height + bits, cells[2] + tower.at.real, not tower.lit


def test_a_kernel_leaves_what_its_python_leaves():
    results = []
    for function in (alter, alter.function):
        tower, rows = new(Tower), np.arange(74, dtype=np.float32).reshape(2, 37)
        results.append((function(tower, rows, 1 + 2j, True), tower.tobytes(), rows.tolist()))
    assert results[0] == results[1]
    assert results[0][0] == (7234, 1.0, False)


def test_arguments_may_be_named_and_may_have_been_pickled():
    rows = pickle.loads(pickle.dumps(np.ones((2, 3), np.float32)))
    references = sys.getrefcount(rows), sys.getrefcount(rows.dtype)
    assert alter(new(Tower), rows, lit=np.False_, to=2, amount=np.int8(3)) == (8234, 3.0, True)
    assert (sys.getrefcount(rows), sys.getrefcount(rows.dtype)) == references


@pytest.mark.parametrize("rest", [(), ("here", True), (0, True, None), (0, True, 1, 1)])
def test_other_arguments_are_refused_before_anything_is_written(rest):
    tower = new(Tower)
    with pytest.raises(TypeError):
        alter(tower, np.ones((2, 3), np.float32), *rest)
    assert tower.height == 0


def test_compiled_code_runs_without_numba():
    script = "import sys, gymnasium as g; e = g.make('dreadfield.envs:Dreadfield-v1', opponent='instinct'); "
    script += "e.reset(); e.step(0); "
    command = [sys.executable, "-c", script + "print('numba' in sys.modules)"]
    assert any(subprocess.check_output(command, text=True) == "False\n" for _first_may_compile in range(2))
