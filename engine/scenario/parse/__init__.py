"""The first stage: a scenario, and the files that it names, become one table that names no file."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from dreadfield.engine.inputs.errors import InputError, meant, quoted, require, suggest
from dreadfield.engine.inputs.files import MEGABYTE, parse_document, read_text
from dreadfield.engine.inputs.validation import check_format, fold
from dreadfield.engine.model.rule_settings import FORMER_RULES
from dreadfield.engine.scenario.catalogue import FACTION_FILES
from dreadfield.engine.scenario.parse.origins import Origins, Source, lines_of
from dreadfield.engine.scenario.parse.spreadsheets import read_sheet
from dreadfield.engine.scenario.schema import (
    DEFINITIONS,
    FORMAT,
    Definitions,
    FactionFile,
    ScenarioFile,
)
from dreadfield.engine.scenario.schema.values import ScenarioTable, merged

MAX_FILE_SIZE = 1 * MEGABYTE
MAX_FILES = 32
"""That one scenario reads."""


@dataclass(frozen=True)
class Parsed:
    file: ScenarioFile
    """With the definitions of all its files, a faction's under names such as `iron-guard.rifle`."""
    sees: dict[str, list[str]]
    """The factions whose names each faction may use bare. "" is the scenario."""
    own: ScenarioFile
    """The scenario's file alone."""
    origins: Origins
    warnings: list[str]
    files: set[Path]
    """All those that it names, directly or not."""


def read_file(path: Path) -> tuple[dict[str, Any], Source]:
    text, toml = read_text(path, MAX_FILE_SIZE), path.suffix.lower() != ".json"
    document = parse_document(text, path, "TOML" if toml else "JSON")
    return document, Source(path, cache(partial(lines_of, text))) if toml else Source(path)


def parse(document: Mapping[str, Any], source: Source, may_read: bool) -> Parsed:
    """Unless it `may_read`, a scenario that names a file is refused: it came in a request or a stored file."""
    with source.blamed():
        check_format(document.get("format", FORMAT), FORMAT)
        own = ScenarioFile.read(_with_former_rules(dict(document)))
    reader = _Reader(own, source, may_read)
    lenders = reader.include_all(own, source, "")
    update: dict[str, Any] = {"include": [], "units_from": None}
    if armies := own.armies:
        sides = {
            side: list(dict.fromkeys(reader.faction(name, f"armies.{side}", lenders) for name in getattr(armies, side)))
            for side in ("red", "blue")
        }
        update["armies"] = armies.model_copy(update=sides)
    reader.define_all(own, source, "", lenders)
    file = own.model_copy(update=update | reader.tables | {"factions": reader.factions})
    return Parsed(file, reader.sees | {"": list(reader.factions)}, own, reader.origins, reader.warnings, lenders)


def _with_former_rules(document: dict[str, Any]) -> dict[str, Any]:
    """Format 1 keeps the game of its release. So does a file with no format, unless it is seen to be newer."""
    armies, rules = document.get("armies"), document.get("rules", {})
    newer = "include" in document or (isinstance(armies, dict) and armies.keys() & {"red", "blue"})
    if document.get("format", FORMAT if newer else 1) == 1 and isinstance(rules, dict):
        return document | {"format": FORMAT, "rules": FORMER_RULES | rules}
    return document


