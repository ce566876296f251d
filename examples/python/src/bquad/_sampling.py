"""Test data that really come from a Gaussian process."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict, Unpack

import numpy as np

from . import _core
from ._alignment import require_same_order
from ._arguments import Array, Numbers, misuse, number, optional, seed_of, vector, whole
from ._inputs import Inputs, Table, any_points
from ._kernels import Kernel, built_kernel
from ._measures import MeasureLike, aligned, as_measure
from ._progress import Progress, watching
from ._results import BquadWarning, copied_warnings, issue


@dataclass(frozen=True)
class Cholesky:
    """The exact sampler, for any kernel and for zero noise too. It takes n**3 / 3 operations."""

    def _build(self) -> _core.Cholesky:
        return _core.Cholesky()


@dataclass(frozen=True)
class Nufft:
    """A sampler of linear cost, for RBF and smooth Matern kernels in up to 3 dimensions."""

    def _build(self) -> _core.Nufft:
        return _core.Nufft()


@dataclass(frozen=True, kw_only=True)
class _Iterative:
    quadrature_points: int | None = None
    iterations: int | None = None

    def _counts(self) -> tuple[int | None, int | None]:
        points = optional(whole, "quadrature_points", self.quadrature_points)
        return points, optional(whole, "iterations", self.iterations)


class Ciq(_Iterative):
    """A sampler for any kernel, which iterates until the total variation is met."""

    def _build(self) -> _core.Ciq:
        return _core.Ciq(*self._counts())


@dataclass(frozen=True, kw_only=True)
class PreconditionedCiq(_Iterative):
    """`Ciq` on what a low-rank factor leaves out, which takes fewer steps."""

    rank: int | None = None

    def _build(self) -> _core.PreconditionedCiq:
        return _core.PreconditionedCiq(*self._counts(), optional(whole, "rank", self.rank))


@dataclass(frozen=True, kw_only=True)
class Rff:
    """Random Fourier features. The draw is seldom certified, but has a `function`."""

    features: int = 4096

    def _build(self) -> _core.Rff:
        return _core.Rff(whole("features", self.features))


Sampler: TypeAlias = Cholesky | Nufft | Ciq | PreconditionedCiq | Rff


class RandomFunction:
    """A draw that can be evaluated anywhere and integrated exactly. `Rff` makes one."""

    def __init__(self, built: _core.RandomFunction, inputs: Inputs) -> None:
        self._built = built
        self._inputs = inputs

    def at(self, x: Table) -> Array:
        """The value at each row of `x`, without noise."""
        return self._built.at(self._inputs.points("x", x))

    def __call__(self, point: Numbers) -> float:
        """The value at one point, so that the draw can be passed to `integrate`."""
        return number("the value at the point", self.at(point))

    def integral(self, measure: MeasureLike) -> float:
        """The exact integral over the measure."""
        return self._built.integral(aligned(as_measure(measure), self._inputs))

    def __repr__(self) -> str:
        return f"<RandomFunction of {', '.join(self._inputs.shown_names)}>"


@dataclass(frozen=True, eq=False)
class Draw:
    """One sample of a Gaussian process at given points, with noise.

    Attributes:
        y: A value for each point.
        total_variation_bound: How far its law can be from the exact one, from 0 to 1.
        method: The sampler that ran.
        iterations: The Lanczos steps taken, if any.
        rank: That of the factor, or the number of features.
        function: The process without its noise. Only `Rff` gives it.
        warnings: Such as "uncertified".
    """

    y: Array
    total_variation_bound: float
    method: str
    iterations: int
    rank: int
    function: RandomFunction | None
    warnings: tuple[BquadWarning, ...]


@dataclass(frozen=True, eq=False)
class DrawWithIntegral(Draw):
    """A draw, with the `integral` of the noise-free function behind it."""

    integral: float


def _draw_fields(made: Sequence[_core.Draw], inputs: Inputs) -> list[dict[str, Any]]:
    every: list[dict[str, Any]] = [
        {
            "y": np.array(draw.y),
            "total_variation_bound": draw.total_variation_bound,
            "method": draw.method,
            "iterations": draw.iterations,
            "rank": draw.rank,
            "function": draw.function and RandomFunction(draw.function, inputs),
            "warnings": copied_warnings(draw.warnings),
        }
        for draw in made
    ]
    issue(doubt for fields in every for doubt in fields["warnings"])
    return every


class SampleOptions(TypedDict, total=False):
    """The keywords of `sample_many`."""

    noise_variance: Numbers
    total_variation: float | None
    seed: int
    memory_budget: int
    progress: Progress
    sampler: Sampler | None


def _request(
    watcher: _core.Watcher,
    *,
    noise_variance: Numbers = 0,
    total_variation: float | None = None,
    seed: int = 0,
    memory_budget: int = _core.default_memory_budget,
    progress: Progress = None,
    sampler: Sampler | None = None,
) -> tuple[_core.SampleOptions, Any]:
    if not isinstance(sampler, Sampler | None):
        raise misuse("sampler", sampler, "a sampler, such as bquad.Cholesky()")
    options = _core.SampleOptions(
        vector("noise_variance", noise_variance),
        optional(number, "total_variation", total_variation),
        seed_of(seed),
        whole("memory_budget", memory_budget),
        watcher,
    )
    return options, sampler and sampler._build()


def sample_many(
    kernel: Kernel, x: Table, count: int, **options: Unpack[SampleOptions]
) -> list[Draw]:
    """Independent draws of a Gaussian process with noise, at the rows of `x`.

    Keyword Args:
        noise_variance: One for all points, or one for each. Only `Cholesky` and `Rff` accept the
            default, which is zero.
        total_variation: The distance allowed from the exact law, which is 0.01 if not given.
        sampler: Such as `Ciq()`. By default it is the cheapest that meets that distance.
        seed, memory_budget, progress: As for `fit`.
    """
    require_same_order(x=x, noise_variance=options.get("noise_variance"))
    inputs, points = any_points("x", x)
    built = built_kernel(kernel, inputs.dimension)
    with watching(options.get("progress")) as watcher:
        made = _core.sample_many(
            built, points, whole("count", count), *_request(watcher, **options)
        )
    return [Draw(**fields) for fields in _draw_fields(made, inputs)]


def sample(kernel: Kernel, x: Table, **options: Unpack[SampleOptions]) -> Draw:
    """One draw, as `sample_many` makes them."""
    return sample_many(kernel, x, 1, **options)[0]


def sample_with_integral(
    kernel: Kernel, measure: MeasureLike, x: Table, count: int, **options: Unpack[SampleOptions]
) -> list[DrawWithIntegral]:
    """As `sample_many`, with each draw's integral over the measure."""
    law = as_measure(measure)
    require_same_order(x=x, noise_variance=options.get("noise_variance"))
    inputs = law._inputs.named_after(x)
    task = built_kernel(kernel, inputs.dimension), law._built, inputs.points("x", x)
    with watching(options.get("progress")) as watcher:
        made = _core.sample_with_integral(
            *task, whole("count", count), *_request(watcher, **options)
        )
    return [
        DrawWithIntegral(**fields, integral=draw.integral)
        for fields, draw in zip(_draw_fields(made, inputs), made, strict=True)
    ]
