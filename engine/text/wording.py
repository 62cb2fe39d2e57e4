"""Events in plain words.

Sentences are in the past tense, and avoid "was" and pronouns, so that each fits "Berserkers" as well as "Horror".
"""

from collections.abc import Callable

from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.verbs import ABILITIES, CREW_ACTIONS, Verb, ability_name
from dreadfield.engine.text.events import Event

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
_CREW_DEEDS = {verb.label: action.deed for verb, action in CREW_ACTIONS.items()}
_ABILITIES = {ability_name(verb): ability.label for verb, ability in ABILITIES.items()}

CRITICALS = {
    "stalled": "the engine stalled, so no move next turn",
    "impaired": "impaired motive systems, and less speed",
    "crippled": "crippled motive systems, and much less speed",
    "immobilised": "destroyed motive systems, and no more moves",
    "crew-shaken": "a Shaken crew",
    "crewman-hit": "splinters struck a crewman",
    "on-fire": "a fire broke out",
    "jammed": "a weapon jammed",
    "disabled": "a weapon stopped working",
    "turret-locked": "the turret locked",
    "targeting-destroyed": "a weapon lost its targeting systems",
    "weapon-lost": "a weapon gone for good",
    "wrecked": "a wreck",
    "explodes": "the vehicle blew up",
}

SHELLS = {"he": "a high-explosive", "ap": "an armour-piercing", "hei": "an incendiary"}


def _count(number: int, thing: str) -> str:
    return f"{number or 'no'} {thing}{'' if number == 1 else 's'}"


def _listed(dice: tuple[int, ...]) -> str:
    return ", ".join(map(str, dice))


def _summed(dice: tuple[int, ...], total: int | None = None) -> str:
    """Such as "3 + 4 = 7"; with a total that the dice do not make, "3 + 4, modified to 9"."""
    added = " + ".join(map(str, dice)) or "no dice"
    if total is not None and total != sum(dice):
        return f"{added}, modified to {total}"
    return f"{added} = {sum(dice)}" if len(dice) > 1 else added


def _aside(e: Event, what: str = "rolled") -> str:
    return f" ({what} {_listed(e.dice)})" if e.dice else ""


def _needing(e: Event) -> str:
    """CORE-8: on a d100, 1 always passes and 100 always fails. Two dice cannot roll either."""
    return f"needing {max(1, min(99, e.value))} or less"


def _test(e: Event, test: str, who: str = "") -> str:
    return f"{who}{e.unit} {'passed' if e.passed else 'failed'} {test}: rolled {_summed(e.dice)}, {_needing(e)}."


def _nerve(e: Event) -> str:
    return _NERVE_TESTS.get(e.rule or "", "a Leadership test").format(other=e.other)


def _initiative(e: Event) -> str:
    red, blue = e.dice[-2:]
    modified = red == blue or (red > blue) != (e.about[0] == "red")
    how = f"red rolled {red} and blue {blue}{', before bonuses' if modified else ''}"
    return f"{e.about[0].title()} won the initiative: {how}."


def _shoots(e: Event) -> str:
    hits = sum(die == 1 or (die <= e.value and die < 100) for die in e.dice)
    result = ("missed" if not e.passed else "hit") if len(e.dice) == 1 else f"scored {_count(hits, 'hit')}"
    return f"{e.unit} fired at {e.other} and {result}: rolled {_listed(e.dice)}, {_needing(e)}."


def _duel(e: Event) -> str:
    if e.value == 0:
        return f"A duel between {e.unit} and {e.other} ended with no blow landed{_aside(e)}."
    return f"{e.unit} won a duel against {e.other}, landing {_count(e.value, 'blow')}{_aside(e)}."


def _melee(e: Event) -> str:
    if e.unit is None or e.other is None:
        return f"{e.unit or 'Nobody'} came out of the melee alive."
    if e.value == 0:
        return f"{e.unit} and {e.other} drew the melee."
    return f"{e.unit} won the melee against {e.other} by {e.value}."


