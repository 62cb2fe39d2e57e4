"""What a player can say. A verb, with a target where it takes one, is one index of the action space.

A row gives a verb's words, target, cost and switch; `verb_rows.py` explains the columns. A new verb goes last, so that
the others keep their indices.
"""

import numpy as np

from dreadfield.engine.jit.records import Tabled
from dreadfield.engine.model.enums import CREW, Rate, Role, Shell
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.verb_rows import (
    FREE,
    HALF,
    Ability,
    Answer,
    CrewAction,
    Firing,
    Loading,
    Manoeuvre,
    Move,
    Order,
    Test,
)
from dreadfield.engine.model.verb_rows import Object as Object

_DIRECTION, _ENEMY, _FRIEND, _SITE = Object.DIRECTION, Object.ENEMY, Object.FRIEND, Object.SITE
_COMMANDER, _GUNNER, _AT_THE_SIGHTS = {Role.COMMANDER}, {Role.GUNNER}, {Role.GUNNER, Role.LOADER}
_AT_A_GUN, _ANYONE = {Role.COMMANDER, Role.GUNNER, Role.LOADER}, set(Role)
_SKID, _LOCK, _NO_SHOT = "to lose control", "to lock the turret", "No shooting this turn"
_REPAIR = Test(RuleId.VEHICLE_6, "Tech-Use", "to make a repair")


