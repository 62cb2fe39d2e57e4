"""The designer's files, read once, as copies that can stand together in one folder."""

import codecs
import itertools
import json
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from dreadfield.engine import InputError, Scenario, load_scenario
from dreadfield.engine.inputs.errors import suggest
from dreadfield.engine.inputs.files import read_text
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.scenario.catalogue import FACTION_FILES, SCENARIO_FILES
from dreadfield.engine.scenario.loading import check_faction, is_built_in
from dreadfield.engine.scenario.parse import MAX_FILE_SIZE, parse, read_file
from dreadfield.engine.scenario.parse.origins import Source
from dreadfield.engine.scenario.schema import FORMAT

REPORTS = ("report.html", "report.json", "prices.csv")
_USUAL_TABLE = "factions"
_OF_A_TABLE = {"turns", "table", "zone", "head_start", "rules", "mission", "terrain", "objectives", "scenery"}


@dataclass
class Copy:
    text: str
    mark: bytes = b""
    """The byte order mark, without which a spreadsheet program misreads the file."""
    is_sheet: bool = False

    def raw(self) -> bytes:
        return self.mark + self.text.encode()

    def parsed(self, name: str) -> Any:
        return json.loads(self.text) if _is_json(name) else tomlkit.parse(self.text)

    def rewrite(self, name: str, document: Any) -> None:
        text = json.dumps(document, indent=1, ensure_ascii=False) + "\n" if _is_json(name) else tomlkit.dumps(document)
        self.text = text.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in self.text else text


def _is_json(name: str) -> bool:
    return name.lower().endswith(".json")


class Originals:
    """One scenario; or two or more factions, for which a scenario is made on the table of another."""

    scenario: Scenario
    root: str
    """The name of the scenario's copy."""

    def __init__(self, sources: Sequence[str], points: int | None, table: str | None) -> None:
        self.copies: dict[str, Copy] = {}
        self._names: dict[Path, str] = {}
        self._lent = [Path(table)] if table else []
        if len(sources) > 1:
            self._of_factions(sources, points, load_scenario(table or _USUAL_TABLE))
        elif check_faction(sources[0]):
            raise InputError(f"{sources[0]} is one faction; name a second to weigh it against, or a scenario")
        elif table:
            raise InputError("--scenario lends its table to factions, and a scenario has its own; remove it")
        else:
            self._of_scenario(sources[0], points)

    def _of_factions(self, sources: Sequence[str], points: int | None, table: Scenario) -> None:
        for source in sources:
            if check_faction(source):
                continue
            if fold(source) in SCENARIO_FILES or os.path.isfile(source):  # noqa: PTH113 - as in `load_scenario`
                cure = 'put a line such as faction = "Orks" at its top, or name one scenario alone'
                raise InputError(f"{source} is no faction; {cure}")
            raise InputError(f"there is no faction or file called {source!r}; {suggest(source, FACTION_FILES)}")
        if not (points := points or (table.file.armies.points if table.file.armies else None)):
            raise InputError("give the size of the armies, as in --points 800")
        red, blue = sources if len(sources) == 2 else (list(sources), list(sources))
        document = {"format": FORMAT, "name": "Balance"}
        document |= table.file.model_dump(mode="json", include=_OF_A_TABLE, exclude_unset=True, exclude_none=True)
        document |= {"armies": {"points": points, "red": red, "blue": blue}}
        self.scenario = load_scenario(document)
        if (armies := self.scenario.file.armies) and len(armies.factions) < len(sources):
            raise InputError("a faction is named twice; name each once")
        self._read = parse(document, Source(), may_read=True).files
        self._follow(document, Path())
        self.root = self._free_name("scenario.toml")
        self.copies[self.root] = Copy(tomlkit.dumps(document))

    def _of_scenario(self, source: str, points: int | None) -> None:
        self.scenario, path = load_scenario(source).single(), SCENARIO_FILES.get(fold(source)) or Path(source)
        if is_built_in(source) and fold(source) not in SCENARIO_FILES:
            number = fold(source).removeprefix("world-")
            raise InputError(f"{source} has no file to reprice; write one with `dreadfield new DIR --world {number}`")
        self._read = parse(*read_file(path), may_read=True).files
        self.root = self._copy(path)
        if points and self.scenario.file.armies:
            self.scenario = self.scenario.changed({"armies.points": points})
            document = self.copies[self.root].parsed(self.root)
            document["armies"]["points"] = points
            self.copies[self.root].rewrite(self.root, document)

    def _copy(self, path: Path, is_sheet: bool = False) -> str:
        """Returns the copy's name, which is the file's own unless that is taken."""
        if (real := path.resolve()) not in self._names:
            name = self._names[real] = self._free_name(path.name)
            text, marked = read_text(path, MAX_FILE_SIZE), path.read_bytes().startswith(codecs.BOM_UTF8)
            copy = self.copies[name] = Copy(text, codecs.BOM_UTF8 * marked, is_sheet)
            if not is_sheet and self._follow(document := copy.parsed(name), path.parent):
                copy.rewrite(name, document)
        return self._names[real]

    def _follow(self, document: Any, folder: Path) -> bool:
        """Copy the files that a document names, and point it at the copies. Returns whether that changed it."""
        changed, armies = False, document.get("armies", {})
        for table, key in ((document, "include"), (document, "units_from"), (armies, "red"), (armies, "blue")):
            given = table.get(key, [])
            for holder, at in (
                [(table, key)] if isinstance(given, str) else [(given, n) for n in range(len(given or []))]
            ):
                name, is_sheet = str(holder[at]), key == "units_from"
                path = (None if is_sheet else FACTION_FILES.get(fold(name))) or folder / name.replace("\\", "/")
                # An army may be named by its faction, whose file was included under another name.
                if (table is document or path.resolve() in self._read) and (copy := self._copy(path, is_sheet)) != name:
                    holder[at], changed = copy, True
        return changed

    def _free_name(self, name: str) -> str:
        taken, own = {each.casefold() for each in (*self.copies, *self._names.values(), *REPORTS)}, Path(name)
        names = itertools.chain([name], (f"{own.stem}-{number}{own.suffix}" for number in itertools.count(2)))
        return next(each for each in names if each.casefold() not in taken)

    def safe_folder(self, out: Path) -> Path:
        """`out`, or a folder inside it if writing there would replace an original."""
        originals = [*self._names, *self._lent]
        while any(_is_among(out / name, originals) for name in (*self.copies, *REPORTS)):
            out /= "repriced"
        return out


def _is_among(path: Path, originals: Collection[Path]) -> bool:
    return os.path.exists(path) and any(each.exists() and path.samefile(each) for each in originals)  # noqa: PTH110
