import pytest
from specialists import Table, man, piece, psychic, tank

from dreadfield.engine.model.enums import Door, Fate
from dreadfield.engine.rules.combat.damage import damage_bonus
from dreadfield.engine.rules.combat.duels import combat_skill
from dreadfield.engine.rules.core.contact import engage
from dreadfield.engine.rules.core.modifiers import ballistic_skill, strength, toughness
from dreadfield.engine.rules.psionics.sleep import stir_sleepers

WORKS = [3, 3]
"""The least roll that succeeds at level 2."""


def end_turn(table):
    table.state.script.on = False
    stir_sleepers(table.state)
    return table.next_turn()


def lose(squad, models):
    squad.wounds_left[:models] = 0
    squad.models -= models


@pytest.mark.rule("PSI-1")
@pytest.mark.parametrize("off", ["attack", "fog", "bless", "heal", "scan", "stun", "hypno", "jinx", "power", "guide"])
def test_the_lowest_level_knows_every_ability_and_each_can_be_switched_off(off):
    table = Table(
        [psychic(level=1, wounds=2)],
        [man("Foe", (10, 12))],
        terrain=[piece("building", (20, 16)), piece("building", (26, 16), sealed=True)],
        rules={f"psi_{off}": False},
    )
    table["Seer"].wounds_left[0] = 1
    every = {"attack", "fog", "bless", "heal", "scan", "stun", "hypno", "jinx", "seal", "open", "power", "guide"}
    gone = {"jinx", "seal", "open"} if off == "jinx" else {off}
    assert set(table.begin("psionics").offered("cast")) == every - gone


@pytest.mark.rule("PSI-ATTACK", "PSI-FOG", "PSI-HYPNO", "PSI-JINX")
@pytest.mark.parametrize(
    ("ability", "reach", "nature"),
    [("attack", 12, "living"), ("fog", 24, "undead"), ("hypno", 2, "living"), ("jinx", 24, "machine")],
)
def test_an_enemy_must_be_in_reach_in_sight_and_not_hidden(ability, reach, nature):
    def targets(gap, terrain=(), **keys):
        foe = man("Foe", (10, 3 + gap), nature=nature, **keys)
        return Table([psychic(at=(10, 2), initiative=0)], [foe], terrain=list(terrain)).targets(ability)

    assert targets(reach) == ["Foe"]
    assert targets(reach + 0.1) == targets(reach, hidden=True) == []
    assert targets(reach, [piece("rock", (10, 3.5), (4, 0.5))]) == []


@pytest.mark.rule("PSI-ATTACK", "PSI-HYPNO", "PSI-JINX")
@pytest.mark.parametrize(
    ("nature", "abilities"), [("living", {"attack", "hypno"}), ("undead", set()), ("machine", {"jinx"})]
)
def test_minds_and_machines(nature, abilities):
    table = Table([psychic()], [man("Foe", (10, 12), nature=nature)]).begin("psionics")
    assert set(table.offered("cast")) & {"attack", "hypno", "jinx"} == abilities


@pytest.mark.rule("PSI-ATTACK")
@pytest.mark.parametrize(("dice", "left"), [([1, 1, 2], 3), ([1, 2, 2], 2), ([4, 4, 3], 2), ([4, 4, 4], 1)])
def test_attack_is_three_dice_and_the_level_with_no_armour(dice, left):
    table = Table([psychic()], [man("Foe", (10, 20), wounds=3, armour=50)]).cast("attack", dice=WORKS + dice)
    assert table["Foe"].wounds_left[0] == left


@pytest.mark.rule("PSI-ATTACK", "PANIC-6")
def test_attack_harms_one_model_and_can_cause_panic():
    table = Table([psychic()], [man("Squad", (10, 20), models=4)]).cast("attack", dice=[*WORKS, 6, 6, 6, 1, 1])
    assert (table["Squad"].models, table.tests("PANIC-6")) == (3, [("Squad", True)])


@pytest.mark.rule("PSI-ATTACK")
@pytest.mark.parametrize(("gap", "targets"), [(8, ["Squad", "Boss"]), (8.1, ["Squad"])])
def test_attack_picks_out_a_character_within_eight_inches(gap, targets):
    blue = [man("Squad", (10, 11.6 + gap), models=4), man("Boss", traits=["character"], joined="Squad")]
    assert Table([psychic()], blue).targets("attack") == targets


