"""Learning a function from a table of its values."""

import math
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

from . import _core
from ._alignment import require_same_order
from ._arguments import (
    Numbers,
    choice,
    instance,
    matrix,
    misuse,
    number,
    optional,
    seed_of,
    vector,
    whole,
)
from ._inputs import Inputs, Table, column, columns_of
from ._kernels import Kernel, built_kernel
from ._measures import MeasureLike, as_measure, check_degrees
from ._named import NamedList
from ._progress import Progress, watching
from ._results import Estimate
from ._scenario import Scenario
from ._surrogate import Surrogate

Bounds = Sequence[float | None] | None


@dataclass(frozen=True, kw_only=True)
class ModelChoice:
    """Narrows the default model.

    Attributes:
        kernel: The only kernel to fit. Its lengthscales are only a start.
        method: How the kernel means are found, or which low-rank solver to use.
        tolerance: On the error of the kernel means, relative to the kernel's variance.
        rank: The frequencies of "sparse_spectrum", or the inducing points of "nystrom".
        learn_frequencies: Whether "sparse_spectrum" learns the frequencies themselves.
    """

    kernel: Kernel | None = None
    method: Literal[
        "automatic",
        "analytic",
        "separable",
        "fft",
        "fft_pchip",
        "monte_carlo",
        "quasi_monte_carlo",
        "sparse_spectrum",
        "nystrom",
        "equispaced",
    ] = "automatic"
    tolerance: float | None = None
    rank: int | None = None
    learn_frequencies: bool = False

    def _build(self, dimension: int) -> _core.ModelChoice:
        return _core.ModelChoice(
            None if self.kernel is None else built_kernel(self.kernel, dimension),
            _core.Method[choice("method", self.method, _core.Method.__members__)],
            optional(number, "tolerance", self.tolerance),
            optional(whole, "rank", self.rank),
            bool(self.learn_frequencies),
        )


class FitOptions(TypedDict, total=False):
    """The keywords of `fit`, for the calls that pass them on."""

    noise_variance: Numbers
    fixed_lengthscales: Mapping[Any, float] | None
    seed: int
    memory_budget: int
    progress: Progress
    model: ModelChoice | None
    input_names: Sequence[str] | None
    failed_points: Table
    gradients: Table
    bounds: Bounds


def fit(
    x: Table,
    y: Numbers | str,
    measure: MeasureLike,
    *,
    noise_variance: Numbers = None,
    fixed_lengthscales: Mapping[Any, float] | None = None,
    seed: int = 0,
    memory_budget: int = _core.default_memory_budget,
    progress: Progress = None,
    model: ModelChoice | None = None,
    input_names: Sequence[str] | None = None,
    failed_points: Table = None,
    gradients: Table = None,
    bounds: Bounds = None,
) -> Surrogate:
    """Learns a function from its values, so that it can be integrated, predicted and questioned.

    Args:
        x: The points, one in each row: an array, a list, a data frame or a dict of columns.
        y: The value at each point, or the name of the column of `x` that holds them.
        measure: How the inputs vary: a `Measure`, or a list or dict of marginals, which may be
            SciPy's. A dict picks the columns of `x` by name, and others are left out.
        noise_variance: Of the error in the values: one number, or one for each row. It is fitted
            if not given.
        fixed_lengthscales: For an input, by name or counting from 0, the distance over which the
            function varies. Give one where the rows are too sparse to show it.
        seed: The same seed gives the same result.
        memory_budget: In bytes. Work that needs more raises `OverBudget` before it allocates.
        progress: By default, long work shows a bar in a terminal or a notebook. True shows it
            anywhere, and False nowhere. A function is called with the stage and the fraction done,
            and cancels by returning False.
        model: A kernel or a method, in place of the default's own choice.
        input_names: The inputs' names, if neither the measure nor `x` gives them.
        failed_points: Where the function gave no value. A warning says how much they may hide.
        gradients: The derivative along each input at each point, with NaN where it is unknown. A
            data frame or a dict may hold only some of the inputs, under their names.
        bounds: What the values can be, such as (0, 1) for a fraction. Either end may be None.

    Raises:
        ValueError: If there are fewer than 2 rows, sizes disagree, or a number is not finite.
        Cancelled: If the progress function cancels.
    """
    law = as_measure(measure)
    runs = law._inputs.called("input_names", input_names).runs(x, y)
    require_same_order(y=y, noise_variance=noise_variance, gradients=gradients)
    check_degrees(law, runs.inputs)
    with watching(progress) as watcher:
        options = _built_options(
            runs.inputs,
            x,
            watcher,
            noise_variance=noise_variance,
            fixed_lengthscales=fixed_lengthscales,
            seed=seed,
            memory_budget=memory_budget,
            model=model,
            failed_points=failed_points,
            gradients=gradients,
            bounds=bounds,
        )
        built = _core.fit(runs.x, runs.y, law._built, options)
        return Surrogate(built, Scenario(runs.inputs, law), runs.target)


