import pytest
from positions import Position, unit


@pytest.mark.rule("PANIC-1")
@pytest.mark.parametrize(("models", "dice", "tests"), [(11, [], []), (10, [3, 4], [("Watchers", True)])])
def test_only_a_larger_unit_ignores_fleeing_friends(models, dice, tests):
    table = Position(
        [unit("Watchers", "trooper", [10, 10], models=models), unit("Runners", "trooper", [16, 10])],
        [unit("Foe", "trooper", [40, 30])],
    )
    table["Runners"].broken = True
    assert table.begin("nerve", dice).tests("PANIC-1") == tests
