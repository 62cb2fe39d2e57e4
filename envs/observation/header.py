"""The header: the turn, the score, the question, and a vehicle of each side."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import clear_record
from dreadfield.engine.model.enums import NOBODY, Phase, Rate, Result, Role, Shell, Step
from dreadfield.engine.model.state import Frame, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.estimates import shot_worth
from dreadfield.engine.rules.combat.shots import fastest_rate, weapon_range
from dreadfield.engine.rules.core.units import alive, gap, units_of
from dreadfield.engine.rules.flow.victory import objectives_count, score
from dreadfield.engine.rules.psionics.casting import COLLAPSE, psi_chances, psi_modifier, psi_outcome
from dreadfield.engine.rules.vehicles.driving import may_turn, tactical_speed
from dreadfield.engine.rules.vehicles.guns import (
    bears_on,
    gun_chance,
    mans_a_gun,
    rounds_ready,
    turret_bearing,
    weapon_of,
)
from dreadfield.envs.observation.columns.header import Header, PsiOdds, Roll, Shots, Stakes, VehicleBlock
from dreadfield.envs.observation.columns.units import Matchup
from dreadfield.envs.observation.units import BLOW, FOOT
from dreadfield.envs.versions import ABILITIES, MANOEUVRES, PHASES, QUESTIONS, ROLES, SHELLS, places_in

_QUESTIONS, _PHASES, _ROLES, _SHELLS = (
    places_in(QUESTIONS, Step),
    places_in(PHASES, Phase),
    places_in(ROLES, Role),
    places_in(SHELLS, Shell),
)
_ABILITIES, _MANOEUVRES = places_in(ABILITIES, Verb, "cast-"), places_in(MANOEUVRES, Verb)
PSYCHIC = places_in(("cast", "aim-spell", "pick-crewman", "reroll", "block"), Step) >= 0
_LAST_PHASE = len(PHASES) - 1


@rule
def describe_battle(state: State, header: Header, side: int) -> None:
    header.turn, header.turns_left = state.turn * 0.1, min(10, state.turns - state.turn) * 0.2
    header.last_turn, header.objectives_count = state.turn == state.turns, objectives_count(state)
    header.phase = 0.0 if _in_the_dark(state, side) else max(0, _PHASES[state.phase]) / _LAST_PHASE
    header.acts_first = state.first == side and state.phase != Phase.INITIATIVE
    header.lead = (score(state, side) - score(state, 1 - side)) * 0.005
    header.objective_worth, header.prize_worth = state.rules.objective_worth * 0.01, state.rules.prize_worth * 0.01


@rule
def _in_the_dark(state: State, side: int) -> bool:
    """CORE-11: where play has stopped for the enemy would tell that a hidden unit has a choice."""
    if state.to_move != side and state.result == Result.UNDECIDED:
        for enemy in units_of(state, 1 - side):
            if enemy.hidden and alive(enemy):
                return True
    return False


@rule
def describe_stakes(state: State, stakes: Stakes, side: int, asked: bool) -> None:
    stakes.table_width, stakes.table_depth = state.table.real * (FOOT / 3), state.table.imag * (FOOT / 3)
    stakes.own_score, stakes.kill_points = score(state, side) * 0.002, state.mission.kill_points
    stakes.objectives_wait = max(0, state.mission.score_from - state.turn) * 0.2
    frame, spell = state.frames[max(0, state.depth - 1)], state.spell
    if asked and PSYCHIC[frame.step]:
        modifier, to_beat = _psi_roll(state, frame)
        stakes.psi_modifier, stakes.psi_to_beat = modifier * 0.2, to_beat * 0.1
        if frame.step == Step.REROLL or frame.step == Step.BLOCK:
            stakes.psi_dice, stakes.psi_double = (spell.first + spell.second) * 0.1, spell.first == spell.second
    elif asked and frame.step == Step.LAY_GUN:
        stakes.rate = 0.5 * (state.attack.rate == Rate.SEMI_AUTO) + (state.attack.rate == Rate.FULL_AUTO)


@rule
def role_asked(frame: Frame) -> int:
    if frame.step == Step.CREW or frame.step == Step.LAY_GUN:
        return frame.value
    return Role.GUNNER if frame.step == Step.TRAVERSE else NOBODY


@rule
def describe_question(state: State, header: Header, roll: Roll, frame: Frame) -> None:
    """A question, ability or manoeuvre that is newer than the columns lights none of them."""
    step, spell = frame.step, state.spell
    if _QUESTIONS[step] >= 0:
        header.question[_QUESTIONS[step]] = 1
    if role_asked(frame) != NOBODY and _ROLES[role_asked(frame)] >= 0:
        header.role[_ROLES[role_asked(frame)]] = 1
        header.half_turn = step == Step.TRAVERSE and frame.value == Verb.CHECK_SIX
    elif step == Step.STEER and _MANOEUVRES[frame.value] >= 0:
        header.manoeuvre[_MANOEUVRES[frame.value]] = 1
    elif PSYCHIC[step]:
        if step != Step.CAST and _ABILITIES[spell.ability] >= 0:
            header.ability[_ABILITIES[spell.ability]] = 1
        if step == Step.REROLL:
            roll.psi_doomed = psi_outcome(state, spell.first, spell.second, spell.modifier, spell.to_beat) <= COLLAPSE
        roll.rerolls = state.units[frame.unit].rerolls * 0.5


@rule
def _psi_roll(state: State, frame: Frame) -> tuple[int, int]:
    """The modifier and the number to beat of the roll in question, or of an unopposed one."""
    actor, spell = state.units[frame.unit], state.spell
    if frame.step == Step.BLOCK:
        return psi_modifier(state, actor, spell.caster), spell.first + spell.second + spell.modifier
    if frame.step == Step.REROLL:
        return spell.modifier + 0, spell.to_beat + 0
    return psi_modifier(state, actor, NOBODY), state.rules.psi_success - 1


@rule
def describe_psi_odds(state: State, odds: PsiOdds, frame: Frame) -> None:
    if PSYCHIC[frame.step]:
        modifier, to_beat = _psi_roll(state, frame)
        success, collapse, death = psi_chances(state, modifier, to_beat)
        odds.psi_success, odds.psi_collapse, odds.psi_death = success, 10 * collapse, 10 * death


@rule
def lay_gun(state: State, shots: Shots, row: Matchup, tank: Unit, role: int, enemy: Unit) -> None:
    """For a crew member's question, the fire dealt is that of his own gun."""
    row.fire_dealt = 0
    if rounds_ready(state, tank, role):
        weapon = weapon_of(state, tank, role)
        chance = gun_chance(state, tank, role, fastest_rate(weapon), enemy, False)
        distance = gap(tank, enemy)
        if distance <= weapon_range(state, tank, weapon):
            row.fire_dealt = shot_worth(state, tank, weapon, fastest_rate(weapon), chance, enemy, distance) * BLOW
    if row.in_sight and not enemy.engaged:
        shots.best_traverse = max(shots.best_traverse, row.fire_dealt if role == Role.GUNNER else 0.0)
        shots.best_shot = max(shots.best_shot, row.fire_dealt if bears_on(tank, role, enemy.at) else 0.0)


