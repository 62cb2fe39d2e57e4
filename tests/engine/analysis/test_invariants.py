import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from generated import loaded, scenarios
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dreadfield.engine import Battle, load_scenario
from dreadfield.engine.analysis.invariants import FLAWS, Flaw, flaw_in
from dreadfield.engine.analysis.random_games import random_game
from dreadfield.engine.jit.records import bytes_of, new
from dreadfield.engine.model.enums import Fate, Ground, Phase, Result, Step
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import (
    MAX_FRAMES,
    MAX_MODELS,
    MAX_OFFERS,
    MAX_TERRAIN,
    MAX_TURNS,
    MAX_UNITS,
    State,
    Stream,
)
from dreadfield.engine.rules.flow.steps import RESUME, play
from dreadfield.engine.saves import battle_from_data, battle_to_data, state_to_data
from dreadfield.engine.scenario.catalogue import SCENARIO_FILES

SAMPLE = Path(__file__).parents[2] / "samples" / "scenario-1.toml"


def play_sound_games(scenario, seeds):
    state, player = new(State), new(Stream)
    for seed in seeds:
        flaw, decisions = random_game(state, scenario.plan, player, seed, True)
        assert flaw == Flaw.NONE, f"seed {seed}, decision {decisions}: {FLAWS[flaw]}"
        assert state.result != Result.UNDECIDED
    return state


@pytest.mark.parametrize("source", [*SCENARIO_FILES, SAMPLE], ids=lambda source: Path(source).stem)
def test_random_games_are_sound_and_end(source):
    play_sound_games(load_scenario(source), range(200))


def test_worlds_play_soundly():
    for number in range(40):
        play_sound_games(load_scenario(f"world-{number}"), range(5))


