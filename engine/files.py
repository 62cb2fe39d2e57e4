"""Reading and writing users' files."""

import json
import tomllib
from pathlib import Path
from typing import Any

from dreadfield.engine.errors import InputError

MEGABYTE = 1 << 20


def read_document(path: Path, limit: int, syntax: str = "JSON") -> dict[str, Any]:
    """A JSON or TOML file of at most `limit` bytes, or an InputError that names it."""
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
        if len(raw) > limit:
            raise InputError(f"{path}: the file is larger than the limit of {limit / MEGABYTE:g} MB")
        text = raw.decode("utf-8-sig")
        document = tomllib.loads(text) if syntax == "TOML" else json.loads(text)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: the file is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid {syntax}, or cut off: {error}") from None
    if not isinstance(document, dict):
        raise InputError(f"{path}: expected a {syntax} object")
    return document


def write_whole(path: Path, content: str | bytes) -> None:
    """Write under another name and then rename, so that an interruption never leaves half a file."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
