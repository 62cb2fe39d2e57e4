"""Taking units off the table."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Fate, Harm, Moment
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.contact import disengage, engage
from dreadfield.engine.rules.core.kinds import points_left
from dreadfield.engine.rules.core.log import log_event, log_remark
from dreadfield.engine.rules.core.ranks import ranked_party
from dreadfield.engine.rules.core.terms import log_loss
from dreadfield.engine.rules.core.units import alive, among, enemies_of, has_footprint, party, units_of
from dreadfield.engine.rules.house.moments import note_moment
from dreadfield.engine.rules.movement.characters import step_out
from dreadfield.engine.rules.movement.movement import vacate


@rule
def remove(state: State, member: Unit, fate: Fate) -> None:
    """One squad or character leaves the battle. PANIC-5: all test if it is the general, killed to the last model."""
    if not has_footprint(member):
        state.units[member.host].characters -= 1
    disengage(state, member)
    vacate(state, member)
    member.host, member.fate, member.models = NOBODY, fate, 0
    member.hidden = member.overwatch = member.holds_stun = False
    member.burning = member.stunned = member.asleep = member.just_lost = 0
    for model in range(member.full_models):
        member.wounds_left[model] = 0
    state.unsettled = True
    if fate == Fate.KILLED and not member.sleeping:
        note_moment(state, member, Moment.DESTROYED)
    if member.general and fate == Fate.KILLED and not member.sleeping and state.rules.panic_at_slain_general:
        log_event(state, RuleId.NONE, EventKind.GENERAL_SLAIN, member.id)
        for friend in units_of(state, member.side):
            friend.leaderless = True


@rule
def remove_party(state: State, unit: Unit, fate: Fate) -> None:
    """CHAR-2: characters share the fate of their squad. The event just logged is told what they are all worth."""
    if state.log.on:
        points = 0.0
        for member in party(state, unit):
            points += unscored(member) if member.host == unit.id else 0.0
        log_loss(state, unit.side, points)
    for number in ranked_party(state, unit):
        if state.units[number].host == unit.id and number != unit.id:
            remove(state, state.units[number], fate)
    remove(state, unit, fate)


@rule
def unscored(member: Unit) -> float:
    """The points in it that the log has yet to give. As in `forfeit`, a casualty is priced as an ordinary model."""
    return member.points * member.just_lost + points_left(member)


@rule
def report_losses(state: State, member: Unit) -> None:
    """The last of its models are left for `bury` to report."""
    if member.just_lost and member.models:
        log_event(state, RuleId.CORE_9, EventKind.LOSES, member.id, NOBODY, member.just_lost)
        log_loss(state, member.side, member.points * member.just_lost)
        member.just_lost = 0


@rule
def bury(state: State, member: Unit) -> bool:
    """Remove a unit that has no models left. True if no character is left in its place either."""
    log_event(state, RuleId.CORE_9, EventKind.DESTROYED, member.id)
    log_loss(state, member.side, unscored(member))
    heir = NOBODY
    for number in ranked_party(state, member):
        character = state.units[number]
        if character.host == member.id and character.id != member.id:
            if member.dazed:
                character.dazed, character.raging, character.ordered = True, False, member.ordered
            if character.models == 0:
                log_event(state, RuleId.CORE_9, EventKind.DESTROYED, character.id)
                log_loss(state, member.side, unscored(character))
                remove(state, character, Fate.KILLED)
            elif heir == NOBODY:
                heir = character.id
            elif not step_out(state, character, member.facing):
                log_remark(state, RuleId.CHAR_2, EventKind.LEAVES_TABLE, character.id)
                log_loss(state, member.side, unscored(character))
                remove(state, character, Fate.FLED)
    if heir != NOBODY:
        _take_over(state, state.units[heir], member)
    remove(state, member, Fate.KILLED)
    return heir == NOBODY


@rule
def _take_over(state: State, heir: Unit, squad: Unit) -> None:
    """A character that outlives its squad keeps the squad's ground, its foes and its state of mind."""
    heir.host, squad.characters = heir.id, 0
    heir.broken, heir.broke_on, heir.terrified = squad.broken, squad.broke_on, squad.terrified
    heir.facing, heir.last_seen = squad.facing, squad.last_seen
    heir.ordered, heir.charged, heir.cowed, heir.margin = squad.ordered, squad.charged, squad.cowed, squad.margin
    heir.has_fired |= squad.has_fired
    heir.moved |= squad.moved
    heir.ap = 0 if squad.charged else heir.ap
    heir.unnerved, heir.dreads, heir.struck_by = squad.unnerved, squad.dreads, squad.struck_by
    heir.panic_due, heir.leaderless = squad.panic_due, squad.leaderless
    heir.fear_tested, heir.losses_tested = squad.fear_tested, squad.losses_tested
    heir.began_with, heir.shot_by = squad.began_with, squad.shot_by
    for harm in range(Harm.MELEE + 1):
        heir.losses[harm] = squad.losses[harm]
    building = squad.building
    if building != NOWHERE:
        vacate(state, squad)
        heir.building, state.sites[building].occupant = building, heir.id
    for enemy in enemies_of(state, squad):
        if alive(enemy) and among(squad.contacts, enemy):
            engage(state, heir, enemy)
            enemy.fought |= (1 << heir.slot) if among(enemy.fought, squad) else 0
    heir.fought, heir.arc = squad.fought, squad.arc
