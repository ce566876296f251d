"""Small simulators that are unlike a smooth formula, in five kinds. Each draws its own constants,
so every seed gives a fresh function."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Rng: TypeAlias = np.random.Generator
# The name of a SPEC of docs/programs.md, and its two numbers.
Law = tuple[str, float, float]

UNIT: Law = ("uniform", 0, 1)
STANDARD: Law = ("normal", 0, 1)


@dataclass
class Simulator:
    laws: list[Law]
    rows: int
    # From the inputs, with one in each row, and a source of chance.
    run: Callable[[Array, Rng], Array]


def direction(rng: Rng, size: int) -> Array:
    vector = rng.normal(size=size)
    return np.asarray(vector / np.linalg.norm(vector))


def snap_through(rng: Rng) -> Simulator:
    """An arch whose deflection jumps once the load passes its strength."""
    strength, jump = rng.uniform(1.05, 1.3), rng.uniform(1, 3)

    def run(x: Array, _: Rng) -> Array:
        ratio = x[0] / (strength * x[1] * x[2] ** 2)
        return np.where(ratio > 1, jump + 0.3 * ratio + 0.1 * x[3], 0.4 * ratio**2)

    return Simulator(
        [("lognormal", 0, 0.25), ("normal", 1, 0.08), ("normal", 1, 0.05), UNIT], 120, run
    )


def spillway(rng: Rng) -> Simulator:
    """The overflow of a reservoir, which is often none."""
    room = rng.uniform(0.6, 1.2)
    return Simulator(
        [("lognormal", 0, 0.5), ("uniform", 0.5, 1), UNIT],
        100,
        lambda x, _: np.maximum(x[0] * x[1] - room * (1 - 0.6 * x[2]), 0) ** 1.5,
    )


def epidemic(rng: Rng) -> Simulator:
    """Those infected on one day of an SIR epidemic."""
    days = int(rng.integers(60, 120))

    def run(x: Array, _: Rng) -> Array:
        infected = 1e-5 * x[2]
        susceptible = 1 - infected
        for _day in range(days):
            new = x[0] / x[1] * susceptible * infected
            susceptible, infected = susceptible - new, infected + new - infected / x[1]
        return 1e6 * infected

    return Simulator([("uniform", 1.3, 3), ("uniform", 4, 9), ("lognormal", 0, 0.6)], 100, run)


def dose_response(rng: Rng) -> Simulator:
    weights, steepness, middle = direction(rng, 16), rng.uniform(1.5, 3), rng.uniform(-0.5, 0.5)
    return Simulator(
        [STANDARD] * 16, 150, lambda x, _: 1 / (1 + np.exp(-steepness * (weights @ x - middle)))
    )


def two_modes(rng: Rng) -> Simulator:
    first, second, rate = direction(rng, 10), direction(rng, 10), rng.uniform(3, 5)

    def run(x: Array, _: Rng) -> Array:
        a, b = first @ (x - 0.5), second @ (x - 0.5)
        return np.asarray(np.sin(rate * a) + np.sqrt(0.1 + 4 * b**2))

    return Simulator([UNIT] * 10, 200, run)


def detuning(rng: Rng) -> Simulator:
    """The gain of a filter whose parts each shift its frequency."""
    weights, damping = direction(rng, 6), rng.uniform(0.5, 1)
    return Simulator(
        [STANDARD] * 6, 120, lambda x, _: np.asarray(1 / np.hypot(damping, weights @ x - 0.4))
    )


def defects(rng: Rng) -> Simulator:
    rate = rng.uniform(0.5, 3)
    return Simulator(
        [UNIT, UNIT, STANDARD],
        200,
        lambda x, chance: 1.0 * chance.poisson(rate * np.exp(1.5 * x[0] * x[1] + 0.3 * x[2])),
    )


def ignites(rng: Rng) -> Simulator:
    steepness = rng.uniform(1.5, 4)
    return Simulator(
        [STANDARD, UNIT, UNIT],
        250,
        lambda x, chance: 1.0
        * (steepness * (x[0] * x[1] + x[2] - 1) > chance.logistic(size=x[0].size)),
    )


def fatigue_life(rng: Rng) -> Simulator:
    """Its scatter is skewed, and grows with an input that hardly moves the mean."""
    power = rng.uniform(1, 2.5)

    def run(x: Array, chance: Rng) -> Array:
        shape = 2 + 20 * x[1] ** 2
        return np.asarray(x[0] ** -power * chance.gamma(shape) / shape)

    return Simulator([("uniform", 0.7, 1.5), UNIT], 200, run)


def population(rng: Rng) -> Simulator:
    """The logistic map, which is chaotic for most of these rates."""
    lowest = rng.uniform(3.4, 3.7)

    def run(x: Array, _: Rng) -> Array:
        size = x[1]
        for _year in range(40):
            size = x[0] * size * (1 - size)
        return size * x[2]

    return Simulator([("uniform", lowest, 4), ("uniform", 0.1, 0.9), ("normal", 1, 0.15)], 150, run)


def rounded(rng: Rng) -> Simulator:
    step = rng.uniform(0.15, 0.5)
    return Simulator(
        [STANDARD, UNIT, ("lognormal", 0, 0.2)],
        60,
        lambda x, _: step * np.round((0.4 * x[0] + x[1] * x[2]) / step),
    )


def solver_ripple(rng: Rng) -> Simulator:
    size, rate = rng.uniform(0.05, 0.3), rng.uniform(200, 400)
    return Simulator(
        [UNIT] * 4,
        100,
        lambda x, _: np.exp(x[0] * x[1]) + x[2] + size * (rate * (x[0] + x[3] ** 2) % 1),
    )


def pendulum(rng: Rng) -> Simulator:
    swing = rng.uniform(1, 2)
    return Simulator(
        [("lognormal", 0, 0.2), ("uniform", 0.2, swing), ("normal", 1, 0.03)],
        12,
        lambda x, _: np.sqrt(x[0] / x[2]) * (1 + x[1] ** 2 / 16 + 11 * x[1] ** 4 / 3072),
    )


def resistors(rng: Rng) -> Simulator:
    sizes = rng.uniform(0.3, 2, (6, 1))
    return Simulator(
        [("lognormal", 0, 0.3)] * 6,
        20,
        lambda x, _: 1 / (1 / (sizes * x)[:3].sum(axis=0) + 1 / (sizes * x)[3:].sum(axis=0)),
    )


def drag(rng: Rng) -> Simulator:
    knee = rng.uniform(0.5, 2)
    return Simulator(
        [("uniform", 0.3, 2), ("normal", 1, 0.1), ("lognormal", 0, 0.3), UNIT],
        16,
        lambda x, _: x[0] ** 2 * x[1] * (0.4 + x[2] / (knee + x[0])) + 0.2 * x[3],
    )


KINDS: dict[str, list[Callable[[Rng], Simulator]]] = {
    "regimes": [snap_through, spillway, epidemic],
    "directions": [dose_response, two_modes, detuning],
    "chance": [defects, ignites, fatigue_life],
    "rough": [population, rounded, solver_ripple],
    "few": [pendulum, resistors, drag],
}
