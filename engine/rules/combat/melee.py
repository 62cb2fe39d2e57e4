"""MELEE-1, MELEE-3 and MELEE-5: pairing models off, and who wins a combat."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Arc, Harm, Side, Stat, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.blasts import land_hit_on_vehicle
from dreadfield.engine.rules.combat.damage import begin_attack
from dreadfield.engine.rules.combat.duels import duel
from dreadfield.engine.rules.core.dice import pick_up_dice
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.modifiers import attacks
from dreadfield.engine.rules.core.units import (
    alive,
    all_units,
    among,
    body_of,
    enemies_of,
    has,
    has_footprint,
    headcount,
    party,
    unbreakable,
    units_of,
)
from dreadfield.engine.rules.psychology.flight import rout
from dreadfield.engine.rules.psychology.hatred import bears_grudge
from dreadfield.engine.rules.psychology.leadership import pass_chance, pass_leadership
from dreadfield.engine.rules.psychology.panic import unnerve_friends
from dreadfield.engine.rules.psychology.stupidity import forget_to_fight


@rule
def fight_all_combats(state: State) -> None:
    for member in all_units(state):
        member.idle = member.paired = 0
        if member.dazed and alive(member) and body_of(state, member).contacts:
            forget_to_fight(state, member)
    fought = 0
    for unit in units_of(state, Side.RED):
        if unit.engaged and not among(fought, unit):
            reds, blues = _combat_around(state, unit)
            _declare_result(state, reds, blues, _fight(state, reds, blues))
            fought |= reds
    for unit in all_units(state):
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
def _next_fighter(state: State, side: int, slots: int, gang: int) -> tuple[int, int]:
    """MELEE-1: the next model without a duel, characters first, that can take on so many attackers."""
    for characters in (True, False):
        for member in units_of(state, side):
            if alive(member) and has(member, Trait.CHARACTER) == characters and among(slots, body_of(state, member)):
                limit = state.rules.monster_gang_limit if has(member, Trait.MONSTER) else state.rules.gang_limit
                for model in range(member.full_models if gang < limit else 0):
                    if member.wounds_left[model] and not (member.paired >> model) & 1:
                        return member.id, model
    return NOBODY, 0


@rule
def _pair_off(state: State, side: int, attackers: int, defenders: int, gang: int) -> int:
    """Fight duels until one side has no model to spare. Returns the attackers' lead in wounds."""
    lead = 0
    while True:
        attacker, model = _next_fighter(state, side, attackers, 0)
        defender, foe_model = _next_fighter(state, 1 - side, defenders, gang)
        if attacker == NOBODY or defender == NOBODY:
            return lead
        state.units[attacker].paired |= 1 << model
        state.units[defender].paired |= 1 << foe_model
        lead += duel(state, state.units[attacker], model, state.units[defender], foe_model, gang)


@rule
def _fight(state: State, reds: int, blues: int) -> int:
    """MELEE-1: all pair off, then the spare models gang up, in waves. Returns red's lead in wounds."""
    lead = _pair_off(state, Side.RED, reds, blues, 0)
    red_has_spares = _next_fighter(state, Side.RED, reds, 0)[0] != NOBODY
    side, many, few = (Side.RED, reds, blues) if red_has_spares else (Side.BLUE, blues, reds)
    for gang in range(1, max(state.rules.gang_limit, state.rules.monster_gang_limit)):
        if _next_fighter(state, side, many, 0)[0] == NOBODY:
            break
        for defender in units_of(state, 1 - side):
            if alive(defender) and among(few, body_of(state, defender)):
                defender.paired = 0
        lead += _pair_off(state, side, many, few, gang) * (1 if red_has_spares else -1)
    return lead


@rule
def _standing(state: State, side: int, slots: int) -> tuple[int, int, int]:
    """A side's models in a combat, its bonus for a flank and a rear, and a unit to name it by."""
    models, flank, rear, leader = 0, 0, 0, NOBODY
    for unit in units_of(state, side):
        if among(slots, unit):
            left = headcount(state, unit)
            models += left
            flank = state.rules.flank_bonus if left and unit.arc == Arc.FLANK else flank
            rear = state.rules.rear_bonus if left and unit.arc == Arc.REAR else rear
            leader = unit.id if leader == NOBODY else leader
    return models, flank + rear, leader


@rule
def _declare_result(state: State, reds: int, blues: int, wounds: int) -> None:
    """MELEE-3: wounds caused, +1 for more models, +1 for a flank, +2 for a rear. A side left alone has won."""
    red_models, red_bonus, red = _standing(state, Side.RED, reds)
    blue_models, blue_bonus, blue = _standing(state, Side.BLUE, blues)
    lead = wounds + red_bonus - blue_bonus + state.rules.outnumber_bonus * max(-1, min(1, red_models - blue_models))
    if red_models == 0 or blue_models == 0:
        lead = max(1, lead) if red_models else min(-1, lead)
    for unit in all_units(state):
        if among(reds if unit.side == Side.RED else blues, unit):
            unit.margin = lead if unit.side == Side.RED else -lead
    pick_up_dice(state)
    log_event(
        state,
        RuleId.MELEE_3,
        EventKind.COMBAT_WON,
        red if lead >= 0 else blue,
        blue if lead >= 0 else red,
        abs(lead),
    )


@rule
def _hack_at_vehicle(state: State, unit: Unit) -> None:
    """MELEE-5: each Attack hits the facing in contact."""
    for tank in enemies_of(state, unit):
        if among(unit.contacts, tank):
            log_event(state, RuleId.MELEE_5, EventKind.HACKS, unit.id, tank.id)
            begin_attack(state, unit.id, tank.id, Harm.MELEE)
            for member in party(state, unit):
                for model in range(member.full_models if member.host == unit.id else 0):
                    if member.wounds_left[model] and not ((member.idle | member.stunned) >> model) & 1:
                        for _ in range(attacks(state, member)):
                            pick_up_dice(state)
                            land_hit_on_vehicle(state, member, state.weapons[member.blade], tank)
            return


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
    for unit in all_units(state):
        unit.breaks_from = NOBODY
        if has_footprint(unit) and unit.margin < 0 and unit.engaged and not _stands_firm(state, unit):
            unnerve_friends(state, unit)
            for enemy in enemies_of(state, unit):
                if among(unit.contacts, enemy) and not enemy.is_vehicle:
                    unit.breaks_from = enemy.id
    for unit in all_units(state):
        if unit.breaks_from != NOBODY:
            rout(state, unit, unit.breaks_from)
        if unit.unnerved:
            unit.unnerved, unit.panic_due, state.unsettled = False, RuleId.PANIC_2, True
