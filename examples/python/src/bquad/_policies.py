"""How an `Estimator` finds kernel means, or which low-rank model it uses, and how it fits."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from . import _core
from ._arguments import Numbers, choice, instance, matrix, number, optional, seed_of, vector, whole


@dataclass(frozen=True, kw_only=True)
class _Accurate:
    tolerance: float | None = None

    def _tolerance(self) -> float | None:
        return optional(number, "tolerance", self.tolerance)


@dataclass(frozen=True, kw_only=True)
class _Budgeted(_Accurate):
    memory_budget: int = _core.default_memory_budget

    def _budget(self) -> int:
        return whole("memory_budget", self.memory_budget)


@dataclass(frozen=True, kw_only=True)
class Automatic(_Budgeted):
    """The default operator, which takes the best of the others for each part of the kernel.

    Every `tolerance` bounds the error of the kernel means, relative to the kernel's variance.
    """

    seed: int = 0

    def _build(self) -> _core.Automatic:
        return _core.Automatic(self._tolerance(), seed_of(self.seed), self._budget())


@dataclass(frozen=True)
class Analytic:
    """Closed forms, and exact sums over `Samples`. Any other pairing raises `Unsupported`."""

    def _build(self) -> _core.Analytic:
        return _core.Analytic()


class Separable(_Accurate):
    """Writes an RBF, Matern or rational quadratic kernel as a sum of Gaussians."""

    def _build(self) -> _core.Separable:
        return _core.Separable(self._tolerance())


class FixedGrid(NamedTuple):
    """A grid of your choice for `Fft`, with `nodes` nodes on each axis."""

    lower: Numbers
    upper: Numbers
    nodes: int

    def _build(self) -> _core.FixedGrid:
        bounds = vector("grid.lower", self.lower), vector("grid.upper", self.upper)
        return _core.FixedGrid(*bounds, whole("grid.nodes", self.nodes))


@dataclass(frozen=True, kw_only=True)
class Fft(_Budgeted):
    """Convolves a stationary kernel with the measure's density on a grid, and interpolates."""

    grid: FixedGrid | None = None
    interpolator: Literal["lagrange", "pchip"] = "lagrange"

    def _build(self) -> _core.LagrangeFft | _core.PchipFft:
        is_pchip = choice("interpolator", self.interpolator, ["lagrange", "pchip"]) == "pchip"
        grid = self.grid and instance("grid", self.grid, FixedGrid, "a FixedGrid")._build()
        made = _core.PchipFft if is_pchip else _core.LagrangeFft
        return made(self._tolerance(), grid, self._budget())


@dataclass(frozen=True, kw_only=True)
class _Sampling(_Budgeted):
    samples: int = 65536
    seed: int = 0

    def _options(self) -> tuple[int, float | None, int, int]:
        return whole("samples", self.samples), self._tolerance(), seed_of(self.seed), self._budget()


class MonteCarlo(_Sampling):
    """Averages the kernel over random samples of the measure."""

    def _build(self) -> _core.MonteCarlo:
        return _core.MonteCarlo(*self._options())


class QuasiMonteCarlo(_Sampling):
    """Averages the kernel over Sobol points, which cover the measure more evenly."""

    def _build(self) -> _core.QuasiMonteCarlo:
        return _core.QuasiMonteCarlo(*self._options())


@dataclass(frozen=True, kw_only=True)
class SparseSpectrum:
    """A low-rank model: regression on a cosine and a sine for each of so many frequencies."""

    frequencies: int = 100
    learn_frequencies: bool = False
    seed: int = 0

    def _build(self) -> _core.SparseSpectrum:
        count = whole("frequencies", self.frequencies)
        return _core.SparseSpectrum(count, bool(self.learn_frequencies), seed_of(self.seed))


@dataclass(frozen=True, eq=False, kw_only=True)
class Nystrom:
    """A low-rank model for any kernel, on `rank` inducing points, which `train` moves."""

    rank: int = 256
    inducing_points: Numbers = None
    train: bool = False

    def _build(self) -> _core.Nystrom:
        given = np.empty((0, 0)) if self.inducing_points is None else self.inducing_points
        points = matrix("inducing_points", given)
        return _core.Nystrom(whole("rank", self.rank), points, bool(self.train))


@dataclass(frozen=True, eq=False, kw_only=True)
class Equispaced(_Accurate):
    """A low-rank model for RBF and Matern kernels in up to 3 dimensions, by a Fourier series.

    `bounds` are the lower and the upper corner of a box that holds the data.
    """

    bounds: tuple[Numbers, Numbers] | None = None

    def _build(self) -> _core.Equispaced:
        if self.bounds is None:
            return _core.Equispaced(self._tolerance(), None)
        lower, upper = (vector("bounds", corner) for corner in self.bounds)
        return _core.Equispaced(self._tolerance(), _core.Box(lower, upper))


@dataclass(frozen=True, kw_only=True)
class Bfgs:
    """The default optimiser. Raise `max_steps` if a fit warns "not_converged"."""

    max_steps: int = 200

    def _build(self) -> _core.Bfgs:
        return _core.Bfgs(whole("max_steps", self.max_steps))


@dataclass(frozen=True, kw_only=True)
class Adam:
    """A fixed number of Adam's steps, to reproduce published experiments."""

    rate: float = 0.01
    steps: int = 200

    def _build(self) -> _core.Adam:
        return _core.Adam(number("rate", self.rate), whole("steps", self.steps))


Operator: TypeAlias = Automatic | Analytic | Separable | Fft | MonteCarlo | QuasiMonteCarlo
Policy: TypeAlias = Operator | SparseSpectrum | Nystrom | Equispaced
Optimiser: TypeAlias = Bfgs | Adam
