"""The calls of reference.cpp, whose results must be the same to the last bit."""

import os
import subprocess

import bquad as bq
import numpy as np
import pytest
from bquad import marginal
from scipy import stats

pytestmark = pytest.mark.filterwarnings("ignore::bquad.BquadWarning")


@pytest.fixture(scope="module")
def check():
    printed = subprocess.check_output(os.environ["BQUAD_REFERENCE"], text=True)
    expected = {name: rest for name, *rest in map(str.split, printed.splitlines())}

    def check(name, result):
        if isinstance(result, bq.Estimate):
            result = [result.mean, result.sd, result.interval(0.9).lower]
        elif isinstance(result, bq.Quantity):
            result = [result.value, *result.interval(0.9)]
        assert np.ravel(result).tolist() == [float.fromhex(each) for each in expected[name]], name

    return check


def ratio(x):
    return (x[..., 0] + 2) / (x[..., 1] + 3)


def test_questions(check):
    measure = [stats.norm(0, 0.5), stats.beta(2, 5)]
    x = bq.sobol_design(measure, 32, 7)
    check("sobol_design", x)
    s = bq.fit(x, ratio(x), measure, seed=3)
    check("integral", s.integral())
    check("other", s.integral(bq.Uniform(0, [1, 0.5])))
    check("predict", s.predict(x / 2).sd)
    check("leave_one_out", s.leave_one_out().mean)
    check("spread", s.spread())
    check("quantile", s.quantile(0.95))
    check("above", s.probability_above(0.7))
    check("below", s.probability_below(0.5))
    check("first", s.sensitivity().first[0])
    check("total", s.sensitivity().total[1])
    check("shapley", s.shapley()[1])
    check("main_effect", s.main_effect(1, 0.25)[0])
    model = bq.ModelChoice(kernel=bq.Matern32(), method="fft")
    options = {"noise_variance": 1e-4, "fixed_lengthscales": {1: 2.5}, "model": model}
    check("options", bq.integrate(x, ratio(x), measure, **options))


def test_more_than_values(check):
    square = bq.Uniform(0, [1, 1], names=["a", "b"])
    many = bq.lattice_design(square, 8192, 4)
    check("lattice", bq.integrate(many, ratio(many), square))
    x = bq.sobol_design(square, 32)
    few = x[:8]
    check("gradients", bq.integrate(few, ratio(few), square, gradients={"a": 1 / (few["b"] + 3)}))
    s = bq.fit_levels([(x, ratio(x) + x["b"]), bq.Level(few, ratio(few), 10)], square, seed=1)
    check("fit_levels", s.integral())
    check("priority", s.levels()[0].priority)


def test_measures(check):
    tilted = bq.Gaussian([0, 1], [[0.25, 0.125], [0.125, 0.25]])
    triangle = bq.Region([[[0, 0], [1, 0], [0, 1]]])
    skewed = marginal.lognormal(bq.Moments(mean=2, sd=1))
    for name, measure in {
        "lebesgue": bq.Lebesgue(0, [1, 2]),
        "gaussian": stats.multivariate_normal([0, 1], [[0.25, 0.125], [0.125, 0.25]]),
        "mixture": bq.GaussianMixture([tilted, bq.Gaussian([1, 1], 0.125)], [3, 1]),
        "copula": bq.Copula([skewed, marginal.gumbel(1, 0.25)], [[1, 0.5], [0.5, 1]]),
        "region": triangle,
        "joint": bq.Joint(triangle, [skewed], [2, 0]),
        "levels": [marginal.discrete([1, 2, 4], [1, 2, 1]), marginal.categorical([3, 1])],
        "chain": bq.Samples(bq.sobol_design(tilted, 64), chain=True),
    }.items():
        x = bq.sobol_design(measure, 24)
        check(name, bq.integrate(x, ratio(x), measure))


def test_runs(check):
    square = bq.Uniform(0, [1, 1])
    check("active", bq.integrate(ratio, square, max_evaluations=24, seed=2))
    evidence = bq.log_evidence(ratio, square, max_evaluations=30)
    check("evidence", evidence)
    check("draws", evidence.draws(3, 1))
    check("rare", bq.probability_above(ratio, 0.95, square, max_evaluations=16))
    planner = bq.Planner(square, seed=5)
    x = planner.ask(24)
    planner.tell(x, ratio(x))
    check("ask", planner.ask(2))
    check("greedy_design", bq.greedy_design(bq.Rbf(0.5), square, 2, x, seed=1))


def test_estimators(check):
    square = bq.Uniform(0, [1, 1])
    x = bq.sobol_design(square, 32)
    kernel = bq.Matern52([0.5, 2], variance=2)
    for name, policy in {
        "separable": bq.Separable(tolerance=1e-8),
        "pchip": bq.Fft(grid=bq.FixedGrid(-1, 2, 64), interpolator="pchip"),
        "monte_carlo": bq.MonteCarlo(samples=1024, seed=4),
        "sparse_spectrum": bq.SparseSpectrum(),
        "nystrom": bq.Nystrom(rank=16),
    }.items():
        check(name, bq.Estimator(kernel, square, policy).fit(x, ratio(x)).estimate())
    check("quasi_monte_carlo", bq.embed(kernel, square, bq.QuasiMonteCarlo()).at(x))

    seasonal = 2 * bq.Rbf(5) * bq.Periodic(1, period=0.5) + bq.Matern32(0.25)
    posterior = bq.Estimator(seasonal, square).fit(x, ratio(x))
    check("expression", posterior.estimate())
    check("learned", posterior.kernel().right.lengthscales)
    check("weights", bq.Estimator(kernel, square).condition(x, ratio(x)).weights())

    options = {"noise_variance": 0.01, "seed": 6}
    check("sample", bq.sample(kernel, x, **options).y)
    check("ciq", bq.sample_many(kernel, x, 2, sampler=bq.Ciq(), **options)[1].y)
    check("rff", bq.sample(seasonal, x, sampler=bq.Rff(), **options).function.at(x))
    check("with_integral", bq.sample_with_integral(kernel, square, x, 1, **options)[0].integral)
