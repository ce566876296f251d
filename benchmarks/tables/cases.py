"""A table with a known integral, and the JSON file that holds a list of them."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass
class Answers:
    """The function's sd, its 95% quantile, and Sobol's total index of each input."""

    sd: float
    q95: float
    total: list[float]


@dataclass
class Case:
    name: str
    kind: str
    # One SPEC of docs/programs.md for each input.
    measures: list[str]
    # The inputs, then the value.
    rows: list[list[float]]
    truth: float
    # How well the truth is known; an error counts as no less than this.
    slack: float
    # The function's sd under the measure, times the measure's mass: the truth's own units.
    sd: float
    # A polynomial of low order that the rows determine.
    exact: bool = False
    # Sparse polynomial chaos's estimate of the truth from the same rows, and its time.
    chaos: float | None = None
    chaos_seconds: float | None = None
    # The true answers to the other questions, and those of sparse polynomial chaos.
    answers: Answers | None = None
    chaos_answers: Answers | None = None


def write_cases(path: Path, cases: list[Case]) -> None:
    records = [
        {key: value for key, value in asdict(case).items() if value is not None} for case in cases
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cases": records}, allow_nan=False) + "\n")
