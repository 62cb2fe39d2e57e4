import pytest
from specialists import Table, man, piece, psychic, tank

from dreadfield.engine.model.enums import Cover, Door


def house(red, blue=(), **keys):
    """A building at (10, 20). A lone model uses its door from (10, 17.45)."""
    return Table(red, blue, terrain=[piece("building", (10, 20), **keys)])


def minefield(red, owner="blue", blue=()):
    """Mines from y = 13 to y = 17."""
    return Table(red, blue, terrain=[piece("minefield", (10, 15), (8, 4), owner=owner)])


@pytest.mark.rule("SITE-2")
def test_a_unit_that_enters_is_hidden_in_hard_cover_and_faces_the_door():
    table = house([man("Scout", (12, 15))]).begin("movement").answer("use", "building 1")
    scout = table["Scout"]
    assert (scout.at, scout.hidden, scout.cover, scout.ap) == (10 + 20j, True, Cover.HARD, 4)
    assert scout.facing == pytest.approx(-1j)


@pytest.mark.rule("SITE-2")
@pytest.mark.parametrize(
    ("comer", "may"),
    [
        (man("Scout", (10, 13.45)), True),
        (man("Scout", (10, 13.4)), False),
        (man("Scout", (10, 23)), False),
        (man("Ogre", (10, 15), traits=["monster"]), False),
        (tank(at=(10, 15)), False),
    ],
)
def test_only_troops_within_a_move_of_the_door_may_enter(comer, may):
    assert bool(house([comer]).begin("movement").offered("use")) == may


@pytest.mark.rule("SITE-2")
def test_a_building_holds_one_unit():
    assert house([man("Scout", (10, 15)), man("Garrison", (10, 20))]).begin("movement").offered("use") == []


@pytest.mark.rule("SITE-2", "MOVE-5")
def test_trying_the_door_finds_a_hidden_garrison_and_halts():
    table = house([man("Scout", (10, 15))], [man("Garrison", (10, 20))]).begin("movement").answer("use", "building 1")
    assert (table["Garrison"].hidden, table["Scout"].at) == (False, pytest.approx(10 + 17.45j))


@pytest.mark.rule("SITE-2", "MOVE-5")
def test_walls_hide_a_garrison_from_passers_by():
    table = house([man("Scout", (8, 17), initiative=10)], [man("Garrison", (10, 20))])
    assert table.begin("movement").answer("move", "right")["Scout"].at == 12 + 17j
    assert table["Garrison"].hidden


@pytest.mark.rule("SITE-2")
def test_a_garrison_is_hidden_until_it_acts():
    table = house([man("Garrison", (10, 20), weapon="rifle")], [man("Foe", (10, 30), weapon="rifle")])
    assert table.begin("movement").answer("hold")["Garrison"].hidden
    table.begin("shooting").answer("shoot", "Foe", [100]).answer("shoot", "Garrison", [100])
    assert table.needed("SHOOT-2") == [70, 50]


@pytest.mark.rule("SITE-2")
def test_a_building_blocks_sight():
    assert house([man("Scout", (10, 15), weapon="rifle")], [man("Foe", (10, 25))]).begin("shooting").done


@pytest.mark.rule("SITE-2")
def test_a_garrison_leaves_by_the_door():
    table = house([man("Garrison", (10, 20))]).begin("movement").answer("move", "left")
    assert (table["Garrison"].at, table["Garrison"].hidden) == (pytest.approx(6 + 17.45j), False)
    assert table.site("building 1").occupant == -1


@pytest.mark.rule("SITE-2")
@pytest.mark.parametrize(
    ("door", "sealed", "may"), [("red", False, True), ("red", True, False), ("blue", False, False)]
)
def test_a_garrison_is_charged_through_its_door(door, sealed, may):
    table = house([man("Scout", (10, 10))], [man("Garrison", (10, 20))], door=door, sealed=sealed)
    table["Garrison"].hidden = False
    assert bool(table.begin("movement").offered("charge")) == may


@pytest.mark.rule("SITE-2")
@pytest.mark.parametrize("at", [(10, 15), (10, 20)])
@pytest.mark.parametrize(("die", "door"), [(3, Door.SEALED), (4, Door.DESTROYED)])
def test_a_sealed_door_is_broken_down_on_seven_from_either_side(at, die, door):
    table = house([man("Scout", at)], sealed=True).begin("movement")
    assert ("move" in table.verbs) == (at == (10, 15))
    table.answer("use", "building 1", [die])
    assert (table.site("building 1").door, table["Scout"].ap) == (door, 0)


@pytest.mark.rule("SITE-2", "SITE-4")
def test_mines_on_the_doorstep_go_off_as_the_garrison_steps_out():
    terrain = [piece("building", (10, 20)), piece("minefield", (10, 15.5), owner="blue")]
    table = Table([man("Garrison", (10, 20))], terrain=terrain).begin("movement").answer("move", "back", [1])
    assert (table["Garrison"].building, len(table.said("mined"))) == (-1, 1)


