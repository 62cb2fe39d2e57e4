"""Where the time of a batched decision goes, with `opponent=None`.

python benchmarks/stages.py
"""

import time
from collections import Counter
from unittest import mock

import gymnasium
import numpy as np

from dreadfield.agents import Bot
from dreadfield.engine import load_scenario
from dreadfield.engine.jit.records import new_array
from dreadfield.engine.model.enums import Result
from dreadfield.envs import stepping
from dreadfield.envs.games import Game, start_games
from dreadfield.evaluation import speed

STEPS, SKIRMISH = 2000, load_scenario("skirmish")


def timed(kernel, spent):
    def call(*args):
        start = time.thread_time()
        result = kernel(*args)
        spent[kernel.__name__] += time.thread_time() - start
        return result

    return call


def rules_alone():
    """One kernel plays and observes each game, so the rules are timed apart: in random games that nobody watches."""
    games, bot, seeds = new_array(Game, speed.BATCH), Bot("random"), np.arange(speed.BATCH)
    decisions, results = np.asarray(games)["decisions"], np.asarray(games)["state"]["result"]

    def play(first_seed):
        start_games(games, SKIRMISH.plan, first_seed + seeds, seeds % 2)
        while Result.UNDECIDED in results:
            bot.take_turns(SKIRMISH, games, False)
            bot.take_turns(SKIRMISH, games, True)
        return decisions.sum()

    play(0)
    start = time.thread_time()
    played = sum(play(number * len(seeds)) for number in range(30))
    return (time.thread_time() - start) / played


def stages(observation, rules):
    envs = gymnasium.make_vec("Dreadfield-v1", speed.BATCH, scenario=SKIRMISH, observation=observation, opponent=None)
    choose, spent = speed.RandomPlay(0).actions, Counter()

    def play(steps):
        start = time.thread_time()
        for _ in range(steps):
            envs.step(choose(envs.unwrapped.action_masks()))
        return time.thread_time() - start

    envs.reset(seed=0)
    play(STEPS // 4)
    for module, name in ((stepping, "step_games"), (speed, "_pick_at_random")):
        mock.patch.object(module, name, timed(getattr(module, name), spent)).start()
    total, decisions = play(STEPS), STEPS * speed.BATCH
    mock.patch.stopall()
    return {
        "The rules, and dealing": rules,
        "Observation, mask and reward": spent["step_games"] / decisions - rules,
        "Picking a random legal action": spent["_pick_at_random"] / decisions,
        "Python, NumPy and these timers": (total - spent.total()) / decisions,
    }


def table():
    rules = rules_alone()
    lean, full = stages("lean", rules), stages("full", rules)
    rows = [f"| {stage} | {1e6 * lean[stage]:.2f} | {1e6 * full[stage]:.2f} |" for stage in lean]
    return "\n".join(['| Stage, in µs a decision | `"lean"` | `"full"` |', "|---|--:|--:|", *rows])


if __name__ == "__main__":
    print(table())
