"""The work of each row, as a user of another library would write it.

Each function does its set-up, and returns the work to time. The work returns the same summary
number that the matching bquad benchmark reports.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import finufft
import GPy
import gpytorch
import jax
import jax.numpy as jnp
import numpy as np
import qmcpy
import torch
from emukit.model_wrappers.gpy_quadrature_wrappers import create_emukit_model_from_gpy_model
from emukit.quadrature.methods import VanillaBayesianQuadrature
from numpy.typing import NDArray
from scipy.interpolate import RectBivariateSpline
from scipy.signal import fftconvolve
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

Array: TypeAlias = NDArray[np.float64]
Work = Callable[[], float]

jax.config.update("jax_enable_x64", True)
torch.set_default_dtype(torch.float64)


def shared_points(size: int, dimension: int) -> Array:
    steps = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19][:dimension])
    return np.asarray(np.fmod(np.arange(1, size + 1)[:, None] * steps, 1.0))


def shared_values(x: Array) -> Array:
    return np.asarray(np.sin(3 * x.sum(axis=-1)) + x[..., 0] ** 2)


def jax_monte_carlo(size: int = 1000) -> Work:
    x = jnp.asarray(shared_points(size, 2))

    @jax.jit
    def means(points: jax.Array, key: jax.Array) -> Any:
        samples = jax.random.normal(key, (2, 100_000))
        # One point at a time keeps the work in cache, which is JAX's fastest form here.
        return jax.lax.map(
            lambda p: jnp.exp(-2 * ((samples[0] - p[0]) ** 2 + (samples[1] - p[1]) ** 2)).mean(),
            points,
        )

    return lambda: float(means(x, jax.random.key(0)).mean())


def scipy_ffbq() -> Work:
    x = shared_points(1000, 2)

    def work() -> float:
        nodes = np.linspace(-7, 7, 257)
        squares = nodes[:, None] ** 2 + nodes**2
        masses = np.exp(-squares / 2) * (nodes[1] - nodes[0]) ** 2 / (2 * np.pi)
        z = fftconvolve(masses, np.exp(-2 * squares), mode="same")
        at_points = RectBivariateSpline(nodes, nodes, z).ev(x[:, 0], x[:, 1])
        return float(at_points.mean() + (masses * z).sum())

    return work


def gpytorch_likelihood() -> Work:
    x = shared_points(1000, 4)
    inputs, targets = torch.tensor(x), torch.tensor(shared_values(x))
    kernel = gpytorch.kernels.ScaleKernel(gpytorch.kernels.MaternKernel(2.5, ard_num_dims=4))
    likelihood = gpytorch.likelihoods.GaussianLikelihood()
    kernel.outputscale, kernel.base_kernel.lengthscale, likelihood.noise = 1.0, 0.5, 0.01

    def work() -> float:
        kernel.zero_grad()
        with gpytorch.settings.max_cholesky_size(10_000):
            prior = gpytorch.distributions.MultivariateNormal(torch.zeros(1000), kernel(inputs))
            loss = -likelihood(prior).log_prob(targets)
            loss.backward()
        raw = kernel.base_kernel.raw_lengthscale
        return float(loss + (raw.grad / torch.sigmoid(raw)).sum() - 500 * np.log(2 * np.pi))

    return work


def sklearn_likelihood() -> Work:
    x = shared_points(1000, 4)
    kernel = ConstantKernel(1.0) * Matern([0.5] * 4, nu=2.5) + WhiteKernel(0.01)
    model = GaussianProcessRegressor(kernel, alpha=0, optimizer=None).fit(x, shared_values(x))

    def work() -> float:
        value, gradient = model.log_marginal_likelihood(kernel.theta, eval_gradient=True)
        return float(-value - gradient[1:5].sum() / 0.5 - 500 * np.log(2 * np.pi))

    return work


def emukit_borehole(size: int) -> Work:
    """Emukit needs the inputs and the values rescaled by hand; it answers 0 in the raw units."""
    lower = np.array([0.05, 100, 63070, 990, 63.1, 700, 1120, 9855])
    upper = np.array([0.15, 50000, 115600, 1110, 116, 820, 1680, 12045])
    unit = shared_points(size, 8)
    rw, r, tu, hu, tl, hl, length, kw = (lower + unit * (upper - lower)).T
    g = np.log(r / rw)
    y = 2 * np.pi * tu * (hu - hl) / (g * (1 + 2 * length * tu / (g * rw**2 * kw) + tu / tl))
    scaled = ((y - y.mean()) / y.std())[:, None]

    def work() -> float:
        process = GPy.models.GPRegression(unit, scaled, GPy.kern.RBF(8, ARD=True))
        process.optimize()
        model = create_emukit_model_from_gpy_model(process, integral_bounds=[(0, 1)] * 8)
        mean, _ = VanillaBayesianQuadrature(model, unit, scaled).integrate()
        return float(y.mean() + y.std() * mean)

    return work


def jax_ssbq() -> Work:
    x = shared_points(200_000, 4)
    blocks = jnp.asarray(x.reshape(100, -1, 4)), jnp.asarray(shared_values(x).reshape(100, -1))
    frequencies = jnp.asarray(8 * shared_points(100, 4) - 4)

    @jax.jit
    def mean(data: tuple[jax.Array, jax.Array]) -> Any:
        def sums(block: tuple[jax.Array, jax.Array]) -> tuple[jax.Array, jax.Array]:
            phases = block[0] @ frequencies.T
            features = jnp.hstack([jnp.cos(phases), jnp.sin(phases)]) / 10
            return features.T @ features, features.T @ block[1]

        gram, projected = (part.sum(axis=0) for part in jax.lax.map(sums, data))
        phi = jnp.prod(jnp.exp(0.5j * frequencies) * jnp.sinc(frequencies / (2 * np.pi)), axis=1)
        coefficients = jnp.linalg.solve(gram + 0.01 * jnp.eye(200), projected)
        return jnp.hstack([phi.real, phi.imag]) @ coefficients / 10

    return lambda: float(mean(blocks))


def jax_rff() -> Work:
    """In polar form, as bquad's is, so that each frequency costs one cosine."""
    x = jnp.asarray(shared_points(20_000, 4).reshape(200, -1, 4))

    @jax.jit
    def draw(blocks: jax.Array, key: jax.Array) -> Any:
        keys = jax.random.split(key, 4)
        frequencies = jax.random.normal(keys[0], (4, 2048)) / 0.5
        offsets = jax.random.uniform(keys[1], (2048,), maxval=2 * np.pi)
        amplitudes = jnp.sqrt(2 * jax.random.exponential(keys[2], (2048,)) / 2048)
        values = jax.lax.map(lambda b: jnp.cos(b @ frequencies + offsets) @ amplitudes, blocks)
        return values + 0.1 * jax.random.normal(keys[3], values.shape)

    return lambda: float(draw(x, jax.random.key(0)).mean())


