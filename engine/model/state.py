"""A whole battle as one flat record. It holds no pointers, so a copy of its bytes is a copy of the battle."""

from typing import Annotated

from dreadfield.engine.jit.records import MOST_FLAGS, Flags, Large, Length, Point, Record, Seed, Tiny
from dreadfield.engine.model.enums import (
    Arc,
    Cover,
    Door,
    Fate,
    Ground,
    Harm,
    Moment,
    Nature,
    Phase,
    Rate,
    Reach,
    Result,
    Role,
    Shell,
    Side,
    Stat,
    Step,
    Target,
    Trait,
    When,
)
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.rule_settings import Rules
from dreadfield.engine.model.verbs import ABILITIES, Verb

MAX_UNITS = 32
"""A side."""
MAX_MODELS = 40
MAX_KINDS = 6
"""Of model, in a squad."""
MAX_TERRAIN = 64
MAX_OBJECTIVES = 8
MAX_SITES = MAX_TERRAIN + MAX_OBJECTIVES
MAX_TURNS = 50
MAX_WEAPONS = 100
MAX_SLEEPERS = 14
MAX_FRAMES = 128
MAX_OFFERS = 480
MAX_CORNERS = 10
MAX_SCRIPT = 200
MAX_EVENT_DICE = 40
NOTED_TERMS = 4
LOG_WINDOW = 32
MAX_HOUSE_TRAITS = 60
MAX_HOUSE_MODIFIERS = 4 * MAX_HOUSE_TRAITS
MAX_MODIFIERS = MAX_HOUSE_MODIFIERS + 16
"""With those of Blessing, Extra power and Guided shot."""
MAX_POWERS = 60
MAX_POWER_SLOTS = 8
"""Of the scenario's own powers, for one psychic."""
NONE = -1
"""In place of an effect's test or trait."""

Slots = Annotated[int, Flags(MAX_UNITS)]
"""A set of enemies, by their places in the roster."""
Models = Annotated[int, Flags(MAX_MODELS)]
Traits = Annotated[int, Flags(len(Trait))]
HouseTraits = Annotated[int, Flags(MAX_HOUSE_TRAITS)]


class Stream(Record):
    """A SplitMix64 random number generator."""

    seed: Seed


class Weapon(Record):
    """Number 0 is no weapon: it has no range, and in melee it does 1d10 + Strength."""

    number: Tiny
    """Its place in `State.weapons`."""
    reach: float
    single: bool
    semi_auto: Tiny
    full_auto: Tiny
    dice: Tiny
    sides: Tiny
    bonus: int
    adds_strength: bool
    penetration: int
    blast: float
    concussive: Tiny
    proven: Tiny
    accurate: bool
    flame: bool
    reliable: bool
    spray: bool
    storm: bool
    tearing: bool
    fearsome: bool
    parries: bool
    move_or_fire: bool
    engine_fed: bool
    category: Tiny
    """The bit, in `Unit.fears`, of the kind of weapon that this is."""
    magazine: int
    clips: int
    reload: Tiny


class Modifier(Record):
    trait: int
    """A Trait, or FIRST_HOUSE_TRAIT + a place in `State.house_rules`."""
    stat: Stat
    amount: int
    per_psi_level: bool
    reroll: bool


class TraitSet(Record):
    built_in: Traits
    house: HouseTraits


class Amount(Record):
    """So many dice, plus a bonus."""

    dice: Tiny
    sides: Tiny
    bonus: int


class Effect(Record):
    heal: Amount
    wounds: Amount
    lose_models: Amount
    shaken: bool
    test: Tiny
    """A Stat, or NONE."""
    applies: int
    """A Trait, or FIRST_HOUSE_TRAIT + a place in `State.house_rules`, or NONE."""


class HouseRule(Record):
    """A scenario's own trait. Its modifiers and re-rolls are in `State.modifiers`."""

    reach: Reach
    within: float
    when: When
    modifies: bool
    limited: bool
    """Its modifiers and re-rolls tell only against some enemies: those with these traits, and its quarry."""
    against: TraitSet
    grants: Traits
    on: Moment
    roll: Tiny
    uses: Tiny
    effect: Effect


class Power(Record):
    """A scenario's own psychic ability."""

    target: Target
    inches: float
    reach: Reach
    within: float
    """With a reach, it falls on the caster's friends or enemies who are so near its target."""
    effect: Effect


