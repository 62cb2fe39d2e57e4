"""The columns of the header."""

from typing import Annotated

from dreadfield.engine.jit.overlay import Column
from dreadfield.engine.jit.records import Length, Record
from dreadfield.envs.observation.columns.vehicles import ByRole
from dreadfield.envs.versions import ABILITIES, MANOEUVRES, QUESTIONS, SETTINGS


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


class PsiOdds(Record):
    psi_success: Column
    """The odds of the roll in question, or of an unopposed one."""
    psi_collapse: Column
    """In tenths, as is the next."""
    psi_death: Column


class Roll(Record):
    psi_doomed: Column
    """The roll on the table kills or fells the psychic."""
    rerolls: Column


class Shots(Record):
    best_shot: Column
    """Points, in twenties, of the best shot that the actor, or its crew member, has now."""
    best_traverse: Column
    """The same for the cannon, were the turret free to point anywhere."""
    fire_taken: Column
    """Points, in twenties, of all the guns that see the actor."""


class Stakes(Record):
    table_width: Column
    """In yards, as is the next."""
    table_depth: Column
    own_score: Column
    """In five hundreds."""
    kill_points: Column
    """Kills and captures score."""
    objectives_wait: Column
    """The turns, in fives, before objectives score."""
    psi_dice: Column
    """The PSI roll to be re-rolled or blocked, in tens."""
    psi_double: Column
    psi_modifier: Column
    """The actor's, in fives."""
    psi_to_beat: Column
    """In tens."""
    rate: Column
    """Of the gun being laid: half for semi-auto, 1 for full auto."""


class Settings(Record):
    """The scenario's `[rules]`, each as its difference from the default. So all are 0 in the standard game."""

    rules: Annotated[list[Column], Length(len(SETTINGS)), SETTINGS]
    """Distances are in feet, percentages in hundreds, and other whole numbers in fives."""
