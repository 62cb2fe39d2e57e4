"""The observation's columns: a header, a row for each unit, and a row for each place.

Everything is as the observer knows it and sees it from its own table edge. "The actor" is the unit being asked.
Points are in hundreds and distances in feet (12") unless a column says otherwise; chances and shares run from 0 to 1.
A released column never changes its meaning, and `Dreadfield-v0` never changes its layout.
"""

from typing import Annotated, Any, get_args, get_origin

from dreadfield.engine.jit.overlay import Column
from dreadfield.engine.jit.records import Length, Record, fields_of

BOUND = 5.0

QUESTIONS = (
    *("initiative", "restrain", "send-along", "order", "react", "overwatch", "shoot", "follow-up", "cast", "aim-spell"),
    *("pick-crewman", "reroll", "block", "time-stun", "crew", "steer", "lay-gun", "traverse", "jink", "terrify"),
)
ABILITIES = ("attack", "fog", "bless", "heal", "scan", "stun", "hypno", "jinx", "seal", "open", "power", "guide")
MANOEUVRES = ("drive", "drive-far", "evade", "floor-it", "ram")
ROLES = ("commander", "gunner", "loader", "driver")
MOUNTS = ("pintle", "cannon", "hull")
SHELLS = ("he", "ap", "hei")
GROUNDS = ("rock", "building", "wood", "ruin", "crate", "objective", "minefield", "direction")

ByRole = Annotated[list[Column], Length(len(ROLES)), ROLES]
ByMount = Annotated[list[Column], Length(len(MOUNTS)), MOUNTS]
ByShell = Annotated[list[Column], Length(len(SHELLS)), SHELLS]


class UnitRow(Record):
    """The observer's units in roster order, then the enemy's. A unit that is gone leaves a row of zeros."""

    present: Column
    enemy: Column
    is_actor: Column
    is_subject: Column
    """The other unit in the question: the charger, the mover, the caster, the attacker."""
    joined: Column
    """It is a character in a squad."""
    with_actor: Column
    hidden: Column
    """Of a hidden enemy only the roster's facts are shown, and where it was last seen."""
    x: Column
    """Across the table, from -1 to 1."""
    y: Column
    """From the observer's edge, -1, to the enemy's, 1."""
    facing_x: Column
    facing_y: Column
    cover: Column
    """Half for soft, 1 for hard."""
    in_building: Column
    objective_gap: Column
    """How far it is from being in range of the nearest objective."""
    on_objective: Column

    worth: Column
    models: Column
    """In tens, characters included."""
    health: Column
    """The share left of its models, a lone model's wounds, or a vehicle's integrity."""
    move: Column
    reach: Column
    """The range of its weapon, in yards (36")."""
    weapon_skill: Column
    """In tens, as are the next two. All three include modifiers."""
    attacks: Column
    toughness: Column
    ballistic_skill: Column
    """In hundreds."""
    action_points: Column
    """In eights."""
    character: Column
    general: Column
    vehicle: Column
    living: Column
    psi_level: Column
    """In thirds."""
    dread: Column
    """Half if it causes Fear, 1 if Terror."""
    frenzied: Column
    stupid: Column
    nerve: Column
    """Its chance to pass a Panic test, or a Rally test if it is Broken; 1 if it takes none."""
    resolve: Column
    """Its chance to pass a Break test after losing by 2."""
    terror_tested: Column

    ordered: Column
    has_fired: Column
    overwatch: Column
    engaged: Column
    broken: Column
    shaken: Column
    raging: Column
    helpless: Column
    """Dazed by Stupidity, stunned or asleep."""
    blessed: Column
    fogged: Column
    empowered: Column
    guided: Column
    drained: Column
    burning: Column
    sleepers: Column
    """Models that it has left asleep."""
    losses: Column
    """The share of it shot in this phase, toward PANIC-6."""

    gap: Column
    """From the actor. This and the rest are 0 when there is no actor."""
    toward_x: Column
    toward_y: Column
    near: Column
    """1 when touching the actor, falling to 0 at 12"."""
    in_sight: Column
    in_charge_range: Column
    """The actor is within the charge range that it will have at its next order, or a vehicle's reach to ram."""
    may_charge: Column
    """The actor may charge it now."""
    fire_dealt: Column
    """Points, in twenties, that the actor's guns should take off it from here, sight aside."""
    fire_dealt_closer: Column
    """The same after one Move toward it."""
    fire_taken: Column
    melee_dealt: Column
    """Points, in twenties, in one round if the actor charged it."""
    melee_taken: Column
    melee_margin: Column
    """In fives."""
    actor_dares: Column
    """The actor's chance to pass the test for Fear or Terror on charging it; 1 if there is none."""
    terrifies_actor: Column
    """That test would be for Terror."""
    dares_actor: Column
    """Its own chance, on being charged by the actor."""


