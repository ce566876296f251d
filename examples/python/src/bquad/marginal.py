"""The distribution of one input. A list or a dict of them is a measure.

Wherever one of these is wanted, a distribution from `scipy.stats` serves too. Most families also
take `Moments(mean, sd)` in place of their two parameters.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._alignment import require_same_order
from ._arguments import Numbers, array, function, misuse, number, vector
from ._calls import Recorded
from ._categories import Labels, labels_of

__all__ = [
    "Marginal",
    "Moments",
    "beta",
    "categorical",
    "custom",
    "discrete",
    "exponential",
    "gamma",
    "gumbel",
    "lognormal",
    "loguniform",
    "normal",
    "student_t",
    "triangular",
    "truncated_normal",
    "uniform",
    "weibull",
]


class Moments(NamedTuple):
    """The mean and sd of the input itself, as in `lognormal(Moments(mean=400, sd=200))`."""

    mean: float = 0
    sd: float = 1


class Marginal(Recorded):
    """The distribution of one input. The functions in `bquad.marginal` make one."""

    # Of a discrete or a categorical one.
    _levels: tuple[float, ...] = ()
    _labels: Labels = ()
    _is_categorical = False

    def __init__(
        self, law: _core.Marginal, maker: Callable[..., Any], *arguments: object, **options: object
    ) -> None:
        self._law = law
        self._record(maker, *arguments, **options)

    def density(self, x: Numbers) -> Any:
        """The density at a value or at each of several; for a discrete input, the probability."""
        return _each(self._law.density, "x", x)

    def cdf(self, x: Numbers) -> Any:
        """The probability of a value at most `x`."""
        return _each(self._law.cdf, "x", x)

    def quantile(self, probability: Numbers) -> Any:
        """The inverse of `cdf`, for probabilities strictly between 0 and 1."""
        return _each(self._law.quantile, "probability", probability)


def _each(law: Callable[[float], float], name: str, values: Numbers) -> Any:
    return np.vectorize(law, otypes=[float])(array(name, values))[()]


def _family(
    maker: Callable[..., Marginal], make: Callable[..., _core.Marginal], **parameters: object
) -> Marginal:
    values = [number(name, value) for name, value in parameters.items()]
    return Marginal(make(*values), maker, *values)


def _family_with_moments(
    maker: Callable[..., Marginal],
    by_parameters: Callable[..., _core.Marginal],
    by_moments: Callable[..., _core.Marginal],
    **parameters: object,
) -> Marginal:
    (_, first), (second_name, second), *others = parameters.items()
    if not isinstance(first, Moments):
        return _family(maker, by_parameters, **parameters)
    if second is not None:
        raise misuse(second_name, second, "left out beside Moments, and any bounds given by name")
    moments = _core.Moments(number("mean", first.mean), number("sd", first.sd))
    bounds = {name: number(name, value) for name, value in others}
    return Marginal(by_moments(moments, *bounds.values()), maker, first, **bounds)


def uniform(lower: float | Moments, upper: float | None = None) -> Marginal:
    """Even between two bounds. SciPy's `uniform` takes the lower bound and the width."""
    return _family_with_moments(
        uniform, _core.uniform, _core.uniform_with_moments, lower=lower, upper=upper
    )


def normal(mean: float | Moments, sd: float | None = None) -> Marginal:
    """It takes the sd, where `Gaussian` takes a variance."""
    return _family_with_moments(normal, _core.normal, _core.normal_with_moments, mean=mean, sd=sd)


def lognormal(mu: float | Moments, sigma: float | None = None) -> Marginal:
    """ln x is normal with the mean `mu` and the sd `sigma`."""
    return _family_with_moments(
        lognormal, _core.lognormal, _core.lognormal_with_moments, mu=mu, sigma=sigma
    )


