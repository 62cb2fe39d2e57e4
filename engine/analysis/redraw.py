"""CORE-11: drawing anew all that one side cannot know, for players that look ahead."""

from dreadfield.engine.deal.deal import in_zone, set_down
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.deal.scenery import strayed
from dreadfield.engine.jit.compiler import rule, shared_kernel
from dreadfield.engine.jit.records import clear_record
from dreadfield.engine.model.enums import NOBODY, Ground, Result, Side
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.action_points import allowance
from dreadfield.engine.rules.core.dice import below, seed_stream, uniform
from dreadfield.engine.rules.core.terrain import inside, overlap, sites_of
from dreadfield.engine.rules.core.units import has_footprint, units_of, within
from dreadfield.engine.rules.flow.steps import RESUME, play
from dreadfield.engine.rules.movement.movement import vacate

_TRIES = 200
_AWAY = -1000 - 1000j


@shared_kernel
def redraw(state: State, plan: Plan, side: int, seed: int) -> None:
    """Afterwards the state depends only on what the side knows, the scenario and the seed.

    A question to the enemy is asked anew, since its answers rest on what was redrawn. If it is moot, play goes on.
    """
    seed_stream(state.dice, seed, 0)
    if state.to_move != side:
        state.offer_count = 0
    _forget_the_past(state)
    for unit in units_of(state, 1 - side):
        if unit.hidden and has_footprint(unit):
            vacate(state, unit)
            unit.at = _AWAY
    for unit in units_of(state, 1 - side):
        if unit.hidden and has_footprint(unit):
            _lurk(state, plan, unit)
    for member in units_of(state, 1 - side):
        if member.hidden:
            _undo_secret_orders(state, member, plan.recruits[member.recruit].unit)
    for crate in sites_of(state, Ground.CRATE, Ground.CRATE):
        if not crate.known[side]:
            crate.prize = below(state.dice, 2) == 1
    _lay_mines(state, plan, side)
    if state.to_move != side and state.result == Result.UNDECIDED:
        play(state, RESUME)


@rule
def _forget_the_past(state: State) -> None:
    """What earlier decisions left behind would tell of hidden units' orders."""
    clear_record(state.route)
    clear_record(state.log)
    for rule_id in range(len(state.fired)):
        state.fired[rule_id] = 0
    for trait in range(state.house_rule_count):
        state.traits_fired[trait] = 0
    for offer in state.offers[state.offer_count :]:
        clear_record(offer)
    for frame in state.frames[state.depth :]:
        clear_record(frame)


@rule
def _undo_secret_orders(state: State, member: Unit, enlisted: Unit) -> None:
    """It has spent nothing and seen nothing, and a vehicle's crew have not stirred since they were enlisted."""
    member.ap, member.dreads = allowance(state, member), NOBODY
    member.overwatch = member.unnerved = member.wants_to_rage = member.raging = False
    if member.is_vehicle:
        vehicle, fresh = member.vehicle, enlisted.vehicle
        vehicle.turret, vehicle.shell, vehicle.next_shell = fresh.turret, fresh.shell, fresh.next_shell
        vehicle.loading, vehicle.hatch_open, vehicle.vox = fresh.loading, fresh.hatch_open, fresh.vox
        vehicle.tapped_until = fresh.tapped_until
        for crewman in vehicle.crew:
            crewman.aim, crewman.knows_range, crewman.inspired = 0, False, False


@rule
def _lurk(state: State, plan: Plan, unit: Unit) -> None:
    """A unit that was seen to hide is still there. One that began hidden is wherever the scenario may have put it."""
    recruit, at = plan.recruits[unit.recruit], unit.last_seen
    for attempt in range(_TRIES if unit.last_seen == 0 else 0):
        at = (
            strayed(state, recruit.unit.at, recruit.spread)
            if recruit.placed and attempt < 50
            else in_zone(state, unit, attempt)
        )
        unit.at = at
        if _vacancy(state, unit) >= 0 or (overlap(state, unit, at, True) == 0 and not _noticed(state, unit)):
            break
    set_down(state, unit, at, 1j if unit.side == Side.RED else -1j)
    number = _vacancy(state, unit)
    if number >= 0:
        set_down(state, unit, state.sites[number].at, unit.facing)
        unit.building, state.sites[number].occupant = number, unit.id


@rule
def _vacancy(state: State, unit: Unit) -> int:
    for number in range(state.site_starts[Ground.BUILDING], state.site_starts[Ground.BUILDING + 1]):
        if inside(state.sites[number], unit.at) and state.sites[number].occupant == NOBODY and not unit.is_vehicle:
            return number
    return -1


@rule
def _noticed(state: State, unit: Unit) -> bool:
    for enemy in units_of(state, 1 - unit.side):
        if has_footprint(enemy) and within(unit, enemy, enemy.initiative):
            return True
    return False


@rule
def _lay_mines(state: State, plan: Plan, side: int) -> None:
    """Known minefields stay. The enemy may have as many more as the scenario allows, in its half."""
    end, theirs = state.site_starts[Ground.MINEFIELD] + 0, 0
    for site in sites_of(state, Ground.MINEFIELD, Ground.MINEFIELD):
        if site.known[side]:
            theirs += site.owner != side
            end = _mine(state, end, site.owner, site.at, site.half)
            state.sites[end - 1].known[side] = 1
    for piece in plan.pieces[: plan.piece_count]:
        if piece.site.ground == Ground.MINEFIELD and piece.site.owner != side:
            theirs -= 1
            if theirs < 0:
                end = _mine(state, end, 1 - side, strayed(state, piece.site.at, piece.spread), piece.site.half)
    span = plan.scenery[Ground.MINEFIELD]
    for _ in range(span.least + below(state.dice, span.most - span.least + 1) - max(0, theirs)):
        table = state.table
        at = complex(uniform(state.dice, 4.0, table.real - 4), uniform(state.dice, state.zone + 3, table.imag / 2))
        end = _mine(state, end, 1 - side, table - at if side == Side.RED else at, 2.5 + 2.5j)
    state.site_starts[Ground.MINEFIELD + 1] = end
    for site in state.sites[end:]:
        clear_record(site)


@rule
def _mine(state: State, number: int, owner: int, at: complex, half: complex) -> int:
    if number == len(state.sites):
        return number
    site = state.sites[number]
    clear_record(site)
    site.ground, site.owner, site.at, site.half, site.occupant = Ground.MINEFIELD, owner, at, half, NOBODY  # type: ignore[assignment]
    site.known[owner], site.known[1 - owner] = 1, 0
    return number + 1
