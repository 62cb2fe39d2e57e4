"""MOVE-1: the one order that a unit on foot gets each turn."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point, unhandled
from dreadfield.engine.model.enums import NOBODY, Cover, Ground, Step, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import IS_MOVE, IS_RUN, Verb
from dreadfield.engine.rules.combat.small_arms import gun_range
from dreadfield.engine.rules.core.action_points import ALL, action_points, charge_range, spend
from dreadfield.engine.rules.core.geometry import bearing, scaled
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.modifiers import move, own_move
from dreadfield.engine.rules.core.stack import offer, offer_compass, offer_unit, push
from dreadfield.engine.rules.core.terrain import doorstep, nearest_cover, nearest_seen_enemy
from dreadfield.engine.rules.core.units import enemies_of, has, has_footprint, held_down, is_revealed, party, units_of
from dreadfield.engine.rules.movement.characters import attach, can_leave, leave_dazed_behind, plan_join, step_out
from dreadfield.engine.rules.movement.charge import can_charge, declare_charge
from dreadfield.engine.rules.movement.hiding import can_hide, distance_to_ambush, hide, reveal
from dreadfield.engine.rules.movement.mines import next_minefield
from dreadfield.engine.rules.movement.movement import compass, draw_fire, move_toward, travel
from dreadfield.engine.rules.movement.pathfinding import shut_in, start_of
from dreadfield.engine.rules.movement.sites import can_loot, can_try_door, use_site
from dreadfield.engine.rules.psionics.sleep import can_capture, capture


@rule
def awaits_order(unit: Unit) -> bool:
    """MOVE-1: units in melee, and those that made a compulsory move, get none."""
    return has_footprint(unit) and not (unit.ordered or unit.engaged or unit.broken or unit.dazed or unit.asleep > 0)


@rule
def offer_orders(state: State, unit: Unit) -> None:
    if not awaits_order(unit):
        return
    rules, points = state.rules, action_points(state, unit)
    offer(state, Verb.HOLD)
    if held_down(state, unit):
        return
    if points >= rules.overwatch_cost and _is_armed(state, unit):
        offer(state, Verb.OVERWATCH)
    if points >= rules.hide_cost and can_hide(state, unit):
        offer(state, Verb.HIDE)
    _offer_errands(state, unit, points)
    if move(state, unit) > 0 and not shut_in(state, unit):
        if points >= rules.move_cost:
            _offer_moves(state, unit, Verb.MOVE, Verb.MOVE_AT, Verb.MOVE_TO)
            _offer_company(state, unit)
        if points >= rules.run_cost:
            _offer_moves(state, unit, Verb.RUN, Verb.RUN_AT, Verb.RUN_TO)
        inches = charge_range(state, unit)
        for enemy in enemies_of(state, unit):
            if can_charge(state, unit, enemy, inches):
                offer_unit(state, Verb.CHARGE, enemy)
    elif unit.characters and points >= rules.move_cost:  # CHAR-1: a squad that cannot move does not hold them.
        for friend in units_of(state, unit.side):
            _offer_to_leave(state, friend, unit)


@rule
def _is_armed(state: State, unit: Unit) -> bool:
    for member in party(state, unit):
        if member.host == unit.id and gun_range(state, member) >= 0:
            return True
    return False


@rule
def _offer_moves(state: State, unit: Unit, by_compass: Verb, at_enemy: Verb, to_site: Verb) -> None:
    offer_compass(state, by_compass)
    for enemy in enemies_of(state, unit):
        if is_revealed(enemy):
            offer_unit(state, at_enemy, enemy)
    for number in range(state.site_starts[Ground.BUILDING], state.site_starts[Ground.OBJECTIVE + 1]):
        if not state.sites[number].looted:
            offer(state, to_site, number)


@rule
def _offer_company(state: State, unit: Unit) -> None:
    if unit.cover == Cover.NONE and state.site_starts[Ground.WOOD] < state.site_starts[Ground.RUIN + 1]:
        offer(state, Verb.TAKE_COVER)
    for friend in units_of(state, unit.side):
        if friend.id == unit.id:
            continue
        if has_footprint(friend):
            offer_unit(state, Verb.MOVE_BESIDE, friend)
            if has(unit, Trait.CHARACTER) and plan_join(state, unit, friend):
                offer_unit(state, Verb.JOIN, friend)
        else:
            _offer_to_leave(state, friend, unit)


@rule
def _offer_to_leave(state: State, friend: Unit, squad: Unit) -> None:
    joined = friend.host == squad.id and friend.id != squad.id
    if joined and own_move(state, friend) > 0 and can_leave(state, friend, squad):
        offer_unit(state, Verb.LEAVE, friend)


@rule
def _offer_errands(state: State, unit: Unit, points: int) -> None:
    for number in range(state.site_starts[Ground.CRATE], state.site_starts[Ground.CRATE + 1]):
        if can_loot(state, unit, number):
            offer(state, Verb.USE, number)
    for number in range(state.site_starts[Ground.BUILDING], state.site_starts[Ground.BUILDING + 1]):
        if points >= state.rules.move_cost and can_try_door(state, unit, number):
            offer(state, Verb.USE, number)
    for enemy in enemies_of(state, unit):
        if (enemy.asleep or enemy.sleeping) and points >= state.rules.capture_cost and can_capture(state, unit, enemy):
            offer_unit(state, Verb.CAPTURE, enemy)


@rule
def is_run(verb: int) -> bool:
    return bool(IS_RUN[verb])


@rule
def is_move(verb: int) -> bool:
    return bool(IS_MOVE[verb])


@rule
def move_ordered(state: State, unit: Unit, verb: int, target: int, a_move: float) -> tuple[Point, float]:
    """MOVE-1: where an order to move or run makes for, and how many inches it allows."""
    inches = a_move * (state.rules.run_moves if is_run(verb) else 1.0)
    if verb == Verb.MOVE or verb == Verb.RUN:
        return start_of(state, unit) + scaled(compass(unit.side, target), inches), inches
    if verb == Verb.MOVE_AT or verb == Verb.RUN_AT or verb == Verb.MOVE_BESIDE:
        return state.units[target].at, inches
    if verb == Verb.MOVE_TO or verb == Verb.RUN_TO or verb == Verb.TAKE_COVER:
        site = state.sites[nearest_cover(state, unit) if verb == Verb.TAKE_COVER else target]
        return doorstep(site, unit.radius) if site.ground == Ground.BUILDING else site.at, inches
    unhandled(verb)
    return unit.at, 0.0


@rule
def give_order(state: State, unit: Unit, verb: Verb, target: int) -> None:
    rules = state.rules
    if verb == Verb.LEAVE:  # It is the character's order, so the squad still gets its own.
        push(state, Step.ORDER, unit.id)
        _leave(state, state.units[target], unit)
        return
    unit.ordered, unit.overwatch = True, verb == Verb.OVERWATCH
    to_a_door = verb == Verb.USE and state.sites[target].ground == Ground.BUILDING and unit.building != target
    if unit.characters and (is_move(verb) or verb == Verb.CHARGE or to_a_door):
        leave_dazed_behind(state, unit)
    if is_move(verb):
        goal, inches = move_ordered(state, unit, verb, target, move(state, unit))
        spend(state, unit, ALL if is_run(verb) else rules.move_cost)
        reveal(state, unit)
        log_event(state, RuleId.MOVE_1, EventKind.RUNS if is_run(verb) else EventKind.MOVES, unit.id)
        move_toward(state, unit, goal, inches)
    elif verb == Verb.CHARGE:
        declare_charge(state, unit, state.units[target])
    elif verb == Verb.HIDE:
        spend(state, unit, rules.hide_cost)
        log_event(state, RuleId.MOVE_5, EventKind.HIDES, unit.id)
        hide(state, unit)
    elif verb == Verb.USE:
        use_site(state, unit, target)
    elif verb == Verb.JOIN:
        _join(state, unit, state.units[target])
    elif verb == Verb.CAPTURE:
        spend(state, unit, rules.capture_cost)
        reveal(state, unit)
        capture(state, unit, state.units[target])
    elif verb == Verb.HOLD or verb == Verb.OVERWATCH:
        _hold(state, unit)
    else:
        unhandled(verb)


@rule
def _hold(state: State, unit: Unit) -> None:
    """CORE-2: a free unit that holds turns to the nearest enemy it sees. MOVE-4: so does one on overwatch."""
    count(state, RuleId.MOVE_1)
    if unit.overwatch:
        spend(state, unit, state.rules.overwatch_cost)
        log_event(state, RuleId.MOVE_4, EventKind.OVERWATCH, unit.id)
    nearest = nearest_seen_enemy(state, unit)
    if nearest != NOBODY and not held_down(state, unit):
        unit.facing = bearing(unit.at, state.units[nearest].at)


@rule
def _join(state: State, character: Unit, squad: Unit) -> None:
    """CHAR-1: it walks over to the squad, unless mines or a hidden enemy halt it on the way."""
    spend(state, character, state.rules.move_cost)
    reveal(state, character)
    plan_join(state, character, squad)
    halt = min(next_minefield(state, character, True)[0], distance_to_ambush(state, character))
    if halt < state.route.length:
        travel(state, character, halt)
        draw_fire(state, character)
    else:
        reveal(state, squad)
        character.moved = True
        attach(state, character, squad)
        log_event(state, RuleId.CHAR_1, EventKind.JOINS, character.id, squad.id)


@rule
def _leave(state: State, character: Unit, squad: Unit) -> None:
    character.ordered = True
    if step_out(state, character, squad.facing):
        spend(state, character, state.rules.move_cost)
        draw_fire(state, character)
