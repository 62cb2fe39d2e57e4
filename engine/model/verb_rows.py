"""The columns of the table of verbs. In words, a name in braces is `{target}` or a rule setting."""

from collections.abc import Set
from dataclasses import KW_ONLY, dataclass
from enum import auto

from dreadfield.engine.jit.records import Named
from dreadfield.engine.model.enums import Rate, Role, Shell
from dreadfield.engine.model.rule_ids import RuleId

FREE, HALF, FULL = 0, 1, 2
"""What an action costs a crewman, in half actions."""


class Object(Named):
    """What a verb's target counts."""

    NOTHING = 0
    CREWMAN = auto()
    DIRECTION = auto()
    ENEMY = auto()
    FRIEND = auto()
    SITE = auto()
    POWER = auto()
    """One of the scenario's own. Its index counts the psychic's slots."""


@dataclass(frozen=True)
class Test:
    """A crewman's d100 test."""

    rule: RuleId
    skill: str
    purpose: str
    mishap: str | None = None


@dataclass(frozen=True)
class Answer:
    """Any verb."""

    label: str
    """The words on its button."""
    does: str | None = None
    _: KW_ONLY
    takes: Object = Object.NOTHING
    test: Test | None = None

    @property
    def note(self) -> str | None:
        return self.does


@dataclass(frozen=True)
class Order(Answer):
    """What a unit on foot does with its movement phase."""


@dataclass(frozen=True, kw_only=True)
class Move(Order):
    runs: bool = False


@dataclass(frozen=True, kw_only=True)
class Ability(Answer):
    rule: RuleId
    aims_at: Set[Object] = frozenset()
    """Enemies, friends or sites, of which one is picked next. With none it works on the psychic."""
    mind_attack: bool = False
    """A psychic that it is aimed at may Block."""
    whole_unit: bool = False
    """It covers a squad's characters, and so counts as aimed at a psychic among them."""

    @property
    def switch(self) -> str:
        """The rule setting that takes it out of the game."""
        return self.rule.name.lower()


@dataclass(frozen=True, kw_only=True)
class CrewAction(Answer):
    deed: str
    """For the log: "The gunner of Tank ..."."""
    roles: Set[Role]
    halves: int = FULL
    after_ranging: bool = False
    """GUN-3: it may follow the rangefinder."""

    @property
    def note(self) -> str:
        cost = {FREE: "Free", HALF: "Half action", FULL: "Full action"}[self.halves]
        return f"{cost}: {self.does}" if self.does else cost


@dataclass(frozen=True, kw_only=True)
class Manoeuvre(CrewAction):
    roles: Set[Role] = frozenset({Role.DRIVER})
    speeds: int
    """How many Tactical Speeds it covers."""


@dataclass(frozen=True, kw_only=True)
class Firing(CrewAction):
    roles: Set[Role] = frozenset({Role.COMMANDER, Role.GUNNER, Role.LOADER})
    halves: int = HALF
    rate: Rate


@dataclass(frozen=True, kw_only=True)
class Loading(CrewAction):
    roles: Set[Role] = frozenset({Role.LOADER})
    shell: Shell

    @property
    def note(self) -> str:
        return "{loading_turns} turns" + (f": {self.does}" if self.does else "")
