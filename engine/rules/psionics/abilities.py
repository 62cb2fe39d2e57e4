"""What each ability does when it works."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Door, Ground, Harm, Step, Trait
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.damage import NO_ARMOUR, begin_attack, hurt_unit
from dreadfield.engine.rules.core.dice import pick_up_dice, roll, roll_sum
from dreadfield.engine.rules.core.geometry import HAIR, length, outside_box
from dreadfield.engine.rules.core.log import count, log_event
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.terrain import sites_of
from dreadfield.engine.rules.core.units import BASE, alive, body_of, enemies_of, has_footprint, model_at, party, within
from dreadfield.engine.rules.movement.hiding import reveal
from dreadfield.engine.rules.movement.mines import find_mines
from dreadfield.engine.rules.psionics.sleep import put_to_sleep, return_model
from dreadfield.engine.rules.psionics.targets import fallen, wounded_model
from dreadfield.engine.rules.vehicles.crew import HALF
from dreadfield.engine.rules.vehicles.damage import hit_vehicle, hurt_crewman


@rule
def work_spell(state: State) -> None:
    spell = state.spell
    psychic, ability = state.units[spell.caster], spell.ability
    pick_up_dice(state)
    if spell.site != NOWHERE:
        if ability == Verb.CAST_SCAN:
            _scan(state, psychic, spell.site)
        else:
            _jinx_door(state, psychic, spell.site, ability)
    elif ability == Verb.CAST_STUN:
        push(state, Step.TIME_STUN, psychic.id)
    elif ability == Verb.CAST_POWER:
        _extra_power(state, psychic)
    elif ability == Verb.CAST_GUIDE:
        psychic.traits |= 1 << Trait.GUIDED
        log_event(state, RuleId.PSI_GUIDE, EventKind.GUIDED, psychic.id)
    elif alive(state.units[spell.target]):
        _work_on(state, psychic, ability, state.units[spell.target])


@rule
def _work_on(state: State, psychic: Unit, ability: Verb, target: Unit) -> None:
    begin_attack(state, psychic.id, target.id, Harm.SHOT_OR_SPELL)
    if ability == Verb.CAST_ATTACK:
        _attack(state, psychic, target)
    elif ability == Verb.CAST_FOG:
        _fog(state, psychic, target)
    elif ability == Verb.CAST_BLESS:
        _bless(state, psychic, target)
    elif ability == Verb.CAST_HEAL:
        _heal(state, psychic, target)
    elif ability == Verb.CAST_HYPNO:
        put_to_sleep(state, psychic, target)
    else:
        _jinx(state, psychic, target)


@rule
def _attack(state: State, psychic: Unit, target: Unit) -> None:
    """PSI-ATTACK: one living model takes 3D6 + level, with no armour. TANK-3: a hull is no protection."""
    damage = roll_sum(state, state.rules.psi_attack_dice, 6) + psychic.psi_level
    log_event(state, RuleId.PSI_ATTACK, EventKind.PSI_DAMAGE, psychic.id, target.id, damage)
    if target.is_vehicle:
        count(state, RuleId.TANK_3)
        hurt_crewman(state, target, state.spell.crewman, damage)
    else:
        hurt_unit(state, target, damage, NO_ARMOUR)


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
def _bless(state: State, psychic: Unit, target: Unit) -> None:
    """PSI-BLESS: a character, or a squad with its characters, for this turn."""
    log_event(state, RuleId.PSI_BLESS, EventKind.BLESSED, target.id, psychic.id)
    for member in party(state, target):
        if member.host == target.id or member.id == target.id:
            member.traits |= 1 << Trait.BLESSED


@rule
def _heal(state: State, psychic: Unit, target: Unit) -> None:
    """PSI-HEAL: on a 1 the casualty is past help; on 4+ a fallen model returns, or else a wound is restored."""
    result = roll(state, 6)
    if result >= state.rules.healing_roll:
        if fallen(target):
            return_model(target, 1)
        else:
            target.wounds_left[wounded_model(target)] += 1
        log_event(state, RuleId.PSI_HEAL, EventKind.HEALED, target.id, psychic.id)
    elif result == 1 and fallen(target):
        target.past_help += 1
        log_event(state, RuleId.PSI_HEAL, EventKind.PAST_HELP, target.id, psychic.id)
    else:
        log_event(state, RuleId.PSI_HEAL, EventKind.UNHEALED, target.id, psychic.id)


@rule
def _scan(state: State, psychic: Unit, number: int) -> None:
    """PSI-SCAN: shows what a crate holds, and reveals the troops and mines that touch the place."""
    site = state.sites[number]
    log_event(state, RuleId.PSI_SCAN, EventKind.SCANS, psychic.id, NOBODY, number)
    site.known[psychic.side] = True
    for enemy in enemies_of(state, psychic):
        walled_off = enemy.building != NOWHERE and enemy.building != number
        if has_footprint(enemy) and not walled_off and outside_box(enemy.at, site.at, site.half) <= enemy.radius:
            reveal(state, enemy, RuleId.PSI_SCAN, psychic.id)
    for mines in sites_of(state, Ground.MINEFIELD, Ground.MINEFIELD):
        if outside_box(mines.at, site.at, site.half + mines.half) <= 0:
            find_mines(state, psychic, mines, RuleId.PSI_SCAN)


@rule
def stun(state: State, psychic: Unit) -> None:
    """PSI-STUN: every enemy model within 2" is knocked down for the turn. Friends and vehicles are unharmed."""
    psychic.holds_stun = False
    caster = body_of(state, psychic)
    log_event(state, RuleId.PSI_STUN, EventKind.STUN, psychic.id)
    for enemy in enemies_of(state, psychic):
        if alive(enemy) and not enemy.is_vehicle and within(caster, body_of(state, enemy), state.rules.stun_range):
            reach = caster.radius + state.rules.stun_range + BASE
            down = 0
            for model in range(enemy.full_models):
                near = enemy.full_models == 1 or length(model_at(enemy, model) - caster.at) <= reach + HAIR
                if enemy.wounds_left[model] and near:
                    enemy.stunned |= 1 << model
                    down += 1
            if down:
                reveal(state, enemy)
                log_event(state, RuleId.PSI_STUN, EventKind.STUNNED, enemy.id, psychic.id, down)


@rule
def _jinx(state: State, psychic: Unit, machine: Unit) -> None:
    """PSI-JINX: a machine takes 3D6 + level, past its armour."""
    damage = roll_sum(state, state.rules.jinx_dice, 6) + psychic.psi_level
    penetration = 0 if state.rules.armour_stops_jinx else NO_ARMOUR
    log_event(state, RuleId.PSI_JINX, EventKind.PSI_DAMAGE, psychic.id, machine.id, damage)
    if machine.is_vehicle:
        hit_vehicle(state, machine, damage, penetration)
    else:
        hurt_unit(state, machine, damage, penetration)


@rule
def _jinx_door(state: State, psychic: Unit, number: int, ability: Verb) -> None:
    """PSI-JINX: a door is opened or sealed if that was declared, and otherwise destroyed."""
    door = Door.OPEN if ability == Verb.CAST_OPEN else Door.SEALED if ability == Verb.CAST_SEAL else Door.DESTROYED
    state.sites[number].door = door
    kind = (
        EventKind.DOOR_OPENS
        if door == Door.OPEN
        else EventKind.DOOR_SEALED
        if door == Door.SEALED
        else EventKind.DOOR_DESTROYED
    )
    log_event(state, RuleId.PSI_JINX, kind, psychic.id, NOBODY, number)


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