@pytest.mark.rule("PSI-ATTACK", "TANK-3")
def test_attack_reaches_a_chosen_crewman():
    table = Table([psychic()], [tank(at=(10, 20))]).cast("attack", dice=[])
    table.answer("pick-crewman", "driver", [*WORKS, 1, 2, 2])
    assert [table.crew(role).wounds for role in ("driver", "gunner")] == [0, 1]
    assert table["Russ"].vehicle.integrity == 55


@pytest.mark.rule("PSI-FOG")
def test_fog_leaves_three_action_points_for_one_turn():
    blue = [man("Squad", (10, 25), models=4), man("Boss", traits=["character"], joined="Squad", action_points=2)]
    table = Table([psychic()], blue).cast("fog", dice=WORKS)
    assert (table["Squad"].ap, table["Boss"].ap) == (3, 2)
    assert table.next_turn()["Squad"].ap == 6


@pytest.mark.rule("PSI-FOG")
def test_fog_leaves_a_crew_one_half_action_each():
    table = Table([psychic()], [tank(at=(10, 30))]).cast("fog", dice=WORKS)
    assert [crewman.halves for crewman in table["Russ"].vehicle.crew] == [1, 1, 1, 1]


def profile(table, name):
    return [measure(table.state, table[name]) for measure in (ballistic_skill, combat_skill, strength, toughness)]


@pytest.mark.rule("PSI-BLESS")
@pytest.mark.parametrize(("target", "blessed"), [("Squad", ["Squad", "Seer"]), ("Seer", ["Seer"])])
def test_blessing_lasts_one_turn(target, blessed):
    table = Table([man("Squad", (10, 10), models=4), psychic(at=None, joined="Squad")]).cast("bless", target, WORKS)
    for name in ("Squad", "Seer"):
        assert profile(table, name) == ([40, 4, 3, 8] if name in blessed else [30, 3, 3, 7])
    assert profile(table.next_turn(), "Seer") == [30, 3, 3, 7]


@pytest.mark.rule("PSI-BLESS")
def test_blessing_needs_no_sight_and_passes_vehicles_by():
    red = [psychic(), man("Near", (35, 10)), man("Far", (10, 35.1)), tank(at=(10, 20))]
    assert Table(red, terrain=[piece("rock", (20, 10))]).targets("bless") == ["Seer", "Near", "Red reserve"]


@pytest.mark.rule("PSI-HEAL")
@pytest.mark.parametrize(
    ("die", "models", "again"), [(1, 3, []), (2, 3, ["Squad"]), (3, 3, ["Squad"]), (4, 4, ["Squad"])]
)
def test_healing_a_fallen_model(die, models, again):
    table = Table([psychic(), man("Squad", (20, 10), models=4, wounds=2)])
    assert table.targets("heal") == []
    lose(table["Squad"], 1)
    table.cast("heal", dice=[*WORKS, die])
    assert (table["Squad"].models, table["Squad"].wounds_left[0]) == (models, models - 3)
    assert table.battle.scores["blue"] == 10 * (4 - models)
    assert table.next_turn().targets("heal") == again


@pytest.mark.rule("PSI-HEAL")
@pytest.mark.parametrize(("die", "left"), [(1, 1), (3, 1), (4, 2)])
def test_healing_a_wound(die, left):
    table = Table([psychic(wounds=3)])
    table["Seer"].wounds_left[0] = 1
    assert table.cast("heal", dice=[*WORKS, die])["Seer"].wounds_left[0] == left


@pytest.mark.rule("PSI-HEAL")
def test_the_undead_are_past_healing():
    table = Table([psychic(), man("Squad", (20, 10), models=4, nature="undead")])
    lose(table["Squad"], 1)
    assert table.targets("heal") == []


@pytest.mark.rule("PSI-SCAN")
@pytest.mark.parametrize(("site", "found"), [("building 1", "Garrison"), ("wood 1", "Lurker")])
def test_scan_reveals_the_troops_in_one_place(site, found):
    blue = [man("Garrison", (10, 25), models=20), man("Lurker", (15, 25), hidden=True)]
    table = Table([psychic()], blue, terrain=[piece("building", (10, 25)), piece("wood", (14.2, 25))])
    assert [event.unit for event in table.cast("scan", site, WORKS).said("revealed")] == [found]


@pytest.mark.rule("PSI-SCAN", "SITE-3", "SITE-4")
def test_scan_shows_a_crate_and_the_mines_round_it_to_one_side():
    mines = [piece("minefield", at, owner="blue") for at in ((10, 25), (20, 25))]
    table = Table([psychic()], terrain=[piece("crate", (10, 25), (1, 1), prize=True), *mines])
    table.cast("scan", dice=WORKS)
    assert [site.get("prize", site["at"]) for site in table.battle.view("red")["sites"]] == [True, [10, 25]]
    assert table.battle.view("blue")["sites"][0]["prize"] is None
    assert table.next_turn().targets("scan") == []


