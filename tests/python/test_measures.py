import math
import pickle

import bquad as bq
import numpy as np
import pytest
from bquad import _scipy, marginal
from scipy import stats

LEVELS = [0.01, 0.3, 0.5, 0.9]


def check_same(ours, theirs):
    values = theirs.ppf(LEVELS)
    assert ours.quantile(LEVELS) == pytest.approx(values, rel=1e-9)
    assert ours.cdf(values) == pytest.approx(LEVELS, rel=1e-7)
    assert ours.density(values) == pytest.approx(theirs.pdf(values), rel=1e-7)


@pytest.mark.parametrize("name", [*_scipy._LOCATED, *_scipy._UNLOCATED, "logistic"])
def test_scipys_families_keep_their_meaning(name):
    family = getattr(stats, name)
    shapes = [0.3] if name == "triang" else [2, 5][: family.numargs]
    by_name = dict(zip((family.shapes or "").split(", "), shapes, strict=False))
    for law in family(*shapes), family(*shapes, -3, 2.5), family(scale=2.5, **by_name):
        check_same(_scipy.as_marginal(law), law)


@pytest.mark.parametrize(
    "law",
    [
        stats.binom(10, 0.3),
        stats.poisson(4, loc=2),
        stats.randint(-3, 4),
        stats.rv_discrete(values=([0.5, 2, 7], [0.2, 0.5, 0.3])),
        stats.rv_discrete(values=([0.5, 2, 7], [0.2, 0.5, 0.3]))(loc=1),
        stats.gamma(0.5, loc=5),
        stats.Normal(mu=3, sigma=2),
        stats.Binomial(n=10, p=0.3),
        stats.rv_histogram(([1, 3], [0, 1, 2])),
    ],
)
@pytest.mark.filterwarnings("ignore::bquad.BquadWarning")
def test_scipys_other_kinds_give_their_means(law):
    x = bq.sobol_design(law, 32)
    assert bq.integrate(x, x, law).mean == pytest.approx(law.mean(), abs=1e-4)


@pytest.mark.parametrize(
    "ours, theirs",
    [
        (marginal.uniform(1, 4), stats.uniform(1, 3)),
        (marginal.normal(bq.Moments(1, 2)), stats.norm(1, 2)),
        (marginal.gamma(bq.Moments(mean=6, sd=3)), stats.gamma(4, scale=1.5)),
        (marginal.beta(bq.Moments(5, math.sqrt(5)), upper=10), stats.beta(2, 2, scale=10)),
        (marginal.exponential(rate=4), stats.expon(scale=0.25)),
        (marginal.custom(lambda t: 2 * t, lambda t: t * t, math.sqrt), stats.beta(2, 1)),
    ],
)
def test_our_families(ours, theirs):
    check_same(ours, theirs)


def test_a_density_of_your_own():
    x = np.linspace(0, 1, 16)
    assert bq.integrate(x, x, bq.Density(lambda t: t[0], 0, 1)).mean == pytest.approx(2 / 3, 1e-4)
    with pytest.raises(ZeroDivisionError):
        bq.integrate(x, x, bq.Density(lambda t: 1 // 0, 0, 1))


def test_measures_are_shown_and_pickled_as_they_were_made(inputs):
    box = bq.Uniform(0, [1, 2], names=["a", "b"])
    assert repr(box) == "Uniform(0, [1, 2], names=['a', 'b'])"
    assert "'load': scipy.stats.norm(40, 5)" in repr(bq.Independent(inputs))
    for measure in (
        bq.Joint(box, inputs),
        bq.Mixture([box, bq.Uniform(2, [3, 3], names=["a", "b"])]),
        bq.Copula([marginal.beta(bq.Moments(0.3, 0.1)), stats.gamma(2, 1)], [[1, 0.5], [0.5, 1]]),
        bq.Samples({"a": [1, 2, 3]}, [1, 1, 2]),
        bq.Gaussian(0, [1, 4]),
        bq.Region([[0, 0], [1, 0], [0, 1]]),
    ):
        again = pickle.loads(pickle.dumps(measure))
        assert (repr(again), again.names()) == (repr(measure), measure.names())
        assert np.array_equal(bq.sobol_design(again, 4), bq.sobol_design(measure, 4))


@pytest.mark.parametrize(
    "make, complaint",
    [
        (lambda: bq.Independent([]), "marginals"),
        (lambda: bq.Independent([stats.gamma]), "input 0.*must be a marginal"),
        (lambda: bq.Independent([stats.norm]), "input 0.*must be a marginal"),
        (lambda: bq.Independent({"a": (0, 1)}), "'a' is .0, 1.*must be a marginal"),
        (lambda: bq.Independent({1: stats.norm()}), "strings"),
        (lambda: bq.Independent([stats.norm(0, -1)]), "valid value"),
        (lambda: bq.Independent([stats.norm([0, 1], 1)]), "one valid value"),
        (lambda: bq.Independent([stats.poisson(1e9)]), "at most 1024"),
        (lambda: bq.Uniform(1, 0), "lower"),
        (lambda: bq.Uniform(0, [1, 1], names=["a"]), "dimension is 2"),
        (lambda: bq.Gaussian(0, [[1, 2], [2, 1]]), "positive definite"),
        (lambda: bq.Mixture([bq.Uniform(0, 1), bq.Gaussian(0, 1)]), "all Gaussian"),
        (lambda: bq.Joint({"a": stats.norm()}, bq.Uniform(0, 1)), "both or neither"),
        (lambda: bq.Joint(bq.Density(sum, 0, 1), bq.Uniform(0, 1)), "unit cube"),
        (lambda: marginal.normal(0), "sd is None"),
        (lambda: marginal.beta(bq.Moments(5, 1), 0, 10), "by name"),
    ],
)
def test_a_bad_measure_is_refused(make, complaint):
    with pytest.raises(ValueError, match=complaint):
        make()
