"""The traps of Numba's cache, and what a kernel may be given."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numba import TypingError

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
from dreadfield.callee import answer

@rule
def twice(number: int) -> int:
    return answer(answer(number))

@kernel
def ask(numbers: Ints, place: int) -> int:
    return twice(numbers[place])
"""


def test_the_cache_is_used_but_not_after_an_edit_to_a_callee_or_with_bounds_checks(tmp_path):
    folder = tmp_path / "dreadfield"
    folder.mkdir()
    (folder / "caller.py").write_text(CALLER)

    def run(added, place=0, **environment):
        (folder / "callee.py").write_text(CALLEE.format(added))
        script = f"import numpy; from dreadfield.caller import ask; print(ask(numpy.arange(9)[:2], {place}))"
        environment = os.environ | {"DREADFIELD_CACHE": str(tmp_path / "cache"), "NUMBA_BOUNDSCHECK": "0"} | environment
        done = subprocess.run([sys.executable, "-Bc", script], cwd=tmp_path, env=environment, capture_output=True)
        return done.stdout.strip(), b"Compiling" in done.stderr, b"IndexError" in done.stderr

    assert run(1) == (b"2", True, False)
    assert run(1) == (b"2", False, False)
    assert run(5) == (b"10", True, False)
    assert run(5, place=3, NUMBA_BOUNDSCHECK="1") == (b"", True, True)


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
        with pytest.raises((TypeError, TypingError)):
            find_waiting(games, False, wrong)
    for wrong in (games[::2], new_array(State, 4), games[0]):
        with pytest.raises(TypeError):
            find_waiting(wrong, False, numbers)
