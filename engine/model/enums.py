"""The game's vocabulary. Files store these by name, so members may be added anywhere but never renamed."""

from dataclasses import dataclass
from enum import auto
from typing import Literal

from dreadfield.engine.jit.records import Named, Tabled

NOBODY = -1
NOWHERE = -1


class Side(Named):
    RED = 0
    BLUE = 1


class Result(Named):
    RED = 0
    BLUE = 1
    DRAW = 2
    UNDECIDED = 3


class Phase(Named):
    INITIATIVE = 0
    NERVE = auto()
    COMPULSORY = auto()
    PSIONICS = auto()
    MOVEMENT = auto()
    SHOOTING = auto()
    MELEE = auto()
    RALLY = auto()


class Nature(Named):
    LIVING = 0
    UNDEAD = auto()
    MACHINE = auto()


@dataclass(frozen=True)
class TraitRow:
    does: str
    bearer: Literal["any", "foot", "vehicle"] = "any"
    grantable: bool = False
    """A house rule may lend it. The others say what a model is."""
    bars_psionics: bool = False
    spell: bool = False
    """An ability gives it, for one turn, and no file can."""


class Trait(Tabled):
    """Bit numbers in `Unit.traits`. Where one number may name any trait, a scenario's own follow these."""

    row: TraitRow

    CHARACTER = TraitRow("May join a squad (CHAR-1)", "foot")
    HERO = TraitRow("May re-roll psionic rolls (PSI-5)")
    MONSTER = TraitRow("More models can gang up on it (MELEE-1), and it fits in no building (SITE-2)", "foot")
    ROBOT = TraitRow("One model, and Unbreakable (BREAK-3)")
    SWARM = TraitRow("Unbreakable (BREAK-3), and no character can join it (CHAR-8)", "foot")
    FEAR = TraitRow("Causes Fear (FEAR-1)", grantable=True)
    TERROR = TraitRow("Causes Terror (TERROR-1)", grantable=True)
    STUPID = TraitRow("Tests for Stupidity each turn (STUPID-1)", "foot", grantable=True)
    STUPID_MOUNT = TraitRow("Tests each turn for its Stupid mount (STUPID-5)", "foot", grantable=True)
    FRENZY = TraitRow("Rages when an enemy is in reach (FRENZY-1)", "foot", grantable=True)
    STUBBORN = TraitRow("Ignores the margin of defeat in Break tests (BREAK-3)", grantable=True)
    UNBREAKABLE = TraitRow("Takes no Break, Fear, Terror or Panic tests (BREAK-3)", grantable=True)
    IMMUNE_TO_FEAR = TraitRow("Takes no Fear tests (BREAK-3)", grantable=True)
    IMMUNE_TO_TERROR = TraitRow("Takes no Terror tests (BREAK-3)", grantable=True)
    IMMUNE_TO_PANIC = TraitRow("Takes no Panic tests (BREAK-3)", grantable=True)
    VAMPIRE = TraitRow("May be a psychic, though undead (PSI-1)")
    ZOMBIE = TraitRow("Cannot be a psychic (PSI-1)", bars_psionics=True)
    RAGE_VICTIM = TraitRow("Cannot be a psychic (PSI-1)", bars_psionics=True)
    WEREWOLF = TraitRow("Cannot be a psychic (PSI-1)", bars_psionics=True)
    TRACKED = TraitRow("Clumsy, but sure on difficult ground (TANK-2)", "vehicle")
    ENCLOSED = TraitRow("Its crew cannot be shot at (TANK-3)", "vehicle", grantable=True)
    REINFORCED = TraitRow("Halves critical damage (TANK-4)", "vehicle", grantable=True)
    RUGGED = TraitRow("Easier to repair (TANK-4)", "vehicle", grantable=True)
    PARANOIA = TraitRow("Better at spotting ambushes and mines (COMMAND-6)", "vehicle", grantable=True)
    FLYING = TraitRow("Crosses terrain, mines and units", grantable=True)
    BLESSED = TraitRow("Under a Blessing (PSI-BLESS)", spell=True)
    EMPOWERED = TraitRow("Has Extra power (PSI-POWER)", spell=True)
    GUIDED = TraitRow("Has Guided shot (PSI-GUIDE)", spell=True)