class Trigger(Record):
    unit: Tiny
    trait: Tiny


class Crewman(Record):
    wounds: Tiny
    ballistic_skill: Tiny
    command: Tiny
    operate: Tiny
    tech_use: Tiny
    awareness: Tiny
    halves: Tiny
    """Half actions left this turn."""
    last: Verb
    """His latest action this turn: two halves must differ."""
    reaction: bool
    inspired: bool
    aim: Tiny
    """Half actions spent on the aim that he holds."""
    has_ranged: bool
    knows_range: bool
    ranging: bool
    """He has just tried the rangefinder, so he must now aim or look."""


class Gun(Record):
    weapon: Tiny
    rounds: int
    clips: int
    reloading: Tiny
    jammed: bool
    disabled: bool
    blinded: bool
    lost: bool


class Vehicle(Record):
    integrity: int
    full_integrity: int
    critical: int
    armour: Annotated[list[Tiny], Length(len(Arc))]
    manoeuvrability: Tiny
    crew: Annotated[list[Crewman], Length(len(Role))]
    guns: Annotated[list[Gun], Length(3)]
    shells: Annotated[list[Tiny], Length(3)]
    """The weapon that each kind of shell makes of the cannon."""
    shell: Shell
    next_shell: Shell
    loading: Tiny
    """Turns of the loader's work still to do."""
    turret: Point
    """Relative to the hull: 1 is dead ahead."""
    run_up: float
    """Inches driven straight since the last turn."""
    pace: Tiny
    """0, 1 or 2 Tactical Speeds, in the driver's latest activation."""
    evasion: int
    dodges: Tiny
    stalled: bool
    stalled_next: bool
    impaired: bool
    crippled: bool
    immobilised: bool
    metres_impaired: Tiny
    metres_crippled: Tiny
    repair_begun: bool
    turret_locked: bool
    on_fire: bool
    hatch_open: bool
    vox: bool
    tapped_until: Tiny


class Kind(Record):
    """What the like models of a unit have in common."""

    id: Tiny
    """Their unit's."""
    first_model: Tiny
    """A unit's models are numbered kind by kind, the last kind first. So the highest numbers are the ordinary ones."""
    move: float
    weapon_skill: Tiny
    ballistic_skill: Tiny
    strength: Tiny
    toughness: Tiny
    wounds: Tiny
    initiative: Tiny
    attacks: Tiny
    leadership: Tiny
    armour: Tiny
    action_points: Tiny
    points: float
    force_field: Tiny
    ward: Tiny
    """The D6 that cancels a wound, or 0."""
    gun: Tiny
    second_gun: Tiny
    blade: Tiny
    house_traits: HouseTraits
    lacks: Traits
    """The traits that only other kinds in the unit have."""


