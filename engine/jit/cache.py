"""Compiled code on disk. An entry is named by its content's fingerprint, so it is never out of date."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

_CHECKSUM = hashlib.sha256().digest_size


def folder() -> Path:
    return Path(os.environ.get("DREADFIELD_CACHE") or platformdirs.user_cache_dir("dreadfield"))


def read(name: str) -> bytes | None:
    """None if the entry is missing or damaged, and so has to be compiled again."""
    try:
        stored = (folder() / name).read_bytes()
    except OSError:
        return None
    content = stored[_CHECKSUM:]
    return content if hashlib.sha256(content).digest() == stored[:_CHECKSUM] else None


def write(name: str, content: bytes) -> None:
    """A cache that cannot be written costs time, but stops nothing."""
    try:
        _make_folder()
        (folder() / name).write_bytes(hashlib.sha256(content).digest() + content)
    except OSError as error:
        _warn_once(str(folder()), error.strerror)


@contextmanager
def locked(name: str) -> Iterator[None]:
    """A second process had better wait for an entry than compile it too."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            _make_folder()
            stack.enter_context(FileLock(folder() / f"{name}.lock"))
        yield


def _make_folder() -> None:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)


@cache
def _warn_once(path: str, cause: str) -> None:
    cure = "Set DREADFIELD_CACHE to a folder of your own"
    print(
        f"Compiled code cannot be kept in {path} ({cause}), so it is compiled at each start. {cure}.", file=sys.stderr
    )
