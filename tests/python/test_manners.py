"""That the package behaves as Python does."""

import html
import inspect
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import bquad as bq
import numpy as np
import pytest


def table(measure, count):
    x = bq.sobol_design(measure, count)
    return x, np.abs(x[:, 0] - 0.3) * np.sin(5 * x[:, 1])


def test_warnings_go_through_warnings_and_name_the_callers_line(square):
    with pytest.warns(bq.BquadWarning) as caught:
        e = bq.integrate(*table(square, 5), square)
    assert [each.message.code for each in caught] == [warning.code for warning in e.warnings]
    assert {each.filename for each in caught} == {__file__}
    assert "few_points" in repr(e)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warnings.filterwarnings("ignore", "few_points")
        bq.integrate(*table(square, 5), square)
    assert len(caught) == len(e.warnings) - 1


def test_results_read_well(runs, inputs):
    s = bq.fit(runs, "stress", inputs, noise_variance=1)
    e = s.integral()
    assert repr(e).startswith(f"<Estimate {e.mean:.2f} +- {e.sd:.2f}; 95% interval 53.")
    assert repr(s).startswith("<Surrogate of stress over load, gap, metal")
    assert repr(s.sensitivity()).splitlines()[2].startswith("gap    0.2")
    assert repr(2 * bq.Rbf([1, 2]) + bq.Constant()) == (
        "(Rbf(lengthscales=[1, 2], variance=2) + Constant(variance=1))"
    )
    assert pickle.loads(pickle.dumps(e)).interval() == e.interval()


def test_a_notebook_shows_the_report_and_names_stay_text(runs, inputs):
    name = '<b>"gap"'
    measure = {name if key == "gap" else key: law for key, law in inputs.items()}
    s = bq.fit(runs.rename(columns={"gap": name}), "stress", measure)
    page = s.report()
    for part in "Report on stress", "Which inputs matter", "<td>brass</td>", "<svg", "norm(40, 5)":
        assert part in page
    assert "<b>" not in page and name in html.unescape(page)
    assert s._repr_html_().count("<") == 2
    assert page in html.unescape(s._repr_html_())


@pytest.mark.parametrize(
    "measure, part",
    [
        (bq.Lebesgue(0, [1, 3]), "<td>The integral</td>\n<td>6.0000"),
        (bq.Gaussian(0, [[1, 0.5], [0.5, 1]]), "Shapley"),
        (
            bq.Joint([bq.marginal.normal(0, 1)], bq.Region([[0, 0], [1, 0], [0, 1]])),
            "class='region'",
        ),
    ],
)
def test_the_report_suits_the_measure(measure, part):
    x = bq.sobol_design(measure, 24)
    assert part in bq.fit(x, x.sum(axis=1), measure).report()


def test_progress_is_told_and_can_cancel(square):
    fractions = []
    bq.fit(*table(square, 32), square, progress=lambda stage, done: fractions.append(done))
    assert fractions and 0 <= min(fractions) <= max(fractions) <= 1
    with pytest.raises(bq.Cancelled):
        bq.fit(*table(square, 32), square, progress=lambda *_: np.False_)
    with pytest.raises(ZeroDivisionError):
        bq.fit(*table(square, 32), square, progress=lambda *_: 1 // 0)


@pytest.mark.parametrize("progress, shows", [(True, True), (None, False), (False, False)])
def test_long_work_shows_a_bar(square, capsys, monkeypatch, progress, shows):
    monkeypatch.setattr(bq._progress, "_DELAY", 0)
    monkeypatch.setattr(bq._progress, "_PERIOD", 0)
    bq.fit(*table(square, 32), square, progress=progress)
    printed = capsys.readouterr()
    assert ("%|" in printed.err, printed.out) == (shows, "")


def test_ctrl_c_from_another_thread_stops_a_fit(square, monkeypatch):
    """That thread can run only if the fit has released the lock."""
    fitting, results = threading.Event(), []
    fit = bq._core.fit

    def watched_fit(*arguments):
        fitting.set()
        results.extend(map(fit, *zip(arguments, strict=True)))  # with no check for signals between

    def interrupt():
        fitting.wait()
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(bq._core, "fit", watched_fit)
    with ThreadPoolExecutor() as pool, pytest.raises(KeyboardInterrupt):
        pool.submit(interrupt)
        bq.fit(*table(square, 4096), square, progress=False)
    assert not results


def test_threads_share_a_surrogate_and_a_planner(square):
    s = bq.fit(*table(square, 32), square)
    planner = bq.Planner(square)

    def work(_):
        x = planner.ask(2)
        planner.tell(x, s.predict(x).mean)
        return s.spread().value

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(work, range(8)))) == 1
    assert len(np.unique(planner.x(), axis=0)) == 16


def mean_over(measure):
    return bq.integrate(*table(measure, 128), measure).mean


def test_a_forked_child_can_fit_after_its_parent_has(square):
    expected = mean_over(square)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(mean_over, [square]).get(timeout=60) == expected


def test_the_import_needs_only_numpy():
    code = "import sys, bquad; print(*{'pandas', 'scipy', 'tqdm', 'numpy.ma'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).split() == []


def test_everything_public_has_a_docstring():
    public = [getattr(module, name) for module in (bq, bq.marginal) for name in module.__all__]
    for owner in filter(inspect.isclass, list(public)):
        public += [f for name, f in inspect.getmembers(owner, inspect.isfunction) if name[0] != "_"]
    ours = [each for each in public if getattr(each, "__module__", "bquad").startswith("bquad")]
    assert [each for each in ours if not inspect.getdoc(each)] == []


@pytest.mark.parametrize(
    "options, complaint",
    [
        ({"seed": "1"}, "seed is '1', but must be a whole number"),
        ({"noise_variance": -1}, "noise_variance"),
        ({"fixed_lengthscales": {"gap": 1}}, "the inputs are"),
        ({"fixed_lengthscales": [1, 2]}, "a dict"),
        ({"model": "rbf"}, "ModelChoice"),
        ({"model": bq.ModelChoice(method="exact")}, "one of 'automatic'"),
        ({"gradients": {"gap": [1] * 16}}, "the inputs are"),
        ({"gradients": [1, 2]}, "gradients is 2 x 1"),
        ({"progress": "yes"}, "progress"),
        ({"memory_budget": 100}, "memory_budget"),
        ({"failed_points": [[1, 2, 3]]}, "failed_points has the shape"),
    ],
)
def test_misuse_is_a_value_error(square, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        bq.fit(*table(square, 16), square, **options)
