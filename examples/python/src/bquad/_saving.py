"""Opening a saved fit."""

import os

from . import _core
from ._arguments import whole
from ._measures import MeasureLike, as_measure
from ._notes import Path, read_factor, read_notes, read_output_names
from ._outputs import Outputs
from ._results import BquadWarning, issue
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
    if (factor := read_factor(notes)) != 1:
        message = (
            "The program that saved this fit gave a total. Here its integral is the average; "
            f"multiply it by {factor!r} for that total."
        )
        issue([BquadWarning("average", message)])
    inputs, target = read_notes(notes, built.measure().dimension())
    scenario = Scenario(inputs, law, is_changed=True)
    if isinstance(built, _core.Outputs):
        return Outputs(built, scenario, read_output_names(notes, built.size()))
    return Surrogate(built, scenario, target)
