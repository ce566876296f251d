"""Times bquad and its peers on the same work, on one core, and prints the ratios.

Usage: compare.py PROGRAM PATTERN, where the pattern picks rows by their names.
"""

import json
import os
import re
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass

# Before the peers are imported, since they size their thread pools then.
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
os.environ["OMP_NUM_THREADS"] = "1"

import peers  # noqa: E402

BOREHOLE_MEAN = 77.6513166


@dataclass
class Row:
    benchmark: str
    peer: str
    set_up: Callable[[], peers.Work]
    # How far the answers may differ; None for random draws, which cannot be compared.
    tolerance: float | None


ROWS = [
    Row("means/mc/N=1000", "JAX", peers.jax_monte_carlo, 5e-3),
    Row("means/fft/N=1000", "SciPy cubic", peers.scipy_ffbq, 1e-6),
    Row("likelihood/N=1000", "GPyTorch", peers.gpytorch_likelihood, 1e-4),
    Row("likelihood/N=1000", "scikit-learn", peers.sklearn_likelihood, 1e-4),
    Row("borehole/N=256", "Emukit", lambda: peers.emukit_borehole(256), 0.05),
    Row("borehole/N=1024", "Emukit", lambda: peers.emukit_borehole(1024), 0.01),
    Row("ssbq/N=200000", "JAX", peers.jax_ssbq, 1e-8),
    Row("rff/n=20000", "JAX", peers.jax_rff, None),
    Row("square/ciq/n=4096", "GPyTorch CIQ", peers.gpytorch_ciq, None),
    Row("square/ciq-64/n=4096", "GPyTorch CIQ", lambda: peers.gpytorch_ciq(64), None),
    Row("square/pciq/n=4096", "GPyTorch CIQ", peers.gpytorch_ciq, None),
    Row("square/nufft/n=4096", "GPyTorch CIQ", peers.gpytorch_ciq, None),
    Row("lattice/N=1048576", "QMCPy", peers.qmcpy_lattice, None),
    Row("nufft/type=1", "FINUFFT", lambda: peers.finufft_transform(1), 1e-2),
    Row("nufft/type=2", "FINUFFT", lambda: peers.finufft_transform(2), 1e-8),
]


def time_peer(work: peers.Work) -> tuple[float, float]:
    """The best of up to five runs, which leaves out the compiling and warming of the first."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 8:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def time_bquad(program: str, benchmark: str) -> tuple[float, float]:
    """The best of five runs, as for the peer."""
    flags = [f"filter=^{benchmark}/", "format=json", "repetitions=5", "min_time=0.1"]
    command = [program, *(f"--benchmark_{flag}" for flag in flags)]
    rows = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["benchmarks"]
    result = min(rows[:5], key=lambda row: row["real_time"])
    return result["real_time"] / 1000, result["answer"]


def main() -> None:
    warnings.simplefilter("ignore")
    print(f"{'work':22}{'peer':14}{'peer s':>9}{'bquad s':>10}{'ratio':>8}  answers")
    for row in (row for row in ROWS if re.search(sys.argv[2], row.benchmark)):
        their_time, theirs = time_peer(row.set_up())
        our_time, ours = time_bquad(sys.argv[1], row.benchmark)
        if row.tolerance is not None and not abs(theirs - ours) <= row.tolerance:
            sys.exit(f"{row.benchmark}: {row.peer} answers {theirs}, but bquad {ours}")
        note = "" if row.tolerance is None else f"differ by {abs(theirs - ours):.0e}"
        if row.benchmark.startswith("borehole"):
            errors = [abs(answer / BOREHOLE_MEAN - 1) for answer in (theirs, ours)]
            note = f"relative errors {errors[0]:.1e} and {errors[1]:.1e}"
        if row.benchmark.startswith("lattice"):
            note = f"half-widths {theirs:.1e} and {ours:.1e}"
        times = f"{their_time:9.4f}{our_time:10.5f}{their_time / our_time:8.1f}"
        print(f"{row.benchmark:22}{row.peer:14}{times}  {note}", flush=True)


if __name__ == "__main__":
    main()
