"""`dreadfield compile`."""

import time

from dreadfield.cli.options import AsJson, WorkerCount
from dreadfield.cli.printing import print_json


def compile_all(workers: WorkerCount = None, as_json: AsJson = False) -> None:
    """Do all the compiling now, on every core, so that no later command waits for it."""
    from dreadfield.cli.precompile import precompile

    began = time.monotonic()
    found = precompile(workers)
    seconds = time.monotonic() - began
    if as_json:
        print_json({"kernels": found.kernels, "compiled": found.compiled, "cache": found.cache, "seconds": seconds})
    elif found.compiled:
        print(f"Compiled in {seconds:.0f} s, and kept in {found.cache}.")
    else:
        print(f"Everything is already compiled, in {found.cache}.")
