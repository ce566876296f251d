"""The file that holds tables of a simulator or a population, the truth about its output, and what
scikit-learn's Gaussian process makes of each table."""

import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from simulator_kinds import Array
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

Record = dict[str, Any]

TEST_RUNS = 200


def peer_predictions(design: Array, test: Array) -> Record:
    """By a Matern 5/2 kernel with a lengthscale for each input, and noise."""
    x = design[:, :-1]
    centre, spread = x.mean(axis=0), x.std(axis=0)
    lengths = np.full(x.shape[1], np.sqrt(x.shape[1]))
    kernel = ConstantKernel() * Matern(lengths, nu=2.5) + WhiteKernel(0.1, (1e-8, 10))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a lengthscale often ends at its bound
        process = GaussianProcessRegressor(kernel, normalize_y=True)
        process.fit((x - centre) / spread, design[:, -1])
    mean, sd = process.predict((test[:, :-1] - centre) / spread, return_std=True)
    return {"mean": mean.tolist(), "sd": sd.tolist()}


def record(kind: str, name: str, values: Array, designs: list[Array], test: Array) -> Record:
    """`values` are the output's whole law. A table has the inputs, and then the value."""
    # Just under a value, so that an output of whole numbers is never at the threshold.
    threshold = float(np.quantile(values, 0.9, method="inverted_cdf") - 1e-3 * values.std())
    return {
        "kind": kind,
        "name": name,
        "mean": float(values.mean()),
        "sd": float(values.std()),
        "q95": float(np.quantile(values, 0.95, method="inverted_cdf")),
        "threshold": threshold,
        "above": float((values > threshold).mean()),
        "designs": [each.tolist() for each in designs],
        "test": test.tolist(),
        "peer": [peer_predictions(each, test) for each in designs],
    }


def write_records(path: Path, records: list[Record]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cases": records}, allow_nan=False) + "\n")
