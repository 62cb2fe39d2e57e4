"""The compiled network against torch's."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from dreadfield.agents import load_player
from dreadfield.agents.loading import CHAMPION
from dreadfield.agents.neural.features import InputLayout, with_foresight
from dreadfield.agents.neural.forward import UNKNOWN, consult, look, value_of
from dreadfield.agents.neural.network import fresh_network
from dreadfield.agents.neural.packing import Packed
from dreadfield.agents.neural.player import NeuralPlayer
from dreadfield.agents.neural.saved import Agent, load_agent
from dreadfield.agents.neural.weights import Shape, arranged, names_in
from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.jit.records import copy_record, new_array
from dreadfield.envs import Layout, observe
from dreadfield.envs.games import Game
from dreadfield.envs.observation.observer import observer_for
from dreadfield.envs.versions import V1


def positions(scenario, seeds=2):
    """Every third decision of some games, so that each kind of question comes up."""
    bot = load_player("tactician")
    for seed in range(seeds):
        battle, decisions = Battle(scenario, seed), 0
        while not battle.over:
            if (decisions := decisions + 1) % 3 == 0:
                yield battle.copy()
            battle.apply(bot.choose(battle), log=False)


def by_torch(network, scenario, battles):
    games, numbers, layout = new_array(Game, len(battles)), np.arange(len(battles)), InputLayout.holding([scenario])
    for game, battle in zip(games, battles, strict=True):
        copy_record(game.state, battle.state)
    observations, masks = observer_for(scenario, layout).movers(games, numbers)
    with torch.inference_mode():
        logits, values = network(torch.from_numpy(with_foresight(layout, games, numbers, observations)), layout)
    return np.where(masks, logits.numpy(), UNKNOWN), values.numpy(), games


def by_kernel(packed, battle):
    (net, weights, rows, inputs), state = packed.workspace(battle.scenario), battle.state
    value = consult(net, weights, rows, inputs[0], state)
    return net.logits[: state.offer_count], value


@pytest.mark.parametrize(
    ("shape", "name"),
    [
        (None, "skirmish"),
        (None, "combined-arms"),
        (Shape(7, 33, 18, 150), "factions"),
        (Shape(80, 4, 6, 10), "raid"),
        (Shape(8, 4, 6, 10, blind=True), "combined-arms"),
    ],
)
def test_it_gives_torchs_logits_values_and_moves(shape, name):
    agent, scenario = Agent(fresh_network(shape, 1)) if shape else load_agent(CHAMPION), load_scenario(name)
    battles, packed = list(positions(scenario)), Packed(agent.weights())
    logits, values, games = by_torch(agent.network, scenario, battles)
    for battle, row, value in zip(battles, logits, values, strict=True):
        indices = battle.state.offers["index"][: battle.state.offer_count]
        ours = by_kernel(packed, battle)
        assert ours[0] == pytest.approx(row[indices], rel=1e-4, abs=2e-4)
        assert ours[1] == pytest.approx(value, abs=1e-4)
    moves = NeuralPlayer("it", agent.weights()).decide(scenario, games, np.arange(len(games)))
    assert logits[np.arange(len(games)), moves] == pytest.approx(logits.max(1), rel=1e-4, abs=2e-4)


def test_a_value_alone_is_the_same_without_the_rows_of_orders():
    packed = Packed(load_player("champion").agent)
    for battle in positions("skirmish", 1):
        net, weights, rows, inputs = packed.workspace(battle.scenario)
        inputs[:] = np.nan
        look(net, battle.state, inputs[0], False)
        assert np.isnan(inputs[0, -1])
        assert value_of(net, weights, rows, inputs[0]) == by_kernel(packed, battle)[1]


def test_a_network_may_read_the_columns_of_a_later_version():
    """Its only live weights add up one of the new columns over the units."""
    old, names, battle = load_player("champion").agent, names_in(V1), Battle("factions", seed=1)
    wider = arranged(old, names)
    assert (old.version.number, wider.version.number) == (0, 1)
    assert by_kernel(Packed(wider), battle)[1] == pytest.approx(by_kernel(Packed(old), battle)[1], abs=1e-5)

    blocks = Layout.of(battle.scenario, 1).split(observe(battle, battle.to_move)[0])
    totals = blocks["friend"].clip(0).sum(0) - blocks["enemy"].clip(0).sum(0)
    column = max(
        (n for n, name in enumerate(names["unit_columns"]) if name not in old.names["unit_columns"]), key=totals.item
    )
    tensors = {key: np.zeros_like(tensor) for key, tensor in wider.tensors.items()}
    tensors["unit_in.weight"][0, column] = tensors["unit_again.weight"][0, 0] = 1
    tensors["unit_value.weight"][0, 0] = 4
    assert totals[column] > 0
    assert by_kernel(Packed(replace(wider, tensors=tensors)), battle)[1] == pytest.approx(totals[column], abs=1e-5)


def test_weights_that_overflow_still_give_a_legal_move_and_a_chance():
    agent, battle = load_player("champion").agent, Battle("skirmish", seed=1)
    huge = replace(agent, tensors={key: tensor * 1e30 for key, tensor in agent.tensors.items()})
    player = NeuralPlayer("huge", huge, 0, temperature=1)
    assert player.choose(battle) in battle.legal_actions()
    assert 0 <= player.win_chance(battle) <= 1