class UnitHead(Kind):
    """All of a unit but its bulky parts, which few units use."""

    side: Side
    slot: Tiny
    """Its place in its side's roster."""
    rank: int
    """Its place in `State.by_rank`. A recruit's settles the order of units that cost the same."""
    recruit: int
    """The scenario's entry that it was made from."""
    host: Tiny
    """Its own id while it stands on the table, its squad's while it has joined one, NOBODY once it is gone."""
    characters: Tiny
    fate: Fate
    general: bool

    at: Point
    facing: Point
    radius: float
    cover: Cover
    building: Tiny
    hidden: bool
    last_seen: Point

    bulk: Tiny
    """Its size, as a modifier to be hit."""
    psi_level: Tiny
    nature: Nature
    traits: Traits
    granted: Traits
    """Those of its traits that it holds only for now."""
    applied: TraitSet
    applied_next: TraitSet
    """Those of the traits that effects have applied which will last through the next turn."""
    quarry_of: HouseTraits
    """The traits whose `against` names its profile."""
    may_bear: HouseTraits
    may_feel: HouseTraits
    house_stats: Annotated[int, Flags(len(Stat))]
    """What it could ever bear, be reached by (if not applied to it), and have modified. They only spare work."""
    hates: Slots
    fears: Annotated[int, Flags(MOST_FLAGS)]
    special_gun: Tiny
    is_vehicle: bool
    other_count: Tiny

    models: Tiny
    full_models: Tiny
    sleeping: Tiny
    captured: Tiny
    captives: Annotated[list[Tiny], Length(MAX_KINDS)]
    """How many of each kind are among those captured."""
    past_help: Tiny
    just_lost: Tiny
    burning: Models
    stunned: Models
    idle: Models
    paired: Models
    """The models that have had their duel."""
    duels: int

    ap: int
    ordered: bool
    moved: bool
    charged: bool
    has_fired: bool
    overwatch: bool
    shaken: bool
    shaken_next: bool
    fogged: bool
    inspired: bool
    asleep: Tiny

    broken: bool
    broke_on: Tiny
    terrified: bool
    terror_tested: bool
    unafraid_of: Slots
    cowed: bool
    dazed: bool
    raging: bool
    wants_to_rage: bool
    lost_frenzy: bool
    dreads: Tiny
    """The cause of Terror that it began the turn near."""
    struck_by: Tiny
    """The bearer of a fearsome weapon whose hit it has yet to test for."""
    fear_tested: bool
    unnerved: bool
    """Friends nearby have run: PANIC-1 or PANIC-2 is to come."""
    panic_due: RuleId
    leaderless: bool
    """The general has just died: PANIC-5 is to come, besides any other test that is due."""
    losses: Annotated[list[Tiny], Length(len(Harm))]
    losses_tested: Annotated[int, Flags(len(Harm))]
    began_with: Tiny
    """Its models, characters included, as this phase began."""
    shot_by: Tiny
    """The enemy whose fire or ability last cost it a model in this phase."""
    caught_with: Tiny
    """How many models it had when a charger ran it down."""

    contacts: Slots
    fought: Slots
    engaged: bool
    arc: Arc
    margin: Large
    """By how much its side won this turn's combat; below 0 if it lost."""
    breaks_from: Tiny

    has_cast: bool
    holds_stun: bool
    drained_until: Tiny
    rerolls: Tiny
    unknown_abilities: Annotated[int, Flags(len(ABILITIES))]
    power_count: Tiny
    powers: Annotated[list[Tiny], Length(MAX_POWER_SLOTS)]
    """For each slot, a place in `State.powers`."""

    wounds_left: Annotated[list[Tiny], Length(MAX_MODELS)]


class Unit(UnitHead):
    """As a Kind it stands for its ordinary models."""

    vehicle: Vehicle
    used: Annotated[list[Tiny], Length(MAX_HOUSE_TRAITS)]
    """How often it has used each trait that has only so many uses."""
    others: Annotated[list[Kind], Length(MAX_KINDS - 1)]
    """Its kinds of model after the ordinary one, in the order in which they fall."""


class Site(Record):
    at: Point
    half: Point
    """Half the width and half the depth of its rectangle."""
    ground: Ground
    door: Door
    door_side: Tiny
    """An index of the compass, as red sees it."""
    occupant: Tiny
    prize: bool
    looted: bool
    extra_worth: int
    """What an objective scores beyond `objective_worth`, or short of it."""
    owner: Side
    known: Annotated[list[Tiny], Length(2)]
    """Which sides know this minefield, or what this crate holds."""


class Sleeper(Record):
    """A model of a squad that lies where Hypno stun left it."""

    at: Point
    unit: Tiny
    kind: Tiny
    wounds: Tiny
    turns: Tiny


class Mission(Record):
    kill_points: bool
    first: Tiny
    """The side that leads on turn 1, or NOBODY to roll for it."""
    score_from: Tiny


class Spell(Record):
    caster: Tiny
    ability: Verb
    power: Tiny
    """Its place in `State.powers`, if it is one of the scenario's own."""
    target: Tiny
    site: Tiny
    crewman: Role
    roller: Tiny
    """The psychic whose roll is on the table: the caster, or one who blocks."""
    first: Tiny
    second: Tiny
    modifier: int
    to_beat: int
    spare_ap: int
    """What the caster would have had left, were it not drained."""


class Attack(Record):
    """The attack being resolved, for the rules that ask who did the harm."""

    attacker: Tiny
    wielder: Tiny
    """The attacker, or the character in it whose weapon this is."""
    target: Tiny
    harm: Harm
    origin: Point
    natural_ten: bool
    rate: Rate
    at_crew: bool
    rolls: Annotated[list[Tiny], Length(MAX_MODELS)]


class Hand(Record):
    """One model's dice in a duel."""

    faces: Annotated[list[Tiny], Length(7)]
    skill: int
    parries: bool


class Frame(Record):
    step: Step
    unit: Tiny
    other: Tiny
    value: int


class Offer(Record):
    verb: Verb
    target: Tiny
    """A unit's id, a site's number, a direction or a role."""
    index: int


