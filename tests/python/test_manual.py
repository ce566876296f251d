"""Runs the Python in each page, in order and in one namespace."""

import re
from pathlib import Path

import bquad as bq
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


def run(page):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.M)
    assert blocks
    names = {}
    for block in blocks:
        exec(compile(block, page, "exec"), names)
    return names


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_packages_readme(capsys):
    run("examples/python/README.md")
    assert "Estimate" in capsys.readouterr().out


@pytest.mark.filterwarnings("default")
def test_the_manual():
    """The three libraries' answers are held to the Ishigami function's closed forms."""
    names = run("docs/python.md")
    assert names["emukit_mean"] == pytest.approx(3.5, abs=0.1)
    assert names["salib_total"] == pytest.approx([0.5576, 0.4424, 0.2437], abs=0.05)
    assert names["mean"].mean == pytest.approx(3.5, abs=0.01)
    assert [q.value for q in names["total"]] == pytest.approx([0.5576, 0.4424, 0.2437], abs=0.01)
    assert Path("report.html").read_text().startswith("<!DOCTYPE html>")


@pytest.mark.filterwarnings("default")
def test_the_epidemic():
    """The curve and the chosen design are held to many runs of the simulator itself."""
    names = run("docs/curves.md")
    x = np.array(bq.sobol_design(names["inputs"], 4096, seed=1))
    truth = names["infected"](*x.T).mean(axis=0)
    assert np.abs(names["mean"] - truth).max() < 0.01 * truth.max()
    assert min(lower for lower, _ in names["band"]) > 0
    peaks = names["infected"](x[:, 0], x[:, 1], names["cut"]).max(axis=1)
    assert np.mean(peaks > 200_000) == pytest.approx(0.05, abs=0.015)
