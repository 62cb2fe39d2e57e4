"""The columns of a scenario's own traits and powers."""

from typing import Annotated

from dreadfield.engine.jit.overlay import Column
from dreadfield.engine.jit.records import Length, Record
from dreadfield.envs.versions import CONDITIONS, GRANTS, MOMENTS, REROLLS, STATS, TARGETS, TESTS


class Special(Record):
    """One of the scenario's own traits or powers, described by what it does, so that a network can judge a new one.

    A unit has `rule_slots` such rows, one after another: its powers by slot, its traits, then up to three that effects
    have applied to it. The block `power` repeats the actor's powers, which the `cast` actions point at. The block
    `spell` holds the power that is being aimed, re-rolled or blocked.
    """

    present: Column
    applied: Column
    """The unit has it only for now."""
    uses: Column
    """Those left, in thirds; 0 if it has no limit."""
    spent: Column
    """It has none left."""
    against_some: Column
    """Its modifiers and re-rolls tell only against some enemies."""
    against_actor: Column
    target: Annotated[list[Column], Length(len(TARGETS)), TARGETS]
    """A power's; a trait has none."""
    inches: Column
    """A power's range, in yards."""
    reaches_friends: Column
    reaches_enemies: Column
    within: Column
    when: Annotated[list[Column], Length(len(CONDITIONS)), CONDITIONS]
    on: Annotated[list[Column], Length(len(MOMENTS)), MOMENTS]
    """The moment at which its effect happens. That of a test lights two."""
    chance: Column
    """That the effect then happens."""
    heal: Column
    """The mean, in thirds, as are the next two."""
    wounds: Column
    lose_models: Column
    shaken: Column
    test: Annotated[list[Column], Length(len(TESTS)), TESTS]
    applies: Column
    """Its effect applies a trait. What that trait does is added into the rest of these columns."""
    later_heal: Column
    """The applied trait's own effect, times its chance, as are the next two."""
    later_wounds: Column
    later_lose_models: Column
    modifier: Annotated[list[Column], Length(len(STATS)), STATS]
    """In thirds; Ballistic Skill in thirties, and range in feet."""
    reroll: Annotated[list[Column], Length(len(REROLLS)), REROLLS]
    grants: Annotated[list[Column], Length(len(GRANTS)), GRANTS]
