"""A scenario as the kernel reads it: an empty table, and what may be dealt onto it."""

from typing import Annotated

from dreadfield.engine.jit.records import Bits, Length, Point, Record, Seed, Tiny
from dreadfield.engine.model.enums import Ground
from dreadfield.engine.model.state import MAX_SITES, MAX_UNITS, Site, State, Unit

MAX_POOL = 64
MAX_LOADOUTS = 960
"""Of the factions that armies are drawn from: each profile with each choice among its options is a recruit."""
MAX_FACTIONS = 8
"""That a side may be drawn from."""
MAX_PROFILES = 63
"""That are fielded. A set of them is a bit mask."""
NO_SEED = -1
PSYCHIC_POINTS = (0, 6, 9, 12)
"""PSI-1: what each level adds to a character's points."""


class Span(Record):
    least: int
    most: int


class Recruit(Record):
    unit: Unit
    models: Span
    leadership: Span
    psi_level: Span
    model_points: float
    other_points: float
    """What the unit costs besides `model_points` for each model: members, options, and its highest PSI level."""
    base_radius: float
    profile: Tiny
    hated_profiles: Bits
    placed: bool
    spread: Point
    joined: Tiny
    """The slot of the squad that it starts in."""
    joins: float
    hidden: float
    weight: float
    sides: Tiny
    """A bit for each side that may draw it from the pool."""


class Line(Record):
    """A profile in an army list. Its loadouts are the recruits from `first` up to `end`."""

    profile: Tiny
    copies: Span
    first: int
    end: int
    cheapest: float


class ArmyList(Record):
    """A faction, as one side draws it."""

    faction: Tiny
    units: Span
    psychics: Tiny
    sure_draw: Seed
    """A state of the dice from which an army is known to be found."""
    line_count: Tiny
    lines: Annotated[list[Line], Length(MAX_PROFILES)]


class Piece(Record):
    site: Site
    spread: Point
    prize: float


class Plan(Record):
    start: State
    turns: Span
    head_start: Span
    unit_slots: int
    site_slots: int
    """Sites that an action can name: all but minefields."""
    mine_slots: int
    power_slots: int
    """The most of the scenario's own powers that one psychic knows."""
    sure_seed: int
    """A seed on which every unit finds room; NO_SEED while the scenario is being tried out."""

    recruit_starts: Annotated[list[int], Length(4)]
    """Where red's listed units begin, then blue's, then the pool or the factions' loadouts, and their end."""
    recruits: Annotated[list[Recruit], Length(2 * MAX_UNITS + MAX_LOADOUTS)]
    points: int
    drawn_units: Span
    mirrored_armies: bool
    vehicle_chance: float
    psychic_chance: float
    army_list_starts: Annotated[list[int], Length(3)]
    """Where red's begin, then blue's, and their end. There are none if armies are drawn from a pool."""
    army_lists: Annotated[list[ArmyList], Length(2 * MAX_FACTIONS)]

    piece_count: int
    pieces: Annotated[list[Piece], Length(MAX_SITES)]
    scenery: Annotated[list[Span], Length(len(Ground))]
    mirrored_scenery: bool
