"""The default model as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ._arguments import Array, Numbers
from ._fit import Bounds, ModelChoice, fit
from ._inputs import Table
from ._measures import MeasureLike, Samples


class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc, unused-ignore]
    """`bquad.fit` for scikit-learn's pipelines, searches and cross-validation.

    Args:
        measure: How the inputs vary, as this estimator sees them. By default it is the rows' own.
        noise_variance: One number. It, `bounds`, `model` and `seed` are those of `bquad.fit`.

    Attributes:
        surrogate_: After `fit`, the `Surrogate`, which answers every other question.
    """

    def __init__(
        self,
        measure: MeasureLike = None,
        *,
        noise_variance: float | None = None,
        bounds: Bounds = None,
        model: ModelChoice | None = None,
        seed: int = 0,
    ) -> None:
        self.measure = measure
        self.noise_variance = noise_variance
        self.bounds = bounds
        self.model = model
        self.seed = seed

    def fit(self, X: Table, y: Numbers) -> Self:
        """Learns the function that has the values `y` at the rows of `X`."""
        x, values = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2
        )
        self.surrogate_ = fit(
            self._by_name(x),
            values,
            Samples(x) if self.measure is None else self.measure,
            noise_variance=self.noise_variance,
            bounds=self.bounds,
            model=self.model,
            seed=self.seed,
            progress=False,
        )
        return self

    def predict(self, X: Table, return_std: bool = False) -> Array | tuple[Array, Array]:
        """The output of a new run at each row of `X`, and with `return_std` its sd too."""
        check_is_fitted(self)
        x = validate_data(self, X, dtype=np.float64, reset=False)
        prediction = self.surrogate_.predict(self._by_name(x))
        return (prediction.mean, prediction.sd) if return_std else prediction.mean

    def _by_name(self, x: Array) -> Table:
        """So that a measure that names its inputs finds them in any order."""
        names: Any = getattr(self, "feature_names_in_", None)
        return x if names is None else dict(zip(names, x.T, strict=True))
