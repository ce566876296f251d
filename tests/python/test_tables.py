"""Arrays, lists and data frames, and the names that come with them."""

import copy
import pickle

import bquad as bq
import numpy as np
import pandas as pd
import pytest
from scipy import stats


def test_every_layout_gives_the_same_result(square):
    x = np.round(1024 * bq.sobol_design(square, 24)) / 1024  # exact in single precision
    y = np.round(1024 * np.exp(x[:, 0] * x[:, 1])) / 1024
    expected = bq.integrate(x, y, square)
    frozen = x.copy()
    frozen.flags.writeable = False
    for same_x, same_y in [
        (np.asfortranarray(x), y[:, None]),
        (np.repeat(x, 2, axis=1)[:, ::2], np.repeat(y, 3)[::3]),
        (x[::-1].copy()[::-1], y[::-1].copy()[::-1]),
        (x.astype(np.float32), y.astype(">f8")),
        (x.tolist(), tuple(y)),
        (frozen, np.ma.array(y)),
        (pd.DataFrame(x), pd.Series(y)),
        (pd.DataFrame(x, columns=["a", "b"]).convert_dtypes(), pd.DataFrame({"y": y})),
        ({"a": x[:, 0], "y": y, "b": list(x[:, 1])}, "y"),
        (np.rec.fromarrays([*x.T, y], names="a,b,y"), "y"),
    ]:
        found = bq.integrate(same_x, same_y, square)
        assert (found.mean, found.sd) == (expected.mean, expected.sd)


def test_one_input_may_be_flat_and_so_may_one_point(square):
    x = np.arange(20)
    line = bq.fit(x, 2 * x, stats.uniform(0, 19))
    assert line.integral().mean == pytest.approx(19)
    assert line.predict([1, 2.5]).mean == pytest.approx([2, 5])
    points = bq.sobol_design(square, 16)
    assert bq.fit(points, points @ [1, 2], square).predict([0.5, 0.25]).mean == pytest.approx([1])


def test_names_carry_through(runs, inputs):
    runs["note"] = "not an input"
    s = bq.fit(runs[runs.columns[::-1]], "stress", inputs)
    assert s.integral().mean == pytest.approx(54)
    shares = {"load": 25 / 49, "gap": 12 / 49, "metal": 12 / 49}
    for found in s.sensitivity().first, s.sensitivity().total, s.shapley():
        assert {k: q.value for k, q in dict(found).items()} == pytest.approx(shares, abs=0.01)
        assert found[1] is found["gap"]
    effects = s.main_effect("metal", ["brass", "steel"])
    assert [effect.value for effect in effects] == pytest.approx([60, 52], abs=0.01)
    assert s.predict({"metal": "brass", "gap": 2, "load": 41}).mean == pytest.approx([61])
    assert s.predict([[41, 2, "brass"], [41, 2, 0]]).mean == pytest.approx([61, 53])
    assert s.predict(runs.iloc[3][::-1]).mean == pytest.approx([runs.stress[3]])
    assert list(s.x()["metal"]) == list(runs.metal)
    heavier = {**dict(reversed(inputs.items())), "load": stats.norm(42, 4)}
    assert s.integral(heavier).mean == pytest.approx(56)


def test_a_frame_names_the_inputs_of_a_measure_that_does_not(square):
    grid = pd.DataFrame({"dose": np.repeat([0.1, 0.9], 10), "time": np.tile(np.arange(10) / 9, 2)})
    model = bq.ModelChoice(kernel=bq.Rbf())
    with pytest.warns(bq.BquadWarning) as caught:
        e = bq.integrate(
            grid, grid.dose * grid.time, square, model=model, fixed_lengthscales={"dose": 3}
        )
    assert any("dose" in str(each.message) for each in caught)
    assert e.fit.lengthscales["dose"] == pytest.approx(3)


