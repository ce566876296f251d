"""The output of a new run: its scatter, and its bounds."""

import pickle

import bquad as bq
import numpy as np
import pytest

UNIT = [bq.marginal.uniform(0, 1)]


@pytest.fixture(scope="module")
def scattered():
    """The input gives a variance of 1/12, and chance 1/3."""
    x, chance = np.random.default_rng(1).random((2, 150))
    return x[:, None], x + 2 * chance


def test_scatter_is_in_the_answers_until_it_is_left_out(scattered):
    s = bq.fit(*scattered, UNIT)
    assert s.spread().value == pytest.approx(np.sqrt(5 / 12), abs=0.07)
    assert s.without_noise().spread().value == pytest.approx(np.sqrt(1 / 12), abs=0.12)
    assert s.sensitivity().unexplained.value == pytest.approx(0.8, abs=0.12)
    run = pickle.loads(pickle.dumps(s.predict([[0.5]])))
    assert [run.lower[0], run.upper[0]] == pytest.approx([0.55, 2.45], abs=0.25)
    with pytest.warns(bq.BquadWarning, match="beyond_rows"):
        s.predict([[9]])


def test_bounds_are_kept_and_checked(scattered):
    s = bq.fit(*scattered, UNIT, bounds=(0, None))
    assert s.probability_below(0).interval() == (0, 0)
    assert s.integral().bounds == (0, np.inf)
    for bounds, complaint in [((0, 1), "in row"), ((3, 0), "must be less"), (3, "a pair")]:
        with pytest.raises(ValueError, match=complaint):
            bq.fit(*scattered, UNIT, bounds=bounds)
