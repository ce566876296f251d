"""The results and the errors of the calls that run a function."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from . import _core
from ._arguments import Array, seed_of, whole
from ._inputs import Inputs
from ._measures import Measure
from ._named import NamedArray
from ._report import framed, subject
from ._results import Estimate, Quantity, estimate_fields, issue, quantity_fields

Stop: TypeAlias = Literal[
    "max_evaluations", "absolute_tolerance", "relative_tolerance", "cancelled", "measure_used_up"
]


class Evaluations(NamedTuple):
    """Points, one in each row, and the function's values there: a column for each output."""

    x: NamedArray
    y: Array


class _Unfinished(BaseException):
    def __init__(self, cause: str, evaluations: Evaluations) -> None:
        super().__init__(cause, evaluations)

    def evaluations(self) -> Evaluations:
        """All that succeeded, with any that were known. Pass them as `known` to carry on."""
        made: Evaluations = self.args[1]
        return made

    def __str__(self) -> str:
        count = self.evaluations().y.size
        return f"{self.args[0]}. The {count} evaluations so far are in this error's evaluations()"


class EvaluationError(_Unfinished, RuntimeError):
    """The function failed, or no estimate could be made. `__cause__` is the original exception."""


class Interrupted(_Unfinished, KeyboardInterrupt):
    """Ctrl-C, while the library was running a function."""


@dataclass(frozen=True, eq=False, repr=False)
class ActiveEstimate(Estimate):
    """An `Estimate`, with every evaluation `x` and `y` behind it, and why it `stopped`."""

    x: NamedArray
    y: Array
    stopped: Stop


@dataclass(frozen=True, eq=False, repr=False)
class ActiveQuantity(Quantity):
    """A `Quantity`, with every evaluation `x` and `y` behind it, and why it `stopped`.

    Attributes:
        outputs: A column of values for each output, of which `y` is the first.
        limits: For each output, the probability that it is outside its own limits.
    """

    x: NamedArray
    y: Array
    stopped: Stop
    outputs: Array
    limits: tuple[Quantity, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Evidence(ActiveEstimate):
    """A model's evidence Z. Its `mean` and `sd` are for ln Z, and `y` holds log-likelihoods."""

    _built: _core.Evidence
    _prior: Measure
    _inputs: Inputs

    def draws(self, count: int, seed: int = 0) -> NamedArray:
        """Draws from the posterior, one in each row. They cost no evaluation."""
        return self._inputs.array(self._built.draws(whole("count", count), seed_of(seed)))

    def report(self) -> str:
        """A web page with the evidence and a corner plot. A notebook shows it."""
        about = subject("log_evidence", "the log-likelihood", self._inputs, self._prior)
        return _core.evidence_page(self._built, about)

    def _repr_html_(self) -> str:
        return framed(self.report())


def _with_evaluations(
    fields: dict[str, Any], made: _core.ActiveEstimate | _core.ActiveQuantity, inputs: Inputs
) -> dict[str, Any]:
    issue(fields["warnings"])
    return fields | {"x": inputs.array(made.x), "y": np.array(made.y), "stopped": made.stopped.name}


def active_estimate_from(made: _core.ActiveEstimate, inputs: Inputs) -> ActiveEstimate:
    return ActiveEstimate(**_with_evaluations(estimate_fields(made, inputs), made, inputs))


def active_quantity_from(made: _core.ActiveQuantity, inputs: Inputs) -> ActiveQuantity:
    return ActiveQuantity(
        **_with_evaluations(quantity_fields(made), made, inputs),
        outputs=np.array(made.outputs),
        limits=tuple(Quantity(**quantity_fields(each)) for each in made.limits),
    )


def evidence_from(made: _core.Evidence, inputs: Inputs, prior: Measure) -> Evidence:
    fields = _with_evaluations(estimate_fields(made, inputs), made, inputs)
    return Evidence(**fields, _built=made, _prior=prior, _inputs=inputs)
