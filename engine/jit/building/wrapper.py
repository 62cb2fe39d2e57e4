"""The machine code between Python and a kernel. Numba's own needs Numba loaded, and takes longer than most kernels.

It reads arrays and records by the fields that NumPy's C interface makes public.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils
from numba.np.arrayobj import populate_array

from dreadfield.engine.jit.machine_code import (
    ARRAY_TYPE,
    BIND,
    CHECK,
    DTYPES,
    FROM_PYTHON,
    NONE,
    RAISE,
    RECORD_TYPE,
)

_POINTER, _INT, _SIZE = cgutils.voidptr_t, cgutils.int32_t, cgutils.intp_t
_HEAD = {"counts": ir.ArrayType(ir.IntType(8), object.__basicsize__ - 8), "type": _POINTER}
_ARRAY = _HEAD | {"data": _POINTER, "axes": _INT, "shape": _SIZE.as_pointer(), "strides": _POINTER}
_ARRAY |= {"base": _POINTER, "dtype": _POINTER, "flags": _INT}
_RECORD = _HEAD | {"size": _SIZE, "data": _POINTER, "dtype": _POINTER}
_CONTIGUOUS_ALIGNED_WRITABLE = _INT(0x501)


def write_wrapper(context: Any, module: Any, symbol: str, signature: Any) -> None:
    """A function of CPython's `METH_FASTCALL | METH_KEYWORDS` kind, which calls the symbol without the GIL."""
    kind = ir.FunctionType(_POINTER, [_POINTER, _POINTER.as_pointer(), _SIZE, _POINTER])
    function = ir.Function(module, kind, FROM_PYTHON)
    _Wrapper(context, function).write(symbol, signature, *function.args[1:])


class _Wrapper:
    def __init__(self, context: Any, function: Any) -> None:
        self.context, self.builder, self.things = context, ir.IRBuilder(function.append_basic_block()), function.args[0]
        self.api = context.get_python_api(self.builder)

    def write(self, symbol: str, signature: Any, given: Any, count: Any, keywords: Any) -> None:
        builder, convention, result = self.builder, self.context.call_conv, signature.return_type
        plain = builder.icmp_signed("==", count, _SIZE(len(signature.args))), cgutils.is_null(builder, keywords)
        with self.unless(*plain):
            builder.ret(self.call("PyObject_Vectorcall", self.thing(BIND), given, count, keywords))
        objects = [builder.load(builder.gep(given, [_SIZE(place)])) for place in range(len(signature.args))]
        values = [self.unbox(place, kind, objects[place]) for place, kind in enumerate(signature.args)]
        callee = ir.Function(builder.module, convention.get_function_type(result, signature.args), symbol)
        thread = self.api.save_thread()
        status, value = convention.call_function(builder, callee, result, signature.args, values)
        self.api.restore_thread(thread)
        with self.unless(status.is_ok):
            error = cgutils.unpack_tuple(builder, builder.load(status.excinfoptr))
            size = builder.sext(error[callconv.PICKLE_BUFSZ_IDX], _SIZE)
            pickled = self.api.bytes_from_string_and_size(error[callconv.PICKLE_BUF_IDX], size)
            self.call_back(RAISE, pickled)
            builder.ret(_POINTER(None))
        builder.ret(self.box(result, value))

    def unbox(self, place: int, kind: Any, given: Any) -> Any:
        if isinstance(kind, types.Array):
            return self.unbox_array(place, kind, given)
        if isinstance(kind, types.Record):
            self.check(place, given, RECORD_TYPE, _RECORD)
            return self.builder.bitcast(self.read(given, _RECORD, "data"), self.context.get_value_type(kind))
        if isinstance(kind, types.Complex):
            parts = [self.call(f"PyComplex_{part}AsDouble", given, result=ir.DoubleType()) for part in ("Real", "Imag")]
            value = cgutils.pack_struct(self.builder, parts)
        else:
            value = self.api.to_native_value(kind, given).value
        with self.unless(cgutils.is_null(self.builder, self.api.err_occurred())):
            self.builder.ret(_POINTER(None))
        return value

    def unbox_array(self, place: int, kind: Any, given: Any) -> Any:
        builder, context = self.builder, self.context

        def is_plain() -> list[Any]:
            flags = builder.and_(self.read(given, _ARRAY, "flags"), _CONTIGUOUS_ALIGNED_WRITABLE)
            pairs = (flags, _CONTIGUOUS_ALIGNED_WRITABLE), (self.read(given, _ARRAY, "axes"), _INT(kind.ndim))
            return [builder.icmp_signed("==", *pair) for pair in pairs]

        self.check(place, given, ARRAY_TYPE, _ARRAY, is_plain)
        lengths = self.read(given, _ARRAY, "shape")
        shape = [builder.load(builder.gep(lengths, [_SIZE(axis)])) for axis in range(kind.ndim)]
        strides = [_SIZE(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
        for length in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
        array = context.make_array(kind)(context, builder)
        data = builder.bitcast(self.read(given, _ARRAY, "data"), array.data.type)
        return populate_array(array, data, shape, strides, strides[-1], meminfo=None)._getvalue()

    def check(self, place: int, given: Any, usual_type: int, fields: dict[str, Any], more: Any = list) -> None:
        """An argument that is not plainly right goes to Python, which raises if it does not fit."""
        builder = self.builder
        plain = cgutils.alloca_once_value(builder, cgutils.false_bit)
        with builder.if_then(builder.icmp_unsigned("==", self.read(given, _HEAD, "type"), self.thing(usual_type))):
            same = builder.icmp_unsigned("==", self.read(given, fields, "dtype"), self.thing(DTYPES + place))
            builder.store(self.all_of(same, *more()), plain)
        with self.unless(builder.load(plain)):
            self.api.incref(given)
            answer = self.call_back(CHECK, self.api.long_from_ssize_t(_SIZE(place)), given)
            with self.unless(cgutils.is_not_null(builder, answer)):
                builder.ret(answer)
            self.api.decref(answer)

    def box(self, kind: Any, value: Any) -> Any:
        if kind == types.none:
            self.api.incref(none := self.thing(NONE))
            return none
        return self.api.from_native_value(kind, value)

    def call_back(self, thing: int, *owned: Any) -> Any:
        answer = self.api.call_function_objargs(self.thing(thing), owned)
        for each in owned:
            self.api.decref(each)
        return answer

    def thing(self, place: int) -> Any:
        return self.api.tuple_getitem(self.things, place)

    def read(self, given: Any, fields: dict[str, Any], name: str) -> Any:
        struct = self.builder.bitcast(given, ir.LiteralStructType(fields.values()).as_pointer())
        return self.builder.load(cgutils.gep_inbounds(self.builder, struct, 0, list(fields).index(name)))

    def call(self, name: str, *args: Any, result: Any = _POINTER) -> Any:
        kind = ir.FunctionType(result, [each.type for each in args])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), args)

    def all_of(self, *conditions: Any) -> Any:
        return reduce(self.builder.and_, conditions)

    def unless(self, *conditions: Any) -> Any:
        return cgutils.if_unlikely(self.builder, self.builder.not_(self.all_of(*conditions)))
