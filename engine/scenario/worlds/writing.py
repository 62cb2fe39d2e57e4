"""A world as a scenario file, laid out as a person would write it."""

from collections.abc import Iterator
from typing import Any

import tomlkit

from dreadfield.engine.scenario.worlds import invent

_NAMED = ("weapons", "traits", "powers", "profiles")


def world_file(number: int) -> str:
    document = invent(number)
    plain = {
        key: value for key, value in document.items() if not isinstance(value, dict) and key not in ("red", "blue")
    }
    plain.pop("objectives", None)
    tables = [(f"[{key}]", document[key]) for key in ("mission", "rules", "scenery", "factions") if key in document]
    tables += [(f"[[{key}]]", each) for key in ("objectives", "red", "blue") for each in document.get(key, [])]
    tables += [(f'[{key}."{name}"]', each) for key in _NAMED for name, each in document.get(key, {}).items()]
    blocks = [_lines(plain), *([heading, *_lines(keys)] for heading, keys in tables)]
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _lines(keys: dict[str, Any]) -> Iterator[str]:
    for key, value in keys.items():
        if key == "options":
            yield from (f"options.{name} = {_inline(option)}" for name, option in value.items())
        else:
            yield f"{key} = {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_lines(value))} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return tomlkit.item(int(value) if isinstance(value, float) and value.is_integer() else value).as_string()