class _Reader:
    """Gathers definitions. A file's `lenders` are the files that it includes, directly or not."""

    def __init__(self, scenario: ScenarioFile, source: Source, may_read: bool) -> None:
        self.tables: dict[str, dict[str, Any]] = {table: {} for table in DEFINITIONS}
        self.factions, self.origins = dict(scenario.factions), Origins(source)
        self.sees: dict[str, list[str]] = {}
        self.warnings: list[str] = []
        self._may_read = may_read
        self._open = [source.path.resolve()] if source.path else []
        self._done: dict[tuple[Path, str], set[Path]] = {}
        self._faction_in: dict[Path, str] = {}

    def include_all(self, file: Definitions, source: Source, faction: str) -> set[Path]:
        lenders: set[Path] = set()
        for number, name in enumerate(file.include, 1):
            if included := self._include(name, source, f"include[{number}]", faction, lenders):
                self.sees.setdefault(faction, []).append(included)
        return lenders

    def faction(self, name: str, where: str, lenders: set[Path]) -> str:
        """The faction that an army is drawn from, by its name or its file."""
        if fold(name) in self.factions:
            return str(fold(name))
        faction = self._include(name, self.origins.scenario, where, "", lenders)
        with self.origins.scenario.blamed():
            require(faction, where, f'{quoted(name)} is no faction; put a line such as faction = "Orks" at its top')
        return faction

    def define_all(self, file: Definitions, source: Source, faction: str, lenders: set[Path]) -> None:
        if file.units_from:
            with source.blamed():
                path = self._path(file.units_from, source, "units_from")
                cause = f'{quoted(path.name)} is a workbook; in your spreadsheet, save it as "CSV UTF-8"'
                require(path.suffix.lower() not in (".xlsx", ".xls", ".ods", ".numbers"), "units_from", cause)
            sheet = read_sheet(path, MAX_FILE_SIZE)
            self.warnings += sheet.warnings
            for name, profile in sheet.profiles.items():
                self._define("profiles", name, profile, sheet.source, faction, lenders)
            lenders.add(path.resolve())
        for table in DEFINITIONS:
            for name, definition in getattr(file, table).items():
                self._define(table, name, definition, source, faction, lenders)

    def _define(
        self, table: str, name: str, definition: ScenarioTable, source: Source, faction: str, lenders: set[Path]
    ) -> None:
        """A file's keys go over those of a definition of the same name that it borrows."""
        key, where = f"{faction}.{name}" if faction else name, f"{table}.{name}"
        authors = self.origins.definitions.setdefault(f"{table}.{key}", [])
        if authors:
            with source.blamed():
                other = authors[-1][0].path
                require(other and other.resolve() in lenders, where, f"{other} defines it too; rename one")
                below, above = self.tables[table][key].written(), definition.written()
                added = {key: below[key] + above[key] for key in ("traits", "without") if key in below and key in above}
                definition = type(definition).read(merged(below, above | added), where)
        self.tables[table][key] = definition
        authors.append((source, where))

    def _include(self, name: str, includer: Source, where: str, faction: str, lenders: set[Path]) -> str:
        """Read a file for a faction, or with "" for the scenario. Returns the file's own faction, if it is one."""
        with includer.blamed():
            path = FACTION_FILES.get(fold(name)) or self._path(name, includer, where)
            if (real := path.resolve()) in self._open:
                circle = " -> ".join(each.name for each in [*self._open[self._open.index(real) :], real])
                raise InputError(f"{circle} is a circle; remove one of these includes", where)
            cause = f"{quoted(name)} is a spreadsheet; name it with units_from, in a TOML file"
            require(path.suffix.lower() != ".csv", where, cause)
            require(len(self._done) + len(self._open) < MAX_FILES, where, f"the limit is {MAX_FILES} files in all")
        if (real, self._faction_in.get(real, faction)) not in self._done:
            self._read(path, faction)
        lenders |= self._done[real, self._faction_in.get(real, faction)]
        return self._faction_in.get(real, "")

    def _read(self, path: Path, faction: str) -> None:
        (document, source), real = read_file(path), path.resolve()
        with source.blamed():
            check_format(document.get("format", FORMAT), FORMAT)
            is_faction = "faction" in document or meant("faction", map(str, document)) not in (None, "factions")
            file = (FactionFile if is_faction else ScenarioFile).read(document)
            if isinstance(file, FactionFile):
                faction = self._faction_in[real] = fold(file.faction.replace(".", " ")) or "-"
                cause = f"another file's faction is called {file.faction!r} too; rename one"
                require(faction not in self.factions, "faction", cause)
                self.factions[faction] = file.faction
            else:
                self.factions |= file.factions
                if unused := sorted(file.model_fields_set - {*Definitions.model_fields, "name", "factions"}):
                    cause = "only the definitions of an included file are used; move this to the scenario"
                    self.warnings.append(source.describe(InputError(cause, unused[0])))
        self._open.append(real)
        lenders = self.include_all(file, source, faction)
        self.define_all(file, source, faction, lenders)
        self._done[self._open.pop(), faction] = lenders | {real}

    def _path(self, name: str, source: Source, where: str) -> Path:
        """Relative to the file that names it. A backslash is taken for a slash, so that a file works anywhere."""
        cure = "give it resolved, as `dreadfield check` prints it"
        require(
            self._may_read, where, f"a stored or requested scenario may name no file, such as {quoted(name)}; {cure}"
        )
        path = (source.path.parent if source.path else Path()) / name.replace("\\", "/")
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises at a name too long
            folder = path.parent.glob("*.*") if os.path.isdir(path.parent) else ()  # noqa: PTH112
            near = [each.name for each in folder if each.suffix in (".toml", ".csv") and each != source.path]
            known = [*near, *FACTION_FILES, *self.factions] if where != "units_from" else near
            raise InputError(f"there is no file {str(path)!r}; {suggest(path.name, known)}", where)
        return path
