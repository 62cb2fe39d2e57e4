"""What the actor and each enemy would do to each other."""

from dreadfield.engine.analysis.odds import charge_round, fire_worth
from dreadfield.engine.analysis.places import AIM, gap_from, stride
from dreadfield.engine.jit.compiler import Floats, rule
from dreadfield.engine.jit.overlay import overlay_of
from dreadfield.engine.jit.records import Point, clip_record
from dreadfield.engine.model.enums import NOBODY, Cover, Role, Stat
from dreadfield.engine.model.state import Kind, State, Unit
from dreadfield.engine.rules.combat.shots import range_band
from dreadfield.engine.rules.core.action_points import next_charge_range
from dreadfield.engine.rules.core.geometry import bearing
from dreadfield.engine.rules.core.kinds import kind_at, kind_count
from dreadfield.engine.rules.core.modifiers import bonus, is_modified
from dreadfield.engine.rules.core.terrain import sees
from dreadfield.engine.rules.core.units import arc_toward, body_of, is_revealed, party, units_of, within
from dreadfield.engine.rules.movement.charge import charge_chances
from dreadfield.engine.rules.psychology.fear import TERROR, dread_of
from dreadfield.engine.rules.vehicles.ramming import ram_range
from dreadfield.envs.observation.armies import member_asked
from dreadfield.envs.observation.cache import MOST_RANGES, CachedPair, CachedUnit, RowCache, pair_of
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.header import Shots
from dreadfield.envs.observation.columns.units import Matchup
from dreadfield.envs.observation.header import lay_gun, role_asked
from dreadfield.envs.observation.layout import Offsets, row_of
from dreadfield.envs.observation.units import BLOW

_COVERS = len(Cover)
_shots_at, matchup_at = overlay_of(Shots), overlay_of(Matchup)


@rule
def write_matchups(state: State, cache: RowCache, offsets: Offsets, cells: Floats, side: int, moving: bool) -> Point:
    """Returns the way from the actor to the nearest enemy."""
    shots, actor = _shots_at(cells, offsets.shots), body_of(state, member_asked(state))
    role, nearest, foe = role_asked(state.frames[state.depth - 1]), 1e9, NOBODY
    move = stride(state, actor) if moving else 0.0
    for enemy in units_of(state, 1 - side):
        if not is_revealed(enemy):
            continue
        row, gap = (
            matchup_at(cells, row_of(offsets.enemy, enemy.slot) + offsets.matchup),
            gap_from(actor, actor.at, enemy),
        )
        _weigh_up(state, cache, row, actor, enemy, gap, move)
        if gap < nearest:
            nearest, foe = gap, enemy.id
        if role != NOBODY and role != Role.DRIVER:
            lay_gun(state, shots, row, actor, role, enemy)
        elif row.in_sight and not enemy.engaged:
            shots.best_shot = max(shots.best_shot, row.fire_dealt)
        shots.fire_taken += row.fire_taken if row.in_sight and not (enemy.engaged or enemy.broken) else 0.0
        clip_record(row, BOUND)
    clip_record(shots, BOUND)
    return 0j if foe == NOBODY else bearing(actor.at, state.units[foe].at)


@rule
def _weigh_up(state: State, cache: RowCache, row: Matchup, actor: Unit, enemy: Unit, gap: float, move: float) -> None:
    ours, theirs = pair_of(state, cache, actor, enemy), pair_of(state, cache, enemy, actor)
    row.in_sight, row.in_charge_range = sees(state, actor, enemy), _could_reach(state, enemy, actor, gap)
    row.fire_dealt = row.fire_dealt_closer = _fire(state, cache, ours, 0, actor, enemy, gap)
    if move:
        row.fire_dealt_closer = _fire(state, cache, ours, 1, actor, enemy, max(0.0, gap - move))
    row.fire_taken = _fire(state, cache, theirs, 0, enemy, actor, gap)
    arcs = 1 + _arc_hit(enemy, actor) + 3 * _arc_hit(actor, enemy)
    if ours.arcs != arcs:
        dealt, taken, margin = charge_round(state, actor, enemy)
        ours.dealt, ours.taken, ours.margin, ours.arcs = dealt * BLOW, taken * BLOW, margin * 0.2, arcs
        ours.dares, ours.other_dares = charge_chances(state, actor, enemy)
        ours.terrified = dread_of(state, actor, enemy) == TERROR
    row.melee_dealt, row.melee_taken, row.melee_margin = ours.dealt, ours.taken, ours.margin
    row.actor_dares, row.dares_actor, row.terrifies_actor = ours.dares, ours.other_dares, ours.terrified


@rule
def _could_reach(state: State, enemy: Unit, actor: Unit, gap: float) -> bool:
    plain = not (is_modified(enemy) or enemy.other_count or enemy.is_vehicle)
    if plain and gap > enemy.move * state.rules.charge_moves + 1:
        return False
    inches = ram_range(state, enemy) if enemy.is_vehicle else next_charge_range(state, enemy)
    return inches > 0 and within(actor, enemy, inches)


@rule
def _arc_hit(target: Unit, attacker: Unit) -> int:
    """Only a vehicle's armour differs by arc."""
    return arc_toward(target, attacker.at) if target.is_vehicle else 0


@rule
def _fire(state: State, cache: RowCache, pair: CachedPair, slot: int, unit: Unit, target: Unit, gap: float) -> float:
    band, setting = _band(state, cache.units[unit.id], unit, gap), 1 + target.cover + _COVERS * _arc_hit(target, unit)
    for known in pair.fire:
        if (known.setting == setting) & (known.band == band):
            return known.points
    known = pair.fire[slot]
    known.band, known.setting, known.points = band, setting, fire_worth(state, unit, target, gap, AIM) * BLOW
    return known.points


@rule
def _band(state: State, cached: CachedUnit, unit: Unit, gap: float) -> float:
    """The same for two distances at which its fire is the same."""
    if not cached.has_ranges:
        cached.range_count, cached.has_ranges = -1 if unit.is_vehicle or cached.modifiable else 0, True
        for member in party(state, unit):
            for number in range(kind_count(member) if member.host == unit.id else 0):
                kind = kind_at(member, number)
                _add_range(state, cached, kind, kind.gun)
                _add_range(state, cached, kind, kind.second_gun)
                _add_range(state, cached, kind, 0 if number else member.special_gun)
    band = 0
    for reach in cached.ranges[: max(0, cached.range_count)]:
        band += range_band(reach, gap)
    return gap if cached.range_count < 0 else band


@rule
def _add_range(state: State, cached: CachedUnit, kind: Kind, gun: int) -> None:
    weapon = state.weapons[gun]
    if weapon.reach > 0 and cached.range_count >= 0:
        if weapon.spray or cached.range_count == MOST_RANGES:  # A Spray widens with every inch.
            cached.range_count = -1
        else:
            cached.ranges[cached.range_count] = weapon.reach + bonus(state, kind, Stat.RANGE)
            cached.range_count += 1
