"""What the library returns. Each `*_from` copies one, and issues its warnings."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Array, number
from ._inputs import Inputs
from ._named import NamedArray, NamedList, named

_LEAST_SHARE_SHOWN = 1e-3


class BquadWarning(UserWarning):
    """A reason to doubt a result that was returned all the same.

    `code`, such as "few_points", starts its text, so that `warnings.filterwarnings` can pick it.
    `rows` are any that it is about, counting from 0, and `remedies` any options that may help.
    """

    def __init__(
        self, code: str, message: str, rows: Sequence[int] = (), remedies: Sequence[str] = ()
    ) -> None:
        self.rows = tuple(rows)
        self.remedies = tuple(remedies)
        super().__init__(code, message, self.rows, self.remedies)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def copied_warnings(doubts: Iterable[_core.Doubt]) -> tuple[BquadWarning, ...]:
    return tuple(BquadWarning(each.code, each.message, each.rows, each.remedies) for each in doubts)


def issue(doubts: Iterable[BquadWarning]) -> None:
    """Each once, from the line of the user's that asked."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for arguments in dict.fromkeys(doubt.args for doubt in doubts):
        warnings.warn(BquadWarning(*arguments), stacklevel=level)


def warnings_from(doubts: Iterable[_core.Doubt]) -> tuple[BquadWarning, ...]:
    copies = copied_warnings(doubts)
    issue(copies)
    return copies


def _summary(result: object, *parts: str, doubts: Sequence[BquadWarning]) -> str:
    codes = ["warnings: " + ", ".join(doubt.code for doubt in doubts)] if doubts else []
    return f"<{type(result).__name__} {'; '.join([*parts, *codes])}>"


class Interval(NamedTuple):
    """The ends of an interval that should hold the truth."""

    lower: float
    upper: float


class _Moments(NamedTuple):
    mean: Array
    sd: Array


class Prediction(_Moments):
    """What is expected at each of some points. It unpacks as `mean, sd`.

    Attributes:
        lower: One end of each 95% interval, which need not be symmetric about the mean.
        upper: The other end.
        warnings: Reasons to doubt some of the points.
    """

    lower: Array
    upper: Array
    warnings: tuple[BquadWarning, ...]


def prediction_from(made: _core.Prediction) -> Prediction:
    prediction = Prediction(np.array(made.mean), np.array(made.sd))
    prediction.lower, prediction.upper = np.array(made.lower), np.array(made.upper)
    prediction.warnings = warnings_from(made.warnings)
    return prediction


@dataclass(frozen=True, eq=False)
class FitSummary:
    """What a fit learned, in the units of your data.

    Attributes:
        lengthscales: For each input, about how far it must move to change the function.
        signal_variance: The prior variance of the function's value at a point.
        noise_variance: The fitted variance of the noise, or the mean of those given.
        leave_one_out_rmse: The typical error of predicting each value from the others.
        leave_one_out_coverage: The share of values inside the 95% interval of that prediction.
    """

    lengthscales: NamedArray
    signal_variance: float
    noise_variance: float
    leave_one_out_rmse: float
    leave_one_out_coverage: float


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """An integral, with how wrong it may be.

    Attributes:
        mean: The estimate.
        sd: Its error bar. The tails may be heavy, so prefer `interval` to a multiple of this.
        numerical_error: The part of `sd` that comes from computing, and not from the lack of data.
        model_sd: The textbook sd, before the checks against the data that can widen it.
        degrees_of_freedom: Those of Student's t; infinite for a normal posterior.
        n: The number of points.
        kernel: The kernel's name, such as "matern52".
        method: How the integral was computed, such as "analytic".
        fit: What was learned, and how well the model predicts its own data.
        warnings: Reasons to doubt the result.
        bounds: What the integral can be, if the values were given bounds.
    """

    mean: float
    sd: float
    numerical_error: float
    model_sd: float
    degrees_of_freedom: float
    n: int
    kernel: str
    method: str
    fit: FitSummary
    warnings: tuple[BquadWarning, ...]
    bounds: Interval = field(default=Interval(-np.inf, np.inf), kw_only=True)

    def interval(self, probability: float = 0.95) -> Interval:
        """The central interval that holds the integral with this probability."""
        share = number("probability", probability)
        lower, upper = _core.interval(self.mean, self.sd, self.degrees_of_freedom, share)
        return Interval(max(lower, self.bounds.lower), min(upper, self.bounds.upper))

    def __repr__(self) -> str:
        mean, sd, lower, upper = (
            _core.supported_text(value, self.sd) for value in (self.mean, self.sd, *self.interval())
        )
        parts = f"{mean} +- {sd}", f"95% interval {lower} to {upper}", f"from {self.n} points"
        return _summary(self, *parts, doubts=self.warnings)


