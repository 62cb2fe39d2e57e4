"""What must hold of a battle whenever the engine waits for a player.

`flaw_in` is safe on any bytes: each check reads only through indices that an earlier one has passed.
"""

from enum import auto

from dreadfield.engine.jit.compiler import rule, shared_kernel
from dreadfield.engine.jit.records import Named, Point
from dreadfield.engine.model.enums import IS_QUESTION, NOBODY, NOWHERE, Fate, Ground, Result, Role, Shell, Step, Trait
from dreadfield.engine.model.state import (
    MAX_FRAMES,
    MAX_HOUSE_TRAITS,
    MAX_KINDS,
    MAX_MODELS,
    MAX_OBJECTIVES,
    MAX_OFFERS,
    MAX_SITES,
    MAX_TURNS,
    MAX_UNITS,
    Frame,
    State,
    Unit,
)
from dreadfield.engine.model.verbs import IS_ABILITY, IS_MANOEUVRE, Verb
from dreadfield.engine.rules.core.geometry import length, outside_box
from dreadfield.engine.rules.core.kinds import fallen_of, kind_at, kind_count, kind_of, present
from dreadfield.engine.rules.core.terrain import off_table, sites_of
from dreadfield.engine.rules.core.units import alive, all_units, among, enemies_of, has, has_footprint, units_of
from dreadfield.engine.rules.house.triggers import trigger_is_due

_SLACK = 1e-4
_GRANTABLE = sum(1 << trait for trait in Trait if trait.row.grantable)
_VERBS, _STEPS = len(Verb), len(Step)


class Flaw(Named):
    NONE = 0
    ROSTER = auto()
    CLOCK = auto()
    SITE = auto()
    NO_SUCH_UNIT = auto()
    HOST = auto()
    MODELS = auto()
    COUNTER = auto()
    VEHICLE = auto()
    PLACE = auto()
    GARRISON = auto()
    OVERLAP = auto()
    CONTACT = auto()
    SLEEPER = auto()
    STACK = auto()
    NO_CHOICE = auto()
    OFFER = auto()
    ENDLESS = auto()
    HOUSE_RULE = auto()
    CHAIN = auto()


FLAWS = {
    Flaw.ROSTER: "a side has no units or too many, or they are misnumbered",
    Flaw.CLOCK: "the turn, or the place in it, is impossible",
    Flaw.SITE: "a piece of terrain is out of order, off the table or misshapen",
    Flaw.NO_SUCH_UNIT: "something refers to a unit or a site that does not exist",
    Flaw.HOST: "a character and its squad disagree, or a unit is both fighting and gone",
    Flaw.MODELS: "a unit's models and their wounds do not add up",
    Flaw.COUNTER: "one of a unit's counters is out of range",
    Flaw.VEHICLE: "a vehicle's damage, crew or ammunition is impossible",
    Flaw.PLACE: "a unit is off the table, in a wall or facing nowhere",
    Flaw.GARRISON: "a building and its occupant disagree",
    Flaw.OVERLAP: "two units stand on top of each other",
    Flaw.CONTACT: "two units disagree on whether they are in contact",
    Flaw.SLEEPER: "a squad and its sleepers disagree",
    Flaw.STACK: "a pending step is impossible",
    Flaw.NO_CHOICE: "the player has no choice to make",
    Flaw.OFFER: "a legal action is offered twice, or lies outside the action space",
    Flaw.ENDLESS: "the battle does not end",
    Flaw.HOUSE_RULE: "a unit has used a trait too often, or its granted and applied traits disagree",
    Flaw.CHAIN: "a chain of triggers repeats itself, or is left unfinished",
}


@shared_kernel
def flaw_in(state: State) -> int:
    """The first Flaw of a battle that is freshly dealt, waits for a player or is over. Offers are judged last."""
    if not _rosters_sound(state):
        return Flaw.ROSTER
    if not _clock_sound(state):
        return Flaw.CLOCK
    if not _sites_sound(state):
        return Flaw.SITE
    if not _references_sound(state):
        return Flaw.NO_SUCH_UNIT
    for unit in all_units(state):
        flaw = _flaw_in_unit(state, unit)
        if flaw != Flaw.NONE:
            return flaw
    if not _stack_sound(state):
        return Flaw.STACK
    if not _chain_sound(state):
        return Flaw.CHAIN
    return _flaw_in_offers(state)


@rule
def _rosters_sound(state: State) -> bool:
    starts = state.unit_starts
    if starts[0] != 0 or not (1 <= starts[1] <= MAX_UNITS and 1 <= starts[2] - starts[1] <= MAX_UNITS):
        return False
    for side in range(2):
        for slot, unit in enumerate(units_of(state, side)):
            if unit.side != side or unit.slot != slot or unit.id != starts[side] + slot:
                return False
    return True


