"""Dealing a battle from a plan and a seed."""

from dreadfield.engine.deal.muster import drawn, muster, squad_for
from dreadfield.engine.deal.plan import NO_SEED, Plan
from dreadfield.engine.deal.reaches import note_reaches
from dreadfield.engine.deal.scenery import lay_out, strayed
from dreadfield.engine.jit.compiler import rule, shared_kernel
from dreadfield.engine.jit.records import Point, copy_record
from dreadfield.engine.model.enums import NOBODY, Cover, Ground, Side, Trait
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.dice import seed_stream, uniform
from dreadfield.engine.rules.core.kinds import full_cost
from dreadfield.engine.rules.core.ranks import ranked, ranked_side
from dreadfield.engine.rules.core.terrain import cover_at, inside, overlap, sites_of
from dreadfield.engine.rules.core.units import all_units, has, has_footprint, headcount, party
from dreadfield.engine.rules.movement.characters import attach
from dreadfield.engine.rules.movement.hiding import conceal, notice_hidden
from dreadfield.engine.rules.movement.mines import in_minefield

SETUP_LANE, DICE_LANE, PLAYER_LANE = range(3)
_TRIES = 400
_REDEALS = 24
_OFF_TABLE = -1000 - 1000j


@shared_kernel
def deal(state: State, plan: Plan, seed: int) -> int:
    """Set up the table and both armies. Returns a unit that found no room, or NOBODY.

    With a loaded scenario's plan it is always NOBODY: a crowded table is dealt again, at last on its sure seed.
    """
    homeless = NOBODY
    for attempt in range(_REDEALS + 1):
        last = attempt == _REDEALS
        homeless = _set_up(state, plan, plan.sure_seed if last else seed, SETUP_LANE + (0 if last else attempt << 8))
        if homeless == NOBODY or plan.sure_seed == NO_SEED:
            break
    for number in ranked(state):
        unit = state.units[number]
        if has_footprint(unit) and (uniform(state.dice) < plan.recruits[unit.recruit].hidden or unit.building >= 0):
            conceal(state, unit, True)
    for unit in all_units(state):
        unit.began_with = headcount(state, unit)
        if has_footprint(unit):
            notice_hidden(state, unit)
    for rule_id in range(len(state.fired)):
        state.fired[rule_id] = 0
    seed_stream(state.dice, seed, DICE_LANE)
    return homeless


@rule
def _set_up(state: State, plan: Plan, seed: int, lane: int) -> int:
    copy_record(state, plan.start)
    seed_stream(state.dice, seed, lane)
    state.turns, lead = drawn(state, plan.turns), drawn(state, plan.head_start)
    state.banked[Side.RED], state.banked[Side.BLUE] = max(0, lead), max(0, -lead)
    lay_out(state, plan)
    muster(state, plan)
    rank_units(state, plan)
    note_reaches(state)
    for side in range(2 if plan.points else 0):
        _appoint_general(state, side)
    for unit in all_units(state):
        unit.at = _OFF_TABLE
    for number in ranked(state):
        unit = state.units[number]
        squad = squad_for(state, plan, unit)
        if squad != NOBODY:
            attach(state, unit, state.units[squad])
    return _deploy_all(state, plan)


@rule
def rank_units(state: State, plan: Plan) -> None:
    """CORE-2: the dearer unit is the senior, and of two at one price the first by name."""
    for unit in all_units(state):
        cost, order = full_cost(unit, unit.full_models), plan.recruits[unit.recruit].unit.rank
        place = unit.id + 0
        while place > state.unit_starts[unit.side]:
            other = state.units[state.by_rank[place - 1]]
            dearer = full_cost(other, other.full_models) - cost
            if dearer > 0 or (dearer == 0 and plan.recruits[other.recruit].unit.rank <= order):
                break
            state.by_rank[place], other.rank = other.id, place
            place -= 1
        state.by_rank[place], unit.rank = unit.id, place


@rule
def _appoint_general(state: State, side: int) -> None:
    """CORE-2: a drawn army's general is its character of the best Leadership."""
    general, best = NOBODY, -1
    for number in ranked_side(state, side):
        unit = state.units[number]
        claim = 99 if unit.general else unit.leadership if has(unit, Trait.CHARACTER) else -1
        if claim > best:
            general, best = unit.id, claim
    if general != NOBODY:
        state.units[general].general = True


@rule
def _deploy_all(state: State, plan: Plan) -> int:
    """Units with a fixed place go first, then those with some leeway, then the rest. Returns one with no room."""
    for leeway in range(3):
        for number in ranked(state):
            unit = state.units[number]
            recruit = plan.recruits[unit.recruit]
            due = leeway == (2 if not recruit.placed else 1 if recruit.spread != 0 else 0)
            if due and has_footprint(unit) and not _deploy(state, plan, unit):
                return unit.id
    return NOBODY


@rule
def _deploy(state: State, plan: Plan, unit: Unit) -> bool:
    recruit = plan.recruits[unit.recruit]
    facing = recruit.unit.facing if recruit.unit.facing != 0 else 1j if unit.side == Side.RED else -1j
    for attempt in range(_TRIES):
        at = strayed(state, recruit.unit.at, recruit.spread) if recruit.placed else in_zone(state, unit, attempt)
        if (recruit.placed and _garrison(state, unit, at, facing)) or _stand(
            state, unit, at, facing, not recruit.placed
        ):
            return True
    return False


@rule
def in_zone(state: State, unit: Unit, attempt: int) -> Point:
    """CORE-2: a random place in the side's zone, which grows to the flanks and forward when it is crowded."""
    zone = min(state.table.imag / 2, max(state.zone, 2 * unit.radius) + attempt // 40 * 2)
    flank = unit.radius + (state.table.real * (1 - state.rules.deployment_width) / 2 if attempt < 10 else 0.0)
    at = complex(
        uniform(state.dice, flank, state.table.real - flank),
        uniform(state.dice, unit.radius, zone - unit.radius),
    )
    return at if unit.side == Side.RED else state.table - at


@rule
def set_down(state: State, unit: Unit, at: Point, facing: Point) -> None:
    cover = cover_at(state, at)
    for member in party(state, unit):
        if member.host == unit.id:
            member.at, member.facing, member.cover = at, facing, cover


@rule
def _stand(state: State, unit: Unit, at: Point, facing: Point, choosy: bool) -> bool:
    if overlap(state, unit, at, True) > 0:
        return False
    set_down(state, unit, at, facing)
    for mines in sites_of(state, Ground.MINEFIELD, Ground.MINEFIELD):
        if choosy and mines.known[unit.side] and in_minefield(mines, unit):
            return False
    return not (choosy and unit.is_vehicle and unit.cover != Cover.NONE and uniform(state.dice) < 0.9)


@rule
def _garrison(state: State, unit: Unit, at: Point, facing: Point) -> bool:
    """SITE-2: a unit on foot that is placed in a building starts inside it. Monsters do not fit."""
    for number in range(state.site_starts[Ground.BUILDING], state.site_starts[Ground.BUILDING + 1]):
        site = state.sites[number]
        if inside(site, at) and site.occupant == NOBODY and not (unit.is_vehicle or has(unit, Trait.MONSTER)):
            set_down(state, unit, site.at, facing)
            unit.building, site.occupant = number, unit.id
            return True
    return False
