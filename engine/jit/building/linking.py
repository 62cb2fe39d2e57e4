"""From the bitcode of a kernel and its rules to machine code, optimised as one program."""

from collections.abc import Collection, Iterable
from typing import Any

import llvmlite.binding as llvm

from dreadfield.engine.jit.machine_code import FROM_PYTHON, target_machine


def link(symbol: str, pieces: Iterable[bytes], rare: Collection[str], vectorise: bool) -> bytes:
    """Most rules loop over a handful of units or sites, where setting up a wide loop costs more than it saves."""
    module = _joined(symbol, pieces, rare)
    _optimise(module, vectorise)
    needed = [each.name for each in module.functions if each.is_declaration]
    if absent := [name for name in needed if name.startswith(("numba", "NRT_", "_ZN"))]:
        raise TypeError(f"{symbol} needs {absent} of Numba's runtime, and kernels run without it")
    _call_through_table(module)
    return bytes(target_machine().emit_object(module))


def vectorised(symbol: str, pieces: Iterable[bytes], rare: Collection[str]) -> bytes:
    """The bitcode of one rule, with the rules that it calls inlined. No sum is reordered, so no result changes."""
    module = _joined(symbol, pieces, rare)
    for function in module.functions:
        if not function.is_declaration and b"noinline" not in b" ".join(function.attributes):
            function.add_function_attribute("alwaysinline")
    _optimise(module, vectorise=True)
    # Unless it is volatile, `a[i] = max(a[i], b)` becomes a masked store, which is very slow on AMD's processors.
    return bytes(llvm.parse_assembly(str(module).replace("  store <", "  store volatile <")).as_bitcode())


def _joined(symbol: str, pieces: Iterable[bytes], rare: Collection[str]) -> Any:
    module = _merged([*map(llvm.parse_bitcode, pieces)])
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name not in (symbol, FROM_PYTHON):
            each.linkage = llvm.Linkage.internal  # LLVM reasons across a call only when the callee is private.
    for name in rare:
        for attribute in ("cold", "noinline"):
            module.get_function(name).add_function_attribute(attribute)
    module.get_function(symbol).add_function_attribute("noinline")
    return module


def _merged(modules: list[Any]) -> Any:
    """By halves, since LLVM walks all of a module each time that it links another into it."""
    if len(modules) == 1:
        return modules[0]
    module = _merged(modules[: len(modules) // 2])
    module.link_in(_merged(modules[len(modules) // 2 :]))
    return module


def _optimise(module: Any, vectorise: bool) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)  # 3 compiles slower, and runs no faster.
    tuning.loop_vectorization, tuning.loop_interleaving, tuning.loop_unrolling = vectorise, False, False
    builder = llvm.create_pass_builder(target_machine(), tuning)
    builder.getModulePassManager().run(module, builder)


def _call_through_table(module: Any) -> None:
    """Calls that leave the kernel go straight through its table of addresses. The loader keeps no room for stubs."""
    module.link_in(llvm.parse_assembly('!llvm.module.flags = !{!0}\n!0 = !{i32 7, !"RtLibUseGOT", i32 1}'))
    for function in module.functions:
        if function.is_declaration and not function.name.startswith("llvm."):
            function.add_function_attribute("nonlazybind")
