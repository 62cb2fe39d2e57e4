"""What we teach Numba: to call rules, to read our enumerations, and to copy records."""

from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_cast, type_callable, typeof_impl

from dreadfield.engine.jit.fingerprints import CALLABLE, Function, symbol_of
from dreadfield.engine.jit.records import Named, clear_record, copy_record
from dreadfield.engine.jit.signatures import signature_of


def make_callable(name: Function, function: Function, may_raise: bool) -> None:
    """Let compiled code call `name`: by symbol, with the arguments converted to the types that `function` declares."""

    def generic(_template: Any, args: Any, kws: Any) -> Any:
        signature = signature_of(function)
        wanted = dict(zip(signature.pysig.parameters, signature.args, strict=True))
        for parameter, given in signature.pysig.bind(*args, **kws).arguments.items():
            if isinstance(given, types.Float) and isinstance(wanted[parameter], types.Integer):
                raise numba.TypingError(f"{function.__name__}: {parameter} would lose its fraction")
        return signature

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, symbol_of(function))
        status, result = convention.call_function(builder, callee, signature.return_type, signature.args, args)
        if may_raise:
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
        return result

    template = type(function.__name__, (templates.AbstractTemplate,), {"key": staticmethod(name), "generic": generic})
    templates.infer_global(name, types.Function(template))
    lower_builtin(name, types.VarArg(types.Any))(emit)
    CALLABLE[name] = function


# Members of a Named enumeration compile to plain integers, so that they mix freely with stored fields.
typeof_impl.register(Named)(lambda _value, _context: types.int64)
typeof_impl.register(type(Named))(lambda value, context: types.Module(value) if issubclass(value, Named) else None)


@lower_cast(types.Record, types.Record)  # type: ignore[untyped-decorator]
def _emit_upcast(context: Any, builder: Any, given: Any, wanted: Any, record: Any) -> Any:
    if not wanted.fields.items() <= given.fields.items():
        raise numba.TypingError("a rule was given a record of the wrong layout")
    return builder.bitcast(record, context.get_value_type(wanted))


@type_callable(copy_record)  # type: ignore[untyped-decorator]
def _type_copy(_context: Any) -> Any:
    return lambda target, source: types.none if target == source else None


@lower_builtin(copy_record, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _emit_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memcpy(builder, args[0], args[1], cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


@type_callable(clear_record)  # type: ignore[untyped-decorator]
def _type_clear(_context: Any) -> Any:
    return lambda record: types.none


@lower_builtin(clear_record, types.Record)  # type: ignore[untyped-decorator]
def _emit_clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()
