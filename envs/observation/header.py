"""The header: the turn, the score, the question, and a vehicle of each side."""

from dreadfield.engine.analysis.odds import psi_chances, shot_worth
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import CREW, NOBODY, Phase, Role, Shell, Step
from dreadfield.engine.model.state import Frame, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.shots import fastest_rate, weapon_range
from dreadfield.engine.rules.core.units import gap
from dreadfield.engine.rules.flow.victory import score
from dreadfield.engine.rules.psionics.casting import COLLAPSE, psi_modifier, psi_outcome
from dreadfield.engine.rules.vehicles.driving import may_turn, tactical_speed
from dreadfield.engine.rules.vehicles.guns import (
    bears_on,
    gun_chance,
    mans_a_gun,
    rounds_ready,
    turret_bearing,
    weapon_of,
)
from dreadfield.envs.observation.columns import Header, UnitRow, VehicleBlock
from dreadfield.envs.observation.units import BLOW, FOOT


@rule
def describe_battle(state: State, header: Header, side: int) -> None:
    header.turn, header.turns_left = state.turn * 0.1, min(10, state.turns - state.turn) * 0.2
    header.last_turn, header.objectives_count = state.turn == state.turns, state.turn > 1
    header.phase, header.acts_first = state.phase / Phase.RALLY, state.first == side and state.phase != Phase.INITIATIVE
    header.lead = (score(state, side) - score(state, 1 - side)) * 0.005
    header.objective_worth, header.prize_worth = state.rules.objective_worth * 0.01, state.rules.prize_worth * 0.01


@rule
def role_asked(frame: Frame) -> int:
    if frame.step == Step.CREW or frame.step == Step.LAY_GUN:
        return frame.value
    return Role.GUNNER if frame.step == Step.TRAVERSE else NOBODY


@rule
def describe_question(state: State, header: Header, frame: Frame, actor: Unit) -> None:
    step, spell = frame.step, state.spell
    header.question[step] = 1
    if role_asked(frame) != NOBODY:
        header.role[role_asked(frame)] = 1
        header.half_turn = step == Step.TRAVERSE and frame.value == Verb.CHECK_SIX
    elif step == Step.STEER:
        header.manoeuvre[frame.value - Verb.DRIVE] = 1
    elif Step.CAST <= step <= Step.BLOCK:
        modifier, to_beat = psi_modifier(state, actor, NOBODY), state.rules.psi_success - 1
        if step != Step.CAST:
            header.ability[spell.ability - Verb.CAST_ATTACK] = 1
        if step == Step.BLOCK:
            modifier, to_beat = psi_modifier(state, actor, spell.caster), spell.first + spell.second + spell.modifier
        elif step == Step.REROLL:
            modifier, to_beat = spell.modifier, spell.to_beat
            header.psi_doomed = psi_outcome(state, spell.first, spell.second, modifier, to_beat) <= COLLAPSE
        success, collapse, death = psi_chances(state, modifier, to_beat)
        header.psi_success, header.psi_collapse, header.psi_death = success, 10 * collapse, 10 * death
        header.rerolls = actor.rerolls * 0.5


@rule
def lay_gun(state: State, header: Header, row: UnitRow, tank: Unit, role: int, enemy: Unit) -> None:
    """For a crew member's question, the fire dealt is that of his own gun."""
    row.fire_dealt = 0
    if rounds_ready(state, tank, role):
        weapon = weapon_of(state, tank, role)
        chance = gun_chance(state, tank, role, fastest_rate(weapon), enemy, False)
        distance = gap(tank, enemy)
        if distance <= weapon_range(state, tank, weapon):
            row.fire_dealt = shot_worth(state, tank, weapon, fastest_rate(weapon), chance, enemy, distance) * BLOW
    if row.in_sight and not enemy.engaged:
        header.best_traverse = max(header.best_traverse, row.fire_dealt if role == Role.GUNNER else 0.0)
        header.best_shot = max(header.best_shot, row.fire_dealt if bears_on(tank, role, enemy.at) else 0.0)


@rule
def describe_vehicle(state: State, block: VehicleBlock, tank: Unit, view: float) -> None:
    vehicle, turret = tank.vehicle, turret_bearing(tank)
    block.present, block.integrity, block.critical = (
        1,
        vehicle.integrity / vehicle.full_integrity,
        vehicle.critical * 0.1,
    )
    block.speed, block.pace, block.may_turn = tactical_speed(state, tank) * FOOT, vehicle.pace * 0.5, may_turn(tank)
    block.evasion, block.turret_x, block.turret_y = vehicle.evasion * 0.01, view * turret.real, view * turret.imag
    block.loading, inspired = vehicle.loading * (1 / 3), False
    for shell in range(Shell.NONE):
        block.shell[shell], block.next_shell[shell] = (
            vehicle.shell == shell,
            vehicle.loading > 0 and vehicle.next_shell == shell,
        )
    for role in range(CREW):
        crewman = vehicle.crew[role]
        block.crew[role], block.halves[role], block.reaction[role] = (
            crewman.wounds > 0,
            crewman.halves * 0.5,
            crewman.reaction,
        )
        inspired |= crewman.inspired
        if role != Role.DRIVER:
            gun = vehicle.guns[role]
            block.ammunition[role] = gun.rounds / (
                50 if role == Role.GUNNER else max(1, state.weapons[gun.weapon].magazine)
            )
            block.jammed[role], block.blinded[role] = gun.jammed, gun.blinded
            block.out_of_action[role] = gun.disabled or not mans_a_gun(tank, role)
            block.aim[role], block.knows_range[role] = crewman.aim * 0.5, crewman.knows_range
    block.inspired, block.stalled, block.slowed = (
        inspired,
        vehicle.stalled or vehicle.stalled_next,
        vehicle.impaired or vehicle.crippled,
    )
    block.immobilised, block.turret_locked, block.on_fire = vehicle.immobilised, vehicle.turret_locked, vehicle.on_fire
    block.hatch_open, block.vox, block.tapped = vehicle.hatch_open, vehicle.vox, vehicle.tapped_until >= state.turn
