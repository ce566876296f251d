"""The distribution of all the inputs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._alignment import by_input, names_among, require_same_order
from ._arguments import Array, Numbers, function, misuse, vector, whole
from ._calls import Recorded
from ._categories import has_numbers
from ._inputs import Inputs, Table, any_points, columns_of
from ._results import BquadWarning, issue
from ._scipy import as_marginal
from .marginal import Marginal

# Each is a Marginal, or a distribution from scipy.stats.
Marginals: TypeAlias = Sequence[Any] | Mapping[str, Any]
Names: TypeAlias = Sequence[str] | None


class Measure(Recorded):
    """The base of every measure. A list or a dict of marginals serves in place of one.

    If a measure names its inputs, a data frame's columns are found by those names.
    """

    # As a mixture takes it, if it can be part of one.
    _component: _core.Independent | _core.Gaussian | None = None
    # For the report: any region, with its two axes.
    _region: tuple[_core.Region, list[int]] | None = None

    def __init__(self, built: _core.Measure, names: Names = None) -> None:
        self._built = built
        self._inputs = Inputs.numbered(built.dimension()).called("names", names)
        self._marginals: tuple[Marginal | None, ...] = (None,) * built.dimension()

    def dimension(self) -> int:
        """The number of inputs."""
        return self._built.dimension()

    def mass(self) -> float:
        """1, unless it is or holds a `Lebesgue` box."""
        return self._built.mass()

    def names(self) -> tuple[str, ...]:
        """The inputs' names, in order, if they have any."""
        return self._inputs.names

    def _adopt(self, marginals: Sequence[Marginal | None], names: Names) -> None:
        self._marginals = tuple(marginals)
        labels = tuple(each._labels if each else () for each in marginals)
        self._inputs = Inputs(labels).called("the names", names or None)


MeasureLike: TypeAlias = Measure | Marginals | Marginal | Any


def as_measure(measure: MeasureLike, name: str = "measure") -> Measure:
    if isinstance(measure, Measure):
        return measure
    if isinstance(measure, Mapping | list | tuple):
        return Independent(measure)
    if type(measure).__name__ == "multivariate_normal_frozen":
        normal: Any = measure
        return Gaussian(normal.mean, normal.cov)
    return Independent([as_marginal(measure, name)])


def _converted(marginals: Marginals) -> tuple[list[Marginal], Names, Marginals]:
    """Ours as a list, their names, and ours in the form that they were given."""
    if isinstance(marginals, Mapping):
        ours = {key: as_marginal(law, f"the input {key!r}") for key, law in marginals.items()}
        return list(ours.values()), list(ours), ours
    if not isinstance(marginals, list | tuple):
        raise misuse("marginals", marginals, "a list or a dict")
    listed = [as_marginal(law, f"input {axis}") for axis, law in enumerate(marginals)]
    return listed, None, listed


def _square(name: str, table: Table, names: Names) -> Array:
    """A matrix over the inputs, with both its rows and its columns in their order."""
    known, values = any_points(name, by_input(name, table, [*columns_of(table)]))
    if not (names and known.names and values.shape[0] == values.shape[1]):
        return values
    order = [known.axis(f"an input for {name}", each) for each in names]
    return values[np.ix_(order, order)]


def _box(lower: Numbers, upper: Numbers, names: Names) -> tuple[tuple[Array, Array], Names]:
    names = names or names_among(lower, upper)
    lower, upper = by_input("lower", lower, names), by_input("upper", upper, names)
    require_same_order(lower=lower, upper=upper)
    return (vector("lower", lower), vector("upper", upper)), names


class Independent(Measure):
    """Independent inputs, from a list of marginals, or a dict that names them."""

    def __init__(self, marginals: Marginals) -> None:
        listed, names, given = _converted(marginals)
        self._component = _core.Independent([each._law for each in listed])
        super().__init__(_core.Measure(self._component))
        self._adopt(listed, names)
        self._record(Independent, given)


