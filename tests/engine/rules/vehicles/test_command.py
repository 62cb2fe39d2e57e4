import pytest
from specialists import Table, man, piece, tank

from dreadfield.engine.model.enums import Side
from dreadfield.engine.rules.flow.turn import begin_turn


def troops(*blue, vox=True, **keys):
    """The tank, with one friend 12" from it and one just farther."""
    table = Table([tank(**keys), man("Near", (38.25, 10)), man("Far", (9.7, 10))], blue)
    table["Russ"].vehicle.vox = vox
    return table


@pytest.mark.rule("COMMAND-1", "COMMAND-3")
@pytest.mark.parametrize(
    ("vox", "die", "crew", "near"), [(True, 50, True, True), (False, 50, True, False), (True, 51, False, False)]
)
def test_inspire_reaches_the_crew_and_friends_on_the_vox(vox, die, crew, near):
    table = troops(vox=vox).turn_of("commander").answer("inspire", dice=[die])
    assert table.crewman == "gunner"
    assert [crewman.inspired for crewman in table["Russ"].vehicle.crew] == [False, crew, crew, crew]
    assert (table["Near"].inspired, table["Far"].inspired) == (near, False)


@pytest.mark.rule("COMMAND-1", "CORE-1")
def test_inspiration_is_ten_on_the_next_test_only():
    table = troops(man("Horror", (40, 15), traits=["terror"])).turn_of("commander").answer("inspire", dice=[1])
    for _ in range(2):
        table.next_turn().turn_of("gunner").answer("traverse").answer("move", "ahead", [1])
    assert table.needed("GUN-5") == [70, 60]
    assert table.begin("nerve", [4, 4]).needed("TERROR-3") == [8]
    assert not table["Near"].inspired


@pytest.mark.rule("COMMAND-2")
@pytest.mark.parametrize(
    ("command", "will", "steadied"), [(50, 56, True), (50, 55, False), (40, 46, True), (40, 45, False), (51, 99, False)]
)
def test_terrify_is_opposed_by_the_causes_willpower(command, will, steadied):
    table = troops(man("Horror", (38.25, 15), traits=["terror"])).begin("nerve", [6, 6])
    assert table.asked == ("terrify", "Russ")
    table.answer("terrify", dice=[command, will] + ([] if steadied else [1, 1]))
    assert (table.needed("COMMAND-2"), table["Near"].broken) == ([50, 35 + 20], not steadied)
    assert not table.crew("commander").reaction


@pytest.mark.rule("COMMAND-2", "FEAR-1")
def test_followers_once_terrified_ignore_that_fear_for_the_battle():
    table = troops(man("Ghoul", (38.25, 15), traits=["fear"]), traits=["fear"])
    table.state.first = Side.BLUE
    table.begin("movement").answer("charge", "Near", [6, 6]).answer("terrify", dice=[1, 99])
    assert (table.needed("COMMAND-2"), table["Near"].cowed) == ([50 + 10, 35 + 10], False)
    table.next_turn().begin("movement").answer("charge", "Near")
    assert len(table.tests("FEAR-1")) == 1


@pytest.mark.rule("COMMAND-2", "CHAR-1")
def test_terrify_is_opposed_by_the_character_that_causes_the_dread():
    lord = man("Lord", traits=["character", "terror"], leadership=10, joined="Thralls")
    table = troops(man("Thralls", (38.25, 15), models=4), lord).begin("nerve", [6, 6]).answer("terrify", dice=[1, 99])
    assert (table.needed("COMMAND-2"), table["Near"].unafraid_of) == ([50, 50 + 20], 0b11)


@pytest.mark.rule("COMMAND-2", "VEHICLE-7", "GUN-1")
def test_terrify_steadies_the_crew_but_loses_the_commanders_aim():
    table = troops(man("Horror", (24, 15), traits=["terror"]), vox=False).turn_of("commander").answer("aim-long")
    table.begin("nerve", [99]).answer("terrify", dice=[1, 99])
    assert (table["Russ"].shaken_next, table.crew("commander").aim) == (False, 0)


