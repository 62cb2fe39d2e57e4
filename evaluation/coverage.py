"""How often each rule comes into play."""

import numpy as np

from dreadfield.agents import load_player
from dreadfield.engine import Scenario
from dreadfield.engine.model.rule_ids import RULE_IDS
from dreadfield.evaluation.running.arena import battle_seeds, play_pairs


def count_rules(scenario: Scenario, games: int, seed: int) -> dict[str, int]:
    """Each id's count. `tactician` plays `random`, who tries what a sound player would not."""
    counts = np.zeros(len(RULE_IDS) + 1, np.int64)
    seeds = battle_seeds(seed, (games + 1) // 2)
    for batch in play_pairs(scenario, load_player("tactician"), load_player("random"), seeds):
        counts += np.asarray(batch)["state"]["fired"].sum(axis=0)
    return {rule.code: int(counts[rule]) for rule in RULE_IDS}