class VehicleBlock(Record):
    """The actor, if it is a vehicle, or else a side's first vehicle that the observer can see."""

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


class Header(Record):
    turn: Column
    """In tens."""
    turns_left: Column
    """In fives."""
    last_turn: Column
    objectives_count: Column
    """Objectives will score at the end of this turn."""
    phase: Column
    """From 0, initiative, to 1, rally."""
    acts_first: Column
    lead: Column
    """In two hundreds."""
    own_worth: Column
    """In five hundreds, as is the next."""
    enemy_worth: Column
    objective_lead: Column
    """The points a turn by which the observer leads on the objectives as they stand."""
    objective_worth: Column
    prize_worth: Column
    question: Annotated[list[Column], Length(len(QUESTIONS)), QUESTIONS]
    role: ByRole
    """The crew member being asked."""
    ability: Annotated[list[Column], Length(len(ABILITIES)), ABILITIES]
    """The ability being aimed, re-rolled or blocked."""
    manoeuvre: Annotated[list[Column], Length(len(MANOEUVRES)), MANOEUVRES]
    half_turn: Column
    """The turret may turn up to 180°."""
    psi_success: Column
    """The odds of the roll in question, or of an unopposed one."""
    psi_collapse: Column
    """In tenths, as is the next."""
    psi_death: Column
    psi_doomed: Column
    """The roll on the table kills or fells the psychic."""
    rerolls: Column
    best_shot: Column
    """Points, in twenties, of the best shot that the actor, or its crew member, has now."""
    best_traverse: Column
    """The same for the cannon, were the turret free to point anywhere."""
    fire_taken: Column
    """Points, in twenties, of all the guns that see the actor."""
    own_vehicle: VehicleBlock
    enemy_vehicle: VehicleBlock


class PlaceRow(Record):
    """The eight compass directions, then the sites in the order of the actions, then the known minefields."""

    present: Column
    kind: Annotated[list[Column], Length(len(GROUNDS)), GROUNDS]
    x: Column
    y: Column
    extent: Column
    """Its longer side."""
    toward_x: Column
    toward_y: Column
    gap: Column
    """From the actor to the site, or to being in range of an objective."""
    reached: Column
    """1 if the actor is there, two thirds within a move, a third within a run."""
    friends: Column
    """Other unbroken models, in tens, at an objective or in a building."""
    enemies: Column
    shut: Column
    """A sealed door, or a crate that is known to be empty."""
    prize: Column
    """A crate that is known to hold one."""
    step_cover: Column
    """This and the rest describe the spot one straight Move that way, when the actor is to move."""
    step_blocked: Column
    step_objective: Column
    """How much nearer the nearest objective it is, in Moves."""
    step_scores: Column
    step_enemy: Column
    """How much nearer the nearest enemy it is, in Moves."""
    step_ahead: Column
    """How nearly the actor faces that way, from -1 to 1."""


def column_names(layout: Any, prefix: str = "") -> list[str]:
    names = []
    for name, kind in fields_of(layout).items():
        if get_origin(kind) is not Annotated:
            names += column_names(kind, f"{prefix}{name}.")
        elif isinstance(get_args(kind)[1], Length):
            names += [f"{prefix}{name}.{label}" for label in get_args(kind)[2]]
        else:
            names.append(prefix + name)
    return names


HEADER_COLUMNS, UNIT_COLUMNS, PLACE_COLUMNS = (tuple(column_names(layout)) for layout in (Header, UnitRow, PlaceRow))
HEADER_WIDTH, UNIT_WIDTH, PLACE_WIDTH = len(HEADER_COLUMNS), len(UNIT_COLUMNS), len(PLACE_COLUMNS)
