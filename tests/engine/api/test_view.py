import json
import random

import pytest
from positions import Position, unit

from dreadfield.engine import SCENARIOS, Battle, InputError
from dreadfield.engine.api import view as views
from dreadfield.engine.model.enums import Ground, Side


def ambush(*, at=(6, 26), facing=270, prize=True, mines=((20, 15),), seed=1):
    terrain = [
        {"kind": "wood", "at": [6, 26], "size": [6, 6]},
        {"kind": "building", "at": [30, 26], "size": [5, 5]},
        {"kind": "crate", "at": [18, 20], "prize": prize},
        *({"kind": "minefield", "at": list(place), "size": [3, 3], "owner": "blue"} for place in mines),
    ]
    blue = [
        unit("Lurkers", "trooper", list(at), models=4, hidden=True, facing=facing),
        unit("Bait", "officer", [18, 28]),
    ]
    red = [unit("Scouts", "trooper", [18, 3], models=5)]
    return Battle({"table": [36, 30], "red": red, "blue": blue, "terrain": terrain}, seed)


def red_to_order(battle):
    while (battle.to_move, battle.question) != ("red", "order"):
        battle.apply(battle.legal_actions()[0])
    return battle


@pytest.mark.rule("CORE-11")
@pytest.mark.parametrize(
    "secret",
    [
        {"at": (14, 24)},
        {"at": (30, 26)},
        {"facing": 10},
        {"prize": False},
        {"mines": ()},
        {"mines": ((8, 12), (28, 12))},
    ],
    ids=str,
)
def test_a_view_does_not_depend_on_hidden_facts(secret):
    one, other = ambush(), ambush(**secret)
    assert (one.view("blue") == other.view("blue")) == ("prize" in secret)
    assert red_to_order(one).view("red") == red_to_order(other).view("red")
    assert one.view("red")["legal_actions"]


@pytest.mark.rule("CORE-11")
def test_a_view_does_not_depend_on_the_seed_or_the_dice_to_come():
    battle = red_to_order(ambush())
    before = battle.view("red")
    battle.seed, battle.state.dice.seed = 99, 12345
    assert battle.view("red") == before


@pytest.mark.rule("CORE-11")
def test_a_hidden_units_orders_and_questions_are_its_own_sides():
    battle = ambush()
    while battle.legal_actions()[0].unit != "Lurkers":
        battle.apply(battle.legal_actions()[0])
    assert (battle.view("red")["question"], battle.view("red")["legal_actions"]) == (None, [])
    battle.apply(next(action for action in battle.legal_actions() if action.verb == "overwatch"))
    assert "overwatch" in json.dumps(battle.view("blue")["units"])
    assert "overwatch" in json.dumps(battle.view("blue")["events"])
    assert "overwatch" not in json.dumps([battle.view("red")[part] for part in ("units", "events")])


@pytest.mark.rule("CORE-11")
def test_a_waiting_side_is_not_told_where_play_has_stopped_while_an_enemy_hides():
    battle, stops = ambush(at=(8, 24)), set()
    while battle.turn < 3:
        seen = battle.view("red")
        if battle.to_move == "blue":
            stops.add((battle.phase, battle.legal_actions()[0].unit))
            assert (seen["phase"], seen["to_move"]) == (None, None)
        else:
            assert (seen["phase"], seen["to_move"]) == (battle.phase, "red")
        assert (battle.view("blue")["phase"], battle.view("blue")["to_move"]) == (battle.phase, battle.to_move)
        battle.apply(battle.legal_actions()[0])
    assert {("shooting", "Lurkers"), ("movement", "Bait")} <= stops


def test_what_a_side_has_found_is_in_its_view():
    battle = ambush()
    for ground in (Ground.CRATE, Ground.MINEFIELD):
        battle.state.sites[battle.state.site_starts[ground]].known[0] = True
    sites = {site["kind"]: site for site in battle.view("red")["sites"]}
    assert (sites["crate"]["prize"], sites["minefield"]["at"]) == (True, [20, 15])


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_views_are_plain_json_to_the_end(scenario):
    battle, choose = Battle(scenario, seed=2), random.Random(2).choice
    views = [battle.view("red")]
    while not battle.over:
        battle.apply(int(choose(battle.state.offers[: battle.state.offer_count]).index))
    views.append(battle.view("blue"))
    assert json.loads(json.dumps(views, allow_nan=False)) == views


def test_a_unit_follows_the_battle_and_cannot_be_changed():
    position = Position(
        [unit("Squad", "trooper", [10, 10], models=5), unit("Captain", "officer", joined="Squad")],
        [unit("Horror", "horror", [10, 17])],
    )
    squad, captain = position.battle.unit("Squad"), position.battle.unit("Captain")
    assert (squad.at, squad.models, squad.broken, squad.facing, captain.joined) == ((10, 10), 5, False, 90, "Squad")
    position.begin("nerve", [6, 6, 1, 2])
    assert squad.at == captain.at == pytest.approx((10, 7))
    assert (squad.broken, captain.broken, squad.conditions) == (True, True, ["broken", "terror-tested"])
    assert [each.name for each in position.battle.units] == ["Squad", "Captain", "Horror"]
    with pytest.raises(AttributeError):
        squad.broken = False


def test_wrong_names_get_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'Scouts'"):
        ambush().unit("Scout")
    with pytest.raises(InputError, match="did you mean 'red'"):
        ambush().view("Red")


@pytest.mark.parametrize("scenario", ["ambush", "factions", "tank-duel"])
def test_units_that_are_remembered_are_as_if_described_anew(scenario):
    battle, chance = Battle(scenario, 1), random.Random(1)
    for _ in range(20):
        for side in (*Side, None):
            units = zip(battle.units, battle.state.units, strict=False)
            remembered = views.table_of(battle, side)["units"]
            assert remembered == [views._unit(unit, record.last_seen, side) for unit, record in units]
            remembered[0]["characteristics"].clear()  # A caller's edit must reach no other caller.
        if not battle.over:
            battle.apply(chance.choice(battle.legal_indices()), log=False)
