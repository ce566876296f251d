"""The calls that run a function, and the planners."""

import math
import os
import pickle
import signal
import subprocess
import sys
import warnings

import bquad as bq
import numpy as np
import pandas as pd
import pytest
from scipy import stats

pytestmark = pytest.mark.filterwarnings("ignore::bquad.BquadWarning")

CALLS = [
    bq.integrate,
    bq.log_evidence,
    lambda f, measure, **options: bq.probability_below(f, 0.5, measure, **options),
]


def failing(failure, after):
    """x1 + x2, until it fails."""
    calls = iter(range(after))
    return lambda point: point.sum() if next(calls, None) is not None else failure()


def test_the_function_may_use_names_and_may_spoil_its_point(inputs):
    def stress(point):
        value = point["load"] + 6 * point[1] + 8 * (point["metal"] == "brass")
        point[:] = 0
        return np.array([value])

    e = bq.integrate(stress, inputs, absolute_tolerance=0.01)
    assert e.mean == pytest.approx(54, abs=0.01)
    assert e.stopped == "absolute_tolerance"
    assert e.x["load"].min() > 0


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    "failure, error, cause",
    [
        (lambda: 1 // 0, bq.EvaluationError, ZeroDivisionError),
        (lambda: math.nan, bq.EvaluationError, ValueError),
        (lambda: None, bq.EvaluationError, ValueError),
        (lambda: [1, 2], bq.EvaluationError, ValueError),
        (lambda: signal.raise_signal(signal.SIGINT), KeyboardInterrupt, KeyboardInterrupt),
    ],
)
def test_no_evaluation_is_lost(square, call, failure, error, cause):
    known = [[0.5, 0.25]], [0.75]
    with pytest.raises(error, match="The 6 evaluations so far") as caught:
        call(failing(failure, 5), square, known=known)
    assert type(caught.value.__cause__) is cause
    x, y = pickle.loads(pickle.dumps(caught.value)).evaluations()
    assert x.shape == (6, 2)
    assert list(y) == list(x.sum(axis=1))


def test_a_run_carries_on_from_its_error(square):
    with pytest.raises(bq.EvaluationError, match=r"failed at \[0\.") as caught:
        bq.integrate(failing(lambda: math.sqrt(-1), 9), square)
    first = bq.integrate(np.sum, square, known=caught.value.evaluations(), max_evaluations=7)
    second = bq.integrate(np.sum, square, known=first, max_evaluations=4)
    assert (first.n, second.n) == (16, 20)
    assert second.mean == pytest.approx(1)


def test_ctrl_c_between_evaluations_keeps_them_too(square):
    def interrupt(stage, fraction):
        if fraction >= 0.2:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(bq.Interrupted) as caught:
        bq.integrate(np.sum, square, progress=interrupt)
    assert len(caught.value.evaluations().y) == 20
    assert not isinstance(caught.value, Exception)


def test_a_warning_that_is_an_error_keeps_them_too(square):
    with warnings.catch_warnings(action="error"), pytest.raises(bq.EvaluationError) as caught:
        bq.integrate(np.sum, square, max_evaluations=6)
    assert isinstance(caught.value.__cause__, bq.BquadWarning)
    assert len(caught.value.evaluations().y) == 6


