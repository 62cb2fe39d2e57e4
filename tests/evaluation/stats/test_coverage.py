"""Each interval that we print, against simulated results whose truth is known, at small counts as well as large."""

import numpy as np
import pytest
from scipy.special import expit

from dreadfield.evaluation.benchmark import summary
from dreadfield.evaluation.matches import Score
from dreadfield.evaluation.stats.estimates import Estimate, quotient
from dreadfield.evaluation.stats.ratings import ELO, nash, pairings, rate
from dreadfield.evaluation.stress.claims.plays import Strategy
from dreadfield.evaluation.stress.verdicts import judge, smallest_visible
from dreadfield.evaluation.study.risks import FEATURES
from dreadfield.evaluation.study.study import against_thumb, difference
from dreadfield.evaluation.sweep.measures import Measure

ENOUGH = 0.93
"""95%, less the luck of the simulation itself."""


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def covered(truth, intervals):
    return np.mean([low <= truth <= high for low, high in intervals])


def ends(result):
    return result["low"], result["high"]


@pytest.mark.parametrize("pairs", [1, 3, 10, 50])
@pytest.mark.parametrize("score", [0.5, 0.8, 0.97])
def test_a_score(rng, pairs, score):
    rows = rng.binomial(2, score, (400, pairs)) / 2
    assert covered(score, (ends(vars(Score.of(row))) for row in rows)) > ENOUGH
    assert covered(score, (Measure(2 * row, np.full(pairs, 2), True).mean().interval() for row in rows)) > ENOUGH


@pytest.mark.parametrize(("pairs", "rate"), [(1, 0.5), (5, 0.2), (50, 0.02), (50, 0.07), (1000, 0.003), (1000, 0.3)])
def test_a_difference_that_few_pairs_show(rng, pairs, rate):
    rows, ones = (rng.random((400, pairs)) < rate) * 1.0, np.ones(pairs)
    assert covered(rate, (ends(difference(row)) for row in rows)) > ENOUGH
    before = Measure(0 * ones, ones, True)
    assert covered(rate, (Measure(row, ones, True).change_from(before).interval() for row in rows)) > ENOUGH


def test_with_many_pairs_a_difference_is_no_wider_than_it_need_be(rng):
    assert ENOUGH < covered(0, (ends(difference(row)) for row in rng.integers(-1, 2, (1000, 500)) / 2)) < 0.97


@pytest.mark.parametrize("seeds", [2, 6, 100])
def test_a_change_in_a_skewed_count(rng, seeds):
    ones = np.ones(seeds)
    changes = (Measure(a, ones).change_from(Measure(b, ones)) for a, b in rng.exponential(300, (400, 2, seeds)))
    assert covered(0, (change.interval() for change in changes)) > ENOUGH


@pytest.mark.parametrize("games", [2, 8, 60])
def test_a_rule_of_thumb_is_not_flattered_by_the_games_that_chose_it(rng, games):
    """No feature says anything of the gain, but the ten decisions of a game share both."""
    seeds, leads = np.repeat(np.arange(games), 10), []
    for _ in range(150):
        features, gains = rng.integers(4, size=(games, len(FEATURES)))[seeds], rng.uniform(-0.5, 0.5, games)[seeds]
        leads.append(against_thumb(features, gains, np.zeros(len(seeds), bool), seeds)[1])
    assert covered(0, map(ends, leads)) > ENOUGH
    assert np.mean([lead["mean"] for lead in leads]) == pytest.approx(0, abs=0.06 / games**0.5)


@pytest.mark.parametrize(("runs", "seeds", "spread"), [(2, 5, 0.1), (3, 50, 0.03), (10, 100, 0.1), (20, 100, 0.1)])
def test_the_benchmark_adds_the_luck_of_the_runs_to_that_of_the_seeds(rng, runs, seeds, spread):
    def scores():
        chances = 0.5 + rng.uniform(-spread, spread, (runs, 1, 1)) * 1.5 + rng.choice([-0.3, 0.3], seeds)
        return rng.binomial(2, chances, (runs, 1, seeds)) / 2

    share = covered(0.5, (ends(summary(scores())) for _ in range(500)))
    assert ENOUGH < share <= (0.98 if runs > 3 else 1)


@pytest.mark.parametrize(("seeds", "truth"), [(1, [-50, 50]), (4, [-100, 100]), (10, [-200, 0, 200])])
def test_ratings_from_few_seeds(rng, seeds, truth):
    chances = np.array([[expit((truth[a] - truth[b]) / ELO)] for a, b in pairings(len(truth))])
    tables = rng.binomial(2, chances, (100, len(chances), seeds)) / 2
    rated = np.array([rate(len(truth), table, seed, resamples=100) for seed, table in enumerate(tables)])
    assert np.mean((rated[:, 1] <= truth) & (truth <= rated[:, 2])) > ENOUGH


def test_a_quotient_whose_divisor_is_unsure(rng):
    found = [quotient(Estimate(a, 1, 1), Estimate(b, 1, 1)) for a, b in rng.normal([8, 4], 1, (2000, 2))]
    assert ENOUGH < covered(2, (each[1:] for each in found if each)) < 0.98
    assert quotient(Estimate(5, 1, 1), Estimate(1, 1, 1)) is None


@pytest.mark.parametrize(("first", "final"), [(0.03, 0.011), (0.02, 0.02)])
@pytest.mark.parametrize("rivals", [[], [0.0] * 60, [0.06] * 20 + [0.0] * 40])
def test_stress_finds_the_smallest_visible_effect_four_times_in_five(rng, rivals, first, final):
    truths = {Strategy(f"play {number}", 0.0): effect for number, effect in enumerate(rivals)}
    fault, found = Strategy("fault", 0.0), []

    def measured(claims, error):
        return [Estimate(rng.normal(truths[claim], error), error, 100) for claim in claims]

    for _ in range(300):
        others = [claim for claim in truths if claim != fault]
        screened = dict(zip(others, measured(others, first), strict=True))
        truths[fault] = smallest_visible(fault, first, final, screened)
        verdicts = judge(screened | {fault: measured([fault], first)[0]}, lambda claims: measured(claims, final))
        found.append(any(verdict.claim == fault and verdict.confirmed for verdict in verdicts))
    assert 0.74 < np.mean(found) < 0.86


def test_equals_share_the_nash_mixture():
    assert nash(np.full((3, 3), 0.5)) == pytest.approx([1 / 3] * 3)
    circle = np.array([[0.5, 0.9, 0.3], [0.1, 0.5, 0.7], [0.7, 0.3, 0.5]])
    assert nash(circle[[0, 1, 2, 2]][:, [0, 1, 2, 2]]) == pytest.approx([0.25] * 4)
    exposed = np.array([[0.5, 0.5, 0.4], [0.5, 0.5, 0.55], [0.6, 0.45, 0.5]])  # The third limits the first to a third.
    assert nash(exposed) == pytest.approx([1 / 3, 2 / 3, 0])


def test_nothing_beats_the_nash_mixture_and_the_order_of_the_players_does_not_matter(rng):
    for players in rng.integers(2, 20, 40):
        edges = np.triu(rng.choice([0, 0, 0, 0.25, -0.005], (players, players)), 1)
        twins = rng.integers(players, size=players + 2)
        matrix, order = (0.5 + edges - edges.T)[twins][:, twins], rng.permutation(players + 2)
        mixture = nash(matrix)
        assert (matrix @ mixture).max() < 0.5 + 1e-7
        assert nash(matrix[order][:, order]) == pytest.approx(mixture[order], abs=1e-4)