def test_several_outputs(runs, inputs):
    runs["twice"] = 2 * runs.stress
    for ys in ["stress", "twice"], runs[["stress", "twice"]]:
        assert bq.integrate_each(runs, ys, inputs)["twice"].mean == pytest.approx(108)
    assert bq.integrate_each(runs, runs[["stress"]].values, inputs)[0].mean == pytest.approx(54)


def test_rows_keep_their_names_and_nothing_else_does(inputs):
    x = bq.sobol_design(inputs, 8)
    plain = np.asarray(x)
    for same in (
        x,
        x.copy(),
        copy.deepcopy(x),
        pickle.loads(pickle.dumps(x)),
        x[:],
        x[plain[:, 0] > 0],
    ):
        assert [row["gap"] for row in same] == list(same["gap"]) == list(plain[:, 1])
    assert type(x + 1) is type(x[:, :2]) is np.ndarray
    assert type(x.sum()) is np.float64
    for other in x.T, x.reshape(3, 8), np.roll(x, 1, axis=1):
        with pytest.raises((KeyError, IndexError)):
            other["gap"]


def test_a_correlation_frame_is_matched_by_name():
    laws = {name: stats.norm() for name in "abc"}
    ranks = pd.DataFrame([[1, 0.8, 0], [0.8, 1, 0], [0, 0, 1]], list("cab"), list("cab"))
    found = pd.DataFrame(bq.sobol_design(bq.Copula(laws, ranks), 1024).to_dict()).corr("spearman")
    assert (found - ranks).abs().max(axis=None) < 0.02


def test_a_joint_measure_puts_each_name_in_its_column():
    field = bq.Region(pd.DataFrame({"east": [0, 2, 2, 0], "north": [5, 5, 6, 6]}))
    x = bq.sobol_design(bq.Joint(field, {"depth": stats.uniform(-9, 1)}, [2, 0]), 64)
    assert x.columns == ("north", "depth", "east")
    assert x.mean(axis=0) == pytest.approx([5.5, -8.5, 1], abs=0.05)
    assert field.area() == 2


@pytest.mark.parametrize(
    "spoil, complaint",
    [
        (lambda t: t.drop(columns="gap"), "no column 'gap'"),
        (lambda t: t.drop(columns="stress"), "no column 'stress'"),
        (lambda t: t.assign(metal="tin"), "'tin'.*'steel', 'brass'"),
        (lambda t: t.assign(metal=t.metal.mask(t.index == 2)), "finite"),
        (lambda t: t.assign(gap=t.gap.astype(str)), "gap.*real numbers"),
        (lambda t: t.assign(gap=t.gap + 1j), "gap.*real numbers"),
        (lambda t: t.assign(gap=pd.Timestamp("2024-03-01")), "gap.*real numbers"),
        (lambda t: t.assign(gap=t.gap.astype("Float64").mask(t.index == 2)), "finite|missing"),
        (lambda t: t.assign(stress=np.inf), "finite"),
        (lambda t: pd.concat([t, t.gap], axis=1), "all differ"),
        (lambda t: {**t, "gap": [1, 2]}, "lengths"),
        (lambda t: t[:0], "empty"),
    ],
)
def test_a_bad_table_is_refused(runs, inputs, spoil, complaint):
    with pytest.raises(ValueError, match=complaint):
        bq.fit(spoil(runs), "stress", inputs)


def test_what_would_be_silently_wrong_is_refused(runs, inputs):
    with pytest.raises(ValueError, match="different orders"):
        bq.fit(runs, runs.stress.sort_values(), inputs)
    with pytest.raises(ValueError, match="finite"):
        bq.fit(runs, np.ma.masked_greater(runs.stress.values, 60), inputs)
    with pytest.raises(ValueError, match="one of the measure's inputs"):
        bq.fit(runs, "gap", inputs)
    swapped = bq.marginal.categorical({"brass": 1, "steel": 3})
    with pytest.raises(ValueError, match="in that order"):
        bq.fit(runs, "stress", inputs).integral({**inputs, "metal": swapped})
