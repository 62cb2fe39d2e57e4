"""COMMAND: the commander's actions, and the crew's spotting."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import CREW, Ground, Role, Trait
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.dice import d100_test, target_number, wins_opposed
from dreadfield.engine.rules.core.log import log_event, log_test
from dreadfield.engine.rules.core.modifiers import agility, willpower
from dreadfield.engine.rules.core.ranks import ranked_side
from dreadfield.engine.rules.core.stack import offer
from dreadfield.engine.rules.core.terms import log_part, trait_term
from dreadfield.engine.rules.core.terrain import in_sight, sees, sites_of
from dreadfield.engine.rules.core.units import among, enemies_of, has, has_footprint, party, units_of, within
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.movement.mines import find_mines
from dreadfield.engine.rules.psychology.fear import dread_caused, own_dread
from dreadfield.engine.rules.vehicles.crew import Duty, always, react, skill_test


@rule
def any_hidden(state: State, tank: Unit, vehicles: bool) -> bool:
    """CORE-11: that a unit is hidden is public; only its place is not."""
    for enemy in enemies_of(state, tank):
        if enemy.hidden and enemy.is_vehicle == vehicles:
            return True
    return False


@rule
def _vox_is_shut(state: State, tank: Unit) -> bool:
    return not tank.vehicle.vox


@rule
def _open_vox(state: State, tank: Unit) -> None:
    """COMMAND-3: he gets on the friendly net."""
    commander, modifier = tank.vehicle.crew[Role.COMMANDER], state.rules.vox_modifier
    tank.vehicle.vox = skill_test(state, tank, commander, RuleId.COMMAND_3, commander.tech_use, modifier) > 0


@rule
def _tap_comms(state: State, tank: Unit) -> None:
    """COMMAND-4: he listens to the enemy, through next turn."""
    commander = tank.vehicle.crew[Role.COMMANDER]
    if skill_test(state, tank, commander, RuleId.COMMAND_4, commander.tech_use, state.rules.tap_modifier) > 0:
        tank.vehicle.tapped_until = state.turn + 1


@rule
def follows(state: State, unit: Unit, tank: Unit) -> bool:
    """COMMAND-1: followers are the crew and, with the vox link, friends within 12"."""
    return unit.id == tank.id or (
        tank.vehicle.vox and has_footprint(unit) and within(unit, tank, state.rules.vox_range)
    )


@rule
def _inspire(state: State, tank: Unit) -> None:
    """COMMAND-1: followers get +10 on their next test."""
    commander = tank.vehicle.crew[Role.COMMANDER]
    if skill_test(state, tank, commander, RuleId.COMMAND_1, commander.command, state.rules.inspire_modifier) > 0:
        for friend in units_of(state, tank.side):
            if follows(state, friend, tank):
                friend.inspired = not friend.is_vehicle
                for role in range(1 if friend.id == tank.id else 0, CREW):
                    friend.vehicle.crew[role].inspired = friend.vehicle.crew[role].wounds > 0


@rule
def offer_terrify(state: State, tank: Unit, cause: Unit, follower: Unit) -> None:
    ready = has_footprint(tank) and tank.vehicle.crew[Role.COMMANDER].reaction
    if ready and follows(state, follower, tank) and not among(follower.unafraid_of, cause):
        offer(state, Verb.HOLD)
        offer(state, Verb.TERRIFY)


@rule
def terrify(state: State, tank: Unit, cause: Unit) -> None:
    """COMMAND-2: Command against the cause's Willpower, each +10 a level of Fear. If he wins, they ignore it."""
    commander = tank.vehicle.crew[Role.COMMANDER]
    react(commander)
    result = skill_test(state, tank, commander, RuleId.COMMAND_2, commander.command, 10 * dread_caused(state, tank))
    dread, will, causes = dread_caused(state, cause), 0, 1 << cause.slot
    for member in party(state, cause):  # CHAR-1: the cause may be a character in the squad.
        if (member.host == cause.id or member.id == cause.id) and own_dread(state, member) == dread:
            will, causes = max(will, willpower(state, member)), causes | 1 << member.slot
    target = target_number(state, will, 10 * dread)
    opposed = d100_test(state, target)
    log_test(state, RuleId.COMMAND_2, EventKind.OPPOSED_TEST, cause.id, tank.id, target, opposed > 0)
    if wins_opposed(result, opposed):
        log_event(state, RuleId.COMMAND_2, EventKind.TERRIFIES, tank.id, cause.id)
        for friend in units_of(state, tank.side):
            if follows(state, friend, tank):
                for member in party(state, friend):
                    member.unafraid_of |= causes if member.host == friend.id else 0


