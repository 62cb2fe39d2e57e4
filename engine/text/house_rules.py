"""A scenario's own traits and powers: what each is called, and what it does, in a sentence or two."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from dreadfield.engine.model.enums import Trait
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.engine.scenario.schema import Effect, PowerTable, ScenarioFile, TraitTable
from dreadfield.engine.text.phrases import listed

_MOMENTS = {
    "turn-start": "at the start of each turn",
    "charge": "when its charge reaches the enemy",
    "wound-taken": "when it loses a wound",
    "model-killed": "when it kills",
    "destroyed": "when it is destroyed",
    "broken": "when it breaks",
    "rallied": "when it rallies",
    "won-melee": "when it wins a melee",
    "cast": "when its ability works",
}
_REROLLS = {"ballistic-skill": "misses", "hit-ones": "the worst misses", "damage": "damage that does no wound"}
_LONGEST = 1000


def trait_names(scenario: Scenario) -> tuple[str, ...]:
    """By number: the built-in ones, then the scenario's."""
    return (*(trait.label for trait in Trait), *short_names(scenario.file, scenario.file.traits).values())


def power_names(scenario: Scenario) -> tuple[str, ...]:
    return tuple(short_names(scenario.file, scenario.file.powers).values())


def short_names(file: ScenarioFile, keys: Iterable[str]) -> dict[str, str]:
    """As in its own file, unless two files have that name."""
    bare = {key: file.bare(key) for key in keys}
    counts = Counter(bare.values())
    return {key: name if counts[name] == 1 else key for key, name in bare.items()}


@lru_cache(maxsize=64)
def descriptions(scenario: Scenario) -> dict[str, str]:
    """By name. A trait and a power that share one share an entry."""
    file = scenario.file
    traits = zip(short_names(file, file.traits).values(), file.traits.values(), strict=True)
    told = {name: describe_trait(file, trait) for name, trait in traits}
    for name, power in zip(power_names(scenario), file.powers.values(), strict=True):
        told[name] = f"{describe_power(scenario, power)} {told.get(name, '')}".strip()
    return {name: textwrap.shorten(text, _LONGEST, placeholder="...") for name, text in told.items()}


def describe_trait(file: ScenarioFile, trait: TraitTable) -> str:
    who = "it" if trait.reach == "self" else _each(trait.reach, trait.within)
    who += "" if trait.when == "always" else f", while {_plain(trait.when)},"
    has = [f"{amount:+} {_plain(stat)}" for stat, amount in trait.modifiers.items()]
    changes = [f"has {listed(has)}"] if has else []
    if trait.rerolls:
        changes.append(f"re-rolls {listed(_REROLLS.get(roll) or f'a failed {_test(roll)}' for roll in trait.rerolls)}")
    sentences = []
    if changes:
        against = f" against {listed(map(file.bare, trait.against), 'or')}" if trait.against else ""
        sentences.append(f"{who} {listed(changes)}{against}")
    if trait.grants:
        sentences.append(f"{who} counts as {listed(trait.grants)}")
    if trait.on and trait.effect:
        outcome, _, test = trait.on.partition("-")
        moment = _MOMENTS.get(trait.on) or f"when it has {outcome} a {_test(test)}"
        roll = f" on a {trait.roll}+," if trait.roll else ""
        sentences.append(f"{moment},{roll} {who} {_does(file, trait.effect)}")
    if trait.uses:
        sentences.append("once a battle" if trait.uses == 1 else f"{trait.uses} times a battle")
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


def describe_power(scenario: Scenario, power: PowerTable) -> str:
    inches = scenario.plan.start.rules.psi_range if power.range is None else power.range
    targets = {"self": "the psychic", "friend": f'a friend within {inches:g}"', "enemy": f'an enemy within {inches:g}"'}
    who = targets[power.target]
    who = who if power.reach == "self" else f"{_each(power.reach, power.within)} of {who}"
    return f"{who[0].upper()}{who[1:]} {_does(scenario.file, power.effect)}."


def _does(file: ScenarioFile, effect: Effect) -> str:
    amounts = (
        ("regains", effect.heal, "wound"),
        ("suffers", effect.wounds, "wound"),
        ("loses", effect.lose_models, "model"),
    )
    parts = [f"{verb} {amount} {thing}{'' if str(amount) == '1' else 's'}" for verb, amount, thing in amounts if amount]
    parts += ["is Shaken next turn"] * effect.shaken
    parts += [f"has {file.bare(effect.applies)} until the end of the next turn"] if effect.applies else []
    parts += [f"takes a {_test(effect.test)}"] if effect.test else []
    return listed(parts)


def _each(reach: str, inches: float) -> str:
    return f'each {"friend" if reach == "friends" else "enemy"} within {inches:g}"'


def _test(label: str) -> str:
    return f"{label.removesuffix('-test').capitalize()} test"


def _plain(label: str) -> str:
    return "its general lives" if label == "general-alive" else label.replace("-", " ")
