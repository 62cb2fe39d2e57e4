"""VEHICLE-1: the crew's actions and tests."""

from collections.abc import Callable
from typing import NamedTuple

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Stat
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Crewman, State, Unit
from dreadfield.engine.model.verb_rows import FULL, HALF
from dreadfield.engine.model.verbs import CREW_ACTIONS, Verb
from dreadfield.engine.rules.core.chances import after_reroll, d100_chance
from dreadfield.engine.rules.core.dice import d100_test, pick_up_dice, target_number
from dreadfield.engine.rules.core.log import count, log_test
from dreadfield.engine.rules.core.modifiers import bonus, willpower
from dreadfield.engine.rules.core.terms import log_bonus, log_modifiers, log_term
from dreadfield.engine.rules.house.moments import note_test
from dreadfield.engine.rules.psychology.leadership import takes_second_try

_HALVES = Verb.column({verb: action.halves for verb, action in CREW_ACTIONS.items()})


class Duty(NamedTuple):
    """The rules of one crew action. Each takes `(state, tank, role, verb)`, or the first few of them."""

    possible: Callable[..., bool]
    """What it needs, besides the right man with the time for it."""
    do: Callable[..., None]


@rule
def always() -> bool:
    return True


@rule
def halves_for(verb: int) -> int:
    return int(_HALVES[verb])


@rule
def ready_crew(tank: Unit) -> None:
    """VEHICLE-1: two half actions and a reaction each. VEHICLE-7: a Shaken crew has one half each."""
    vehicle = tank.vehicle
    vehicle.stalled, vehicle.stalled_next = vehicle.stalled_next, False
    for crewman in vehicle.crew:
        if crewman.wounds > 0:
            crewman.halves, crewman.reaction = HALF if tank.shaken else FULL, True
            crewman.last, crewman.has_ranged, crewman.ranging = Verb.HOLD, False, False


@rule
def inspiration(state: State, crewman: Crewman) -> int:
    return state.rules.inspired_bonus if crewman.inspired else 0


@rule
def skill_target(state: State, crewman: Crewman, skill: int, modifier: int) -> int:
    return target_number(state, skill, modifier + inspiration(state, crewman))


@rule
def skill_test(state: State, tank: Unit, crewman: Crewman, rule_id: RuleId, skill: int, modifier: int) -> int:
    """A crewman's d100 test, which uses up his inspiration. Returns its degrees."""
    target = skill_target(state, crewman, skill, modifier)
    pick_up_dice(state)
    result = d100_test(state, target)
    log_test(state, rule_id, EventKind.SKILL_TEST, tank.id, NOBODY, target, result > 0)
    log_term(state, Term.CREW_SKILL, skill)
    log_bonus(state, Term.DIFFICULTY, modifier)
    log_bonus(state, Term.INSPIRED, inspiration(state, crewman))
    crewman.inspired = False
    return result


@rule
def mishap(state: State, result: int) -> bool:
    return result <= -state.rules.mishap_degrees


@rule
def mishap_chance(state: State, target: int) -> float:
    """CORE-8: a failure has one degree, and another for every full ten."""
    return 1 - d100_chance(target + max(0, 10 * (state.rules.mishap_degrees - 1) - 1))


@rule
def react(crewman: Crewman) -> None:
    """GUN-1: a reaction loses the aim."""
    crewman.reaction, crewman.aim = False, 0


@rule
def crew_nerve(state: State, tank: Unit, test: Stat, cause: int = NOBODY) -> int:
    """VEHICLE-7: the crew tests Willpower as one, and is inspired if any of them is.

    House rules on Fear and Terror tests reach a crew too. CORE-1: their +1 is its +10.
    """
    inspired = 0
    for crewman in tank.vehicle.crew:
        inspired = max(inspired, inspiration(state, crewman))
    return target_number(state, willpower(state, tank, cause), inspired) + 10 * bonus(state, tank, test, cause)


@rule
def crew_nerve_chance(target: int, second_try: bool) -> float:
    return after_reroll(d100_chance(target), second_try)


@rule
def crew_keeps_nerve(state: State, tank: Unit, rule_id: RuleId, test: Stat, cause: int) -> bool:
    """VEHICLE-7: a house rule may grant one re-roll."""
    target, inspired = crew_nerve(state, tank, test, cause), 0
    for crewman in tank.vehicle.crew:
        inspired, crewman.inspired = max(inspired, inspiration(state, crewman)), False
    count(state, RuleId.VEHICLE_7)
    pick_up_dice(state)
    for first in (True, False):
        passed = d100_test(state, target) > 0
        log_test(state, rule_id, EventKind.CREW_NERVE, tank.id, cause, target, passed)
        if state.log.on:
            log_term(state, Term.WILLPOWER, willpower(state, tank, cause))
            log_modifiers(state, tank, test, cause, 10)
            log_bonus(state, Term.INSPIRED, inspired)
        if passed or not (first and takes_second_try(state, tank, test, cause)):
            break
    note_test(state, tank, test, passed)
    return passed
