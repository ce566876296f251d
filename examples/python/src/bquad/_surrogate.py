"""The fitted model, and its questions."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from . import _core
from ._arguments import Array, Numbers, misuse, number, seed_of, whole
from ._inputs import Table
from ._measures import MeasureLike
from ._named import NamedArray, NamedList
from ._notes import Path, notes_of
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
from ._scenario import Scenario

# Sets of inputs, each by name or counting from 0. A dict names the sets.
Groups: TypeAlias = Sequence[Sequence[int | str]] | Mapping[str, Sequence[int | str]]


class Surrogate:
    """What has been learned of a function from its values. `fit` makes one.

    It is a weighted average of models, which stands in for the function and knows how wrong it may
    be. Any number of threads may use one. A notebook shows it as its `report`.
    """

    def __init__(self, built: _core.Surrogate, scenario: Scenario, target: str) -> None:
        self._built = built
        self._scenario = scenario
        self._inputs = scenario.inputs
        self._target = target

    def integral(self, other: MeasureLike = None) -> Estimate:
        """The integral over the measure that was given to `fit`, or over another."""
        asked = self if other is None else self.under(other)
        return estimate_from(asked._built.integral(), self._inputs)

    def under(self, other: MeasureLike) -> "Surrogate":
        """The same fit, answering every question for inputs that follow another measure."""
        scenario, measure = self._scenario.under(other)
        return Surrogate(self._built.under(measure), scenario, self._target)

    def given(self, input: int | str, value: Any) -> "Surrogate":
        """The same fit, answering with one input, by name or counting from 0, held at this value.

        Inputs that are correlated with it follow their conditional law. It stays held in `under`,
        `difference` and further calls of this.
        """
        scenario, axis, held = self._scenario.given(input, value)
        return Surrogate(self._built.given(axis, held), scenario, self._target)

    def difference(self, a: MeasureLike, b: MeasureLike) -> Estimate:
        """The mean under `a` less that under `b`. Errors that are common to both cancel."""
        (_, first), (_, second) = self._scenario.under(a, "a"), self._scenario.under(b, "b")
        return estimate_from(self._built.difference(first, second), self._inputs)

    def draws(self, x: Table, count: int, seed: int = 0) -> Array:
        """Draws of the function beneath any scatter, a row for each, at the points `x`."""
        points = self._inputs.points("x", x)
        return np.array(self._built.draws(points, whole("count", count), seed_of(seed)))

    def without_noise(self) -> "Surrogate":
        """The same fit, answering for the function beneath the scatter, and not for a new run."""
        return Surrogate(self._built.without_noise(), self._scenario, self._target)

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

    def sensitivity(self, groups: Groups | None = None) -> Sensitivity:
        """Sobol's indices, from rows of any design. The inputs must be independent.

        With `groups`, such as [["a", "b"], ["c"]] or a dict of such lists, they are those of each
        group of inputs together.
        """
        names, indices = (
            (self._inputs.shown_names, self._built.sensitivity())
            if groups is None
            else self._group_indices(groups)
        )
        *shares, unexplained = quantities_from(
            [*indices.first, *indices.total, indices.unexplained], are_shares=True
        )
        return Sensitivity(
            NamedList(names, shares[: len(names)]),
            NamedList(names, shares[len(names) :]),
            unexplained,
        )

    def _group_indices(self, groups: Groups) -> tuple[tuple[str, ...], _core.Sensitivity]:
        listed = list(groups.values() if isinstance(groups, Mapping) else groups)
        if any(np.ndim(group) != 1 for group in listed):
            raise misuse("groups", groups, "lists of inputs, such as [[0, 1], [2]]")
        axes = [[self._inputs.axis("an input of groups", key) for key in group] for group in listed]
        joined = ("+".join(self._inputs.shown_names[axis] for axis in group) for group in axes)
        names = tuple(groups if isinstance(groups, Mapping) else joined)
        return names, self._built.group_sensitivity(axes)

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
        _core.save(self._built, os.fspath(path), notes_of(self._inputs, output=self._target))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (_core.to_text(self._built), self._scenario, self._target)

    def __deepcopy__(self, memo: Any = None) -> Self:
        return self  # it never changes

    __copy__ = __deepcopy__

    @cached_property
    def _page(self) -> str:
        measure = self._scenario.measure_of(self._built)
        about = subject("fit", self._scenario.described(self._target), self._inputs, measure)
        region, axes = measure._region or (None, [])
        return _core.surrogate_page(self._built, about, measure._built, region, axes)

    def _repr_html_(self) -> str:
        return framed(self.report())

    def __repr__(self) -> str:
        integral = Estimate(**estimate_fields(self._built.integral(), self._inputs))
        names = ", ".join(self._inputs.shown_names)
        target = self._scenario.described(self._target)
        return f"<Surrogate of {target} over {names}, with the integral {integral!r}>"


def _unpickled(text: str, scenario: Scenario, target: str) -> Surrogate:
    return Surrogate(_core.from_text(text, scenario.fitted_measure()), scenario, target)
