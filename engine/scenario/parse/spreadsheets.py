"""Profiles from a spreadsheet saved as CSV: one a row, under `Name` and our keys or the classic headings."""

import csv
import io
import re
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from dreadfield.engine.inputs.errors import InputError, meant, printable, quoted, require
from dreadfield.engine.inputs.files import read_text
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.scenario.catalogue import catalogue
from dreadfield.engine.scenario.parse.origins import Source, reworded
from dreadfield.engine.scenario.schema import MAX_TABLES, Definitions, Profile, StatLine

_NAME = "name"
_TABLES = ("members", "options", "skills", "cannon", "stat_line")
_RANGES = ("models", "in_army", "leadership", "psi_level")
_LISTS = ("traits", "without", "fears", "hates", "powers", "counts_as", "crew", "hull_armour")
_NOTES = ("note", "notes", "comment", "comments", "description")
_KEYS = {fold(key): key for key in (_NAME, *Profile.model_fields, *StatLine.model_fields)} | {"ld": "leadership"}
_EXPECTED = ("models", "points", "leadership", *StatLine.model_fields)
"""Columns in which an empty cell is more likely an oversight than a wish for the default."""
_DASHES = "-‐‑‒–—−"
_RANGE = re.compile(rf"([0-9]+) *(?:[{_DASHES}]|to) *([0-9]+)")
_DATE = re.compile(r"[0-9]{5}(\.0*)?|.*[0-9].*/.*|([0-9]+[-. ]+){2}[0-9].*|(?=.*[0-9])(?=.*[^\W\d_]).*")
"""A spreadsheet's count of days, or numbers with slashes, or three numbers, or a number with a month."""


class Sheet:
    def __init__(self, path: Path) -> None:
        self.profiles: dict[str, Profile] = {}
        self.places: dict[str, str] = {}
        self.warnings: list[str] = []
        self.source, self._row = Source(path, lambda: self.places), ""

    def at_row(self, number: int) -> AbstractContextManager[None]:
        self._row = f"row {number}"
        return reworded(self._describe)

    def add(self, name: str, profile: Profile) -> None:
        self.profiles[name] = profile
        keys = ["", *(f".{fold(key)}" for key in profile.model_fields_set)]
        self.places |= {f"profiles.{name}{key}": self._row for key in keys}

    def warn(self, cause: str, where: str = "") -> None:
        self.warnings.append(self._describe(InputError(cause, where)))

    def _describe(self, mistake: InputError) -> str:
        return printable(f"{self.source.path}: {mistake} ({self._row})")


def read_sheet(path: Path, limit: int) -> Sheet:
    text = read_text(path, limit, 'in your spreadsheet, save it as "CSV UTF-8"')
    with Source(path).blamed():
        delimiter, rows, top = rows_of(text)
    sheet, headings = Sheet(path), rows[top - 1]
    with sheet.at_row(top):
        keys = _keys_of(headings, sheet)
    for number, cells in enumerate(rows[top:], top + 1):
        if any(cells) and cells != headings and not cells[0].startswith("#"):
            with sheet.at_row(number):
                _add_row(sheet, keys, cells, delimiter)
    with sheet.at_row(top):
        require(sheet.profiles, "headings", "there is no profile under them; add a row for each")
    return sheet


def _add_row(sheet: Sheet, keys: list[str | None], cells: list[str], delimiter: str) -> None:
    row = _by_key(keys, cells)
    name = fold(row.pop(_NAME, ""))
    where = f"profiles.{name}"
    if sum(map(bool, cells)) == 1 or name in ("total", "totals"):
        sheet.warn(f"{quoted(next(filter(None, cells)))} is taken for a heading or a total, and left out")
        return
    require(name, "Name", "the row has none; give it one")
    require(name not in sheet.profiles, where, f"{sheet.places.get(where)} has the same name; rename one")
    require(len(sheet.profiles) < MAX_TABLES, where, f"the limit is {MAX_TABLES} profiles")
    profile = Definitions.read({"profiles": {name: _profile_of(row, where, delimiter)}}).profiles[name]
    sheet.add(name, profile)
    empty = [key for key in keys if key in _EXPECTED and key not in row]
    if empty and not profile.based_on and name not in catalogue().profiles:
        cure = "for no save, write none" if "Sv" in empty else "fill it in"
        sheet.warn(f"an empty cell under {' or '.join(map(str, empty))} takes the default; {cure}", where)


