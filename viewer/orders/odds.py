"""The odds of the rolls that an order calls for."""

from dataclasses import dataclass
from itertools import takewhile

from dreadfield.engine import Action, Battle, Event
from dreadfield.engine.model.enums import NOBODY, Stat, Step
from dreadfield.engine.model.state import Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.combat.shots import hit_chance
from dreadfield.engine.rules.core.chances import d100_chance, opposed_chance
from dreadfield.engine.rules.core.modifiers import suppose_charging
from dreadfield.engine.rules.movement.sites import batter_chance, battering_strength
from dreadfield.engine.rules.psionics.casting import COLLAPSE, DEATH, psi_chances, psi_outcome
from dreadfield.engine.rules.psychology.leadership import gets_second_try, leadership_chance
from dreadfield.engine.rules.vehicles.crew import crew_nerve_chance, mishap_chance
from dreadfield.engine.rules.vehicles.guns import weapon_of

_TESTS_OF_NERVE = {
    "FEAR-1": ("Fear", Stat.FEAR_TEST),
    "FEAR-2": ("Fear", Stat.FEAR_TEST),
    "TERROR-2": ("Terror", Stat.TERROR_TEST),
    "PANIC-3": ("Panic", Stat.PANIC_TEST),
    "FRENZY-5": ("Restraint", Stat.RESTRAINT_TEST),
}
_CREW_TESTS = {verb.label: verb.row.test for verb in Verb if verb.row.test}
_DECLARING = ("revealed", "leaves", "charges")
SECOND_HALVES = ("aim-spell", "pick-crewman", "steer", "lay-gun", "traverse")
"""The questions that finish an order which the last answer began."""
_MANNING_A_GUN = (Step.CREW, Step.LAY_GUN, Step.FIRE_GUN)


@dataclass(frozen=True)
class Odds:
    chance: float
    text: str


def odds_of(stage: Battle, action: Action) -> list[Odds]:
    """The rolls that an action brings, for a `rehearsal`. If its target is yet to be picked, the best on offer."""
    if (stage.question, action.verb) == ("reroll", "hold"):
        return [_accepted(stage)]
    tried = stage.copy()
    events = tried.apply(action.index)
    if tried.question not in SECOND_HALVES:
        return _read(stage, tried, action, events)
    outcomes = [_with_target(stage, tried, action, target) for target in tried.legal_actions()]
    best = max(outcomes, key=lambda odds: [each.chance for each in odds])
    if all(odds == best for odds in outcomes):
        return best
    return [Odds(each.chance, f"At the best target: {each.text}") for each in best]


def _with_target(stage: Battle, declared: Battle, action: Action, target: Action) -> list[Odds]:
    tried = declared.copy()
    events = tried.apply(target.index, log=action.verb != "cast")  # The odds of a cast are read from the state.
    if tried.question == "pick-crewman":
        events = tried.apply(tried.legal_actions()[0])
    return _read(stage, tried, action, events)


def _read(stage: Battle, tried: Battle, action: Action, events: list[Event]) -> list[Odds]:
    """The rehearsal runs on to the next question, so pick out the rolls that belong to the action."""
    if action.verb in ("charge", "send-along") or (stage.question, action.verb) == ("send-along", "hold"):
        declared = takewhile(lambda event: event.kind in _DECLARING or event.rule in _TESTS_OF_NERVE, events)
        return [_nerve(stage, action, event) for event in declared if event.kind in ("test", "crew-nerve")]
    if action.verb == "restrain":
        return [_nerve(stage, action, events[0])]
    if action.verb in _CREW_TESTS:
        return [_crew(stage, action, events)]
    if action.verb in ("cast", "block", "reroll") or stage.question in ("aim-spell", "pick-crewman"):
        return [_psionic(tried)]
    if door := next((event for event in events if event.kind == "batters"), None):
        return [_door(stage, door)]
    return [_shots(stage, tried, event) for event in events if event.kind == "shoots"]


