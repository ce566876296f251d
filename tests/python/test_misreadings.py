"""Tables and laws that could be taken for others, and agreement with bquad-integrate."""

import json
import os
import pickle
import subprocess
import sys

import bquad as bq
import numpy as np
import pandas as pd
import pytest
from scipy import stats

BAND = [[40, 45], [70, 45], [70, 80], [40, 80]]


def program(folder, table, *arguments):
    table.to_csv(folder / "runs.csv", index=False)
    command = [os.environ["BQUAD_INTEGRATE"], folder / "runs.csv", "--json", *arguments]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def wet_runs(dry=False, wet=True):
    x = np.linspace(0, 1, 24)
    is_wet = np.arange(24) % 3 > 0
    return pd.DataFrame({"x": x, "wet": np.where(is_wet, wet, dry), "y": x + 10 * is_wet})


def wet_inputs(dry, wet):
    return {"x": stats.uniform(), "wet": bq.marginal.categorical({wet: 0.9, dry: 0.1})}


@pytest.mark.parametrize(
    ("cells", "keys"),
    [
        ((False, True), ("False", "True")),
        ((False, True), (False, True)),
        ((0, 1), ("0", "1")),
        ((0, 1), (np.int64(0), np.int64(1))),
        ((0.0, 1.0), (0, 1)),
        ((1, 2), (1, 2)),
        (("DRY", "Wet"), ("dry", "wet")),
    ],
)
def test_cells_are_labels_as_in_the_program(tmp_path, cells, keys):
    table, inputs = wet_runs(*cells), wet_inputs(*keys)
    s = bq.fit(table, "y", inputs)
    spec = f"wet=categorical({keys[1]}:0.9,{keys[0]}:0.1)"
    theirs = program(tmp_path, table, "--measure", "x=uniform(0,1)", "--measure", spec)
    assert s.integral().mean == pytest.approx(9.5) == theirs["mean"]
    assert s.predict({"x": 0.5, "wet": cells[1]}).mean == pytest.approx([10.5])
    assert s.main_effect("wet", [cells[0]])[0].value == pytest.approx(0.5, abs=1e-3)
    assert f"<td>{keys[1]}</td>" in s.report()
    for ours in s.x(), list(s.x()), pickle.loads(pickle.dumps(s.x())):
        assert s.predict(ours).mean == pytest.approx(table.y.to_numpy(), abs=1e-6)


