"""Events in plain words.

Sentences are in the past tense, and avoid "was" and pronouns, so that each fits "Berserkers" as well as "Horror".
"""

from collections.abc import Callable

from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.verb_rows import HALF
from dreadfield.engine.model.verbs import ABILITIES, CREW_ACTIONS, ability_name
from dreadfield.engine.text.events import Event
from dreadfield.engine.text.explained import EXPLAINED
from dreadfield.engine.text.phrases import aside, counted, summed
from dreadfield.engine.text.terms import Terms, scoring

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


def _flees(e: Event) -> str:
    where = f"from {e.other}" if e.other else "for home"
    return f'{e.unit} fled {e.value}" {where}, Broken (rolled {summed(e.dice)}).'


def _turret_turns(e: Event) -> str:
    if e.value == HALF:
        return f"The turret of {e.unit} turned, for a half action."
    if e.rule == "GUN-6":
        return f"The turret of {e.unit} swung round, for a full action."
    return f"The turret of {e.unit} turned, but so slowly that it cost the gunner a full action."


SENTENCES: dict[EventKind, str | Callable[[Event], str]] = {
    EventKind.TURN: "Turn {value} began.",
    EventKind.GOES_FIRST: lambda e: f"{e.about[0].title()} acts first this turn.",
    EventKind.OBJECTIVE: lambda e: f"{e.about[1].title()} held {e.about[0]}.",
    EventKind.MOVES: "{unit} moved.",
    EventKind.RUNS: "{unit} ran.",
    EventKind.HIDES: "{unit} went into hiding.",
    EventKind.REVEALED: lambda e: f"{e.other} spotted {e.unit}." if e.other else f"{e.unit} came into view.",
    EventKind.OVERWATCH: "{unit} went on overwatch, ready to fire at whoever comes near.",
    EventKind.CHARGES: "{unit} declared a charge on {other}.",
    EventKind.CONTACT: "{unit} struck {other} in the {0}.",
    EventKind.FALLS_SHORT: "{unit} fell short of {other}.",
    EventKind.CHOOSES_FLIGHT: "{unit} chose to flee the charge of {other}.",
    EventKind.CAUGHT: "{other} caught {unit} in flight, and left nobody standing.",
    EventKind.SCATTERS: lambda e: f"A shot from {e.unit} went {e.value} m wide (rolled {summed(e.dice[:-1])}).",
    EventKind.TAKES_AIM: lambda e: (
        f"{e.unit}{f' ({e.about[0]})' if e.about[0] else ''} took aim with the {e.about[1]}."
    ),
    EventKind.LOSES: lambda e: f"{e.unit} lost {counted(e.value, 'model')}.",
    EventKind.DESTROYED: "That spelt the end of {unit}.",
    EventKind.SHAKEN: "The crew of {unit} lost its nerve, and will be Shaken next turn.",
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
    EventKind.DITHERS: lambda e: f"{e.unit} stood in a daze{aside(e)}.",
    EventKind.RAGES: "{unit} flew into a rage, and must charge unless restrained.",
    EventKind.CALMS: "{unit} lost Frenzy for good, Broken in melee.",
    EventKind.JOINS: "{unit} joined {other}.",
    EventKind.LEAVES: "{unit} left {other}.",
    EventKind.GENERAL_SLAIN: "The general, {unit}, fell: the whole army must test for Panic.",
    EventKind.CASTS: lambda e: (
        f"{e.unit} tried {_ABILITIES.get(e.about[0], e.about[0])}{f' on {e.other}' if e.other else ''}."
    ),
    EventKind.REROLLS: "{unit} spent a re-roll.",
    EventKind.PSYCHIC_DIES: "{unit} rolled a double 1, and died of the strain.",
    EventKind.COLLAPSES: "{unit} collapsed under the strain, out of the battle.",
    EventKind.BLOCKS: "{unit} tried to block {other}.",
    EventKind.BLOCKED: "{unit} blocked {other}.",
    EventKind.FOGGED: "{other} fogged the wits of {unit}, leaving few action points this turn.",
    EventKind.BLESSED: "{other} blessed {unit} for this turn.",
    EventKind.SCANS: "{unit} scanned {0}.",
    EventKind.SCAN_PRIZE: "The scan showed a prize in {0}.",
    EventKind.SCAN_EMPTY: "The scan showed {0} to be empty.",
    EventKind.SCAN_NOTHING: "The scan found no hidden enemy and no new mines at {0}.",
    EventKind.STUN: "{unit} let loose a Stun.",
    EventKind.STUNNED: lambda e: f"{e.other} knocked down {counted(e.value, 'model')} of {e.unit} for this turn.",
    EventKind.HOLDS_STUN: "{unit} held back the Stun until melee begins.",
    EventKind.SLEEPS: lambda e: f"{e.other} put a model of {e.unit} to sleep for {counted(e.value, 'turn')}.",
    EventKind.WAKES: "A sleeper of {unit} woke up.",
    EventKind.CAPTURES: "{unit} captured a sleeper of {other}.",
    EventKind.EMPOWERED: lambda e: f"{e.unit} gained Extra power, and will be drained for {counted(e.value, 'turn')}.",
    EventKind.GUIDED: "{unit} gained Guided shot for this turn.",
    EventKind.DOOR_DESTROYED: "{unit} shattered the door of {0}.",
    EventKind.DOOR_OPENS: "{unit} opened the door of {0}.",
    EventKind.DOOR_SEALED: "{unit} sealed the door of {0}.",
    EventKind.ENTERS: "{unit} entered {0}.",
    EventKind.PRIZE: "{unit} found a prize in {0}.",
    EventKind.EMPTY_CRATE: "{unit} found {0} empty.",
    EventKind.MINED: "{unit} blundered into a minefield.",
    EventKind.MINES_FOUND: "{unit} found a minefield.",
    EventKind.CREW_ACTS: lambda e: f"The {e.about[0]} of {e.unit} {_CREW_DEEDS[e.about[1]]}.",
    EventKind.FURY: "Righteous Fury struck {unit}: a natural 10 on a damage die, then {value} on the critical table.",
    EventKind.CRITICAL: lambda e: f"{e.unit} took critical damage: {CRITICALS[e.about[0]]}.",
    EventKind.CREWMAN_KILLED: "The {0} of {unit} died.",
    EventKind.ON_FIRE: "A fire raged inside {unit}.",
    EventKind.OUT_OF_CONTROL: lambda e: f"{e.unit} skidded out of control, toward {e.dice[-1]} o'clock.",
    EventKind.DRIVES: lambda e: f'{e.unit} drove {e.value}".' if e.value else f"{e.unit} made no headway.",
    EventKind.RAMS: "{unit} rammed {other}.",
    EventKind.PUSHED: 'The ram shoved {unit} {value}".',
    EventKind.TURRET_TURNS: _turret_turns,
    EventKind.TURRET_STAYS: lambda e: (
        f"The turret of {e.unit} did not turn, and the gunner lost a {'half' if e.value == HALF else 'full'} action."
    ),
    EventKind.JAMS: "The {0} of {unit} had the weapon jam.",
    EventKind.LOADED: lambda e: f"The loader of {e.unit} loaded {SHELLS[e.about[0]]} shell.",
    EventKind.UNLOADED: "The loader of {unit} took the shell out of the cannon.",
    EventKind.LOADING_SPOILT: "The turning turret of {unit} spoilt the loader's work.",
    EventKind.REPAIRED: lambda e: f"The crew of {e.unit} repaired the {e.about[0].replace('-', ' ')}.",
    EventKind.TERRIFIES: "The commander of {unit} proved more frightening than {other}, and all followers stood firm.",
    EventKind.TRAIT_REROLLS: "The trait {0} let {unit} roll again.",
    EventKind.POWER_WORKS: "The power {0} of {unit} took effect.",
    EventKind.MENDED: lambda e: f"{e.unit} regained {counted(e.value, 'wound')}{aside(e)}.",
    EventKind.STRUCK_DOWN: lambda e: f"{e.unit} had {counted(e.value, 'model')} taken off, with no save{aside(e)}.",
    EventKind.RATTLED: "{unit} will be Shaken next turn.",
    EventKind.GAINS: "{unit} gained the trait {0}, until the end of the next turn.",
    EventKind.MUST_TEST: lambda e: f"{e.unit} had to take a {e.about[0].removesuffix('-test').capitalize()} test.",
}


_KINDS = {kind.label: kind for kind in EventKind}


def sentence(event: Event, terms: Terms) -> str:
    kind = _KINDS[event.kind]
    if kind in EXPLAINED:
        return EXPLAINED[kind](event, terms)
    words = SENTENCES[kind]
    if isinstance(words, str):
        return words.format(*event.about, unit=event.unit, other=event.other, value=event.value) + scoring(terms)
    return words(event) + scoring(terms)
