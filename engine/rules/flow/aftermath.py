"""What is settled as soon as an attack or a move has done its harm, before play goes on."""

from dreadfield.engine.jit.compiler import rule
from dreadfield.engine.model.enums import NOBODY, Harm, Result, Step
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.combat.casualties import bury, report_losses
from dreadfield.engine.rules.core.dice import pick_up_dice
from dreadfield.engine.rules.core.ranks import ranked
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.units import alive, has_footprint
from dreadfield.engine.rules.flow.victory import end_if_wiped_out
from dreadfield.engine.rules.house.grants import review_grants
from dreadfield.engine.rules.house.triggers import trigger_is_due
from dreadfield.engine.rules.psychology.fear import face_fearsome_weapon
from dreadfield.engine.rules.psychology.panic import panic_at_losses, take_panic_test, unnerve_friends, will_be_missed


@rule
def settle(state: State) -> None:
    """Remove the dead, then take the tests that are due, one at a time, since each may set off more."""
    pick_up_dice(state)
    for number in ranked(state):
        unit = state.units[number]
        if unit.just_lost:
            report_losses(state, unit)
        if unit.models == 0 and alive(unit):
            died_fighting = has_footprint(unit) and unit.losses[Harm.MELEE] > 0 and not unit.is_vehicle
            if bury(state, unit) and died_fighting and will_be_missed(state, unit):
                unnerve_friends(state, unit)
    state.unsettled = False
    if trigger_is_due(state):  # HOUSE-2: it fires first, and then this is done again.
        return
    review_grants(state)
    end_if_wiped_out(state)
    if state.result == Result.UNDECIDED:
        if state.depth and state.frames[state.depth - 1].step == Step.SETTLE:
            state.depth -= 1  # One is enough, so a long cascade cannot fill the stack.
        push(state, Step.SETTLE)
        for number in ranked(state):
            if _take_due_test(state, state.units[number]):
                return
        state.depth -= 1


@rule
def _take_due_test(state: State, unit: Unit) -> bool:
    if not has_footprint(unit):
        unit.leaderless, unit.panic_due = False, RuleId.NONE
        return False
    if unit.leaderless:
        unit.leaderless = False
        take_panic_test(state, unit, RuleId.PANIC_5)
    elif unit.panic_due != RuleId.NONE:
        due, unit.panic_due = unit.panic_due, RuleId.NONE
        take_panic_test(state, unit, due)
    elif unit.struck_by != NOBODY:
        face_fearsome_weapon(state, unit)
    else:
        return panic_at_losses(state, unit)
    return True
