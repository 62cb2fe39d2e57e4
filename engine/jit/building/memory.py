"""Reading and writing fields and items, which is most of what rules do.

Numba spends some forty instructions on each, for LLVM to take out again. These are also tagged, so that LLVM knows that
a write to one field leaves the others as they were.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, lowering
from numba.core.ir import SetAttr, SetItem

from dreadfield.engine.jit.records import BOUNDS_CHECKED

_DATA = 4
"""Where an array's struct has the address of its items."""


class LeanLower(lowering.Lower):  # type: ignore[misc]
    def lower_expr(self, wanted: Any, expr: Any) -> Any:
        if expr.op == "getattr" and isinstance(self.typeof(expr.value.name), types.Record):
            kind, address = self._field(expr.value, expr.attr)
            return self.context.cast(self.builder, self._load(kind, address, expr.attr), kind, wanted)
        if expr.op == "getitem" and (address := self._item(expr.value, expr.index)):
            kind = self.typeof(expr.value.name).dtype
            return self.context.cast(self.builder, self._load(kind, address), kind, wanted)
        return super().lower_expr(wanted, expr)

    def lower_inst(self, inst: Any) -> None:
        target = self.typeof(inst.target.name) if isinstance(inst, SetAttr | SetItem) else None
        if isinstance(inst, SetAttr) and isinstance(target, types.Record) and _is_number(target.typeof(inst.attr)):
            kind, address = self._field(inst.target, inst.attr)
            self._store(kind, address, inst.value, inst.attr)
        elif _is_number(item := getattr(target, "dtype", None)) and (address := self._item(inst.target, inst.index)):
            self._store(item, address, inst.value)
        else:
            super().lower_inst(inst)

    def _field(self, record: Any, name: str) -> tuple[Any, Any]:
        layout = self.typeof(record.name)
        return layout.typeof(name), cgutils.gep_inbounds(
            self.builder, self.loadvar(record.name), 0, layout.offset(name)
        )

    def _item(self, array: Any, index: Any) -> Any:
        """Its address, unless it needs more than an addition."""
        kind = self.typeof(array.name)
        plain = isinstance(kind, types.Array) and kind.ndim == 1 and kind.layout == "C"
        if BOUNDS_CHECKED or not plain or not isinstance(self.typeof(index.name), types.Integer):
            return None
        place = self._cast_var(index, types.intp)
        if isinstance(place, ir.Constant) and place.constant < 0:
            return None
        return self.builder.gep(self.builder.extract_value(self.loadvar(array.name), _DATA), [place], inbounds=True)

    def _load(self, kind: Any, address: Any, field: str = "") -> Any:
        builder, model = self.builder, self.context.data_model_manager[kind]
        if isinstance(kind, types.NestedArray):
            return self._array_at(kind, address)
        address = builder.bitcast(address, model.get_data_type().as_pointer())
        if isinstance(kind, types.Record):
            return address
        return model.from_data(builder, self._tagged(builder.load(address), kind, field))

    def _store(self, kind: Any, address: Any, variable: Any, field: str = "") -> None:
        value = self.context.data_model_manager[kind].as_data(self.builder, self._cast_var(variable, kind))
        self._tagged(self.builder.store(value, self.builder.bitcast(address, value.type.as_pointer())), kind, field)

    def _array_at(self, kind: Any, address: Any) -> Any:
        struct = self.context.get_value_type(kind)
        blank = struct([None, None, kind.nitems, kind.strides[-1], None, kind.shape, kind.strides])
        return self.builder.insert_value(blank, self.builder.bitcast(address, struct.elements[_DATA]), _DATA)

    def _tagged(self, access: Any, kind: Any, field: str) -> Any:
        """Memory with one tag is never reached by another. An overlay's fields are also items of an array."""
        add, zero = self.module.add_metadata, ir.IntType(64)(0)
        name = add([f"{kind} {'' if kind == types.float32 else field}", add(["dreadfield"]), zero])
        access.set_metadata("tbaa", add([name, name, zero]))
        return access


def _is_number(kind: Any) -> bool:
    return isinstance(kind, types.Number | types.Boolean)
