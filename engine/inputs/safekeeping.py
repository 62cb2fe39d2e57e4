"""Keeping users' files from being lost: to a second process, or to a newer file of the same name."""

import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.inputs.files import write_whole


@contextmanager
def claimed(lock_file: Path, if_taken: str) -> Iterator[None]:
    """Hold a lock, or refuse with this message. The system frees it when the process ends, however it ends."""
    try:
        lock = FileLock(lock_file).acquire(timeout=0)
    except Timeout:
        raise InputError(if_taken) from None
    except OSError as error:
        raise InputError(f"{lock_file.parent}: cannot be written: {error.strerror}") from None
    with lock:
        yield


def back_up(path: Path) -> Path:
    """Copy a file to the first free one of NAME.1.bak, NAME.2.bak and so on."""
    copies = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
    copy = next(copy for copy in copies if not os.path.lexists(copy))
    try:
        shutil.copy2(path, copy)
    except OSError as error:
        raise InputError(f"{path}: cannot be backed up, so it is left as it is: {error.strerror}") from None
    return copy


def write_with_backup(path: Path, content: str | bytes) -> None:
    """Write a command's output. A file that it replaces is backed up first, unless it is the same."""
    raw = content.encode() if isinstance(content, str) else content
    try:
        differs = path.is_file() and (path.stat().st_size != len(raw) or path.read_bytes() != raw)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    if differs:
        back_up(path)
    write_whole(path, raw)
