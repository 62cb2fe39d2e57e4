"""How often each rule comes into play."""

from collections.abc import Sequence

import numpy as np

from dreadfield.agents import load_player
from dreadfield.engine import Scenario
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.scenario.loading import Worlds
from dreadfield.engine.text.house_rules import power_names, trait_names
from dreadfield.evaluation.running.arena import battle_seeds, play_pairs


def count_rules(scenario: Scenario, games: int, seed: int) -> dict[str, int]:
    """Each id's count, then those of the scenario's own traits and powers, by name.

    `tactician` plays `random`, who tries what a sound player would not.
    """
    names: dict[str, Sequence[str]] = {"fired": [rule.code for rule in RuleId]}
    if not isinstance(scenario, Worlds):
        names |= {"traits_fired": trait_names(scenario)[FIRST_HOUSE_TRAIT:], "powers_fired": power_names(scenario)}
    counts = {name: 0 for known in names.values() for name in known}
    seeds = battle_seeds(seed, (games + 1) // 2)
    for batch in play_pairs(scenario, load_player("tactician"), load_player("random"), seeds):
        for field, known in names.items():
            for name, count in zip(known, np.asarray(batch)["state"][field].sum(axis=0).tolist(), strict=False):
                counts[name] += count
    del counts[RuleId.NONE.code]
    return counts