class Copula(Measure):
    """Correlated inputs, each with its own marginal, joined by a Gaussian copula.

    `rank_correlation` is Spearman's matrix, such as `frame.corr("spearman")`.
    """

    def __init__(self, marginals: Marginals, rank_correlation: Table) -> None:
        listed, names, given = _converted(marginals)
        ranks = _square("rank_correlation", rank_correlation, names)
        super().__init__(_core.copula([each._law for each in listed], ranks))
        self._adopt(listed, names)
        self._record(Copula, given, ranks)


class Uniform(Measure):
    """Even over a box, so the integral is an average. A bound is one number, or one for each."""

    def __init__(self, lower: Numbers, upper: Numbers, *, names: Names = None) -> None:
        bounds, names = _box(lower, upper, names)
        self._component = _core.box(*bounds)
        super().__init__(_core.Measure(self._component), names)
        self._record(Uniform, *bounds, names=self.names() or None)


class Lebesgue(Measure):
    """Volume on a box, so the integral is a plain one: the average times the volume."""

    def __init__(self, lower: Numbers, upper: Numbers, *, names: Names = None) -> None:
        bounds, names = _box(lower, upper, names)
        super().__init__(_core.lebesgue(*bounds), names)
        self._record(Lebesgue, *bounds, names=self.names() or None)


class Gaussian(Measure):
    """The multivariate normal law. `covariance` is a matrix, or variances, which are not sds."""

    def __init__(self, mean: Numbers, covariance: Table, *, names: Names = None) -> None:
        names = names or [*columns_of(covariance)] or names_among(mean, covariance)
        mean = by_input("mean", mean, names)
        if not columns_of(covariance):
            covariance = by_input("covariance", covariance, names)
            require_same_order(mean=mean, covariance=covariance)
        arguments = vector("mean", mean), _square("covariance", covariance, names)
        self._component = _core.Gaussian(*arguments)
        super().__init__(_core.Measure(self._component), names)
        self._record(Gaussian, *arguments, names=self.names() or None)


class Samples(Measure):
    """Weighted points, one in each row. The integral is over exactly these.

    With `chain`, they are a random sample or an MCMC chain that stands for a distribution, and its
    own error goes into every interval.
    """

    def __init__(
        self, points: Table, weights: Numbers = 1, *, chain: bool = False, names: Names = None
    ) -> None:
        require_same_order(points=points, weights=weights)
        inputs, rows = any_points("points", points)
        if inputs.names and names:
            rows = Inputs.numbered(len(names)).called("names", names).points("points", points)
        arguments = rows, vector("weights", weights)
        self._points, self._weights, self._chain = *arguments, bool(chain)
        super().__init__(_core.samples(*arguments, bool(chain)), names or inputs.names or None)
        self._record(Samples, *arguments, chain=chain, names=self.names() or None)


class Density(Measure):
    """Your own density on a box, which need not be normalised.

    It is called for one point at a time, and often a million times, so `Samples` may be faster.
    """

    def __init__(
        self,
        density: Callable[[Array], float],
        lower: Numbers,
        upper: Numbers,
        *,
        names: Names = None,
    ) -> None:
        bounds, names = _box(lower, upper, names)
        super().__init__(_core.density(function("density", density), *bounds), names)
        self._record(Density, density, *bounds, names=self.names() or None)


class Region(Measure):
    """Even over a polygon, given as a list of rings with a vertex in each row.

    A ring inside another is a hole. The integral is the average, and that times `area()` the total.
    With `on_sphere`, the vertices are in degrees, and it is even by area on the Earth. That is the
    default if the inputs are named as longitude and latitude, in either order.
    """

    def __init__(
        self, rings: Sequence[Table], *, names: Names = None, on_sphere: bool | None = None
    ) -> None:
        is_one_ring = len(rings) > 0 and (bool(columns_of(rings)) or np.ndim(rings[0]) == 1)
        listed = [rings] if is_one_ring else list(rings)
        inputs = Inputs.numbered(2).called("names", names)
        inputs = inputs.named_after(listed[0]) if listed else inputs
        vertices = [inputs.points("a ring", ring) for ring in listed]
        self._polygon = _core.region(vertices, inputs.names, on_sphere)
        super().__init__(_core.Measure(self._polygon), inputs.names or None)
        self._region = self._polygon, [0, 1]
        self._may_be_degrees = on_sphere is None and not inputs.names
        shape = self._polygon.on_sphere() or on_sphere
        self._record(Region, vertices, names=self.names() or None, on_sphere=shape)

    def area(self) -> float:
        """In the product of the two inputs' units, or on the sphere in square metres."""
        return self._polygon.area()


