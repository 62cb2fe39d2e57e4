"""The stored shape of a story: a board, and what each decision changed on it. Later releases must still read it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from dreadfield.engine.inputs.validation import Table
from dreadfield.engine.model.state import MAX_KINDS, MAX_MODELS, MAX_SITES, MAX_UNITS

Text = Annotated[str, Field(max_length=2000)]
Texts = Annotated[list[Text], Field(max_length=100)]
Inches = Annotated[float, Field(ge=-1000, le=1000)]
Pair = tuple[Inches, Inches]
Whole = Annotated[int, Field(ge=-(1 << 31), le=1 << 31)]
Points = Annotated[float, Field(ge=0, le=1 << 31)]
Models = Annotated[int, Field(ge=0, le=MAX_MODELS)]
Perhaps = Annotated[bool | None, bool]
SideName = Literal["red", "blue"]
Changes = Annotated[dict[Text, Whole | float], Field(max_length=40)]
"""What is added just now to a characteristic, a roll or a test."""
Glossary = Annotated[dict[Text, Text], Field(max_length=200)]


class Gun(Table):
    weapon: Text
    rounds: Whole
    faults: Texts


class Station(Table):
    """A crewman, and his gun."""

    halves: Whole
    reaction: bool
    aim: Whole
    knows_range: bool
    inspired: bool
    weapon: Text | None
    range: Annotated[float, Field(ge=0, le=20_000)]


class Vehicle(Table):
    integrity: Whole
    full_integrity: Whole
    armour: tuple[Whole, Whole, Whole]
    turret: float
    shell: Text | None
    loading: Whole
    crew: Texts
    guns: Annotated[dict[Text, Gun], Field(max_length=8)]
    stations: Annotated[dict[Text, Station], Field(max_length=8)] = {}
    next_shell: Text | None = None


class Member(Table):
    name: Text
    models: Models
    full_models: Models
    characteristics: Annotated[dict[Text, float], Field(max_length=40)]
    traits: Texts
    weapons: Texts
    ward: Whole | None
    changes: Changes = {}


class Unit(Table):
    name: Text
    side: SideName
    profile: Text
    general: bool
    characteristics: Annotated[dict[Text, float], Field(max_length=40)]
    traits: Texts
    weapons: Texts
    house_rules: Annotated[dict[Text, Text], Field(max_length=100)] = {}
    uses_left: Annotated[dict[Text, Whole], Field(max_length=100)] = {}
    models: Models
    full_models: Models
    wounds_left: Annotated[list[Whole], Field(max_length=MAX_MODELS)]
    fate: Text
    joined: Text | None
    radius: Annotated[float, Field(ge=0, le=1000)]
    at: Pair | None
    last_seen: Pair | None
    facing: float | None
    cover: Text | None
    building: Text | None
    fighting: Texts | None
    conditions: Texts
    vehicle: Vehicle | None
    ward: Whole | None = None
    options: Texts = []
    members: Annotated[list[Member], Field(max_length=MAX_KINDS)] = []
    powers: Texts = []
    rerolls: Whole = 0
    changes: Changes = {}
    gained: Texts = []
    """Those of its traits that it has only for now."""


class Site(Table):
    name: Text
    kind: Text
    at: Pair
    size: Pair
    door: Text | None = None
    door_facing: float | None = None
    looted: Perhaps = None
    prize: Perhaps = None
    owner: SideName | None = None
    worth: Whole | None = None


class Sleeper(Table):
    unit: Text
    at: Pair
    turns: Whole


class BySide(Table):
    red: Whole | Points
    blue: Whole | Points


class Tally(Table):
    """A score, by where it came from."""

    kills: Whole | Points
    flights: Whole | Points
    objectives: Whole | Points
    prizes: Whole | Points
    head_start: Whole | Points


class Tallies(Table):
    red: Tally
    blue: Tally


class Ranges(Table):
    """None where the rule is switched off."""

    terror: Inches | None
    fleeing_friends: Inches | None
    objective: Inches


class Board(Table):
    table: tuple[Annotated[float, Field(gt=0, le=1000)], Annotated[float, Field(gt=0, le=1000)]]
    ranges: Ranges
    turn: Whole
    turns: Whole
    phase: Text
    over: bool
    winner: SideName | None
    scores: BySide
    tally: Tallies | None = None
    units: Annotated[list[Unit], Field(max_length=2 * MAX_UNITS)]
    sites: Annotated[list[Site], Field(max_length=MAX_SITES)]
    sleepers: Annotated[list[Sleeper], Field(max_length=100)]


class Event(Table):
    kind: Text
    text: Text
    rule: Text | None = None
    unit: Text | None = None
    other: Text | None = None
    value: Whole = 0
    dice: Annotated[list[Whole], Field(max_length=200)] = []
    passed: Perhaps = None


class Step(Table):
    action: Text | None = None
    """Left out of a story told to one side."""
    events: list[Event] = []
    board: dict[str, Any] = {}
    """New values for the board's own keys."""
    units: dict[str, dict[str, Any]] = {}
    """New values for the units that changed, by name."""


class Briefing(Table):
    goals: Texts
    rules: Annotated[dict[Text, bool | Whole | float], Field(max_length=400)]
    """The settings that are not the defaults."""
    weapons: Glossary
    traits: Glossary
    abilities: Annotated[dict[Text, tuple[Text, Text]], Field(max_length=100)]
    """The label of each, and what it does."""


class Story(Table):
    scenario: Text
    description: Text
    players: dict[SideName, Text]
    start: Board
    steps: list[Step]
    notes: dict[Text, Text]
    """What each rule that the events cite says, in a sentence or two."""
    briefing: Briefing | None = None

    @model_validator(mode="after")
    def _check_changes(self) -> Self:
        if len(self.players) < 2:
            raise ValueError("players must name both red and blue")
        board: dict[str, Any] = self.start.model_dump() | {"units": [], "sites": []}
        units = {unit.name: unit.model_dump() for unit in self.start.units}
        for number, step in enumerate(self.steps, 1):
            if "units" in step.board or step.units.keys() - units.keys():
                raise ValueError(f"steps[{number}] changes a unit that is not on the board")
            if step.board:
                Board.read(board | step.board, f"steps[{number}].board")
            for name, changes in step.units.items():
                if Unit.read(units[name] | changes, f"steps[{number}].units").name != name:
                    raise ValueError(f"steps[{number}] renames a unit")
        return self
