"""Mixed squads, wards and missions."""

import json

import pytest
from positions import AHEAD, FAIL, FLIGHT, PASS, face_off, firing_line, ground, leader, lost_combat, troops

from dreadfield.engine import Battle, InputError
from dreadfield.engine.analysis.invariants import Flaw, flaw_in
from dreadfield.engine.saves import battle_from_data, battle_to_data

SERGEANT = {"name": "sergeant", "points": 15.5, "leadership": 9}
SEER = {"traits": ["character"], "psi_level": 1}
CALM = {"panic_at_shooting": False}


def squad(models=3, **sergeant):
    """Ordinary models of 10 points, one with a banner for 12, and a sergeant."""
    banner = {"banner": {"models": 1, "points": 2}}
    return {"models": models, "members": [SERGEANT | sergeant], "options": banner, "take": ["banner"]}


def shoot(table, dice):
    return table.next_turn().begin("shooting").answer("shoot", "Blue", dice)


def left(table, name="Blue"):
    return {member["name"]: member["models"] for member in table.battle.unit(name).members}


@pytest.mark.rule("CORE-3", "CORE-9", "CORE-10")
def test_ordinary_models_fall_first_then_options_then_members_each_for_its_own_points():
    table, scores = firing_line(blue=squad(), foes=[troops("Other", [4, 34])], rules=CALM), []
    for _ in range(3):
        scores.append(shoot(table, [1, 7]).battle.scores["red"])
    assert json.dumps(scores) == "[10, 22, 37.5]"
    assert [e.about for e in table.battle.events if e.kind == "member-falls"] == [("banner",), ("sergeant",)]


@pytest.mark.rule("CORE-9")
def test_a_wounded_member_is_finished_off_first_and_by_its_own_armour():
    table = firing_line(blue=squad(wounds=3, armour=5), rules=CALM)
    table["Blue"].wounds_left[0] = 2
    assert shoot(table, [1, 8]).battle.unit("Blue").wounds_left == [2, 1, 1]
    assert shoot(table, [1, 9]).battle.unit("Blue").wounds_left == [1, 1, 1]


def without_sergeant(table):
    """Mines have picked him out."""
    return table.begin("movement").answer("move", "left", [6, 9, 9, 1, 1, 1, 1])


def mined(keys, **scenario):
    return face_off(keys, terrain=[ground("minefield", [20, 12], [2, 2], owner="blue")], **scenario)


@pytest.mark.rule("LD-1", "CORE-3")
def test_a_squad_has_a_members_leadership_traits_and_slowness_only_while_he_lives():
    table = mined(squad(5, traits=["stubborn"], move=3, action_points=3), blue={"traits": ["fear"]}, inches=4)
    red = table.battle.unit("Red")
    assert (red.leadership, red.traits, red.action_points) == (9, ["stubborn"], 3)
    without_sergeant(table).next_turn()
    assert (red.leadership, red.traits, red.action_points) == (7, [], 6)
    assert table.begin("movement").answer("charge", "Blue", FAIL).needed("FEAR-2") == [7]
    before = table["Red"].at
    assert table.next_turn().begin("movement").answer("move", "back")["Red"].at == pytest.approx(before - 4j)


@pytest.mark.rule("LD-1", "MELEE-3")
def test_a_break_test_is_on_the_sergeants_leadership():
    table = lost_combat(squad(attacks=0) | {"attacks": 0}).begin("melee", PASS)
    assert table.needed("MELEE-3") == [8]


@pytest.mark.rule("CORE-3")
def test_a_member_with_no_leadership_of_its_own_has_what_the_squad_draws():
    red = troops("Red", models=3, leadership=[4, 10], members=[{"name": "piper", "points": 9}])
    document = {"red": [red], "blue": [troops("Blue")], "profiles": {"plain": {}}}
    for seed in range(5):
        unit = battle_from_data(battle_to_data(Battle(document, seed))).unit("Red")
        assert unit.members[0]["characteristics"]["leadership"] == unit.characteristics["leadership"]


@pytest.mark.rule("SHOOT-1", "SHOOT-4")
def test_each_kind_fires_its_own_gun_with_its_own_skill_after_the_special_weapon():
    red = squad(4, weapon="pistol", ballistic_skill=50) | {"special_weapon": "launcher"}
    table = shoot(firing_line(red=red, inches=10), [100] * 4)
    shots = [(event.value, len(event.dice)) for event in table.battle.events if event.kind == "shoots"]
    assert shots == [(70, 1), (70, 1), (70, 1), (80, 1)]
    assert "Red (sergeant) took aim with the pistol." in map(str, table.battle.events)


