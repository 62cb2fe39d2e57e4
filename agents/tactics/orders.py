"""Judging the orders of units on foot, and their reactions."""

from dreadfield.agents.tactics.attacks import charge_worth, fight_worth, flight_worth, on_objective
from dreadfield.agents.tactics.mind import NEVER, Mind
from dreadfield.agents.tactics.places import exposure, place_worth, weigh_places
from dreadfield.agents.tactics.sizing import best_fire, size_up
from dreadfield.engine.analysis.destinations import place_orders
from dreadfield.engine.analysis.odds import fire_worth, worth
from dreadfield.engine.analysis.place_table import FIRST_OFFER, HERE, set_place
from dreadfield.engine.analysis.places import NO_SHOT, aim_after, prize_chance, stride
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Door, Ground
from dreadfield.engine.model.state import Offer, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.kinds import best_leadership
from dreadfield.engine.rules.core.units import body_of, enemies_of, gap, is_revealed
from dreadfield.engine.rules.movement.orders import is_move, is_run
from dreadfield.engine.rules.psychology.frenzy import prey_of

_FUSS = 0.2
"""Between equals, the simpler order wins."""


@rule
def _list_places(state: State, mind: Mind, unit: Unit) -> None:
    place_orders(state, mind.places, mind.lines, unit)
    for choice, order in enumerate(state.offers[: state.offer_count]):
        if order.verb == Verb.USE:
            set_place(mind.places, FIRST_OFFER + choice, state.sites[order.target].at)


@rule
def _move_worth(state: State, mind: Mind, unit: Unit, verb: int, place: int) -> float:
    aim = NO_SHOT if is_run(verb) else aim_after(state, unit, state.rules.move_cost)
    fuss = _FUSS * (3 if verb == Verb.MOVE or verb == Verb.RUN or verb == Verb.MOVE_BESIDE else 1)
    mines = 0.4 * mind.own_worth if mind.places.mined[place] else 0.0
    return place_worth(state, mind, unit, place, aim) - fuss - mines


@rule
def _ambush_worth(state: State, unit: Unit) -> float:
    """MOVE-4: the best shot that it might get at an enemy still to move."""
    best = 0.0
    for enemy in enemies_of(state, unit):
        near = is_revealed(enemy) and gap(unit, enemy) <= state.rules.overwatch_range + stride(state, enemy)
        if near and not enemy.engaged:
            best = max(best, fire_worth(state, unit, enemy, 6.0, 0) * (0.5 if enemy.ordered else 1.0))
    return best


@rule
def _errand_worth(state: State, mind: Mind, unit: Unit, number: int, place: int, idle: float) -> float:
    site = state.sites[number]
    if site.ground == Ground.CRATE:
        odds = prize_chance(site, unit.side)
        return idle + odds * state.rules.prize_worth * (1 - (mind.weights.crate if mind.turns_left else 0.0) / 2)
    if site.door == Door.SEALED:
        return idle + (1.0 if unit.building == number else -1.0)
    return place_worth(state, mind, unit, place, aim_after(state, unit, state.rules.move_cost)) - 1


@rule
def _assault_worth(state: State, mind: Mind, unit: Unit, enemy: Unit, place: int) -> float:
    """A charge also ends somewhere, and a unit in melee is not shot at."""
    value = charge_worth(state, mind, unit, enemy, gap(unit, enemy))
    fire, weights = best_fire(state, mind, unit, enemy), mind.weights
    afterwards = max(max(0.0, value) * weights.future_charge, fire * weights.future_fire * (1 - weights.tie_down))
    return weights.charge * value + afterwards * min(3, mind.turns_left) + mind.scoring[place]


@rule
def judge_orders(state: State, mind: Mind, unit: Unit) -> None:
    size_up(state, mind, unit)
    _list_places(state, mind, unit)
    weigh_places(state, mind, unit)
    weights = mind.weights
    holding = place_worth(state, mind, unit, HERE, aim_after(state, unit, 0))
    idle = place_worth(state, mind, unit, HERE, NO_SHOT)
    for choice in range(state.offer_count):
        order, place = state.offers[choice], FIRST_OFFER + choice
        verb, mark = order.verb, NEVER
        if is_move(verb):
            mark = _move_worth(state, mind, unit, verb, place)
        elif verb == Verb.HOLD:
            mark = holding
        elif verb == Verb.CHARGE:
            mark = _assault_worth(state, mind, unit, state.units[order.target], place)
        elif verb == Verb.OVERWATCH:
            mark = idle + weights.overwatch * mind.stakes * _ambush_worth(state, unit) - _FUSS
        elif verb == Verb.HIDE and not on_objective(state, unit):
            mark = idle + weights.hiding * exposure(state, mind, unit) - _FUSS
        elif verb == Verb.USE:
            mark = _errand_worth(state, mind, unit, order.target, place, idle)
        elif verb == Verb.CAPTURE:
            mark = holding + state.rules.capture_multiplier * state.units[order.target].points
        elif verb == Verb.JOIN:
            squad = state.units[order.target]
            steadies = 0.08 * max(0, unit.leadership - best_leadership(squad)) * worth(state, squad)
            slowed = max(0.0, stride(state, unit) - stride(state, squad)) * 0.1 * unit.points
            mark = holding + (weights.escort * unit.points + steadies - slowed) * min(2, mind.turns_left)
        elif verb == Verb.LEAVE:
            mark = NEVER  # It is safer in the squad, and lends it Leadership.
        mind.marks[choice] = mark


@rule
def reaction_worth(state: State, mind: Mind, unit: Unit, charger: Unit, verb: int) -> float:
    if verb == Verb.FLEE:
        return flight_worth(state, mind, unit, charger)
    standing = fight_worth(state, mind, unit, charger, -float(state.rules.charge_bonus))
    return standing + (fire_worth(state, unit, charger, gap(unit, charger), 0) + 1 if verb == Verb.FIRE else 0.0)


@rule
def follow_up_worth(state: State, mind: Mind, unit: Unit, choice: Offer) -> float:
    if choice.verb == Verb.HOLD:
        return 3.0 if on_objective(state, unit) else 0.0
    if choice.verb == Verb.TAKE_COVER:
        return 1.0
    enemy = state.units[choice.target]
    value = fight_worth(state, mind, unit, enemy, 0.0) if mind.turns_left else 0.0
    return value if gap(unit, enemy) <= state.rules.follow_up_move else min(2.0, value / (2 + gap(unit, enemy)))


@rule
def rage_worth(state: State, mind: Mind, member: Unit) -> float:
    """FRENZY-5: what it gains by being let loose. With no charge to make, rage costs nothing and wards off Panic."""
    prey = prey_of(state, member)
    if prey == NOBODY:
        return 1.0
    enemy = state.units[prey]
    return charge_worth(state, mind, body_of(state, member), enemy, gap(body_of(state, member), enemy))
