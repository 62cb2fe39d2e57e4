"""The kernel's state as plain JSON data. What the scenario fixes is rebuilt from it, and never read from a file."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from dreadfield.engine.analysis.invariants import FLAWS, Flaw, flaw_in
from dreadfield.engine.deal.deal import rank_units
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.deal.reaches import note_reaches
from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.jit.compiler import kernel
from dreadfield.engine.jit.records import Named, Record, copy_record, new
from dreadfield.engine.model.enums import NOBODY, Ground, Harm, Result, Role, Side, Step, Trait
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_FRAMES, MAX_UNITS, Attack, Crewman, Frame, Gun, Site, State, Unit, Vehicle
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.kinds import number_kinds
from dreadfield.engine.rules.core.units import all_units
from dreadfield.engine.rules.flow.steps import RESUME, play
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.engine.storage.codec import BitSet, Choice, Codec, Layouts, Parts, Whole, expect, look_up, numbers_of

_LEFT_OUT: dict[type[Record], list[str]] = {
    State: [
        *("table", "zone", "rules", "weapons", "modifiers", "modifier_starts", "house_stats", "house_rules", "powers"),
        *("house_rule_count", "power_count", "lends_traits", "traits_on", "triggers", "trigger_count"),
        *("mission", "by_rank", "action_starts", "offers", "offer_count", "route", "hands", "script", "log"),
        *("units", "unit_starts", "sites", "site_starts", "frames", "depth"),  # Written as lists of those in use.
    ],
    Unit: [
        *("id", "side", "slot", "recruit", "move", "weapon_skill", "ballistic_skill", "strength", "toughness"),
        *("wounds", "initiative", "attacks", "armour", "action_points", "bulk", "force_field", "nature", "fears"),
        *("gun", "second_gun", "special_gun", "blade", "ward", "is_vehicle", "rank"),
        *("may_bear", "may_feel", "house_stats"),
        *(
            "first_model",
            "lacks",
            "house_traits",
            "quarry_of",
            "unknown_abilities",
            "power_count",
            "powers",
            "others",
            "other_count",
        ),
    ],
    Vehicle: ["full_integrity", "armour", "manoeuvrability", "shells"],
    Crewman: ["ballistic_skill", "command", "operate", "tech_use", "awareness"],
    Gun: ["weapon"],
    Attack: ["rolls"],
}
_INDEXED_BY: dict[str, type[Named]] = {
    "State.cursor": Side,
    "State.banked": Side,
    "State.fired": RuleId,
    "Site.known": Side,
    "Unit.losses": Harm,
    "Vehicle.crew": Role,
    "Vehicle.guns": Role,
}
_FRAME_VALUES: dict[Step, type[Named]] = {
    Step.INITIATIVE: Side,
    Step.CREW: Role,
    Step.CREW_TURN: Role,
    Step.LAY_GUN: Role,
    Step.FIRE_GUN: Role,
    Step.STEER: Verb,
    Step.TRAVERSE: Verb,
    Step.LOSE_NERVE: RuleId,
    Step.VOLLEY: Harm,
}
"""What a frame's value means; for the other steps it is a plain number."""
_LISTS = ("red", "blue", "sites", "frames", "triggers")


@dataclass
class _BuiltInTraits(BitSet):
    """The first release listed a unit's house traits among them. Its profile fixes those."""

    house: Collection[str]

    def decode(self, data: Any, where: str) -> Any:
        return super().decode([name for name in expect(data, list, where) if name not in list(self.house)], where)


class _Format:
    """The codecs for one scenario, whose house rules add to the names of traits."""

    def __init__(self, scenario: Scenario) -> None:
        built_in, powers = Choice(numbers_of(Trait)), scenario.numbers.powers
        house = {name: number for number, name in enumerate(scenario.file.traits)}
        count, uses = Whole(0, 2**31 - 1), Whole(0, 100)
        special: dict[str, Codec] = {
            "Unit.traits": _BuiltInTraits(built_in, house),
            "Unit.granted": BitSet(built_in),
            "Unit.losses_tested": BitSet(Choice(numbers_of(Harm))),
            "Unit.used": Parts({name: (number, uses) for name, number in house.items()}),
            "TraitSet.built_in": BitSet(built_in),
            "TraitSet.house": BitSet(Choice(house)),
            "Spell.power": Choice(powers),
            "State.traits_fired": Parts({name: (number, count) for name, number in house.items()}),
            "State.powers_fired": Parts({name: (number, count) for name, number in powers.items()}),
        }
        layouts = Layouts(_LEFT_OUT, _INDEXED_BY, special)
        self.house_traits = Choice(house)
        self.state, self.unit, self.site = layouts.record(State), layouts.record(Unit), layouts.record(Site)
        self.entries = Choice({key: number for number, key in enumerate(scenario.profiles)})
        self.steps, plain = numbers_of(Step), layouts.record(Frame).parts
        self.frames = {
            step: Parts({**plain, "value": ("value", Choice(numbers_of(kind)) if kind else Whole(0, 127))})
            for step, kind in (dict.fromkeys(Step) | _FRAME_VALUES).items()
        }
        self.blank_site, self.blank_frame = new(Site), new(Frame)
        self.blank_site.occupant = self.blank_frame.unit = self.blank_frame.other = NOBODY

    def write_frame(self, frame: Frame) -> dict[str, Any]:
        step = Step(frame.step)
        value = {"value": _FRAME_VALUES[step](frame.value).label} if step in _FRAME_VALUES else {}
        return {"step": step.label, **(self.frames[step].write(frame, self.blank_frame) or {}), **value}