@pytest.mark.rule("PSI-STUN")
def test_stun_stops_enemies_within_two_inches_for_the_turn():
    blue = [man("Near", (10, 13), weapon="rifle"), man("Far", (13.1, 10)), tank(at=(6, 10))]
    table = Table([psychic(), man("Friend", (10, 8))], blue).cast("stun", dice=WORKS).answer("stun-now")
    assert [event.unit for event in table.said("stunned")] == ["Near"]
    table.state.first = 1
    assert table.begin("movement").asked == ("order", "Seer")
    assert table["Near"].ordered
    assert table.begin("shooting").asked == ("crew", "Russ")
    assert not table.next_turn()["Near"].stunned


@pytest.mark.rule("PSI-STUN")
def test_stun_fells_only_the_models_in_reach_but_the_squad_stays_put():
    table = Table([psychic()], [man("Squad", (10, 13.5), models=10)], first="blue")
    assert 0 < table.cast("stun", dice=WORKS).answer("stun-now").said("stunned")[0].value < 10
    assert table.begin("movement").asked == ("order", "Seer")


@pytest.mark.rule("PSI-STUN")
@pytest.mark.parametrize(("gap", "stunned"), [(2, True), (2.1, False)])
def test_stun_reaches_a_character_by_its_squads_footprint(gap, stunned):
    blue = [man("Squad", (10, 20), models=10), man("Boss", traits=["character"], joined="Squad")]
    table = Table([psychic(), man("Friend", (30, 5))], [*blue, man("Near", (12, 10))])
    table["Squad"].at = table["Boss"].at = table["Seer"].at + 1j * (table["Seer"].radius + gap + table["Squad"].radius)
    assert bool(table.cast("stun", dice=WORKS).answer("stun-now")["Boss"].stunned) == stunned


def stunned_in(table):
    return [event.unit for event in table.cast("stun", dice=WORKS).answer("stun-now").said("stunned")]


@pytest.mark.rule("PSI-STUN", "SITE-2")
@pytest.mark.parametrize(("sealed", "stunned"), [(False, ["At the wall"]), (True, [])])
def test_stun_from_a_building_is_measured_from_its_walls(sealed, stunned):
    blue = [man("At the wall", (10, 15.5)), man("Beyond", (15.6, 10))]
    assert stunned_in(Table([psychic()], blue, terrain=[piece("building", (10, 10), (6, 6), sealed=sealed)])) == stunned


@pytest.mark.rule("PSI-STUN", "SITE-2")
@pytest.mark.parametrize(("sealed", "down"), [(False, 0b111), (True, 0)])
def test_stun_reaches_a_garrison_at_its_walls_unless_the_door_is_sealed(sealed, down):
    terrain = [piece("building", (10, 15), (6, 6), sealed=sealed)]
    table = Table([psychic()], [man("Squad", (10, 15), models=3)], terrain=terrain)
    assert table.cast("stun", dice=WORKS).answer("stun-now")["Squad"].stunned == down


@pytest.mark.rule("PSI-STUN")
@pytest.mark.parametrize(("kind", "stunned"), [("rock", []), ("building", []), ("wood", ["Foe"])])
def test_stun_passes_through_no_rock_or_building(kind, stunned):
    assert (
        stunned_in(Table([psychic()], [man("Foe", (10, 12.5))], terrain=[piece(kind, (10, 11.25), (4, 1))])) == stunned
    )


@pytest.mark.rule("PSI-HYPNO", "SITE-2")
def test_hypno_stun_from_a_building_is_measured_from_its_walls():
    table = Table([psychic()], [man("Foe", (10, 15.5))], terrain=[piece("building", (10, 10), (6, 6))])
    assert table.targets("hypno") == ["Foe"]


@pytest.mark.rule("PSI-HYPNO", "SITE-2")
@pytest.mark.parametrize("models", [1, 8])
@pytest.mark.parametrize("indoors", ["sleeper", "captor"])
@pytest.mark.parametrize(("facing", "sealed", "may"), [(True, False, True), (True, True, False), (False, False, False)])
def test_a_sleeper_is_captured_only_by_way_of_an_open_door(models, indoors, facing, sealed, may):
    door = "red" if facing == (indoors == "sleeper") else "blue"
    house = piece("building", (10, 13.5) if indoors == "sleeper" else (10, 10), (3, 3), door=door, sealed=sealed)
    table = Table([psychic()], [man("Foe", (10, 13.5), models=models)], terrain=[house])
    table["Foe"].hidden = False
    table.cast("hypno", dice=[*WORKS, 3]).begin("movement")
    assert table.offered("capture") == ["Foe"] * may


