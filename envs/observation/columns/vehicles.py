"""The columns of vehicles."""

from typing import Annotated

from dreadfield.engine.jit.overlay import Column
from dreadfield.engine.jit.records import Length, Record
from dreadfield.envs.observation.columns.units import GunColumns
from dreadfield.envs.versions import MOUNTS, ROLES, SHELLS

ByRole = Annotated[list[Column], Length(len(ROLES)), ROLES]
ByMount = Annotated[list[Column], Length(len(MOUNTS)), MOUNTS]
ByShell = Annotated[list[Column], Length(len(SHELLS)), SHELLS]


class VehicleBlock(Record):
    present: Column
    integrity: Column
    critical: Column
    """In tens."""
    speed: Column
    pace: Column
    """Half for one Tactical Speed in its last activation, 1 for two."""
    may_turn: Column
    evasion: Column
    """In hundreds."""
    turret_x: Column
    turret_y: Column
    shell: ByShell
    next_shell: ByShell
    loading: Column
    """Turns left, in thirds."""
    ammunition: ByMount
    """The share of a magazine; for the cannon, of 50 shells."""
    jammed: ByMount
    out_of_action: ByMount
    blinded: ByMount
    crew: ByRole
    halves: ByRole
    """Half actions left, in twos."""
    reaction: ByRole
    aim: ByMount
    knows_range: ByMount
    inspired: Column
    stalled: Column
    slowed: Column
    immobilised: Column
    turret_locked: Column
    on_fire: Column
    hatch_open: Column
    vox: Column
    tapped: Column


class CrewBlock(Record):
    wounds: ByRole
    """In fives."""
    ballistic_skill: ByMount
    """In hundreds, as are the next six."""
    command: ByRole
    operate: ByRole
    tech_use: ByRole
    awareness: ByRole
    manoeuvrability: Column
    full_integrity: Column
    inspired: ByRole
    has_ranged: ByMount
    semi_auto: ByMount
    """Rounds, in fives."""
    single: ByMount
    reliable: ByMount
    engine_fed: ByMount
    magazine: ByMount
    """In hundreds."""
    clips: ByMount
    """Those left, in fives."""
    reload: ByMount
    """The half actions that reloading takes, in fives. The next is those that have been spent on it."""
    reloading: ByMount
    run_up: Column
    """How far it has driven straight."""
    dodges: Column
    """The hits that its Jink will yet avoid, in fives."""
    stalled_next: Column
    crippled: Column
    repair_begun: Column
    pintle: GunColumns
    ap: GunColumns
    """The cannon with this shell, as is the next."""
    hei: GunColumns


class Vehicles(Record):
    """For each side: the actor, if it is a vehicle, or else the first vehicle that the observer can see."""

    own_vehicle: VehicleBlock
    enemy_vehicle: VehicleBlock


class Crews(Record):
    """More of the same two vehicles."""

    own_crew: CrewBlock
    enemy_crew: CrewBlock


class VehicleRow(Record):
    """Each vehicle that the observer can see, in roster order. There are rows only if a side can have several."""

    slot: Column
    """The row of its unit, in tens."""
    vehicle: VehicleBlock
    crew: CrewBlock
