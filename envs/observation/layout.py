"""The shapes and names of observations and actions, for a version of the environment and a size of battle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Large, Length, Record, new
from dreadfield.engine.model.state import MAX_HOUSE_TRAITS, MAX_POWERS
from dreadfield.engine.model.verbs import DIRECTIONS, Verb
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.envs.observation.columns import PARTS, columns_of
from dreadfield.envs.observation.columns.header import Settings
from dreadfield.envs.observation.columns.house_rules import Special
from dreadfield.envs.observation.slots import slots_needed
from dreadfield.envs.versions import ROLES, VERSIONS, version_numbered

POINTS = len(DIRECTIONS)
ABSENT = -1


class Block(NamedTuple):
    """A table within the flat observation."""

    kind: str
    start: int
    rows: tuple[str, ...]
    columns: tuple[str, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.rows) * len(self.columns)


class ActionRow(NamedTuple):
    """`block` and `row` are None for an action that points at no row."""

    verb: str
    block: str | None
    row: int | None


class Span(Record):
    """A block, as kernels read it."""

    start: Large
    rows: Large
    width: Large


@rule
def row_of(block: Span, number: int) -> int:
    """Where a row of a block begins."""
    return block.start + number * block.width


class Offsets(Record):
    """A layout as kernels read it: each block, then where each part starts within its row, or ABSENT."""

    header: Span
    friend: Span
    enemy: Span
    direction: Span
    site: Span
    mines: Span
    friend_members: Span
    enemy_members: Span
    friend_vehicles: Span
    enemy_vehicles: Span
    friend_rules: Span
    enemy_rules: Span
    power: Span
    spell: Span
    order: Span

    situation: Large
    psi_odds: Large
    roll: Large
    shots: Large
    vehicles: Large
    unit: Large
    nerve: Large
    conditions: Large
    bearing: Large
    matchup: Large
    place: Large
    step: Large
    stakes: Large
    crews: Large
    settings: Large
    enmity: Large
    build: Large
    deeds: Large
    profile: Large
    standing: Large
    member: Large
    member_profile: Large
    site_details: Large
    vehicle: Large
    special: Large
    prospect: Large

    action_starts: Annotated[list[Large], Length(len(Verb))]
    """By the engine's verbs; ABSENT for one that is newer than the version."""
    traits: Annotated[list[Special], Length(MAX_HOUSE_TRAITS)]
    powers: Annotated[list[Special], Length(MAX_POWERS)]
    rules: Settings
    """These three belong to one scenario, and are filled by its `Observer`."""


@dataclass(frozen=True)
class Layout:
    """Scenarios of one layout share their spaces. A slot is room for a row, which a battle may leave empty."""

    unit_slots: int
    site_slots: int
    mine_slots: int
    member_slots: int = 0
    """For each unit. This and the rest are 0 in v0, which has no such rows."""
    vehicle_slots: int = 0
    rule_slots: int = 0
    power_slots: int = 0
    version: int = 0
    observation: str = "full"

    def __post_init__(self) -> None:
        version_numbered(self.version, self.observation)

    @classmethod
    def of(cls, scenario: Scenario | Sequence[Scenario], version: int = 0, observation: str = "full") -> "Layout":
        """The smallest that holds the scenario, or all of several."""
        each = [_slots_for(one, version) for one in (scenario if isinstance(scenario, Sequence) else [scenario])]
        return cls(
            **{name: max(slots[name] for slots in each) for name in _SLOTS}, version=version, observation=observation
        )

    def check_room(self, scenario: Scenario) -> None:
        for name, needed in _slots_for(scenario, self.version).items():
            if needed > getattr(self, name):
                room = f"{needed} {name.replace('_', ' ')}, and the layout has {getattr(self, name)}"
                raise InputError(
                    f"{scenario.name!r} needs {room}; list it among the environment's scenarios from the start"
                )

    @property
    def label(self) -> str:
        """What results call its observation. `Dreadfield-v0`'s only one is not the "full" of later versions."""
        return self.observation if self.version else "v0"

    @property
    def blocks(self) -> Mapping[str, Block]:
        return _blocks(self)

    @property
    def places(self) -> int:
        return POINTS + self.site_slots + self.mine_slots

    @property
    def order_slots(self) -> int:
        """There is room for as many orders as a unit is offered in practice."""
        return 20 + 4 * self.unit_slots + 2 * self.site_slots

    @property
    def width(self) -> int:
        return next(reversed(_blocks(self).values())).end

    @property
    def actions(self) -> int:
        return len(_action_rows(self))

    def split(self, observation: Any) -> dict[str, Any]:
        """Views by block, NumPy's or torch's: (..., columns) for the header, and (..., rows, columns) for the rest."""
        flat = observation["observation"] if isinstance(observation, Mapping) else observation
        if flat.shape[-1] != self.width:
            raise InputError(f"this layout's observations have {self.width} columns, not {flat.shape[-1]}")
        views = {}
        for name, block in self.blocks.items():
            view, shape = flat[..., block.start : block.end], (len(block.rows), len(block.columns))
            views[name] = view if name == "header" else view.reshape(*flat.shape[:-1], *shape)
        return views

    def observation_names(self) -> list[str]:
        return [
            f"{row}.{column}" if row else column
            for block in self.blocks.values()
            for row in block.rows
            for column in block.columns
        ]

    def action_names(self) -> list[str]:
        return list(_action_rows(self))

    def action_rows(self) -> list[ActionRow]:
        """For each action, its verb and the block and row that it points at."""
        return list(_action_rows(self).values())

    def offsets(self) -> Offsets:
        offsets, rows = new(Offsets), VERSIONS[self.version].observations[self.observation]
        for name, block in self.blocks.items():
            span = getattr(offsets, name)
            span.start, span.rows, span.width = block.start, len(block.rows), len(block.columns)
        starts = {part: len(columns_of(parts[:n])) for parts in rows.values() for n, part in enumerate(parts)}
        for part in PARTS:
            setattr(offsets, part, starts.get(part, ABSENT))
        firsts = {row.verb: index for index, row in reversed(list(enumerate(self.action_rows())))}
        offsets.action_starts[:] = [firsts.get(verb.label, ABSENT) for verb in sorted(Verb)]
        return offsets


