"""The filter's yield by ngspice, against Monte Carlo on the circuit's transfer function."""

import json
import math
import random
import subprocess
from pathlib import Path

from support import PROGRAMS, RunnerTest

# Each output's frequency and limits.
SPECIFICATIONS = {
    "passband": (500, -0.5, math.inf),
    "corner": (1000, -3.76, -2.26),
    "stopband": (5000, -math.inf, -27),
}


def gain(hertz: float, r1: float, r2: float, c1: float, c2: float) -> float:
    s = 2j * math.pi * hertz
    return -20 * math.log10(abs(1 + s * c2 * (r1 + r2) + s * s * r1 * r2 * c1 * c2))


class Filter(RunnerTest):
    def test_yield(self) -> None:
        example = Path(__file__).parents[2] / "examples/filter/run"
        output = subprocess.check_output([example, PROGRAMS / "bquad-run", self.table, "--json"])
        found = json.loads(output)["yield"]
        for row in self.rows():
            values = [float(row[part]) for part in ("r1", "r2", "c1", "c2")]
            for name, (hertz, _, _) in SPECIFICATIONS.items():
                self.assertAlmostEqual(float(row[name]), gain(hertz, *values), delta=0.001)

        draws, normal = 400_000, random.Random(1).gauss
        parts = [(11254, 37.5), (11254, 37.5), (20e-9, 0.667e-9), (10e-9, 0.333e-9)]
        misses = [0, 0, 0, 0]
        for _ in range(draws):
            values = [normal(*part) for part in parts]
            missed = [not low < gain(f, *values) < high for f, low, high in SPECIFICATIONS.values()]
            misses = [sum(pair) for pair in zip(misses, [*missed, any(missed)], strict=True)]
        self.assertEqual([limit["target"] for limit in found["limits"]], [*SPECIFICATIONS])
        for count, answer in zip(misses, [*found["limits"], found], strict=True):
            slack = 3 * math.sqrt(count) / draws
            self.assertLess(answer["lower"] - slack, 1 - count / draws)
            self.assertGreater(answer["upper"] + slack, 1 - count / draws)
        self.assertLess(found["upper"] - found["lower"], 0.1 * misses[-1] / draws)