@pytest.mark.rule("COMMAND-2")
@pytest.mark.parametrize(("vox", "reaction"), [(False, True), (True, False)])
def test_terrify_needs_the_vox_and_a_reaction(vox, reaction):
    table = troops(man("Horror", (38.25, 15), traits=["terror"]), vox=vox)
    table.crew("commander").reaction = reaction
    assert table.begin("nerve", [6, 6, 1, 1])["Near"].broken


@pytest.mark.rule("COMMAND-3")
@pytest.mark.parametrize(("die", "vox"), [(80, True), (81, False)])
def test_the_vox_link_opens_in_a_half_action_and_closes_when_the_crew_is_shaken(die, vox):
    table = troops(man("Horror", (24, 15), traits=["terror"]), vox=False).turn_of("commander")
    assert table.answer("open-vox", dice=[die]).crewman == "commander"
    assert table.next_turn()["Russ"].vehicle.vox == vox
    assert not table.begin("nerve", [99]).answer("hold")["Russ"].vehicle.vox


@pytest.mark.rule("COMMAND-4")
@pytest.mark.parametrize(("die", "initiative", "needed"), [(30, [3, 3], 40), (31, [3, 3, 2, 1], 20)])
def test_tapped_comms_help_initiative_and_spotting_through_next_turn(die, initiative, needed):
    table = Table([tank()]).turn_of("commander").answer("tap-comms", dice=[die])
    with table._rolling(initiative):
        begin_turn(table.state)
    assert table.state.frames[table.state.depth - 1].value == Side.RED
    table.turn_of("commander").answer("spot-mines", dice=[99])
    table.next_turn().turn_of("commander").answer("spot-mines", dice=[99])
    assert table.needed("COMMAND-7") == [needed, 20]


def ambush(**keys):
    blue = [
        tank("Raider", (24, 30), hidden=True),
        man("Lurker", (34, 20), hidden=True),
        man("Screened", (8, 10), hidden=True),
    ]
    mines = [piece("minefield", at, owner="blue") for at in ((30, 20), (4, 10))]
    return Table([tank(**keys)], blue, terrain=[piece("rock", (14, 10)), *mines]).turn_of("commander")


@pytest.mark.rule("COMMAND-5", "TANK-1")
@pytest.mark.parametrize(("dice", "found"), [([70, 2], ["Raider"]), ([70, 1], []), ([71], [])])
def test_target_acquisition_spots_vehicles_in_a_half_action(dice, found):
    table = ambush().answer("spot-vehicles", dice=dice)
    assert [event.unit for event in table.said("revealed")] == found
    assert (table.needed("COMMAND-5"), table.crewman) == ([70, 30 - 30][: len(dice)], "commander")


@pytest.mark.rule("COMMAND-6")
@pytest.mark.parametrize(
    ("without", "dice", "found"),
    [([], [40, 31], ["Lurker"]), ([], [40, 30], []), ([], [30, 30], ["Lurker"]), (["paranoia"], [31], [])],
)
def test_looking_for_an_ambush_spots_troops_in_sight(without, dice, found):
    table = ambush(without=without).answer("spot-ambush", dice=dice)
    assert ([event.unit for event in table.said("revealed")], table.crewman) == (found, "gunner")


@pytest.mark.rule("COMMAND-7")
@pytest.mark.parametrize(
    ("without", "die", "found"),
    [([], 20, [[30, 20]]), ([], 21, []), (["paranoia"], 10, [[30, 20]]), (["paranoia"], 11, [])],
)
def test_looking_for_mines_spots_those_in_sight(without, die, found):
    table = ambush(without=without).answer("spot-mines", dice=[die])
    assert [site["at"] for site in table.battle.view("red")["sites"] if site["kind"] == "minefield"] == found