@pytest.mark.rule("SHOOT-1")
def test_a_squad_reaches_as_far_as_its_living_members_guns():
    table = mined(squad(5, weapon="long-rifle"), inches=18)
    assert table.begin("shooting").offered("shoot") == ["Blue"]
    assert without_sergeant(table).begin("shooting").done


@pytest.mark.rule("MELEE-1")
@pytest.mark.parametrize(("sergeant", "dice", "hits"), [({"attacks": 2}, [3, 5, 4, 1], 1), ({}, [4, 4], 0)])
def test_a_member_who_is_better_at_melee_steps_forward(sergeant, dice, hits):
    table = face_off(squad(**sergeant), rules={"gang_limit": 1, "outnumber_bonus": 0}).lock("Blue", AHEAD, "Red")
    assert table.begin("melee", dice).said("duel") == [("Red", hits)]
    assert table["Red"].paired == (0b001 if hits else 0b100)


@pytest.mark.rule("PSI-HEAL")
def test_healing_brings_back_a_member_with_his_traits():
    table = without_sergeant(mined(squad(5, traits=["stubborn"]), friends=[troops("Healer", [4, 4], **SEER)]))
    table.next_turn().begin("psionics").answer("cast", "heal", [4, 4, 6])
    assert (left(table, "Red"), table.battle.unit("Red").traits) == ({"banner": 1, "sergeant": 1}, ["stubborn"])
    assert table.battle.scores["blue"] == 0


@pytest.mark.rule("PSI-HYPNO", "CORE-10")
def test_a_sleeping_member_scores_nothing_until_captured_and_then_double():
    members = [SERGEANT | {"models": 2}]
    table = face_off(SEER, {"models": 3, "members": members}, inches=1)
    table["Blue"].models, table["Blue"].wounds_left[2] = 2, 0
    table.begin("psionics").answer("cast", "hypno", [4, 4, 3])
    assert (left(table), table.battle.scores["red"]) == ({"sergeant": 1}, 10)
    assert table.begin("movement").answer("capture", "Blue").battle.scores["red"] == 41
    assert flaw_in(table.state) == Flaw.NONE


def test_a_saved_battle_keeps_its_mixed_squads_and_refuses_too_few_models():
    battle = without_sergeant(mined(squad(5, traits=["stubborn"]), blue=squad(ward=6))).battle
    data = json.loads(json.dumps(battle_to_data(battle)))
    assert battle_from_data(data).view("red") == battle.view("red")
    data["state"]["blue"][0] |= {"full_models": 1, "models": 1, "wounds_left": [1]}
    with pytest.raises(InputError, match="models and their wounds do not add up"):
        battle_from_data(data)


@pytest.mark.rule("CORE-9")
@pytest.mark.parametrize(
    ("wounds", "wards", "after"), [(1, [5, 6, 5], 1), (1, [5, 4], 0), (4, [1, 5, 2], 2), (2, [4, 4], 0)]
)
def test_a_ward_is_rolled_for_each_wound_until_the_model_falls(wounds, wards, after):
    """The hit is worth three wounds."""
    table = firing_line({"bonus": 14}, blue={"ward": "5+", "wounds": wounds})
    assert shoot(table, [1, 10, *wards])["Blue"].wounds_left[0] == after


@pytest.mark.rule("CORE-9", "SITE-4", "PSI-ATTACK", "SHOOT-3", "MELEE-1")
def test_a_ward_holds_whatever_the_cause():
    warded = {"ward": 2}
    burning = face_off(warded)
    burning["Red"].burning = 1
    tables = [
        mined(warded).begin("movement").answer("move", "left", [6, 4, 4, 2]),
        face_off(warded, SEER).begin("psionics").answer("cast", "attack", [4, 4, 2, 2, 2, 2]),
        burning.begin("nerve", [7, 2]),
        face_off(warded).lock("Blue", AHEAD, "Red").begin("melee", [3, 4, 7, 2]),
    ]
    assert [(table["Red"].models, table.said("warded")) for table in tables] == [(1, [("Red", 1)])] * 4


@pytest.mark.rule("CORE-9", "VEHICLE-2")
@pytest.mark.parametrize(("ward", "integrity"), [(5, 55), (4, 45)])
def test_a_vehicles_ward_cancels_a_whole_hit(ward, integrity):
    tank = {"profile": "leman-russ", "name": "Tank", "at": [34, 22], "ward": 5, "hull_armour": [0, 0, 0]}
    table = firing_line(foes=[tank]).begin("shooting").answer("shoot", "Tank", [3, 7, ward])
    assert table["Tank"].vehicle.integrity == integrity


