"""Pools of random functions of one input."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from integrands import Curve
from marginals import Marginal, Random

T = TypeVar("T")


def pick(rng: Random, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Random, lower: float, upper: float) -> float:
    return float(lower * (upper / lower) ** rng.random())


def signed(rng: Random, lower: float, upper: float) -> float:
    return pick(rng, (-1, 1)) * float(rng.uniform(lower, upper))


def power(exponent: float) -> Curve:
    return Curve("power", lambda x: x**exponent)


def exponential(rate: float) -> Curve:
    return Curve("exp", lambda x: np.exp(rate * x))


def bump(rng: Random) -> Curve:
    centre, width = rng.uniform(0.25, 0.75), rng.uniform(0.2, 0.6)
    return pick(
        rng,
        [
            Curve("bump", lambda t: np.exp(-(((t - centre) / width) ** 2))),
            Curve("rational", lambda t: 1 / (1 + ((t - centre) / width) ** 2)),
        ],
    )


def smooth_curve(rng: Random, bounded: bool) -> Curve:
    """Varies by about 1 over [0, 1]. Unless bounded, it is defined beyond too."""
    centre, rate, frequency = rng.uniform(0.2, 0.8), signed(rng, 0.7, 3), rng.uniform(2, 9)
    steepness, phase = log_uniform(rng, 2, 12), rng.uniform(0, 2 * np.pi)
    cubic = rng.normal(0, 0.5, 4)
    pool = [
        Curve("cubic", lambda t: np.polyval(cubic, 2 * t - 1).astype(float)),
        Curve("exp", lambda t: np.exp(rate * t - max(rate, 0))),
        Curve("sine", lambda t: np.sin(frequency * t + phase) / 2),
        Curve("sigmoid", lambda t: (1 + np.tanh(steepness * (t - centre))) / 2),
        bump(rng),
    ]
    if bounded:
        pool += [
            Curve("saturating", lambda t: steepness * t / (1 + steepness * t)),
            Curve("log", lambda t: np.log1p(steepness * t) / np.log1p(steepness)),
        ]
    return pick(rng, pool)


def kinked_curve(rng: Random, bounded: bool) -> Curve:
    corner, exponent = rng.uniform(0.2, 0.8), rng.uniform(0.3, 0.7)
    pool = [
        Curve("abs", lambda t: 2 * np.abs(t - corner), (corner,)),
        Curve("hinge", lambda t: 2 * np.maximum(t - corner, 0), (corner,)),
        Curve("capped", lambda t: np.minimum(t / corner, 1), (corner,)),
        Curve("cusp", lambda t: np.exp(-3 * np.abs(t - corner)), (corner,)),
    ]
    if bounded:
        pool.append(Curve("root", lambda t: t**exponent))
    return pick(rng, pool)


def growing_curve(rng: Random, marginal: Marginal) -> Curve:
    """Grows into the marginal's tail, but slowly enough to have a variance."""
    if marginal.family == "normal":
        return exponential(signed(rng, 0.5, 1.1) / marginal.parameters[1])
    size = float(marginal.distribution.ppf(0.75))
    steep = marginal.family in ("weibull", "gamma", "exponential")
    exponent = rng.uniform(1.3, 4.5 if steep else 2.2)
    pool = [
        Curve("hyperbola", lambda x: (1 + (x / size) ** 2) ** (exponent / 2)),
        Curve("softplus", lambda x: np.logaddexp(0, exponent * (x / size - 1))),
        Curve("excess", lambda x: np.maximum(x / size - 1, 0), (size,)),
    ]
    if marginal.family != "student_t":
        pool += [
            Curve("power", lambda x: (x / size) ** exponent),
            Curve("x-log-x", lambda x: x / size * np.log1p(x / size)),
        ]
    if marginal.family in ("gamma", "exponential"):
        scale = marginal.distribution.var() / marginal.distribution.mean()
        pool.append(exponential(rng.uniform(0.2, 0.4) / scale))
    return pick(rng, pool)


def dose_curve(rng: Random, hours: float) -> Curve:
    """A concentration after one dose: quick uptake, then clearance by one or two routes."""
    slow = rng.uniform(2, 6) / hours
    fast, uptake = slow * rng.uniform(2.5, 5), slow * rng.uniform(6, 20)
    share = pick(rng, (0, rng.uniform(0.3, 0.7)))
    return Curve(
        "dose",
        lambda t: (1 - share) * np.exp(-slow * t) + share * np.exp(-fast * t) - np.exp(-uptake * t),
    )


def decay_curve(rng: Random, first: float, last: float) -> Curve:
    """Falls on a scale that lies well between the first and the last positive row."""
    scale = first * (last / first) ** rng.uniform(0.25, 0.6)
    stretch, share = rng.uniform(0.5, 0.9), rng.uniform(0.05, 0.4)
    return pick(
        rng,
        [
            Curve("decay", lambda x: np.exp(-x / scale)),
            Curve("two-decays", lambda x: np.exp(-4 * x / scale) + share * np.exp(-x / scale / 4)),
            Curve("stretched-decay", lambda x: np.exp(-((x / scale) ** stretch))),
            Curve("lorentzian", lambda x: 1 / (1 + (x / scale) ** 2)),
        ],
    )


def spectrum_curve(rng: Random, first: float, last: float) -> Curve:
    """A power law, or a curve that is simple on logarithmic axes."""
    scale = first * (last / first) ** rng.uniform(0.25, 0.7)
    slope, width = rng.uniform(0.6, 2.2), rng.uniform(0.7, 1.5)
    return pick(
        rng,
        [
            Curve("power-law", lambda x: (x / first) ** -slope),
            Curve("cut-off-power-law", lambda x: (x / first) ** -slope * np.exp(-x / scale)),
            Curve("broken-power-law", lambda x: (x / scale) ** -0.3 / (1 + (x / scale) ** slope)),
            Curve("hill", lambda x: 1 / (1 + (scale / x) ** slope)),
            Curve("log-bump", lambda x: np.exp(-((np.log(x / scale) / width) ** 2))),
        ],
    )
