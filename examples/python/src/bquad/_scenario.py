"""What a fit is being asked about, for its names, its report and its pickle."""

from dataclasses import dataclass, replace
from typing import Any, Self

from . import _core
from ._arguments import misuse
from ._inputs import Inputs
from ._measures import Measure, MeasureLike, aligned, as_measure
from ._notes import LoadedMeasure


@dataclass(frozen=True)
class Scenario:
    inputs: Inputs
    # The one that the fit was made for, unless that is known only to the library.
    measure: Measure | None
    # Whether the answers may be for another.
    is_changed: bool = False
    # Each held input's axis, with its value or its category's code.
    held: tuple[tuple[int, float], ...] = ()

    def under(self, other: MeasureLike, name: str = "other") -> tuple[Self, _core.Measure]:
        return replace(self, is_changed=True), aligned(as_measure(other, name), self.inputs)

    def given(self, input: int | str, value: Any) -> tuple[Self, int, float]:
        axis = self.inputs.axis("input", input)
        values = self.inputs.values_on(axis, "value", value)
        if values.size != 1:
            raise misuse("value", value, "one value")
        held = {**dict(self.held), axis: float(values[0])}
        return replace(self, is_changed=True, held=tuple(held.items())), axis, held[axis]

    def described(self, target: str) -> str:
        names, labels = self.inputs.shown_names, self.inputs.labels
        held = [
            f"{names[axis]} = {labels[axis][int(value)] if labels[axis] else format(value, 'g')}"
            for axis, value in self.held
        ]
        return f"{target} given {', '.join(held)}" if held else target

    def fitted_measure(self) -> _core.Measure | None:
        return self.measure._built if self.measure else None

    def measure_of(self, built: _core.Surrogate) -> Measure:
        """The one that the answers are for."""
        if self.measure and not self.is_changed:
            return self.measure
        return LoadedMeasure(built.measure())
