"""Random functions of several inputs, each with its true mean."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from curves import bump, exponential, kinked_curve, pick, power, signed, smooth_curve
from integrands import Curve, Integrand, Term, plane_wave, ridge, sum_of_products
from marginals import Marginal, Random

Pool: TypeAlias = Callable[[Random, bool], Curve]


def some_axes(rng: Random, dimension: int, count: int) -> list[int]:
    return [int(axis) for axis in rng.permutation(dimension)[:count]]


def one_curve_each(rng: Random, marginals: list[Marginal], pool: Pool) -> list[Curve]:
    return [pool(rng, marginal.bounded).over(marginal) for marginal in marginals]


def polynomial(rng: Random, marginals: list[Marginal]) -> Integrand:
    """Every slope, and a few more terms of degree 2 or 3."""
    dimension, degree = len(marginals), pick(rng, (2, 2, 3))
    monomials = [[axis] for axis in range(dimension)]
    monomials.append([int(rng.integers(dimension))] * degree)
    monomials += [rng.integers(dimension, size=size).tolist() for size in (2, degree)]
    terms: list[Term] = [(rng.normal(), {})]
    for axes in monomials:
        factors = {axis: power(axes.count(axis)).over(marginals[axis]) for axis in axes}
        terms.append((signed(rng, 0.4, 2), factors))
    return sum_of_products("polynomial", marginals, terms, degree)


def additive(
    rng: Random, marginals: list[Marginal], pool: Pool = smooth_curve, pairs: int = 0
) -> Integrand:
    curves = one_curve_each(rng, marginals, pool)
    terms: list[Term] = [(rng.normal(), {})]
    terms += [(signed(rng, 0.3, 2), {axis: curve}) for axis, curve in enumerate(curves)]
    for _ in range(pairs):
        curves = one_curve_each(rng, marginals, smooth_curve)
        factors = {axis: curves[axis] for axis in some_axes(rng, len(marginals), 2)}
        terms.append((signed(rng, 0.7, 2.5), factors))
    return sum_of_products("sum-with-pairs" if pairs else "sum", marginals, terms)


def interacting(rng: Random, marginals: list[Marginal], pool: Pool = smooth_curve) -> Integrand:
    return additive(rng, marginals, pool, pairs=pick(rng, (1, 2, 3)))


def product(rng: Random, marginals: list[Marginal], pool: Pool = smooth_curve) -> Integrand:
    def lifted(curve: Curve) -> Curve:
        # Without a floor, a product of several factors is nearly 0 nearly everywhere.
        floor = rng.uniform(0.3, 1.2)
        return Curve(curve.name, lambda x: floor + curve.at(x), curve.kinks)

    factors = dict(enumerate(map(lifted, one_curve_each(rng, marginals, pool))))
    return sum_of_products("product", marginals, [(rng.uniform(0.5, 3), factors)])


def peak(rng: Random, marginals: list[Marginal]) -> Integrand:
    factors = {axis: bump(rng).over(marginals[axis]) for axis in some_axes(rng, len(marginals), 4)}
    return sum_of_products("peak", marginals, [(rng.uniform(0.5, 3), factors)])


def exponential_of_sum(rng: Random, marginals: list[Marginal]) -> Integrand:
    size = rng.uniform(1.5, 3) / np.sqrt(len(marginals))
    factors = {
        axis: exponential(size * signed(rng, 0.3, 1.2)).over(marginal)
        for axis, marginal in enumerate(marginals)
    }
    return sum_of_products("exp-of-sum", marginals, [(rng.uniform(0.5, 3), factors)])


def wave(rng: Random, marginals: list[Marginal]) -> Integrand:
    size = rng.uniform(2.5, 7) / np.sqrt(len(marginals))
    frequencies = [size * signed(rng, 0.4, 1.3) / np.ptp(marginal.span) for marginal in marginals]
    return plane_wave(marginals, np.array(frequencies), rng.uniform(0, 2 * np.pi))


def any_ridge(rng: Random, marginals: list[Marginal], pool: Pool = smooth_curve) -> Integrand:
    axes = some_axes(rng, len(marginals), 4)
    if {marginals[axis].family for axis in axes} not in ({"uniform"}, {"normal"}):
        return product(rng, marginals, pool)
    return ridge(marginals, {axis: signed(rng, 0.4, 1) for axis in axes}, pool(rng, False))


def smooth_function(rng: Random, marginals: list[Marginal]) -> Integrand:
    forms: list[Callable[[Random, list[Marginal]], Integrand]] = [polynomial, additive, interacting]
    forms += [product, peak, exponential_of_sum, wave, any_ridge]
    return pick(rng, forms)(rng, marginals)


def kinked_function(rng: Random, marginals: list[Marginal]) -> Integrand:
    forms: list[Callable[[Random, list[Marginal], Pool], Integrand]]
    forms = [additive, interacting, product, any_ridge]
    function = pick(rng, forms)(rng, marginals, kinked_curve)
    function.name = f"kinked-{function.name}"
    return function


def any_function(rng: Random, marginals: list[Marginal]) -> Integrand:
    return (kinked_function if rng.random() < 0.25 else smooth_function)(rng, marginals)


def of_a_few_inputs(rng: Random, marginals: list[Marginal]) -> Integrand:
    axes = some_axes(rng, len(marginals), pick(rng, (2, 3, 4, 5)))
    inner = smooth_function(rng, [marginals[axis] for axis in axes])
    name = f"{inner.name}-of-{len(axes)}"
    return Integrand(name, lambda x: inner.at(x[:, axes]), inner.mean, inner.sd, inner.degree)


def sum_of_powers(rng: Random, marginals: list[Marginal], degree: int) -> Integrand:
    """A sum of the inputs or of their squares, with weights that are alike or that fall off."""
    fall = pick(rng, (0, 0, 0.5, 1))
    terms: list[Term] = [
        (rng.uniform(0.5, 1.5) / (1 + axis) ** fall, {axis: power(degree)})
        for axis in range(len(marginals))
    ]
    return sum_of_products("slopes" if degree == 1 else "squares", marginals, terms, degree)
