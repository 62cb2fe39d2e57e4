"""CORE-11: change only what a side cannot know, and nothing that it sees or does may change."""

import random

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from dreadfield.agents import Bot, load_player
from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.jit.records import copy_record, fields_of, new_array
from dreadfield.engine.model.enums import NOBODY, NOWHERE, Cover, Ground, Result, Shell, Side
from dreadfield.engine.model.state import State
from dreadfield.engine.rules.flow.steps import RESUME, play
from dreadfield.envs import Layout, observe
from dreadfield.envs.batch import Batch
from dreadfield.envs.games import Game
from dreadfield.envs.rendering.frames import render

pytestmark = pytest.mark.rule("CORE-11")

BOTS = [*map(Bot, ("random", "holder", "rusher", "tactician")), Bot("tactician", noise=5)]
PAIR = new_array(Game, 2)


def lurking_skirmish():
    """Most units begin hidden, many bear an aura, and there are more secrets on the table."""
    document = load_scenario("skirmish").resolved()
    for entry in document["armies"]["pool"]:
        entry["hidden"] = 0.6
    for profile in ("trooper", "officer", "horror"):
        document["profiles"][profile]["traits"] += ["chill", "banner", "sly"]
    document["traits"] = {
        "chill": {"reach": "enemies", "within": 14, "modifiers": {"leadership": -1, "move": -1}},
        "banner": {"reach": "friends", "within": 14, "modifiers": {"toughness": 1}, "rerolls": ["panic-test"]},
        "sly": {
            "when": "in-cover",
            "grants": ["stubborn"],
            "on": "turn-start",
            "uses": 3,
            "effect": {"applies": "chill"},
        },
    }
    document["powers"] = {"hex": {"target": "enemy", "range": 24, "effect": {"applies": "chill"}}}
    document["profiles"]["psychic"]["powers"] = ["attack", "scan", "hex"]
    document["scenery"] |= {"building": 1, "crate": [1, 2], "minefield": [0, 2]}
    return load_scenario(document)


SCENARIOS = [lurking_skirmish(), *map(load_scenario, ("skirmish", "raid", "ambush"))]


def sites(state, ground):
    return range(state.site_starts[ground], state.site_starts[ground + 1])


def anywhere(state, rng):
    return complex(rng.uniform(3, state.table.real - 3), rng.uniform(3, state.table.imag - 3))


def move_hidden_units(state, side, rng):
    units = state.units[: state.unit_starts[2]]
    for unit in (unit for unit in units if unit.side != side and unit.hidden and unit.host == unit.id):
        if unit.building != NOWHERE:
            state.sites[unit.building].occupant = NOBODY
        empty = [number for number in sites(state, Ground.BUILDING) if state.sites[number].occupant == NOBODY]
        unit.building, at = rng.choice([NOWHERE, NOWHERE, *empty]), anywhere(state, rng)
        if unit.building != NOWHERE:
            state.sites[unit.building].occupant, at = unit.id, state.sites[unit.building].at
        facing, cover = np.exp(1j * rng.uniform(0, 7)), rng.choice(list(Cover))
        for member in (member for member in units if member.host == unit.id):
            member.at, member.facing, member.cover = at, facing, cover


def change_hidden_orders(state, side, rng):
    for unit in state.units[: state.unit_starts[2]]:
        if unit.side != side and unit.hidden:
            unit.overwatch, unit.ap = not unit.overwatch, rng.randrange(5)
            state.fired[rng.randrange(len(state.fired))] += 1
            if unit.is_vehicle:
                unit.vehicle.turret, unit.vehicle.shell, unit.vehicle.crew[1].aim = -1j, Shell.NONE, 2


def lay_other_mines(state, side, rng):
    known = [state.sites[number].copy() for number in sites(state, Ground.MINEFIELD) if state.sites[number].known[side]]
    fields = list(known)
    for _ in range(rng.randrange(4)):
        field = np.zeros(1, state.sites.dtype).view(np.recarray)[0]
        field.ground, field.owner, field.at, field.half = Ground.MINEFIELD, 1 - side, anywhere(state, rng), 4 + 4j
        field.known[1 - side], field.occupant = 1, NOBODY
        fields.insert(rng.randrange(len(fields) + 1), field)
    first = state.site_starts[Ground.MINEFIELD]
    for number, field in enumerate(fields):
        state.sites[first + number] = field
    state.site_starts[Ground.MINEFIELD + 1] = first + len(fields)


def swap_crate_contents(state, side, rng):
    for number in sites(state, Ground.CRATE):
        if not state.sites[number].known[side]:
            state.sites[number].prize = not state.sites[number].prize


def load_the_dice(state, side, rng):
    state.dice.seed = rng.getrandbits(63)


CHANGES = (move_hidden_units, change_hidden_orders, lay_other_mines, swap_crate_contents, load_the_dice)


def positions(scenario, seed):
    """Every few decisions of a game in which each kind of action is as likely as another."""
    battle, rng = Battle(scenario, seed), random.Random(seed)
    state = battle.state
    while state.result == Result.UNDECIDED:
        if rng.random() < 0.12:
            yield battle.copy()
        verbs = list(state.offers[: state.offer_count]["verb"])
        verb = rng.choice(sorted(set(verbs)))
        play(state, rng.choice([choice for choice, own in enumerate(verbs) if own == verb]))


