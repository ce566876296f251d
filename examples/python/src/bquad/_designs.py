"""Where to evaluate, before there are any values."""

from . import _core
from ._arguments import number, seed_of, whole
from ._inputs import Table
from ._kernels import Kernel, built_kernel
from ._measures import MeasureLike, as_measure
from ._named import NamedArray


def sobol_design(measure: MeasureLike, count: int, seed: int = 0) -> NamedArray:
    """Points that cover the measure more evenly than random ones, one in each row.

    A power of two is best, and a longer design starts with the shorter.
    """
    law = as_measure(measure)
    return law._inputs.array(_core.sobol_design(law._built, whole("count", count), seed_of(seed)))


def lattice_design(measure: MeasureLike, count: int, seed: int = 0) -> NamedArray:
    """Points on a lattice, for a great many runs of a cheap function. A power of two is best.

    Given all of them, in any order, `fit` finds the integral in N log N steps.
    """
    law = as_measure(measure)
    return law._inputs.array(_core.lattice_design(law._built, whole("count", count), seed_of(seed)))


def greedy_design(
    kernel: Kernel,
    measure: MeasureLike,
    count: int,
    taken: Table = None,
    *,
    noise_variance: float = 0,
    seed: int = 0,
) -> NamedArray:
    """The points that, added one at a time to those `taken`, most narrow the integral."""
    law = as_measure(measure)
    inputs = law._inputs.named_after(taken)
    points = _core.greedy_design(
        built_kernel(kernel, law.dimension()),
        law._built,
        whole("count", count),
        inputs.points("taken", taken),
        number("noise_variance", noise_variance),
        seed_of(seed),
    )
    return inputs.array(points)
