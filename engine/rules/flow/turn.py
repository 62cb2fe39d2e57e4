"""CORE-4 to CORE-7: the turn, its phases, and whose unit acts next."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, SPELLBOUND, Moment, Phase, Role, Side, Step
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.blasts import burn
from dreadfield.engine.rules.core.action_points import allowance
from dreadfield.engine.rules.core.dice import pick_up_dice, roll
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.ranks import acting, ranked, ranked_party
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.terms import log_bonus, log_term
from dreadfield.engine.rules.core.units import alive, all_units, body_of, has_footprint, headcount, units_of
from dreadfield.engine.rules.flow.victory import end_on_points, score_objectives
from dreadfield.engine.rules.house.grants import age_applied_traits
from dreadfield.engine.rules.house.moments import is_awaited
from dreadfield.engine.rules.psionics.sleep import stir_sleepers
from dreadfield.engine.rules.psionics.stun import stun
from dreadfield.engine.rules.psychology.fear import face_nearby_terror, nearby_terror
from dreadfield.engine.rules.psychology.flight import flee_on, try_to_rally
from dreadfield.engine.rules.psychology.frenzy import begin_rage, charge_in_rage, smells_blood
from dreadfield.engine.rules.psychology.panic import mourn_the_caught, near_fleeing_friends, take_panic_test
from dreadfield.engine.rules.psychology.stupidity import check_stupidity, is_stupid, wander
from dreadfield.engine.rules.vehicles.crew import ready_crew


@rule
def begin_turn(state: State) -> None:
    state.turn += 1
    state.phase = Phase.INITIATIVE
    pick_up_dice(state)
    log_event(state, RuleId.CORE_4, EventKind.TURN, NOBODY, NOBODY, state.turn)
    for unit in all_units(state):
        _forget_last_turn(unit)
    for unit in all_units(state):
        unit.ap = allowance(state, unit)
        if unit.is_vehicle:
            ready_crew(unit)
    count(state, RuleId.CORE_7)
    push(state, Step.NEXT_PHASE)
    if is_awaited(state, Moment.TURN_START):
        _start_counting_losses(state)
        push(state, Step.TURN_START)
    if state.turn == 1 and state.mission.first != NOBODY:
        state.first = state.mission.first  # type: ignore[assignment]
        log_event(state, RuleId.CORE_5, EventKind.GOES_FIRST, NOBODY, NOBODY, state.first)
    else:
        push(state, Step.INITIATIVE, NOBODY, NOBODY, _win_initiative(state))


@rule
def _forget_last_turn(unit: Unit) -> None:
    unit.shaken, unit.shaken_next = unit.shaken_next, False
    unit.ordered = unit.moved = unit.charged = unit.has_fired = unit.has_cast = unit.holds_stun = False
    unit.cowed = unit.dazed = unit.fogged = False
    unit.stunned = unit.margin = 0
    unit.traits &= ~SPELLBOUND
    age_applied_traits(unit)


@rule
def _initiative_bonus(state: State, side: Side) -> tuple[int, int]:
    """PSI-6: a psychic adds 2. COMMAND-4: tapped comms add 1."""
    psychic = tapped = 0
    for unit in units_of(state, side):
        if alive(unit) and unit.psi_level:
            psychic = state.rules.psi_initiative_bonus
            count(state, RuleId.PSI_6)
        if alive(unit) and unit.is_vehicle and unit.vehicle.tapped_until >= state.turn:
            tapped = state.rules.tap_initiative_bonus
    return psychic, tapped


@rule
def _win_initiative(state: State) -> Side:
    """CORE-5: each side rolls a D6, again on a tie."""
    red, blue = _initiative_bonus(state, Side.RED), _initiative_bonus(state, Side.BLUE)
    edge, lead = red[0] + red[1] - blue[0] - blue[1], 0
    while lead == 0:
        lead = roll(state, 6) + edge - roll(state, 6)
    winner = Side.RED if lead > 0 else Side.BLUE
    log_event(state, RuleId.CORE_5, EventKind.INITIATIVE, NOBODY, NOBODY, winner)
    for psychic, tapped in (red, blue):
        log_bonus(state, Term.PSYCHIC, psychic)
        log_bonus(state, Term.TAPPED, tapped)
        log_term(state, Term.AGAINST, 0)
    return winner


@rule
def next_phase(state: State) -> None:
    """CORE-4: initiative, nerve, compulsory moves, psionics, movement, shooting, melee, rally."""
    if state.phase != Phase.RALLY:
        begin_phase(state, state.phase + 1)  # type: ignore[arg-type]
        return
    score_objectives(state)
    stir_sleepers(state)
    if state.turn >= state.turns:
        end_on_points(state)
    else:
        begin_turn(state)


@rule
def _start_counting_losses(state: State) -> None:
    for unit in all_units(state):
        unit.losses_tested, unit.fear_tested, unit.began_with = 0, False, headcount(state, unit)
        for harm in range(len(unit.losses)):
            unit.losses[harm] = 0


@rule
def begin_phase(state: State, phase: Phase) -> None:
    state.phase, state.next_side, state.cursor[0], state.cursor[1] = phase, state.first, 0, 0
    _start_counting_losses(state)
    push(state, Step.NEXT_PHASE)
    push(state, Step.NEXT_UNIT)
    if phase == Phase.NERVE:
        _judge_nerves(state)
    elif phase == Phase.SHOOTING:
        mourn_the_caught(state)
    elif phase == Phase.MELEE:
        for unit in all_units(state):
            if unit.holds_stun and not body_of(state, unit).broken:
                stun(state, unit)
        push(state, Step.BREAK_TESTS)
        push(state, Step.DUELS)


@rule
def _judge_nerves(state: State) -> None:
    """CORE-6: triggers are judged on the position as the phase starts, and rage holds from that moment."""
    count(state, RuleId.CORE_6)
    for unit in all_units(state):
        calmed = is_awaited(state, Moment.TURN_START) and unit.wants_to_rage and not unit.raging  # HOUSE-3
        unit.raging = False  # Or it would overlook a Terror that it must face once restrained.
        unit.wants_to_rage = alive(unit) and not calmed and smells_blood(state, unit)
        unit.unnerved = has_footprint(unit) and near_fleeing_friends(state, unit, unit.at)
        unit.dreads = nearby_terror(state, unit) if has_footprint(unit) else NOBODY
        unit.raging = unit.wants_to_rage
    for number in ranked(state):
        unit = state.units[number]
        if unit.burning or (unit.is_vehicle and unit.vehicle.on_fire):
            burn(state, unit)


@rule
def _takes_part(state: State, unit: Unit, phase: Phase) -> bool:
    """Whether a unit takes up one of its side's places in a phase's alternation."""
    if phase == Phase.PSIONICS:
        return (unit.psi_level > 0) & alive(unit)
    if phase == Phase.NERVE:
        troubled = unit.unnerved | (unit.dreads != NOBODY) | unit.wants_to_rage | is_stupid(state, unit)
        due = troubled | (unit.characters > 0)
    elif phase == Phase.COMPULSORY:
        due = not state.rules.rally_before_flight if unit.broken else unit.dazed | unit.raging | (unit.characters > 0)
    elif phase == Phase.MELEE:
        due = unit.margin > 0
    elif phase == Phase.RALLY:
        due = unit.broken
    else:
        due = not (unit.broken | unit.engaged | ((phase == Phase.MOVEMENT) & unit.ordered))
    return due & has_footprint(unit) & (unit.asleep == 0)


@rule
def next_unit(state: State) -> None:
    """CORE-4: the sides alternate unit by unit."""
    for side in (state.next_side + 0, 1 - state.next_side):
        for place in range(state.cursor[side], len(units_of(state, side))):
            state.cursor[side], unit = place + 1, acting(state, side, place)
            if _takes_part(state, unit, state.phase):
                state.next_side = 1 - side  # type: ignore[assignment]
                push(state, Step.NEXT_UNIT)
                _activate(state, unit)
                return


@rule
def _activate(state: State, unit: Unit) -> None:
    phase = state.phase
    if phase == Phase.NERVE:
        _steel_nerves(state, unit)
    elif phase == Phase.COMPULSORY:
        _compel(state, unit)
    elif phase == Phase.PSIONICS:
        push(state, Step.CAST, unit.id)
    elif phase == Phase.MELEE:
        push(state, Step.FOLLOW_UP, unit.id)
    elif phase == Phase.RALLY:
        try_to_rally(state, unit)
    elif not unit.is_vehicle:
        push(state, Step.ORDER if phase == Phase.MOVEMENT else Step.SHOOT, unit.id)
    elif phase == Phase.MOVEMENT:
        unit.ordered = True
        push(state, Step.CREW_TURN, unit.id, NOBODY, Role.DRIVER)
    else:
        for role in (Role.LOADER, Role.GUNNER, Role.COMMANDER):
            push(state, Step.CREW_TURN, unit.id, NOBODY, role)


@rule
def _steel_nerves(state: State, unit: Unit) -> None:
    """CORE-6: Stupidity, then Frenzy and its restraint, then Panic, then Terror."""
    push(state, Step.NERVE_TESTS, unit.id)
    for number in ranked_party(state, unit):
        member = state.units[number]
        if member.host == unit.id and not unit.broken:
            check_stupidity(state, member)
            begin_rage(state, member)


@rule
def take_nerve_tests(state: State, unit: Unit) -> None:
    unnerved, unit.unnerved = unit.unnerved, False
    if has_footprint(unit) and unnerved:
        take_panic_test(state, unit, RuleId.PANIC_1)
    if has_footprint(unit):
        face_nearby_terror(state, unit)


@rule
def _compel(state: State, unit: Unit) -> None:
    """The compulsory moves: BREAK-1, STUPID-3 and FRENZY-1. CHAR-4: a squad's wins over its characters'."""
    if unit.broken:
        flee_on(state, unit)
    elif unit.dazed:
        if not unit.ordered:  # It may have wandered out of a squad already.
            wander(state, unit)
    elif not (charge_in_rage(state, unit) or unit.contacts):
        for number in ranked_party(state, unit):
            character = state.units[number]
            if character.host == unit.id and character.id != unit.id:
                if character.dazed:
                    wander(state, character)
                elif character.raging:
                    push(state, Step.SEND_ALONG, character.id)
