"""Times the default model beside that of release 0.1, and on one thread beside two.

Usage: release.py OLD_PROGRAM NEW_PROGRAM PATTERN, where the pattern picks rows by their names.
"""

import json
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

KINDS = ("smooth", "kinked", "noisy")
MOST_ACTIVE = 5
# Rows, inputs, and whether the release is timed too.
SIZES = [
    (256, 6, True),
    (4000, 4, True),
    (1000, 50, True),
    (2000, 200, False),
    (100_000, 6, False),
    (1_000_000, 6, False),
]


@dataclass
class Run:
    wall_seconds: float
    processor_seconds: float
    mebibytes: float
    mean: float


def write_table(path: Path, kind: str, rows: int, inputs: int, seed: int = 0) -> float:
    """A peak plus a wave, so that no one member fits it exactly. Returns its mean."""
    draw = random.Random(f"{kind} {inputs}" + "+" * seed)
    active = min(inputs, MOST_ACTIVE) if inputs > 6 else inputs
    axes = [(draw.uniform(1, 3), draw.uniform(0.2, 0.8)) for _ in range(active)]

    def peak(t: float) -> float:
        return math.exp(-abs(t)) if kind == "kinked" else 1 / (1 + t * t)

    def half_area(t: float) -> float:
        return -math.expm1(-t) if kind == "kinked" else math.atan(t)

    with path.open("w") as file:
        for _ in range(rows):
            x = [draw.random() for _ in range(inputs)]
            used = list(zip(axes, x, strict=False))
            y = math.prod(peak(a * (t - u)) for (a, u), t in used)
            y += math.prod(math.cos(a * t / 2) for (a, _), t in used)
            y += draw.gauss(0, 0.02) if kind == "noisy" else 0
            print(*x, y, sep=",", file=file)
    peaks = math.prod((half_area(a * u) + half_area(a * (1 - u))) / a for a, u in axes)
    return peaks + math.prod(math.sin(a / 2) / (a / 2) for a, _ in axes)


def run_once(program: str, table: Path, threads: int) -> Run:
    command = [program, str(table), "--measure", "uniform(0,1)", "--json"]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(command, stdout=output, env=environment)
        usage = os.wait4(child.pid, 0)[2]
        seconds = time.perf_counter() - start
        output.seek(0)
        mean = json.load(output)["mean"]
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, mean)


def run(program: str, table: Path, threads: int = 1) -> Run:
    """The best of up to five."""
    runs: list[Run] = []
    while len(runs) < 5 and sum(each.wall_seconds for each in runs) < 3:
        runs.append(run_once(program, table, threads))
    return min(runs, key=lambda each: each.wall_seconds)


@contextmanager
def busy_neighbour() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def compare_releases(old: str | None, new: str, table: Path, truth: float) -> str:
    ours = run(new, table)
    line = f"{ours.processor_seconds:7.2f} s {ours.mebibytes:5.0f} MiB"
    line += f"  error {abs(ours.mean - truth):.1e}"
    if old is not None:
        theirs = run(old, table)
        line += f"  release: {theirs.processor_seconds / ours.processor_seconds:4.1f} times as long"
        line += f", error {abs(theirs.mean - truth):.1e}"
    return line


def compare_errors(old: str, new: str, table: Path, kind: str) -> str:
    """One table's error is mostly luck, so these are medians over many small ones."""
    errors: dict[str, list[float]] = {new: [], old: []}
    for seed in range(1, 22):
        truth = write_table(table, kind, 256, 6, seed)
        for program, found in errors.items():
            found.append(abs(run_once(program, table, 1).mean - truth))
    ours, theirs = map(statistics.median, errors.values())
    return f"median error {ours:.1e}  release: {theirs:.1e}"


def compare_threads(program: str, table: Path) -> str:
    one, two = run(program, table, 1), run(program, table, 2)
    with busy_neighbour():
        crowded = run(program, table, 2)
    return (
        f"{one.wall_seconds:7.2f} s  gain {one.wall_seconds / two.wall_seconds:.2f}"
        f"  beside a busy process {crowded.wall_seconds / one.wall_seconds:.2f} times one thread's"
        f"  means differ by {abs(one.mean - two.mean):.0e}"
    )


def main() -> None:
    old, new, pattern = sys.argv[1:]
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table.csv"
        for kind in KINDS:
            for rows, inputs, with_old in SIZES:
                if re.search(pattern, name := f"{kind}/N={rows}/d={inputs}"):
                    truth = write_table(table, kind, rows, inputs)
                    line = compare_releases(old if with_old else None, new, table, truth)
                    print(f"{name:26}{line}", flush=True)
            if re.search(pattern, name := f"{kind}/errors"):
                print(f"{name:26}{compare_errors(old, new, table, kind)}", flush=True)
            for rows in (256, 1024):
                if re.search(pattern, name := f"{kind}/threads/{rows}"):
                    write_table(table, kind, rows, 6)
                    print(f"{name:26}{compare_threads(new, table)}", flush=True)


if __name__ == "__main__":
    main()
