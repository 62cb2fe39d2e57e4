"""HOUSE-2: the moments at which traits act. Rules call these, and `triggers.py` later fires what they queue."""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import TESTS, Moment, Stat
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.ranks import ranked_party
from dreadfield.engine.rules.core.units import body_of
from dreadfield.engine.rules.house.traits import house_traits

PASSED = Stat.column({test: Moment[f"PASSED_{test.name}"] for test in TESTS})
FAILED = Stat.column({test: Moment[f"FAILED_{test.name}"] for test in TESTS})
TAKEN_ALONE = Stat.marking([Stat.STUPIDITY_TEST, Stat.RESTRAINT_TEST])
"""A squad and each of its characters take these tests for themselves, and share the others."""


@rule
def is_awaited(state: State, moment: int) -> bool:
    """Some trait of the scenario acts at this moment."""
    return state.traits_on[moment] != 0


@rule
def note_moment(state: State, member: Unit, moment: int) -> None:
    if is_awaited(state, moment):
        _queue(state, member, moment)


@rule
def note_shared_moment(state: State, unit: Unit, moment: int) -> None:
    """CHAR-2: it is one for the squad and for each of its characters."""
    if is_awaited(state, moment):
        _queue_party(state, body_of(state, unit), moment)


@rule
def note_test(state: State, unit: Unit, test: Stat, passed: bool) -> None:
    for moment in (
        PASSED[test] if passed else FAILED[test],
        Moment.PASSED_LEADERSHIP_TEST if passed else Moment.FAILED_LEADERSHIP_TEST,
    ):
        if TAKEN_ALONE[test]:
            note_moment(state, unit, moment)
        else:
            note_shared_moment(state, unit, moment)


@rare_rule
def _queue_party(state: State, body: Unit, moment: int) -> None:
    for number in ranked_party(state, body):
        if state.units[number].host == body.id:
            _queue(state, state.units[number], moment)


@rare_rule
def _queue(state: State, member: Unit, moment: int) -> None:
    """A trait is queued once for a unit in a chain. So every chain ends, and the queue has room for any."""
    due = house_traits(member) & state.traits_on[moment]
    for earlier in state.triggers[: state.trigger_count if due else 0]:
        if earlier.unit == member.id:
            due &= ~(1 << earlier.trait)
    for trait in range(state.house_rule_count if due else 0):
        if (due >> trait) & 1 and state.trigger_count < len(state.triggers):
            state.triggers[state.trigger_count].unit, state.triggers[state.trigger_count].trait = member.id, trait
            state.trigger_count += 1
