"""Functions with known means, for the benchmarks of kriging."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import map_coordinates

Array: TypeAlias = NDArray[np.float64]


@dataclass
class Surface:
    lower: Array
    upper: Array
    function: Callable[[Array], Any]
    mean: float
    noise: float = 0

    def draw(self, rows: int, seed: tuple[int, int]) -> tuple[Array, Array, Array]:
        """Random rows, with the function and then its noisy values. More rows extend fewer."""
        unit = np.random.default_rng(seed).random((rows, len(self.lower)))
        x = self.lower + (self.upper - self.lower) * unit
        truth = self.function(x)
        return x, truth, truth + self.noise * np.random.default_rng([*seed, 1]).normal(size=rows)


def borehole() -> Surface:
    def flow(x: Array) -> Any:
        rw, r, tu, hu, tl, hl, length, kw = x.T
        g = np.log(r / rw)
        return 2 * np.pi * tu * (hu - hl) / (g * (1 + 2 * length * tu / (g * rw**2 * kw) + tu / tl))

    lower = np.array([0.05, 100, 63070, 990, 63.1, 700, 1120, 9855])
    upper = np.array([0.15, 50000, 115600, 1110, 116, 820, 1680, 12045])
    return Surface(lower, upper, flow, 77.6513166)


def rough_field(seed: int) -> Surface:
    """A Matern 3/2 draw of lengthscale 0.05, as a Fourier series that is wider than the square."""
    nodes, period = 2048, 1.5
    k = 2 * np.pi * np.fft.fftfreq(nodes, period / nodes)
    spectrum = (3 / 0.05**2 + k[:, None] ** 2 + k**2) ** -2.5
    real, imaginary = np.random.default_rng(seed).normal(size=(2, nodes, nodes))
    waves = np.sqrt(spectrum / spectrum.sum()) * (real + 1j * imaginary)
    grid = np.fft.fft2(waves).real
    means = np.exp(-0.5j * k) * np.sinc(k / (2 * np.pi))

    def field(x: Array) -> Any:
        return map_coordinates(grid, x.T * nodes / period, mode="grid-wrap")

    return Surface(np.zeros(2), np.ones(2), field, (means @ waves @ means).real, 0.02)


def peak_and_wave(kind: str, inputs: int, seed: int) -> Surface:
    """No one member fits it exactly. Past 6 inputs, only 5 matter."""
    active = inputs if inputs <= 6 else 5
    random = np.random.default_rng(seed)
    rates, centres = random.uniform(1, 3, active), random.uniform(0.2, 0.8, active)

    def function(x: Array) -> Any:
        t = rates * (x[:, :active] - centres)
        peaks = np.exp(-abs(t)) if kind == "kinked" else 1 / (1 + t * t)
        return peaks.prod(axis=1) + np.cos(rates * x[:, :active] / 2).prod(axis=1)

    ends = rates * np.array([centres, 1 - centres])
    areas = (-np.expm1(-ends) if kind == "kinked" else np.arctan(ends)).sum(axis=0) / rates
    mean = areas.prod() + np.sinc(rates / (2 * np.pi)).prod()
    return Surface(np.zeros(inputs), np.ones(inputs), function, mean, 0.02 * (kind == "noisy"))
