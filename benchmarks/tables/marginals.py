"""The distribution of one input: its SPEC, its quantiles and a quadrature rule for it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

Array: TypeAlias = NDArray[np.float64]
Random: TypeAlias = np.random.Generator

FAMILIES: dict[str, Callable[..., Any]] = {
    "uniform": lambda a, b: stats.uniform(a, b - a),
    "lebesgue": lambda a, b: stats.uniform(a, b - a),
    "normal": stats.norm,
    "lognormal": lambda mu, sigma: stats.lognorm(sigma, scale=np.exp(mu)),
    "beta": lambda a, b, lower, upper: stats.beta(a, b, lower, upper - lower),
    "gamma": lambda shape, scale: stats.gamma(shape, scale=scale),
    "exponential": lambda rate: stats.expon(scale=1 / rate),
    "weibull": lambda shape, scale: stats.weibull_min(shape, scale=scale),
    "triangular": lambda a, mode, b: stats.triang((mode - a) / (b - a), a, b - a),
    "student_t": stats.t,
}
GAUSS_ORDER = 16
# Panels in normal scores. Beyond 14 lies 1e-44 of the mass, too little for any growth used here.
SCORE_EDGES = np.linspace(-14, 14, 141)


def gauss_panels(edges: Array) -> tuple[Array, Array]:
    """The nodes and weights of a Gauss-Legendre rule on each panel between sorted edges."""
    nodes, weights = special.roots_legendre(GAUSS_ORDER)
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + nodes)).ravel(), (half * weights).ravel()


@dataclass(frozen=True)
class Marginal:
    family: str
    parameters: tuple[float, ...]

    @property
    def spec(self: Self) -> str:
        numbers = (repr(float(each)).removesuffix(".0") for each in self.parameters)
        return f"{self.family}({','.join(numbers)})"

    @property
    def mass(self: Self) -> float:
        return self.parameters[1] - self.parameters[0] if self.family == "lebesgue" else 1.0

    @cached_property
    def distribution(self: Self) -> Any:
        return FAMILIES[self.family](*self.parameters)

    @cached_property
    def bounded(self: Self) -> bool:
        return bool(np.isfinite(self.distribution.support()).all())

    @cached_property
    def span(self: Self) -> tuple[float, float]:
        """The bounds, or the central 95% where there are none."""
        lower, upper = self.distribution.interval(1 if self.bounded else 0.95)
        return float(lower), float(upper)

    def to_unit(self: Self, x: Array) -> Array:
        lower, upper = self.span
        return (x - lower) / (upper - lower)

    def from_unit(self: Self, t: Array) -> Array:
        lower, upper = self.span
        # Rounding must not carry a row on a bound outside the measure.
        x: Array = np.clip(lower + t * (upper - lower), *self.distribution.support())
        return x

    def rule(self: Self, kinks: Iterable[float] = ()) -> tuple[Array, Array]:
        """Nodes, and weights that sum to 1, for a function that is smooth between the kinks.

        Normal scores make long tails, and singularities on a bound, smooth and short.
        """
        corners = [*kinks, self.parameters[1]] if self.family == "triangular" else [*kinks]
        breaks = special.ndtri(self.distribution.cdf(corners))
        scores, weights = gauss_panels(np.union1d(SCORE_EDGES, breaks[np.isfinite(breaks)]))
        # Each half from its own tail, since probabilities near 1 round to 1.
        tails = special.ndtr(-np.abs(scores))
        nodes = np.append(
            self.distribution.ppf(tails[scores < 0]), self.distribution.isf(tails[scores >= 0])
        )
        return nodes, weights * stats.norm.pdf(scores)


def quantiles(marginals: list[Marginal], probabilities: Array) -> Array:
    pairs = zip(marginals, probabilities.T, strict=True)
    return np.column_stack([marginal.distribution.ppf(column) for marginal, column in pairs])


def from_unit(marginals: list[Marginal], t: Array) -> Array:
    pairs = zip(marginals, t.T, strict=True)
    return np.column_stack([marginal.from_unit(column) for marginal, column in pairs])
