import bquad as bq
import numpy as np
import pandas as pd
import pytest
from scipy import stats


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
