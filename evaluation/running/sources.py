"""The files that decide a game: Dreadfield's own, and those that a user's player imports or opens."""

import hashlib
import importlib.util
import itertools
import json
import os
import site
import stat
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from dreadfield.engine import import_time

Stamp = tuple[int, ...]
"""Any write changes it. It is empty for a file that is missing."""
_UNKNOWN: Stamp = (-1,)
_PACKAGES = ("engine", "envs", "agents", "evaluation")
_SUFFIXES = (".py", ".toml", ".json", ".safetensors")
_OUR_READERS = ("dreadfield.engine.jit.cache", "dreadfield.evaluation.running.kept")
"""What these open are caches, not inputs."""


def stamp_of(path: str | Path) -> Stamp:
    with suppress(OSError, ValueError):
        status = os.stat(path)  # noqa: PTH116 - there are thousands
        if stat.S_ISREG(status.st_mode):
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return ()


def _stamp_at_import(path: str | Path) -> Stamp:
    stamp = stamp_of(path)
    return _UNKNOWN if stamp and stamp[2] > import_time.NANOSECONDS else stamp


@cache
def _our_folders() -> dict[str, Path]:
    return {name: Path(importlib.import_module(f"dreadfield.{name}").__path__[0]) for name in _PACKAGES}


@cache
def _our_code() -> tuple[str, dict[Path, Stamp]]:
    digest, stamps = hashlib.sha256(), {}
    for package, folder in _our_folders().items():
        files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.suffix in _SUFFIXES}
        for name, path in sorted(files.items()):
            if path.is_file() and not path.name.startswith("."):
                content = path.read_bytes().replace(b"\r\n", b"\n")  # A checkout on Windows is the same code.
                digest.update(f"{package}/{name} {len(content)} ".encode() + content)
                stamps[path] = _stamp_at_import(path)
    return digest.hexdigest(), stamps


def code_digest() -> str | None:
    """Of our code and data files. None once any has changed, since what is loaded may then be old, new or a mix."""
    digest, stamps = _our_code()
    return digest if all(stamp_of(path) == stamp for path, stamp in stamps.items()) else None


class UsersFiles:
    """Every module and file that users' code has read in this process, as it was when first read.

    There is one list for all players, since a module that two of them share is read only once.
    """

    def __init__(self) -> None:
        self.stamps: dict[str, Stamp] = {}
        self.reread: set[str] = set()
        """Those that were read again after a change."""
        self._lock, self._blocks, self._modules, self._hooked = threading.Lock(), 0, 0, False
        self._manifest = 0, "{}"

    @contextmanager
    def noted(self, wanted: bool = True) -> Iterator[None]:
        """Note what any thread opens during this block."""
        with self._lock:
            if wanted and not self._hooked:
                self._hooked = True
                sys.addaudithook(self._hear)
            self._blocks += wanted
        try:
            yield
        finally:
            with self._lock:
                self._blocks -= wanted
            if wanted and self._modules != len(sys.modules):
                self._note_modules()

    def _hear(self, event: str, details: tuple[Any, ...]) -> None:
        if (
            event != "open"
            or not self._blocks
            or isinstance(details[0], int)
            or details[2] & (os.O_WRONLY | os.O_CREAT)
        ):
            return
        callers = itertools.islice(traceback.walk_stack(sys._getframe()), 5)
        if any(frame.f_globals.get("__name__") in _OUR_READERS for frame, _ in callers):
            return
        path = os.path.abspath(os.fsdecode(details[0]))  # noqa: PTH100 - a link may come to point elsewhere
        if path.endswith(".pyc"):
            with suppress(ValueError):
                path = importlib.util.source_from_cache(path)
        if not path.startswith(("/proc/", "/sys/", "/dev/")):
            stamp = stamp_of(path)
            if self.stamps.setdefault(path, stamp) not in (stamp, _UNKNOWN, ()):
                self.reread.add(path)

    def _note_modules(self) -> None:
        """Extensions, and modules that were imported before, are opened unheard."""
        self._modules = len(sys.modules)
        for module in sys.modules.copy().values():
            if (path := file_of(module)) and path not in self.stamps:
                self.stamps[path] = _stamp_at_import(path)

    def manifest(self) -> str:
        if self._manifest[0] != len(self.stamps):
            stamps = self.stamps.copy()
            self._manifest = len(stamps), json.dumps(stamps)
        return self._manifest[1]

    def own(self) -> set[str]:
        """Those that belong neither to Python, nor to an installed library, nor to Dreadfield."""
        libraries = {*sysconfig.get_paths().values(), site.getusersitepackages(), *map(str, _our_folders().values())}
        folders = tuple(folder + os.sep for folder in libraries - {sysconfig.get_path("data")})
        return {
            path
            for path, stamp in self.stamps.copy().items()
            if stamp and not path.startswith(folders) and "site-packages" not in path
        }


def file_of(module: object) -> str | None:
    """Without `getattr`, which would wake a lazy module."""
    with suppress(AttributeError):
        if isinstance(path := object.__getattribute__(module, "__dict__").get("__file__"), str):
            return os.path.abspath(path)  # noqa: PTH100
    return None


def first_changed(manifest: str) -> str | None:
    """A file that is no longer as a manifest lists it."""
    return next((path for path, stamp in json.loads(manifest).items() if stamp_of(path) != tuple(stamp)), None)


USERS_FILES = UsersFiles()
