"""Bayesian quadrature with a kernel of your choice."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core
from ._alignment import require_same_order
from ._arguments import Array, Numbers, misuse, optional, seed_of, vector, whole
from ._calls import call_text
from ._inputs import Inputs, Table
from ._kernels import Kernel, built_kernel
from ._measures import MeasureLike, as_measure
from ._policies import Automatic, Bfgs, Operator, Optimiser, Policy
from ._progress import Progress, watching
from ._results import (
    BquadWarning,
    Estimate,
    Prediction,
    estimate_fields,
    estimate_from,
    prediction_from,
    warnings_from,
)


class Embedding:
    """A kernel's integrals over a measure, as `embed` returns them."""

    def __init__(self, built: _core.Embedding, inputs: Inputs) -> None:
        self._built = built
        self._inputs = inputs
        self._warnings = warnings_from(built.warnings())

    def at(self, x: Table) -> Array:
        """The integral of k(., x) at each row of `x`."""
        return self._built.at(self._inputs.points("x", x))

    def total(self) -> float:
        """The double integral of the kernel."""
        return self._built.total()

    def error(self) -> float:
        """The estimated absolute error of either."""
        return self._built.error()

    def method(self) -> str:
        """What ran, such as "analytic" or "fft"."""
        return self._built.method()

    def warnings(self) -> tuple[BquadWarning, ...]:
        """Such as "tolerance_missed"."""
        return self._warnings

    def __repr__(self) -> str:
        return f"<Embedding by {self.method()}>"


def embed(kernel: Kernel, measure: MeasureLike, op: Operator | None = None) -> Embedding:
    """The kernel means of the measure, by the operator `op`, which is `Automatic` if not given."""
    op = Automatic() if op is None else op
    if not isinstance(op, Operator):
        raise misuse("op", op, "an operator, such as bquad.Fft()")
    law = as_measure(measure)
    built = _core.embed(built_kernel(kernel, law.dimension()), law._built, op._build())
    return Embedding(built, law._inputs)


class Posterior:
    """A Gaussian process that has seen the data, as an `Estimator` returns it."""

    def __init__(self, built: _core.Posterior, kernel: Kernel, inputs: Inputs) -> None:
        self._built = built
        self._inputs = inputs
        values = built.kernel().parameters(inputs.dimension)
        self._kernel = kernel._learned(iter(values), inputs.dimension)

    def estimate(self) -> Estimate:
        """The integral, with its error bar."""
        return estimate_from(self._built.estimate(), self._inputs)

    def weights(self) -> Array:
        """The quadrature rule: the estimate's mean is `weights() @ y`."""
        return self._built.weights()

    def kernel(self) -> Kernel:
        """After `condition`, the kernel as given. After `fit`, it has the learned parameters."""
        return self._kernel

    def predict(self, x: Table) -> Prediction:
        """The function's value at each row of `x`, without noise."""
        return prediction_from(self._built.predict(self._inputs.points("x", x)))

    def leave_one_out(self) -> Prediction:
        """Each value as the others predict it. It is empty after `condition`."""
        return prediction_from(self._built.leave_one_out())

    def basis(self) -> Array:
        """A low-rank model's frequencies or inducing points, one in each row."""
        return np.array(self._built.basis())

    def __repr__(self) -> str:
        integral = Estimate(**estimate_fields(self._built.estimate(), self._inputs))
        return f"<Posterior under {self._kernel!r}, with the integral {integral!r}>"


class Estimator:
    """One model of your choice, where `fit` would average several.

    The policy is an operator, such as `Fft()`, or a low-rank model for large data, such as
    `Nystrom()`. A pairing that cannot work raises `Unsupported`.
    """

    def __init__(self, kernel: Kernel, measure: MeasureLike, policy: Policy | None = None) -> None:
        policy = Automatic() if policy is None else policy
        if not isinstance(policy, Policy):
            raise misuse("policy", policy, "an operator or a low-rank model, such as bquad.Fft()")
        law = as_measure(measure)
        self._built = _core.Estimator(
            built_kernel(kernel, law.dimension()), law._built, policy._build()
        )
        self._kernel = kernel
        self._inputs = law._inputs
        self._text = call_text("Estimator", kernel, law, policy)

    def condition(
        self,
        x: Table,
        y: Numbers | str,
        *,
        noise_variance: Numbers = 0,
        clip_eigenvalues: bool = False,
        memory_budget: int = _core.default_memory_budget,
        progress: Progress = None,
    ) -> Posterior:
        """The textbook posterior, with the kernel as given and a prior mean of zero.

        `clip_eigenvalues` smooths the data, as a published algorithm does. The other arguments are
        as for `bquad.fit`.
        """
        require_same_order(x=x, y=y, noise_variance=noise_variance)
        runs = self._inputs.runs(x, y)
        noise = vector("noise_variance", noise_variance)
        budget = whole("memory_budget", memory_budget)
        with watching(progress) as watcher:
            built = self._built.condition(
                runs.x, runs.y, noise, bool(clip_eigenvalues), budget, watcher
            )
        return Posterior(built, self._kernel, runs.inputs)

    def fit(
        self,
        x: Table,
        y: Numbers | str,
        *,
        noise_variance: Numbers = None,
        fixed_lengthscales: Mapping[Any, float] | None = None,
        learn_mean_and_amplitude: bool = True,
        optimiser: Optimiser | None = None,
        seed: int = 0,
        memory_budget: int = _core.default_memory_budget,
        progress: Progress = None,
    ) -> Posterior:
        """Learns a constant mean, the kernel's parameters and the noise, and then conditions.

        Without `learn_mean_and_amplitude`, the mean is zero, the kernel keeps its variance, and
        `noise_variance` must be given. The optimiser is `Bfgs()` or `Adam()`. The other arguments
        are as for `bquad.fit`.
        """
        optimiser = Bfgs() if optimiser is None else optimiser
        if not isinstance(optimiser, Optimiser):
            raise misuse("optimiser", optimiser, "bquad.Bfgs() or bquad.Adam()")
        require_same_order(x=x, y=y, noise_variance=noise_variance)
        runs = self._inputs.runs(x, y)
        with watching(progress) as watcher:
            built = self._built.fit(
                runs.x,
                runs.y,
                optional(vector, "noise_variance", noise_variance),
                runs.inputs.lengthscales(fixed_lengthscales),
                bool(learn_mean_and_amplitude),
                optimiser._build(),
                seed_of(seed),
                whole("memory_budget", memory_budget),
                watcher,
            )
        return Posterior(built, self._kernel, runs.inputs)

    def __repr__(self) -> str:
        return self._text
