import copy
import json
import random
from pathlib import Path

import pytest

from dreadfield.engine import SCENARIOS, Battle, InputError, load_scenario
from dreadfield.engine.analysis.invariants import Flaw, flaw_in
from dreadfield.engine.jit.records import bytes_of, copy_record, new
from dreadfield.engine.model.enums import QUESTIONS, Result, Step
from dreadfield.engine.model.rule_settings import FORMER_RULES
from dreadfield.engine.model.state import MAX_FRAMES, State
from dreadfield.engine.rules.flow.steps import play
from dreadfield.engine.saves import battle_from_data, battle_to_data, state_from_data, state_to_data
from dreadfield.engine.storage import documents

SAMPLES = Path(__file__).parents[2] / "samples"
SAMPLE = SAMPLES / "battle-1.json"


def choose(state, rng):
    """Any verb is as likely as another, so that rare ones come up."""
    verbs = state.offers["verb"][: state.offer_count].tolist()
    verb = rng.choice(sorted(set(verbs)))
    return rng.choice([place for place, offered in enumerate(verbs) if offered == verb])


def play_on(battle, seed, decisions=10_000):
    rng = random.Random(seed)
    for _ in range(decisions):
        if not battle.over:
            battle.apply(battle.state.offers[choose(battle.state, rng)].index)
    return battle


def finish(state, seed):
    rng = random.Random(seed)
    while state.result == Result.UNDECIDED:
        play(state, choose(state, rng))
        assert flaw_in(state) == Flaw.NONE


def through_json(data):
    return json.loads(json.dumps(data, allow_nan=False))


def essence(state):
    """Its bytes, less those that the engine writes before it reads them."""
    twin = new(State)
    copy_record(twin, state)
    unused = (*twin.frames[twin.depth :], *twin.units[twin.unit_starts[2] :])
    for scratch in (twin.route, twin.log, *twin.hands, *unused):
        bytes_of(scratch)[:] = 0
    twin.offers[twin.offer_count :], twin.attack.rolls[:] = 0, 0
    return twin


def test_a_state_saved_at_any_kind_of_question_comes_back_whole():
    scenario, state, loaded = load_scenario(SAMPLES / "scenario-1.toml"), new(State), new(State)
    seen = set()
    for seed in range(150):
        state, rng = Battle(scenario, seed).state, random.Random(seed)
        while state.result == Result.UNDECIDED:
            stack = tuple(state.frames["step"][: state.depth].tolist())
            if seed == 0 or stack not in seen:
                seen.add(stack)
                state_from_data(scenario, through_json(state_to_data(scenario, state)), loaded)
                assert essence(loaded) == essence(state)
            play(state, choose(state, rng))
    assert {Step(stack[-1]) for stack in seen} == set(QUESTIONS)
    assert any(Step.SETTLE in stack for stack in seen), "none was saved in the middle of a cascade"


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_saved_battle_continues_identically(name, tmp_path):
    battle = play_on(Battle(name, seed=3), seed=1, decisions=12)
    battle.save(tmp_path / "battle.json")
    loaded = Battle.load(str(tmp_path / "battle.json"))
    assert (loaded.seed, loaded.events, loaded.legal_actions()) == (3, battle.events, battle.legal_actions())
    assert play_on(loaded, seed=2).events == play_on(battle, seed=2).events
    finished = battle_from_data(through_json(battle_to_data(battle)))
    assert (finished.over, finished.winner, finished.scores) == (True, battle.winner, battle.scores)


def test_a_freshly_dealt_state_comes_back_unplayed():
    scenario, state, loaded = load_scenario("skirmish"), new(State), new(State)
    scenario.deal(state, 5)
    state_from_data(scenario, state_to_data(scenario, state), loaded)
    assert essence(loaded) == essence(state)


def test_the_sample_of_format_1_opens_and_plays_on():
    battle = Battle.load(SAMPLE)
    assert (battle.scenario.name, battle.seed, battle.question) == ("Everything at once", 7, "lay-gun")
    assert battle.unit("Old Faithful").models == 1
    assert battle.events[0].kind == "turn"
    assert play_on(battle, seed=1).over


def test_enumerations_and_frames_are_written_by_name():
    state = battle_to_data(Battle.load(SAMPLE))["state"]
    assert state["phase"] == "shooting"
    assert state["fired"]["core-4"] == state["turn"]
    assert state["frames"][-1]["step"] == "lay-gun"
    assert state["frames"][-1]["value"] in ("commander", "gunner", "loader")


def test_what_a_file_leaves_out_takes_its_default():
    data = battle_to_data(Battle.load(SAMPLE))
    del data["state"]["fired"], data["scenario"]["rules"]["terror_range"]
    battle = battle_from_data(data)
    assert battle.state.rules.terror_range == load_scenario("skirmish").plan.start.rules.terror_range
    assert not battle.state.fired.any()


