"""The kinds of event in a battle's log, and of the terms that explain one. `engine/text` has the words for each."""

from enum import auto

from dreadfield.engine.jit.records import Named, Tabled


class EventKind(Named):
    TURN = 0
    INITIATIVE = auto()
    GOES_FIRST = auto()
    OBJECTIVE = auto()
    VICTORY = auto()
    DRAW = auto()
    TEST = auto()
    REROLLED_TEST = auto()
    SKILL_TEST = auto()
    OPPOSED_TEST = auto()
    MOVES = auto()
    RUNS = auto()
    HIDES = auto()
    REVEALED = auto()
    OVERWATCH = auto()
    CHARGES = auto()
    CONTACT = auto()
    FALLS_SHORT = auto()
    CAUGHT = auto()
    SHOOTS = auto()
    SPRAYS = auto()
    SCATTERS = auto()
    BLASTED = auto()
    DAMAGE = auto()
    WARDED = auto()
    MEMBER_FALLS = auto()
    TAKES_AIM = auto()
    LOSES = auto()
    DESTROYED = auto()
    SHAKEN = auto()
    BURNS = auto()
    DUEL = auto()
    COMBAT_WON = auto()
    HACKS = auto()
    FOLLOWS_UP = auto()
    FLEES = auto()
    COWERS = auto()
    TRAPPED = auto()
    LEAVES_TABLE = auto()
    RALLIES = auto()
    COWED = auto()
    BALKS = auto()
    WANDERS = auto()
    DITHERS = auto()
    STOPS_FIGHTING = auto()
    RAGES = auto()
    CALMS = auto()
    JOINS = auto()
    LEAVES = auto()
    GENERAL_SLAIN = auto()
    CASTS = auto()
    PSI_ROLL = auto()
    REROLLS = auto()
    PSYCHIC_DIES = auto()
    COLLAPSES = auto()
    BLOCKS = auto()
    BLOCKED = auto()
    FOGGED = auto()
    BLESSED = auto()
    HEALED = auto()
    UNHEALED = auto()
    PAST_HELP = auto()
    SCANS = auto()
    STUNNED = auto()
    HOLDS_STUN = auto()
    SLEEPS = auto()
    WAKES = auto()
    CAPTURES = auto()
    EMPOWERED = auto()
    GUIDED = auto()
    ENTERS = auto()
    BATTERS = auto()
    PRIZE = auto()
    EMPTY_CRATE = auto()
    MINED = auto()
    MINES_FOUND = auto()
    CREW_ACTS = auto()
    VEHICLE_HIT = auto()
    FURY = auto()
    CRITICAL = auto()
    CREWMAN_KILLED = auto()
    ON_FIRE = auto()
    OUT_OF_CONTROL = auto()
    DRIVES = auto()
    RAMS = auto()
    PUSHED = auto()
    JAMS = auto()
    LOADED = auto()
    UNLOADED = auto()
    LOADING_SPOILT = auto()
    REPAIRED = auto()
    CONCUSSION = auto()
    CREW_NERVE = auto()
    DOOR_DESTROYED = auto()
    DOOR_OPENS = auto()
    DOOR_SEALED = auto()
    PSI_DAMAGE = auto()
    STUN = auto()
    TERRIFIES = auto()
    TRAIT_FIRES = auto()
    TRAIT_FAILS = auto()
    TRAIT_REROLLS = auto()
    POWER_WORKS = auto()
    MENDED = auto()
    STRUCK_DOWN = auto()
    RATTLED = auto()
    GAINS = auto()
    MUST_TEST = auto()
    CHOOSES_FLIGHT = auto()
    SCAN_PRIZE = auto()
    SCAN_EMPTY = auto()
    SCAN_NOTHING = auto()
    TURRET_TURNS = auto()
    TURRET_STAYS = auto()


class Term(Tabled):
    """A number that an event's sentence uses. The row is how it reads in a sum, if it is part of one."""

    row: str

    END = ""
    NO_ROOM = ""
    """It ends a list that some terms are missing from."""
    AGAINST = ""
    """The terms that follow are the other side's."""
    WEAPON = ""
    NEEDED = ""
    WIPED_OUT = ""
    RED_POINTS = ""
    BLUE_POINTS = ""
    DODGE = ""
    """This and the next three are noted as an attack's dice are rolled."""
    DAMAGE_BONUS = ""
    ARMOUR = ""
    TOUGHNESS = ""

    BALLISTIC_SKILL = "Ballistic Skill {}"
    WEAPON_SKILL = "Weapon Skill {}"
    LEADERSHIP = "Leadership {}"
    WILLPOWER = "Willpower {}"
    CREW_SKILL = "skill {}"
    DICE = "{:+} from the dice"
    SINGLE_SHOT = "{:+} single shot"
    SEMI_AUTO = "{:+} short burst"
    FULL_AUTO = "{:+} full auto"
    SHORT_RANGE = "{:+} short range"
    COVER = "{:+} cover"
    SIZE = "{:+} target's size"
    EVASION = "{:+} evasive target"
    AIM = "{:+} aim"
    ACCURATE = "{:+} accurate gun"
    RANGED = "{:+} range known"
    MOVING = "{:+} on the move"
    BLINDED = "{:+} no targeting systems"
    INSPIRED = "{:+} inspired"
    DIFFICULTY = "{:+} for the task"
    HANDLING = "{:+} handling"
    TAPPED = "{:+} tapped comms"
    MARGIN = "{:+} margin of defeat"
    HATRED = "{:+} hatred"
    PSYCHIC = "{:+} for a psychic"
    PSI_LEVEL = "{:+} psychic level"
    RIVAL_LEVEL = "{:+} rival's level"
    STRENGTH = "{:+} Strength"
    CHARGE = "{:+} charge"
    COWED = "{:+} cowed"
    GANG = "{:+} ganging up"
    WOUNDS = "{:+} wounds"
    FLANK = "{:+} flank or rear"
    NUMBERS = "{:+} numbers"
    LIMIT = "{:+} to keep within the limit"
