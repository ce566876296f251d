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
SQUARE = ["--measure", "a=uniform(0,1)", "--measure", "b=uniform(0,1)"]


class RunnerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.table = self.folder / "runs.csv"

    def simulator(self, body: str) -> list[str]:
        """The end of a command line, for a shell script that gets a and b."""
        script = self.folder / "sim"
        script.write_text(f"#!/bin/sh\n{body}\n")
        script.chmod(0o755)
        return ["--", "./sim", "{a}", "{b}"]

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

    def wait_until(self, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 30
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)


def calculate(formula: str) -> str:
    """A line of shell that prints a formula in a and b."""
    return f"""awk -v a="$1" -v b="$2" 'BEGIN {{ printf "%.17g\\n", {formula} }}'"""