def _ends_of(bounds: Bounds) -> tuple[float, float]:
    ends = (None, None) if bounds is None else bounds
    if not isinstance(ends, Sized) or isinstance(ends, str) or len(ends) != 2:
        raise misuse("bounds", bounds, "a pair (lower, upper)")
    lower, upper = ends
    return (
        -math.inf if lower is None else number("bounds", lower),
        math.inf if upper is None else number("bounds", upper),
    )


def _built_options(
    inputs: Inputs,
    x: Table,
    watcher: _core.Watcher,
    *,
    noise_variance: Numbers = None,
    fixed_lengthscales: Mapping[Any, float] | None = None,
    seed: int = 0,
    memory_budget: int = _core.default_memory_budget,
    model: ModelChoice | None = None,
    failed_points: Table = None,
    gradients: Table = None,
    bounds: Bounds = None,
) -> _core.IntegrateOptions:
    chosen = instance("model", model or ModelChoice(), ModelChoice, "a bquad.ModelChoice")
    require_same_order(x=x, noise_variance=noise_variance)
    lower, upper = _ends_of(bounds)
    return _core.IntegrateOptions(
        noise_variance=optional(vector, "noise_variance", noise_variance),
        fixed_lengthscales=inputs.lengthscales(fixed_lengthscales),
        seed=seed_of(seed),
        memory_budget=whole("memory_budget", memory_budget),
        watcher=watcher,
        model=chosen._build(inputs.dimension),
        input_names=inputs.names,
        failed_points=inputs.points("failed_points", failed_points),
        gradients=inputs.gradients(gradients, x),
        lower=lower,
        upper=upper,
    )


class Level(NamedTuple):
    """The runs of a simulator at one fidelity, each of which has this `cost`. See `fit`."""

    x: Table
    y: Numbers | str
    cost: float = 1
    noise_variance: Numbers = None
    gradients: Table = None


def fit_levels(
    levels: Sequence[Level | tuple[Table, Numbers | str]],
    measure: MeasureLike,
    **options: Unpack[FitOptions],
) -> Surrogate:
    """Learns the last level with the help of the cheaper ones before it, at any points.

    Each is a `Level` or a pair (x, y). The options are `fit`'s, but gradients go in their `Level`.
    """
    law = as_measure(measure)
    rest: dict[str, Any] = dict(options)
    inputs = law._inputs.called("input_names", rest.pop("input_names", None))
    built, target = [], "y"
    for given in levels:
        level = Level(*instance("a level", given, tuple, "a bquad.Level, or a tuple (x, y)"))
        runs = inputs.runs(level.x, level.y)
        inputs, target = runs.inputs, runs.target
        require_same_order(x=level.x, y=level.y, noise_variance=level.noise_variance)
        noise = optional(vector, "noise_variance", level.noise_variance)
        slopes = inputs.gradients(level.gradients, level.x)
        built.append(_core.Level(runs.x, runs.y, number("cost", level.cost), noise, slopes))
    with watching(rest.pop("progress", None)) as watcher:
        made = _core.fit_levels(built, law._built, _built_options(inputs, None, watcher, **rest))
        return Surrogate(made, Scenario(inputs, law), target)


def integrate_table(
    x: Table, y: Numbers | str, measure: MeasureLike, **options: Unpack[FitOptions]
) -> Estimate:
    return fit(x, y, measure, **options).integral()


def integrate_each(
    x: Table, ys: Table | Sequence[str], measure: MeasureLike, **options: Unpack[FitOptions]
) -> NamedList[Estimate]:
    """An estimate for each column of `ys`, each with a fit of its own. The options are `fit`'s.

    `ys` may be a list of the names of columns of `x`.
    """
    if options.get("gradients") is not None:
        raise ValueError("gradients are of one output; call integrate for each, with its own")
    law = as_measure(measure)
    if isinstance(ys, list | tuple) and all(isinstance(name, str) for name in ys):
        columns = columns_of(x)
        outputs = {name: column("x", columns, name) for name in ys}
        x = {name: values for name, values in columns.items() if name not in outputs}
    else:
        numbered = () if columns_of(ys) else enumerate(matrix("ys", ys).T, 1)
        outputs = columns_of(ys) or {f"y{place}": values for place, values in numbered}
    if not outputs:
        raise ValueError("ys has no columns, but must have one for each output")
    estimates = [integrate_table(x, y, law, **options) for y in outputs.values()]
    return NamedList(list(outputs), estimates)