@pytest.mark.rule("MOVE-5")
def test_a_mover_finds_an_enemy_that_hid_right_beside_it():
    table = Table([man("Scout", (10, 10))], [man("Lurker", (10, 13))])
    table["Scout"].hidden = table["Lurker"].hidden = table.state.anyone_hidden = True
    assert not table.begin("movement").answer("move", "ahead")["Lurker"].hidden


@pytest.mark.rule("SITE-3")
@pytest.mark.parametrize(("prize", "score"), [(True, 25), (False, 0)])
def test_a_crate_is_opened_once(prize, score):
    crate = piece("crate", (10, 12), (1, 1), prize=prize)
    table = Table([man("Scout", (10, 10))], terrain=[crate], rules={"prize_worth": 25})
    table.begin("movement").answer("use", "crate 1")
    assert (table.battle.scores["red"], table["Scout"].ap) == (score, 0)
    assert table.next_turn().begin("movement").offered("use") == []


@pytest.mark.rule("SITE-3")
def test_a_crate_must_be_within_an_inch():
    table = Table([man("Scout", (10, 9.9))], terrain=[piece("crate", (10, 12), (1, 1))])
    assert table.begin("movement").offered("use") == []


@pytest.mark.rule("SITE-4")
def test_mines_stop_a_unit_and_hit_each_model_on_a_four():
    table = minefield([man("Squad", (10, 10), models=4, armour=5)])
    assert table.battle.view("red")["sites"] == []
    table.begin("movement").answer("run", "ahead", [3, 4, 3, 4, 4, 4, 4, 1, 1, 1])
    assert table["Squad"].at.imag == pytest.approx(13 - 1.1, abs=0.02)
    assert list(table["Squad"].wounds_left[:4]) == [1, 1, 0, 1]
    assert table.tests("PANIC-8") == [("Squad", True)]
    assert len(table.battle.view("red")["sites"]) == 1


@pytest.mark.rule("SITE-4")
def test_a_unit_already_among_mines_walks_on_unharmed():
    table = minefield([man("Scout", (10, 10))]).begin("movement").answer("move", "ahead", [1])
    assert table.next_turn().begin("movement").answer("run", "ahead")["Scout"].at.imag > 20


@pytest.mark.rule("SITE-4")
@pytest.mark.parametrize("y", [12.5, 12.505])
def test_a_unit_on_the_very_edge_has_not_entered_yet(y):
    assert minefield([man("Scout", (10, y))]).begin("movement").answer("move", "ahead", [1]).said("mined")


@pytest.mark.rule("SITE-4")
def test_known_mines_are_gone_round_but_do_not_spare_their_owner():
    table = minefield([man("Scout", (10, 11))], "red").begin("movement").answer("run", "ahead")
    assert abs(table["Scout"].at.real - 10) > 4
    assert minefield([man("Scout", (10, 11))], "red").begin("movement").answer("move", "ahead", [1]).said("mined")


@pytest.mark.rule("SITE-4", "VEHICLE-3")
def test_mines_strike_a_vehicle_in_the_motive_systems_against_its_rear_armour():
    table = minefield([tank(at=(10, 8), integrity=10)]).turn_of("driver").answer("drive").answer("hold", dice=[7, 7, 7])
    vehicle = table["Russ"].vehicle
    assert (vehicle.integrity, vehicle.critical, vehicle.stalled_next) == (0, 1, True)


def questions(table):
    """Every action on offer to red in each phase, with the targets of the abilities and of the crew's manoeuvres."""
    found = [table.targets(ability) for ability in ("attack", "fog", "scan", "jinx", "seal")]
    for phase in ("psionics", "shooting", "movement"):
        table.begin(phase)
        while not table.done:
            if table.battle.to_move == "red":
                found.append(table.battle.legal_actions())
            table.answer("hold")
    return found


@pytest.mark.rule("CORE-11", "SITE-2", "SITE-3", "SITE-4")
@pytest.mark.parametrize("lurker", [(10, 20), (24, 17), (10, 17.4), (13, 12)])
def test_no_legal_action_depends_on_a_secret(lurker):
    def table(lurker, mines, prize):
        red = [psychic(at=(10, 14), initiative=0, weapon="pistol"), tank()]
        blue = [man("Lurker", lurker, hidden=True), man("Bait", (24, 21))]
        terrain = [
            piece("building", (10, 20)),
            piece("crate", (11, 14), (1, 1), prize=prize),
            piece("minefield", mines, owner="blue"),
        ]
        return Table(red, blue, terrain=terrain)

    assert questions(table(lurker, (24, 15), True)) == questions(table((40, 30), (40, 20), False))