@pytest.mark.rule("PSI-HYPNO")
def test_a_sleeper_is_not_captured_through_rock():
    table = Table([psychic()], [man("Foe", (10, 12.5))], terrain=[piece("rock", (10, 11.25), (4, 1))])
    table["Foe"].asleep = 2
    assert table.begin("movement").offered("capture") == []


@pytest.mark.rule("PSI-HYPNO", "SITE-2")
@pytest.mark.parametrize(("sealed", "targets"), [(False, ["Squad", "Boss"]), (True, ["Squad"])])
def test_hypno_stun_takes_no_character_through_a_sealed_door(sealed, targets):
    blue = [man("Squad", (10, 12.8), models=4), man("Boss", traits=["character"], joined="Squad")]
    table = Table([psychic()], blue, terrain=[piece("building", (10, 12.8), sealed=sealed)])
    table["Squad"].hidden = table["Boss"].hidden = False
    assert table.targets("hypno") == targets


@pytest.mark.rule("PSI-STUN")
def test_a_held_stun_meets_a_charge_and_a_stunned_winner_lands_nothing():
    table = Table([psychic(leadership=12)], [man("Brute", (10, 16), weapon_skill=10)], first="blue")
    table.cast("stun", dice=WORKS).answer("hold")
    table.begin("movement").answer("charge", "Seer").answer("hold")
    assert not table["Brute"].stunned
    table.begin("melee", [2, 1, 1])  # On the ground, it is outnumbered and tests.
    assert [(event.unit, event.value) for event in table.said("duel")] == [("Brute", 0)]


@pytest.mark.rule("PSI-2", "PSI-STUN")
def test_a_psychic_in_melee_may_cast():
    table = Table([psychic()], [man("Foe", (10, 11))])
    engage(table.state, table["Seer"], table["Foe"])
    assert table.cast("stun", dice=WORKS).answer("stun-now")["Foe"].stunned


@pytest.mark.rule("PSI-HYPNO")
@pytest.mark.parametrize(("at", "targets"), [((12, 12), ["Foe"]), ((12, 11.9), []), ((10, 8), [])])
def test_hypno_stun_reaches_only_the_front_arc(at, targets):
    assert Table([psychic()], [man("Foe", at)]).targets("hypno") == targets


@pytest.mark.rule("PSI-HYPNO")
def test_a_sleeper_misses_a_d6_of_turns():
    table = Table([psychic()], [man("Foe", (10, 12))]).cast("hypno", dice=[*WORKS, 2])
    for asked in ("Seer", "Seer", "Foe"):
        table.state.first = 1
        assert table.begin("movement").asked == ("order", asked)
        end_turn(table)


@pytest.mark.rule("PSI-HYPNO", "CORE-10")
@pytest.mark.parametrize(("models", "at", "fate"), [(1, (10, 13), Fate.CAPTURED), (4, (10, 13), Fate.FIGHTING)])
def test_a_captive_is_worth_double(models, at, fate):
    table = Table([psychic()], [man("Foe", at, models=models)]).cast("hypno", dice=[*WORKS, 1])
    assert table.battle.scores["red"] == 0
    end_turn(table.begin("movement").answer("capture", "Foe"))
    assert (table["Foe"].fate, table["Foe"].models, table.battle.scores["red"]) == (fate, models - 1, 20)


@pytest.mark.rule("PSI-HYPNO")
@pytest.mark.parametrize(("gap", "captives"), [(2, ["Foe"]), (2.1, [])])
def test_a_captor_must_be_within_two_inches(gap, captives):
    table = Table([man("Guard", (11 + gap, 12)), psychic()], [man("Foe", (10, 12))]).cast("hypno", dice=[*WORKS, 1])
    assert table.begin("movement").offered("capture") == captives


@pytest.mark.rule("PSI-HYPNO")
@pytest.mark.parametrize(("wiped_out", "models", "score"), [(False, 2, 0), (True, 0, 20)])
def test_a_sleeper_rejoins_its_squad_or_is_lost_with_it(wiped_out, models, score):
    table = Table([psychic()], [man("Squad", (10, 13), models=2)]).cast("hypno", dice=[*WORKS, 2])
    assert table["Squad"].models == 1
    if wiped_out:
        end_turn(table).cast("attack", dice=[*WORKS, 6, 6, 6])
    else:
        end_turn(table)
    assert (end_turn(table)["Squad"].models, table.battle.scores["red"]) == (models, score)


