"""Classic stat lines, and what they come to in our characteristics."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from dreadfield.engine.inputs.errors import quoted
from dreadfield.engine.inputs.validation import Table, fold
from dreadfield.engine.scenario.schema.values import d6_roll

SKILL_A_POINT = 10
"""Our Ballistic Skill, on a d100, for each point of the classic one."""
TOUGHER_BY = 4
"""Our Toughness is rolled against on a D10, and is this much more than the classic one."""
_ARMOUR = {0: 0, 7: 0, 6: 2, 5: 3, 4: 4, 3: 6, 2: 8}
_CARRIED_OVER = {"M": "move", "WS": "weapon_skill", "S": "strength", "W": "wounds", "I": "initiative", "A": "attacks"}


def _as_printed(given: Any) -> Any:
    """Army books print a dash for 0, and Move with a mark for inches."""
    if not isinstance(given, str):
        return given
    if given.strip().endswith("+"):
        raise ValueError(
            f"{quoted(given)} is a roll; give the classic characteristic, such as 3 for one who hits on 4+"
        )
    return 0 if given.strip() in ("-", "–", "—") else given.strip().rstrip('"”″')


Printed = BeforeValidator(_as_printed, json_schema_input_type=float | str)
Classic = Annotated[int, Field(ge=0, le=12), Printed]


class StatLine(Table):
    """Any of the classic characteristics. The classic human, 4 3 3 3 3 1 3 1 7 5+, is exactly our trooper."""

    M: Annotated[float, Field(ge=0, le=24), Printed] | None = None
    WS: Classic | None = None
    BS: Classic | None = None
    S: Annotated[int, Field(ge=0, le=20), Printed] | None = None
    T: Annotated[int, Field(ge=0, le=36), Printed] | None = None
    W: Annotated[int, Field(ge=1, le=40), Printed] | None = None
    I: Classic | None = None  # noqa: E741
    A: Annotated[int, Field(ge=0, le=10), Printed] | None = None
    Ld: Classic | None = None
    Sv: Annotated[int, *d6_roll(2, 7)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        """The headings may be in any letter case."""
        if isinstance(given, dict):
            headings = {fold(heading): heading for heading in cls.model_fields}
            if len({fold(key) for key in given}) < len(given):
                raise ValueError("a characteristic is given twice; remove one")
            given = {headings.get(fold(key), key): value for key, value in given.items()}
        return super()._check_keys(given)  # type: ignore[operator]

    @classmethod
    def cure_for(cls, key: str) -> str:
        return f"a stat line has {', '.join(cls.model_fields)}; put other keys beside it"

    def characteristics(self) -> dict[str, Any]:
        ours = {key: getattr(self, heading) for heading, key in _CARRIED_OVER.items()} | {
            "ballistic_skill": None if self.BS is None else SKILL_A_POINT * self.BS,
            "toughness": None if self.T is None else self.T + TOUGHER_BY,
            "leadership": None if self.Ld is None else (self.Ld, self.Ld),
            "armour": None if self.Sv is None else _ARMOUR[self.Sv],
        }
        return {key: value for key, value in ours.items() if value is not None}
