"""Choosing points for a function that runs elsewhere."""

import threading
from typing import Generic, Literal, Self, TypeVar

from . import _core
from ._arguments import Array, Numbers, choice, number, optional, seed_of, vector, whole
from ._evaluations import Evidence, evidence_from
from ._inputs import Table
from ._measures import Measure, MeasureLike, as_measure
from ._named import NamedArray
from ._results import Estimate, Quantity, estimate_from, quantities_from, quantity_from
from ._scenario import Scenario
from ._surrogate import Surrogate

Built = TypeVar("Built", _core.Planner, _core.EvidencePlanner, _core.ProbabilityPlanner)


class _Planning(Generic[Built]):
    def __init__(self, built: Built, measure: Measure) -> None:
        self._built: Built = built
        self._measure = measure
        self._inputs = measure._inputs
        self._target = "y"
        self._outputs = 1
        # The interpreter's own lock is released while the planner changes.
        self._lock = threading.RLock()

    def ask(self, count: int = 1) -> NamedArray:
        """The next points, one in each row. Until they are told, later ones keep away from them.

        No point comes twice, so a finite measure may give fewer, and then raises `MeasureUsedUp`.
        """
        with self._lock:
            return self._inputs.array(self._built.ask(whole("count", count)))

    def expect(self, x: Table) -> None:
        """Notes points that are being evaluated, though this planner did not propose them."""
        with self._lock:
            self._built.expect(self._inputs.points("x", x))

    def tell(self, x: Table, y: Numbers | str) -> None:
        """Takes a value for each row of `x`, at any points. If one is bad, it takes none."""
        with self._lock:
            runs = self._inputs.runs(x, y, outputs=self._outputs)
            self._built.tell(runs.x, runs.y.reshape(-1, self._outputs))
            self._inputs, self._target = runs.inputs, runs.target

    def tell_failed(self, x: Table) -> None:
        """Notes points at which the function gave no value. The estimate warns of them."""
        with self._lock:
            self._built.tell_failed(self._inputs.points("x", x))

    def x(self) -> NamedArray:
        """The points that it has been told, in order."""
        with self._lock:
            return self._inputs.array(self._built.x())

    def y(self) -> Array:
        """The values that it has been told, in order."""
        with self._lock:
            return self._built.y()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} over {self._measure!r}, told {self.y().size} values>"


class Planner(_Planning[_core.Planner]):
    """Plans for the integral: `ask` for points, evaluate them in any way, and `tell` the values.

    Another planner with the same seed that is told the same carries on where this one left off.
    """

    def __init__(
        self, measure: MeasureLike, *, noise_variance: float | None = None, seed: int = 0
    ) -> None:
        law = as_measure(measure)
        noise = optional(number, "noise_variance", noise_variance)
        super().__init__(_core.Planner(law._built, noise, seed_of(seed)), law)

    def estimate(self) -> Estimate:
        """The integral, from the values so far."""
        with self._lock:
            return estimate_from(self._built.estimate(), self._inputs)

    def surrogate(self) -> Surrogate:
        """The model behind the estimate, for predictions and the other questions."""
        with self._lock:
            return Surrogate(
                self._built.surrogate(), Scenario(self._inputs, self._measure), self._target
            )


class EvidencePlanner(_Planning[_core.EvidencePlanner]):
    """Plans for a model's evidence, as a `Planner` does. The values are log-likelihoods.

    It seeks peaks for about half of `planned_evaluations`, and then refines them. Zero means
    50 (d + 2), for d inputs.
    """

    def __init__(self, prior: MeasureLike, *, seed: int = 0, planned_evaluations: int = 0) -> None:
        law = as_measure(prior, "prior")
        planned = whole("planned_evaluations", planned_evaluations)
        super().__init__(_core.EvidencePlanner(law._built, seed_of(seed), planned), law)

    def estimate(self) -> Evidence:
        """The evidence, from the values so far."""
        with self._lock:
            return evidence_from(self._built.estimate(), self._inputs, self._measure)

    def is_refining(self) -> bool:
        """Whether it has gone on to refine peaks. Until then, a narrow interval means little."""
        with self._lock:
            return self._built.is_refining()


class ProbabilityPlanner(_Planning[_core.ProbabilityPlanner]):
    """Plans for the probability of a value "below" or "above" a threshold, as a `Planner` does."""

    def __init__(
        self,
        side: Literal["below", "above"],
        threshold: float,
        measure: MeasureLike,
        *,
        seed: int = 0,
    ) -> None:
        law = as_measure(measure)
        known = _core.ThresholdSide[choice("side", side, _core.ThresholdSide.__members__)]
        limit = number("threshold", threshold)
        super().__init__(_core.ProbabilityPlanner(known, limit, law._built, seed_of(seed)), law)

    @classmethod
    def outside(
        cls: type[Self], lower: Numbers, upper: Numbers, measure: MeasureLike, *, seed: int = 0
    ) -> Self:
        """Plans for `probability_outside`. `tell` then takes a column for each output."""
        law, ends = as_measure(measure), (vector("lower", lower), vector("upper", upper))
        planner = cls.__new__(cls)
        _Planning.__init__(planner, _core.ProbabilityPlanner(*ends, law._built, seed_of(seed)), law)
        planner._outputs = max(map(len, ends))
        return planner

    def limits(self) -> list[Quantity]:
        """For each output, the probability that it is outside its own limits."""
        with self._lock:
            return quantities_from(self._built.limits())

    def estimate(self) -> Quantity:
        """The probability, from the values so far."""
        with self._lock:
            return quantity_from(self._built.estimate())

    def has_probed(self) -> bool:
        """Whether it has sought other ways to fail. Until then, a narrow interval means little."""
        with self._lock:
            return self._built.has_probed()
