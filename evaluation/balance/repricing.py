"""Writing prices into the copies of a designer's files, with their comments and layout kept.

A price may be inherited, so changing one can change others. The copies are therefore loaded after each pass, and any
price that is not as wanted is written where it will hold.
"""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from dreadfield.engine import InputError
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.scenario.parse import Parsed, parse, read_file
from dreadfield.engine.scenario.parse.spreadsheets import rows_of
from dreadfield.engine.scenario.resolve import resolve
from dreadfield.engine.scenario.resolve.names import renamed
from dreadfield.evaluation.balance.originals import Copy, Originals
from dreadfield.evaluation.balance.price_list import Item, Place, price_at, table_at
from dreadfield.evaluation.stats.ratings import Numbers

_MOST_PASSES = 20
"""More than the longest chain of `based_on`."""


def repriced(originals: Originals, items: Sequence[Item], prices: Numbers) -> dict[str, bytes]:
    """Every file, by name."""
    copies = {name: replace(copy) for name, copy in originals.copies.items()}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(_MOST_PASSES):
            for name, copy in copies.items():
                Path(folder, name).write_bytes(copy.raw())
            editor = _Editor(copies, originals.root, parse(*read_file(Path(folder, originals.root)), may_read=True))
            wrong = [
                (item, ("profiles", item.profile, "points") if editor.authors(item.profile) else place, price)
                for item, price in zip(items, prices.tolist(), strict=True)
                for place in item.places
                if price_at(editor.resolved, place) != price
            ]
            if not wrong:
                return {name: copy.raw() for name, copy in copies.items()}
            # Prices that are written out go first, since those that inherit them may then be right.
            for _, place, price in [each for each in wrong if editor.stating(each[1])] or wrong:
                editor.write(place, price)
            editor.finish()
    raise InputError(f"the price of {wrong[0][0].name} could not be written into its file; prices.csv has them all")


class _Editor:
    def __init__(self, copies: dict[str, Copy], root: str, parsed: Parsed) -> None:
        self._copies, self._root, self._parsed = copies, root, parsed
        self.resolved, self._open = resolve(parsed).document(), dict[str, Any]()
        self._edited, self._sheets = set[str](), {name for name, copy in copies.items() if copy.is_sheet}

    def authors(self, profile: str) -> list[tuple[str, str]]:
        """The files that have a part in a profile, each over those before it, and its name in each."""
        authors = self._parsed.origins.definitions.get(f"profiles.{profile}", [])
        return [(source.path.name, where.removeprefix("profiles.")) for source, where in authors if source.path]

    def stating(self, place: Place) -> list[tuple[str, str]]:
        """The authors that give this price, or for a member's the list of members."""
        keys = place[2:3] if place[2] == "members" else place[2:]
        return [
            author for author in self.authors(str(place[1])) if place[0] == "profiles" and self._states(*author, keys)
        ]

    def write(self, place: Place, price: float) -> None:
        price = price if price % 1 else int(price)
        if place[0] == "armies":
            self._set(self._root, place, place, price)
            return
        profile, rest = str(place[1]), place[2:]
        for file, name in (*self.stating(place)[-1:], *self.authors(profile)[-1:]):
            if self._serves_others(file, name):
                continue
            if file not in self._sheets:
                self._set(file, ("profiles", name, *rest), place, price)
                return
            if rest == ("points",) and _set_cell(self._copies[file], name, price):
                return
        file, name = self._home_of(profile)
        self._set(file, ("profiles", name, *rest), place, price)

    def finish(self) -> None:
        for name in self._edited:
            self._copies[name].rewrite(name, self._open[name])

    def _document(self, name: str) -> Any:
        if name not in self._open:
            self._open[name] = self._copies[name].parsed(name)
        return self._open[name]

    def _states(self, file: str, name: str, keys: Place) -> bool:
        if file in self._sheets:
            return keys == ("points",)
        table = self._document(file)
        for key in ("profiles", name, *keys):
            if (own := _key_in(table, key)) not in table:
                return False
            table = table[own]
        return True

    def _serves_others(self, file: str, name: str) -> bool:
        """Two factions that include one file each have their own price for its profiles."""
        return sum((file, name) in self.authors(profile) for profile in self._parsed.file.profiles) > 1

    def _home_of(self, profile: str) -> tuple[str, str]:
        """The faction's own file, or else the scenario's, and the profile's name there."""
        title = self._parsed.file.factions.get(self._parsed.file.faction_of(profile))
        for file in self._copies.keys() - self._sheets if title else ():
            if fold(self._document(file).get("faction")) == fold(title):
                return file, self._parsed.file.bare(profile)
        return self._root, profile

    def _set(self, file: str, keys: Place, place: Place, price: float) -> None:
        """`keys` lead to the price in this file, and `place` in the resolved scenario."""
        table, is_json = self._document(file), type(self._document(file)) is dict
        for depth, key in enumerate(keys[:-1]):
            if isinstance(key, str) and (key := _key_in(table, key)) not in table:
                if key == "members":
                    table[key] = self._members(place[: depth + 1], file, is_json)
                else:
                    inline = depth > 1 or isinstance(table, InlineTable)
                    table[key] = {} if is_json else tomlkit.inline_table() if inline else tomlkit.table(not depth)
            table = table[key]
        table["points"] = price
        self._edited.add(file)

    def _members(self, place: Place, file: str, is_json: bool) -> Any:
        """A list of members is inherited whole, so to change one price a profile needs all of its own."""
        own = "" if file == self._root else self._parsed.file.faction_of(str(place[1]))
        members = [
            renamed(member, "", lambda _table, name, _at: name.removeprefix(f"{own}."))
            for member in table_at(self.resolved, place)
        ]
        if is_json:
            return members
        array = tomlkit.array()
        array.extend(members)
        return array


def _key_in(table: Any, key: str | int) -> Any:
    return next((own for own in table if fold(own) == fold(key)), key)


def _set_cell(sheet: Copy, name: str, price: float) -> bool:
    """Only that cell's text changes. False if the sheet has no column for it."""
    delimiter, rows, top = rows_of(sheet.text)
    headings = [fold(heading) for heading in rows[top - 1]]
    if "points" not in headings:
        return False
    named, column, apart = headings.index("name"), headings.index("points"), re.escape(delimiter)
    row = next(n for n, cells in enumerate(rows) if n >= top and name in map(fold, cells[named : named + 1]))
    text = f"{price:g}".replace(".", "," if delimiter == ";" else ".")
    at = (0, 0)
    for cell in re.finditer(rf' *((?:"(?:[^"]|"")*")?[^{apart}\r\n]*)({apart}|\r\n?|\n|\Z)', sheet.text):
        if at == (row, column):
            sheet.text = sheet.text[: cell.start(1)] + text + sheet.text[cell.end(1) :]
            break
        if at[0] == row and cell[2] != delimiter:  # The row ends before that column.
            sheet.text = sheet.text[: cell.end(1)] + delimiter * (column - at[1]) + text + sheet.text[cell.end(1) :]
            break
        at = (at[0], at[1] + 1) if cell[2] == delimiter else (at[0] + 1, 0)
    return True
