"""Reading and writing users' files."""

import contextlib
import json
import os
import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from dreadfield.engine.inputs.errors import InputError, quoted

MEGABYTE = 1 << 20
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){16}""")
"""A TOML key of more than 16 parts: the parser's time grows with the square of their number."""
_SLIPS = {
    r"\r.": "save it with Unix or Windows line ends",
    r"^\s*```": "remove the lines of backticks",
    r"[\u00a0\u2000-\u200b\u202f\u3000]": "it holds an unusual space; type that again",
    r"[\u2018\u2019\u201c\u201d]": 'use straight quotes, as in "rifle"',
    r"= *\d+ *[-\u2013] *\d+": "write a range as [4, 8]",
    r"= *\d+,\d+ *$": "write a fraction with a point, as in 7.5",
    r"= *(?:True|False|TRUE|FALSE)\b": "write true and false in small letters",
    r"= *\d+ *(?:\"|in\b|cm\b|pts\b)": "write the number alone",
    r"= *\[? *(?!true\b|false\b)(?:\d*[A-Za-z]|\d\+)": 'put a name or a roll in quotes, as in "rifle" or "4+"',
    r"^[^=]*\w *: ": "write = between a key and its value",
}
"""What people type that TOML forbids, and the cure."""


def read_text(path: Path, limit: int, cure: str = "save it as UTF-8") -> str:
    """A text file of at most `limit` bytes, or an InputError that names it."""
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', error)}") from None
    if len(raw) > limit:
        raise InputError(f"{path}: the file is larger than the limit of {limit / MEGABYTE:g} MB")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: the file is not UTF-8 text; {cure}") from None


def read_document(path: Path, limit: int, syntax: str = "JSON") -> dict[str, Any]:
    """A JSON or TOML file of at most `limit` bytes, or an InputError that names it."""
    return parse_document(read_text(path, limit), path, syntax)


def parse_document(text: str, path: Path, syntax: str) -> dict[str, Any]:
    try:
        document = _parse_toml(text) if syntax == "TOML" else json.loads(text, object_pairs_hook=_without_twins)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        shown = _line_at_fault(text, error) if isinstance(error, tomllib.TOMLDecodeError) else ""
        raise InputError(f"{path}: not valid {syntax}, or cut off: {error}{shown}") from None
    if not isinstance(document, dict):
        raise InputError(f"{path}: expected a {syntax} object")
    return document


def _parse_toml(text: str) -> dict[str, Any]:
    if deep := _DEEP_KEY.search(text):
        line = 1 + text.count("\n", 0, deep.start())
        raise InputError(f"line {line}: a key has more than 16 dotted parts; shorten it")
    return tomllib.loads(text)


def _line_at_fault(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The parser gives a line's number only in its message, and none for a fault at the end."""
    lines = text.split("\n")
    if found := re.search(r"\(at line (\d+), column (\d+)\)$", str(error)):
        line, start = lines[int(found[1]) - 1].rstrip(), max(0, int(found[2]) - 80)
        cure = next((f"; {cure}" for slip, cure in _SLIPS.items() if re.search(slip, line[:1000])), "")
        return f": {line[start : start + 120].strip()}{cure}"
    last = text.rstrip().count("\n")
    return f"; line {last + 1} is: {lines[last].strip()[-120:]}"


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Left to itself, `json` keeps the last of two equal keys and says nothing."""
    if len(table := dict(pairs)) < len(pairs):
        twin = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"the key {quoted(twin)} is given twice; remove one")
    return table


def write_whole(path: Path, content: str | bytes) -> None:
    """Write under another name and then rename, so that an interruption never leaves half a file."""
    draft = path.parent / f".{path.name[:50]}.{os.getpid()}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
