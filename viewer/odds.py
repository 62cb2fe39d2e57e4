"""The odds of the rolls that an order calls for."""

from collections import Counter
from dataclasses import dataclass
from itertools import product, takewhile

from dreadfield.engine import Action, Battle, Event
from dreadfield.engine.model.enums import Stat
from dreadfield.engine.model.state import Unit
from dreadfield.engine.rules.core.dice import degrees, wins_opposed
from dreadfield.engine.rules.core.modifiers import may_reroll, strength
from dreadfield.engine.rules.psionics.casting import COLLAPSE, DEATH, SUCCESS, psi_outcome
from dreadfield.engine.rules.psychology.leadership import gets_second_try
from dreadfield.engine.rules.vehicles.crew import mishap

_TWO_DICE = list(product(range(1, 7), repeat=2))
_D100 = range(1, 101)
_TESTS_OF_NERVE = {
    "FEAR-1": ("Fear", Stat.FEAR_TEST),
    "FEAR-2": ("Fear", Stat.FEAR_TEST),
    "TERROR-2": ("Terror", Stat.TERROR_TEST),
    "PANIC-3": ("Panic", Stat.PANIC_TEST),
    "FRENZY-5": ("Restraint", Stat.RESTRAINT_TEST),
}
_OUT_OF_CONTROL, _LOCKED = "to lose control", "to lock the turret"
_CREW_TESTS = {
    "inspire": ("COMMAND-1", "Command", None),
    "terrify": ("COMMAND-2", "Command", None),
    "open-vox": ("COMMAND-3", "Tech-Use", None),
    "tap-comms": ("COMMAND-4", "Tech-Use", None),
    "spot-vehicles": ("COMMAND-5", "Awareness", None),
    "spot-ambush": ("COMMAND-6", "Awareness", None),
    "spot-mines": ("COMMAND-7", "Awareness", None),
    "evade": ("DRIVE-2", "Operate", _OUT_OF_CONTROL),
    "floor-it": ("DRIVE-3", "Operate", _OUT_OF_CONTROL),
    "jink": ("DRIVE-4", "Operate", _OUT_OF_CONTROL),
    "ram": ("DRIVE-5", "Operate", None),
    "find-range": ("GUN-3", "Tech-Use", "to burn out the targeting systems"),
    "scan-sights": ("GUN-4", "Awareness", None),
    "traverse": ("GUN-5", "Operate", _LOCKED),
    "check-six": ("GUN-6", "Operate", _LOCKED),
    "fight-fire": ("VEHICLE-3", "Agility", None),
    **dict.fromkeys(("repair-motive", "repair-turret", "repair-weapon"), ("VEHICLE-6", "Tech-Use", None)),
}
"""By verb: the rule that calls for the test, its skill, and what a mishap does."""
_DECLARING = ("revealed", "leaves", "charges")
_SECOND_HALVES = ("aim-spell", "pick-crewman", "steer", "lay-gun", "traverse")


@dataclass(frozen=True)
class Odds:
    chance: float
    text: str


def odds_of(stage: Battle, action: Action) -> list[Odds]:
    """The rolls that an action brings, for a `rehearsal`. If its target is yet to be picked, the best on offer."""
    tried = stage.copy()
    events = tried.apply(action)
    if tried.question not in _SECOND_HALVES:
        return _read(stage, tried, action, events)
    outcomes = [_with_target(stage, tried, action, target) for target in tried.legal_actions()]
    best = max(outcomes, key=lambda odds: [each.chance for each in odds])
    if all(odds == best for odds in outcomes):
        return best
    return [Odds(each.chance, f"At the best target: {each.text}") for each in best]


def _with_target(stage: Battle, declared: Battle, action: Action, target: Action) -> list[Odds]:
    tried = declared.copy()
    events = tried.apply(target)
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
    return [_shots(stage, event) for event in events if event.kind == "shoots"]


def _record(battle: Battle, name: str | None) -> Unit:
    return battle.state.units[battle.names.units.index(name)]


def _percent(chance: float) -> str:
    """Never rounded to a certainty."""
    return f"{min(99, max(1, round(100 * chance))) if 0 < chance < 1 else round(100 * chance)}%"


def _d100(target: int) -> float:
    return sum(degrees(rolled, target) > 0 for rolled in _D100) / 100


def _nerve(stage: Battle, action: Action, test: Event) -> Odds:
    name, stat = _TESTS_OF_NERVE[test.rule or ""]
    if test.kind == "crew-nerve":
        chance, on = _d100(test.value), f"Willpower {test.value}"
    else:
        chance, on = sum(sum(dice) <= test.value for dice in _TWO_DICE) / 36, f"Leadership {test.value}"
        if gets_second_try(stage.state, _record(stage, test.unit), stat):
            chance, on = 1 - (1 - chance) ** 2, f"{on}, with a re-roll"
    ours = _record(stage, test.unit).side == _record(stage, action.unit).side
    return Odds(chance, f"{name} test{'' if ours else f' for {test.unit}'} on {on}: {_percent(chance)} to pass")


def _crew(stage: Battle, action: Action, events: list[Event]) -> Odds:
    rule, skill, harm = _CREW_TESTS[action.verb]
    target = next(event.value for event in events if (event.rule, event.kind) == (rule, "skill-test"))
    if action.verb == "terrify":
        will = next(event.value for event in events if event.kind == "opposed-test")
        chance = sum(wins_opposed(degrees(ours, target), degrees(theirs, will)) for ours in _D100 for theirs in _D100)
        return Odds(chance / 100**2, f"Command {target} against Willpower {will}: {_percent(chance / 100**2)} to win")
    text = f"{skill} test on {target}: {_percent(_d100(target))} to pass"
    if harm:
        text += f", {sum(bool(mishap(stage.state, degrees(rolled, target))) for rolled in _D100)}% {harm}"
    return Odds(_d100(target), text)


def _psionic(tried: Battle) -> Odds:
    state, modifier, to_beat = tried.state, int(tried.state.spell.modifier), int(tried.state.spell.to_beat)
    ways = Counter(psi_outcome(state, first, second, modifier, to_beat) for first, second in _TWO_DICE)
    fates = ((SUCCESS, "succeed"), (COLLAPSE, "collapse"), (DEATH, "die"))
    told = ", ".join(f"{_percent(ways[outcome] / 36)} to {fate}" for outcome, fate in fates if ways[outcome])
    return Odds(ways[SUCCESS] / 36, f"Psionic roll at {modifier:+}: {told}")


def _shots(stage: Battle, volley: Event) -> Odds:
    chance, shots = _d100(volley.value), len(volley.dice)
    if may_reroll(stage.state, _record(stage, volley.unit), Stat.BALLISTIC_SKILL):
        chance = 1 - (1 - chance) ** 2
    whose = "Incoming fire: " if stage.question == "jink" else ""
    return Odds(chance, f"{whose}{f'{shots} shots, each ' if shots > 1 else ''}{_percent(chance)} to hit")


def _door(stage: Battle, attempt: Event) -> Odds:
    party = [unit.name for unit in stage.units if attempt.unit in (unit.name, unit.joined)]
    strongest = max(int(strength(stage.state, _record(stage, name))) for name in party)
    chance = sum(die + strongest >= stage.state.rules.door_strength for die in range(1, 7)) / 6
    return Odds(chance, f"Strength {strongest}: {_percent(chance)} to break the door down")
