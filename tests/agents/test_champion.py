"""The shipped network at each level. `benchmarks/players.py` measures them properly."""

import pytest

from dreadfield.agents import load_player
from dreadfield.engine import Battle, load_scenario
from dreadfield.evaluation.matches import match


@pytest.mark.parametrize(
    ("stronger", "weaker", "scenario", "games"),
    [
        ("normal", "easy", "skirmish", 200),
        ("hard", "normal", "skirmish", 200),
        ("instinct", "tactician", "panic-cascade", 100),
        ("champion", "tactician", "skirmish", 30),
    ],
)
def test_one_beats_another(stronger, weaker, scenario, games):
    assert match(load_scenario(scenario), load_player(stronger), load_player(weaker), games, seed=1).low > 0.5


def test_a_level_errs_only_among_its_favourites():
    loose, instinct, battle = load_player("normal", seed=1), load_player("instinct"), Battle("skirmish", seed=1)
    loose.temperature, widest = 100, 0
    while not battle.over:
        favourite, chosen = instinct.choose(battle), {loose.choose(battle) for _ in range(12)}
        assert len(chosen | {favourite}) <= loose.among
        widest = max(widest, len(chosen))
        battle.apply(favourite)
    assert widest == loose.among
