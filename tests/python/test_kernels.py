import math

import bquad as bq
import numpy as np
import pytest

KERNELS = [
    *(
        kind([0.5, 2], variance=2)
        for kind in bq._kernels._Scales.__subclasses__()
        if hasattr(kind, "_make")
    ),
    *(kind([0.5, 2], effect=[0.5, 3]) for kind in bq._kernels._Anova.__subclasses__()),
    bq.Brownian(variance=2) + bq.Constant(3),
    bq.Cosines([[1, 2], [3, -1], [0, 1]]) * bq.Taper(3),
    bq.SpectralMixture([bq.SpectralPeak(2, 1, [3, 1]), (1, [2, 1], [0, 1])]),
    (bq.Rbf() + bq.Matern12()) * bq.Periodic(period=[2, 3]),
]


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
@pytest.mark.filterwarnings("ignore::bquad.BquadWarning")
def test_a_fitted_kernel_is_the_one_that_the_fit_used(kernel, square):
    x = bq.sobol_design(square, 12)
    y = np.sin(3 * x[:, 0]) + x[:, 1] + bq.sample(bq.Matern12(), x).y
    posterior = bq.Estimator(kernel, square, bq.QuasiMonteCarlo(samples=256)).fit(
        x, y, noise_variance=0.01, learn_mean_and_amplitude=False, optimiser=bq.Adam(steps=20)
    )
    learned = posterior.kernel()
    assert type(learned) is type(kernel)
    gram = np.array([[learned(a, b) for b in x] for a in x])
    fitted = gram @ np.linalg.solve(gram + 0.01 * np.eye(len(y)), y)
    assert posterior.predict(x).mean == pytest.approx(fitted, abs=1e-6)
    assert (np.float64(3) * kernel)(x[0], x[1]) == pytest.approx(3 * kernel(x[0], x[1]))


def test_a_product_learns_its_variance_once(square):
    x = bq.sobol_design(square, 32)
    y = 100 * np.sin(3 * x[:, 0]) * x[:, 1]
    posterior = bq.Estimator(bq.Rbf() * bq.Matern52(), square).fit(x, y)
    variance = posterior.estimate().fit.signal_variance
    assert posterior.kernel()([0, 0], [0, 0]) == pytest.approx(variance)


def test_kernel_means_match_their_closed_form():
    normal = bq.Gaussian(0, 1)
    own = bq.Stationary(lambda lag: math.exp(-lag @ lag / 2))
    for kernel, op in (bq.Rbf(), bq.Analytic()), (bq.Rbf(), None), (own, bq.Fft()):
        means = bq.embed(kernel, normal, op)
        assert means.at([0, 1]) == pytest.approx(np.exp([0, -0.25]) / math.sqrt(2))
        assert means.total() == pytest.approx(1 / math.sqrt(3))


def test_a_low_rank_model_and_the_samplers(square):
    x = bq.sobol_design(square, 256)
    kernel = bq.Rbf(0.5)
    policy = bq.Equispaced(bounds=([-1, -1], [2, 2]))
    for sampler in bq.Cholesky(), bq.Nufft(), bq.PreconditionedCiq():
        (draw,) = bq.sample_with_integral(
            kernel, square, x, 1, noise_variance=1e-3, sampler=sampler
        )
        assert draw.total_variation_bound <= 0.01
        e = (
            bq.Estimator(kernel, square, policy)
            .condition(x, draw.y, noise_variance=1e-3)
            .estimate()
        )
        assert abs(e.mean - draw.integral) < 4 * e.sd < 0.02
    with pytest.warns(bq.BquadWarning, match="uncertified"):
        g = bq.sample(kernel, x, sampler=bq.Rff(features=64)).function
    assert bq.integrate(g, square, max_evaluations=50).mean == pytest.approx(
        g.integral(square), 1e-3
    )


@pytest.mark.parametrize(
    "call, error, complaint",
    [
        (lambda m: bq.Rbf(-1), ValueError, "lengthscales"),
        (lambda m: -2 * bq.Rbf(), ValueError, "variance"),
        (lambda m: bq.embed(bq.Rbf([1, 2, 3]), m), ValueError, "lengthscales"),
        (lambda m: bq.embed("rbf", m), ValueError, "kernel is 'rbf'"),
        (lambda m: bq.embed(bq.Rbf(), m, bq.Nystrom()), ValueError, "an operator"),
        (lambda m: bq.embed(bq.Rbf(), m, bq.Fft(interpolator="cubic")), ValueError, "'pchip'"),
        (lambda m: bq.embed(bq.Matern32(), m, bq.Analytic()), bq.Unsupported, "closed form"),
        (lambda m: bq.embed(bq.Brownian(), m, bq.Fft()), bq.Unsupported, "stationary"),
        (lambda m: bq.embed(bq.Rbf(), m, bq.MonteCarlo(samples=1e12)), bq.OverBudget, "memory"),
        (lambda m: bq.sample(bq.Brownian(), [1, 2], sampler=bq.Rff()), bq.Unsupported, "spectral"),
        (lambda m: bq.sample(bq.Rbf(), [1, 2], sampler="ciq"), ValueError, "a sampler"),
    ],
)
def test_misuse(square, call, error, complaint):
    with pytest.raises(error, match=complaint):
        call(square)


@pytest.mark.filterwarnings("ignore::bquad.BquadWarning")
def test_every_pairing_works_or_is_refused():
    triangle = bq.Region([[0, 0], [1, 0], [0, 1]])
    x = bq.sobol_design(triangle, 8)
    measures = [
        triangle,
        bq.Samples(x),
        bq.Copula([bq.marginal.uniform(0, 1)] * 2, [[1, 0.5], [0.5, 1]]),
        bq.Mixture([bq.Uniform(0, [1, 1]), bq.Uniform(0, [1, 2])]),
        [bq.marginal.discrete([0, 1]), bq.marginal.beta(2, 2)],
    ]
    policies = [
        bq.Analytic(),
        bq.Separable(),
        bq.Fft(tolerance=1e-3),
        bq.MonteCarlo(samples=4096),
        bq.SparseSpectrum(frequencies=200),
        bq.Nystrom(),
        bq.Equispaced(),
    ]
    for measure in measures:
        for kernel in bq.Rbf(), bq.Rbf() + bq.Brownian():
            best = bq.Estimator(kernel, measure, bq.QuasiMonteCarlo(samples=4096))
            expected = best.condition(x, x[:, 0], noise_variance=0.01).estimate().mean
            for policy in policies:
                try:
                    estimator = bq.Estimator(kernel, measure, policy)
                    found = estimator.condition(x, x[:, 0], noise_variance=0.01).estimate()
                except bq.Unsupported:
                    continue
                assert found.mean == pytest.approx(expected, abs=0.05), estimator
