"""The header: the turn, the score, the question, and a vehicle of each side."""

from typing import Any

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import clip_record, fields_of
from dreadfield.engine.model.enums import NOBODY, Phase, Rate, Result, Role, Step
from dreadfield.engine.model.rule_settings import Inches, Percent, Rules
from dreadfield.engine.model.state import Frame, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.estimates import shot_worth
from dreadfield.engine.rules.combat.shots import fastest_rate, weapon_range
from dreadfield.engine.rules.core.units import alive, gap, units_of
from dreadfield.engine.rules.flow.victory import objectives_count, score
from dreadfield.engine.rules.psionics.casting import COLLAPSE, psi_chances, psi_modifier, psi_outcome
from dreadfield.engine.rules.vehicles.guns import (
    bears_on,
    gun_chance,
    rounds_ready,
    weapon_of,
)
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.header import Header, PsiOdds, Roll, Settings, Shots, Stakes
from dreadfield.envs.observation.columns.units import Matchup
from dreadfield.envs.observation.units import BLOW, FOOT
from dreadfield.envs.versions import ABILITIES, MANOEUVRES, PHASES, QUESTIONS, ROLES, SETTINGS, places_in

_QUESTIONS, _PHASES, _ROLES = places_in(QUESTIONS, Step), places_in(PHASES, Phase), places_in(ROLES, Role)
_ABILITIES, _MANOEUVRES = places_in(ABILITIES, Verb, "cast-"), places_in(MANOEUVRES, Verb)
PSYCHIC = places_in(("cast", "aim-spell", "pick-crewman", "reroll", "block"), Step) >= 0
_LAST_PHASE = len(PHASES) - 1
_SCALES: dict[Any, float] = {Inches: FOOT, Percent: 0.01}


@rule
def describe_battle(state: State, header: Header, side: int, own_score: float) -> None:
    header.turn, header.turns_left = state.turn * 0.1, min(10, state.turns - state.turn) * 0.2
    header.last_turn, header.objectives_count = state.turn == state.turns, objectives_count(state)
    header.phase = 0.0 if _in_the_dark(state, side) else max(0, _PHASES[state.phase]) / _LAST_PHASE
    header.acts_first = state.first == side and state.phase != Phase.INITIATIVE
    header.lead = (own_score - score(state, 1 - side)) * 0.005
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
def describe_stakes(state: State, stakes: Stakes, side: int, own_score: float, asked: bool) -> None:
    stakes.table_width, stakes.table_depth = state.table.real * (FOOT / 3), state.table.imag * (FOOT / 3)
    stakes.own_score, stakes.kill_points = own_score * 0.002, state.mission.kill_points
    stakes.objectives_wait = max(0, state.mission.score_from - state.turn) * 0.2
    frame, spell = state.frames[max(0, state.depth - 1)], state.spell
    if asked and PSYCHIC[frame.step]:
        modifier, to_beat = _psi_roll(state, frame)
        stakes.psi_modifier, stakes.psi_to_beat = modifier * 0.2, to_beat * 0.1
        if frame.step == Step.REROLL or frame.step == Step.BLOCK:
            stakes.psi_dice, stakes.psi_double = (spell.first + spell.second) * 0.1, spell.first == spell.second
    elif asked and frame.step == Step.LAY_GUN:
        stakes.rate = 0.5 * (state.attack.rate == Rate.SEMI_AUTO) + (state.attack.rate == Rate.FULL_AUTO)
    clip_record(stakes, BOUND)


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
        roll.rerolls = min(BOUND, state.units[frame.unit].rerolls * 0.5)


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
        clip_record(odds, BOUND)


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


def describe_settings(state: State, settings: Settings) -> None:
    """Once for a scenario."""
    kinds = fields_of(Rules)
    for place, name in enumerate(SETTINGS):
        change = float(getattr(state.rules, name)) - getattr(Rules, name)
        settings.rules[place] = change * _SCALES.get(
            kinds[name], 1 if isinstance(getattr(Rules, name), bool | float) else 0.2
        )
    clip_record(settings, BOUND)
