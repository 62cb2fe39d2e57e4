"""The kinds of value that a scenario's keys take, and the base of its tables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
)

from dreadfield.engine.inputs.errors import InputError, meant, quoted
from dreadfield.engine.inputs.validation import Table, fold, one_of
from dreadfield.engine.model.enums import Side

NOTHING = "none"
"""In place of a weapon, a save, or a profile to be based on."""
MAX_TABLES = 256
"""Of profiles, of weapons, of traits and of powers."""
TOP = "put it at the top of the file, above the first [table]"
_HOMES: dict[str, type["ScenarioTable"]] = {}


class ScenarioTable(Table):
    """A table that can say where a stray key belongs. Its attributes' docstrings are the JSON Schema's help."""

    home: ClassVar[str] = ""
    """The cure for one of its keys that is found in another table."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if cls.home:
            _HOMES.setdefault(cls.home, cls)

    @classmethod
    def cure_for(cls, key: str) -> str:
        homes = sorted((home for home, table in _HOMES.items() if key in table.model_fields), key=TOP.__ne__)
        return homes[0] if homes and not meant(key, cls.model_fields) else super().cure_for(key)

    def written(self) -> dict[str, Any]:
        """The keys that were given, as plain data."""
        return self.model_dump(mode="json", exclude_unset=True)

    def spelt_out(self, shorthand: str, keys: dict[str, Any]) -> Self:
        """A copy with the keys that a shorthand stands for in its place."""
        for key, value in keys.items():
            if key in self.model_fields_set and getattr(self, key) != value:
                raise InputError(f"{key} is also given by {shorthand}, as another value; remove one", key=key)
        return self.model_copy(update=keys | {shorthand: None})


def merged(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key; anything else is replaced."""
    tables = {key for key, value in above.items() if isinstance(value, dict) and isinstance(below.get(key), dict)}
    return {**below, **{key: merged(below[key], value) if key in tables else value for key, value in above.items()}}


def _by_name(table: Any) -> Any:
    """Pydantic would count a table's entries only after validating them all."""
    if not isinstance(table, dict):
        return table
    if len(table) > MAX_TABLES:
        raise ValueError(f"has too many entries; the limit is {MAX_TABLES}")
    if len({fold(key) for key in table}) < len(table):
        raise ValueError("two names differ only in letter case or spacing; rename one")
    for key, value in table.items():
        if key in _HOMES[TOP].model_fields and not isinstance(value, dict):
            raise InputError(f"{key} does not belong here; {TOP}", key=key)
    return table


def _pair(given: Any) -> Any:
    if isinstance(given, list | tuple) and len(given) != 2:
        raise ValueError("expected one number, or a range such as [6, 12]")
    return given if isinstance(given, list | tuple) else (given, given)


def _in_order(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError(f"give the smaller number first: [{span[1]}, {span[0]}]")
    return span


def _one_or_pair(schema: Any, describe: GetJsonSchemaHandler) -> dict[str, Any]:
    each = describe(schema)["prefixItems"][0]
    return {"anyOf": [each, {"type": "array", "items": each, "minItems": 2, "maxItems": 2}]}


def _no_switch(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError(f"expected a number, not {quoted(given)}")
    return given


def d6_roll(least: int, most: int = 6) -> tuple[Any, ...]:
    """The least that a D6 must show, as 5 or "5+". It is kept as a number, and 0 is no roll."""

    def read(given: Any) -> int:
        text = f"{given:g}" if isinstance(given, float) else str(given).strip().lower().removesuffix("+")
        if text in ("0", NOTHING, "-", "–", "—", ""):
            return 0
        if text.removesuffix("+") not in map(str, range(least, most + 1)):
            raise ValueError(f'expected a roll of a D6 from "{least}+" to "6+", or "none", not {quoted(given)}')
        return int(text[0])

    faces = range(least, most + 1)
    return BeforeValidator(read), WithJsonSchema({"enum": [*(f"{face}+" for face in faces), NOTHING, *faces, 0]})


@dataclass(frozen=True)
class Dice:
    """So many dice of 3, 6 or 10 sides, plus a bonus. A plain number has no dice."""

    count: int
    sides: int
    bonus: int

    def __str__(self) -> str:
        dice = f"{self.count if self.count > 1 else ''}D{self.sides}" if self.count else ""
        return f"{dice}+{self.bonus}" if dice and self.bonus else dice or str(self.bonus)


def _dice(given: Any) -> Dice:
    text = f"{given:g}" if isinstance(given, float) else "".join(str(given).upper().split())
    found = re.fullmatch(r"([0-9]{0,3})D(3|6|10)(?:\+([0-9]{1,3}))?|([0-9]{1,3})", text)
    if not found:
        raise ValueError(f'expected a number, or D3s, D6s or D10s plus a number, as in "2D10+4", not {quoted(given)}')
    dice = Dice(0, 10, int(found[4])) if found[4] else Dice(int(found[1] or 1), int(found[2]), int(found[3] or 0))
    if dice.count > 10 or dice.bonus > 100:
        raise ValueError(f"{quoted(given)} is too large; the limit is 10 dice plus 100")
    return dice


Span = (
    GetPydanticSchema(get_pydantic_json_schema=_one_or_pair),
    BeforeValidator(_pair),
    AfterValidator(_in_order),
    PlainSerializer(lambda span: span[0] if span[0] == span[1] else list(span)),
)
"""A number, or [least, most] to draw one anew for each battle."""
Price = (
    AfterValidator(lambda points: points if points % 1 else int(points)),
    PlainSerializer(lambda points: points),
)
"""Points may have a fraction, and are written without one where they have none."""
ByName = BeforeValidator(_by_name)
Few = Field(max_length=64)

Score = Annotated[int, Field(ge=0, le=20)]
Skill = Annotated[int, Field(ge=0, le=120)]
Plate = Annotated[int, Field(ge=0, le=100)]
Amount = Annotated[int, Field(ge=-60, le=60), BeforeValidator(_no_switch)]
Inches = Annotated[float, Field(ge=0, le=240)]
Chance = Annotated[
    float, Field(ge=0, le=1), bool, WithJsonSchema({"type": ["number", "boolean"], "minimum": 0, "maximum": 1})
]
SideName = Annotated[str, one_of(*Side)]
DiceRoll = Annotated[
    Dice,
    PlainValidator(_dice),
    PlainSerializer(lambda dice: str(dice) if dice.count else dice.bonus),
    WithJsonSchema({"type": ["string", "integer"], "pattern": r"^([0-9]*[dD](3|6|10)( *\+ *[0-9]+)?|[0-9]+)$"}),
]