@rule
def describe_vehicle(state: State, block: VehicleBlock, tank: Unit, view: float) -> None:
    vehicle, turret = tank.vehicle, turret_bearing(tank)
    clear_record(block)
    block.present, block.integrity, block.critical = (
        1,
        vehicle.integrity / vehicle.full_integrity,
        vehicle.critical * 0.1,
    )
    block.speed, block.pace, block.may_turn = tactical_speed(state, tank) * FOOT, vehicle.pace * 0.5, may_turn(tank)
    block.evasion, block.turret_x, block.turret_y = vehicle.evasion * 0.01, view * turret.real, view * turret.imag
    block.loading, inspired = vehicle.loading * (1 / 3), False
    if _SHELLS[vehicle.shell] >= 0:
        block.shell[_SHELLS[vehicle.shell]] = 1
    if vehicle.loading > 0 and _SHELLS[vehicle.next_shell] >= 0:
        block.next_shell[_SHELLS[vehicle.next_shell]] = 1
    for role in range(len(_ROLES)):
        crewman, seat = vehicle.crew[role], _ROLES[role]
        inspired |= crewman.inspired
        if seat >= 0:
            block.crew[seat], block.halves[seat] = crewman.wounds > 0, crewman.halves * 0.5
            block.reaction[seat] = crewman.reaction
        if seat >= 0 and role != Role.DRIVER:
            gun = vehicle.guns[role]
            full = 50 if role == Role.GUNNER else max(1, state.weapons[gun.weapon].magazine)
            block.ammunition[seat], block.jammed[seat], block.blinded[seat] = gun.rounds / full, gun.jammed, gun.blinded
            block.out_of_action[seat] = gun.disabled or not mans_a_gun(tank, role)
            block.aim[seat], block.knows_range[seat] = crewman.aim * 0.5, crewman.knows_range
    block.inspired, block.stalled, block.slowed = (
        inspired,
        vehicle.stalled or vehicle.stalled_next,
        vehicle.impaired or vehicle.crippled,
    )
    block.immobilised, block.turret_locked, block.on_fire = vehicle.immobilised, vehicle.turret_locked, vehicle.on_fire
    block.hatch_open, block.vox, block.tapped = vehicle.hatch_open, vehicle.vox, vehicle.tapped_until >= state.turn
