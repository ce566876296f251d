"""What a fit is being asked about, for its names and its report."""

from dataclasses import dataclass, replace
from typing import Any

from . import _core, marginal
from ._arguments import misuse
from ._inputs import Inputs
from ._measures import Independent, Measure, MeasureLike, aligned, as_measure, reordered


@dataclass(frozen=True)
class Scenario:
    measure: Measure
    inputs: Inputs
    # Each held input's axis, with its value or its category's code.
    held: tuple[tuple[int, float], ...] = ()

    def under(self, other: MeasureLike, name: str = "other") -> tuple["Scenario", _core.Measure]:
        measure = reordered(as_measure(other, name), self.inputs)
        return replace(self, measure=measure), aligned(measure, self.inputs)

    def given(self, input: int | str, value: Any) -> tuple["Scenario", int, float]:
        axis = self.inputs.axis("input", input)
        values = self.inputs.values_on(axis, "value", value)
        if values.size != 1:
            raise misuse("value", value, "one value")
        held = {**dict(self.held), axis: float(values[0])}
        return replace(self, held=tuple(held.items())), axis, held[axis]

    def described(self, target: str) -> str:
        names, labels = self.inputs.shown_names, self.inputs.labels
        held = [
            f"{names[axis]} = {labels[axis][int(value)] if labels[axis] else format(value, 'g')}"
            for axis, value in self.held
        ]
        return f"{target} given {', '.join(held)}" if held else target

    def reported_measure(self) -> Measure | None:
        """With each held input's law narrowed to its value. None if that cannot be said."""
        if not self.held:
            return self.measure
        if not isinstance(self.measure, Independent):
            return None
        laws = list(self.measure._marginals)
        for axis, value in self.held:
            labels = self.inputs.labels[axis]
            weights = {label: float(code == value) for code, label in enumerate(labels)}
            laws[axis] = marginal.categorical(weights) if labels else marginal.discrete([value])
        return Independent(dict(zip(self.inputs.shown_names, laws, strict=True)))
