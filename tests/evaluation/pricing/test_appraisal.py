"""The regression, against simulated battles between goods of known worth."""

import numpy as np
import pytest
from scipy.special import expit

from dreadfield.evaluation.pricing.appraisal import appraise


def appraised(rng, worths, games, paid=None):
    amounts = rng.dirichlet(np.ones(len(worths)), (games, 2)) * rng.normal(1, 0.12, (games, 2, 1))
    red_wins = rng.random(games) < expit(0.3 + 4 * (amounts[:, 0] - amounts[:, 1]) @ worths)
    return appraise(amounts, red_wins * 1.0, np.ones(len(worths)) if paid is None else np.array(paid))


@pytest.mark.parametrize(("games", "most"), [(200, 1.0), (2000, 0.98)])
def test_a_worths_interval_covers_the_truth(games, most):
    rng = np.random.default_rng(7)
    found = [appraised(rng, [1, 1, 1, 1.5], games).worth(3, (0, 1, 2)) for _ in range(300)]
    assert 0.92 < np.mean([low <= 1.5 <= high for _, low, high in filter(None, found)]) <= most


def test_one_wild_price_accuses_no_other():
    appraisal = appraised(np.random.default_rng(1), [1, 1, 2.5, 1, 0.5], 20_000)
    yardstick = appraisal.typical(range(5))
    assert yardstick == (0, 1, 3)
    beyond = [appraisal.edge(item, yardstick).value / appraisal.tolerance(item, yardstick) for item in range(5)]
    assert np.trunc(np.clip(beyond, -1, 1)).tolist() == [0, 0, 1, 0, -1]


def test_a_free_option_has_a_worth():
    appraisal = appraised(np.random.default_rng(2), [1, 1, 0.4], 20_000, paid=[1.0, 1.0, 0.0])
    assert appraisal.worth(2, (0, 1))[0] == pytest.approx(0.4, abs=0.05)
    assert appraisal.edge(2, (0, 1)).interval()[0] > 0