def test_cancelling_returns_the_estimate_so_far(square):
    e = bq.integrate(np.sum, square, progress=lambda stage, fraction: fraction < 0.2)
    assert (e.stopped, e.n) == ("cancelled", 20)
    with pytest.raises(bq.EvaluationError, match="The 1 evaluations"):
        bq.integrate(np.sum, square, progress=lambda stage, fraction: fraction == 0)


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    "option", [{"max_evaluations": 1}, {"max_evaluations": 2.5}, {"seed": -1}, {"known": 3}]
)
def test_bad_options_are_refused_before_any_evaluation(square, call, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        call(pytest.fail, square, **option)


def test_evidence_matches_its_closed_form():
    prior = {"a": stats.norm(), "b": stats.uniform()}

    def log_likelihood(point):
        return stats.norm.logpdf(1, point["a"], 0.5) if point["b"] < 0.999 else -math.inf

    z = bq.log_evidence(log_likelihood, prior)
    assert z.mean == pytest.approx(stats.norm.logpdf(1, 0, math.sqrt(1.25)), abs=0.02)
    assert z.draws(4000)["a"].mean() == pytest.approx(0.8, abs=0.03)
    assert "Corner plot" in z._repr_html_()
    table = pd.DataFrame({"log": z.y, "b": z.x["b"], "a": z.x["a"]})
    assert bq.log_evidence(table, "log", prior).mean == pytest.approx(z.mean, abs=0.02)


def test_planners_are_asked_and_told():
    normal = {"a": stats.norm(), "b": stats.norm()}
    tail = stats.norm.sf(4 / math.sqrt(2))
    planners = [
        (bq.Planner(normal), lambda e: e.mean == pytest.approx(0, abs=1e-3)),
        (bq.EvidencePlanner(normal), lambda z: z.mean == pytest.approx(1, abs=0.05)),
        (bq.ProbabilityPlanner("above", 4, normal), lambda p: p.value == pytest.approx(tail, 0.1)),
    ]
    for planner, is_right in planners:
        planner.expect([0.1, 0.2])
        for _ in range(6):
            x = planner.ask(8)
            planner.tell(x, x["a"] + x["b"])
        with pytest.raises(ValueError, match="finite|nan"):
            planner.tell([[0, 0], [1, 1]], [0, math.nan])
        assert planner.x().shape == (48, 2)
        assert is_right(planner.estimate()), planner
    planner = planners[0][0]
    assert planner.surrogate().spread().value == pytest.approx(math.sqrt(2), 0.01)
    planner.tell_failed(planner.ask(16))
    assert "failed_runs" in [warning.code for warning in planner.estimate().warnings]


def test_several_limits_at_once():
    normal = {"a": stats.norm(), "b": stats.norm()}
    limits = [-2.5, -math.inf], [3, 2.5]

    def both(point):
        return point["a"], point["b"] if point["a"] < 2 else math.nan

    with pytest.raises(bq.EvaluationError, match="returned 3 values") as caught:
        bq.probability_outside(lambda x: both(x) if x[1] < 2 else [1, 2, 3], *limits, normal)
    known = caught.value.evaluations()
    p = bq.probability_outside(both, *limits, normal, known=known, max_evaluations=24)
    own = [stats.norm.sf(2.5) + stats.norm.sf(3), stats.norm.sf(2.5)]
    assert p.outputs.shape == (len(known.y) + 24, 2)
    assert [each.value for each in p.limits] == pytest.approx(own, 0.02)
    assert p.value == pytest.approx(1 - (1 - own[0]) * (1 - own[1]), 0.02)
    planner = bq.ProbabilityPlanner.outside(*limits, normal)
    planner.tell(p.x, p.outputs)
    assert (planner.estimate().value, planner.limits()[1].value) == (p.value, p.limits[1].value)
    with pytest.raises(ValueError, match="needs 2 columns"):
        planner.tell(p.x, p.y)


def test_a_finite_measure_is_used_up():
    die = bq.Independent([bq.marginal.discrete([1, 2, 3, 4, 5, 6])])
    planner = bq.Planner(die)
    assert sorted(planner.ask(10)[:, 0]) == [1, 2, 3, 4, 5, 6]
    with pytest.raises(bq.MeasureUsedUp):
        planner.ask()
    with pytest.warns(bq.BquadWarning):
        assert bq.integrate(lambda x: x[0], die).stopped == "measure_used_up"


def test_importing_it_pins_no_thread():
    program = "import os, bquad; print(len(os.sched_getaffinity(0)))"
    bound = os.environ | {"OMP_PROC_BIND": "true"}
    cpus = subprocess.check_output([sys.executable, "-c", program], env=bound)
    assert int(cpus) == len(os.sched_getaffinity(0))