def gpytorch_ciq(draws: int = 1) -> Work:
    x = torch.tensor(shared_points(4096, 2))
    kernel = gpytorch.kernels.RBFKernel()
    kernel.lengthscale = 0.1

    def work() -> float:
        with torch.no_grad(), gpytorch.settings.ciq_samples(True):
            covariance = kernel(x).evaluate_kernel().add_jitter(0.01)
            return float(covariance.zero_mean_mvn_samples(draws).mean())

    return work


def qmcpy_lattice() -> Work:
    """With its own default kernel and transform. The answer is the 95% interval's half-width."""
    size = 2**20

    def work() -> float:
        integrand = qmcpy.CustomFun(qmcpy.Uniform(qmcpy.Lattice(4, seed=1)), shared_values)
        rule = qmcpy.CubQMCBayesLatticeG(integrand, 1e-30, n_init=size, n_limit=size, alpha=0.05)
        return float(rule.integrate()[1].comb_bound_diff / 2)

    return work


def finufft_transform(kind: int) -> Work:
    turns = shared_points(1_000_000, 2)
    first, second = np.ascontiguousarray(2 * np.pi * turns.T)
    strengths = shared_values(turns).astype(complex)
    wave = np.zeros((129, 129), complex)
    wave[65, 66] = 1
    if kind == 1:
        return lambda: float(
            finufft.nufft2d1(first, second, strengths, wave.shape, eps=1e-9)[65, 66].real
        )
    return lambda: float(finufft.nufft2d2(first, second, wave, eps=1e-9, isign=1)[0].real)
