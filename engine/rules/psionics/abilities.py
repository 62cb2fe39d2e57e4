"""What each ability can be aimed at, and what it does when it works. The tables are at the end."""

from collections.abc import Callable
from typing import NamedTuple

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.dispatch import dispatch
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Arc, Door, Ground, Nature, Step, Trait
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verb_rows import HALF
from dreadfield.engine.model.verbs import AT_SITES, AT_UNITS, UNAIMED, Verb
from dreadfield.engine.rules.combat.damage import NO_ARMOUR, hurt_unit
from dreadfield.engine.rules.core.dice import roll, roll_sum
from dreadfield.engine.rules.core.geometry import outside_box
from dreadfield.engine.rules.core.kinds import bring_back, fallen_of, kind_at, kind_count, kind_of
from dreadfield.engine.rules.core.log import count, log_event, log_remark, log_secret
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.terms import log_bonus, log_loss, log_term
from dreadfield.engine.rules.core.terrain import doorstep, in_sight, sites_of
from dreadfield.engine.rules.core.units import (
    arc_toward,
    body_of,
    enemies_of,
    has_footprint,
    party,
)
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.movement.mines import find_mines
from dreadfield.engine.rules.movement.pathfinding import shut_in
from dreadfield.engine.rules.psionics.reach import in_range
from dreadfield.engine.rules.psionics.sleep import put_to_sleep
from dreadfield.engine.rules.vehicles.damage import hit_vehicle, hurt_crewman


class Handlers(NamedTuple):
    suits: Callable[..., bool]
    """Whether a target is of the right kind, and in range."""
    works: Callable[..., None]


@rule
def _may_attack(state: State, psychic: Unit, target: Unit) -> bool:
    rules = state.rules
    reach = rules.psi_attack_range if has_footprint(target) else min(rules.psi_attack_range, rules.psi_pick_out_range)
    return (target.nature == Nature.LIVING or target.is_vehicle) and in_range(state, psychic, target, reach)


@rule
def _attack(state: State, psychic: Unit, target: Unit) -> None:
    """PSI-ATTACK: one living model takes 3D6 + level, with no armour. TANK-3: a hull is no protection."""
    damage = roll_sum(state, state.rules.psi_attack_dice, 6) + psychic.psi_level
    log_event(state, RuleId.PSI_ATTACK, EventKind.PSI_DAMAGE, psychic.id, target.id, damage)
    log_bonus(state, Term.PSI_LEVEL, psychic.psi_level)
    if target.is_vehicle:
        count(state, RuleId.TANK_3)
        hurt_crewman(state, target, state.spell.crewman, damage)
    else:
        hurt_unit(state, target, damage, NO_ARMOUR)


@rule
def _may_fog(state: State, psychic: Unit, target: Unit) -> bool:
    return has_footprint(target) and in_range(state, psychic, target, state.rules.psi_range)


@rule
def _fog(state: State, psychic: Unit, target: Unit) -> None:
    """PSI-FOG: at most 3 action points this turn; for a crew, one half action each."""
    log_event(state, RuleId.PSI_FOG, EventKind.FOGGED, target.id, psychic.id)
    for member in party(state, target):
        if member.host == target.id:
            member.fogged, member.ap = True, min(member.ap, state.rules.fog_action_points)
    for crewman in target.vehicle.crew:
        crewman.halves = min(crewman.halves, HALF)


@rule
def _may_bless(state: State, psychic: Unit, target: Unit) -> bool:
    return not target.is_vehicle and in_range(state, psychic, target, state.rules.psi_range)


@rule
def _bless(state: State, psychic: Unit, target: Unit) -> None:
    """PSI-BLESS: a character, or a squad with its characters, for this turn."""
    log_event(state, RuleId.PSI_BLESS, EventKind.BLESSED, target.id, psychic.id)
    for member in party(state, target):
        if member.host == target.id or member.id == target.id:
            member.traits |= 1 << Trait.BLESSED


@rule
def fallen(member: Unit) -> int:
    """PSI-HEAL: casualties that could still be brought back."""
    return member.full_models - member.models - member.sleeping - member.captured - member.past_help


@rule
def wounded_model(member: Unit) -> int:
    for model in range(member.full_models):
        if 0 < member.wounds_left[model] < kind_of(member, model).wounds:
            return model
    return NOBODY


