"""The scenario `worlds`: what it invents, and that a seed gives one world wherever it is asked for."""

import gc
import hashlib
import json
import pickle
import tomllib
import weakref

import pytest

from dreadfield.engine import Battle, InputError, load_scenario
from dreadfield.engine.api.roster import roster_of
from dreadfield.engine.scenario.loading import HELD_OUT
from dreadfield.engine.scenario.schema import Profile
from dreadfield.engine.scenario.worlds import ROOM, invent
from dreadfield.engine.scenario.worlds.prices import HUMAN, points_of
from dreadfield.engine.scenario.worlds.stream import Stream
from dreadfield.engine.scenario.worlds.writing import world_file
from dreadfield.envs import observe
from dreadfield.envs.observation.slots import slots_needed

NUMBERS = [*range(100), *range(HELD_OUT.stop, HELD_OUT.stop + 99), 2**63 - 1]


@pytest.fixture(scope="module")
def documents():
    return [invent(number) for number in NUMBERS]


def test_the_worlds_never_change(documents):
    """Scores on them are compared between machines and releases."""
    assert hashlib.sha256(json.dumps(documents).encode()).hexdigest()[:16] == "e08976d502f8ee5e"


def test_the_stream_is_splitmix64():
    stream = Stream(1234567)
    assert stream._state == 6457827717110365317  # The generator's first output for this seed.


def test_each_loads_without_a_warning_or_the_catalogue_and_fits_the_shared_layout(documents):
    sizes = set()
    for document in documents:
        world = load_scenario(document)
        assert (world.warnings, world._resolved.bases) == ((), frozenset()), world.name
        assert all(slots <= ROOM[name] for name, slots in slots_needed(world).items()), world.name
        red, blue = roster_of(world, 0).values()
        assert red["points"] == pytest.approx(blue["points"], rel=0.02), world.name
        sizes |= {len(red["units"]), len(blue["units"])}
    assert sizes == set(range(2, 17))


@pytest.mark.parametrize(
    "key",
    [
        *("members", "take", "second_weapon", "ward", "integrity", "cannon", "psi_level", "joined", "hidden"),
        *("on", "grants", "rerolls", "against", "reach", "applies", "target"),
        *("objectives", "objective", "minefield", "building", "kill_points", "score_from", "overwatch_range"),
    ],
)
def test_some_worlds_have_a_feature_and_some_lack_it(documents, key):
    assert 0 < sum(f'"{key}":' in json.dumps(document) for document in documents) < len(documents)


def test_a_written_world_is_the_same_game(tmp_path):
    assert all(tomllib.loads(world_file(number)) == invent(number) for number in range(20))
    (tmp_path / "mine.toml").write_text(world_file(12))
    battles = [Battle(source, seed=12) for source in ("worlds", "world-12", tmp_path / "mine.toml")]
    while not battles[0].over:
        index = battles[0].legal_indices()[-1]
        for battle in battles:
            battle.apply(index)
    assert battles[0].events == battles[1].events == battles[2].events
    assert Battle("worlds", seed=13).names.units != battles[0].names.units


def test_changes_hold_in_every_world_and_survive_storing():
    worlds = load_scenario("worlds", {"terror_range": 3}).changed({"turns": 2})
    for copy in (worlds, pickle.loads(pickle.dumps(worlds)), load_scenario(json.loads(json.dumps(worlds.resolved())))):
        state = Battle(copy, seed=5).state
        assert (state.rules.terror_range, state.turns) == (3, 2)
    with pytest.raises(InputError, match="change the rest in one, as in world-7"):
        worlds.changed({"red[1].models": 3})
    with pytest.raises(InputError, match="terror_range"):
        worlds.changed({"terror_range": -1})


def test_a_world_that_was_observed_is_not_kept_for_ever():
    worlds = load_scenario("worlds")
    world = weakref.ref(worlds.for_seed(1001))
    slots_needed(world())
    for seed in range(1002, 1011):
        worlds.for_seed(seed)
    gc.collect()
    assert world() is None


def test_all_worlds_are_observed_in_one_layout():
    assert len({observe(Battle("worlds", seed), "red")[0].shape for seed in range(4)}) == 1


def test_prices_start_from_the_engines_human_and_rise_with_every_improvement():
    assert {key: getattr(Profile(), key) for key in HUMAN} == HUMAN | {"leadership": (7, 7)}
    tables = {"weapons": {"rifle": {"damage": "D10+3", "range": 24}}, "traits": {}}
    rifleman = {"models": [6, 10], "weapon": "rifle"}
    assert points_of(rifleman, tables) == 10
    better = {"ballistic_skill": 40, "weapon_skill": 5, "toughness": 8, "wounds": 2, "armour": 4, "ward": "5+"}
    for key, value in (better | {"leadership": 9, "move": 6, "attacks": 3}).items():
        assert points_of(rifleman | {key: value}, tables) > 10, key
