"""Ways in which people place rows, in the unit cube unless stated."""

import itertools
from collections.abc import Sequence

import numpy as np
from curves import pick
from marginals import Array, Random
from scipy import special


def latin_hypercube(rng: Random, count: int, dimension: int) -> Array:
    cells = np.column_stack([rng.permutation(count) for _ in range(dimension)])
    return (cells + rng.random((count, dimension))) / count


def scattered(rng: Random, count: int, dimension: int) -> Array:
    if rng.random() < 0.3:
        return latin_hypercube(rng, count, dimension)
    return rng.random((count, dimension))


def grid(levels: Sequence[Array]) -> Array:
    return np.array(list(itertools.product(*levels)))


def two_levels(dimension: int) -> Array:
    return grid([np.array([0.0, 1.0])] * dimension)


def half_fraction(dimension: int) -> Array:
    corners = two_levels(dimension)
    half: Array = corners[corners.sum(axis=1) % 2 == 0]
    return half


def central_composite(dimension: int, face_centred: bool) -> Array:
    """Corners, a star and the centre. Unless face-centred, it is rotatable and inscribed."""
    corner = 1 if face_centred else 2 ** (-dimension / 4)
    star = np.eye(dimension)
    coded = np.vstack([corner * (2 * two_levels(dimension) - 1), star, -star, np.zeros(dimension)])
    return (1 + coded) / 2


def one_at_a_time(base: Array, levels: Array) -> Array:
    arms = [base]
    for axis, level in itertools.product(range(len(base)), levels):
        if not np.isclose(level, base[axis]):
            arms.append(np.where(np.arange(len(base)) == axis, level, base))
    return np.array(arms)


def correlated(rng: Random, count: int, dimension: int) -> Array:
    """Uniform on each axis alone, but tied together by a Gaussian copula."""
    correlation = rng.uniform(0.7, 0.97)
    common = rng.normal(size=(count, 1)) * rng.choice([-1, 1], dimension)
    own = rng.normal(size=(count, dimension))
    rows: Array = special.ndtr(np.sqrt(correlation) * common + np.sqrt(1 - correlation) * own)
    return rows


def clustered(rng: Random, count: int, dimension: int) -> Array:
    """A few tight clusters, at times over a thin even background."""
    centres = special.ndtri(0.1 + 0.8 * latin_hypercube(rng, int(rng.integers(3, 9)), dimension))
    scores = centres[rng.integers(len(centres), size=count)]
    rows: Array = special.ndtr(scores + rng.normal(0, rng.uniform(0.15, 0.35), scores.shape))
    background = pick(rng, (0, count // 8))
    rows[:background] = rng.random((background, dimension))
    return rows
