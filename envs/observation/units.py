"""The rows of units."""

from dreadfield.engine.analysis.odds import worth
from dreadfield.engine.analysis.places import nearest_objective_gap
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOWHERE, Harm, Nature, Stat, Trait
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.melee import break_chance
from dreadfield.engine.rules.combat.small_arms import gun_range
from dreadfield.engine.rules.core.geometry import length
from dreadfield.engine.rules.core.modifiers import (
    attacks,
    ballistic_skill,
    own_move,
    toughness,
    weapon_skill,
)
from dreadfield.engine.rules.core.units import body_of, has, has_footprint, headcount
from dreadfield.engine.rules.psychology.fear import dread_caused
from dreadfield.engine.rules.psychology.leadership import pass_chance
from dreadfield.engine.rules.psychology.panic import panic_chance
from dreadfield.engine.rules.psychology.stupidity import is_stupid
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.units import Bearing, Conditions, Nerve, UnitRow

FOOT = 1 / 12
BLOW = 1 / 20


@rule
def across(state: State, at: Point) -> float:
    """As red sees it. Blue sees the table turned round, so such numbers are multiplied by a `view` of 1 or -1."""
    return 2 * at.real / state.table.real - 1


@rule
def deep(state: State, at: Point) -> float:
    return 2 * at.imag / state.table.imag - 1


@rule
def yards(reach: float) -> float:
    return max(0.0, min(72.0, reach)) * (FOOT / 3)


@rule
def describe_roster(state: State, row: UnitRow, unit: Unit) -> None:
    """CORE-11: what is public even of a hidden enemy."""
    row.present, row.hidden, row.joined = 1, unit.hidden, not has_footprint(unit)
    row.worth, row.models = worth(state, unit) * 0.01, headcount(state, unit) * 0.1
    if unit.is_vehicle:
        row.health, row.reach = unit.vehicle.integrity / unit.vehicle.full_integrity, 2
    else:
        row.health = unit.models / unit.full_models if unit.full_models > 1 else unit.wounds_left[0] / unit.wounds
        row.reach = yards(max(state.weapons[unit.gun].reach, state.weapons[unit.special_gun].reach))
    row.move, row.weapon_skill, row.attacks = unit.move * FOOT, unit.weapon_skill * 0.1, unit.attacks * 0.1
    row.toughness, row.ballistic_skill = unit.toughness * 0.1, unit.ballistic_skill * 0.01
    row.character, row.general, row.vehicle = has(unit, Trait.CHARACTER), unit.general, unit.is_vehicle
    row.living, row.psi_level, row.dread = (
        unit.nature == Nature.LIVING,
        unit.psi_level * (1 / 3),
        dread_caused(state, unit) * 0.5,
    )
    row.frenzied, row.stupid = has(unit, Trait.FRENZY) and state.rules.frenzy, is_stupid(state, unit)


@rule
def describe_unit(state: State, row: UnitRow, unit: Unit) -> None:
    body = body_of(state, unit)
    row.x, row.y = across(state, body.at), deep(state, body.at)
    row.facing_x, row.facing_y = body.facing.real, body.facing.imag
    beyond = nearest_objective_gap(state, body.at, body.radius)
    row.action_points = unit.ap * 0.125
    row.cover, row.in_building = body.cover * 0.5, body.building != NOWHERE
    row.objective_gap, row.on_objective = beyond * FOOT, beyond == 0


@rule
def describe_modified(state: State, row: UnitRow, unit: Unit) -> None:
    """Its characteristics with their modifiers."""
    row.move, row.weapon_skill = own_move(state, unit) * FOOT, weapon_skill(state, unit) * 0.1
    row.attacks, row.toughness = attacks(state, unit) * 0.1, toughness(state, unit) * 0.1
    row.ballistic_skill = ballistic_skill(state, unit) * 0.01
    row.reach = row.reach if unit.is_vehicle else yards(gun_range(state, unit))


@rule
def describe_nerve(state: State, row: Nerve, body: Unit) -> None:
    row.nerve = pass_chance(state, body, Stat.RALLY_TEST) if body.broken else 1 - panic_chance(state, body)
    row.resolve = 1 - break_chance(state, body, 2)


@rule
def describe_conditions(state: State, row: Conditions, unit: Unit) -> None:
    body = body_of(state, unit)
    row.blessed, row.empowered = has(unit, Trait.BLESSED), has(unit, Trait.EMPOWERED)
    row.guided = has(unit, Trait.GUIDED)
    row.terror_tested, row.ordered = body.terror_tested, body.ordered
    row.has_fired, row.overwatch, row.engaged, row.broken = body.has_fired, body.overwatch, body.engaged, body.broken
    row.shaken, row.raging, row.helpless = unit.shaken, unit.raging, unit.dazed or unit.stunned != 0 or unit.asleep > 0
    row.fogged, row.drained, row.burning = unit.fogged, unit.drained_until >= state.turn, unit.burning != 0
    row.sleepers, row.losses = unit.sleeping, unit.losses[Harm.SHOT_OR_SPELL] / unit.full_models


@rule
def relate(state: State, row: Bearing, actor: Unit, unit: Unit, view: float) -> None:
    body = body_of(state, unit)
    offset = body.at - actor.at
    distance = length(offset)
    gap = max(0.0, distance - body.radius - actor.radius)
    row.gap, row.near = min(BOUND, gap * FOOT), max(0.0, 1 - gap * FOOT)
    row.toward_x, row.toward_y = view * offset.real / max(distance, 0.1), view * offset.imag / max(distance, 0.1)