@pytest.mark.rule("PSI-HYPNO")
def test_a_sleeping_character_drops_out_of_its_squad():
    blue = [man("Squad", (10, 13), models=4), man("Boss", traits=["character"], joined="Squad")]
    table = Table([psychic()], blue).cast("hypno", "Boss", [*WORKS, 3])
    assert (table["Boss"].asleep, table["Squad"].characters, table["Squad"].models) == (3, 0, 4)


@pytest.mark.rule("PSI-HYPNO", "PSI-HEAL")
def test_a_healed_model_is_not_asleep_because_its_last_comrade_was():
    table = Table([psychic(), man("Squad", (20, 10), models=2)])
    lose(table["Squad"], 1)
    table["Squad"].asleep = 3
    assert table.cast("heal", dice=[*WORKS, 4])["Squad"].asleep == 0


@pytest.mark.rule("PSI-JINX")
@pytest.mark.parametrize(("stops", "integrity", "wounds"), [(False, 55 - 14, 1), (True, 55, 2)])
def test_jinx_passes_armour_unless_switched(stops, integrity, wounds):
    blue = [tank(at=(10, 30)), man("Robot", (20, 20), nature="machine", wounds=3)]
    table = Table([psychic()], blue, rules={"armour_stops_jinx": stops})
    table.cast("jinx", "Russ", [*WORKS, 4, 4, 4, 50]).next_turn()
    table.state.first = 0
    table.cast("jinx", "Robot", [*WORKS, 4, 4, 4])
    assert (table["Russ"].vehicle.integrity, table["Robot"].wounds_left[0]) == (integrity, wounds)


@pytest.mark.rule("PSI-JINX", "SITE-2")
@pytest.mark.parametrize(
    ("sealed", "ability", "door"),
    [(False, "seal", Door.SEALED), (True, "open", Door.OPEN), (True, "jinx", Door.DESTROYED)],
)
def test_jinx_does_to_a_door_what_was_declared(sealed, ability, door):
    table = Table([psychic()], terrain=[piece("building", (10, 20), sealed=sealed)])
    assert table.cast(ability, dice=WORKS).site("building 1").door == door
    assert table.next_turn().targets(ability) == []


@pytest.mark.rule("PSI-JINX")
def test_jinx_needs_sight_of_the_door():
    assert Table([psychic()], terrain=[piece("building", (10, 20), door="blue")]).targets("jinx") == []


@pytest.mark.rule("PSI-POWER")
@pytest.mark.parametrize("level", [1, 2, 3])
def test_extra_power_adds_the_level_once_to_everything(level):
    table = Table([psychic(level=level, weapon="rifle", melee_weapon="sword")]).cast("power", dice=[6, 6, 1])
    state, seer = table.state, table["Seer"]
    assert (seer.ap, profile(table, "Seer")) == (4 + level, [30 + 10 * level, 3 + level, 3 + level, 7 + level])
    assert [damage_bonus(state, seer, state.weapons[weapon]) for weapon in (seer.gun, seer.blade)] == [3 + level] * 2


@pytest.mark.rule("PSI-POWER")
def test_extra_power_drains_the_psychic_for_a_d4_of_turns():
    table = Table([psychic()]).cast("power", dice=[*WORKS, 2])
    for points, drained in ((3, True), (3, True), (6, False)):
        assert (table.next_turn()["Seer"].ap, table.begin("psionics").done) == (points, drained)
        assert profile(table, "Seer") == [30, 3, 3, 7]


@pytest.mark.rule("PSI-POWER", "PSI-FOG")
def test_extra_power_does_not_lift_fog():
    table = Table([psychic(level=3)], [psychic("Rival", (10, 20), 3)], first="blue").cast("fog", "Seer")
    assert table.answer("hold").answer("cast", "power", [6, 6, 1])["Seer"].ap == 3


@pytest.mark.rule("PSI-GUIDE")
@pytest.mark.parametrize(("die", "models"), [(5, 1), (6, 0)])
def test_a_guided_shot_adds_the_level_and_six_inches(die, models):
    table = Table([psychic(weapon="pistol")], [man("Near", (10, 29)), man("Far", (29.1, 10))])
    assert table.cast("guide", dice=WORKS).begin("shooting").offered("shoot") == ["Near"]
    table.answer("shoot", "Near", [65, die])
    assert (table.needed("SHOOT-2"), table["Near"].models) == ([30 + 20 + 10 + 5], models)
    assert table.next_turn().begin("shooting").offered("shoot") == []
