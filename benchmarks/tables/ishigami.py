"""The worst error among Ishigami's six Sobol indices: ours from 128 rows, and SALib's.

Usage: ishigami.py BQUAD_INTEGRATE FIRST_SEED SEEDS
"""

import io
import json
import subprocess
import sys

import numpy as np
from designs import latin_hypercube
from marginals import Array
from SALib.analyze import sobol as analysis
from SALib.sample import sobol as sampling
from scipy.stats import qmc

A, B = 7.0, 0.1
# The variances of the terms in x1, in x2, and in x1 and x3 together.
V1, V2, V13 = (1 + B * np.pi**4 / 5) ** 2 / 2, A**2 / 8, 8 * B**2 * np.pi**8 / 225
INDICES = np.array([V1, V2, 0, V1 + V13, V2, V13]) / (V1 + V2 + V13)
PROBLEM = {"num_vars": 3, "names": ["x1", "x2", "x3"], "bounds": 3 * [[-np.pi, np.pi]]}
GOAL = 0.01
ROWS = 128


def ishigami(x: Array) -> Array:
    values: Array = np.sin(x[:, 0]) * (1 + B * x[:, 2] ** 4) + A * np.sin(x[:, 1]) ** 2
    return values


def our_error(program: str, unit_points: Array) -> float:
    x = np.pi * (2 * unit_points - 1)
    table = io.StringIO()
    np.savetxt(table, np.column_stack([x, ishigami(x)]))
    command = [program, "-", "--measure", f"uniform({-np.pi},{np.pi})", "--sensitivity", "--json"]
    output = subprocess.check_output(command, input=table.getvalue(), text=True)
    inputs = json.loads(output)["sensitivity"]
    found = [each[order]["value"] for order in ("first", "total") for each in inputs]
    return float(np.abs(found - INDICES).max())


def salib_error(base_points: int, seed: int) -> float:
    y = ishigami(sampling.sample(PROBLEM, base_points, calc_second_order=False, seed=seed))
    found = analysis.analyze(PROBLEM, y, calc_second_order=False, num_resamples=2)
    return float(np.abs(np.concatenate([found["S1"], found["ST"]]) - INDICES).max())


def show(name: str, runs: int, errors: list[float]) -> None:
    within = f"{sum(error <= GOAL for error in errors)}/{len(errors)}"
    print(f"{name:24}{runs:7}{np.median(errors):10.1e}{max(errors):10.1e}{within:>13}", flush=True)


def main() -> None:
    program = sys.argv[1]
    seeds = range(int(sys.argv[2]), int(sys.argv[2]) + int(sys.argv[3]))
    print(f"{'':24}{'runs':>7}{'median':>10}{'worst':>10}{f'within {GOAL}':>13}")
    designs = {
        "Sobol": [qmc.Sobol(3, seed=seed).random(ROWS) for seed in seeds],
        "Latin hypercube": [latin_hypercube(np.random.default_rng(s), ROWS, 3) for s in seeds],
        "random": [np.random.default_rng(seed).random((ROWS, 3)) for seed in seeds],
    }
    for name, each in designs.items():
        show(f"bquad, {name}", ROWS, [our_error(program, points) for points in each])
    for base_points in 2 ** np.arange(8, 14):
        show("SALib", 5 * base_points, [salib_error(int(base_points), seed) for seed in seeds])


if __name__ == "__main__":
    main()
