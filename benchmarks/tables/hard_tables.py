"""Writes ordinary tables on which an error bar is easily wrong, with their true integrals.

A new seed gives new measures and functions as well as new rows.
"""

import argparse
import math
import zlib
from pathlib import Path

import numpy as np
from cases import Case, write_cases
from kinds import KINDS, Kind, Table
from marginals import Random

QUADRATURE_ERROR = 1e-10
# Levels beyond those that fit a polynomial, which show that it is one.
SPARE_LEVELS = 2


def is_exact(table: Table) -> bool:
    degree = table.function.degree
    if degree is None or table.noise > 0 or not table.shows_interactions:
        return False
    # Rows to spare too: a small central composite has five levels, but few rows for its terms.
    if len(table.x) < 8 * (degree + 1) + 2 * table.x.shape[1]:
        return False
    return all(len(np.unique(column)) > degree + SPARE_LEVELS for column in table.x.T)


def draw_table(rng: Random, kind: Kind, variant: str) -> Table:
    # No method can learn anything from rows that all lie where the function is flat.
    while True:
        table = kind.draw(rng, variant)
        if np.ptp(table.function.at(table.x)) > 1e-6 * table.function.sd:
            return table


def make_case(kind: Kind, seed: int, index: int) -> Case:
    # A stream for each table, so that a change to one kind leaves the others as they were.
    rng = np.random.default_rng([seed, index, zlib.crc32(kind.name.encode())])
    variant = kind.variants[(seed * kind.tables_a_seed + index) % len(kind.variants)]
    table = draw_table(rng, kind, variant)
    function = table.function
    y = function.at(table.x) + table.noise * function.sd * rng.normal(size=len(table.x))
    mass = math.prod(marginal.mass for marginal in table.marginals)
    count, dimension = table.x.shape
    # A Lebesgue integral can be far below mass times sd, and is known relative to its own size.
    size = abs(function.mean) if mass != 1 else max(abs(function.mean), function.sd)
    return Case(
        name=f"{variant}/{function.name}/{count}x{dimension}/{seed}.{index}",
        kind=kind.name,
        measures=[marginal.spec for marginal in table.marginals],
        rows=np.column_stack([table.x, y]).tolist(),
        truth=mass * function.mean,
        slack=QUADRATURE_ERROR * mass * size,
        sd=mass * function.sd,
        exact=is_exact(table),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the JSON file to write")
    parser.add_argument("first_seed", type=int)
    parser.add_argument("seeds", type=int, help="how many seeds")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    cases = [
        make_case(kind, seed, index)
        for kind in KINDS
        for seed in seeds
        for index in range(kind.tables_a_seed)
    ]
    write_cases(arguments.output, cases)


if __name__ == "__main__":
    main()
