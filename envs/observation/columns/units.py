"""The columns of units, and of the kinds of model in them."""

from typing import Annotated

from dreadfield.engine.jit.overlay import Column
from dreadfield.engine.jit.records import Length, Record
from dreadfield.envs.versions import ABILITIES, TRAITS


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


class Nerve(Record):
    nerve: Column
    """Its chance to pass a Panic test, or a Rally test if it is Broken; 1 if it takes none."""
    resolve: Column
    """Its chance to pass a Break test after losing by 2."""


class Conditions(Record):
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


class Bearing(Record):
    """Where it lies from the actor. All are 0 when there is no actor."""

    gap: Column
    toward_x: Column
    toward_y: Column
    near: Column
    """1 when touching the actor, falling to 0 at 12"."""


class Matchup(Record):
    """What the actor and an enemy would do to each other."""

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


class Build(Record):
    radius: Column
    full_models: Column
    """In tens, as are the next three."""
    captured: Column
    past_help: Column
    """Its fallen whom Healing cannot bring back."""
    rank: Column
    """Its place in its side's order of seniority."""
    wounded: Column
    """The wounds that its living models have lost, in fives."""
    bulk: Column
    """Its size, as a modifier to be hit, in thirties."""
    undead: Column
    lost_frenzy: Column
    flank_armour: Column
    """A vehicle's, in tens, as is the next."""
    rear_armour: Column
    rerolls: Column
    """In twos."""
    knows: Annotated[list[Column], Length(len(ABILITIES)), ABILITIES]
    """The built-in abilities of a psychic."""


class Enmity(Record):
    """Between an enemy and the actor."""

    hates_actor: Column
    actor_hates: Column
    fears_actor: Column
    """It fears a kind of weapon that the actor's ordinary models carry."""
    actor_fears: Column
    unafraid_of_actor: Column
    """A commander has Terrified it out of fearing the actor."""
    actor_unafraid: Column
    fights_actor: Column
    """They are in contact."""
    fought_actor: Column
    """They have had their first round."""


class Deeds(Record):
    """All are 0 for a hidden enemy."""

    moved: Column
    charged: Column
    cowed: Column
    inspired: Column
    has_cast: Column
    holds_stun: Column
    shaken_next: Column
    """It will be Shaken next turn."""
    drained_next: Column
    borrowed: Column
    """It holds a trait only for now: half if an effect's lapses with this turn, and otherwise 1."""
    dazed: Column
    stunned: Column
    """Models, in tens, as is the next."""
    aflame: Column
    just_broke: Column
    terrified: Column
    """It is Broken by Terror."""
    unnerved: Column
    """A Panic test awaits it."""
    dreads: Column
    """A Terror test awaits it."""
    fear_tested: Column
    """In this phase, as are the next two."""
    losses_tested: Column
    other_losses: Column
    """The share of it lost to defensive fire and mischance."""
    margin: Column
    """By how much its side won this turn's combat, in fives."""
    outflanks: Column
    """Half if it charged a flank, 1 if a rear."""
    asleep: Column
    """The turns, in thirds, that it or its first sleeper has left to sleep."""
    sleeper_x: Column
    sleeper_y: Column


class DamageColumns(Record):
    damage: Column
    """The mean roll, with Strength if that is added, in twenties."""
    dice: Column
    """In fives, as are the next two."""
    proven: Column
    concussive: Column
    penetration: Column
    """In tens."""
    tearing: Column
    flame: Column
    fearsome: Column


class GunColumns(DamageColumns):
    reach: Column
    """In yards."""
    shots: Column
    """At its fastest rate, in fives."""
    full_auto: Column
    storm: Column
    blast: Column
    """Its radius."""
    accurate: Column
    spray: Column
    move_or_fire: Column


class BladeColumns(DamageColumns):
    parries: Column


class Profile(Record):
    """A kind of model, before modifiers. In a unit's row it is that of the ordinary models."""

    points: Column
    strength: Column
    """In tens, as are the next four."""
    initiative: Column
    leadership: Column
    armour: Column
    """A vehicle's is that of its front."""
    force_field: Column
    wounds: Column
    """In fives."""
    allowance: Column
    """Its action points for a turn, in eights."""
    ward: Column
    """The chance that its ward cancels a wound."""
    trait: Annotated[list[Column], Length(len(TRAITS)), TRAITS]
    gun: GunColumns
    """A vehicle's is its cannon."""
    second_gun: GunColumns
    """Its second weapon, a squad's special weapon, or a vehicle's hull or pintle weapon."""
    blade: BladeColumns


class Member(Record):
    """A kind of model that differs from the ordinary ones: members, or models that took an option.

    A unit has `member_slots` such rows, one after another. A kind with nobody left is a row of zeros.
    """

    present: Column
    models: Column
    """In tens. The next five are scaled as in a unit's row."""
    move: Column
    weapon_skill: Column
    attacks: Column
    toughness: Column
    ballistic_skill: Column
