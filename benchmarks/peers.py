"""Dreadfield beside OpenSpiel's chess and SMAX: random legal play with observations and masks, on one core.

    python -m venv /tmp/peers && /tmp/peers/bin/pip install open-spiel jaxmarl
    python benchmarks/peers.py --python /tmp/peers/bin/python

The peers get an interpreter of their own because JaxMARL's gymnax holds Gymnasium below the version that we need.
"""

import argparse
import random
import sys
from functools import partial

from race import race, serve

SMAX_BATCH = 64


def dreadfield():
    from dreadfield.engine import load_scenario
    from dreadfield.evaluation.speed import BatchedPlay

    return BatchedPlay(load_scenario("skirmish"), seed=0)


def chess(observed=True):
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game("chess")
    observer, choose = make_observation(game), random.Random(0).choice

    def play():
        state, moves = game.new_initial_state(), 0
        while not state.is_terminal():
            if observed:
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


CHESS, BARE_CHESS = "OpenSpiel, chess", "OpenSpiel, chess, unobserved"
CONTENDERS = {"Dreadfield, skirmish": dreadfield, CHESS: chess, "JaxMARL SMAX, 2s3z": smax}


def table(python, seconds):
    entrants = [(sys.executable if each is dreadfield else python, __file__, name) for name, each in CONTENDERS.items()]
    rates = dict(zip(CONTENDERS, race(entrants, seconds).values(), strict=True))
    ours = next(iter(rates.values()))
    rows = [f"| {name} | {rate:,.0f} | {ours / rate:.2f} |" for name, rate in rates.items()]
    return "\n".join(["| Environment | Decisions/s | Dreadfield's ratio to it |", "|---|--:|--:|", *rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has open-spiel and jaxmarl")
    parser.add_argument("--seconds", type=float, default=0.5, help="CPU time for each window")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve(CONTENDERS | {BARE_CHESS: partial(chess, observed=False)})
    else:
        print(table(options.python, options.seconds))