class Verb(Tabled):
    row: Answer

    # fmt: off
    HOLD = Order("Hold")
    """Also "no" to any offer: do not cast, fire, block, re-roll, jink or restrain; end a crewman's turn."""
    GO_FIRST = Answer("We act first")
    GO_SECOND = Answer("They act first")
    TAKE_COVER = Move("Take cover", "Move toward the nearest wood or ruin")
    HIDE = Order("Hide", "Cannot be targeted until it moves or fires")
    OVERWATCH = Order("Go on overwatch", 'Fire at a charger, or at an enemy that stops within {overwatch_range:g}"')
    FIRE = Answer("Fire")
    FLEE = Answer("Flee", "It will be Broken, and destroyed if the charger catches it")
    RESTRAIN = Answer("Restrain")
    SEND_ALONG = Answer("Send the squad along")

    CAST_ATTACK = Ability("Attack", "Damage to one living model, past armour",
        rule=RuleId.PSI_ATTACK, aims_at={_ENEMY}, mind_attack=True)
    CAST_FOG = Ability("Fog of war", "An enemy unit has at most {fog_action_points} action points",
        rule=RuleId.PSI_FOG, aims_at={_ENEMY}, mind_attack=True, whole_unit=True)
    CAST_BLESS = Ability("Blessing", "A friendly unit shoots, fights and endures better",
        rule=RuleId.PSI_BLESS, aims_at={_FRIEND})
    CAST_HEAL = Ability("Healing", "Treat a casualty", rule=RuleId.PSI_HEAL, aims_at={_FRIEND})
    CAST_SCAN = Ability("Scan", "See what a place holds", rule=RuleId.PSI_SCAN, aims_at={_SITE})
    CAST_STUN = Ability("Stun", 'Knock down every enemy model within {stun_range:g}"', rule=RuleId.PSI_STUN)
    CAST_HYPNO = Ability("Hypno stun", "Put one model to sleep",
        rule=RuleId.PSI_HYPNO, aims_at={_ENEMY}, mind_attack=True)
    CAST_JINX = Ability("Jinx", "Damage a machine, or shatter a door", rule=RuleId.PSI_JINX, aims_at={_ENEMY, _SITE})
    CAST_SEAL = Ability("Jinx to seal a door", rule=RuleId.PSI_JINX, aims_at={_SITE})
    CAST_OPEN = Ability("Jinx to open a door", rule=RuleId.PSI_JINX, aims_at={_SITE})
    CAST_POWER = Ability("Extra power", "Stronger this turn, then drained", rule=RuleId.PSI_POWER)
    CAST_GUIDE = Ability("Guided shot", "Surer, harder and longer shots this turn", rule=RuleId.PSI_GUIDE)
    BLOCK = Answer("Block")
    REROLL = Answer("Re-roll", "The second roll stands")
    STUN_NOW = Answer("Now")

    INSPIRE = CrewAction("Inspire", "followers find their next test easier", deed="called on all to take heart",
        roles=_COMMANDER, test=Test(RuleId.COMMAND_1, "Command", "to inspire"))
    TERRIFY = Answer("Terrify", test=Test(RuleId.COMMAND_2, "Command", "to cow frightened followers"))
    OPEN_VOX = CrewAction("Open the vox link", 'friends within {vox_range:g}" become followers',
        deed="tried the vox link", roles=_COMMANDER, halves=HALF,
        test=Test(RuleId.COMMAND_3, "Tech-Use", "to open the vox link"))
    TAP_COMMS = CrewAction("Tap enemy comms", "helps initiative and spotting", deed="listened for enemy comms",
        roles=_COMMANDER, halves=HALF, test=Test(RuleId.COMMAND_4, "Tech-Use", "to tap enemy comms"))
    SPOT_VEHICLES = CrewAction("Look for hidden vehicles", deed="looked for hidden vehicles",
        roles=_COMMANDER, halves=HALF, test=Test(RuleId.COMMAND_5, "Awareness", "to spot vehicles"))
    SPOT_AMBUSH = CrewAction("Look for an ambush", deed="looked for an ambush",
        roles=_COMMANDER, test=Test(RuleId.COMMAND_6, "Awareness", "to spot an ambush"))
    SPOT_MINES = CrewAction("Look for mines", deed="looked for mines",
        roles=_COMMANDER, test=Test(RuleId.COMMAND_7, "Awareness", "to spot mines"))
    DRIVE = Manoeuvre("Drive", "Tactical Speed", deed="moved off at Tactical Speed", speeds=1, halves=HALF)
    DRIVE_FAR = Manoeuvre("Drive far", "twice Tactical Speed", deed="moved off at twice Tactical Speed", speeds=2)
    EVADE = Manoeuvre("Evade", "harder to hit, and to shoot from", deed="took evasive action",
        speeds=1, test=Test(RuleId.DRIVE_2, "Operate", "to evade", _SKID))
    FLOOR_IT = Manoeuvre("Floor it", "more than twice Tactical Speed", deed="floored it",
        speeds=2, test=Test(RuleId.DRIVE_3, "Operate", "to drive flat out", _SKID))
    RAM = Manoeuvre("Ram", deed="lined up to ram", speeds=2, test=Test(RuleId.DRIVE_5, "Operate", "to ram"))
    REVERSE = Answer("Reverse")
    JINK = Answer("Jink", test=Test(RuleId.DRIVE_4, "Operate", "to jink", _SKID))
    AIM = CrewAction("Aim", "+{aim_per_half_action} on the next shot", deed="took aim",
        roles=_AT_A_GUN, halves=HALF, after_ranging=True)
    AIM_LONG = CrewAction("Aim with care", "twice the bonus on the next shot", deed="took long and careful aim",
        roles=_AT_A_GUN, after_ranging=True)
    FIRE_SINGLE = Firing("Fire a single shot", deed="fired a single shot", rate=Rate.SINGLE)
    FIRE_SEMI = Firing("Fire a short burst", deed="fired a short burst", rate=Rate.SEMI_AUTO)
    FIRE_AUTO = Firing("Fire on full auto", deed="fired on full auto", rate=Rate.FULL_AUTO)
    FIND_RANGE = CrewAction("Find the range", "before aiming, for +{ranging_bonus} on the next shot",
        deed="tried the rangefinder", roles=_AT_THE_SIGHTS, halves=FREE,
        test=Test(RuleId.GUN_3, "Tech-Use", "to find the range", "to burn out the targeting systems"))
    SCAN_SIGHTS = CrewAction("Search through the sights", deed="searched through the sights",
        roles=_AT_THE_SIGHTS, halves=HALF, after_ranging=True,
        test=Test(RuleId.GUN_4, "Awareness", "to search through the sights"))
    TRAVERSE = CrewAction("Turn the turret up to 90°", "it spoils any loading", deed="began to turn the turret",
        roles=_GUNNER, halves=HALF, test=Test(RuleId.GUN_5, "Operate", "to turn the turret", _LOCK))
    CHECK_SIX = CrewAction("Turn the turret up to 180°", "it spoils any loading",
        deed="began to swing the turret round", roles=_GUNNER,
        test=Test(RuleId.GUN_6, "Operate", "to swing the turret round", _LOCK))
    LOAD_HE = Loading("Load a high-explosive shell", "a blast, for troops",
        deed="began to load a high-explosive shell", shell=Shell.HE)
    LOAD_AP = Loading("Load an armour-piercing shell", "for vehicles and monsters",
        deed="began to load an armour-piercing shell", shell=Shell.AP)
    LOAD_HEI = Loading("Load an incendiary shell", "a blast that burns",
        deed="began to load an incendiary shell", shell=Shell.HEI)
    UNLOAD = Loading("Unload the cannon", deed="began to unload the cannon", shell=Shell.NONE)
    RELOAD = CrewAction("Reload", deed="worked at reloading", roles={Role.COMMANDER, Role.LOADER})
    CLEAR_JAM = CrewAction("Clear the jam", deed="cleared a jam", roles=_AT_A_GUN)
    FIGHT_FIRE = CrewAction("Fight the fire", deed="fought the fire",
        roles=_ANYONE, test=Test(RuleId.VEHICLE_3, "Agility", "to put out the fire"))
    REPAIR_MOTIVE = CrewAction("Repair the motive systems", deed="worked on the motive systems",
        roles=_ANYONE, test=_REPAIR)
    REPAIR_TURRET = CrewAction("Repair the turret", deed="worked on the turret", roles=_ANYONE, test=_REPAIR)
    REPAIR_WEAPON = CrewAction("Repair a weapon", deed="worked on a damaged weapon", roles=_ANYONE, test=_REPAIR)

    PICK_CREWMAN = Answer("The {target}", takes=Object.CREWMAN)
    MOVE = Move("Move {target}", takes=_DIRECTION)
    RUN = Move("Run {target}", _NO_SHOT, takes=_DIRECTION, runs=True)
    SHOOT = Answer("Shoot at {target}", takes=_ENEMY)
    CHARGE = Order("Charge {target}", takes=_ENEMY)
    MOVE_AT = Move("Move toward {target}", takes=_ENEMY)
    RUN_AT = Move("Run toward {target}", _NO_SHOT, takes=_ENEMY, runs=True)
    CAPTURE = Order("Capture a sleeper of {target}", takes=_ENEMY)
    PICK_ENEMY = Answer("Aim at {target}", takes=_ENEMY)
    JOIN = Order("Join {target}", takes=_FRIEND)
    LEAVE = Order("Let {target} leave the squad", takes=_FRIEND)
    MOVE_BESIDE = Move("Move toward {target}", takes=_FRIEND)
    PICK_FRIEND = Answer("Aim at {target}", takes=_FRIEND)
    MOVE_TO = Move("Move toward {target}", takes=_SITE)
    RUN_TO = Move("Run toward {target}", _NO_SHOT, takes=_SITE, runs=True)
    USE = Order("Open {target}", "Take what a crate holds, or go into a building", takes=_SITE)
    PICK_SITE = Answer("Aim at {target}", takes=_SITE)
    CAST = Answer("{target}", takes=Object.POWER)
    # fmt: on