def rows_of(text: str) -> tuple[str, list[list[str]], int]:
    """The delimiter, the rows, and the number of the one with the headings. Any rows above that are a title."""
    readings = []
    for delimiter in ",;\t|":
        try:
            read = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
            rows = [[" ".join(cell.split()) for cell in row] for row in read]
        except csv.Error as error:
            raise InputError(f"not valid CSV: {error}") from None
        if top := next((number for number, row in enumerate(rows, 1) if _NAME in map(fold, row)), 0):
            readings.append((delimiter, rows, top))
    require(readings, "", "no column is headed Name; add a row of headings, such as Name, Models, Points")
    return max(readings, key=lambda reading: len(reading[1][reading[2] - 1]))


def _keys_of(headings: list[str], sheet: Sheet) -> list[str | None]:
    """The key of each column: "" if it has no heading, and None if it is left out."""
    keys: list[str | None] = []
    for heading in headings:
        key = _KEYS.get(fold(heading), "")
        if heading and not key:
            if fold(heading) not in _NOTES and not heading.startswith("#"):
                cure, likely = "to keep a column of notes, begin its heading with #", meant(heading, _KEYS.values())
                require(not likely, "headings", f"{quoted(heading)} is unknown; did you mean {likely!r}? Or {cure}")
                sheet.warn(f"the column {quoted(heading)} is no key of a profile, and is left out; {cure}")
            keys.append(None)
            continue
        cause = f"a cell cannot hold {key}; give them in the TOML file, under [profiles.NAME] with the row's name"
        require(key not in _TABLES, "headings", cause)
        require(not key or key not in keys, "headings", f"two columns give {key}; remove one")
        keys.append(key)
    return keys


def _by_key(keys: list[str | None], cells: list[str]) -> dict[str, str]:
    """An empty cell is a key left out."""
    row = {}
    for column, cell in enumerate(cells):
        key = keys[column] if column < len(keys) else ""
        cause = f"{quoted(cell)} has no heading above it; add one, or put a list that holds commas in quotes"
        require(not cell or key != "", "", cause)
        if cell and key:
            row[key] = cell
    return row


def _profile_of(row: dict[str, str], where: str, delimiter: str) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, cell in row.items():
        cell = re.sub(r"""^(?:'(.*)|="(.*)")$""", r"\1\2", cell)  # The two ways to keep a range from becoming a date.
        if key in StatLine.model_fields:
            keys.setdefault("stat_line", {})[key] = _number(cell, f"{where}.{key}", delimiter)
        elif cell in _DASHES:
            continue
        elif key in _LISTS:
            keys[key] = [part.strip() for part in re.split("[,;]", cell) if part.strip()]
        elif key in _RANGES:
            keys[key] = _range(cell, f"{where}.{key}", delimiter)
        else:
            keys[key] = _number(cell, f"{where}.{key}", delimiter)
    return keys


def _range(cell: str, where: str, delimiter: str) -> Any:
    if found := _RANGE.fullmatch(cell):
        return list(found.groups())
    cure = 'format the column as text and type the range again, or write it as "4 to 8"'
    require(not _DATE.fullmatch(cell), where, f"{quoted(cell)} looks like a range that became a date; {cure}")
    return _number(cell, where, delimiter)


def _number(cell: str, where: str, delimiter: str) -> str:
    """A number with a decimal point, however it was written. Any other text is left as it is."""
    if re.fullmatch(r"[1-9][0-9]{0,2}[,.][0-9]{3}", cell):
        cause = f"{quoted(cell)} could be a fraction or thousands; write it with no separator, or fewer decimals"
        require(delimiter == ",", where, cause)
        return cell.replace(",", "")
    return cell.replace(",", ".").replace("−", "-") if re.fullmatch(r"[-−+]?[0-9]+([,.][0-9]+)?", cell) else cell
