"""Dreadfield beside OpenSpiel's chess and SMAX: random legal play with observations and masks, on one core.

    python -m venv /tmp/peers && /tmp/peers/bin/pip install open-spiel jaxmarl
    python benchmarks/peers.py --python /tmp/peers/bin/python

The peers get an interpreter of their own because JaxMARL's gymnax holds Gymnasium below the version that we need.
Contenders take turns, a window each, so that all meet the same load. Linux only, since it pins itself to a core.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import time

WINDOWS = 5
SMAX_BATCH = 64


def dreadfield():
    from dreadfield.engine import load_scenario
    from dreadfield.evaluation.speed import BatchedPlay

    return BatchedPlay(load_scenario("skirmish"), seed=0)


def chess():
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game("chess")
    observer, choose = make_observation(game), random.Random(0).choice

    def play():
        state, moves = game.new_initial_state(), 0
        while not state.is_terminal():
            observer.set_from(state, state.current_player())
            state.apply_action(choose(state.legal_actions()))
            moves += 1
        return moves

    return play


def smax():
    """A team step counts as one decision for each of its five units."""
    import jax
    import jax.numpy as jnp
    from jaxmarl import make
    from jaxmarl.environments.smax import map_name_to_scenario

    env = make("HeuristicEnemySMAX", scenario=map_name_to_scenario("2s3z"))

    def step(key, state):
        key, stepping, *choosing = jax.random.split(key, 2 + len(env.agents))
        masks = env.get_avail_actions(state)
        actions = {
            agent: jax.random.categorical(own, jnp.where(masks[agent], 0.0, -jnp.inf))
            for agent, own in zip(env.agents, choosing, strict=True)
        }
        observations, state, *_ = env.step(stepping, state, actions)
        return key, state, observations

    step_all, keys = jax.jit(jax.vmap(step)), jax.random.split(jax.random.PRNGKey(0), SMAX_BATCH)
    states = jax.jit(jax.vmap(env.reset))(keys)[1]

    def play():
        nonlocal keys, states
        keys, states, _ = jax.block_until_ready(step_all(keys, states))
        return SMAX_BATCH * len(env.agents)

    return play


CONTENDERS = {"Dreadfield, skirmish": dreadfield, "OpenSpiel, chess": chess, "JaxMARL SMAX, 2s3z": smax}


def serve(name):
    """For each line of seconds that comes in, play that long and answer with decisions a CPU-second."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # JaxMARL chats as it is imported.
    play = CONTENDERS[name]()
    for _ in range(200):
        play()
    for line in sys.stdin:
        done, start = 0, time.process_time()
        while (spent := time.process_time() - start) < float(line):
            done += play()
        print(done / spent, file=answers, flush=True)


def race(python, seconds):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    rates, runners = {name: [] for name in CONTENDERS}, {}
    for name, contender in CONTENDERS.items():
        command = [sys.executable if contender is dreadfield else python, __file__, "--serve", name]
        runners[name] = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    os.sched_setaffinity(0, cores)
    try:
        for _ in range(1 + WINDOWS):
            for name, runner in runners.items():
                print(seconds, file=runner.stdin, flush=True)
                if not (answer := runner.stdout.readline()):
                    sys.exit(f"{name} did not run; is it installed for {python}?")
                rates[name].append(float(answer))
    finally:
        for runner in runners.values():
            runner.communicate()
    return {name: statistics.median(windows[1:]) for name, windows in rates.items()}  # The first overlaps start-ups.


def table(rates):
    ours = next(iter(rates.values()))
    rows = [f"| {name} | {rate:,.0f} | {ours / rate:.2f} |" for name, rate in rates.items()]
    return "\n".join(["| Environment | Decisions/s | Dreadfield's ratio to it |", "|---|--:|--:|", *rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has open-spiel and jaxmarl")
    parser.add_argument("--seconds", type=float, default=0.5, help="CPU time for each window")
    parser.add_argument("--serve", choices=CONTENDERS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve(options.serve)
    else:
        print(table(race(options.python, options.seconds)))