VERBS = len(Verb)
ABILITIES, ORDERS, MOVES = Verb.rows(Ability), Verb.rows(Order), Verb.rows(Move)
CREW_ACTIONS, MANOEUVRES = Verb.rows(CrewAction), Verb.rows(Manoeuvre)
FIRINGS, LOADINGS = Verb.rows(Firing), Verb.rows(Loading)
OBJECT_OF = Verb.column({verb: verb.row.takes for verb in Verb})
CASTS = [*ABILITIES, Verb.CAST]
IS_ABILITY, IS_MANOEUVRE = Verb.marking(CASTS), Verb.marking(MANOEUVRES)
IS_MOVE, IS_RUN = Verb.marking(MOVES), Verb.marking([verb for verb, move in MOVES.items() if move.runs])

DIRECTIONS = ("ahead", "ahead-right", "right", "back-right", "back", "back-left", "left", "ahead-left")
"""Compass directions as a player sees them from their own table edge."""

_SLANT = 0.5**0.5
COMPASS = np.array([1j, _SLANT * (1 + 1j), 1, _SLANT * (1 - 1j), -1j, _SLANT * (-1 - 1j), -1, _SLANT * (-1 + 1j)])


def ability_name(ability: Verb) -> str:
    """As files, actions and events call it, such as "fog"."""
    return ability.label.removeprefix("cast-")


def aimed_at(*kinds: Object) -> list[Verb]:
    """The abilities that can be aimed at any of these."""
    return [verb for verb, ability in ABILITIES.items() if ability.aims_at & set(kinds)]


AT_UNITS, AT_SITES = aimed_at(Object.ENEMY, Object.FRIEND), aimed_at(Object.SITE)
UNAIMED = [verb for verb, ability in ABILITIES.items() if not ability.aims_at]


def action_starts(unit_slots: int, site_slots: int, power_slots: int = 0) -> list[int]:
    """The first action index of each verb, then the width of the action space."""
    widths = {Object.NOTHING: 1, Object.CREWMAN: CREW, Object.DIRECTION: len(DIRECTIONS)}
    widths |= {Object.ENEMY: unit_slots, Object.FRIEND: unit_slots, Object.SITE: site_slots, Object.POWER: power_slots}
    return [0, *np.cumsum([widths[verb.row.takes] for verb in Verb]).tolist()]
