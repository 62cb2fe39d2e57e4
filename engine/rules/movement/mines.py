"""SITE-4: minefields."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Arc, Ground, Harm, Place
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Site, State, Unit
from dreadfield.engine.rules.combat.damage import begin_attack, hurt, past_armour, roll_d10s
from dreadfield.engine.rules.core.dice import pick_up_dice, roll
from dreadfield.engine.rules.core.geometry import HAIR, outside_box
from dreadfield.engine.rules.core.log import log_event
from dreadfield.engine.rules.core.ranks import ranked_party
from dreadfield.engine.rules.core.terms import log_noted, log_term, note_term
from dreadfield.engine.rules.movement.hiding import FIRST_STEP
from dreadfield.engine.rules.movement.pathfinding import FAR, distance_into
from dreadfield.engine.rules.vehicles.damage import damage_vehicle, plating

_TOEHOLD = 0.01
"""How far a footprint must reach into a minefield to have entered it."""


@rule
def next_minefield(state: State, unit: Unit, all_knowing: bool) -> tuple[float, int]:
    """How far along its route the unit's footprint enters a minefield, and which. A flyer enters none on the way."""
    nearest, field = FAR, NOWHERE
    if state.route.airborne:
        return nearest, field
    for number in range(state.site_starts[Ground.MINEFIELD], state.site_starts[Ground.MINEFIELD + 1]):
        site = state.sites[number]
        if (all_knowing or site.known[unit.side]) and not in_minefield(site, unit):
            margin = unit.radius - _TOEHOLD
            distance = distance_into(state.route, site.at, site.half + complex(margin, margin))
            if distance < nearest:
                nearest, field = max(distance, FIRST_STEP), number
    return nearest, field


@rule
def mines_below(state: State, unit: Unit, at: Point, all_knowing: bool) -> int:
    """SITE-4: the minefield that a flyer would set off by landing there, if any."""
    if state.route.airborne:
        for number in range(state.site_starts[Ground.MINEFIELD], state.site_starts[Ground.MINEFIELD + 1]):
            site = state.sites[number]
            if (all_knowing or site.known[unit.side]) and _reaches(site, unit, at) and not in_minefield(site, unit):
                return number
    return NOWHERE


@rule
def in_minefield(site: Site, unit: Unit) -> bool:
    return _reaches(site, unit, unit.at)


@rule
def _reaches(site: Site, unit: Unit, at: Point) -> bool:
    return outside_box(at, site.at, site.half) < unit.radius - _TOEHOLD + HAIR


@rule
def set_off_mines(state: State, unit: Unit, site: Site) -> None:
    """SITE-4: each model is hit on a 4+; a vehicle is hit from below, in the motive systems."""
    rules = state.rules
    site.known[0] = site.known[1] = True
    begin_attack(state, NOBODY, unit.id, Harm.MISCHANCE)
    pick_up_dice(state)
    log_event(state, RuleId.SITE_4, EventKind.MINED, unit.id)
    if unit.is_vehicle:
        damage = roll_d10s(state, rules.mine_vehicle_dice) + rules.mine_vehicle_bonus
        plate = plating(state, unit, Arc.REAR)
        note_term(state, Term.DAMAGE_BONUS, rules.mine_vehicle_bonus)
        note_term(state, Term.ARMOUR, plate)
        damage_vehicle(state, unit, past_armour(damage, plate, 0), Place.MOTIVE_SYSTEMS)
        return
    wounds = 0
    for number in ranked_party(state, unit):
        member = state.units[number]
        for model in range(member.full_models if member.host == unit.id else 0):
            if member.wounds_left[model] and roll(state, 6) >= rules.mine_hit_roll:
                wounds += hurt(state, member, model, roll_d10s(state, rules.mine_dice), rules.mine_penetration)
    log_event(state, RuleId.SITE_4, EventKind.DAMAGE, unit.id, NOBODY, wounds)
    log_term(state, Term.NEEDED, rules.mine_hit_roll)
    log_noted(state)


@rule
def find_mines(state: State, finder: Unit, site: Site, rule_id: RuleId) -> None:
    if not site.known[finder.side]:
        site.known[finder.side] = True
        log_event(state, rule_id, EventKind.MINES_FOUND, finder.id)
