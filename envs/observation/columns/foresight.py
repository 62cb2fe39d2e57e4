"""The columns that only "foresight" has. They are 0 for a side that is not being asked."""

from dreadfield.engine.jit.overlay import Column
from dreadfield.engine.jit.records import Record

ACTION_SCALE = 256


class Standing(Record):
    """Points are in twenties."""

    shot: Column
    """Its best volley at an enemy in sight."""
    shot_due: Column
    """The same, if it has yet to shoot this turn, and may."""
    shot_later: Column
    """Its best volley after one Move, sight aside."""
    fire_taken: Column
    charge_due: Column
    """What it would gain from a round of melee with an enemy in charge range, if it has yet to move."""
    charge_later: Column
    charge_threat: Column
    melee: Column
    """What it stands to gain from the melee that it is in."""
    terror: Column
    """The share of its worth that a Terror test puts at risk where it is."""


class Outlook(Record):
    standing: Standing
    """What lies ahead of it where it stands."""


class Prospect(Record):
    """One legal order, or one course for a vehicle, and the odds where it would end. Points are in twenties."""

    action: Column
    """Its index plus one, in 256ths; 0 in a row that is not used."""
    stays: Column
    silent: Column
    """The unit will not shoot this turn."""
    charges: Column
    gone: Column
    cover: Column
    mined: Column
    shot: Column
    """The best volley from there at an enemy in sight."""
    shot_now: Column
    """The same, if it may shoot this turn."""
    shot_share: Column
    """The greatest share of an enemy that a volley would take."""
    shot_later: Column
    """The best volley after one more Move, sight aside."""
    fire_taken: Column
    fire_screened: Column
    """The fire of the enemies that would not see it."""
    exposed_flank: Column
    """The fire taken from outside its front arc."""
    charge_threat: Column
    """What an enemy in charge range would gain from a round of melee."""
    charge_chance: Column
    """What it would gain itself, among those it could charge from there."""
    charge_pull: Column
    """The same among all enemies, fading with the turns to reach them."""
    terror: Column
    """The chance to fail a Terror test there."""
    enemy_gap: Column
    fleeing_friends: Column
    """Friends that flee would call for PANIC-1 there."""
    swing: Column
    """The points a turn, in forties, that its models would swing at an objective there."""
    claim: Column
    """The same, reckoning that nearby units may yet arrive."""
    claim_pull: Column
    """The same among all objectives, fading with the turns to reach them."""
    crate_pull: Column
