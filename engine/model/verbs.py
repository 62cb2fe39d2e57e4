"""What a player can say. A verb, with a target where it takes one, is one index of the action space."""

from enum import auto

import numpy as np

from dreadfield.engine.jit.records import Named


class Verb(Named):
    HOLD = 0
    """Also "no" to any offer: do not cast, fire, block, re-roll, jink or restrain; end a crewman's turn."""
    GO_FIRST = auto()
    GO_SECOND = auto()
    TAKE_COVER = auto()
    HIDE = auto()
    OVERWATCH = auto()
    FIRE = auto()
    FLEE = auto()
    RESTRAIN = auto()
    SEND_ALONG = auto()

    CAST_ATTACK = auto()
    CAST_FOG = auto()
    CAST_BLESS = auto()
    CAST_HEAL = auto()
    CAST_SCAN = auto()
    CAST_STUN = auto()
    CAST_HYPNO = auto()
    CAST_JINX = auto()
    CAST_SEAL = auto()
    CAST_OPEN = auto()
    CAST_POWER = auto()
    CAST_GUIDE = auto()
    BLOCK = auto()
    REROLL = auto()
    STUN_NOW = auto()

    INSPIRE = auto()
    TERRIFY = auto()
    OPEN_VOX = auto()
    TAP_COMMS = auto()
    SPOT_VEHICLES = auto()
    SPOT_AMBUSH = auto()
    SPOT_MINES = auto()
    DRIVE = auto()
    DRIVE_FAR = auto()
    EVADE = auto()
    FLOOR_IT = auto()
    RAM = auto()
    REVERSE = auto()
    JINK = auto()
    AIM = auto()
    AIM_LONG = auto()
    FIRE_SINGLE = auto()
    FIRE_SEMI = auto()
    FIRE_AUTO = auto()
    FIND_RANGE = auto()
    SCAN_SIGHTS = auto()
    TRAVERSE = auto()
    CHECK_SIX = auto()
    LOAD_HE = auto()
    LOAD_AP = auto()
    LOAD_HEI = auto()
    UNLOAD = auto()
    RELOAD = auto()
    CLEAR_JAM = auto()
    FIGHT_FIRE = auto()
    REPAIR_MOTIVE = auto()
    REPAIR_TURRET = auto()
    REPAIR_WEAPON = auto()

    PICK_CREWMAN = auto()

    MOVE = auto()
    RUN = auto()

    SHOOT = auto()
    CHARGE = auto()
    MOVE_AT = auto()
    RUN_AT = auto()
    CAPTURE = auto()
    PICK_ENEMY = auto()

    JOIN = auto()
    LEAVE = auto()
    MOVE_BESIDE = auto()
    PICK_FRIEND = auto()

    MOVE_TO = auto()
    RUN_TO = auto()
    USE = auto()
    PICK_SITE = auto()


class Object(Named):
    """What a verb's target counts."""

    NOTHING = 0
    CREWMAN = auto()
    DIRECTION = auto()
    ENEMY = auto()
    FRIEND = auto()
    SITE = auto()


_FIRST_VERBS = [Verb.HOLD, Verb.PICK_CREWMAN, Verb.MOVE, Verb.SHOOT, Verb.JOIN, Verb.MOVE_TO]
OBJECT_OF = np.searchsorted(_FIRST_VERBS, np.arange(len(Verb)), side="right") - 1

DIRECTIONS = ("ahead", "ahead-right", "right", "back-right", "back", "back-left", "left", "ahead-left")
"""Compass directions as a player sees them from their own table edge."""

_SLANT = 0.5**0.5
COMPASS = np.array([1j, _SLANT * (1 + 1j), 1, _SLANT * (1 - 1j), -1j, _SLANT * (-1 - 1j), -1, _SLANT * (-1 + 1j)])


def action_starts(unit_slots: int, site_slots: int) -> list[int]:
    """The first action index of each verb, then the width of the action space."""
    widths = np.array([1, 4, len(DIRECTIONS), unit_slots, unit_slots, site_slots])[OBJECT_OF]
    return [0, *np.cumsum(widths).tolist()]
