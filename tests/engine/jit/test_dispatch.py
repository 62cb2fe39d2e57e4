from typing import Annotated

import numpy as np
import pytest

from dreadfield.engine.jit.compiler import kernel, rule
from dreadfield.engine.jit.dispatch import dispatch
from dreadfield.engine.jit.records import COMPILED, Flags, Named, Tabled, dtype_of


class Sum(Tabled):
    DOUBLE = "twice"
    ADD = "plus"
    NEITHER = 3.0


@rule
def double(first: int) -> int:
    return 2 * first


@rule
def add(first: int, second: int) -> int:
    return first + second


def signature(first: int, second: int, which: int) -> int:
    raise NotImplementedError


work_out = dispatch({Sum.DOUBLE: double, Sum.ADD: add}, Sum.rows(str))(signature)


@kernel
def compiled(which: int) -> int:
    return work_out(5, 2, which)


def test_a_table_numbers_its_rows_and_picks_them_by_kind():
    assert [(int(member), member.row) for member in Sum] == [(0, "twice"), (1, "plus"), (2, 3.0)]
    assert Sum.rows(float) == {Sum(2): 3.0}


def test_each_member_gets_its_own_handler_compiled_or_not():
    assert [compiled(0), compiled(1), work_out(5, 2, Sum.DOUBLE), work_out(5, 2, Sum.ADD)] == [10, 7, 10, 7]
    with pytest.raises(LookupError):
        work_out(5, 2, Sum.NEITHER)


def test_a_member_without_a_handler_is_refused():
    with pytest.raises(TypeError, match="NEITHER"):
        dispatch({Sum.DOUBLE: double, Sum.ADD: add}, list(Sum))(signature)


def test_a_handler_with_other_arguments_is_refused():
    def halve(first: float) -> int: ...

    with pytest.raises(TypeError, match="halve must take"):
        dispatch({Sum.DOUBLE: halve}, [Sum.DOUBLE])(signature)


@pytest.mark.skipif(not COMPILED, reason="uncompiled records are all wide")
def test_enumerations_and_sets_of_flags_are_as_wide_as_they_need():
    enumerations = [Named("Many", {f"M{number}": number for number in range(count)}) for count in (128, 129)]
    assert [dtype_of(each) for each in enumerations] == [np.int8, np.int16]
    sets = [Annotated[int, Flags(members)] for members in (7, 8, 31, 32, 63)]
    assert [dtype_of(each) for each in sets] == [np.int8, np.int16, np.int32, np.int64, np.int64]


def test_a_set_of_flags_that_is_too_large_is_refused_where_it_is_declared():
    with pytest.raises(TypeError, match="63 members, not 64"):
        Flags(64)