def estimate_fields(made: _core.Estimate, inputs: Inputs) -> dict[str, Any]:
    fit = made.fit
    lengthscales = np.array(fit.lengthscales)
    return {
        "mean": made.mean,
        "sd": made.sd,
        "numerical_error": made.numerical_error,
        "model_sd": made.model_sd,
        "degrees_of_freedom": made.degrees_of_freedom,
        "n": made.n,
        "kernel": made.kernel,
        "method": made.method,
        "fit": FitSummary(
            named(lengthscales, inputs.names if lengthscales.size else ()),
            fit.signal_variance,
            fit.noise_variance,
            fit.leave_one_out_rmse,
            fit.leave_one_out_coverage,
        ),
        "warnings": copied_warnings(made.warnings),
        "bounds": Interval(*made.bounds),
    }


def estimate_from(made: _core.Estimate, inputs: Inputs) -> Estimate:
    estimate = Estimate(**estimate_fields(made, inputs))
    issue(estimate.warnings)
    return estimate


@dataclass(frozen=True, eq=False, repr=False)
class Quantity:
    """An answer about the function, such as its spread, with how wrong it may be.

    Attributes:
        value: The best estimate.
        warnings: Reasons to doubt it.
    """

    value: float
    warnings: tuple[BquadWarning, ...]
    _built: _core.Quantity
    _is_share: bool = field(default=False, kw_only=True)

    def interval(self, probability: float = 0.95) -> Interval:
        """The central interval that holds the truth with this probability. It may be lopsided."""
        return Interval(*self._built.interval(number("probability", probability)))

    def __repr__(self) -> str:
        value, interval = _core.quantity_text(self._built, self._is_share)
        return _summary(self, value, f"95% interval {interval}", doubts=self.warnings)


def quantity_fields(made: _core.Quantity) -> dict[str, Any]:
    return {"value": made.value, "warnings": copied_warnings(made.warnings), "_built": made}


def quantities_from(made: Iterable[_core.Quantity], *, are_shares: bool = False) -> list[Quantity]:
    quantities = [Quantity(**quantity_fields(each), _is_share=are_shares) for each in made]
    issue(doubt for quantity in quantities for doubt in quantity.warnings)
    return quantities


def quantity_from(made: _core.Quantity) -> Quantity:
    return quantities_from([made])[0]


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """Sobol's indices: the shares of the output's variance that each input accounts for.

    Attributes:
        first: For each input, the share that it explains alone.
        total: For each input, the share in which it takes any part. Near 0, it can be fixed.
        unexplained: The share that is chance, or variation finer than the rows can follow.
    """

    first: NamedList[Quantity]
    total: NamedList[Quantity]
    unexplained: Quantity

    def __repr__(self) -> str:
        rows = [("input", "first (95% interval)", "total (95% interval)")]
        for (name, first), total in zip(self.first.items(), self.total, strict=True):
            texts = (_core.quantity_text(share._built, True) for share in (first, total))
            rows.append((name, *(f"{value} ({interval})" for value, interval in texts)))  # type: ignore[arg-type]
        if self.unexplained.value >= _LEAST_SHARE_SHOWN:
            value, interval = _core.quantity_text(self.unexplained._built, True)
            rows.append(("unexplained", f"{value} ({interval})", ""))
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


class MemberSummary(NamedTuple):
    """One of the models that a `Surrogate` averages, with its weight and its own integral."""

    name: str
    weight: float
    mean: float
    sd: float


class LevelSummary(NamedTuple):
    """What one level gives to the result of `fit_levels`.

    Attributes:
        n: The number of its rows.
        mean: The integral of this level's own function.
        sd: Its error bar.
        variance_share: The share of the finest integral's variance that its runs could remove.
        priority: The next runs gain most for their cost at the level where this is highest.
    """

    n: int
    mean: float
    sd: float
    variance_share: float
    priority: float
