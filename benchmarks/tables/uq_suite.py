"""Writes Latin hypercubes of standard test functions, with sparse polynomial chaos's answers.

The functions and their inputs are those of UQTestFuns (Wicaksono and Hecht, MIT licence).
Their reference means take minutes, and are kept in uq_references.json beside the output.
"""

import argparse
import json
import math
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import chaos
import numpy as np
import uqtestfuns
from cases import Answers, Case, write_cases
from designs import latin_hypercube
from marginals import Array, Marginal, quantiles
from scipy.stats import qmc

# These are of the kind "uq". The rest are "uq-other", a check on whatever was tuned on these.
MAIN_SUITE = """
    Ackley Alemazkoor2D BratleyA BratleyC CantileverBeam2D ConvexFailDomain DampedCosine Dette8D
    DetteExp FourBranch Franke2 Franke4 Franke6 Friedman6D GramacySine HolsclawSine Ishigami LimPoly
    LinkletterLinear McLainS1 McLainS3 McLainS5 MorrisM OTLCircuit20D Piston Portfolio3D
    RSCircularPipeCrack RSQuadratic Rosenbrock SobolG SobolLevitan UndampedOscillator Welch20D
""".split()
LEFT_OUT = {
    "CoffeeCup",  # Its value is a time series.
    "Flood",  # No SPEC states a Gumbel input.
    "RSSpeedReducerShaft",  # Likewise.
    "LinkletterInert",  # It is constant, so errors have no scale.
    "SolarCell",  # It solves an equation at each point: hours for a reference mean.
}
# For the functions that take any number of inputs.
FREE_DIMENSION = 5
REPLICATES = 16
LOG2_POINTS = 18


@dataclass
class Problem:
    name: str
    marginals: list[Marginal]
    at: Callable[[Array], Array]


@dataclass
class Reference:
    mean: float
    standard_error: float
    sd: float
    q95: float
    total: list[float]


def problems() -> list[Problem]:
    free = uqtestfuns.list_functions(input_dimension="M", tabulate=False) or []
    found = []
    for name in uqtestfuns.list_functions(tabulate=False) or []:
        if name in LEFT_OUT:
            continue
        function = uqtestfuns.create(name, input_dimension=FREE_DIMENSION if name in free else None)
        # Uniform, normal and lognormal inputs remain, whose parameters are those of our SPECs.
        marginals = [
            Marginal(each.distribution, tuple(map(float, each.parameters)))
            for each in function.prob_input.marginals
        ]
        found.append(Problem(name, marginals, function))
    return found


def sobol_points(problem: Problem, log2_count: int, seed: int, copies: int = 1) -> Array:
    # With the default of 30 bits, every point is biased low, by the same amount in each run.
    sobol = qmc.Sobol(copies * len(problem.marginals), bits=52, seed=seed)
    return quantiles(copies * problem.marginals, sobol.random_base2(log2_count))


def total_variances(problem: Problem) -> Array:
    """Jansen's estimator: half the mean squared change when one input is drawn again."""
    first, second = np.hsplit(sobol_points(problem, LOG2_POINTS + 1, REPLICATES, copies=2), 2)
    y = problem.at(first)
    variances = []
    for axis in range(first.shape[1]):
        crossed = first.copy()
        crossed[:, axis] = second[:, axis]
        variances.append(np.mean((problem.at(crossed) - y) ** 2) / 2)
    return np.array(variances)


def sobol_reference(problem: Problem) -> Reference:
    y = np.array([problem.at(sobol_points(problem, LOG2_POINTS, r)) for r in range(REPLICATES)])
    return Reference(
        mean=float(y.mean()),
        standard_error=float(np.std(y.mean(axis=1), ddof=1)) / math.sqrt(REPLICATES),
        sd=float(y.std()),
        q95=float(np.quantile(y, 0.95)),
        total=(total_variances(problem) / y.var()).tolist(),
    )


def cached_reference(problem: Problem, cache: Path) -> Reference:
    known = json.loads(cache.read_text()) if cache.exists() else {}
    key = f"{problem.name}, {len(problem.marginals)} inputs, UQTestFuns {uqtestfuns.__version__}"
    key += f", {REPLICATES} x 2^{LOG2_POINTS} points, with indices"
    if key not in known:
        known[key] = vars(sobol_reference(problem))
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_text(json.dumps(known, indent=1) + "\n")
    return Reference(**known[key])


def design_sizes(dimension: int) -> tuple[int, int]:
    """The usual ten rows an input, and three times that, within what people can afford."""
    small = min(max(10 * dimension, 24), 200)
    return small, min(3 * small, 300)


def make_case(problem: Problem, reference: Reference, count: int, seed: int) -> Case:
    rng = np.random.default_rng([seed, count, zlib.crc32(problem.name.encode())])
    x = quantiles(problem.marginals, latin_hypercube(rng, count, len(problem.marginals)))
    y = problem.at(x)
    # Processor time, so that other work on the machine does not count against the peer.
    start = time.process_time()
    peer = chaos.fit_chaos(problem.marginals, x, y)
    seconds = time.process_time() - start
    return Case(
        name=f"{problem.name}/{count}x{len(problem.marginals)}/{seed}",
        kind="uq" if problem.name in MAIN_SUITE else "uq-other",
        measures=[marginal.spec for marginal in problem.marginals],
        rows=np.column_stack([x, y]).tolist(),
        truth=reference.mean,
        slack=max(3 * reference.standard_error, 1e-7 * reference.sd),
        sd=reference.sd,
        chaos=chaos.mean_of(peer),
        chaos_seconds=seconds,
        answers=Answers(reference.sd, reference.q95, reference.total),
        chaos_answers=chaos.answers_of(peer, sobol_points(problem, LOG2_POINTS, REPLICATES)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the JSON file to write")
    parser.add_argument("first_seed", type=int)
    parser.add_argument("seeds", type=int, nargs="?", default=1, help="how many seeds")
    arguments = parser.parse_args()
    cases = []
    for problem in problems():
        reference = cached_reference(problem, arguments.output.with_name("uq_references.json"))
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
            for count in design_sizes(len(problem.marginals)):
                cases.append(make_case(problem, reference, count, seed))
    write_cases(arguments.output, sorted(cases, key=lambda case: case.kind))


if __name__ == "__main__":
    main()
