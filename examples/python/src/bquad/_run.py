"""Running the user's function for the library, so that no evaluation is ever lost."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias, TypedDict, TypeVar

import numpy as np

from . import _core
from ._arguments import Array, function, misuse, number, seed_of, vector, whole
from ._calls import shown
from ._evaluations import EvaluationError, Evaluations, Interrupted
from ._inputs import Inputs
from ._named import NamedArray
from ._progress import Progress, watching

Function: TypeAlias = Callable[[NamedArray], Any]
Made = TypeVar("Made")
Result = TypeVar("Result")


class RunOptions(TypedDict, total=False):
    """The keywords of the calls that run a function. `integrate` describes them."""

    max_evaluations: int | None
    absolute_tolerance: float
    relative_tolerance: float
    known: Any
    seed: int
    progress: Progress


class Run:
    """It keeps a record of its own, since Ctrl-C may come just as the library returns.

    With a number of `outputs`, the function returns a vector of so many.
    """

    def __init__(
        self,
        f: Function,
        inputs: Inputs,
        outputs: int | None = None,
        /,
        *,
        max_evaluations: int | None = None,
        absolute_tolerance: float = 0,
        relative_tolerance: float = 0,
        known: Any = None,
        seed: int = 0,
        progress: Progress = None,
    ) -> None:
        checked = function("the function", f)
        self._f: Function = checked if outputs is None else f
        self._known = inputs.runs(*_pair(known), "known.y", outputs or 1)
        self._outputs = outputs
        self._known_values = self._known.y.reshape(-1, outputs or 1)
        self._inputs = self._known.inputs
        self._limits = (
            None if max_evaluations is None else whole("max_evaluations", max_evaluations),
            number("absolute_tolerance", absolute_tolerance),
            number("relative_tolerance", relative_tolerance),
        )
        self._seed = seed_of(seed)
        self._progress = progress
        self._record: list[tuple[Array, Any]] = []
        self._current: Array | None = None
        self.allows_minus_infinity = False

    def finished(
        self,
        work: Callable[[Callable[[Array], Any], _core.ActiveOptions], Made],
        convert: Callable[[Made, Inputs], Result],
    ) -> Result:
        try:
            with watching(self._progress) as watcher:
                options = _core.ActiveOptions(
                    *self._limits, self._known.x, self._known_values, self._seed, watcher
                )
                made = work(self._evaluate, options)
            return convert(made, self._inputs)
        except KeyboardInterrupt as interrupt:
            raise Interrupted("The run was interrupted", self._evaluations()) from interrupt
        except Exception as error:
            if isinstance(error, ValueError) and not self._record and self._current is None:
                raise
            event = (
                "No estimate could be returned"
                if self._current is None
                else f"The function failed at {shown(self._current.tolist())}"
            )
            cause = f"{event}: {type(error).__name__}: {str(error).rstrip('.')}"
            raise EvaluationError(cause, self._evaluations()) from error

    def _evaluate(self, point: Array) -> Any:
        self._current = point
        value = self._f(self._inputs.array(point))
        if self._outputs is not None:
            value = vector("its result", value)
            if value.size != self._outputs:
                raise ValueError(
                    f"it returned {value.size} values, but the limits are for {self._outputs}"
                )
            if np.isinf(value).any() or np.isnan(value).all():
                raise ValueError(f"it returned {value}")
        elif not (math.isfinite(value) or (self.allows_minus_infinity and value == -math.inf)):
            raise ValueError(f"it returned {value}")
        self._record.append((point, value))
        self._current = None
        return value

    def _evaluations(self) -> Evaluations:
        x = np.vstack([self._known.x, *(point for point, _ in self._record)])
        y = np.vstack([self._known_values, *(value for _, value in self._record)]).astype(float)
        return Evaluations(self._inputs.array(x), y[:, 0] if y.shape[1] == 1 else y)


def _pair(known: Any) -> tuple[Any, Any]:
    if known is None:
        return None, []
    if isinstance(known, tuple | list) and len(known) == 2:
        return known[0], known[1]
    if isinstance(getattr(known, "x", None), np.ndarray):
        return known.x, getattr(known, "outputs", known.y)
    raise misuse("known", known, "an earlier result, its evaluations, or a pair (x, y)")
