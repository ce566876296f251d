"""The kinds of hard table. Each draws a measure, rows and a function, in one of its variants."""

from collections.abc import Callable
from dataclasses import dataclass

import curves
import designs
import functions
import numpy as np
from curves import log_uniform, pick
from integrands import Curve, Integrand, Term, sum_of_products
from marginals import Array, Marginal, Random, from_unit, quantiles


@dataclass
class Table:
    marginals: list[Marginal]
    x: Array
    function: Integrand
    # The noise's sd, as a share of the function's.
    noise: float = 0
    # False where the rows can hide an interaction, however many levels each input has.
    shows_interactions: bool = True


@dataclass
class Kind:
    name: str
    draw: Callable[[Random, str], Table]
    variants: tuple[str, ...]
    tables_a_seed: int = 4


def draw_marginal(rng: Random, family: str) -> Marginal:
    size = pick(rng, (1, 1, 2, 5, 10, 40))
    lower = size * pick(rng, (0, 0, -0.5, 0.25, 2))
    parameters = {
        "uniform": (lower, lower + size),
        "normal": (lower, size),
        "lognormal": (pick(rng, (0, 0, 1, 3)), rng.uniform(0.5, 1.1)),
        "beta": (rng.uniform(1.5, 4), rng.uniform(1.5, 4), lower, lower + size),
        "gamma": (rng.uniform(0.8, 3), size),
        "exponential": (1 / size,),
        "weibull": (rng.uniform(1.2, 2.5), size),
        "triangular": (lower, lower + size * rng.uniform(0.2, 0.8), lower + size),
        "student_t": (pick(rng, (5, 6, 8)), 0, size),
    }[family]
    return Marginal(family, tuple(round(each, 3) for each in parameters))


def draw_marginals(rng: Random, dimension: int, *families: str) -> list[Marginal]:
    return [draw_marginal(rng, pick(rng, families)) for _ in range(dimension)]


def sample(rng: Random, marginals: list[Marginal], count: int) -> Array:
    return quantiles(marginals, designs.scattered(rng, count, len(marginals)))


def long_tailed(rng: Random, dimension: int) -> list[Marginal]:
    family = pick(rng, ("lognormal", "lognormal", "student_t", "weibull", "gamma", "exponential"))
    return [draw_marginal(rng, family)] * dimension