@pytest.mark.rule("CORE-10")
def test_without_kill_points_only_a_wipe_out_pays():
    table = shoot(firing_line(blue={"models": 2}, mission={"kill_points": False}, rules=CALM), [1, 7])
    assert (table["Blue"].models, table.battle.scores["red"]) == (1, 0)
    assert shoot(table, [1, 7]).battle.winner == "red"


@pytest.mark.rule("CORE-10")
@pytest.mark.parametrize(("score_from", "scores"), [(1, [120, 240, 360]), (3, [0, 0, 120])])
def test_objectives_score_their_own_worth_from_the_missions_turn(score_from, scores):
    objectives = [{"at": [24, 11], "worth": 80}, {"at": [23, 12]}, {"at": [25, 12], "worth": 0}]
    table = face_off(objectives=objectives, mission={"score_from": score_from})
    assert [table.end_turn([6, 1]).battle.scores["red"] for _ in range(3)] == scores
    assert [site["worth"] for site in table.battle.view("red")["sites"]] == [80, 40, 0]


@pytest.mark.rule("CORE-5")
@pytest.mark.parametrize("side", ["red", "blue"])
def test_a_mission_may_say_who_leads_on_the_first_turn_only(side):
    armies = {name: [{"profile": "trooper"}] for name in ("red", "blue")}
    battle = Battle(armies | {"mission": {"first": side}}, seed=1)
    assert (battle.question, battle.to_move) == ("order", side)
    while battle.turn == 1:
        battle.apply(battle.legal_actions()[0])
    assert battle.question == "initiative"


FLYER = {"traits": ["flying"], "move": 10}


@pytest.mark.rule("MOVE-1", "SITE-1", "SITE-4")
@pytest.mark.parametrize("kind", ["rock", "building", "wood", "minefield"])
def test_a_flyer_goes_straight_over_terrain_mines_and_enemies(kind):
    piece = ground(kind, [24, 15], [8, 2], **({"owner": "blue"} if kind == "minefield" else {}))
    table = face_off(FLYER, terrain=[piece]).begin("movement").answer("move", "ahead")
    assert table["Red"].at == pytest.approx(24 + 22j)


@pytest.mark.rule("MOVE-1", "MOVE-5")
@pytest.mark.parametrize(
    ("inches", "hidden", "terrain", "end"),
    [(9.5, False, [], 20.5), (15, False, [ground("rock", [24, 22], [4, 4])], 19.5), (3, True, [], 22)],
)
def test_it_lands_only_where_another_could_stand(inches, hidden, terrain, end):
    table = face_off(FLYER, {"hidden": hidden}, inches, terrain=terrain).begin("movement").answer("move", "ahead")
    assert (table["Red"].at, table["Blue"].hidden) == (pytest.approx(24 + end * 1j, abs=0.05), hidden)


@pytest.mark.rule("MOVE-1", "SITE-4")
def test_it_sets_off_the_mines_that_it_lands_in():
    table = face_off(FLYER, terrain=[ground("minefield", [14, 12], [4, 4], owner="blue")]).begin("movement")
    assert (table.answer("move", "left", [1])["Red"].at, table.said("mined")) == (14 + 12j, [("Red", 0)])


@pytest.mark.rule("MOVE-1", "MOVE-2", "BREAK-1")
def test_it_charges_over_rough_ground_and_flees_over_walls():
    table = face_off(FLYER, inches=19, terrain=[ground("ruin", [24, 16], [9, 4])]).begin("movement")
    assert table.answer("charge", "Blue").answer("hold")["Red"].engaged
    walls = [ground("rock", at, [1, 1]) for at in ([25.1, 12], [22.9, 12], [24, 10.9])]
    walled_in = lost_combat({"traits": ["flying"]}, terrain=walls).begin("melee", FAIL + FLIGHT)
    assert walled_in["Red"].at == pytest.approx(24 + 9.9j, abs=0.15)


@pytest.mark.rule("MOVE-1", "CHAR-1")
@pytest.mark.parametrize(
    "keys", [{"friends": [leader("Chief", joined="Red", move=10)]}, {"red": squad(without=["flying"]) | FLYER}]
)
def test_one_model_on_foot_grounds_a_squad(keys):
    keys = {"red": FLYER | {"models": 3}, "terrain": [ground("wood", [24, 15], [8, 2])], "inches": 18} | keys
    assert face_off(**keys).begin("movement").answer("move", "ahead")["Red"].at == pytest.approx(24 + 17j)
