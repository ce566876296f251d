"""The calls that run a function. Two of them also take a table of runs already made."""

from functools import partial
from typing import Any, Unpack, overload

from . import _core
from ._arguments import Numbers, number, vector
from ._evaluations import (
    ActiveEstimate,
    ActiveQuantity,
    Evidence,
    active_estimate_from,
    active_quantity_from,
    evidence_from,
)
from ._fit import FitOptions, integrate_table
from ._inputs import Table
from ._measures import MeasureLike, as_measure
from ._planners import EvidencePlanner
from ._results import Estimate
from ._run import Function, Run, RunOptions


def _is_given_function(arguments: tuple[Any, ...], options: dict[str, Any]) -> bool:
    return callable(arguments[0]) if arguments else "x" not in options


def integrate_function(
    f: Function, measure: MeasureLike, **options: Unpack[RunOptions]
) -> ActiveEstimate:
    law = as_measure(measure)
    return Run(f, law._inputs, **options).finished(
        lambda evaluate, given: _core.integrate(evaluate, law._built, given), active_estimate_from
    )


@overload
def integrate(
    f: Function, measure: MeasureLike, **options: Unpack[RunOptions]
) -> ActiveEstimate: ...
@overload
def integrate(
    x: Table, y: Numbers | str, measure: MeasureLike, **options: Unpack[FitOptions]
) -> Estimate: ...
def integrate(*arguments: Any, **options: Any) -> Estimate:
    """The integral of a function over a measure, from a table of its values or by running it.

    `integrate(x, y, measure, **options)` is `fit(x, y, measure, **options).integral()`.

    `integrate(f, measure, **options)` calls `f` at points that it chooses. `f` takes one point, an
    array that the inputs' names also index, and returns a finite number.

    Keyword Args:
        max_evaluations: The most calls of `f`, which is 100 by default.
        absolute_tolerance: Stop once the half-width of the 95% interval is at most this.
        relative_tolerance: The same, as a fraction of the result. Meeting either is enough.
        known: An earlier result, an error's `evaluations()`, or a pair (x, y), to carry on from.
        seed: Another seed gives other points.
        progress: As for `fit`. If it cancels, the estimate so far is returned.

    Raises:
        EvaluationError: If `f` fails. It holds the evaluations so far.
        Interrupted: On Ctrl-C. It is a `KeyboardInterrupt` that holds them too.
    """
    if _is_given_function(arguments, options):
        return integrate_function(*arguments, **options)
    return integrate_table(*arguments, **options)


def evidence_of_function(
    log_likelihood: Function, prior: MeasureLike, **options: Unpack[RunOptions]
) -> Evidence:
    law = as_measure(prior, "prior")
    run = Run(log_likelihood, law._inputs, **options)
    run.allows_minus_infinity = True
    return run.finished(
        lambda evaluate, given: _core.log_evidence(evaluate, law._built, given),
        partial(evidence_from, prior=law),
    )


def evidence_of_table(
    x: Table, log_likelihoods: Numbers | str, prior: MeasureLike, **options: int
) -> Evidence:
    planner = EvidencePlanner(prior, **options)
    planner.tell(x, log_likelihoods)
    return planner.estimate()


@overload
def log_evidence(
    log_likelihood: Function, prior: MeasureLike, **options: Unpack[RunOptions]
) -> Evidence: ...
@overload
def log_evidence(
    x: Table,
    log_likelihoods: Numbers | str,
    prior: MeasureLike,
    *,
    seed: int = 0,
    planned_evaluations: int = 0,
) -> Evidence: ...
def log_evidence(*arguments: Any, **options: Any) -> Evidence:
    """The logarithm of a model's evidence, which is its likelihood's mean over the prior.

    `log_evidence(log_likelihood, prior, **options)` runs the function as `integrate` does. It may
    be noisy, or return minus infinity. For d parameters, `max_evaluations` is 50(d + 2) by default.
    `log_evidence(x, log_likelihoods, prior)` takes runs already made, and the options of an
    `EvidencePlanner`.
    """
    if _is_given_function(arguments, options):
        return evidence_of_function(*arguments, **options)
    return evidence_of_table(*arguments, **options)


def _probability(
    side: _core.ThresholdSide,
    f: Function,
    threshold: float,
    measure: MeasureLike,
    options: RunOptions,
) -> ActiveQuantity:
    law, limit = as_measure(measure), number("threshold", threshold)
    return Run(f, law._inputs, **options).finished(
        lambda evaluate, given: _core.probability(side, limit, evaluate, law._built, given),
        active_quantity_from,
    )


def probability_below(
    f: Function, threshold: float, measure: MeasureLike, **options: Unpack[RunOptions]
) -> ActiveQuantity:
    """The probability that `f` is strictly below the threshold, which may be very small.

    It runs `f` as `integrate` does, at points near the threshold.
    """
    return _probability(_core.ThresholdSide.below, f, threshold, measure, options)


def probability_above(
    f: Function, threshold: float, measure: MeasureLike, **options: Unpack[RunOptions]
) -> ActiveQuantity:
    """As `probability_below`, for a value strictly above the threshold."""
    return _probability(_core.ThresholdSide.above, f, threshold, measure, options)


def probability_outside(
    f: Function,
    lower: Numbers,
    upper: Numbers,
    measure: MeasureLike,
    **options: Unpack[RunOptions],
) -> ActiveQuantity:
    """As `probability_below`, for any output of `f` being strictly outside its limits.

    `f` returns a value for each output, or NaN for one that is missing beside others. `lower` and
    `upper` have an entry for each, which may be infinite. The result's `limits` hold each output's
    own probability.
    """
    law, ends = as_measure(measure), (vector("lower", lower), vector("upper", upper))
    return Run(f, law._inputs, max(map(len, ends)), **options).finished(
        lambda evaluate, given: _core.probability_outside(evaluate, *ends, law._built, given),
        active_quantity_from,
    )
