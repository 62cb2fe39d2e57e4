"""The sentences that say what a roll needed and why, or how a result came about."""

from collections.abc import Callable

from dreadfield.engine.model.event_kinds import EventKind, Term
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.text.events import Event
from dreadfield.engine.text.phrases import aside, counted, faces, figure, in_points, summed
from dreadfield.engine.text.terms import Terms, scoring

_NERVE_TESTS = {
    "BREAK-2": "a Rally test",
    "FEAR-1": "a Fear test on being charged by {other}",
    "FEAR-2": "a Fear test to charge {other}",
    "FEAR-3": "a Fear test at a fearsome blow from {other}",
    "FRENZY-5": "a test to hold back the rage",
    "HOUSE-3": "that test",
    "MELEE-3": "a Break test after losing a melee",
    "PANIC-1": "a Panic test at fleeing friends nearby",
    "PANIC-2": "a Panic test at friends beaten in melee",
    "PANIC-3": "a Panic test on being outflanked by {other}",
    "PANIC-4": "a Panic test at friends run down",
    "PANIC-5": "a Panic test at the general's death",
    "PANIC-6": "a Panic test at heavy losses",
    "PANIC-7": "a Panic test at heavy losses in the charge",
    "PANIC-8": "a Panic test at sudden losses",
    "STUPID-1": "a Stupidity test",
    "STUPID-5": "a test for Stupid mounts",
    "TERROR-2": "a Terror test in a charge, face to face with {other}",
    "TERROR-3": "a Terror test for being near {other}",
}

_CREW_TESTS = {"VEHICLE-5": "an Operate test for difficult ground"} | {
    test.rule.code: f"{'an' if test.skill[0] in 'AEIOU' else 'a'} {test.skill} test {test.purpose}"
    for verb in Verb
    if (test := verb.row.test)
}

_NOTED = {
    Term.DODGE: "a dodge needs {} or less",
    Term.DAMAGE_BONUS: "a hit adds {}",
    Term.ARMOUR: "armour stops {}",
    Term.TOUGHNESS: "each full {} is a wound",
}


def _bracketed(working: str) -> str:
    return f" ({working})" if working else ""


def working_in(shot: Event) -> str:
    """The bonuses of a shot, which end its sentence."""
    return shot.text.rpartition(" or less (")[2].removesuffix(").") if " or less (" in shot.text else ""


def _or_more(terms: Terms) -> str:
    return "" if terms.needed is None else f", needing {terms.needed} or more"


def _rolled(e: Event, terms: Terms) -> str:
    return f" (rolled {faces(e.dice)}{_or_more(terms)})" if e.dice else ""


def _needing(e: Event) -> str:
    """CORE-8: on a d100, 1 always passes and 100 always fails."""
    on_two_dice = e.kind in ("test", "rerolled-test")
    return f"needing {e.value if on_two_dice else max(1, min(99, e.value))} or less"


def _test(e: Event, terms: Terms, test: str, who: str = "") -> str:
    working = terms.working(total=e.value)
    roll = f"rolled {summed(e.dice)}, {_needing(e)}{_bracketed(working) if ',' in working else ''}"
    return f"{who}{e.unit} {'passed' if e.passed else 'failed'} {test}: {roll}."


def _nerve(e: Event) -> str:
    return _NERVE_TESTS.get(e.rule or "", "a Leadership test").format(other=e.other)


def _initiative(e: Event, terms: Terms) -> str:
    red, blue = (f"{die}{_bracketed(terms.working(side))}" for side, die in enumerate(e.dice[-2:]))
    return f"{e.about[0].title()} won the initiative: red rolled {red} and blue {blue}."


def _victory(e: Event, terms: Terms) -> str:
    if terms.wiped_out:
        loser = "blue" if e.about[0] == "red" else "red"
        return f"{e.about[0].title()} won the battle, with no {loser} unit left on the table."
    scores = sorted((terms.points.get(side, 0) for side in ("red", "blue")), reverse=True)
    how = f" on points, {' to '.join(map(figure, scores))}" if terms.points else ""
    return f"{e.about[0].title()} won the battle{how}." if e.about else f"The battle ended in a draw{how}."


def _with(terms: Terms) -> str:
    return f" with the {terms.weapon}" if terms.weapon else ""


def _shoots(e: Event, terms: Terms) -> str:
    hits = sum(die == 1 or (die <= e.value and die < 100) for die in e.dice)
    result = ("missed" if not e.passed else "hit") if len(e.dice) == 1 else f"scored {counted(hits, 'hit')}"
    roll = f"rolled {faces(e.dice)}, {_needing(e)}{_bracketed(terms.working(total=e.value))}"
    return f"{e.unit} fired at {e.other}{_with(terms)} and {result}: {roll}."


def _harm(e: Event, terms: Terms, what: str = "rolled") -> str:
    """CORE-9: the dice of an attack, and how they came to wounds."""
    steps = [f"a D6 of {terms.needed} or more is a hit"] if terms.needed else []
    steps += [_NOTED[term].format(" to ".join(map(str, span))) for term, span in terms.noted.items() if any(span)]
    return _bracketed("; ".join(filter(None, (f"{what} {faces(e.dice)}" if e.dice else "", ", ".join(steps)))))


