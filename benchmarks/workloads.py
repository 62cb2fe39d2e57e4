"""What targets.py times, all on `skirmish`. Another checkout may run these, so each imports only what it needs."""

import itertools
import random
import sys
import time
from functools import partial

import gymnasium
import numpy as np
from race import serve
from scaling import with_armies_of

from dreadfield.engine import Battle, load_scenario
from dreadfield.evaluation.speed import BATCH, BatchedPlay, RandomPlay, bot_games

SKIRMISH = load_scenario("skirmish")


def first_version():
    return BatchedPlay(SKIRMISH, seed=0)


def batched(observation, opponent):
    """The learner's decisions. The step that only deals a game anew is none."""
    envs = gymnasium.make_vec("Dreadfield-v1", BATCH, scenario=SKIRMISH, observation=observation, opponent=opponent)
    masks, choose = envs.reset(seed=0)[1]["action_mask"], RandomPlay(0).actions

    def play():
        nonlocal masks
        _, _, ended, _, info = envs.step(choose(masks))
        masks = info["action_mask"]
        return BATCH - np.count_nonzero(ended)

    return play


def against_policy(observation):
    """The `Policy` moves at random too, so the games are alike. The time inside its function is left out."""
    from dreadfield.agents import Policy

    choose, own = RandomPlay(1).actions, 0.0

    def function(_observations, masks):
        nonlocal own
        start = time.thread_time()
        actions = choose(masks)
        own += time.thread_time() - start
        return actions

    play = batched(observation, Policy(function, observation))
    play.clock = lambda: time.thread_time() - own
    return play


def by_indices():
    seeds, choose = itertools.count(), random.Random(0).choice

    def play():
        battle, moves = Battle(SKIRMISH, next(seeds)), 0
        while not battle.over:
            battle.apply(choose(battle.legal_indices()), log=False)
            moves += 1
        return moves

    return play


def by_actions(read=False):
    seeds, choose = itertools.count(), random.Random(0).choice

    def play():
        battle, moves = Battle(SKIRMISH, next(seeds)), 0
        while not battle.over:
            happened = battle.apply(choose(battle.legal_actions()))
            if read:
                "".join(event.text for event in happened)
            moves += 1
        return moves

    return play


def tactician(units=None):
    return bot_games(with_armies_of(units) if units else SKIRMISH, seed=0)


WORKLOADS = {
    "v0": first_version,
    "indices": by_indices,
    "actions": by_actions,
    "words": partial(by_actions, read=True),
    "tactician": tactician,
    "tactician 8": partial(tactician, 8),
    "tactician 32": partial(tactician, 32),
}
for _observation in ("lean", "full"):
    WORKLOADS[f"alone {_observation}"] = partial(batched, _observation, None)
    WORKLOADS[f"random {_observation}"] = partial(batched, _observation, "random")
    WORKLOADS[f"policy {_observation}"] = partial(against_policy, _observation)


def runnable():
    """The first release has only `Dreadfield-v0`, and no `legal_indices`."""
    if hasattr(Battle, "legal_indices"):
        return list(WORKLOADS)
    return [name for name in WORKLOADS if name in ("v0", "actions", "words") or name.startswith("tactician")]


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve(WORKLOADS)
    else:
        print(*runnable(), sep="\n")
