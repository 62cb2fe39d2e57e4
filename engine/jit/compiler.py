"""How typed Python becomes machine code: `@rule` for the pieces, `@kernel` for the entry points.

Each rule is compiled by itself, for the types in its annotations, and cached. A kernel links the rules that it reaches
and optimises them as one program. So an edit compiles one rule again, and processes can share out the work.
With `NUMBA_DISABLE_JIT=1` both decorators do nothing.
"""

import functools
import sys
from collections.abc import Callable
from typing import Annotated, Any, Generic, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from dreadfield.engine.jit import cache
from dreadfield.engine.jit.extensions import make_callable
from dreadfield.engine.jit.fingerprints import Function, digest, fingerprint, symbol_of
from dreadfield.engine.jit.machine_code import Linked, compile_rule, processor
from dreadfield.engine.jit.records import COMPILED

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

Floats = Annotated[np.ndarray[Any, np.dtype[np.float32]], types.float32[::1]]
FloatRows = Annotated[np.ndarray[Any, np.dtype[np.float32]], types.float32[:, ::1]]
Doubles = Annotated[np.ndarray[Any, np.dtype[np.float64]], types.float64[::1]]
Ints = Annotated[np.ndarray[Any, np.dtype[np.int64]], types.int64[::1]]
IntRows = Annotated[np.ndarray[Any, np.dtype[np.int64]], types.int64[:, ::1]]
Mask = Annotated[np.ndarray[Any, np.dtype[np.int8]], types.int8[::1]]
Masks = Annotated[np.ndarray[Any, np.dtype[np.int8]], types.int8[:, ::1]]

_RARE: set[Function] = set()
_AREAS = {
    "engine.deal": "the set-up of battles",
    "engine.analysis": "the analysis of positions",
    "engine": "the rules",
    "envs": "the environment",
    "agents": "the players",
    "training": "the training loop",
    "evaluation": "the measurement of games",
}


def rule(function: F) -> F:
    """A function that kernels and other rules may call. Called from Python, it runs uncompiled."""
    if COMPILED:
        # Only a bounds check can raise, and the tests of every call's status would double the code.
        make_callable(function, function, may_raise=bool(numba.config.BOUNDSCHECK))
    return function


def rare_rule(function: F) -> F:
    """A rule that is seldom reached, and so is kept out of its callers' machine code."""
    _RARE.add(function)
    return rule(function)


def rule_entry(function: Function) -> str:
    return f"{function.__name__}-{digest(fingerprint(function).key, symbol_of(function))}.rule"


def rule_code(function: Function) -> bytes:
    """A rule's LLVM bitcode, from the cache if it is there."""
    if (code := cache.read(rule_entry(function))) is None:
        cache.write(rule_entry(function), code := compile_rule(function))
    return code


class Kernel(Generic[P, T]):
    """An entry point: compiled at its first call, cached on disk, and run without the GIL."""

    quiet = False
    """Set by whoever shows the progress of compiling in a way of their own."""

    def __init__(self, function: Callable[P, T], shared: bool = False) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        if shared:
            make_callable(self, function, may_raise=True)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.compiled(*args, **kwargs)

    @functools.cached_property
    def reaches(self) -> tuple[list[Function], list["Kernel[..., Any]"]]:
        """The rules that are linked into it, and the shared kernels that it calls."""
        found = dict.fromkeys(fingerprint(self.function).calls)
        waiting = list(found)
        while waiting:
            if not isinstance(callee := waiting.pop(), Kernel):
                new = [each for each in fingerprint(callee).calls if each not in found]
                found |= dict.fromkeys(new)
                waiting += new
        rules = {symbol_of(each): each for each in found if not isinstance(each, Kernel)}
        return list(rules.values()), [each for each in found if isinstance(each, Kernel)]

    @functools.cached_property
    def entry(self) -> str:
        """Its name in the cache."""
        rules = [(fingerprint(each).key, each in _RARE) for each in self.reaches[0]]
        return f"{self.function.__name__}-{digest(fingerprint(self.function).key, rules, processor())}.kernel"

    @functools.cached_property
    def compiled(self) -> Callable[P, T]:
        for callee in self.reaches[1]:
            callee.compiled  # noqa: B018 - its symbol must exist before this kernel is loaded
        with global_compiler_lock:
            if stored := cache.read(self.entry):
                return cast(Callable[P, T], Linked.load(self.function, stored).entry_point())
            if not self.quiet:
                _announce(area_of(self.function))
            with cache.locked(self.entry):
                stored = cache.read(self.entry)
                linked = Linked.load(self.function, stored) if stored else self._compile()
            return cast(Callable[P, T], linked.entry_point())

    def _compile(self) -> Linked:
        rules = {symbol_of(each): rule_code(each) for each in self.reaches[0]}
        linked = Linked.compile(self.function, rules, {symbol_of(each) for each in self.reaches[0] if each in _RARE})
        cache.write(self.entry, linked.stored())
        return linked


def kernel(function: Callable[P, T]) -> Callable[P, T]:
    """An entry point for Python."""
    return Kernel(function) if COMPILED else function


def shared_kernel(function: Callable[P, T]) -> Callable[P, T]:
    """An entry point that compiled code may call too: by symbol, since linking it in would optimise it again."""
    return Kernel(function, shared=True) if COMPILED else function


def area_of(function: Function) -> str:
    """What a user would call the part of the product that it belongs to."""
    inside = (area for prefix, area in _AREAS.items() if function.__module__.startswith(f"dreadfield.{prefix}."))
    return next(inside, function.__module__)


@functools.cache
def _announce(area: str) -> None:
    print(f"Compiling {area}, to be kept for next time. `dreadfield compile` does every part at once.", file=sys.stderr)