def _record(battle: Battle, name: str | None) -> Unit:
    return battle.state.units[battle.names.units.index(name)]


def percent(chance: float) -> str:
    """Never rounded to a certainty."""
    return f"{min(99, max(1, round(100 * chance))) if 0 < chance < 1 else round(100 * chance)}%"


def _nerve(stage: Battle, action: Action, test: Event) -> Odds:
    name, stat = _TESTS_OF_NERVE[test.rule or ""]
    declared = stage.copy()
    actor, tested = _record(declared, action.unit), _record(declared, test.unit)
    if action.verb != "restrain":
        suppose_charging(declared.state, actor)
    second_try = gets_second_try(
        declared.state, tested, stat, _record(declared, test.other).id if test.other else NOBODY
    )
    if test.kind == "crew-nerve":
        chance, on = crew_nerve_chance(test.value, second_try), f"Willpower {test.value}"
    else:
        chance, on = leadership_chance(test.value, second_try), f"Leadership {test.value}"
    whose = "" if tested.side == actor.side else f" for {test.unit}"
    return Odds(chance, f"{name} test{whose} on {on}{', with a re-roll' * bool(second_try)}: {percent(chance)} to pass")


def _crew(stage: Battle, action: Action, events: list[Event]) -> Odds:
    test = _CREW_TESTS[action.verb]
    rule, skill, harm = test.rule.code, test.skill, test.mishap
    target = next(event.value for event in events if (event.rule, event.kind) == (rule, "skill-test"))
    if action.verb == "terrify":
        will = next(event.value for event in events if event.kind == "opposed-test")
        chance = opposed_chance(target, will)
        return Odds(chance, f"Command {target} against Willpower {will}: {percent(chance)} to win")
    text = f"{skill} test on {target}: {percent(d100_chance(target))} to pass"
    if harm:
        text += f", {percent(mishap_chance(stage.state, target))} {harm}"
    return Odds(d100_chance(target), text)


def _psionic(tried: Battle) -> Odds:
    modifier = int(tried.state.spell.modifier)
    chances = psi_chances(tried.state, modifier, int(tried.state.spell.to_beat))
    fates = zip(chances, ("succeed", "collapse", "die"), strict=True)
    told = ", ".join(f"{percent(chance)} to {fate}" for chance, fate in fates if chance)
    return Odds(float(chances[0]), f"Psionic roll at {modifier:+}: {told}")


def _accepted(stage: Battle) -> Odds:
    spell = stage.state.spell
    outcome = psi_outcome(stage.state, *map(int, (spell.first, spell.second, spell.modifier, spell.to_beat)))
    return Odds(
        0.0, f"This roll: 100% to {'die' if outcome == DEATH else 'collapse' if outcome == COLLAPSE else 'fail'}"
    )


def _shots(stage: Battle, tried: Battle, volley: Event) -> Odds:
    state, wielder, shots = stage.state, _record(stage, volley.unit), len(volley.dice)
    weapon = state.weapons[wielder.gun]
    if wielder.is_vehicle:  # Whether it jams depends on whose gun it is.
        frames = (frame for frame in state.frames[: state.depth][::-1] if frame.unit == wielder.id)
        weapon = weapon_of(state, wielder, next(frame.value for frame in frames if frame.step in _MANNING_A_GUN))
    chance = float(
        hit_chance(state, wielder, weapon, tried.state.attack.rate, volley.value, 1, _record(stage, volley.other).id)
    )
    whose = "Incoming fire: " if stage.question == "jink" else ""
    return Odds(chance, f"{whose}{f'{shots} shots, each ' if shots > 1 else ''}{percent(chance)} to hit")


def _door(stage: Battle, attempt: Event) -> Odds:
    unit = _record(stage, attempt.unit)
    strength, chance = battering_strength(stage.state, unit), batter_chance(stage.state, unit)
    return Odds(chance, f"Strength {strength}: {percent(chance)} to break the door down")
