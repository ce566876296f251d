"""Saved and pickled fits, and the scikit-learn estimator."""

import copy
import json
import os
import pickle
import subprocess
from pathlib import Path

import bquad
import numpy as np
import pandas as pd
import pytest
import scipy.stats
from bquad import marginal
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

pytestmark = pytest.mark.filterwarnings("ignore::bquad.BquadWarning")


def fit_with(law):
    measure = {"load": law, "steel": marginal.categorical({"mild": 0.7, "hard": 0.3})}
    runs = pd.DataFrame(bquad.sobol_design(measure, 32).to_dict())
    runs["stress"] = np.sin(runs["load"]) + (runs["steel"] == "hard")
    return bquad.fit(runs, "stress", measure), measure


def check_same(again, fitted):
    point = {"steel": ["hard"], "load": [1.5]}
    assert again.integral().mean == fitted.integral().mean
    assert again.predict(point).upper == pytest.approx(fitted.predict(point).upper, abs=1e-9)
    assert repr(again) == repr(fitted)


def test_a_file_keeps_names_and_categories(tmp_path):
    fitted, _ = fit_with(marginal.gamma(3, 0.5))
    fitted.save(tmp_path / "fit.bquad")
    again = bquad.load(str(tmp_path / "fit.bquad"))
    check_same(again, fitted)
    check_same(pickle.loads(pickle.dumps(again)), fitted)
    assert "stress" in again.report()


def test_a_law_of_scipys_is_pickled_or_given_again(tmp_path):
    fitted, measure = fit_with(scipy.stats.logistic(1))
    check_same(pickle.loads(pickle.dumps(fitted)), fitted)
    check_same(copy.deepcopy(fitted), fitted)
    fitted.save(tmp_path / "fit.bquad")
    with pytest.raises(ValueError, match="give that measure"):
        bquad.load(tmp_path / "fit.bquad")
    check_same(bquad.load(tmp_path / "fit.bquad", measure), fitted)


def test_the_programs_and_python_read_each_others_files(tmp_path):
    def program(*flags):
        command = [os.environ["BQUAD_INTEGRATE"], *flags, "--json"]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout

    fitted, _ = fit_with(marginal.gamma(3, 0.5))
    fitted.save(tmp_path / "ours.bquad")
    result = json.loads(program("--load", "ours.bquad"))
    assert (result["target"], result["mean"]) == ("stress", pytest.approx(fitted.integral().mean))

    x = np.linspace(0, 4, 20)
    pd.DataFrame({"depth": x, "flow": x**2}).to_csv(tmp_path / "runs.csv", index=False)
    program("runs.csv", "--measure", "lebesgue(0,4)", "--save", "theirs.bquad")
    with pytest.warns(bquad.BquadWarning, match="multiply it by 4.0"):
        theirs = bquad.load(tmp_path / "theirs.bquad")
    assert theirs.predict({"depth": [3]}).mean == pytest.approx([9])


def test_a_pickle_is_not_loaded_as_a_file(tmp_path):
    (tmp_path / "fit.bquad").write_bytes(pickle.dumps(fit_with(marginal.normal(0, 1))[0]))
    with pytest.raises(ValueError, match="another kind"):
        bquad.load(tmp_path / "fit.bquad")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_regressor_passes_scikit_learns_checks():
    check_estimator(bquad.Regressor())


def test_the_regressor_in_a_pipeline():
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, (260, 2)) * [1, 1000]
    y = np.sin(4 * x[:, 0]) + x[:, 1] / 1000 + random.normal(0, 0.05, 260)
    pipeline = make_pipeline(StandardScaler(), bquad.Regressor())
    assert cross_val_score(pipeline, x[:60], y[:60], cv=3).min() > 0.9
    mean, sd = pipeline.fit(x[:60], y[:60]).predict(x[60:], return_std=True)
    assert 0.85 < np.mean(np.abs(mean - y[60:]) < 1.96 * sd) < 1


def test_the_regressors_measure_finds_its_columns():
    x = pd.DataFrame(np.random.default_rng(0).uniform(0, 1, (30, 2)), columns=["a", "b"])
    measure = {"b": marginal.uniform(0, 0.5), "a": marginal.uniform(0, 1)}
    regressor = bquad.Regressor(measure).fit(x, x["a"] + 4 * x["b"])
    assert regressor.surrogate_.integral().mean == pytest.approx(1.5)
    assert regressor.predict(x) == pytest.approx((x["a"] + 4 * x["b"]).to_numpy())


def test_pickles_from_the_first_release_open_whole():
    # Each object is stored beside what that release said of it.
    stored = pickle.loads((Path(__file__).parents[1] / "data/objects_0.1.0.pickle").read_bytes())
    for measure, design in stored["measures"]:
        assert np.allclose(bquad.sobol_design(measure, 4), design)
    for kernel, text in stored["kernels"]:
        assert repr(kernel) == text
    for estimate, interval, codes in stored["estimates"]:
        assert estimate.interval() == pytest.approx(interval)
        assert [warning.code for warning in estimate.warnings] == codes
        assert len(estimate.fit.lengthscales.columns) == 2 and "95%" in repr(estimate)
    assert set(stored["estimates"][-1][0].x["steel"]) == {"mild", "hard"}
