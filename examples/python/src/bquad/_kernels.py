"""Kernels, which say what kind of function is expected."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from numbers import Real
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from . import _core
from ._arguments import Array, Numbers, function, instance, matrix, number, vector
from ._calls import call_text


class Kernel(ABC):
    """The base of every kernel. Kernels can be added, multiplied, and scaled by a number.

    A lengthscale is about how far an input must move to change the function, in that input's units:
    one for all inputs, or one for each. The variance is the square of the function's typical size.
    """

    # So that a NumPy number times a kernel is a kernel.
    __array_ufunc__ = None

    @abstractmethod
    def scaled(self, factor: float) -> "Kernel":
        """With its variance multiplied by `factor`, which must be positive."""

    @abstractmethod
    def _build(self, dimension: int) -> _core.Kernel: ...

    @abstractmethod
    def _learned(self, values: Iterator[float], dimension: int) -> "Kernel":
        """With the next of these parameters, in the order that the library lists them."""

    def __call__(self, a: Numbers, b: Numbers) -> float:
        """The covariance of the function's values at two points."""
        first, second = vector("a", a), vector("b", b)
        if first.size != second.size or first.size == 0:
            raise ValueError(
                f"a has {first.size} values and b has {second.size}, but they must be points of "
                "one dimension"
            )
        return self._build(first.size).covariance(first, second)

    def __add__(self, other: "Kernel") -> "Kernel":
        return Sum(self, other) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        if isinstance(other, Kernel):
            return Product(self, other)
        return self.scaled(other) if isinstance(other, Real) else NotImplemented

    __rmul__ = __mul__


def built_kernel(kernel: Kernel, dimension: int) -> _core.Kernel:
    known: Any = Kernel
    checked: Kernel = instance("kernel", kernel, known, "a kernel, such as bquad.Rbf(0.5)")
    return checked._build(dimension)


def _take(values: Iterator[float], count: int) -> Array:
    return np.fromiter(values, float, count)


@dataclass(frozen=True, eq=False, repr=False)
class _Simple(Kernel):
    """One whose fields are its parameters, each a number or one for each axis."""

    # The library's function that takes the fields in order, and then the dimension.
    _make: ClassVar[Callable[..., _core.Kernel]]
    _per_axis: ClassVar[tuple[str, ...]] = ("lengthscales", "effect", "period")

    def __post_init__(self) -> None:
        for name, value in self._fields().items():
            convert = vector if name in self._per_axis else number
            object.__setattr__(self, name, convert(name, value))
        self._build(max(1, *map(np.size, self._fields().values())))

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _build(self, dimension: int) -> _core.Kernel:
        return type(self)._make(*self._fields().values(), dimension)

    def _learned(self, values: Iterator[float], dimension: int) -> Self:
        learned: dict[str, Any] = {"variance": next(values)}
        for name in self._fields():
            if name not in learned:
                learned[name] = _take(values, dimension if name in self._per_axis else 1)
        return replace(self, **learned)

    def scaled(self, factor: float) -> Self:
        changed = {"variance": self._fields()["variance"] * number("factor", factor)}
        return replace(self, **changed)

    def __repr__(self) -> str:
        return call_text(type(self).__name__, **self._fields())


@dataclass(frozen=True, eq=False, repr=False)
class _Scales(_Simple):
    lengthscales: Numbers = 1
    _: KW_ONLY
    variance: float = 1


class Rbf(_Scales):
    """exp(-r**2 / 2), for very smooth functions. r is the distance in lengthscales."""

    _make = _core.rbf


class Matern12(_Scales):
    """The Matern kernel for functions that are continuous but rough."""

    _make = _core.matern12


class Matern32(_Scales):
    """The Matern kernel for functions with one derivative."""

    _make = _core.matern32


class Matern52(_Scales):
    """The Matern kernel for functions with two derivatives."""

    _make = _core.matern52


class ProductMatern12(_Scales):
    """A `Matern12` on each axis, multiplied, for functions with kinks along the axes."""

    _make = _core.product_matern12


class ProductMatern32(_Scales):
    """A `Matern32` on each axis, multiplied."""

    _make = _core.product_matern32


class ProductMatern52(_Scales):
    """A `Matern52` on each axis, multiplied."""

    _make = _core.product_matern52


class Taper(_Scales):
    """A covariance that is exactly zero once any input has moved by its lengthscale."""

    _make = _core.taper


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RationalQuadratic(_Scales):
    """(1 + r**2 / (2 alpha))**-alpha, for functions that vary on several scales at once."""

    alpha: float = 1
    _make = _core.rational_quadratic


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Periodic(_Scales):
    """For functions that repeat exactly. Its lengthscales have no units."""

    period: Numbers = 1
    _make = _core.periodic


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _Anova(_Scales):
    effect: Numbers = 1


class AnovaRbf(_Anova):
    """For smooth functions in which few inputs interact. A small `effect` favours a sum."""

    _make = _core.anova_rbf


