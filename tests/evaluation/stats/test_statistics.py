"""Simulated results of known strength, against the intervals and tests that judge real ones."""

import numpy as np
import pytest
from scipy.special import expit

from dreadfield.evaluation.benchmark import summary
from dreadfield.evaluation.habits import cascade_sizes
from dreadfield.evaluation.matches import Score, looks_for
from dreadfield.evaluation.stats.estimates import Estimate
from dreadfield.evaluation.stats.ratings import ELO, nash, pairings, rate
from dreadfield.evaluation.stress.claims.plays import Strategy
from dreadfield.evaluation.stress.verdicts import judge


def pairs(rng, score, shape):
    """Means of paired games. Each seed favours one seat, as a real deal does."""
    tilt = rng.uniform(-1, 1, shape) * np.minimum(score, 1 - score)
    return ((rng.random(shape) < score + tilt) * 1.0 + (rng.random(shape) < score - tilt)) / 2


@pytest.mark.parametrize(("score", "count"), [(0.5, 100), (0.65, 100), (0.9, 200), (0.55, 1000)])
def test_a_scores_interval_covers_the_truth_95_times_in_100(score, count):
    scores = [Score.of(row) for row in pairs(np.random.default_rng(1), score, (2000, count))]
    assert 0.935 < np.mean([each.low <= score <= each.high for each in scores]) < 0.97


def test_a_clean_sweep_keeps_some_doubt():
    assert 0.5 < Score.of(np.ones(20)).low < 0.95


def stopped_early(row):
    looks = looks_for(len(row))
    scores = (Score.of(row[:look], len(looks)) for look in looks)
    return next((score for score in scores if score.verdict != "unclear"), None)


def test_the_sequential_test_seldom_parts_equal_players_and_soon_parts_unequal_ones():
    rng = np.random.default_rng(2)
    equal = [stopped_early(row) for row in pairs(rng, 0.5, (1000, 10_000))]
    assert np.mean([score.verdict != "even" for score in equal]) <= 0.05
    unequal = [stopped_early(row) for row in pairs(rng, 0.65, (200, 10_000))]
    assert {score.verdict for score in unequal} == {"stronger"}
    assert np.median([score.games for score in unequal]) < 200


def test_ratings_intervals_cover_the_truth_95_times_in_100():
    rng, truth = np.random.default_rng(3), np.array([-150.0, 0.0, 30.0, 120.0])
    chances = np.array([[expit((truth[a] - truth[b]) / ELO)] for a, b in pairings(4)])
    rated = np.array([rate(4, pairs(rng, chances, (6, 100)), seed, resamples=200) for seed in range(120)])
    assert np.abs(rated[:, 0].mean(axis=0) - truth).max() < 5
    assert 0.915 < np.mean((rated[:, 1] <= truth) & (truth <= rated[:, 2])) < 0.98


def test_the_interval_across_runs_covers_the_methods_score():
    rng = np.random.default_rng(4)
    results = [summary(pairs(rng, rng.normal(0.6, 0.05, (5, 1, 1)), (5, 2, 250))) for _ in range(1000)]
    assert 0.93 < np.mean([result["low"] <= 0.6 <= result["high"] for result in results]) < 0.97


def test_the_nash_mixture_of_a_circle_and_of_a_ladder():
    circle = np.array([[0.5, 0.9, 0.3], [0.1, 0.5, 0.7], [0.7, 0.3, 0.5]])
    assert nash(circle) == pytest.approx([0.25, 0.25, 0.5])
    assert nash(np.array([[0.5, 0.2, 0.4], [0.8, 0.5, 0.6], [0.6, 0.4, 0.5]])) == pytest.approx([0, 1, 0])


def findings(rng, effects):
    claims = {Strategy(f"play {number}", 0.0): effect for number, effect in enumerate(effects)}

    def measured(claim, count):
        return Estimate.of(pairs(rng, 0.5 + claims[claim], count) - 0.5, 2 * count)

    verdicts = judge({claim: measured(claim, 125) for claim in claims}, lambda kept: [measured(c, 1000) for c in kept])
    return [verdict.claim.subject for verdict in verdicts if verdict.confirmed]


def test_with_no_real_effect_at_most_one_report_in_twenty_holds_a_finding():
    rng = np.random.default_rng(5)
    assert np.mean([bool(findings(rng, [0.0] * 150)) for _ in range(400)]) <= 0.05


def test_one_real_effect_among_many_is_found_and_comes_first():
    rng = np.random.default_rng(6)
    assert np.mean([findings(rng, [0.0] * 149 + [0.08])[:1] == ["play 149"] for _ in range(50)]) > 0.85


def test_a_quiet_turn_ends_a_cascade():
    assert cascade_sizes(np.array([[1, 2, 0, 1], [0, 0, 5, 4]])).tolist() == [[1, 0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 1]]
