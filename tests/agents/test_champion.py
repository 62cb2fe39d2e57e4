from itertools import pairwise

import pytest

from dreadfield.agents import load_player
from dreadfield.agents.loading import LEVELS
from dreadfield.engine import Battle, load_scenario
from dreadfield.evaluation.matches import match

SKIRMISH = load_scenario("skirmish")


def test_the_champion_beats_tactician():
    assert match(SKIRMISH, load_player("champion"), load_player("tactician"), 1000, seed=1).low > 0.5


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(LEVELS)))
def test_each_level_beats_the_one_below(weaker, stronger):
    assert match(SKIRMISH, load_player(stronger), load_player(weaker), 400, seed=1).low > 0.5


def test_a_level_errs_only_within_its_shortlist():
    hard, champion, battle, widest = load_player("hard", seed=1), load_player("champion"), Battle("skirmish", seed=1), 0
    hard.temperature = 100
    while not battle.over:
        favourite, chosen = champion.choose(battle), {hard.choose(battle) for _ in range(12)}
        assert len(chosen | {favourite}) <= 3
        widest = max(widest, len(chosen))
        battle.apply(favourite)
    assert widest == 3
