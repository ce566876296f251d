import runpy
from pathlib import Path

import bquad as bq
import numpy as np
import pandas as pd
import pytest
from scipy import stats


@pytest.fixture(autouse=True)
def every_page_is_parsed(monkeypatch):
    check = runpy.run_path(Path(__file__).parents[1] / "scripts/markup.py")["check"]

    def checked(make):
        def page(*arguments):
            made = make(*arguments)
            check(made)
            return made

        return page

    for name in "surrogate_page", "evidence_page":
        monkeypatch.setattr(bq._core, name, checked(getattr(bq._core, name)))


@pytest.fixture(scope="session")
def inputs():
    return {
        "load": stats.norm(40, 5),
        "gap": stats.uniform(1, 2),
        "metal": bq.marginal.categorical({"steel": 0.75, "brass": 0.25}),
    }


@pytest.fixture
def runs(inputs):
    """The stress has the mean 40 + 12 + 2, and the variance 25 + 12 + 12."""
    table = pd.DataFrame(bq.sobol_design(inputs, 48).to_dict())
    table["stress"] = table.load + 6 * table.gap + np.where(table.metal == "brass", 8, 0)
    return table


@pytest.fixture(scope="session")
def square():
    return bq.Uniform(0, [1, 1])
