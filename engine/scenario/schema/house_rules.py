"""The keys of a scenario's own traits and psychic powers."""

from typing import Annotated

from pydantic import Field

from dreadfield.engine.inputs.validation import Key, one_of
from dreadfield.engine.model.enums import TESTS, Moment, Reach, Stat, Target, Trait, When
from dreadfield.engine.scenario.schema.values import Amount, ByName, DiceRoll, Few, Inches, ScenarioTable, d6_roll

MOMENTS = [moment for moment in Moment if moment != Moment.NEVER]
GRANTABLE = [trait.label for trait in Trait if trait.row.grantable]
_MODIFIED = [stat for stat in Stat if stat != Stat.HIT_ONES]
_REROLLS = [Stat.BALLISTIC_SKILL, Stat.HIT_ONES, Stat.DAMAGE, Stat.LEADERSHIP, *TESTS]


class Effect(ScenarioTable):
    """What a trait or a power does to each unit that it falls on. An amount is a number, or dice such as "D3"."""

    home = "it is part of an effect; write it inside effect = { ... }"

    heal: DiceRoll | None = None
    """Wounds that living models regain."""
    wounds: DiceRoll | None = None
    """Wounds that armour does not stop, though a ward may."""
    lose_models: DiceRoll | None = None
    """Models that are lost, with no save."""
    shaken: bool = False
    test: Annotated[str, one_of(*TESTS)] | None = None
    """A test that the unit must take."""
    applies: Key | None = None
    """A trait that the unit has until the end of the next turn."""


class TraitTable(ScenarioTable):
    """A house rule."""

    home = "it is a key of a house rule; put it under [traits.NAME]"

    reach: Annotated[str, one_of(*Reach)] = "self"
    """Whom it affects."""
    within: Inches = 0
    """How far it reaches, edge to edge."""
    when: Annotated[str, one_of(*When)] = "always"
    """A condition on the unit that would be affected."""
    modifiers: Annotated[dict[Annotated[str, one_of(*_MODIFIED)], Amount], ByName] = {}
    rerolls: Annotated[list[Annotated[str, one_of(*_REROLLS)]], Few] = []
    against: Annotated[list[Key], Few] = []
    """The enemy profiles or traits to which its modifiers and re-rolls are limited."""
    grants: Annotated[list[Annotated[str, one_of(*GRANTABLE)]], Few] = []
    """Built-in traits, held while `when` holds and within `reach`."""
    on: Annotated[str, one_of(*MOMENTS)] | None = None
    """The moment at which its effect happens."""
    roll: Annotated[int, *d6_roll(1)] = 0
    """A roll of a D6, such as "4+", without which nothing happens."""
    effect: Effect | None = None
    uses: Annotated[int, Field(ge=0, le=100)] = 0
    """So many times a battle, for each unit. 0 is no limit."""


class PowerTable(ScenarioTable):
    """A psychic ability, on the usual PSI roll."""

    target: Annotated[str, one_of(*Target)]
    range: Inches | None = None
    """If left out, the rule `psi_range`."""
    reach: Annotated[str, one_of(*Reach)] = "self"
    """With "friends" or "enemies", it falls on all those of the caster's who are `within` so far of its target."""
    within: Inches = 0
    effect: Effect
