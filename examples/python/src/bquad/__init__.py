"""Bayesian quadrature: a function's mean, spread, tails and important inputs, with error bars.

    s = bquad.fit(runs, "stress", {"load": scipy.stats.norm(40, 5), "gap": scipy.stats.beta(2, 5)})
    s.integral().mean, s.quantile(0.95).interval(0.95), s.sensitivity()

Start with `fit`, or with `integrate` to have your function run for you.
"""

import os
from typing import TYPE_CHECKING

from . import _loading  # noqa: F401

# isort: split
from . import _core, marginal
from ._active import (
    integrate,
    log_evidence,
    probability_above,
    probability_below,
    probability_outside,
)
from ._core import Cancelled, MeasureUsedUp, OverBudget, Unsupported
from ._designs import greedy_design, lattice_design, sobol_design
from ._estimator import Embedding, Estimator, Posterior, embed
from ._evaluations import (
    ActiveEstimate,
    ActiveQuantity,
    EvaluationError,
    Evaluations,
    Evidence,
    Interrupted,
)
from ._fit import Level, ModelChoice, fit, fit_levels, integrate_each
from ._kernels import (
    AnovaMatern12,
    AnovaMatern32,
    AnovaMatern52,
    AnovaRbf,
    Brownian,
    Constant,
    Cosines,
    Kernel,
    Matern12,
    Matern32,
    Matern52,
    Periodic,
    Product,
    ProductMatern12,
    ProductMatern32,
    ProductMatern52,
    RationalQuadratic,
    Rbf,
    SpectralMixture,
    SpectralPeak,
    Stationary,
    Sum,
    Taper,
)
from ._measures import (
    Copula,
    Density,
    Gaussian,
    GaussianMixture,
    Independent,
    Joint,
    Lebesgue,
    Measure,
    Mixture,
    Region,
    Samples,
    Uniform,
)
from ._named import NamedArray, NamedList
from ._outputs import Outputs, fit_outputs
from ._planners import EvidencePlanner, Planner, ProbabilityPlanner
from ._policies import (
    Adam,
    Analytic,
    Automatic,
    Bfgs,
    Equispaced,
    Fft,
    FixedGrid,
    MonteCarlo,
    Nystrom,
    QuasiMonteCarlo,
    Separable,
    SparseSpectrum,
)
from ._results import (
    BquadWarning,
    Estimate,
    FitSummary,
    Interval,
    LevelSummary,
    MemberSummary,
    Prediction,
    Quantity,
    Sensitivity,
)
from ._sampling import (
    Cholesky,
    Ciq,
    Draw,
    DrawWithIntegral,
    Nufft,
    PreconditionedCiq,
    RandomFunction,
    Rff,
    sample,
    sample_many,
    sample_with_integral,
)
from ._saving import load
from ._surrogate import Surrogate

if TYPE_CHECKING:
    from ._regressor import Regressor as Regressor
from .marginal import Marginal, Moments

__version__: str = _core.version

__all__ = [
    "ActiveEstimate",
    "ActiveQuantity",
    "Adam",
    "Analytic",
    "AnovaMatern12",
    "AnovaMatern32",
    "AnovaMatern52",
    "AnovaRbf",
    "Automatic",
    "Bfgs",
    "BquadWarning",
    "Brownian",
    "Cancelled",
    "Cholesky",
    "Ciq",
    "Constant",
    "Copula",
    "Cosines",
    "Density",
    "Draw",
    "DrawWithIntegral",
    "Embedding",
    "Equispaced",
    "Estimate",
    "Estimator",
    "EvaluationError",
    "Evaluations",
    "Evidence",
    "EvidencePlanner",
    "Fft",
    "FitSummary",
    "FixedGrid",
    "Gaussian",
    "GaussianMixture",
    "Independent",
    "Interrupted",
    "Interval",
    "Joint",
    "Kernel",
    "Lebesgue",
    "Level",
    "LevelSummary",
    "Marginal",
    "Matern12",
    "Matern32",
    "Matern52",
    "Measure",
    "MeasureUsedUp",
    "MemberSummary",
    "Mixture",
    "ModelChoice",
    "Moments",
    "MonteCarlo",
    "NamedArray",
    "NamedList",
    "Nufft",
    "Nystrom",
    "Outputs",
    "OverBudget",
    "Periodic",
    "Planner",
    "Posterior",
    "PreconditionedCiq",
    "Prediction",
    "ProbabilityPlanner",
    "Product",
    "ProductMatern12",
    "ProductMatern32",
    "ProductMatern52",
    "Quantity",
    "QuasiMonteCarlo",
    "RandomFunction",
    "RationalQuadratic",
    "Rbf",
    "Region",
    "Rff",
    "Samples",
    "Sensitivity",
    "Separable",
    "SparseSpectrum",
    "SpectralMixture",
    "SpectralPeak",
    "Stationary",
    "Sum",
    "Surrogate",
    "Taper",
    "Uniform",
    "Unsupported",
    "embed",
    "fit",
    "fit_levels",
    "fit_outputs",
    "greedy_design",
    "integrate",
    "integrate_each",
    "lattice_design",
    "load",
    "log_evidence",
    "marginal",
    "probability_above",
    "probability_below",
    "probability_outside",
    "sample",
    "sample_many",
    "sample_with_integral",
    "sobol_design",
]


def __getattr__(name: str) -> object:
    """`Regressor` needs scikit-learn, which is optional and slow to import."""
    if name != "Regressor":
        raise AttributeError(f"module 'bquad' has no attribute {name!r}")
    from ._regressor import Regressor

    return Regressor


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_core.end_idle_threads)