FIRST_HOUSE_TRAIT = len(Trait)
SPELLBOUND = sum(1 << trait for trait in Trait if trait.row.spell)


class Stat(Named):
    """What a modifier changes: a characteristic, a roll or a test."""

    MOVE = 0
    WEAPON_SKILL = auto()
    BALLISTIC_SKILL = auto()
    STRENGTH = auto()
    TOUGHNESS = auto()
    INITIATIVE = auto()
    ATTACKS = auto()
    LEADERSHIP = auto()
    ARMOUR = auto()
    ACTION_POINTS = auto()
    COMBAT_SCORE = auto()
    DAMAGE = auto()
    SHOT_DAMAGE = auto()
    RANGE = auto()
    PSI_ROLL = auto()
    BREAK_TEST = auto()
    RALLY_TEST = auto()
    FEAR_TEST = auto()
    TERROR_TEST = auto()
    PANIC_TEST = auto()
    STUPIDITY_TEST = auto()
    RESTRAINT_TEST = auto()
    HIT_ONES = auto()
    """The worst misses. They can only be re-rolled."""


TESTS = tuple(stat for stat in Stat if stat.name.endswith("_TEST"))


class Reach(Named):
    SELF = 0
    FRIENDS = auto()
    ENEMIES = auto()


class When(Named):
    """The condition of a trait, judged on the unit that it would affect."""

    ALWAYS = 0
    CHARGING = auto()
    IN_MELEE = auto()
    IN_COVER = auto()
    IN_THE_OPEN = auto()
    STATIONARY = auto()
    SHAKEN = auto()
    BROKEN = auto()
    BELOW_HALF = auto()
    GENERAL_ALIVE = auto()
    OUTNUMBERED = auto()
    WOUNDED = auto()


class Moment(Named):
    """When a trait's effect happens."""

    NEVER = 0
    TURN_START = auto()
    CHARGE = auto()
    WOUND_TAKEN = auto()
    MODEL_KILLED = auto()
    DESTROYED = auto()
    BROKEN = auto()
    RALLIED = auto()
    WON_MELEE = auto()
    CAST = auto()
    PASSED_BREAK_TEST = auto()
    FAILED_BREAK_TEST = auto()
    PASSED_RALLY_TEST = auto()
    FAILED_RALLY_TEST = auto()
    PASSED_FEAR_TEST = auto()
    FAILED_FEAR_TEST = auto()
    PASSED_TERROR_TEST = auto()
    FAILED_TERROR_TEST = auto()
    PASSED_PANIC_TEST = auto()
    FAILED_PANIC_TEST = auto()
    PASSED_STUPIDITY_TEST = auto()
    FAILED_STUPIDITY_TEST = auto()
    PASSED_RESTRAINT_TEST = auto()
    FAILED_RESTRAINT_TEST = auto()
    PASSED_LEADERSHIP_TEST = auto()
    FAILED_LEADERSHIP_TEST = auto()
    PASSED_PSI_TEST = auto()
    FAILED_PSI_TEST = auto()


class Target(Named):
    """What a scenario's own power is aimed at."""

    SELF = 0
    FRIEND = auto()
    ENEMY = auto()


class Ground(Named):
    """Kinds of site, in the order of `State.sites`, so that each group that the rules scan is one slice."""

    ROCK = 0
    BUILDING = auto()
    WOOD = auto()
    RUIN = auto()
    CRATE = auto()
    OBJECTIVE = auto()
    MINEFIELD = auto()


class Door(Named):
    OPEN = 0
    SEALED = auto()
    DESTROYED = auto()


class Cover(Named):
    NONE = 0
    SOFT = auto()
    HARD = auto()


class Arc(Named):
    FRONT = 0
    FLANK = auto()
    REAR = auto()


