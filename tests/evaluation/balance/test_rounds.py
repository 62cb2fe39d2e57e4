from dataclasses import replace

import numpy as np
import pytest
from made_up_game import WORTHS, MadeUpGame

from dreadfield.evaluation.balance import limits
from dreadfield.evaluation.balance.worths import Anchor
from dreadfield.evaluation.stats.estimates import SCORE, Estimate

NAMES = [f"item-{number}" for number in range(len(WORTHS))]


def accused(rows):
    return {row["item"]: row["verdict"] for row in rows if row["verdict"] != "not shown wrong"}


def test_wild_prices_end_level_and_near_their_worths_with_the_anchor_as_given():
    listed = (WORTHS * np.r_[np.linspace(0.5, 1.1, 8), np.linspace(0.9, 1.5, 8)]).round(1)
    game = MadeUpGame(listed, 1)
    settlement, prices, rows = game.balanced(anchor=Anchor(0, 10))
    assert game.scores(listed)[0, 1].value > 0.8
    assert game.scores(prices)[0, 1].value == pytest.approx(0.5, abs=0.04)
    assert settlement.settled
    assert prices[0] == 10
    assert prices == pytest.approx(WORTHS, rel=0.1)
    assert sum(row["low"] <= worth <= row["high"] for row, worth in zip(rows, WORTHS, strict=True)) >= 14


def test_fair_files_are_left_alone_and_stop_early():
    games = [MadeUpGame(WORTHS, seed) for seed in range(3)]
    assert not any((game.balanced()[1] != WORTHS).any() for game in games)
    assert max(game.games for game in games) < 40_000


def test_one_price_that_is_a_tenth_wrong_is_named_and_the_rest_are_left():
    for item in (2, 3, 4):
        listed = WORTHS * np.where(np.arange(16) == item, 1.1, 1)
        assert accused(MadeUpGame(listed, item).balanced()[2]) == {f"item-{item}": "too dear"}


def test_twins_get_one_price_however_few_the_games():
    game = MadeUpGame(WORTHS * np.where(np.arange(16) == 9, 1.5, 1), 2)
    for twin in (4, 9):
        game.items[twin] = replace(game.items[twin], likeness="alike")
    settlement, prices, _ = game.balanced(4000)
    assert prices[4] == prices[9] == pytest.approx(12, rel=0.15)
    assert settlement.worths.points[4] == pytest.approx(settlement.worths.points[9], rel=0.01)


def test_a_faction_whose_edge_no_price_explains_is_levelled():
    game = MadeUpGame(WORTHS, 3, edges=np.array([[0, 0.4], [-0.4, 0]]))
    assert game.scores(game.balanced()[1])[0, 1].value == pytest.approx(0.5, abs=0.04)


def test_a_circle_of_factions_is_called_a_hard_counter():
    worths, circle = np.tile(WORTHS[:4], 3), 0.5 * np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
    game = MadeUpGame(worths, 4, worths, 3, circle)
    found = limits.of_matchups(game.scores(game.balanced(20_000)[1]), game.armies, seats_only=False)
    assert [kind for kind, _ in found] == ["hard-counter"] * 3


@pytest.mark.parametrize("counter", [None, (2, 11)])
def test_a_unit_that_beats_another_is_named(counter):
    found = [sentence for _, sentence in limits.of_units(MadeUpGame(WORTHS, 5, counter=counter).balanced()[0], NAMES)]
    assert ["item-2 gains" in each and "meeting item-11." in each for each in found[:1]] == [True] * bool(counter)


def test_a_useless_unit_is_never_worth_taking():
    settlement, prices, _ = MadeUpGame(WORTHS, 6, np.where(np.arange(16) == 3, 0, WORTHS)).balanced()
    assert [(kind, words[:7]) for kind, words in limits.of_items(settlement.worths, NAMES)] == [
        ("never-worth-taking", "item-3 ")
    ]
    assert prices[3] > 0


def test_an_unfair_table_is_named_and_moves_no_price():
    game = MadeUpGame(WORTHS, 7, seat=0.4)
    assert accused(game.balanced()[2]) == {}
    scores = game.play(WORTHS, 2000, 0)().scores
    assert [kind for kind, _ in limits.of_table(Estimate.of(scores, 2000, SCORE))] == ["unfair-table"]


def test_an_anchor_that_is_worth_nothing_leaves_every_price_alone_and_says_why():
    game = MadeUpGame(WORTHS, 8, np.where(np.arange(16) == 3, -2, WORTHS))
    settlement, prices, rows = game.balanced(3000, Anchor(3, 30))
    assert (prices == WORTHS).all()
    assert set(accused(rows).values()) == {"not measured"}
    assert ["an --anchor that" in words for _, words in limits.of_items(settlement.worths, NAMES)] == [True]