def tails(rng: Random, variant: str) -> Table:
    dimension, count = pick(rng, (1, 2, 2, 3, 4)), int(rng.integers(60, 151))
    if variant == "replicated":
        marginals = long_tailed(rng, 1)
        x = np.repeat(sample(rng, marginals, count // 4), pick(rng, (3, 4, 6)), axis=0)
        curve = curves.growing_curve(rng, marginals[0])
        function = sum_of_products(curve.name, marginals, [(1, {0: curve})])
        return Table(marginals, x, function, noise=log_uniform(rng, 0.02, 0.2))
    marginals = long_tailed(rng, dimension)
    if variant == "polynomial":
        function = functions.sum_of_powers(rng, marginals, pick(rng, (1, 2)))
        return Table(marginals, sample(rng, marginals, count), function)
    if variant == "product":
        # With more factors, nearly all of the mean lies beyond any table of this size.
        marginals = pick(rng, (long_tailed(rng, 2), draw_marginals(rng, 2, "normal")))
    factors = {axis: curves.growing_curve(rng, each) for axis, each in enumerate(marginals)}
    terms: list[Term] = [(rng.uniform(0.5, 2), {axis: f}) for axis, f in factors.items()]
    if variant == "product":
        terms = [(rng.uniform(0.5, 2), factors)]
    function = sum_of_products("-".join(f.name for f in factors.values()), marginals, terms)
    return Table(marginals, sample(rng, marginals, count), function)


def on_a_box(rng: Random, unit_rows: Array) -> Table:
    marginals = draw_marginals(rng, unit_rows.shape[1], "uniform")
    return Table(marginals, from_unit(marginals, unit_rows), functions.any_function(rng, marginals))


def factorials(rng: Random, variant: str) -> Table:
    if variant == "half":
        return on_a_box(rng, designs.half_fraction(pick(rng, (5, 6, 7))))
    rows = designs.two_levels(pick(rng, (3, 4, 4, 5, 5, 6)))
    if variant == "inset":
        inset = rng.uniform(0.1, 0.25)
        rows = inset + (1 - 2 * inset) * rows
    if variant == "centre":
        rows = np.vstack([rows, np.full(rows.shape[1], 0.5)])
    return on_a_box(rng, rows)


def grids(rng: Random, variant: str) -> Table:
    if variant == "composite":
        return on_a_box(rng, designs.central_composite(pick(rng, (3, 4, 5)), rng.random() < 0.5))
    count = int(rng.integers(3, 9))
    dimension = pick(rng, [d for d in (2, 3, 4) if 16 <= count**d <= 350])
    counts = [count] * dimension
    if variant == "unequal":
        counts = rng.choice(np.arange(3, 9), pick(rng, (2, 3)), replace=False).tolist()
    if variant == "midpoints":
        return on_a_box(rng, designs.grid([(np.arange(n) + 0.5) / n for n in counts]))
    if variant == "interior":
        return on_a_box(rng, designs.grid([np.arange(1, n + 1) / (n + 1) for n in counts]))
    return on_a_box(rng, designs.grid([np.linspace(0, 1, n) for n in counts]))


def one_at_a_time(rng: Random, variant: str) -> Table:
    dimension = pick(rng, (2, 3, 4, 5, 6))
    base = np.full(dimension, 0.5) if variant == "centred" else rng.uniform(0.2, 0.8, dimension)
    table = on_a_box(rng, designs.one_at_a_time(base, np.linspace(0, 1, rng.integers(5, 14))))
    table.shows_interactions = False
    return table


def log_spaced(rng: Random, variant: str) -> Table:
    if variant == "dose":
        hours = pick(rng, (12, 24, 48, 72))
        marginals = [Marginal("lebesgue", (0, hours))]
        times = np.geomspace(hours / rng.uniform(50, 150), hours, rng.integers(9, 15))
        terms: list[Term] = [(rng.uniform(2, 20), {0: curves.dose_curve(rng, hours)})]
        x = np.append(0, times.round(2))[:, None]
        return Table(marginals, x, sum_of_products("curve", marginals, terms))
    dimension = pick(rng, (2, 2, 3)) if variant in ("grid", "scattered") else 1
    family = "lebesgue" if dimension == 1 else pick(rng, ("lebesgue", "uniform"))
    marginals, firsts, lasts = [], [], []
    factors: dict[int, Curve] = {}
    for axis in range(dimension):
        start, decades = (
            int(rng.integers(-3, 2)),
            pick(rng, (3, 4, 5, 6) if dimension == 1 else (2, 3)),
        )
        firsts.append(10.0**start)
        lasts.append(10.0 ** (start + decades))
        from_zero = variant == "decay" and rng.random() < 0.5
        marginals.append(Marginal(family, (0 if from_zero else firsts[-1], lasts[-1])))
        pools = {"decay": [curves.decay_curve], "spectrum": [curves.spectrum_curve]}
        pool = pick(rng, pools.get(variant, [curves.decay_curve, curves.spectrum_curve]))
        factors[axis] = pool(rng, firsts[-1], lasts[-1])
    if variant == "scattered":
        unit = designs.scattered(rng, 70 * dimension, dimension)
        x = np.multiply(firsts, np.divide(lasts, firsts) ** unit)
    else:
        count = int(rng.integers(*{1: (20, 61), 2: (9, 15), 3: (6, 8)}[dimension]))
        x = designs.grid(list(np.geomspace(firsts, lasts, count).T))
    name = "-".join(f.name for f in factors.values())
    return Table(marginals, x, sum_of_products(name, marginals, [(rng.uniform(0.5, 5), factors)]))


def narrow(rng: Random, variant: str) -> Table:
    dimension, count = pick(rng, (1, 2, 3, 4)), int(rng.integers(60, 201))
    family = "normal" if variant in ("box-for-normal", "tight-normal") else "uniform"
    marginals = draw_marginals(rng, dimension, family)
    unit = designs.scattered(rng, count, dimension)
    if variant == "tight-normal":
        tightness = rng.uniform(0.4, 0.75)
        tight = [
            Marginal(family, (m.parameters[0], m.parameters[1] * tightness)) for m in marginals
        ]
        x = quantiles(tight, unit)
    elif variant == "one-side":
        unit[:, 0] *= rng.uniform(0.5, 0.85)
        x = from_unit(marginals, unit)
    else:
        width = rng.uniform(0.6, 1.0 if family == "normal" else 0.85)
        x = from_unit(marginals, 0.5 + width * (unit - 0.5))
    return Table(marginals, x, functions.any_function(rng, marginals))


def uneven(rng: Random, variant: str) -> Table:
    dimension, count = pick(rng, (2, 2, 3, 4)), int(rng.integers(80, 201))
    marginals = draw_marginals(rng, dimension, pick(rng, ("uniform", "normal")))
    design = designs.correlated if variant == "correlated" else designs.clustered
    x = quantiles(marginals, design(rng, count, dimension))
    return Table(marginals, x, functions.any_function(rng, marginals))


def many_inputs(rng: Random, variant: str) -> Table:
    dimension = int(rng.integers(15, 51))
    marginals = [pick(rng, (Marginal("uniform", (0, 1)), Marginal("normal", (0, 1))))] * dimension
    if variant == "few-matter":
        function = functions.of_a_few_inputs(rng, marginals)
    elif variant == "polynomial":
        function = functions.sum_of_powers(rng, marginals, pick(rng, (1, 2)))
    else:
        forms: list[Callable[[Random, list[Marginal]], Integrand]]
        forms = [functions.interacting, functions.exponential_of_sum, functions.wave]
        function = pick(rng, forms)(rng, marginals)
    count = int(rng.integers(max(100, 4 * dimension), 301))
    return Table(marginals, sample(rng, marginals, count), function)


def random_rows(rng: Random, variant: str) -> Table:
    dimension = int(rng.integers(1, 7))
    families = pick(rng, (["uniform"], ["normal"], ["uniform", "normal", "beta", "triangular"]))
    marginals = draw_marginals(rng, dimension, *families)
    x = sample(rng, marginals, int(rng.integers(15, 41)) * (dimension + 1))
    draw = functions.kinked_function if variant == "rough" else functions.smooth_function
    noise = log_uniform(rng, 0.01, 0.3) if variant == "noisy" else 0
    return Table(marginals, x, draw(rng, marginals), noise)


def long_tables(rng: Random, variant: str) -> Table:
    dimension = int(rng.integers(2, 6))
    if variant == "tails":
        marginals = long_tailed(rng, dimension)
        function = functions.sum_of_powers(rng, marginals, pick(rng, (1, 2)))
    else:
        marginals = draw_marginals(rng, dimension, variant)
        function = functions.smooth_function(rng, marginals)
    return Table(marginals, sample(rng, marginals, int(rng.integers(4097, 4301))), function)


KINDS = [
    Kind("tails", tails, ("polynomial", "sum", "product", "sum", "polynomial", "replicated")),
    Kind("two-level factorials", factorials, ("full", "half", "inset", "full", "centre")),
    Kind("other grids", grids, ("ends", "midpoints", "composite", "ends", "interior", "unequal")),
    Kind("one at a time", one_at_a_time, ("centred", "off-centre")),
    Kind("log-spaced", log_spaced, ("dose", "decay", "spectrum", "grid", "spectrum", "scattered")),
    Kind("narrow rows", narrow, ("box-for-normal", "inner-box", "tight-normal", "one-side")),
    Kind("correlated or clustered", uneven, ("correlated", "clustered")),
    Kind("many inputs", many_inputs, ("few-matter", "polynomial", "few-matter", "all-matter")),
    Kind("random rows", random_rows, ("smooth", "noisy", "smooth", "rough")),
    Kind("over 4,096 rows", long_tables, ("uniform", "tails", "uniform", "normal"), 1),
]
