"""The share of the time that bquad-run keeps 4 workers busy, over 200 runs of 1 s each.

Usage: workers.py BQUAD_RUN
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

JOBS = 4
FORMULA = "-20 * ((a - 0.3)^2 + (b - a^2)^2 + c^2) + sin(3 * d)"
SIMULATOR = f"sleep 1; awk -v a=$1 -v b=$2 -v c=$3 -v d=$4 'BEGIN {{{{ print {FORMULA} }}}}'"


def busy_share(program: str, goal: list[str]) -> float:
    """From the start of the first run to the end of the last."""
    with tempfile.TemporaryDirectory() as folder:
        table, start = Path(folder, "runs.csv"), Path(folder, "start")
        measures = [f"--measure={name}=normal(0,1)" for name in "abcd"]
        command = ["sh", "-c", SIMULATOR, "sh", "{a}", "{b}", "{c}", "{d}"]
        options = [f"--runs={table}", "--max-runs=200", f"--jobs={JOBS}", *measures, *goal]
        start.touch()
        subprocess.run([program, *options, "--", *command], check=True, capture_output=True)
        rows = csv.DictReader(table.read_text().splitlines())
        span = table.stat().st_mtime - start.stat().st_mtime
        return sum(float(row["bquad_seconds"]) for row in rows) / (JOBS * span)


if __name__ == "__main__":
    for goal in [[], ["--below=-3000"], ["--evidence"]]:
        print(
            f"{' '.join(goal) or 'the integral':16}{busy_share(sys.argv[1], goal):6.1%}", flush=True
        )
