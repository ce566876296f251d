"""What a saved fit keeps of its inputs' names and categories, which the programs read too."""

import json
import os
from typing import Any, TypeAlias

from . import _core
from ._categories import labels_of
from ._inputs import Inputs
from ._measures import Measure

Path: TypeAlias = str | os.PathLike[str]


class LoadedMeasure(Measure):
    """That of a file, which is known only to the library."""

    def __init__(self, built: _core.Measure) -> None:
        super().__init__(built)
        self._text = "<the saved measure>"


def notes_of(inputs: Inputs, target: str) -> str:
    labelled = zip(inputs.shown_names, inputs.labels, strict=True)
    categories = {name: labels for name, labels in labelled if labels}
    return json.dumps({"inputs": inputs.names, "output": target, "categories": categories})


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