class Fate(Named):
    FIGHTING = 0
    KILLED = auto()
    FLED = auto()
    CAPTURED = auto()
    COLLAPSED = auto()


class Harm(Named):
    """What a casualty fell to, which decides the Panic test that it counts toward."""

    SHOT_OR_SPELL = 0
    DEFENSIVE_FIRE = auto()
    MISCHANCE = auto()
    MELEE = auto()


class Role(Named):
    """A crew member. The first three man the gun of the same number: pintle weapon, cannon, hull weapon."""

    COMMANDER = 0
    GUNNER = auto()
    LOADER = auto()
    DRIVER = auto()


CREW = len(Role)


class Shell(Named):
    HE = 0
    AP = auto()
    HEI = auto()
    NONE = auto()


class Place(Named):
    MOTIVE_SYSTEMS = 0
    HULL = auto()
    WEAPON = auto()
    TURRET = auto()


PLACES = len(Place)


class Critical(Named):
    STALLED = 0
    IMPAIRED = auto()
    CRIPPLED = auto()
    IMMOBILISED = auto()
    CREW_SHAKEN = auto()
    CREWMAN_HIT = auto()
    ON_FIRE = auto()
    JAMMED = auto()
    DISABLED = auto()
    TURRET_LOCKED = auto()
    TARGETING_DESTROYED = auto()
    WEAPON_LOST = auto()
    WRECKED = auto()
    EXPLODES = auto()


class Rate(Named):
    SINGLE = 0
    SEMI_AUTO = auto()
    FULL_AUTO = auto()


@dataclass(frozen=True)
class Question:
    prompt: str
    """{unit} is asked, about {other}."""


class Chore:
    """A step that runs by itself."""


class Step(Tabled):
    """A frame of the stack. `steps.py` runs each."""

    row: Question | Chore

    INITIATIVE = Question("You won the initiative. Who acts first this turn?")
    RESTRAIN = Question("{unit}: try to hold back the rage?")
    SEND_ALONG = Question("{unit} must charge. Alone, or with the squad?")
    ORDER = Question("{unit}: give an order")
    REACT = Question("{unit}: meet the charge of {other}")
    OVERWATCH = Question("{unit}: fire at {other} from overwatch?")
    SHOOT = Question("{unit}: choose a target")
    FOLLOW_UP = Question("{unit}: follow up the victory?")
    CAST = Question("{unit}: use an ability?")
    AIM_SPELL = Question("{unit}: aim the ability")
    PICK_CREWMAN = Question("{unit}: strike at which of the crew?")
    REROLL = Question("{unit}: spend a re-roll?")
    BLOCK = Question("{unit}: block the mind attack of {other}?")
    TIME_STUN = Question("{unit}: when should the Stun strike?")
    CREW = Question("{unit}: what does the {role} do?")
    STEER = Question("{unit}: choose a course")
    LAY_GUN = Question("{unit}: choose a target for the {role}")
    TRAVERSE = Question("{unit}: turn the turret which way?")
    JINK = Question("{unit}: jink away from the fire of {other}?")
    TERRIFY = Question("{unit}: followers quail before {other}. Terrify them into standing?")

    NEXT_UNIT = Chore()
    NEXT_PHASE = Chore()
    SETTLE = Chore()
    NERVE_TESTS = Chore()
    LOSE_NERVE = Chore()
    CHARGE_DECLARED = Chore()
    CHARGE_FACED = Chore()
    CHARGE_HOME = Chore()
    WATCHERS = Chore()
    VOLLEY = Chore()
    FIRE_GUN = Chore()
    CREW_TURN = Chore()
    EXPLODE = Chore()
    DUELS = Chore()
    BREAK_TESTS = Chore()
    PSI_RESULT = Chore()
    SPELL_WORKS = Chore()
    SKID = Chore()
    TURN_START = Chore()


QUESTIONS = Step.rows(Question)
IS_QUESTION = Step.marking(QUESTIONS)
