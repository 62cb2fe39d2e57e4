"""What an observation keeps for the next one. Most decisions move one unit, so the rest are not described again.

Changes are found by comparing a unit's bytes with a copy, so no rule has to report one. There are two depths. A unit
that has only moved or spent its turn keeps its *stamp*, and with it all that is known of how it fights. Any other
change, to it or to a character in it, gives it a new stamp. So a new field of `Unit` is safe by default.
"""

from typing import Annotated

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.overlay import Column
from dreadfield.engine.jit.records import Flags, Large, Length, Record, Tiny, copy_record, prefetch, same_record
from dreadfield.engine.model.state import MAX_OBJECTIVES, MAX_UNITS, State, Unit, UnitHead, Vehicle
from dreadfield.engine.rules.core.units import all_units, body_of, enemies_of, party
from dreadfield.envs.observation.columns.units import Build, Conditions, Deeds, Nerve, Profile, UnitRow

MOST_RANGES = 4
_PAIRS = 256


class CachedHead(Record):
    """Each flag says that some of the rest is up to date. A layout fills only what it shows."""

    has_roster: bool
    has_nerve: bool
    has_profile: bool
    has_ranges: bool
    has_place: bool
    has_deeds: bool
    stamp: Large
    source: UnitHead
    """The unit as it was last seen."""
    points: float
    headcount: int
    holds: Annotated[int, Flags(MAX_OBJECTIVES)]
    modifiable: bool
    """A house rule may modify it or a unit in its squad. That can hang on anything, so what it changes is not kept."""
    stands_to_fire: bool
    """It or a character in it has a Move-or-fire gun."""
    range_count: Tiny
    """-1 if its fire is not settled by bands of range."""
    ranges: Annotated[list[float], Length(MOST_RANGES)]
    unit: UnitRow
    conditions: Conditions
    nerve: Nerve


class CachedUnit(CachedHead):
    """The parts of a unit's row that do not depend on who acts, as red would see them."""

    vehicle: Vehicle
    build: Build
    deeds: Deeds
    profile: Profile


class CachedFire(Record):
    band: float
    setting: Tiny
    """The target's cover and arc, from 1; 0 while the slot is empty."""
    points: Column


class CachedPair(Record):
    """What one unit would do to another, for as long as both keep their stamps."""

    stamp: Large
    other_stamp: Large
    fire: Annotated[list[CachedFire], Length(2)]
    arcs: Tiny
    """Those in which the rest was worked out, from 1; 0 until then."""
    terrified: bool
    dealt: Column
    taken: Column
    margin: Column
    dares: Column
    other_dares: Column


class RowCache(Record):
    """It may serve any positions of one battle, in any order and for either side. For another battle, `forget` it."""

    turn: int
    """0 while it knows no battle."""
    last_stamp: Large
    holders: Annotated[list[int], Length(2 * MAX_OBJECTIVES)]
    """Working memory: each side's models at each objective."""
    units: Annotated[list[CachedUnit], Length(2 * MAX_UNITS)]
    pairs: Annotated[list[CachedPair], Length(_PAIRS)]


@rule
def forget(cache: RowCache) -> None:
    cache.turn = 0


@rule
def _place_of(cache: RowCache, unit: Unit, other: Unit) -> CachedPair:
    return cache.pairs[(16 * unit.id + other.slot) % _PAIRS]


@rule
def prefetch_pairs(state: State, cache: RowCache, actor: Unit) -> None:
    """They were last read a turn ago, so they arrive while the rows are written."""
    for enemy in enemies_of(state, actor):
        prefetch(_place_of(cache, actor, enemy))
        prefetch(_place_of(cache, enemy, actor))


@rule
def pair_of(state: State, cache: RowCache, unit: Unit, other: Unit) -> CachedPair:
    pair = _place_of(cache, unit, other)
    ours, theirs = cache.units[unit.id], cache.units[other.id]
    stamp, other_stamp, unsure = ours.stamp, theirs.stamp, ours.modifiable | theirs.modifiable | state.lends_traits
    kept = (pair.stamp == stamp) & (pair.other_stamp == other_stamp) & (not unsure)
    pair.stamp, pair.other_stamp = stamp, other_stamp
    pair.arcs, pair.fire[0].setting, pair.fire[1].setting = (
        kept * pair.arcs,
        kept * pair.fire[0].setting,
        kept * pair.fire[1].setting,
    )
    return pair


@rule
def _restamp(cache: RowCache, cached: CachedUnit) -> None:
    cache.last_stamp += 1
    cached.stamp = cache.last_stamp
    cached.has_roster = cached.has_nerve = cached.has_profile = cached.has_ranges = False


@rule
def _follow_moves(seen: UnitHead, unit: Unit, stands_to_fire: bool) -> None:
    """Bring up to date the fields that change no stamp."""
    seen.at, seen.facing, seen.cover, seen.last_seen = unit.at, unit.facing, unit.cover, unit.last_seen
    seen.ap, seen.ordered, seen.has_fired, seen.overwatch = unit.ap, unit.ordered, unit.has_fired, unit.overwatch
    seen.has_cast, seen.began_with, seen.moved = (
        unit.has_cast,
        unit.began_with,
        seen.moved if stands_to_fire else unit.moved,
    )


@rule
def _follow_crew(seen: Vehicle, vehicle: Vehicle) -> None:
    seen.turret, seen.run_up, seen.pace = vehicle.turret, vehicle.run_up, vehicle.pace
    for role in range(len(seen.crew)):
        copy, man = seen.crew[role], vehicle.crew[role]
        copy.halves, copy.last, copy.reaction, copy.aim = man.halves, man.last, man.reaction, man.aim
        copy.has_ranged, copy.knows_range, copy.ranging = man.has_ranged, man.knows_range, man.ranging


@rule
def _note_change(state: State, cache: RowCache, unit: Unit, deep: bool) -> None:
    cached, body = cache.units[unit.id], body_of(state, unit)
    _follow_moves(cached.source, unit, cache.units[body.id].stands_to_fire)
    deep |= not same_record(cached.source, unit)
    for member in party(state, body):
        if member.host == unit.host:
            affected = cache.units[member.id]
            affected.has_place = affected.has_deeds = False
            if deep:
                _restamp(cache, affected)
    if cached.source.host != unit.host:  # HATE-1: a grudge ends with its object.
        for other in cache.units[: state.unit_starts[2]]:
            other.has_nerve = False
    if deep:
        copy_record(cached.source, unit)


@rule
def drop_outdated(state: State, cache: RowCache) -> None:
    if cache.turn != state.turn:
        for cached in cache.units[: state.unit_starts[2]]:
            cached.has_place = cached.has_deeds = False
            if cache.turn == 0:
                _restamp(cache, cached)
        cache.turn = state.turn
    for unit in all_units(state):
        cached, damaged = cache.units[unit.id], False
        if unit.is_vehicle:
            _follow_crew(cached.vehicle, unit.vehicle)
            damaged = not same_record(cached.vehicle, unit.vehicle)
            copy_record(cached.vehicle, unit.vehicle)
        if damaged or unit.sleeping or not same_record(cached.source, unit):
            _note_change(state, cache, unit, damaged)