@rule
def _clock_sound(state: State) -> bool:
    for side in range(2):
        if state.banked[side] < 0 or not 0 <= state.cursor[side] <= len(units_of(state, side)):
            return False
    return 0 <= state.turn <= state.turns <= MAX_TURNS and state.turns > 0 and not state.unsettled


@rule
def _sites_sound(state: State) -> bool:
    starts = state.site_starts
    for ground in range(Ground.MINEFIELD + 1):
        if starts[0] != 0 or not starts[ground] <= starts[ground + 1] <= MAX_SITES:
            return False
        for site in state.sites[starts[ground] : starts[ground + 1]]:
            shapely = 0 <= site.half.real <= 120 and 0 <= site.half.imag <= 120 and 0 <= site.door_side < 8
            if site.ground != ground or not (shapely and off_table(state, site.at, 0.0) <= _SLACK):
                return False
    return starts[Ground.OBJECTIVE + 1] - starts[Ground.OBJECTIVE] <= MAX_OBJECTIVES


@rule
def _is_unit(state: State, number: int, or_nobody: bool = True) -> bool:
    return 0 <= number < state.unit_starts[2] or (or_nobody and number == NOBODY)


@rule
def _references_sound(state: State) -> bool:
    spell, attack, starts = state.spell, state.attack, state.site_starts
    sound = _is_unit(state, spell.caster, False) and _is_unit(state, spell.roller, False)
    sound &= _is_unit(state, spell.target) and NOWHERE <= spell.site < MAX_SITES
    sound &= _is_unit(state, attack.attacker) and _is_unit(state, attack.wielder) and _is_unit(state, attack.target)
    for sleeper in state.sleepers:
        sound &= _is_unit(state, sleeper.unit, False) and 0 <= sleeper.turns <= 6
    for number in range(starts[Ground.MINEFIELD + 1]):
        occupant = state.sites[number].occupant
        sound &= occupant == NOBODY or (_is_unit(state, occupant) and state.units[occupant].building == number)
    for unit in all_units(state):
        sound &= _is_unit(state, unit.host) and _is_unit(state, unit.dreads)
        sound &= _is_unit(state, unit.shot_by)
        sound &= _is_unit(state, unit.rank, False) and state.by_rank[unit.rank] == unit.id
        sound &= _is_unit(state, unit.struck_by) and _is_unit(state, unit.breaks_from)
        sound &= unit.building == NOWHERE or starts[Ground.BUILDING] <= unit.building < starts[Ground.BUILDING + 1]
    return sound


@rule
def _flaw_in_unit(state: State, unit: Unit) -> int:
    if not _host_sound(state, unit):
        return Flaw.HOST
    if not _models_sound(unit):
        return Flaw.MODELS
    if not _counters_sound(state, unit):
        return Flaw.COUNTER
    if not _house_rules_sound(state, unit):
        return Flaw.HOUSE_RULE
    if not _vehicle_sound(unit):
        return Flaw.VEHICLE
    if not _place_sound(state, unit):
        return Flaw.PLACE
    if unit.building != NOWHERE:
        site = state.sites[unit.building]
        if site.occupant != unit.id or site.at != unit.at or not has_footprint(unit) or unit.is_vehicle:
            return Flaw.GARRISON
    elif has_footprint(unit) and _overlaps(state, unit):
        return Flaw.OVERLAP
    if not _contacts_sound(state, unit):
        return Flaw.CONTACT
    sleeping = 0
    for sleeper in state.sleepers:
        if sleeper.turns and sleeper.unit == unit.id:
            sleeping += 1
            sound = 0 <= sleeper.kind < kind_count(unit) and 0 < sleeper.wounds <= kind_at(unit, sleeper.kind).wounds
            if not (sound and off_table(state, sleeper.at, 0.0) < 240):
                return Flaw.SLEEPER
    if sleeping != unit.sleeping:
        return Flaw.SLEEPER
    return Flaw.NONE if _kinds_sound(state, unit) else Flaw.MODELS


@rule
def _kinds_sound(state: State, unit: Unit) -> bool:
    """No kind has more models than it began with, and no trait outlives the models that bore it."""
    captives, lost = 0, ~unit.granted
    for number in range(kind_count(unit)):
        captives += unit.captives[number]
        if unit.captives[number] < 0 or fallen_of(state, unit, number) < 0 or kind_at(unit, number).id != unit.id:
            return False
        lost &= kind_at(unit, number).lacks if present(unit, number) else -1
    return captives <= unit.captured and unit.traits & lost == 0


