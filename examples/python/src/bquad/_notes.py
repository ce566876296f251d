"""What a saved fit keeps of its inputs' names and categories, which the programs read too."""

import json
import os
from collections.abc import Sequence
from typing import Any, TypeAlias

from . import _core
from ._categories import labels_of
from ._inputs import Inputs, distinct
from ._measures import Measure
from .marginal import Marginal

Path: TypeAlias = str | os.PathLike[str]


class LoadedMeasure(Measure):
    """That of a file or a scenario, which is known only to the library."""

    def __init__(self, built: _core.Measure) -> None:
        super().__init__(built)
        self._text = "<the measure of the fit>"
        self._marginals = tuple(_marginal_of(built, axis) for axis in range(built.dimension()))


def _marginal_of(measure: _core.Measure, axis: int) -> Marginal | None:
    law = measure.known_marginal(axis)
    if law is None:
        return None
    made = Marginal(law, Marginal)
    made._text = "as in the fit"
    made._levels = tuple(measure.levels(axis))
    made._is_categorical = axis in measure.categorical_axes()
    return made


def notes_of(inputs: Inputs, **outputs: str | Sequence[str]) -> str:
    labelled = zip(inputs.shown_names, inputs.labels, strict=True)
    categories = {name: labels for name, labels in labelled if labels}
    return json.dumps({"inputs": inputs.names, **outputs, "categories": categories})


def read_notes(text: str, dimension: int) -> tuple[Inputs, str]:
    """A C++ program may have saved any text there, which names nothing."""
    try:
        notes: Any = json.loads(text)
        inputs = Inputs.numbered(dimension).called("the saved names", notes["inputs"] or None)
        labels = (
            labels_of(notes.get("categories", {}).get(name, ())) for name in inputs.shown_names
        )
        return Inputs(tuple(labels), inputs.names), str(notes.get("output", "y"))
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        return Inputs.numbered(dimension), "y"


def read_output_names(text: str, count: int) -> tuple[str, ...]:
    try:
        names = distinct("the saved names", json.loads(text)["outputs"])
    except (KeyError, RecursionError, TypeError, ValueError):
        names = ()
    return names if len(names) == count else tuple(f"y{place + 1}" for place in range(count))


def read_factor(text: str) -> float:
    """What a program multiplied the fit's mean by, to give a total."""
    try:
        return float(json.loads(text)["programs"]["law"]["factor"])
    except (KeyError, RecursionError, TypeError, ValueError):
        return 1
