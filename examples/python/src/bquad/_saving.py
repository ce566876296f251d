"""Opening a saved fit."""

import os

from . import _core
from ._arguments import whole
from ._measures import MeasureLike, as_measure
from ._notes import Path, read_notes, read_output_names
from ._outputs import Outputs
from ._scenario import Scenario
from ._surrogate import Surrogate


def load(
    path: Path, measure: MeasureLike = None, *, memory_budget: int = _core.default_memory_budget
) -> Surrogate | Outputs:
    """The fit that `save` or a program's --save wrote. Unlike a pickle, a file runs no code.

    Args:
        path: The file.
        measure: The one that the fit was made for. It is needed only if that has a `Density`, a
            custom marginal, or one of SciPy's that `bquad.marginal` lacks.
        memory_budget: In bytes. A file that needs more raises `OverBudget`.

    Raises:
        ValueError: If the file is cut short, of another kind, from a later format or inconsistent.
    """
    path = os.fspath(path)
    law = None if measure is None else as_measure(measure)
    read = _core.load_outputs if _core.holds_outputs(path) else _core.load
    built = read(path, whole("memory_budget", memory_budget), law._built if law else None)
    notes = _core.saved_notes(path)
    inputs, target = read_notes(notes, built.measure().dimension())
    scenario = Scenario(inputs, law, is_changed=True)
    if isinstance(built, _core.Outputs):
        return Outputs(built, scenario, read_output_names(notes, built.size()))
    return Surrogate(built, scenario, target)