@rule
def _may_heal(state: State, psychic: Unit, target: Unit) -> bool:
    hurt = fallen(target) > 0 or wounded_model(target) != NOBODY
    return hurt and target.nature == Nature.LIVING and in_range(state, psychic, target, state.rules.psi_range)


@rule
def _last_to_fall(state: State, squad: Unit) -> int:
    """The kind of model that Healing brings back: members before ordinary models."""
    number = kind_count(squad) - 1
    while number and not fallen_of(state, squad, number):
        number -= 1
    return number


@rule
def _heal(state: State, psychic: Unit, target: Unit) -> None:
    """PSI-HEAL: on a 1 the casualty is past help; on 4+ a fallen model returns, or else a wound is restored."""
    result = roll(state, 6)
    if result >= state.rules.healing_roll:
        log_event(state, RuleId.PSI_HEAL, EventKind.HEALED, target.id, psychic.id)
        if fallen(target):
            number = _last_to_fall(state, target)
            log_loss(state, target.side, -kind_at(target, number).points)
            bring_back(target, number, 1)
        else:
            target.wounds_left[wounded_model(target)] += 1
    elif result == 1 and fallen(target):
        target.past_help += 1
        log_event(state, RuleId.PSI_HEAL, EventKind.PAST_HELP, target.id, psychic.id)
    else:
        log_event(state, RuleId.PSI_HEAL, EventKind.UNHEALED, target.id, psychic.id)
    log_term(state, Term.NEEDED, state.rules.healing_roll)


@rule
def _may_scan(state: State, psychic: Unit, number: int) -> bool:
    site = state.sites[number]
    return site.ground != Ground.CRATE or not site.known[psychic.side]


@rule
def _scan(state: State, psychic: Unit, number: int) -> None:
    """PSI-SCAN: shows what a crate holds, and reveals the troops and mines that touch the place."""
    site = state.sites[number]
    log_event(state, RuleId.PSI_SCAN, EventKind.SCANS, psychic.id, NOBODY, number)
    site.known[psychic.side], told = True, state.log.seen
    if site.ground == Ground.CRATE:
        log_secret(
            state, RuleId.PSI_SCAN, EventKind.SCAN_PRIZE if site.prize else EventKind.SCAN_EMPTY, psychic.id, number
        )
    for enemy in enemies_of(state, psychic):
        walled_off = enemy.building != NOWHERE and enemy.building != number
        if has_footprint(enemy) and not walled_off and outside_box(enemy.at, site.at, site.half) <= enemy.radius:
            reveal(state, enemy, RuleId.PSI_SCAN, psychic.id)
    for mines in sites_of(state, Ground.MINEFIELD, Ground.MINEFIELD):
        if outside_box(mines.at, site.at, site.half + mines.half) <= 0:
            find_mines(state, psychic, mines, RuleId.PSI_SCAN)
    if state.log.seen == told:
        log_remark(state, RuleId.PSI_SCAN, EventKind.SCAN_NOTHING, psychic.id, NOBODY, number)


@rule
def _ready_stun(state: State, psychic: Unit) -> None:
    push(state, Step.TIME_STUN, psychic.id)


@rule
def _may_hypnotise(state: State, psychic: Unit, target: Unit) -> bool:
    body = body_of(state, target)
    if target.nature != Nature.LIVING or target.asleep or arc_toward(body_of(state, psychic), body.at) != Arc.FRONT:
        return False
    free = has_footprint(target) or not shut_in(state, body)
    return free and in_range(state, psychic, target, state.rules.hypno_range)


@rule
def _may_jinx(state: State, psychic: Unit, target: Unit) -> bool:
    return target.nature == Nature.MACHINE and in_range(state, psychic, target, state.rules.psi_range)


@rule
def _jinx(state: State, psychic: Unit, machine: Unit) -> None:
    """PSI-JINX: a machine takes 3D6 + level, past its armour."""
    damage = roll_sum(state, state.rules.jinx_dice, 6) + psychic.psi_level
    penetration = 0 if state.rules.armour_stops_jinx else NO_ARMOUR
    log_event(state, RuleId.PSI_JINX, EventKind.PSI_DAMAGE, psychic.id, machine.id, damage)
    log_bonus(state, Term.PSI_LEVEL, psychic.psi_level)
    if machine.is_vehicle:
        hit_vehicle(state, machine, damage, penetration)
    else:
        hurt_unit(state, machine, damage, penetration)


