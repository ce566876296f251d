"""Three forms of function whose mean and sd reduce to integrals in one dimension."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from marginals import Array, Marginal, gauss_panels


@dataclass
class Curve:
    """A function of one input."""

    name: str
    at: Callable[[Array], Array]
    kinks: tuple[float, ...] = ()

    def over(self: Self, marginal: Marginal) -> "Curve":
        """This curve, with [0, 1] stretched over the marginal's span."""
        kinks = tuple(marginal.from_unit(np.array(self.kinks)))
        return Curve(self.name, lambda x: self.at(marginal.to_unit(x)), kinks)


@dataclass
class Integrand:
    name: str
    at: Callable[[Array], Array]
    mean: float
    sd: float
    # Set for polynomials only.
    degree: int | None = None


# A coefficient, and a factor for each input that the term depends on.
Term: TypeAlias = tuple[float, dict[int, Curve]]


def sum_of_products(
    name: str, marginals: list[Marginal], terms: list[Term], degree: int | None = None
) -> Integrand:
    means = np.array([coefficient for coefficient, _ in terms])
    second_moments = np.outer(means, means)
    for axis, marginal in enumerate(marginals):
        curves = {i: factors[axis] for i, (_, factors) in enumerate(terms) if axis in factors}
        if not curves:
            continue
        nodes, weights = marginal.rule(kink for curve in curves.values() for kink in curve.kinks)
        values = np.ones((len(terms), len(nodes)))
        for i, curve in curves.items():
            values[i] = curve.at(nodes)
        means = means * (values @ weights)
        second_moments = second_moments * ((values * weights) @ values.T)

    def at(x: Array) -> Array:
        total = np.zeros(len(x))
        for coefficient, factors in terms:
            total += coefficient * np.prod([f.at(x[:, axis]) for axis, f in factors.items()], 0)
        return total

    mean = float(means.sum())
    return Integrand(name, at, mean, math.sqrt(second_moments.sum() - mean**2), degree)


def plane_wave(marginals: list[Marginal], frequencies: Array, phase: float) -> Integrand:
    """cos(phase + frequencies . x)"""
    rules = [marginal.rule() for marginal in marginals]

    def mean_of_overtone(k: int) -> float:
        pairs = zip(rules, frequencies, strict=True)
        factors = [weights @ np.exp(1j * k * f * nodes) for (nodes, weights), f in pairs]
        return float((np.exp(1j * k * phase) * np.prod(factors)).real)

    mean = mean_of_overtone(1)
    sd = math.sqrt((1 + mean_of_overtone(2)) / 2 - mean**2)
    return Integrand("wave", lambda x: np.cos(phase + x @ frequencies), mean, sd)


def uniform_sum_rule(widths: Array, kinks: tuple[float, ...]) -> tuple[Array, Array]:
    """A rule for a sum of uniforms on [0, width], whose density is a box spline.

    Its terms cancel, so there must be few widths, of like size.
    """
    count = len(widths)
    corners = np.array(list(itertools.product((0, 1), repeat=count)))
    knots = corners @ widths
    edges = np.concatenate([knots, kinks, np.linspace(0, widths.sum(), 41)])
    nodes, weights = gauss_panels(np.unique(edges))
    past = nodes[:, None] - knots
    density = np.where(past > 0, past ** (count - 1), 0) @ (-1.0) ** corners.sum(axis=1)
    return nodes, weights * density / (math.factorial(count - 1) * widths.prod())


def ridge(marginals: list[Marginal], slopes: dict[int, float], profile: Curve) -> Integrand:
    """A profile along one direction, through a few inputs that are all uniform or all normal."""
    sizes = np.abs(list(slopes.values()))
    uniform = all(marginals[axis].family == "uniform" for axis in slopes)
    # Either scaling makes [0, 1] the span of the position along the ridge.
    scale = float(sizes.sum() if uniform else np.linalg.norm(sizes))
    if uniform:
        nodes, weights = uniform_sum_rule(sizes / scale, profile.kinks)
    else:
        lower, upper = Marginal("normal", (0, 1)).span
        nodes, weights = Marginal("normal", (0.5, 1 / (upper - lower))).rule(profile.kinks)

    def at(x: Array) -> Array:
        steps = [s * (marginals[axis].to_unit(x[:, axis]) - 0.5) for axis, s in slopes.items()]
        return profile.at(0.5 + np.sum(steps, axis=0) / scale)

    values = profile.at(nodes)
    mean = float(weights @ values)
    return Integrand(f"{profile.name}-ridge", at, mean, math.sqrt(weights @ (values - mean) ** 2))
