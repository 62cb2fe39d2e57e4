"""A game's account: who wounded whom with what, who ran from whom, who held the objectives, and who led when."""

from typing import Annotated

from dreadfield.engine.deal.deal import deal
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import Ints, kernel, rule
from dreadfield.engine.jit.records import Large, Length, Record, Tiny
from dreadfield.engine.model.enums import NOBODY, Side
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_TURNS, MAX_UNITS, Event, State, Unit, Wound
from dreadfield.engine.rules.core.kinds import full_cost, kind_of, points_left
from dreadfield.engine.rules.core.units import alive, all_units, body_of, units_of
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.engine.rules.flow.victory import holds, score
from dreadfield.envs.games import position_of
from dreadfield.evaluation.breakdown.watching import Watcher, play_watched

_MOST_CREDITS = 1024


class Service(Record):
    """One unit's battle."""

    cost: float
    lost: float
    """Of its cost, whether killed, fled or captured."""
    destroyed: float
    """Of the enemy's cost."""
    routs_suffered: int
    routs_caused: int
    objectives_held: int
    """One for each objective in each turn that it helped to score."""

    wounds_taken: Large
    running: bool
    menace: Tiny
    """The enemy that last wounded or frightened it."""
    chaser: Tiny
    """The enemy that routed it, or ran it down."""
    ran_off: bool
    lit_by: int
    """The credit that is due for its burns."""


class Credit(Record):
    attacker: Tiny
    weapon: Tiny
    """NOBODY for what no weapon did, such as a psychic's attack."""
    victim: Tiny
    wounds: Large
    points: float


class Account(Record):
    services: Annotated[list[Service], Length(2 * MAX_UNITS)]
    leads: Annotated[list[float], Length(MAX_TURNS)]
    """Red's, as each turn ends."""
    credit_count: int
    credits: Annotated[list[Credit], Length(_MOST_CREDITS)]


@kernel
def take_account(account: Account, watcher: Watcher, plan: Plan, seed: int, moves: Ints) -> None:
    state = watcher.state
    deal(state, plan, seed)
    for service in account.services:
        service.menace = service.chaser = service.lit_by = NOBODY
    for decision in range(-1, len(moves)):
        play_watched(watcher, RESUME if decision < 0 else position_of(state, moves[decision]))
        for wound in state.log.wounds[: state.log.wound_count]:
            _credit(account, state, watcher.before, wound)
        for event in watcher.events[: watcher.count]:
            _note(account, state, event)
        lead = score(state, Side.RED) - score(state, Side.BLUE)
        for turn in range(max(1, watcher.before.turn), state.turn + 1):
            account.leads[turn - 1] = lead
    _share_out_losses(account, state)


@rule
def _enemies(state: State, unit: int, other: int) -> bool:
    return unit != NOBODY and other != NOBODY and state.units[unit].side != state.units[other].side


@rule
def _credit(account: Account, state: State, before: State, wound: Wound) -> None:
    victim = account.services[wound.victim]
    victim.wounds_taken += wound.amount
    if wound.attacker == NOBODY and before.units[wound.victim].burning and victim.lit_by != NOBODY:
        account.credits[victim.lit_by].wounds += wound.amount
    if not _enemies(state, wound.attacker, wound.victim):
        return
    victim.menace, place = wound.attacker, 0
    for credit in account.credits[: account.credit_count]:
        if credit.attacker == wound.attacker and credit.weapon == wound.weapon and credit.victim == wound.victim:
            break
        place += 1
    if place < _MOST_CREDITS:
        credit, account.credit_count = account.credits[place], max(account.credit_count + 0, place + 1)
        credit.attacker, credit.weapon, credit.victim = wound.attacker, wound.weapon, wound.victim
        credit.wounds += wound.amount
        if wound.weapon != NOBODY and state.weapons[wound.weapon].flame:
            victim.lit_by = place


@rule
def _note(account: Account, state: State, event: Event) -> None:
    kind = event.kind
    if kind == EventKind.OBJECTIVE:
        for unit in units_of(state, event.value % 2):
            if alive(unit) and holds(state, body_of(state, unit), state.sites[event.value // 2].at):
                account.services[unit.id].objectives_held += 1
    if event.unit == NOBODY:
        return
    service = account.services[event.unit]
    by_enemy = _enemies(state, event.unit, event.other)
    if by_enemy and (kind == EventKind.TEST or kind == EventKind.FLEES):
        service.menace = event.other
    if kind == EventKind.TEST and event.passed == 0 and not by_enemy and event.rule != RuleId.MELEE_3:
        service.menace = NOBODY  # Panic at its friends' fate is no one enemy's doing.
    if (kind == EventKind.FLEES or kind == EventKind.COWERS) and not service.running:
        service.running, service.chaser = True, service.menace
        service.routs_suffered += 1
        if service.chaser != NOBODY:
            account.services[service.chaser].routs_caused += 1
    elif kind == EventKind.RALLIES:
        service.running = False
    elif kind == EventKind.CAUGHT or kind == EventKind.LEAVES_TABLE or kind == EventKind.TRAPPED:
        service.ran_off, service.chaser = True, event.other if by_enemy else service.chaser


@rule
def _endurance(unit: Unit) -> int:
    wounds = 0
    for model in range(unit.full_models):
        wounds += kind_of(unit, model).wounds
    return unit.vehicle.full_integrity if unit.is_vehicle else wounds


@rule
def _share_out_losses(account: Account, state: State) -> None:
    """A unit's losses go to those who wounded it, by their wounds. What ran away goes to its chaser."""
    for unit in all_units(state):
        service = account.services[unit.id]
        service.cost = full_cost(unit, unit.full_models)
        service.lost = max(0.0, service.cost - points_left(unit) - unit.sleeping * unit.points)
        killed = service.lost
        if service.ran_off:
            killed = min(killed, service.cost * service.wounds_taken / _endurance(unit))
            if service.chaser != NOBODY:
                account.services[service.chaser].destroyed += service.lost - killed
        for credit in account.credits[: account.credit_count]:
            if credit.victim == unit.id and credit.wounds:
                credit.points = killed * credit.wounds / service.wounds_taken
                account.services[credit.attacker].destroyed += credit.points
