"""Gives ProbNum's multilevel quadrature and bquad-integrate the same runs of an elliptic equation.

Usage: multilevel.py BQUAD_INTEGRATE FIRST_SEED SEEDS

The equation is -(k u')' = 1 on (0, 1), with u = 0 at both ends and ln k a sum of cosines whose
amplitudes are uniform. The value is the integral of u by linear elements. The designs are nested,
since ProbNum needs the difference of two levels at each point.
"""

import itertools
import json
import statistics
import subprocess
import sys
from typing import Any

import numpy as np
from probnum.quad import multilevel_bayesquad_from_data
from probnum.randprocs.kernels import ExpQuad
from scipy.stats import qmc

CELLS = (8, 32, 128)
# The number of uncertain amplitudes, and the runs on each mesh.
CASES = ((1, (12, 6, 3)), (2, (38, 15, 3)), (3, (64, 16, 8)), (4, (128, 32, 8)))
LENGTHSCALES = np.geomspace(0.2, 50, 25)
JITTER = 1e-8  # ProbNum's own


def solve(x: Any, cells: int) -> Any:
    middles = (np.arange(cells) + 0.5) / cells
    orders = np.arange(1, x.shape[1] + 1)[:, None]
    resistances = np.exp(-x @ (np.cos(np.pi * orders * middles) / orders))
    hottest = resistances @ middles / resistances.sum(axis=1)
    return np.mean((middles - hottest[:, None]) ** 2 * resistances, axis=1)


def true_mean(dimension: int) -> float:
    nodes, weights = np.polynomial.legendre.leggauss(12)
    points = np.array(list(itertools.product(nodes, repeat=dimension)))
    masses = np.prod(list(itertools.product(weights / 2, repeat=dimension)), axis=1)
    return float(masses @ solve(points, CELLS[-1]))


def likeliest_kernel(x: Any, y: Any) -> Any:
    """ProbNum fits no lengthscale, so this does what a careful user would."""

    def loss(kernel: Any) -> float:
        gram = kernel.matrix(x) + JITTER * np.eye(len(y))
        return float(len(y) * np.log(y @ np.linalg.solve(gram, y)) + np.linalg.slogdet(gram)[1])

    return min((ExpQuad(x.shape[1:], lengthscales=each) for each in LENGTHSCALES), key=loss)


def by_probnum(designs: list[Any], tuned: bool) -> tuple[float, float, float]:
    steps = [
        solve(x, CELLS[level]) - (solve(x, CELLS[level - 1]) if level else 0)
        for level, x in enumerate(designs)
    ]
    ones = np.ones(designs[0].shape[1])
    integral, _ = multilevel_bayesquad_from_data(
        tuple(designs),
        tuple(steps),
        tuple(map(likeliest_kernel, designs, steps)) if tuned else None,
        domain=(-ones, ones),
    )
    mean, sd = (float(each) / 2 ** len(ones) for each in (integral.mean, integral.std))
    return mean, mean - 1.96 * sd, mean + 1.96 * sd


def by_bquad(program: str, designs: list[Any]) -> tuple[float, float, float]:
    lines = [",".join([f"x{axis}" for axis in range(designs[0].shape[1])] + ["cells", "y"])]
    for cells, x in zip(CELLS, designs, strict=True):
        rows = np.column_stack([x, np.full(len(x), cells), solve(x, cells)])
        lines += [",".join(map(repr, row)) for row in rows.tolist()]
    command = [program, "-", "--measure", "uniform(-1,1)", "--level", "cells", "--json"]
    result = json.loads(subprocess.check_output(command, input="\n".join(lines), text=True))
    return result["mean"], result["lower"], result["upper"]


def main() -> None:
    program, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    names = ("bquad", "ProbNum", "ProbNum, tuned")
    print(
        f"{'Median error, and holds':24}" + "".join(f"{n:>20}" for n in names) + f"{'ratios':>16}"
    )
    for dimension, runs in CASES:
        truth = true_mean(dimension)
        results = []
        for seed in range(first, first + count):
            x = 2 * qmc.Sobol(dimension, seed=seed).random_base2(7) - 1
            designs = [x[:each] for each in runs]
            results.append(
                (by_bquad(program, designs), by_probnum(designs, False), by_probnum(designs, True))
            )
        line = f"{f'd = {dimension}, {runs}':24}"
        errors = []
        for trials in zip(*results, strict=True):
            errors.append(statistics.median(abs(mean / truth - 1) for mean, _, _ in trials))
            held = sum(lower <= truth <= upper for _, lower, upper in trials)
            line += f"{errors[-1]:13.1e}{held:4}/{count:<2}"
        print(f"{line}{errors[1] / errors[0]:8.1f}{errors[2] / errors[0]:8.1f}", flush=True)


if __name__ == "__main__":
    main()
