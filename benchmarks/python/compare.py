"""What Python adds to a fit of 256 points, and what bquad adds to NumPy's import.

Usage: compare.py PROGRAM, where the program is fit.cpp. Times are the processor's, on one thread.
"""

import statistics
import subprocess
import sys
import time
import warnings

import bquad
import numpy as np
import pandas as pd
from scipy import stats

REPEATS = 9

IMPORT = "import time, numpy; t = time.perf_counter(); import bquad; print(time.perf_counter() - t)"


def fit_times(program: str, problem: str) -> tuple[float, float]:
    """From C++ and then from Python, which is given a data frame and SciPy's distributions."""
    head, lower, upper, *rows = subprocess.check_output([program, problem], text=True).splitlines()
    seconds, expected = map(float, head.split())
    bounds = zip(np.loadtxt([lower]), np.loadtxt([upper]), strict=True)
    inputs = {f"x{axis}": stats.uniform(a, b - a) for axis, (a, b) in enumerate(bounds)}
    table = pd.DataFrame(np.loadtxt(rows), columns=[*inputs, "y"])
    start = time.process_time()
    mean = bquad.fit(table, "y", inputs).integral().mean
    taken = time.process_time() - start
    if mean != expected:
        sys.exit(f"{problem}: Python found {mean!r}, and C++ {expected!r}")
    return seconds, taken


def main() -> None:
    warnings.simplefilter("ignore", bquad.BquadWarning)
    for problem in "borehole", "smooth":
        pairs = [fit_times(sys.argv[1], problem) for _ in range(REPEATS)]
        cpp, python = map(statistics.median, zip(*pairs, strict=True))
        print(f"{problem}: C++ {cpp:.3f} s, Python {python:.3f} s, ratio {python / cpp:.3f}")
    times = [float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(REPEATS)]
    print(f"import, after NumPy's: {statistics.median(times):.3f} s of wall time")


if __name__ == "__main__":
    main()
