"""Compiling every kernel ahead of its first use, with the work shared among processes."""

import gc
import importlib
import multiprocessing
import re
import signal
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.jit import cache
from dreadfield.engine.jit.compiler import Kernel, area_of, rule_code, rule_entry

_PACKAGES = ("engine", "envs", "agents", "viewer", "evaluation", "training")
_RULES_A_JOB = 12


@dataclass(frozen=True)
class Precompiled:
    kernels: int
    compiled: int
    cache: str


@dataclass(frozen=True)
class _Job:
    """Some of a kernel's rules, by their entries in the cache; or, with none, the kernel itself."""

    module: str
    kernel: str
    area: str
    rules: tuple[str, ...] = ()


def precompile(workers: int | None = None) -> Precompiled:
    kernels = all_kernels()
    if missing := [each for each in kernels if cache.read(each.entry) is None]:
        _check_cache()
        _run(_jobs(missing), workers)
    return Precompiled(len(kernels), len(missing), str(cache.folder()))


def all_kernels() -> list[Kernel[..., Any]]:
    """Only the modules that declare one are imported."""
    found: list[Kernel[..., Any]] = []
    for package in _PACKAGES:
        root = Path(importlib.import_module("dreadfield.engine").__path__[0]).with_name(package)
        for file in sorted(root.rglob("*.py")):
            if re.search(r"^@\w*kernel\b", file.read_text("utf-8"), re.MULTILINE):
                name = ".".join(("dreadfield", package, *file.relative_to(root).with_suffix("").parts))
                members = vars(importlib.import_module(name)).values()
                found += [each for each in members if isinstance(each, Kernel) and each.function.__module__ == name]
    return found


def _check_cache() -> None:
    try:
        cache.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (cache.folder() / "writable").touch()
    except OSError as error:
        cure = "set DREADFIELD_CACHE to a folder of your own"
        raise InputError(f"compiled code cannot be kept in {cache.folder()} ({error.strerror}); {cure}") from None


def _jobs(kernels: list[Kernel[..., Any]]) -> list[_Job]:
    """Every rule once, then the kernels, the largest first."""
    rule_jobs, kernel_jobs, seen = [], [], set()
    for each in sorted(kernels, key=lambda each: -len(each.reaches[0])):
        about = each.function.__module__, each.function.__name__, area_of(each.function)
        rules = [entry for entry in map(rule_entry, each.reaches[0]) if entry not in seen and not cache.read(entry)]
        seen.update(rules)
        starts = range(0, len(rules), _RULES_A_JOB)
        rule_jobs += [_Job(*about, tuple(rules[start : start + _RULES_A_JOB])) for start in starts]
        kernel_jobs.append(_Job(*about))
    return rule_jobs + kernel_jobs


def _run(jobs: list[_Job], workers: int | None) -> None:
    console, areas = Console(stderr=True), [job.area for job in jobs]
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    with pool, Progress(console=console) as bars:
        tasks = {area: bars.add_task(f"Compiling {area}", total=areas.count(area)) for area in dict.fromkeys(areas)}
        others = set(multiprocessing.active_children())
        try:
            for done, future in enumerate(as_completed([pool.submit(_do, job) for job in jobs]), 1):
                bars.advance(tasks[area := future.result().area])
                if not console.is_terminal and done % 10 == 0:  # A log shows no bar until the end.
                    console.print(f"Compiling {area}: {done} of {len(jobs)} steps are done")
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()  # A step can take half a minute, and those that are done are kept.
            raise


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops the pool.
    Kernel.quiet = True


def _do(job: _Job) -> _Job:
    kernel = getattr(importlib.import_module(job.module), job.kernel)
    for function in kernel.reaches[0]:
        if rule_entry(function) in job.rules:
            rule_code(function)
    if not job.rules:
        kernel.build()
    gc.freeze()  # Or the collector would walk through all that Numba has made so far, again and again.
    return job
