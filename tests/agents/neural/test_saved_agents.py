import hashlib
import json
import shutil

import numpy as np
import pytest
import safetensors.torch
import torch

from dreadfield.agents import load_player
from dreadfield.agents.loading import CHAMPION
from dreadfield.agents.neural.features import prospects_start, with_foresight
from dreadfield.agents.neural.network import fresh_network
from dreadfield.agents.neural.saved import Agent, load_agent, save_agent
from dreadfield.agents.neural.weights import CARD, PLACE_VERBS, UNIT_VERBS, WEIGHTS, Shape
from dreadfield.engine import InputError, load_scenario
from dreadfield.engine.jit.records import new_array
from dreadfield.envs.games import Game, play_actions, start_games
from dreadfield.envs.observation.columns import PROSPECT_COLUMNS, PROSPECT_WIDTH
from dreadfield.envs.observation.columns.foresight import ACTION_SCALE
from dreadfield.envs.observation.layout import Layout
from dreadfield.envs.observation.observer import usual_observer
from dreadfield.evaluation.matches import match

SKIRMISH = load_scenario("skirmish")
LAYOUT = Layout.of(SKIRMISH)


@pytest.fixture(scope="module")
def positions():
    games, numbers = new_array(Game, 40), np.arange(40)
    start_games(games, SKIRMISH.plan, numbers, numbers % 2)
    for _ in range(6):
        play_actions(games, numbers, load_player("tactician").decide(SKIRMISH, games, numbers))
    observations, masks = usual_observer(SKIRMISH, 0).movers(games, numbers)
    return torch.from_numpy(with_foresight(LAYOUT, games, numbers, observations)), masks


@pytest.fixture
def folder(tmp_path):
    save_agent(Agent(fresh_network(Shape(8, 4, 6, 10), 0)), tmp_path)
    return tmp_path


def rewrite(folder, change):
    card, tensors = json.loads((folder / CARD).read_text()), safetensors.torch.load((folder / WEIGHTS).read_bytes())
    change(card, tensors)
    raw = safetensors.torch.save({key: tensor.contiguous() for key, tensor in tensors.items()})
    (folder / WEIGHTS).write_bytes(raw)
    (folder / CARD).write_text(json.dumps(card | {"sha256": hashlib.sha256(raw).hexdigest()}))


def test_each_logit_belongs_to_the_action_of_its_name(positions):
    network, names = fresh_network(Shape(8, 4, 6, 10), 0), LAYOUT.action_names()
    before = network(positions[0], LAYOUT)[0]
    for layer, verbs in ((network.unit_out, UNIT_VERBS), (network.place_out, PLACE_VERBS)):
        for number, verb in enumerate(verbs):
            layer.bias.data[number] += 1
            after = network(positions[0], LAYOUT)[0]
            moved = [name for name, change in zip(names, (after - before)[0], strict=True) if change > 0.5]
            assert moved == [name for name in names if name.partition(".")[0] == verb]
            before = after


def test_foresight_has_a_row_for_each_legal_order(positions):
    inputs, masks = positions
    rows = inputs[:, prospects_start(LAYOUT) :].reshape(40, -1, PROSPECT_WIDTH).numpy()
    ordering = inputs[:, LAYOUT.observation_names().index("question.order")] == 1
    assert ordering.sum() > 10
    for prospects, mask in zip(rows[ordering], masks[ordering], strict=True):
        used = prospects[prospects[:, 0] > 0]
        assert sorted(used[:, 0] * ACTION_SCALE - 1) == list(np.flatnonzero(mask))
        assert used[used[:, PROSPECT_COLUMNS.index("stays")] == 1, PROSPECT_COLUMNS.index("gone")] == 0


def test_columns_and_actions_are_found_by_name(folder, positions):
    before = load_agent(folder).network(positions[0], LAYOUT)[0]

    def reverse(card, tensors):
        card["names"]["unit_columns"].reverse()
        card["names"]["unit_verbs"].reverse()
        tensors |= {
            f"{layer}.weight": tensors[f"{layer}.weight"].flip(1) for layer in ("unit_in", "actor_in", "subject_in")
        }
        tensors |= {key: tensors[key].flip(0) for key in ("unit_out.weight", "unit_out.bias")}

    rewrite(folder, reverse)
    assert torch.equal(load_agent(folder).network(positions[0], LAYOUT)[0], before)


def test_an_agent_older_than_a_column_and_an_action_ignores_both(folder, positions):
    def forget(card, tensors):
        del card["names"]["header_columns"][0], card["names"]["plain_actions"][0]
        tensors["header_in.weight"] = tensors["header_in.weight"][:, 1:]
        tensors |= {key: tensors[key][1:] for key in ("plain_out.weight", "plain_out.bias")}

    rewrite(folder, forget)
    network, other = load_agent(folder).network, positions[0].clone()
    other[:, 0] += 1
    logits = network(positions[0], LAYOUT)[0]
    assert torch.equal(network(other, LAYOUT)[0], logits)
    assert (logits.argmin(1) == 0).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda card, tensors: tensors["deeper.bias"].fill_(float("nan")), "NaN"),
        (lambda card, tensors: tensors.pop("deeper.bias"), "missing"),
        (lambda card, tensors: card.update(trunk=12), "shape"),
        (lambda card, tensors: card.update(trunk=10**9), "trunk"),
        (lambda card, tensors: card.update(format=2), "later release"),
        (lambda card, tensors: card["names"]["unit_columns"].pop(), "do not fit"),
        (lambda card, tensors: card["names"]["unit_verbs"].__setitem__(0, "fly"), "'fly'"),
    ],
)
def test_a_damaged_agent_is_refused_with_the_reason(folder, change, cause):
    rewrite(folder, change)
    with pytest.raises(InputError, match=cause):
        load_player(folder)


@pytest.mark.parametrize("file", [CARD, WEIGHTS])
def test_a_cut_off_or_missing_file_is_refused(folder, file):
    (folder / file).write_bytes((folder / file).read_bytes()[:200])
    with pytest.raises(InputError, match="cut off"):
        load_player(folder)
    (folder / file).unlink()
    with pytest.raises(InputError, match="No such file"):
        load_player(folder)


def test_loading_leaves_torchs_generator_alone(folder):
    before = torch.get_rng_state()
    load_player(folder)
    assert torch.equal(torch.get_rng_state(), before)


def test_the_sample_of_format_1_plays(request):
    agent = load_player(request.config.rootpath / "tests/samples/agent-1")
    assert match(SKIRMISH, agent, load_player("random"), 40, seed=1).low > 0.5


def test_the_champion_is_small_and_plays_armies_larger_than_any_it_met(tmp_path):
    assert sum(path.stat().st_size for path in CHAMPION.iterdir()) < 5 << 20
    large = load_scenario("mirror", {"armies.units": 16, "armies.points": 1500, "table": [72, 36]})
    assert (
        match(large, load_player(shutil.copytree(CHAMPION, tmp_path / "copy")), load_player("holder"), 40, 1).low > 0.5
    )
