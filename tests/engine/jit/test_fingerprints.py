"""A kernel's name in the cache changes with all that its machine code depends on, and with nothing else."""

import sys
from types import ModuleType

import pytest

from dreadfield.engine.jit.records import COMPILED

pytestmark = pytest.mark.skipif(not COMPILED, reason="nothing is compiled")

SOURCE = """
import numpy as np
from dreadfield.engine.jit.compiler import kernel, rare_rule, rule, wide_rule
from dreadfield.engine.jit.records import Named, Record

LIMIT, TABLE, PAIR = 3, np.array([1, 2]), (4, 5.0)

class Colour(Named):
    RED = 0
    BLUE = 1

class Piece(Record):
    height: int

def adding(amount):
    @rule
    def add(number: int) -> int:
        return number + amount
    return add

add = adding(7)

@rule
def inner(piece: Piece, scale: int = 1) -> int:
    "A docstring."
    return add(piece.height * scale + LIMIT + TABLE[0] + PAIR[0] + Colour.RED + 11)

@kernel
def outer(piece: Piece) -> int:
    return inner(piece)
"""


@pytest.fixture
def entry_of(monkeypatch):
    def entry_of(source):
        monkeypatch.setitem(sys.modules, "sample", module := ModuleType("sample"))
        exec(source, vars(module))
        return module.outer.entry

    return entry_of


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 3,", "= 4,"),
        ("[1, 2]", "[1, 3]"),
        ("5.0", "5"),
        ("RED = 0", "RED = 2"),
        ("height: int", "height: bool"),
        ("height: int", "width: float\n    height: int"),
        ("adding(7)", "adding(8)"),
        ("number + amount", "number - amount"),
        ("scale: int = 1", "scale: int = 2"),
        ("+ 11", "+ 12"),
        ("@rule\ndef inner", "@rare_rule\ndef inner"),
        ("@rule\ndef inner", "@wide_rule\ndef inner"),
    ],
)
def test_a_change_to_the_code_or_to_what_it_reads_is_noticed(entry_of, old, new):
    assert entry_of(SOURCE.replace(old, new)) != entry_of(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"), [("A docstring", "Another"), ("add = ", "# A comment\nadd = "), ("BLUE = 1", "BLUE = 2")]
)
def test_any_other_change_costs_no_compiling(entry_of, old, new):
    assert old in SOURCE
    assert entry_of(SOURCE.replace(old, new)) == entry_of(SOURCE)
