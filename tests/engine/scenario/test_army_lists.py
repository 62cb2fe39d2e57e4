"""Drawing armies from factions."""

from collections import Counter

import pytest
import tomli_w

from dreadfield.engine import InputError, Scenario
from dreadfield.engine.jit.records import new
from dreadfield.engine.model.state import State
from dreadfield.engine.rules.core.kinds import full_cost
from dreadfield.engine.scenario import resolve

LIST = {
    "foot": {
        "models": [4, 10],
        "in_army": [1, 3],
        "members": [{"name": "boss", "points": 17}],
        "options": {
            "flamer": {"models": 1, "weapon": "flamer", "points": 5, "group": "gun"},
            "launchers": {"models": 4, "weapon": "launcher", "points": 9, "group": "gun"},
            "mail": {"armour": 5, "points": 2.5},
        },
    },
    "chief": {"based_on": "officer", "in_army": 1, "options": {"gifted": {"psi_level": [1, 3], "points": 3}}},
    "seer": {"based_on": "psychic"},
    "ogre": {"based_on": "werewolf", "in_army": [0, 2]},
}


def document(points, lists=None, **armies):
    lists = lists or {"a": LIST}
    return {
        "factions": {name: name.title() for name in lists},
        "profiles": {f"{name}.{key}": profile for name, each in lists.items() for key, profile in each.items()},
        "armies": {"points": points, "red": list(lists), "blue": list(lists), **armies},
    }


def armies_of(scenario, seeds):
    """For each side of each battle, its drawn units' entries and its cost as the rules count it."""
    state = new(State)
    for seed in range(seeds):
        scenario.deal(state, seed)
        for side in range(2):
            units = state.units[state.unit_starts[side] : state.unit_starts[side + 1]]
            drawn = [unit for unit in units if scenario.entries[unit.recruit].faction]
            entries = [scenario.entries[unit.recruit] for unit in drawn]
            for unit, entry in zip(drawn, entries, strict=True):
                assert entry.profile.models[0] <= unit.models <= entry.profile.models[1]
            assert len(units) <= scenario.plan.unit_slots
            assert sum(unit.psi_level > 0 for unit in units) <= 1
            yield entries, sum(full_cost(unit, unit.models) for unit in drawn)


@pytest.mark.parametrize("points", [66, 350, 760], ids=["barely-enough", "ample", "barely-spent"])
def test_every_army_keeps_its_limits_and_spends_90_to_100_percent(points):
    scenario, seen = Scenario(document(points)), set()
    for entries, cost in armies_of(scenario, 100):
        copies = Counter(entry.table.profile for entry in entries)
        assert 0.9 * points <= cost <= points
        assert all(each.in_army[0] <= copies[key] <= each.in_army[1] for key, each in scenario.file.profiles.items())
        seen |= {entry.key for entry in entries}
    assert points != 350 or seen == {entry.key for entry in scenario.entries}


def test_a_list_that_few_drafts_satisfy_still_gives_a_whole_army_on_every_seed():
    options = {f"o{n}": {"points": 10} for n in range(8)}
    scenario = Scenario(document(88, {"a": {"lord": {"points": 0, "in_army": 1, "options": options}}}))
    assert {cost for _, cost in armies_of(scenario, 30)} == {80}


def test_units_bounds_the_draw_and_a_listed_psychic_leaves_no_room_for_another():
    scenario = Scenario(document(350, units=[4, 5]) | {"red": [{"profile": "vampire"}]})
    assert {len(entries) for entries, _ in armies_of(scenario, 50)} == {4, 5}


def test_each_battle_draws_two_different_factions_of_a_list_unless_it_is_mirrored():
    lists = dict.fromkeys("abc", LIST)
    factions = [entries[0].faction for entries, _ in armies_of(Scenario(document(200, lists)), 40)]
    assert set(zip(factions[::2], factions[1::2], strict=True)) == {(a, b) for a in lists for b in lists if a != b}
    armies = list(armies_of(Scenario(document(200, lists, mirrored=True)), 5))
    assert armies[::2] == armies[1::2]


def test_more_loadouts_than_fit_are_sampled_and_every_option_is_among_them(monkeypatch):
    monkeypatch.setattr(resolve, "MAX_LOADOUTS", 50)
    options = {f"o{n}": {"points": 1} for n in range(30)}
    scenario = Scenario(document(100, {"a": {"foot": {"models": [2, 9], "options": options}, "seer": LIST["seer"]}}))
    assert len(scenario.entries) == 50
    assert {entry.taken for entry in scenario.entries} >= {(), *((name,) for name in options)}


def test_two_factions_of_30_profiles_30_weapons_and_30_traits_meet(load):
    def faction(name):
        options = {"gun": {"models": 1, "weapon": "flamer", "points": 3}, "mail": {"armour": 4, "points": 1}}
        squad = {"models": [3, 6], "in_army": [0, 1], "options": options, "members": [{"name": "boss"}]}
        return tomli_w.dumps(
            {
                "faction": name,
                "weapons": {f"w{n}": {"range": 10 + n, "kind": f"{name}{n}"} for n in range(30)},
                "traits": {f"t{n}": {"modifiers": {"move": 1, "attacks": 1}, "rerolls": ["damage"]} for n in range(30)},
                "profiles": {f"p{n}": squad | {"weapon": f"w{n}", "traits": [f"t{n}"]} for n in range(30)},
            }
        )

    scenario = load(
        'armies = { points = 400, red = "a.toml", blue = "b.toml" }', a_toml=faction("a"), b_toml=faction("b")
    )
    assert len({entry.table.profile for entries, _ in armies_of(scenario, 60) for entry in entries}) == 60
    assert scenario.warnings == ()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (document(60), "profiles.a.foot.in_army: the units that every army of A needs cost 65, and it has 60 points"),
        (document(2000), "armies.points: the dearest army of A costs"),
        (document(100, {"a": {"ogre": {"points": 60}}}), "armies.points: no army of A within its limits was found"),
        (document(100, {"a": {"seer": {"based_on": "psychic", "in_army": 2}}}), "a.seer.in_army: a side has at most"),
        (document(100, {"a": {"foot": {"in_army": 0}}}), "armies.red: A has no profile that an army may take"),
        (document(350, units=1), "in_army: every army of A needs 2 units, and red has room for 1"),
        (document(100, units=[9, 12]), "armies.units: "),
        (document(350, pool=[{"profile": "trooper"}]), "armies.pool: a faction's own limits say what is drawn"),
        (document(350, blue=[]), "armies: blue has no units"),
        ({"armies": {"points": 100}}, "armies: there is nothing to draw from"),
    ],
    ids=range(10),
)
def test_a_limit_that_no_army_can_meet_is_refused(given, message):
    with pytest.raises(InputError) as refusal:
        Scenario(given)
    assert message in str(refusal.value)


def test_what_no_army_can_afford_is_warned_of():
    warnings = Scenario(document(100)).warnings
    assert [warning.partition(":")[0] for warning in warnings] == [
        "profiles.a.foot.options.launchers",
        "profiles.a.ogre",
    ]
    assert warnings[1].endswith(
        "it costs 90 or more, and an army has 35 of its 100 points for it, after the units that it needs"
    )
