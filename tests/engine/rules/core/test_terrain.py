import pytest
from positions import firing_line, ground, troops


@pytest.mark.rule("SITE-1")
@pytest.mark.parametrize(
    ("kind", "at", "targets"),
    [
        ("wood", [24, 22], []),
        ("wood", [24, 32], ["Blue"]),
        ("wood", [24, 13], ["Blue"]),
        ("ruin", [24, 22], ["Blue"]),
        ("rock", [25.9, 22], []),
        ("rock", [26.1, 22], ["Blue"]),
    ],
)
def test_rock_blocks_sight_and_woods_are_seen_into_but_not_through(kind, at, targets):
    assert firing_line(terrain=[ground(kind, at, [4, 4])]).begin("shooting").offered("shoot") == targets


@pytest.mark.rule("SITE-1")
def test_units_do_not_block_sight():
    table = firing_line(friends=[troops("Friends", [24, 17], 20)], foes=[troops("Screen", [24, 26], 20)])
    assert table.begin("shooting").offered("shoot") == ["Blue", "Screen"]


@pytest.mark.rule("SITE-1", "SHOOT-2")
@pytest.mark.parametrize(("kind", "depth", "needed"), [("wood", 33, 50), ("ruin", 33, 40), ("ruin", 30.9, 60)])
def test_a_unit_whose_centre_is_in_woods_or_ruins_has_cover(kind, depth, needed):
    table = firing_line(terrain=[ground(kind, [24, depth], [4, 4])]).begin("shooting").answer("shoot", "Blue", [100])
    assert table.needed("SHOOT-2") == [needed]
