"""MELEE-3 and MELEE-5: combats, who wins them, and who runs."""

from dreadfield.engine.jit.bits import bit_count
from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Arc, Harm, Moment, Side, Stat, Trait
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.blasts import land_hit_on_vehicle
from dreadfield.engine.rules.combat.damage import begin_attack
from dreadfield.engine.rules.combat.pairing import fight
from dreadfield.engine.rules.core.dice import pick_up_dice
from dreadfield.engine.rules.core.kinds import kind_of
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.modifiers import attacks
from dreadfield.engine.rules.core.ranks import outranks, ranked, ranked_party, ranked_side
from dreadfield.engine.rules.core.terms import log_bonus
from dreadfield.engine.rules.core.units import (
    alive,
    all_units,
    among,
    body_of,
    has,
    has_footprint,
    headcount,
    party,
    unbreakable,
    units_of,
)
from dreadfield.engine.rules.house.moments import is_awaited, note_shared_moment
from dreadfield.engine.rules.psychology.flight import rout
from dreadfield.engine.rules.psychology.hatred import bears_grudge
from dreadfield.engine.rules.psychology.leadership import pass_chance, pass_leadership
from dreadfield.engine.rules.psychology.panic import unnerve_friends
from dreadfield.engine.rules.psychology.stupidity import forget_to_fight


@rule
def fight_all_combats(state: State) -> None:
    for number in ranked(state):
        member = state.units[number]
        member.idle = member.paired = member.duels = 0
        if member.dazed and alive(member) and body_of(state, member).contacts:
            forget_to_fight(state, member)
    fought = 0
    for number in ranked_side(state, Side.RED):
        unit = state.units[number]
        if unit.engaged and not among(fought, unit):
            reds, blues = _combat_around(state, unit)
            _declare_result(state, reds, blues, fight(state, reds, blues))
            fought |= reds
    for number in ranked(state):
        unit = state.units[number]
        unit.fought = unit.contacts
        if unit.contacts and not unit.engaged and not unit.is_vehicle:
            _hack_at_vehicle(state, unit)


@rule
def _combat_around(state: State, unit: Unit) -> tuple[int, int]:
    """MELEE-3: units in contact, directly or through others, are one combat. Returns each side's slots."""
    reds, blues, before = 1 << unit.slot, 0, 0
    while reds != before:
        before = reds
        for blue in units_of(state, Side.BLUE):
            if blue.engaged and blue.contacts & reds:
                blues |= 1 << blue.slot
        for red in units_of(state, Side.RED):
            if red.engaged and red.contacts & blues:
                reds |= 1 << red.slot
    return reds, blues


@rule
def _standing(state: State, side: int, slots: int) -> tuple[int, int, int, int]:
    """A side's models in a combat, those on their feet, its bonus for a flank and a rear, and a unit to name it by."""
    models, down, flank, rear, leader = 0, 0, 0, 0, NOBODY
    for unit in units_of(state, side):
        if alive(unit) and among(slots, body_of(state, unit)):
            down += bit_count(unit.stunned)
        if among(slots, unit):
            left = headcount(state, unit)
            models += left
            flank = state.rules.flank_bonus if left and unit.arc == Arc.FLANK else flank
            rear = state.rules.rear_bonus if left and unit.arc == Arc.REAR else rear
            leader = unit.id if outranks(state, unit, leader) else leader
    return models, models - down, flank + rear, leader