@rule
def _host_sound(state: State, unit: Unit) -> bool:
    characters = 0
    for friend in units_of(state, unit.side):
        characters += friend.host == unit.id and friend.id != unit.id
    if characters != unit.characters or alive(unit) != (unit.fate == Fate.FIGHTING):
        return False
    if not alive(unit) or has_footprint(unit):
        return True
    squad = state.units[unit.host]
    together = squad.at == unit.at and squad.hidden == unit.hidden and squad.side == unit.side
    return together and has_footprint(squad) and squad.full_models > 1 and has(unit, Trait.CHARACTER)


@rule
def _models_sound(unit: Unit) -> bool:
    if not (0 <= unit.other_count < MAX_KINDS and kind_at(unit, unit.other_count).first_model == 0):
        return False
    if not max(1, unit.first_model) <= unit.full_models <= (1 if unit.is_vehicle else MAX_MODELS):
        return False
    models, living = 0, 0
    for model in range(MAX_MODELS):
        if not 0 <= unit.wounds_left[model] <= (kind_of(unit, model).wounds if model < unit.full_models else 0):
            return False
        if unit.wounds_left[model]:
            models, living = models + 1, living | 1 << model
    accounted = models + unit.sleeping + unit.captured + unit.past_help
    if min(unit.sleeping, unit.captured, unit.past_help) < 0 or accounted > unit.full_models:
        return False
    return models == unit.models and alive(unit) == (models > 0) and (unit.burning | unit.stunned) & ~living == 0


@rule
def _counters_sound(state: State, unit: Unit) -> bool:
    """Below zero, a counter has wrapped round or been taken from twice."""
    for lost in unit.losses:
        if lost < 0:
            return False
    counts = min(unit.ap, unit.rerolls, unit.just_lost, unit.caught_with, unit.leadership, unit.points) >= 0
    in_time = 0 <= unit.broke_on <= state.turn and 0 <= unit.asleep <= 6
    return counts and in_time and 0 <= unit.psi_level <= 3


@rule
def _house_rules_sound(state: State, unit: Unit) -> bool:
    if not 0 <= state.house_rule_count <= MAX_HOUSE_TRAITS:
        return False
    for trait in range(state.house_rule_count):
        if not 0 <= unit.used[trait] <= state.house_rules[trait].uses:
            return False
    now, later = unit.applied, unit.applied_next
    lasting = (later.house & ~now.house) | (later.built_in & ~now.built_in) == 0
    lent = (unit.granted & ~unit.traits == 0 or not alive(unit) or unit.lost_frenzy) and unit.granted & ~_GRANTABLE == 0
    return lasting and lent and now.house >> state.house_rule_count == 0


@rule
def _chain_sound(state: State) -> bool:
    """HOUSE-2: a trait fires once for a unit in a chain, and none waits on a player who is not part of the chain."""
    if not 0 <= state.next_trigger <= state.trigger_count <= len(state.triggers):
        return False
    for place in range(state.trigger_count):
        trigger = state.triggers[place]
        if not (_is_unit(state, trigger.unit, False) and 0 <= trigger.trait < state.house_rule_count):
            return False
        for earlier in state.triggers[:place]:
            if earlier.unit == trigger.unit and earlier.trait == trigger.trait:
                return False
    return state.result != Result.UNDECIDED or not trigger_is_due(state)


@rule
def _vehicle_sound(unit: Unit) -> bool:
    if not unit.is_vehicle:
        return not unit.vehicle.on_fire
    vehicle = unit.vehicle
    sound = 0 <= vehicle.integrity <= vehicle.full_integrity and 0 <= vehicle.pace <= 2 and not unit.broken
    sound &= min(vehicle.critical, vehicle.loading, vehicle.dodges) >= 0 and vehicle.run_up >= 0
    sound &= min(vehicle.metres_impaired, vehicle.metres_crippled) >= 0 and _is_heading(vehicle.turret)
    sound &= 0 <= vehicle.shell <= Shell.NONE and (vehicle.shell == Shell.NONE or vehicle.shells[vehicle.shell] != 0)
    for crewman in vehicle.crew:
        sound &= 0 <= crewman.wounds <= unit.wounds and 0 <= crewman.aim <= 2
        sound &= 0 <= crewman.halves <= (2 if crewman.wounds else 0)
    for gun in vehicle.guns:
        sound &= min(gun.rounds, gun.clips, gun.reloading) >= 0
    return sound


