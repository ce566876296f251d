"""Starts bquad-run as a user would, in a folder of the test's own."""

import csv
import json
import os
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROGRAMS = Path(os.environ["BQUAD_PROGRAMS"])
LINE = ["--measure", "a=uniform(0,1)"]
SQUARE = ["--measure", "a=uniform(0,1)", "--measure", "b=uniform(0,1)"]


class RunnerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.table = self.folder / "runs.csv"

    def simulator(self, body: str, inputs: str = "ab") -> list[str]:
        """The end of a command line, for a shell script that gets the inputs."""
        script = self.folder / "sim"
        script.write_text(f"#!/bin/sh\n{body}\n")
        script.chmod(0o755)
        return ["--", "./sim", *(f"{{{name}}}" for name in inputs)]

    def start(self, *arguments: str, program: str = "bquad-run", **options: Any) -> Any:
        runs = ["--runs", "runs.csv"] if program == "bquad-run" else ["runs.csv"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        process = subprocess.Popen(
            [PROGRAMS / program, *runs, *arguments], cwd=self.folder, **pipes
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def answer(self, *arguments: str, **options: Any) -> Any:
        process = self.start("--json", *arguments, **options)
        out, err = process.communicate(timeout=120)
        self.assertEqual(process.returncode, 0, err)
        return json.loads(out)

    def refusal(self, *arguments: str, **options: Any) -> str:
        process = self.start(*arguments, **options)
        out, err = process.communicate(timeout=120)
        self.assertEqual((process.returncode, out), (1, ""), err)
        return str(err)

    def rows(self) -> list[dict[str, str]]:
        return list(csv.DictReader(self.table.read_text().splitlines()))

    def assert_rows_hold(self, count: int, f: Callable[[float], float] = float) -> None:
        """There are so many rows, at distinct points, and each holds f of its own a."""
        rows = self.rows()
        self.assertEqual([row["bquad_status"] for row in rows], count * ["ok"])
        self.assertEqual(len({row["a"] for row in rows}), count)
        for row in rows:
            self.assertAlmostEqual(float(row["value"]), f(float(row["a"])), 12)

    def runs_started(self) -> int:
        return sum(path.is_dir() for path in (self.folder / "runs.csv.d").iterdir())

    def wait_until(self, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 30
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)


def calculate(formula: str) -> str:
    """A line of shell that prints a formula in a and b."""
    return f"""awk -v a="$1" -v b="$2" 'BEGIN {{ printf "%.17g\\n", {formula} }}'"""


def is_running(pid_file: Path) -> bool:
    try:
        return Path(f"/proc/{int(pid_file.read_text())}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False