def _flees(e: Event) -> str:
    where = f"from {e.other}" if e.other else "for home"
    return f'{e.unit} fled {e.value}" {where}, Broken (rolled {_summed(e.dice)}).'


def _psi_roll(e: Event) -> str:
    return f"{e.unit} {'passed' if e.passed else 'failed'} the psionic roll: {_summed(e.dice, e.value)}."


SENTENCES: dict[EventKind, str | Callable[[Event], str]] = {
    EventKind.TURN: "Turn {value} began.",
    EventKind.INITIATIVE: _initiative,
    EventKind.GOES_FIRST: lambda e: f"{e.about[0].title()} acts first this turn.",
    EventKind.OBJECTIVE: lambda e: f"{e.about[1].title()} held {e.about[0]}, and scored for it.",
    EventKind.VICTORY: lambda e: f"{e.about[0].title()} won the battle.",
    EventKind.DRAW: "The battle ended in a draw.",
    EventKind.TEST: lambda e: _test(e, _nerve(e)),
    EventKind.REROLLED_TEST: lambda e: _test(e, f"a second try at {_nerve(e)}"),
    EventKind.SKILL_TEST: lambda e: _test(e, _CREW_TESTS.get(e.rule or "", "a skill test"), "The crew of "),
    EventKind.OPPOSED_TEST: lambda e: _test(
        e, f"a {'Willpower' if e.rule == 'COMMAND-2' else 'Stealth'} test against the crew of {e.other}"
    ),
    EventKind.CREW_NERVE: lambda e: _test(e, _nerve(e), "The crew of "),
    EventKind.CONCUSSION: lambda e: _test(e, "a Toughness test against being Shaken by the blast"),
    EventKind.MOVES: "{unit} moved.",
    EventKind.RUNS: "{unit} ran.",
    EventKind.HIDES: "{unit} went into hiding.",
    EventKind.REVEALED: lambda e: f"{e.other} spotted {e.unit}." if e.other else f"{e.unit} came into view.",
    EventKind.OVERWATCH: "{unit} went on overwatch, ready to fire at whoever comes near.",
    EventKind.CHARGES: "{unit} declared a charge on {other}.",
    EventKind.CONTACT: "{unit} struck {other} in the {0}.",
    EventKind.FALLS_SHORT: "{unit} fell short of {other}.",
    EventKind.CAUGHT: "{other} caught {unit} in flight, and left nobody standing.",
    EventKind.SHOOTS: _shoots,
    EventKind.SPRAYS: "{unit} sprayed {other}, needing no roll to hit.",
    EventKind.SCATTERS: lambda e: f"A shot from {e.unit} went {e.value} m wide (rolled {_summed(e.dice[:-1])}).",
    EventKind.BLASTED: lambda e: (
        f"{e.unit} had {_count(e.value, 'model')} fail to dodge{_aside(e, 'dodge and damage dice')}."
    ),
    EventKind.DAMAGE: lambda e: f"{e.unit} suffered {_count(e.value, 'wound')}{_aside(e)}.",
    EventKind.WARDED: lambda e: f"The ward of {e.unit} cancelled {_count(e.value, 'wound')}.",
    EventKind.MEMBER_FALLS: "{unit} lost a model: {0}.",
    EventKind.TAKES_AIM: lambda e: (
        f"{e.unit}{f' ({e.about[0]})' if e.about[0] else ''} took aim with the {e.about[1]}."
    ),
    EventKind.LOSES: lambda e: f"{e.unit} lost {_count(e.value, 'model')}.",
    EventKind.DESTROYED: "That spelt the end of {unit}.",
    EventKind.SHAKEN: "The crew of {unit} lost its nerve, and will be Shaken next turn.",
    EventKind.BURNS: lambda e: f"{e.unit} burned, and suffered {_count(e.value, 'wound')}{_aside(e)}.",
    EventKind.DUEL: _duel,
    EventKind.COMBAT_WON: _melee,
    EventKind.HACKS: "{unit} hacked at the armour of {other}.",
    EventKind.FOLLOWS_UP: lambda e: f"{e.unit} followed up {f'toward {e.other}' if e.other else 'into cover'}.",
    EventKind.FLEES: _flees,
    EventKind.COWERS: "{unit} cowered on the spot, Broken.",
    EventKind.TRAPPED: "{unit} had nowhere to run, and perished.",
    EventKind.LEAVES_TABLE: "{unit} fled off the table, never to return.",
    EventKind.RALLIES: "{unit} rallied, and will be Shaken next turn.",
    EventKind.COWED: "{unit} quailed before {other}, and will fight at half Weapon Skill.",
    EventKind.BALKS: "{unit} dared not charge {other}, and stayed put.",
    EventKind.WANDERS: lambda e: f"{e.unit} wandered off in a daze, toward {e.dice[-1]} o'clock (rolled {e.dice[0]}).",
    EventKind.DITHERS: lambda e: f"{e.unit} stood in a daze{_aside(e)}.",
    EventKind.STOPS_FIGHTING: lambda e: f"{e.unit} had {_count(e.value, 'model')} too dazed to fight{_aside(e)}.",
    EventKind.RAGES: "{unit} flew into a rage, and must charge unless restrained.",
    EventKind.CALMS: "{unit} lost Frenzy for good, Broken in melee.",
    EventKind.JOINS: "{unit} joined {other}.",
    EventKind.LEAVES: "{unit} left {other}.",
    EventKind.GENERAL_SLAIN: "The general, {unit}, fell: the whole army must test for Panic.",
    EventKind.CASTS: lambda e: (
        f"{e.unit} tried {_ABILITIES.get(e.about[0], e.about[0])}{f' on {e.other}' if e.other else ''}."
    ),
    EventKind.PSI_ROLL: _psi_roll,
    EventKind.REROLLS: "{unit} spent a re-roll.",
    EventKind.PSYCHIC_DIES: "{unit} rolled a double 1, and died of the strain.",
    EventKind.COLLAPSES: "{unit} collapsed under the strain, out of the battle.",
    EventKind.BLOCKS: "{unit} tried to block {other}.",
    EventKind.BLOCKED: "{unit} blocked {other}.",
    EventKind.FOGGED: "{other} fogged the wits of {unit}, leaving few action points this turn.",
    EventKind.BLESSED: "{other} blessed {unit} for this turn.",
    EventKind.HEALED: lambda e: f"{e.other} healed a casualty of {e.unit}{_aside(e)}.",
    EventKind.UNHEALED: lambda e: f"{e.other} could do nothing for {e.unit}{_aside(e)}.",
    EventKind.PAST_HELP: lambda e: f"{e.other} found a casualty of {e.unit} past help{_aside(e)}.",
    EventKind.SCANS: "{unit} scanned {0}.",
    EventKind.STUN: "{unit} let loose a Stun.",
    EventKind.STUNNED: lambda e: f"{e.other} knocked down {_count(e.value, 'model')} of {e.unit} for this turn.",
    EventKind.HOLDS_STUN: "{unit} held back the Stun until melee begins.",
    EventKind.SLEEPS: lambda e: f"{e.other} put a model of {e.unit} to sleep for {_count(e.value, 'turn')}.",
    EventKind.WAKES: "A sleeper of {unit} woke up.",
    EventKind.CAPTURES: "{unit} captured a sleeper of {other}.",
    EventKind.EMPOWERED: lambda e: f"{e.unit} gained Extra power, and will be drained for {_count(e.value, 'turn')}.",
    EventKind.GUIDED: "{unit} gained Guided shot for this turn.",
    EventKind.PSI_DAMAGE: lambda e: (
        f"{e.unit} dealt {e.value} psionic damage to {e.other}: {_summed(e.dice, e.value)}."
    ),
    EventKind.DOOR_DESTROYED: "{unit} shattered the door of {0}.",
    EventKind.DOOR_OPENS: "{unit} opened the door of {0}.",
    EventKind.DOOR_SEALED: "{unit} sealed the door of {0}.",
    EventKind.ENTERS: "{unit} entered {0}.",
    EventKind.BATTERS: lambda e: (
        f"{e.unit} {'broke' if e.passed else 'failed to break'} down the door of {e.about[0]}{_aside(e)}."
    ),
    EventKind.PRIZE: "{unit} found a prize in {0}.",
    EventKind.EMPTY_CRATE: "{unit} found {0} empty.",
    EventKind.MINED: "{unit} blundered into a minefield.",
    EventKind.MINES_FOUND: "{unit} found a minefield.",
    EventKind.CREW_ACTS: lambda e: f"The {e.about[0]} of {e.unit} {_CREW_DEEDS[e.about[1]]}.",
    EventKind.VEHICLE_HIT: lambda e: (
        f"{e.unit} took {e.value} damage to the {e.about[0].replace('-', ' ')}{_aside(e)}."
    ),
    EventKind.FURY: "Righteous Fury struck {unit}: a natural 10 on a damage die, then {value} on the critical table.",
    EventKind.CRITICAL: lambda e: f"{e.unit} took critical damage: {CRITICALS[e.about[0]]}.",
    EventKind.CREWMAN_KILLED: "The {0} of {unit} died.",
    EventKind.ON_FIRE: "A fire raged inside {unit}.",
    EventKind.OUT_OF_CONTROL: lambda e: f"{e.unit} skidded out of control, toward {e.dice[-1]} o'clock.",
    EventKind.DRIVES: lambda e: f'{e.unit} drove {e.value}".' if e.value else f"{e.unit} made no headway.",
    EventKind.RAMS: "{unit} rammed {other}.",
    EventKind.PUSHED: 'The ram shoved {unit} {value}".',
    EventKind.JAMS: "The {0} of {unit} had the weapon jam.",
    EventKind.LOADED: lambda e: f"The loader of {e.unit} loaded {SHELLS[e.about[0]]} shell.",
    EventKind.UNLOADED: "The loader of {unit} took the shell out of the cannon.",
    EventKind.LOADING_SPOILT: "The turning turret of {unit} spoilt the loader's work.",
    EventKind.REPAIRED: lambda e: f"The crew of {e.unit} repaired the {e.about[0].replace('-', ' ')}.",
    EventKind.TERRIFIES: "The commander of {unit} proved more frightening than {other}, and all followers stood firm.",
    EventKind.TRAIT_FIRES: lambda e: f"The trait {e.about[0]} of {e.unit} took effect{_aside(e)}.",
    EventKind.TRAIT_FAILS: lambda e: f"The trait {e.about[0]} of {e.unit} came to nothing{_aside(e)}.",
    EventKind.TRAIT_REROLLS: "The trait {0} let {unit} roll again.",
    EventKind.POWER_WORKS: "The power {0} of {unit} took effect.",
    EventKind.MENDED: lambda e: f"{e.unit} regained {_count(e.value, 'wound')}{_aside(e)}.",
    EventKind.STRUCK_DOWN: lambda e: f"{e.unit} had {_count(e.value, 'model')} taken off, with no save{_aside(e)}.",
    EventKind.RATTLED: "{unit} will be Shaken next turn.",
    EventKind.GAINS: "{unit} gained the trait {0}, until the end of the next turn.",
    EventKind.MUST_TEST: lambda e: f"{e.unit} had to take a {e.about[0].removesuffix('-test').capitalize()} test.",
}


def sentence(event: Event) -> str:
    words = SENTENCES[EventKind.labelled(event.kind)]
    if isinstance(words, str):
        return words.format(*event.about, unit=event.unit, other=event.other, value=event.value)
    return words(event)