_SLOTS = [field.name for field in fields(Layout) if field.name.endswith("_slots")]


def _slots_for(scenario: Scenario, version: int) -> dict[str, int]:
    return {name: count if version or name in _SLOTS[:3] else 0 for name, count in slots_needed(scenario).items()}


def widened(scenario: Scenario, layout: Layout) -> Scenario:
    """The same battles, with the slots of a layout that has room for them."""
    layout.check_room(scenario)
    slots = {name: getattr(layout, name) for name in _SLOTS}
    return scenario if slots == _slots_for(scenario, layout.version) else scenario.widened(**slots)


def _numbered(name: str, count: int) -> tuple[str, ...]:
    return tuple(f"{name}{number}" for number in range(count))


def _for_each_unit(layout: Layout, side: str, name: str, count: int) -> tuple[str, ...]:
    return tuple(f"{unit}_{row}" for unit in _numbered(side, layout.unit_slots) for row in _numbered(name, count))


@lru_cache(maxsize=256)
def _blocks(layout: Layout) -> dict[str, Block]:
    vehicles = layout.vehicle_slots if layout.vehicle_slots > 1 else 0  # The header has room for one.
    tables = {
        "header": ("header", ("",)),
        "friend": ("unit", _numbered("friend", layout.unit_slots)),
        "enemy": ("unit", _numbered("enemy", layout.unit_slots)),
        "direction": ("place", DIRECTIONS),
        "site": ("place", _numbered("site", layout.site_slots)),
        "mines": ("place", _numbered("mines", layout.mine_slots)),
        "friend_members": ("member", _for_each_unit(layout, "friend", "member", layout.member_slots)),
        "enemy_members": ("member", _for_each_unit(layout, "enemy", "member", layout.member_slots)),
        "friend_vehicles": ("vehicle", _numbered("friend_vehicle", vehicles)),
        "enemy_vehicles": ("vehicle", _numbered("enemy_vehicle", vehicles)),
        "friend_rules": ("rule", _for_each_unit(layout, "friend", "rule", layout.rule_slots)),
        "enemy_rules": ("rule", _for_each_unit(layout, "enemy", "rule", layout.rule_slots)),
        "power": ("rule", _numbered("power", layout.power_slots)),
        "spell": ("rule", ("spell",) if layout.power_slots else ()),
        "order": ("order", _numbered("order", layout.order_slots)),
    }
    parts, blocks, start = VERSIONS[layout.version].observations[layout.observation], {}, 0
    for name, (kind, rows) in tables.items():
        if kind in parts:
            blocks[name] = Block(kind, start, rows, columns_of(parts[kind]))
            start = blocks[name].end
    return blocks


@lru_cache(maxsize=256)
def _action_rows(layout: Layout) -> dict[str, ActionRow]:
    actions: dict[str, ActionRow] = {}
    for target, verbs in VERSIONS[layout.version].verbs.items():
        for verb in verbs:
            if target in layout.blocks:
                actions |= {
                    f"{verb}.{row}": ActionRow(verb, target, n) for n, row in enumerate(layout.blocks[target].rows)
                }
            else:
                names = [f"{verb}.{role}" for role in ROLES] if target == "crewman" else [verb]
                actions |= dict.fromkeys(names, ActionRow(verb, None, None))
    return actions
