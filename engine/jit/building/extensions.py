"""What we teach Numba: to call rules, to read our enumerations, and to overlay records."""

import inspect
from functools import cache
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_cast, type_callable, typeof_impl

from dreadfield.engine.jit.fingerprints import CALLABLE, fingerprint, symbol_of
from dreadfield.engine.jit.overlay import OVERLAYS
from dreadfield.engine.jit.records import BOUNDS_CHECKED, Named, dtype_of, unhandled
from dreadfield.engine.jit.signatures import Array, Function, Kind, signature_of

_PLAIN = {None: types.none, bool: types.boolean, int: types.int64, float: types.float64, complex: types.complex128}


@cache
def _numba_type(kind: Kind) -> Any:
    if isinstance(kind, tuple):
        return types.BaseTuple.from_types([_numba_type(part) for part in kind])
    if isinstance(kind, Array):
        return types.Array(numba.from_dtype(kind.dtype), kind.axes, "C")
    return _PLAIN[kind] if kind in _PLAIN else numba.from_dtype(dtype_of(kind))


@cache
def numba_signature(function: Function) -> Any:
    parameters, result = signature_of(function)
    return _numba_type(result)(*map(_numba_type, parameters.values())).replace(pysig=inspect.signature(function))


def teach_callees(function: Function) -> None:
    for callee in fingerprint(function).calls:
        _make_callable(callee)
    for overlay in list(OVERLAYS):
        _make_overlay(overlay)


@cache
def _make_callable(name: Function) -> None:
    """Let compiled code call `name`: by symbol, with the arguments converted to the types that it declares."""
    function = CALLABLE[name]

    def generic(_template: Any, args: Any, kws: Any) -> Any:
        signature = numba_signature(function)
        wanted = dict(zip(signature.pysig.parameters, signature.args, strict=True))
        for parameter, given in signature.pysig.bind(*args, **kws).arguments.items():
            if isinstance(given, types.Float) and isinstance(wanted[parameter], types.Integer):
                raise numba.TypingError(f"{function.__name__}: {parameter} would lose its fraction")
        return signature

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, symbol_of(function))
        if BOUNDS_CHECKED:
            status, result = convention.call_function(builder, callee, signature.return_type, signature.args, args)
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return result
        # Nothing else can raise, and tests of every call's status would double the code.
        result = cgutils.alloca_once(builder, kind.args[0].pointee)
        error = cgutils.alloca_once(builder, kind.args[1].pointee)
        builder.call(callee, [result, error, *context.get_arg_packer(signature.args).as_arguments(builder, args)])
        return context.get_returned_value(builder, signature.return_type, builder.load(result))

    template = type(function.__name__, (templates.AbstractTemplate,), {"key": staticmethod(name), "generic": generic})
    templates.infer_global(name, types.Function(template))
    lower_builtin(name, types.VarArg(types.Any))(emit)


@cache
def _make_overlay(overlay: Function) -> None:
    record = _numba_type(OVERLAYS[overlay])

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        return builder.bitcast(builder.gep(data, [args[1]]), context.get_value_type(record))

    type_callable(overlay)(lambda _context: lambda floats, start: record(floats, types.int64))
    lower_builtin(overlay, types.Array, types.int64)(emit)


# Members of a Named enumeration compile to plain integers, so that they mix freely with stored fields.
typeof_impl.register(Named)(lambda _value, _context: types.int64)
typeof_impl.register(type(Named))(lambda value, context: types.Module(value) if issubclass(value, Named) else None)

type_callable(unhandled)(lambda _context: lambda member: types.none)
lower_builtin(unhandled, types.Integer)(lambda context, *_: context.get_dummy_value())


@lower_cast(types.Record, types.Record)  # type: ignore[untyped-decorator]
def _emit_upcast(context: Any, builder: Any, given: Any, wanted: Any, record: Any) -> Any:
    if not wanted.fields.items() <= given.fields.items():
        raise numba.TypingError("a rule was given a record of the wrong layout")
    return builder.bitcast(record, context.get_value_type(wanted))
