"""One unit shoots at or charges another, many times over, by the real rules."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.deal.deal import deal
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.inputs.errors import suggest
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.jit.compiler import IntRows, Ints, kernel, rule
from dreadfield.engine.jit.records import Record, new, new_array
from dreadfield.engine.model.enums import Phase, Result, Side
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import MAX_MODELS, State, Unit
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.action_points import spend
from dreadfield.engine.rules.core.kinds import full_cost, kind_of, points_left
from dreadfield.engine.rules.flow.steps import RESUME, play
from dreadfield.engine.rules.flow.turn import begin_phase, begin_turn
from dreadfield.engine.scenario.catalogue import catalogue
from dreadfield.engine.scenario.resolve.bases import from_catalogue
from dreadfield.engine.text.house_rules import short_names
from dreadfield.evaluation.output.sheets import Json, heading
from dreadfield.evaluation.pricing.loadouts import called, unknown
from dreadfield.evaluation.running.arena import battle_seeds
from dreadfield.evaluation.stats.estimates import SCORE, Estimate

COVERS = {"none": None, "soft": "wood", "hard": "ruin"}
REACTIONS = {"hold": Verb.HOLD, "fire": Verb.FIRE, "flee": Verb.FLEE}
MOST_INCHES = 120
_TABLE, _FROM_EDGE = 240, 50
_GUNFIRE = (Verb.FIRE_SINGLE, Verb.FIRE_SEMI, Verb.FIRE_AUTO, Verb.SHOOT)
_PLACEMENT = {"name", "at", "spread", "facing", "joined", "general", "side", "weight", "joins", "hidden"}


@dataclass(frozen=True)
class Attack:
    charge: bool = False
    inches: float | None = None
    """Between the two units. By default 12 for a shot and 4 for a charge."""
    cover: str = "none"
    """The target's."""
    moved: bool = False
    """The shooter has moved this turn, and so has less time to aim."""
    reaction: str = "hold"
    """To a charge."""


class Outcome(Record):
    models: int
    wounds: int
    """Or a vehicle's integrity."""
    points: float
    broke: bool
    destroyed: bool


@rule
def _note(outcome: Outcome, unit: Unit) -> None:
    outcome.models, outcome.points = (
        unit.full_models - unit.models,
        full_cost(unit, unit.full_models) - points_left(unit),
    )
    outcome.broke, outcome.destroyed = unit.broke_on > 0, unit.models == 0
    for model in range(0 if unit.is_vehicle else unit.full_models):
        outcome.wounds += kind_of(unit, model).wounds - unit.wounds_left[model]
    if unit.is_vehicle:
        outcome.wounds = unit.vehicle.full_integrity - (max(0, unit.vehicle.integrity) if unit.models else 0)


@kernel
def _fight(
    state: State, plan: Plan, seeds: Ints, liking: IntRows, moved: bool, outcomes: list[Outcome], struck: Ints
) -> None:
    """A turn for each seed, in which each side gives the answer that it likes best. A shot skips to its phase.

    `struck` is 0 if there was no attack, 1 if a charge came to nothing, and otherwise 2.
    """
    charging = liking[Side.RED, Verb.CHARGE] > 0
    for trial in range(len(seeds)):
        deal(state, plan, seeds[trial])
        state.units[1].overwatch = liking[Side.BLUE, Verb.FIRE] > 0
        _begin(state, charging, moved)
        while state.result == Result.UNDECIDED:
            best, likes = 0, liking[state.to_move]
            for choice in range(state.offer_count):
                best = choice if likes[state.offers[choice].verb] > likes[state.offers[best].verb] else best
            play(state, best)
        for side in range(2):
            _note(outcomes[2 * trial + side], state.units[side])
        fired = state.fired
        if charging:
            struck[trial] = 2 if fired[RuleId.MELEE_3] + fired[RuleId.MELEE_5] else 1 if fired[RuleId.MOVE_2] else 0
        else:
            struck[trial] = 2 if fired[RuleId.SHOOT_1] + fired[RuleId.GUN_2] else 0


@rule
def _begin(state: State, charging: bool, moved: bool) -> None:
    if not charging:
        begin_turn(state)
        state.depth, state.first = 0, Side.RED
        if moved:
            state.units[0].moved, state.units[0].vehicle.pace = True, 1
            spend(state, state.units[0], state.rules.move_cost)
        begin_phase(state, Phase.SHOOTING)
    play(state, RESUME)


def calculate(scenario: Scenario, attacker: str, target: str, attack: Attack, trials: int, seed: int) -> Json:
    """Each unit is written as in "trooper", "8 trooper" or "8 rifle-squad + plasma"."""
    inches = attack.inches if attack.inches is not None else 4.0 if attack.charge else 12.0
    _check(attack, inches)
    table, liking = (
        _table(scenario, _unit(scenario, attacker), _unit(scenario, target), inches, attack.cover),
        _liking(attack),
    )
    outcomes, struck, state = new_array(Outcome, 2 * trials), np.zeros(trials, np.int64), new(State)
    _fight(state, table.plan, np.array(battle_seeds(seed, trials)), liking, attack.moved, outcomes, struck)
    if not struck.any():
        verb, why = ("charge", "be too far off") if attack.charge else ("shoot at", "have no gun with that range")
        why += " or may not move and fire" * attack.moved
        raise InputError(f'{attacker} cannot {verb} {target} from {inches:g}": it may {why}; try a smaller --range')
    results = np.asarray(outcomes).reshape(trials, 2)
    return heading("odds") | {
        "attack": "charge" if attack.charge else "shoot",
        "range": inches,
        "cover": attack.cover,
        "trials": trials,
        "seed": seed,
        "strikes": Estimate.of(struck == 2, trials, SCORE).described(),
        "attacker": _suffered(attacker, state.units[0], results[:, 0]),
        "target": _suffered(target, state.units[1], results[:, 1]),
    }