@rule
def _is_heading(heading: Point) -> bool:
    return abs(length(heading) - 1) < _SLACK


@rule
def _place_sound(state: State, unit: Unit) -> bool:
    """Each comparison is written so that NaN fails it."""
    in_the_open = has_footprint(unit) and unit.building == NOWHERE
    if not (0.1 < unit.radius < 30 and _is_heading(unit.facing) and length(unit.at) + length(unit.last_seen) < 1e3):
        return False
    for wall in sites_of(state, Ground.ROCK, Ground.BUILDING):
        if in_the_open and outside_box(unit.at, wall.at, wall.half) < unit.radius - _SLACK:
            return False
    return off_table(state, unit.at, unit.radius if in_the_open else 0.0) <= _SLACK


@rule
def _overlaps(state: State, unit: Unit) -> bool:
    for other in state.units[: unit.id]:
        apart = length(other.at - unit.at) - other.radius - unit.radius
        if apart < -_SLACK and has_footprint(other) and other.building == NOWHERE:
            return True
    return False


@rule
def _contacts_sound(state: State, unit: Unit) -> bool:
    engaged, enemies = False, enemies_of(state, unit)
    for enemy in enemies:
        if among(unit.contacts, enemy) != among(enemy.contacts, unit):
            return False
        engaged |= among(unit.contacts, enemy) and not (enemy.is_vehicle or unit.is_vehicle)
    if unit.contacts and not has_footprint(unit):
        return False
    return engaged == unit.engaged and unit.contacts >> len(enemies) == 0 and unit.fought & ~unit.contacts == 0


@rule
def _stack_sound(state: State) -> bool:
    last = state.frames[MAX_FRAMES - 1]  # Once written, it shows that the stack has been full.
    if not 0 <= state.depth < MAX_FRAMES - 1 or last.step != 0 or last.unit != 0:
        return False
    for frame in state.frames[: state.depth]:
        if not (_is_unit(state, frame.unit) and _is_unit(state, frame.other) and _frame_sound(state, frame)):
            return False
    if state.turn == 0 or state.result != Result.UNDECIDED:
        return state.turn > 0 or state.depth == 0
    return state.depth > 0 and bool(IS_QUESTION[state.frames[state.depth - 1].step])


@rule
def _frame_sound(state: State, frame: Frame) -> bool:
    step, value, unit, spell = frame.step, frame.value, state.units[max(0, frame.unit)], state.spell
    if not 0 <= step < _STEPS:
        return False
    if step == Step.CREW or step == Step.CREW_TURN:
        return unit.is_vehicle and 0 <= value <= Role.DRIVER
    if step == Step.LAY_GUN or step == Step.FIRE_GUN:
        return unit.is_vehicle and 0 <= value < Role.DRIVER
    if step == Step.STEER:
        return unit.is_vehicle and has_footprint(unit) and 0 <= value < _VERBS and bool(IS_MANOEUVRE[value])
    if step == Step.TRAVERSE:
        return unit.is_vehicle and (value == Verb.TRAVERSE or value == Verb.CHECK_SIX)
    if step == Step.SKID:
        return unit.is_vehicle
    if step == Step.TERRIFY:
        return unit.is_vehicle and _is_unit(state, value, False)
    if step == Step.AIM_SPELL or step == Step.PICK_CREWMAN or step == Step.PSI_RESULT or step == Step.SPELL_WORKS:
        declared = 0 <= spell.ability < _VERBS and bool(IS_ABILITY[spell.ability])
        if spell.ability == Verb.CAST:
            declared = 0 <= spell.power < state.power_count and (step == Step.AIM_SPELL or spell.target != NOBODY)
        aimed = spell.site < state.site_starts[Ground.MINEFIELD]
        return declared and aimed and (step == Step.SPELL_WORKS or (alive(unit) and unit.psi_level > 0))
    return True


@rule
def _flaw_in_offers(state: State) -> int:
    if state.turn == 0 or state.result != Result.UNDECIDED:
        return Flaw.NONE if state.offer_count == 0 else Flaw.OFFER
    if not 2 <= state.offer_count < MAX_OFFERS:
        return Flaw.NO_CHOICE if state.offer_count < 2 else Flaw.OFFER
    for place in range(state.offer_count):
        offer, starts = state.offers[place], state.action_starts
        if not (0 <= offer.verb < _VERBS and starts[offer.verb] <= offer.index < starts[offer.verb + 1]):
            return Flaw.OFFER
        for earlier in state.offers[:place]:
            if earlier.index == offer.index:
                return Flaw.OFFER
    return Flaw.NONE