def test_codes_are_never_taken_for_labels():
    table, inputs = wet_runs(), wet_inputs(False, True)
    s = bq.fit(table, "y", inputs)
    run = bq.integrate(lambda p: p["x"] + 10 * p["wet"], inputs, max_evaluations=24)
    assert run.mean == pytest.approx(9.5)
    assert bq.integrate(run.x, run.y, list(inputs.values())).mean == pytest.approx(9.5)
    assert s.integral(bq.Samples(table[["x", "wet"]])).mean == pytest.approx(table.y.mean())
    points = s.x()
    points["wet"] = True
    assert s.predict(points).mean == pytest.approx(table.x.to_numpy() + 10)
    for call, complaint in [
        (lambda: s.predict(np.asarray(s.x())), "or their places"),
        (lambda: s.predict({"x": 0.5, "wet": 2}), "its categories are"),
        (lambda: s.integral(inputs | {"wet": stats.bernoulli(0.9)}), "categorical marginal"),
        (lambda: bq.fit(table, "y", wet_inputs("dry", "wet")), "its categories are"),
        (lambda: bq.marginal.categorical({1: 1, "1": 2}), "all differ"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            call()


def test_rows_in_another_order_are_refused(square):
    table = pd.DataFrame(np.asarray(bq.sobol_design(square, 16)), columns=["a", "b"])
    y, turned = table.a + table.b, table[::-1]
    for call in [
        lambda: bq.Samples(table, turned.a),
        lambda: bq.Samples({"a": table.a, "b": turned.b}),
        lambda: bq.fit({"a": table.a, "b": turned.b}, y.to_numpy(), square),
        lambda: bq.fit(dict(table), y[::-1], square),
        lambda: bq.fit(table.to_numpy(), y, square, noise_variance=turned.a),
        lambda: bq.Estimator(bq.Rbf(), square).fit(table, y, noise_variance=turned.a),
        lambda: bq.marginal.discrete(table.a, turned.b),
    ]:
        with pytest.raises(ValueError, match="different orders"):
            call()


def test_parameters_are_matched_to_inputs_by_name():
    means = pd.Series({"b": 10.0, "a": 1.0})
    covariance = pd.DataFrame([[1, 0.5], [0.5, 4]], index=["a", "b"], columns=["a", "b"])
    for measure, variance in [
        (bq.Gaussian(means, covariance), 1),
        (bq.Gaussian(means, covariance[::-1]), 1),
        (bq.Gaussian(means, covariance, names=["b", "a"]), 1),
        (bq.Gaussian(means, pd.Series({"a": 1, "b": 4})), 1),
        (bq.Uniform(means - 3, (means + 3)[::-1]), 3),
    ]:
        a = bq.sobol_design(measure, 1024)["a"]
        assert (a.mean(), a.var()) == pytest.approx((1, variance), rel=0.02)
    with pytest.raises(ValueError, match="has the labels"):
        bq.Gaussian(means, [1, 1], names=["a", "c"])


@pytest.mark.parametrize(
    "law",
    [
        stats.binom(5, 0.5, loc=0.1),
        stats.binom(5, 0.5, 1 / 3),
        stats.poisson(mu=3, loc=-0.7),
        stats.Binomial(n=5, p=0.3),
    ],
)
def test_a_discrete_law_keeps_every_weight(law):
    x = np.linspace(-1, 20, 40)
    assert bq.integrate(x, x, [law]).mean == pytest.approx(law.mean())


@pytest.mark.parametrize(
    ("law", "mean"),
    [
        (stats.truncate(stats.Normal(), 0, 1), stats.truncnorm(0, 1).mean()),
        (stats.exp(stats.Normal()), np.exp(0.5)),
        (stats.abs(stats.Normal()), stats.halfnorm.mean()),
    ],
)
def test_transformed_random_variables(law, mean):
    x = bq.sobol_design([law], 24)
    assert bq.integrate(x, x, [law]).mean == pytest.approx(mean)


def test_dates_are_refused_wherever_they_are():
    days = np.arange("2024-03-01", "2024-03-09", dtype="datetime64[D]").astype("datetime64[ns]")
    ones, kinds = np.ones(8), bq.marginal.categorical({"a": 1, "b": 1})
    for points, second in [
        ([[day, 0.5] for day in days], stats.uniform()),
        ([[day - days[0], 0.5] for day in days], stats.uniform()),
        ([[day, "a"] for day in days], kinds),
        ({"t": [*days[:7], 0.5], "u": ones}, stats.uniform()),
        (np.array([[day, 0.5] for day in days], dtype=object), stats.uniform()),
        (np.column_stack([days, days]), kinds),
    ]:
        with pytest.raises(ValueError, match="real numbers"):
            bq.fit(points, ones, [stats.uniform(), second])
    with pytest.raises(ValueError, match="real numbers"):
        bq.Samples([days, ones])


def test_a_region_in_degrees_is_as_in_the_program(tmp_path):
    table = pd.DataFrame(
        bq.sobol_design(bq.Uniform(35, 85 * np.ones(2)), 30), columns=["lat", "lon"]
    )
    table["t"] = 30 - table.lat / 2
    (tmp_path / "band").write_text(json.dumps({"type": "Polygon", "coordinates": [BAND]}))
    region = pickle.loads(pickle.dumps(bq.Region(BAND, names=["lon", "lat"])))
    theirs = program(tmp_path, table, "--region", tmp_path / "band")
    assert theirs["mean"] == pytest.approx(0.472, abs=5e-4)
    assert theirs["sphere"]["area"] == pytest.approx(region.area())
    for measure in region, bq.Region(np.fliplr(BAND), names=["lat", "lon"]):
        s = bq.fit(table, "t", measure)
        assert s.integral().mean == pytest.approx(theirs["mean"])
        assert "on the sphere" in s.report()
    flat = bq.Region(BAND, names=["lon", "lat"], on_sphere=False)
    assert bq.integrate(table, "t", flat).mean == pytest.approx(-1.25)
    with pytest.warns(bq.BquadWarning, match="degrees"):
        bq.fit(table, "t", bq.Region(BAND))


@pytest.mark.filterwarnings("ignore::bquad.BquadWarning")
def test_a_slip_is_named_as_in_the_program(tmp_path, square):
    table = pd.DataFrame(np.asarray(bq.sobol_design(square, 60)), columns=["a", "b"])
    table["y"] = np.exp(table.a) + table.b
    table.loc[41, "y"] *= 1000
    ours = bq.integrate(table, "y", square)
    theirs = program(tmp_path, table, "--measure", "uniform(0,1)")
    assert (ours.mean, ours.sd) == pytest.approx((theirs["mean"], theirs["sd"]))
    assert [each.rows for each in ours.warnings if each.code == "slip"] == [(41,)]
    assert [each["rows"] for each in theirs["warnings"] if each["code"] == "slip"] == [[42]]


@pytest.mark.parametrize(
    "work",
    [
        "bq.fit(x[:30], y[:30], box)",
        "bq.fit(x, y, box)",
        "bq.fit(x, y, box, progress=lambda stage, fraction: time.sleep(0.01))",
        "bq.integrate(lambda p: time.sleep(1000), box)",
        "bq.integrate(lambda p: sum(range(10**5)) * p[0], box)",
    ],
)
def test_python_exits_while_a_daemon_thread_works(work):
    script = f"""
import threading, time, warnings, bquad as bq, numpy as np
warnings.simplefilter("ignore")
box = bq.Uniform(0, [1, 1, 1])
x = np.asarray(bq.sobol_design(box, 1500))
y = np.abs(np.sin(9 * x)).prod(axis=1)
def work():
    while True:
        {work}
class SlowToGo:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
time.keeps_the_interpreter_exiting = SlowToGo()
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