def loguniform(lower: float | Moments, upper: float | None = None) -> Marginal:
    """ln x is uniform. The bounds are those of x itself, and must be positive."""
    return _family_with_moments(
        loguniform, _core.loguniform, _core.loguniform_with_moments, lower=lower, upper=upper
    )


def gamma(shape: float | Moments, scale: float | None = None) -> Marginal:
    """The mean is `shape * scale`. The second argument is not a rate."""
    return _family_with_moments(
        gamma, _core.gamma, _core.gamma_with_moments, shape=shape, scale=scale
    )


def weibull(shape: float | Moments, scale: float | None = None) -> Marginal:
    """The cdf is 1 - exp(-(x / scale)**shape)."""
    return _family_with_moments(
        weibull, _core.weibull, _core.weibull_with_moments, shape=shape, scale=scale
    )


def gumbel(location: float | Moments, scale: float | None = None) -> Marginal:
    """The law of the greatest of many values. The cdf is exp(-exp(-(x - location) / scale))."""
    return _family_with_moments(
        gumbel, _core.gumbel, _core.gumbel_with_moments, location=location, scale=scale
    )


def beta(
    a: float | Moments, b: float | None = None, lower: float = 0, upper: float = 1
) -> Marginal:
    """The density goes as t**(a - 1) (1 - t)**(b - 1) on [0, 1], stretched to the bounds."""
    return _family_with_moments(
        beta, _core.beta, _core.beta_with_moments, a=a, b=b, lower=lower, upper=upper
    )


def exponential(rate: float) -> Marginal:
    """The mean is `1 / rate`."""
    return _family(exponential, _core.exponential, rate=rate)


def triangular(lower: float, mode: float, upper: float) -> Marginal:
    """The density peaks at `mode`, which may be at either end."""
    return _family(triangular, _core.triangular, lower=lower, mode=mode, upper=upper)


def student_t(degrees_of_freedom: float, location: float = 0, scale: float = 1) -> Marginal:
    """`location + scale * T`, where T has Student's t distribution. `scale` is not the sd."""
    return _family(
        student_t,
        _core.student_t,
        degrees_of_freedom=degrees_of_freedom,
        location=location,
        scale=scale,
    )


def truncated_normal(mean: float, sd: float, lower: float, upper: float) -> Marginal:
    """A normal law within bounds, which may be infinite. `mean` and `sd` are those before."""
    return _family(
        truncated_normal, _core.truncated_normal, mean=mean, sd=sd, lower=lower, upper=upper
    )


def discrete(values: Numbers, weights: Numbers = 1) -> Marginal:
    """Numbers whose order and distances mean something. The weights are rescaled to sum to 1."""
    require_same_order(values=values, weights=weights)
    arguments = vector("values", values), vector("weights", weights)
    made = Marginal(_core.discrete(*arguments), discrete, *arguments)
    made._levels = tuple(sorted(arguments[0].tolist()))
    return made


def categorical(weights: Mapping[Any, float] | Numbers) -> Marginal:
    """Kinds that have no order, coded 0, 1, ... as their weights are listed.

    With a dict, such as `{"steel": 0.7, "brass": 0.3}`, tables hold the labels. Those may
    also be bools or integers.
    """
    labels = labels_of(weights.keys()) if hasattr(weights, "keys") else ()
    shares = vector("weights", [share for _, share in weights.items()] if labels else weights)
    given = dict(zip(labels, shares.tolist(), strict=False)) or shares
    made = Marginal(_core.categorical(shares), categorical, given)
    made._levels, made._labels = tuple(range(shares.size)), labels
    made._is_categorical = True
    return made


def custom(
    density: Callable[[float], float],
    cdf: Callable[[float], float],
    quantile: Callable[[float], float],
) -> Marginal:
    """Your own continuous law. Its functions are called for one value at a time, many times."""
    law = _core.custom(
        function("density", density), function("cdf", cdf), function("quantile", quantile)
    )
    return Marginal(law, custom, density, cdf, quantile)