class Joint(Measure):
    """Two independent measures side by side, such as a `Region` and a depth.

    The first serves the columns `first_axes`, or else the leading ones, and the second the others.
    """

    def __init__(
        self, first: MeasureLike, second: MeasureLike, first_axes: Sequence[int] = ()
    ) -> None:
        one, other = as_measure(first, "first"), as_measure(second, "second")
        if bool(one.names()) != bool(other.names()):
            raise ValueError(
                f"only one part of the Joint has names, {list(one.names() + other.names())}, but "
                "both or neither must; most measures take names="
            )
        axes = [whole("first_axes", axis) for axis in first_axes] or list(range(one.dimension()))
        super().__init__(_core.joint(one._built, other._built, axes))
        places = axes + [axis for axis in range(self.dimension()) if axis not in axes]
        order = np.argsort(places).tolist()
        names, marginals = one.names() + other.names(), one._marginals + other._marginals
        self._adopt([marginals[i] for i in order], [names[i] for i in order if names])
        for part, start in (other, one.dimension()), (one, 0):
            if part._region:
                self._region = part._region[0], [places[start + i] for i in part._region[1]]
        self._record(Joint, one, other, axes)


class Mixture(Measure):
    """A weighted mixture of `Gaussian`s, or of `Uniform` and `Independent` measures."""

    def __init__(self, components: Sequence[MeasureLike], weights: Numbers = 1) -> None:
        parts = [as_measure(each, "a component") for each in components]
        shares = vector("weights", weights)
        gaussians = [p._component for p in parts if isinstance(p._component, _core.Gaussian)]
        products = [p._component for p in parts if isinstance(p._component, _core.Independent)]
        if len(gaussians) == len(parts):
            super().__init__(_core.gaussian_mixture(gaussians, shares))
        elif len(products) == len(parts):
            super().__init__(_core.mixture(products, shares))
        else:
            raise misuse("components", parts, "all Gaussian, or all Uniform or Independent")
        if any(part._inputs != parts[0]._inputs for part in parts):
            raise ValueError("the components' names or categories differ, but must be the same")
        self._inputs = parts[0]._inputs
        self._record(Mixture, parts, shares)


GaussianMixture = Mixture


def check_degrees(measure: Measure, inputs: Inputs) -> None:
    """A region without names cannot know that the table's columns are in degrees."""
    is_unknown = isinstance(measure, Region) and measure._may_be_degrees
    if is_unknown and _core.names_degrees(inputs.names):
        message = (
            f"The columns are {list(inputs.names)}, but the region has no names, so it was taken "
            "as a plane with its coordinates in that order. Give it names=, or on_sphere=False."
        )
        issue([BquadWarning("degrees", message)])


def aligned(measure: Measure, inputs: Inputs) -> _core.Measure:
    """Another measure over the inputs of a fit, which a dict may list in any order."""
    names = measure.names()
    if names and inputs.names and names != inputs.names:
        if not isinstance(measure, Independent) or set(names) != set(inputs.names):
            raise ValueError(f"the measure has {list(names)}, but the fit has {list(inputs.names)}")
        measure = Independent([measure._marginals[names.index(name)] for name in inputs.names])
    if isinstance(measure, Samples) and any(map(has_numbers, inputs.labels)):
        rows = measure._points
        table = dict(zip(names, rows.T, strict=True)) if names else rows
        return _core.samples(inputs.points("the samples", table), measure._weights, measure._chain)
    for ours, theirs, law in zip(
        inputs.labels, measure._inputs.labels, measure._marginals, strict=False
    ):
        if has_numbers(ours) and not theirs and not (law and law._is_categorical):
            raise ValueError(
                f"the fit has the categories {list(ours)}, so the measure must have a "
                "categorical marginal there"
            )
        if ours and theirs and [*map(str, ours)] != [*map(str, theirs)]:
            raise ValueError(
                f"the measure has the categories {list(theirs)}, but must list the fit's, "
                f"{list(ours)}, in that order"
            )
    return measure._built
