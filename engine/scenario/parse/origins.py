"""Which file, and which line or row of it, each key came from. Only a mistake or a warning needs to know."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dreadfield.engine.inputs.errors import InputError, printable
from dreadfield.engine.inputs.validation import fold

_LONGEST_STATEMENT = 20_000
"""Characters. The lines of a longer one are not told apart, since the time grows with the square of its length."""


@dataclass(frozen=True)
class Source:
    """A file, or with no path a dict."""

    path: Path | None = None
    places: Callable[[], dict[str, str]] = dict
    """The place, such as "line 3", of each key, such as `red[2].models`, folded."""

    def place_of(self, where: str) -> tuple[int, str]:
        """The place of a key, or else of the nearest table round it; and how much of the key was found."""
        places, key = self.places(), fold(where)
        while key and key not in places:
            key = re.sub(r"[.\[]?[^.\[]*$", "", key, count=1)
        return len(key), places.get(key, "")

    def describe(self, mistake: InputError, where: str | None = None) -> str:
        where = mistake.where if where is None else where
        _, place = self.place_of(".".join(filter(None, (where, mistake.key))))
        text = ": ".join(str(part) for part in (self.path, where, mistake.cause) if part)
        return printable(f"{text} ({place})" if place else text)

    def blamed(self) -> AbstractContextManager[None]:
        return reworded(self.describe)


@dataclass
class Origins:
    scenario: Source
    definitions: dict[str, list[tuple[Source, str]]] = field(default_factory=dict)
    """For a definition, such as `weapons.iron-guard.rifle`, each file that has a part in it, and its name there."""

    def describe(self, mistake: InputError) -> str:
        where = mistake.where
        named = max((key for key in self.definitions if f"{where}.".startswith(f"{key}.")), key=len, default=None)
        if named is None:
            return self.scenario.describe(mistake)
        rest = where.removeprefix(named)
        source, name = max(
            reversed(self.definitions[named]), key=lambda each: each[0].place_of(each[1] + rest)[0] - len(each[1])
        )
        return source.describe(mistake, name + rest)

    def blamed(self) -> AbstractContextManager[None]:
        return reworded(self.describe)


@contextmanager
def reworded(describe: Callable[[InputError], str]) -> Iterator[None]:
    try:
        yield
    except InputError as mistake:
        raise InputError(describe(mistake)) from None


def lines_of(text: str) -> dict[str, str]:
    """The line of each key of valid TOML. `tomllib` keeps none, so it is given the text a statement at a time."""
    places: dict[str, str] = {}
    entries: dict[str, int] = {}
    table, statement = "", ""
    for number, line in enumerate(text.split("\n"), 1):
        statement += f"{line}\n"
        if len(statement) > _LONGEST_STATEMENT:
            break
        whole = _parsed(statement)
        if whole and statement.lstrip().startswith("["):
            table = _table_opened(whole, entries)
            keys = [table[: end.start()] for end in re.finditer(r"[.\[]|$", table)]
        else:
            keys = list(_keys_in(_parsed(f"{statement}]") if whole is None else whole, table))
        for key in keys:
            places.setdefault(fold(key.lstrip(".")), f"line {number}")
        statement = statement if whole is None else ""
    return places


def _parsed(text: str) -> dict[str, Any] | None:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    return None


def _table_opened(header: Any, entries: dict[str, int]) -> str:
    """The key that a [header] or [[header]] opens. `entries` counts those of each list of tables so far."""
    key = ""
    while isinstance(header, dict) and header:
        ((part, header),) = header.items()
        key = f"{key}.{part}"
        if isinstance(header, list):
            entries[key] = entries.get(key, 0) + 1
        if key in entries:
            key = f"{key}[{entries[key]}]"
    return key


def _keys_in(value: Any, key: str) -> Iterator[str]:
    parts = {f".{name}": part for name, part in value.items()} if isinstance(value, dict) else {}
    parts |= {f"[{number}]": part for number, part in enumerate(value, 1)} if isinstance(value, list) else {}
    for name, part in parts.items():
        yield key + name
        yield from _keys_in(part, key + name)
