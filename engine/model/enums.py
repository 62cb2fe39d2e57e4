"""The game's vocabulary. Files store these by name, so members may be added anywhere but never renamed."""

from enum import auto

from dreadfield.engine.jit.records import Named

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


class Trait(Named):
    """Bit numbers in `Unit.traits`. A scenario's own traits take the bits from `FIRST_HOUSE_TRAIT` up."""

    CHARACTER = 0
    HERO = auto()
    MONSTER = auto()
    ROBOT = auto()
    SWARM = auto()
    FEAR = auto()
    TERROR = auto()
    STUPID = auto()
    STUPID_MOUNT = auto()
    FRENZY = auto()
    STUBBORN = auto()
    UNBREAKABLE = auto()
    IMMUNE_TO_FEAR = auto()
    IMMUNE_TO_TERROR = auto()
    IMMUNE_TO_PANIC = auto()
    VAMPIRE = auto()
    ZOMBIE = auto()
    RAGE_VICTIM = auto()
    WEREWOLF = auto()
    TRACKED = auto()
    ENCLOSED = auto()
    REINFORCED = auto()
    RUGGED = auto()
    PARANOIA = auto()
    FLYING = auto()
    BLESSED = auto()
    EMPOWERED = auto()
    GUIDED = auto()


FIRST_HOUSE_TRAIT = 32
SPELLBOUND = 1 << Trait.BLESSED | 1 << Trait.EMPOWERED | 1 << Trait.GUIDED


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


class Reach(Named):
    SELF = 0
    FRIENDS = auto()
    ENEMIES = auto()


class When(Named):
    """The condition of a modifier, judged on the unit that it would affect."""

    ALWAYS = 0
    CHARGING = auto()
    IN_MELEE = auto()
    IN_COVER = auto()
    IN_THE_OPEN = auto()
    STATIONARY = auto()
    SHAKEN = auto()
    BROKEN = auto()
    BELOW_HALF = auto()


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


class Step(Named):
    """A frame of the stack. Up to `FIRST_CHORE` a step is a question to a player; the rest run by themselves."""

    INITIATIVE = 0
    RESTRAIN = auto()
    SEND_ALONG = auto()
    ORDER = auto()
    REACT = auto()
    OVERWATCH = auto()
    SHOOT = auto()
    FOLLOW_UP = auto()
    CAST = auto()
    AIM_SPELL = auto()
    PICK_CREWMAN = auto()
    REROLL = auto()
    BLOCK = auto()
    TIME_STUN = auto()
    CREW = auto()
    STEER = auto()
    LAY_GUN = auto()
    TRAVERSE = auto()
    JINK = auto()
    TERRIFY = auto()

    NEXT_UNIT = auto()
    NEXT_PHASE = auto()
    SETTLE = auto()
    NERVE_TESTS = auto()
    LOSE_NERVE = auto()
    CHARGE_DECLARED = auto()
    CHARGE_FACED = auto()
    CHARGE_HOME = auto()
    WATCHERS = auto()
    VOLLEY = auto()
    FIRE_GUN = auto()
    CREW_TURN = auto()
    EXPLODE = auto()
    DUELS = auto()
    BREAK_TESTS = auto()
    PSI_RESULT = auto()
    SPELL_WORKS = auto()


FIRST_CHORE = int(Step.NEXT_UNIT)
