"""Writing the rows of both armies, mostly as copies from the cache."""

import numpy as np

from dreadfield.engine.jit.bits import lowest_bit
from dreadfield.engine.jit.compiler import Floats, rule
from dreadfield.engine.jit.overlay import overlay_of
from dreadfield.engine.jit.records import clear_record, clip_record, copy_record
from dreadfield.engine.model.enums import NOBODY, Ground, Side, Step
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.small_arms import must_stand_to_fire
from dreadfield.engine.rules.core.kinds import kind_at, kind_count, points_left, standing
from dreadfield.engine.rules.core.modifiers import is_modified
from dreadfield.engine.rules.core.terrain import sites_of
from dreadfield.engine.rules.core.units import alive, body_of, headcount, party, units_of
from dreadfield.engine.rules.flow.victory import holds
from dreadfield.envs.observation.cache import CachedUnit, RowCache
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.units import (
    Bearing,
    Build,
    Conditions,
    Deeds,
    Enmity,
    Member,
    Nerve,
    Profile,
    UnitRow,
)
from dreadfield.envs.observation.house_rules import write_house_rules
from dreadfield.envs.observation.layout import ABSENT, Offsets, row_of
from dreadfield.envs.observation.profiles import (
    describe_build,
    describe_deeds,
    describe_enmity,
    describe_member,
    describe_profile,
)
from dreadfield.envs.observation.units import (
    across,
    deep,
    describe_conditions,
    describe_modified,
    describe_nerve,
    describe_roster,
    describe_unit,
    relate,
)
from dreadfield.envs.observation.vehicles import write_vehicle

_unit_at, _nerve_at, _conditions_at = overlay_of(UnitRow), overlay_of(Nerve), overlay_of(Conditions)
_bearing_at, _enmity_at, _build_at = overlay_of(Bearing), overlay_of(Enmity), overlay_of(Build)
_deeds_at, _profile_at, _member_at = overlay_of(Deeds), overlay_of(Profile), overlay_of(Member)


@rule
def member_asked(state: State) -> Unit:
    return state.units[max(0, state.frames[max(0, state.depth - 1)].unit)]


@rule
def _subject(state: State) -> int:
    frame = state.frames[state.depth - 1]
    return state.spell.target if frame.step == Step.REROLL else frame.other


@rule
def write_army(
    state: State, cache: RowCache, offsets: Offsets, cells: Floats, side: int, hostile: bool, acting: bool
) -> float:
    """Returns what it is worth, as the header has it."""
    view, block = 1.0 if side == Side.RED else -1.0, offsets.enemy if hostile else offsets.friend
    member, subject = member_asked(state), _subject(state) if acting else NOBODY
    actor, vehicles, worth = body_of(state, member), 0, np.float32(0)
    for unit in units_of(state, 1 - side if hostile else side):
        if not alive(unit):
            continue
        start, cached = row_of(block, unit.slot), cache.units[unit.id]
        row = _unit_at(cells, start + offsets.unit)
        _update(state, cached, offsets, unit)
        worth = np.float32(float(worth) + cached.points)
        if offsets.build != ABSENT:
            _write_public(state, cached, offsets, cells, unit, start, hostile)
        if offsets.friend_rules.rows:
            rules = offsets.enemy_rules if hostile else offsets.friend_rules
            write_house_rules(state, offsets, cells, rules, unit, actor.id if acting and hostile else NOBODY)
        if acting and hostile and offsets.enmity != ABSENT:
            describe_enmity(state, _enmity_at(cells, start + offsets.enmity), actor, unit)
        if hostile and unit.hidden:
            _write_hidden(state, row, unit, view)
            continue
        _write_seen(state, cached, offsets, cells, unit, start, view)
        row.enemy = hostile
        _count_holders(cache, cached, unit.side)
        if acting:
            row.is_actor, row.is_subject, row.with_actor = (
                unit.id == member.id,
                unit.id == subject,
                unit.host == actor.id,
            )
            relate(state, _bearing_at(cells, start + offsets.bearing), actor, unit, view)
        if unit.is_vehicle:
            write_vehicle(state, offsets, cells, unit, view, hostile, vehicles, row.is_actor > 0)
            vehicles += 1
    return float(worth)