def _duel(e: Event, terms: Terms) -> str:
    scores = [sum(parts.values()) for parts in terms.sums]
    how = aside(e)
    if len(scores) == 2:
        how = f": {scores[0]} to {scores[1]}{', and quicker' if e.value and scores[0] == scores[1] else ''}"
        how += f" ({terms.working(0)}; against {terms.working(1)}{f'; rolled {faces(e.dice)}' if e.dice else ''})"
    if e.value == 0:
        return f"A duel between {e.unit} and {e.other} ended with no blow landed{how}."
    return f"{e.unit} won a duel against {e.other}, landing {counted(e.value, 'blow')}{how}."


def _melee(e: Event, terms: Terms) -> str:
    if e.unit is None or e.other is None:
        return f"{e.unit or 'Nobody'} came out of the melee alive."
    if e.value == 0:
        return f"{e.unit} and {e.other} drew the melee{_bracketed(terms.working())}."
    return f"{e.unit} won the melee against {e.other} by {e.value}{_bracketed(terms.working())}."


def _psi_roll(e: Event, terms: Terms) -> str:
    roll = f"{summed(e.dice, e.value)}{_or_more(terms)}"
    roll += ", but a double 6 always works" if e.passed and e.value < (terms.needed or 0) else ""
    return f"{e.unit} {'passed' if e.passed else 'failed'} the psionic roll: {roll}{_bracketed(terms.working())}."


def _batters(e: Event, terms: Terms) -> str:
    roll = f"{summed(e.dice, sum(e.dice) + sum(sum(parts.values()) for parts in terms.sums))}{_or_more(terms)}"
    result = "broke" if e.passed else "failed to break"
    return f"{e.unit} {result} down the door of {e.about[0]}: rolled {roll}{_bracketed(terms.working())}."


def _member_falls(e: Event, terms: Terms) -> str:
    """The model itself is scored with the rest of the casualties."""
    more = [f", worth {in_points(abs(p))} {'more' if p > 0 else 'less'} to {side}" for side, p in terms.points.items()]
    return f"{e.unit} lost a model: {e.about[0]}{''.join(more)}."


EXPLAINED: dict[EventKind, Callable[[Event, Terms], str]] = {
    EventKind.INITIATIVE: _initiative,
    EventKind.VICTORY: _victory,
    EventKind.DRAW: _victory,
    EventKind.TEST: lambda e, t: _test(e, t, _nerve(e)),
    EventKind.REROLLED_TEST: lambda e, t: _test(e, t, f"a second try at {_nerve(e)}"),
    EventKind.SKILL_TEST: lambda e, t: _test(e, t, _CREW_TESTS.get(e.rule or "", "a skill test"), "The crew of "),
    EventKind.OPPOSED_TEST: lambda e, t: _test(
        e, t, f"a {'Willpower' if e.rule == 'COMMAND-2' else 'Stealth'} test against the crew of {e.other}"
    ),
    EventKind.CREW_NERVE: lambda e, t: _test(e, t, _nerve(e), "The crew of "),
    EventKind.CONCUSSION: lambda e, t: _test(e, t, "a Toughness test against being Shaken by the blast"),
    EventKind.SHOOTS: _shoots,
    EventKind.SPRAYS: lambda e, t: f"{e.unit} sprayed {e.other}{_with(t)}, needing no roll to hit.",
    EventKind.BLASTED: lambda e, t: (
        f"{e.unit} had {counted(e.value, 'model')} fail to dodge{_harm(e, t, 'dodge and damage dice')}."
    ),
    EventKind.DAMAGE: lambda e, t: f"{e.unit} suffered {counted(e.value, 'wound')}{_harm(e, t)}.",
    EventKind.BURNS: lambda e, t: f"{e.unit} burned, and suffered {counted(e.value, 'wound')}{_harm(e, t)}.",
    EventKind.VEHICLE_HIT: lambda e, t: (
        f"{e.unit} took {e.value} damage to the {e.about[0].replace('-', ' ')}{_harm(e, t)}."
    ),
    EventKind.WARDED: lambda e, t: f"The ward of {e.unit} cancelled {counted(e.value, 'wound')}{_or_more(t)}.",
    EventKind.MEMBER_FALLS: _member_falls,
    EventKind.DUEL: _duel,
    EventKind.COMBAT_WON: _melee,
    EventKind.STOPS_FIGHTING: lambda e, t: (
        f"{e.unit} had {counted(e.value, 'model')} too dazed to fight{_rolled(e, t)}."
    ),
    EventKind.PSI_ROLL: _psi_roll,
    EventKind.PSI_DAMAGE: lambda e, t: (
        f"{e.unit} dealt {e.value} psionic damage to {e.other}: {summed(e.dice, e.value)}{_bracketed(t.working())}."
    ),
    EventKind.HEALED: lambda e, t: f"{e.other} healed a casualty of {e.unit}{_rolled(e, t)}.{scoring(t)}",
    EventKind.UNHEALED: lambda e, t: f"{e.other} could do nothing for {e.unit}{_rolled(e, t)}.",
    EventKind.PAST_HELP: lambda e, t: f"{e.other} found a casualty of {e.unit} past help{_rolled(e, t)}.",
    EventKind.BATTERS: _batters,
    EventKind.TRAIT_FIRES: lambda e, t: f"The trait {e.about[0]} of {e.unit} took effect{_rolled(e, t)}.",
    EventKind.TRAIT_FAILS: lambda e, t: f"The trait {e.about[0]} of {e.unit} came to nothing{_rolled(e, t)}.",
}
"""The sentences that work in the event's terms. Each of the others is followed by any points that it scored."""