class Route(Record):
    corners: Annotated[list[Point], Length(MAX_CORNERS)]
    count: int
    length: float
    airborne: bool


class Event(Record):
    rule: RuleId
    kind: EventKind
    turn: Tiny
    unit: Tiny
    other: Tiny
    value: Large
    passed: Tiny
    """1, 0, or -1 if it was no test."""
    only_for: Tiny
    """The side whose hidden unit it concerns, or NOBODY if both may know of it."""
    rolled: Tiny
    dice: Annotated[list[Tiny], Length(MAX_EVENT_DICE)]
    """Those rolled, and then each Term with its amount."""


class Wound(Record):
    attacker: Tiny
    weapon: Tiny
    victim: Tiny
    amount: int


class Log(Record):
    """A window on the events of one action. To see past it, play the action again with a later `start`."""

    on: bool
    start: Large
    seen: Large
    rolled: Tiny
    dice: Annotated[list[Tiny], Length(MAX_EVENT_DICE)]
    events: Annotated[list[Event], Length(LOG_WINDOW)]
    noted: Tiny
    """A bit for each term that waits for the event that sums the dice up. Its least and greatest amounts follow."""
    least: Annotated[list[Tiny], Length(NOTED_TERMS)]
    most: Annotated[list[Tiny], Length(NOTED_TERMS)]
    wielder: Tiny
    weapon: Tiny
    wound_count: int
    wounds: Annotated[list[Wound], Length(48)]


class Script(Record):
    """Dice that a test dictates."""

    on: bool
    rolls: Annotated[list[Tiny], Length(MAX_SCRIPT)]
    count: int
    used: int
    misfits: int


class StateHead(Record):
    """What nearly every decision reads, kept together so that it takes few lines of the processor's cache."""

    dice: Stream
    table: Point
    zone: float
    turn: int
    turns: int
    phase: Phase
    result: Result
    first: Side
    next_side: Side
    cursor: Annotated[list[int], Length(2)]
    banked: Annotated[list[Large], Length(2)]
    """Points from objectives, prizes and the scenario's head start."""
    unsettled: bool
    """Casualties or shocks wait to be dealt with before play goes on."""
    anyone_hidden: bool

    unit_starts: Annotated[list[int], Length(3)]
    by_rank: Annotated[list[Tiny], Length(2 * MAX_UNITS)]
    """The ids of red's units from the most senior down, then blue's."""
    site_starts: Annotated[list[int], Length(len(Ground) + 1)]
    house_stats: Annotated[int, Flags(len(Stat))]
    """What the scenario's own traits modify or re-roll."""
    house_rule_count: int
    power_count: int
    lends_traits: bool
    """Something in the scenario grants or applies a built-in trait."""
    trigger_count: int
    """The length of the present chain."""
    next_trigger: int
    depth: int
    offer_count: int
    to_move: Side
    mission: Mission
    action_starts: Annotated[list[int], Length(len(Verb) + 1)]


class State(StateHead):
    spell: Spell
    attack: Attack
    hands: Annotated[list[Hand], Length(2)]
    rules: Rules
    route: Route
    fired: Annotated[list[Large], Length(len(RuleId))]
    frames: Annotated[list[Frame], Length(MAX_FRAMES)]
    offers: Annotated[list[Offer], Length(MAX_OFFERS)]
    sleepers: Annotated[list[Sleeper], Length(MAX_SLEEPERS)]
    weapons: Annotated[list[Weapon], Length(MAX_WEAPONS)]
    modifiers: Annotated[list[Modifier], Length(MAX_MODIFIERS)]
    modifier_starts: Annotated[list[int], Length(len(Stat) + 1)]
    traits_on: Annotated[list[HouseTraits], Length(len(Moment))]
    sites: Annotated[list[Site], Length(MAX_SITES)]
    units: Annotated[list[Unit], Length(2 * MAX_UNITS)]
    house_rules: Annotated[list[HouseRule], Length(MAX_HOUSE_TRAITS)]
    powers: Annotated[list[Power], Length(MAX_POWERS)]
    traits_fired: Annotated[list[Large], Length(MAX_HOUSE_TRAITS)]
    powers_fired: Annotated[list[Large], Length(MAX_POWERS)]
    triggers: Annotated[list[Trigger], Length(2 * MAX_UNITS * MAX_HOUSE_TRAITS)]
    script: Script
    log: Log
