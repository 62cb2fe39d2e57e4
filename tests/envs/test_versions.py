"""A released version moves for nothing that the engine gains."""

import dataclasses

import gymnasium as gym
import numpy as np
import pytest

from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.model.enums import Ground, Moment, Phase, Role, Shell, Stat, Step, Target, Trait, When
from dreadfield.engine.model.verbs import OBJECT_OF, Object, Verb
from dreadfield.envs import Layout, observe, versions
from dreadfield.envs.observation import layout as layouts
from dreadfield.envs.observation.observer import observer_for, usual_observer


@pytest.mark.parametrize(
    ("names", "members"),
    [
        (versions.QUESTIONS, Step),
        (versions.PHASES, Phase),
        (versions.ROLES, Role),
        (versions.SHELLS, Shell),
        (versions.GROUNDS[:-1], Ground),
        (versions.TRAITS, Trait),
        (versions.GRANTS, Trait),
        (versions.STATS, Stat),
        (versions.REROLLS, Stat),
        (versions.CONDITIONS, When),
        (versions.MOMENTS[:9], Moment),
        (versions.TARGETS, Target),
    ],
)
def test_every_frozen_name_is_one_of_the_engines(names, members):
    assert sorted(place for place in versions.places_in(names, members) if place >= 0) == list(range(len(names)))


@pytest.mark.parametrize("version", versions.VERSIONS, ids=lambda version: version.name)
def test_a_battles_indices_are_those_of_every_version(version):
    """Programs pass `Action.index` to `step`, so a new verb goes last among the engine's."""
    scenario = load_scenario("skirmish")
    observer = usual_observer(scenario, version.number)
    assert list(observer.to_engine(np.arange(observer.actions))) == list(range(observer.actions))
    for target, verbs in version.verbs.items():
        assert {Object(OBJECT_OF[Verb.labelled(verb)]).label for verb in verbs} == {target}


@pytest.fixture
def older(monkeypatch):
    """Makes v0 a version from before some verbs, to which they are as new verbs will be to the real one."""

    def forget():
        for cached in (layouts._blocks, layouts._action_rows, observer_for, usual_observer):
            cached.cache_clear()

    def older(verbs):
        patched = (dataclasses.replace(versions.V0, verbs=verbs), *versions.VERSIONS[1:])
        for module in ("versions", "batch", "observation.layout"):
            monkeypatch.setattr(f"dreadfield.envs.{module}.VERSIONS", patched)
        forget()

    yield older
    forget()


def test_a_newer_verb_is_never_offered_and_the_rest_keep_the_versions_own_order(older):
    newer = {"overwatch", "run", "go-second"}
    older(
        {
            target: tuple(verb for verb in verbs if verb not in newer)
            for target, verbs in reversed(versions.V0.verbs.items())
        }
    )
    env, generator = (
        gym.make("dreadfield.envs:Dreadfield-v0", scenario="raid", opponent=None, strict=True),
        np.random.default_rng(0),
    )
    info, names, ended = env.reset(seed=1)[1], env.unwrapped.layout.action_names(), False
    real = Layout.of(load_scenario("raid"), 1).action_names()
    twin = Battle("raid", env.unwrapped.battle().seed)
    while not ended:
        legal = {real[index] for index in twin.legal_indices() if real[index].partition(".")[0] not in newer}
        assert {names[index] for index in np.flatnonzero(info["action_mask"])} == legal
        action = generator.choice(np.flatnonzero(info["action_mask"]))
        twin.apply(real.index(names[action]), log=False)
        _, _, ended, _, info = env.step(action)
    assert np.array_equal(observe(twin, "red")[0], observe(env.unwrapped.battle(), "red")[0])
