"""Several outputs of the same runs, such as the days of a curve."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, Self, TypeAlias, Unpack

import numpy as np

from . import _core
from ._alignment import by_input, require_same_order
from ._arguments import Array, Numbers, function, matrix, number, seed_of, vector, whole
from ._fit import FitOptions, _built_options
from ._inputs import Table, column, columns_of
from ._measures import MeasureLike, as_measure, check_degrees
from ._named import NamedArray, NamedList, named
from ._notes import Path, notes_of
from ._progress import watching
from ._results import Quantity, quantities_from, quantity_from
from ._scenario import Scenario
from ._surrogate import Surrogate

# One number for all outputs, one for each, or a dict of some by name. None is no limit.
Limits: TypeAlias = Numbers | Mapping[str, float | None]


class Outputs:
    """Several outputs of the same runs. `fit_outputs` makes one.

    Indexed by name or by position, it gives a `Surrogate` of each output.
    """

    def __init__(self, built: _core.Outputs, scenario: Scenario, names: Sequence[str]) -> None:
        self._built = built
        self._scenario = scenario
        self._names = tuple(names)
        self._places = {name: place for place, name in enumerate(names)}

    def size(self) -> int:
        """The number of outputs."""
        return len(self._names)

    def __len__(self) -> int:
        return self.size()

    def keys(self) -> tuple[str, ...]:
        """The outputs' names, in order."""
        return self._names

    def __getitem__(self, output: int | str) -> Surrogate:
        place = self._place(output) if isinstance(output, str) else range(len(self))[output]
        return Surrogate(self._built.at(place), self._scenario, self._names[place])

    def __iter__(self) -> Iterator[Surrogate]:
        return (self[place] for place in range(len(self)))

    def probability_within(self, lower: Limits = None, upper: Limits = None) -> Quantity:
        """The yield: the probability that a new run has every output within its limits at once.

        Each of the two is one number for all outputs, one for each, or a dict of some by name.
        None is no limit, and a value on a limit is within it.
        """
        return quantity_from(self._built.probability_within(*self._limits(lower, upper)))

    def probabilities_within(
        self, lower: Limits = None, upper: Limits = None
    ) -> NamedList[Quantity]:
        """The same for each output by itself."""
        chances = self._built.probabilities_within(*self._limits(lower, upper))
        return NamedList(self._names, quantities_from(chances))

    def derived(self, summary: Callable[[NamedArray], float]) -> Surrogate:
        """A new output that is a function of a run's others, such as `numpy.max` for a peak.

        `summary` takes an array of all the outputs, which their names index too. Each question
        calls it some 100,000 times.
        """
        of_run = function("summary", summary)
        names, labels = self._names, ((),) * len(self)
        built = self._built.derived(lambda run: of_run(named(run, names, labels)))
        name = getattr(summary, "__name__", "")
        return Surrogate(built, self._scenario, name if name.isidentifier() else "derived")

    def under(self, other: MeasureLike) -> "Outputs":
        """Every output, for inputs that follow another measure."""
        scenario, measure = self._scenario.under(other)
        return Outputs(self._built.under(measure), scenario, self._names)

    def given(self, input: int | str, value: Any) -> "Outputs":
        """Every output, with one input, by name or counting from 0, held at this value."""
        scenario, axis, held = self._scenario.given(input, value)
        return Outputs(self._built.given(axis, held), scenario, self._names)

    def without_noise(self) -> "Outputs":
        """Every output, answering for the function beneath the scatter."""
        return Outputs(self._built.without_noise(), self._scenario, self._names)

    def draws(self, x: Table, count: int, seed: int = 0) -> Array:
        """Joint draws of the functions, indexed by the output, the draw and the row of `x`."""
        points = self._scenario.inputs.points("x", x)
        return np.array(self._built.draws(points, whole("count", count), seed_of(seed)))

    def x(self) -> NamedArray:
        """The points that were given to `fit_outputs`."""
        return self._scenario.inputs.array(self._built.x())

    def ys(self) -> NamedArray:
        """The values that were given to `fit_outputs`."""
        return named(np.array(self._built.ys(), order="C"), self._names)

    def save(self, path: Path) -> None:
        """Writes the fit to a file, whole or not at all. `bquad.load` opens it."""
        _core.save_outputs(
            self._built, os.fspath(path), notes_of(self._scenario.inputs, outputs=self._names)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (_core.to_text_outputs(self._built), self._scenario, self._names)

    def __deepcopy__(self, memo: Any = None) -> Self:
        return self  # it never changes

    __copy__ = __deepcopy__

    def __repr__(self) -> str:
        names = self._names if len(self) < 5 else (*self._names[:2], "...", self._names[-1])
        inputs = ", ".join(self._scenario.inputs.shown_names)
        return f"<Outputs {self._scenario.described(', '.join(names))} over {inputs}>"

    def _place(self, name: str) -> int:
        if name not in self._places:
            raise KeyError(f"there is no output {name!r} in {self!r}")
        return self._places[name]

    def _limits(self, lower: Limits, upper: Limits) -> tuple[Array, Array]:
        return self._ends("lower", lower, -math.inf), self._ends("upper", upper, math.inf)

    def _ends(self, name: str, limits: Limits, endless: float) -> Array:
        if isinstance(limits, Mapping):
            ends = np.full(len(self), endless)
            for output, end in limits.items():
                if output not in self._places:
                    raise ValueError(f"{name} has a limit on {output!r}, which is not in {self!r}")
                ends[self._places[output]] = endless if end is None else number(name, end)
            return ends
        if limits is None or isinstance(limits, list | tuple):
            each = [None] if limits is None else limits
            return vector(name, [endless if end is None else end for end in each])
        return vector(name, by_input(name, limits, self._names))


def _unpickled(text: str, scenario: Scenario, names: Sequence[str]) -> Outputs:
    return Outputs(_core.from_text_outputs(text, scenario.fitted_measure()), scenario, names)


def _matching(columns: Mapping[str, Any], pattern: str) -> list[str]:
    """A column with just that name, or else all that match it."""
    names = [pattern] if pattern in columns else [n for n in columns if fnmatchcase(n, pattern)]
    return names or [column("x", columns, pattern)]


def fit_outputs(
    x: Table, ys: Table | str | Sequence[str], measure: MeasureLike, **options: Unpack[FitOptions]
) -> Outputs:
    """Learns several outputs of the same runs. The options are `fit`'s, and serve every output.

    `ys` has a column for each, with NaN where a value is missing. It may instead name columns of
    `x`: a list of names, or a pattern such as "day*". Many neighbouring columns that move together,
    as along a curve, share their work, and each other column has the fit that `fit` would give it.
    """
    law = as_measure(measure)
    rest: dict[str, Any] = dict(options)
    inputs = law._inputs.called("input_names", rest.pop("input_names", None))
    patterns = [ys] if isinstance(ys, str) else ys
    if isinstance(patterns, list | tuple) and all(isinstance(each, str) for each in patterns):
        columns = columns_of(x)
        outputs = {name: columns[name] for each in patterns for name in _matching(columns, each)}
        if both := [name for name in outputs if name in inputs.names]:
            raise ValueError(f"ys names {both[0]!r}, but that is one of the measure's inputs")
        inputs = inputs.named_after(x, *outputs)
    else:
        require_same_order(x=x, ys=ys)
        numbered = () if columns_of(ys) else enumerate(matrix("ys", ys).T, 1)
        outputs = columns_of(ys) or {f"y{place}": values for place, values in numbered}
        inputs = inputs.named_after(x)
    values = [vector(f"ys[{name!r}]", each) for name, each in outputs.items()]
    if not values:
        raise ValueError("ys has no columns, but must have one for each output")
    if len(sizes := {each.size for each in values}) > 1:
        raise ValueError(f"ys has columns of the lengths {sorted(sizes)}, which must agree")
    check_degrees(law, inputs)
    with watching(rest.pop("progress", None)) as watcher:
        chosen = _built_options(inputs, x, watcher, **rest)
        built = _core.fit_outputs(inputs.points("x", x), np.array(values).T, law._built, chosen)
        return Outputs(built, Scenario(inputs, law), list(outputs))
