import pytest
from specialists import Table, man, piece, psychic

from dreadfield.engine import InputError
from dreadfield.engine.saves import battle_from_data, battle_to_data
from dreadfield.viewer.orders import orders_for

pytestmark = pytest.mark.rule("HOUSE-5")
WORKS = [3, 3]
POWERS = {
    "smite": {"target": "enemy", "range": 12, "effect": {"wounds": "D3"}},
    "mend": {"target": "friend", "range": 6, "effect": {"heal": 2}},
    "dread": {"target": "self", "effect": {"applies": "terror"}},
    "storm": {"target": "enemy", "reach": "enemies", "within": 2, "effect": {"shaken": True}},
}


def seer(*powers, blue=(), friends=(), **scenario):
    return Table([psychic(powers=list(powers)), *friends], blue, powers=POWERS, **scenario)


def foe(inches=12, **keys):
    return man("Foe", (10, 11 + inches), wounds=9, **keys)


def test_a_psychic_knows_only_what_it_lists_and_casts_its_own_by_slot():
    table = seer("dread", "fog", "smite", blue=[foe()]).begin("psionics")
    dread, smite = table.battle.legal_actions()[-2:]
    assert (table.offered("cast"), table.battle.unit("Seer").powers) == (["fog", "dread", "smite"],) * 2
    assert (str(smite), smite.index - dread.index, smite.index) == (
        "Seer: cast smite",
        1,
        table.state.action_starts[-1] - 1,
    )
    assert "smite" not in Table([psychic()], [foe()], powers=POWERS).begin("psionics").offered("cast")
    assert seer().begin("psionics").done


@pytest.mark.parametrize(
    ("blue", "terrain", "targets"),
    [(foe(12), [], ["Foe"]), (foe(12.1), [], []), (foe(hidden=True), [], []), (foe(), [piece("rock", (10, 16))], [])],
)
def test_an_enemy_must_be_in_range_and_in_sight(blue, terrain, targets):
    assert seer("smite", "guide", blue=[blue], terrain=terrain).targets("smite") == targets


@pytest.mark.parametrize(
    ("dice", "left", "fate"), [([*WORKS, 2], 7, "fighting"), ([2, 3], 9, "fighting"), ([1, 1], 9, "killed")]
)
def test_a_power_has_the_usual_roll_and_its_risks(dice, left, fate):
    table = seer("smite", blue=[foe()]).cast("smite", dice=dice)
    assert (table["Foe"].wounds_left[0], table.battle.unit("Seer").fate, table.state.powers_fired[0]) == (
        left,
        fate,
        left < 9,
    )


@pytest.mark.parametrize(("block", "lost"), [([6, 6], 0), ([2, 3, 3], 3)])
def test_a_psychic_in_the_target_subtracts_its_level_and_may_block(block, lost):
    blue = [foe(6, models=2), psychic("Rival", None, 1, joined="Foe")]
    table = seer("smite", blue=blue).cast("smite", dice=[4, 4])
    assert (table.asked, table.needed("PSI-3")) == (("block", "Rival"), [4 + 4 + 2 - 1])
    twin = battle_from_data(battle_to_data(table.battle))
    assert twin.legal_actions() == table.battle.legal_actions()
    assert sum(table.answer("block", dice=block).battle.unit("Foe").wounds_left) == 18 - lost


def test_a_friendly_power_needs_no_sight():
    table = seer("mend", friends=[man("Friend", (10, 16), wounds=4)], terrain=[piece("rock", (10, 13), (4, 1))])
    table["Friend"].wounds_left[0] = 1
    assert table.cast("mend", "Friend", WORKS)["Friend"].wounds_left[0] == 3


def test_a_power_on_itself_needs_no_aiming_and_is_saved_by_name():
    table = seer("smite", "dread").cast("dread", dice=WORKS)
    data = battle_to_data(table.battle)
    assert (data["state"]["spell"]["power"], data["state"]["powers_fired"]) == ("dread", {"dread": 1})
    assert "terror" in battle_from_data(data).unit("Seer").traits
    assert [str(event) for event in table.battle.events if event.rule == "dread"] == [
        "The power dread of Seer took effect."
    ]


def test_a_power_with_a_reach_falls_on_all_round_its_target():
    table = seer("storm", blue=[foe(), man("Near", (13, 23)), man("Far", (6.9, 23))]).cast("storm", "Foe", WORKS)
    assert [table[name].shaken_next for name in ("Foe", "Near", "Far")] == [True, True, False]


def test_the_page_tells_what_a_power_does_and_its_odds():
    shown = orders_for(seer("smite", blue=[foe()]).begin("psionics").battle)[-1]
    assert (shown["label"], shown["note"]) == ("Smite", 'An enemy within 12" suffers D3 wounds.')
    assert [odds["text"] for odds in shown["odds"]] == ["Psionic roll at +2: 72% to succeed, 3% to die"]


def test_a_psychic_has_eight_slots():
    powers = {f"p{number}": POWERS["smite"] for number in range(9)}
    with pytest.raises(InputError, match="may know 8 of the scenario's own, not 9"):
        Table([psychic(powers=list(powers))], powers=powers)