@rule
def look(state: State, tank: Unit, role: int, rule_id: RuleId, modifier: int, paranoia: int = 0) -> int:
    """An Awareness test. COMMAND-4: tapped comms help."""
    crewman = tank.vehicle.crew[role]
    tapped = state.rules.tap_spotting_bonus if tank.vehicle.tapped_until >= state.turn else 0
    result = skill_test(state, tank, crewman, rule_id, crewman.awareness, modifier + tapped + paranoia)
    log_part(state, Term.TAPPED, tapped)
    log_part(state, trait_term(Trait.PARANOIA), paranoia)
    return result


@rule
def try_to_spot(state: State, tank: Unit, enemy: Unit, rule_id: RuleId, awareness: int) -> None:
    """Awareness against the Stealth of a hidden enemy in sight. CORE-3: Stealth is Agility, less its size."""
    if awareness > 0 and enemy.hidden and has_footprint(enemy) and sees(state, tank, enemy):
        target = target_number(state, agility(state, enemy), -enemy.bulk)
        stealth = d100_test(state, target)
        log_test(state, rule_id, EventKind.OPPOSED_TEST, enemy.id, tank.id, target, stealth > 0)
        if wins_opposed(awareness, stealth):
            reveal(state, enemy, rule_id, tank.id)


@rule
def _paranoia(state: State, tank: Unit) -> int:
    return state.rules.paranoia_bonus if has(tank, Trait.PARANOIA) else 0


@rule
def _look_out(state: State, tank: Unit, vehicles: bool, rule_id: RuleId, modifier: int) -> None:
    result = look(state, tank, Role.COMMANDER, rule_id, modifier, 0 if vehicles else _paranoia(state, tank))
    for number in ranked_side(state, 1 - tank.side):
        if state.units[number].is_vehicle == vehicles:
            try_to_spot(state, tank, state.units[number], rule_id, result)


@rule
def _vehicles_hide(state: State, tank: Unit) -> bool:
    return any_hidden(state, tank, True)


@rule
def _spot_vehicles(state: State, tank: Unit) -> None:
    """COMMAND-5: Awareness against the Stealth of hidden vehicles."""
    _look_out(state, tank, True, RuleId.COMMAND_5, state.rules.acquire_modifier)


@rule
def _troops_hide(state: State, tank: Unit) -> bool:
    return any_hidden(state, tank, False)


@rule
def _spot_ambush(state: State, tank: Unit) -> None:
    """COMMAND-6: the same for hidden troops, helped by Paranoia."""
    _look_out(state, tank, False, RuleId.COMMAND_6, state.rules.ambush_modifier)


@rule
def _spot_mines(state: State, tank: Unit) -> None:
    """COMMAND-7: an Awareness test, helped by Paranoia, finds the mines in sight."""
    if look(state, tank, Role.COMMANDER, RuleId.COMMAND_7, state.rules.mines_modifier, _paranoia(state, tank)) > 0:
        for mines in sites_of(state, Ground.MINEFIELD, Ground.MINEFIELD):
            if in_sight(state, tank.at, mines.at):
                find_mines(state, tank, mines, RuleId.COMMAND_7)


COMMANDS = {
    Verb.OPEN_VOX: Duty(_vox_is_shut, _open_vox),
    Verb.TAP_COMMS: Duty(always, _tap_comms),
    Verb.SPOT_VEHICLES: Duty(_vehicles_hide, _spot_vehicles),
    Verb.INSPIRE: Duty(always, _inspire),
    Verb.SPOT_MINES: Duty(always, _spot_mines),
    Verb.SPOT_AMBUSH: Duty(_troops_hide, _spot_ambush),
}