def _check(attack: Attack, inches: float) -> None:
    for flag, value, known in (("cover", attack.cover, COVERS), ("reaction", attack.reaction, REACTIONS)):
        if value not in known:
            raise InputError(f"--{flag}: there is no {value!r}; {suggest(value, known)}")
    if not 0 < inches <= MOST_INCHES:
        raise InputError(f"--range: give more than 0 inches and at most {MOST_INCHES}, not {inches:g}")
    if attack.moved if attack.charge else attack.reaction != "hold":
        raise InputError("--moved is for a shot, and --reaction for a --charge")


def _liking(attack: Attack) -> IntRows:
    liking = np.zeros((2, len(Verb)), np.int64) - 1
    liking[:, Verb.HOLD] = 0
    liking[Side.BLUE, REACTIONS[attack.reaction]] = 1
    for rank, verb in enumerate((Verb.CHARGE,) if attack.charge else _GUNFIRE, 1):
        liking[Side.RED, verb] = rank
    return liking


def _unit(scenario: Scenario, text: str) -> dict[str, Any]:
    """As a listed unit. It may be one of the scenario's, or any profile of its own or of the catalogue."""
    name, *extras = (part.strip() for part in ([text] if called(scenario, text) else text.split("+")))
    counted = None if called(scenario, name) else re.fullmatch(r"(\d{1,4})\s*[x ]\s*(.+)", name)
    name, file = counted[2] if counted else name, scenario.file
    profiles, weapons = (_by_name(scenario, table) for table in ("profiles", "weapons"))
    if found := called(scenario, name):
        entry = min(found, key=lambda each: (fold(each.name) != fold(name), len(each.entry.taken))).entry
        unit = {key: value for key, value in entry.table.written().items() if key not in _PLACEMENT}
    elif fold(name) in profiles:
        unit = {"profile": profiles[fold(name)]}
    else:
        raise unknown(scenario, name, profiles)
    options = file.profiles[unit["profile"]].options if unit["profile"] in file.profiles else {}
    for extra in map(fold, extras):
        if extra in options:
            unit["take"] = [*unit.get("take", []), extra]
        elif extra in weapons:
            key = weapons.get(f"{file.faction_of(unit['profile'])}.{extra}", weapons[extra])
            reach = file.weapons[key].range if key in file.weapons else from_catalogue("weapons", key)["range"]
            unit["weapon" if reach else "melee_weapon"] = key
        else:
            raise InputError(f"{text}: there is no option or weapon {extra!r}; {suggest(extra, [*options, *weapons])}")
    if counted and not 1 <= int(counted[1]) <= MAX_MODELS:
        raise InputError(f"{text}: a unit has 1 to {MAX_MODELS} models")
    return unit | ({"models": int(counted[1])} if counted else {})


def _by_name(scenario: Scenario, table: str) -> dict[str, str]:
    """The keys of the definitions that a name may mean. The scenario's hide the catalogue's."""
    own = getattr(scenario.file, table)
    keys = {key: key for key in (*getattr(catalogue(), table), *own)}
    return keys | {name: key for key, name in short_names(scenario.file, own).items()}


def _table(scenario: Scenario, attacker: dict[str, Any], target: dict[str, Any], inches: float, cover: str) -> Scenario:
    """The two face each other on an empty table, each at its largest size, under the scenario's rules."""
    kept = ("rules", "weapons", "traits", "powers", "profiles", "factions")
    document = {key: value for key, value in scenario.resolved().items() if key in kept}
    document |= {"turns": 1, "table": [_TABLE, _TABLE], "mission": {"first": "red"}}

    def table(first: float, second: float, **rest: Any) -> Scenario:
        red, blue = attacker | {"at": [_TABLE / 2, first]}, target | {"at": [_TABLE / 2, second]}
        return Scenario(document | {"red": [red], "blue": [blue]} | rest)

    for unit, entry in zip((attacker, target), table(_FROM_EDGE, _TABLE - _FROM_EDGE).entries, strict=True):
        unit["models"] = entry.profile.models[1]
    table(_FROM_EDGE, _TABLE - _FROM_EDGE).deal(state := new(State), 0)
    place = _FROM_EDGE + inches + float(state.units[0].radius + state.units[1].radius) - 1e-9
    shelter = [{"kind": kind, "at": [_TABLE / 2, place], "size": [1, 1]} for kind in [COVERS[cover]] if kind]
    return table(_FROM_EDGE, place, terrain=shelter)


def _suffered(name: str, unit: Unit, outcomes: Any) -> Json:
    """`losses` is the chance of losing 0, 1, 2... models, or of so many wounds where there is one model."""
    trials, counted = len(outcomes), "models" if unit.full_models > 1 else "wounds"
    means = {
        f"{key}_lost": Estimate.of(outcomes[key], trials, None).described(0.0) for key in ("models", "wounds", "points")
    }
    return {
        "unit": name,
        "models": int(unit.full_models),
        "counted": "integrity" if unit.is_vehicle else counted,
        "losses": (np.bincount(outcomes[counted]) / trials).tolist(),
        **means,
        "breaks": Estimate.of(outcomes["broke"], trials, SCORE).described(),
        "destroyed": Estimate.of(outcomes["destroyed"], trials, SCORE).described(),
    }
