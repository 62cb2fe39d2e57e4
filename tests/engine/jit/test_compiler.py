"""The cache of compiled code, and what a kernel may be given."""

import os
import subprocess
import sys

import numpy as np
import pytest

from dreadfield.engine.jit import cache
from dreadfield.engine.jit.compiler import Kernel, rule
from dreadfield.engine.jit.records import COMPILED, new, new_array
from dreadfield.engine.model.enums import Result
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.flow.victory import score_of
from dreadfield.envs.games import Game, find_waiting

pytestmark = pytest.mark.skipif(not COMPILED, reason="nothing is compiled")

CALLEE = """
from dreadfield.engine.jit.compiler import rare_rule

@rare_rule
def answer(number: int) -> int:
    return number + {}
"""
CALLER = """
from dreadfield.engine.jit.compiler import Ints, kernel, rule
import dreadfield.callee as callee

@rule
def twice(number: int) -> int:
    return callee.answer(callee.answer(number))

@kernel
def ask(numbers: Ints, place: int) -> int:
    return twice(numbers[place])
"""


def test_the_cache_holds_the_code_that_was_loaded_whatever_is_edited_later(tmp_path):
    folder = tmp_path / "dreadfield"
    folder.mkdir()
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(CALLEE.format(1))

    def run(between="pass", place=0, **environment):
        script = f"import numpy; from dreadfield.caller import ask; {between}; print(ask(numpy.arange(9)[:2], {place}))"
        environment = os.environ | {"DREADFIELD_CACHE": str(tmp_path / "cache"), "NUMBA_BOUNDSCHECK": "0"} | environment
        done = subprocess.run([sys.executable, "-Bc", script], cwd=tmp_path, env=environment, capture_output=True)
        return done.stdout.strip(), b"Compiling dreadfield.caller" in done.stderr, b"IndexError" in done.stderr

    assert run(f"open('dreadfield/callee.py', 'w').write({CALLEE.format(5)!r})") == (b"2", True, False)
    assert run() == (b"10", True, False)
    assert run() == (b"10", False, False)
    assert len(list((tmp_path / "cache").glob("twice-*.rule"))) == 1
    assert run(place=3, NUMBA_BOUNDSCHECK="1") == (b"", True, True)


@rule
def doubled(number: int) -> int:
    return 2 * number


def quadrupled(number: int) -> int:
    return doubled(doubled(number))


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-1] + b"?"])
def test_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("DREADFIELD_CACHE", str(tmp_path))
    assert Kernel(quadrupled)(3) == 12
    entries = [*tmp_path.glob("*.rule"), *tmp_path.glob("*.kernel")]
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    assert [cache.read(entry.name) for entry in entries] == [None, None]
    assert Kernel(quadrupled)(4) == 16
    assert all(cache.read(entry.name) for entry in entries)


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch, capsys):
    (tmp_path / "a-file").write_text("mine")
    monkeypatch.setenv("DREADFIELD_CACHE", str(tmp_path / "a-file"))
    assert Kernel(quadrupled)(3) == 12
    assert capsys.readouterr().err.count("Set DREADFIELD_CACHE") == 1
    assert (tmp_path / "a-file").read_text() == "mine"


def test_a_kernel_reads_a_record_in_place_and_refuses_any_other_kind():
    state = new_array(State, 3)[2]
    state.banked[1] = 41
    references = sys.getrefcount(state)
    assert [score_of(state, side) for side in (0, 1)] == [0, 41]
    assert sys.getrefcount(state) == references
    for wrong in (new(Unit), np.zeros(3), None):
        with pytest.raises(TypeError):
            score_of(wrong, 0)


def test_a_kernel_refuses_an_array_that_it_would_misread():
    games, numbers = new_array(Game, 4), np.zeros(8, np.int64)
    games["state"]["result"] = Result.UNDECIDED
    assert find_waiting(games, False, numbers) == find_waiting(games, rival=False, numbers=numbers) == 4
    frozen = np.frombuffer(numbers.tobytes(), np.int64)
    for wrong in (numbers[::2], numbers.astype(float), numbers.astype(">i8"), numbers.reshape(2, 4), frozen):
        with pytest.raises(TypeError):
            find_waiting(games, False, wrong)
    for wrong in (games[::2], new_array(State, 4), games[0]):
        with pytest.raises(TypeError):
            find_waiting(wrong, False, numbers)