class AnovaMatern12(_Anova):
    """As `AnovaRbf`, with a `Matern12` on each axis."""

    _make = _core.anova_matern12


class AnovaMatern32(_Anova):
    """As `AnovaRbf`, with a `Matern32` on each axis."""

    _make = _core.anova_matern32


class AnovaMatern52(_Anova):
    """As `AnovaRbf`, with a `Matern52` on each axis."""

    _make = _core.anova_matern52


@dataclass(frozen=True, eq=False, repr=False)
class Constant(_Simple):
    """An unknown offset, for `Estimator.condition`, whose prior mean is zero."""

    variance: float = 1
    _make = _core.constant


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Brownian(_Simple):
    """Brownian motion from the origin, on inputs that are not negative."""

    variance: float = 1
    _make = _core.brownian


@dataclass(frozen=True, eq=False, repr=False)
class Stationary(_Simple):
    """Your own kernel, `variance * function(lag / lengthscales)`. It is called for every pair."""

    function: Callable[[Array], float]
    lengthscales: Numbers = 1
    _: KW_ONLY
    variance: float = 1

    def _fields(self) -> dict[str, Any]:
        return {"lengthscales": self.lengthscales, "variance": self.variance}

    def _build(self, dimension: int) -> _core.Kernel:
        checked = function("function", self.function)
        return _core.stationary(checked, self.lengthscales, self.variance, dimension)


@dataclass(frozen=True, eq=False, repr=False)
class Cosines(_Simple):
    """The mean of cos(w . lag) over angular frequencies w, one in each row, which `fit` learns."""

    frequencies: Numbers
    _: KW_ONLY
    variance: float = 1
    _make = _core.cosines

    def __post_init__(self) -> None:
        object.__setattr__(self, "frequencies", matrix("frequencies", self.frequencies))
        object.__setattr__(self, "variance", number("variance", self.variance))
        self._build(self.frequencies.shape[1])

    def _learned(self, values: Iterator[float], dimension: int) -> Self:
        variance = next(values)
        frequencies = _take(values, self.frequencies.size).reshape(dimension, -1).T
        return replace(self, frequencies=frequencies, variance=variance)


class SpectralPeak(NamedTuple):
    """One term of a `SpectralMixture`. The frequency is angular, with a value for each axis."""

    variance: float = 1
    lengthscales: Numbers = 1
    frequency: Numbers = 0


class SpectralMixture(Kernel):
    """A sum of `SpectralPeak`s, each an RBF times a cosine, for functions that oscillate."""

    def __init__(self, peaks: Sequence[SpectralPeak | tuple[float, Numbers, Numbers]]) -> None:
        self.peaks = [
            SpectralPeak(number("variance", v), vector("lengthscales", s), vector("frequency", w))
            for v, s, w in peaks
        ]
        self._build(max((peak.frequency.size for peak in self.peaks), default=1))

    def _build(self, dimension: int) -> _core.Kernel:
        return _core.spectral_mixture(self.peaks, dimension)

    def _learned(self, values: Iterator[float], dimension: int) -> "SpectralMixture":
        peaks = []
        for _ in self.peaks:
            variance, lengthscales = next(values), _take(values, dimension)
            peaks.append((variance * next(values), lengthscales, _take(values, dimension)))
        return SpectralMixture(peaks)

    def scaled(self, factor: float) -> "SpectralMixture":
        """With every peak's variance multiplied by `factor`."""
        return SpectralMixture([(number("factor", factor) * v, s, w) for v, s, w in self.peaks])

    def __repr__(self) -> str:
        peaks = (call_text("SpectralPeak", *peak) for peak in self.peaks)
        return f"SpectralMixture([{', '.join(peaks)}])"


@dataclass(frozen=True, eq=False, repr=False)
class _Pair(Kernel):
    left: Kernel
    right: Kernel
    _make: ClassVar[Callable[..., _core.Kernel]]

    def _build(self, dimension: int) -> _core.Kernel:
        sides = built_kernel(self.left, dimension), built_kernel(self.right, dimension)
        return type(self)._make(*sides, dimension)

    def _learned(self, values: Iterator[float], dimension: int) -> Self:
        left = self.left._learned(values, dimension)
        return type(self)(left, self.right._learned(values, dimension))


class Sum(_Pair):
    """The result of `left + right`."""

    _make = _core.kernel_sum

    def scaled(self, factor: float) -> "Sum":
        """With both terms multiplied by `factor`."""
        return Sum(self.left.scaled(factor), self.right.scaled(factor))

    def __repr__(self) -> str:
        return f"({self.left!r} + {self.right!r})"


class Product(_Pair):
    """The result of `left * right`."""

    _make = _core.kernel_product

    def scaled(self, factor: float) -> "Product":
        """With `factor` taken into the left kernel's variance."""
        return Product(self.left.scaled(factor), self.right)

    def __repr__(self) -> str:
        return f"{self.left!r} * {self.right!r}"
