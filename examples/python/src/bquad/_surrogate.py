"""The fitted model, and its questions."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from . import _core
from ._arguments import Array, Numbers, number
from ._inputs import Inputs, Table
from ._measures import Measure, MeasureLike, aligned, as_measure
from ._named import NamedArray, NamedList
from ._notes import LoadedMeasure, Path, notes_of
from ._report import framed, subject
from ._results import (
    Estimate,
    LevelSummary,
    MemberSummary,
    Prediction,
    Quantity,
    Sensitivity,
    estimate_fields,
    estimate_from,
    prediction_from,
    quantities_from,
    quantity_from,
)


class Surrogate:
    """What has been learned of a function from its values. `fit` makes one.

    It is a weighted average of models, which stands in for the function and knows how wrong it may
    be. Any number of threads may use one. A notebook shows it as its `report`.
    """

    def __init__(
        self, built: _core.Surrogate, measure: Measure, inputs: Inputs, target: str
    ) -> None:
        self._built = built
        self._measure = measure
        self._inputs = inputs
        self._target = target

    def integral(self, other: MeasureLike = None) -> Estimate:
        """The integral over the measure that was given to `fit`, or over another."""
        if other is None:
            return estimate_from(self._built.integral(), self._inputs)
        measure = aligned(as_measure(other, "other"), self._inputs)
        return estimate_from(self._built.integral_over(measure), self._inputs)

    def without_noise(self) -> "Surrogate":
        """The same fit, answering for the function beneath the scatter, and not for a new run."""
        return Surrogate(self._built.without_noise(), self._measure, self._inputs, self._target)

    def predict(self, x: Table) -> Prediction:
        """The output of a new run at each row of `x`."""
        return prediction_from(self._built.predict(self._inputs.points("x", x)))

    def leave_one_out(self) -> Prediction:
        """Each value as the other rows predict it, with an sd that includes the noise."""
        return prediction_from(self._built.leave_one_out())

    def spread(self) -> Quantity:
        """The sd of the output when the inputs follow the measure, and not that of its mean."""
        return quantity_from(self._built.spread())

    def quantile(self, probability: float) -> Quantity:
        """The value that the output stays below with this probability."""
        return quantity_from(self._built.quantile(number("probability", probability)))

    def probability_above(self, threshold: float) -> Quantity:
        """The probability of an output strictly above the threshold."""
        return quantity_from(self._built.probability_above(number("threshold", threshold)))

    def probability_below(self, threshold: float) -> Quantity:
        """The probability of an output strictly below the threshold."""
        return quantity_from(self._built.probability_below(number("threshold", threshold)))

    def sensitivity(self) -> Sensitivity:
        """Sobol's indices, from rows of any design. The inputs must be independent."""
        indices = self._built.sensitivity()
        *shares, unexplained = quantities_from(
            [*indices.first, *indices.total, indices.unexplained], are_shares=True
        )
        names = self._inputs.shown_names
        return Sensitivity(
            NamedList(names, shares[: len(names)]),
            NamedList(names, shares[len(names) :]),
            unexplained,
        )

    def shapley(self) -> NamedList[Quantity]:
        """Each input's fair share of the variance, dependent or not. Scatter has the rest."""
        effects = quantities_from(self._built.shapley(), are_shares=True)
        return NamedList(self._inputs.shown_names, effects)

    def main_effect(self, input: int | str, values: Numbers) -> list[Quantity]:
        """The output's mean when one input, by name or counting from 0, is held at each value."""
        axis = self._inputs.axis("input", input)
        held = self._inputs.values_on(axis, "values", values)
        return quantities_from(self._built.main_effect(axis, held))

    def members(self) -> list[MemberSummary]:
        """The models in the average, the heaviest first."""
        return [MemberSummary(m.name, m.weight, m.mean, m.sd) for m in self._built.members()]

    def levels(self) -> list[LevelSummary]:
        """After `fit_levels`, what each level gives, and where more runs would help most."""
        return [
            LevelSummary(each.n, each.mean, each.sd, each.variance_share, each.priority)
            for each in self._built.levels()
        ]

    def x(self) -> NamedArray:
        """The points that were given to `fit`."""
        return self._inputs.array(self._built.x())

    def y(self) -> Array:
        """The values that were given to `fit`."""
        return np.array(self._built.y())

    def report(self) -> str:
        """A web page that answers the usual questions, with charts. It needs no other file."""
        return self._page

    def save(self, path: Path) -> None:
        """Writes the fit to a file, whole or not at all. `bquad.load` opens it."""
        _core.save(self._built, path, notes_of(self._inputs, self._target))

    def __reduce__(self) -> tuple[Any, ...]:
        measure = None if isinstance(self._measure, LoadedMeasure) else self._measure
        return _unpickled, (_core.to_text(self._built), measure, self._inputs, self._target)

    def __deepcopy__(self, memo: Any = None) -> Self:
        return self  # it never changes

    __copy__ = __deepcopy__

    @cached_property
    def _page(self) -> str:
        about = subject("fit", self._target, self._inputs, self._measure)
        region, axes = self._measure._region or (None, [])
        return _core.surrogate_page(self._built, about, self._measure._built, region, axes)

    def _repr_html_(self) -> str:
        return framed(self.report())

    def __repr__(self) -> str:
        integral = Estimate(**estimate_fields(self._built.integral(), self._inputs))
        names = ", ".join(self._inputs.shown_names)
        return f"<Surrogate of {self._target} over {names}, with the integral {integral!r}>"


def _unpickled(text: str, measure: Measure | None, inputs: Inputs, target: str) -> Surrogate:
    built = _core.from_text(text, measure._built if measure else None)
    return Surrogate(built, measure or LoadedMeasure(built.measure()), inputs, target)
