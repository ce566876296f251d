"""Runs PyVBMC and log_evidence on the same posteriors, on one thread, and prints both results.

Usage: evidence.py BQUAD_ACCURACY SEEDS

benchmarks/run gives it five seeds. PyVBMC takes up to three minutes for each run.
"""

import math
import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

# Before NumPy is imported, since it sizes its thread pool then.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402
from pyvbmc import VBMC  # noqa: E402

HARES = "30 47.2 70.2 77.4 36.3 20.6 18.1 21.4 22 25.4 27.1 40.3 57 76.6 52.3 19.5 11.2 7.6 14.6"
LYNX = "4 6.1 9.8 35.2 59.4 41.7 19 13 8.3 9.1 7.4 8 12.3 19.5 45.7 51.1 29.7 15.8 9.7"
PELTS = np.array([f"{HARES} 16.2 24.7".split(), f"{LYNX} 10.1 8.6".split()], dtype=float).T


def valley(t: Any) -> float:
    a, b = 3 * t[::2], 3 * t[1::2]
    return -float(np.sum(((a - 1) / 0.5) ** 2 + ((b - a**2) / 0.2) ** 2)) / 2


def two_peaks(t: Any) -> float:
    def peak(share: float, centre: float, sd: float) -> Any:
        return math.log(share / (2 * math.pi * sd**2)) - np.sum((t - centre) ** 2) / (2 * sd**2)

    return float(np.logaddexp(peak(0.6, 0.8, 0.15), peak(0.4, -0.7, 0.1)))


def heavy_tails(t: Any) -> float:
    return -2 * float(np.sum(np.log1p(((t - np.linspace(-0.4, 0.4, 5)) / 0.1) ** 2 / 3)))


def island(t: Any) -> float:
    radius = float(np.linalg.norm(t - 0.5))
    return -(radius**2) / (2 * 0.15**2) if radius < 0.6 else -1e300


def predator_and_prey(t: Any) -> float:
    p = np.array([0.7, 0.03, 0.7, 0.03, 30, 5, 0.3, 0.3]) * np.exp(t)
    steps = 20

    def change(y: Any) -> Any:
        return y * np.array([p[0] - p[1] * y[1], p[3] * y[0] - p[2]]) / steps

    y, sds, total = p[4:6], p[6:], 0.0
    for counts in PELTS:
        total -= np.sum((np.log(counts / y) / sds) ** 2 / 2 + np.log(sds)) + math.log(2 * math.pi)
        for _ in range(steps):
            k1 = change(y)
            k2 = change(y + k1 / 2)
            k3 = change(y + k2 / 2)
            y = y + (k1 + 2 * k2 + 2 * k3 + change(y + k3)) / 6
    return float(total) if math.isfinite(total) else -1e100


Likelihood = Callable[[Any], float]

# As in problems/posteriors.hpp: the dimension, the budget, the log-likelihood and ln Z.
PROBLEMS: dict[str, tuple[int, int, Likelihood, float]] = {
    "curved valley": (4, 300, valley, -9.369),
    "two peaks": (2, 200, two_peaks, -2.422),
    "heavy tails": (5, 350, heavy_tails, -11.361),
    "hares and lynx": (8, 500, lambda t: predator_and_prey(t / 2), -12.613),
    "the same, vague prior": (8, 1000, lambda t: predator_and_prey(1.5 * t), -20.680),
    "island": (3, 250, island, -6.094),
}


def run_vbmc(dimension: int, budget: int, likelihood: Likelihood, seed: int) -> tuple[float, float]:
    """Its ln Z, and its time less that of the likelihood."""
    spent = 0.0

    def log_joint(t: Any) -> float:
        nonlocal spent
        start = time.perf_counter()
        value = likelihood(t.ravel())
        spent += time.perf_counter() - start
        return value - float(np.sum(t**2) + dimension * math.log(2 * math.pi)) / 2

    np.random.seed(seed)
    ones = np.ones((1, dimension))
    options = {"max_fun_evals": budget, "display": "off"}
    start = time.perf_counter()
    vbmc = VBMC(log_joint, 0 * ones, -np.inf * ones, np.inf * ones, -ones, ones, options=options)
    return float(vbmc.optimize()[1]["elbo"]), time.perf_counter() - start - spent


def main() -> None:
    warnings.simplefilter("ignore")
    program, seeds = sys.argv[1], int(sys.argv[2])
    table = subprocess.check_output([program, "posteriors", "0", str(seeds)], text=True)
    ours = {line[:24].strip(): line[24:].split() for line in table.splitlines()}
    print(f"{'':24}{'bquad error':>12}{'seconds':>9}{'PyVBMC error':>14}{'seconds':>9}{'ratio':>7}")
    for name, (dimension, budget, likelihood, truth) in PROBLEMS.items():
        error, seconds = float(ours[name][0]), float(ours[name][6])
        try:
            runs = [run_vbmc(dimension, budget, likelihood, seed) for seed in range(seeds)]
            their_error = statistics.median(abs(mean - truth) for mean, _ in runs)
            their_seconds = statistics.median(each for _, each in runs)
            theirs = f"{their_error:14.1e}{their_seconds:9.1f}{their_seconds / seconds:7.0f}"
        except Exception as failure:
            theirs = f"  stops with {type(failure).__name__}"
        print(f"{name:24}{error:12.1e}{seconds:9.2f}{theirs}", flush=True)


if __name__ == "__main__":
    main()