_format_of = lru_cache(maxsize=64)(_Format)


def state_to_data(scenario: Scenario, state: State) -> dict[str, Any]:
    """A state that was dealt from this scenario. Whoever stores it stores the scenario and a version too."""
    form, plan = _format_of(scenario), scenario.plan
    data: dict[str, Any] = form.state.write(state, plan.start)
    for side in Side:
        data[side.label] = [
            {"entry": form.entries.encode(unit.recruit), **form.unit.write(unit, plan.recruits[unit.recruit].unit)}
            for unit in state.units[state.unit_starts[side] : state.unit_starts[side + 1]]
        ]
    data["sites"] = [
        {"ground": Ground(site.ground).label, **form.site.write(site, form.blank_site)}
        for site in state.sites[: state.site_starts[len(Ground)]]
    ]
    data["frames"] = [form.write_frame(frame) for frame in state.frames[: state.depth]]
    if state.trigger_count:
        data["triggers"] = [
            {"unit": int(trigger.unit), "trait": form.house_traits.encode(trigger.trait)}
            for trigger in state.triggers[: state.trigger_count]
        ]
    return data


@kernel
def _work_out(state: State, plan: Plan) -> None:
    """What follows from the units, and so is not stored."""
    rank_units(state, plan)
    note_reaches(state)


def state_from_data(scenario: Scenario, data: Any, state: State) -> None:
    """Fill `state`, ready for the next decision. Unsound data raises an InputError, and changes nothing."""
    form, draft = _format_of(scenario), new(State)
    copy_record(draft, scenario.plan.start)
    form.state.fill(draft, data, "state", ignored=_LISTS)
    for side in Side:
        _read_units(scenario, draft, side, _entries(data, side.label, scenario.plan.unit_slots))
    _work_out(draft, scenario.plan)
    for unit in all_units(draft):
        if not unit.began_with:  # The first release did not record it.
            party = [member for member in all_units(draft) if member.host == unit.id]
            unit.began_with = max(0, min(127, sum(map(int, [*unit.losses, *(member.models for member in party)]))))
    _read_sites(scenario, draft, _entries(data, "sites", scenario.plan.site_slots + scenario.plan.mine_slots))
    for where, given in _entries(data, "frames", MAX_FRAMES).items():
        frame = draft.frames[draft.depth]
        copy_record(frame, form.blank_frame)
        form.frames[look_up(given.get("step"), form.steps, f"{where}.step")].fill(frame, given, where)
        draft.depth += 1
    for where, given in _entries({"triggers": [], **data}, "triggers", len(draft.triggers)).items():
        trigger = draft.triggers[draft.trigger_count]
        trigger.unit = Whole(0, 2 * MAX_UNITS - 1).decode(given.get("unit"), f"{where}.unit")
        trigger.trait = form.house_traits.decode(given.get("trait"), f"{where}.trait")
        draft.trigger_count += 1
    if (flaw := flaw_in(draft)) == Flaw.NO_CHOICE and draft.result == Result.UNDECIDED:
        play(draft, RESUME)  # All is sound but the offers, which this rebuilds.
        flaw = flaw_in(draft)
    if flaw != Flaw.NONE:
        raise InputError(f"state: the battle is damaged: {FLAWS[Flaw(flaw)]}")
    copy_record(state, draft)


def _entries(data: dict[str, Any], key: str, limit: int) -> dict[str, dict[str, Any]]:
    """The objects of a list, by the names that errors give them."""
    if len(expect(data.get(key), list, f"state.{key}")) > limit:
        raise InputError(f"state.{key}: there are {len(data[key])}, and this scenario allows {limit}")
    named = {f"state.{key}[{number}]": given for number, given in enumerate(data[key], 1)}
    return {where: expect(given, dict, where) for where, given in named.items()}


def _read_units(scenario: Scenario, state: State, side: Side, units: dict[str, dict[str, Any]]) -> None:
    form, first = _format_of(scenario), int(state.unit_starts[side])
    for slot, (where, given) in enumerate(units.items()):
        unit, recruit = state.units[first + slot], form.entries.decode(given.get("entry"), f"{where}.entry")
        copy_record(unit, scenario.plan.recruits[recruit].unit)
        unit.id, unit.side, unit.slot, unit.recruit = first + slot, side, slot, recruit
        form.unit.fill(unit, given, where, ignored=["entry"])
        number_kinds(unit)
    state.unit_starts[side + 1] = first + len(units)


def _read_sites(scenario: Scenario, state: State, sites: dict[str, dict[str, Any]]) -> None:
    form = _format_of(scenario)
    for site, (where, given) in zip(state.sites, sites.items(), strict=False):
        copy_record(site, form.blank_site)
        form.site.fill(site, given, where)
        for later in range(site.ground + 1, len(Ground) + 1):
            state.site_starts[later] += 1
    named = state.site_starts[Ground.MINEFIELD]
    if named > scenario.plan.site_slots or len(sites) - named > scenario.plan.mine_slots:
        raise InputError("state.sites: there are more of some kind than this scenario allows")
