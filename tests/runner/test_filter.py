"""The filter's yield by ngspice, against Monte Carlo on the circuit's transfer function."""

import json
import math
import random
import subprocess
from pathlib import Path

from support import PROGRAMS, RunnerTest


def margin(r1: float, r2: float, c1: float, c2: float) -> float:
    s = 2j * math.pi * 1000
    gain = abs(1 / (1 + s * c2 * (r1 + r2) + s * s * r1 * r2 * c1 * c2))
    return 1 - ((20 * math.log10(gain) + 3.01) / 0.75) ** 2


class Filter(RunnerTest):
    def test_yield(self) -> None:
        example = Path(__file__).parents[2] / "examples/filter/run"
        output = subprocess.check_output([example, PROGRAMS / "bquad-run", self.table, "--json"])
        failures = json.loads(output)["probabilities"][0]
        for row in self.rows():
            exact = margin(*(float(row[part]) for part in ("r1", "r2", "c1", "c2")))
            self.assertAlmostEqual(float(row["value"]), exact, delta=0.01)

        draws, normal = 1_000_000, random.Random(1).gauss
        parts = [(11254, 37.5), (11254, 37.5), (20e-9, 0.667e-9), (10e-9, 0.333e-9)]
        count = sum(margin(*(normal(*part) for part in parts)) < 0 for _ in range(draws))
        slack = 3 * math.sqrt(count) / draws
        self.assertLess(failures["lower"] - slack, count / draws)
        self.assertGreater(failures["upper"] + slack, count / draws)
        self.assertLess(failures["upper"] - failures["lower"], 0.2 * count / draws)
