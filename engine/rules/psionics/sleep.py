"""PSI-HYPNO: sleepers, and capturing them."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Door, Fate, Ground
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_SLEEPERS, State, Unit
from dreadfield.engine.rules.combat.casualties import remove
from dreadfield.engine.rules.combat.damage import take_off
from dreadfield.engine.rules.core.contact import disengage
from dreadfield.engine.rules.core.dice import pick_up_dice, roll
from dreadfield.engine.rules.core.geometry import HAIR, bearing, length, scaled
from dreadfield.engine.rules.core.kinds import bring_back, kind_at, kind_number, weakest_model
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.terms import log_loss
from dreadfield.engine.rules.core.terrain import doorstep, inside, screened
from dreadfield.engine.rules.core.units import BASE, alive, all_units, has_footprint, is_revealed, model_at
from dreadfield.engine.rules.movement.characters import step_out
from dreadfield.engine.rules.movement.pathfinding import shut_in


@rule
def put_to_sleep(state: State, psychic: Unit, victim: Unit) -> None:
    """PSI-HYPNO: one model sleeps for D6 turns, this one included. A squad leaves its sleeper lying."""
    pick_up_dice(state)
    turns = roll(state, 6)
    log_event(state, RuleId.PSI_HYPNO, EventKind.SLEEPS, victim.id, psychic.id, turns)
    toward_psychic = bearing(victim.at, psychic.at)
    if victim.models > 1 or victim.characters:
        _leave_behind(state, victim, psychic, turns)
    elif has_footprint(victim) or step_out(state, victim, toward_psychic):
        disengage(state, victim)
        victim.asleep, victim.overwatch, victim.raging, victim.holds_stun = turns, False, False, False


@rule
def _leave_behind(state: State, squad: Unit, psychic: Unit, turns: int) -> None:
    nearest, least = 0, 1e9
    for model in range(squad.full_models):
        distance = length(model_at(squad, model) - psychic.at)
        if squad.wounds_left[model] and distance < least:
            nearest, least = model, distance
    for sleeper in state.sleepers:
        if sleeper.turns == 0:
            outward = squad.radius - BASE if squad.building == NOWHERE else 0.0
            sleeper.at = squad.at + scaled(bearing(squad.at, psychic.at), outward)
            sleeper.unit, sleeper.wounds, sleeper.turns = squad.id, squad.wounds_left[nearest], turns
            sleeper.kind, squad.sleeping = kind_number(squad, nearest), squad.sleeping + 1
            take_off(state, squad, nearest)
            return


@rule
def _can_seize(state: State, unit: Unit, at: Point, radius: float) -> bool:
    """PSI-HYPNO: within 2", with no rock or wall between. Into a building or out of one, the way is by its door."""
    start, reach = unit.at, state.rules.capture_range + HAIR
    for number in range(state.site_starts[Ground.BUILDING], state.site_starts[Ground.BUILDING + 1]):
        site = state.sites[number]
        if inside(site, at):
            if unit.building == number or site.door == Door.SEALED:
                return unit.building == number
            at, radius = doorstep(site, 0.0), 0.0
    if unit.building == NOWHERE:
        reach += unit.radius
    else:
        start = doorstep(state.sites[unit.building], 0.0)
    near = length(at - start) <= reach + radius
    return near and not shut_in(state, unit) and not screened(state, start, at, Ground.BUILDING)


@rule
def _sleeper_in_reach(state: State, unit: Unit, enemy: Unit) -> int:
    for number in range(MAX_SLEEPERS if enemy.sleeping else 0):
        sleeper = state.sleepers[number]
        if sleeper.turns and sleeper.unit == enemy.id and _can_seize(state, unit, sleeper.at, BASE):
            return number
    return NOBODY


@rule
def can_capture(state: State, unit: Unit, enemy: Unit) -> bool:
    if enemy.asleep and is_revealed(enemy) and _can_seize(state, unit, enemy.at, enemy.radius):
        return True
    return _sleeper_in_reach(state, unit, enemy) != NOBODY


@rule
def capture(state: State, unit: Unit, enemy: Unit) -> None:
    """PSI-HYPNO: an order, by a unit within 2" that has nobody else to fight."""
    log_event(state, RuleId.PSI_HYPNO, EventKind.CAPTURES, unit.id, enemy.id)
    enemy.captured += 1
    number = _sleeper_in_reach(state, unit, enemy)
    kind = kind_number(enemy, weakest_model(enemy)) if number == NOBODY else state.sleepers[number].kind
    enemy.captives[kind] += 1
    log_loss(state, enemy.side, kind_at(enemy, kind).points * state.rules.capture_multiplier)
    if number == NOBODY:
        remove(state, enemy, Fate.CAPTURED)
    else:
        state.sleepers[number].turns = 0
        enemy.sleeping -= 1


@rule
def stir_sleepers(state: State) -> None:
    """PSI-HYPNO: a squad's sleeper rejoins it on waking. If the squad is gone, the sleeper slips away."""
    for unit in all_units(state):
        if unit.asleep:
            unit.asleep -= 1
            if unit.asleep == 0:
                log_event(state, RuleId.PSI_HYPNO, EventKind.WAKES, unit.id)
    for sleeper in state.sleepers:
        if sleeper.turns:
            sleeper.turns -= 1
            if sleeper.turns == 0:
                squad = state.units[sleeper.unit]
                squad.sleeping -= 1
                log_event(state, RuleId.PSI_HYPNO, EventKind.WAKES, squad.id)
                if alive(squad):
                    bring_back(squad, sleeper.kind, sleeper.wounds)
                else:
                    log_loss(state, squad.side, kind_at(squad, sleeper.kind).points)