def with_other_secrets(battle, side, seed):
    twin, rng = battle.copy(), random.Random(seed)
    for change in CHANGES:
        change(twin.state, side, rng)
    if side == twin.state.to_move:
        play(twin.state, RESUME)  # The engine works out the legal actions again.
    return Battle.of(twin.scenario, twin.state)


def seen_by(batch, battle, side):
    game, report = batch.games[0], batch.blank()
    copy_record(game.state, battle.state)
    game.seat, game.steps, game.potential = side, 1, 0
    batch.look(report)
    return np.concatenate([report.observations[0], report.masks[0], report.rewards])


def leaks(batch, one, other, side):
    """The names of the columns and actions in which a side sees two battles differ."""
    places = np.flatnonzero(seen_by(batch, one, side) != seen_by(batch, other, side))
    return [[*batch.layout.observation_names(), *batch.layout.action_names(), "reward"][n] for n in places[:5]]


def pair(*battles):
    """Two games whose players have the same random stream."""
    for game, battle in zip(PAIR, battles, strict=True):
        copy_record(game.state, battle.state)
        game.seats[battle.state.to_move].player_rng.seed = battles[0].state.dice.seed
    return PAIR


def differences(one, other):
    return [name for name in fields_of(State) if not np.array_equal(one.state[name], other.state[name])]


def examples(count):
    tuned = settings(
        max_examples=count,
        deadline=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: tuned(given(scenario=st.sampled_from(SCENARIOS), seed=st.integers(0, 2**62))(test))


@examples(24)
def test_observations_masks_rewards_and_bots_choices_do_not_depend_on_secrets(scenario, seed):
    batch = Batch(1, scenario, "random", "red", 0.01, False, None, "full")
    for battle in positions(scenario, seed):
        for side in Side:
            twin = with_other_secrets(battle, side, seed)
            assert leaks(batch, battle, twin, side) == []
            assert np.array_equal(*(observe(one, side.label, "foresight")[0] for one in (battle, twin)))
            for bot in BOTS if side == battle.state.to_move else ():
                assert bot.decide(scenario, pair(battle, twin), np.arange(2)).std() == 0, bot


@examples(5)
def test_nor_do_the_networks_moves_and_valuations_with_or_without_a_look_ahead(scenario, seed):
    instinct, champion, master = (load_player(name, think="30r") for name in ("instinct", "champion", "master"))
    for battle in positions(scenario, seed):
        twins = {side.label: with_other_secrets(battle, side, seed) for side in Side}
        twin, indices = twins[battle.to_move], battle.legal_indices()[:2]
        for player in (instinct, champion, master):
            assert player.decide(scenario, pair(battle, twin), np.arange(2)).std() == 0, player
        assert np.array_equal(*(master.try_out(one, indices, copies=1) for one in (battle, twin)))
        for side, other in twins.items():
            assert champion.win_chances([battle, other], side).std() == 0


@examples(16)
def test_a_redrawn_battle_keeps_all_that_a_side_knows_and_nothing_else(scenario, seed):
    batch = Batch(1, scenario, "random", "red", 0.01, False, None, "full")
    for battle in positions(scenario, seed):
        for side in Side:
            redrawn = battle.redrawn(side.label, seed)
            assert differences(redrawn, with_other_secrets(battle, side, seed).redrawn(side.label, seed)) == []
            if side == battle.state.to_move:
                play(redrawn.state, RESUME)
                assert leaks(batch, battle, redrawn, side) == []


def test_a_waiting_side_does_not_observe_where_play_has_stopped_while_an_enemy_hides():
    battle, phases = Battle(SCENARIOS[0], seed=1), {"red": set(), "blue": set()}
    column = Layout.of(battle.scenario, 1).observation_names().index("phase")
    while battle.turn == 1 and any(unit.hidden and unit.side == "blue" for unit in battle.units):
        phases[battle.to_move].add(observe(battle, "red")[0][column])
        battle.apply(battle.legal_indices()[0])
    assert phases["blue"] == {0}
    assert max(phases["red"]) > 0


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_frames_do_not_depend_on_secrets(mode):
    battle = Battle(SCENARIOS[0], seed=1)
    twin = with_other_secrets(battle, Side.RED, 1)
    assert np.array_equal(render(battle, Side.RED, mode), render(twin, Side.RED, mode))
    assert not np.array_equal(render(battle, Side.BLUE, mode), render(twin, Side.BLUE, mode))


@pytest.mark.parametrize("change", CHANGES[:3])
def test_the_changes_are_real_since_the_secrets_owner_sees_them(change):
    batch, battle = Batch(1, SCENARIOS[0], "random", "red", 0, False, None, "full"), Battle(SCENARIOS[0], seed=1)
    twin = battle.copy()
    change(twin.state, Side.RED, random.Random(1))
    assert leaks(batch, battle, twin, Side.BLUE)


def test_redrawing_really_draws_places_mines_crates_and_dice():
    battle = Battle(SCENARIOS[0], seed=1)
    worlds = [battle.redrawn(battle.to_move, seed).state for seed in range(20)]
    hidden = next(unit.id for unit in battle.state.units if unit.hidden and unit.side != battle.state.to_move)
    assert len({complex(world.units[hidden].at) for world in worlds}) > 10
    assert len({len(sites(world, Ground.MINEFIELD)) for world in worlds}) > 1
    assert len({bool(world.sites[sites(world, Ground.CRATE)[0]].prize) for world in worlds}) == 2
    assert len({int(world.dice.seed) for world in worlds}) == 20