@settings(max_examples=40, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(scenarios(), st.integers(0, 2**63 - 10))
def test_generated_scenarios_play_soundly_and_can_be_saved(document, seed):
    scenario, rng = loaded(document), random.Random(seed)
    play_sound_games(scenario, range(seed, seed + 6))
    battle = Battle(scenario, seed)
    while not battle.over and len(battle.events) < 150:
        battle.apply(rng.choice(battle.legal_actions()))
    twin = battle_from_data(json.loads(json.dumps(battle_to_data(battle))))
    assert bytes(bytes_of(twin.scenario.plan)) == bytes(bytes_of(scenario.plan))
    assert twin.view("red") == battle.view("red")


def test_a_seed_gives_the_same_game_in_another_process():
    program = """if True:
        import json
        from dreadfield.engine import load_scenario
        from dreadfield.engine.analysis.random_games import State, Stream, random_game
        from dreadfield.engine.jit.records import new
        from dreadfield.engine.saves import state_to_data
        scenario, state = load_scenario("skirmish"), new(State)
        random_game(state, scenario.plan, new(Stream), 11, True)
        print(json.dumps(state_to_data(scenario, state)))
    """
    there = subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": "123"})
    scenario = load_scenario("skirmish")
    assert json.loads(there) == state_to_data(scenario, play_sound_games(scenario, [12, 11]))
    assert json.loads(there) != state_to_data(scenario, play_sound_games(scenario, [12]))


def test_the_tables_of_odds_are_the_same_to_the_last_bit_on_an_older_processor():
    program = """if True:
        import numpy
        from dreadfield.engine.analysis import odds
        print([table.tolist() for table in vars(odds).values() if isinstance(table, numpy.ndarray)])
    """
    older = {"OPENBLAS_CORETYPE": "Prescott", "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4"}
    here, there = (subprocess.check_output([sys.executable, "-c", program], env=os.environ | e) for e in ({}, older))
    assert here == there


DAMAGE = [
    (Flaw.ROSTER, "units.1", "slot", 0),
    (Flaw.ROSTER, "", "unit_starts", [0, 40, 80]),
    (Flaw.CLOCK, "", "turn", 7),
    (Flaw.CLOCK, "", "cursor", [-1, 0]),
    (Flaw.SITE, "sites.0", "door_side", 8),
    (Flaw.SITE, "sites.0", "ground", Ground.WOOD),
    (Flaw.SITE, "sites.0", "at", 99 + 1j),
    (Flaw.NO_SUCH_UNIT, "units.0", "dreads", 64),
    (Flaw.NO_SUCH_UNIT, "units.0", "building", 1),
    (Flaw.NO_SUCH_UNIT, "sites.0", "occupant", 0),
    (Flaw.NO_SUCH_UNIT, "spell", "caster", -1),
    (Flaw.HOST, "units.0", "characters", 0),
    (Flaw.HOST, "units.1", "at", 1 + 1j),
    (Flaw.HOST, "units.2", "fate", Fate.KILLED),
    (Flaw.MODELS, "units.0", "models", 1),
    (Flaw.MODELS, "units.0", "captured", 1),
    (Flaw.MODELS, "units.0", "stunned", 1 << 39),
    (Flaw.COUNTER, "units.0", "rerolls", -1),
    (Flaw.VEHICLE, "units.2.vehicle", "integrity", 21),
    (Flaw.VEHICLE, "units.2.vehicle.guns.1", "rounds", -1),
    (Flaw.PLACE, "units.2", "at", 1 + 4j),
    (Flaw.PLACE, "units.2", "at", 5 + 9j),
    (Flaw.PLACE, "units.2", "at", complex("nan")),
    (Flaw.PLACE, "units.2", "facing", 0),
    (Flaw.GARRISON, "units.0", "building", 0),
    (Flaw.OVERLAP, "units.2", "at", 9 + 5j),
    (Flaw.CONTACT, "units.0", "contacts", 1),
    (Flaw.CONTACT, "units.0", "engaged", True),
    (Flaw.SLEEPER, "sleepers.0", "turns", 2),
    (Flaw.STACK, "", "depth", MAX_FRAMES),
    (Flaw.STACK, "", "depth", 0),
    (Flaw.STACK, f"frames.{MAX_FRAMES - 1}", "step", Step.SETTLE),
    (Flaw.STACK, "frames.0", "unit", 70),
    (Flaw.STACK, "frames.0", "step", Step.SPELL_WORKS),
    (Flaw.HOUSE_RULE, "units.0", "granted", 1),
    (Flaw.HOUSE_RULE, "units.0.applied_next", "house", 1),
    (Flaw.HOUSE_RULE, "units.0.applied", "house", 1 << 59),
    (Flaw.CHAIN, "", "next_trigger", 1),
    (Flaw.CHAIN, "", "trigger_count", 2),
    (Flaw.NO_CHOICE, "", "offer_count", 1),
    (Flaw.OFFER, "", "offer_count", MAX_OFFERS),
    (Flaw.OFFER, "offers.0", "index", 999),
    (Flaw.OFFER, "offers.0", "verb", 120),
]


@pytest.mark.parametrize(("flaw", "path", "field", "value"), DAMAGE)
def test_each_kind_of_damage_is_found(flaw, path, field, value):
    record = state = Battle(SAMPLE, seed=1).state
    assert flaw_in(state) == Flaw.NONE
    for part in filter(None, path.split(".")):
        record = record[int(part) if part.isdigit() else part]
    record[field] = value
    assert Flaw(flaw_in(state)) == flaw


def test_an_action_offered_twice_is_found():
    state = Battle(SAMPLE, seed=1).state
    state.offers[1] = state.offers[0]
    assert flaw_in(state) == Flaw.OFFER


def test_every_flaw_has_its_words():
    assert set(FLAWS) == set(Flaw) - {Flaw.NONE}


def grid(count, left, near, pitch, across):
    return [[left + pitch * (number % across), near + pitch * (number // across)] for number in range(count)]


def test_a_battle_at_every_limit_is_sound():
    horde = {"models": MAX_MODELS, "base": 0.25, "wounds": 40, "toughness": 40, "move": 24, "weapon": "mortar"}
    horde["traits"] = ["frenzy", "unbreakable"]
    kinds = ["wood", "ruin", "crate", "building"] * (MAX_TERRAIN // 4)
    scenario = {
        "turns": MAX_TURNS,
        "table": [66, 40],
        "weapons": {"mortar": {"range": 4, "blast": 1}},
        "profiles": {"horde": horde},
        "red": [{"profile": "horde"}] * MAX_UNITS,
        "blue": [{"profile": "horde"}] * MAX_UNITS,
        "terrain": [
            {"kind": kind, "at": at, "size": [0.5, 0.5]} for kind, at in zip(kinds, grid(64, 1, 20, 1, 64), strict=True)
        ],
        "scenery": {"objective": 8},
    }
    assert play_sound_games(load_scenario(scenario), [0]).turn == MAX_TURNS


def test_the_longest_list_of_orders_fits():
    """A character within reach of 31 squads, 32 enemies and 64 crates."""
    rules = {"crate_range": 240, "charge_moves": 10, "charge_moves_per_action_point": 10}
    ring = [(-1) ** (number / 16) * 20 for number in range(MAX_UNITS)]
    battle = Battle(
        {
            "table": [60, 60],
            "rules": rules,
            "profiles": {"runner": {"move": 24, "traits": ["character"]}, "pair": {"models": 2}},
            "red": [
                {"profile": "runner", "at": [30, 30]},
                *({"profile": "pair", "at": [30 + at.real * 0.6, 30 + at.imag * 0.6]} for at in ring[1:]),
            ],
            "blue": [{"profile": "pair", "at": [30 + at.real, 30 + at.imag]} for at in ring],
            "terrain": [{"kind": "crate", "at": at} for at in grid(MAX_TERRAIN, 1, 1, 1, 32)],
            "objectives": [{"at": at} for at in grid(8, 1, 5, 1, 8)],
        },
        seed=0,
    )
    battle.apply(battle.legal_actions()[battle.to_move == "blue"])
    assert len(battle.legal_actions()) > 2 * (8 + 32 + 72) + 2 * 31 + 32 + 64
    assert flaw_in(battle.state) == Flaw.NONE


def start_phase(state, phase):
    state.phase, state.depth, state.frames[0].step = phase - 1, 1, Step.NEXT_PHASE
    play(state, RESUME)


def test_a_margin_of_victory_past_16_bits_keeps_its_sign():
    squad = {"models": MAX_MODELS, "base": 0.25, "wounds": 40, "toughness": 1, "traits": ["unbreakable"]}
    scenario = {
        "table": [100, 100],
        "weapons": {"maul": {"bonus": 100}},
        "profiles": {"squad": squad},
        "red": [{"profile": "squad", "weapon_skill": 20, "melee_weapon": "maul"}] * MAX_UNITS,
        "blue": [{"profile": "squad", "weapon_skill": 0, "attacks": 0}] * MAX_UNITS,
    }
    state = Battle(scenario, seed=0).state
    state.units["contacts"], state.units["engaged"] = (1 << MAX_UNITS) - 1, True
    start_phase(state, Phase.MELEE)
    assert state.units[0].margin == MAX_UNITS * MAX_MODELS * 40 + int(state.rules.outnumber_bonus)


def test_the_longest_cascade_fits_the_stack():
    """All but one unit of each side panics off the table, each leaving a step behind."""

    def army(near):
        nerves = [{"leadership": 0}] * (MAX_UNITS - 1) + [{"traits": ["unbreakable"]}]
        return [
            {"profile": "lone", "at": at, **own} for at, own in zip(grid(32, 1, near, 1.25, 32), nerves, strict=True)
        ]

    state = Battle({"profiles": {"lone": {}}, "red": army(1), "blue": army(35)}, seed=0).state
    state.units["panic_due"], state.unsettled = RuleId.PANIC_5, True
    play(state, RESUME)
    assert (state.units["fate"] == Fate.FLED).sum() == 2 * (MAX_UNITS - 1)
    assert flaw_in(state) == Flaw.NONE


def test_a_full_stack_does_not_overflow():
    """Only a forged save can bring this about."""
    state = Battle(SAMPLE, seed=1).state
    state.depth, state.phase = MAX_FRAMES - 1, Phase.MOVEMENT
    state.frames["step"] = Step.NEXT_PHASE
    play(state, RESUME)
    assert state.depth < MAX_FRAMES


def test_a_character_never_joins_a_squad_whose_ground_is_too_small_to_inherit():
    def joins(base):
        scenario = {
            "profiles": {"chief": {"traits": ["character"], "base": base}, "few": {"models": 4}},
            "red": [{"profile": "chief", "at": [10, 5]}, {"profile": "few", "at": [14, 5]}],
            "blue": [{"profile": "few"}],
        }
        battle = Battle(scenario, seed=0)
        battle.apply(battle.legal_actions()[battle.to_move == "blue"])
        return "join" in {action.verb for action in battle.legal_actions()}

    assert joins(1.1)
    assert not joins(1.2)
