"""What a player is told before the battle: what wins, which rules differ, and what the armies' gear and traits do."""

import re
from collections.abc import Iterator, Mapping

from dreadfield.engine import Battle
from dreadfield.engine.api.view import rules_of
from dreadfield.engine.model.enums import Trait
from dreadfield.engine.model.rule_settings import Rules
from dreadfield.engine.model.state import Weapon
from dreadfield.engine.model.verbs import ABILITIES, ability_name
from dreadfield.engine.text.phrases import counted, in_points
from dreadfield.viewer.board import Json

_TRAIT_NOTES = {Trait.FEAR: "FEAR-1", Trait.TERROR: "TERROR-2", Trait.STUPID: "STUPID-1", Trait.FRENZY: "FRENZY-1"}
_QUALITIES = ("accurate", "flame", "reliable", "spray", "storm", "tearing", "fearsome", "parries", "move_or_fire")


def briefing_of(battle: Battle, board: Json, notes: Mapping[str, str]) -> Json:
    """A `schema.Briefing` as plain data. `notes` explains each rule, by its id."""
    rules, weapons = rules_of(battle), zip(battle.names.weapons, battle.state.weapons, strict=False)
    traits = {
        trait.label: notes.get(_TRAIT_NOTES.get(trait, "")) or re.sub(r" \(.*?\)", "", trait.row.does) + "."
        for trait in Trait
    }
    return {
        "goals": list(_goals(battle, board)),
        "rules": {name: value for name, value in rules.items() if value != getattr(Rules, name)},
        "weapons": {name: _weapon(weapon) for name, weapon in weapons if name},
        "traits": {name: words.format_map(rules) for name, words in traits.items()},
        "abilities": {
            ability_name(verb): [ability.label, (ability.note or "").format_map(rules)]
            for verb, ability in ABILITIES.items()
        },
    }


def _goals(battle: Battle, board: Json) -> Iterator[str]:
    state, rules = battle.state, battle.state.rules
    yield f"The higher score after {counted(board['turns'], 'turn')} wins."
    yield "A side with no unit left on the table loses at once, whatever the score."
    if state.mission.kill_points:
        yield f"Kills: each enemy model killed scores its points, and one captured ×{rules.capture_multiplier}."
        yield "Flights: an enemy unit that flees off the table scores all that is left of it."
    else:
        yield "Kills and flights score nothing in this battle."
    if worths := [site["worth"] for site in board["sites"] if site["kind"] == "objective"]:
        worth = in_points(worths[0]) if len(set(worths)) == 1 else f"its worth, {min(worths)} to {max(worths)} points,"
        yield (
            f"Objectives: as each turn ends, from turn {state.mission.score_from}, "
            f"{'the flag' if len(worths) == 1 else f'each of the {len(worths)} flags'} gives {worth} to the side "
            f'with more models within {rules.objective_range:g}". Broken and hidden units do not count.'
        )
    if any(site["kind"] == "crate" for site in board["sites"]):
        yield f"Prizes: a crate may hold one, worth {in_points(rules.prize_worth)} to the side that opens it."
    for side, parts in board["tally"].items():
        if parts["head_start"]:
            yield f"Head start: {side} begins with {in_points(parts['head_start'])}."


def _weapon(weapon: Weapon) -> str:
    damage = f"{weapon.dice}D{weapon.sides}{f'{weapon.bonus:+}' if weapon.bonus else ''}"
    facts = [
        f'range {weapon.reach:g}"' if weapon.reach else "melee",
        f"damage {damage}{' + Strength' if weapon.adds_strength else ''}",
        weapon.penetration and f"ignores {weapon.penetration} armour",
        (shots := max(weapon.semi_auto, weapon.full_auto)) and f"bursts of {shots}",
        weapon.blast and f'blast {weapon.blast:g}"',
        weapon.concussive and "concussive",
        *(quality.replace("_", " ") for quality in _QUALITIES if getattr(weapon, quality)),
    ]
    return ", ".join(fact for fact in facts if isinstance(fact, str))
