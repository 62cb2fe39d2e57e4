"""Rules that are built from a table. Numba can index neither functions nor fields, so the table is written out."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import update_wrapper
from typing import Any, TypeVar, cast, get_type_hints

from dreadfield.engine.jit.compiler import F, rule
from dreadfield.engine.jit.records import Named, unhandled

K = TypeVar("K", bound=Named)


def dispatch(handlers: Mapping[K, Callable[..., Any]], members: Collection[K]) -> Callable[[F], F]:
    """Makes a rule that calls the handler of its last argument. The function that it decorates is only a signature.

    A handler takes the same arguments, or the first few of them. Each of `members` must have one.
    """

    def build(signature: F) -> F:
        if unmatched := sorted(member.name for member in set(members) ^ set(handlers)):
            raise TypeError(f"{signature.__name__}: a member and its handler need each other; check {unmatched}")
        names, kinds, calls = list(inspect.signature(signature).parameters), _kinds(signature), {}
        for member, handler in handlers.items():
            taken = _kinds(handler)
            if taken != kinds[: len(taken)]:
                raise TypeError(f"{handler.__name__} must take the arguments of {signature.__name__}, or the first few")
            calls[member] = f"{member.name}({', '.join(names[: len(taken)])})"
        return _written_out(signature, calls, {member.name: handler for member, handler in handlers.items()})

    return build


def read_field(fields: Mapping[K, str]) -> Callable[[F], F]:
    """Makes a rule that returns a field of its first argument: the one that is listed for its last."""

    def build(signature: F) -> F:
        record = next(iter(inspect.signature(signature).parameters))
        return _written_out(signature, {member: f"{record}.{field}" for member, field in fields.items()}, {})

    return build


def _kinds(function: Callable[..., Any]) -> list[Any]:
    hints = get_type_hints(function)
    kinds = [hints[name] for name in inspect.signature(function).parameters]
    return [int if isinstance(kind, type) and issubclass(kind, Named) else kind for kind in kinds]


def _written_out(signature: F, results: Mapping[K, str], handlers: dict[str, Any]) -> F:
    names = list(inspect.signature(signature).parameters)
    lines = [f"def {signature.__name__}({', '.join(names)}):"]
    lines += [f"    if {names[-1]} == {int(member)}: return {result}" for member, result in results.items()]
    lines += [f"    unhandled({names[-1]})", f"    return {get_type_hints(signature)['return']()!r}"]
    namespace = {"__name__": signature.__module__, "unhandled": unhandled, **handlers}
    exec(compile("\n".join(lines), f"<table of {signature.__name__}>", "exec"), namespace)
    return cast(F, rule(update_wrapper(namespace[signature.__name__], signature)))