def edited(data, path, value):
    data = holder = copy.deepcopy(data)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return data


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["kind"], "replay", "not a saved battle"),
        (["format"], 2, "format: 2 is from a later release"),
        (["format"], None, "format: expected a version number"),
        (["seed"], -1, "seed: expected a number from 0"),
        (["sead"], 1, "'sead' is unknown; did you mean 'seed'"),
        (["scenario", "turns"], 51, "scenario: turns: 51 is too large"),
        (["state"], [], "state: expected an object"),
        (["state", "turn"], 99, "the turn, or the place in it, is impossible"),
        (["state", "phase"], "shoting", "state.phase: 'shoting' is unknown; did you mean 'shooting'"),
        (["state", "offers"], [], "'offers' is unknown"),
        (["state", "dice", "seed"], "-000000000000001", "16 hexadecimal digits"),
        (["state", "red", 0, "gun"], 99, r"state.red\[1\]: 'gun' is unknown"),
        (["state", "red", 0, "entry"], "red[99]", r"state.red\[1\].entry"),
        (["state", "red", 0, "host"], 300, "host: expected a number from -128 to 127"),
        (["state", "red", 0, "host"], 63, "a unit or a site that does not exist"),
        (["state", "red", 0, "at"], [float("nan"), 1], "expected a finite number"),
        (["state", "red", 0, "at"], [-5, 1], "damaged"),
        (["state", "red", 0, "wounds_left"], [1] * 41, "the limit is 40 entries"),
        (["state", "red"], [], "a side has no units"),
        (["state", "frames"], [{"step": "settle"}] * 500, f"this scenario allows {MAX_FRAMES}"),
        (["state", "frames"], [{"step": "crew", "unit": 0, "value": "driver"}], "a pending step is impossible"),
        (["events", 0, "dice"], "x", r"events\[1\].dice"),
        (["events", 0, "text"], "Edited.", "has changed since it was saved"),
        (["state", "banked"], {"red": 9999}, "has changed since it was saved"),
    ],
)
def test_an_edited_file_is_refused_by_name(path, value, message, tmp_path):
    file = tmp_path / "edited.json"
    file.write_text(json.dumps(edited(json.loads(SAMPLE.read_text()), path, value)))
    with pytest.raises(InputError, match=f"edited.json: .*{message}"):
        Battle.load(file)


def test_reformatting_is_not_editing(tmp_path):
    text = json.dumps(json.loads(SAMPLE.read_text()), indent=2, sort_keys=True, ensure_ascii=False)
    (tmp_path / "tidy.json").write_text(text.replace(" 8.0,", " 8,"), "utf-8-sig", newline="\r\n")
    assert Battle.load(tmp_path / "tidy.json").events == Battle.load(SAMPLE).events


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_cut_off_file_is_refused(share, tmp_path):
    whole = SAMPLE.read_bytes()
    (tmp_path / "cut.json").write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(InputError, match=r"cut\.json: not valid JSON, or cut off"):
        Battle.load(tmp_path / "cut.json")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    battle, file = Battle.load(SAMPLE), tmp_path / "battle.json"
    with pytest.raises(InputError, match="cannot be written"):
        battle.save(tmp_path)
    file.write_text("old")
    monkeypatch.setattr(documents, "MAX_FILE_SIZE", 1000)
    with pytest.raises(InputError, match="would pass the limit"):
        battle.save(file)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("battle.json", "old")]


def leaves(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from leaves(data[key], (*path, key))
    yield path, data


def test_a_damaged_state_is_refused_untouched_or_plays_soundly_to_its_end():
    battle, rng, played = Battle.load(SAMPLE), random.Random(1), 0
    data = state_to_data(battle.scenario, battle.state)
    places = [(path, value) for path, value in leaves(data) if path and "fired" not in path]
    odd = [-129, -2, -1, 0, 1, 2, 3, 5, 41, 64, 127, 30_000, 1e8, None, True, "", [], {}]
    for trial in range(600):
        path, _ = rng.choice(places)
        value = rng.choice([rng.choice(odd), rng.choice([v for p, v in places if p[-1] == path[-1]])])
        state = new(State)
        try:
            state_from_data(battle.scenario, edited(data, path, value), state)
        except InputError:
            assert not bytes_of(state).any()
        else:
            finish(state, trial)
            played += 1
    assert 100 < played < 500


def test_what_the_first_release_stored_keeps_its_game():
    scenarios = [Battle.load(SAMPLE).scenario, load_scenario(SAMPLES / "scenario-1.toml")]
    scenarios += [load_scenario({"red": [{"profile": "trooper"}], "blue": [{"profile": "trooper"}]})]
    for scenario in scenarios:
        stored_again = load_scenario(scenario.changed({"terror_range": 9}).resolved())
        assert stored_again.resolved()["rules"].items() >= FORMER_RULES.items()
    assert not load_scenario("skirmish").resolved()["rules"].items() & FORMER_RULES.items()


@pytest.mark.parametrize(("version", "reach"), [(1, 20), (2, 16.8)])
def test_units_deploy_as_widely_as_their_format_had_it(version, reach):
    scenario = load_scenario({"format": version, "red": [{"profile": "officer"}], "blue": [{"profile": "officer"}]})
    rims = [abs(unit.at[0] - 24) + unit.radius for seed in range(60) for unit in Battle(scenario, seed).units]
    assert reach - 1 < max(rims) <= reach
