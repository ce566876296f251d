"""Usage: simulators.py FILE FIRST_SEED SEEDS

Writes each simulator of each seed, with four designs, 200 more runs, and the truth about its
output."""

import sys
from pathlib import Path

import numpy as np
from outputs import TEST_RUNS, Record, record, write_records
from scipy import special
from scipy.stats import qmc
from simulator_kinds import KINDS, Array, Law, Rng, Simulator

TRUTH_RUNS = 2**18


def inputs(laws: list[Law], uniform: Array) -> Array:
    """With an input in each row."""
    rows = []
    for (name, a, b), u in zip(laws, uniform.T, strict=True):
        if name == "uniform":
            rows.append(a + (b - a) * u)
        else:
            normal = a + b * special.ndtri(np.clip(u, 1e-12, 1 - 1e-12))
            rows.append(np.exp(normal) if name == "lognormal" else normal)
    return np.array(rows)


def simulate(kind: str, name: str, simulator: Simulator, rng: Rng) -> Record:
    size = len(simulator.laws)

    def table(uniform: Array) -> Array:
        x = inputs(simulator.laws, uniform)
        return np.vstack([x, simulator.run(x, rng)]).T

    rows = simulator.rows
    designs = [
        qmc.LatinHypercube(size, seed=rng).random(rows),
        qmc.LatinHypercube(size, seed=rng).random(rows),
        qmc.Halton(size, seed=rng).random(rows),
        rng.random((rows, size)),
    ]
    values = table(qmc.Sobol(size, seed=rng).random(TRUTH_RUNS))[:, -1]
    parts = values.reshape(8, -1).mean(axis=1)
    return {
        "measures": [f"{law}({a},{b})" for law, a, b in simulator.laws],
        "mean_error": float(parts.std(ddof=1) / np.sqrt(parts.size)),
    } | record(
        kind, name, values, [table(each) for each in designs], table(rng.random((TEST_RUNS, size)))
    )


def main() -> None:
    first, count = int(sys.argv[2]), int(sys.argv[3])
    records = []
    for seed in range(first, first + count):
        rng = np.random.default_rng(seed)
        for kind, makers in KINDS.items():
            records += [simulate(kind, make.__name__, make(rng), rng) for make in makers]
    write_records(Path(sys.argv[1]), records)


if __name__ == "__main__":
    main()