@rule
def _declare_result(state: State, reds: int, blues: int, wounds: int) -> None:
    """MELEE-3: wounds caused, +1 for more models, +1 for a flank, +2 for a rear. A side left alone has won."""
    red_models, red_able, red_bonus, red = _standing(state, Side.RED, reds)
    blue_models, blue_able, blue_bonus, blue = _standing(state, Side.BLUE, blues)
    numbers = state.rules.outnumber_bonus * max(-1, min(1, red_able - blue_able))
    lead = wounds + red_bonus - blue_bonus + numbers
    if red_models == 0 or blue_models == 0:
        lead = max(1, lead) if red_models else min(-1, lead)
    for unit in all_units(state):
        if among(reds if unit.side == Side.RED else blues, unit):
            unit.margin = lead if unit.side == Side.RED else -lead
    if lead and is_awaited(state, Moment.WON_MELEE):
        for number in ranked_side(state, Side.RED if lead > 0 else Side.BLUE):
            if among(reds if lead > 0 else blues, state.units[number]):
                note_shared_moment(state, state.units[number], Moment.WON_MELEE)
    pick_up_dice(state)
    log_event(
        state,
        RuleId.MELEE_3,
        EventKind.COMBAT_WON,
        red if lead >= 0 else blue,
        blue if lead >= 0 else red,
        abs(lead),
    )
    winners = 1 if lead >= 0 else -1
    log_bonus(state, Term.WOUNDS, winners * wounds)
    log_bonus(state, Term.FLANK, winners * (red_bonus - blue_bonus))
    log_bonus(state, Term.NUMBERS, winners * numbers)


@rule
def _hack_at_vehicle(state: State, unit: Unit) -> None:
    """MELEE-5: each Attack hits the facing in contact."""
    tank = state.units[_main_opponent(state, unit)]
    log_event(state, RuleId.MELEE_5, EventKind.HACKS, unit.id, tank.id)
    begin_attack(state, unit.id, tank.id, Harm.MELEE)
    for number in ranked_party(state, unit):
        member = state.units[number]
        for model in range(member.full_models if member.host == unit.id else 0):
            if member.wounds_left[model] and not ((member.idle | member.stunned) >> model) & 1:
                kind = kind_of(member, model)
                for _ in range(attacks(state, kind, tank.id)):
                    pick_up_dice(state)
                    land_hit_on_vehicle(state, kind, state.weapons[kind.blade], tank)


@rule
def _main_opponent(state: State, unit: Unit) -> int:
    """BREAK-1 and MELEE-5: of the enemies in contact, the one with most models, and a vehicle only if all are."""
    main, most = NOBODY, -1
    for number in ranked_side(state, 1 - unit.side):
        enemy = state.units[number]
        if among(unit.contacts, enemy):
            models = 0 if enemy.is_vehicle else headcount(state, enemy)
            if models > most:
                main, most = enemy.id, models
    return main


@rule
def break_chance(state: State, unit: Unit, margin: int) -> float:
    """MELEE-3: the chance to fail the Break test, were it to lose a round by so much; 0 if it takes none."""
    if unbreakable(unit) or unit.is_vehicle:
        return 0.0
    engaged, unit.engaged = unit.engaged, True
    passes = pass_chance(state, unit, Stat.BREAK_TEST, margin)
    unit.engaged = engaged
    return 1 - passes


@rule
def _stands_firm(state: State, unit: Unit) -> bool:
    """MELEE-3 and CHAR-5: one Break test for the whole unit, at minus the margin."""
    if unbreakable(unit):
        count(state, RuleId.CHAR_7 if unit.characters else RuleId.BREAK_3)
        return True
    for member in party(state, unit):
        if member.host == unit.id:
            if bears_grudge(state, member):
                count(state, RuleId.HATE_1)
            if has(member, Trait.STUBBORN):
                count(state, RuleId.CHAR_6 if unit.characters else RuleId.BREAK_3)
    if unit.characters:
        count(state, RuleId.CHAR_5)
    return pass_leadership(state, unit, RuleId.MELEE_3, Stat.BREAK_TEST, NOBODY, -unit.margin)


@rule
def take_break_tests(state: State) -> None:
    """MELEE-3: settle every combat before anyone runs, and only then PANIC-2."""
    for number in ranked(state):
        unit = state.units[number]
        unit.breaks_from = NOBODY
        if has_footprint(unit) and unit.margin < 0 and unit.engaged and not _stands_firm(state, unit):
            unnerve_friends(state, unit)
            unit.breaks_from = _main_opponent(state, unit)
    for number in ranked(state):
        unit = state.units[number]
        if unit.breaks_from != NOBODY:
            rout(state, unit, unit.breaks_from)
        if unit.unnerved:
            unit.unnerved, unit.panic_due, state.unsettled = False, RuleId.PANIC_2, True
