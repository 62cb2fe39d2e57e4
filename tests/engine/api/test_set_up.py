import re
from pathlib import Path

import pytest
from positions import ground, leader, troops, unit

from dreadfield.engine import Battle, InputError
from dreadfield.engine.invariants import Flaw, flaw_in
from dreadfield.engine.saves import battle_from_data, battle_to_data

PAGE = (Path(__file__).parents[3] / "docs" / "battle.md").read_text("utf-8")
SCENARIO = {
    "profiles": {"plain": {}},
    "turns": 5,
    "red": [
        troops("Guard", [10, 5], 5, weapon="carbine"),
        leader("Captain", joined="Guard", general=True),
        troops("Scouts", [30, 5], 4),
    ],
    "blue": [troops("Mob", [10, 30], 8, wounds=2), unit("Tank", "leman-russ", [30, 30])],
    "terrain": [ground("building", [40, 18], [6, 6]), ground("wood", [20, 18], [6, 6])],
}


def set_up(units=None, **position):
    return Battle.from_position(SCENARIO, {"units": units or {}, **position}, seed=1)


def test_a_position_is_as_it_was_given_and_plays_to_the_end():
    units = {
        "guard": {"at": [20, 18], "facing": 0, "models": 3, "conditions": ["shaken"], "action_points": 2},
        "Scouts": {"at": [39, 17], "conditions": ["hidden"]},
        "Mob": {"wounds_left": [2, 1, 0, 2]},
        "Tank": {"integrity": 7},
    }
    battle = set_up(units, turn=4, first="blue", banked={"red": 40})
    guard, captain, scouts, mob, tank = battle.units
    assert (battle.turn, battle.phase, battle.to_move) == (4, "movement", "blue")
    assert (guard.at, captain.at, guard.facing, guard.cover) == ((20, 18), (20, 18), 0, "soft")
    assert (guard.models, guard.conditions, guard.action_points, scouts.action_points) == (3, ["shaken"], 2, 6)
    assert (scouts.building, scouts.hidden, tank.vehicle["integrity"]) == ("building 1", True, 7)
    assert (mob.models, mob.wounds_left) == (3, [2, 1, 0, 2, 0, 0, 0, 0])
    assert battle.scores == {"red": 40 + 5 * 10, "blue": 2 * 10}
    battle = battle_from_data(battle_to_data(battle))
    battle.play_out("tactician", "tactician")
    assert (battle.over, flaw_in(battle.state)) == (True, Flaw.NONE)


def test_units_that_fight_are_slid_into_contact_and_the_phase_begins():
    apart = sum(set_up().unit(name).radius for name in ("Mob", "Guard")) + 0.6
    units = {"Mob": {"at": [10, 5 + apart], "fighting": ["Guard"]}}
    assert set_up(units).unit("Guard").fighting == ["Mob"]
    assert "duel" in {event.kind for event in set_up(units, phase="melee").events}


def test_a_turn_may_begin_afresh_and_a_unit_may_have_had_its_order():
    battle = set_up(turn=3, phase="initiative")
    assert (battle.turn, battle.question) == (3, "initiative")
    assert set_up({"Guard": {"conditions": ["ordered"]}}).legal_actions()[0].unit == "Scouts"


def test_the_fallen_cause_no_panic_and_a_side_with_nothing_left_has_lost():
    battle = set_up({"Guard": {"models": 0}, "Captain": {"models": 0}})
    assert (battle.unit("Captain").fate, battle.events, battle.to_move) == ("killed", [], "red")
    assert set_up({"Mob": {"models": 0}, "Tank": {"models": 0}}).winner == "red"


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"turn": 6}, "only 5 turns"),
        ({"phase": "shoot"}, "did you mean 'shooting'"),
        ({"units": {"Gaurd": {}}}, "did you mean 'Guard'"),
        ({"units": {"Guard": {"model": 2}}}, "did you mean 'models'"),
        ({"units": {"Guard": {"models": 6}}}, "Guard.models: it began with only 5"),
        ({"units": {"Guard": {"models": 0}}}, "a character is still in it"),
        ({"units": {"Mob": {"wounds_left": [3]}}}, "Mob.wounds_left"),
        ({"units": {"Mob": {"models": 2, "wounds_left": [1]}}}, "has 1 living"),
        ({"units": {"Mob": {"integrity": 0}}}, "Mob.integrity"),
        ({"units": {"Mob": {"at": [10, 6]}}}, "Mob.at: there it would overlap"),
        ({"units": {"Mob": {"at": [-50, 1e300]}}}, "Mob.at"),
        ({"units": {"Captain": {"at": [5, 5]}}}, "it has joined Guard"),
        ({"units": {"Mob": {"fighting": ["Guard"]}}}, "does not touch Guard"),
        ({"units": {"Mob": {"fighting": ["Tank"]}}}, "opposite sides"),
        ({"units": {"Tank": {"conditions": ["broken"]}}}, "impossible"),
    ],
)
def test_an_impossible_position_names_its_cause(position, cause):
    with pytest.raises(InputError, match=cause):
        set_up(**position)


@pytest.mark.parametrize("example", re.findall(r"```python\n(.*?)```", PAGE, re.S), ids=range(3))
def test_the_pages_examples_run_and_print(example, capsys):
    exec(example, {})
    assert capsys.readouterr().out.strip("[]\n")
