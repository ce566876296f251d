"""SciPy's distributions as marginals, without importing SciPy before the user does."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core, marginal
from ._arguments import misuse, number
from ._calls import call_text
from .marginal import Marginal

# Each takes SciPy's shapes, then its location and its scale.
_LOCATED: dict[str, Callable[..., Marginal]] = {
    "norm": marginal.normal,
    "gumbel_r": marginal.gumbel,
    "t": marginal.student_t,
    "cauchy": lambda at, scale: marginal.student_t(1, at, scale),
    "uniform": lambda at, scale: marginal.uniform(at, at + scale),
    "beta": lambda a, b, at, scale: marginal.beta(a, b, at, at + scale),
    "arcsine": lambda at, scale: marginal.beta(0.5, 0.5, at, at + scale),
    "powerlaw": lambda a, at, scale: marginal.beta(a, 1, at, at + scale),
    "triang": lambda c, at, scale: marginal.triangular(at, at + c * scale, at + scale),
    "halfnorm": lambda at, scale: marginal.truncated_normal(at, scale, at, math.inf),
    "truncnorm": lambda a, b, at, scale: marginal.truncated_normal(
        at, scale, at + a * scale, at + b * scale
    ),
}

# Each takes the shapes and the scale, and starts at zero.
_UNLOCATED: dict[str, Callable[..., Marginal]] = {
    "gamma": marginal.gamma,
    "erlang": marginal.gamma,
    "weibull_min": marginal.weibull,
    "chi2": lambda df, scale: marginal.gamma(df / 2, 2 * scale),
    "expon": lambda scale: marginal.exponential(1 / scale),
    "rayleigh": lambda scale: marginal.weibull(2, math.sqrt(2) * scale),
    "lognorm": lambda s, scale: marginal.lognormal(math.log(scale), s),
    "loguniform": lambda a, b, scale: marginal.loguniform(a * scale, b * scale),
    "reciprocal": lambda a, b, scale: marginal.loguniform(a * scale, b * scale),
}

# These need no parameters. A bare `stats.norm` is more likely a slip than a standard normal.
_MADE_FROM_DATA = ("rv_histogram", "rv_sample")

# What is cut from each unbounded end of a discrete law.
_DISCRETE_TAIL = 1e-15

# A table of quantiles reaches this normal score, and may err by this share of a cell, or by what
# the rounding of a probability does.
_TABLE_SCORE = 8
_TABLE_CELLS = 4096
_TABLE_ERROR = 1e-7
_PROBABILITY_ROUNDING = 1e-15


def _is_a(law: Any, *kinds: str) -> bool:
    return any(kind.__name__ in kinds for kind in type(law).__mro__)


def as_marginal(law: Any, name: str = "a marginal") -> Marginal:
    if isinstance(law, Marginal):
        return law
    if _is_a(law, *_MADE_FROM_DATA):
        law = law.freeze()
    if hasattr(law, "dist"):
        made = _frozen(law, name)
        text = call_text(f"scipy.stats.{law.dist.name}", *law.args, **law.kwds)
    elif hasattr(law, "icdf"):  # one of SciPy's random variables, such as Normal(mu=0, sigma=1)
        made, text = _random_variable(law, name), repr(law)
    else:
        raise misuse(
            name, law, "a marginal, such as bquad.marginal.normal(0, 1) or scipy.stats.norm(0, 1)"
        )
    made._record(as_marginal, law)
    made._text = text
    return made


def _frozen(law: Any, name: str) -> Marginal:
    ends = np.asarray(law.support(), dtype=float)
    if ends.shape != (2,) or np.isnan(ends).any():
        given = call_text(law.dist.name, *law.args, **law.kwds)
        raise ValueError(f"{name} is {given}, but must have one valid value for each parameter")
    if hasattr(law.dist, "xk"):  # rv_discrete(values=...), whose values need not be whole
        return marginal.discrete(law.dist.xk + (ends[0] - law.dist.xk[0]), law.dist.pk)
    keys = [*(law.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
    values = {"loc": 0, "scale": 1, **dict(zip(keys, law.args, strict=False)), **law.kwds}
    if hasattr(law.dist, "pmf"):
        # SciPy gives no weight to a value that is not exactly whole once it has taken off `loc`.
        unshifted = law.dist(*(values[key] for key in keys[:-2]))
        return _whole_numbers(unshifted, unshifted.ppf, name, number("loc", values["loc"]))
    # A user's own class may have any name.
    is_scipys = type(law.dist).__module__.startswith("scipy.")
    family = law.dist.name if is_scipys else None
    if family not in _LOCATED and family not in _UNLOCATED:
        return marginal.custom(law.pdf, law.cdf, law.ppf)
    *shapes, location, scale = (number(key, values[key]) for key in keys)
    if family in _LOCATED:
        return _LOCATED[family](*shapes, location, scale)
    made = _UNLOCATED[law.dist.name](*shapes, scale)
    if location != 0:
        made._law = _core.shifted(made._law, location)
    return made


def _random_variable(law: Any, name: str) -> Marginal:
    if _is_a(law, "DiscreteDistribution"):  # continuous ones have a pmf too, which may not work
        return _whole_numbers(law, law.icdf, name)
    quiet_cdf = np.errstate(invalid="ignore")(law.cdf)  # that of `abs` warns of a branch it drops
    return marginal.custom(law.pdf, quiet_cdf, _fast_quantile(law))


def _fast_quantile(law: Any) -> Callable[[float], Any]:
    """Without a formula, as for `abs`, SciPy solves for each quantile, and a fit needs thousands.

    So they are found at once and interpolated, in each cell whose middle shows that to be right.
    """
    from scipy import interpolate, special, stats  # The user has imported it, to make the law.

    scores = np.linspace(-_TABLE_SCORE, _TABLE_SCORE, 2 * _TABLE_CELLS + 1)
    with np.errstate(all="ignore"):
        values = np.nan_to_num(law.icdf(special.ndtr(scores)), posinf=0, neginf=0)
        stretches = np.nan_to_num(1 / law.pdf(values), posinf=0)
        slopes = stats.norm.pdf(scores) * stretches
        table = interpolate.CubicHermiteSpline(scores[::2], values[::2], slopes[::2])
        allowed = _TABLE_ERROR * np.diff(values[::2]) + _PROBABILITY_ROUNDING * stretches[1::2]
        is_right = np.abs(table(scores[1::2]) - values[1::2]) < allowed

    def quantile(probability: float) -> Any:
        score = special.ndtri(probability)
        cell = np.searchsorted(table.x, score) - 1
        return (
            table(score) if 0 <= cell < _TABLE_CELLS and is_right[cell] else law.icdf(probability)
        )

    return quantile


def _whole_numbers(
    law: Any, quantile: Callable[[Any], Any], name: str, shift: float = 0
) -> Marginal:
    lower, upper = law.support()
    if upper - lower >= _core.most_levels:
        lower, upper = quantile([_DISCRETE_TAIL, 1 - _DISCRETE_TAIL])
    if not upper - lower < _core.most_levels:
        raise ValueError(
            f"{name} takes the values {lower:g} to {upper:g}, but a discrete input can have at "
            f"most {_core.most_levels}; give a continuous law"
        )
    values = np.arange(lower, upper + 1)
    return marginal.discrete(values + shift, law.pmf(values))
