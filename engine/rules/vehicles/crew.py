"""VEHICLE-1: the crew's actions and tests."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Stat
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import Crewman, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.dice import d100_test, pick_up_dice, target_number
from dreadfield.engine.rules.core.log import count, log_test
from dreadfield.engine.rules.core.modifiers import bonus, may_reroll, willpower

HALF, FULL = 1, 2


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
def skill_test(state: State, tank: Unit, crewman: Crewman, rule_id: RuleId, skill: int, modifier: int) -> int:
    """A crewman's d100 test, which uses up his inspiration. Returns its degrees."""
    target = target_number(state, skill, modifier + inspiration(state, crewman))
    crewman.inspired = False
    pick_up_dice(state)
    result = d100_test(state, target)
    log_test(state, rule_id, EventKind.SKILL_TEST, tank.id, NOBODY, target, result > 0)
    return result


@rule
def mishap(state: State, result: int) -> bool:
    return result <= -state.rules.mishap_degrees


@rule
def react(crewman: Crewman) -> None:
    """GUN-1: a reaction loses the aim."""
    crewman.reaction, crewman.aim = False, 0


@rule
def crew_nerve(state: State, tank: Unit) -> int:
    """VEHICLE-7: the crew tests Willpower as one, and is inspired if any of them is."""
    inspired = 0
    for crewman in tank.vehicle.crew:
        inspired = max(inspired, inspiration(state, crewman))
    return target_number(state, willpower(state, tank), inspired)


@rule
def crew_keeps_nerve(state: State, tank: Unit, rule_id: RuleId, cause: int) -> bool:
    """VEHICLE-7: house rules on Fear and Terror tests reach a crew too. CORE-1: their +1 is its +10."""
    test = Stat.TERROR_TEST if rule_id == RuleId.TERROR_2 or rule_id == RuleId.TERROR_3 else Stat.FEAR_TEST
    target = crew_nerve(state, tank) + 10 * bonus(state, tank, test)
    for crewman in tank.vehicle.crew:
        crewman.inspired = False
    count(state, RuleId.VEHICLE_7)
    pick_up_dice(state)
    for _ in range(2 if may_reroll(state, tank, test) or may_reroll(state, tank, Stat.LEADERSHIP) else 1):
        passed = d100_test(state, target) > 0
        log_test(state, rule_id, EventKind.CREW_NERVE, tank.id, cause, target, passed)
        if passed:
            return True
    return False