_DOOR_LEFT = Verb.column({Verb.CAST_JINX: Door.DESTROYED, Verb.CAST_SEAL: Door.SEALED, Verb.CAST_OPEN: Door.OPEN})
_DOOR_EVENT = Door.column(
    {Door.OPEN: EventKind.DOOR_OPENS, Door.SEALED: EventKind.DOOR_SEALED, Door.DESTROYED: EventKind.DOOR_DESTROYED}
)


@rule
def _may_jinx_door(state: State, psychic: Unit, number: int, ability: int) -> bool:
    site = state.sites[number]
    if site.ground != Ground.BUILDING or site.door == Door.DESTROYED or site.door == _DOOR_LEFT[ability]:
        return False
    return in_sight(state, body_of(state, psychic).at, doorstep(site, 0.0))


@rule
def _jinx_door(state: State, psychic: Unit, number: int, ability: int) -> None:
    """PSI-JINX: a door is opened or sealed if that was declared, and otherwise destroyed."""
    door = state.sites[number].door = _DOOR_LEFT[ability]
    log_event(state, RuleId.PSI_JINX, _DOOR_EVENT[door], psychic.id, NOBODY, number)


@rule
def _extra_power(state: State, psychic: Unit) -> None:
    """PSI-POWER: its level on everything for this turn, with no limit of 3 action points; then D4 turns drained."""
    psychic.traits |= 1 << Trait.EMPOWERED
    psychic.ap = state.spell.spare_ap + psychic.psi_level
    if psychic.fogged:
        psychic.ap = min(psychic.ap, state.rules.fog_action_points)
    turns = roll(state, 4)
    psychic.drained_until = state.turn + turns
    log_event(state, RuleId.PSI_POWER, EventKind.EMPOWERED, psychic.id, NOBODY, turns)


@rule
def _guide_shots(state: State, psychic: Unit) -> None:
    """PSI-GUIDE: its level to hit and on damage, and more range, for this turn."""
    psychic.traits |= 1 << Trait.GUIDED
    log_event(state, RuleId.PSI_GUIDE, EventKind.GUIDED, psychic.id)


_ON_UNITS = {
    Verb.CAST_ATTACK: Handlers(_may_attack, _attack),
    Verb.CAST_FOG: Handlers(_may_fog, _fog),
    Verb.CAST_BLESS: Handlers(_may_bless, _bless),
    Verb.CAST_HEAL: Handlers(_may_heal, _heal),
    Verb.CAST_HYPNO: Handlers(_may_hypnotise, put_to_sleep),
    Verb.CAST_JINX: Handlers(_may_jinx, _jinx),
}
_ON_SITES = {
    Verb.CAST_SCAN: Handlers(_may_scan, _scan),
    Verb.CAST_JINX: Handlers(_may_jinx_door, _jinx_door),
    Verb.CAST_SEAL: Handlers(_may_jinx_door, _jinx_door),
    Verb.CAST_OPEN: Handlers(_may_jinx_door, _jinx_door),
}
_ON_ITSELF = {Verb.CAST_STUN: _ready_stun, Verb.CAST_POWER: _extra_power, Verb.CAST_GUIDE: _guide_shots}


@dispatch({verb: handlers.suits for verb, handlers in _ON_UNITS.items()}, AT_UNITS)
def suits_unit(state: State, psychic: Unit, target: Unit, ability: int) -> bool:
    raise NotImplementedError


@dispatch({verb: handlers.works for verb, handlers in _ON_UNITS.items()}, AT_UNITS)
def work_on_unit(state: State, psychic: Unit, target: Unit, ability: int) -> None:
    raise NotImplementedError


@dispatch({verb: handlers.suits for verb, handlers in _ON_SITES.items()}, AT_SITES)
def suits_site(state: State, psychic: Unit, number: int, ability: int) -> bool:
    raise NotImplementedError


@dispatch({verb: handlers.works for verb, handlers in _ON_SITES.items()}, AT_SITES)
def work_on_site(state: State, psychic: Unit, number: int, ability: int) -> None:
    raise NotImplementedError


@dispatch(_ON_ITSELF, UNAIMED)
def work_on_itself(state: State, psychic: Unit, ability: int) -> None:
    raise NotImplementedError
