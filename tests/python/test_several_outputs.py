"""Several outputs and scenarios, by name, against closed forms."""

import pickle

import bquad as bq
import numpy as np
import pytest
from scipy import stats


@pytest.fixture
def table(runs):
    runs["slack"] = 3 - runs.gap
    return runs


def test_scenarios_take_names_and_labels(runs, inputs):
    fit = bq.fit(runs, "stress", inputs)
    brass = fit.given("metal", "brass")
    assert brass.integral().mean == pytest.approx(60, abs=1e-3)
    assert brass.spread().value == pytest.approx(37**0.5, abs=0.02)
    assert "stress given metal = brass" in repr(brass)
    assert "stress given metal = brass" in brass.report()
    heavier = {**inputs, "load": stats.norm(41, 5)}
    assert brass.under(heavier).integral().mean == pytest.approx(61, abs=1e-3)
    assert fit.difference(heavier, inputs).mean == pytest.approx(1, abs=1e-4)
    again = pickle.loads(pickle.dumps(brass.under(heavier)))
    assert again.integral().mean == pytest.approx(61, abs=1e-3)
    assert fit.draws(runs[:3], 5) == pytest.approx(np.tile(runs.stress[:3], (5, 1)), abs=0.01)

    shares = fit.sensitivity({"design": ["gap", "metal"], "use": [0]})
    assert shares.first["design"].value == pytest.approx(24 / 49, abs=0.01)
    assert fit.sensitivity([["load", "gap"]]).total.keys() == ("load+gap",)
    with pytest.raises(ValueError, match="gap' is held at 5"):
        fit.given("gap", 5)
    with pytest.raises(ValueError, match="must be lists of inputs"):
        fit.sensitivity(["load", "gap"])


def test_outputs_are_found_by_name(table, inputs):
    outputs = bq.fit_outputs(table, "s*", inputs)
    assert outputs.keys() == ("stress", "slack")
    assert [each.integral().mean for each in outputs] == pytest.approx([54, 1], abs=1e-3)
    assert outputs[-1].y() == pytest.approx(table.slack)
    limits = {"lower": {"slack": 0.5}, "upper": [None, 1.5]}
    assert outputs.probability_within(**limits).value == pytest.approx(0.5, abs=1e-3)
    assert outputs.probabilities_within(**limits)["stress"].value == 1
    # With brass, this is the load and 26.
    total = outputs.derived(lambda run: run["stress"] + 6 * run["slack"]).given("metal", "brass")
    assert total.quantile(0.5).value == pytest.approx(66, abs=0.02)
    assert outputs.draws(table[:4], 3).shape == (2, 3, 4)

    with pytest.raises(ValueError, match="no column 'day\\*'"):
        bq.fit_outputs(table, "day*", inputs)
    with pytest.raises(ValueError, match="limit on 'strain'"):
        outputs.probability_within({"strain": 0})
    with pytest.raises(ZeroDivisionError):
        outputs.derived(lambda run: 1 / 0)
    with pytest.raises(bq.Unsupported, match="derived output"):
        pickle.dumps(total)


def test_a_curve_is_saved_with_its_names(table, inputs, tmp_path):
    days = {f"day{day}": table.load * np.exp(-table.gap * day / 20) for day in range(1, 21)}
    curve = bq.fit_outputs(table, days, inputs)
    assert "shared components" in curve["day10"].members()[0].name
    exact = 40 * (np.exp(-0.5) - np.exp(-1.5))
    assert curve["day10"].integral().mean == pytest.approx(exact, rel=1e-3)
    curve.save(tmp_path / "curve.bquad")
    for again in bq.load(tmp_path / "curve.bquad"), pickle.loads(pickle.dumps(curve)):
        assert again.keys() == curve.keys()
        held = [each.given("metal", "steel")["day10"].integral().mean for each in (again, curve)]
        assert held[0] == held[1]
    assert "day10" in curve["day10"].report()
