"""The peer of the UQ suite: OpenTURNS's sparse polynomial chaos."""

import math
from collections.abc import Callable
from typing import Any

import openturns as ot
from cases import Answers
from marginals import Array, Marginal

FAMILIES: dict[str, Callable[..., Any]] = {
    "uniform": ot.Uniform,
    "normal": ot.Normal,
    "lognormal": ot.LogNormal,
}
MAX_DEGREE = 20
# LARS's time grows with the candidates, and a few hundred rows cannot tell more of them apart.
MAX_CANDIDATES = 3500
# Degrees to try past the best so far. A symmetric function gains nothing from every second one.
PATIENCE = 3


def fit_chaos(marginals: list[Marginal], x: Array, y: Array) -> Any:
    """Terms are chosen by LARS, and the total degree by the corrected leave-one-out error."""
    ot.Log.Show(ot.Log.NONE)
    # One core, as for the other peers.
    ot.TBB.Disable()
    axes = [FAMILIES[marginal.family](*marginal.parameters) for marginal in marginals]
    basis = ot.OrthogonalProductPolynomialFactory(
        [ot.StandardDistributionPolynomialFactory(axis) for axis in axes]
    )
    selection = ot.LeastSquaresMetaModelSelectionFactory(ot.LARS(), ot.CorrectedLeaveOneOut())
    best_error, best_degree, best = math.inf, 0, None
    for degree in range(1, MAX_DEGREE + 1):
        candidates = math.comb(len(axes) + degree, degree)
        if candidates > MAX_CANDIDATES or degree > best_degree + PATIENCE:
            break
        algorithm = ot.FunctionalChaosAlgorithm(
            ot.Sample(x),
            ot.Sample(y[:, None]),
            ot.JointDistribution(axes),
            ot.FixedStrategy(basis, candidates),
            ot.LeastSquaresStrategy(selection),
        )
        algorithm.run()
        result = algorithm.getResult()
        error = min(result.getErrorHistory())
        if error < best_error:
            best_error, best_degree, best = error, degree, result
    return best


def mean_of(result: Any) -> float:
    return float(ot.FunctionalChaosRandomVector(result).getMean()[0])


def answers_of(result: Any, points: Array) -> Answers:
    """The sd and the indices come from the coefficients, and the quantile from these points."""
    variance = ot.FunctionalChaosRandomVector(result).getCovariance()[0, 0]
    indices = ot.FunctionalChaosSobolIndices(result)
    values = result.getMetaModel()(ot.Sample(points))
    return Answers(
        sd=math.sqrt(variance),
        q95=values.computeQuantile(0.95)[0],
        total=[indices.getSobolTotalIndex(i) for i in range(points.shape[1])],
    )
