"""Where the time of a batched step goes.

python benchmarks/stages.py
"""

import time
from collections import Counter
from unittest import mock

from dreadfield.agents import bots
from dreadfield.engine import load_scenario
from dreadfield.envs import stepping
from dreadfield.evaluation import speed

STEPS = 2000
STAGES = {
    "Rules after the learner's action": (stepping, "act"),
    "Dealing": (stepping, "deal_games"),
    "Rules after the opponent's actions": (bots, "_take_turns"),
    "Observation, mask and reward": (stepping, "report_on"),
    "Picking a random legal action": (speed, "_pick_at_random"),
}


def timed(kernel, stage, spent):
    def call(*args):
        start = time.thread_time()
        result = kernel(*args)
        spent[stage] += time.thread_time() - start
        return result

    return call


def table():
    play, spent = speed.BatchedPlay(load_scenario("skirmish"), seed=0), Counter()
    for _ in range(STEPS // 4):
        play()
    for stage, (module, name) in STAGES.items():
        mock.patch.object(module, name, timed(getattr(module, name), stage, spent)).start()
    start = time.thread_time()
    steps = sum(play() for _ in range(STEPS))
    total = time.thread_time() - start
    mock.patch.stopall()
    stages = {stage: spent[stage] for stage in STAGES} | {"Python, NumPy and these timers": total - spent.total()}
    rows = [f"| {stage} | {1e6 * seconds / steps:.2f} | {seconds / total:.0%} |" for stage, seconds in stages.items()]
    return "\n".join(["| Stage | µs a step | Share |", "|---|--:|--:|", *rows])


if __name__ == "__main__":
    print(table())