@rule
def _update(state: State, cached: CachedUnit, offsets: Offsets, unit: Unit) -> None:
    if not cached.has_roster:
        _update_roster(state, cached, unit)
    if not cached.has_place:
        _update_place(state, cached, unit)
    if offsets.nerve != ABSENT and (cached.modifiable or not cached.has_nerve):
        describe_nerve(state, cached.nerve, body_of(state, unit))
        cached.has_nerve = True
    if offsets.deeds != ABSENT and not cached.has_deeds:
        describe_deeds(state, cached.deeds, unit)
        cached.has_deeds = True
    if offsets.profile != ABSENT and not cached.has_profile:
        clear_record(cached.build)
        clear_record(cached.profile)
        describe_build(state, cached.build, unit)
        describe_profile(state, cached.profile, unit, unit)
        cached.has_profile = True


@rule
def _update_roster(state: State, cached: CachedUnit, unit: Unit) -> None:
    describe_roster(state, cached.unit, unit)
    if (is_modified(unit) or unit.raging or state.house_stats) and not unit.house_stats:
        describe_modified(state, cached.unit, unit)
    cached.points, cached.headcount = points_left(unit) * 0.002, headcount(state, unit)
    cached.stands_to_fire = cached.modifiable = False
    for member in party(state, body_of(state, unit)):
        if member.host == unit.host:
            cached.stands_to_fire |= must_stand_to_fire(state, member)
            cached.modifiable |= member.house_stats != 0
    cached.has_roster, cached.has_place = True, False


@rule
def _update_place(state: State, cached: CachedUnit, unit: Unit) -> None:
    describe_unit(state, cached.unit, unit)
    describe_conditions(state, cached.conditions, unit)
    clip_record(cached.unit, BOUND)
    clip_record(cached.conditions, BOUND)
    cached.holds, cached.has_place = 0, True
    for number, objective in enumerate(sites_of(state, Ground.OBJECTIVE, Ground.OBJECTIVE)):
        cached.holds |= holds(state, unit, objective.at) << number


@rule
def _write_public(
    state: State, cached: CachedUnit, offsets: Offsets, cells: Floats, unit: Unit, start: int, hostile: bool
) -> None:
    """CORE-11: what v1 adds that is known even of a hidden enemy."""
    copy_record(_build_at(cells, start + offsets.build), cached.build)
    copy_record(_profile_at(cells, start + offsets.profile), cached.profile)
    block = offsets.enemy_members if hostile else offsets.friend_members
    for number in range(1, kind_count(unit)):
        slots, models = block.rows // offsets.friend.rows, standing(unit, number)
        if models and number <= slots:
            row, kind = row_of(block, unit.slot * slots + number - 1), kind_at(unit, number)
            describe_member(_member_at(cells, row + offsets.member), kind, models)
            describe_profile(state, _profile_at(cells, row + offsets.member_profile), unit, kind)


@rule
def _write_hidden(state: State, row: UnitRow, enemy: Unit, view: float) -> None:
    describe_roster(state, row, enemy)
    row.enemy, last_seen = 1, body_of(state, enemy).last_seen
    if last_seen != 0:
        row.x, row.y = view * across(state, last_seen), view * deep(state, last_seen)
    clip_record(row, BOUND)


@rule
def _write_seen(
    state: State, cached: CachedUnit, offsets: Offsets, cells: Floats, unit: Unit, start: int, view: float
) -> None:
    row, red = _unit_at(cells, start + offsets.unit), cached.unit
    copy_record(row, red)
    row.x, row.y, row.facing_x, row.facing_y = view * red.x, view * red.y, view * red.facing_x, view * red.facing_y
    if unit.house_stats:
        describe_modified(state, row, unit)
        clip_record(row, BOUND)
    copy_record(_conditions_at(cells, start + offsets.conditions), cached.conditions)
    if offsets.nerve != ABSENT:
        copy_record(_nerve_at(cells, start + offsets.nerve), cached.nerve)
    if offsets.deeds != ABSENT:
        deeds = _deeds_at(cells, start + offsets.deeds)
        copy_record(deeds, cached.deeds)
        if unit.sleeping:
            deeds.sleeper_x, deeds.sleeper_y = view * deeds.sleeper_x, view * deeds.sleeper_y


@rule
def _count_holders(cache: RowCache, cached: CachedUnit, side: int) -> None:
    objectives = cached.holds + 0
    while objectives:
        cache.holders[2 * lowest_bit(objectives) + side] += cached.headcount
        objectives &= objectives - 1
