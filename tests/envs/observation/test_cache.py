"""An observation that is written from the cache is the one that would be worked out afresh."""

import generated
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings

from dreadfield.engine import load_scenario
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.enums import Side
from dreadfield.envs.batch import Batch
from dreadfield.envs.observation.cache import RowCache
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.observe import write_observation
from dreadfield.envs.observation.observer import usual_observer

GAMES = 4


def check_against_fresh(scenario, steps):
    """`tactician` fights where chance would wander. Each game's cache also serves the waiting side, and v0."""
    batch, rng = Batch(GAMES, scenario, None, "random", 0, False, None, "full"), np.random.default_rng(0)
    report, observers = batch.blank(), [usual_observer(scenario, 1, "full"), usual_observer(scenario, 0)]
    names, fresh = [batch.layout.observation_names(), None], new(RowCache)
    batch.seed(np.arange(GAMES))
    batch.reset(report, np.ones(GAMES, bool))
    for step in range(steps):
        for number, game in enumerate(batch.games):
            version, side = (0, game.seat) if rng.random() < 0.8 else (rng.integers(2), rng.integers(len(Side)))
            cells, masks = observers[version].blank(2)
            fresh.turn = 0
            for row, cache in enumerate((game.cache, fresh)):
                write_observation(game.state, cache, observers[version].offsets, int(side), cells[row], masks[row])
            if (version, side) == (0, game.seat):
                assert np.array_equal(cells[0], report.observations[number])
            wrong = np.flatnonzero(cells[0] != cells[1])
            assert not len(wrong), (step, number, [names[version][n] for n in wrong] if names[version] else wrong)
            assert np.abs(cells).max() <= BOUND
        at_random = (rng.random(report.masks.shape) * report.masks).argmax(1)
        batch.step(np.where(rng.random(GAMES) < 0.5, batch.advice("tactician"), at_random), report)


@pytest.mark.parametrize("name", ["skirmish", "tank-duel", "psychic-duel", "raid", "factions"])
def test_built_in_scenarios(name):
    check_against_fresh(load_scenario(name), 2000 if name == "skirmish" else 400)


@settings(
    max_examples=24, deadline=None, derandomize=True, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
@given(generated.scenarios())
def test_generated_scenarios_with_and_without_their_modifiers(document):
    """House rules that modify or grant switch part of the cache off."""
    check_against_fresh(generated.loaded(document), 50)
    for trait in document.get("traits", {}).values():
        for key in ("modifiers", "rerolls", "grants", "against"):
            trait.pop(key, None)
        trait.setdefault("on", "charge")
        trait["effect"] = {"wounds": 1}
    for power in document.get("powers", {}).values():
        power["effect"] = {"heal": 1}
    scenario = generated.loaded(document)
    assert (scenario.plan.start.house_stats, scenario.plan.start.lends_traits) == (0, False)
    check_against_fresh(scenario, 150)
