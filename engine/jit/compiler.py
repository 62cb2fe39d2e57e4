"""How typed Python becomes machine code: `@rule` for the pieces, `@kernel` for the entry points.

Each rule is compiled by itself, for the types in its annotations, and cached. A kernel links the rules that it reaches
and optimises them as one program. So an edit compiles one rule again, and processes can share out the work.
With `NUMBA_DISABLE_JIT=1` both decorators do nothing.
"""

import functools
import operator
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

from dreadfield.engine.jit import cache, machine_code
from dreadfield.engine.jit.fingerprints import CALLABLE, LINKER, digest, fingerprint, symbol_of
from dreadfield.engine.jit.records import COMPILED
from dreadfield.engine.jit.signatures import Array, Function

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

Floats = Annotated[np.ndarray[Any, np.dtype[np.float32]], Array(np.float32)]
FloatRows = Annotated[np.ndarray[Any, np.dtype[np.float32]], Array(np.float32, 2)]
Doubles = Annotated[np.ndarray[Any, np.dtype[np.float64]], Array(np.float64)]
Ints = Annotated[np.ndarray[Any, np.dtype[np.int64]], Array(np.int64)]
IntRows = Annotated[np.ndarray[Any, np.dtype[np.int64]], Array(np.int64, 2)]
Mask = Annotated[np.ndarray[Any, np.dtype[np.int8]], Array(np.int8)]
Masks = Annotated[np.ndarray[Any, np.dtype[np.int8]], Array(np.int8, 2)]

_RARE: set[Function] = set()
_WIDE: set[Function] = set()
_LESSONS: list[Callable[[], None]] = []
_LOADING = threading.RLock()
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
    CALLABLE[function] = function
    return function


def rare_rule(function: F) -> F:
    """A rule that is seldom reached, and so is kept out of its callers' machine code."""
    _RARE.add(function)
    return rule(function)


def wide_rule(function: F) -> F:
    """A rule with a long, plain loop over arrays, which the processor may take several items at a time."""
    _WIDE.add(function)
    return rule(function)


def before_compiling(teach: Callable[[], None]) -> None:
    """For a module that teaches Numba something of its own, so that it need not import Numba until then."""
    _LESSONS.append(teach)


def _compile(function: Function, for_python: bool = False) -> bytes:
    from dreadfield.engine.jit.building.bitcode import compile_function

    while _LESSONS:
        _LESSONS.pop()()
    return compile_function(function, for_python)


def rule_entry(function: Function) -> str:
    return f"{function.__name__}-{digest(fingerprint(function).key, symbol_of(function))}.rule"


def rule_code(function: Function) -> bytes:
    """A rule's LLVM bitcode, from the cache if it is there."""
    if (code := cache.read(rule_entry(function))) is None:
        cache.write(rule_entry(function), code := _compile(function))
    return code


def _reached_from(function: Function) -> list[Function]:
    """The rules that it calls, and that they call, and the shared kernels among them."""
    found = dict.fromkeys(fingerprint(function).calls)
    waiting = list(found)
    while waiting:
        if not isinstance(callee := waiting.pop(), Kernel):
            new = [each for each in fingerprint(callee).calls if each not in found]
            found |= dict.fromkeys(new)
            waiting += new
    return list(found)


def _rules_among(reached: list[Function]) -> list[Function]:
    return list({symbol_of(each): each for each in reached if not isinstance(each, Kernel)}.values())


class Kernel(Generic[P, T]):
    """An entry point: compiled at its first call, cached on disk, and run without the GIL."""

    quiet = False
    """Set by whoever shows the progress of compiling in a way of their own."""

    def __init__(self, function: Callable[P, T], shared: bool = False) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        if shared:
            CALLABLE[self] = function

    if TYPE_CHECKING:

        def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T: ...

    else:
        __call__ = property(operator.attrgetter("compiled"))  # A method would cost more than many kernels.

    @functools.cached_property
    def reaches(self) -> tuple[list[Function], list["Kernel[..., Any]"]]:
        """The rules that are linked into it, and the shared kernels that it calls."""
        found = _reached_from(self.function)
        return _rules_among(found), [each for each in found if isinstance(each, Kernel)]

    @functools.cached_property
    def entry(self) -> str:
        """Its name in the cache."""
        rules = [(fingerprint(each).key, each in _RARE, each in _WIDE) for each in self.reaches[0]]
        key = digest(fingerprint(self.function).key, rules, LINKER, machine_code.processor())
        return f"{self.function.__name__}-{key}.kernel"

    @functools.cached_property
    def compiled(self) -> Callable[P, T]:
        for callee in self.reaches[1]:
            callee.compiled  # noqa: B018 - its symbol must exist before this kernel is loaded
        with _LOADING:
            if (code := cache.read(self.entry)) is None:
                if not self.quiet:
                    _announce(area_of(self.function))
                code = self.build()
            return cast(Callable[P, T], machine_code.load(self.function, symbol_of(self.function), code))

    def build(self) -> bytes:
        """Its machine code, which is then in the cache."""
        with cache.locked(self.entry):
            if (code := cache.read(self.entry)) is None:
                cache.write(self.entry, code := _link(self.function, self.reaches[0]))
        return code


def _link(function: Function, rules: list[Function]) -> bytes:
    from dreadfield.engine.jit.building.linking import link, vectorised

    def piece(rule: Function) -> bytes:
        if rule in _WIDE:
            callees = _rules_among(_reached_from(rule))
            return vectorised(symbol_of(rule), map(rule_code, [rule, *callees]), rare(callees))
        return rule_code(rule)

    def rare(among: list[Function]) -> list[str]:
        return [symbol_of(each) for each in among if each in _RARE]

    pieces = [_compile(function, for_python=True), *map(piece, rules)]
    return link(symbol_of(function), pieces, rare(rules), vectorise=not rules)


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
