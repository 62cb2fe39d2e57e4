"""LD-1, and the Leadership on which each kind of test is taken."""

from dreadfield.engine.jit.compiler import rare_rule, rule
from dreadfield.engine.model.enums import NOBODY, Stat, Trait
from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.chances import after_reroll, d6s_chance
from dreadfield.engine.rules.core.dice import pick_up_dice, roll_sum
from dreadfield.engine.rules.core.kinds import kind_at, kind_count, present
from dreadfield.engine.rules.core.log import count, log_test
from dreadfield.engine.rules.core.modifiers import bonus, may_reroll, spend_reroll
from dreadfield.engine.rules.core.terms import log_bonus, log_modifiers, log_term
from dreadfield.engine.rules.core.units import body_of, has, party
from dreadfield.engine.rules.house.moments import note_test
from dreadfield.engine.rules.psychology.hatred import bears_grudge


@rule
def leadership(state: State, unit: Unit, test: Stat, margin: int = 0, cause: int = NOBODY) -> int:
    """LD-1: the number to roll at or under, on the highest Leadership among the living models.

    HATE-1: a model with a grudge has Leadership 10 for Break and Rally tests.
    BREAK-3 and CHAR-6: only the Stubborn models of a Stubborn unit ignore the margin of defeat.
    """
    body, best = body_of(state, unit), -99
    for member in party(state, body):
        if member.host == body.id:
            grudge, beaten = _temper(state, body, member, test, margin)
            for number in range(kind_count(member)):
                if present(member, number):
                    kind = kind_at(member, number)
                    own = state.rules.hatred_leadership if grudge else kind.leadership
                    best = max(best, own + bonus(state, kind, Stat.LEADERSHIP, cause) - beaten)
    if test != Stat.LEADERSHIP:
        best += bonus(state, unit, test, cause)
    return best + state.rules.inspired_bonus // 10 if body.inspired else best


@rule
def _temper(state: State, body: Unit, member: Unit, test: Stat, margin: int) -> tuple[bool, int]:
    """Whether a grudge counts in this test, and the margin of defeat that does."""
    grudge = (test == Stat.BREAK_TEST or test == Stat.RALLY_TEST) and bears_grudge(state, member)
    return grudge, 0 if has(body, Trait.STUBBORN) and has(member, Trait.STUBBORN) else margin


@rare_rule
def _log_leadership(state: State, unit: Unit, test: Stat, margin: int, cause: int) -> None:
    """The terms of `leadership`, for the model that leads."""
    body = body_of(state, unit)
    inspired = state.rules.inspired_bonus // 10 if body.inspired else 0
    for_the_test = 0 if test == Stat.LEADERSHIP else bonus(state, unit, test, cause)
    best = leadership(state, unit, test, margin, cause) - inspired - for_the_test
    for member in party(state, body):
        for number in range(kind_count(member) if member.host == body.id else 0):
            kind = kind_at(member, number)
            grudge, beaten = _temper(state, body, member, test, margin)
            own = state.rules.hatred_leadership if grudge else kind.leadership
            if present(member, number) and own + bonus(state, kind, Stat.LEADERSHIP, cause) - beaten == best:
                log_term(state, Term.LEADERSHIP, kind.leadership)
                log_bonus(state, Term.HATRED, own - kind.leadership)
                log_modifiers(state, kind, Stat.LEADERSHIP, cause)
                if test != Stat.LEADERSHIP:
                    log_modifiers(state, unit, test, cause)
                log_bonus(state, Term.MARGIN, -beaten)
                log_bonus(state, Term.INSPIRED, inspired)
                return


@rule
def gets_second_try(state: State, unit: Unit, test: Stat, cause: int = NOBODY) -> bool:
    return may_reroll(state, unit, test, cause) or may_reroll(state, unit, Stat.LEADERSHIP, cause)


@rule
def takes_second_try(state: State, unit: Unit, test: Stat, cause: int) -> bool:
    return spend_reroll(state, unit, test, cause) or spend_reroll(state, unit, Stat.LEADERSHIP, cause)


@rule
def leadership_chance(target: int, second_try: bool) -> float:
    """LD-1: the chance of 2D6 at or under the number, which is that of 14 less the number or more."""
    return after_reroll(d6s_chance(2, 14 - target), second_try)


@rule
def pass_chance(state: State, unit: Unit, test: Stat, margin: int = 0, cause: int = NOBODY) -> float:
    """The chance that `pass_leadership` is true."""
    return leadership_chance(leadership(state, unit, test, margin, cause), gets_second_try(state, unit, test, cause))


@rule
def pass_leadership(
    state: State, unit: Unit, rule_id: RuleId, test: Stat, cause: int = NOBODY, margin: int = 0
) -> bool:
    """LD-1: roll 2D6. A house rule may grant one re-roll."""
    target = leadership(state, unit, test, margin, cause)
    count(state, RuleId.LD_1)
    pick_up_dice(state)
    passed = roll_sum(state, 2, 6) <= target
    log_test(state, rule_id, EventKind.TEST, unit.id, cause, target, passed)
    if state.log.on:
        _log_leadership(state, unit, test, margin, cause)
    body_of(state, unit).inspired = False
    if not passed and takes_second_try(state, unit, test, cause):
        passed = roll_sum(state, 2, 6) <= target
        log_test(state, rule_id, EventKind.REROLLED_TEST, unit.id, cause, target, passed)
    note_test(state, unit, test, passed)
    return passed


@rule
def heedless(unit: Unit) -> bool:
    """BREAK-1, STUPID-4 and FRENZY-4: Broken, dazed and raging units take no psychology tests. Nor do sleepers."""
    return unit.broken or unit.dazed or unit.raging or unit.asleep > 0


@rule
def count_waiver(state: State, unit: Unit) -> None:
    """Count the rule that has just spared a unit a psychology test."""
    if unit.dazed:
        count(state, RuleId.STUPID_4)
    elif unit.raging:
        count(state, RuleId.FRENZY_4)
    elif not unit.broken:
        count(state, RuleId.BREAK_3)
        if unit.characters:
            count(state, RuleId.CHAR_3)
